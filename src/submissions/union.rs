//! Several listings as one class, such as a download and the late work. An author who is in more
//! than one has the attempts of all.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::attempts::AttemptOrder;
use super::listing::Listing;
use super::roster::directory::{Directory, handle_key};
use super::{Attempt, Class, LARGEST_SOURCE, ReadOptions, RosterError, Submission, class};
use crate::files::paths::normalize;
use crate::problem::Problem;
use crate::report::Author;
use crate::text::natural_order;
use crate::text::text_file::read_bounded;
use crate::text::wording::few;

/// Where no times say otherwise, the work in a later listing is the later attempt.
pub fn class_of(
    listings: &[Listing],
    problems: &[Problem],
    options: &ReadOptions<'_>,
) -> Result<Class, RosterError> {
    let read =
        |listing: &Listing, only: Option<&[usize]>| class::of(listing, problems, options, only);
    let parts = listings.iter().map(|listing| read(listing, None));
    let mut parts: Vec<Class> = parts.collect::<Result<_, _>>()?;
    let (mut authors, mut places) = unite_authors(&parts)?;
    let mut others = Vec::new();
    if !options.only_authors.is_empty() {
        let directory = Directory::new(&authors);
        let meant = options.only_authors.iter().map(|name| directory.find(name));
        let mut meant: Vec<usize> = meant
            .collect::<Result<_, _>>()
            .map_err(|fault| RosterError::Author(fault.message()))?;
        meant.sort_unstable();
        meant.dedup();
        for ((listing, part), own) in listings.iter().zip(&mut parts).zip(&mut places) {
            let only: Vec<usize> = (0..own.len()).filter(|at| meant.contains(&own[*at])).collect();
            *part = read(listing, Some(&only))?;
            *own = own.iter().filter_map(|place| meant.binary_search(place).ok()).collect();
        }
        others = std::mem::take(&mut authors);
        authors = meant.iter().rev().map(|place| others.remove(*place)).collect();
        authors.reverse();
    }
    let mut class = Class { others, ..unite(parts, authors, &places) };
    let tops: Vec<_> = listings.iter().map(|listing| normalize(&listing.top)).collect();
    let items = || {
        let all = listings.iter().zip(&tops);
        all.flat_map(|(listing, top)| listing.items.iter().map(|item| (top.as_path(), item)))
    };
    class.findings.extend(options.exclusions.iter().filter_map(|glob| glob.warning(items())));
    Ok(class)
}

/// `places` has, for each part, where each of its authors stands in `authors`.
fn unite(parts: Vec<Class>, authors: Vec<Author>, places: &[Vec<usize>]) -> Class {
    let mut whole = Class { authors, ..Class::default() };
    let mut cells: BTreeMap<(usize, usize), Submission> = BTreeMap::new();
    for (mut part, places) in parts.into_iter().zip(places) {
        for submission in part.submissions {
            let later = Submission { author: places[submission.author], ..submission };
            let cell = (later.problem, later.author);
            let joined = match cells.remove(&cell) {
                Some(earlier) => join(earlier, later),
                None => later,
            };
            cells.insert(cell, joined);
        }
        let now: HashMap<_, &Author> = (part.authors.iter().zip(places))
            .map(|(author, place)| {
                ((Some(author.name.clone()), author.id.clone()), &whole.authors[*place])
            })
            .collect();
        for file in &mut part.files {
            if let Some(author) = now.get(&(file.author.clone(), file.author_id.clone())) {
                (file.author, file.author_id) = (Some(author.name.clone()), author.id.clone());
            }
        }
        let again: HashSet<_> =
            part.files.iter().map(|it| (&it.path, &it.author, &it.author_id)).collect();
        whole.files.retain(|file| !again.contains(&(&file.path, &file.author, &file.author_id)));
        whole.files.extend(part.files);
        part.findings.retain(|finding| !whole.findings.contains(finding));
        whole.findings.extend(part.findings);
        if whole.tops.is_empty() {
            whole.layout = part.layout;
        }
        whole.tops.extend(part.tops);
        whole.stated_problems.extend(part.stated_problems);
        whole.contest = whole.contest.take().or(part.contest);
        whole.moodle_maximum = part.moodle_maximum.or(whole.moodle_maximum);
    }
    Class { submissions: cells.into_values().collect(), ..whole }
}

/// The attempts of both, the earliest first. One that both have is there once.
fn join(mut earlier: Submission, mut later: Submission) -> Submission {
    earlier.attempts.retain(|old| {
        let copy = later.attempts.iter_mut().find(|new| is_same_upload(old, new));
        copy.map(|new| new.arrival.time = new.arrival.time.or(old.arrival.time)).is_none()
    });
    let last_time = |own: &Submission| own.attempts.last().and_then(|attempt| attempt.arrival.time);
    let is_overtaken =
        last_time(&earlier).zip(last_time(&later)).is_some_and(|(old, new)| old > new);
    let may_be_several = earlier.order == AttemptOrder::MaybeSeveralAuthors;
    let keeps_order = is_overtaken || (may_be_several && !earlier.attempts.is_empty());
    let order = if keeps_order { earlier.order } else { later.order };
    let mut attempts = if is_overtaken {
        [later.attempts, earlier.attempts].concat()
    } else {
        [earlier.attempts, later.attempts].concat()
    };
    if attempts.iter().all(|attempt| attempt.arrival.time.is_some()) {
        attempts.sort_by_key(|attempt| attempt.arrival.time);
    }
    Submission { attempts, order, ..later }
}

fn is_same_upload(old: &Attempt, new: &Attempt) -> bool {
    let content = |path: &Path| read_bounded(path, LARGEST_SOURCE).ok();
    let contents =
        |own: &Attempt| own.files.iter().map(|(_, path)| content(path)).collect::<Vec<_>>();
    old.name == new.name
        && old.arrival.time.zip(new.arrival.time).is_none_or(|(one, other)| one == other)
        && old.arrival.contest_ms == new.arrival.contest_ms
        && contents(old) == contents(new)
}

/// Everybody once and in order, and for each part the place of each of its authors. Somebody who
/// is in several keeps the fullest record, which is the class list's.
fn unite_authors(parts: &[Class]) -> Result<(Vec<Author>, Vec<Vec<usize>>), RosterError> {
    let (mut all, mut places) = (Vec::<Author>::new(), Vec::new());
    for part in parts {
        let found = find_each(&part.authors, &all)?;
        let mut place_of = |(author, found): (&Author, Option<usize>)| {
            let place = found.unwrap_or(all.len());
            match all.get_mut(place) {
                Some(known) if facts(author) > facts(known) => *known = author.clone(),
                Some(_) => {}
                None => all.push(author.clone()),
            }
            place
        };
        places.push(part.authors.iter().zip(found).map(&mut place_of).collect::<Vec<_>>());
    }
    if parts.len() == 1 {
        return Ok((all, places));
    }
    let mut sorted: Vec<(Author, usize)> = all.into_iter().zip(0..).collect();
    sorted.sort_by_cached_key(|(one, _)| {
        (natural_order::key(&one.name), one.id.as_deref().map(natural_order::key))
    });
    let moved: HashMap<usize, usize> = sorted.iter().map(|(_, before)| *before).zip(0..).collect();
    places.iter_mut().flatten().for_each(|place| *place = moved[place]);
    Ok((sorted.into_iter().map(|(author, _)| author).collect(), places))
}

/// The place in `known` of each of `authors` who is there.
fn find_each(authors: &[Author], known: &[Author]) -> Result<Vec<Option<usize>>, RosterError> {
    if known.is_empty() {
        return Ok(vec![None; authors.len()]);
    }
    let exact: HashMap<_, usize> = known.iter().map(|one| (&one.name, &one.id)).zip(0..).collect();
    let exact = |author: &Author| exact.get(&(&author.name, &author.id)).copied();
    let mut taken: HashSet<usize> = authors.iter().filter_map(exact).collect();
    let directory = Directory::new(known);
    let find = |author: &Author| {
        if let Some(place) = exact(author) {
            return Ok(Some(place));
        }
        let mut fitting = directory.fitting(author);
        // The known author may have only a login for a name, which this one's record gives.
        for login in
            author.login.iter().chain(&author.id).filter(|_| fitting.is_empty()).collect::<Vec<_>>()
        {
            let named = directory.fitting(&Author { name: login.clone(), ..Author::default() });
            fitting.extend(named.into_iter().filter(|place| known[*place].name == *login));
        }
        fitting.retain(|place| !taken.contains(place) && may_be_one_person(author, &known[*place]));
        if fitting.len() > 1 {
            let those = few(fitting.iter().map(|place| known[*place].label()));
            return Err(RosterError::SeveralPeople(author.label(), those));
        }
        taken.extend(&fitting);
        Ok(fitting.first().copied())
    };
    authors.iter().map(find).collect()
}

/// Two ids of the school's are two people, whatever their names.
fn may_be_one_person(one: &Author, other: &Author) -> bool {
    let ids = one.school_id().zip(other.school_id());
    ids.is_none_or(|(own, others)| handle_key(own) == handle_key(others))
}

fn facts(author: &Author) -> usize {
    let Author { id, canvas_id, moodle_id, login, email, section, .. } = author;
    [id, canvas_id, moodle_id, login, email, section].into_iter().flatten().count()
        + usize::from(author.school_id().is_some())
}
