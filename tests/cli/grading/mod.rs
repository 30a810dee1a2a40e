//! `grade`, on two small problems: `sum` and `max` of two numbers.

mod adjusting;
#[cfg(feature = "cluster")]
mod cluster;
pub mod contests;
mod doubts;
mod encodings;
mod gradebook;
mod imports;
mod layouts;
mod lookalikes;
mod programs;
mod regrading;
mod roster_times;
mod rosters;
mod shards;
mod term;
mod verdicts;

use crate::harness::{Folder, Ran};

pub const SUM: &str = crate::harness::SUM_SH;
pub const MAX: &str = "read a b; echo $((a > b ? a : b))";
/// Right on the first of `sum`'s two tests.
pub const HALF: &str = "echo 3";

pub fn course() -> Folder {
    let folder = Folder::new();
    folder.test("problems/sum/1", "1 2\n", "3\n").test("problems/sum/2", "5 4\n", "9\n");
    folder.test("problems/max/1", "1 2\n", "2\n").test("problems/max/2", "5 4\n", "5\n");
    folder
}

impl Folder {
    pub fn files(&self, below: &str, files: &[(&str, &str)]) -> &Self {
        files.iter().fold(self, |folder, (name, text)| folder.file(format!("{below}/{name}"), text))
    }
}

impl Ran {
    /// `alice: 100 CE; bob (7): - 50`, with the problems in order. A dash is for MISSING.
    pub fn table(&self) -> String {
        let results = self.json["results"].as_array().map_or(&[][..], Vec::as_slice);
        let rows = results
            .chunk_by(|a, b| (&a["author"], &a["author_id"]) == (&b["author"], &b["author_id"]));
        let row = |results: &[serde_json::Value]| {
            let cell = |result: &serde_json::Value| match result["verdict"].as_str().unwrap() {
                "MISSING" => "-".to_owned(),
                verdict @ ("CE" | "JE") => verdict.to_owned(),
                _ => result["score"].as_f64().map_or("?".to_owned(), |score| score.to_string()),
            };
            let id =
                results[0]["author_id"].as_str().map(|id| format!(" ({id})")).unwrap_or_default();
            format!(
                "{}{id}: {}",
                results[0]["author"].as_str().unwrap(),
                results.iter().map(cell).collect::<Vec<_>>().join(" ")
            )
        };
        rows.map(row).collect::<Vec<_>>().join("; ")
    }

    #[track_caller]
    pub fn grades(&self, table: &str) -> &Self {
        assert_eq!(
            self.table(),
            table,
            "{}\n{:#}\n{:#}",
            self.stderr,
            self.json["findings"],
            self.json["grading"]["files"]
        );
        self
    }

    /// The count of runs that did not come from the cache.
    pub fn fresh_runs(&self) -> usize {
        let cases = self.json["results"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|result| result["cases"].as_array().unwrap());
        cases.filter(|case| case["cached"] == false).count()
    }
}
