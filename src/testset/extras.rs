//! The files that a new test needs besides its input and answer: the program's arguments, and the
//! files of its working folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::writing;
use crate::files::paths::normalize;
use crate::problem::{Problem, TestRules, files_below};

/// One such file.
pub struct Extra {
    /// What follows the test's name in its path, such as `args` or `files/words.txt`.
    pub ending: String,
    pub content: Vec<u8>,
}

/// Lists what must lie beside `input` for the test to be run with `rules`.
pub fn of(problem: &Problem, input: &Path, rules: &TestRules) -> io::Result<Vec<Extra>> {
    let mut extras = Vec::new();
    let arguments = &rules.program_arguments;
    match problem.rules_of_folder(input) {
        Some(of_folder) if of_folder.run.program_arguments != *arguments => {
            let content = format!("args: {}\n", serde_json::to_string(arguments)?).into_bytes();
            extras.push(Extra { ending: "yaml".to_owned(), content });
        }
        None if !arguments.is_empty() => {
            let line = shlex::try_join(arguments.iter().map(String::as_str));
            let content = (line.map_err(io::Error::other)? + "\n").into_bytes();
            extras.push(Extra { ending: "args".to_owned(), content });
        }
        _ => {}
    }
    if let Some(folder) = &rules.files {
        for (name, path) in files_below(folder)? {
            let ending = format!("files/{}", name.display());
            extras.push(Extra { ending, content: fs::read(path)? });
        }
    }
    Ok(extras)
}

/// Returns the path of the file with this ending beside `input`.
pub fn path(input: &Path, ending: &str) -> PathBuf {
    let mut path = input.with_extension("").into_os_string();
    path.push(format!(".{ending}"));
    path.into()
}

/// True if a test at `input` would pick up arguments or files that are there already.
pub fn exist(input: &Path) -> bool {
    ["args", "yaml", "files"].iter().any(|ending| path(input, ending).symlink_metadata().is_ok())
}

/// Writes the extras that are not there yet, and returns their paths. It replaces nothing.
pub fn write(problem: &Problem, input: &Path, extras: &[Extra]) -> io::Result<Vec<PathBuf>> {
    let mut written = Vec::new();
    for Extra { ending, content } in extras {
        let path = path(input, ending);
        if !fs::read(&path).is_ok_and(|stored| stored == *content) {
            writing::write(problem, &normalize(&path), content.as_slice(), false)?;
            written.push(path);
        }
    }
    Ok(written)
}
