//! Running a compiler: confined like any program, on copies of the sources, within bounds.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::language::Language;
use super::sources::Files;
use super::toolchain::Toolchain;
use super::{BuildError, in_scratch};
use crate::exec::{
    Bounds, Execution, Executor, Lease, Policy, Request, Stop, memory_kills, stream,
};
use crate::text::wording::visible_lines;
use crate::units::limits::{ByteSize, show_duration};

const TIME: Duration = Duration::from_secs(60);
const MEMORY: ByteSize = ByteSize::mib(2048);
const LARGEST_FILE: ByteSize = ByteSize::mib(512);
const SCRATCH: ByteSize = ByteSize::mib(1024);
/// What a compile is expected to take. Reserving all of `MEMORY` would idle a laptop's cores.
const USUAL_MEMORY: ByteSize = ByteSize::mib(512);
/// What old sources use that compilers on Linux no longer have, and the cure.
const OLD_HABITS: [(&str, &str); 3] = [
    ("'gets' was not declared", "`gets` is gone from C++; use `fgets` or `getline`"),
    ("'__int64'", "`__int64` is from Windows; write `long long`"),
    ("windows.h: No such", "`windows.h` is not on Linux; remove the line that includes it"),
];
const MOST_LINES: usize = 40;

/// A language's tools, and what else a build may read.
pub struct Compiler<'a> {
    pub executor: &'a Executor,
    pub environment: Vec<(OsString, OsString)>,
    pub readable: Vec<PathBuf>,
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
        variables.extend(own);
        let environment =
            variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        Self { executor, environment, readable: toolchain.readable.clone() }
    }

    pub fn run(&self, command: Vec<OsString>, files: &Files) -> Result<Workspace<'a>, BuildError> {
        let _pass = self.executor.memory_semaphore.admit(USUAL_MEMORY);
        let mut sandbox = self.executor.lease(&Policy {
            program: None,
            readable: self.readable.clone(),
            allows_children: true,
            scratch_size: SCRATCH,
            confined: true,
        })?;
        for (name, content) in files {
            sandbox.scratch.put(name, content.as_slice())?;
        }
        let request = Request {
            arguments: command,
            environment: in_scratch(&self.environment, &sandbox),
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
        } else {
            // A compiler removes its half-written files, so the disk may have room again by now.
            let saw_full_disk =
                !sandbox.layers.namespaces && execution.stderr.mentions("No space left on device");
            (saw_full_disk || sandbox.scratch.disk_is_full())
                .then_some("ran out of disk space; free some, or set TMPDIR")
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

    /// What to tell the author of a program that did not compile.
    pub fn complaint(&self) -> String {
        let output = visible_lines(&self.execution.stderr.bytes());
        let mut lines: Vec<&str> = output.trim().lines().take(MOST_LINES + 1).collect();
        if let Some(last) = lines.get_mut(MOST_LINES) {
            *last = "[...]";
        }
        let ending = format!("the compiler {}", self.execution.ending());
        let limits = format!("{ending} (it may use {} and {MEMORY})", show_duration(TIME));
        if self.execution.stop.is_some() {
            lines.insert(0, &limits);
        } else if lines.is_empty() {
            lines.push(&ending);
        }
        let lacks_file = ["No such file or directory", "Permission denied"]
            .iter()
            .any(|sign| output.contains(sign));
        if lacks_file && self.sandbox.layers.hide_answers() {
            lines.push("in the sandbox, a compiler sees only the local sources that a program names, `include_dirs` and `readable`");
        }
        let habits =
            OLD_HABITS.iter().filter(|(sign, _)| output.replace(['‘', '’'], "'").contains(sign));
        lines.extend(habits.map(|(_, advice)| *advice));
        lines.join("\n")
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

/// A file name that no tool can take for an option.
pub fn as_argument(name: &Path) -> OsString {
    let looks_like_option = matches!(name.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
    if looks_like_option { Path::new(".").join(name).into() } else { name.into() }
}
