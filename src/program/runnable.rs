//! A built program: how to start it, and what its runtime's last words mean.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::allowance::Allowance;
use super::error::{Absence, BuildError};
use super::files::Files;
use super::language::missing_name;
use super::probe::on_path;
use super::recipe::UsedStandard;
use super::sanitizer::{self, SanitizerFinding};
use crate::cache::Key;
use crate::config::BuildOptions;
use crate::exec::{Bounds, Capture, Policy, Request, Sandbox};
use crate::units::limits::{ByteSize, Limits};

#[derive(Debug, Default)]
pub struct Program {
    pub language: String,
    pub standard: Option<UsedStandard>,
    pub warnings: String,
    /// With `{dir}` and the limits' placeholders still to fill in, as in `environment`.
    pub(super) command: Vec<OsString>,
    pub(super) environment: Vec<(OsString, OsString)>,
    pub(super) files: Option<PathBuf>,
    /// Holds the files of a build that the cache had no room for.
    pub(super) _unkept: Option<tempfile::TempDir>,
    pub readable: Vec<PathBuf>,
    pub allows_children: bool,
    pub is_users_command: bool,
    /// The name that a compiled program sees as its own.
    pub own_name: Option<&'static str>,
    pub(super) allowance: Allowance,
    pub(super) options: BuildOptions,
    pub(super) is_sanitized: bool,
    pub out_of_memory: Vec<String>,
    pub(super) thread_crash: Vec<String>,
    pub(super) missing: Vec<String>,
    /// The names of its own sources, the main one first.
    pub(super) source_names: Vec<PathBuf>,
    /// The start of each of its sources, to look in for the cause of a failure.
    pub source_text: Vec<u8>,
    /// Whether it uses `%I64d`, which only Windows knows.
    pub has_windows_format: bool,
    /// The macros that it was compiled with.
    pub macros: Vec<String>,
    /// The files that came with its sources and are not code. They go in its working folder.
    pub data_files: Vec<(PathBuf, Vec<u8>)>,
    /// Set if it is no program, but the outputs of an output-only problem.
    pub outputs: Option<Files>,
}

impl Program {
    pub(super) fn builtin(own_binary: &PathBuf, solver: &str) -> Self {
        Self {
            language: "builtin".to_owned(),
            command: vec![own_binary.into(), "solve".into(), solver.into()],
            readable: vec![own_binary.clone()],
            ..Self::default()
        }
    }

    pub(super) fn of_outputs(files: Files) -> Self {
        Self {
            language: super::outputs::OUTPUTS.to_owned(),
            outputs: Some(files),
            ..Self::default()
        }
    }

    pub(super) fn users_command(words: &[OsString]) -> Result<Self, BuildError> {
        let name = words.first().map(|name| name.to_string_lossy()).unwrap_or_default();
        let executable = on_path(&name).ok_or_else(|| {
            BuildError::NotInstalled(Absence {
                message: format!("`{name}` is not an executable file, or not on the PATH"),
                hint: "for a source file, use -s".to_owned(),
            })
        })?;
        Ok(Self {
            language: "command".to_owned(),
            command: std::iter::once(executable.into()).chain(words[1..].iter().cloned()).collect(),
            allows_children: true,
            is_users_command: true,
            ..Self::default()
        })
    }

    /// A hash of what was built. Sources that differ in nothing that matters often share it.
    pub fn digest(&self) -> Option<String> {
        let paths = super::files::list(self.files.as_ref()?, false).ok()?;
        let add = |key: Key, path: &PathBuf| Some(key.with(std::fs::read(path).ok()?));
        Some(paths.iter().try_fold(Key::new(), add)?.hex())
    }

    /// Copies what was built into `folder`. Returns the command that runs the copy, if there is one.
    pub fn copy_to(&self, folder: &Path, memory: ByteSize) -> io::Result<Option<Vec<OsString>>> {
        let Some(files) = &self.files else { return Ok(None) };
        for path in super::files::list(files, false).map_err(io::Error::other)? {
            let copy = folder.join(path.strip_prefix(files).unwrap_or(&path));
            std::fs::create_dir_all(copy.parent().unwrap_or(folder))?;
            std::fs::copy(&path, copy)?;
        }
        let blanks = Blanks::at(folder, folder, memory);
        Ok(Some(self.command.iter().map(|word| blanks.fill(word)).collect()))
    }

    pub fn policy(&self, scratch_size: ByteSize) -> Policy {
        Policy {
            program: self.files.clone(),
            readable: self.readable.clone(),
            allows_children: self.allows_children,
            scratch_size,
            has_pipes: false,
            confined: !self.is_users_command,
        }
    }

    /// A problem's limits with this language's factor and allowance.
    pub fn allowed(&self, limits: Limits) -> Limits {
        self.allowance.added_to(limits)
    }

    /// How to start it in `sandbox`. A runtime is told that its heap may take `bounds.stack`.
    pub fn request(&self, sandbox: &Sandbox, arguments: &[OsString], bounds: Bounds) -> Request {
        if self.is_users_command {
            return Request {
                arguments: self.command.iter().chain(arguments).cloned().collect(),
                name: None,
                environment: std::env::vars_os().collect(),
                folder: std::env::current_dir().ok().map(OsString::from),
                bounds,
            };
        }
        let blanks = Blanks::new(sandbox, bounds.stack);
        let command = self.command.iter().map(|word| blanks.fill(word));
        Request {
            arguments: command.chain(arguments.iter().cloned()).collect(),
            name: self.own_name.filter(|_| self.command.len() == 1).map(OsString::from),
            environment: blanks.environment(&self.environment),
            folder: None,
            bounds,
        }
    }

    /// The module that the runtime says it could not find.
    pub fn missing_module(&self, stderr: &Capture) -> Option<String> {
        missing_name(&self.missing, &stderr.bytes())
    }

    /// Whether the runtime says that a thread died of an error.
    pub fn lost_a_thread(&self, stderr: &Capture) -> bool {
        self.thread_crash.iter().any(|sign| stderr.contains(sign))
    }

    pub fn sanitizer_finding(&self, stderr: &Capture) -> Option<SanitizerFinding> {
        if !self.is_sanitized {
            return None;
        }
        sanitizer::finding(&stderr.bytes(), &self.source_names)
    }
}

/// The values of the placeholders that depend on the sandbox and on the memory limit.
pub(super) struct Blanks<'a> {
    values: [(&'static str, OsString); 5],
    home: &'a Path,
}

impl<'a> Blanks<'a> {
    pub fn new(sandbox: &'a Sandbox, memory: ByteSize) -> Self {
        Self::at(&sandbox.program_inside, &sandbox.scratch_inside, memory)
    }

    fn at(program: &Path, home: &'a Path, memory: ByteSize) -> Self {
        let memory_mb = memory.as_mib().max(8);
        // A runtime must notice an overflow before the kernel does, and Java takes 1 GB at most.
        let stack_kb = (memory.as_kib() * 15 / 16).clamp(256, 1 << 20);
        let values = [
            ("{memory_mb}", memory_mb.to_string().into()),
            ("{heap_mb}", (memory_mb - memory_mb / 8).to_string().into()),
            ("{spare_mb}", (memory_mb / 8).to_string().into()),
            ("{stack_kb}", stack_kb.to_string().into()),
            ("{dir}", program.into()),
        ];
        Self { values, home }
    }

    fn fill(&self, word: &OsStr) -> OsString {
        self.values.iter().fold(word.to_owned(), |word, (blank, value)| filled(word, blank, value))
    }

    /// `variables` filled in, with the scratch folder for a home.
    pub fn environment(&self, variables: &[(OsString, OsString)]) -> Vec<(OsString, OsString)> {
        let homes = ["HOME", "TMPDIR"].map(|name| (name.into(), self.home.into()));
        variables
            .iter()
            .map(|(name, value)| (name.clone(), self.fill(value)))
            .chain(homes)
            .collect()
    }
}

/// `word` with `value` for each `blank`. It may hold a file's name, which need not be UTF-8.
fn filled(word: OsString, blank: &str, value: &OsStr) -> OsString {
    let bytes = word.as_bytes();
    let Some(at) = memchr::memmem::find(bytes, blank.as_bytes()) else { return word };
    let rest = filled(OsStr::from_bytes(&bytes[at + blank.len()..]).to_owned(), blank, value);
    [OsStr::from_bytes(&bytes[..at]), value, &rest].into_iter().collect()
}
