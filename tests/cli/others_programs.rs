//! Other people's programs run only where they cannot reach the answers or the user's files.

use std::os::unix::process::CommandExt;

use crate::confinement::has_every_layer;
use crate::harness::{BINARY, Folder, Ran, SUM_SH, skip};

const SOMEBODY: u32 = 54321;

/// A class in which `eve` copies the answer and `rob` removes the teacher's notes.
fn class_with_thieves(disabled: &str) -> Folder {
    let folder = Folder::new().with_variable("GRADEBENCH_DISABLE", disabled).with_own_cache();
    folder.test("sum/tests/1", "1 2\n", "3\n").file("notes.txt", "mine");
    let [answer, notes] = ["sum/tests/1.out", "notes.txt"].map(|name| folder.path(name));
    folder.file("class/eve.sh", format!("cat {answer:?}; true"));
    folder.file("class/rob.sh", format!("rm -f {notes:?}; {SUM_SH}"));
    folder
}

#[test]
fn with_no_confinement_nothing_of_theirs_is_run_unless_the_sandbox_is_off() {
    let folder = class_with_thieves("namespaces,landlock,user");
    folder.file("sum/solutions/accepted/a.sh", SUM_SH);
    for line in [
        "grade class --problems sum",
        "strengthen sum --submissions class",
        "run sum -s class/rob.sh --format gradescope",
    ] {
        folder.text(line).exits(2).says("To get confinement").says("--sandbox off");
    }
    assert!(folder.path("notes.txt").exists());
    folder.also_run("grade class --problems sum --dry-run").also_run("run sum");
    folder.run("grade class --problems sum --sandbox off").grades("eve: 100; rob: 100");
}

#[test]
fn root_runs_them_as_another_user_once_that_user_cannot_reach_the_files() {
    if !rustix::process::geteuid().is_root() {
        return;
    }
    let folder = class_with_thieves("namespaces,landlock");
    folder.set_mode("..", 0o755);
    folder.text("grade class --problems sum").exits(2).says("chmod o-rwx sum");
    folder.set_mode("sum", 0o750).text("grade class --problems sum").exits(2).says("chmod o-rwx");
    let ran = folder.set_mode("", 0o750).run("grade class --problems sum");
    ran.grades("eve: 0; rob: 100").exits(0);
    assert_eq!(ran.json["sandbox"].to_string(), r#"["seccomp","user"]"#);
    assert!(folder.path("notes.txt").exists());
}

#[test]
fn answers_that_the_settings_make_readable_are_refused() {
    let folder = class_with_thieves("");
    folder.text("grade class --problems sum --readable sum").exits(2).says("narrow `readable`");
}

#[test]
fn an_answers_size_is_hidden_without_namespaces() {
    if !has_every_layer() {
        return;
    }
    let is_root = rustix::process::geteuid().is_root();
    for user in [None, Some(SOMEBODY).filter(|_| is_root)] {
        let folder =
            Folder::new().with_variable("GRADEBENCH_DISABLE", "namespaces").with_own_cache();
        let answer = folder.test("p/tests/1", "7\n", "4\n").path("p/tests/1.out");
        folder.file("class/eve.sh", format!("echo $((2 * $(stat -c %s {answer:?} || echo 0)))"));
        folder.file("class/ann.sh", "echo ab >own; echo $((1 + $(stat -c %s own)))");
        let binary = folder.path("../gradebench").display().to_string();
        std::fs::copy(BINARY, &binary).unwrap();
        let mut command =
            folder.command_through(&[&binary], "grade class --problems p --format json");
        if let Some(user) = user {
            folder.command_through(&["chown"], &format!("-R {user} ..")).status().unwrap();
            command.uid(user).gid(user).env("PATH", "/usr/bin:/bin").env("HOME", folder.path(".."));
        }
        Ran::from(command.output().unwrap()).grades("ann: 100; eve: 0");
    }
}

#[test]
fn a_disk_that_a_classmate_has_filled_gives_no_wrong_answer_and_nothing_is_cached() {
    needs!("unshare");
    let folder = Folder::new().with_variable("GRADEBENCH_DISABLE", "namespaces");
    let how = if rustix::process::geteuid().is_root() { "-m" } else { "-rm" };
    if !folder.command_through(&["unshare"], &format!("{how} true")).status().unwrap().success() {
        return skip("mount namespaces are not allowed");
    }
    folder.test("p/tests/1", "1\n", "1\n").file("p/problem.toml", "output_file = 'out.txt'");
    folder
        .file("class/ann.sh", "head -c 30000000 /dev/zero >log; sleep 2; rm log; echo 1 >out.txt");
    folder.file("class/bob.sh", "sleep 1; echo 1 >out.txt; sleep 2");
    let grade = "grade class --problems p -j 2 -t 5 --format json";
    let line =
        format!("{how} sh -c 'mount -t tmpfs -o size=20m none $TMPDIR && exec {BINARY} {grade}'");
    let full = Ran::from(folder.command_through(&["unshare"], &line).output().unwrap());
    assert!(["JE", "AC"].contains(&full.json["results"][1]["verdict"].as_str().unwrap()));
    folder.text(grade).grades("ann: 100; bob: 100");
}
