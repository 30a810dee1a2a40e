//! Names that could be read as another author's or another problem's.

use super::{HALF, MAX, SUM, course};

#[track_caller]
fn assert_grades(files: &[(&str, &str)], table: &str) {
    let folder = course();
    folder.files("class", files).run("grade class").grades(table);
    folder.file("class.zip", crate::zips::zip(files)).run("grade class.zip").grades(table);
}

#[test]
fn blackboard_logins_may_hold_underscores() {
    let files = [
        ("Lab_1_j_doe_attempt_2026-03-01-10-00-00_sum.sh", SUM),
        ("Lab_1_a_doe_attempt_2026-03-02-10-00-00_sum.sh", HALF),
        ("Lab_1_x_attempt_2026-03-02-10-00-00_max.sh", MAX),
    ];
    assert_grades(&files, "a_doe (a_doe): - 50; j_doe (j_doe): - 100; x (x): 100 -");
}

#[test]
fn numbered_files_are_not_one_canvas_users() {
    assert_grades(
        &[("lab_3_1001_sum.sh", SUM), ("lab_3_1002_sum.sh", HALF)],
        "lab_3_1001: - 100; lab_3_1002: - 50",
    );
}

#[test]
fn a_login_may_end_like_a_compilers_file() {
    assert_grades(
        &[("maria.o/sum.sh", SUM), ("maria.o/sum.o", ""), ("bo/sum.sh", HALF)],
        "bo: - 50; maria.o: - 100",
    );
}

#[test]
fn a_person_may_be_called_like_a_problem() {
    assert_grades(
        &[("Max/sum.sh", SUM), ("Max/max.sh", MAX), ("bo/sum.sh", HALF)],
        "bo: - 50; Max: 100 100",
    );
    assert_grades(
        &[("sum_Lee Max.sh", SUM), ("sum_bo.sh", ""), ("sum_bo_v2.sh", HALF)],
        "bo: - 50; Lee Max: - 100",
    );
    let files = [("Max Weber/main.sh", SUM), ("bo/sum.sh", HALF), ("cy/max.sh", MAX)];
    course()
        .files("class", &files)
        .run("grade class")
        .grades("bo: - 50; cy: 100 -; Max Weber: - -")
        .exits(1);
}

#[test]
fn a_second_copy_is_not_for_the_second_problem() {
    let folder = course();
    folder
        .test("problems/sum2/1", "", "0")
        .files("class", &[("a/sum (2).sh", SUM), ("b/sum2.sh", "echo 0")]);
    folder.run("grade class").grades("a: - 100 -; b: - - 100");
    folder.file("canvas/a_11_900_sum-2.sh", SUM).run("grade canvas").grades("a (11): - 100 -");
}

#[test]
fn a_pattern_never_makes_one_author_of_two() {
    let folder = course();
    let line = "grade class --pattern '{author}/{problem}.*'";
    folder
        .files("class", &[("alice/src/sum.sh", SUM), ("bob/src/max.sh", MAX)])
        .run(line)
        .grades("")
        .says("does not fit");
    folder.file("class/carol/sum.sh", HALF).run(line).grades("carol: - 50").exits(1);
}

#[test]
fn a_year_is_not_taken_for_an_id_nor_a_name_for_its_reverse() {
    let folder = course();
    folder.files("class", &[("Ann Lee 2025/sum.sh", SUM), ("Li Wei/sum.sh", HALF)]);
    folder.file("list.csv", "name,id\nAnn Lee,1001\nBo Ek,2025\nLi Wei,3\nWei Li,4\n");
    folder
        .run("grade class --roster list.csv")
        .grades("Ann Lee 2025: - 100; Li Wei (3): - 50; Wei Li (4): - -")
        .says("fits the lines 2, 3");
}

#[test]
fn a_students_cdf_file_silences_no_error() {
    let files = [("a/sum.sh", SUM), ("bob/x.cdf", ""), ("bob/sum.rar", "")];
    course().files("class", &files).run("grade class").says("is an archive").exits(1);
}
