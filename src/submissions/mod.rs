//! From a folder or a zip of submissions to who handed in what. No file is dropped in silence:
//! each is graded, or listed with the reason why not.

mod attempts;
mod catalog;
mod code;
mod copies;
mod doubts;
mod exclusion;
mod exports;
mod gather;
mod item;
mod kinds;
mod ledger;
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
mod submission_files;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::attempts::AttemptOrder;
use self::catalog::Catalog;
pub use self::catalog::key;
pub use self::exclusion::Exclusion;
use self::item::Item;
use self::kinds::FileKind;
use self::ledger::Ledger;
pub use self::loose::loose_programs;
use self::makefiles::Makefiles;
pub use self::names::{is_main_name, stem};
pub use self::pattern::Pattern;
use self::placement::{Piece, Placement};
pub use self::roster::directory::{Directory, NotFound};
pub use self::submission_files::SubmissionFiles;
use crate::files::archive::Zip;
use crate::files::paths;
use crate::problem::Problem;
use crate::program::{HandIn, LARGEST_SOURCE, Languages};
use crate::report::{Author, FileUse, Finding};
use crate::text::encoding::Encoding;
use crate::text::table::TableError;
use crate::text::wording;
use crate::units::local_time::LocalTime;

pub struct ReadOptions<'a> {
    pub languages: &'a Languages,
    pub pattern: Option<&'a Pattern>,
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

pub struct Class {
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
    /// Whether the course site calls it late.
    pub is_late: bool,
    /// When it was handed in, by the course site or the class list.
    pub time: Option<LocalTime>,
}

#[derive(Debug, thiserror::Error)]
pub enum RosterError {
    #[error("cannot use {}: {}", .0.display(), .1)]
    Open(PathBuf, String),
    #[error(transparent)]
    Sheet(#[from] TableError),
    #[error("--author: {0}")]
    Author(String),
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
    /// What each author's work may not reach. The class lies in `top`.
    pub fn hand_in<'a>(
        &self,
        problems: impl Iterator<Item = &'a Problem> + Clone,
        top: &Path,
    ) -> Arc<HandIn> {
        // Only through a library could one author's work reach another's.
        let mut off_limits: Vec<&Path> = Vec::new();
        if problems.clone().any(|problem| !problem.build_env.include_dirs.is_empty()) {
            let attempts = self.submissions.iter().flat_map(|submission| &submission.attempts);
            off_limits.extend(attempts.flat_map(|own| &own.files).map(|(_, path)| path.as_path()));
            problems.for_each(|problem| off_limits.extend(problem.solution_paths()));
            off_limits.push(top);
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
    let mut items = gather::gather(top, options, store)?;
    if options.class_list.is_none() {
        expect_sources(top, &items)?;
    }
    let absolute = paths::normalize(top);
    let mut findings = exclusion::apply(options.exclusions, &absolute, &mut items);
    let catalog = Catalog::new(problems);
    let names = problems.iter().flat_map(|problem| problem.aliases.iter().chain([&problem.name]));
    let matcher = options.pattern.map(|pattern| pattern.matcher(names)).transpose()?;
    let mut placed = places::place(&items, &paths::name_of(&absolute), matcher.as_ref(), &catalog);
    other_tasks::mark(&items, &mut placed.places, &catalog);

    let mut owned: BTreeMap<&Author, Vec<(usize, &Placement)>> = BTreeMap::new();
    for (index, place) in placed.places.iter().enumerate() {
        if let Some(place) = place {
            owned.entry(&place.author).or_default().push((index, place));
        }
    }
    let (senders, works): (Vec<Author>, Vec<_>) =
        owned.into_iter().map(|(author, own)| (author.clone(), own)).unzip();
    for problem in problems {
        if let Some(tasks) = doubts::tasks_taken_for_authors(problem, &senders) {
            return Err(RosterError::SeveralTasks(problem.place.shown.clone(), tasks));
        }
    }
    let (mut members, moodle_maximum) = members::list(senders, options)?;
    findings.extend(doubts::folders_of_students(&members, &works));
    // Somebody whose whole folder is excluded is no author, unless the class list has them.
    members.retain(|member| {
        let is_listed = options.class_list.is_some() && member.doubt.is_none();
        is_listed
            || member.work.is_none_or(|work| !members::is_wholly_excluded(&works[work], &items))
    });
    members::put_in_order(&mut members);
    let others = members::keep_only(options.only_authors, &mut members)?;
    findings.extend(members.iter_mut().filter_map(|member| member.doubt.take()));

    let mut sharers: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (author, member) in members.iter().enumerate() {
        if let Some(work) = member.work {
            sharers.entry(work).or_default().push(author);
        }
    }
    let mut ledger = Ledger::new(top, &items, &catalog, options);
    let mut makefiles = Makefiles::new(&items, problems, &catalog, options.languages);
    let mut submissions = Vec::new();
    for (work, authors) in sharers {
        let mut choices =
            programs::choose(&pieces(&works[work], &items), &catalog, options.languages);
        makefiles.attach(&works[work], &mut choices);
        let people: Vec<&Author> = authors.iter().map(|author| &members[*author].person).collect();
        ledger.account_for(&people, &works[work], &choices);
        for (&problem, choice) in &choices {
            for &author in &authors {
                let dated = |candidate: &programs::Candidate| Attempt {
                    time: candidate.attempt.time.or(members[author].handed_in),
                    ..candidate.attempt.clone()
                };
                let attempts = choice.attempts.iter().map(dated).collect();
                submissions.push(Submission { problem, author, attempts, order: choice.order });
            }
        }
    }
    submissions.sort_by_key(|submission| (submission.problem, submission.author));
    if !options.only_authors.is_empty() {
        ledger.keep_only_owned();
    }
    findings.extend(makefiles.warning());
    let files = ledger.close(&mut findings);
    let authors: Vec<Author> = members.into_iter().map(|member| member.person).collect();
    findings.extend(doubts::unreadable_names(top, &items, &authors));
    let places = placed.places.iter().flatten();
    let stated_problems = places.filter_map(|place| place.stated_problem.clone()).collect();
    Ok(Class {
        layout: placed.layout,
        stated_problems,
        authors,
        submissions,
        files,
        findings,
        others,
        moodle_maximum,
    })
}

fn expect_sources(top: &Path, items: &[Item]) -> Result<(), RosterError> {
    if items.iter().any(|item| !matches!(item.kind, FileKind::Other | FileKind::Ignored(_))) {
        return Ok(());
    }
    let found = wording::few(items.iter().map(Item::shown));
    let found = if items.is_empty() { found } else { format!(", only {found}") };
    Err(RosterError::NoSources(top.to_owned(), found))
}

/// An author's sources and headers. Beside work that cannot be graded, a `build.sh` is for that
/// work, and is not the program.
fn pieces<'a>(own: &[(usize, &'a Placement)], items: &'a [Item]) -> Vec<Piece<'a>> {
    let is_script =
        |place: &Placement| place.inner.last().is_some_and(|name| names::is_script_name(name));
    let mut pieces: Vec<Piece<'a>> = (own.iter())
        .map(|&(index, place)| Piece { index, item: &items[index], place })
        .filter(|piece| piece.item.kind.is_code() && !piece.place.inner.is_empty())
        .collect();
    let has_unusable =
        own.iter().any(|(index, _)| matches!(items[*index].kind, FileKind::Unusable(..)));
    if has_unusable && pieces.iter().all(|piece| is_script(piece.place)) {
        pieces.clear();
    }
    pieces
}

/// Where the problems are, and where the contestants' work is. A LemonLime contest at `top` holds both.
pub fn problems_and_sources<'a>(
    problems: &'a [PathBuf],
    top: &'a PathBuf,
) -> (&'a [PathBuf], PathBuf) {
    if !is_contest(top) {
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

fn is_contest(top: &Path) -> bool {
    let names: Vec<String> = match Zip::open(top) {
        Ok((_, entries)) => entries.iter().map(|entry| wording::visible(&entry.name)).collect(),
        Err(_) => (std::fs::read_dir(top).into_iter().flatten().flatten())
            .map(|entry| paths::name_of(&entry.path()))
            .collect(),
    };
    names.iter().any(|name| name.to_lowercase().ends_with(".cdf") && name.matches('/').count() <= 1)
}
