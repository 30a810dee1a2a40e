use serde_json::{Value, json};

use super::{HOSTILE, class, class_of, files_in, lone_author, saved};

fn letter(report: &Value, file: &str, flags: &str) -> String {
    saved(report)
        .also_run(&format!("report saved.json --report-dir out {flags}"))
        .read(&format!("out/feedback/{file}.txt"))
}

#[test]
fn an_author_sees_their_own_results_and_only_the_verdict_of_a_hidden_test() {
    let mut report = class();
    report["grading"]["files"] = json!([
        {"path": "twin/old.c", "author": "twin", "author_id": "2", "graded": false, "reason": "it fits no problem"},
        {"path": "twin/other.c", "author": "twin", "author_id": "1", "graded": false, "reason": "it fits no problem"},
    ]);
    let expected = "\
week-1
twin (2)
Total: 0/200

sum: did not compile
--------------------
Graded: main.c, c
  main.c:1: error: expected `;` before <b>

maze: 0/100
-----------
Graded: main.c, c
Passed 0 of 2 tests.
  test sample/1: wrong answer
      open-message
      expected  open-answer
      got       open-output
      input     open-input
      stderr    open-stderr
  hidden test 1: wrong answer

Files that were not graded
  twin/old.c: it fits no problem
";
    assert_eq!(letter(&report, "twin_2", ""), expected);
}

#[test]
fn a_judge_error_gives_no_total_and_tells_nothing_of_its_cause() {
    let text = letter(&class(), "student-05", "");
    assert!(text.contains("Total: not final") && text.contains("no fault of yours"), "{text}");
    assert!(!text.contains("SECRET"), "{text}");
}

#[test]
fn hidden_tests_are_shown_when_that_is_asked_for() {
    let text = letter(&class(), "twin_2", "--feedback full");
    assert!(
        text.contains("test SECRET-name: wrong answer") && text.contains("SECRET-input"),
        "{text}"
    );
}

#[test]
fn nothing_that_a_program_printed_is_shown_if_it_could_read_the_hidden_tests() {
    let mut report = lone_author("student-01");
    report["sandbox"] = json!(["seccomp"]);
    let text = letter(&report, "student-01", "");
    assert!(text.contains("test sample/1: wrong answer"), "{text}");
    assert!(!text.contains("open-") && !text.contains("main.c:1"), "{text}");
    assert!(letter(&report, "student-01", "--feedback samples").contains("open-stderr"));
}

#[test]
fn every_name_gets_a_file_of_its_own_inside_the_folder() {
    let long = "学".repeat(200);
    let names = [
        "../../up",
        "/etc/x",
        "..",
        "",
        "Kim",
        "kim",
        "a b",
        "a/b",
        "CON",
        "-rf",
        "ผู้เรียน",
        &long,
        HOSTILE,
    ];
    let folder = saved(&class_of(&names.map(|name| (name, None, vec![("AC", 100.0)]))));
    folder.also_run("report saved.json --report-dir out");
    let files = files_in(&folder, "out/feedback");
    assert_eq!(files.len(), names.len(), "{files:?}");
    for name in
        ["up", "etc_x", "author", "author~2", "Kim", "kim~2", "a_b", "a_b~2", "CON_", "rf", "ผู้เรียน"]
    {
        assert!(files.contains(&format!("{name}.txt")), "{name} in {files:?}");
    }
    assert!(folder.snapshot("out/feedback").iter().all(|(_, text)| !text.contains(&0x1b)));
}
