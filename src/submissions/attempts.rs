//! Which of an author's attempts at a problem came last.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use super::catalog::{Catalog, REVISIONS, key, without_attempt, words};
use super::names::{folder_name, stem};
use super::placement::{Piece, Placement};
use crate::text::natural_order;

const OLD: [&str; 3] = ["old", "backup", "previous"];
const NUMBERED: [&str; 4] = ["v", "version", "try", "attempt"];

/// How well the names tell which attempt is the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AttemptOrder {
    #[default]
    Known,
    Unknown,
    /// They lie in folders side by side, whose names may as well be different people's.
    MaybeSeveralAuthors,
}

/// Sorts `files`, the earliest first.
pub fn put_in_order(files: &mut [usize], pieces: &[Piece<'_>], catalog: &Catalog) -> AttemptOrder {
    let place = |file: &usize| pieces[*file].place;
    // Beside `sum_v1`, a plain `sum` may be the first attempt or the finished one.
    let marks_mislead = [is_unmarked, is_marked_first]
        .iter()
        .all(|is_so| files.iter().any(|file| is_so(name(place(file)))));
    files.sort_by_cached_key(|file| {
        let (place, modified) = (place(file), pieces[*file].item.modified);
        (sites_order(place), (!marks_mislead).then(|| order_by_marks(place)), modified)
    });
    let Some((last, earlier)) = files.split_last() else { return AttemptOrder::Known };
    let last = place(last);
    let is_known = earlier.iter().map(place).all(|earlier| {
        last.upload != earlier.upload
            || (differ_only_in_marks(last, earlier)
                && (last.file_id != earlier.file_id
                    || (!marks_mislead && order_by_marks(last) != order_by_marks(earlier))))
    });
    if is_known {
        return AttemptOrder::Known;
    }
    let folders = files.iter().filter_map(|file| folder_like_a_name(place(file), catalog));
    if folders.collect::<BTreeSet<_>>().len() > 1 {
        AttemptOrder::MaybeSeveralAuthors
    } else {
        AttemptOrder::Unknown
    }
}

/// Returns the outermost folder of the author's, unless it is named for an attempt or a problem.
fn folder_like_a_name(place: &Placement, catalog: &Catalog) -> Option<String> {
    let [folder, _, ..] = &place.inner[..] else { return None };
    let folder = without_attempt(folder_name(folder));
    let word = key(folder.trim_end_matches(|c: char| c.is_ascii_digit()));
    let is_mark = OLD.iter().chain(&NUMBERED).chain(&REVISIONS).any(|mark| *mark == word);
    (!is_mark && word != "src" && catalog.mention(folder).is_none()).then(|| key(folder))
}

fn sites_order(place: &Placement) -> impl Ord + use<> {
    (natural_order::key(&place.upload), place.file_id)
}

/// A sort key: deeper files first, as in `old/`; then by words such as `final`; then by numbers.
fn order_by_marks(place: &Placement) -> impl Ord + use<> {
    let path = Path::new(&place.inner.join("/")).with_extension("").display().to_string();
    let numbers: Vec<u64> =
        words(&path).into_iter().filter_map(|word| path[word].parse().ok()).collect();
    let is_revision = REVISIONS.iter().any(|word| mark(name(place)).starts_with(word));
    (Reverse(place.inner.len()), is_revision, numbers)
}

/// Whether two paths are the same but for marks of an attempt, such as `old/` and `_v2`.
fn differ_only_in_marks(last: &Placement, earlier: &Placement) -> bool {
    // `v2/sum.c` follows `v1/sum.c`, but may come before or after a `sum.c` above both.
    let is_mark = |folder: &String| {
        let word = key(folder.trim_end_matches(|c: char| c.is_ascii_digit()));
        OLD.contains(&word.as_str())
            || (NUMBERED.contains(&word.as_str()) && earlier.inner.len() == last.inner.len())
    };
    let unmarked = |place: &Placement| {
        let folders = place.inner.iter().rev().skip(1).filter(|folder| !is_mark(folder));
        (folders.cloned().collect::<Vec<_>>(), key(without_attempt(name(place))))
    };
    unmarked(last) == unmarked(earlier)
}

fn name(place: &Placement) -> &str {
    place.inner.last().map_or("", |name| stem(name))
}

fn mark(name: &str) -> String {
    key(&name[without_attempt(name).len()..])
}

fn is_unmarked(name: &str) -> bool {
    mark(name).is_empty()
}

/// Whether the name is numbered 1. A browser's `sum (1)` is not: it is the second download.
fn is_marked_first(name: &str) -> bool {
    let mark = mark(name);
    !name.ends_with(')') && mark.trim_start_matches(char::is_alphabetic).parse() == Ok(1)
}
