//! Where a class's rules come from, and whom each row of the adjustments is about.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::own_file::{self, OWN_FILE};
use super::sheet;
use crate::files::paths::{normalize, shorten};
use crate::report::{AdjustmentRow, Author, Code, Finding, Report, Rules};
use crate::submissions::{Directory, NotFound, key};
use crate::text::encoding::Encoding;
use crate::text::table::TableError;
use crate::text::wording::few;
use crate::units::local_time::LocalTime;

/// What the command line says of the rules.
pub struct RuleChanges {
    pub adjust: Option<PathBuf>,
    /// `Some(None)` takes a saved deadline away.
    pub deadline: Option<Option<LocalTime>>,
    pub late_penalty: Option<f64>,
    pub encoding: Option<Encoding>,
    /// Whether these are all the rules, so that none comes from the earlier results.
    pub is_whole: bool,
}

/// The rules, with what is needed to speak of their file.
pub struct RuleSource {
    pub rules: Rules,
    pub path: PathBuf,
    pub findings: Vec<Finding>,
}

/// A row, with the places of its author and its problem.
pub struct Matched<'a> {
    pub row: &'a AdjustmentRow,
    pub author: usize,
    pub problem: Option<usize>,
}

impl<'a> Matched<'a> {
    /// The row, if it is about one of these authors and problems.
    pub fn of(
        row: &'a AdjustmentRow,
        authors: &Directory<'_>,
        problems: &[ProblemNames<'_>],
    ) -> Option<Self> {
        let problem = match &row.problem {
            Some(name) => Some(find_problem(name, problems)?),
            None => None,
        };
        Some(Self { row, author: authors.find(&row.author).ok()?, problem })
    }
}

impl RuleSource {
    /// Lays the flags over the rules of the `earlier` results, and reads the adjustments afresh.
    /// `folders` are the report folders in which to look for them.
    pub fn read(
        flags: &RuleChanges,
        folders: &[&Path],
        earlier: Option<&Report>,
    ) -> Result<Self, TableError> {
        let saved = earlier.and_then(|report| report.grading.as_ref());
        let saved = saved.map(|grading| grading.rules.clone()).unwrap_or_default();
        let mut rules = if flags.is_whole { Rules::default() } else { saved.clone() };
        if let Some(deadline) = flags.deadline {
            (rules.deadline, rules.is_never_late) = (deadline, deadline.is_none());
        }
        rules.late_penalty = flags.late_penalty.unwrap_or(rules.late_penalty);

        let named = flags.adjust.clone().or(rules.file.as_ref().map(|file| shorten(file.as_ref())));
        let was_read = |file: &Path| {
            saved
                .file
                .as_ref()
                .is_some_and(|saved| Path::new(saved).file_name() == file.file_name())
        };
        let present = named.clone().filter(|file| file.exists() || !was_read(file));
        let mut findings = Vec::new();
        let mut own = None;
        for folder in folders {
            if own.is_none() {
                own = own_file::find(folder, present.as_deref(), &mut findings)?;
            }
        }
        let Some(path) = present.or(own.clone()) else {
            let path = named.unwrap_or_else(|| OWN_FILE.into());
            (rules.file, rules.rows) = (saved.file, saved.rows);
            if !rules.rows.is_empty() {
                let message = "is gone, so the adjustments that were saved with the results hold";
                let hint = "to undo them, pass --adjust with a file that has only its headings";
                findings.push(Finding::warning(Code::Adjustment, message).hint(hint).at(&path));
            }
            return Ok(Self { rules, path, findings });
        };
        rules.rows = sheet::read(&path, flags.encoding, &mut findings)?;
        let about = |row: &AdjustmentRow| (row.author.clone(), row.problem.clone());
        let scores = saved.rows.iter().filter(|row| row.score.is_some());
        let before: HashMap<_, _> = scores.map(|row| (about(row), row)).collect();
        for row in &mut rules.rows {
            let same = before.get(&about(row)).filter(|before| before.score == row.score);
            row.replaced = same.and_then(|before| before.replaced);
        }
        let is_own = own.is_some_and(|own| normalize(&own) == normalize(&path));
        rules.file = (!is_own).then(|| normalize(&path).display().to_string());
        Ok(Self { rules, path, findings })
    }

    /// Whether a hand-in time could change a score.
    pub fn needs_times(&self) -> bool {
        !self.rules.is_never_late
            && (self.rules.deadline.is_some() || self.rules.late_penalty > 0.0)
    }

    /// Finds each row's author and problem. A row about the `wider` class, which this run leaves
    /// out, is passed over; one about nobody is an error.
    pub fn matched(
        &self,
        authors: &[Author],
        problems: &[ProblemNames<'_>],
        wider: &Wider<'_>,
    ) -> Result<Vec<Matched<'_>>, TableError> {
        let directory = Directory::new(authors.iter().chain(wider.others));
        let earlier = Directory::new(wider.earlier_authors.iter().copied());
        let mut matched = Vec::new();
        let mut lines = HashMap::new();
        for row in &self.rules.rows {
            let fail = |message: String| TableError::new(&self.path, Some(row.line), message);
            let author = match directory.find(&row.author) {
                Ok(author) if author < authors.len() => author,
                Ok(_) => continue,
                Err(NotFound::Nobody(_)) if earlier.find(&row.author).is_ok() => continue,
                Err(fault) => return Err(fail(fault.message())),
            };
            let problem = match row.problem.as_deref() {
                None if problems.len() == 1 && wider.earlier_problems.len() <= 1 => Some(0),
                None => None,
                Some(name) => match find_problem(name, problems) {
                    Some(problem) => Some(problem),
                    None if find_problem(name, &wider.earlier_problems).is_some() => continue,
                    None => {
                        let known = few(problems.iter().map(|(name, _)| name));
                        return Err(fail(format!(
                            "`{name}` is none of the problems ({known}); leave the cell empty for the total"
                        )));
                    }
                },
            };
            for (what, is_given) in
                [("score", row.score.is_some()), ("deadline", row.deadline.is_some())]
            {
                if is_given && let Some(first) = lines.insert((author, problem, what), row.line) {
                    let who = &row.author;
                    return Err(fail(format!(
                        "{who} has a {what} for this on line {first} too; keep one"
                    )));
                }
            }
            matched.push(Matched { row, author, problem });
        }
        Ok(matched)
    }
}

/// The part of a class that a narrower run leaves out.
#[derive(Default)]
pub struct Wider<'a> {
    /// Those whom `--author` left out.
    pub others: &'a [Author],
    /// Those who had a result in the report folder, and whose files this run did not see.
    pub earlier_authors: Vec<&'a Author>,
    pub earlier_problems: Vec<ProblemNames<'a>>,
}

/// A problem's name, and its aliases.
pub type ProblemNames<'a> = (&'a str, &'a [String]);

fn find_problem(name: &str, problems: &[ProblemNames<'_>]) -> Option<usize> {
    let only = |fits: &dyn Fn(&ProblemNames<'_>) -> bool| {
        let mut fitting = (0..problems.len()).filter(|index| fits(&problems[*index]));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    only(&|(own, _)| *own == name)
        .or_else(|| only(&|(own, _)| key(own) == key(name)))
        .or_else(|| only(&|(_, aliases)| aliases.iter().any(|alias| key(alias) == key(name))))
}
