//! The hashes of a report folder's files. Some have hundreds of megabytes, so none is read twice.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::files::digest;
use crate::text::text_file::open_regular;

/// A smaller file is read again sooner than it is remembered.
const LARGE: u64 = 1 << 20;

/// A file's device, inode, size and time of change.
type Stamp = (u64, u64, u64, i64, i64);

pub fn hash(path: &Path) -> io::Result<String> {
    static KNOWN: Mutex<BTreeMap<Stamp, String>> = Mutex::new(BTreeMap::new());
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let file = open_regular(path)?;
    let about = file.metadata()?;
    let stamp = (about.dev(), about.ino(), about.len(), about.ctime(), about.ctime_nsec());
    if let Some(hash) = known().get(&stamp) {
        return Ok(hash.clone());
    }
    let hash = digest::of_reader(file)?.to_string();
    if about.len() >= LARGE {
        known().insert(stamp, hash.clone());
    }
    Ok(hash)
}

/// A file that is hashed as it is written.
pub struct Hashing {
    pub file: File,
    hasher: blake3::Hasher,
}

impl Hashing {
    pub fn new(file: File) -> Self {
        Self { file, hasher: blake3::Hasher::new() }
    }

    pub fn hash(&self) -> String {
        self.hasher.finalize().to_string()
    }
}

impl Write for Hashing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
