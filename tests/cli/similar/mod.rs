//! Similar submissions, found by `similar` alone and by `grade`.

mod grading;
mod page;
pub mod programs;
mod restrictions;

use serde_json::{Value, json};

use self::programs::{LANGUAGES, PYTHON};
use crate::harness::{Folder, Ran, joined};

/// Six authors who each did their own work, `s0` to `s5`, and the problem `sum`.
fn class() -> Folder {
    let folder = Folder::new();
    folder
        .test("problems/sum/1", "1 2\n", "no\n")
        .file("problems/sum/problem.toml", "time_limit = 9");
    for seed in 0..6 {
        folder.file(format!("class/s{seed}/sum.py"), PYTHON.original(seed));
    }
    folder
}

impl Ran {
    /// The flagged pairs, as `a+b c+d`.
    #[track_caller]
    pub fn flags(&self, expected: &str) -> &Self {
        let pairs = self.json["similarity"].as_array().unwrap_or_else(|| panic!("{}", self.stderr));
        let flagged = pairs.iter().filter(|pair| pair["flagged"] == true);
        let name = |name: &Value| name.as_str().unwrap().to_owned();
        let mut names: Vec<String> =
            flagged.map(|pair| name(&pair["a"]) + "+" + &name(&pair["b"])).collect();
        names.sort();
        assert_eq!(names.join(" "), expected, "{:#}", self.json["findings"]);
        self.exits(0)
    }
}

#[test]
fn a_disguised_copy_is_wholly_alike_in_every_language_and_own_work_is_not() {
    for language in &LANGUAGES {
        let (folder, extension) = (Folder::new().with_variable("PATH", ""), language.extension);
        for seed in 0..5 {
            folder.file(format!("class/s{seed}.{extension}"), language.original(seed));
        }
        folder.file(format!("class/copy.{extension}"), language.disguised(3).replace('\n', "\r\n"));
        let ran = folder.run("similar class --top 2");
        assert_eq!(ran.json["similarity"][0]["score"], 1.0, "{extension}: {}", ran.stderr);
        assert!(ran.json["similarity"][1]["score"].as_f64().unwrap() < 0.2, "{extension}");
        ran.flags("copy+s3").finds("similar-submissions");
    }
}

#[test]
fn a_pair_has_its_passages_by_file_and_line_over_all_of_a_submissions_files() {
    let folder = class();
    let functions = [0, 1, 2].map(|number| PYTHON.function(1, number, false));
    let main = format!("from parts import *\n{}print(f0(1) + f1(1) + f2(1))\n", functions[0]);
    folder.file("class/zed/sum.py", main).file("class/zed/parts.py", functions[1..].concat());
    let ran = folder.run("similar class");
    let place =
        |side: &Value| format!("{}:{}-{}", side["file"], side["first_line"], side["last_line"]);
    let matches = ran.flags("s1+zed").json["similarity"][0]["matches"].as_array().unwrap();
    let matches: Vec<_> = matches.iter().map(|one| [place(&one["a"]), place(&one["b"])]).collect();
    let expected = [
        [r#""sum.py":1-6"#, r#""sum.py":2-7"#],
        [r#""sum.py":7-12"#, r#""parts.py":1-6"#],
        [r#""sum.py":13-18"#, r#""parts.py":7-12"#],
    ];
    assert_eq!(matches, expected);
}

#[test]
fn a_ring_is_one_group_in_the_terminal_and_in_the_sheets() {
    let folder = class();
    folder
        .file("class/ann/sum.py", PYTHON.disguised(2))
        .file("class/bo/sum.py", PYTHON.original(2));
    folder.file("class/=cy/sum.py", PYTHON.disguised(4)).file("class/di/sum.py", "print(3)");
    insta::assert_snapshot!(folder.text("similar class").exits(0).stdout);
    let csv = folder.text("similar class --format csv").stdout;
    assert!(csv.contains("class,'=cy,,s4,,100,"), "{csv}");
    folder.also_run("similar class -o pairs.json");
    assert_eq!(folder.text("report pairs.json --format csv").stdout, csv);
    folder.text("similar class --format junit").exits(2).says("text, json, html, csv or xlsx");
}

#[test]
fn what_the_whole_class_has_counts_for_little_and_the_starter_for_nothing() {
    let folder = Folder::new();
    for seed in 1..7 {
        let own = PYTHON.function(seed, 7, false) + "print(f7(2))\n";
        folder.file(format!("class/s{seed}.py"), PYTHON.original(0) + &own);
    }
    folder.run("similar class").flags("");

    let folder = class();
    folder.file("class/idle/sum.py", PYTHON.original(0)).file("given/sum.py", PYTHON.original(0));
    folder.run("similar class").flags("idle+s0");
    for command in ["similar class --starter given/sum.py", "grade class --starter given"] {
        folder.run(command).flags("").never_says("identical-submissions");
    }
    folder.run("similar class --starter gone").exits(2).says("cannot use gone");
}

#[test]
fn the_archive_is_compared_with_the_class_but_not_with_itself() {
    let folder = class();
    folder
        .file("old/2024/x/main.py", PYTHON.disguised(1))
        .file("old/2024/y/sum.py", PYTHON.original(9));
    folder.file("old/2025/z.py", PYTHON.original(9)).file("book.py", PYTHON.disguised(5));
    let ran = folder.run("similar class --archive old --archive book.py");
    ran.flags("s1+old/2024/x/main.py s5+book.py");
    assert_eq!(ran.json["comparisons"][0]["archived"], 4);
    folder.run("similar class --archive .").flags("s1+./old/2024/x/main.py s5+./book.py");
    folder.run("similar class --archive class").exits(2).says("holds the submissions themselves");
}

#[test]
fn an_earlier_attempt_counts_but_not_against_its_own_author() {
    let folder = class();
    folder
        .file("class/eve/sum_v1.py", PYTHON.disguised(4))
        .file("class/eve/sum_v2.py", PYTHON.original(8));
    folder.file("class/eve/sum_v3.py", PYTHON.disguised(8));
    for command in ["similar class", "grade class"] {
        let ran = folder.run(command);
        let program = &ran.flags("eve+s4").json["comparisons"][0]["programs"][0];
        assert_eq!(
            [&program["submission"], &program["attempts"]],
            [&json!("eve/sum_v1.py"), &json!(3)]
        );
    }
}

#[test]
fn problems_are_told_from_the_names_in_each_plain_layout() {
    let layouts =
        ["$a/$p.py", "$a/$p/main.py", "$a/$p/$p.py", "$p/$a.py", "$p/$a/main.py", "$a_$p.py"];
    for layout in layouts {
        let folder = Folder::new();
        for (author, seeds) in [("ann", [1, 2]), ("bo", [3, 2]), ("cy", [4, 1])] {
            for (problem, seed) in ["max", "sum"].into_iter().zip(seeds) {
                let name = layout.replace("$a", author).replace("$p", problem);
                folder.file(format!("class/{name}"), PYTHON.original(seed));
            }
        }
        let ran = folder.run("similar class");
        assert_eq!(joined(&ran.json["comparisons"], "problem"), "max sum", "{layout}");
        ran.flags("ann+bo").finds("similar-submissions");
    }
}

#[test]
fn broken_huge_and_absurdly_nested_sources_change_nothing_for_the_others() {
    let folder = class();
    folder.file("class/copy/sum.py", PYTHON.disguised(0));
    folder.file("class/deep/sum.cpp", "int main() {".to_owned() + &"({[".repeat(20_000));
    folder
        .file("class/open/sum.py", "'''\\")
        .file("class/binary/sum.c", [0xff, 0, 0x80, b'"'].repeat(500));
    folder.file("class/huge/sum.py", vec![b'a'; 5 << 20]);
    for name in ["same", "alike"] {
        folder.file(format!("class/{name}/sum.py"), "x = x + 1\n".repeat(5000));
    }
    let ran = folder.run("similar class --top 100");
    assert_eq!(ran.flags("copy+s0").json["comparisons"][0]["authors_too_short"], 6);
}

#[test]
fn in_a_class_too_large_to_compare_all_pairs_the_copies_are_still_found() {
    let folder = Folder::new();
    for seed in 0..950 {
        folder.file(format!("class/s{seed}.py"), PYTHON.original(seed));
    }
    folder.file("class/a.py", PYTHON.disguised(940)).file("class/z.py", PYTHON.disguised(7));
    assert_eq!(
        folder.run("similar class").flags("a+s940 s7+z").json["comparisons"][0]["sampled"],
        true
    );
}

#[test]
fn a_copy_with_only_cr_at_its_line_ends_is_found() {
    for language in [&LANGUAGES[0], &PYTHON] {
        let (folder, extension) = (Folder::new(), language.extension);
        for seed in 0..5 {
            folder.file(format!("class/s{seed}.{extension}"), language.original(seed));
        }
        folder.file(format!("class/copy.{extension}"), language.original(3).replace('\n', "\r"));
        folder.run("similar class").flags("copy+s3");
    }
}

#[test]
fn the_classs_own_zip_accuses_nobody() {
    let folder = class();
    let files: Vec<_> =
        (0..6).map(|seed| (format!("s{seed}/sum.py"), PYTHON.original(seed))).collect();
    let files: Vec<_> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
    folder.file("class/download.zip", crate::zips::zip(&files)).run("similar class").flags("");
}

#[test]
fn problems_that_the_names_do_not_tell_are_asked_for() {
    let folder = Folder::new();
    for author in 0..10 {
        for problem in [author % 5, (author + 1) % 5] {
            // Everybody has a spelling of their own.
            let name = format!(
                "class/s{author}/task{problem}-{}.py",
                ["x", "y", "z"][author as usize % 3]
            );
            folder.file(name, PYTHON.original(10 * author + problem));
        }
    }
    folder.text("similar class").exits(2).says("--problems").never_says("graded for ;");
    let ran = folder.run("similar class --pattern '{author}/{problem}-*.py'");
    assert_eq!(
        joined(&ran.flags("").json["comparisons"], "problem"),
        "task0 task1 task2 task3 task4"
    );
}

#[test]
fn a_task_that_leaves_no_room_for_rare_code_is_said_to_be_too_short() {
    let folder = Folder::new();
    for seed in 0..20 {
        let own = format!("print({})\n", "-".repeat(seed) + "1");
        folder.file(format!("class/s{seed}.py"), PYTHON.original(0) + &own);
    }
    folder.text("similar class").exits(0).says("the programs are too short to tell");
}
