//! Whose each file is: by a pattern, by a course site's names, or by plain folders and names.

use std::collections::{BTreeSet, HashMap};

use super::catalog::{Catalog, key};
use super::exports::{EXPORTS, fix_blackboard_logins, only_looks_like_canvas};
use super::gather::SET_ASIDE;
use super::item::Item;
use super::kinds::{EXCLUDED_WORK, FileKind, is_left_by_a_tool};
use super::names::{folder_name, is_main_name, stem};
use super::pattern::Matcher;
use super::placement::Placement;
use crate::report::Author;

pub struct Placed {
    pub layout: String,
    /// By item; `None` for one that is nobody's.
    pub places: Vec<Option<Placement>>,
}

/// Finds each item's author. `top` is the name of the folder or zip.
pub fn place(items: &[Item], top: &str, pattern: Option<&Matcher>, catalog: &Catalog) -> Placed {
    if let Some(pattern) = pattern {
        return Placed {
            layout: "by the pattern".to_owned(),
            places: pattern.place_all(items, stem(top)),
        };
    }
    let code = || items.iter().filter(|item| item.kind.is_work());
    for export in &EXPORTS {
        let fitting: Vec<Placement> =
            code().filter_map(|item| export.place(top, &item.parts)).collect();
        if 2 * fitting.len() > code().count() && !only_looks_like_canvas(&fitting) {
            // A folder that the teacher added for a late student is no reason to drop that student.
            let by_hand = Plain::new(items, top, catalog);
            let place = |item: &Item| {
                export.place(top, &item.parts).or_else(|| {
                    by_hand.place(item).map(|(place, _)| place).filter(|_| item.kind.is_code())
                })
            };
            let mut places: Vec<Option<Placement>> = items.iter().map(place).collect();
            fix_blackboard_logins(&mut places, catalog);
            return Placed { layout: export.name.to_owned(), places };
        }
    }
    Plain::new(items, top, catalog).place_all(items)
}

struct Plain<'a> {
    catalog: &'a Catalog,
    /// The folders that hold everybody, from the top.
    wrapper: Vec<String>,
    /// Their names and the top's, the nearest first.
    context: Vec<String>,
    /// Set if no name in it is a person's.
    only_author: Option<String>,
    /// What a classroom puts before each login.
    slug: String,
    /// `sum_alice`, rather than `alice_sum`.
    has_problem_first: bool,
    /// Whether folders are called `alice_sum`, rather than `alice`.
    has_problems_in_folder_names: bool,
    /// Folders such as Max's, which are named like one problem and hold another's file.
    namesakes: BTreeSet<String>,
}

const BY_AUTHOR: &str = "a folder for each author";
const BY_PROBLEM: &str = "a folder for each problem";
const FLAT: &str = "a file for each submission";

impl<'a> Plain<'a> {
    fn new(items: &[Item], top: &str, catalog: &'a Catalog) -> Self {
        let wrapper = wrapper(items, catalog);
        let context: Vec<String> = wrapper
            .iter()
            .rev()
            .map(String::as_str)
            .chain([top])
            .map(|name| folder_name(name).to_owned())
            .collect();
        let sources: Vec<&[String]> = items
            .iter()
            .filter(|item| item.kind.is_work())
            .filter_map(|item| item.parts.strip_prefix(&wrapper[..]))
            .collect();
        let is_nameless = |parts: &[String]| {
            parts.iter().map(|part| stem(part)).all(|name| {
                catalog.named(without_version(name)).is_some()
                    || is_main_name(name)
                    || name == "src"
            })
        };
        let nameless = sources.iter().filter(|parts| is_nameless(parts)).count();
        let has_own_folder = sources.iter().any(|parts| !is_nameless(&parts[..parts.len() - 1]));
        let is_one_author = !has_own_folder && nameless > 0 && 2 * nameless >= sources.len();
        let only_author =
            context.iter().find(|name| *name != "src").filter(|_| is_one_author).cloned();
        let names = sources.iter().filter_map(|parts| {
            parts.first().map(|name| if parts.len() > 1 { folder_name(name) } else { stem(name) })
        });
        let folders: BTreeSet<&str> = sources
            .iter()
            .filter(|parts| parts.len() > 1)
            .map(|parts| folder_name(&parts[0]))
            .collect();
        let with_problem =
            folders.iter().filter(|name| catalog.split(name, false).is_some()).count();
        let namesake = |parts: &&[String]| {
            let [folder, file] = parts else { return None };
            (catalog.named(folder_name(folder))? != catalog.named(stem(file))?)
                .then(|| folder.clone())
        };
        Self {
            catalog,
            slug: slug(items, wrapper.len()),
            has_problem_first: catalog.comes_first(names),
            has_problems_in_folder_names: 2 * with_problem > folders.len(),
            namesakes: sources.iter().filter_map(namesake).collect(),
            wrapper,
            context,
            only_author,
        }
    }

    fn place_all(&self, items: &[Item]) -> Placed {
        let mut places: Vec<Option<(Placement, &str)>> =
            items.iter().map(|item| self.place(item)).collect();
        // Beside `alice_sum.cpp`, `alice_notes.pdf` and `alice_util.h` are that author's too.
        let is_sure =
            |(place, how): &&(Placement, &str)| *how != FLAT || place.stated_problem.is_some();
        let sure: BTreeSet<String> = places
            .iter()
            .flatten()
            .filter(is_sure)
            .map(|(place, _)| place.author.name.clone())
            .collect();
        let with_code: BTreeSet<String> = items
            .iter()
            .zip(&places)
            .filter(|(item, _)| item.kind.is_work())
            .filter_map(|(_, place)| Some(place.as_ref()?.0.author.name.clone()))
            .collect();
        for (item, slot) in items.iter().zip(&mut places) {
            let Some((place, FLAT)) =
                slot.as_mut().filter(|(place, _)| place.stated_problem.is_none())
            else {
                continue;
            };
            let name = &place.author.name;
            let starts = name.rmatch_indices(['_', '-', ' ', '.']).map(|(at, _)| &name[..at]);
            if let Some(owner) =
                std::iter::once(name.as_str()).chain(starts).find(|start| sure.contains(*start))
            {
                (place.author.name, place.is_loosely_named) = (owner.to_owned(), true);
            } else if !with_code.contains(name)
                && !matches!(item.kind, FileKind::Unusable(..))
                && item.kind != EXCLUDED_WORK
            {
                *slot = None;
            }
        }
        join_spellings(&mut places);
        let of_sources = items.iter().zip(&places).filter(|(item, _)| item.kind.is_work());
        let ways: BTreeSet<&str> =
            of_sources.filter_map(|(_, place)| Some(place.as_ref()?.1)).collect();
        Placed {
            layout: ways.into_iter().collect::<Vec<_>>().join(", and "),
            places: places.into_iter().map(|place| Some(place?.0)).collect(),
        }
    }

    /// The problem whose folder `parts` start with, and how many of them that takes.
    fn problem_folder(&self, parts: &[String], is_folder: bool) -> Option<(usize, usize)> {
        let folders = &parts[..parts.len() - usize::from(!is_folder)];
        let above = self.context.len();
        let path: Vec<&str> =
            self.context.iter().rev().chain(folders).map(String::as_str).collect();
        if let Some((run, problem)) =
            self.catalog.nested(&path).filter(|(run, _)| run.start <= above)
        {
            return Some((problem, run.end.saturating_sub(above)));
        }
        let first = folders.first().filter(|first| !self.namesakes.contains(*first))?;
        Some((self.catalog.named(folder_name(first))?, 1))
    }

    fn place(&self, item: &Item) -> Option<(Placement, &'static str)> {
        let parts = item.parts.strip_prefix(&self.wrapper[..]).filter(|parts| !parts.is_empty())?;
        let whose = |name: &str, inner: &[String]| Placement {
            author: Author { name: name.to_owned(), ..Author::default() },
            inner: inner.to_vec(),
            context: self.context.clone(),
            ..Placement::default()
        };
        if let Some(author) = &self.only_author {
            return Some((whose(author, parts), "one author"));
        }
        let (in_problem, skipped) = self.problem_folder(parts, item.is_folder).unzip();
        let (first, below) = parts[skipped.unwrap_or(0)..].split_first()?;
        let is_folder = !below.is_empty() || item.is_folder;
        if is_left_by_a_tool(first, is_folder) || item.kind == SET_ASIDE {
            return None;
        }
        let name = if is_folder { folder_name(first) } else { stem(first) };
        let mut place = whose(name, if is_folder { below } else { std::slice::from_ref(first) });

        // A folder's name is its author's, unless nothing else could tell the problem.
        let needs_split = !is_folder
            || (in_problem.is_none()
                && self.has_problems_in_folder_names
                && self.slug.is_empty()
                && self.catalog.only().is_none()
                && !below.iter().any(|part| self.catalog.mention(stem(part)).is_some()));
        let split = self.catalog.split(name, self.has_problem_first).filter(|(_, mention)| {
            needs_split && in_problem.is_none_or(|problem| problem == mention.problem)
        });
        if let Some((author, mention)) = split {
            (place.author.name, place.is_loosely_named) =
                (without_version(author).to_owned(), !mention.is_exact);
        } else if is_folder {
            place.author.name = name.strip_prefix(&self.slug).unwrap_or(name).to_owned();
            place.context.insert(0, self.slug.clone());
        } else {
            place.author.name = without_version(name).to_owned();
        }
        place.stated_problem = in_problem
            .or(split.map(|(_, mention)| mention.problem))
            .map(|problem| self.catalog.names[problem].clone());
        let how = if in_problem.is_some() {
            BY_PROBLEM
        } else if is_folder {
            BY_AUTHOR
        } else {
            FLAT
        };
        let is_a_name =
            !place.author.name.is_empty() && (is_folder || !is_main_name(&place.author.name));
        (is_a_name && (is_folder || in_problem.is_none() || item.kind != FileKind::Other))
            .then_some((place, how))
    }
}

/// The folders above the first one whose entries are people or problems.
fn wrapper(items: &[Item], catalog: &Catalog) -> Vec<String> {
    let (mut wrapper, contest) = (Vec::new(), contest_folder(items));
    loop {
        let here = || {
            items
                .iter()
                .filter(|item| !matches!(item.kind, FileKind::Ignored(_)))
                .filter_map(|item| Some((item, item.parts.strip_prefix(&wrapper[..])?)))
        };
        let folders: BTreeSet<&String> =
            here().filter(|(_, parts)| parts.len() > 1).map(|(_, parts)| &parts[0]).collect();
        let sources: Vec<&[String]> =
            here().filter(|(item, _)| item.kind.is_work()).map(|(_, parts)| parts).collect();
        let is_contest = contest == Some(&wrapper[..]);
        let holds_everybody = |folder: &&&String| {
            let is_usual = ["source", "submissions"].contains(&key(folder_name(folder)).as_str());
            // `alice/foo.cpp` alone is alice's, and not foo's.
            let holds_a_name =
                !matches!(sources[..], [[_, file]] if catalog.split(stem(file), false).is_none());
            (is_usual && is_contest)
                || ((is_usual
                    || (folders.len() == 1
                        && holds_a_name
                        && catalog.named(folder_name(folder)).is_none()))
                    && sources.iter().all(|parts| parts.len() > 1 && parts[0] == ***folder))
        };
        let Some(folder) = folders.iter().find(holds_everybody).map(|folder| (*folder).clone())
        else {
            return wrapper;
        };
        wrapper.push(folder);
    }
}

/// The folder of a LemonLime contest: it holds a `.cdf` and `source/`.
pub fn contest_folder(items: &[Item]) -> Option<&[String]> {
    let mut folders = items
        .iter()
        .filter_map(|item| item.parts.split_last())
        .filter(|(name, _)| name.to_lowercase().ends_with(".cdf"))
        .map(|(_, folder)| folder);
    let has_sources = |folder: &&[String]| {
        items.iter().any(|item| matches!(item.parts.strip_prefix(*folder), Some([name, ..]) if name.eq_ignore_ascii_case("source")))
    };
    folders.find(has_sources)
}

/// The prefix that a classroom gives every login: `lab-` in the repositories `lab-alice` and `lab-bob`.
fn slug(items: &[Item], depth: usize) -> String {
    let is_repository = |item: &&Item| {
        item.parts.len() == depth + 2
            && [".git", ".github"].contains(&item.parts[depth + 1].as_str())
    };
    let names: BTreeSet<&str> =
        items.iter().filter(is_repository).map(|item| item.parts[depth].as_str()).collect();
    let (Some(first), Some(last), 2..) = (names.first(), names.last(), names.len()) else {
        return String::new();
    };
    let mut starts = first.rmatch_indices('-').map(|(at, _)| first.split_at(at + 1));
    starts
        .find(|(start, rest)| last.starts_with(start) && rest.contains(char::is_alphabetic))
        .map(|(start, _)| start.to_owned())
        .unwrap_or_default()
}

/// Makes one author of `Alice_sum.cpp` and `alice_max.cpp`. With a `sum` each, they stay two.
fn join_spellings(places: &mut [Option<(Placement, &str)>]) {
    let mut problems: HashMap<String, BTreeSet<String>> = HashMap::new();
    for (place, _) in places.iter().flatten() {
        problems.entry(place.author.name.clone()).or_default().extend(place.stated_problem.clone());
    }
    let mut first: HashMap<String, String> = HashMap::new();
    for (place, _) in
        places.iter_mut().flatten().filter(|(place, _)| place.stated_problem.is_some())
    {
        let name = &mut place.author.name;
        let usual = first.entry(name.to_lowercase()).or_insert_with(|| name.clone());
        if problems[usual].is_disjoint(&problems[name]) {
            name.clone_from(usual);
        }
    }
}

/// The name without `_v2`. Other numbers stay: `student_2` and `Li Wei (2)` may be other people.
fn without_version(name: &str) -> &str {
    let bare = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let rest = ["_v", "-v", " v"].iter().find_map(|mark| bare.strip_suffix(mark));
    rest.filter(|_| bare.len() < name.len()).unwrap_or(name)
}
