//! A source among the paths of `run`, as in `gradebench main.cpp`: it is a solution, and its tests
//! are beside it.

use std::path::{Path, PathBuf};

use super::Error;
use super::arguments::General;
use super::invocation::load_config;
use crate::program::Languages;

/// A solution in or below such a folder belongs to the problem above it.
const SOLUTION_FOLDERS: [&str; 4] = ["solutions", "submissions", "solution", "sol"];

/// Returns the paths of the problems, and the sources.
pub fn split(general: &General, typed: &[PathBuf]) -> Result<(Vec<PathBuf>, Vec<PathBuf>), Error> {
    if !typed.iter().any(|path| path.is_file()) {
        return Ok((typed.to_vec(), Vec::new()));
    }
    let languages = Languages::new(&load_config(general, typed, &[])?)?;
    let is_source = |path: &PathBuf| path.is_file() && languages.by_extension(path).is_some();
    let (sources, mut paths): (Vec<PathBuf>, Vec<PathBuf>) =
        typed.iter().cloned().partition(is_source);
    if paths.is_empty() {
        paths.push(tests_of(&sources[0]));
        if sources.iter().any(|source| tests_of(source) != paths[0]) {
            let message = "these sources have different tests beside them; run each by itself, or name the tests too";
            return Err(Error::Usage(message.to_owned()));
        }
    }
    Ok((paths, sources))
}

fn tests_of(source: &Path) -> PathBuf {
    let own = source.with_extension("");
    let is_of_solutions =
        |folder: &&Path| SOLUTION_FOLDERS.iter().any(|name| folder.ends_with(name));
    let filed_in = source.ancestors().skip(1).take(2).find(is_of_solutions);
    let folder =
        if own.is_dir() { Some(own.as_path()) } else { filed_in.unwrap_or(source).parent() };
    folder.filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")).to_owned()
}
