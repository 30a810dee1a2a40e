use super::{HALF, SUM, course};
use crate::harness::{Folder, Ran, joined};

fn graded(files: &[(&str, &str)], roster: impl AsRef<[u8]>) -> Ran {
    let folder: Folder = course();
    folder
        .files("class", files)
        .file("list.csv", roster)
        .run("grade class --problems problems/sum --roster list.csv")
}

#[test]
fn a_roster_reads_the_same_however_a_spreadsheet_saved_it() {
    let plain = "name,id\nJosé Müller,007\nZoë B,008\n";
    let utf16 = format!("\u{feff}{}", plain.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let forms: [Vec<u8>; 8] = [
        plain.into(),
        format!("\u{feff}{}", plain.replace('\n', "\r\n")).into(),
        format!("sep=;\r{}", plain.replace(',', ";").replace('\n', "\r")).into(),
        utf16,
        "Class 7b,,\n,,\n Student ID , Surname , First name\n=\"007\", Müller ,José\n'008,B,Zoë,\n,,\n".into(),
        "学号,姓名\n007,José Müller\n008,Zoë B".into(),
        "007,José Müller\n008,Zoë B\n008,Zoë B\n".into(),
        "\"name\", \"id\"\n\"José Müller\", \"007\"\n\"Zoë B\", \"008\"\n".into(),
    ];
    for form in forms {
        graded(&[("jose_muller.sh", SUM)], form)
            .grades("José Müller (007): 100; Zoë B (008): -")
            .finds("");
    }
    let folder = course();
    folder
        .file("class/jose_muller.sh", SUM)
        .file("list.csv", encoding_rs::WINDOWS_1252.encode(plain).0);
    let grade = "grade class --problems problems/sum --roster list.csv";
    folder.text(grade).exits(2).says("list.csv:2: is not UTF-8").says("--encoding");
    folder
        .run(&format!("{grade} --encoding cp1252"))
        .grades("José Müller (007): 100; Zoë B (008): -");
}

#[test]
fn authors_are_found_by_id_login_or_name_and_a_stranger_is_still_graded() {
    let roster =
        "name,id,email\nA One,20240001,aone@example.org\nB Two,20240002,\nC Three,20240003,\n";
    graded(
        &[
            ("aone.sh", SUM),
            ("20240002_bt.sh", HALF),
            ("Three, C.sh", "echo"),
            ("guest.sh", "echo 9"),
        ],
        roster,
    )
    .grades("A One (20240001): 100; B Two (20240002): 50; C Three (20240003): 0; guest: 50")
    .finds("not-in-roster")
    .exits(0);
}

#[test]
fn the_course_sites_own_lists_tell_namesakes_apart() {
    let canvas = "Student,ID,SIS User ID,SIS Login ID,Section,Lab (5)\n    Points Possible,,,,,100\n\"Li, Wei\",11,s1,wl1,A,\n\"Li, Wei\",12,s2,wl2,A,\n\"Student, Test\",99,,x,A,\n";
    let ran = graded(&[("liwei_12_500_sum.sh", SUM)], canvas);
    ran.grades("Li, Wei (s1): -; Li, Wei (s2): 100").finds("");
    assert_eq!(joined(&ran.json["grading"]["authors"], "canvas_id"), "11 12");
    let moodle = "Identifier,Full name,Email address,Grade\nParticipant 7,Li Wei,a@example.org,\nParticipant 8,Li Wei,b@example.org,\n";
    graded(&[("Li Wei_7_assignsubmission_file/sum.sh", SUM)], moodle)
        .grades("Li Wei (7): 100; Li Wei (8): -")
        .finds("");
}

#[test]
fn a_name_that_fits_two_rows_is_given_to_neither() {
    let files = [
        ("Li Wei_7_assignsubmission_file/sum.sh", SUM),
        ("Li Wei_8_assignsubmission_file/sum.sh", HALF),
    ];
    graded(&files, "name,id\nLi Wei,s1\nLi Wei,s2\n")
        .grades("Li Wei (7): 100; Li Wei (8): 50")
        .says("fits the lines 2, 3");
}

#[test]
fn a_roster_that_cannot_be_read_rightly_is_refused_with_its_line() {
    for (roster, message) in [
        ("name,id\na,1\nb,1\n", "list.csv:3: the id 1 is also on line 2"),
        ("name,id\nDoe, Jane,1\n", "list.csv:2: has more cells"),
        ("name,id\n\"a,1\nb,2\n", "list.csv:2: a quote is never closed"),
        ("name,id\na,2.02E+11\n", "list.csv:2: the spreadsheet has rounded"),
        ("who,what\nb,1\n", "list.csv:1: no known heading"),
        ("name,id\n", "lists nobody"),
        ("PK\x03\x04", "save it as CSV"),
    ] {
        graded(&[("a.sh", SUM)], roster).says(message).exits(2);
    }
}

#[test]
fn a_report_never_takes_the_place_of_the_roster() {
    let folder = course();
    folder.file("class/a/sum.sh", SUM).file("list.csv", "name\na\n");
    folder.text("grade class --roster list.csv -o list.csv").says("was not overwritten").exits(2);
    assert_eq!(folder.read("list.csv"), "name\na\n");
}

#[test]
fn a_total_below_the_list_is_no_student_and_an_id_has_no_decimals() {
    let folder = super::course();
    folder.files("class", &[("101/sum.sh", super::SUM), ("102/sum.sh", super::HALF)]);
    folder.file("list.csv", "name,id\nAnn Lee,101.0\nBo Ek,102.0\nTotal: 2 students,\n");
    folder.run("grade class --roster list.csv").grades("Ann Lee (101): - 100; Bo Ek (102): - 50");
}
