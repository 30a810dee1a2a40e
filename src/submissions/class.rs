//! From one listing to who handed in what.

use std::collections::BTreeMap;

use super::catalog::Catalog;
use super::item::Item;
use super::kinds::FileKind;
use super::ledger::Ledger;
use super::listing::Listing;
use super::makefiles::Makefiles;
use super::placement::{Piece, Placement};
use super::{
    Attempt, Class, ReadOptions, RosterError, Submission, doubts, members, names, programs,
};
use crate::problem::Problem;
use crate::report::{Arrival, Author, RosterTime};

/// With `only`, the class has just the authors at those places of the whole one.
pub fn of(
    listing: &Listing,
    problems: &[Problem],
    options: &ReadOptions<'_>,
    only: Option<&[usize]>,
) -> Result<Class, RosterError> {
    let Listing { top, layout, items, places, pattern, .. } = listing;
    let options = &ReadOptions { pattern: pattern.as_ref(), ..*options };
    let catalog = Catalog::new(problems);
    let mut owned: BTreeMap<&Author, Vec<(usize, &Placement)>> = BTreeMap::new();
    for (index, place) in places.iter().enumerate() {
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
    let mut findings = Vec::new();
    let (mut members, moodle_maximum) = members::list(senders, options, &mut findings)?;
    findings.extend(doubts::folders_of_students(&members, &works));
    // Somebody whose whole folder is excluded is no author, unless the class list has them.
    members.retain(|member| {
        let is_listed = options.class_list.is_some() && member.doubt.is_none();
        is_listed
            || member.work.is_none_or(|work| !members::is_wholly_excluded(&works[work], items))
    });
    members::put_in_order(&mut members);
    if let Some(only) = only {
        let mut places = 0..;
        members.retain(|_| places.next().is_some_and(|place| only.contains(&place)));
    }
    findings.extend(members.iter_mut().filter_map(|member| member.doubt.take()));

    let mut sharers: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (author, member) in members.iter().enumerate() {
        if let Some(work) = member.work {
            sharers.entry(work).or_default().push(author);
        }
    }
    let mut ledger = Ledger::new(top, items, &catalog, options);
    let mut makefiles = Makefiles::new(items, problems, &catalog, options.languages);
    let mut submissions = Vec::new();
    for (work, authors) in sharers {
        let (named, code): (Vec<_>, Vec<_>) =
            (pieces(&works[work], items).into_iter()).partition(|piece| {
                !options.expected_files.takers(piece).is_empty()
                    || piece.item.kind == FileKind::Output
            });
        let mut choices = programs::choose(&code, &catalog, options.languages);
        makefiles.attach(&works[work], &mut choices);
        options.expected_files.choose(&named, &catalog, &mut choices);
        let people: Vec<&Author> = authors.iter().map(|author| &members[*author].person).collect();
        ledger.account_for(&people, &works[work], &choices);
        for (&problem, choice) in &choices {
            for &author in &authors {
                let member = &members[author];
                let dated = |programs::Candidate { attempt, .. }: &programs::Candidate| Attempt {
                    path: top.join(&attempt.name),
                    arrival: Arrival {
                        time: attempt.arrival.time.or(member.handed_in),
                        roster_time: (attempt.arrival.time.is_none() && member.handed_in.is_some())
                            .then_some(RosterTime::Known),
                        extension: member.extension,
                        ..attempt.arrival
                    },
                    ..attempt.clone()
                };
                let attempts = choice.attempts.iter().map(dated).collect();
                submissions.push(Submission { problem, author, attempts, order: choice.order });
            }
        }
    }
    submissions.sort_by_key(|submission| (submission.problem, submission.author));
    if only.is_some() {
        ledger.keep_only_owned();
    }
    findings.extend(makefiles.warning());
    let mut files = ledger.close(&mut findings);
    // An entry with no path only names an author.
    files.retain(|file| !file.path.is_empty());
    let authors: Vec<Author> = members.into_iter().map(|member| member.person).collect();
    findings.extend(doubts::unreadable_names(top, items, &authors));
    let places = places.iter().flatten();
    let stated_problems = places.filter_map(|place| place.stated_problem.clone()).collect();
    Ok(Class {
        tops: Vec::from_iter(Some(top.clone()).filter(|top| !top.as_os_str().is_empty())),
        layout: layout.clone(),
        stated_problems,
        authors,
        submissions,
        files,
        findings,
        others: Vec::new(),
        moodle_maximum,
        contest: listing.contest.clone(),
    })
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
