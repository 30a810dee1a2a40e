//! From a folder or a zip of submissions to who handed in what. No file is dropped in silence:
//! each is graded, or listed with the reason why not.

mod attempts;
mod catalog;
mod class;
mod code;
mod contest_package;
mod copies;
mod copy_file;
mod doubts;
mod exclusion;
mod expected_files;
mod exports;
mod gather;
mod item;
mod kinds;
mod ledger;
mod listing;
mod log;
mod loose;
mod makefiles;
mod members;
mod names;
mod other_tasks;

mod pattern;
mod placement;
mod places;
mod programs;
mod roster;
mod saved_results;
mod submission_files;
mod union;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::attempts::AttemptOrder;
pub use self::catalog::key;
pub use self::exclusion::Exclusion;
pub use self::expected_files::ExpectedFiles;
pub use self::listing::{Listing, Loss};
pub use self::loose::loose_programs;
pub use self::names::{is_main_name, stem};
pub use self::pattern::Pattern;
pub use self::roster::directory::{Directory, NotFound};
pub use self::submission_files::SubmissionFiles;
pub use self::union::class_of;
use crate::files::archive::Zip;
use crate::files::paths;
use crate::problem::Problem;
use crate::program::{HandIn, LARGEST_SOURCE, Languages};
use crate::report::{Arrival, Author, Contest, FileUse, Finding};
use crate::text::encoding::Encoding;
use crate::text::table::TableError;
use crate::text::wording;

#[derive(Clone, Copy)]
pub struct ReadOptions<'a> {
    pub languages: &'a Languages,
    pub expected_files: &'a ExpectedFiles,
    pub pattern: Option<&'a Pattern>,
    /// A table of who handed in which file, and when.
    pub log: Option<&'a Path>,
    pub class_list: Option<&'a Path>,
    pub encoding: Option<Encoding>,
    /// Whether every attempt is judged, or only the last.
    pub takes_every_attempt: bool,
    /// Folders and zips that hold no submissions, with no link in their paths.
    pub set_aside: &'a [PathBuf],
    pub exclusions: &'a [Exclusion],
    /// If there are any, only these authors are graded.
    pub only_authors: &'a [String],
    /// Whether there is a deadline, so that the class list's hand-in times matter.
    pub needs_times: bool,
}

#[derive(Default)]
pub struct Class {
    /// The folders and zips that it was read from.
    pub tops: Vec<PathBuf>,
    pub layout: String,
    /// The problems that the paths name, as with `{problem}` in a pattern.
    pub stated_problems: BTreeSet<String>,
    pub authors: Vec<Author>,
    /// By problem, then by author.
    pub submissions: Vec<Submission>,
    pub files: Vec<FileUse>,
    pub findings: Vec<Finding>,
    /// Those who are in the class, and not among `only_authors`.
    pub others: Vec<Author>,
    /// The `Maximum Grade` of the class list, if that is Moodle's grading worksheet.
    pub moodle_maximum: Option<f64>,
    /// What a contest's package says of its rules.
    pub contest: Option<Contest>,
}

/// What one author handed in for one problem.
pub struct Submission {
    pub problem: usize,
    pub author: usize,
    /// The earliest first.
    pub attempts: Vec<Attempt>,
    pub order: AttemptOrder,
}

#[derive(Clone)]
pub struct Attempt {
    /// The main file's path below the submissions.
    pub name: String,
    /// Each file's name in the program, and where it is. The main one is first.
    pub files: Vec<(PathBuf, PathBuf)>,
    /// Whether it has files to compile that none of the others names.
    pub links_more: bool,
    /// The folders of a project that `make` builds.
    pub folders: Vec<PathBuf>,
    /// The main file's path, as the user would type it.
    pub path: PathBuf,
    pub arrival: Arrival,
    /// The verdict that a contest's package has.
    pub recorded: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum RosterError {
    #[error("cannot use {}: {}", .0.display(), .1)]
    Open(PathBuf, String),
    #[error(transparent)]
    Sheet(#[from] TableError),
    #[error("--author: {0}")]
    Author(String),
    #[error("{0} may be any of {1}; put the student's id in the name of the folder or file")]
    SeveralPeople(String, String),
    #[error("--pattern cannot be used: {0}")]
    Pattern(#[from] regex::Error),
    #[error("{} holds no source in a known language{}", .0.display(), .1)]
    NoSources(PathBuf, String),
    #[error(
        "{} seems to hold the tests of several problems ({}); move each problem's tests into a folder of its name",
        .0.display(), .1
    )]
    SeveralTasks(PathBuf, String),
}

impl Class {
    /// What each author's work may not reach.
    pub fn hand_in<'a>(&self, problems: impl Iterator<Item = &'a Problem> + Clone) -> Arc<HandIn> {
        // Only through a library could one author's work reach another's.
        let mut off_limits: Vec<&Path> = Vec::new();
        if problems.clone().any(|problem| !problem.build_env.include_dirs.is_empty()) {
            let attempts = self.submissions.iter().flat_map(|submission| &submission.attempts);
            off_limits.extend(attempts.flat_map(|own| &own.files).map(|(_, path)| path.as_path()));
            problems.for_each(|problem| off_limits.extend(problem.solution_paths()));
            off_limits.extend(self.tops.iter().map(PathBuf::as_path));
        }
        Arc::new(HandIn::new(off_limits))
    }
}

/// Finds who handed in what in `top`. The sources in zips are unpacked into `store`.
pub fn read(
    top: &Path,
    problems: &[Problem],
    options: &ReadOptions<'_>,
    store: &Path,
) -> Result<Class, RosterError> {
    class_of(&[Listing::read(top, problems, options, store)?], problems, options)
}

/// Where the problems are, and where the contestants' work is. A LemonLime contest at `top` holds both.
pub fn problems_and_sources<'a>(
    problems: &'a [PathBuf],
    top: &'a PathBuf,
) -> (&'a [PathBuf], PathBuf) {
    if contest_package::is_at(top) {
        return (problems, top.join("submissions"));
    } else if !is_contest(top) {
        return (problems, top.clone());
    }
    let entries = std::fs::read_dir(top).into_iter().flatten().flatten();
    let mut sources = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case("source"));
    // A student can hand in a `.cdf` too, so only a folder with both is taken for a contest.
    let sources = match sources.next() {
        Some(sources) => sources.path(),
        None if top.is_dir() => return (problems, top.clone()),
        None => top.clone(),
    };
    (if problems.is_empty() { std::slice::from_ref(top) } else { problems }, sources)
}

/// The problems that a contest's package brings, if `top` is one.
pub fn problems_of_package(top: &Path) -> Option<PathBuf> {
    Some(top.join("problems")).filter(|problems| contest_package::is_at(top) && problems.is_dir())
}

fn is_contest(top: &Path) -> bool {
    let names: Vec<String> = match Zip::open(top) {
        Ok((_, entries)) => entries.iter().map(|entry| wording::visible(&entry.name)).collect(),
        Err(_) => (std::fs::read_dir(top).into_iter().flatten().flatten())
            .map(|entry| paths::name_of(&entry.path()))
            .collect(),
    };
    names.iter().any(|name| name.to_lowercase().ends_with(".cdf") && name.matches('/').count() <= 1)
}
