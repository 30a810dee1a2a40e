//! Listing every file in a folder or a zip of submissions, with zips opened as if they were
//! folders. A zip's names never reach the disk: its sources are kept under numbers.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::copies::without_copies;
use super::item::{EMPTY_FOLDER, Item};
use super::kinds::{FileKind, LEFT_BY_A_TOOL, is_left_by_a_tool};
use super::{ReadOptions, RosterError};
use crate::files::archive::{Zip, ZipEntry, is_zip};
use crate::program::is_for_make;
use crate::text::encoding::decode;
use crate::text::wording::reason;
use crate::units::limits::ByteSize;

/// Marks a byte of a name that is not text.
pub const UNREADABLE: char = char::REPLACEMENT_CHARACTER;
const DEEPEST_ZIP: usize = 4;
const DEEPEST_FOLDER: usize = 64;
const FOR_THE_CLASS: Budget = Budget::new(ByteSize::mib(8192), 1_000_000);
/// For each zip among the submissions, with the zips inside it.
const FOR_ONE_ZIP: Budget = Budget::new(ByteSize::mib(256), 50_000);

#[derive(Clone, Copy)]
struct Budget {
    most_bytes: ByteSize,
    most_entries: usize,
    bytes: u64,
    entries: usize,
}

impl Budget {
    const fn new(most_bytes: ByteSize, most_entries: usize) -> Self {
        Self { most_bytes, most_entries, bytes: 0, entries: 0 }
    }

    fn spend(&mut self, bytes: u64, entries: usize) -> io::Result<()> {
        (self.bytes, self.entries) = (self.bytes + bytes, self.entries + entries);
        if self.entries > self.most_entries {
            Err(io::Error::other(format!("it holds more than {} files", self.most_entries)))
        } else if self.bytes > self.most_bytes.0 {
            Err(io::Error::other(format!("it unpacks to more than {}", self.most_bytes)))
        } else {
            Ok(())
        }
    }
}

struct Gatherer<'a> {
    options: &'a ReadOptions<'a>,
    store: &'a Path,
    stored: usize,
    items: Vec<Item>,
}

/// Lists every file in `top`. The sources in zips are unpacked into `store`.
pub fn gather(
    top: &Path,
    options: &ReadOptions<'_>,
    store: &Path,
) -> Result<Vec<Item>, RosterError> {
    let mut gatherer = Gatherer { options, store, stored: 0, items: Vec::new() };
    let fail = |error: io::Error| RosterError::Open(top.to_owned(), reason(&error));
    if top.metadata().map_err(fail)?.is_dir() {
        gatherer.folder(top, &[]).map_err(fail)?;
    } else if is_zip(top) {
        gatherer.zip(top, &[], 0, &mut { FOR_THE_CLASS }).map_err(fail)?;
    } else {
        let advice = "it is not a folder or a zip; `gradebench run -s` judges one source";
        return Err(RosterError::Open(top.to_owned(), advice.to_owned()));
    }
    let mut items = without_copies(gatherer.items);
    items.sort_by(|a, b| b.parts.cmp(&a.parts));
    // A zip lists its folders too, empty or not.
    items.dedup_by(|item, inner| item.kind == EMPTY_FOLDER && inner.parts.starts_with(&item.parts));
    items.sort_by_cached_key(|item| crate::text::natural_order::key(&item.shown()));
    Ok(items)
}

impl Gatherer<'_> {
    fn kind_of(&self, name: &str) -> FileKind {
        match FileKind::of(name, self.options.languages) {
            FileKind::Other if self.options.expected_files.problems_of(name).next().is_some() => {
                FileKind::Output
            }
            kind => kind,
        }
    }

    fn folder(&mut self, folder: &Path, above: &[String]) -> io::Result<()> {
        let entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
        let names: Vec<String> =
            entries.iter().map(|entry| self.decode(entry.file_name().as_encoded_bytes())).collect();
        if names.is_empty() && !above.is_empty() {
            self.items.push(Item::empty_folder(above.to_vec()));
        }
        for (entry, name) in entries.iter().zip(&names) {
            let (path, is_link) = (entry.path(), entry.file_type()?.is_symlink());
            let about = path.metadata();
            let mut item = Item {
                kind: self.kind_of(name),
                parts: [above, std::slice::from_ref(name)].concat(),
                is_folder: about.as_ref().is_ok_and(fs::Metadata::is_dir),
                modified: about.as_ref().map_or(0, MetadataExt::mtime),
                stored: path.clone(),
            };
            let is_set_aside =
                || path.canonicalize().is_ok_and(|real| self.options.set_aside.contains(&real));
            item.kind = match about {
                _ if is_left_by_a_tool(name, item.is_folder)
                    || (item.is_folder && path.join("CACHEDIR.TAG").exists()) =>
                {
                    LEFT_BY_A_TOOL
                }
                // Only the teacher makes links at the top. A student's could lead to anyone's work.
                _ if is_link && !above.is_empty() => item.kind.as_link(item.is_folder),
                Err(error) => unreadable(&error),
                Ok(_) if (item.is_folder || item.kind == FileKind::Zip) && is_set_aside() => {
                    SET_ASIDE
                }
                Ok(_) if item.is_folder && above.len() >= DEEPEST_FOLDER => FileKind::Unusable(
                    format!("lies more than {DEEPEST_FOLDER} folders deep"),
                    None,
                ),
                Ok(_) if item.is_folder => match self.folder(&path, &item.parts) {
                    Ok(()) => continue,
                    Err(error) => unreadable(&error),
                },
                Ok(about) if !about.is_file() => FileKind::Other,
                Ok(_) => item.kind,
            };
            self.add(item, 1, &mut {
                if names.len() == 1 && above.is_empty() { FOR_THE_CLASS } else { FOR_ONE_ZIP }
            });
        }
        Ok(())
    }

    fn zip(
        &mut self,
        zip: &Path,
        above: &[String],
        depth: usize,
        budget: &mut Budget,
    ) -> io::Result<()> {
        let (mut zip, entries) = Zip::open(zip)?;
        budget.spend(0, entries.len())?;
        let names: Vec<String> = entries.iter().map(|entry| self.decode(&entry.name)).collect();
        let mut left_by_tools = BTreeSet::new();
        for (entry, name) in entries.iter().zip(&names) {
            let own: Vec<String> = name
                .split(['/', '\\'])
                .filter(|part| !["", "."].contains(part))
                .map(str::to_owned)
                .collect();
            let Some(last) = own.last() else { continue };
            let mut item = Item {
                kind: self.kind_of(last),
                is_folder: false,
                modified: entry.modified,
                ..Item::empty_folder([above, &own].concat())
            };
            if own.iter().any(|part| part == "..") {
                item.kind = FileKind::unusable("has `..` in its path", "make the zip again");
            } else if let Some(place) = (0..own.len()).find(|at| {
                is_left_by_a_tool(&own[*at], at + 1 < own.len() || name.ends_with(['/', '\\']))
            }) {
                item.parts.truncate(above.len() + place + 1);
                (item.kind, item.is_folder) = (LEFT_BY_A_TOOL, place + 1 < own.len());
                if !left_by_tools.insert(item.parts.clone()) {
                    continue;
                }
            } else if name.ends_with(['/', '\\']) {
                item = Item::empty_folder(item.parts);
            } else if entry.is_link {
                item.kind = item.kind.as_link(false);
            } else if item.kind.is_code()
                || item.kind == FileKind::Zip
                || (item.kind == FileKind::Other && is_for_make(last.as_ref()))
            {
                let most = if item.kind == FileKind::Zip {
                    FOR_THE_CLASS.most_bytes.0
                } else {
                    item.kind.most_bytes()
                };
                budget.spend(entry.size.min(most), 0)?;
                match self.keep(&mut zip, entry, most) {
                    Ok(stored) => item.stored = stored,
                    Err(error) if error.kind() == io::ErrorKind::StorageFull => return Err(error),
                    Err(error) => item.kind = unreadable(&error),
                }
            }
            let (is_one_of_many, mut its_own) = (depth == 0 && names.len() > 1, FOR_ONE_ZIP);
            self.add(item, depth + 1, if is_one_of_many { &mut its_own } else { budget });
        }
        Ok(())
    }

    fn add(&mut self, mut item: Item, depth: usize, budget: &mut Budget) {
        if item.kind == FileKind::Zip {
            let before = self.items.len();
            let opened = if depth > DEEPEST_ZIP {
                Err(io::Error::other(format!("it lies inside {DEEPEST_ZIP} other zips")))
            } else {
                self.zip(&item.stored, &item.parts, depth, budget)
            };
            item.kind = match opened {
                Ok(()) if self.items.len() > before => return,
                Ok(()) => FileKind::Unusable("is an empty zip".to_owned(), None),
                Err(error) => FileKind::unusable(
                    format!("cannot be opened ({})", reason(&error)),
                    "unpack it in its place",
                ),
            };
            self.items.truncate(before);
        }
        self.items.push(item);
    }

    fn keep(&mut self, zip: &mut Zip, entry: &ZipEntry, most: u64) -> io::Result<PathBuf> {
        self.stored += 1;
        let path = self.store.join(self.stored.to_string());
        zip.copy(entry, most, &mut File::create_new(&path)?)?;
        Ok(path)
    }

    /// Returns the name as text, with accents composed, since macOS writes them apart. A byte that
    /// cannot be read is written as its number, so that two people's names stay different.
    fn decode(&self, name: &[u8]) -> String {
        let (text, is_lossy) = decode(name, self.options.encoding);
        if !is_lossy {
            return text.nfc().collect();
        }
        let mut escaped = String::new();
        for chunk in name.utf8_chunks() {
            escaped += chunk.valid();
            escaped.extend(chunk.invalid().iter().map(|byte| format!("{UNREADABLE}{byte:02X}")));
        }
        escaped
    }
}

pub const SET_ASIDE: FileKind = FileKind::Ignored("holds the problems or the reports");

impl FileKind {
    fn as_link(&self, to_folder: bool) -> Self {
        if *self == Self::Other && !to_folder {
            return Self::Other;
        }
        Self::unusable("is a link, which is not followed", "put a copy in its place")
    }
}

fn unreadable(error: &io::Error) -> FileKind {
    FileKind::Unusable(format!("cannot be read: {}", reason(error)), None)
}
