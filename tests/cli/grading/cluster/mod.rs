mod access;
mod lab;

use std::time::{Duration, Instant};

use rustix::process::Signal;
use serde_json::Value;

use self::lab::Lab;
use super::{HALF, MAX, SUM, course};
use crate::harness::{Folder, Ran, SUM_C};
use crate::kinds::communication::{MANAGER, ON_STDIO};

/// Twelve jobs that take a while.
fn slow_class() -> Lab {
    let folder = course();
    for author in 0..12 {
        folder.file(
            format!("class/s{author}/sum.sh"),
            format!("sleep 0.1; {} # {author}", [SUM, HALF, "exit 1"][author % 3]),
        );
    }
    Lab::new(folder, "")
}

/// All that must not depend on where a submission was judged.
fn verdicts(ran: &Ran) -> Vec<String> {
    let of_case = |case: &Value| format!("{} {} {}", case["test"], case["verdict"], case["credit"]);
    let of_result = |result: &Value| {
        let cases: Vec<String> = result["cases"].as_array().unwrap().iter().map(of_case).collect();
        format!(
            "{:?} {cases:?}",
            ["author", "problem", "language", "verdict", "score", "groups", "limits"]
                .map(|field| result[field].to_string())
        )
    };
    ran.json["results"]
        .as_array()
        .unwrap_or_else(|| panic!("{}", ran.stderr))
        .iter()
        .map(of_result)
        .collect()
}

#[track_caller]
fn assert_as_local(lab: &Lab, line: &str, remote: &Ran) {
    let local = lab.folder.run(line);
    assert_eq!(verdicts(remote), verdicts(&local), "{}", remote.stdout);
    for part in ["similarity", "comparisons", "standings"] {
        assert_eq!(remote.json[part], local.json[part]);
    }
    assert_eq!(lab.streams(""), [] as [u64; 0], "a finished run leaves nothing behind");
}

fn machines(ran: &Ran) -> std::collections::BTreeSet<&str> {
    ran.json["results"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|result| result["machine"]["name"].as_str())
        .collect()
}

#[test]
fn three_workers_judge_checkers_interaction_and_groups_as_one_machine_does() {
    needs!("nats-server", "g++", "python3");
    let lab = Lab::new(Folder::new(), "");
    let _workers = ["one", "two", "three"].map(|name| lab.worker(name, ""));
    let root = env!("CARGO_MANIFEST_DIR");
    let line = format!("grade {root}/examples/class --problems {root}/problems");
    let ran = lab.start(&line).finish();
    assert_as_local(&lab, &line, ran.exits(0).finds("identical-submissions"));
    assert!(
        !machines(&ran).is_empty() && machines(&ran).is_subset(&["one", "two", "three"].into())
    );
    assert!(ran.json["results"][0]["machine"]["compiler"].as_str().unwrap().contains("Python"));
}

#[test]
fn a_worker_judges_outputs_and_talks_to_a_manager() {
    needs!("nats-server");
    let folder = Folder::new();
    let settings =
        "task = 'communication'\nmanager = 'manager.sh'\nprocesses = 2\nmanager_io = 'stdio'";
    folder.file("problems/relay/problem.toml", settings).file("problems/relay/1.in", "41\n");
    folder.file("problems/relay/manager.sh", MANAGER).file("class/a/relay.sh", ON_STDIO);
    folder.file("problems/show/problem.toml", "task = 'output-only'").test(
        "problems/show/1",
        "",
        "7",
    );
    folder.file("class/a/show/1.out", "7").file("class/b/show/1.out", "8");
    let lab = Lab::new(folder, "");
    let _worker = lab.worker("one", "");
    assert_as_local(
        &lab,
        "grade class",
        lab.start("grade class").finish().gets("AC AC MISSING WA"),
    );
}

#[test]
fn an_assignments_settings_travel_with_the_job() {
    needs!("nats-server");
    let settings = "extract = '(\\d+) in all'\nexit_code = 'ignore'\nfiles = ['base.txt']\n\
                    points = 30\ndriver = 'main.sh'\ncompare = 'ending'";
    let folder = Folder::new();
    folder
        .file("problems/sum/problem.toml", settings)
        .file("problems/sum/base.txt", "100")
        .file(
            "problems/sum/main.sh",
            r#". "${0%/*}/solution.sh"; add $1 $(cat base.txt own.txt); exit 4"#,
        )
        .test("problems/sum/tests/1", "", "111 in all\n")
        .file("problems/sum/tests/1.args", "1")
        .file("problems/sum/tests/1.files/own.txt", "\n10")
        .file("class/a/mine.sh", "add() { echo 0 in all, then $(($1 + $2 + $3)) in all.; }")
        .file("class/b/sum.sh", "add() { echo 110 in all; }");
    let lab = Lab::new(folder, "");
    let _worker = lab.worker("one", "");
    assert_as_local(&lab, "grade class", lab.start("grade class").finish().grades("a: 30; b: 0"));
}

#[test]
fn an_appeal_gets_every_failure_in_full_from_a_worker() {
    needs!("nats-server");
    let folder = Folder::new();
    for number in 0..40 {
        folder.test(&format!("problems/sum/t{number}"), format!("{number} 700\n"), "1\n");
    }
    folder.file("class/a/sum.sh", SUM).file("class/b/sum.sh", HALF);
    let lab = Lab::new(folder, "");
    let _worker = lab.worker("one", "");
    lab.start("grade class --author a").finish().exits(0).says("39 700");
}

#[test]
fn the_coordinators_settings_travel_with_the_job() {
    needs!("nats-server", "gcc");
    let folder = course();
    folder
        .file("config.toml", "[languages.c]\ntime_factor = 3\n[defaults]\ninclude_dirs = ['lib']")
        .file("lib/all.h", SUM_C);
    folder
        .file(
            "problems/max/problem.toml",
            "input_file = 'in'\noutput_file = 'out'\nchecker = 'ncmp'",
        )
        .test("problems/max/3", "", "0");
    folder.files(
        "class",
        &[
            ("a/sum.c", "#include <all.h>"),
            ("a/max.sh", &format!("exec <in >out; {MAX}")),
            ("b/sum.c", "nonsense"),
        ],
    );
    let lab = Lab::new(folder, "");
    let _worker = lab.worker("one", "");
    assert_as_local(
        &lab,
        "grade class",
        lab.start("grade class").finish().grades("a: 100 100; b: - CE"),
    );
    lab.folder.file("config.toml", "[languages.shell]\nchildren = false").file("few/a/max.sh", MAX);
    lab.start("grade few --wait 3s")
        .finish()
        .grades("a: JE -")
        .says("give it the same config.toml");
    lab.start("grade class --readable lib").finish().says("takes no path").exits(2);
}

#[test]
fn a_killed_workers_job_goes_to_another_and_a_long_job_keeps_its_claim() {
    needs!("nats-server");
    let lab = Lab::new(course(), "");
    // Longer than a claim lasts unrenewed.
    lab.folder.file("class/a/sum.sh", format!("sleep 5; {SUM}"));
    let first = lab.worker("first", "");
    let grading = lab.start("grade class -t 10");
    lab.wait_for("first", "judging sum");
    let _others = ["second", "third"].map(|name| lab.worker(name, ""));
    drop(first);
    let ran = grading.finish();
    assert_eq!(ran.grades("a: - 100").exits(0).fresh_runs(), 2);
    assert_eq!((lab.log("second") + &lab.log("third")).matches("judging sum").count(), 1);
}

#[test]
fn a_result_that_arrives_twice_counts_once_and_workers_may_leave() {
    needs!("nats-server");
    let lab = slow_class();
    let gate = lab.folder.path("gate");
    let waits = format!("until [ -e {} ]; do sleep 0.05; done; {MAX}", gate.display());
    lab.folder.file("class/a/max.sh", waits);
    let (line, unconfined) = ("grade class -t 30 --sandbox off", "--sandbox off");
    let (sleeper, grading) = (lab.worker("sleeper", unconfined), lab.start(line));
    lab.wait_for("sleeper", "judging max");
    sleeper.signal(Signal::STOP);
    lab.folder.file("gate", "");
    let leaver = lab.worker("leaver", unconfined);
    lab.wait_for("leaver", "judging max");
    sleeper.signal(Signal::CONT);
    leaver.signal(Signal::INT);
    leaver.finish().exits(130);
    assert_as_local(&lab, line, grading.finish().exits(0));
}

#[test]
fn the_server_may_be_killed_and_started_again() {
    needs!("nats-server");
    let mut lab = slow_class();
    let (_worker, grading) = (lab.worker("one", ""), lab.start("grade class"));
    lab.wait_for_results(3);
    lab.restart_server();
    assert_as_local(&lab, "grade class", grading.finish().exits(0));
}

#[test]
fn a_coordinator_that_is_killed_goes_on_with_the_finished_work() {
    needs!("nats-server");
    let lab = slow_class();
    let (early, grading) = (lab.worker("early", ""), lab.start("grade class"));
    lab.wait_for_results(3);
    drop((grading, early));
    // The late worker has work to do, however far the early one got.
    lab.folder.file("class/s0/max.sh", MAX);
    let _late = lab.worker("late", "");
    let ran = lab.start("grade class").finish();
    assert_as_local(&lab, "grade class", ran.exits(0));
    assert_eq!(machines(&ran), ["early", "late"].into());
}

#[test]
fn two_gradings_share_a_server() {
    needs!("nats-server");
    let lab = slow_class();
    lab.folder.files("other", &[("a/max.sh", MAX), ("b/sum.sh", HALF)]);
    let gradings = ["grade class", "grade other"].map(|line| lab.start(line));
    crate::harness::wait_until("both are queued", || lab.streams("jobs").len() == 2);
    let _worker = lab.worker("one", "");
    let [class, other] = gradings.map(lab::Process::finish);
    assert_as_local(&lab, "grade class", &class);
    assert_as_local(&lab, "grade other", &other);
}

#[test]
fn a_test_of_100_mb_gets_through() {
    needs!("nats-server");
    let lab = Lab::new(Folder::new(), "");
    lab.folder.test("problems/big/1", "1234567 \n".repeat(11_700_000), "11700000\n");
    lab.folder.files("class", &[("a.sh", "wc -l"), ("b.sh", "echo 1")]);
    let _worker = lab.worker("one", "");
    assert_as_local(&lab, "grade class", lab.start("grade class").finish().grades("a: 100; b: 0"));
}

#[test]
fn a_result_larger_than_the_servers_messages_gets_through() {
    needs!("nats-server");
    let lab = Lab::new(course(), "max_payload: 8192");
    for test in 0..60 {
        lab.folder.test(
            &format!("problems/sum/more{test}"),
            format!("{test} 0{}\n", " ".repeat(9000)),
            format!("{test}\n"),
        );
    }
    lab.folder.file("class/a/sum.sh", SUM);
    let _worker = lab.worker("one", "");
    lab.start("grade class").finish().grades("a: - 100");
}

#[test]
fn a_job_that_keeps_ending_workers_is_a_judge_error() {
    needs!("nats-server");
    let lab = Lab::new(course(), "");
    lab.folder.file("class/a/sum.sh", "sleep 20");
    let grading = lab.start("grade class -t 20");
    for name in ["one", "two", "three"] {
        let _doomed = lab.worker(name, "");
        lab.wait_for(name, "judging sum");
    }
    let _survivor = lab.worker("four", "");
    grading.finish().grades("a: - JE").says("3 workers took this job").exits(1);
}

#[test]
fn a_job_that_no_worker_can_take_is_named_and_fails_in_the_end() {
    needs!("nats-server");
    let lab = Lab::new(course(), "");
    let ghost = "[languages.ghost]\nextensions = ['gh']\nrun = 'no-such-tool {source}'";
    lab.folder
        .file("config.toml", ghost)
        .file("../one/config.toml", ghost)
        .files("class", &[("a/sum.gh", ""), ("b/sum.sh", SUM)]);
    lab.start("grade class --wait 3s")
        .finish()
        .grades("a: - JE; b: - JE")
        .says("none is connected; start `gradebench worker");
    let _worker = lab.worker("one", "");
    let start = Instant::now();
    let ran = lab.start("grade class --wait 4s").finish();
    ran.grades("a: - JE; b: - 100").exits(1);
    assert!(
        ran.stderr.contains("no worker can take jobs in ghost (one: ")
            && ran.stderr.contains("no-such-tool"),
        "{}",
        ran.stderr
    );
    assert!(start.elapsed() >= Duration::from_secs(4));
}

#[test]
fn different_compilers_are_warned_of() {
    needs!("nats-server");
    let lab = slow_class();
    lab.folder.file("../odd/config.toml", "[languages.shell]\nversion = 'echo bash 0.1'");
    let _workers = ["odd", "usual"].map(|name| lab.worker(name, ""));
    lab.start("grade class")
        .finish()
        .finds("no-submissions mixed-machines")
        .says("bash 0.1 on odd")
        .exits(0);
}

#[test]
fn the_commands_in_the_docs_work() {
    needs!("nats-server");
    let lab = Lab::new(crate::docs::zipped_class(), "");
    let script = crate::docs::blocks("docs/cluster.md", &["sh"]).pop().unwrap();
    let lines = script.lines().filter_map(|line| line.strip_prefix("gradebench "));
    let [worker, grade] =
        &lines.map(|line| line.replace("nats://host", &lab.url())).collect::<Vec<_>>()[..]
    else {
        panic!("the page has changed")
    };
    let _worker = lab.spawn(worker);
    lab.folder.run(grade).grades("a: 100 100; b: - 50").exits(0);
}
