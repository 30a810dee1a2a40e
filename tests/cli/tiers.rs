//! Falling back a tier at a time, and honest programs working in each.

use std::os::unix::process::CommandExt;

use crate::confinement::has_every_layer;
use crate::harness::{BINARY, Folder, Ran, SUM_C, SUM_SH, c, is_installed, skip};
use crate::languages::SUMS;

const SOMEBODY: u32 = 54321;

/// Runs its arguments with some system calls failing, as under
/// Docker or AppArmor.
const REFUSER: &str = r#"#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#define REFUSE(call) BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_##call, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM),
int main(int count, char **words) {
    struct sock_filter code[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), CALLS BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){sizeof code / sizeof *code, code});
    return execv(words[1], words + 1);
}"#;

fn all_sums(folder: &Folder) -> (String, String) {
    let installed: Vec<_> = SUMS.iter().filter(|(tool, ..)| is_installed(tool)).collect();
    let flags: String = installed
        .iter()
        .map(|(_, name, source)| (folder.file(name, source), format!("-s './{name}' ")).1)
        .collect();
    (format!("run --format json -t 10 {flags}"), vec!["AC"; installed.len()].join(" "))
}

#[test]
fn honest_programs_work_in_every_tier_and_the_report_says_which_held() {
    if !has_every_layer() {
        return;
    }
    let table = [
        ("landlock", r#"["namespaces","seccomp"]"#, false),
        ("namespaces", r#"["landlock","seccomp"]"#, false),
        ("namespaces,landlock-scopes", r#"["landlock","seccomp"]"#, false),
        ("namespaces,landlock", r#"["seccomp"]"#, true),
        ("linux", "[]", true),
    ];
    for (disabled, layers, answers_were_readable) in table {
        let folder =
            Folder::with_sum().with_variable("GRADEBENCH_DISABLE", disabled).with_own_cache();
        let (line, verdicts) = all_sums(&folder);
        let ran = folder.text(&line);
        assert_eq!(ran.gets(&verdicts).json["sandbox"].to_string(), layers);
        assert_eq!(
            ran.stdout.contains("answers were readable"),
            answers_were_readable,
            "{disabled}"
        );
        folder.text("run -s sum.sh --sandbox require").exits(if answers_were_readable {
            2
        } else {
            0
        });
    }
}

#[test]
fn a_kernel_that_refuses_a_layer_gets_the_next_tier() {
    needs!("gcc");
    if !has_every_layer() {
        return;
    }
    let table = [
        ("REFUSE(unshare)", r#"["landlock","seccomp"]"#),
        ("REFUSE(mount)", r#"["landlock","seccomp"]"#),
        ("REFUSE(landlock_create_ruleset)", r#"["namespaces","seccomp"]"#),
        ("REFUSE(unshare) REFUSE(landlock_restrict_self)", r#"["seccomp"]"#),
    ];
    for (calls, layers) in table {
        let folder = Folder::with_sum();
        folder.file("../refuser.c", REFUSER).file("sum.c", SUM_C);
        assert!(
            folder
                .command_through(&["gcc"], &format!("'-DCALLS={calls}' ../refuser.c -o ../refuser"))
                .status()
                .unwrap()
                .success()
        );
        let refuser = folder.path("../refuser").display().to_string();
        let ran = Ran::from(
            folder.command_through(&[&refuser, BINARY], "run --format json").output().unwrap(),
        );
        assert_eq!(ran.gets("AC").json["sandbox"].to_string(), layers, "{calls}");
    }
}

#[test]
fn the_portable_path_has_limits_and_true_figures() {
    needs!("gcc");
    let folder = Folder::with_sum().with_variable("GRADEBENCH_DISABLE", "linux");
    folder
        .file("spin.c", c("for (;;);"))
        .file("nap.sh", "sleep 30")
        .file("big.c", c("touch(70);"))
        .file("yes.sh", "yes");
    folder
        .run("run -s spin.c -s nap.sh -s big.c -s yes.sh -t 0.5 -m 64 --output-limit 1MB")
        .gets("TLE TLE MLE OLE");
}

#[test]
fn an_ordinary_user_is_confined_without_noticing() {
    // Anyone but root runs all of these tests as an ordinary user already.
    if !rustix::process::geteuid().is_root() || !has_every_layer() {
        return;
    }
    for disabled in ["", "namespaces"] {
        let folder =
            Folder::with_sum().with_own_cache().with_variable("GRADEBENCH_DISABLE", disabled);
        let binary = folder.path("../gradebench").display().to_string();
        std::fs::copy(BINARY, &binary).unwrap();
        let installed =
            SUMS.iter().filter(|(tool, ..)| std::path::Path::new("/usr/bin").join(tool).exists());
        let mut flags: String = installed
            .map(|(_, name, source)| (folder.file(name, source), format!("-s './{name}' ")).1)
            .collect();
        flags += "-s thief.sh";
        folder.file(
            "thief.sh",
            format!("cat {} && echo through || echo 3", folder.path("tests/1.out").display()),
        );
        assert!(
            folder
                .command_through(&["chown"], &format!("-R {SOMEBODY} .."))
                .status()
                .unwrap()
                .success()
        );

        let mut command = folder.command_through(
            &[&binary],
            &format!("run --format json -t 10 --sandbox require {flags}"),
        );
        command
            .uid(SOMEBODY)
            .gid(SOMEBODY)
            .env("PATH", "/usr/bin:/bin")
            .env("HOME", folder.path(".."));
        let ran = Ran::from(command.output().unwrap());
        assert_eq!(
            ran.exits(0).json["sandbox"].as_array().unwrap().len(),
            if disabled.is_empty() { 3 } else { 2 }
        );
    }
}

#[test]
fn a_virtual_environment_in_the_problems_folder_works_and_exposes_nothing() {
    needs!("python3");
    if !has_every_layer() {
        return;
    }
    for disabled in ["", "namespaces"] {
        let folder = Folder::with_sum().with_variable("GRADEBENCH_DISABLE", disabled);
        assert!(
            folder
                .command_through(&["python3"], "-m venv --without-pip .")
                .status()
                .unwrap()
                .success()
        );
        let library =
            std::fs::read_dir(folder.path("lib")).unwrap().next().unwrap().unwrap().path();
        folder.file(library.join("site-packages/three.py"), "N = 3");
        let source = format!(
            "import three\ntry:\n    open({:?})\nexcept OSError:\n    print(three.N)",
            folder.path("tests/1.out")
        );
        let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
        folder.with_variable("PATH", path).judge("a.py", &source, "tests -t 10").gets("AC");
    }
}

#[test]
fn a_full_disk_is_a_judge_error() {
    needs!("unshare");
    let folder = Folder::with_sum();
    if !folder.command_through(&["unshare"], "-rm true").status().unwrap().success() {
        return skip("user namespaces are not allowed");
    }
    folder.file("files.sh", "head -c 3000000 /dev/zero > big && echo 3");
    let line = format!(
        "-rm sh -c 'mount -t tmpfs -o size=1m none $TMPDIR && exec {BINARY} run --format json --sandbox off'"
    );
    Ran::from(folder.command_through(&["unshare"], &line).output().unwrap())
        .gets("JE")
        .says("the disk is full");
}

#[test]
fn doctor_tells_each_guarantee_and_its_remedy() {
    if !has_every_layer() {
        return;
    }
    // Few tools on the PATH keep this quick.
    let folder = Folder::new();
    let folder = (folder.link("bin/bash", which::which("bash").unwrap()).path("bin"), folder);
    let folder = folder.1.with_variable("PATH", folder.0);
    folder
        .text("doctor")
        .exits(0)
        .says("physical cores")
        .says("yes shell       GNU bash")
        .says("no  cpp")
        .never_says("remedy");
    let weak = folder.with_variable("GRADEBENCH_DISABLE", "namespaces,landlock");
    weak.text("doctor")
        .says("no  answers, other submissions")
        .says("remedy: use Linux 5.13")
        .says("yes the network is shut");
    weak.with_variable("GRADEBENCH_DISABLE", "namespace")
        .file("sum.sh", SUM_SH)
        .text("doctor")
        .exits(2)
        .says("it takes linux");
}
