//! Accounting for every file: graded, or why not, and whether that needs a person.

use std::collections::BTreeMap;
use std::path::Path;

use super::catalog::Catalog;
use super::gather::Item;
use super::kinds::Kind;
use super::places::{Placement, contest_folder};
use super::programs::{Choice, problem_of};
use super::{Options, stem};
use crate::report::{Author, Code, FileUse, Finding, Severity};
use crate::text::wording::{count, few};

pub struct Ledger<'a> {
    top: &'a Path,
    items: &'a [Item],
    catalog: &'a Catalog,
    options: &'a Options<'a>,
    /// By item, with how much its reason matters, if at all.
    entries: Vec<(FileUse, Option<Severity>)>,
    findings: Vec<Finding>,
}

const NOT_A_SOURCE: &str = "is not a source in a known language";

impl<'a> Ledger<'a> {
    /// At first, every file is nobody's.
    pub fn new(
        top: &'a Path,
        items: &'a [Item],
        catalog: &'a Catalog,
        options: &'a Options<'a>,
    ) -> Self {
        let contest = contest_folder(items);
        let is_contests = |item: &Item| {
            let below = contest.and_then(|folder| item.parts.strip_prefix(folder)?.first());
            below.is_some_and(|name| !name.eq_ignore_ascii_case("source"))
        };
        let entry = |item: &Item| {
            let (reason, severity) = match (&item.kind, options.pattern) {
                (Kind::Ignored(why), _) => ((*why).to_owned(), None),
                _ if is_contests(item) => ("is part of the contest".to_owned(), None),
                (Kind::Unusable(why), _) => (why.clone(), Some(Severity::Error)),
                (Kind::Other, _) => (NOT_A_SOURCE.to_owned(), Some(Severity::Note)),
                (_, Some(pattern)) => {
                    (format!("does not fit the pattern {}", pattern.text), Some(Severity::Error))
                }
                (_, None) => (
                    "names no author; move it into its author's folder, or pass --pattern"
                        .to_owned(),
                    Some(Severity::Error),
                ),
            };
            (
                FileUse {
                    path: item.shown(),
                    author: None,
                    author_id: None,
                    problem: None,
                    graded: false,
                    reason: Some(reason),
                    may_be_work: false,
                },
                severity,
            )
        };
        Self {
            top,
            items,
            catalog,
            options,
            entries: items.iter().map(entry).collect(),
            findings: Vec::new(),
        }
    }

    pub fn account_for(
        &mut self,
        author: &Author,
        own: &[(usize, &Placement)],
        choices: &BTreeMap<usize, Choice>,
    ) {
        for &(index, place) in own {
            let problem = problem_of(place, self.catalog).map(|(problem, _)| problem);
            let (entry, severity) = &mut self.entries[index];
            (entry.author, entry.author_id) = (Some(author.name.clone()), author.id.clone());
            let is_wanted =
                problem.map_or(choices.is_empty(), |problem| !choices.contains_key(&problem));
            let name = stem(place.inner.last().map_or("", String::as_str)).to_lowercase();
            let (reason, matters) = match self.items[index].kind {
                Kind::Other if place.is_receipt => {
                    ("is the course site's note about an attempt".to_owned(), None)
                }
                // It may be all that the student sent.
                Kind::Other if is_wanted && !name.starts_with("readme") => {
                    (NOT_A_SOURCE.to_owned(), Some(Severity::Warning))
                }
                Kind::Header => (
                    "is a header that no graded program includes".to_owned(),
                    Some(if is_wanted { Severity::Warning } else { Severity::Note }),
                ),
                Kind::Source
                    if ["build", "run", "compile", "test", "setup", "__init__"]
                        .contains(&name.as_str()) =>
                {
                    ("is a script for building or testing".to_owned(), Some(Severity::Note))
                }
                Kind::Source => {
                    let problems = few(&self.catalog.names);
                    (
                        format!(
                            "names none of the problems ({problems}), or several; rename it, or add to a problem's `aliases`"
                        ),
                        Some(Severity::Error),
                    )
                }
                _ => continue,
            };
            (entry.reason, *severity) = (Some(reason), matters);
        }
        // A file that one program leaves out may be part of another, so the graded come last.
        choices.iter().for_each(|(problem, choice)| self.pass_over(*problem, choice));
        for (problem, choice) in choices {
            let first =
                if self.options.takes_every_attempt { 0 } else { choice.attempts.len() - 1 };
            for &index in choice.attempts[first..].iter().flat_map(|candidate| &candidate.items) {
                self.set(index, *problem, None, None);
            }
        }
    }

    fn pass_over(&mut self, problem: usize, choice: &Choice) {
        let Some((last, earlier)) = choice.attempts.split_last() else { return };
        let name = &last.attempt.name;
        for &index in &choice.passed_over {
            let matters = self.entries[index]
                .1
                .filter(|severity| *severity == Severity::Note)
                .unwrap_or(Severity::Warning);
            let reason = format!(
                "is not used by {name}, which is graded for {}; if this is the one to grade, remove the other",
                self.catalog.names[problem]
            );
            self.set(index, problem, Some(reason), Some(matters));
        }
        for &index in &choice.graders {
            self.set(
                index,
                problem,
                Some("is the problem's own grader, or a copy".to_owned()),
                None,
            );
        }
        for &index in earlier.iter().flat_map(|candidate| &candidate.items) {
            self.set(index, problem, Some(format!("is an earlier attempt; {name} counts")), None);
        }
        if choice.is_order_a_guess && !self.options.takes_every_attempt {
            let others = few(earlier.iter().map(|candidate| &candidate.attempt.name));
            let message = format!(
                "counts as the last attempt, after {others}, though no name says so; see --attempt best, or --pattern if they are different people's"
            );
            self.findings
                .push(Finding::warning(Code::UnmatchedSubmission, message).at(self.top.join(name)));
        }
    }

    fn set(
        &mut self,
        index: usize,
        problem: usize,
        reason: Option<String>,
        matters: Option<Severity>,
    ) {
        let (entry, severity) = &mut self.entries[index];
        entry.problem = Some(self.catalog.names[problem].clone());
        (entry.graded, entry.reason, *severity) = (reason.is_none(), reason, matters);
    }

    pub fn close(self, findings: &mut Vec<Finding>) -> Vec<FileUse> {
        findings.extend(self.findings);
        let mut harmless = Vec::new();
        for (entry, severity) in &self.entries {
            let finding = match severity {
                Some(Severity::Error) => Finding::error,
                Some(Severity::Warning) => Finding::warning,
                Some(Severity::Note) => {
                    harmless.push(&entry.path);
                    continue;
                }
                None => continue,
            };
            let message =
                format!("was not graded: it {}", entry.reason.as_deref().unwrap_or_default());
            findings
                .push(finding(Code::UnmatchedSubmission, message).at(self.top.join(&entry.path)));
        }
        if !harmless.is_empty() {
            let message = format!(
                "left out {} that no program needs: {}; --dry-run lists every file",
                count(harmless.len(), "file"),
                few(harmless)
            );
            findings.push(Finding::note(Code::UnmatchedSubmission, message));
        }
        let close = |(entry, severity): (FileUse, Option<Severity>)| FileUse {
            may_be_work: severity.is_some_and(|severity| severity != Severity::Note),
            ..entry
        };
        self.entries.into_iter().map(close).collect()
    }
}
