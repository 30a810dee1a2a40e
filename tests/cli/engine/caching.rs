//! A cached report equals a fresh one.

use serde_json::Value;

use super::{GRADE, class, package_that_counts_runs};
use crate::harness::{BINARY, Folder, Ran, SUM_C, SUM_SH, wait_until};

/// A report without its measurements, and without what says that a result was cached.
fn substance(ran: &Ran) -> String {
    let mut report = ran.json.clone();
    report["summary"] = Value::Null;
    report["problems"][0]["timing"] = Value::Null;
    for result in report["results"].as_array_mut().unwrap() {
        for case in result["cases"].as_array_mut().unwrap() {
            ["cpu_ms", "wall_ms", "memory_kib", "cached"]
                .iter()
                .for_each(|field| case[field] = Value::Null);
        }
    }
    report.to_string()
}

#[test]
fn after_random_edits_a_cached_report_equals_a_fresh_one() {
    let programs = [SUM_SH, "echo 3", "echo 10.0", "echo why >&2; exit 1", "cat extra.txt"];
    let settings = ["", "tolerance = 0.1", "compare = 'exact'", "readable = ['solutions']"];
    let folder = class();
    folder.file("sum/solutions/accepted/a.sh", SUM_SH);
    let (mut rng, mut cached_runs) = (fastrand::Rng::with_seed(3), 0);
    for round in 0..10 {
        let program = programs[rng.usize(..programs.len())];
        let (test, number) = (format!("sum/tests/{}", rng.u8(1..4)), rng.u8(1..3));
        folder.file(format!("class/s{}/sum.sh", rng.u8(..3)), program);
        match rng.u8(..4) {
            0 => folder.test(&test, format!("1 {number}\n"), "3\n"),
            1 => folder.file("sum/problem.toml", settings[rng.usize(..settings.len())]),
            2 => folder.file("sum/solutions/wrong_answer/w.sh", program),
            _ => &folder,
        };
        for line in [GRADE, "verify sum"] {
            let cached = folder.run(line);
            let mut fresh = folder.command(&format!("{line} --format json"));
            fresh.env("GRADEBENCH_CACHE", folder.path(format!("../fresh-{round}-{}", line.len())));
            let fresh = Ran::from(fresh.output().unwrap());
            assert_eq!(substance(&cached), substance(&fresh), "round {round}: {line}");
            assert!(!fresh.stdout.contains("\"cached\": true"));
            cached_runs += cached.stdout.matches("\"cached\": true").count();
        }
    }
    assert!(cached_runs > 30, "{cached_runs}");
}

#[test]
fn each_judging_setting_changes_the_key_whatever_else_is_set() {
    let settings = [
        "time_limit = 8",
        "memory_limit = 300",
        "output_limit = 5",
        "compare = 'lines'",
        "compare = 'ending'",
        "tolerance = 0.5",
        "ignore_case = true",
        "checker = 'ncmp'",
        "checker = 'yes.sh'\nprotocol = 'testlib'",
        "checker = 'yes.sh'\nprotocol = 'hustoj'",
        "checker = 'also-yes.sh'\nprotocol = 'testlib'",
        "interactor = 'yes.sh'\nprotocol = 'testlib'",
        "checker_time_limit = 7",
        "input_file = 'in'",
        "input_file = 'in'\ninput_on_stdin = false",
        "output_file = 'out'",
        "readable = ['tables']",
        "files = ['tables']",
        "extract = '\\d+'",
        "extract = '\\d'",
        "exit_code = 'ignore'",
        "driver = 'yes.sh'",
        "preset = 'noi'",
        "[[group]]\nname = 'all'\ntests = ['*']\ntime_limit = 6",
    ];
    let mut rng = fastrand::Rng::with_seed(5);
    let folder = class();
    folder
        .file("sum/yes.sh", "exit 0 # solution.sh")
        .file("sum/also-yes.sh", "true")
        .file("sum/tables/t", "");
    let flags = ["", "--no-skip", "--test 1", "-j 1"];
    let fresh_runs = |settings: &str, flags: &str| {
        folder.file("sum/problem.toml", settings).run(&format!("{GRADE} {flags}")).fresh_runs()
    };
    assert_eq!(fresh_runs("", ""), 2);
    let mut order = settings.to_vec();
    rng.shuffle(&mut order);
    for setting in order {
        assert_eq!(fresh_runs(setting, ""), 2, "{setting}");
        // What cannot change a verdict does not change the key.
        assert_eq!(fresh_runs(setting, flags[rng.usize(..flags.len())]), 0, "{setting}");
    }
    assert_eq!(fresh_runs("", "--sandbox off"), 2);
}

#[test]
fn another_build_of_gradebench_trusts_no_cached_verdict() {
    let folder = class();
    // The same binary, but for the hash of the source that it was built from.
    let mut binary = std::fs::read(BINARY).unwrap();
    let places: Vec<usize> = memchr::memmem::find_iter(&binary, env!("GRADEBENCH_BUILD")).collect();
    assert!(!places.is_empty());
    places.into_iter().for_each(|place| binary[place] = b'x');
    folder.file("../other", binary).set_mode("../other", 0o755);
    let other = folder.path("../other").display().to_string();

    assert_eq!([folder.run(GRADE).fresh_runs(), folder.run(GRADE).fresh_runs()], [2, 0]);
    let mut command = folder.command_through(&["sh", "-c", "exec \"$0\" \"$@\"", &other], GRADE);
    command.args(["--format", "json"]);
    // Another test's child may hold the new file open for a moment, and then it cannot be run.
    let command = std::cell::RefCell::new(command);
    wait_until("the copy runs", || {
        let ran = Ran::from(command.borrow_mut().output().unwrap());
        ran.code != Some(126) && {
            assert_eq!(ran.fresh_runs(), 2);
            true
        }
    });
}

#[test]
fn a_class_is_not_run_where_the_settings_would_show_it_the_answers() {
    let folder = class();
    folder.file("sum/problem.toml", "readable = ['.']").file("sum/tests/1.out", "SECRET\n");
    folder.file("class/a/sum.sh", format!("cat {}", folder.path("sum/tests/1.out").display()));
    folder.run(GRADE).says("narrow `readable`").exits(2);
    for _ in 0..2 {
        let line = format!("{GRADE} --sandbox off --report-dir ../grades");
        folder.run(&line).says("answers were readable");
        assert!(!folder.read("../grades/feedback/a.txt").contains("SECRET"));
    }
}

#[test]
fn a_failure_for_want_of_a_file_or_a_module_is_not_kept() {
    let folder = class();
    let table = folder.path("table");
    let grade = || folder.run(&format!("{GRADE} --sandbox off"));
    folder.file("class/a/sum.sh", format!("cat {}", table.display()));
    grade().grades("a: 0");
    folder.file("table", "3\n");
    grade().grades("a: 100");
}

#[test]
fn the_run_after_one_with_no_cache_does_not_bring_the_old_verdict_back() {
    let folder = class();
    let grade = |flags: &str| folder.run(&format!("{GRADE} --sandbox off {flags}"));
    // No key covers a file that only an unconfined program can read.
    folder.file("class/a/sum.sh", format!("cat {}", folder.path("table").display()));
    for (content, before, after) in
        [("0", "", "a: 0"), ("3", "a: 0", "a: 100"), ("0", "a: 100", "a: 0")]
    {
        folder.file("table", content);
        if !before.is_empty() {
            grade("").grades(before);
        }
        grade("--no-cache").grades(after);
        grade("").grades(after);
    }
}

#[test]
fn an_answer_that_is_edited_during_a_grading_leaves_no_verdict_behind() {
    let folder = class();
    folder.test("sum/tests/2", "2 1\n", "3\n");
    let [answer, once] = ["sum/tests/2.out", "once"].map(|name| folder.path(name));
    let edits = format!("mkdir {} 2>&- && : > {}; {SUM_SH}", once.display(), answer.display());
    folder.file("class/a/sum.sh", edits);
    let grade = || folder.run(&format!("{GRADE} --sandbox off -j 1"));
    grade().grades("a: JE").says("tests/2.out changed while it was in use");
    folder.file("sum/tests/2.out", "3\n");
    grade().grades("a: 100");
}

#[test]
fn a_test_that_is_repeated_on_purpose_keeps_each_of_its_verdicts() {
    let folder = class();
    folder.test("sum/tests/2", "1 2\n", "3\n").test("sum/tests/3", "1 2\n", "3\n");
    let count = folder.path("count").display().to_string();
    folder.file("class/a/sum.sh", format!("echo >> {count}; wc -l < {count}"));
    for _ in 0..2 {
        folder.run(&format!("{GRADE} --sandbox off -j 1")).cases("verdict", "WA WA AC WA");
    }
}

#[test]
fn a_late_failure_has_its_details_when_it_comes_from_the_cache() {
    let folder = class();
    (2..30).for_each(|test| _ = folder.test(&format!("sum/tests/{test}"), "1 1\n", "nine\n"));
    folder.also_run(&format!("{GRADE} -j 1"));
    let ran = folder.run(&format!("{GRADE} --test 29"));
    let case = &ran.cases("cached", "true").json["results"][0]["cases"][0];
    assert_eq!(case["detail"]["expected"]["focus"], "nine");
}

#[test]
fn a_time_limit_is_inferred_again_when_a_tests_arguments_change() {
    let folder = package_that_counts_runs();
    for word in ["few", "many"] {
        folder.file("p/data/secret/test_group.yaml", format!("args: [{word}]")).file("runs", "");
        // The command runs no solution of the jury's, so each run here is one to time it.
        folder.run("run p --sandbox off -- echo").says("\"inferred\"");
        assert_eq!(folder.read("runs"), format!("{word}\n{word}\n"));
    }
}

#[test]
fn a_cache_that_lost_its_file_modes_is_made_again() {
    needs!("gcc");
    let folder = Folder::with_sum().with_own_cache();
    folder.judge("sum.c", SUM_C, "").gets("AC");
    for (name, _) in folder.snapshot("../cache") {
        folder.set_mode(&format!("../cache/{}", name.display()), 0o644);
    }
    folder.run("run -s sum.c").gets("AC");
}
