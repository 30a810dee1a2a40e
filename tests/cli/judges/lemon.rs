use serde_json::{Value, json};

use super::RUNS_INPUT;
use crate::harness::Folder;

/// Task `a` has `settings`, and a test answered by `1.5 2` for each command. Task `b` is plain.
pub fn contest(settings: Value, commands: &[&str]) -> Folder {
    let task = |name: &str, count: usize| {
        let files = |ending: &str| {
            (1..=count).map(|test| format!("{name}\\{test}.{ending}")).collect::<Vec<_>>()
        };
        json!({
            "problemTitle": name, "sourceFileName": format!("{name}src"), "standardInputCheck": true, "standardOutputCheck": true,
            "testCases": [{"fullScore": 40, "timeLimit": 700, "memoryLimit": 64, "inputFiles": files("in"), "outputFiles": files("out")}],
        })
    };
    let mut first = task("a", commands.len());
    first.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    let folder = Folder::new();
    folder
        .file(
            "day1.cdf",
            format!("{:#}", json!({"contestTitle": "Day 1", "tasks": [first, task("b", 1)]})),
        )
        .test("data/b/1", "echo 7", "7\n")
        .test("source/ann/asrc", "left behind", "by a contestant")
        .file("mine.sh", RUNS_INPUT);
    for (number, command) in (1..).zip(commands) {
        folder.test(&format!("data/a/{number}"), command, "1.5 2\n");
    }
    folder
}

#[test]
fn each_task_is_a_problem_and_its_folder_of_tests_selects_it() {
    let folder = contest(json!({}), &["echo 1.5 2"]);
    for path in [".", "day1.cdf"] {
        folder
            .run(&format!("run {path} -s mine.sh"))
            .results("problem", "a b")
            .gets("AC AC")
            .has_limits(700, 64)
            .finds("");
    }
    folder.run("run data/b -s mine.sh").results("problem", "b").results("score", "40.0").exits(0);
    folder.text("run source -s mine.sh").exits(2).says("no tests found");
}

#[test]
fn a_zipped_contest_grades_its_own_sources() {
    let folder = contest(json!({}), &["echo 1.5 2"]);
    folder.file("source/ann/bsrc.sh", RUNS_INPUT);
    let files = [
        "day1.cdf",
        "data/a/1.in",
        "data/a/1.out",
        "data/b/1.in",
        "data/b/1.out",
        "source/ann/bsrc.sh",
    ];
    let files = files.map(|name| (format!("day1/{name}"), folder.read(name)));
    let entries: Vec<(&str, &str)> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
    Folder::new()
        .file("day1.zip", crate::zips::zip(&entries))
        .run("grade day1.zip")
        .results("problem", "a b")
        .gets("MISSING AC");
}

#[test]
fn each_comparison_mode_is_lemons_own() {
    let commands =
        ["printf '1.5 2\\r\\n'", "echo ' 1.5   2 '", "echo 1.5; echo 2", "echo 1.5001 2"];
    for (mode, verdicts) in
        [(0, "AC WA WA WA"), (1, "AC AC PE WA"), (2, "AC AC WA WA"), (3, "AC AC AC AC")]
    {
        contest(json!({"comparisonMode": mode}), &commands)
            .run("run data/a -s mine.sh --no-skip")
            .cases("verdict", verdicts);
    }
}

#[test]
fn a_subtask_earns_no_greater_share_than_those_it_depends_on() {
    let subtask = |points: u32, inputs: &[&str], answer: &str| json!({"fullScore": points, "inputFiles": inputs, "outputFiles": [answer]});
    let settings = json!({"comparisonMode": 4, "specialJudge": "a/spj.exe", "testCases": [
        subtask(10, &["a/1.in"], "a/1.out"),
        subtask(20, &["a/2.in"], "a/2.out"),
        subtask(30, &["a/3.in", "1_lemon_SUbtaskDEPENDENCE_fLAg"], "a/3.out"),
        subtask(40, &["2_lemon_SUbtaskDEPENDENCE_fLAg", "a/4.in"], "a/4.out"),
    ]});
    let folder = contest(settings, &["echo 50", "echo 0", "echo 100", "echo 100"]);
    folder
        .file("data/a/spj.exe", "MZ")
        .text("run data/a -s mine.sh")
        .exits(2)
        .says("spj.exe is a Windows program");
    folder
        .file("data/a/spj.sh", "echo $(($4 * $(cat $2) / 100)) > $5; echo out of $4 > $6")
        .run("run data/a -s mine.sh")
        .cases("verdict", "PC WA AC SK")
        .subtasks("score", "5.0 0.0 15.0 0.0")
        .says("out of 10");
    folder.file("data/a/spj.sh", "true").run("run data/a -s mine.sh").gets("JE");
}

#[test]
fn a_task_may_use_named_files() {
    let settings = json!({"standardInputCheck": false, "standardOutputCheck": false, "inputFileName": "a.in", "outputFileName": "a.out"});
    let folder = contest(settings, &["echo 1.5 2"]);
    folder.run("run data/a -s mine.sh").gets("WA").says("did not write a.out");
    folder.judge("half.sh", "sh > a.out", "data/a").gets("WA").says("does not seem to read a.in");
    folder.judge("files.sh", "sh a.in > a.out", "data/a").gets("AC");
}

#[test]
fn an_interaction_task_is_compiled_with_its_grader() {
    needs!("g++");
    contest(json!({"taskType": 2, "interactor": "a/lib.h", "interactorName": "api.h", "grader": "a/main.cpp"}), &[""])
        .file("data/a/lib.h", "int f();")
        .file("data/a/main.cpp", "#include <stdio.h>\n#include \"api.h\"\nint main() { printf(\"1.5 %d\", f()); }")
        .judge("mine.cpp", "#include \"api.h\"\nint f() { return 2; }", "data/a")
        .gets("AC");
}

#[test]
fn a_broken_or_unsupported_task_does_not_stop_the_others() {
    let table = [
        (json!({"taskType": 4}), "unsupported-setting"),
        (json!({"comparisonMode": 9}), "invalid-setting"),
        (
            json!({"testCases": [{"inputFiles": ["../mine.sh"], "outputFiles": ["a/1.out"]}]}),
            "invalid-setting",
        ),
        (
            json!({"testCases": [{"inputFiles": ["1_lemon_SUbtaskDEPENDENCE_fLAg"]}]}),
            "invalid-setting",
        ),
        (
            json!({"testCases": [{"inputFiles": ["a/9.in"], "outputFiles": ["a/9.out"]}]}),
            "unreadable-file",
        ),
    ];
    for (settings, code) in table {
        contest(settings, &[""]).run("run -s mine.sh").results("problem", "b").finds(code).exits(1);
    }
    let folder = contest(json!({}), &[""]);
    folder
        .file("day1.cdf", "{\n\"tasks\": [\n}")
        .text("run")
        .exits(2)
        .says("day1.cdf:3: is not JSON");
    folder.file("day1.cdf", "").text("run").exits(2).says("day1.cdf:1: is not JSON");
    folder.file("day1.cdf", b"\x20\x11\x11\x27").text("run").exits(2).says("old binary format");
}

#[test]
fn answers_only_and_communication_tasks_take_their_named_files() {
    let folder = contest(json!({"taskType": 1, "answerFileExtension": "ans"}), &[""]);
    folder.file("source/bob/1.ans", "1.5 2").run("grade . --author bob").gets("AC MISSING");
    needs!("cc");
    let folder = contest(
        json!({"taskType": 3, "sourceFilesPath": ["a/Alice.c", "a/Bob.c"], "graderFilesPath": ["a/g.c"], "graderFilesName": ["grader.c"]}),
        &[""],
    );
    folder.file(
        "data/a/g.c",
        "#include <stdio.h>\nint f(), g(); int main() { printf(\"1.5 %d\", f() + g()); }",
    );
    folder.file("source/bob/a/Alice.c", "int f() { return 1; }");
    folder.file("source/bob/a/Bob.c", "int g() { return 1; }");
    folder.run("grade . --author bob").gets("AC MISSING");
}
