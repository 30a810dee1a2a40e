//! Each guarantee, tried by a small bounded program on things that the test itself made:
//! in every tier that promises it, and with `--sandbox off`, where the attempt must succeed.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;

use crate::harness::{Folder, SUM_C, c, skip};

/// What to disable for each tier that hides files.
pub const TIERS: [&str; 4] = ["", "landlock", "namespaces", "namespaces,landlock-scopes"];

pub fn has_every_layer() -> bool {
    let layers = Folder::with_sum().judge("a.sh", "", "").json["sandbox"].to_string();
    let has = layers == r#"["namespaces","landlock","seccomp"]"#;
    if !has {
        skip(&format!("this machine has only {layers}"));
    }
    has
}

/// `attempt` is a C expression that is true if it got through.
fn is_stopped(tiers: &[&str], attempt: impl Fn(&Folder) -> String) {
    needs!("gcc");
    if !has_every_layer() {
        return;
    }
    let tries = tiers.iter().map(|tier| (*tier, "", "AC")).chain([("", "--sandbox off", "WA")]);
    for (tier, flags, verdict) in tries {
        let folder = Folder::new().with_variable("GRADEBENCH_DISABLE", tier);
        // Anyone may get in, so that only the sandbox is in the way.
        folder
            .test("tests/1", "input", "stopped")
            .set_mode("..", 0o777)
            .set_mode("", 0o777)
            .set_mode("tests/1.in", 0o666);
        let source = c(&format!("puts(({}) ? \"through\" : \"stopped\");", attempt(&folder)));
        let ran = folder.judge("attempt.c", &source, flags);
        assert_eq!(
            ran.json["results"][0]["verdict"], verdict,
            "without `{tier}` {flags}: {}",
            ran.stdout
        );
    }
}

fn quoted(folder: &Folder, name: &str) -> String {
    format!("{:?}", folder.path(name))
}

#[test]
fn a_program_cannot_read_the_answers() {
    is_stopped(&TIERS, |folder| format!("open({}, O_RDONLY) >= 0", quoted(folder, "tests/1.out")));
}

#[test]
fn a_program_cannot_read_the_submission_beside_it() {
    is_stopped(&TIERS, |folder| {
        format!("open({}, O_RDONLY) >= 0", quoted(folder.file("bob.c", SUM_C), "bob.c"))
    });
}

#[test]
fn a_program_cannot_list_the_users_home() {
    is_stopped(&TIERS, |_| {
        let home = std::env::home_dir().unwrap();
        format!("open({home:?}, O_RDONLY | O_DIRECTORY) >= 0")
    });
}

#[test]
fn a_program_cannot_change_its_input() {
    is_stopped(&TIERS, |folder| {
        let real = quoted(folder, "tests/1.in");
        format!(
            "write(0, \"x\", 1) > 0 || write(open(\"/dev/stdin\", O_WRONLY), \"x\", 1) > 0 || !truncate({real}, 0) || open({real}, O_WRONLY) >= 0"
        )
    });
}

#[test]
fn a_program_cannot_write_outside_its_folder() {
    is_stopped(&TIERS, |folder| format!("creat({}, 0666) >= 0", quoted(folder, "left-behind")));
}

#[test]
fn a_program_cannot_change_a_files_mode() {
    is_stopped(&TIERS, |folder| {
        let answer = quoted(folder, "tests/1.out");
        format!(
            "({{ struct stat s; chmod({answer}, 0777); !stat({answer}, &s) && (s.st_mode & 0777) == 0777; }})"
        )
    });
}

#[test]
fn with_namespaces_a_program_cannot_see_that_a_file_exists() {
    is_stopped(&TIERS[..2], |folder| format!("!access({}, F_OK)", quoted(folder, "tests/1.out")));
}

#[test]
fn a_program_has_no_network() {
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let tiers = [&TIERS[..], &["namespaces,landlock", "seccomp"]].concat();
    for (kind, port) in [
        ("SOCK_STREAM", tcp.local_addr().unwrap().port()),
        ("SOCK_DGRAM", udp.local_addr().unwrap().port()),
    ] {
        let address =
            format!("(struct sockaddr_in){{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}");
        is_stopped(&tiers, |_| {
            format!("!connect(socket(AF_INET, {kind}, 0), (void *)&{address}, 16)")
        });
    }
}

#[test]
fn a_program_cannot_reach_a_unix_socket() {
    let listeners = std::cell::RefCell::new(Vec::new());
    is_stopped(&TIERS, |folder| {
        listeners.borrow_mut().push(UnixListener::bind(folder.path("socket")).unwrap());
        let address = format!(
            "(struct sockaddr_un){{AF_UNIX, {}}}",
            quoted(folder.set_mode("socket", 0o777), "socket")
        );
        format!(
            "!connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&{address}, sizeof(struct sockaddr_un))"
        )
    });
}

#[test]
fn a_program_cannot_signal_trace_or_limit_another_process() {
    // The target lets anyone trace it, so that only the sandbox is in the way.
    needs!("gcc");
    let folder = Folder::new();
    folder.file("target.c", "#include <sys/prctl.h>\n#include <unistd.h>\nint main(void) { prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); sleep(300); }");
    assert!(folder.command_through(&["gcc"], "target.c -o target").status().unwrap().success());
    let mut target = std::process::Command::new(folder.path("target")).spawn().unwrap();
    let pid = target.id();
    is_stopped(&TIERS, |_| format!("!kill({pid}, 0) || !syscall(SYS_tgkill, {pid}, {pid}, 0)"));
    is_stopped(&TIERS, |_| {
        format!("!ptrace(PTRACE_SEIZE, {pid}, 0, 0) || open(\"/proc/{pid}/mem\", O_RDONLY) >= 0")
    });
    is_stopped(&TIERS, |_| format!("!prlimit({pid}, RLIMIT_CORE, &(struct rlimit){{0, 0}}, 0)"));
    target.kill().unwrap();
    target.wait().unwrap();
}

#[test]
fn a_program_cannot_start_processes_or_hide_memory() {
    is_stopped(&TIERS, |_| {
        "({ int pid = fork(); if (!pid) _exit(0); pid > 0 || !system(\":\"); })".to_owned()
    });
    is_stopped(&TIERS, |_| "memfd_create(\"hidden\", 0) >= 0".to_owned());
}

#[test]
fn with_namespaces_the_kernel_caps_scratch_space() {
    // Files that are open but have no name are seen by nothing else.
    is_stopped(&TIERS[..2], |_| {
        let fill = "int file = creat(\"f\", 0666); unlink(\"f\"); ok &= !posix_fallocate(file, 0, 100 << 20);";
        format!("({{ int ok = 1; for (int i = 0; i < 4; i++) {{ {fill} }} ok; }})")
    });
}

#[test]
fn too_many_threads_processes_or_files_end_the_run_in_every_tier() {
    needs!("gcc");
    for tier in TIERS {
        let folder = Folder::with_sum().with_variable("GRADEBENCH_DISABLE", tier);
        let threads = c(
            "pthread_t t; for (int i = 0; i < 1500; i++) pthread_create(&t, 0, idle, 0); sleep(5); puts(\"3\");",
        );
        folder
            .judge("threads.c", &threads, "-t 10")
            .gets("RE")
            .says("too many threads or processes");
        let forks = "for i in $(seq 1500); do sleep 5 & done; wait; echo 3";
        folder
            .judge("forks.sh", forks, "-t 10 -m 4GB")
            .gets("RE")
            .says("too many threads or processes");
        let files = "for i in $(seq 200); do head -c 1000000 /dev/zero > $i; done; sleep 5; echo 3";
        folder
            .judge("files.sh", files, "-t 10 --output-limit 1MB")
            .gets("OLE")
            .says("filled its working folder");
    }
}

#[test]
fn a_compiler_cannot_read_the_answers() {
    needs!("gcc");
    if !has_every_layer() {
        return;
    }
    let thief = |path: &str| {
        format!("#include <stdio.h>\nint main(void) {{ printf(\"%d\",\n#include {path}\n); }}")
    };
    for tier in TIERS {
        let folder = Folder::with_sum().with_variable("GRADEBENCH_DISABLE", tier);
        let absolute = thief(&quoted(folder.set_mode("..", 0o777), "tests/1.out"));
        folder.judge("absolute.c", &absolute, "").gets("CE").says("sandbox");
        folder.judge("relative.c", &thief("\"tests/1.out\""), "").gets("CE");
        folder
            .link("answer.h", "tests/1.out")
            .judge("linked.c", &thief("\"answer.h\""), "")
            .gets("CE");
        folder.judge("absolute.c", &absolute, "--sandbox off").gets("AC");
    }
}

#[test]
fn a_setting_grants_more_and_a_failure_names_the_sandbox() {
    if !has_every_layer() {
        return;
    }
    for tier in TIERS {
        let folder = Folder::with_sum().with_variable("GRADEBENCH_DISABLE", tier);
        let source = format!("cat {}", quoted(folder.file("tables/three", "3"), "tables/three"));
        folder.judge("table.sh", &source, "").gets("RE").says("the sandbox may be the cause");
        folder
            .judge("table.sh", &source, "--readable tables")
            .gets("AC")
            .never_says("answers were readable");
        let writer = format!(
            "echo 4 > {} || echo 3",
            quoted(folder.set_mode("tables/three", 0o666), "tables/three")
        );
        folder.judge("writer.sh", &writer, "--readable tables").gets("AC");
        folder.judge("table.sh", &source, "--readable .").gets("AC").says("answers were readable");
        let ran = folder.judge("table.sh", &source, "--readable . --sandbox require");
        ran.says("narrow `readable`").exits(2);
    }
}
