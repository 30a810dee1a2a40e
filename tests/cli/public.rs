//! Feedback, Gradescope's file and the kit show only what is public.

use crate::harness::{Folder, SUM_SH};

fn sum() -> Folder {
    let folder = Folder::new();
    folder.test("p/tests/sample/1", "1 2\n", "3\n").test("p/tests/secret/1", "5 4\n", "9\n");
    folder
}

/// The names and the contents of all files below `top`.
fn everything(folder: &Folder, top: &str) -> String {
    let files = folder.snapshot(top).into_iter();
    files.map(|(name, text)| format!("{}\n{}\n", name.display(), text.escape_ascii())).collect()
}

/// What `author` is shown in the feedback file at each level, and on Gradescope.
fn shown_to(folder: &Folder, author: &str, levels: &[&str]) -> String {
    let at_level = |level: &&str| {
        folder.text(&format!("grade class --problems p -t 2 --report-dir out --feedback {level}"));
        let line = format!("run p -t 2 -s class/{author} --format gradescope --feedback {level}");
        folder.read(&format!("out/feedback/{author}.txt")) + &folder.text(&line).stdout
    };
    levels.iter().map(at_level).collect()
}

#[test]
fn a_compile_error_is_told_without_the_drivers_lines() {
    needs!("gcc");
    let folder = sum();
    let driver = "#include <stdio.h>\n#include \"solution.c\"\nint main(void) {\n\
                  \tputs(add(31337, 4242) == 35579 ? \"3\" : \"no\");\n}";
    folder.file("p/problem.toml", "driver = ['driver.c']").file("p/driver.c", driver);
    folder.file("class/ann/add.c", "int add(int a) { return a; }").file("class/bob/add.c", "");
    let shown = shown_to(&folder, "ann", &["samples", "full"]);
    assert!(shown.contains("too many arguments") && shown.contains("int add(int a)"), "{shown}");
    assert!(!shown.contains("35579") && !shown.contains("31337"), "{shown}");
    assert!(folder.read("out/results.json").contains("too many arguments"));
}

#[test]
fn a_traceback_is_shown_without_the_drivers_lines() {
    needs!("python3");
    let folder = sum();
    let driver =
        "from solution import add\nprint(add(1, 2) if input() == '1 2' else add(31337, 4242))";
    folder.file("p/problem.toml", "driver = ['driver.py']").file("p/driver.py", driver);
    folder.file("class/ann/add.py", "def add(a): return a").file("class/bob/add.py", "");
    let shown = shown_to(&folder, "ann", &["samples"]);
    assert!(shown.contains("TypeError") && !shown.contains("31337"), "{shown}");
}

fn guessing_game() -> Folder {
    let folder = Folder::new();
    let interactor = "read n rest <$1; read guess; echo no; echo \"it was $n $rest\" >$3/judgemessage.txt\n\
                      [ \"$guess\" = $n ] && exit 42; exit 43";
    folder.files(
        "p",
        &[
            ("problem.yaml", "problem_format_version: 2025-09\ntype: interactive"),
            ("output_validator/v.sh", interactor),
            ("data/sample/1.in", "7 JURY-ONLY\n"),
            ("data/sample/1.ans", ""),
            ("data/sample/1.interaction", ">7\n<yes\n"),
            ("data/secret/1.in", "7 other\n"),
            ("data/secret/1.ans", ""),
        ],
    );
    folder
}

#[test]
fn an_interactors_input_and_message_are_not_in_the_feedback() {
    let folder = guessing_game();
    folder.file("class/ann/p.sh", "echo mine >&2; echo 8; read x").file("class/bob/p.sh", "echo 7");
    let shown = shown_to(&folder, "ann", &["samples"]);
    assert!(shown.contains("sample/1: wrong answer") && !shown.contains("JURY-ONLY"), "{shown}");
    assert!(shown_to(&folder, "ann", &["full"]).contains("JURY-ONLY"));
}

#[test]
fn a_kit_has_the_download_in_place_of_an_interactors_input() {
    let folder = guessing_game();
    let export = "export p kit --to student --with-checker -t 2";
    folder.text(export).exits(2).says("NAME.in.download");
    folder.file("p/data/sample/1.in.download", "5\n").also_run(export);
    let kit = everything(&folder, "kit");
    assert!(kit.contains("1-1.interaction") && !kit.contains("JURY-ONLY"), "{kit}");
    folder.judge("five.sh", "echo 5; read x", "kit").gets("AC");
}

#[test]
fn a_kit_has_no_editorial_and_lists_its_files() {
    let folder = sum();
    let statement = "Print the \\emph{solution}.\n\\includegraphics[width=2cm]{map}\n% \\includegraphics{proof}";
    folder.file("p/statement/problem.en.tex", statement).file("p/statement/map.png", "a map");
    for name in ["statement/solution.pdf", "statement/proof.png", "problem_sol.md"] {
        folder.file(format!("p/{name}"), "SECRET");
    }
    folder.text("export p kit --to student").exits(0).says("map.png").says("tests/1-1.in");
    assert!(!everything(&folder, "kit").contains("SECRET"));
    let listed = &folder.run("export p again --to student").json["contents"];
    assert_eq!(listed.as_array().unwrap().len(), folder.snapshot("again").len());

    std::fs::remove_dir_all(folder.path("p/statement")).unwrap();
    folder.text("export p bare --to student").exits(0).says("has no statement");
    assert!(!everything(&folder, "bare").contains("SECRET"));
}

#[test]
fn files_may_not_hand_out_a_solution_or_a_hidden_input() {
    let folder = sum();
    folder
        .file("p/solutions/accepted/a.sh", SUM_SH)
        .file("p/problem.toml", "files = ['solutions']");
    for line in ["export p kit --to student", "run p"] {
        folder.text(line).exits(2).says("the solution solutions/accepted/a.sh");
    }
    folder.file("p/problem.toml", "files = ['tests/secret/1.in']");
    folder.text("export p kit --to student").exits(2).says("is not public");
    assert!(!folder.path("kit").exists());
}

#[test]
fn where_the_samples_have_a_folder_an_example_elsewhere_stays_hidden() {
    let folder = sum();
    folder.test("p/tests/grading/example1", "424242 1\n", "424243\n");
    folder.also_run("export p kit --to student");
    assert!(!everything(&folder, "kit").contains("42424"));
}

#[test]
fn a_kit_keeps_a_languages_time_factor() {
    let folder = sum();
    folder.file("config.toml", "[languages.shell]\ntime_factor = 10").file("a.sh", SUM_SH);
    folder.text("export p ../kit --to student -t 200ms").exits(0).says("time_factor");
    std::fs::remove_file(folder.path("config.toml")).unwrap();
    folder.run("run ../kit -s a.sh").gets("AC").says("\"time_ms\": 2000");
}
