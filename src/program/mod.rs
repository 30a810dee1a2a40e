//! Programs: from a source, a folder, an executable, a built-in solver or a command,
//! to something that a sandbox can run. Languages are data, in `languages.toml`.

mod builder;
mod bundle;
mod compiler;
mod grader;
mod header;
mod imports;
mod jvm;
mod language;
mod link;
mod own_main;
mod sources;
mod toolchain;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::builder::Builder;
use self::bundle::Allowance;
pub use self::bundle::Bundle;
pub use self::grader::{Grader, Linking};
pub use self::imports::local_imports;
pub use self::language::{Language, Languages};
pub use self::own_main::has_main;
use crate::exec::{Bounds, ExecError, Policy, Request, Sandbox};
use crate::units::limits::{ByteSize, Limits};

/// What a program is made from.
#[derive(Clone, Debug, PartialEq)]
pub struct ProgramSource {
    pub origin: Origin,
    /// What reports call it.
    pub name: String,
    /// By default the extension decides.
    pub language: Option<String>,
    /// The main file of a folder.
    pub entry: Option<PathBuf>,
    /// Part of the problem, and so given its constants.
    pub is_jurys: bool,
    /// The files beside it are other programs, and never its modules.
    pub stands_alone: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Path(PathBuf),
    Bundle(Arc<Bundle>),
    Builtin(String),
    /// The user's own command line.
    Command(Vec<OsString>),
}

impl ProgramSource {
    pub fn new(origin: Origin, name: impl Into<String>) -> Self {
        Self {
            origin,
            name: name.into(),
            language: None,
            entry: None,
            is_jurys: false,
            stands_alone: false,
        }
    }

    /// One of the jury's programs, named by its path below `base`.
    pub fn at(path: &Path, base: &Path) -> Self {
        let name = path.strip_prefix(base).unwrap_or(path).display().to_string();
        Self { is_jurys: true, ..Self::new(Origin::Path(path.to_owned()), name) }
    }

    /// `builtin:NAME`, or a path from `base`. It is an error if there is no such thing.
    pub fn parse(text: &Path, base: &Path) -> Result<Self, String> {
        let name = text.display().to_string();
        if let Some(solver) = name.strip_prefix("builtin:") {
            crate::solvers::named(solver).map_err(|error| error.to_string())?;
            return Ok(Self::new(Origin::Builtin(solver.to_owned()), &name));
        }
        match base.join(text).metadata() {
            Ok(_) => Ok(Self::new(Origin::Path(base.join(text)), name)),
            Err(error) => Err(format!(
                "cannot open the program {name}: {}",
                crate::text::wording::reason(&error)
            )),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Path(path) => Some(path),
            _ => None,
        }
    }
}

/// What a problem adds to the building and running of a program.
#[derive(Clone, Debug, Default)]
pub struct BuildEnv {
    pub include_dirs: Vec<PathBuf>,
    pub readable: Vec<PathBuf>,
    /// By language, a folder to copy over the program. The empty name is for any other language.
    pub overlays: BTreeMap<String, PathBuf>,
    /// Values for `{{name}}` in the jury's sources.
    pub constants: BTreeMap<String, String>,
    /// Headers that the package's own tools would write, by the path that each would have.
    pub unwritten: BTreeMap<PathBuf, String>,
    pub grader: Option<Grader>,
    /// A folder that the program's own includes may not leave.
    pub fence: Option<PathBuf>,
    pub options: crate::config::BuildOptions,
}

#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
pub enum BuildError {
    /// The program's own fault, and the only one that is: a compile error.
    #[error("{0}")]
    Rejected(String),
    #[error("{0}")]
    UnknownLanguage(String),
    #[error("{0}")]
    NotInstalled(String),
    #[error("{0}")]
    Failed(String),
    #[error("interrupted")]
    Interrupted,
}

impl From<ExecError> for BuildError {
    fn from(error: ExecError) -> Self {
        match error {
            ExecError::Interrupted => Self::Interrupted,
            error => Self::Failed(error.to_string()),
        }
    }
}

impl From<std::io::Error> for BuildError {
    fn from(error: std::io::Error) -> Self {
        let is_full = error.kind() == std::io::ErrorKind::StorageFull;
        let advice =
            if is_full { "; make room in TMPDIR, or with `gradebench cache clear`" } else { "" };
        Self::Failed(format!("cannot build: {}{advice}", crate::text::wording::reason(&error)))
    }
}

/// A built program.
#[derive(Debug, Default)]
pub struct Program {
    pub language: String,
    /// With `{dir}`, `{memory_mb}` and `{stack_kb}` still to fill in.
    command: Vec<OsString>,
    environment: Vec<(OsString, OsString)>,
    files: Option<PathBuf>,
    /// Holds the files of a build that the cache had no room for.
    _unkept: Option<tempfile::TempDir>,
    pub readable: Vec<PathBuf>,
    pub allows_children: bool,
    pub is_users_command: bool,
    allowance: Allowance,
    pub out_of_memory: Vec<String>,
    /// The start of each of its sources, to look in for the cause of a failure.
    pub source_text: Vec<u8>,
}

impl Program {
    pub fn policy(&self, scratch_size: ByteSize) -> Policy {
        Policy {
            program: self.files.clone(),
            readable: self.readable.clone(),
            allows_children: self.allows_children,
            scratch_size,
            confined: !self.is_users_command,
        }
    }

    /// A problem's limits with this language's factor and allowance.
    pub fn allowed(&self, limits: Limits) -> Limits {
        self.allowance.added_to(limits)
    }

    /// `bounds.stack` is also what a runtime is told that its heap may take.
    pub fn request(&self, sandbox: &Sandbox, arguments: &[OsString], bounds: Bounds) -> Request {
        if self.is_users_command {
            let arguments = self.command.iter().chain(arguments).cloned().collect();
            let folder = std::env::current_dir().ok().map(OsString::from);
            return Request {
                arguments,
                environment: std::env::vars_os().collect(),
                folder,
                bounds,
            };
        }
        // A runtime must notice an overflow before the kernel does, and Java takes 1 GB at most.
        let stack_kb = (bounds.stack.as_kib() * 15 / 16).clamp(256, 1 << 20);
        let blanks: [(&str, OsString); 3] = [
            ("{memory_mb}", bounds.stack.as_mib().max(8).to_string().into()),
            ("{stack_kb}", stack_kb.to_string().into()),
            ("{dir}", sandbox.program_inside.clone().into()),
        ];
        let fill = |word: &OsString| {
            blanks.iter().fold(word.clone(), |word, (blank, value)| filled(word, blank, value))
        };
        let arguments = self.command.iter().map(fill).chain(arguments.iter().cloned()).collect();
        Request {
            arguments,
            environment: in_scratch(&self.environment, sandbox),
            folder: None,
            bounds,
        }
    }
}

/// A word may hold a file's name, which need not be UTF-8.
fn filled(word: OsString, blank: &str, value: &OsStr) -> OsString {
    let bytes = word.as_bytes();
    let Some(at) = memchr::memmem::find(bytes, blank.as_bytes()) else { return word };
    let rest = filled(OsStr::from_bytes(&bytes[at + blank.len()..]).to_owned(), blank, value);
    [OsStr::from_bytes(&bytes[..at]), value, &rest].into_iter().collect()
}

/// `environment`, with the scratch folder for a home.
fn in_scratch(
    environment: &[(OsString, OsString)],
    sandbox: &Sandbox,
) -> Vec<(OsString, OsString)> {
    let scratch =
        ["HOME", "TMPDIR"].map(|name| (name.into(), sandbox.scratch_inside.clone().into()));
    environment.iter().cloned().chain(scratch).collect()
}

/// Replaces each `{{name}}` that has a value.
pub fn fill_in_constants(text: &str, constants: &BTreeMap<String, String>) -> String {
    constants.iter().fold(text.to_owned(), |text, (name, value)| {
        text.replace(&format!("{{{{{name}}}}}"), value)
    })
}
