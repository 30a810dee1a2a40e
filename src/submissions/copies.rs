//! A zip that was unpacked where it lies. Its files are the same as those beside it, so it is not
//! another author or another attempt.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::item::Item;
use super::kinds::FileKind;
use super::names::folder_name;
use crate::program::LARGEST_SOURCE;
use crate::text::text_file::read_bounded;

/// Replaces the files of each such zip with one ignored item.
pub fn without_copies(mut items: Vec<Item>) -> Vec<Item> {
    let code = || items.iter().filter(|item| item.kind.is_code());
    let mut zips: BTreeMap<&[String], Vec<&Item>> = BTreeMap::new();
    for item in code() {
        if let Some(zip) = outer_zip(item) {
            zips.entry(zip).or_default().push(item);
        }
    }
    if zips.is_empty() {
        return items;
    }
    let by_path: HashMap<&[String], &Item> = code().map(|item| (&item.parts[..], item)).collect();
    zips.retain(|zip, sources| is_copy(zip, sources, &by_path));
    let copies: BTreeSet<Vec<String>> = zips.into_keys().map(<[String]>::to_vec).collect();
    items.retain(|item| outer_zip(item).is_none_or(|zip| !copies.contains(zip)));
    items.extend(copies.into_iter().map(|parts| Item {
        kind: FileKind::Ignored("is a copy of the files beside it"),
        is_folder: false,
        ..Item::empty_folder(parts)
    }));
    items
}

/// Returns the path of the outermost zip that holds the item.
fn outer_zip(item: &Item) -> Option<&[String]> {
    let (_, above) = item.parts.split_last()?;
    Some(&above[..=above.iter().position(|part| folder_name(part) != part)?])
}

fn is_copy(zip: &[String], sources: &[&Item], by_path: &HashMap<&[String], &Item>) -> bool {
    let Some((name, parent)) = zip.split_last() else { return false };
    let read = |item: &Item| read_bounded(&item.stored, LARGEST_SOURCE).ok();
    let is_unpacked_in = |folder: &[String]| {
        sources.iter().all(|source| {
            let twin = by_path.get(&[folder, &source.parts[zip.len()..]].concat()[..]);
            twin.is_some_and(|twin| read(twin) == read(source))
        })
    };
    let own_folder = folder_name(name).to_owned();
    let tops: BTreeSet<&String> = sources.iter().map(|source| &source.parts[zip.len()]).collect();
    // A zip of one classmate's folder, under another name, is somebody's submission.
    ((tops.len() > 1 || tops.contains(&own_folder)) && is_unpacked_in(parent))
        || is_unpacked_in(&[parent, &[own_folder]].concat())
}
