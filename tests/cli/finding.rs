use std::os::unix::ffi::OsStrExt;

use crate::harness::{Folder, SUM_SH, joined};

/// An input, its answer, and the test's name.
pub const STYLES: &[(&str, &str, &str)] = &[
    ("12.in", "12.out", "12"),
    ("001-g1.in", "001-g1.ans", "001-g1"),
    ("test/a b.in", "test/a b.out", "a b"),
    ("tests/01", "tests/01.a", "01"),
    ("example.01", "example.01.a", "example.01"),
    ("input/input0.txt", "output/output0.txt", "0"),
    ("in/abc1a.in", "out/abc1a.out", "abc1a"),
    ("in/sample_01.txt", "out/sample_01.txt", "sample_01"),
    ("in1.txt", "out1.txt", "1"),
    ("I.1", "O.1", "1"),
    ("semafor.in.2h", "semafor.out.2h", "semafor.2h"),
    ("paint.dummy.in.1", "paint.dummy.out.1", "paint.dummy.1"),
    ("task.in1", "task.ou1", "task.1"),
    ("in1", "out1", "1"),
    ("s1.1-01.in", "s1.1-01.out", "s1.1-01"),
    ("j2.sample.02.in", "j2.sample.02.out", "j2.sample.02"),
    ("input.dat", "output.dat", "input"),
    ("input-1.dat", "output-1.dat", "1"),
    ("input.01", "answer.01", "01"),
    ("grader_test1.in", "grader_test1.ok", "grader_test1"),
    ("1.in", "1.sol", "1"),
    ("test01.input", "test01.expected", "test01"),
    ("test01.input", "test01.expect", "test01"),
    ("1.in", "1.exp", "1"),
    ("1.IN", "1.ANS", "1"),
    ("A.in", "a.OUT", "A"),
    ("1.in.txt", "1.out.txt", "1"),
    ("case_1_in.txt", "case_1_out.txt", "case_1"),
    ("tests/big/input.txt", "tests/big/output.txt", "big"),
    ("in.out.in", "in.out.out", "in.out"),
    ("data/secret/deep/ö.in", "data/secret/deep/ö.ans", "secret/deep/ö"),
];

#[test]
fn every_naming_style_is_paired() {
    for (input, answer, name) in STYLES {
        let folder = Folder::new();
        folder.file(input, "7").file(answer, "7");
        folder.run("run -- cat").cases("test", name).gets("AC").finds("").exits(0);
    }
}

#[test]
fn an_answer_file_beats_an_output_file() {
    let folder = Folder::new();
    folder.file("1.in", "7").file("1.ans", "7").file("1.out", "stale");
    folder.file("input.02", "8").file("answer.02", "8").file("output.02", "stale");
    folder.run("run -- cat").cases("verdict", "AC AC").exits(0);
}

#[test]
fn patterns_name_the_rest() {
    let folder = Folder::new();
    folder.file("q/Frage1.txt", "7").file("r/antwort1.txt", "7");
    folder.text("run -- cat").exits(2).says("--input-pattern");
    folder.file(
        "problem.toml",
        "input_pattern = 'q/frage*.txt'\nanswer_pattern = 'r/antwort{name}.txt'",
    );
    folder.run("run -- cat").cases("test", "1").exits(0);
}

#[test]
fn what_is_unpaired_is_reported_while_the_rest_runs() {
    type Spoil = dyn Fn(&Folder) -> &Folder;
    let lone: [(&str, &Spoil); 6] = [
        ("missing-answer", &|folder| folder.file("tests/2.in", "")),
        ("missing-input", &|folder| folder.file("tests/2.out", "")),
        ("dangling-link", &|folder| folder.link("tests/2.in", "gone").file("tests/2.out", "")),
        ("ambiguous-pairing", &|folder| folder.test("tests/2", "", "").file("tests/2.OUT", "")),
        ("ambiguous-pairing", &|folder| {
            folder.test("tests/2", "", "").file("tests/input2.txt", "")
        }),
        ("missing-answer", &|folder| {
            folder.file("tests/02", "1 2").file("tests/02.a", "3").file("tests/03", "")
        }),
    ];
    for (code, spoil) in lone {
        let ran = spoil(&Folder::with_sum()).judge("sum.sh", SUM_SH, "");
        ran.gets("AC").finds(code).exits(1).says("\"path\": \"tests/");
        assert_eq!(ran.json["ok"], false);
    }
}

#[test]
fn no_tests_are_never_a_green_run() {
    Folder::new().text("run -- cat").exits(2).says("no tests found");
    Folder::new().file("1.in", "").run("run -- cat").exits(1).finds("missing-answer");
    Folder::new().file("problem.toml", "").text("run -- cat").exits(2).says("has no tests");
    Folder::new().text("run nowhere").exits(2).says("cannot open nowhere");
}

#[test]
fn litter_is_ignored() {
    let folder = Folder::with_sum();
    for litter in [
        ".DS_Store",
        "__MACOSX/._1.in",
        "tests/._1.in",
        "tests/1.in~",
        "tests/README.md",
        ".git/x.in",
        "Makefile.in",
    ] {
        folder.file(litter, "junk");
    }
    folder
        .file("a.out", b"\x7FELF")
        .file("libm.a", "!<arch>\n")
        .file("input.py", "")
        .file("target/CACHEDIR.TAG", "")
        .file("target/x.in", "")
        .file("output/main.exe", "");
    folder.judge("sum.sh", SUM_SH, "").cases("test", "1").finds("").exits(0);
}

#[test]
fn tests_sort_naturally_with_samples_first_and_the_first_failure_is_always_the_same() {
    let folder = Folder::new();
    for (name, input) in
        [("10", "exit 1"), ("2", "sleep 0.3; echo no"), ("1", "echo ok"), ("sample/9", "echo ok")]
    {
        folder.test(name, input, "ok");
    }
    for jobs in [1, 4] {
        folder.run(&format!("run -j {jobs} -- sh")).cases("test", "sample/9 1 2 10").gets("WA");
        folder
            .run(&format!("run -j {jobs} --fail-fast -- sh"))
            .cases("verdict", "AC AC WA SK")
            .results("score", "null");
    }
}

#[test]
fn each_folder_of_tests_is_a_problem_but_its_parts_are_not() {
    let folder = Folder::new();
    for name in [
        "a/tests/x/1",
        "b/1",
        "b/sample/1",
        "b/subtask2/1",
        "day1/c/1",
        "day2/c/1",
        "data/d/1",
        "data/e/1",
    ] {
        folder.test(name, "7", "7");
    }
    let ran = folder.run("run -- cat");
    ran.results("problem", "work a b day1/c day2/c");
    assert_eq!(joined(&ran.json["results"][2]["cases"], "test"), "sample/1 1 subtask2/1");
    folder.run("run data -- cat").results("problem", "d e");
    folder.text("run a b -- cat").says("2 problems, 4 tests (plain layout)");
}

#[test]
fn a_path_inside_a_problem_keeps_its_settings_and_selects_tests() {
    let folder = Folder::new();
    folder
        .file("p/problem.toml", "ignore_case = true")
        .test("p/tests/a/1", "x", "X")
        .test("p/tests/b/1", "x", "X")
        .test("p/old/1", "", "no");
    folder.run("run p -- cat").cases("test", "a/1 b/1").exits(0);
    folder.run("run p/tests/b -- cat").cases("test", "b/1").results("score", "null").exits(0);
    folder.run("run p/tests/a/1.in -- cat").cases("test", "a/1").exits(0);
    folder.run("run p --test 'b/*' -- cat").cases("test", "b/1");
    folder.text("run p --test c -- cat").exits(2).says("matches no test; the tests are a/1, b/1");
}

#[test]
fn links_are_followed_and_a_loop_is_not() {
    let folder = Folder::new();
    folder
        .test("../elsewhere/1", "7", "7")
        .link("tests/more", "../../elsewhere")
        .link("tests/again", "..");
    folder.run("run -- cat").cases("test", "more/1").finds("unreadable-file").exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_is_a_test_like_any_other() {
    let folder = Folder::new();
    for name in [&b"\xff.in"[..], b"\xff.out", b"\xfe.in", b"\xfe.out"] {
        folder.file(std::ffi::OsStr::from_bytes(name), "7");
    }
    folder.run("run -- cat").cases("test", r"\xfe \xff").exits(0);
}

#[test]
fn the_reference_is_the_only_program_that_is_not_a_tool() {
    let folder = Folder::with_sum();
    folder.text("run").exits(2).says("there is no solution");
    folder.file("general.sh", SUM_SH).file("gen.py", "").file("validator.cpp", "");
    folder.run("run").results("submission", "general.sh").exits(0);
    folder.file("other.sh", "").text("run").exits(2).says("any of general.sh, other.sh");
    folder.run("run --reference other.sh").gets("WA");
}

#[test]
fn another_judges_settings_are_said_to_be_unread() {
    let folder = Folder::with_sum();
    folder
        .file("problem.xml", "<problem/>")
        .judge("sum.sh", SUM_SH, "--compare tokens")
        .gets("AC")
        .finds("unsupported-setting");
}

#[test]
fn nothing_that_may_be_a_test_is_dropped_in_silence() {
    Folder::new()
        .test("a/1", "7", "7")
        .test("b/1", "7", "8")
        .file("b/CMakeCache.txt", "")
        .file("b/pyvenv.cfg", "")
        .run("run -- cat")
        .gets("AC WA");
    Folder::new().test("a/1", "7", "7").file("b.zip", "").run("run -- cat").finds("not-checked");
    Folder::new()
        .test("1", "7", "7")
        .file("2.in.gz", "")
        .run("run -- cat")
        .says("is compressed")
        .exits(1);
    Folder::new()
        .file("in/2.html", "7")
        .file("out/2.html", "8")
        .test("1", "7", "7")
        .file("in/make.py", "")
        .run("run -- cat")
        .cases("verdict", "AC WA")
        .finds("");
    Folder::new()
        .file("problem.yaml", "")
        .file("data/secret/2.IN", "7")
        .file("data/secret/2.ANS", "8")
        .run("run -- cat")
        .gets("WA");
}

#[test]
fn a_common_name_marks_a_problem_only_if_its_keys_fit() {
    Folder::new()
        .file("config.yaml", "use_cases: []")
        .test("a/1", "7", "7")
        .run("run a -- cat")
        .results("problem", "a")
        .finds("");
}

#[test]
fn problems_that_share_a_name_give_the_whole_set_one_naming() {
    let folder = Folder::new();
    for name in ["set/lab1/ex1/1", "set/lab1/ex2/1", "set/lab2/ex1/1", "set/bonus/1"] {
        folder.test(name, "7", "7");
    }
    folder.run("run -- cat").results("problem", "bonus lab1/ex1 lab1/ex2 lab2/ex1");
    folder.run("run set/lab1 -- cat").results("problem", "ex1 ex2");
}

#[test]
fn visible_and_hidden_tests_are_one_problem() {
    for [shown, hidden] in [["visible", "hidden"], ["public_tests", "private-tests"]] {
        Folder::new()
            .test(&format!("sum/{shown}/1"), "7", "7")
            .test(&format!("sum/{hidden}/1"), "7", "8")
            .run("run -- cat")
            .results("problem", "sum")
            .results("score", "50.0");
    }
}

#[test]
fn a_test_is_a_sample_only_if_its_name_says_nothing_else() {
    let samples = ["00_example_a", "sum.dummy.1", "sum_sample2", "test-sample-3"];
    let hidden = ["counter-example", "example_overflow", "hidden/example1", "secret/sample/1"];
    let folder = Folder::new();
    for name in samples.iter().chain(&hidden) {
        folder.test(&format!("sum/tests/{name}"), "7", "7");
    }
    let ran = folder.run("run sum -- cat");
    assert_eq!(ran.json["problems"][0]["samples"], serde_json::json!(samples));
}

#[test]
fn the_messages_lead_from_inputs_named_txt_to_a_verdict() {
    let folder = Folder::new();
    folder.file("week/1.txt", "1 2\n").file("sum.sh", crate::harness::SUM_SH);
    let flags = "--input-pattern '*.txt' --answer-pattern '*.out'";
    folder.text("answers week -s sum.sh").exits(2).says("such as '*.txt' and '*.out'");
    folder.also_run(&format!("answers week -s sum.sh {flags}"));
    folder.text("run week -s sum.sh").exits(2).says(flags).never_says("remove");
    folder.run(&format!("run week -s sum.sh {flags}")).gets("AC");
}

#[test]
fn a_new_problem_with_no_tests_names_the_command_that_makes_them() {
    Folder::new()
        .also_run("init c")
        .also_run("init c/problems/new")
        .text("verify c/problems/new")
        .exits(2)
        .says("`gradebench generate`");
}
