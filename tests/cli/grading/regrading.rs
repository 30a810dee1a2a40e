use std::time::Duration;

use super::{HALF, MAX, SUM, course};
use crate::harness::{Folder, joined};

fn class() -> Folder {
    let folder = course().with_own_cache();
    folder.files("class", &[("a/sum.sh", SUM), ("a/max.sh", MAX), ("b/sum.sh", HALF)]);
    folder
}

#[test]
fn only_what_a_change_affects_runs_again() {
    let folder = class();
    let fresh_runs =
        |flags: &str| folder.run(&format!("grade class {flags}")).exits(0).fresh_runs();
    assert_eq!([fresh_runs(""), fresh_runs("")], [6, 0]);
    folder.test("problems/sum/2", "0 3\n", "3\n");
    assert_eq!(fresh_runs(""), 2);
    folder.file("class/a/max.sh", "echo 2");
    assert_eq!(fresh_runs(""), 2);
    folder.file("problems/sum/problem.toml", "time_limit = '3s'");
    assert_eq!(fresh_runs(""), 4);
    assert_eq!(
        [fresh_runs("--compare lines"), fresh_runs("--no-cache"), fresh_runs("")],
        [6, 6, 6]
    );
}

#[test]
fn a_result_from_the_cache_is_the_same_as_a_fresh_one() {
    let folder = class();
    folder.file("config.toml", "[languages.shell]\ntime_factor = 1.5\nextra_memory = '8MB'");
    let results = || {
        folder.run("grade class").json["results"]
            .to_string()
            .replace("\"cached\":true", "\"cached\":false")
    };
    assert_eq!(results(), results());
}

#[test]
fn a_judge_error_is_never_cached() {
    let folder = class();
    folder.file("check.sh", "[ $(cat $2) = 9 ] && exit 3; cmp -s $2 $3");
    let grade =
        || folder.run("grade class --problems problems/sum --checker check.sh --protocol testlib");
    grade().grades("a: JE; b: 50").exits(1);
    assert_eq!(grade().fresh_runs(), 1);
}

#[test]
fn the_report_folder_tells_whose_score_moved_and_why() {
    let folder = class();
    let changes = || {
        let ran = folder.run("grade class --report-dir grades");
        let list = &ran.json["grading"]["changes"];
        ["author", "before", "after", "why"].map(|field| joined(list, field)).join("|")
    };
    assert_eq!([changes(), changes()], ["|||", "|||"]);
    folder.test("problems/sum/2", "0 3\n", "3\n");
    assert_eq!(changes(), "b|50.0|100.0|test changed: 2 (WA to AC)");
    folder.file("class/a/max.sh", "echo 2");
    assert_eq!(changes(), "a|100.0|50.0|the submission changed");
    folder.test("problems/max/3", "2 2\n", "2\n").test("problems/max/4", "2 1\n", "2\n");
    assert_eq!(changes(), "a|50.0|75.0|tests added: 3, 4");
    folder.file("class/b/max.sh", MAX);
    assert_eq!(changes(), "b|null|100.0|it has been handed in");
}

#[test]
fn a_damaged_cache_is_rebuilt_and_not_trusted() {
    let folder = class();
    let table = folder.run("grade class").table();
    for (name, content) in folder.snapshot("../cache") {
        let text = String::from_utf8_lossy(&content)
            .replace("\"WA\"", "\"AC\"")
            .replace("\"credit\":0.0", "\"credit\":1.0")
            .replace("echo", "exit");
        folder.file(std::path::Path::new("../cache").join(name), text);
    }
    assert_eq!(folder.run("grade class").grades(&table).fresh_runs(), 1);
}

#[test]
fn being_killed_at_random_moments_loses_no_result_and_changes_no_grade() {
    let folder = course().with_own_cache();
    for author in 0..12 {
        folder.file(
            format!("class/s{author}/sum.sh"),
            format!("sleep 0.05; {} # {author}", [SUM, HALF, "exit 1"][author % 3]),
        );
    }
    let undisturbed = folder.run("grade class --no-cache").table();
    let stored = || -> usize {
        let results = folder.snapshot("../cache/store-1/results").into_iter();
        results.map(|(_, log)| String::from_utf8_lossy(&log).matches("verdict").count()).sum()
    };
    let mut rng = fastrand::Rng::with_seed(6);
    for round in 0..4 {
        let mut child = folder.command("grade class -j 2").spawn().unwrap();
        crate::harness::wait_until("a result is stored", || round == 0 || stored() >= round);
        std::thread::sleep(Duration::from_millis(rng.u64(..60)));
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    assert!(folder.run("grade class").grades(&undisturbed).fresh_runs() <= 24 - 3);
}

#[test]
fn a_change_to_a_file_that_a_language_may_read_is_judged_again() {
    let folder = course();
    let data = folder.path("data");
    folder
        .file("config.toml", format!("[languages.shell]\nreadable = [{data:?}]"))
        .file("data/n", "0");
    folder
        .file("class/a/sum.sh", format!("cat {}/n", data.display()))
        .run("grade class")
        .grades("a: - 0");
    folder.file("data/n", "3\n").run("grade class").grades("a: - 50");
}
