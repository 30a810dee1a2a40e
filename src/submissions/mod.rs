//! From a folder or a zip of submissions to who handed in what. No file is dropped in silence:
//! each is graded, or listed with the reason why not.

mod attempts;
mod catalog;
mod code;
mod exports;
mod gather;
mod kinds;
mod ledger;
mod names;
mod pattern;
mod placement;
mod places;
mod programs;
mod roster;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use self::catalog::Catalog;
use self::ledger::Ledger;
pub use self::pattern::Pattern;
use self::placement::{Piece, Placement};
use self::roster::{enrol, sheet};
use crate::files::archive::Zip;
use crate::files::paths;
use crate::problem::Problem;
use crate::program::{LARGEST_SOURCE, Languages};
use crate::report::{Author, Code, FileUse, Finding};
use crate::text::legacy_text::Encoding;
use crate::text::natural_order;
use crate::text::wording;

pub struct Options<'a> {
    pub languages: &'a Languages,
    pub pattern: Option<&'a Pattern>,
    pub class_list: Option<&'a Path>,
    pub encoding: Option<Encoding>,
    /// Whether every attempt is judged, or only the last.
    pub takes_every_attempt: bool,
    /// Folders and zips that hold no submissions, with no link in their paths.
    pub set_aside: &'a [PathBuf],
}

pub struct Class {
    pub layout: String,
    pub authors: Vec<Author>,
    /// By problem, then by author.
    pub submissions: Vec<Submission>,
    pub files: Vec<FileUse>,
    pub findings: Vec<Finding>,
}

/// What one author handed in for one problem.
pub struct Submission {
    pub problem: usize,
    pub author: usize,
    /// The earliest first.
    pub attempts: Vec<Attempt>,
}

pub struct Attempt {
    /// The main file's path below the submissions.
    pub name: String,
    /// Each file's name in the program, and where it is. The main one is first.
    pub files: Vec<(PathBuf, PathBuf)>,
    /// Whether it has files to compile that none of the others names.
    pub links_more: bool,
    pub is_late: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum RosterError {
    #[error("cannot use {}: {}", .0.display(), .1)]
    Open(PathBuf, String),
    #[error("{}{}: {message}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    Sheet { path: PathBuf, line: Option<u64>, message: String },
    #[error("--pattern cannot be used: {0}")]
    Pattern(#[from] regex::Error),
    #[error("{} holds no source in a known language{}", .0.display(), .1)]
    NoSources(PathBuf, String),
}

/// Finds who handed in what in `top`. The sources in zips are unpacked into `store`.
pub fn read(
    top: &Path,
    problems: &[Problem],
    options: &Options<'_>,
    store: &Path,
) -> Result<Class, RosterError> {
    let mut findings = Vec::new();
    let class_list =
        options.class_list.map(|file| sheet::read(file, options.encoding, &mut findings));
    let class_list = class_list.transpose()?;
    let gather::Gathered { items, guessed } = gather::gather(top, options, store)?;
    if class_list.is_none()
        && items
            .iter()
            .all(|item| matches!(item.kind, kinds::Kind::Other | kinds::Kind::Ignored(_)))
    {
        let found = items
            .first()
            .map(|_| format!(", only {}", wording::few(items.iter().map(gather::Item::shown))));
        return Err(RosterError::NoSources(top.to_owned(), found.unwrap_or_default()));
    }
    let catalog = Catalog::new(problems);
    let names = problems.iter().flat_map(|problem| problem.aliases.iter().chain([&problem.name]));
    let matcher = options.pattern.map(|pattern| pattern.matcher(names)).transpose()?;
    let placed =
        places::place(&items, &paths::name_of(&paths::normalize(top)), matcher.as_ref(), &catalog);

    let mut owned: BTreeMap<&Author, Vec<(usize, &Placement)>> = BTreeMap::new();
    for (index, place) in
        placed.places.iter().enumerate().filter_map(|(index, place)| Some((index, place.as_ref()?)))
    {
        owned.entry(&place.author).or_default().push((index, place));
    }
    let mut authors: Vec<Author> = owned.keys().copied().cloned().collect();
    if let Some((rows, file)) = class_list.zip(options.class_list) {
        findings.extend(enrol::enrol(&mut authors, rows, file)?);
    }
    let rank = put_in_order(&mut authors);

    let mut ledger = Ledger::new(top, &items, &catalog, options);
    let mut submissions = Vec::new();
    for (own, author) in owned.values().zip(rank) {
        let code = own
            .iter()
            .filter(|(index, place)| items[*index].kind.is_code() && !place.inner.is_empty());
        let pieces: Vec<Piece<'_>> =
            code.map(|&(index, place)| Piece { index, item: &items[index], place }).collect();
        let choices = programs::choose(&pieces, &catalog, options.languages);
        ledger.account_for(&authors[author], own, &choices);
        for (problem, choice) in choices {
            let attempts = choice.attempts.into_iter().map(|candidate| candidate.attempt).collect();
            submissions.push(Submission { problem, author, attempts });
        }
    }
    submissions.sort_by_key(|submission| (submission.problem, submission.author));
    let files = ledger.close(&mut findings);
    findings
        .extend(guessed.into_iter().map(|name| encoding_note("has names that are", name).at(top)));
    Ok(Class { layout: placed.layout, authors, submissions, files, findings })
}

/// Says that an encoding was guessed. `subject` is as in `is` or `has names that are`.
pub fn encoding_note(subject: &str, guess: &str) -> Finding {
    let message = format!(
        "{subject} not UTF-8, and read as {guess} by a guess; if that is wrong, pass --encoding, as in cp850 or gbk"
    );
    Finding::note(Code::Encoding, message)
}

/// Whether `top` is a LemonLime contest, which holds its own problems.
pub fn is_contest(top: &Path) -> bool {
    let names: Vec<String> = match Zip::open(top) {
        Ok((_, entries)) => entries.iter().map(|entry| wording::visible(&entry.name)).collect(),
        Err(_) => (std::fs::read_dir(top).into_iter().flatten().flatten())
            .map(|entry| paths::name_of(&entry.path()))
            .collect(),
    };
    names.iter().any(|name| name.to_lowercase().ends_with(".cdf") && name.matches('/').count() <= 1)
}

/// Sorts by name, and tells namesakes apart. Returns each author's new index.
fn put_in_order(authors: &mut Vec<Author>) -> Vec<usize> {
    let mut order: Vec<usize> = (0..authors.len()).collect();
    let key = |author: &Author| {
        (natural_order::key(&author.name), author.id.as_deref().map(natural_order::key))
    };
    order.sort_by_cached_key(|author| key(&authors[*author]));
    let mut rank = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, author)| rank[*author] = place);
    *authors = order.into_iter().map(|author| authors[author].clone()).collect();

    let mut seen: HashMap<(String, Option<String>), usize> = HashMap::new();
    for author in authors {
        let count = seen.entry((author.name.clone(), author.id.clone())).or_default();
        *count += 1;
        if *count > 1 {
            author.name += &format!(" #{count}");
        }
    }
    rank
}
