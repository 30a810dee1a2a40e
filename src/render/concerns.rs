//! What needs a person: the findings, and a class's judge errors and suspect tests.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::standings::{Mark, ProblemColumn, Standings};
use super::words::{owner, readable, readable_lines};
use crate::files::paths::shorten;
use crate::report::{Code, Finding, ProblemSummary, Severity, SuspectTest};
use crate::text::wording::few;

#[derive(Serialize)]
pub struct Concern {
    pub severity: Severity,
    pub code: Option<Code>,
    /// A file with its line, or a problem.
    pub place: Option<String>,
    pub message: String,
    pub also: Vec<String>,
}

/// The gravest first.
pub fn all(standings: &Standings<'_>) -> Vec<Concern> {
    let report = standings.report;
    let mut concerns = of_grades(standings);
    concerns.extend(report.findings.iter().map(|finding| Concern::of(finding, &report.problems)));
    concerns.sort_by_key(|concern| concern.severity);
    concerns
}

pub fn of_grades(standings: &Standings<'_>) -> Vec<Concern> {
    if !standings.has_authors() {
        return Vec::new();
    }
    let unfinished = standings.caveat.iter().map(|caveat| {
        let cure = if standings.report.interrupted {
            "grade again to go on from here"
        } else {
            "`gradebench report` merges the shards"
        };
        Concern::new(Severity::Warning, None, &format!("no total is final: {caveat}; {cure}"))
    });
    let columns = || standings.columns.iter();
    let doubts = columns().flat_map(|it| [unpassed_tests(it), tests_failed_alike(it)]).flatten();
    columns().flat_map(judge_errors).chain(unfinished).chain(doubts).collect()
}

/// A concern for each cause of judge errors, since one missing compiler fails many programs.
fn judge_errors(column: &ProblemColumn<'_>) -> Vec<Concern> {
    let mut authors_by_cause: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for result in column.results.iter().filter(|result| Mark::of(Some(result)) == Mark::JudgeError)
    {
        authors_by_cause.entry(&result.message).or_default().push(owner(result));
    }
    let concern = |(cause, authors)| {
        let message = format!("judge error, so no grade yet for {}: {cause}", few(authors));
        Concern::new(Severity::Error, Some(&column.problem.name), &message)
    };
    authors_by_cause.into_iter().map(concern).collect()
}

fn unpassed_tests(column: &ProblemColumn<'_>) -> Option<Concern> {
    let unpassed = column.problem.suspect_tests.iter().filter(|test| test.passed == 0);
    let names: Vec<&str> = unpassed.map(|test| &*test.test).collect();
    let message = match names[..] {
        [] => return None,
        [name] => format!("everybody fails test {name}; check its answer and the limits"),
        _ => format!("everybody fails tests {}; check their answers and the limits", few(names)),
    };
    Some(Concern::new(Severity::Warning, Some(&column.problem.name), &message))
}

fn tests_failed_alike(column: &ProblemColumn<'_>) -> Option<Concern> {
    let mut doubted = column.problem.suspect_tests.iter().filter(|test| test.passed > 0);
    let SuspectTest { test: name, judged, alike: count, how, .. } = doubted.next()?;
    let others: Vec<&str> = doubted.map(|test| &*test.test).collect();
    let others =
        if others.is_empty() { String::new() } else { format!(", and those of {}", few(others)) };
    let message = format!(
        "{count} of {judged} fail test {name} in the same way ({how}); check its answer{others}"
    );
    Some(Concern::new(Severity::Warning, Some(&column.problem.name), &message))
}

impl Concern {
    fn new(severity: Severity, place: Option<&str>, message: &str) -> Self {
        let (place, message) = (place.map(readable), readable_lines(message));
        Self { severity, code: None, place, message, also: Vec::new() }
    }

    pub fn of(finding: &Finding, problems: &[ProblemSummary]) -> Self {
        let folder = problems
            .iter()
            .find(|problem| Some(&problem.name) == finding.problem.as_ref())
            .map(|problem| problem.path.as_str())
            .filter(|folder| *folder != ".");
        let place = match &finding.path {
            Some(path) if finding.problem.is_some() && Path::new(path).is_absolute() => {
                Some(shorten(path.as_ref()).display().to_string())
            }
            Some(path) => {
                Some(Path::new(folder.unwrap_or_default()).join(path).display().to_string())
            }
            None => finding.problem.clone(),
        };
        let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
        let place = place.map(|place| place + &line);
        Self {
            code: Some(finding.code),
            also: finding.also.iter().map(|path| readable(path)).collect(),
            ..Self::new(finding.severity, place.as_deref(), &finding.sentence())
        }
    }

    /// The place and the message.
    pub fn sentence(&self) -> String {
        match &self.place {
            Some(place) => format!("{place}: {}", self.message),
            None => self.message.clone(),
        }
    }

    pub fn gravity(&self) -> &'static str {
        match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}
