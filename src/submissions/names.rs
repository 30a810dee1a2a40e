//! The parts of a file's name that say something of its author or its problem.

use super::catalog::key;

/// The name without its extension. `sum.cpp.txt` and `sum.tar.gz` lose both.
pub fn stem(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((rest, "txt" | "TXT" | "gz")) if rest.contains('.') => stem(rest),
        Some((rest, ending))
            if ending.len() <= 5
                && !ending.contains(' ')
                && ending.contains(char::is_alphabetic) =>
        {
            rest
        }
        _ => name,
    }
}

pub fn is_main_name(stem: &str) -> bool {
    let key = key(stem);
    ["main", "solution", "sol"].contains(&key.trim_end_matches(|c: char| c.is_ascii_digit()))
}

/// The name of a folder, or of a zip that stands for one.
pub fn folder_name(name: &str) -> &str {
    if name.to_ascii_lowercase().ends_with(".zip") { stem(name) } else { name }
}

/// Whether a source is named as a script for building or testing is.
pub fn is_script_name(name: &str) -> bool {
    ["build", "run", "compile", "test", "setup", "__init__"].contains(&&*stem(name).to_lowercase())
}
