//! Groups and points, in each judge's terms.

use super::{JUDGES, sum};
use crate::harness::Folder;

/// Up to four groups over six tests. A solution fails the tests whose numbers are in its name.
fn random_problem(random: &mut fastrand::Rng) -> Folder {
    let (folder, mut settings) = (Folder::new(), String::new());
    folder.test("p/tests/sample/0", "0\n", "right\n");
    for test in 1..=6 {
        folder.test(&format!("p/tests/t{test}"), format!("{test}\n"), "right\n");
    }
    let groups = random.usize(1..=4);
    for group in 0..groups {
        let mut tests: Vec<String> =
            (0..random.usize(1..4)).map(|_| format!("t{}", random.u8(1..=6))).collect();
        if random.u8(..5) == 0 {
            tests.push("sample".to_owned());
        }
        let requires: Vec<String> =
            (0..group).filter(|_| random.u8(..3) == 0).map(|other| format!("g{other}")).collect();
        let (points, rule) =
            (random.u8(100..200), random.choice(["min", "sum", "all-or-nothing"]).unwrap());
        let table = format!(
            "[[group]]\nname = 'g{group}'\npoints = {points}\nscoring = '{rule}'\ntests = {tests:?}\nrequires = {requires:?}\n"
        );
        // A group may require a later one.
        settings.insert_str(if random.u8(..4) == 0 { 0 } else { settings.len() }, &table);
    }
    for failed in ["", "0", "1", "2", "3", "4", "5", "6"] {
        let source =
            format!("read test; case x{failed} in *$test*) echo wrong ;; *) echo right ;; esac");
        folder.file(
            format!(
                "p/solutions/{}/fails{failed}.sh",
                if failed.is_empty() { "accepted" } else { "wrong_answer" }
            ),
            source,
        );
    }
    folder.file("p/problem.toml", settings);
    folder
}

#[test]
fn random_groups_give_the_same_scores_or_are_refused() {
    let (mut random, mut exported) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..6 {
        let folder = random_problem(&mut random);
        let original = folder.run("run p --all").marks();
        for judge in JUDGES {
            let export = folder.text(&format!("export p {judge} --to {judge}"));
            if export.code != Some(0) {
                export.exits(2).says("which has partial points, requires");
                continue;
            }
            let marks = folder.run(&format!("run {judge} --all")).marks();
            assert_eq!(marks, original, "for {judge}:\n{}", folder.read("p/problem.toml"));
            exported += 1;
        }
    }
    assert!(exported >= 16, "only {exported} were exported");
}

#[test]
fn pass_fail_drops_the_points() {
    let folder = sum("");
    folder.file("p/solutions/wrong_answer/doubles.sh", "read a b; echo $((a < 9 ? a + b : 0))");
    folder.run("run p --all").results("score", "100.0 50.0");
    for judge in JUDGES {
        folder
            .text(&format!("export p {judge} --to {judge} --pass-fail"))
            .exits(0)
            .never_says("equal part");
        folder
            .run(&format!("run {judge} --all"))
            .gets("AC WA")
            .results("score", "100.0 0.0")
            .exits(0);
    }
}

#[test]
fn a_score_that_is_no_sum_of_subtasks_is_refused() {
    let folder = Folder::new();
    folder.file("p/problem.yaml", "type: scoring").file("p/.timelimit", "1");
    folder.file(
        "p/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: max accept_if_any_accepted",
    );
    for test in ["1", "2"] {
        folder
            .file(format!("p/data/secret/{test}.in"), test)
            .file(format!("p/data/secret/{test}.ans"), test);
    }
    folder.text("export p out --to kattis").exits(2).says("the best, the worst or the mean");
    folder.also_run("export p out --to kattis --pass-fail");
}
