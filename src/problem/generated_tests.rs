//! The tests that a package describes but does not store. A layout says how they are made,
//! and the engine makes them in the cache before any command starts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::program::ProgramSource;

#[derive(Clone, Debug, Default)]
pub struct GeneratedTests {
    pub inputs: Vec<GeneratorCall>,
    /// The files that are put together from others, each by the path that it would have.
    pub copies: Vec<(PathBuf, Vec<Piece>)>,
    /// The tests whose answer another program than the reference gives.
    pub solvers: BTreeMap<usize, ProgramSource>,
    /// A program that prints the list of tests. The problem has none until it is read again with that.
    pub list_script: Option<ProgramSource>,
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
    /// Other arguments to try in turn, if it fails.
    pub retries: Vec<Vec<String>>,
    /// Files whose content goes before and after what it prints.
    pub frame: [Option<PathBuf>; 2],
    /// The stem of an `.in` that it may write and not print, and of an `.ans` that is then the answer.
    pub may_write: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub enum Piece {
    File(PathBuf),
    Text(String),
}

impl GeneratorCall {
    /// The call that prints one test.
    pub fn new(generator: ProgramSource, arguments: Vec<String>, test: usize) -> Self {
        let (retries, frame, may_write) = Default::default();
        Self { generator, arguments, tests: vec![(test, None)], retries, frame, may_write }
    }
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
