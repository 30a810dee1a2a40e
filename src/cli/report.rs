//! `report`: saved results, rendered again.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::error::Category;
use serde_json::{Map, Value};

use super::Error;
use super::arguments::General;
use super::output::{Destination, results_in, warn};
use super::report_flags::ReportFlags;
use crate::files::paths::{normalize, shorten};
use crate::report::{ProgramResult, Report};
use crate::review::{self, RuleChanges, RuleSource};
use crate::text::table::TableError;
use crate::text::text_file::BYTE_ORDER_MARK;
use crate::text::wording::reason;

/// The newest shape of the JSON that this release knows.
const SCHEMA: u32 = 1;

pub fn report(
    general: &General,
    files: &[PathBuf],
    flags: &ReportFlags,
    changes: &RuleChanges,
) -> Result<ExitCode, Error> {
    let destination = Destination::new(flags)?;
    let in_folder = |path: &PathBuf| {
        if path.is_dir() { results_in(path) } else { path.clone() }
    };
    let files: Vec<PathBuf> = files.iter().map(in_folder).collect();
    if let Some(file) = destination.would_replace(&files) {
        let shown = file.display();
        return Err(Error::Usage(format!(
            "{shown} holds the results, and was not overwritten; give -o another name"
        )));
    }
    let saved = files.iter().map(|file| Ok((file.clone(), read(file)?)));
    let mut report =
        crate::commands::merge(saved.collect::<Result<_, Error>>()?).map_err(Error::Usage)?;

    // Results are in a report folder if they have that name there.
    let source = files.iter().find(|file| {
        files.len() == 1
            && file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"results."))
    });
    let source = source.and_then(|file| file.parent());
    let folders: Vec<&Path> = flags.report_dir.as_deref().into_iter().chain(source).collect();
    let adjustments = folders.iter().map(|folder| folder.join(review::OWN_FILE));
    if let Some(file) =
        destination.would_replace(&adjustments.chain(changes.adjust.clone()).collect::<Vec<_>>())
    {
        let shown = file.display();
        return Err(Error::Usage(format!(
            "{shown} holds the adjustments, and was not overwritten; give -o another name"
        )));
    }
    let has_moved =
        adjust(&mut report, changes, &folders).map_err(|error| Error::Usage(error.to_string()))?;
    review::analyse(&mut report);
    destination.write(&report, general)?;
    if let (Some(folder), None, true) = (source, &flags.report_dir, has_moved) {
        let folder = shorten(&normalize(folder));
        let folder = folder.display();
        warn(
            &format!(
                "the reports in {folder} have the earlier scores; add --report-dir {folder} to write them again"
            ),
            general,
        );
    }
    Ok(super::exit_code(&report))
}

/// Applies the rules as they are now. Returns whether a score has moved.
fn adjust(
    report: &mut Report,
    changes: &RuleChanges,
    folders: &[&Path],
) -> Result<bool, TableError> {
    let Some(grading) = &report.grading else { return Ok(false) };
    let rules = RuleSource::read(changes, folders, Some(report))?;
    if rules.rules.is_empty() && grading.rules.is_empty() {
        return Ok(false);
    }
    let saved = report.clone();
    review::adjust(report, &rules, None)?;
    crate::commands::note_changes(report, &saved);
    let (Some(now), Some(before)) = (&mut report.grading, saved.grading) else { return Ok(false) };
    let has_moved = !now.changes.is_empty();
    if !has_moved {
        now.changes = before.changes;
    }
    Ok(has_moved)
}

/// Reads saved results, of this release or an earlier one.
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
