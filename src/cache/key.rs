//! A key: the hash of all that decides a cache entry's content.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use serde::Serialize;
use walkdir::WalkDir;

use crate::files::digest;

/// Differs between any two builds of gradebench whose source differs.
pub const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("GRADEBENCH_BUILD"));

/// The hasher is boxed, since it is 2 KB and a key is moved at every step.
#[derive(Clone)]
pub struct Key(Box<blake3::Hasher>);

impl Key {
    /// Starts a key for a compiler's work, which every build of this version may share.
    pub fn new() -> Self {
        Self::lasting().with(env!("CARGO_PKG_VERSION"))
    }

    /// Starts a key for a verdict, which only this very build may trust.
    pub fn for_verdict() -> Self {
        Self::lasting().with(BUILD)
    }

    /// Starts a hash that a saved report holds, and that every version must make alike.
    pub fn lasting() -> Self {
        Self(Box::default())
    }

    pub fn with(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.0.update(&(bytes.as_ref().len() as u64).to_le_bytes()).update(bytes.as_ref());
        self
    }

    /// Adds a value in its serialized form. One that has no such form, as a path that is not
    /// UTF-8, gives a key that matches no other; [`Self::with_path`] takes any path.
    pub fn with_data(self, value: &impl Serialize) -> Self {
        match postcard::to_stdvec(value) {
            Ok(bytes) => self.with(bytes),
            Err(_) => self.with(RandomState::new().hash_one(()).to_le_bytes()),
        }
    }

    /// Adds a file's name, and not its content.
    pub fn with_path(self, path: &Path) -> Self {
        self.with(path.as_os_str().as_bytes())
    }

    /// Adds a file's content, and not its name.
    pub fn with_file(self, path: &Path) -> io::Result<Self> {
        Ok(self.with(digest::of_file(path)?.as_bytes()))
    }

    /// Adds the names, sizes and times of the files below `top`, which may be too large to read.
    /// `None` if there are too many to list, or if one cannot be listed.
    pub fn with_listing(self, top: &Path) -> Option<Self> {
        const MOST_FILES: usize = 100_000;
        WalkDir::new(top).sort_by_file_name().into_iter().enumerate().try_fold(
            self,
            |key, (count, entry)| {
                let entry = entry.ok().filter(|_| count < MOST_FILES)?;
                let about = entry.metadata().ok()?;
                Some(key.with_path(entry.path()).with_data(&(about.len(), about.modified().ok())))
            },
        )
    }

    pub fn hex(&self) -> String {
        digest::short(self.0.finalize())
    }
}
