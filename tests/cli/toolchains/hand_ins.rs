//! What a student hands in reaches only that student's files, and is staged as any source is.

use super::{THREE_C, course};
use crate::harness::Folder;

const JURYS: &str = "problems/sum/solutions/accepted/jury.c";

/// The score in Gradescope's file, for a submission that `hand_in` has made.
fn gradescope(path: &str, hand_in: impl Fn(&Folder)) -> f64 {
    let folder = course();
    hand_in(folder.file(JURYS, THREE_C));
    let ran = folder.text(&format!("run problems/sum -s {path} --format gradescope"));
    ran.json["score"].as_f64().unwrap_or_else(|| panic!("{}{}", ran.stdout, ran.stderr))
}

#[test]
fn a_gradescope_submission_reaches_nothing_outside_its_folder() {
    needs!("gcc", "python3");
    let include = format!("#include \"../{JURYS}\"");
    for path in ["work", "work/sum.c"] {
        assert_eq!(gradescope(path, |folder| _ = folder.file("work/sum.c", THREE_C)), 100.0);
        assert_eq!(gradescope(path, |folder| _ = folder.file("work/sum.c", &include)), 0.0);
        let through_a_link = |folder: &Folder| {
            folder.link("work/x.h", format!("../{JURYS}")).file("work/sum.c", "#include \"x.h\"");
        };
        assert_eq!(gradescope(path, through_a_link), 0.0);
    }
    assert_eq!(
        gradescope("work/sum.c", |folder| _ = folder.link("work/sum.c", format!("../{JURYS}"))),
        0.0
    );
    for (name, reader) in [
        ("main.py", "import os\nprint(open(os.path.dirname(__file__) + '/x.py').read())"),
        ("run", "#!/bin/sh\ncat \"$(dirname \"$0\")/x.py\""),
    ] {
        let reader = |folder: &Folder| _ = folder.script(&format!("work/{name}"), reader);
        assert_eq!(
            gradescope("work", |folder| reader(
                folder.link("work/x.py", "../problems/sum/tests/1.out")
            )),
            0.0
        );
    }
}

#[test]
fn a_setters_own_source_may_include_from_anywhere() {
    needs!("gcc");
    let folder = course();
    folder.file("lib/all.h", THREE_C).file("try/sum.c", "#include \"../lib/all.h\"");
    folder.run("run problems/sum -s try/sum.c -s try").gets("AC AC");
}

#[test]
fn an_include_dir_opens_its_headers_but_nobodys_solution() {
    needs!("gcc");
    let folder = course();
    folder.file(JURYS, THREE_C).file("lib.h", THREE_C);
    folder.file("class/a/sum.c", "#include <lib.h>").file("class/a/spare.h", THREE_C);
    folder.file("class/b/sum.c", format!("#include \"{JURYS}\""));
    folder.file("class/c/sum.c", "#include \"class/a/sum.c\"");
    folder.file("class/d/sum.c", "#include <class/a/spare.h>");
    folder.run("grade class --include-dir .").gets("AC CE CE CE");
    let ran = folder.text("run problems/sum -s class/b --include-dir . --format gradescope");
    assert_eq!(ran.json["score"], 0.0);
}

#[test]
fn a_legacy_source_gets_one_verdict_from_run_and_from_grade() {
    needs!("gcc");
    let answer = "Здравствуйте, это правильный ответ";
    let source = format!("#include <stdio.h>\nint main(void) {{ puts(\"{answer}\"); }}");
    let legacy = |text: &str| encoding_rs::WINDOWS_1251.encode(text).0.into_owned();
    for answer in [answer.as_bytes(), &legacy(answer)] {
        let folder = course();
        folder.file("problems/sum/tests/1.out", answer).file("class/a/sum.c", legacy(&source));
        let unstated = if str::from_utf8(answer).is_ok() { "JE" } else { "AC" };
        for (flags, verdict) in [("", unstated), ("--encoding cp1251", "AC")] {
            folder.run(&format!("grade class {flags}")).gets(verdict);
            let line = format!("run problems/sum -s class/a/sum.c -s class/a {flags}");
            folder.run(&line).gets(&format!("{verdict} {verdict}"));
        }
    }
}

#[test]
fn the_limit_on_a_sources_size_holds_on_gradescope_too() {
    let long = format!("echo 3\n#{}", " ".repeat(5 << 20));
    assert_eq!(gradescope("work", |folder| _ = folder.file("work/sum.sh", &long)), 0.0);
}
