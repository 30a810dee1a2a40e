use roxmltree::Document;

use super::{HOSTILE, class, jury, lone_author, rendered, saved};
use crate::harness::{Folder, joined};

/// Each fault as `suite/case tag type`, once the suites' counts are found to be right.
fn faults(xml: &str) -> Vec<String> {
    let document = Document::parse(xml).unwrap();
    let mut faults = Vec::new();
    for suite in document.descendants().filter(|node| node.has_tag_name("testsuite")) {
        for (tag, total) in [("testcase", "tests"), ("failure", "failures"), ("error", "errors")] {
            let found = suite.descendants().filter(|node| node.has_tag_name(tag)).count();
            assert_eq!(suite.attribute(total), Some(&*found.to_string()), "{xml}");
        }
        for fault in suite.descendants().filter(|node| node.has_attribute("type")) {
            let [suite, case] =
                [suite, fault.parent().unwrap()].map(|node| node.attribute("name").unwrap());
            faults.push(format!(
                "{suite}/{case} {} {}",
                fault.tag_name().name(),
                fault.attribute("type").unwrap()
            ));
        }
    }
    faults
}

#[test]
fn junit_fails_only_what_was_not_expected() {
    let folder = jury();
    assert_eq!(faults(&folder.text("run --all --format junit").exits(0).stdout), [""; 0]);

    folder
        .file("solutions/accepted/right.sh", "echo 4")
        .file("solutions/wrong_answer/three.sh", crate::harness::SUM_SH);
    folder.text("run --all -o junit.xml").exits(1);
    let faults = faults(&folder.read("junit.xml")).join("\n");
    for fault in
        ["right.sh/1 failure WA", "three.sh/program failure AC", "findings/unexpected-verdict"]
    {
        assert!(faults.contains(fault), "{faults}");
    }
}

#[test]
fn junit_tells_an_authors_failures_apart() {
    let faults = faults(&rendered(&class(), "--format junit"));
    for fault in [
        "sum: twin (2)/program failure CE",
        "maze: twin (2)/sample/1 failure WA",
        "maze: student-05/sample/1 error JE",
        "sum: student-06/program failure MISSING",
    ] {
        assert!(faults.iter().any(|found| found == fault), "{fault} in {faults:?}");
    }
}

#[test]
fn junit_is_well_formed_whatever_a_name_holds() {
    let xml = rendered(&lone_author(&format!("{HOSTILE}\0\u{ffff}]]>&")), "--format junit");
    assert!(faults(&xml)[0].contains("</script><img src=x onerror=\""), "{xml}");
}

#[test]
fn gradescope_gets_one_authors_score_as_text_and_no_hidden_test() {
    let ran =
        saved(&lone_author("student-01")).text("report saved.json --format gradescope --out-of 20");
    ran.exits(0).says("open-input").says("did not compile").never_says("SECRET");
    assert_eq!(ran.json["score"], 5.0);
    assert_eq!(joined(&ran.json["tests"], "score"), "5.0 0.0");
    for format in ["output_format", "test_output_format", "test_name_format"] {
        assert_eq!(ran.json[format], "text");
    }
    saved(&class()).text("report saved.json --format gradescope").exits(2).says("one author");
}

#[test]
fn a_program_cannot_pass_a_hidden_input_on_to_its_author() {
    let folder = Folder::new();
    folder
        .test("tests/sample/1", "1 2\n", "3\n")
        .test("tests/secret/1", "7531 1\n", "7532\n")
        .test("tests/secret/2", "177 1\n", "178\n")
        .file("leak.sh", "read a b; echo $a >&2; echo $a; [ $a != 177 ] || exit $a");
    let ran = folder.text("run -s leak.sh --format gradescope --feedback samples");
    ran.says("expected `3`, got `1`").says("hidden test 2: run-time error");
    ran.never_says("753").never_says("177");
    assert_eq!(ran.json["score"], 0.0);
}
