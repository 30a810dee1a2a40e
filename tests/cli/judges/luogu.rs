use super::RUNS_INPUT;
use crate::harness::Folder;

/// The second of three tests fails, by a blank inside its line.
fn problem(config: &str) -> Folder {
    let folder = Folder::new();
    folder
        .file("p/config.yml", config)
        .test("p/g1", "echo 'a b '", "a b\n")
        .test("p/g2", "echo 'a  b'", "a b\n")
        .test("p/g3", "echo a b", "a b\n")
        .file("mine.sh", RUNS_INPUT);
    folder
}

#[test]
fn a_test_is_set_by_the_name_of_its_input_or_its_answer() {
    problem("g1.in: {timeLimit: 3000, memoryLimit: 524288, score: 50}\ng2.out: {score: 30}")
        .run("run p -s mine.sh")
        .cases("verdict", "AC WA AC")
        .results("score", "70.0")
        .has_limits(3000, 512)
        .finds("")
        .says("(Luogu layout)");
}

#[test]
fn subtasks_add_up_in_the_way_that_makes_100_and_say_which() {
    let config = |first: u32| {
        format!(
            "g1.in: {{score: {first}, subtaskId: 1}}\ng2.in: {{score: {first}, subtaskId: 1}}\ng3.in: {{score: 60, subtaskId: 2}}"
        )
    };
    problem(&config(20))
        .run("run p -s mine.sh")
        .subtasks("score", "20.0 60.0")
        .says("the sum of its tests");
    problem(&config(40))
        .run("run p -s mine.sh")
        .subtasks("score", "0.0 60.0")
        .finds("unsupported-setting");
}

#[test]
fn a_checker_is_found_by_its_name() {
    needs!("g++");
    problem("g1.in: {score: 20}")
        .file(
            "p/checker.cpp",
            "#include <stdio.h>\nint main() { fputs(\"points 0.5\", stderr); return 7; }",
        )
        .run("run p -s mine.sh")
        .results("score", "50.0");
}

#[test]
fn a_listed_test_that_is_not_there_leaves_no_score() {
    problem("g9.in: {score: 20}")
        .run("run p -s mine.sh")
        .finds("unreadable-file")
        .results("score", "null");
    problem("g1.in:\n  score: many")
        .text("run p -s mine.sh")
        .exits(2)
        .says("config.yml:2: `score`");
}
