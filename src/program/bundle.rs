//! A program with all its files gathered. It names nothing outside itself, so it can be built
//! anywhere, on another machine too.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::allowance::Allowance;
use super::error::BuildError;
use super::files::{Files, is_own};
use super::language::Languages;
use super::sources::{SourceKind, Sources};
use crate::config::BuildOptions;
use crate::files::paths::stays_inside;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bundle {
    kind: BundleKind,
    pub files: Files,
    pub entry: PathBuf,
    pub units: Vec<PathBuf>,
    options: BuildOptions,
    /// What the language gets beyond the limits. It travels because a worker lacks the jury's settings.
    pub allowance: Allowance,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum BundleKind {
    In(String),
    #[default]
    Executable,
    Scripted,
    Outputs,
}

impl Bundle {
    pub(super) fn new(sources: Sources<'_>) -> Self {
        let allowance = Allowance::of(&sources);
        let Sources { kind, files, entry, units, options } = sources;
        let kind = match kind {
            SourceKind::In(language) => BundleKind::In(language.name.clone()),
            SourceKind::Executable => BundleKind::Executable,
            SourceKind::Scripted => BundleKind::Scripted,
            SourceKind::Outputs => BundleKind::Outputs,
        };
        Self { kind, files, entry, units, options, allowance }
    }

    pub fn of_outputs(files: Files) -> Self {
        Self::new(Sources::outputs(files))
    }

    pub fn language(&self) -> Option<&str> {
        match &self.kind {
            BundleKind::In(language) => Some(language),
            _ => None,
        }
    }

    /// Its files, but for those of libraries.
    pub fn own_files(&self) -> impl Iterator<Item = (&PathBuf, &Vec<u8>)> {
        self.files.iter().filter(|(name, _)| is_own(name))
    }

    /// The same program with other content in one file.
    pub fn with_file(&self, name: &Path, content: Vec<u8>) -> Self {
        let mut changed = self.clone();
        changed.files.insert(name.to_owned(), content);
        changed
    }

    /// The sources in it, checked first, since a bundle may have come over the network.
    pub(super) fn open<'a>(&self, languages: &'a Languages) -> Result<Sources<'a>, BuildError> {
        let Self { kind, files, entry, units, options, allowance } = self.clone();
        if !files.keys().chain(&units).chain([&entry]).all(|name| stays_inside(name))
            || !allowance.is_possible()
        {
            return Err(BuildError::Failed(
                "the program names a file outside itself, or an impossible limit".to_owned(),
            ));
        }
        let kind = match kind {
            BundleKind::In(name) => {
                SourceKind::In(languages.named(&name).map_err(BuildError::UnknownLanguage)?)
            }
            BundleKind::Executable => SourceKind::Executable,
            BundleKind::Scripted => SourceKind::Scripted,
            BundleKind::Outputs => SourceKind::Outputs,
        };
        Ok(Sources { kind, files, entry, units, options })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bundle_that_names_a_file_outside_itself_is_refused() {
        let languages = Languages::new(&crate::config::Config::default()).unwrap();
        for (name, is_fine) in
            [("a/b.c", true), ("../b.c", false), ("/b.c", false), ("a/../../b", false), ("", false)]
        {
            let files = Files::from([(name.into(), Vec::new())]);
            let bundle = Bundle { files, entry: "main".into(), ..Bundle::default() };
            assert_eq!(bundle.open(&languages).is_ok(), is_fine, "{name}");
        }
    }
}
