//! Running a compiler: confined like any program, on copies of the sources, within bounds.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::error::BuildError;
use super::files::Files;
use super::language::Language;
use super::runnable::Blanks;
use super::toolchain::Toolchain;
use crate::exec::{
    Bounds, Execution, Executor, Lease, Policy, Request, Stop, memory_kills, stream,
};
use crate::units::limits::ByteSize;

pub const TIME: Duration = Duration::from_secs(60);
pub const MEMORY: ByteSize = ByteSize::mib(2048);
const LARGEST_FILE: ByteSize = ByteSize::mib(512);
const SCRATCH: ByteSize = ByteSize::mib(1024);
/// What a compile is expected to take. Reserving all of `MEMORY` would idle a laptop's cores.
const USUAL_MEMORY: ByteSize = ByteSize::mib(512);

/// A language's tools, and what else a build may read.
pub struct Compiler<'a> {
    pub executor: &'a Executor,
    pub environment: Vec<(OsString, OsString)>,
    pub readable: Vec<PathBuf>,
    /// A folder whose files are copied into each build folder.
    pub seed: Option<PathBuf>,
}

/// The build folder after a command has run in it.
pub struct Workspace<'a> {
    sandbox: Lease<'a>,
    pub execution: Execution,
}

impl<'a> Compiler<'a> {
    pub fn new(executor: &'a Executor, language: Option<&Language>, toolchain: &Toolchain) -> Self {
        let basics = [
            ("PATH".to_owned(), toolchain.search_path()),
            ("LANG".to_owned(), "C.UTF-8".to_owned()),
        ];
        let own = language.and_then(|language| language.settings.env.clone()).unwrap_or_default();
        let mut variables = std::collections::BTreeMap::from(basics);
        variables.extend(toolchain.environment.clone());
        variables.extend(own);
        let environment =
            variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        Self { executor, environment, readable: toolchain.readable.clone(), seed: None }
    }

    pub fn run(&self, command: Vec<OsString>, files: &Files) -> Result<Workspace<'a>, BuildError> {
        let _pass = self.executor.memory_semaphore.admit(USUAL_MEMORY);
        let mut sandbox = self.executor.lease(&Policy {
            has_pipes: false,
            program: None,
            readable: self.readable.clone(),
            allows_children: true,
            scratch_size: SCRATCH,
            confined: true,
        })?;
        for (name, content) in files {
            sandbox.scratch.put(name, content.as_slice())?;
        }
        for entry in self.seed.iter().flat_map(walkdir::WalkDir::new).flatten() {
            if entry.file_type().is_file() {
                sandbox.scratch.put(entry.relative_path(), File::open(entry.path())?)?;
            }
        }
        let request = Request {
            arguments: command,
            name: None,
            environment: Blanks::new(&sandbox, MEMORY).environment(&self.environment),
            folder: None,
            bounds: Bounds::for_tool(TIME, MEMORY, LARGEST_FILE),
        };
        let kills_before = memory_kills();
        let execution = sandbox.run(&request, &stream::empty()?, None)?;

        let machine_fault = if execution.succeeded() {
            None
        } else if execution.killed_by_other() || memory_kills() > kills_before {
            Some("was killed from outside; the machine may be out of memory")
        } else if execution.stop == Some(Stop::Starved) {
            Some("hardly got a core, because the machine is overloaded")
        } else if execution.disk_was_low {
            Some("ran out of disk space; free some, or set TMPDIR")
        } else {
            None
        };
        match machine_fault {
            Some(fault) => Err(BuildError::Failed(format!("the compiler {fault}"))),
            None => Ok(Workspace { sandbox, execution }),
        }
    }
}

impl Workspace<'_> {
    /// The files that the command left, but for the tools' own caches.
    pub fn files(&self) -> Vec<PathBuf> {
        let is_cache = |name: &PathBuf| {
            name.iter()
                .any(|part| part.as_encoded_bytes().starts_with(b".") || part == "__pycache__")
        };
        self.sandbox.scratch.files().into_iter().filter(|name| !is_cache(name)).collect()
    }

    pub fn open(&self, name: &Path) -> io::Result<File> {
        self.sandbox.scratch.open(name).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    pub fn copy_out(&self, name: &Path, target: &Path) -> io::Result<()> {
        fs::create_dir_all(target.parent().unwrap_or(target))?;
        io::copy(&mut self.open(name)?, &mut File::create(target)?).map(drop)
    }

    /// The files in the tools' own cache.
    pub fn cached_files(&self) -> Vec<PathBuf> {
        self.sandbox.scratch.files().into_iter().filter(|name| name.starts_with(".cache")).collect()
    }

    /// Whether the command saw only the paths that it was granted.
    pub fn hides_files(&self) -> bool {
        self.sandbox.layers.hide_answers()
    }
}

/// A command with its placeholders filled in. A word that is a list's name becomes that list.
pub fn expand(command: &[String], lists: &[(&str, Vec<OsString>)]) -> Vec<OsString> {
    let expand_word = |word: &String| match lists.iter().find(|(name, _)| word.contains(name)) {
        None => vec![word.into()],
        Some((name, values)) => {
            let pieces: Vec<OsString> = word.split(name).map(OsString::from).collect();
            values.iter().map(|value| pieces.join(value.as_os_str())).collect()
        }
    };
    command.iter().flat_map(expand_word).collect()
}

/// `name`, written so that no tool can take it for an option.
pub fn as_argument(name: &Path) -> OsString {
    let looks_like_option = matches!(name.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
    if looks_like_option { Path::new(".").join(name).into() } else { name.into() }
}
