//! What is handed in for an output-only problem: a folder or a zip of outputs, or just one.

use std::path::{Path, PathBuf};

use super::error::BuildError;
use super::files::{Files, list};
use super::language::Languages;
use crate::files::archive::{Zip, is_zip};
use crate::files::ignored::is_ignored;
use crate::files::paths::{name_of, stays_inside};
use crate::text::text_file::to_utf8;
use crate::units::limits::ByteSize;

/// For all the outputs of one submission together.
pub const LARGEST_OUTPUTS: ByteSize = ByteSize::mib(128);

/// What reports give as the language of such a submission.
pub const OUTPUTS: &str = "outputs";

/// Whether there is a program at `path`, and so no outputs.
pub fn is_program(path: &Path, languages: &Languages) -> bool {
    let files =
        if path.is_dir() { list(path, true).unwrap_or_default() } else { vec![path.into()] };
    files.iter().any(|file| languages.by_extension(file).is_some())
        || (path.is_file() && path.extension().is_none())
}

pub fn check_size(size: u64) -> Result<(), BuildError> {
    if size > LARGEST_OUTPUTS.0 {
        let why = format!("the outputs are larger than the limit of {LARGEST_OUTPUTS}");
        return Err(BuildError::rejected(why));
    }
    Ok(())
}

pub fn read(path: &Path, follows_links: bool) -> Result<Files, BuildError> {
    if is_zip(path) {
        return read_zip(path);
    }
    let paths = if path.is_dir() { list(path, follows_links)? } else { vec![path.to_owned()] };
    check_size(paths.iter().filter_map(|file| file.metadata().ok()).map(|it| it.len()).sum())?;
    let read = |file: &PathBuf| {
        let name = file.strip_prefix(path).ok().filter(|name| stays_inside(name));
        let name = name.map_or_else(|| name_of(file).into(), Path::to_owned);
        Ok((name, to_utf8(std::fs::read(file)?)))
    };
    paths.iter().map(read).collect()
}

fn read_zip(path: &Path) -> Result<Files, BuildError> {
    let broken = |why: String| BuildError::rejected(format!("{} is broken: {why}", name_of(path)));
    let (mut zip, entries) = Zip::open(path).map_err(|error| broken(error.to_string()))?;
    check_size(entries.iter().fold(0, |size, entry| entry.size.saturating_add(size)))?;
    let mut files = Files::new();
    for entry in entries.iter().filter(|entry| !entry.is_link) {
        let name = String::from_utf8_lossy(&entry.name).replace('\\', "/");
        if !name.ends_with('/') && stays_inside(name.as_ref()) && !name.split('/').any(is_ignored) {
            let mut content = Vec::new();
            zip.copy(entry, entry.size, &mut content).map_err(|error| broken(error.to_string()))?;
            files.insert(name.into(), to_utf8(content));
        }
    }
    Ok(files)
}
