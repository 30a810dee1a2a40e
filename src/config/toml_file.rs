//! Reading a TOML file into a struct, with errors that a person can act on.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::text::text_file::{self, line_at};
use crate::text::wording::{nearest, reason};

/// A fault in a settings file of any format.
#[derive(Clone, Debug, thiserror::Error)]
pub struct SettingsError {
    pub path: PathBuf,
    pub line: Option<u64>,
    pub message: String,
}

impl SettingsError {
    pub fn new(path: &Path, line: Option<u64>, message: impl Into<String>) -> Self {
        Self { path: path.to_owned(), line, message: message.into() }
    }

    /// Points at the first line that sets `key`, in TOML, YAML or INI.
    pub fn at_key(path: &Path, text: &str, key: &str, message: impl Into<String>) -> Self {
        let sets_key = |line: &str| {
            let rest = line.trim_start_matches([' ', '\t', '[', '"', '\'']).strip_prefix(key);
            rest.is_some_and(|rest| rest.trim_start().starts_with(['=', ':', ']', '"', '\'', '.']))
        };
        Self::new(path, text.lines().position(sets_key).map(|index| index as u64 + 1), message)
    }
}

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.path.display(), self.message)
    }
}

pub fn read(path: &Path) -> Result<String, SettingsError> {
    text_file::read_settings(path).map_err(|error| {
        SettingsError::new(path, None, format!("cannot be read: {}", reason(&error)))
    })
}

pub fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, SettingsError> {
    parse_with_defaults(path, text, |_| false)
}

/// Parses a file that has a `[defaults]` table. `is_default` tells the keys that belong there.
pub fn parse_with_defaults<T: DeserializeOwned>(
    path: &Path,
    text: &str,
    is_default: fn(&str) -> bool,
) -> Result<T, SettingsError> {
    toml::from_str(text).map_err(|error| {
        let line = error.span().map(|span| line_at(text, span.start));
        let source = line.and_then(|line| text.lines().nth(line as usize - 1)).unwrap_or_default();
        SettingsError::new(path, line, explain(error.message().trim(), source, is_default))
    })
}

const TYPE_WORDS: [(&str, &str); 8] = [
    ("expected f64", "expected a number"),
    ("expected a nonzero usize", "expected a whole number above 0"),
    ("expected usize", "expected a whole number"),
    ("expected u32", "expected a whole number"),
    ("expected u64", "expected a whole number"),
    ("expected a sequence", "expected a list in [brackets]"),
    ("expected a boolean", "expected true or false"),
    ("expected a map", "expected a table"),
];

fn explain(message: &str, source_line: &str, is_default: fn(&str) -> bool) -> String {
    if message.starts_with("unknown field") {
        let mut quoted = message.split('`').skip(1).step_by(2);
        let key = quoted.next().unwrap_or_default();
        let known: Vec<&str> = quoted.collect();
        if known.contains(&"defaults") && is_default(key) {
            return format!("`{key}` belongs under a `[defaults]` line");
        }
        return match nearest(key, known.iter().copied()) {
            Some(near) => format!("unknown key `{key}`; did you mean `{near}`?"),
            None => format!("unknown key `{key}`; the keys here are {}", known.join(", ")),
        };
    }
    let advice = if source_line.contains(['“', '”', '‘', '’']) {
        "; use straight quotes (\") rather than curly ones"
    } else if source_line.contains(['\u{a0}', '\u{3000}', '\u{200b}']) {
        "; the line holds an unusual kind of space, so type it again"
    } else if source_line.contains('\\') && message.contains("escape") {
        "; write paths with `/`, or in 'single quotes'"
    } else if !source_line.contains('=') && source_line.contains(':') {
        "; write `key = value`"
    } else if !source_line.contains(['"', '\''])
        && (message.contains("invalid") || message.contains("quoted"))
    {
        "; a value with a unit or a word needs quotes, like \"2s\""
    } else {
        ""
    };
    let plain = TYPE_WORDS
        .iter()
        .fold(message.to_owned(), |message, (rust, words)| message.replace(rust, words));
    format!("{plain}{advice}")
}
