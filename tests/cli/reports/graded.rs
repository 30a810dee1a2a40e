//! The reports of a class that `grade` really runs.

use crate::harness::{Folder, SUM_SH};

fn course() -> Folder {
    let folder = Folder::new();
    folder
        .test("problems/sum/tests/sample/1", "1 2\n", "3\n")
        .test("problems/sum/tests/secret/1", "7531 1\n", "7532\n")
        .file("class/right/sum.sh", SUM_SH)
        .file("class/leaky/sum.sh", "read a b; echo $a >&2; echo $a")
        .file("class/broken/sum.c", "int main( {");
    folder
}

#[test]
fn one_command_gives_the_grades_and_feedback_that_keeps_the_hidden_tests_hidden() {
    needs!("gcc");
    let folder = course();
    folder
        .text("grade class --report-dir out --feedback samples")
        .exits(0)
        .says("CE did not compile");
    let rows = "1,right,,100,100,\r\n2,broken,,did not compile,0,\r\n2,leaky,,0,0,\r\n";
    assert!(folder.read("out/grades.csv").ends_with(rows), "{}", folder.read("out/grades.csv"));
    let letter = folder.read("out/feedback/leaky.txt");
    assert!(letter.contains("expected `3`, got `1`") && !letter.contains("753"), "{letter}");
    assert!(folder.read("out/feedback/broken.txt").contains("error"));
    assert!(folder.read("out/report.html").contains("7532"));
}

#[test]
fn one_share_of_the_work_gives_nobody_a_grade() {
    needs!("gcc");
    let ran = course().text("grade class --shard 1/2 --format canvas");
    assert_eq!(ran.exits(0).says("not final").stdout.lines().count(), 2, "{}", ran.stdout);
}
