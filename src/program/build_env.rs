//! What a problem adds to the building and running of a program.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::decoding::Decoding;
use super::grader::Grader;
use crate::config::BuildOptions;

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
    pub options: BuildOptions,
    /// Whether a submission is outputs, and no program.
    pub takes_outputs: bool,
    /// `None` leaves the sources' bytes as they are.
    pub decoding: Option<Arc<Decoding>>,
}

impl BuildEnv {
    /// What a checker, a validator or a generator is built with: nothing that is meant for solutions.
    pub fn for_tool(&self, include_dirs: Vec<PathBuf>) -> Self {
        let preferred = self.options.preferred.clone();
        Self {
            include_dirs,
            readable: self.readable.clone(),
            constants: self.constants.clone(),
            unwritten: self.unwritten.clone(),
            options: BuildOptions { preferred, ..BuildOptions::default() },
            ..Self::default()
        }
    }
}

/// Replaces each `{{name}}` that has a value.
pub fn fill_in_constants(text: &str, constants: &BTreeMap<String, String>) -> String {
    constants.iter().fold(text.to_owned(), |text, (name, value)| {
        text.replace(&format!("{{{{{name}}}}}"), value)
    })
}
