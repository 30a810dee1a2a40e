//! What Canvas and Moodle would make of our files. Each site's rules are written out here, from
//! its importer's source, and applied to a gradebook that already has grades.

use std::collections::{BTreeMap, HashMap};

use super::{HALF, MAX, SUM, course};
use crate::harness::{Folder, Ran};

const ON_SUM: &str = "grade class --problems problems/sum";
const CANVAS_ROSTER: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Week 3 (55)\n    Points Possible,,,,,100.00\n\
    \"Doe, Jane\",101,s1,jd,A,\n\"Roe, Rick\",102,s2,rr,A,100.00\n\"Poe, Pat\",103,s3,pp,A,EX\n";
const WORKSHEET: &str = "Identifier,Full name,Email address,Group,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n";

fn records(ran: &Ran) -> Vec<HashMap<String, String>> {
    let text = ran.stdout.trim_start_matches('\u{feff}');
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn shown(grades: &BTreeMap<&str, String>) -> String {
    grades.iter().map(|(who, grade)| format!("{who}={grade}")).collect::<Vec<_>>().join(" ")
}

/// Students are `[id, name, grade]`. A row goes by its id, else to the first student of its name,
/// and its cell replaces the grade even if it is blank.
fn canvas_import(ran: &Ran, students: &[[&str; 3]]) -> String {
    let mut grades =
        students.iter().map(|[id, _, grade]| (*id, grade.to_string())).collect::<BTreeMap<_, _>>();
    for row in records(ran).iter().filter(|row| !row["Student"].contains("Points Possible")) {
        let by_id = students.iter().find(|[id, ..]| *id == row["ID"]);
        if let Some([id, ..]) =
            by_id.or(students.iter().find(|[_, name, _]| *name == row["Student"]))
        {
            grades.insert(id, row["sum"].clone());
        }
    }
    shown(&grades)
}

/// Everybody has had the grade 1 for an hour. A row is skipped if its participant is unknown, its
/// grade is blank or above the maximum, or its date is over a minute before the site's.
fn worksheet_import(ran: &Ran, participants: &[&str], maximum: f64) -> String {
    let mut grades =
        participants.iter().map(|id| (*id, "1".to_owned())).collect::<BTreeMap<_, _>>();
    for row in records(ran) {
        let date = row["Last modified (grade)"].replace(" UTC", "Z").parse::<jiff::Timestamp>();
        let is_fresh = date
            .is_ok_and(|date| date.as_second() + 60 >= jiff::Timestamp::now().as_second() - 3600);
        let is_valid = row["Grade"].parse().is_ok_and(|grade| (0.0..=maximum).contains(&grade));
        let known = grades.get_mut(row["Identifier"].trim_start_matches("Participant "));
        if let (Some(grade), true) = (known, is_fresh && is_valid) {
            grade.clone_from(&row["Grade"]);
        }
    }
    shown(&grades)
}

/// A row with a blank user goes to the user of the row above, and a first such row stops the import.
fn gradebook_import(ran: &Ran, column: &str) -> Option<String> {
    let (rows, mut grades, mut user) = (records(ran), BTreeMap::new(), None);
    for row in &rows {
        if !row[column].is_empty() {
            user = Some(row[column].as_str());
        }
        grades.insert(user?, row["Grade"].clone());
    }
    Some(shown(&grades))
}

fn class(files: &[(&str, &str)], roster: &str) -> Folder {
    let folder = course();
    folder.files("class", files).file("roster.csv", roster);
    folder
}

#[test]
fn canvas_keeps_the_grades_of_those_who_have_none_here() {
    let folder = class(&[("doejane_LATE_101_9001_sum.sh", SUM)], CANVAS_ROSTER);
    let ran = folder.text(&format!("{ON_SUM} --roster roster.csv --format canvas"));
    let students =
        [["101", "Doe, Jane", "5"], ["102", "Roe, Rick", "70"], ["103", "Poe, Pat", "EX"]];
    assert_eq!(canvas_import(&ran, &students), "101=100 102=70 103=EX");
}

#[test]
fn canvas_gets_no_row_that_it_would_give_to_a_namesake() {
    let roster = format!("{CANVAS_ROSTER}Ann Lee,1,,,A,\nAnn Lee,2,,,A,\n");
    let folder = class(&[("Ann Lee/sum.sh", SUM)], &roster);
    let ran = folder.text(&format!("{ON_SUM} --roster roster.csv --format canvas"));
    let students = [["1", "Ann Lee", "7"], ["2", "Ann Lee", "8"]];
    assert_eq!(canvas_import(ran.says("no row for Ann Lee"), &students), "1=7 2=8");
}

#[test]
fn the_names_of_canvass_quizzes_and_groups_give_the_right_id_or_none() {
    for (files, grades) in [
        (
            ["doe_jane101_question_102_9001_sum.sh", "student_1103_question_102_9002_sum.sh"],
            "doe_jane (101): 100; student_1103: 50",
        ),
        (
            ["team_7_101_9001_sum.sh", "team_8_LATE_102_9002_sum.sh"],
            "team_7 (101): 100; team_8 (102): 50",
        ),
        (
            ["doejane_101_9001_20240001_sum.sh", "red_7_102_9002_sum.sh"],
            "doejane (101): 100; red_7: 50",
        ),
    ] {
        class(&[(files[0], SUM), (files[1], HALF)], "").run(ON_SUM).grades(grades);
    }
}

#[test]
fn canvass_list_with_split_names_reads_as_the_other_form_does() {
    let roster = "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,,\n\
                  Lee,Ann,102,s2,al,A\nLee,Ann,103,s3,al2,A\nStudent,Test,199,,abc,A\n";
    let folder =
        class(&[("leeann_103_9003_sum.sh", SUM), ("leeann_102_9002_sum.sh", HALF)], roster);
    folder
        .run(&format!("{ON_SUM} --roster roster.csv"))
        .grades("Ann Lee (s2): 50; Ann Lee (s3): 100")
        .finds("");
}

#[test]
fn a_teams_grade_goes_to_each_member_and_never_to_the_participant_with_its_number() {
    let roster = format!(
        "{WORKSHEET}Participant 12,Bea Blue,b@example.org,Blue,,100.00,-,-\n\
         Participant 14,Ron Red,r@example.org,Team Red,,100.00,-,-\nParticipant 15,Rae Red,e@example.org,Team Red,,100.00,-,-\n\
         Participant 16,Gil Green,g@example.org,Green,,100.00,-,-\n"
    );
    let files = [
        ("Blue_13_assignsubmission_file/sum.sh", HALF),
        ("Team Red_12_assignsubmission_file/sum.sh", SUM),
        ("Renamed_16_assignsubmission_file/sum.sh", "echo"),
    ];
    let (folder, everybody) = (class(&files, &roster), ["12", "14", "15", "16"]);
    let ran = folder.text(&format!("{ON_SUM} --roster roster.csv --format moodle --report-dir g"));
    assert_eq!(
        worksheet_import(ran.says("no row for Renamed"), &everybody, 100.0),
        "12=50 14=100 15=100 16=1"
    );
    folder.run("report g").finds("not-in-roster");
    let ran = folder.text(&format!("{ON_SUM} --format moodle"));
    ran.says("no row for Team Red").says("if teams handed in, pass the grading worksheet");
}

#[test]
fn moodle_takes_a_regrade_scaled_to_the_worksheets_maximum() {
    let roster = format!(
        "{WORKSHEET}Participant 87,Jane Doe,j@example.org,,,\"20,00\",\"Sunday, 1 March 2026, 10:05 PM\",-\n\
         Participant 88,Rick Roe,r@example.org,,,\"20,00\",\"Monday, 2 March 2026, 12:05 AM\",-\n"
    );
    let files = [
        ("Jane Doe_87_assignsubmission_file/sum.sh", SUM),
        ("Jane Doe_87_assignsubmission_file/max.sh", MAX),
        ("Rick Roe_88_assignsubmission_file/sum.sh", SUM),
    ];
    let folder = class(&files, &roster);
    let ran = folder.text("grade class --roster roster.csv --format moodle --report-dir g");
    assert_eq!(worksheet_import(ran.never_says("warning"), &["87", "88"], 20.0), "87=20 88=10");
    folder.file("g/adjustments.csv", "author,bonus\nJane Doe,5\n");
    let ran = folder.text("report g --format moodle --deadline 2026-03-01 --late-penalty 10");
    assert_eq!(
        worksheet_import(ran.says("the maximum for Jane Doe"), &["87", "88"], 20.0),
        "87=20 88=9"
    );
    folder.text("grade class --format moodle").says("grades out of 200").says("--out-of");
}

#[test]
fn moodles_gradebook_gives_no_grade_to_the_student_above_whichever_column_is_mapped() {
    let roster = "First name,Last name,ID number,Email address\nJane,Doe,s1,j@example.org\nPat,Poe,,p@example.org\n\
                  Richard,Roe,s2,r@example.org\n";
    let files = [
        ("Jane Doe_87_assignsubmission_file/sum.sh", SUM),
        ("Pat Poe_89_assignsubmission_file/sum.sh", HALF),
        ("Rick Roe_88_assignsubmission_file/sum.sh", "echo"),
    ];
    let ran = class(&files, roster).text(&format!("{ON_SUM} --roster roster.csv --format moodle"));
    ran.says("no row for Rick Roe");
    assert_eq!(
        gradebook_import(&ran, "Email address").unwrap(),
        "j@example.org=100 p@example.org=50"
    );
    assert_eq!(gradebook_import(&ran, "ID number"), None);
}

#[test]
fn autolabs_versions_are_attempts_of_one_author() {
    let files = [
        ("a@example.edu_2_handin.sh", HALF),
        ("a@example.edu_10_handin.sh", SUM),
        ("c_d@example.edu_1_handin.sh", HALF),
    ];
    class(&files, "")
        .run(ON_SUM)
        .grades("a@example.edu: 100; c_d@example.edu: 50")
        .says("\"attempts\": 2");
}

#[test]
fn a_student_who_is_listed_twice_is_one_student() {
    for column in ["email", "login"] {
        let roster =
            format!("name,{column},section\nAda One,ab1,A\nCal Two,cd2,A\nAda One,AB1,B\n");
        let folder = class(&[("ab1/sum.sh", SUM)], &roster);
        folder
            .run(&format!("{ON_SUM} --roster roster.csv"))
            .grades("Ada One: 100; Cal Two: -")
            .finds("");
    }
}

#[test]
fn a_column_that_names_the_authors_is_used_whatever_its_heading() {
    let files = [("9000001/sum.sh", SUM), ("9000002/sum.sh", HALF)];
    for roster in [
        "Nom;Prénom;Numéro étudiant\nUn;Zoé;9000001\nDeux;Léo;9000002\nTrois;Inès;9000003\n",
        "Opiskelija;Numero\nZoé Un;9000001\nLéo Deux;9000002\nInès Trois;9000003\n",
    ] {
        let ran = class(&files, roster).run(&format!("{ON_SUM} --roster roster.csv"));
        ran.grades("Inès Trois (9000003): -; Léo Deux (9000002): 50; Zoé Un (9000001): 100")
            .finds("");
    }
    let folder = class(&[("zoe/sum.sh", SUM)], "id,name,Konto\n1,Z. Un,zoe\n2,L. Deux,leo\n");
    folder.run(&format!("{ON_SUM} --roster roster.csv")).grades("L. Deux (2): -; Z. Un (1): 100");
}

#[test]
fn gradescope_gets_a_zero_and_the_reason_for_a_submission_with_no_source() {
    let folder = course();
    folder.file("submission/report.pdf", "");
    std::fs::create_dir(folder.path("empty")).unwrap();
    for path in ["submission", "submission/report.pdf", "empty", "submission --feedback verdicts"] {
        let ran = folder.text(&format!("run problems/sum --format gradescope -s {path}"));
        assert_eq!(ran.json["score"], 0.0, "{}", ran.stderr);
        assert!(
            ran.json["tests"][0]["output"].as_str().unwrap().contains("language"),
            "{}",
            ran.stdout
        );
    }
}
