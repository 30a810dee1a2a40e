//! Where a program comes from: a source, a folder, a bundle, a built-in solver or a command.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bundle::Bundle;
use super::hand_in::HandIn;
use crate::config::Standard;

/// What a program is made from.
#[derive(Clone, Debug, PartialEq)]
pub struct ProgramSource {
    pub origin: Origin,
    /// What reports call it.
    pub name: String,
    /// The language's name. By default the extension decides.
    pub language: Option<String>,
    /// The main file of a folder.
    pub entry: Option<PathBuf>,
    /// Whether it is part of the problem, and so gets the problem's constants.
    pub is_jurys: bool,
    /// Whether the files beside it are other programs, and never its modules.
    pub stands_alone: bool,
    /// The standard to try first, where a package states one for each file.
    pub standard: Option<Standard>,
    /// Set for a student's work, which may reach only that student's own files.
    pub hand_in: Option<Arc<HandIn>>,
    /// The content of a lone source that is on no disk. Its path then only gives it a name.
    pub content: Option<Vec<u8>>,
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
            standard: None,
            hand_in: None,
            content: None,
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
