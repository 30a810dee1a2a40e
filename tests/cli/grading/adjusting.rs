//! The teacher's last word: adjustments and lateness.

use super::{HALF, MAX, SUM, course};
use crate::harness::Folder;

const GRADE: &str = "grade class --roster roster.csv --report-dir g";

/// Ann has 100 and 100, Bob 0 and 50, and Cy sent nothing.
fn class() -> Folder {
    let folder = course();
    folder
        .files("class", &[("ann/sum.sh", SUM), ("ann/max.sh", MAX), ("bob/sum.sh", HALF)])
        .file("class/bob/max.sh", "echo")
        .file("roster.csv", "name,id\nAnn,001\nBob,002\nCy,003\n");
    folder
}

#[test]
fn adjustments_reach_every_report_beside_the_tests_own_score() {
    let folder = class();
    folder.file(
        "g/adjustments.csv",
        "author,problem,score,bonus,comment\nBob,sum,80,,a fair reading\n2,sum,,5,\n\
         Ann,,,-10,no comments in the code\nCy,max,40,,shown in class\n",
    );
    let ran = folder.run(GRADE);
    ran.exits(0).results("score", "100.0 100.0 0.0 85.0 40.0 null");
    ran.results("raw_score", "100.0 100.0 0.0 50.0 null null").finds("");
    let files = ["grades.csv", "canvas.csv", "feedback/Bob_002.txt", "feedback/Ann_001.txt"];
    let reports = files.map(|file| folder.read(&format!("g/{file}"))).join("\n");
    insta::assert_snapshot!("adjusted", reports.replace(['\r', '\u{feff}'], ""));
    folder
        .text("report g")
        .says("Bob, sum: the tests gave 50, set to 80 by the teacher (a fair reading), +5");
    folder.text("report g --format moodle").says("\n,Ann,001,,,190,200,");
}

#[test]
fn report_applies_a_changed_file_and_taking_a_row_out_undoes_it() {
    let folder = class();
    folder.also_run(GRADE).file("g/adjustments.csv", "author,problem,bonus\nBob,sum,20\n");
    std::fs::remove_dir_all(folder.path("class")).unwrap();
    folder.text("report g").says("add --report-dir g");
    for _ in 0..2 {
        folder
            .run("report g --report-dir g")
            .grades("Ann (001): 100 100; Bob (002): 0 70; Cy (003): - -");
    }
    folder.file("g/adjustments.csv", "author,problem,bonus\n");
    folder.text("report g --report-dir g").says("Bob (002), sum: 70 → 50  an adjustment");
}

#[test]
fn a_regrade_keeps_the_rules_that_flags_gave_even_when_the_file_is_gone() {
    let folder = class();
    folder.file("mine.csv", "author,problem,score\nBob,max,30\n");
    folder.also_run(&format!("{GRADE} --adjust mine.csv"));
    folder.file("mine.csv", "author,problem,score\nBob,max,35\n");
    folder.run(GRADE).says("\"score\": 35.0").finds("");
    std::fs::remove_file(folder.path("mine.csv")).unwrap();
    folder.run(GRADE).says("\"score\": 35.0").finds("adjustment").says("is gone");
}

#[test]
fn the_file_reads_the_same_however_a_spreadsheet_saved_it() {
    let folder = class();
    folder.also_run(GRADE);
    for form in [
        "Week 3;;\r\n;;\r\n Student ID ;Problem;Bonus\r\n2;SUM;+7,5\r\n;;\r\n",
        "\u{feff}bonus\tproblem\tauthor\n7.50\tsum\tBob (002)",
        "name,id,problem,bonus,comment\nRobert,=\"002\",sum,\"7,5\",\"two\nlines\"\n",
    ] {
        folder.file("g/adjustments.csv", form).run("report g").exits(0).says("\"score\": 57.5");
    }
}

#[test]
fn a_row_that_cannot_be_applied_is_an_error_with_its_line_and_no_report_changes() {
    let folder = class();
    let before = folder.also_run(GRADE).read("g/canvas.csv");
    for (rows, fault) in [
        (
            "\nBobb,sum,1,,",
            "adjustments.csv:3: `Bobb` is no author's name or id; the nearest is `Bob`",
        ),
        ("Bob,summ,1,,", "adjustments.csv:2: `summ` is none of the problems"),
        ("Bob,sum,1,,\n002,sum,2,,", "adjustments.csv:3: 002 has a score for this on line 2 too"),
        ("Bob,sum,80%,,", "adjustments.csv:2: `80%` is not a plain number"),
        ("Bob,sum,,\"1,000\",", "adjustments.csv:2: `1,000` is not a plain number"),
        (",sum,1,,", "adjustments.csv:2: names no author"),
        (
            "Bob,,,,3/4/2026",
            "adjustments.csv:2: the deadline `3/4/2026` may be 2026-04-03 or 2026-03-04",
        ),
    ] {
        folder.file("g/adjustments.csv", format!("author,problem,score,bonus,deadline\n{rows}\n"));
        folder.text("report g --report-dir g").exits(2).says(fault);
    }
    folder.file("g/adjustments.csv", "author,bonus\nDee,1\n").text(GRADE).exits(2).says("`Dee`");
    assert_eq!(folder.read("g/canvas.csv"), before);
    folder
        .file("g/adjustments.csv", "author,bonsu\nBob,1\n")
        .text("report g")
        .says("(`bonsu`) is not read");
}

#[test]
fn a_score_of_the_teachers_makes_a_judge_error_final_and_a_bonus_does_not() {
    let folder = class();
    folder
        .file("problems/max/problem.toml", "checker = 'check.sh'")
        .file("problems/max/check.sh", "exit 9");
    folder.file("g/adjustments.csv", "author,problem,score,bonus\nAnn,max,90,\nBob,max,,5\n");
    folder.text(GRADE).exits(1);
    assert!(folder.read("g/canvas.csv").ends_with("200\r\nAnn,,001,,,190\r\n"));
}

#[test]
fn each_day_begun_costs_its_share_unless_there_is_an_extension() {
    let folder = course();
    let names = ["a", "b", "c", "d", "e"];
    names
        .iter()
        .for_each(|name| _ = folder.file(format!("class/{name}.sh"), format!("{SUM} # {name}")));
    folder.file(
        "roster.csv",
        "name,Submitted\na,2026-03-01 23:59:30\nb,2026-03-02 00:01\nc,\"Tuesday, 3 March 2026, 9:00 AM\"\n\
         d,2026-03-04 12:00\ne,\n",
    );
    folder.file("g/adjustments.csv", "author,deadline\nd,4 March 2026\n");
    let grade = format!("{GRADE} --problems problems/sum");
    let ran = folder.run(&format!("{grade} --deadline 2026-03-01 --late-penalty 10"));
    ran.grades("a: 100; b: 90; c: 80; d: 100; e: 100")
        .finds("lateness")
        .says("taken as on time, for e");
    assert!(folder.read("g/grades.csv").contains(",c,,80,80,2 days late,2026-03-03 09:00,100,"));
    assert!(
        folder.read("g/feedback/c.txt").contains("-20 for lateness (2 days late, at 10% a day)")
    );
    folder.run(&grade).grades("a: 100; b: 90; c: 80; d: 100; e: 100");
    folder.run("report g --late-penalty 60").grades("a: 100; b: 40; c: 0; d: 100; e: 100");
    folder
        .run("report g --deadline none")
        .grades("a: 100; b: 100; c: 100; d: 100; e: 100")
        .finds("");
    folder
        .file("roster.csv", "name,submitted\na,yesterday\n")
        .text(&grade)
        .exits(2)
        .says("roster.csv:2: `yesterday`");
}

#[test]
fn where_a_site_only_says_late_one_day_is_assumed_and_that_is_said() {
    let folder = course();
    folder.files("class", &[("ann_101_9001_sum.sh", SUM), ("bob_LATE_102_9002_sum.sh", HALF)]);
    let grade = "grade class --problems problems/sum --late-penalty 10";
    folder
        .run(grade)
        .grades("ann (101): 100; bob (102): 45")
        .says("not final for bob (102)")
        .says("one day was assumed")
        .exits(1);
    folder.file("more.csv", "author,deadline\n102,2026-03-05\n");
    let ran = folder.run(&format!("{grade} --adjust more.csv"));
    ran.grades("ann (101): 100; bob (102): 50").says("the extension was assumed to cover it");
}

#[test]
fn the_best_attempt_is_the_best_after_its_penalty() {
    let folder = course();
    folder.file("class/Lab_ann_attempt_2026-03-01-10-00-00_sum.sh", HALF);
    folder.file("class/Lab_ann_attempt_2026-03-03-10-00-00_sum.sh", SUM);
    let grade =
        "grade class --problems problems/sum --attempt best --deadline 2026-03-01 --late-penalty";
    folder.run(&format!("{grade} 10")).grades("ann (ann): 80");
    folder.run(&format!("{grade} 30")).grades("ann (ann): 50");
}
