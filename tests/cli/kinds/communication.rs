use crate::harness::Folder;

/// Hands the input to process 0, and its reply to process 1, which must give the input back.
pub const MANAGER: &str = r#"read n; exec 4>"$2" 3<"$1" 6>"$4" 5<"$3"
echo $n >&4; read word <&3; echo "$word" >&6; read back <&5
if [ "$back" = "$n" ]; then echo 1; else echo 0; echo "heard $back" >&2; fi"#;
pub const ON_STDIO: &str =
    r#"read x; if [ $1 = 0 ]; then echo $((x + 1)); else echo $((x - 1)); fi"#;

pub fn by_name() -> String {
    format!(r#"exec <"$1" >"$2"; shift 2; {ON_STDIO}"#)
}

pub fn relay(more: &str) -> Folder {
    let folder = Folder::new();
    let settings =
        "task = 'communication'\nmanager = 'manager.sh'\nprocesses = 2\ntime_limit = '300ms'\n";
    folder.file("problem.toml", format!("{settings}{more}")).file("manager.sh", MANAGER);
    folder.file("1.in", "41\n");
    folder
}

#[test]
fn processes_get_their_pipes_by_name_or_as_stdio_and_their_index() {
    relay("").judge("a.sh", &by_name(), "").exits(0).gets("AC");
    let folder = relay("manager_io = 'stdio'");
    folder.judge("a.sh", ON_STDIO, "").exits(0).gets("AC");
    folder.judge("a.sh", "read x; echo 7", "").gets("WA").says("heard 7");
}

#[test]
fn either_side_may_open_a_pipe_either_way() {
    let folder = relay("");
    folder.file(
        "manager.sh",
        MANAGER.replace(r#"4>"$2" 3<"$1" 6>"$4" 5<"$3""#, r#"4>"$1" 3<"$2" 6>"$3" 5<"$4""#),
    );
    folder.judge("a.sh", &format!(r#"exec <"$2" >"$1"; shift 2; {ON_STDIO}"#), "").gets("AC");
}

#[cfg(target_os = "linux")]
#[test]
fn a_process_sees_neither_the_input_nor_anothers_files_or_pipes() {
    let look = r#"seen=$(cat input.txt left ../*/left /tmp/left; ls "$(dirname "$1")" | grep "process_$((1 - $3))")
echo 1 > left; echo 1 > /tmp/left; [ -z "$seen" ] || exit 9; "#;
    let source = format!(r#"[ $3 = 0 ] || sleep 0.1; {look}{}"#, by_name());
    relay("").judge("a.sh", &source, "--sandbox require").gets("AC");
}

#[test]
fn the_right_party_is_blamed() {
    let crash = format!(r#"[ $3 = 0 ] || exit 3; {}"#, by_name());
    let folder = relay("");
    folder.judge("a.sh", &crash, "").gets("RE").says("process 1: the program exited with code 3");
    folder.judge("a.sh", r#"exec <"$1" >"$2"; read x; read y"#, "").gets("TLE").says("flush");
    folder.judge("a.sh", "while :; do :; done", "").gets("TLE");
    folder.judge("a.sh", "exit 0", "").gets("WA");
    folder.judge("a.sh", "sleep 100", "").gets("TLE");
    for manager in ["exit 5", "sleep 0.2; exit 5", &format!("{MANAGER}; exit 5")] {
        folder.file("manager.sh", manager);
        folder.judge("a.sh", &by_name(), "").gets("JE").says("the manager exited with code 5");
    }
    folder.file("manager.sh", r#"read word < "$1" || exit 5"#);
    folder.judge("a.sh", "exit 0", "").gets("WA").says("without opening its pipe");
    folder.file("manager.sh", format!("{MANAGER} > /dev/null; echo fine"));
    folder.judge("a.sh", &by_name(), "").gets("JE").says("the manager printed no score");
}

#[test]
fn the_processes_times_add_up() {
    needs!("cc");
    let source = crate::harness::c(
        r#"int x; scanf("%d", &x); printf("%d\n", x); fflush(stdout); while (clock() < CLOCKS_PER_SEC / 5);"#,
    );
    let folder = relay("manager_io = 'stdio'");
    folder.judge("a.c", &format!("#include <time.h>\n{source}"), "").gets("TLE");
    folder.run("run -s a.c -t 1s").gets("AC");
}

#[test]
fn a_class_is_graded_from_the_cache_and_learns_nothing_of_the_input() {
    let folder = relay("public = ['1']");
    folder.file("../class/ann/a.sh", by_name()).file("../class/bob/a.sh", "exit 0");
    let line = "grade ../class --problems . --report-dir ../g";
    folder.run(line).exits(0).results("score", "100.0 0.0");
    folder.run(line).cases("cached", "true");
    assert!(!folder.read("../g/feedback/bob.txt").contains("41"));
    folder.text("export . ../p --to kattis").exits(2).says("a communication problem");
    folder.text("answers").says("needs no answer files");
}

#[test]
fn settings_that_do_not_fit_are_named() {
    for (settings, fault) in [
        ("task = 'communication'", "needs its `manager`"),
        ("manager = 'manager.sh'", "`manager` needs `task"),
        ("processes = 2", "`processes` needs `task"),
        (
            "task = 'communication'\nmanager = 'manager.sh'\nprocesses = 0",
            "not a count from 1 to 64",
        ),
    ] {
        relay("").file("problem.toml", settings).judge("a.sh", "", "").says(fault);
    }
}
