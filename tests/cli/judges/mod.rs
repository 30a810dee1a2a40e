//! Other judges' packages. Most fixtures' inputs are shell commands, which `RUNS_INPUT` runs,
//! so that each test says what the program does on it.

mod cms;
mod hydro;
pub mod lemon;
pub mod library_checker;
mod luogu;
mod multi_pass;
pub mod polygon;
mod repositories;
mod tps;
mod unread;

use crate::harness::{Folder, Ran, joined};

const RUNS_INPUT: &str = "eval \"$(cat)\"";

impl Folder {
    /// Changes the first `old` in a file.
    #[track_caller]
    fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = self.read(name);
        assert!(text.contains(old), "no `{old}` in {name}");
        self.file(name, text.replacen(old, new, 1))
    }
}

impl Ran {
    /// A field of each of the first program's groups, with spaces between.
    #[track_caller]
    fn subtasks(&self, field: &str, values: &str) -> &Self {
        assert_eq!(joined(&self.json["results"][0]["groups"], field), values, "{}", self.stdout);
        self
    }

    #[track_caller]
    fn has_limits(&self, time_ms: u64, memory_mib: u64) -> &Self {
        let limits = &self.json["results"][0]["limits"];
        assert_eq!([&limits["time_ms"], &limits["memory_kib"]], [time_ms, memory_mib << 10]);
        self
    }
}
