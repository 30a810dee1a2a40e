use super::{class, files_in, jury, lone_author, saved};
use crate::harness::Folder;

const RENDER: &str = "report saved.json --report-dir out";

fn regrade_as(folder: &Folder, author: &str) -> crate::harness::Ran {
    folder.file("saved.json", lone_author(author).to_string()).text(RENDER)
}

#[test]
fn the_folder_gets_every_report_and_its_json_renders_the_same_again() {
    let folder = saved(&class());
    let ran = folder.text(RENDER);
    assert!(
        ran.stdout.ends_with("the reports are in out; open out/report.html\n"),
        "{}",
        ran.stdout
    );
    let expected = "canvas.csv feedback/student-01_007.txt feedback/student-05.txt feedback/student-06.txt \
                    feedback/twin_1.txt feedback/twin_2.txt feedback/学生_二.txt grades.csv grades.xlsx \
                    grading.toml junit.xml moodle.csv report.html results.json";
    assert_eq!(files_in(&folder, "out").join(" "), expected);
    let page = folder.read("out/report.html");
    folder.text("report out/results.json --report-dir out").exits(0).never_says("warning");
    assert_eq!(folder.read("out/report.html"), page);
}

#[test]
fn run_and_verify_write_the_reports_that_need_no_authors() {
    for command in ["run --all", "verify"] {
        let folder = jury();
        folder.also_run(&format!("{command} --report-dir ../out/deep"));
        let expected = ["grades.csv", "grades.xlsx", "junit.xml", "report.html", "results.json"];
        assert_eq!(files_in(&folder, "../out/deep"), expected);
    }
}

#[test]
fn a_file_that_the_user_put_there_or_edited_is_kept_and_the_new_one_goes_beside_it() {
    let folder = saved(&lone_author("first"));
    folder.file("out/grades.csv", "mine").also_run(RENDER).file("out/canvas.csv", "edited");
    regrade_as(&folder, "second").exits(0).says("the new one is out/canvas.new.csv");
    assert_eq!([folder.read("out/grades.csv"), folder.read("out/canvas.csv")], ["mine", "edited"]);
    assert!(folder.read("out/grades.new.csv").contains("second"));

    std::fs::remove_file(folder.path("out/grades.csv")).unwrap();
    folder.also_run(RENDER);
    assert!(
        folder.read("out/grades.csv").contains("second")
            && !folder.path("out/grades.new.csv").exists()
    );
}

#[test]
fn feedback_for_somebody_who_has_left_goes_unless_it_was_edited() {
    let folder = saved(&class());
    folder
        .also_run(RENDER)
        .file("out/feedback/twin_1.txt", "well done")
        .file("out/feedback/notes.txt", "mine");
    regrade_as(&folder, "new").exits(0);
    assert_eq!(files_in(&folder, "out/feedback"), ["new.txt", "notes.txt", "twin_1.txt"]);
}

#[test]
fn nothing_is_written_or_removed_through_a_link() {
    let folder = saved(&lone_author("first"));
    folder.also_run(RENDER);
    std::fs::rename(folder.path("out"), folder.path("away")).unwrap();
    let record =
        folder.read("away/.gradebench/written.json").replace("junit.xml", "../away/junit.xml");
    folder
        .file("out/.gradebench/written.json", record)
        .link("out/feedback", "../away/feedback")
        .link("out/grades.csv", "../away/grades.csv")
        .link("out/report.html", "../away/dangling");
    let before = folder.snapshot("away");
    regrade_as(&folder, "second").exits(0).says("open out/report.new.html");
    assert!(folder.snapshot("away") == before && folder.path("out/grades.csv").is_symlink());
    assert_eq!(files_in(&folder, "out/feedback.new"), ["second.txt"]);

    folder
        .link("other/.gradebench", "../away")
        .text("report saved.json --report-dir other")
        .exits(2)
        .says("is a link");
}

#[test]
fn a_run_that_is_killed_while_it_writes_leaves_a_folder_that_the_next_can_finish() {
    let names: Vec<String> = (0..150).map(|number| format!("student-{number}")).collect();
    let scoring = |score| {
        let authors: Vec<_> =
            names.iter().map(|name| (&**name, None, vec![("WA", score)])).collect();
        super::class_of(&authors).to_string()
    };
    let folder = Folder::new();
    folder.file("saved.json", scoring(1.0)).also_run(RENDER).file("saved.json", scoring(2.0));
    let before = folder.read("out/grades.csv");
    let mut child = folder.command(RENDER).stdout(std::process::Stdio::null()).spawn().unwrap();
    while folder.read("out/grades.csv") == before && child.try_wait().unwrap().is_none() {}
    child.kill().unwrap();
    child.wait().unwrap();
    folder.file("saved.json", scoring(3.0)).text(RENDER).exits(0).never_says("was kept");
    let letters = folder.snapshot("out/feedback");
    assert!(
        letters.len() == 150
            && letters.iter().all(|(_, text)| String::from_utf8_lossy(text).contains("Total: 3/"))
    );
}

#[test]
fn an_interrupted_run_leaves_the_earlier_reports() {
    let folder = saved(&class());
    let before = folder.also_run(RENDER).snapshot("out");
    let mut report = class();
    report["interrupted"] = true.into();
    folder
        .file("saved.json", report.to_string())
        .text(RENDER)
        .exits(130)
        .says("still holds the earlier reports");
    assert!(folder.snapshot("out") == before);
}

#[test]
fn a_folder_that_cannot_be_made_is_refused_before_anything_runs() {
    jury()
        .text("run --report-dir tests/1.in/out")
        .exits(2)
        .says("tests/1.in is not a folder")
        .never_says("passed");
}
