//! Walking a folder, through links, past ignored files. What cannot be read is reported, not skipped.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::files::ignored::is_ignored;
use crate::report::{Code, Finding};
use crate::text::wording::reason;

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

/// All files below `root`, but for the folders that `is_set_aside` takes. A test's
/// `NAME.files` folder is listed as one entry, since nothing in it is a test.
pub fn list(root: &Path, mut is_set_aside: impl FnMut(&Path) -> bool) -> Listing {
    let mut listing = Listing::default();
    let mut walk =
        WalkDir::new(root).min_depth(1).follow_links(true).into_iter().filter_entry(|entry| {
            !is_ignored(entry.file_name())
                && !(entry.file_type().is_dir()
                    && (is_set_aside(entry.path()) || entry.path().join("CACHEDIR.TAG").exists()))
        });
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() && is_test_files(entry.path()) => {
                walk.skip_current_dir();
                listing.files.push(Listed { path: entry.into_path(), fault: None });
            }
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
        if path != root && is_ignored(path.file_name().unwrap_or_default()) {
            return;
        }
        if error.loop_ancestor().is_some() {
            let message = "is a link to a folder that holds it, so it was not followed";
            self.faults.push((path, Finding::warning(Code::UnreadableFile, message)));
        } else if let (Ok(target), false) = (path.read_link(), path.exists()) {
            let message = format!("is a link to {}, which does not exist", target.display());
            self.files.push(Listed {
                path,
                fault: Some(Box::new(
                    Finding::error(Code::DanglingLink, message)
                        .hint("restore that, or remove the link"),
                )),
            });
        } else {
            let message =
                format!("cannot be read: {}", error.io_error().map(reason).unwrap_or_default());
            self.faults.push((path, Finding::error(Code::UnreadableFile, message)));
        }
    }
}

/// What is directly in `folder`, in order, less the ignored files.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> =
        entries.filter(|entry| !is_ignored(entry.file_name())).map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| {
        crate::text::natural_order::key(&crate::files::paths::name_of(path))
    });
    paths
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

pub fn is_test_files(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "files")
}

/// Lists the files that a walk for tests would see.
pub fn files_below(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    list(root, |_| false).files.into_iter().map(|file| file.path)
}
