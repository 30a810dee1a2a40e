//! Reading a program's files from the disk, within bounds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::error::BuildError;
use crate::files::ignored::is_ignored;
use crate::text::text_file::{read_bounded, to_utf8};
use crate::text::wording::reason;
use crate::units::limits::ByteSize;

/// Where files from `include_dirs` go in the build folder.
pub const LIBRARY_FOLDER: &str = "_include";

const LARGEST_PROGRAM: ByteSize = ByteSize::mib(256);
const MOST_FILES: usize = 2000;

/// Contents, by their names in the build folder.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Whether the file of this name in a build folder is not from a library.
pub fn is_own(name: &Path) -> bool {
    !name.starts_with(LIBRARY_FOLDER) && !name.ends_with("testlib.h")
}

pub fn read(path: &Path) -> Result<Vec<u8>, BuildError> {
    read_bounded(path, LARGEST_PROGRAM).map(to_utf8).map_err(|error| {
        BuildError::Failed(format!("cannot read {}: {}", path.display(), reason(&error)))
    })
}

/// Reads `paths`, and names each by its path below `folder`.
pub fn read_all(folder: &Path, paths: &[PathBuf]) -> Result<Files, BuildError> {
    let mut files = Files::new();
    for path in paths {
        files.insert(path.strip_prefix(folder).unwrap_or(path).to_owned(), read(path)?);
        check_size(&files)?;
    }
    Ok(files)
}

pub fn check_size(files: &Files) -> Result<(), BuildError> {
    let size = files.values().map(Vec::len).sum::<usize>() as u64;
    if files.len() > MOST_FILES || size > LARGEST_PROGRAM.0 {
        return Err(BuildError::rejected(format!(
            "the program has more than {MOST_FILES} files or {LARGEST_PROGRAM}"
        )));
    }
    Ok(())
}

/// The regular files below `folder`, less the ignored files. Links are left out unless they are followed.
pub fn list(folder: &Path, follows_links: bool) -> Result<Vec<PathBuf>, BuildError> {
    let walk = WalkDir::new(folder).follow_links(follows_links).sort_by_file_name().into_iter();
    // A program may need the modules that lie with it.
    let entries = walk.filter_entry(|entry| {
        entry.depth() == 0 || entry.file_name() == "node_modules" || !is_ignored(entry.file_name())
    });
    let entries: Vec<_> = entries
        .take(10 * MOST_FILES)
        .collect::<Result<_, _>>()
        .map_err(|error| BuildError::Failed(error.to_string()))?;
    let files = entries.into_iter().filter(|entry| entry.file_type().is_file());
    Ok(files.map(|entry| entry.into_path()).collect())
}

/// Whether a file that starts so is machine code for this system.
pub fn is_machine_code(start: &[u8]) -> bool {
    start.starts_with(if cfg!(target_os = "macos") { b"\xCF\xFA\xED\xFE" } else { b"\x7FELF" })
}
