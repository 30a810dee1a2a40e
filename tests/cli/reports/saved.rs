use serde_json::json;

use super::{class, jury, rendered, saved};
use crate::harness::Folder;

#[test]
fn saved_results_are_shown_as_the_run_showed_them() {
    let folder = jury();
    let first = folder.text("verify -o ../saved.json").stdout;
    let first = first.strip_suffix("the report is in ../saved.json\n").unwrap();
    assert_eq!(folder.text("report ../saved.json").exits(0).says("caught by 1 test").stdout, first);
}

#[test]
fn fields_from_a_later_release_and_a_byte_order_mark_are_passed_over() {
    let mut report = class();
    for place in ["", "/grading", "/problems/0", "/results/0", "/results/0/cases/0"] {
        report.pointer_mut(place).unwrap()["later"] = json!({"field": [1]});
    }
    let ran =
        Folder::new().file("later.json", format!("\u{feff}{report}")).text("report later.json");
    assert_eq!(ran.exits(0).stdout, rendered(&class(), ""));
}

#[test]
fn a_file_that_is_no_report_is_refused_with_its_line() {
    for (content, complaint) in [
        ("{\n\"schema\": 1,\n", "x.json:3: the file is cut short"),
        ("\nname,score", "x.json:2: the file is not JSON"),
        (
            "{\n\"name\": \"x\"\n}",
            "x.json:3: the file is not a gradebench report (missing field `schema`)",
        ),
    ] {
        Folder::new().file("x.json", content).text("report x.json").exits(2).says(complaint);
    }
    Folder::new().text("report x.json").exits(2).says("cannot read x.json");
    Folder::new().file("out/results.json", "").text("report out").exits(2).says("out/results.json");
}

#[test]
fn a_report_that_would_lose_a_result_is_refused() {
    for (place, value, complaint) in [
        ("/schema", json!(2), "upgrade gradebench"),
        ("/results/0/problem", json!("other"), "the problem other"),
        ("/results/0/problem", json!("maze"), "student-01 has two results for maze"),
    ] {
        let mut report = class();
        *report.pointer_mut(place).unwrap() = value;
        saved(&report).text("report saved.json").exits(2).says(complaint);
    }
}

#[test]
fn a_report_never_takes_the_place_of_the_results_it_is_made_from() {
    let folder = saved(&class());
    let before = folder.read("saved.json");
    folder
        .text("report saved.json -o ./saved.json --format csv")
        .exits(2)
        .says("was not overwritten");
    assert_eq!(folder.read("saved.json"), before);
}
