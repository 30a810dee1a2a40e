//! Walking a folder, through links, past litter. What cannot be read is reported, not skipped.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::report::{Code, Finding};
use crate::text::wording::reason;

const LITTER: [&str; 8] = [
    "__MACOSX",
    "__pycache__",
    "node_modules",
    "site-packages",
    "CMakeFiles",
    "thumbs.db",
    "desktop.ini",
    "$recycle.bin",
];
const LITTER_ENDINGS: [&str; 5] = ["~", ".bak", ".swp", ".orig", ":Zone.Identifier"];

#[derive(Default)]
pub struct Listing {
    pub files: Vec<Listed>,
    /// Folders that could not be walked, with the finding for each.
    pub faults: Vec<(PathBuf, Finding)>,
}

#[derive(Clone)]
pub struct Listed {
    pub path: PathBuf,
    /// Why the file cannot be read, if it is a dangling link or no regular file.
    pub fault: Option<Box<Finding>>,
}

/// All files below `root`, but for the folders that `is_set_aside` takes.
pub fn list(root: &Path, mut is_set_aside: impl FnMut(&Path) -> bool) -> Listing {
    let mut listing = Listing::default();
    let walk =
        WalkDir::new(root).min_depth(1).follow_links(true).into_iter().filter_entry(|entry| {
            !is_litter(entry.file_name())
                && !(entry.file_type().is_dir()
                    && (is_set_aside(entry.path()) || entry.path().join("CACHEDIR.TAG").exists()))
        });
    for entry in walk {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => {
                let fault = if !entry.file_type().is_file() {
                    Some("is not a regular file")
                } else {
                    is_compressed_test(entry.path())
                        .then_some("is compressed; unpack it to have it run")
                };
                let fault = fault.map(|fault| Finding::error(Code::UnreadableFile, fault));
                listing.files.push(Listed { path: entry.into_path(), fault: fault.map(Box::new) });
            }
            Err(error) => listing.note(root, &error),
        }
    }
    listing
}

impl Listing {
    fn note(&mut self, root: &Path, error: &walkdir::Error) {
        let path = error.path().unwrap_or(root).to_owned();
        if path != root && is_litter(path.file_name().unwrap_or_default()) {
            return;
        }
        if error.loop_ancestor().is_some() {
            let message = "is a link to a folder that holds it, so it was not followed";
            self.faults.push((path, Finding::warning(Code::UnreadableFile, message)));
        } else if let (Ok(target), false) = (path.read_link(), path.exists()) {
            let message = format!(
                "is a link to {}, which does not exist; restore that, or remove the link",
                target.display()
            );
            self.files.push(Listed {
                path,
                fault: Some(Box::new(Finding::error(Code::DanglingLink, message))),
            });
        } else {
            let message =
                format!("cannot be read: {}", error.io_error().map(reason).unwrap_or_default());
            self.faults.push((path, Finding::error(Code::UnreadableFile, message)));
        }
    }
}

/// What is directly in `folder`, in order, less the litter.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> =
        entries.filter(|entry| !is_litter(&entry.file_name())).map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| {
        crate::text::natural_order::key(&crate::files::paths::name_of(path))
    });
    paths
}

fn is_litter(name: &OsStr) -> bool {
    let bytes = name.as_encoded_bytes();
    bytes.starts_with(b".")
        || bytes.starts_with(b"~$")
        || LITTER.iter().any(|litter| name.eq_ignore_ascii_case(litter))
        || LITTER_ENDINGS.iter().any(|ending| bytes.ends_with(ending.as_bytes()))
}

/// `1.in.gz` and the like.
pub fn is_compressed_test(path: &Path) -> bool {
    let ends_in = |path: &Path, endings: [&str; 4]| {
        path.extension()
            .is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
    };
    ends_in(path, ["gz", "xz", "bz2", "zst"])
        && ends_in(&path.with_extension(""), ["in", "out", "ans", "txt"])
}
