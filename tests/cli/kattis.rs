use crate::harness::{Folder, c, joined};

const NEW: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n";

/// Each test's input is a shell command, and its answer is `ok`.
fn package(settings: &str, tests: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.file("problem.yaml", settings);
    for (name, command) in tests {
        folder.file(format!("data/{name}.in"), command).file(format!("data/{name}.ans"), "ok\n");
    }
    folder
}

#[test]
fn tests_run_in_lexicographic_order_and_only_those_that_are_judged() {
    let names =
        ["sample/1", "secret/10", "secret/2", "secret/g/1", "invalid_input/x", "../generators/y"];
    let folder = package("name: Sum", &names.map(|name| (name, "echo OK")));
    let before = folder
        .file("data/sample/1.out", "for display")
        .file("data/sample/2.interaction", "")
        .snapshot("");
    folder
        .run("run -- sh")
        .cases("test", "sample/1 secret/10 secret/2 secret/g/1")
        .gets("AC")
        .finds("")
        .says("(Kattis layout)");
    assert_eq!(folder.snapshot(""), before);
}

#[test]
fn the_default_validator_takes_its_flags() {
    let table = [
        ("", "Yes 1.0", "yES  1.0", "AC"),
        ("", "1.0", "1", "WA"),
        ("case_sensitive", "Yes", "yes", "WA"),
        ("space_change_sensitive", "a b\n", "A b\n", "AC"),
        ("space_change_sensitive", "a b\n", "a b", "WA"),
        ("float_absolute_tolerance 0.1", "100", "101", "WA"),
        ("float_relative_tolerance 0.1", "100 x", "1.01e2 X", "AC"),
        ("float_relative_tolerance 0.1", "0", "0.01", "WA"),
        ("float_tolerance 1e-6", "1000000000 inf", "1000000001 INF", "AC"),
    ];
    for (flags, answer, output, verdict) in table {
        for (settings, group) in [
            (format!("validator_flags: {flags}"), String::new()),
            (NEW.to_owned(), format!("output_validator_args: [{}]", flags.replace(' ', ", "))),
        ] {
            let folder = package(&settings, &[]);
            folder
                .file("data/secret/1.in", output)
                .file("data/secret/1.ans", answer)
                .file("data/secret/test_group.yaml", group);
            folder.run("run -- cat").gets(verdict);
        }
    }
}

#[test]
fn legacy_scoring_follows_the_default_grader() {
    let tests = [
        ("sample/1", "false"),
        ("secret/a/1", "echo ok"),
        ("secret/b/1", "echo no"),
        ("secret/b/2", "echo ok"),
        ("secret/c/1", "echo ok"),
        ("secret/c/2", "echo no"),
    ];
    let folder = package("type: scoring", &tests);
    folder.file(
        "data/secret/testdata.yaml",
        "on_reject: continue\ngrader_flags: first_error accept_if_any_accepted",
    );
    folder.file("data/secret/a/testdata.yaml", "accept_score: 20\ngrader_flags: min");
    folder.file(
        "data/secret/b/testdata.yaml",
        "on_reject: break\naccept_score: 30\ngrader_flags: min",
    );
    folder.file("data/secret/c/testdata.yaml", "accept_score: 50\ngrader_flags: avg always_accept");
    folder.run("run -- sh").results("score", "0.0").cases("verdict", "RE SK SK SK SK SK");
    folder.file("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample");
    let ran = folder.run("run -- sh");
    ran.results("score", "45.0")
        .results("max_score", "100.0")
        .cases("verdict", "RE AC WA SK AC WA");
    assert_eq!(joined(&ran.json["results"][0]["groups"], "score"), "0.0 20.0 0.0 25.0");
}

#[test]
fn modern_scoring_has_groups_dependencies_and_scores_from_the_validator() {
    let tests = [
        ("sample/1", "true"),
        ("secret/a/1", "true"),
        ("secret/b/1", "echo 5 > $1score.txt"),
        ("secret/b/2", "echo .5 > $1score_multiplier.txt"),
        ("secret/c/1", "true"),
    ];
    let folder = package(&format!("{NEW}type: scoring\nconstants: {{most: 60}}"), &tests);
    folder.file("output_validator/check.sh", "bash $1 $3 || exit 43; exit 42");
    folder.file("data/secret/a/test_group.yaml", "max_score: 10\nrequire_pass: sample");
    folder.file("data/secret/b/test_group.yaml", "max_score: {{most}}\nscore_aggregation: sum");
    folder.file("data/secret/c/test_group.yaml", "max_score: 30\nrequire_pass: [secret/a]");
    folder.run("run -- true").gets("PC").results("score", "60.0");
    folder
        .file("data/sample/1.in", "false")
        .run("run -- true")
        .results("score", "20.0")
        .cases("verdict", "WA SK PC PC SK");
    folder
        .file("data/secret/b/1.in", "echo 31 > $1score.txt")
        .run("run -- true")
        .gets("JE")
        .says("the test is worth 30");
}

#[test]
fn validators_get_their_flags_may_be_built_by_a_script_and_must_all_accept() {
    let folder = package("validation: custom\nvalidator_flags: one", &[("secret/1", "")]);
    folder.file("data/testdata.yaml", "output_validator_flags: two 3");
    folder.file("output_validators/a/build", "#!/bin/sh\ncp template run && chmod +x run");
    folder.file(
        "output_validators/a/template",
        "#!/bin/sh\ntest \"$4 $5 $6\" = 'one two 3' && exit 42",
    );
    folder.run("run -- true").gets("AC");
    folder.file("output_validators/b.sh", "exit 43").run("run -- true").gets("WA");
}

#[test]
fn an_interactive_package_talks_through_its_validator() {
    for (settings, validator) in [
        ("validation: custom interactive".to_owned(), "output_validators/v.sh"),
        (format!("{NEW}type: [interactive]"), "output_validator/v.sh"),
    ] {
        let folder = package(&settings, &[("secret/1", "7\n")]);
        folder.file(validator, "cat $1; read n; test $n = 7 && exit 42; exit 43");
        folder.run("run -- head -1").gets("AC");
    }
}

#[test]
fn included_files_arguments_and_test_files_reach_the_submission() {
    needs!("gcc", "python3");
    let folder = package(NEW, &[("secret/1", "")]);
    folder.file(
        "include/c/grader.c",
        "#include <stdio.h>\nchar *word(void);\nint main(void) { puts(word()); }",
    );
    folder.file("include/python3/main.py", "import a\nprint(a.word)");
    folder.file("data/secret/1.files/half", "o").file("data/secret/1.yaml", "args: [k]");
    folder
        .file("a.c", "char *word(void) { return \"ok\"; }")
        .file("a.py", "word = 'ok'")
        .file("a.sh", "echo $(cat half)$1");
    folder.run("run -s a.c -s a.py -s a.sh").gets("AC AC AC");
}

#[test]
fn the_time_limit_is_inferred_from_the_slowest_accepted_solution_and_shown() {
    needs!("gcc");
    let limit = |folder: &Folder, flags: &str| {
        let limits = folder.run(&format!("run {flags} -- sh")).json["results"][0]["limits"].clone();
        format!("{} {}", limits["time_ms"], limits["time_from"].as_str().unwrap())
    };
    let folder = package("", &[("secret/1", "echo ok")]);
    assert_eq!(limit(&folder, ""), "2000 default");
    folder.text("run -- sh").says("the time limit is the default, 2 s");
    folder
        .file("submissions/accepted/slow.c", c("burn(0.401); puts(\"ok\");"))
        .file("submissions/accepted/quick.sh", "echo ok");
    assert_eq!(limit(&folder, ""), "3000 inferred");
    folder
        .text("run -- sh")
        .says("inferred: 5 × ")
        .says("(accepted/slow.c on secret/1), rounded up to 3 s");
    assert_eq!(limit(&folder, "-t 7"), "7000 flag");
    assert_eq!(
        limit(
            folder.file(
                "problem.yaml",
                "problem_format_version: 2025-09\nlimits: {time_resolution: 1.5}"
            ),
            ""
        ),
        "1500 inferred"
    );
    assert_eq!(limit(folder.file(".timelimit", "2.5\r\n"), ""), "2500 problem");
    folder
        .file("domjudge-problem.ini", "name = x\ntimelimit = '3'")
        .text("run")
        .exits(2)
        .says(".timelimit:1: the time limit is 2.5 s here but 3 s elsewhere");
}

#[test]
fn each_version_holds_solutions_to_its_own_rules() {
    let tests = [("secret/1", "1"), ("secret/2", "2")];
    for (settings, as_expected) in [("", "true true true"), (NEW, "false false true")] {
        let folder = package(settings, &tests);
        folder
            .file("submissions/run_time_error/late.sh", "test $(cat) = 1")
            .file("submissions/wrong_answer/then_crash.sh", "test $(cat) = 1");
        folder
            .file("submissions/zoo/tagged.sh", "# @expected_results@: CORRECT, RUN-ERROR\nexit 1");
        folder.run("run --all -t 1").results("as_expected", as_expected);
    }
}

#[test]
fn submissions_yaml_adds_and_replaces_rules() {
    let folder = package(NEW, &[("sample/1", "echo ok"), ("secret/1", "echo no")]);
    folder.file("submissions/accepted/a.txt.sh", "sh").file("submissions/other/b.sh", "sh");
    let verdicts = |rules: &str| {
        joined(
            &folder.file("submissions/submissions.yaml", rules).run("run --all").json["results"],
            "as_expected",
        )
    };
    assert_eq!(verdicts(""), "false true");
    assert_eq!(verdicts("accepted: {permitted: [AC, WA]}"), "true true");
    assert_eq!(verdicts("accepted/*: {permitted: [AC, WA]}"), "false true");
    assert_eq!(verdicts("other/{b,c}.sh: {sample: {required: [WA]}}"), "false false");
    for blanks in ["{c, b}", "{b ,c}", "{ b }", "{c,  b }", "{c, {d, b}}", "{ b, {c, d} }"] {
        let rules = |verdict| format!("other/{blanks}.sh: {{sample: {{required: [{verdict}]}}}}");
        assert_eq!(verdicts(&rules("WA")), "false false", "{blanks}");
        assert_eq!(verdicts(&rules("AC")), "false true", "{blanks}");
    }
    assert_eq!(
        verdicts("other: {secret: {required: [WA], message: got}, score: [0, 1]}"),
        "false true"
    );
    assert_eq!(verdicts("other: {message: never said}"), "false false");
}

#[test]
fn a_test_linked_into_several_groups_is_run_once() {
    let folder = package("", &[("secret/a/1", "echo x >> count; echo ok")]);
    folder.link("data/secret/b/1.in", "../a/1.in").link("data/secret/b/1.ans", "../a/1.ans");
    folder.run("run -- sh").cases("verdict", "AC AC");
    assert_eq!(folder.read("count"), "x\n");
}

#[test]
fn what_is_not_supported_is_never_silently_ignored() {
    let table = [
        ("type: submit-answer", 2, "problem.yaml:1: `submit-answer` problems are not supported"),
        (
            "\nvalidator_flags: float_tolerance",
            2,
            "problem.yaml:2: `float_tolerance` is not followed by a number",
        ),
        ("validation: custom", 2, "needs an output validator"),
        ("limits:\n  memory: lots", 2, "problem.yaml:2: `memory`: `lots` is not a size"),
        ("limits:\n  code: 1", 0, "warning: problem.yaml:2: the limit `code` is not applied"),
        ("validator_flag: x", 0, "did you mean `validator_flags`"),
    ];
    for (settings, code, message) in table {
        package(settings, &[("secret/1", "echo ok")]).text("run -- sh").exits(code).says(message);
    }
}

#[test]
fn hostile_or_broken_yaml_is_an_error_and_the_other_problems_still_run() {
    let laughs: String = (1..12)
        .map(|level| {
            format!("l{level}: &l{level} [{}]\n", vec![format!("*l{}", level - 1); 9].join(", "))
        })
        .collect();
    for text in [
        "name: a\nlimits: [\n".to_owned(),
        format!("l0: &l0 ha\n{laughs}"),
        format!("a: {}", "[".repeat(100_000)),
        "#".repeat(5 << 20),
    ] {
        let folder = Folder::new();
        folder.test("good/1", "7", "7").file("bad/problem.yaml", text);
        folder.run("run -- cat").gets("AC").finds("invalid-setting").says("problem.yaml").exits(1);
    }
}

#[test]
fn a_package_is_read_from_a_zip_and_answers_are_written_as_ans() {
    let entries = [
        ("problem.yaml", "\u{feff}limits:\r\n  memory: 99\r\n"),
        ("data/secret/1.in", "A"),
        ("data/secret/1.ans", "a"),
        ("submissions/accepted/cat.sh", "cat"),
    ];
    Folder::new()
        .file("p.zip", crate::zips::zip(&entries))
        .text("run p.zip --all")
        .says("99 MB")
        .exits(0);
    let folder = package("", &[]);
    folder.file("data/secret/1.in", "7").run("answers -- cat").exits(0);
    assert_eq!(folder.read("data/secret/1.ans"), "7");
}

#[test]
fn a_submission_is_not_a_module_of_its_neighbour_and_folders_are_read_leniently() {
    needs!("python3");
    let folder = package(NEW, &[("secret/1", "")]);
    folder
        .file("submissions/Accepted/fractions.py", "print('ok')")
        .file("submissions/Accepted/b.py", "from fractions import Fraction\nprint('ok')");
    folder
        .file("submissions/memory_limit_exceeded/c.sh", "echo ok")
        .file("submissions/submissions.yaml", "typo.sh: {required: [WA]}");
    folder
        .run("run --all -t 10")
        .gets("AC AC AC")
        .results("as_expected", "true true false")
        .says("`typo.sh` matches no submission");
}

#[test]
fn a_package_may_be_a_kpp_file() {
    let entries = [("problem.yaml", NEW), ("data/secret/1.in", "7"), ("data/secret/1.ans", "7")];
    Folder::new()
        .file("p.kpp", crate::zips::zip(&entries))
        .run("run p.kpp -- cat")
        .results("problem", "p")
        .gets("AC")
        .says("(Kattis layout)");
}

#[test]
fn a_score_tag_may_list_results_and_a_bad_tag_stops_nobody() {
    package("limits: {time_limit: 1}", &[("secret/1", "")])
        .file("submissions/accepted/a.sh", "# @EXPECTED_SCORE@: CORRECT\necho ok")
        .file("submissions/other/b.sh", "# @EXPECTED_SCORE@: WRONG-ANSWER, TIMELIMIT\necho no")
        .file("submissions/other/c.sh", "\n# @EXPECTED_RESULTS@: SPLENDID\necho ok")
        .run("run --all")
        .gets("AC WA AC")
        .results("as_expected", "true true true")
        .finds("invalid-setting not-checked")
        .says("`SPLENDID` is not one of DOMjudge's results");
}

#[test]
fn an_input_validator_gets_its_flags_in_every_spelling() {
    let with_flags = |flags: &str| {
        package("limits: {time_limit: 1}", &[("secret/1", "echo ok\n")])
            .file("input_validators/v.sh", "[ \"$1\" = 1 ] && exit 43; exit 42")
            .file("submissions/accepted/a.sh", "echo ok")
            .file("data/secret/testdata.yaml", format!("input_validator_flags: {flags}"))
            .run("verify")
    };
    for flags in ["1", "{v: 1}", "{name: v, flags: 1}", "[{name: v.sh, flags: 1 2}]"] {
        with_flags(flags).says("invalid-input");
    }
    with_flags("{name: w, flags: 1}")
        .never_says("invalid-input")
        .says("arguments are given for w, but the input validators are v");
}

#[test]
fn a_multiplier_is_ignored_on_a_sample_and_one_of_zero_is_still_accepted() {
    for (multiplier, score) in [("0.5", "50.0"), ("0", "0.0")] {
        package(&format!("{NEW}type: scoring"), &[("sample/1", ""), ("secret/1", "")])
            .file(
                "output_validator/v.sh",
                format!("echo {multiplier} > $3/score_multiplier.txt; exit 42"),
            )
            .file("data/secret/test_group.yaml", "require_pass: sample")
            .file("submissions/accepted/a.sh", "true")
            .run("run")
            .cases("verdict", "AC PC")
            .results("score", score)
            .exits(0);
    }
}

#[test]
fn an_input_validator_has_its_own_files_and_the_tests() {
    let folder = package(NEW, &[("secret/1", "1\n")]);
    folder
        .file("input_validators/v/v.sh", "cmp most.txt extra.txt && exit 42; exit 43")
        .file("input_validators/v/most.txt", "3\n")
        .file("data/secret/1.files/extra.txt", "3\n")
        .file("submissions/accepted/a.sh", "echo ok");
    folder.run("verify").never_says("invalid-input").exits(0);
    folder.file("data/secret/1.files/extra.txt", "4\n").run("verify").says("invalid-input");
}

#[test]
fn included_data_files_are_in_the_working_folder() {
    let folder = package(NEW, &[("secret/1", "")]);
    folder
        .file("include/bash/tables/word.txt", "ok\n")
        .file("include/default/tables/word.txt", "no\n")
        .file("submissions/accepted/a.sh", "cat tables/word.txt")
        .file("class/a/mine.sh", "cat tables/word.txt");
    folder.run("run").gets("AC");
    folder.run("grade class --problems .").gets("AC");
}

fn sum_package(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.files(
        "p",
        &[("problem.yaml", settings), ("data/secret/1.in", "1 2\n"), ("data/secret/1.ans", "3\n")],
    );
    folder
}

#[test]
fn the_final_version_counts_stderr_bars_writing_and_ignores_odd_names() {
    let limits = "limits: {time_limit: 2, output: 1}";
    let folder = sum_package(&format!("problem_format_version: 2025-09\n{limits}"));
    folder.file("noisy.sh", "head -c 3000000 /dev/zero >&2; echo 3").file("right.sh", "echo 3");
    folder.file("writes.sh", "echo x >t && echo 3");
    let line = "run p -j 1 -s noisy.sh -s writes.sh -s right.sh";
    folder.run(line).gets("OLE RE AC");
    folder.file(
        "p/problem.yaml",
        format!("problem_format_version: 2025-09\nallow_file_writing: true\n{limits}"),
    );
    folder.run(line).gets("OLE AC AC");
    folder.file("p/data/secret/1 copy.in", "9").file("p/data/secret/1 copy.ans", "9");
    folder.run("run p -s right.sh").gets("AC").finds("unused-setting unused-setting");
    folder.file("p/problem.yaml", limits).run(line).gets("WA WA WA");
}

#[test]
fn an_included_python_grader_starts_the_program() {
    needs!("python3");
    let folder = sum_package("limits: {time_limit: 2}");
    folder.file(
        "p/include/python3/grader.py",
        "import magic\nprint(magic.add(*map(int, input().split())))",
    );
    folder.file("p/submissions/accepted/magic.py", "def add(a, b): return a + b");
    folder.run("run p --all").gets("AC");
}

#[test]
fn a_scoring_package_for_domjudge_is_scored_as_domjudge_does() {
    let folder = sum_package("type: scoring\nvalidation: custom");
    folder.file("p/domjudge-problem.ini", "timelimit = 2").file("three.sh", "echo 3");
    folder.file("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: sum");
    folder.file(
        "p/output_validators/v/v.sh",
        "[ $(cat) = $(cat $2) ] || exit 43; echo 40 >$3/score.txt; exit 42",
    );
    folder.run("run p -s three.sh").results("score", "40.0");
    folder.file("p/data/secret/2.in", "2 2\n").file("p/data/secret/2.ans", "4\n");
    folder.run("run p -s three.sh").results("score", "40.0").gets("WA");
}

#[test]
fn the_packages_languages_are_the_problems() {
    let folder = sum_package("languages: [java]\nlimits: {time_limit: 2}");
    folder
        .file("class/ann.sh", "echo 3")
        .run("grade class --problems p")
        .finds("forbidden-construct");
}
