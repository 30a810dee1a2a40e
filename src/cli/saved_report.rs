//! Reading saved results, of this release or an earlier one.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde_json::error::Category;

use super::Error;
use crate::report::Report;
use crate::text::text_file::BYTE_ORDER_MARK;
use crate::text::wording::reason;

/// The newest shape of the JSON that this release knows.
const SCHEMA: u32 = 1;

pub fn read(file: &Path) -> Result<Report, Error> {
    let shown = file.display();
    let unreadable = |error| Error::Usage(format!("cannot read {shown}: {}", reason(&error)));
    let mut reader = BufReader::new(File::open(file).map_err(unreadable)?);
    if reader.fill_buf().map_err(unreadable)?.starts_with(BYTE_ORDER_MARK) {
        reader.consume(BYTE_ORDER_MARK.len());
    }
    let mut report: Report = serde_json::from_reader(reader).map_err(|error| {
        let fault = match error.classify() {
            Category::Io => return unreadable(error.into()),
            Category::Eof => "is cut short",
            Category::Syntax => "is not JSON",
            Category::Data => "is not a gradebench report",
        };
        let detail = error.to_string();
        let detail = detail.rsplit_once(" at line ").map_or(&*detail, |(detail, _)| detail);
        Error::Usage(format!("{shown}:{}: the file {fault} ({detail})", error.line()))
    })?;
    upgrade(&mut report);
    match flaw(&report) {
        Some(flaw) => Err(Error::Usage(format!("{shown}: {flaw}"))),
        None => Ok(report),
    }
}

/// Brings a report of release 0.1.0 up to date. It had no `raw_score`, and kept a file's hint at
/// the end of its reason.
fn upgrade(report: &mut Report) {
    for result in report.results.iter_mut().filter(|result| result.adjustments.is_empty()) {
        result.raw_score = result.score;
    }
    let files = report.grading.iter_mut().flat_map(|grading| &mut grading.files);
    for file in files.filter(|file| file.hint.is_none()) {
        if let Some((reason, hint)) = file.explanation().split_once("; ") {
            (file.reason, file.hint) = (Some(reason.to_owned()), Some(hint.to_owned()));
        }
    }
}

/// What would make a table of the report leave out a result.
fn flaw(report: &Report) -> Option<String> {
    if report.schema > SCHEMA {
        return Some(format!(
            "this report has schema {}; upgrade gradebench to read it",
            report.schema
        ));
    }
    let problems: HashSet<&String> = report.problems.iter().map(|problem| &problem.name).collect();
    let mut graded = HashSet::new();
    report.results.iter().find_map(|result| {
        let (problem, author) = (&result.problem, result.author.as_deref().unwrap_or_default());
        if !problems.contains(problem) {
            Some(format!("a result is for the problem {problem}, which `problems` lacks"))
        } else if report.grading.is_some() && !graded.insert((problem, author, &result.author_id)) {
            Some(format!("{author} has two results for {problem}"))
        } else {
            None
        }
    })
}
