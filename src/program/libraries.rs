//! Noticing that a library was installed or changed, so that no build or result outlives it.
//!
//! Sizes and times stand for contents. A system's library folder is too large to walk on every
//! run, so only its top is listed, and below that the folders whose names a source mentions.
//! Libraries that people add use one another, so those are stamped together.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use memchr::memmem;
use walkdir::WalkDir;

use super::files::Files;
use crate::cache::Key;

const MOST_WALKED: usize = 100_000;

pub struct Libraries {
    top: Key,
    /// Each folder at the top, with its stamp once some source has mentioned it.
    packages: Vec<(PathBuf, OnceLock<String>)>,
    /// All at the top of the folders that the system's packages do not own, and their one stamp.
    added: (Vec<PathBuf>, OnceLock<String>),
}

impl Libraries {
    pub fn list(folders: &[PathBuf]) -> Self {
        let (mut top, mut packages, mut added) = (Key::new(), Vec::new(), Vec::new());
        for entry in folders.iter().flat_map(|folder| walk(folder, 1)) {
            top = stamped(top, &entry);
            let is_systems =
                entry.path().starts_with("/usr") && !entry.path().starts_with("/usr/local");
            match entry.depth() {
                1 if !is_systems => added.push(entry.into_path()),
                1 if entry.file_type().is_dir() => {
                    packages.push((entry.into_path(), OnceLock::new()))
                }
                _ => {}
            }
        }
        Self { top, packages, added: (added, OnceLock::new()) }
    }

    /// Changes when a library is added or removed, or when one that `files` may use is changed.
    pub fn stamp_for(&self, files: &Files) -> String {
        let is_used = |path: &Path| {
            let name = path.file_stem().unwrap_or_default().as_encoded_bytes();
            files.values().any(|text| has_word(text, name))
        };
        let used = self.packages.iter().filter(|(folder, _)| is_used(folder));
        let stamps = used.map(|(folder, known)| known.get_or_init(|| stamp_of(folder)));
        let mut key = stamps.fold(self.top.clone(), Key::with);
        let (added, known) = &self.added;
        if added.iter().any(|path| is_used(path)) {
            key = key.with(known.get_or_init(|| added.iter().map(|path| stamp_of(path)).collect()));
        }
        key.hex()
    }
}

/// Changes when any file at or below `top` does.
pub fn stamp_of(top: &Path) -> String {
    walk(top, usize::MAX).fold(Key::new(), |key, entry| stamped(key, &entry)).hex()
}

fn walk(top: &Path, depth: usize) -> impl Iterator<Item = walkdir::DirEntry> {
    let walk = WalkDir::new(top).follow_links(true).max_depth(depth).sort_by_file_name();
    // These change as a library is merely used.
    let is_kept = |entry: &walkdir::DirEntry| {
        entry.file_name() != "__pycache__" && entry.file_name() != ".git"
    };
    walk.into_iter().filter_entry(is_kept).take(MOST_WALKED).flatten()
}

fn stamped(key: Key, entry: &walkdir::DirEntry) -> Key {
    let key = key.with_path(entry.path());
    if entry.file_type().is_dir() {
        return key;
    }
    key.with_data(&entry.metadata().ok().map(|about| (about.len(), about.modified().ok())))
}

fn has_word(text: &[u8], word: &[u8]) -> bool {
    let is_letter = |at: Option<usize>| {
        at.and_then(|at| text.get(at))
            .is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
    };
    memmem::find_iter(text, word)
        .any(|at| !is_letter(at.checked_sub(1)) && !is_letter(Some(at + word.len())))
}
