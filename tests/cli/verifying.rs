use crate::harness::{Folder, Ran, SUM_SH, c, joined};

fn sound() -> Folder {
    let folder = Folder::new();
    folder
        .test("tests/1", "1 1\n", "2\n")
        .test("tests/2", "9 9\n", "18\n")
        .file("input.spec", "a b: 1..9\n");
    folder
        .file("solutions/accepted/a.sh", SUM_SH)
        .file("solutions/accepted/b.sh", "read x y; echo $((y + x))");
    folder.file("solutions/wrong_answer/two.sh", "echo 2");
    folder
}

/// Each finding as `code path:line`.
fn places(ran: &Ran) -> Vec<String> {
    let findings = ran.json["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["code"] != "weak-confinement");
    let mut places: Vec<String> = findings
        .map(|finding| {
            format!("{} {}:{}", finding["code"], finding["path"], finding["line"]).replace('"', "")
        })
        .collect();
    places.sort();
    places
}

#[test]
fn a_sound_set_is_clean_and_is_not_changed() {
    let folder = sound();
    let before = folder.snapshot("");
    folder.run("verify --strict").finds("").gets("AC AC WA").exits(0);
    folder
        .text("verify")
        .says("test  1\n  2     W\n  1: wrong_answer/two.sh, caught by 1 test")
        .says("s is fine\n");
    assert_eq!(folder.snapshot(""), before);
}

#[test]
fn seven_planted_defects_are_all_named_in_one_run() {
    let folder = sound();
    folder.file("tests/lone.in", "1 2\n").file("tests/orphan.out", "3\n").test(
        "tests/twin",
        "9 9\n",
        "18\n",
    );
    folder.test("tests/dos", "2 2\r\n", "4\n").test("tests/wide", "3 10\n", "13\n").test(
        "tests/off",
        "4 4\n",
        "9\n",
    );
    // It fails only on the wrong answer file, so no test really catches it.
    folder.file("solutions/wrong_answer/sly.sh", "read a b; echo $(((a + b) % 100))");
    let expected = [
        "duplicate-input tests/twin.in:null",
        "invalid-input tests/wide.in:1",
        "line-endings tests/dos.in:1",
        "missing-answer tests/lone.in:null",
        "missing-input tests/orphan.out:null",
        "unexpected-verdict solutions/wrong_answer/sly.sh:null",
        "wrong-answer-file tests/off.out:1",
    ];
    // bash would trip on the CR, as most languages do not.
    for name in ["accepted/a.sh", "accepted/b.sh", "wrong_answer/sly.sh"] {
        let path = format!("solutions/{name}");
        folder.file(&path, format!("tr -d '\\r' | {{ {}; }}", folder.read(&path)));
    }
    assert_eq!(
        places(folder.run("verify").exits(1).says("accepted/a.sh, accepted/b.sh agree against it")),
        expected
    );
}

#[test]
fn one_solution_alone_cannot_blame_a_file_and_a_copy_is_no_second_one() {
    let folder = sound();
    folder
        .test("tests/2", "9 9\n", "19\n")
        .file("solutions/accepted/b.sh", SUM_SH)
        .file("solutions/wrong_answer/two.sh", SUM_SH);
    folder
        .run("verify")
        .says("one of the two is wrong")
        .gets("WA WA AC")
        .says("expected WA, got AC")
        .exits(1);
}

#[test]
fn an_accepted_solution_that_fails_alone_is_blamed_itself() {
    let folder = sound();
    folder.file("solutions/accepted/b.sh", "echo 2");
    assert_eq!(
        places(folder.run("verify").exits(1)),
        ["unexpected-verdict solutions/accepted/b.sh:null"]
    );
}

#[test]
fn a_bare_folder_is_audited_and_what_could_not_be_checked_is_said() {
    let folder = Folder::with_sum();
    folder
        .run("verify --strict")
        .finds("not-checked not-checked not-checked")
        .says("write an input.spec")
        .says("there is no solution")
        .exits(0);
    folder
        .file("../sum.sh", "echo 4")
        .run("verify --reference ../sum.sh")
        .says("wrong-answer-file")
        .exits(1);
}

#[test]
fn faults_of_form_have_their_line_and_fail_only_when_strict() {
    let table: [(&[u8], &str); 8] = [
        (b"a\nb\r\n", "line-endings 2.in:2"),
        (b"a\rb\r", "line-endings 2.in:1"),
        (b"\xEF\xBB\xBFa\n", "encoding 2.in:1"),
        (b"a\n\xE9\n", "encoding 2.in:2"),
        (b"a\nb \n", "whitespace 2.in:2"),
        (b"a\nb", "whitespace 2.in:2"),
        (b"a\n\n", "whitespace 2.in:2"),
        (b"", "empty-file 2.in:null"),
    ];
    for (input, place) in table {
        let folder = Folder::new();
        assert_eq!(
            places(folder.test("2", input, "x\n").run("verify").exits(0))
                .iter()
                .filter(|found| !found.starts_with("not-"))
                .collect::<Vec<_>>(),
            [place]
        );
        folder.run("verify --strict").exits(1);
    }
}

#[test]
fn one_fault_in_500_files_is_one_finding() {
    let folder = Folder::new();
    (0..500).for_each(|test| _ = folder.test(&test.to_string(), format!("{test}\r\n"), "x\n"));
    assert_eq!(
        folder.text("verify").says("(500 files are like this)").stdout.matches("CRLF").count(),
        1
    );
    assert_eq!(folder.run("verify").json["findings"][0]["also"].as_array().unwrap().len(), 499);
}

#[test]
fn fix_fixes_only_line_ends_marks_and_final_newlines() {
    let folder = Folder::new();
    folder
        .test("1", "\u{feff}a \r\n\r\nb", "x\ry\r")
        .test("2", "c\n", b"\0\r\n")
        .file("../far", "d\r\n")
        .link("3.in", "../far")
        .file("3.out", "x\n");
    folder.text("verify --fix").says("fixed 1.in\nfixed 1.out\n").says("2 files fixed");
    assert_eq!(
        ["1.in", "1.out", "2.out", "../far"].map(|name| folder.read(name)),
        ["a \n\nb\n", "x\ny\n", "\0\r\n", "d\r\n"]
    );
}

#[test]
fn a_repeated_input_is_a_duplicate_unless_it_is_shared_between_groups() {
    let folder = Folder::new();
    folder
        .test("tests/a/1", "7\n", "7\n")
        .test("tests/b/1", "7\n", " 7\n")
        .run("verify")
        .says("duplicate-input");
    folder
        .file("problem.toml", "[[group]]\nname = 'a'\n[[group]]\nname = 'b'")
        .run("verify")
        .never_says("duplicate-input")
        .exits(0);
    folder.file("tests/b/1.out", "8\n").run("verify").says("conflicting-answers").exits(1);
}

#[test]
fn a_bound_that_no_test_reaches_is_named_at_its_line() {
    let folder = sound();
    assert_eq!(
        places(folder.file("input.spec", "# Sums.\na: 1..9, b: 1..10\n").run("verify").exits(0)),
        ["bound-not-reached input.spec:2"]
    );
    assert_eq!(
        places(folder.file("input.spec", "a b 1..9\n").run("verify").exits(1)),
        ["invalid-spec input.spec:1"]
    );
}

#[test]
fn an_outside_validator_is_told_each_group() {
    let folder = Folder::new();
    folder.test("tests/small/1", "50\r\n", "x\n").test("tests/large/1", "51\n", "x\n");
    folder.file("val.sh", "read n; test $2 = large || test $n -le 9 || { echo 'FAIL too big (stdin, line 1)' >&2; exit 3; }");
    folder.file(
        "problem.toml",
        "validator = 'val.sh'\n[[group]]\nname = 'small'\n[[group]]\nname = 'large'",
    );
    folder.run("verify").says("set `protocol`").exits(1);
    let ran = folder.run("verify --protocol testlib");
    assert!(
        places(ran.says("val.sh --group small rejects it").never_says("large rejects"))
            .contains(&"invalid-input tests/small/1.in:1".to_owned())
    );
}

#[test]
fn a_kattis_packages_validators_are_run_and_tested() {
    let folder = Folder::new();
    folder
        .file("problem.yaml", "problem_format_version: 2025-09")
        .file("input_validators/v.sh", "read n; test $n -le ${1:-99} && exit 42; exit 43");
    folder
        .file("data/secret/test_group.yaml", "input_validator_args: ['9']")
        .file("data/secret/1.in", "10\n")
        .file("data/secret/1.ans", "x\n");
    folder
        .file("data/invalid_input/caught.in", "100\n")
        .file("data/invalid_input/missed.in", "5\n");
    for (case, output) in [
        ("invalid_output/caught", "y"),
        ("invalid_output/missed", "X"),
        ("valid_output/refused", "y"),
    ] {
        folder
            .file(format!("data/{case}.in"), "1\n")
            .file(format!("data/{case}.ans"), "x")
            .file(format!("data/{case}.out"), output);
    }
    let errors: Vec<String> = places(&folder.run("verify"))
        .into_iter()
        .filter(|place| !place.starts_with("not-"))
        .collect();
    let expected = [
        "invalid-input data/secret/1.in:null",
        "lenient-checker data/invalid_output/missed.out:null",
        "lenient-validator data/invalid_input/missed.in:null",
        "strict-checker data/valid_output/refused.out:null",
    ];
    assert_eq!(errors, expected);
    assert!(
        places(&folder.file("input_validators/v.ctd", "").run("verify"))
            .contains(&"not-checked input_validators/v.ctd:null".to_owned())
    );
}

#[test]
fn a_checker_that_takes_nonsense_is_reported() {
    let with = |checker: &str| {
        sound().file("check.sh", checker).run("verify --checker check.sh --protocol testlib")
    };
    with("cmp -s $2 $3").finds("").exits(0);
    with("test ! -s $2 || cmp -s $2 $3")
        .finds("lenient-checker")
        .says("accepts an empty output")
        .exits(1);
    with("test -s $2").says("accepts an output of random letters");
}

#[test]
fn a_reference_that_differs_between_two_runs_is_reported() {
    let folder = sound();
    folder
        .file("problem.toml", "tolerance = 0.1")
        .file("solutions/accepted/a.sh", "read a b; echo $((a + b)).00$RANDOM$RANDOM");
    folder.run("verify").finds("nondeterministic").gets("AC AC WA");
}

#[test]
fn a_limit_too_near_either_side_is_reported_with_the_arithmetic() {
    needs!("gcc");
    let folder = Folder::new();
    folder
        .test("tests/1", "1\n", "x\n")
        .file("solutions/accepted/a.c", c("burn(0.501); puts(\"x\");"));
    folder.file("solutions/time_limit_exceeded/t.c", c("burn(1.001); puts(\"x\");"));
    let ran = folder.text("verify -t 1");
    ran.says("more than half of the limit of 1 s; add a harder test")
        .says("the time limit of 1 s does not tell fast from slow")
        .says("suggested limit: none fits (at least 2 × ")
        .says("fastest too slow: 1")
        .says("should time out takes only 1")
        .exits(0);
}

#[test]
fn after_one_edit_only_what_it_affects_runs_again() {
    let folder = sound().with_own_cache();
    let cached = |flags: &str| {
        let ran = folder.run(&format!("verify {flags}"));
        ran.json["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|result| {
                joined(&result["cases"], "cached").replace("true", "c").replace("false", "-")
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(cached(""), ["- -", "- -", "- -"]);
    assert_eq!(cached(""), ["c c", "c c", "c c"]);
    folder.test("tests/2", "9 1\n", "10\n");
    assert_eq!(cached(""), ["c -", "c -", "c -"]);
    folder.file("solutions/wrong_answer/two.sh", "echo 10");
    assert_eq!(cached(""), ["c c", "c c", "- -"]);
    for flags in ["-t 3", "-m 100", "--compare exact", "--checker ncmp", "--no-cache"] {
        assert_eq!(cached(flags), ["- -", "- -", "- -"], "{flags}");
    }
    folder.run("run").cases("cached", "false false");
}
