//! `run --watch`: waiting for a source, a header or a test to change.
//!
//! It looks at the files again and again, and asks the kernel for no events. That also works on a
//! Windows drive under WSL, and an editor that saves by renaming is nothing special.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::cache::Key;
use crate::exec::Interrupt;
use crate::layout::{self, Loaded};
use crate::program::{BuildEnv, Languages, ProgramSource, digest_of_sources};

const PAUSE: Duration = Duration::from_millis(25);
/// The pause is at least so many times as long as a look takes.
const IDLENESS: u32 = 20;
/// A file with one of these endings may hold settings.
const SETTINGS: [&str; 5] = ["toml", "yaml", "yml", "xml", "spec"];

/// The files that a run reads. Any other counts only by being there, so that a report which is
/// written among them starts no new run.
#[derive(Default)]
pub struct Watched {
    folders: Vec<PathBuf>,
    files: BTreeSet<PathBuf>,
    programs: Vec<(ProgramSource, BuildEnv)>,
    languages: Option<Languages>,
    pub report: Option<PathBuf>,
}

impl Watched {
    /// Until problems are loaded, it knows only what the user has typed.
    pub fn new(folders: &[PathBuf], sources: &[PathBuf], report: Option<&Path>) -> Self {
        let files = folders.iter().chain(sources).filter(|path| !path.is_dir()).cloned().collect();
        let folders = if folders.is_empty() { vec![".".into()] } else { folders.to_vec() };
        Self {
            folders,
            files,
            report: report.map(crate::files::paths::normalize),
            ..Self::default()
        }
    }

    pub fn add(&mut self, loaded: &Loaded, sources: &[PathBuf], languages: Languages) {
        for problem in loaded.problems.iter().filter(|problem| !problem.place.in_zip) {
            let files = problem.tests.iter().flat_map(|test| [&test.input, &test.answer]);
            self.files.extend(files.cloned());
            let filed = problem.solutions.iter().map(|solution| &solution.source);
            let filed = filed.chain(&problem.reference).filter(|_| sources.is_empty());
            let own = filed.chain(problem.judging.tools());
            self.programs.extend(own.map(|source| (source.clone(), problem.build_env.clone())));
        }
        let env =
            loaded.problems.first().map(|problem| problem.build_env.clone()).unwrap_or_default();
        let typed =
            sources.iter().filter_map(|path| ProgramSource::parse(path, Path::new("")).ok());
        self.programs.extend(typed.map(|source| (source, env.clone())));
        self.languages = Some(languages);
    }

    /// Returns a hash that changes whenever the run would have to be made again.
    pub fn state(&self) -> String {
        let stamp = |path: &PathBuf| {
            path.metadata()
                .ok()
                .map(|about| (about.len(), about.ino(), about.mtime(), about.mtime_nsec()))
        };
        let mut found: Vec<PathBuf> =
            self.folders.iter().flat_map(|top| layout::files_below(top)).collect();
        found.retain(|path| {
            self.report
                .as_ref()
                .is_none_or(|own| !crate::files::paths::normalize(path).starts_with(own))
        });
        found.sort();
        let holds_settings = |path: &&PathBuf| {
            path.extension().is_some_and(|own| SETTINGS.iter().any(|it| own == *it))
        };
        let stamps: Vec<_> =
            self.files.iter().chain(found.iter().filter(holds_settings)).map(stamp).collect();
        let key = found.iter().fold(Key::new(), |key, path| key.with_path(path));
        key.with_data(&(stamps, self.state_of_programs())).hex()
    }

    fn state_of_programs(&self) -> String {
        let digest = |(source, env): &(ProgramSource, BuildEnv)| {
            digest_of_sources(source, env, self.languages.as_ref()?)
        };
        Key::new().with_data(&self.programs.iter().map(digest).collect::<Vec<_>>()).hex()
    }

    /// Makes a run, and stops it if a program is edited meanwhile: nobody waits for an endless loop
    /// that is already fixed. Returns whether it did so.
    pub fn until_edited<T>(&self, interrupt: &Interrupt, run: impl FnOnce() -> T) -> (T, bool) {
        let (before, (running, ended)) = (self.state_of_programs(), mpsc::channel::<()>());
        std::thread::scope(|scope| {
            let watcher = scope.spawn(move || {
                let mut pause = PAUSE;
                while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                    let started = Instant::now();
                    if self.state_of_programs() != before {
                        interrupt.raise();
                        return true;
                    }
                    pause = pause_after(started);
                }
                false
            });
            let outcome = run();
            drop(running);
            (outcome, watcher.join().unwrap_or(false))
        })
    }

    /// Waits until the state is another, and has settled. Returns false after Ctrl-C.
    pub fn wait(&self, before: &str, interrupt: &Interrupt) -> bool {
        let mut last = before.to_owned();
        while !interrupt.is_raised() {
            let started = Instant::now();
            let now = self.state();
            if now != before && now == last {
                return true;
            }
            last = now;
            std::thread::sleep(pause_after(started));
        }
        false
    }
}

fn pause_after(look: Instant) -> Duration {
    PAUSE.max(look.elapsed() * IDLENESS).min(Duration::from_secs(1))
}
