//! Reading saved results, of this release or an earlier one.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::error::Category;
use serde_json::{Map, Value};

use super::Error;
use crate::report::{ProgramResult, Report};
use crate::text::text_file::BYTE_ORDER_MARK;
use crate::text::wording::reason;

/// The newest shape of the JSON that this release knows.
const SCHEMA: u32 = 1;

pub fn read(file: &Path) -> Result<Report, Error> {
    read_as(file, |report: Report| Ok(report))
}

/// Reads saved results without their cases and sources, which are nearly all of a large class's.
pub fn read_scores(file: &Path) -> Result<Report, Error> {
    #[derive(Deserialize)]
    struct Saved {
        results: Vec<Score>,
        #[serde(flatten)]
        rest: Map<String, Value>,
    }
    #[derive(Deserialize)]
    #[serde(try_from = "SavedResult")]
    struct Score(ProgramResult);
    #[derive(Deserialize)]
    struct SavedResult {
        #[serde(rename = "cases")]
        _cases: IgnoredAny,
        #[serde(rename = "history", default)]
        _history: IgnoredAny,
        #[serde(flatten)]
        rest: Map<String, Value>,
    }
    impl TryFrom<SavedResult> for Score {
        type Error = serde_json::Error;

        fn try_from(saved: SavedResult) -> serde_json::Result<Self> {
            let mut result: ProgramResult = with_no("cases", saved.rest)?;
            result.handed_in.iter_mut().for_each(|handed_in| handed_in.sources = Vec::new());
            Ok(Self(result))
        }
    }
    fn with_no<T: DeserializeOwned>(
        list: &str,
        mut rest: Map<String, Value>,
    ) -> serde_json::Result<T> {
        rest.insert(list.to_owned(), Value::Array(Vec::new()));
        serde_json::from_value(rest.into())
    }
    read_as(file, |saved: Saved| {
        let results = saved.results.into_iter().map(|score| score.0).collect();
        Ok(Report { results, ..with_no("results", saved.rest)? })
    })
}

fn read_as<T: DeserializeOwned>(
    file: &Path,
    to_report: impl FnOnce(T) -> serde_json::Result<Report>,
) -> Result<Report, Error> {
    let shown = file.display();
    let unreadable = |error| Error::Usage(format!("cannot read {shown}: {}", reason(&error)));
    let mut reader = BufReader::new(File::open(file).map_err(unreadable)?);
    if reader.fill_buf().map_err(unreadable)?.starts_with(BYTE_ORDER_MARK) {
        reader.consume(BYTE_ORDER_MARK.len());
    }
    let mut report = serde_json::from_reader(reader).and_then(to_report).map_err(|error| {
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
