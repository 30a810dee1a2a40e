//! A report folder's own copy of a listing, which stands in when the submissions are gone. It is a
//! zip that holds `files.json`, and the code under numbers.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::gather::SET_ASIDE;
use super::item::{EMPTY_FOLDER, Item};
use super::kinds::{EXCLUDED_FOLDER, EXCLUDED_OTHER, EXCLUDED_WORK, FileKind, LEFT_BY_A_TOOL};
use super::listing::Listing;
use super::placement::Placement;
use crate::files::archive;
use crate::program::is_for_make;
use crate::report::Contest;
use crate::text::text_file::open_regular;

const INDEX: &str = "files.json";

const KINDS: [(&str, FileKind); 10] = [
    ("source", FileKind::Source),
    ("output", FileKind::Output),
    ("header", FileKind::Header),
    ("other", FileKind::Other),
    ("empty-folder", EMPTY_FOLDER),
    ("left-by-a-tool", LEFT_BY_A_TOOL),
    ("set-aside", SET_ASIDE),
    ("excluded-work", EXCLUDED_WORK),
    ("excluded-folder", EXCLUDED_FOLDER),
    ("excluded-other", EXCLUDED_OTHER),
];

#[derive(Serialize, Deserialize)]
struct Index {
    layout: String,
    contest: Option<Contest>,
    files: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    path: Vec<String>,
    /// A name from [`KINDS`], or else why the file cannot be graded.
    kind: String,
    is_folder: bool,
    modified: i64,
    /// The name of its content in the zip.
    content: Option<usize>,
    place: Option<Placement>,
}

impl Listing {
    pub fn save(&self, file: &Path) -> io::Result<()> {
        let mut zip = ZipWriter::new_stream(BufWriter::new(File::create_new(file)?));
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        // The members of a team share one file, and must still do so when it is read back.
        let mut numbers: HashMap<&Path, usize> = HashMap::new();
        let mut files = Vec::new();
        for (item, place) in self.items.iter().zip(&self.places) {
            let mut kind = match &item.kind {
                FileKind::Unusable(why, _) => why.as_str(),
                kind => KINDS.iter().find(|(_, own)| own == kind).map_or("other", |(name, _)| name),
            };
            if is_needed(item) && !numbers.contains_key(&*item.stored) {
                match open_regular(&item.stored).map(|file| file.take(item.kind.most_bytes())) {
                    Ok(mut content) => {
                        zip.start_file(numbers.len().to_string(), options)?;
                        io::copy(&mut content, &mut zip)?;
                        numbers.insert(&item.stored, numbers.len());
                    }
                    Err(_) => kind = "could not be read",
                }
            }
            files.push(Entry {
                path: item.parts.clone(),
                kind: kind.to_owned(),
                is_folder: item.is_folder,
                modified: item.modified,
                content: numbers.get(&*item.stored).copied(),
                place: place.clone(),
            });
        }
        zip.start_file(INDEX, options)?;
        zip.write_all(&serde_json::to_vec(&Index {
            layout: self.layout.clone(),
            contest: self.contest.clone(),
            files,
        })?)?;
        zip.finish()?.flush()
    }

    /// Reads what [`Self::save`] wrote of `top`. The code is unpacked into `store`.
    pub fn restore(file: &Path, top: &Path, store: &Path) -> io::Result<Self> {
        archive::unpack(file, store).map_err(io::Error::other)?;
        let index = io::BufReader::new(open_regular(&store.join(INDEX))?);
        let Index { layout, contest, files } = serde_json::from_reader(index)?;
        let restore = |entry: Entry| {
            let kind = KINDS.into_iter().find(|(name, _)| *name == entry.kind);
            let item = Item {
                parts: entry.path,
                kind: kind.map_or(FileKind::Unusable(entry.kind, None), |(_, kind)| kind),
                stored: entry.content.map_or_else(PathBuf::new, |at| store.join(at.to_string())),
                is_folder: entry.is_folder,
                modified: entry.modified,
            };
            (item, entry.place)
        };
        let (items, places) = files.into_iter().map(restore).unzip();
        Ok(Self { top: top.to_owned(), layout, contest, items, places, ..Self::default() })
    }
}

/// Whether a program could be built from the file.
fn is_needed(item: &Item) -> bool {
    let is_for_make = || item.parts.last().is_some_and(|name| is_for_make(name.as_ref()));
    item.kind.is_code() || (item.kind == FileKind::Other && is_for_make())
}
