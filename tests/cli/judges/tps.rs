//! The IOI's layout, as a repository and as its export.

use crate::harness::{Folder, joined};
use crate::kinds::communication::{ON_STDIO, by_name};

const DATA: &str = "@subtask samples\nmanual one.in\n\n@testset few\nsay 2 # words\n@subtask small\n@include samples few\nsay 3\n@subtask large\n@include small\nsay 500\n";

fn repository() -> Folder {
    let folder = Folder::new();
    folder.files(
        "p",
        &[
            ("problem.json", r#"{"name": "twice", "title": "Twice", "type": "Batch", "time_limit": 1.5, "memory_limit": 64, "has_grader": false, "has_checker": false}"#),
            ("subtasks.json", r#"{"subtask_sensitive_validators": ["check.sh {subtask}"], "subtasks": {
                "samples": {"index": 0, "score": 0}, "small": {"index": 1, "score": 30}, "large": {"index": 2, "score": 70}}}"#),
            ("solutions.json", r#"{"model.sh": {"verdict": "model_solution"},
                "low.sh": {"verdict": "correct", "except": {"large": "incorrect"}}}"#),
            ("gen/data", DATA),
            ("gen/input.header", "secret\n"),
            ("gen/manual/one.in", "1\n"),
            ("gen/say.sh", "echo $1"),
            ("validator/check.sh", r#"read word; read n; [ $word = secret ] && [ $1 = large -o $n -lt 10 ]"#),
            ("solution/model.sh", "read word; read n; echo $((2 * n))"),
            ("solution/low.sh", "read word; read n; echo $((2 * n % 100))"),
        ],
    );
    folder
}

#[test]
fn tests_are_made_outside_the_checkout_and_solutions_are_held_to_their_exceptions() {
    let folder = repository();
    let before = folder.snapshot("p");
    let ran = folder.run("run p --all");
    ran.exits(0)
        .gets("AC WA")
        .results("score", "100.0 30.0")
        .cases("test", "0-01 few-01 1-01 2-01");
    assert_eq!(joined(&ran.json["results"][1]["groups"], "name"), "samples small large");
    folder.text("run p --all").says("  subtask   samples  small  large  total\n  points          0     30     70    100\n  model.sh       AC     30     70    100\n  low.sh         AC     30     WA     30\n");
    assert_eq!(folder.snapshot("p"), before);
    folder.file("p/solution/low.sh", "read word; read n; echo $((2 * n % 5))");
    folder.run("run p --all").exits(1).says("expected AC in group `small`, got WA");
}

#[test]
fn partial_credit_does_not_hide_the_failure_that_a_solution_is_filed_under() {
    needs!("g++");
    let checker = r#"#include <cstdio>
int main(int, char **files) { int answer, output;
  fscanf(fopen(files[2], "r"), "%d", &answer); fscanf(fopen(files[3], "r"), "%d", &output);
  puts(output == answer ? "1" : output < 0 ? "0" : "0.5"); }"#;
    let folder = repository();
    folder.file("p/checker/checker.cpp", checker);
    folder.file("p/problem.json", r#"{"name": "twice", "type": "Batch", "has_grader": false}"#);
    for (filed, on_large, code) in [
        ("incorrect", "echo -1", 0),
        ("runtime_error", "exit 1", 0),
        ("partially_correct", "echo 0", 0),
        ("failed", "echo 0", 0),
        ("incorrect", "echo 0", 1),
        ("incorrect", "exit 1", 1),
    ] {
        let all = serde_json::json!({"model.sh": {"verdict": "model_solution"}, "low.sh": {"verdict": filed}});
        folder.file("p/solutions.json", all.to_string());
        let source = format!("read word; read n; [ $n -lt 500 ] && echo 0 || {on_large}");
        folder.file("p/solution/low.sh", source);
        folder.run("run p --all").gets("AC PC").exits(code);
    }
}

#[test]
fn a_validator_sees_a_test_once_for_each_of_its_subtasks() {
    let folder = repository();
    folder.run("verify p").never_says("invalid-input");
    folder.file("p/gen/data", DATA.replace("say 3", "say 30"));
    folder.run("verify p").exits(1).says("invalid-input").says("1-01");
}

#[test]
fn a_script_may_print_the_list_and_stored_tests_come_first() {
    needs!("python3");
    let folder = repository();
    std::fs::remove_file(folder.path("p/gen/data")).unwrap();
    folder.file("p/gen/data.py", format!("print({DATA:?})"));
    folder.run("run p --test 2-01").exits(0).cases("test", "2-01");
    folder.file("p/gen/data.py", "print('@subtask tiny')");
    folder.run("run p").says("subtasks.json has no subtask `tiny`");
    folder.file("p/tests/mapping", "small a\nlarge a\n").test("p/tests/a", "secret\n4\n", "8\n");
    folder.run("run p").exits(0).cases("test", "a");
}

#[test]
fn an_export_with_a_manager_is_judged_through_it() {
    needs!("g++");
    let manager = r#"#include <cstdio>
int main(int, char **p) { int n, x; scanf("%d", &n); x = n;
  for (int i = 0; i < 2; i++) { FILE *to = fopen(p[2 * i + 2], "w"), *from = fopen(p[2 * i + 1], "r");
    fprintf(to, "%d\n", x); fflush(to); x = 0; fscanf(from, "%d", &x); }
  printf("%d\n", x == n); }"#;
    let folder = Folder::new();
    for (io, source) in [("fifo_io", &*by_name()), ("std_io", ON_STDIO)] {
        let parameters = format!(
            r#"{{"task_type_parameters_Communication_num_processes": 2, "task_type_parameters_Communication_user_io": "{io}"}}"#
        );
        let settings = serde_json::json!({"code": "relay", "name": "Relay", "task_type": "Communication",
            "time_limit": 5, "memory_limit": 268435456, "task_type_params": parameters});
        folder.files(
            "p",
            &[
                ("problem.json", &settings.to_string()),
                ("subtasks/01-full.json", r#"{"score": 100, "testcases": ["1-01"]}"#),
                ("tests/1-01.in", "7\n"),
                ("graders/manager.cpp", manager),
                ("solutions/model_solution/a.sh", source),
                ("solutions/incorrect/b.sh", "echo OK"),
            ],
        );
        folder.text("run p --all").exits(0).says("5 s, 256 MB, communication");
    }
}
