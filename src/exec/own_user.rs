//! Root's last resort, where there are neither namespaces nor Landlock: each sandbox runs as an
//! unprivileged user that nothing else on the machine has. The files' modes are then all that
//! protects them, so whether they do is found out by trying.

use std::fs;
use std::io;
use std::os::unix::fs::chown;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::files::atomic_file::set_mode;
use crate::files::temp_area::TempArea;

/// Far above the ids of people and services. A launcher's pid is added to it, so that two
/// sandboxes, even of two gradings, never share a user.
pub(super) const FIRST_ID: u32 = 1_000_000_000;

/// A folder that only root and one sandbox's user can enter.
pub(super) struct Home {
    pub id: u32,
    pub scratch: PathBuf,
    /// A copy of the program, since the user cannot enter the cache.
    pub program: Option<PathBuf>,
    _folder: TempDir,
}

impl Home {
    pub fn new(temp: &TempArea, launcher: u32, program: Option<&Path>) -> io::Result<Self> {
        let (id, folder) = (FIRST_ID + launcher, temp.new_folder_for_guest()?);
        let scratch = folder.path().join("scratch");
        fs::create_dir(&scratch)?;
        set_mode(&scratch, 0o777)?;
        let copy = folder.path().join("program");
        for entry in program.into_iter().flat_map(WalkDir::new) {
            let entry = entry.map_err(io::Error::other)?;
            let target = copy.join(entry.relative_path());
            if entry.file_type().is_dir() {
                fs::create_dir(&target)?;
            } else {
                fs::copy(entry.path(), &target)?;
            }
            set_mode(&target, 0o755)?;
        }
        chown(folder.path(), None, Some(id))?;
        set_mode(folder.path(), 0o750)?;
        Ok(Self { id, scratch, program: program.map(|_| copy), _folder: folder })
    }
}

/// The first of `paths` that a sandbox's user can enter, if it is a folder, or else learn the size of.
pub(super) fn first_reachable<'a>(paths: &[&'a Path]) -> io::Result<Option<&'a Path>> {
    let is_reachable = |path: &&Path| match fs::metadata(path) {
        Ok(about) if about.is_dir() => fs::metadata(path.join(".")).is_ok(),
        about => about.is_ok(),
    };
    // On Linux a thread has a user of its own, and this one ends without changing back.
    let try_all = || {
        super::host::become_user(FIRST_ID)?;
        Ok(paths.iter().copied().find(is_reachable))
    };
    std::thread::scope(|scope| scope.spawn(try_all).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
