//! What every command owes to the one engine: the same verdicts, and a cache that changes none.

mod agreeing;
mod caching;
mod saying;

use crate::harness::{Folder, SUM_SH};

/// A problem with a sample and a hidden test, and a class of one.
fn class() -> Folder {
    let folder = Folder::new();
    folder.test("sum/tests/1", "1 2\n", "3\n").test("sum/tests/sample", "5 5\n", "10\n");
    folder.file("sum/problem.toml", "time_limit = 9\n").file("class/a/sum.sh", SUM_SH);
    folder
}

const GRADE: &str = "grade class --problems sum";

/// A Kattis package that states no time limit, and whose solution notes each run in `runs`.
fn package_that_counts_runs() -> Folder {
    let folder = Folder::new();
    let solution = format!("echo $1 >> {}; echo ok", folder.path("runs").display());
    folder.file("p/problem.yaml", "problem_format_version: 2025-09\n");
    folder.file("p/submissions/accepted/a.sh", solution).file("runs", "");
    for test in ["1", "2"] {
        folder.file(format!("p/data/secret/{test}.in"), format!("{test}\n"));
        folder.file(format!("p/data/secret/{test}.ans"), "ok\n");
    }
    folder
}
