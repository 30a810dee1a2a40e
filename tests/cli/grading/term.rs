//! What follows a first grading: appeals, late work, and files that are left out.

use super::{HALF, MAX, SUM, course};
use crate::harness::Folder;

fn class() -> Folder {
    let folder = course();
    folder.files("class", &[("s1/sum.sh", SUM), ("s1/max.sh", MAX), ("s2/sum.sh", HALF)]);
    folder
}

#[test]
fn a_narrower_run_keeps_the_classs_reports_and_they_can_be_brought_back() {
    for narrower in [
        "grade class --problems problems/max",
        "grade class --test 1",
        "run problems/sum -s class/s1/sum.sh",
    ] {
        let folder = class();
        folder.file("g/adjustments.csv", "author,problem,bonus\ns2,sum,1\n");
        let grades = folder.also_run("grade class --report-dir g").read("g/grades.csv");
        folder.text(&format!("{narrower} --report-dir g")).says("kept in g/previous;");
        assert_eq!(folder.read("g/previous/grades.csv"), grades);
        assert!(folder.read("g/previous/feedback/s2.txt").contains("51/100"));
        folder.text("report g/previous --report-dir g").exits(0).never_says("kept in");
        assert_eq!(folder.read("g/grades.csv"), grades);
        assert_eq!(folder.also_run("regrade g").read("g/grades.csv"), grades);
    }
}

#[test]
fn kept_reports_are_never_replaced_and_an_ordinary_regrade_keeps_none() {
    let folder = class();
    folder
        .also_run("grade class --report-dir g")
        .file("roster.csv", "name,login\nAnn,s1\nBob,s2\n");
    folder.text("grade class --report-dir g --roster roster.csv").never_says("kept in");
    folder.text("grade class/s1 --report-dir g").exits(2).says("--author");
    folder.also_run("regrade g --exclude s2");
    folder.text("regrade g --exclude s1").says("kept in g/previous-2;");
    assert!(folder.read("g/previous/grades.csv").contains("Bob"));
}

#[test]
fn update_adds_late_work_under_the_students_known_name_and_removes_nothing() {
    let folder = class();
    folder
        .file("roster.csv", "name,id,login\nAnn,1,s1\nBob,2,s2\nCy,3,s3\n")
        .file("class/s1/old.rar", "");
    folder.text("grade class --roster roster.csv --report-dir g").exits(1);
    folder
        .files("late", &[("s2/max.sh", "echo 2"), ("s3/sum.sh", "echo 9"), ("s4/sum.sh", "echo")]);
    let ran = folder.run("grade late --update --report-dir g");
    ran.grades("Ann (1): 100 100; Bob (2): 50 50; Cy (3): - 50; s4: - 0");
    ran.exits(1).says("old.rar").says("it has been handed in").never_says("kept in");
    assert!(folder.read("g/feedback/Bob_2.txt").contains("Total: 100/200"));
    folder.text("grade late --update").exits(2).says("--report-dir");
    folder.text("grade late --update --report-dir h").exits(2).says("h holds no results");
}

#[test]
fn late_work_is_judged_again_with_the_class_when_a_test_is_fixed() {
    let folder = class();
    folder.file("late/s3/sum.sh", "echo 9");
    folder.also_run("grade class --report-dir g").also_run("grade late --update --report-dir g");
    folder.test("problems/sum/1", "4 5\n", "9\n");
    folder.run("grade class --report-dir g").finds("").grades("s1: 100 100; s2: - 0; s3: - 100");
    assert!(folder.read("g/canvas.csv").contains("s3,,,,,100"));
}

#[test]
fn an_appeal_shows_every_failure_under_both_names_and_leaves_the_reports() {
    let folder = Folder::new();
    folder.test("problems/sum/sample", "1 2\n", "3\n");
    for number in 0..12 {
        folder.test(
            &format!("problems/sum/t{number}"),
            format!("{number} 700\n"),
            format!("{}\n", number + 700),
        );
    }
    folder.files("class", &[("s1/sum.sh", SUM), ("s2/sum.sh", HALF)]);
    folder.file("g/adjustments.csv", "author,bonus\ns1,-1\ns2,2\n");
    let before = folder.also_run("grade class --report-dir g").snapshot("g");
    assert!(folder.read("g/feedback/s2.txt").contains("hidden test 12: wrong answer"));
    let ran = folder.text("grade class --report-dir g --author s2");
    ran.exits(0).says("test t11 (hidden test 12 in the feedback): wrong answer").says("11 700");
    ran.says("+2 from the teacher").never_says("s1");
    assert!(folder.snapshot("g") == before);
    folder.text("grade class --author s3").exits(2).says("`s3` is no author's name or id");
    folder.also_run("grade class --report-dir g --feedback full");
    assert_eq!(folder.read("g/feedback/s2.txt").matches("  input ").count(), 12);
}

#[test]
fn exclude_leaves_out_files_and_folders_and_tells_no_author_that_nothing_came() {
    let folder = class();
    folder.files(
        "class",
        &[("s1/scratch.py", ""), ("s3/sum.py", ""), ("model/sum.sh", SUM), ("s4/sum.sh", SUM)],
    );
    let grade =
        "grade class --report-dir g --exclude '*.py' --exclude class/model --exclude 's4/*'";
    folder.run(grade).exits(0).grades("s1: 100 100; s2: - 50; s3: - -").finds("");
    folder.file("roster.csv", "name\ns1\ns2\ns3\ns4\n");
    folder
        .run(&format!("{grade} --roster roster.csv"))
        .grades("s1: 100 100; s2: - 50; s3: - -; s4: - -")
        .finds("");
    for name in ["s3", "s4"] {
        let letter = folder.read(&format!("g/feedback/{name}.txt"));
        assert!(
            letter.contains("Total: no program to grade") && letter.contains("teacher"),
            "{letter}"
        );
    }
    folder.run("grade class --dry-run --exclude '*.pyy'").says("--exclude *.pyy fits no file");
}

#[test]
fn work_that_cannot_be_graded_is_named_to_its_author_with_the_reason() {
    let folder = course();
    let files = ["a/sum.hs", "b/sum.txt", "c/sum", "d/hw.rar", "e/Main.hs"];
    files.iter().for_each(|file| _ = folder.file(format!("class/{file}"), ""));
    folder.files("class", &[("e/build.sh", "ghc Main.hs"), ("f/sum.sh", SUM)]);
    let ran = folder.run("grade class --problems problems/sum --report-dir g");
    ran.grades("a: -; b: -; c: -; d: -; e: -; f: 100").never_says("nothing was handed in");
    for file in files {
        let letter = folder.read(&format!("g/feedback/{}.txt", &file[..1]));
        assert!(
            letter.contains(&format!("could not be graded for this problem:\n  {file}: is ")),
            "{letter}"
        );
        assert!(!letter.contains("No program") && !letter.contains("config.toml"), "{letter}");
    }
}

#[test]
fn a_program_for_another_task_is_not_graded_on_the_only_problem() {
    let folder = course();
    let contest = [
        ("s1/sum/sum.sh", SUM),
        ("s1/max/max.sh", MAX),
        ("s2/max/max.sh", MAX),
        ("s3/zmax/zmax.sh", MAX),
    ];
    folder.files("class", &contest).files("class", &[("s4/max.sh", MAX), ("s5/main.sh", HALF)]);
    let ran = folder.run("grade class --problems problems/sum");
    ran.exits(0)
        .grades("s1: 100; s2: -; s3: -; s4: -; s5: 50")
        .says("is named for another task than sum");
    folder.files("homework", &[("s1/sum.sh", SUM), ("s2/hw1/hw1.sh", HALF)]);
    folder.run("grade homework --problems problems/sum").grades("s1: 100; s2: 50");
}

#[test]
fn an_appeal_shows_the_work_that_came_from_another_folder() {
    let folder = class();
    folder.file("late/s2/max.sh", MAX).also_run("grade class --report-dir g");
    folder.also_run("grade late --update --report-dir g");
    folder.run("regrade g --author s2").grades("s2: 100 50");
}

#[test]
fn a_test_that_everybody_fails_is_in_the_json() {
    let folder = class();
    folder.test("problems/sum/2", "5 4\n", "8\n");
    let ran = folder.run("grade class");
    assert_eq!(crate::harness::joined(&ran.json["problems"][1]["suspect_tests"], "test"), "2");
}
