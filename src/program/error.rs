//! Why a program could not be built.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::exec::ExecError;
use crate::report::Cause;

#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
pub enum BuildError {
    /// A compile error, which is the only kind that is the program's own fault.
    #[error("{0}")]
    Rejected(Rejection),
    #[error("{0}")]
    UnknownLanguage(String),
    #[error("{}; {}", .0.message, .0.hint)]
    NotInstalled(Absence),
    #[error("{0}")]
    Failed(String),
    #[error("interrupted")]
    Interrupted,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rejection {
    /// What the compiler said, made short.
    pub output: String,
    pub hint: Option<String>,
    /// The header, module or library that was not found.
    pub missing: Option<String>,
    /// A standard under which it does compile, when another one is stated.
    pub builds_as: Option<String>,
}

impl Rejection {
    pub fn cause(&self) -> Option<Cause> {
        let standard = self.builds_as.clone().map(|name| Cause::Standard { name });
        standard.or_else(|| self.missing.clone().map(|name| Cause::MissingModule { name }))
    }
}

/// A tool that is not on this machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Absence {
    pub message: String,
    pub hint: String,
}

impl BuildError {
    /// A compile error that no compiler was needed to find.
    pub fn rejected(why: impl Into<String>) -> Self {
        Self::Rejected(Rejection::from(why.into()))
    }
}

impl From<String> for Rejection {
    fn from(output: String) -> Self {
        Self { output, ..Self::default() }
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.output)?;
        self.hint.iter().try_for_each(|hint| write!(f, "\n{hint}"))
    }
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
        let advice = match error.kind() {
            std::io::ErrorKind::StorageFull => {
                "; make room in TMPDIR, or with `gradebench cache clear`"
            }
            std::io::ErrorKind::FileTooLarge => {
                "; start gradebench from a shell with no `ulimit -f`"
            }
            _ => "",
        };
        Self::Failed(format!("cannot build: {}{advice}", crate::text::wording::reason(&error)))
    }
}
