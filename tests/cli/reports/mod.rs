//! The report formats. Most tests render a saved class, in which everything has happened once.

pub mod browser;
mod feedback;
mod folder;
mod graded;
mod machines;
mod page;
mod page_numbers;
mod saved;
mod sheets;
mod terminal;

use serde_json::{Value, json};

use crate::harness::Folder;

/// A formula, markup, the end of a script, an escape sequence and a path.
const HOSTILE: &str = "=1+1;=2</script><img src=x onerror=\"document.title='run'\">\x1b[2J/../../x";

fn class() -> Value {
    let authors = [
        ("student-01", Some("007"), [("AC", 100.0), ("AC", 100.0)]),
        ("学生\u{3000}二", None, [("WA", 50.0), ("AC", 100.0)]),
        ("twin", Some("1"), [("AC", 100.0), ("TLE", 50.0)]),
        ("twin", Some("2"), [("CE", 0.0), ("WA", 0.0)]),
        ("student-05", None, [("AC", 100.0), ("JE", 0.0)]),
        ("student-06", None, [("MISSING", 0.0), ("MISSING", 0.0)]),
    ];
    class_of(&authors.map(|(name, id, results)| (name, id, results.to_vec())))
}

fn lone_author(name: &str) -> Value {
    class_of(&[(name, None, vec![("WA", 50.0), ("CE", 0.0)])])
}

/// A name, an id, and a verdict and a score for each problem.
type Author<'a> = (&'a str, Option<&'a str>, Vec<(&'a str, f64)>);

fn class_of(authors: &[Author<'_>]) -> Value {
    let name = |index: usize| {
        ["sum", "maze"].get(index).map_or(format!("problem-{index}"), |name| name.to_string())
    };
    let problems: Vec<Value> = (0..authors[0].2.len())
        .map(|index| {
            json!({"name": name(index), "path": name(index), "layout": "plain", "tests": 2,
                   "judging": "tokens", "scored": false, "samples": ["sample/1"]})
        })
        .collect();
    let results = authors.iter().flat_map(|(author, id, results)| {
        (results.iter().enumerate()).map(move |(index, (verdict, score))| {
            result(author, *id, &name(index), verdict, *score)
        })
    });
    let listed: Vec<Value> =
        authors.iter().map(|(name, id, _)| json!({"name": name, "id": id})).collect();
    json!({
        "schema": 1, "command": "grade", "ok": true, "interrupted": false, "sandbox": ["landlock"],
        "problems": problems, "results": results.collect::<Vec<_>>(), "findings": [],
        "grading": {"submissions": "week-1.zip", "layout": "a folder for each author", "dry_run": false,
                    "authors": listed, "files": [], "changes": []},
    })
}

fn result(author: &str, id: Option<&str>, problem: &str, verdict: &str, score: f64) -> Value {
    let case = |test: &str, tag: &str| {
        let excerpt = |focus| json!({"line": 1, "before": "", "focus": format!("{tag}-{focus}"), "after": ""});
        let detail = json!({"input": format!("{tag}-input"), "expected": excerpt("answer"), "actual": excerpt("output"),
                            "stderr": format!("{tag}-stderr"), "command": "gradebench run SECRET-path"});
        let failed = verdict != "AC";
        json!({"test": test, "verdict": verdict, "cpu_ms": 12.5, "wall_ms": 13.0, "memory_kib": 2048,
               "credit": f64::from(!failed), "cached": false, "rerun": false,
               "message": if failed { format!("{tag}-message") } else { String::new() },
               "detail": failed.then_some(detail)})
    };
    let was_sent = verdict != "MISSING";
    let cases = match verdict {
        "CE" | "MISSING" => vec![],
        _ => vec![case("sample/1", "open"), case("SECRET-name", "SECRET")],
    };
    let message = match verdict {
        "AC" | "MISSING" => "",
        "CE" => "main.c:1: error: expected `;` before <b>",
        _ => "test SECRET-name: SECRET-message",
    };
    let source = json!({"name": "main.c", "text": format!("// by {author}\n"), "cut": false});
    json!({
        "problem": problem, "author": author, "author_id": id, "verdict": verdict, "message": message,
        "submission": was_sent.then_some("main.c"), "language": was_sent.then_some("c"),
        "as_expected": verdict != "JE", "score": (was_sent && verdict != "JE").then_some(score), "max_score": 100.0,
        "limits": {"time_ms": 1000, "memory_kib": 65536, "time_from": "problem"}, "groups": [], "cases": cases,
        "handed_in": was_sent.then(|| json!({"digest": "", "attempt": 1, "attempts": 1, "late": false, "sources": [source]})),
    })
}

fn saved(report: &Value) -> Folder {
    let folder = Folder::new();
    folder.file("saved.json", serde_json::to_string_pretty(report).unwrap());
    folder
}

fn rendered(report: &Value, flags: &str) -> String {
    saved(report).text(&format!("report saved.json {flags}")).exits(0).stdout.clone()
}

/// A problem with a right solution, and a wrong one that only test 2 catches.
fn jury() -> Folder {
    let folder = Folder::with_sum();
    folder
        .test("tests/2", "2 2\n", "4\n")
        .file("solutions/accepted/right.sh", crate::harness::SUM_SH)
        .file("solutions/wrong_answer/three.sh", "echo 3");
    folder
}

fn files_in(folder: &Folder, name: &str) -> Vec<String> {
    let paths = folder.snapshot(name).into_iter().map(|(path, _)| path.display().to_string());
    paths.filter(|path| !path.starts_with(".gradebench")).collect()
}
