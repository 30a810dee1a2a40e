//! Making programs of one author's files: which problem each is for, which file is the main one,
//! and which are its helpers.

use std::collections::{BTreeMap, BTreeSet};

use super::Attempt;
use super::attempts::{AttemptOrder, put_in_order};
use super::catalog::{Catalog, Mention};
use super::code::Code;
use super::kinds::FileKind;
use super::names::{folder_name, is_main_name, stem};
use super::placement::{Piece, Placement};
use crate::program::Languages;

/// A program for one problem, and the indices of its items, the main one first.
pub struct Candidate {
    pub attempt: Attempt,
    pub items: Vec<usize>,
}

#[derive(Default)]
pub struct Choice {
    /// The earliest first.
    pub attempts: Vec<Candidate>,
    pub order: AttemptOrder,
    /// Sources that are named like the problem's grader.
    pub graders: Vec<usize>,
    /// Sources for this problem whose names fit it less well, or that have no `main`.
    pub passed_over: Vec<usize>,
}

/// Makes programs of an author's files, for each problem that has any.
pub fn choose(
    pieces: &[Piece<'_>],
    catalog: &Catalog,
    languages: &Languages,
) -> BTreeMap<usize, Choice> {
    let code = Code::new(pieces, catalog, languages);
    let mut groups: BTreeMap<(usize, &str), Vec<(usize, bool)>> = BTreeMap::new();
    for (file, piece) in
        pieces.iter().enumerate().filter(|(_, piece)| piece.item.kind == FileKind::Source)
    {
        if let Some((problem, fits)) = problem_of(piece.place, catalog) {
            groups.entry((problem, &piece.place.upload)).or_default().push((file, fits));
        }
    }
    let mut mains: BTreeMap<usize, [Vec<usize>; 3]> = BTreeMap::new();
    for ((problem, _), mut files) in groups {
        let ([chosen, others, graders], grader) =
            (mains.entry(problem).or_default(), &catalog.graders[problem]);
        let is_graders = |file: &usize| {
            pieces[*file].place.inner.last().is_some_and(|name| grader.contains(name))
        };
        let all: Vec<usize> = files.iter().map(|(file, _)| *file).collect();
        narrow(&mut files, |(file, _)| !is_graders(file));
        let best = if grader.is_empty() {
            main_files(&code, files)
        } else {
            files_for_a_grader(&code, pieces, files)
        };
        for file in all.into_iter().filter(|file| !best.contains(file)) {
            if is_graders(&file) { graders.push(file) } else { others.push(file) }
        }
        chosen.extend(best);
    }
    let choice = |(problem, [mut chosen, others, graders]): (usize, [Vec<usize>; 3])| {
        let order = put_in_order(&mut chosen, pieces, catalog);
        let foreign: BTreeSet<usize> = (0..pieces.len())
            .filter(|file| {
                problem_of(pieces[*file].place, catalog)
                    .is_some_and(|(other, fits)| fits && other != problem)
            })
            .collect();
        let candidate = |main: &usize| {
            let (attempt, files) = code.program(*main, &foreign);
            Candidate { attempt, items: files.into_iter().map(|file| pieces[file].index).collect() }
        };
        let choice = Choice {
            order,
            graders: graders.into_iter().map(|file| pieces[file].index).collect(),
            attempts: chosen.iter().map(candidate).collect(),
            passed_over: others.into_iter().map(|file| pieces[file].index).collect(),
        };
        (problem, choice)
    };
    mains.into_iter().map(choice).collect()
}

/// The problem that a file is for, and whether it is named as that problem's main file would be.
pub fn problem_of(place: &Placement, catalog: &Catalog) -> Option<(usize, bool)> {
    if place.is_for_another_task {
        return None;
    }
    let (name, folders) =
        place.inner.split_last().map_or(("", &[][..]), |(name, folders)| (stem(name), folders));
    let own =
        if place.file_id > 0 { catalog.mention_in_canvas(name) } else { catalog.mention(name) };
    let in_folders = |must_be_exact: bool| {
        let mut mentions =
            folders.iter().rev().filter_map(|folder| catalog.mention(folder_name(folder)));
        mentions.find(|mention| mention.is_exact || !must_be_exact)
    };
    // People call every file `a.cpp`, but a folder is named on purpose.
    let problem = match &place.stated_problem {
        Some(stated) => catalog.mention(stated).filter(|mention| mention.is_exact)?.problem,
        None => {
            let around = || place.context.iter().find_map(|name| catalog.mention(name));
            let path: Vec<&str> = folders.iter().map(String::as_str).chain([name]).collect();
            let nested =
                catalog.nested(&path).map(|(_, problem)| Mention { problem, is_exact: true });
            nested
                .or_else(|| in_folders(true))
                .or(own)
                .or_else(|| in_folders(false))
                .or_else(around)
                .map(|mention| mention.problem)
                .or(catalog.only())?
        }
    };
    let is_authors_file =
        folders.is_empty() && name.contains(&place.author.name) && !place.is_loosely_named;
    let fits = own.is_some_and(|own| own.is_exact && own.problem == problem)
        || is_main_name(name)
        || is_authors_file;
    Some((problem, fits))
}

/// The files that start a program, one for each attempt. A step that would leave none is skipped.
fn main_files(code: &Code<'_>, mut files: Vec<(usize, bool)>) -> Vec<usize> {
    if files.len() > 1 {
        narrow(&mut files, |(file, _)| !code.runs_another(*file));
        // A file named for the problem is the program, even if it lacks the `main` that a test has.
        narrow(&mut files, |(_, fits)| *fits);
        narrow(&mut files, |(file, _)| !code.is_shell_script(*file));
        narrow(&mut files, |(file, _)| !code.is_named_as_a_test(*file));
        narrow(&mut files, |(file, _)| code.may_start(*file));
        let used: BTreeSet<usize> =
            files.iter().flat_map(|(file, _)| code.named_by(*file)).collect();
        narrow(&mut files, |(file, _)| !used.contains(file));
    }
    // A class named for the problem may be started from another file.
    let start = |(file, _): (usize, bool)| code.driver_of(file).unwrap_or(file);
    files.into_iter().map(start).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The files to link with the jury's `main`. A student's own `main` is only for trying things out.
fn files_for_a_grader(
    code: &Code<'_>,
    pieces: &[Piece<'_>],
    mut files: Vec<(usize, bool)>,
) -> Vec<usize> {
    narrow(&mut files, |(file, _)| !code.is_shell_script(*file));
    narrow(&mut files, |(file, _)| !code.may_start(*file));
    narrow(&mut files, |(_, fits)| *fits);
    narrow(&mut files, |(file, _)| {
        !pieces[*file].place.inner.last().is_some_and(|name| is_main_name(stem(name)))
    });
    files.into_iter().map(|(file, _)| file).collect()
}

fn narrow<T>(items: &mut Vec<T>, is_better: impl Fn(&T) -> bool) {
    if items.iter().any(&is_better) {
        items.retain(is_better);
    }
}
