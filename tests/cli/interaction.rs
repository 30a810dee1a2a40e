use crate::harness::{Folder, Ran, c};

/// Tells the input's number, and wants it back doubled.
fn doubler(accept: u8, reject: u8) -> String {
    format!(
        "read n < $1; echo $n; read -r reply; test \"$reply\" = $((2 * n)) && exit {accept}; exit {reject}"
    )
}

fn talk(interactor: &str, solution: &str, flags: &str) -> Ran {
    let folder = Folder::new();
    folder
        .file("tests/1.in", "21\n")
        .file("problem.toml", "checker_time_limit = 2")
        .file("interactor.sh", interactor);
    folder.judge("solution.sh", solution, &format!("--interactor interactor.sh -t 0.5 {flags}"))
}

fn in_both_protocols(solution: &str, verdict: &str) -> Ran {
    talk(&doubler(42, 43), solution, "--protocol kattis -v").gets(verdict);
    let ran = talk(&doubler(0, 1), solution, "--protocol testlib");
    ran.gets(verdict);
    ran
}

#[test]
fn the_interactor_gives_the_verdict_and_needs_no_answer_file() {
    in_both_protocols("read n; echo $((2 * n))", "AC").finds("").exits(0);
    in_both_protocols("read n < /dev/stdin; echo $((2 * n)) > /dev/stdout", "AC");
    in_both_protocols("read n; echo $n", "WA");
}

#[test]
fn a_program_that_exits_before_the_interactor_writes_gets_the_interactors_verdict() {
    let slow = |exit: u8| format!("sleep 0.3; head -c 2000000 /dev/zero || exit 9; exit {exit}");
    talk(&slow(43), "", "--protocol kattis").gets("WA");
    talk(&slow(42), "", "--protocol kattis -v").gets("AC");
}

#[test]
fn a_thread_that_dies_after_a_wrong_reply_leaves_the_wrong_answer() {
    needs!("python3");
    let folder = Folder::new();
    folder.file("tests/1.in", "21\n").file("interactor.sh", doubler(42, 43));
    let source = "import threading\ndef go(): print(input(), flush=True); input()\n\
                  threading.Thread(target=go).start()";
    for verbose in ["", "-v"] {
        let flags = format!("--interactor interactor.sh --protocol kattis {verbose}");
        folder.judge("a.py", source, &flags).gets("WA");
    }
}

#[test]
fn an_interactor_may_close_its_output_to_end_the_programs_input() {
    let closing = "seq 3; exec >&-; read -r reply; test \"$reply\" = 3 && exit 42; exit 43";
    talk(closing, "wc -l", "--protocol kattis").gets("AC");
    talk(closing, "wc -c", "--protocol kattis -v").gets("WA");
    talk(closing, "cat >&2; exit 1", "--protocol kattis").gets("RE");
}

#[test]
fn a_rejection_comes_before_what_the_program_does_next() {
    in_both_protocols("read n; echo no; read more || exit 1", "WA");
    in_both_protocols("read n; echo no; yes", "WA");
    in_both_protocols("read n; echo no; while :; do :; done", "WA");
    in_both_protocols("read n; echo no; kill -SEGV $$", "WA");
}

#[test]
fn a_failure_comes_before_the_interactors_complaint_about_it() {
    in_both_protocols("read n; exit 1", "RE");
    in_both_protocols("read n; while :; do :; done", "TLE");
    talk("read reply || kill -ABRT $$", "exit 1", "--protocol kattis").gets("RE");
}

#[test]
fn a_failure_after_the_interactor_accepted_still_counts() {
    in_both_protocols("read n; echo $((2 * n)); cat; exit 1", "RE");
    in_both_protocols("read n; echo $((2 * n)); yes", "TLE");
}

#[test]
fn both_sides_waiting_ends_at_the_wall_limit_with_a_hint() {
    in_both_protocols("read n; read more", "TLE").says("flush the output");
    talk("yes", "yes", "--protocol kattis").gets("JE");
}

#[test]
fn an_interactor_that_crashes_or_hangs_is_je() {
    talk("kill -SEGV $$", "read n || exit 1", "--protocol testlib")
        .gets("JE")
        .says("the interactor was killed by SIGSEGV");
    talk("sleep 60", "read n", "--protocol kattis").gets("JE").says("the interactor hung");
}

#[test]
fn verbose_shows_the_transcript() {
    let folder = Folder::new();
    folder
        .file("1.in", "21\n")
        .file("interactor.sh", doubler(0, 1))
        .file("double.sh", "read n; echo $((2 * n))");
    folder
        .text("run --interactor interactor.sh --protocol testlib -v")
        .says("< 21\n          > 42\n")
        .exits(0);
}

#[test]
fn a_testlib_checker_reads_what_the_interactor_wrote() {
    let folder = Folder::new();
    folder.test("1", "", "2 queries").file("interactor.sh", "echo $(wc -l) queries > $2");
    let flags = "--interactor interactor.sh --protocol testlib --checker wcmp";
    folder.judge("a.sh", "echo a; echo b", flags).gets("AC");
    folder.judge("a.sh", "echo a", flags).gets("WA").says("expected `2`, got `1`");
}

#[test]
fn a_program_that_never_reads_the_replies_is_not_told_to_flush() {
    talk(
        "while read -r q; do echo 'no, try another one'; done; exit 43",
        "yes '?123456789'",
        "--protocol kattis",
    )
    .gets("TLE")
    .says("did not read the interactor's replies")
    .never_says("flush");
}

#[test]
fn a_program_that_asks_for_ever_is_too_slow_however_busy_it_keeps_the_interactor() {
    needs!("gcc");
    let folder = Folder::new();
    let slow = r#"char w[9]; for (int n = 1; scanf("%8s", w) == 1; n++) {
        while (clock() < n * (CLOCKS_PER_SEC / 2000)); puts("no"); fflush(stdout); } return 43;"#;
    let asking = r#"char w[9]; for (;;) { puts("?"); fflush(stdout); scanf("%8s", w); }"#;
    folder
        .file("tests/1.in", "")
        .file("problem.toml", "checker_time_limit = 2")
        .file("talk.c", c(slow));
    folder.judge("a.c", &c(asking), "--interactor talk.c --protocol kattis -t 1").gets("TLE");
}

#[cfg(target_os = "linux")]
#[test]
fn the_interactors_time_and_its_wait_for_a_core_do_not_count_against_the_program() {
    needs!("gcc", "taskset");
    let folder = Folder::new();
    // Alone it computes for 1.5 s, where the program's wall limit is 1.4 s.
    let adaptive = r#"char w[9]; for (int n = 1; n <= 15; n++) {
        scanf("%8s", w); burn(n / 10.0); puts("no"); fflush(stdout); } return 42;"#;
    folder.file("tests/1.in", "").file("talk.c", c(adaptive));
    folder.file("a.sh", "for n in {1..15}; do echo ask; read reply; done");
    let line = "run -s a.sh --interactor talk.c --protocol kattis -t 0.2 --format json";
    folder.text(line).gets("AC");

    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let cores = status.split_once("Cpus_allowed_list:").unwrap().1.trim_start();
    let core = cores.split(|c: char| !c.is_ascii_digit()).next().unwrap();
    let spin = ["taskset", "-c", core, "timeout", "30", "sh", "-c", "while :; do :; done"];
    let busy: Vec<_> = (0..2).map(|_| folder.command_through(&spin, "").spawn().unwrap()).collect();
    let pinned = ["taskset", "-c", core, crate::harness::BINARY];
    let ran = Ran::from(folder.command_through(&pinned, line).output().unwrap());
    for mut child in busy {
        let pid = rustix::process::Pid::from_child(&child);
        rustix::process::kill_process(pid, rustix::process::Signal::TERM).ok();
        child.wait().unwrap();
    }
    ran.gets("AC");
}
