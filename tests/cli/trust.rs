//! Settings stay inside their set, and none are read among the submissions.

use crate::harness::{Folder, Ran, SUM_SH};

fn with_problem() -> Folder {
    let folder = Folder::new();
    folder.test("set/sum/tests/sample/1", "1 2\n", "3\n").test("set/sum/tests/2", "5 4\n", "9\n");
    folder
}

/// Settings whose version probe makes the file `marker`.
fn marking(folder: &Folder) -> String {
    let marker = folder.path("marker");
    format!("[languages.shell]\nversion = \"sh -c 'touch {}; echo 1'\"", marker.display())
}

#[test]
fn a_students_config_is_not_read_even_in_the_students_folder() {
    let folder = with_problem();
    folder.file("class/eve/sum.sh", SUM_SH).file("class/eve/config.toml", marking(&folder));
    let mut command =
        folder.command("grade . --problems ../../set/sum --format json --sandbox off");
    Ran::from(command.current_dir(folder.path("class/eve")).output().unwrap()).gets("AC");
    assert!(!folder.path("marker").exists());
}

#[test]
fn a_problem_among_the_submissions_is_not_read() {
    let folder = Folder::new();
    folder.file("sum.sh", "echo 1").file("problem.toml", "points = 1000").test("tests/1", "", "1");
    folder.text("grade .").exits(2).says("among the submissions");
}

#[cfg(target_os = "linux")]
#[test]
fn a_version_probe_runs_confined() {
    if !crate::confinement::has_every_layer() {
        return;
    }
    let folder = with_problem().with_own_cache();
    folder.set_mode("..", 0o755).set_mode("", 0o777);
    folder.file("config.toml", marking(&folder)).judge("sum.sh", SUM_SH, "set").gets("AC");
    assert!(!folder.path("marker").exists());
}

#[test]
fn a_path_outside_the_set_needs_trust_which_an_edit_ends() {
    for key in ["readable", "files", "include_dirs"] {
        let folder = with_problem();
        let settings = format!("{key} = [{:?}]\n", folder.path("../home"));
        folder.file("../home/exam.txt", "").file("set/sum/problem.toml", &settings);
        folder.file("sum.sh", SUM_SH);
        let run = || folder.text("run set -s sum.sh");
        run()
            .exits(2)
            .says("/home, which is outside")
            .says("gradebench trust set/sum/problem.toml");
        folder.also_run("trust set/sum/problem.toml").text("trust --list").says("problem.toml");
        run().exits(0);
        folder.file("set/sum/problem.toml", format!("{settings}# Edited."));
        run().exits(2);
        folder
            .also_run("trust set/sum/problem.toml")
            .also_run("trust --revoke set/sum/problem.toml");
        run().exits(2);
    }
}

#[test]
fn a_config_that_is_passed_by_name_may_reach_anywhere() {
    let folder = with_problem();
    folder.file("../home/words.txt", "").file("sum.sh", SUM_SH);
    folder.file("config.toml", "[defaults]\nfiles = ['../home/words.txt']");
    folder.text("run set -s sum.sh").exits(2).says("gradebench trust config.toml");
    folder.text("run set -s sum.sh --config config.toml").exits(0);
}

#[test]
fn a_zip_reaches_nothing_outside_itself_not_even_for_a_kit() {
    for key in ["readable", "files"] {
        let folder = Folder::new();
        let settings = format!("{key} = [{:?}]", folder.path("home"));
        let files = [
            ("sum/problem.toml", &*settings),
            ("sum/tests/sample/1.in", "1 2\n"),
            ("sum/tests/sample/1.out", "3\n"),
            ("sum/solutions/accepted/a.sh", "cat home/exam.txt"),
        ];
        folder.file("home/exam.txt", "NEXT-EXAM").file("sum.zip", crate::zips::zip(&files));
        folder.text("run sum.zip").exits(2).says("unpack the zip").never_says("NEXT-EXAM");
        folder.text("export sum.zip kit --to student").exits(2);
        assert!(!folder.path("kit").exists());
    }
}
