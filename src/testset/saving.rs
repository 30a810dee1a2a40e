//! Saving a new test.

use std::path::{Path, PathBuf};

use crate::engine::inputs::Inputs;
use crate::judge::Case;
use crate::problem::Problem;
use crate::report::{Code, Finding};

#[derive(Default)]
pub struct Saved {
    pub written: Vec<String>,
    pub findings: Vec<Finding>,
}

pub fn save(
    problem: &Problem,
    _inputs: &Inputs<'_>,
    folder: &Path,
    stem: &str,
    case: &Case,
) -> Saved {
    let pair = |number: u32| {
        ["in", problem.authoring.answer_extension]
            .map(|extension| folder.join(format!("{stem}-{number}.{extension}")))
    };
    let is_free = |paths: &[PathBuf; 2]| paths.iter().all(|path| path.symlink_metadata().is_err());
    let paths = (1..).map(pair).find(is_free).unwrap_or_else(|| pair(0));
    let mut saved = Saved::default();
    for (path, data) in paths.iter().zip([&case.input, &case.answer]) {
        match super::writing::write(
            problem,
            &crate::files::paths::normalize(path),
            data.bytes(),
            false,
        ) {
            Ok(()) => saved.written.push(path.display().to_string()),
            Err(error) => saved.findings.push(Finding::error(Code::NotWritten, error.to_string())),
        }
    }
    saved
}
