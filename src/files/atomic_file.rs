//! Writing a file so that it is there whole or not at all.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::NamedTempFile;

/// How the name of a file starts until it is whole.
pub const DRAFT_PREFIX: &str = ".gradebench-";

/// Makes a new file; fails if anything has the name already.
pub fn create(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    draft(path, fill)?.persist_noclobber(path)?;
    Ok(())
}

/// Makes a file or takes the place of one, whose permissions it keeps.
pub fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let draft = draft(path, fill)?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(path)?;
    Ok(())
}

fn draft(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?;
    fill(draft.as_file_mut())?;
    draft.as_file().sync_data()?;
    Ok(draft)
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}
