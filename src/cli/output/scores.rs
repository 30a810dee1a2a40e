//! A report folder's scores without the cases and sources. They are kept beside the results, since
//! a regrade needs no more, and a large class's results take seconds to read.

use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use super::hashes::hash;
use crate::cli::saved_report;
use crate::files::atomic_file;
use crate::report::{ProgramResult, Report};
use crate::text::text_file::open_regular;

/// Its lines are the hash of the results, the report with no results, and each result.
const FILE: &str = ".gradebench/scores.jsonl";

/// A saved report with no results in it, and those results one by one.
pub struct Scores {
    pub outline: Report,
    pub results: Box<dyn Iterator<Item = ProgramResult> + Send>,
}

impl Scores {
    /// Reads the scores in `results`, which is in `folder`. Returns `None` if it is no report.
    pub fn read(folder: &Path, results: &Path) -> Option<Self> {
        Self::read_kept(folder, results).or_else(|| {
            let mut outline = saved_report::read(results).ok()?;
            let all = std::mem::take(&mut outline.results);
            let scores: Vec<_> = all.iter().map(ProgramResult::without_bulk).collect();
            Some(Self { outline, results: Box::new(scores.into_iter()) })
        })
    }

    /// Returns `None` if something else has written the results since.
    fn read_kept(folder: &Path, results: &Path) -> Option<Self> {
        let file = BufReader::new(open_regular(&folder.join(FILE)).ok()?);
        let mut lines = file.lines().map_while(Result::ok);
        if lines.next()? != hash(results).ok()? {
            return None;
        }
        let outline = serde_json::from_str(&lines.next()?).ok()?;
        let results = lines.filter_map(|line| serde_json::from_str(&line).ok());
        Some(Self { outline, results: Box::new(results) })
    }

    pub fn into_report(self) -> Report {
        Report { results: self.results.collect(), ..self.outline }
    }

    /// The authors who have a score here that `report` has no score for.
    pub fn lost_by(self, report: &Report) -> Vec<String> {
        let scored =
            || report.results.iter().filter(|it| it.score.is_some() && it.author.is_some());
        let by_author: HashSet<_> =
            scored().map(|it| (&it.problem, &it.author, &it.author_id)).collect();
        // A class list may have renamed the author since, but the file is the same.
        let by_file: HashSet<_> = scored().map(|it| (&it.problem, &it.submission)).collect();
        let is_lost = |it: &ProgramResult| {
            it.submission.is_some()
                && it.score.is_some()
                && !by_author.contains(&(&it.problem, &it.author, &it.author_id))
                && !by_file.contains(&(&it.problem, &it.submission))
        };
        let mut authors: Vec<String> =
            self.results.filter(is_lost).filter_map(|result| result.author).collect();
        authors.dedup();
        authors
    }
}

/// Keeps the scores of `report`, whose results file has the hash `hash`.
pub fn keep(folder: &Path, report: &Report, hash: &str) -> io::Result<()> {
    let outline = Report {
        interrupted: report.interrupted,
        problems: report.problems.clone(),
        grading: report.grading.clone(),
        ..Report::new(report.command)
    };
    atomic_file::replace(&folder.join(FILE), |file| {
        let mut out = BufWriter::with_capacity(64 << 10, file);
        writeln!(out, "{hash}")?;
        serde_json::to_writer(&mut out, &outline)?;
        for result in &report.results {
            writeln!(out)?;
            serde_json::to_writer(&mut out, &result.without_bulk())?;
        }
        out.flush()
    })
}
