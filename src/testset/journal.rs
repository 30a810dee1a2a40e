//! What lets `generate` be killed, or started twice: a lock on the problem's folder, and a list of
//! the tests that are being written, which is kept until the manifest has them.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::manifest::{Manifest, Record, digest_of, files_of, split_name};
use super::writing;
use crate::exec::Interrupt;
use crate::files::atomic_file::DRAFT_PREFIX;
use crate::problem::Problem;

const LOCK_POLL: Duration = Duration::from_millis(20);

/// Waits until no other `generate` works on the problem. Closing the file frees the lock.
pub fn lock(problem: &Problem, interrupt: &Interrupt) -> io::Result<File> {
    let folder = File::open(problem.place.folder.join("."))?;
    while !interrupt.is_raised() {
        match folder.try_lock() {
            Ok(()) => return Ok(folder),
            Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_POLL),
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    Err(io::ErrorKind::Interrupted.into())
}

/// To be called before a test's files are changed.
pub fn announce(problem: &Problem, name: &str, record: &Record) -> io::Result<()> {
    let line = serde_json::to_string(&(name, record))?;
    // A line that a kill cut short must not spoil the next.
    writing::open_to_append(problem, &path(problem))?.write_all(format!("\n{line}").as_bytes())
}

/// Adds the tests that a killed run wrote. They keep their old seeds, so the next run undoes it.
pub fn recover(problem: &Problem, manifest: &mut Manifest) {
    for (name, record) in entries(problem) {
        if digest_of(&files_of(problem, &name)[0]).as_ref() == Some(&record.input) {
            let seed = manifest.tests.get(&name).map_or(manifest.seed, |old| old.seed);
            manifest.tests.insert(name, Record { seed, ..record });
        }
    }
}

/// Removes the list, and the drafts that a killed run left. To be called once the manifest is whole.
pub fn clear(problem: &Problem) -> io::Result<()> {
    if path(problem).symlink_metadata().is_err() {
        return Ok(());
    }
    let inputs = entries(problem).into_iter().map(|(name, _)| files_of(problem, &name)[0].clone());
    let mut folders: Vec<PathBuf> =
        inputs.chain([path(problem)]).filter_map(|file| Some(file.parent()?.to_owned())).collect();
    folders.sort();
    folders.dedup();
    for entry in folders.iter().flat_map(fs::read_dir).flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) {
            writing::remove(problem, &entry.path())?;
        }
    }
    writing::remove(problem, &path(problem))
}

fn entries(problem: &Problem) -> Vec<(String, Record)> {
    let bytes = crate::text::text_file::read_bounded(&path(problem), Manifest::LARGEST);
    let bytes = bytes.unwrap_or_default();
    let lines = bytes.split(|byte| *byte == b'\n');
    let entries = lines.filter_map(|line| serde_json::from_slice::<(String, Record)>(line).ok());
    entries.filter(|(name, _)| split_name(name).is_some()).collect()
}

fn path(problem: &Problem) -> PathBuf {
    problem.authoring.home.join(".generating")
}
