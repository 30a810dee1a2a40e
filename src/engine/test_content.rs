//! The hashes of a test's files, and whether those files are still as they were when hashed.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::files::digest::{self, Digest};
use crate::problem::{Problem, TestCase};

pub struct TestContent {
    pub input: Digest,
    pub answer: Option<Digest>,
    /// The files for the working folder, by their names there.
    pub extras: Vec<(PathBuf, Digest)>,
    stamps: Vec<(PathBuf, Stamp)>,
}

/// A file's inode, size and time of last change.
type Stamp = (u64, u64, SystemTime);

impl TestContent {
    pub fn read(problem: &Problem, test: &TestCase) -> io::Result<Self> {
        let mut stamps = Vec::new();
        // The stamp is taken first, so that a change during the hashing shows too.
        let mut hash = |path: &Path| {
            stamps.push((path.to_owned(), stamp(path)?));
            digest::of_file(path)
        };
        let input = hash(&test.input)?;
        let answer = test.has_answer.then(|| hash(&test.answer)).transpose()?;
        let mut extras = Vec::new();
        for (name, path) in problem.working_files(&test.rules)? {
            extras.push((name, hash(&path)?));
        }
        Ok(Self { input, answer, extras, stamps })
    }

    /// The first file that has changed since it was hashed.
    pub fn changed_file(&self) -> Option<&Path> {
        let changed = self.stamps.iter().find(|(path, old)| stamp(path).ok().as_ref() != Some(old));
        changed.map(|(path, _)| path.as_path())
    }
}

fn stamp(path: &Path) -> io::Result<Stamp> {
    let about = path.metadata()?;
    Ok((about.ino(), about.len(), about.modified()?))
}
