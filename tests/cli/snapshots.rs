//! What people see of one small set and one small class, word for word. After a wanted change,
//! `INSTA_UPDATE=always cargo test snapshots` renews the files, and `git diff` shows the change.

use regex::Regex;

use crate::harness::{Folder, SUM_SH};

fn set() -> Folder {
    let folder = Folder::new();
    folder
        .file(
            "problems/sum/problem.toml",
            "time_limit = \"5s\"\n\
             [[group]]\nname = \"small\"\npoints = 40\ntests = [\"small/*\"]\n\
             [[group]]\nname = \"large\"\npoints = 60\ntests = [\"large/*\"]\n",
        )
        .file("problems/sum/input.spec", "a: 1..1000, b: 1..1000\n")
        .test("problems/sum/tests/sample/1", "1 2\n", "3\n")
        .test("problems/sum/tests/small/1", "1 1\n", "2\n")
        .test("problems/sum/tests/large/1", "1000 1000\n", "2000\n")
        .test("problems/sum/tests/large/2", "999 1\n", "1000\n")
        .file("problems/sum/solutions/accepted/add.sh", SUM_SH)
        .file("problems/sum/solutions/wrong_answer/wraps.sh", WRAPS)
        .file("problems/sum/solutions/run_time_error/quits.sh", QUITS)
        .file("problems/max/problem.toml", "time_limit = \"5s\"\n")
        .test("problems/max/tests/sample/1", "1 2\n", "2\n")
        .test("problems/max/tests/1", "5 4\n", "5\n")
        .file("problems/max/solutions/accepted/max.sh", MAX)
        .file("class/student-1/sum.sh", SUM_SH)
        .file("class/student-1/max.sh", MAX)
        .file("class/student-2/sum.sh", WRAPS)
        .file("class/student-2/max.sh", "read a b; echo $a")
        .file("class/student-3/sum.sh", QUITS)
        .file("class/student-3/notes.txt", "I had no time for max.\n");
    folder
}

const MAX: &str = "read a b; echo $((a > b ? a : b))";
const WRAPS: &str = "read a b; echo $(((a + b) % 256))";
const QUITS: &str = "echo 'out of ideas' >&2; exit 3";

/// Masks what differs from run to run and from machine to machine.
fn steady(text: &str) -> String {
    let masks = [
        (r" *[0-9.]+ (ms|µs)", " [time]"),
        (r" *[0-9]+\.[0-9]+ s\b", " [time]"),
        (r"\[time\] +[0-9.]+ [KM]B", "[time] [memory]"),
        (r#" time="[0-9.]+""#, r#" time="[time]""#),
        (r#""(cpu_ms|wall_ms)": [0-9.]+,(\s*)"#, r#""$1": "[time]",$2"#),
        (r#"("wall_ms": "\[time\]",\s*"memory_kib"): [0-9]+"#, r#"$1: "[memory]""#),
        (r#""sandbox": \[[^\]]*\]"#, r#""sandbox": "[layers]""#),
        (r#""machine": \{[^}]*\}"#, r#""machine": "[machine]""#),
        (r"(slowest accepted: [^ ]+ [^ ]+ on) [^)]+[)], [0-9]+%", "$1 [test]), [share]"),
        (r#""rerun": true"#, r#""rerun": false"#),
    ];
    masks.iter().fold(text.to_owned(), |text, (pattern, mask)| {
        let pattern = pattern.replace(r"\s", "[ \n]").replace(r"\b", r"(?-u:\b)");
        Regex::new(&pattern).unwrap().replace_all(&text, *mask).into_owned()
    })
}

fn shown(folder: &Folder, line: &str) -> String {
    let ran = folder.text(line);
    steady(&format!("$ gradebench {line}\n{}{}exit {}", ran.stdout, ran.stderr, ran.code.unwrap()))
}

/// Weaker confinement adds a warning to every report.
macro_rules! needs_full_confinement {
    () => {
        if set().run("run problems/max").json["findings"] != serde_json::json!([]) {
            return eprintln!("skipped: this machine does not confine programs fully");
        }
    };
}

#[test]
fn the_terminal_shows_a_set() {
    needs_full_confinement!();
    let folder = set();
    insta::assert_snapshot!("run", shown(&folder, "run --all"));
    insta::assert_snapshot!(
        "failure",
        shown(&folder, "run problems/sum -s class/student-2/sum.sh")
    );
    insta::assert_snapshot!("verify", shown(&folder, "verify"));
}

#[test]
fn the_terminal_and_the_feedback_show_a_class() {
    needs_full_confinement!();
    let folder = set();
    insta::assert_snapshot!("grade", shown(&folder, "grade class --report-dir grades"));
    let feedback = folder
        .snapshot("grades/feedback")
        .into_iter()
        .map(|(name, text)| format!("== {}\n{}", name.display(), String::from_utf8(text).unwrap()));
    insta::assert_snapshot!("feedback", steady(&feedback.collect::<String>()));
    insta::assert_snapshot!("grades_csv", folder.read("grades/grades.csv").replace('\r', ""));
}

#[test]
fn programs_read_a_set_and_a_class() {
    needs_full_confinement!();
    insta::assert_snapshot!("junit", shown(&set(), "run --all --format junit"));
    insta::assert_snapshot!("run_json", shown(&set(), "run problems/sum --all --format json"));
    insta::assert_snapshot!("grade_json", shown(&set(), "grade class --format json"));
}
