//! The tests that a package describes but does not store. A layout says how they are made,
//! and the engine makes them in the cache before any command starts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::program::ProgramSource;

#[derive(Clone, Debug, Default)]
pub struct GeneratedTests {
    pub inputs: Vec<GeneratorCall>,
    /// The tests whose answer is the reference's output.
    pub answers: Vec<usize>,
    /// Whether CRLF only shows where the package was built, so that tests are used with LF.
    pub drops_crlf: bool,
    pub expected_hashes: Option<ExpectedHashes>,
    /// Where the files that were made are. Each lies below one as it would below the package.
    pub folders: BTreeSet<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct GeneratorCall {
    pub generator: ProgramSource,
    pub arguments: Vec<String>,
    /// Each test that it makes, with the file that it writes that to unless it prints it.
    pub tests: Vec<(usize, Option<String>)>,
}

/// What the tests must come out as.
#[derive(Clone, Debug)]
pub struct ExpectedHashes {
    pub file: PathBuf,
    /// In hexadecimal, by the name of an input or answer file.
    pub sha256: BTreeMap<String, String>,
}

impl GeneratedTests {
    /// Where in the package `path` would be, if it is a file that was made.
    pub fn name_in_package<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.strip_prefix(path.ancestors().find(|folder| self.folders.contains(*folder))?).ok()
    }

    pub fn made(&self, path: &Path) -> bool {
        self.name_in_package(path).is_some()
    }
}
