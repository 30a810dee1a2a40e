//! This process's temporary folder. It is made on first use and removed at the end; what a
//! killed process left behind is removed by the next one to start.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tempfile::TempDir;

use crate::files::atomic_file::set_mode;
use crate::text::wording::reason;

const PREFIX: &str = "run-";

pub struct TempArea {
    /// Shared by all of this user's gradebench processes.
    base: PathBuf,
    /// The folder, and the lock that tells others it is in use.
    own: OnceLock<Result<(PathBuf, File), String>>,
}

impl TempArea {
    pub fn new() -> Self {
        let name = format!("gradebench-{}", rustix::process::geteuid().as_raw());
        let base = std::env::temp_dir().join(name);
        let area = Self { base: crate::files::paths::normalize(&base), own: OnceLock::new() };
        if let Ok(_guard) = area.lock_base() {
            area.remove_abandoned();
        }
        area
    }

    /// A new folder that no other user can enter.
    pub fn new_folder(&self) -> io::Result<PathBuf> {
        self.private_folder().map(TempDir::keep)
    }

    /// A new folder that can be handed to another user, who may pass through those above it.
    pub fn new_folder_for_guest(&self) -> io::Result<TempDir> {
        let folder = self.private_folder()?;
        folder.path().ancestors().skip(1).take(2).try_for_each(|above| set_mode(above, 0o711))?;
        Ok(folder)
    }

    fn private_folder(&self) -> io::Result<TempDir> {
        let own = self.own.get_or_init(|| {
            self.claim().map_err(|error| {
                let base = self.base.display();
                format!(
                    "cannot use the temporary folder {base}: {}; set TMPDIR to another",
                    reason(&error)
                )
            })
        });
        let (folder, _) = own.as_ref().map_err(|message| io::Error::other(message.clone()))?;
        private_folder_in(folder, "")
    }

    fn claim(&self) -> io::Result<(PathBuf, File)> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.base)?;
        let _guard = self.lock_base()?;
        let folder = private_folder_in(&self.base, PREFIX)?.keep();
        let lock = File::open(&folder)?;
        lock.lock()?;
        Ok((folder, lock))
    }

    /// Keeps a sweep from seeing a folder that is made but not yet locked.
    fn lock_base(&self) -> io::Result<File> {
        let about = fs::symlink_metadata(&self.base)?;
        if !about.is_dir() || about.uid() != rustix::process::geteuid().as_raw() {
            return Err(io::Error::other("it is somebody else's"));
        }
        let guard = File::open(&self.base)?;
        guard.lock()?;
        Ok(guard)
    }

    fn remove_abandoned(&self) {
        for entry in fs::read_dir(&self.base).into_iter().flatten().flatten() {
            let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
                && entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_ours && File::open(entry.path()).is_ok_and(|folder| folder.try_lock().is_ok()) {
                remove(&entry.path());
            }
        }
    }
}

impl Drop for TempArea {
    fn drop(&mut self) {
        if let Some(Ok((folder, _))) = self.own.get() {
            remove(folder);
        }
    }
}

fn private_folder_in(parent: &Path, prefix: &str) -> io::Result<TempDir> {
    let mode = fs::Permissions::from_mode(0o700);
    tempfile::Builder::new().prefix(prefix).permissions(mode).tempdir_in(parent)
}

fn remove(folder: &Path) {
    let _ = empty_folder(folder).and_then(|()| fs::remove_dir(folder));
}

/// Removes all that is in `top`, at any depth and with any permissions, following no link.
pub fn empty_folder(top: &Path) -> io::Result<()> {
    let list = |folder: &Path| fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>();
    let mut pending = vec![top.to_owned()];
    let mut spare_names = (0_u64..).map(|number| top.join(format!(".{number}")));
    while let Some(folder) = pending.pop() {
        for entry in list(&folder)? {
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
                continue;
            }
            set_mode(&entry.path(), 0o700)?;
            let mut path = entry.path();
            // Hoisting each folder to the top keeps paths short, however deep the tree is.
            if folder != top {
                path = spare_names.find(|name| !name.exists()).unwrap_or(path);
                fs::rename(entry.path(), &path)?;
            }
            pending.push(path);
        }
        if folder != top {
            fs::remove_dir(folder)?;
        }
    }
    Ok(())
}
