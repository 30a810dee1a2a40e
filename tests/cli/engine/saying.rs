//! Reports name the true file and line, and say only what is so.

use rustix::process::{Pid, Signal, kill_process};

use super::package_that_counts_runs;
use crate::harness::{Folder, Ran, wait_until};

#[test]
fn generate_names_a_solution_as_it_is_called() {
    let folder = Folder::new();
    folder
        .file("input.spec", "n: 1..2")
        .file("two-sum.sh", "echo 1")
        .file("brute-slow.sh", "echo 2");
    folder.text("generate . --count 1").says("two-sum.sh").says("brute-slow.sh");
}

#[test]
fn a_wrong_answer_file_is_named_with_its_own_line() {
    let folder = Folder::new();
    folder.test("tests/1", "1\n", "1 2 9\n").file("solutions/accepted/a.sh", "seq 3");
    folder.file("solutions/accepted/b.sh", "seq 1 3");
    folder.text("verify").says("tests/1.out:1: is wrong").says("in their output, line 3");
}

#[test]
fn the_value_of_a_flag_is_not_taken_for_a_command() {
    let folder = Folder::new();
    folder
        .file("t/problem.toml", "")
        .test("t/verify/1", "1\n", "1\n")
        .test("t/other/1", "1\n", "2\n")
        .file("c.sh", "cat");
    for line in ["-s c.sh --test verify t", "-q --test verify -s c.sh t"] {
        folder.text(line).says("ok: 1 test passed").exits(0);
    }
    folder.text("--color never -q cache").says("gradebench cache clear").exits(0);
}

#[test]
fn an_interrupted_audit_claims_nothing_that_it_has_not_done() {
    let folder = package_that_counts_runs();
    let runs = folder.path("runs");
    folder.file("p/submissions/accepted/a.sh", format!("echo >> {}; sleep 30", runs.display()));
    let child = folder.command("verify p --sandbox off").spawn().unwrap();
    wait_until("the solution is being timed", || !folder.read("runs").is_empty());
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    ran.exits(130).says("the time limit was not inferred").says("0 of 1 solution checked");
    ran.never_says("no accepted solution").never_says("expected AC");
}

#[test]
fn advice_is_a_field_of_its_own() {
    let folder = Folder::with_sum();
    folder.test("tests/2", "1 2\n", "yes\n").file("tests/3.in", "1\n");
    let report = folder.judge("loud.sh", "echo YES", "").json;
    let case = &report["results"][0]["cases"][1];
    assert_eq!(case["message"], "line 1, column 1: expected `yes`, got `YES`");
    assert!(case["hint"].as_str().unwrap().contains("case"), "{case}");
    assert_eq!(report["findings"][0]["message"], "has no answer (3.out)");
    assert_eq!(report["findings"][0]["hint"], "`gradebench answers` writes it");
}
