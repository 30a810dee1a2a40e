use serde_json::json;

use super::{HOSTILE, class, class_of, lone_author, rendered, saved};

#[test]
fn a_class_is_ranked_and_what_needs_a_person_follows() {
    let mut report = class();
    report["summary"] = "9 runs from the cache".into();
    report["results"][2]["handed_in"]["late"] = true.into();
    report["grading"]["changes"] = json!([
        {"author": "twin", "author_id": "1", "problem": "maze", "before": 100.0, "after": 50.0, "why": "a test changed"}
    ]);
    let expected = "\
2 problems, 4 tests (plain layout)
6 authors in week-1.zip (a folder for each author)

#  author      sum     maze     total
               100     100        200
1  student-01  100     100        200
2  twin (1)    100      50 TLE    150
2  学生\u{3000}二     50 WA  100        150  late
   student-05  100      JE      100+?
4  twin (2)     CE       0 WA       0
   student-06    -       -          -

- missing   CE did not compile   JE judge error   +? not final

1 score moved
  twin (1), maze: 100 → 50  a test changed

error: maze: judge error, so no grade yet for student-05: test SECRET-name: SECRET-message

ok: 4 authors graded, 1 sent nothing, 1 not final; 9 runs from the cache; 1 error
add --report-dir DIR for a page, spreadsheets and each author's feedback
";
    assert_eq!(rendered(&report, ""), expected);
}

#[test]
fn long_names_and_many_problems_fit_the_width_and_lose_no_score() {
    let scores: Vec<_> = (0..30).map(|index| ("WA", f64::from(index) + 0.25)).collect();
    let shown = rendered(&class_of(&[(&"学生".repeat(60), None, scores)]), "");
    assert!(shown.lines().all(|line| console::measure_text_width(line) <= 120), "{shown}");
    assert!((0..30).all(|index| shown.contains(&format!(" {index}.25 "))), "{shown}");
}

#[test]
fn thirds_add_up_to_a_whole_and_tie_with_it() {
    let thirds = vec![("WA", 100.0 / 3.0); 6];
    let whole = [vec![("AC", 100.0); 2], vec![("WA", 0.0); 4]].concat();
    let csv = rendered(&class_of(&[("a", None, thirds), ("b", None, whole)]), "--format csv");
    assert!(
        csv.lines().skip(1).all(|line| line.starts_with("1,") && line.ends_with(",200,")),
        "{csv}"
    );
}

#[test]
fn a_test_that_everybody_fails_is_pointed_out() {
    let mut report = class_of(&[("a", None, vec![("WA", 0.0)]), ("b", None, vec![("TLE", 0.0)])]);
    report["results"][0]["cases"][0]["verdict"] = "AC".into();
    assert!(rendered(&report, "").contains("warning: sum: everybody fails test SECRET-name;"));
}

#[test]
fn a_dry_run_shows_every_file_and_writes_no_report() {
    let mut report = lone_author("student-01");
    report["results"] = json!([]);
    report["grading"]["dry_run"] = true.into();
    report["grading"]["files"] = json!([
        {"path": "student-01/sum.c", "author": "student-01", "problem": "sum", "graded": true},
        {"path": "notes.pdf", "graded": false, "reason": "it is no source file"},
    ]);
    let folder = saved(&report);
    (folder.text("report saved.json --report-dir out").exits(0))
        .says("student-01\n  sum   student-01/sum.c\n  maze  missing\n\nnot graded\n  notes.pdf  it is no source file\n")
        .says("1 of 2 files would be graded");
    assert!(!folder.path("out").exists());
    folder.text("report saved.json -o grades.csv").exits(2).says("a dry run has no grades");
}

#[test]
fn no_text_of_a_report_reaches_the_terminal_as_an_escape_sequence() {
    let mut report = lone_author(HOSTILE);
    report["summary"] = HOSTILE.into();
    report["problems"][0]["layout"] = HOSTILE.into();
    report["results"][1]["message"] = HOSTILE.into();
    report["findings"] = json!([{"code": "not-in-roster", "severity": "warning", "path": HOSTILE, "message": HOSTILE}]);
    report["grading"]["submissions"] = HOSTILE.into();
    report["grading"]["files"] = json!([{"path": HOSTILE, "graded": false, "reason": HOSTILE}]);
    report["grading"]["changes"] = json!([{"author": HOSTILE, "problem": HOSTILE, "why": HOSTILE}]);
    for is_dry in [false, true] {
        report["grading"]["dry_run"] = is_dry.into();
        saved(&report).text("report saved.json -v").exits(0).says(r"\x1b[2J").never_says("\x1b");
    }
}
