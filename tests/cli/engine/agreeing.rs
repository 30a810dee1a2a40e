//! `run`, `verify`, `grade` and `stress` give one program on one input the same verdict.

use std::collections::BTreeSet;

use super::package_that_counts_runs;
use crate::harness::Folder;

#[test]
fn every_command_gives_a_random_program_the_same_verdict_under_random_settings() {
    let comparisons = ["", "compare = 'lines'", "compare = 'exact'", "checker = 'wcmp'"];
    let extras = [
        "",
        "ignore_case = true",
        "tolerance = 0.01",
        "output_limit = '100B'",
        "exit_code = 'ignore'",
        "extract = '[0-9.]+'",
    ];
    let words = [&["Yes", "Yes", "yes"][..], &[" ", " ", "  ", "\\n"], &["1.5", "1.5", "1.501"]];
    let endings = ["", "", "", "", "; exit 3", "; seq 999"];
    let mut rng = fastrand::Rng::with_seed(12);
    let mut seen = BTreeSet::new();
    for _ in 0..14 {
        let mut pick = |list: &[&'static str]| list[rng.usize(..list.len())];
        let (comparison, extra) = (pick(&comparisons), pick(&extras));
        let extra = if comparison.is_empty() || extra.contains("limit") { extra } else { "" };
        let settings = format!("{comparison}\n{extra}");
        let program = format!("printf '{}\\n'{}", words.map(&mut pick).concat(), pick(&endings));
        let folder = Folder::new();
        folder.file("p/problem.toml", &settings).file("p/input.spec", "n: 7..7");
        folder.test("p/tests/1", "7\n", "Yes 1.5\n").file("class/a/p.sh", &program);
        folder.file("p/solutions/accepted/right.sh", "echo Yes 1.5");

        let lines = ["run p", "verify p", "stress p --iterations 1"]
            .map(|command| format!("{command} -s class/a/p.sh"));
        let verdict = |line: &str| {
            let results = folder.run(line).json["results"].clone();
            results.as_array().and_then(|all| all.last()?["verdict"].as_str().map(str::to_owned))
        };
        let graded = verdict("grade class --problems p").expect(&settings);
        for line in lines {
            assert_eq!(verdict(&line).as_ref(), Some(&graded), "{line}\n{settings}\n{program}");
        }
        seen.insert(graded);
    }
    assert!(seen.len() >= 3, "{seen:?}");
}

/// Its checker takes any letter case, but only when it is given the flag.
fn package_with_validator_flags() -> Folder {
    let folder = Folder::new();
    let checker = "read got; read want < $2; [ \"$4\" = anycase ] || exit 43\n\
                   [ \"${got^^}\" = \"${want^^}\" ] && exit 42; exit 43";
    folder.file("p/problem.yaml", "validation: custom\nvalidator_flags: anycase\n");
    folder.file("p/.timelimit", "9").file("p/input.spec", "n: 1..9").file("lower.sh", "echo yes");
    folder.file("p/output_validators/v.sh", checker);
    folder.file("p/submissions/accepted/upper.sh", "echo YES");
    folder
}

#[test]
fn a_new_test_is_judged_with_the_packages_validator_flags() {
    let folder = package_with_validator_flags();
    // First with no test to take after, and then with one.
    for _ in 0..2 {
        folder.run("stress p -s lower.sh --iterations 3").gets("AC").exits(0);
        folder.run("generate p --count 1").exits(0);
        folder.run("run p -s lower.sh").gets("AC");
    }
}

#[test]
fn a_run_that_infers_the_time_limit_also_gives_the_verdict() {
    let runs_of = |line: &str| {
        let folder = package_that_counts_runs();
        let ran = folder.run(&format!("{line} --sandbox off"));
        ran.gets("AC").cases("cached", "false false").says("\"inferred\"");
        folder.read("runs").lines().count()
    };
    assert_eq!(runs_of("run p"), 2);
    // `verify` runs the reference once more, to see whether its output varies.
    assert_eq!(runs_of("verify p"), 4);
}

#[test]
fn run_really_runs_its_tests_though_the_limit_comes_from_the_cache() {
    let folder = package_that_counts_runs();
    folder.also_run("run p --sandbox off").file("runs", "");
    folder.run("run p --sandbox off").cases("cached", "false false");
    assert_eq!(folder.read("runs").lines().count(), 2);
}

#[test]
fn a_lost_input_leaves_no_total_final_just_as_a_lost_answer() {
    for (left, code) in [("2.out", "missing-input"), ("2.in", "missing-answer")] {
        let folder = super::class();
        folder.file(format!("sum/tests/{left}"), "5\n");
        folder.run(super::GRADE).grades("a: ?").finds(code).exits(1);
    }
}

#[test]
fn answers_notices_a_windows_line_end_however_far_in_it_is() {
    let folder = Folder::new();
    folder.file("1.in", format!("{}\r\n", "x".repeat(200_000)));
    folder.file("length.sh", "read line; echo ${#line}");
    folder.run("answers -s length.sh").finds("line-endings").exits(1);
    assert!(!folder.path("1.out").exists());
}
