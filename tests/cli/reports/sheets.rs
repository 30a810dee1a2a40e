use std::io::Read;

use serde_json::json;

use super::{HOSTILE, class, class_of, jury, lone_author, rendered, saved};
use crate::harness::Folder;

const GRADES: &str = "\
Rank,Name,Student ID,sum (100),maze (100),Total (200),Status
1,student-01,007,100,100,200,
2,twin,1,100,50,150,
2,学生\u{3000}二,,50,100,150,
,student-05,,100,judge error,,not final (maze: judge error)
4,twin,2,did not compile,0,0,
,student-06,,missing,missing,,nothing handed in
";

fn as_excel_wants(csv: &str) -> String {
    format!("\u{feff}{}", csv.replace('\n', "\r\n"))
}

fn part_of(folder: &Folder, workbook: &str, part: &str) -> String {
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(folder.path(workbook)).unwrap()).unwrap();
    let mut text = String::new();
    zip.by_name(&format!("xl/{part}.xml")).unwrap().read_to_string(&mut text).unwrap();
    roxmltree::Document::parse(&text).unwrap();
    text
}

#[test]
fn csv_keeps_names_and_tells_missing_from_not_compiled_from_zero() {
    assert_eq!(rendered(&class(), "--format csv"), as_excel_wants(GRADES));
}

#[test]
fn csv_of_a_run_has_a_row_for_each_program() {
    (jury().text("run --all --format csv").exits(0))
        .says("Problem,Submission,Language,Verdict,Score,Out of,Tests passed,Tests,")
        .says("three.sh,")
        .says(",WA,50,100,1,2,");
}

#[test]
fn no_cell_of_a_csv_starts_a_formula_whatever_the_separator() {
    let names = [HOSTILE, "+1", "-1", "@a", " =1", "\t=1", "a\n=1", "a;\"=1"];
    let report = class_of(&names.map(|name| (name, Some(name), vec![("AC", 100.0)])));
    for format in ["csv", "canvas", "moodle"] {
        let csv = rendered(&report, &format!("--format {format} --assignment =1"));
        assert!(csv.contains("'=1+1;'=2"), "{csv}");
        let mut cells =
            csv.split([',', ';', '\t', '\n']).map(|cell| cell.trim_start_matches(['"', ' ']));
        assert!(!cells.any(|cell| cell.starts_with(['=', '+', '-', '@'])), "{csv}");
    }
}

#[test]
fn canvas_gets_scaled_totals_and_no_grade_that_is_not_final() {
    let mut report = class();
    report["grading"]["authors"][0] = json!({"name": "student-01", "id": "007", "canvas_id": "41", "login": "s01", "section": "A"});
    report["grading"]["authors"][2]["canvas_id"] = "1".into();
    let expected = "\
Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (77)
Points Possible,,,,,10
student-01,41,007,s01,A,10
twin,1,,,,7.5
twin,,2,,,0
";
    let csv = rendered(&report, "--format canvas --assignment 'Week 1 (77)' --out-of 10");
    assert_eq!(csv, as_excel_wants(expected));
}

#[test]
fn moodle_gets_the_worksheets_columns_and_no_grade_that_is_not_final() {
    let mut report = class();
    report["grading"]["authors"][3]["moodle_id"] = "2".into();
    report["grading"]["moodle_maximum"] = 200.into();
    (saved(&report).text("report saved.json --format moodle"))
        .says("Identifier,Full name,ID number,Email address,Username,Grade,Maximum Grade,Last modified (grade)\r\nParticipant 2,twin,,,,0,200,20")
        .says(" UTC\r\n")
        .says("no row for a total that is not final: student-05")
        .never_says(",student-05");
}

#[test]
fn an_interrupted_run_gives_nobody_a_grade() {
    let mut report = lone_author("student-01");
    report["interrupted"] = true.into();
    let folder = saved(&report);
    folder
        .text("report saved.json --report-dir out")
        .exits(130)
        .says("50+?")
        .says("no total is final");
    assert!(
        !(folder.read("out/canvas.csv") + &folder.read("out/moodle.csv")).contains("student-01")
    );
    assert!(!folder.read("out/gradescope.json").contains("\"score\""));
    for file in ["grades.csv", "feedback/student-01.txt"] {
        assert!(
            folder.read(&format!("out/{file}")).contains("not final (the run was interrupted)"),
            "{file}"
        );
    }
}

#[test]
fn a_gradebook_of_a_run_is_refused_before_anything_runs() {
    jury().text("run --format canvas").exits(2).says("needs authors").never_says("passed");
}

#[test]
fn a_workbook_has_numbers_a_frozen_heading_and_details() {
    let folder = saved(&class());
    folder.also_run("report saved.json -o grades.xlsx");
    let grades = part_of(&folder, "grades.xlsx", "worksheets/sheet1");
    let total = regex::Regex::new(r#"<c r="F2" s="[0-9]+"><v>200</v>"#).unwrap();
    assert!(total.is_match(&grades), "{grades}");
    assert!(grades.contains(r#"ySplit="1""#) && grades.contains(r#"state="frozen""#), "{grades}");
    let book = part_of(&folder, "grades.xlsx", "workbook");
    for name in ["Grades", "Details", "Findings", "1 sum", "2 maze"] {
        assert!(book.contains(&format!(r#"<sheet name="{name}""#)), "{book}");
    }
}

#[test]
fn a_workbook_takes_any_name_and_any_length_of_text_and_has_no_formula() {
    let mut report = lone_author(HOSTILE);
    report["results"][1]["message"] = "𝕏\n".repeat(40_000).into();
    let problem = format!("'[a]:{}", "𝕏".repeat(40));
    report["problems"][0]["name"] = problem.as_str().into();
    report["results"][0]["problem"] = problem.into();
    let folder = saved(&report);
    folder.also_run("report saved.json -o grades.xlsx");
    assert!(!part_of(&folder, "grades.xlsx", "worksheets/sheet1").contains("<f>"));
    let strings = part_of(&folder, "grades.xlsx", "sharedStrings");
    assert!(strings.contains("<t>=1+1;=2&lt;/script&gt;"));
    assert!(strings.split("<si>").all(|text| text.encode_utf16().count() < 32_767));
}
