use super::RUNS_INPUT;
use crate::harness::{Folder, Ran};
use crate::kinds::communication::{MANAGER, ON_STDIO};

/// Each test is answered by `a b`.
fn problem(config: &str, tests: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.file("p/config.yaml", config).file("mine.sh", RUNS_INPUT);
    for (name, command) in tests {
        folder.test(&format!("p/{name}"), command, "a b\n");
    }
    folder
}

fn judged(config: &str, tests: &[(&str, &str)]) -> Ran {
    problem(config, tests).run("run p -s mine.sh")
}

const RIGHT: &str = "echo a b";
const WRONG: &str = "echo no";

#[test]
fn subtasks_have_their_types_dependencies_and_shares_of_what_is_left() {
    let config = "time: 500m\nmemory: 64\nsubtasks:
  - {id: 1, score: 10, type: sum, cases: [{input: 1.in, output: 1.out}, {input: 2.in, output: 2.out}, {input: 3.in, output: 3.out}]}
  - {id: 2, score: 21, type: max, cases: [{input: 1.in, output: 1.out}, {input: 2.in, output: 2.out}]}
  - {id: 3, if: [1], cases: [{input: 4.in, output: 4.out}]}
  - {id: 4, cases: [{input: 3.in, output: 3.out}]}";
    judged(config, &[("1", WRONG), ("2", RIGHT), ("3", RIGHT), ("4", RIGHT)])
        .cases("verdict", "WA AC AC SK")
        .subtasks("max_score", "10.0 21.0 34.0 35.0")
        .subtasks("score", "7.0 21.0 0.0 35.0")
        .has_limits(500, 64)
        .finds("")
        .says("(Hydro layout)");
}

#[test]
fn a_case_has_its_own_limit() {
    let config = "time: 50ms\ncases:\n  - {input: 1.in, output: 1.out}\n  - {input: 2.in, output: 2.out, time: 5s}";
    let slow = "for ((i = 0; i < 100000; i++)); do :; done; echo a b";
    judged(config, &[("1", slow), ("2", slow)]).cases("verdict", "TLE AC").results("score", "50.0");
}

#[test]
fn without_a_list_the_files_names_give_the_subtasks() {
    judged("time: 1s", &[("a1", RIGHT), ("a2", WRONG), ("a3", RIGHT)]).results("score", "67.0");
    judged("time: 1s", &[("a1-1", RIGHT), ("a1-2", WRONG), ("a2_1", RIGHT)])
        .subtasks("score", "0.0 50.0");
}

#[test]
fn an_export_is_not_taken_for_a_kattis_package() {
    Folder::new()
        .file("P1/problem.yaml", "title: Sum")
        .file("P1/testdata/config.yaml", "filename: sum")
        .test("P1/testdata/1", RIGHT, "a b")
        .judge("mine.sh", "sh sum.in > sum.out", "")
        .results("problem", "P1")
        .cases("test", "1")
        .gets("AC")
        .has_limits(1000, 256);
}

#[test]
fn the_built_in_comparisons_are_hydros_own() {
    let tests = [("1", "printf 'a b\\r'"), ("2", "echo 'a b '; echo"), ("3", "echo 'a  b'")];
    judged("checker_type: default", &tests).cases("verdict", "AC AC WA");
    judged("checker_type: strict", &tests).cases("verdict", "AC WA WA");
    judged("checker_type: testlib\nchecker: wcmp", &tests).cases("verdict", "AC AC AC");
}

#[test]
fn each_type_of_checker_is_called_in_its_own_way() {
    let table = [
        ("testlib", "grep -q no $2 && echo points 30 >&2; exit 7", "PC", "30.0"),
        ("lemon", "grep -q no $2 && echo $(($4 / 4)) > $5", "PC", "25.0"),
        ("hustoj", "grep -q no $3", "AC", "100.0"),
        ("hustoj", "grep -q no $2", "WA", "0.0"),
        ("hustoj", "kill -SEGV $$", "JE", "null"),
        ("qduoj", "[ $# = 2 ] && grep -qx no $2", "AC", "100.0"),
        ("syzoj", "grep -q no user_out && grep -q b answer && echo 60", "PC", "60.0"),
        ("kattis", "grep -q no && exit 42", "AC", "100.0"),
    ];
    for (kind, checker, verdict, score) in table {
        problem(
            &format!("checker_type: {kind}\nchecker: {{file: chk.sh, lang: auto}}"),
            &[("1", WRONG)],
        )
        .file("p/chk.sh", checker)
        .run("run p -s mine.sh")
        .gets(verdict)
        .results("score", score);
    }
}

#[test]
fn an_interactive_problem_needs_no_outputs() {
    problem(
        "type: interactive\ninteractor: talk.sh\ncases: [{input: 1.in, output: /dev/null}]",
        &[],
    )
    .file("p/1.in", "7\n")
    .file("p/talk.sh", "cat $1; read back; [ $back = 7 ]")
    .judge("echo.sh", "read x; echo $x", "p")
    .gets("AC");
}

#[test]
fn what_is_broken_or_unsupported_is_said_with_its_line() {
    let case = "cases: [{input: 1.in, output: 1.out}]";
    let table = [
        ("time: 1s\ntype: objective".to_owned(), "config.yaml:2: `objective` problems"),
        ("time: 1s\nmulti_pass: 2".to_owned(), "config.yaml:2: `multi_pass`"),
        ("time: 1s\nmemory: [".to_owned(), "is not YAML"),
        (format!("subtasks:\n  - time: 1s\n    {case}\n  - time: soon"), "config.yaml:4: `time`"),
        (
            format!("subtasks:\n  - if: [1]\n    {case}"),
            "config.yaml:2: `subtask 1` depends on itself",
        ),
        (
            "cases:\n  - input: /etc/hostname".to_owned(),
            "config.yaml:2: `input`: `/etc/hostname` leads out",
        ),
        ("cases:\n  - input: link.in".to_owned(), "`link.in` leads out"),
    ];
    for (config, message) in table {
        problem(&config, &[("1", RIGHT)])
            .link("p/link.in", "../mine.sh")
            .text("run p -s mine.sh")
            .exits(2)
            .says(message);
    }
    judged("time: 1s\nmemory: 64m\nlangs: [cc]", &[("1", RIGHT)])
        .gets("AC")
        .says("`langs` is not applied");
}

#[test]
fn a_subtask_without_tests_is_an_error_and_not_a_lower_total() {
    let folder = Folder::new();
    folder
        .test("1", "", "")
        .file("config.yaml", "subtasks: [{id: 1, score: 40}, {id: 2, score: 60}]");
    folder.judge("mine.sh", "", "").says("subtask 2 is worth points but has no tests").exits(2);
}

#[test]
fn only_a_checker_that_hydro_hands_the_source_is_refused_for_naming_it() {
    for (kind, checker, verdicts) in [
        ("testlib", r#"name="code"; echo ok >&2"#, "AC"),
        ("hustoj", r#"name="user_code""#, "AC"),
        ("testlib", r#"cat "/w/user_code""#, ""),
        ("syzoj", r#"cat "code""#, ""),
    ] {
        problem(&format!("checker_type: {kind}\nchecker: chk.sh"), &[("1", RIGHT)])
            .file("p/chk.sh", checker)
            .run("run p -s mine.sh")
            .gets(verdicts);
    }
}

#[test]
fn a_missing_validator_does_not_stop_the_judging() {
    judged("time: 1s\nvalidator: val.cpp", &[("1", RIGHT)]).gets("AC").exits(0);
}

#[test]
fn a_file_of_ours_beside_the_data_folder_keeps_the_packages_limits() {
    for (ours, content, settings, limits) in [
        ("input.spec", "n: 1..9", "testdata/config.yaml", "time: 500ms\nmemory: 64m"),
        ("problem.toml", "", "tests/config.yaml", "time: 500ms\nmemory: 64m"),
        ("input.spec", "n: 1..9", "data/config.yml", "1.in: {timeLimit: 500, memoryLimit: 65536}"),
    ] {
        Folder::new()
            .file(ours, content)
            .file(settings, limits)
            .test(&format!("{}/1", settings.split('/').next().unwrap()), "1\n", "1\n")
            .judge("std.sh", "cat", ".")
            .cases("test", "1")
            .has_limits(500, 64)
            .finds("");
    }
    problem("time: 500ms", &[("1", RIGHT)])
        .file("input.spec", "n: 1..9")
        .run("run -s mine.sh")
        .exits(2)
        .says("move problem.toml and input.spec into it");
}

#[test]
fn a_last_line_of_blanks_counts_as_on_hydro() {
    let folder = Folder::new();
    folder.file("p/config.yaml", "checker_type: default").test("p/1", "1\n", "3\n");
    for (output, verdict) in
        [(r"3 \n\n\n", "AC"), ("3", "AC"), (r"3\n \n", "WA"), (r"3\n\n\t", "WA")]
    {
        folder.judge("a.sh", &format!("printf '{output}'"), "p").gets(verdict);
    }
}

#[test]
fn answers_are_submitted_as_one_text_or_as_named_files() {
    let folder =
        problem("type: submit_answer\ntime: 1s", &[("1", "first.txt"), ("2", "second.txt")]);
    folder.judge("answer.txt", "a b", "p").gets("AC");
    folder.file("mine/second.txt", "a b").file("mine/ans1.out", "a b");
    folder.file("p/config.yaml", "type: submit_answer\nsubType: multi");
    folder.run("run p -s mine").cases("verdict", "WA AC");
    folder.file("p/config.yaml", "type: submit_answer\nsubType: multi\nfilename: 'ans#.out'");
    folder.run("run p -s mine").cases("verdict", "AC WA");
}

#[test]
fn a_manager_talks_to_processes_on_their_stdio() {
    let config = "type: communication\nmanager: manager.sh\nnum_processes: 2";
    let folder = problem(config, &[("1", "41\n")]);
    folder.file("p/manager.sh", MANAGER).judge("a.sh", ON_STDIO, "p").gets("AC");
}
