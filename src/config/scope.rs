//! What a command's settings may come from, and what they may reach. Nothing among the submissions
//! is read as settings, and a settings file names paths outside its set only if the user trusts it.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::toml_file::SettingsError;
use super::trust::TrustedFiles;
use crate::exec;
use crate::files::paths::{real, shorten};
use crate::text::wording::quoted;

/// The paths of one command, with no link in them.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Where the user said that the problems are.
    given: Vec<PathBuf>,
    /// Those, and the current folder if it holds them.
    pub set: Vec<PathBuf>,
    /// The files and folders of other people's work.
    submissions: Vec<PathBuf>,
}

impl Scope {
    pub fn new(paths: &[PathBuf], submissions: &[PathBuf]) -> Self {
        let given: Vec<PathBuf> = paths.iter().map(|path| real(path)).collect();
        let here = real(Path::new("."));
        // A home holds everything that a package could want to see.
        let holds_home = std::env::home_dir().is_some_and(|home| real(&home).starts_with(&here));
        let mut set = given.clone();
        if given.is_empty() || (!holds_home && given.iter().all(|path| path.starts_with(&here))) {
            set.push(here);
        }
        Self { given, set, submissions: submissions.iter().map(|path| real(path)).collect() }
    }

    /// Whether `folder` is in or below the submissions. A part of them that the user has named as
    /// the problems is not.
    pub fn is_submitted(&self, folder: &Path) -> bool {
        let folder = real(folder);
        self.submissions.iter().filter(|top| folder.starts_with(top)).any(|top| {
            let is_set_apart = |given: &PathBuf| given.starts_with(top) && given != top;
            !self.given.iter().any(|given| is_set_apart(given) && folder.starts_with(given))
        })
    }

    /// Whether `folder` is the top of some submissions.
    pub fn starts_submissions(&self, folder: &Path) -> bool {
        !self.submissions.is_empty() && self.submissions.contains(&real(folder))
    }

    /// The current folder, or else the nearest above it that is not among the submissions.
    pub fn own_folder(&self) -> PathBuf {
        let here = real(Path::new("."));
        here.ancestors().find(|folder| !self.is_submitted(folder)).unwrap_or(&here).to_owned()
    }
}

/// What one settings file may name.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    pub file: PathBuf,
    pub text: String,
    pub set: Vec<PathBuf>,
    pub trust: Trust,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Trust {
    /// The user passed the file as `--config`.
    Given,
    #[default]
    OnRecord,
    /// It lies in a zip, where `gradebench trust` cannot name it.
    Impossible,
}

impl Reach {
    /// Refuses a `path` outside the set, unless the file is trusted or every program may read that.
    pub fn admit(&self, key: &str, path: &Path) -> Result<(), SettingsError> {
        let path = real(path);
        let is_inside = self.set.iter().any(|top| path.starts_with(top));
        if is_inside || self.trust == Trust::Given || exec::exposes(&[], [&*path]).is_some() {
            return Ok(());
        }
        let remedy = match self.trust {
            Trust::Impossible => "unpack the zip, and run `gradebench trust` on this file".into(),
            _ if TrustedFiles::open()?.holds(&self.file, &self.text) => return Ok(()),
            _ => format!("run `gradebench trust {}`", quoted(&shorten(&self.file))),
        };
        let message = format!(
            "`{key}` wants {}, which is outside the set; to allow that, {remedy}",
            path.display()
        );
        Err(SettingsError::at_key(&self.file, &self.text, key, message))
    }

    /// Like [`Self::admit`], for a folder that is copied whole, through any links in it.
    pub fn admit_tree(&self, key: &str, top: &Path) -> Result<(), SettingsError> {
        self.admit(key, top)?;
        let entries = WalkDir::new(top).follow_links(true).into_iter().flatten();
        entries
            .filter(|entry| entry.path_is_symlink())
            .try_for_each(|link| self.admit(key, link.path()))
    }
}
