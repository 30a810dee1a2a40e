//! What holds for a new test, whichever command makes it.

use std::collections::BTreeSet;

use crate::harness::{Folder, Ran};

const ECHO: &str = "read n; echo $n";
const TIMES_ARGUMENT: &str = "read n; echo $((n * ${1:-1} + $(cat add.txt 2>/dev/null || echo 0)))";

/// A Kattis package whose answer is its input.
fn package() -> Folder {
    let folder = Folder::new();
    folder
        .file("problem.yaml", "name: x\nlimits:\n  time_limit: 1\n")
        .file("submissions/accepted/a.sh", ECHO)
        .file("data/secret/1.in", "2\n")
        .file("data/secret/1.ans", "2\n");
    folder
}

fn with_arguments_and_files() -> Folder {
    let folder = Folder::new();
    folder.file("input.spec", "n: 1..50").file("solutions/accepted/a.sh", TIMES_ARGUMENT);
    for n in 1..=2 {
        folder.test(&format!("tests/{n}"), format!("{n}\n"), format!("{}\n", 10 * n + 7));
        folder.file(format!("tests/{n}.args"), "10 'two words'");
        folder.file(format!("tests/{n}.files/add.txt"), "7");
    }
    folder.file("bad.sh", TIMES_ARGUMENT.replace("read n;", "read n; test $n -gt 5 && n=0;"));
    folder
}

#[test]
fn a_new_test_is_saved_with_its_arguments_and_files() {
    let commands = [
        ("generate --count 2", "tests/max/01"),
        ("stress -s bad.sh --save tests", "tests/stress-1"),
        ("strengthen -s bad.sh --mutants 0 --iterations 30 --save tests", "tests/strengthen-1"),
    ];
    for (command, test) in commands {
        let folder = with_arguments_and_files();
        folder.run(command);
        assert_eq!(folder.read(&format!("{test}.args")), "10 'two words'\n", "{command}");
        assert_eq!(folder.read(&format!("{test}.files/add.txt")), "7", "{command}");
        folder.run("run").gets("AC").exits(0);
    }
}

#[test]
fn a_generated_tests_arguments_go_with_it_unless_they_were_edited() {
    let folder = with_arguments_and_files();
    let plan = |count| format!("[[generate]]\nname = 'p'\ncount = {count}");
    folder.file("problem.toml", plan(3)).run("generate").exits(0);
    folder.run("generate --check").exits(0);
    folder.file("tests/p/02.args", "11").file("problem.toml", plan(1)).run("generate");
    let left: Vec<_> = folder.snapshot("tests/p").into_iter().map(|(name, _)| name).collect();
    assert_eq!(left.len(), 5, "{left:?}");
    assert_eq!(folder.read("tests/p/02.args"), "11");
}

#[test]
fn a_kattis_test_gets_the_arguments_that_its_folder_does_not_give() {
    let folder = package();
    folder
        .file("problem.yaml", "problem_format_version: 2025-09\nlimits:\n  time_limit: 1\n")
        .file("submissions/accepted/a.sh", TIMES_ARGUMENT)
        .file("data/secret/1.yaml", "args: ['3']")
        .file("data/secret/1.ans", "6\n")
        .file("input.spec", "n: 1..50");
    folder.run("generate --count 1").exits(0);
    folder.run("run").cases("verdict", "AC AC");
}

#[test]
fn an_input_that_a_validator_rejects_is_drawn_again() {
    let folder = Folder::new();
    folder
        .file("input.spec", "n: 1..10^9")
        .file("problem.toml", "validator = 'odd.sh'\n[[generate]]\nname = 'p'\ncount = 12")
        .file("odd.sh", "read n; test $((n % 2)) = 1 && exit 42\nexit 43")
        .file("solutions/accepted/a.sh", ECHO);
    folder.run("generate").exits(0).finds("");
    assert_eq!(folder.snapshot("tests/p").len(), 24);
    folder.run("generate --check").exits(0);
    folder.run("verify").exits(0).never_says("stale-generated");
    folder.file("b.sh", ECHO).run("stress -s b.sh --iterations 9").finds("invalid-input").exits(0);

    // The greatest value is even, however often it is drawn.
    folder.file("problem.toml", "validator = 'odd.sh'");
    folder.run("generate").exits(0).finds("invalid-input");
    assert!(folder.path("tests/random").exists());
    folder.run("verify").exits(0);
}

#[test]
fn a_search_calls_a_generator_as_generate_does() {
    let folder = Folder::new();
    folder
        .file(
            "problem.toml",
            "[[generate]]\nname = 'g'\ncount = 3\nprogram = 'gen.sh'\nargs = '{index} {seed}'",
        )
        .file("gen.sh", "test $1 -ge 1 -a $1 -le 3 && echo $(($2 % 1000))")
        .file("solutions/accepted/a.sh", ECHO)
        .file("same.sh", "read m; echo $m");
    folder.run("generate").exits(0);
    let ran = folder.run("stress -s same.sh --iterations 10");
    assert_eq!(ran.exits(0).json["stress"]["distinct"], 10);
    let ran = folder.run("strengthen -s same.sh --iterations 10");
    assert_eq!(ran.exits(0).json["strength"][0]["inputs"], 10);
}

#[test]
fn a_generator_that_ignores_its_seed_is_named_and_its_tests_are_kept() {
    let folder = Folder::new();
    folder
        .file("problem.toml", "[[generate]]\nname = 'g'\ncount = 3\nprogram = 'gen.sh'")
        .file("gen.sh", "od -An -N6 -tu2 /dev/urandom | tr -d ' '")
        .file("solutions/accepted/a.sh", ECHO);
    folder.run("generate").exits(0).finds("nondeterministic");
    let first = folder.snapshot("tests");
    let again = folder.run("generate");
    assert_eq!(again.finds("nondeterministic").json["findings"][0]["path"], "gen.sh");
    assert_eq!(folder.snapshot("tests"), first);
    folder.run("generate --check").finds("nondeterministic").exits(1);
    folder.run("verify").says("nondeterministic").never_says("stale-generated");

    folder.file("gen.sh", "echo 5").run("generate").finds("repeated-input");
}

#[test]
fn an_answer_that_the_checker_rejects_is_the_references_fault_and_is_not_saved() {
    let folder = Folder::new();
    folder
        .test("tests/1", "1\n", "1\n")
        .file("input.spec", "n: 1..50")
        .file("problem.toml", "checker = 'check.sh'\nprotocol = 'testlib'")
        .file("check.sh", r#"cmp -s "$1" "$2""#)
        .file("solutions/accepted/a.sh", "read n; test $n -gt 5 && n=-1; echo $n")
        .file("bad.sh", "read n; test $n -gt 5 && n=0; echo $n");
    let ran = folder.run("stress -s bad.sh --save tests");
    assert_eq!(ran.gets("SK WA").exits(1).json["stress"]["input"], "6\n");
    assert_eq!(folder.snapshot("tests").len(), 2);
}

#[test]
fn a_validator_gets_the_packages_flags_and_a_stray_file_beside_it_is_skipped() {
    let folder = package();
    folder
        .file("data/testdata.yaml", "input_validator_flags: 50")
        .file("input_validators/v.sh", "read n; test $n -le $1 && exit 42\nexit 43")
        .file("input_validators/old.ctd.unused", "INT(1, 9) NEWLINE")
        .file("input.spec", "n: 1..50")
        .file("same.sh", ECHO);
    folder.run("stress -s same.sh --iterations 5").gets("AC").finds("unknown-language").exits(0);
    folder.run("generate --count 3").finds("unknown-language").exits(0);
}

/// Both solutions halve the even numbers that the `.ctd` file allows.
fn halves(tool: &str) -> Folder {
    let folder = package();
    for n in [2, 8, 14, 36] {
        folder.file(format!("data/secret/{n}.in"), format!("{n}\n"));
        folder.file(format!("data/secret/{n}.ans"), format!("{}\n", n / 2));
    }
    folder
        .file("data/secret/1.ans", "1\n")
        .file(
            "config.toml",
            format!("[languages.checktestdata]\nrun = '{tool} {{dir}}/{{source}}'"),
        )
        .file("input_validators/even.ctd", "INT(2, 100, n) NEWLINE\nASSERT(n % 2 == 0)\n")
        .file("submissions/accepted/a.sh", "read n; echo $((n / 2))")
        .file("submissions/accepted/b.sh", "read n; echo $(((n + 1) / 2))");
    folder
}

#[test]
fn a_ctd_validator_is_run_by_checktestdata() {
    needs!("pyctd");
    let folder = halves("pyctd");
    let ran = folder.run("strengthen --iterations 12");
    assert_eq!(ran.exits(0).json["strength"][0]["disagreements"], serde_json::json!([]));
    ran.says("invalid-input");
    folder.file("data/secret/2.in", "3\n").run("verify").says("invalid-input").exits(1);
    let ran = folder.file("input_validators/even.ctd", "INT(").run("verify");
    ran.says("tool-failed").never_says("invalid-input");
}

#[test]
fn nobody_is_accused_on_an_input_that_a_validator_could_not_check() {
    let folder = halves("absent-checktestdata");
    let before = folder.snapshot("data");
    let ran = folder.run("strengthen --iterations 20 --save data/secret");
    let strength = &ran.exits(0).says("input_validators/even.ctd").json["strength"][0];
    assert_eq!(strength["exposed"], serde_json::json!([]));
    assert_eq!(strength["doubts"][0]["input"], "3\n");
    assert_eq!(folder.snapshot("data"), before);
}

/// Makes a problem with some of: arguments and files, a checker, groups, and a validator's flags.
fn random_problem(random: &mut fastrand::Rng) -> (Folder, &'static str) {
    let folder = Folder::new();
    let [is_kattis, has_arguments, has_checker, has_groups] = [(); 4].map(|()| random.bool());
    let (home, solutions, ending) = if is_kattis {
        ("data/secret", "submissions", "ans")
    } else {
        ("tests", "solutions", "out")
    };
    let (factor, most) = (if has_arguments { 3 } else { 1 }, random.u32(20..40));
    let mut settings = "time_limit = '2s'\n".to_owned();
    // With a checker, the reference is wrong on some inputs, and no test may be made of those.
    let flaw = if has_checker { "test $n = 11 && n=-1;" } else { "" };
    let reference = format!("read n; {flaw} echo $((n * ${{1:-1}}))");
    let validator = format!("read n; test $n -le ${{1:-{most}}} -a $n != 9 && exit 42\nexit 43");
    folder
        .file("input.spec", "n: 1..50")
        .file(format!("{solutions}/accepted/a.sh"), reference)
        .file(
            "bad.sh",
            format!("read n; test $n -gt {} && n=0; echo $((n * ${{1:-1}}))", random.u32(4..14)),
        );
    if is_kattis {
        folder
            .file("problem.yaml", "problem_format_version: 2025-09\n")
            .file("input_validators/v.sh", validator)
            .file("data/secret/test_group.yaml", "input_validator_args: ['19']")
            .file("data/secret/small/test_group.yaml", "input_validator_args: ['10']");
    } else {
        folder.file("v.sh", validator);
        settings += "validator = 'v.sh'\n";
    }
    if has_checker {
        folder.file(
            "check.sh",
            "read got <\"$2\"; read wanted <\"$3\"; test $got -gt 0 -a $got = $wanted",
        );
        settings += "checker = 'check.sh'\nprotocol = 'testlib'\n";
    }
    if has_groups && !is_kattis {
        settings += "[[group]]\nname = 'small'\nwhere = 'n <= 12'\nvalidator_args = '10'\n";
        settings += "[[group]]\nname = 'large'\n";
    }
    for (test, n) in [("small/1", 1), ("small/2", 2), ("large/1", 3)] {
        folder.file(format!("{home}/{test}.in"), format!("{n}\n"));
        folder.file(format!("{home}/{test}.{ending}"), format!("{}\n", n * factor));
        match (has_arguments, is_kattis) {
            (true, true) => folder.file(format!("{home}/{test}.yaml"), "args: ['3']"),
            (true, false) => folder.file(format!("{home}/{test}.args"), "3"),
            (false, _) => &folder,
        };
    }
    folder.file("problem.toml", settings);
    (folder, home)
}

/// Lists the errors of `verify`, with each solution that does not do as expected.
fn errors(verified: &Ran) -> BTreeSet<String> {
    let list = |field: &str| verified.json[field].as_array().unwrap().iter();
    let errors = list("findings").filter(|finding| finding["severity"] == "error");
    let surprises = list("results").filter(|result| result["as_expected"] == false);
    errors.chain(surprises).map(|it| format!("{} {}", it["path"], it["message"])).collect()
}

#[test]
fn after_any_command_that_writes_tests_verify_has_no_new_error() {
    let mut files_written = 0;
    for seed in 0..12 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (folder, home) = random_problem(random);
        assert_eq!(errors(&folder.run("verify")), BTreeSet::new(), "seed {seed}");
        let target = format!("{home}{}", random.choice(["", "/small", "/large"]).unwrap());
        let mut commands = [
            format!("generate --seed {seed} --count 6"),
            format!("stress -s bad.sh --seed {seed} --iterations 40 --save {target}"),
            format!("strengthen -s bad.sh --seed {seed} --iterations 20 --save {target}"),
            "answers --force".to_owned(),
        ];
        random.shuffle(&mut commands);
        for command in commands {
            files_written += folder.run(&command).json["written"].as_array().map_or(0, Vec::len);
            assert_eq!(errors(&folder.run("verify")), BTreeSet::new(), "seed {seed}: {command}");
        }
    }
    assert!(files_written > 150, "{files_written}");
}

#[test]
fn new_tests_are_named_by_the_problems_own_patterns() {
    for (input, answer) in [("q*.txt", "a*.txt"), ("*.txt", "*.out"), ("in/*", "out/*")] {
        let folder = Folder::new();
        let settings = format!("input_pattern = '{input}'\nanswer_pattern = '{answer}'");
        folder.file("p/problem.toml", settings).file("p/input.spec", "n: -2..2");
        [input, answer]
            .iter()
            .for_each(|name| _ = folder.file(format!("p/{}", name.replace('*', "1")), "1\n"));
        folder.file("good.sh", "read n; echo ${n#-}").file("bad.sh", ECHO);
        folder.run("stress p -s bad.sh --reference good.sh --save p").exits(1);
        folder.run("run p -s bad.sh").cases("verdict", "AC WA").finds("");
        folder.also_run("generate p -s good.sh");
        let ran = folder.run("run p -s good.sh");
        assert!(ran.exits(0).json["problems"][0]["tests"].as_u64().unwrap() > 4, "{input}");
    }
}

#[test]
fn an_input_that_breaks_the_spec_is_pointed_out_by_answers_and_stops_an_export() {
    let folder = Folder::new();
    folder
        .file("p/input.spec", "n: 1..9")
        .file("p/1.in", "10\n")
        .file("p/solutions/accepted/a.sh", ECHO);
    folder.run("answers p").exits(0).finds("invalid-input");
    folder.text("export p out --to kattis").exits(2).says("n = 10 is above 9");
    assert!(!folder.path("out").exists());
}

#[test]
fn infer_takes_the_patterns_of_the_other_commands() {
    let folder = Folder::new();
    folder.file("q1.txt", "5\n").file("q2.txt", "7\n");
    folder.text("infer --input-pattern 'q*.txt' --answer-pattern 'a*.txt'").exits(0).says("n: ");
}
