//! Telling the programs for other tasks apart, when a class that solved several is graded on one.
//! Otherwise a source of any name is taken for the only problem.

use std::collections::{BTreeMap, BTreeSet};

use super::catalog::{Catalog, key};
use super::item::Item;
use super::kinds::FileKind;
use super::names::{folder_name, is_main_name, is_script_name, stem};
use super::placement::Placement;
use crate::report::Author;

/// A name is another task's if at least one in this many of the authors who named the problem
/// also handed in a source of that name.
const ONE_IN: usize = 4;

/// Sets `is_for_another_task` on the sources that are.
pub fn mark(items: &[Item], places: &mut [Option<Placement>], catalog: &Catalog) {
    if catalog.only().is_none() {
        return;
    }
    let names_the_problem = |place: &Placement| {
        place.stated_problem.is_some()
            || place.inner.iter().any(|part| catalog.mention(stem(part)).is_some())
    };
    let sources = items.iter().zip(places).filter(|(item, _)| item.kind == FileKind::Source);
    let (named, unnamed): (Vec<&mut Placement>, Vec<&mut Placement>) =
        sources.filter_map(|(_, place)| place.as_mut()).partition(|place| names_the_problem(place));

    let careful: BTreeSet<Author> = named.iter().map(|place| place.author.clone()).collect();
    let shared: BTreeSet<String> = named.iter().flat_map(|place| names(place)).collect();
    let mut users: BTreeMap<String, BTreeSet<&Author>> = BTreeMap::new();
    for place in unnamed.iter().filter(|place| careful.contains(&place.author)) {
        for name in names(place).into_iter().filter(|name| !shared.contains(name)) {
            users.entry(name).or_default().insert(&place.author);
        }
    }
    users.retain(|_, authors| ONE_IN * authors.len() >= careful.len());
    let tasks: BTreeSet<String> = users.into_keys().collect();
    let others: Vec<&mut Placement> =
        unnamed.into_iter().filter(|place| is_named_for(&tasks, place)).collect();
    // If everybody with such a file has the problem's too, they may as well be helpers.
    if others.iter().any(|place| !careful.contains(&place.author)) {
        others.into_iter().for_each(|place| place.is_for_another_task = true);
    }
}

fn is_named_for(tasks: &BTreeSet<String>, place: &Placement) -> bool {
    let names = names(place);
    // In an olympiad, `max/max.cpp` is for `max`, even if nobody else tried that task.
    let has_own_folder = matches!(&names[..], [.., folder, file] if folder == file);
    // The file `bob_max.cpp` is taken to be by `bob_max` until a problem is called `max`.
    let ending = place.author.name.rsplit_once(['_', '-']).map(|(_, ending)| key(ending));
    let is_flat = matches!(&place.inner[..], [file] if stem(file) == place.author.name);
    (has_own_folder && !tasks.is_empty())
        || names.iter().any(|name| tasks.contains(name))
        || (is_flat && ending.is_some_and(|ending| tasks.contains(&ending)))
}

/// The names in a source's path that could be a task's.
fn names(place: &Placement) -> Vec<String> {
    let Some((file, folders)) = place.inner.split_last() else { return Vec::new() };
    let file = stem(file).strip_prefix(&place.author.name).unwrap_or(stem(file));
    let names = folders.iter().map(|folder| folder_name(folder)).chain([file]);
    let is_usual = |name: &String| {
        ["", "src"].contains(&name.as_str()) || is_main_name(name) || is_script_name(name)
    };
    names.map(key).filter(|name| !is_usual(name)).collect()
}
