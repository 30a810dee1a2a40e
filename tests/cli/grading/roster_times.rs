//! A roster has one time for each author, and an author may hand in several times.

use super::{HALF, SUM, course};
use crate::harness::Folder;

const ON_TIME: &str = "name,submitted\ns1,2026-03-01 10:00\n";
const A_WEEK_LATE: &str = "name,submitted\ns1,2026-03-08 10:00\n";

/// The first upload is on time, and earns 50.
fn graded_once() -> Folder {
    let folder = course();
    std::fs::remove_dir_all(folder.path("problems/max")).unwrap();
    folder.file("class/s1/sum.sh", HALF).file("roster.csv", ON_TIME);
    let flags = "--roster roster.csv --deadline 2026-03-01 --late-penalty 10 --report-dir g";
    folder.run(&format!("grade class {flags}")).exits(0).grades("s1: 50");
    folder
}

#[test]
fn a_late_upload_never_lowers_what_was_earned_on_time() {
    for (path, line) in [
        ("late/s1/sum.sh", "regrade g late"),
        ("class/s1/sum.sh", "regrade g"),
        ("class/s1/sum_v2.sh", "regrade g"),
    ] {
        for text in [SUM, HALF] {
            let folder = graded_once();
            folder.file(path, text).file("roster.csv", A_WEEK_LATE);
            for line in [line, "regrade g", "report g"] {
                folder.run(line).exits(0).grades("s1: 50");
            }
        }
    }
}

#[test]
fn a_late_upload_counts_if_it_earns_more() {
    let folder = graded_once();
    folder.file("class/s1/sum.sh", SUM).file("roster.csv", "name,submitted\ns1,2026-03-02 10:00\n");
    folder.run("regrade g").exits(0).grades("s1: 90").never_says("first time");
}

#[test]
fn new_work_under_the_old_time_is_not_final_until_the_roster_has_its_time() {
    let folder = graded_once();
    folder.file("late/s1/sum.sh", SUM);
    for line in ["regrade g late", "regrade g"] {
        folder.run(line).exits(1).says("not-final").says("the author's earlier work");
    }
    folder.file("roster.csv", "name,submitted\ns1,2026-03-03 10:00\n");
    folder.run("regrade g").exits(0).grades("s1: 80");
}

#[test]
fn a_newer_roster_alone_makes_no_work_late_and_an_earlier_time_corrects_it() {
    let folder = graded_once();
    folder.file("roster.csv", A_WEEK_LATE);
    folder.run("regrade g").exits(0).grades("s1: 50").says("the first time was kept");
    folder.file("roster.csv", "name,submitted\ns1,2026-02-20 10:00\n");
    let ran = folder.run("regrade g --deadline 2026-02-21");
    ran.exits(0).grades("s1: 50").never_says("was kept");
}
