//! Accounting for every file: graded, or why not, and whether that needs a person.

use std::collections::BTreeMap;
use std::path::Path;

use super::ReadOptions;
use super::catalog::Catalog;
use super::item::Item;
use super::kinds::{EXCLUDED_FOLDER, EXCLUDED_WORK, FileKind};
use super::names::{is_script_name, stem};
use super::placement::Placement;
use super::places::contest_folder;
use super::programs::{Choice, problem_of};
use crate::report::Severity::{Error, Note, Warning};
use crate::report::{Author, Code, FileUse, Finding, Severity};
use crate::text::wording::{count, few};

pub struct Ledger<'a> {
    top: &'a Path,
    items: &'a [Item],
    catalog: &'a Catalog,
    options: &'a ReadOptions<'a>,
    /// By item.
    entries: Vec<FileRecord>,
}

/// What became of a file, and how much it matters that it is not graded, if at all.
#[derive(Default)]
struct FileRecord {
    file: FileUse,
    severity: Option<Severity>,
    /// Names and ids. A team's file has several.
    authors: Vec<(String, Option<String>)>,
}

impl FileRecord {
    fn leave_out(&mut self, severity: Option<Severity>, reason: &str, hint: Option<&str>) {
        self.severity = severity;
        self.file.graded = false;
        self.file.is_unplaced = severity == Some(Error);
        self.file.may_be_work = matches!(severity, Some(Error | Warning));
        (self.file.reason, self.file.hint) = (Some(reason.to_owned()), hint.map(str::to_owned));
    }
}

const NOT_A_SOURCE: &str = "is not a source in a known language";

impl<'a> Ledger<'a> {
    /// A ledger in which no file has an author yet.
    pub fn new(
        top: &'a Path,
        items: &'a [Item],
        catalog: &'a Catalog,
        options: &'a ReadOptions<'a>,
    ) -> Self {
        let contest = contest_folder(items);
        let is_contests = |item: &Item| {
            let below = contest.and_then(|folder| item.parts.strip_prefix(folder)?.first());
            below.is_some_and(|name| !name.eq_ignore_ascii_case("source"))
        };
        let entry = |item: &Item| {
            let mut entry = FileRecord::default();
            entry.file.path = item.shown();
            match (&item.kind, options.pattern) {
                (FileKind::Ignored(why), _) => entry.leave_out(None, why, None),
                _ if is_contests(item) => entry.leave_out(None, "is part of the contest", None),
                (FileKind::Unusable(why, hint), _) => entry.leave_out(Some(Error), why, *hint),
                (FileKind::Other, _) => entry.leave_out(Some(Note), NOT_A_SOURCE, None),
                (_, Some(pattern)) => {
                    let reason = format!("does not fit the pattern {}", pattern.text);
                    entry.leave_out(Some(Error), &reason, None);
                }
                (_, None) => {
                    let hint = "move it into its author's folder, or pass --pattern";
                    entry.leave_out(Some(Error), "names no author", Some(hint));
                }
            }
            entry
        };
        Self { top, items, catalog, options, entries: items.iter().map(entry).collect() }
    }

    /// Records what became of the files `own`, which are the work of all the `authors`.
    pub fn account_for(
        &mut self,
        authors: &[&Author],
        own: &[(usize, &Placement)],
        choices: &BTreeMap<usize, Choice>,
    ) {
        for &(index, place) in own {
            let problem = problem_of(place, self.catalog).map(|(problem, _)| problem);
            let entry = &mut self.entries[index];
            entry.authors =
                authors.iter().map(|author| (author.name.clone(), author.id.clone())).collect();
            let is_wanted =
                problem.map_or(choices.is_empty(), |problem| !choices.contains_key(&problem));
            let name = stem(place.inner.last().map_or("", String::as_str)).to_lowercase();
            entry.file.problem = problem.map(|problem| self.catalog.names[problem].clone());
            match self.items[index].kind {
                EXCLUDED_WORK | EXCLUDED_FOLDER => entry.file.may_be_work = is_wanted,
                FileKind::Other if place.is_receipt => {
                    entry.leave_out(None, "is the course site's note about an attempt", None);
                }
                // It may be all that the student sent.
                FileKind::Other if is_wanted && !name.starts_with("readme") => {
                    entry.leave_out(Some(Warning), NOT_A_SOURCE, None);
                }
                FileKind::Header => {
                    let reason = "is a header that no graded program includes";
                    entry.leave_out(Some(if is_wanted { Warning } else { Note }), reason, None);
                }
                FileKind::Source
                    if problem.is_some_and(|own| self.options.expected_files.has(own)) =>
                {
                    let reason = "is a program, and its problem takes only outputs";
                    entry.leave_out(Some(if is_wanted { Warning } else { Note }), reason, None);
                }
                FileKind::Output if problem.is_some() => {
                    entry.leave_out(Some(Note), NOT_A_SOURCE, None);
                }
                FileKind::Output => {
                    let hint = "move it into a folder with its problem's name";
                    entry.leave_out(
                        Some(Error),
                        "may be an output for several problems",
                        Some(hint),
                    );
                }
                FileKind::Source if is_script_name(&name) => {
                    entry.leave_out(Some(Note), "is a script for building or testing", None);
                }
                FileKind::Source if place.is_for_another_task => {
                    let reason =
                        format!("is named for another task than {}", self.catalog.names[0]);
                    let hint = "if it is for this one, rename it or add to the problem's `aliases`";
                    entry.leave_out(
                        Some(if is_wanted { Warning } else { Note }),
                        &reason,
                        Some(hint),
                    );
                }
                FileKind::Source => {
                    let problems = few(&self.catalog.names);
                    let reason = format!("names none of the problems ({problems}), or several");
                    let hint = "rename it, or add to a problem's `aliases`";
                    entry.leave_out(Some(Error), &reason, Some(hint));
                }
                _ => {}
            }
        }
        // A file that one program leaves out may be part of another, so the graded come last.
        choices.iter().for_each(|(problem, choice)| self.pass_over(*problem, choice));
        for (problem, choice) in choices {
            let first =
                if self.options.takes_every_attempt { 0 } else { choice.attempts.len() - 1 };
            for &index in choice.attempts[first..].iter().flat_map(|candidate| &candidate.items) {
                let FileRecord { file, severity, .. } = self.entry_for(index, *problem);
                (file.graded, file.may_be_work, file.is_unplaced) = (true, false, false);
                (file.reason, file.hint, *severity) = (None, None, None);
            }
        }
    }

    fn pass_over(&mut self, problem: usize, choice: &Choice) {
        let Some((last, earlier)) = choice.attempts.split_last() else { return };
        let name = &last.attempt.name;
        let unused = format!("is not used by {name}, which is the program that counts");
        for &index in &choice.passed_over {
            let entry = self.entry_for(index, problem);
            let severity = if entry.severity == Some(Note) { Note } else { Warning };
            let hint = "if this is the one to grade, remove the other";
            entry.leave_out(Some(severity), &unused, Some(hint));
        }
        for &index in &choice.graders {
            let reason = "is the problem's own grader, or a copy";
            self.entry_for(index, problem).leave_out(None, reason, None);
        }
        for &index in earlier.iter().flat_map(|candidate| &candidate.items) {
            let hint = format!("{name} counts");
            self.entry_for(index, problem).leave_out(None, "is an earlier attempt", Some(&hint));
        }
    }

    fn entry_for(&mut self, index: usize, problem: usize) -> &mut FileRecord {
        self.entries[index].file.problem = Some(self.catalog.names[problem].clone());
        &mut self.entries[index]
    }

    /// Leaves out the files that are not accounted to an author, as `--author` asks.
    pub fn keep_only_owned(&mut self) {
        self.entries.retain(|entry| !entry.authors.is_empty());
    }

    /// What became of each file, once for each of its authors.
    pub fn close(self, findings: &mut Vec<Finding>) -> Vec<FileUse> {
        let mut harmless = Vec::new();
        for FileRecord { file, severity, .. } in &self.entries {
            let finding = match severity {
                Some(Error) => Finding::error,
                Some(Warning) => Finding::warning,
                Some(Note) => {
                    harmless.push(&file.path);
                    continue;
                }
                None => continue,
            };
            let reason = file.reason.as_deref().unwrap_or_default();
            let finding =
                finding(Code::UnmatchedSubmission, format!("was not graded: it {reason}"));
            findings
                .push(Finding { hint: file.hint.clone(), ..finding.at(self.top.join(&file.path)) });
        }
        if !harmless.is_empty() {
            let files = count(harmless.len(), "file");
            let message = format!("left out {files} that no program needs: {}", few(harmless));
            let finding = Finding::note(Code::UnmatchedSubmission, message);
            findings.push(finding.hint("--dry-run lists every file"));
        }
        let mut files = Vec::new();
        for FileRecord { file, authors, .. } in self.entries {
            if authors.is_empty() {
                files.push(file.clone());
            }
            for (name, author_id) in authors {
                files.push(FileUse { author: Some(name), author_id, ..file.clone() });
            }
        }
        files
    }
}
