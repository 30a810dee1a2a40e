use crate::harness::{Folder, Ran, joined};

/// Each test's input is the share that the checker gives it.
fn scored(settings: &str, tests: &[(&str, &str)], flags: &str) -> Ran {
    let folder = Folder::new();
    folder
        .file("problem.toml", format!("checker = 'check.sh'\nprotocol = 'cms'\n{settings}"))
        .file("check.sh", "cat $1");
    tests.iter().for_each(|(name, share)| _ = folder.test(&format!("tests/{name}"), share, ""));
    folder.run(&format!("run {flags} -- true"))
}

fn groups(ran: &Ran, field: &str) -> String {
    joined(&ran.json["results"][0]["groups"], field)
}

#[test]
fn thirds_and_sevenths_add_up_to_exactly_100() {
    for count in [3, 7, 49] {
        let names: Vec<String> = (0..count).map(|test| test.to_string()).collect();
        let tests: Vec<(&str, &str)> = names.iter().map(|name| (name.as_str(), "1")).collect();
        scored("", &tests, "").results("score", "100.0");
        let each_a_group: String =
            names.iter().map(|name| format!("[[group]]\nname = '{name}'\n")).collect();
        scored(&each_a_group, &tests, "").results("score", "100.0").results("max_score", "100.0");
    }
}

#[test]
fn samples_earn_nothing_unless_they_are_all_there_is() {
    scored("", &[("sample/1", "0"), ("1", "1"), ("2", "0.5")], "")
        .gets("WA")
        .results("score", "75.0");
    scored("", &[("sample/1", "1"), ("sample/2", "0")], "").results("score", "50.0");
}

#[test]
fn a_group_is_scored_by_its_minimum_its_sum_or_all_or_nothing() {
    let tests = [("g/1", "1"), ("g/2", "0.5"), ("loose", "1")];
    for (scoring, score) in [("min", "5.0"), ("sum", "7.5"), ("all-or-nothing", "0.0")] {
        let settings = format!("[[group]]\nname = 'g'\npoints = 10\nscoring = '{scoring}'");
        scored(&settings, &tests, "")
            .gets("PC")
            .results("score", score)
            .results("max_score", "10.0");
    }
}

#[test]
fn a_dependency_on_a_group_worth_nothing_still_holds() {
    let settings = "[[group]]\nname = 'a'\npoints = 0\n[[group]]\nname = 'b'\npoints = 40\nrequires = ['a']\n\
                    [[group]]\nname = 'c'\npoints = 60\nrequires = ['b']";
    scored(settings, &[("a", "1"), ("b", "1"), ("c", "1")], "").results("score", "100.0");
    scored(settings, &[("a", "0"), ("b", "1"), ("c", "1")], "")
        .results("score", "0.0")
        .cases("verdict", "WA SK SK");
    scored(settings, &[("a", "0"), ("b", "1"), ("c", "1")], "--no-skip")
        .results("score", "0.0")
        .cases("verdict", "WA AC AC");
}

#[test]
fn a_test_is_skipped_only_when_no_group_needs_it_and_the_same_at_any_j() {
    let settings = "[[group]]\nname = 'x'\ntests = ['[1-4]']\npoints = 30\n[[group]]\nname = 'y'\ntests = ['3', '5']\npoints = 70";
    for jobs in ["-j 1", "-j 8"] {
        let ran = scored(
            settings,
            &[("1", "0"), ("2", "1"), ("3", "1"), ("4", "oops"), ("5", "1")],
            jobs,
        );
        ran.cases("verdict", "WA SK AC SK AC").gets("WA").results("score", "70.0");
        assert_eq!([groups(&ran, "verdict"), groups(&ran, "score")], ["WA AC", "0.0 70.0"]);
    }
}

#[test]
fn a_judge_error_beats_an_earlier_failure_and_leaves_no_score() {
    scored("", &[("1", "0"), ("2", "oops")], "").gets("JE").results("score", "null");
}

#[test]
fn groups_that_make_no_sense_are_errors_with_their_line() {
    let table = [
        ("[[group]]\nname = 'a'\nrequires = ['a']", "problem.toml:3: group `a` requires itself"),
        ("[[group]]\nname = 'a'\nrequires = ['aa']", "did you mean `a`?"),
        (
            "[[group]]\nname = 'a'\n[[group]]\nname = 'a'",
            "problem.toml:5: two groups are named `a`",
        ),
        ("[[group]]\nname = 'a'\npoints = nan", "must be 0 or more"),
    ];
    for (settings, message) in table {
        scored(settings, &[("a", "1")], "").exits(2).says(message);
    }
}

#[test]
fn a_group_may_have_its_own_limit_and_a_flag_beats_it() {
    let folder = Folder::new();
    folder.test("tests/a", "", "").test("tests/b", "", "");
    folder.file(
        "problem.toml",
        "time_limit = 5\n[[group]]\nname = 'a'\n[[group]]\nname = 'b'\ntime_limit = '50ms'",
    );
    folder.judge("nap.sh", "sleep 1.5", "").cases("verdict", "AC TLE");
    folder.judge("nap.sh", "sleep 1.5", "-t 5").cases("verdict", "AC AC");
}

#[test]
fn all_holds_each_solution_to_its_folder_or_its_settings() {
    let folder = Folder::new();
    folder
        .test("tests/1", "1", "1")
        .test("tests/2", "2", "2")
        .file("solutions/accepted/a.sh", "cat")
        .file("solutions/wrong_answer/w.sh", "echo 1");
    folder
        .file("solutions/run_time_error/r.sh", "exit 1")
        .file("solutions/ideas/i.sh", "echo 9")
        .file("solutions/accepted/x.zig", "");
    folder
        .run("run --all")
        .gets("AC WA RE WA")
        .results("expected", r#"["AC"] null ["RE"] ["WA"]"#)
        .finds("not-checked unknown-language")
        .exits(0);
    folder.run("run -s solutions/wrong_answer/w.sh").gets("WA").exits(0);

    folder.file(
        "problem.toml",
        "[solutions]\n'wrong_answer/w.sh' = { score = 50 }\n'ideas/*' = { verdict = 'TLE' }",
    );
    folder
        .run("run --all")
        .says("expected TLE, got WA")
        .results("as_expected", "true false true true")
        .exits(1);
    folder.file("solutions/wrong_answer/w.sh", "cat").run("run --all").says("expected WA, got AC");
    folder
        .file("solutions/wrong_answer/w.sh", "")
        .run("run --all")
        .says("expected a score of 50, got 0 of 100");
}

#[test]
fn all_is_not_green_for_programs_that_nobody_filed() {
    Folder::with_sum()
        .file("a.sh", "echo 3")
        .file("b.sh", "echo 4")
        .run("run --all")
        .gets("AC WA")
        .exits(1);
}

#[test]
fn a_test_that_cannot_be_run_leaves_no_score() {
    Folder::new()
        .test("1", "7", "7")
        .file("2.in", "7")
        .run("run -- cat")
        .gets("AC")
        .results("score", "null");
}
