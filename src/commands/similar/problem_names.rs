//! Tells the problems of a class from its names alone: a problem's name is one that many authors
//! have, beside another such name.

use std::collections::{BTreeMap, BTreeSet};

use crate::submissions::{AttemptOrder, Class, Submission, is_main_name, key, stem};

/// The names that each author has given to programs.
type Names<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// `class` was read as if there were one problem. Returns none if that seems to be so.
pub fn guess(class: &Class) -> Vec<String> {
    let mut by_folder = Names::new();
    let mut by_prefix = Names::new();
    for file in class.files.iter().filter(|file| file.author.is_some()) {
        let author = file.author.as_deref().unwrap_or_default();
        if let Some((who, what)) = author.rsplit_once(['_', '-']) {
            by_prefix.entry(who).or_default().insert(what);
        }
    }
    for submission in &class.submissions {
        let author = class.authors[submission.author].name.as_str();
        for attempt in &submission.attempts {
            let file = attempt.files[0].0.to_str().unwrap_or_default();
            let outer = attempt.name.rsplit('/').skip(1);
            let mut names = file.rsplit('/').take(1).map(stem).chain(outer);
            let name = names.find(|name| !is_main_name(name) && *name != "src");
            by_folder.entry(author).or_default().extend(name.filter(|name| *name != author));
        }
    }
    // `sum/alice.c`: a class has more authors than problems.
    if by_folder.len() > 1 && by_folder.values().all(|names| names.len() > by_folder.len()) {
        return by_folder.into_keys().map(str::to_owned).collect();
    }
    // `alice/sum.c`, or else `alice_sum.c`.
    [by_folder, by_prefix].iter().map(common).find(|names| !names.is_empty()).unwrap_or_default()
}

/// Whether a third of the authors have programs that no name shows to be attempts at one problem.
pub fn may_be_several(class: &Class) -> bool {
    let has_several = |submission: &&Submission| {
        let mains = submission.attempts.iter().filter_map(|attempt| attempt.files.first());
        let names: BTreeSet<_> = mains.map(|(name, _)| name.file_stem()).collect();
        submission.order != AttemptOrder::Known && names.len() > 1
    };
    let authors = class.submissions.iter().filter(has_several).count();
    authors > 1 && 3 * authors >= class.authors.len()
}

/// The names that a third of the authors have, if most who have one of them have several.
fn common(names: &Names<'_>) -> Vec<String> {
    let mut bearers: BTreeMap<String, (&str, usize)> = BTreeMap::new();
    for name in names.values().flatten() {
        bearers.entry(key(name)).or_insert((name, 0)).1 += 1;
    }
    bearers.retain(|key, (_, count)| {
        *count >= 2 && 3 * *count >= names.len() && key.contains(char::is_alphabetic)
    });
    let counts = names
        .values()
        .map(|own| own.iter().filter(|name| bearers.contains_key(&key(name))).count());
    let (with_any, with_several) = (
        counts.clone().filter(|count| *count > 0).count(),
        counts.filter(|count| *count > 1).count(),
    );
    if 2 * with_several <= with_any {
        return Vec::new();
    }
    bearers.into_values().map(|(name, _)| name.to_owned()).collect()
}
