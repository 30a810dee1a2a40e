//! A sandbox's working folder, seen from outside. Whatever a program left there is untrusted:
//! links are never followed, and any tree can be removed.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{Dir, Mode, OFlags};
use walkdir::WalkDir;

use crate::files::atomic_file::set_mode;
use crate::units::limits::ByteSize;

/// The most files and folders that a scratch folder may hold.
pub(super) const MOST_ENTRIES: usize = 8192;

pub struct Scratch {
    listing: Dir,
    path: PathBuf,
    /// A folder on the real disk, to remove at the end.
    is_on_disk: bool,
    is_sealed: bool,
}

impl Scratch {
    /// Wraps a launcher's folder. Without a path on disk, it is reached through its descriptor.
    pub(super) fn new(folder: OwnedFd, on_disk: Option<PathBuf>) -> io::Result<Self> {
        let is_on_disk = on_disk.is_some();
        let number = std::os::fd::AsRawFd::as_raw_fd(&folder);
        let path = on_disk.unwrap_or_else(|| format!("/proc/self/fd/{number}/.").into());
        Ok(Self { listing: Dir::new(folder)?, path, is_on_disk, is_sealed: false })
    }

    pub fn put(&self, name: impl AsRef<Path>, mut bytes: impl Read) -> io::Result<()> {
        let name = name.as_ref();
        self.make_folder(name.parent().unwrap_or(Path::new("")))?;
        let mut file = File::create_new(self.path.join(name))?;
        // The program may run as another user.
        file.set_permissions(fs::Permissions::from_mode(0o777))?;
        io::copy(&mut bytes, &mut file).map(drop)
    }

    pub fn make_folder(&self, name: &Path) -> io::Result<()> {
        let mut path = self.path.clone();
        for part in name {
            path.push(part);
            if !path.is_dir() {
                fs::create_dir(&path)?;
                set_mode(&path, 0o777)?;
            }
        }
        Ok(())
    }

    /// The regular file of that name, if the program made one.
    pub fn open(&self, name: impl AsRef<Path>) -> Option<File> {
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let mut opened = self.listing.fd().ok()?.try_clone_to_owned().ok()?;
        for part in name.as_ref() {
            opened = rustix::fs::openat(&opened, part, flags, Mode::empty()).ok()?;
        }
        Some(File::from(opened)).filter(|file| file.metadata().is_ok_and(|about| about.is_file()))
    }

    /// The names of all regular files, in order.
    pub fn files(&self) -> Vec<PathBuf> {
        let entries = WalkDir::new(&self.path).sort_by_file_name().into_iter().flatten();
        entries
            .filter(|entry| entry.file_type().is_file())
            .map(|entry| entry.relative_path().to_owned())
            .collect()
    }

    /// Keeps the next program from making files here, until the folder is cleared.
    pub fn seal(&mut self) -> io::Result<()> {
        self.is_sealed = true;
        Ok(rustix::fs::fchmod(self.listing.fd()?, Mode::from_raw_mode(0o555))?)
    }

    pub fn clear(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.is_sealed) {
            self.reopen()?;
        }
        self.listing.rewind();
        if self.listing.by_ref().nth(2).is_none() {
            return Ok(());
        }
        crate::files::temp_area::empty_folder(&self.path)
    }

    /// Undoes a `chmod` of the folder itself.
    pub(super) fn reopen(&self) -> io::Result<()> {
        Ok(rustix::fs::fchmod(self.listing.fd()?, Mode::from_raw_mode(0o777))?)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if self.is_on_disk && self.clear().is_ok() {
            let _ = fs::remove_dir(&self.path);
        }
    }
}

/// Whether the disk that holds `folder` has less room than a program can fill between two looks.
pub(super) fn disk_is_low(folder: &Path) -> bool {
    const LEAST_ROOM: ByteSize = ByteSize::mib(32);
    rustix::fs::statvfs(folder)
        .is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < LEAST_ROOM.0)
}

/// Whether a file in `folder` has grown past `file_size`, and whether the folder is full.
pub(super) fn survey(folder: &Path, file_size: ByteSize, capacity: ByteSize) -> (bool, bool) {
    let (mut at_limit, mut total, mut count) = (false, 0, 0);
    for entry in WalkDir::new(folder).into_iter().take(MOST_ENTRIES) {
        let (length, blocks) = entry
            .ok()
            .and_then(|entry| fs::symlink_metadata(entry.path()).ok())
            .map_or((0, 0), |about| (about.len(), about.blocks()));
        // The kernel stops a file one byte past the limit; a larger one was put there by us.
        at_limit |= length == file_size.0 + 1;
        (total, count) = (total + blocks * 512, count + 1);
    }
    (at_limit, total >= capacity.0 || count >= MOST_ENTRIES)
}
