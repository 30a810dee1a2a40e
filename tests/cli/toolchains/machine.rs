//! The shell's own limits, and an older kernel.

use super::course;
use crate::harness::{BINARY, Folder, Ran, c};

fn under(folder: &Folder, ulimit: &str, line: &str) -> Ran {
    let script = format!("ulimit {ulimit} && exec \"$@\"");
    Ran::from(folder.command_through(&["bash", "-c", &script, "-", BINARY], line).output().unwrap())
}

#[test]
fn a_limit_of_the_shell_is_lifted_or_else_named_and_never_kept() {
    needs!("gcc");
    for (ulimit, body) in [
        ("-s 8192", "volatile char deep[20 << 20]; for (int i = sizeof deep; i--;) deep[i] = 0;"),
        (
            "-v 3000000",
            "*(volatile char *) mmap(0, 4L << 30, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) = 1;",
        ),
        ("-f 2000", "for (int i = 0; i < 3000000; i++) putchar(' ');"),
        ("-f 2000", "signal(SIGXFSZ, SIG_IGN); for (int i = 0; i < 3000000; i++) putchar(' ');"),
        ("-t 1", "burn(1.2);"),
    ] {
        let folder = course();
        folder.file("class/a/sum.c", c(&format!("{body} puts(\"3\");")));
        let grade = "grade class -t 9 --format json";
        under(&folder, ulimit, grade).gets("JE").says(&format!("`ulimit {ulimit}`"));
        under(&folder, &format!("-S {ulimit}"), grade).gets("AC");
    }
}

#[test]
fn a_crash_that_a_limit_of_the_shell_cannot_explain_is_still_the_programs() {
    needs!("gcc");
    let folder = Folder::with_sum();
    folder.file("a.c", c("raise(SIGSEGV);"));
    under(&folder, "-s 8192 -f 20000 -t 100", "run --format json").gets("RE");
}

#[test]
fn a_kill_under_a_cpu_limit_of_the_shell_is_named_however_early_it_comes() {
    needs!("gcc");
    let folder = Folder::with_sum();
    folder.file("a.c", c("raise(SIGKILL);"));
    under(&folder, "-t 3", "run -t 5 --format json").gets("JE").says("`ulimit -t 3`");
    under(&folder, "-t 100", "run -t 5 --format json").gets("RE");
}

#[test]
fn doctor_shows_the_limits_of_the_shell() {
    let folder = Folder::new().with_variable("PATH", "/nowhere");
    let line = ["/bin/sh", "-c", "ulimit -s 8192 && exec \"$@\"", "-", BINARY];
    Ran::from(folder.command_through(&line, "doctor").output().unwrap()).says("ulimit -s 8192");
}

/// Landlock cannot stop this before Linux 6.2, so the test turns it off and leaves only seccomp.
#[test]
fn a_file_that_is_opened_only_to_read_cannot_be_emptied() {
    needs!("gcc");
    if !crate::confinement::has_every_layer() {
        return;
    }
    for mode in ["O_RDONLY", "O_ACCMODE"] {
        let folder = Folder::with_sum().with_variable("GRADEBENCH_DISABLE", "namespaces,landlock");
        let path = folder.file("notes.txt", "kept").path("notes.txt").display().to_string();
        let source = c(&format!(
            "open(\"{path}\", {mode} | O_TRUNC); fputs(\"3\", fopen(\"own\", \"w\")); puts(\"3\");"
        ));
        folder.judge("a.c", &source, "").gets("AC");
        assert_eq!(folder.read("notes.txt"), "kept");
        folder.run("run -s a.c --sandbox off").gets("AC");
        assert_eq!(folder.read("notes.txt"), "");
    }
}
