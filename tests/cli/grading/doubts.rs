//! A score that rests on a guess is not final, unless the guess makes no difference.

use super::{HALF, MAX, SUM, course};

#[test]
fn attempts_in_no_known_order_are_not_final_if_their_scores_differ() {
    for newer in ["final", "fixed", "resubmit", "v2"] {
        let folder = course();
        let later = format!("ann/{newer}/sum.sh");
        folder.files("class", &[("ann/sum.sh", "echo 0"), (&later, SUM), ("bob/sum.sh", SUM)]);
        let grade = "grade class --problems problems/sum";
        folder.run(grade).exits(1).finds("not-final").says("--attempt best");
        let csv = folder.text(&format!("{grade} --format csv")).stdout;
        assert!(csv.contains("not final (sum: it is not known which attempt counts)"), "{csv}");
        folder.run(&format!("{grade} --attempt best")).exits(0).grades("ann: 100; bob: 100");
        folder.run(&format!("{grade} --exclude ann/sum.sh")).exits(0).grades("ann: 100; bob: 100");
    }
}

#[test]
fn the_order_of_attempts_that_score_the_same_does_not_matter() {
    let folder = course();
    folder.files(
        "class",
        &[("ann/sum.sh", HALF), ("ann/final/sum.sh", "echo 9"), ("bob/sum.sh", SUM)],
    );
    folder
        .run("grade class --problems problems/sum")
        .exits(0)
        .finds("")
        .grades("ann: 50; bob: 100");
}

#[test]
fn a_score_from_the_teacher_settles_a_doubt_and_removing_it_brings_the_doubt_back() {
    let folder = course();
    folder.files("class", &[("ann/sum.sh", HALF), ("ann/final/sum.sh", SUM), ("bob/sum.sh", SUM)]);
    folder.text("grade class --problems problems/sum --report-dir out").exits(1);
    assert!(folder.read("out/feedback/ann.txt").contains("Total: not final"));
    folder.file("out/adjustments.csv", "author,score\nann,90\n");
    folder.run("report out --report-dir out").exits(0).grades("ann: 90; bob: 100");
    folder.file("out/adjustments.csv", "author,score\n");
    folder.run("report out --report-dir out").exits(1).finds("not-final");
}

#[test]
fn a_folder_of_late_work_is_not_taken_for_one_author() {
    let folder = course();
    let other = format!("{SUM} # Late.");
    folder.files("class", &[("s1/sum.sh", SUM), ("s4/sum.sh", HALF), ("late/s2/sum.sh", SUM)]);
    folder.file("roster.csv", "name,id\ns1,1001\ns2,1002\ns3,1003\ns4,1004\n");
    let grade = "grade class --problems problems/sum";
    folder.run(&format!("{grade} --roster roster.csv")).exits(1).says("the work of s2 (1002)");
    folder.file("class/late/s3/sum.sh", other);
    folder.run(grade).exits(1).finds("not-final").says("different people");
}

#[test]
fn a_total_is_not_final_while_a_file_that_fits_no_problem_may_fill_a_gap() {
    let folder = course();
    folder.files("class", &[("ann/sum.sh", SUM), ("ann/second.sh", MAX), ("bob/sum.sh", SUM)]);
    let csv = folder.text("grade class --format csv").exits(1).stdout.clone();
    assert_eq!(csv.matches("not final").count(), 1, "{csv}");
    folder.run("grade class --exclude second.sh").exits(0);
}

#[test]
fn one_folder_with_the_tests_of_several_tasks_is_refused() {
    let folder = crate::harness::Folder::new();
    for task in [101, 102] {
        for test in [1, 2] {
            folder.file(format!("tests/in.{task}.{test}.txt"), "1 2\n");
            folder.file(format!("tests/out.{task}.{test}.txt"), "3\n");
        }
        folder.files(&format!("class/{task}"), &[("s1.sh", SUM), ("s2.sh", SUM), ("Main.sh", SUM)]);
    }
    folder.text("grade class --problems tests").exits(2).says("several problems (101");
}

#[test]
fn a_zip_beside_what_was_unpacked_from_it_is_no_author() {
    let folder = course();
    let files = [("ann/sum.sh", SUM), ("bob/sum.sh", HALF)];
    folder.files("class", &files).file("class/download.zip", crate::zips::zip(&files));
    folder.file("class/eve.zip", crate::zips::zip(&files[..1]));
    let ran = folder.run("grade class --problems problems/sum");
    ran.exits(0).grades("ann: 100; bob: 50; eve: 100").says("is a copy of the files beside it");
}

#[test]
fn a_limit_that_was_inferred_under_pypy_fails_nobody_under_cpython() {
    needs!("pypy3", "python3");
    let folder = crate::harness::Folder::new();
    let source = "import sys\nwhile sys.implementation.name == 'cpython': pass\nprint(1)";
    folder
        .files("k", &[("problem.yaml", ""), ("data/secret/1.in", ""), ("data/secret/1.ans", "1")]);
    folder.file("k/submissions/accepted/a.py", source).file("class/ann.py", source);
    folder.run("grade class --problems k").exits(1).grades("ann: JE").says("PyPy");
}
