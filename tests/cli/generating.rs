use crate::harness::{Folder, Ran, SUM_SH, wait_until};

fn planned(plans: &str) -> Folder {
    let folder = Folder::new();
    folder.file("input.spec", "a b: 1..1000\n").file("sum.sh", SUM_SH).file("problem.toml", plans);
    folder
}

fn plan(name: &str, count: u32) -> String {
    format!("[[generate]]\nname = '{name}'\ncount = {count}\n")
}

fn inputs(folder: &Folder) -> String {
    let names = folder.snapshot("tests").into_iter().map(|(name, _)| name.display().to_string());
    names
        .filter_map(|name| name.strip_suffix(".in").map(str::to_owned))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_spec_and_a_solution_are_enough_for_a_set_that_verifies() {
    let folder = planned("");
    folder.run("generate").exits(0).says("tests/max/01.out");
    assert_eq!(
        [folder.read("tests/max/01.in"), folder.read("tests/max/01.out")],
        ["1000 1000\n", "2000\n"]
    );
    folder.run("verify").gets("AC").never_says("bound-not-reached").never_says("stale").exits(0);
    assert_eq!(inputs(planned("").also_run("generate --count 60")).split(' ').count(), 60);
}

#[test]
fn the_same_seed_gives_the_same_bytes_at_any_j_and_beside_any_plan() {
    let first = planned(&plan("r", 20)).also_run("generate -j 1").snapshot("tests/r");
    assert_eq!(
        planned(&(plan("other", 3) + &plan("r", 20))).also_run("generate -j 8").snapshot("tests/r"),
        first
    );
    let folder = planned(&plan("r", 20));
    let seeded = folder.also_run("generate --seed 2").snapshot("tests/r");
    assert_ne!(seeded, first);
    assert_eq!(folder.also_run("generate").snapshot("tests/r"), seeded);
    assert_eq!(folder.also_run("generate --seed 1").snapshot("tests/r"), first);
}

#[test]
fn hand_written_and_hand_edited_tests_are_untouched() {
    let folder = planned(&plan("r", 4));
    folder.test("tests/mine", "1 1\n", "2\n").test("tests/r/02", "2 2\n", "4\n").test(
        "tests/r/extra",
        "3 3\n",
        "6\n",
    );
    folder.run("generate").says("was written by hand").exits(0);
    folder
        .file("tests/r/01.in", "5 5\n")
        .file("tests/r/03.out", "edited\n")
        .run("generate --seed 9")
        .says("was edited by hand");
    folder.file("problem.toml", plan("s", 1)).run("generate").exits(0);
    assert_eq!(inputs(&folder), "mine r/01 r/02 r/03 r/extra s/01");
    assert_eq!(
        ["r/01.in", "r/02.in", "r/03.out"].map(|name| folder.read(&format!("tests/{name}"))),
        ["5 5\n", "2 2\n", "edited\n"]
    );
}

#[test]
fn a_plan_that_shrinks_loses_its_stale_tests_and_only_those() {
    let folder = planned(&(plan("r", 10) + &plan("s", 1)));
    let kept = folder.also_run("generate").snapshot("tests/r")[..10].to_vec();
    let ran = folder.file("problem.toml", plan("r", 5) + &plan("s", 1)).run("generate");
    assert_eq!(
        (ran.json["removed"].as_array().unwrap().len(), ran.json["written"].to_string()),
        (10, "[]".to_owned())
    );
    assert_eq!((folder.snapshot("tests/r"), inputs(&folder).ends_with("r/05 s/01")), (kept, true));
}

#[test]
fn a_flag_never_prunes() {
    let folder = planned(&plan("r", 2));
    for line in [
        "generate --count 4",
        "generate --count 1",
        "generate",
        "generate --seed 5",
        "generate --check",
    ] {
        assert_eq!(inputs(folder.also_run(line)), "r/01 r/02 r/03 r/04", "{line}");
    }
}

#[test]
fn check_writes_nothing_and_fails_on_any_difference() {
    let changes: [fn(&Folder) -> &Folder; 5] = [
        |folder| folder.file("input.spec", "a b: 1..999\n"),
        |folder| folder.file("problem.toml", plan("r", 1)),
        |folder| folder.file("problem.toml", plan("r", 3)),
        |folder| folder.file("tests/r/01.in", "1 1\n"),
        |folder| folder.file("sum.sh", "echo 0"),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let folder = planned(&plan("r", 2));
        folder
            .also_run("generate")
            .file("input.spec", "# A comment changes nothing.\na b: 1..1000\n")
            .also_run("generate --check");
        let before = change(&folder).snapshot("");
        folder.run("generate --check").exits(1);
        folder.run("verify").says(if index == 4 { "wrong-answer-file" } else { "stale-generated" });
        assert_eq!(folder.snapshot(""), before);
    }
}

#[test]
fn an_answer_that_the_reference_no_longer_gives_is_kept() {
    let folder = planned(&plan("r", 1));
    let before = folder.also_run("generate").snapshot("tests");
    folder.file("sum.sh", "echo 0").run("generate").finds("wrong-answer-file").exits(1);
    assert_eq!(folder.snapshot("tests"), before);
    folder
        .also_run("answers --force")
        .also_run("generate")
        .file("problem.toml", plan("s", 1))
        .also_run("generate");
    assert_eq!(inputs(&folder), "s/01");
}

#[test]
fn an_outside_generator_gets_a_seed_and_its_tests_are_validated() {
    let folder = planned(
        "[[generate]]\nname = 'g'\ncount = 2\nprogram = 'tools/gen.sh'\nargs = '{seed} {index}'",
    );
    folder
        .file("tools/gen.sh", "echo $(($1 % 1000 + 1)) $2")
        .also_run("generate")
        .also_run("generate --check");
    assert!(folder.read("tests/g/02.in").ends_with(" 2\n"));
    let before = folder.snapshot("tests");
    folder
        .file("tools/gen.sh", "echo 0 $2")
        .run("generate")
        .says("is not valid")
        .says("a = 0")
        .exits(1);
    folder
        .file("tools/gen.sh", "echo 1; echo oops >&2; exit 3")
        .run("generate")
        .says("exited with code 3: oops")
        .exits(1);
    assert_eq!(folder.snapshot("tests"), before);
}

#[test]
fn a_reference_that_fails_after_printing_half_leaves_no_test() {
    for ending in ["exit 1", "while :; do :; done"] {
        let folder = planned(&plan("r", 2));
        folder
            .file("sum.sh", format!("echo half; {ending}"))
            .run("generate -t 0.2")
            .says("the reference got")
            .exits(1);
        assert_eq!(folder.snapshot("tests"), []);
    }
}

#[test]
fn a_bad_spec_or_plan_is_an_error_with_its_place() {
    let table = [
        ("n: 1..9\na[m]: 1..9\n", plan("r", 1), "input.spec:2: column 3"),
        ("n: 10^17..10^18\na[n]: 1..9\n", plan("r", 1), "input.spec:2:"),
        ("n: 1..9\nrequire n > 10\n", plan("r", 1), "input.spec:2:"),
        ("n: 1..9\n", format!("\n{}set = {{ m = 3 }}", plan("r", 1)), "problem.toml:2: plan `r`"),
        ("n: 1..9\n", plan("../r", 1), "problem.toml:2: `../r` is not a plain file name"),
        ("n: 1..9\n", plan("r", 2) + "program = 'sum.sh'\nargs = '5'", "put {seed} in its `args`"),
    ];
    for (spec, plans, message) in table {
        let folder = planned(&plans);
        assert_ne!(folder.file("input.spec", spec).text("generate").says(message).code, Some(0));
        assert_eq!(inputs(&folder), "");
    }
    Folder::with_sum().text("generate").exits(2).says("write an input.spec");
}

#[test]
fn a_manifest_cannot_name_a_file_outside_the_tests() {
    let folder = planned(&plan("r", 1));
    let manifest = folder.also_run("generate").read("tests/generated.toml");
    folder
        .file("01.in", folder.read("tests/r/01.in"))
        .file("tests/generated.toml", manifest.replace("r/01", "../01"));
    folder.text("generate").exits(2).says("is not the name of a generated test");
    assert!(folder.path("01.in").exists());
}

#[test]
fn new_tests_do_not_hide_those_that_lie_flat_in_the_folder() {
    let folder = planned(&plan("r", 1));
    folder.test("old", "1 2\n", "3\n").also_run("generate").run("run").cases("test", "old r/01");
}

#[test]
fn a_plan_is_made_to_fit_the_spec_of_the_group_that_waits_for_it() {
    let folder =
        planned(&format!("[[group]]\nname = 'small'\nspec = 'small.spec'\n{}", plan("small", 3)));
    folder
        .file("small.spec", "a b: 1..5\n")
        .also_run("generate")
        .run("run")
        .results("score", "100.0");
    folder.run("verify").never_says("invalid-input").exits(0);
    folder.file("problem.toml", folder.read("problem.toml") + "set = { a = '6..9' }");
    folder.run("generate").says("(by small.spec)").exits(1);
}

#[test]
fn plans_can_stand_beside_the_default_tests() {
    let folder = planned("");
    let usual = folder.also_run("generate").snapshot("tests/small");
    let plans = plan("mine", 1) + &plan("max", 1) + "set = { a = 7, b = 7 }";
    folder.file("problem.toml", format!("default_tests = true\n{plans}")).also_run("generate");
    assert_eq!(
        (folder.snapshot("tests/small"), folder.read("tests/max/01.in")),
        (usual, "7 7\n".into())
    );
    assert_eq!(inputs(folder.file("problem.toml", plans).also_run("generate")), "max/01 mine/01");
}

#[test]
fn a_rule_that_keeps_the_largest_tests_small_is_named() {
    let folder = planned("");
    folder.file("sum.sh", "read n; echo $n");
    folder.file("input.spec", "n: 1..200\nf[n]: 1..999\nrepeat n-1 as i { require f[i] > f[i+1] }");
    folder.text("generate").says("input.spec:3").says("the largest tests came out small").exits(0);
    folder.file("input.spec", "n: 1..200\nf[n]: 1..999 decreasing").run("generate").finds("");
    assert_eq!(folder.read("tests/max/01.out"), "200\n");
}

#[test]
fn empty_lines_and_empty_answers_of_our_own_making_pass_a_strict_check() {
    let folder = planned("");
    folder
        .file("input.spec", "k: 0..3\na[k]: 1..9\n")
        .file("sum.sh", "read k; read a; printf '%s' \"$a\" | grep . || :");
    assert_eq!(folder.also_run("generate").read("tests/min/01.in"), "0\n\n");
    folder.run("verify --strict").exits(0);
}

#[test]
fn two_runs_at_once_take_turns() {
    let folder = planned(&plan("r", 30));
    folder.also_run("generate");
    let runs =
        [5, 6].map(|seed| folder.command(&format!("generate --seed {seed}")).spawn().unwrap());
    for run in runs {
        Ran::from(run.wait_with_output().unwrap()).never_says("by hand").exits(0);
    }
    folder.also_run("run").run("generate --check").finds("");
}

#[test]
fn the_next_run_fixes_what_a_killed_one_left() {
    let folder = planned(&plan("r", 5000));
    let before = folder.also_run("generate --count 3").snapshot("tests");
    let first = folder.read("tests/r/01.in");
    let mut run = folder.command("generate --seed 5 -j 1").spawn().unwrap();
    wait_until("a test is replaced", || folder.read("tests/r/01.in") != first);
    run.kill().unwrap();
    run.wait().unwrap();
    folder.file("tests/r/.gradebench-draft", "half").file("problem.toml", plan("r", 3));
    folder.run("generate").finds("").exits(0);
    let tests = |mut files: Vec<(std::path::PathBuf, Vec<u8>)>| {
        files.retain(|(name, _)| !name.ends_with("generated.toml"));
        files
    };
    assert_eq!(tests(folder.snapshot("tests")), tests(before));
}
