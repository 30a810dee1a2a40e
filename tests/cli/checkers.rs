use crate::harness::{Folder, Ran, SUM_SH};

fn checked_by(checker: &str, protocol: &str) -> Ran {
    let folder = Folder::new();
    folder
        .test("tests/1", "1 2\n", "jury\n")
        .file("problem.toml", "checker_time_limit = 1")
        .file("check.sh", checker);
    folder.judge("sum.sh", SUM_SH, &format!("--checker check.sh --protocol {protocol}"))
}

#[test]
fn each_protocol_gets_its_arguments_in_its_own_order() {
    checked_by("cat \"$@\" >&2", "testlib").gets("AC").cases("message", "1 2 / 3 / jury");
    checked_by("cat \"$@\" | xargs >&2; echo 1", "cms").gets("AC").cases("message", "1 2 jury 3");
    checked_by("cat $1 $2 - > $3judgemessage.txt; exit 42", "kattis")
        .gets("AC")
        .cases("message", "1 2 / jury / 3");
}

#[test]
fn what_a_checker_says_becomes_the_verdict_and_the_score() {
    let table = [
        ("testlib", "echo 'wrong answer too small' >&2; exit 1", "WA", "0.0", "too small"),
        ("testlib", "echo 'wrong output format no int' >&2; exit 2", "PE", "0.0", "no int"),
        ("testlib", "echo 'points 0.25 a start' >&2; exit 7", "PC", "25.0", "a start"),
        ("testlib", "echo 'points 1' >&2; exit 7", "AC", "100.0", ""),
        ("testlib", "echo 'partially correct (0) none' >&2; exit 0", "WA", "0.0", "none"),
        ("testlib", "echo 'partially correct (3) little' >&2; exit 3", "PC", "3.0", "little"),
        (
            "testlib",
            "echo 'FAIL bad answer' >&2; exit 3",
            "JE",
            "null",
            "blames the jury's data: FAIL bad answer",
        ),
        ("testlib", "echo 'FAIL repeated' >&2; exit 1", "WA", "0.0", "FAIL repeated"),
        ("testlib", "echo 'points 50' >&2; exit 7", "JE", "null", "must be from 0 to 1"),
        ("testlib", "if then", "JE", "null", "crashed"),
        ("testlib", "exit 42", "JE", "null", "pass --protocol kattis"),
        ("kattis", "echo why > $3/judgemessage.txt; exit 43", "WA", "0.0", "why"),
        ("kattis", "echo 0.5 > $3/score_multiplier.txt; exit 42", "PC", "50.0", ""),
        ("kattis", "echo 1 > $3/score.txt; exit 43", "JE", "null", "an output that it rejected"),
        ("kattis", "exit 0", "JE", "null", "only 42 and 43"),
        ("cms", "echo 0.3; echo translate:partial >&2", "PC", "30.0", "partly correct"),
        ("cms", "echo 0.0; echo no >&2", "WA", "0.0", "no"),
        ("cms", "echo nan", "JE", "null", "from 0 to 1"),
        ("cms", "echo 1; exit 1", "JE", "null", "exited with code 1"),
    ];
    for (protocol, checker, verdict, score, message) in table {
        checked_by(checker, protocol).gets(verdict).results("score", score).says(message);
    }
}

#[test]
fn a_checker_that_aborts_or_hangs_is_je() {
    for protocol in ["testlib", "kattis", "cms"] {
        checked_by("kill -ABRT $$", protocol)
            .gets("JE")
            .says("the checker was killed by SIGABRT")
            .exits(1);
    }
    checked_by("sleep 30", "testlib").gets("JE").says("the checker hung");
    checked_by("while :; do :; done", "testlib").gets("JE");
}

#[test]
fn a_python_checker_that_raises_is_je_but_a_plain_exit_1_is_wa() {
    needs!("python3");
    for (checker, verdict) in [("1 / 0", "JE"), ("import sys\nsys.exit('not it')", "WA")] {
        Folder::with_sum()
            .file("check.py", checker)
            .judge("sum.sh", SUM_SH, "--checker check.py --protocol testlib")
            .gets(verdict);
    }
}

#[test]
fn a_failed_run_is_not_shown_to_the_checker() {
    Folder::with_sum()
        .file("check.sh", "exit 3")
        .judge("bad.sh", "exit 1", "--checker check.sh --protocol testlib")
        .gets("RE");
}

#[test]
fn the_protocol_comes_from_an_unmistakable_source_and_is_never_guessed() {
    let with = |checker: &str| {
        Folder::with_sum().file("check.sh", checker).judge("sum.sh", SUM_SH, "--checker check.sh")
    };
    with("echo fine > $3/judgemessage.txt; exit 42").gets("AC");
    with("echo 1; echo translate:success >&2").gets("AC");
    with("cmp $2 $3").exits(2).says("pass --protocol");
    with("echo translate:success > $3/judgemessage.txt").exits(2).says("pass --protocol");
}

#[test]
fn testlib_h_is_looked_for_and_its_absence_says_where_to_put_it() {
    needs!("g++");
    let folder = Folder::with_sum();
    folder.file("problem.toml", "checker = 'check.cpp'").file(
        "check.cpp",
        "#include <testlib.h>\nint main(int c, char **v) { registerTestlibCmd(c, v); }",
    );
    folder
        .judge("sum.sh", SUM_SH, "")
        .gets("JE")
        .says("needs testlib.h; put it beside the checker");
    let stand_in = "void registerTestlibCmd(int, char **) {}";
    folder
        .file("../shared/testlib.h", stand_in)
        .judge("sum.sh", SUM_SH, "--include-dir ../shared")
        .gets("AC");
    folder.file("files/testlib.h", stand_in).judge("sum.sh", SUM_SH, "").gets("AC");
    folder
        .file("testlib.h", "#define OK_EXIT_CODE 42")
        .judge("sum.sh", SUM_SH, "")
        .exits(2)
        .says("pass --protocol");
}

#[test]
fn a_standard_checker_is_named_and_compare_replaces_any_checker() {
    let folder = Folder::new();
    folder.test("tests/1", "", "1 2").file("problem.toml", "checker = 'uncmp'");
    folder.judge("a.sh", "echo 2 1", "").gets("AC");
    folder.judge("a.sh", "echo 2 1", "--compare tokens").gets("WA");
    folder.judge("a.sh", "echo 2 1", "--checker std::ncmp.cpp").gets("WA");
    folder.judge("a.sh", "echo 2 1", "--tolerance 1e-3").finds("unused-setting");
}

#[cfg(target_os = "linux")]
#[test]
fn a_checker_is_confined() {
    if crate::confinement::has_every_layer() {
        let folder = Folder::with_sum();
        folder
            .set_mode("..", 0o777)
            .set_mode("", 0o777)
            .file("check.sh", format!("echo x > $3; ! touch {}", folder.path("mark").display()));
        folder.judge("sum.sh", SUM_SH, "--checker check.sh --protocol testlib").gets("AC");
        assert_eq!(
            (folder.read("tests/1.out").as_str(), folder.path("mark").exists()),
            ("3\n", false)
        );
    }
}

#[test]
fn a_program_gains_nothing_by_printing_the_checkers_words() {
    let echoes = [
        ("echo 'wrong answer the output was:' >&2; cat $2 >&2; exit 1", "WA", "0.0"),
        ("cat $2 >&2; exit 1", "WA", "0.0"),
        ("cat $2 >&2; echo 'points 0.25' >&2; cat $2 >&2; exit 7", "PC", "25.0"),
        ("echo 'partially correct (30)' >&2; cat $2 >&2; exit 30", "PC", "30.0"),
    ];
    let words = r"printf 'partially correct (100)\npartially correct (1)\npoints 1\nok fine\n'";
    for (checker, verdict, score) in echoes {
        Folder::with_sum()
            .file("check.sh", checker)
            .judge("cheat.sh", words, "--checker check.sh --protocol testlib")
            .gets(verdict)
            .results("score", score);
    }
    Folder::with_sum()
        .file("check.sh", echoes[0].0)
        .judge("cheat.sh", "echo FAIL", "--checker check.sh --protocol testlib")
        .gets("WA");
}

#[test]
fn the_exit_code_is_read_before_the_words_that_a_checker_repeats() {
    let folder = Folder::new();
    folder.test("tests/1", "2\n", "FAIL\n");
    folder.file("chk.sh", "echo the program printed: >&2; cat $2 >&2; cmp -s $2 $3");
    for (output, verdict) in [
        ("FAIL", "AC"),
        ("x: syntax error", "WA"),
        ("points 1", "WA"),
        ("Traceback (most recent call last):", "WA"),
    ] {
        let flags = "--checker chk.sh --protocol testlib";
        folder.judge("a.sh", &format!("echo '{output}'"), flags).gets(verdict);
    }
}

#[test]
fn a_kattis_checkers_stderr_is_the_reason_if_it_leaves_no_message() {
    let folder = Folder::with_sum();
    folder.file("v.sh", "echo the parts do not add up >&2; exit 43");
    folder.judge("a.sh", "echo 1", "--checker v.sh --protocol kattis").says("do not add up");
}

#[test]
fn a_checker_that_no_setting_names_stops_the_judging_but_not_the_answers() {
    for name in ["checker.cpp", "checker/checker.cpp", "interactor.py"] {
        let folder = Folder::with_sum();
        folder.file(name, "").judge("a.sh", "echo 3", "").exits(2).says("looks like a checker");
        folder.judge("a.sh", "echo 3", "--compare tokens").gets("AC").finds("");
        folder.file("tests/2.in", "").also_run("answers -s a.sh");
    }
}
