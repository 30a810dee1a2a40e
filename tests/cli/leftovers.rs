//! No process, mount or file outlives a run, however it ends.

use std::fs;
use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

use crate::harness::{Folder, Ran, wait_until};

const TIERS: [&str; 4] = ["", "namespaces", "namespaces,landlock,seccomp", "linux"];

/// A `sleep` that can be told from every other.
struct Sleep(String);

impl Sleep {
    fn new() -> Self {
        Self(format!("90.{}", fastrand::u32(..)))
    }

    fn count(&self) -> usize {
        let wanted = format!("sleep\0{}\0", self.0).into_bytes();
        let processes = fs::read_dir("/proc").unwrap().flatten();
        processes
            .filter(|process| {
                fs::read(process.path().join("cmdline")).is_ok_and(|line| line == wanted)
            })
            .count()
    }
}

/// Starts a run whose first test passes and whose second hangs, with a child, and a file written.
fn hanging_run(tier: &str, sleep: &Sleep) -> (Folder, Child) {
    let folder = Folder::new().with_variable("GRADEBENCH_DISABLE", tier);
    let hang = format!("touch litter; sleep {0} & sleep {0}", sleep.0);
    folder
        .test("1", "echo 3", "3")
        .test("2", hang, "3")
        .test("3", "echo 3", "3")
        .file("obey.sh", "bash");
    let child = folder.command("run --format json -j 1 -t 60").spawn().unwrap();
    wait_until("both sleep", || sleep.count() == 2);
    (folder, child)
}

#[test]
fn children_and_daemons_end_with_the_run() {
    for tier in TIERS {
        let sleep = Sleep::new();
        let daemon = if tier == "linux" { "" } else { "setsid" };
        let source = format!("sleep {0} & ({daemon} sleep {0} &); sleep 0.2; echo 3", sleep.0);
        Folder::with_sum()
            .with_variable("GRADEBENCH_DISABLE", tier)
            .judge("parent.sh", &source, "")
            .gets("AC");
        wait_until("none is left", || sleep.count() == 0);
    }
}

#[test]
fn ctrl_c_ends_every_process_and_still_prints_what_was_finished() {
    for tier in TIERS {
        let sleep = Sleep::new();
        let (folder, child) = hanging_run(tier, &sleep);
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        let ran = Ran::from(child.wait_with_output().unwrap());
        ran.exits(130).cases("verdict", "AC SK SK").gets("SK").results("score", "null");
        assert_eq!(ran.json["ok"], false);
        wait_until("none is left", || sleep.count() == 0);
        assert_eq!(folder.snapshot("../tmp"), []);
    }
}

#[test]
fn after_kill_9_no_process_or_mount_is_left_and_the_next_start_removes_the_files() {
    for tier in TIERS {
        let sleep = Sleep::new();
        let (folder, mut child) = hanging_run(tier, &sleep);
        child.kill().unwrap();
        child.wait().unwrap();
        wait_until("none is left", || sleep.count() == 0);
        assert!(!fs::read_to_string("/proc/self/mountinfo").unwrap().contains(" /scratch "));
        assert!(tier.is_empty() || !folder.snapshot("../tmp").is_empty());
        folder.run("run --test 1").exits(0);
        assert_eq!(folder.snapshot("../tmp"), []);
    }
}

#[test]
fn two_signals_in_quick_succession_count_as_one() {
    let sleep = Sleep::new();
    let (_folder, child) = hanging_run("", &sleep);
    for _ in 0..2 {
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        std::thread::sleep(std::time::Duration::from_micros(500));
    }
    Ran::from(child.wait_with_output().unwrap()).cases("verdict", "AC SK SK");
}

#[test]
fn a_solution_that_an_interrupt_kept_from_running_is_not_as_expected() {
    let (folder, sleep) = (Folder::with_sum(), Sleep::new());
    folder.file("solutions/wrong_answer/a.sh", format!("sleep {}; true", sleep.0));
    folder.file("solutions/wrong_answer/b.sh", "echo 3").file("problem.toml", "time_limit = 60");
    let child = folder.command("run --all --format json -j 1").spawn().unwrap();
    wait_until("the first sleeps", || sleep.count() == 1);
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    Ran::from(child.wait_with_output().unwrap()).results("as_expected", "false false");
}
