//! What a file among the submissions is, going by its name.

use std::path::Path;

use crate::files::ignored::is_ignored;
use crate::program::outputs::LARGEST_OUTPUTS;
use crate::program::{LARGEST_SOURCE, Languages};

/// A folder that ends so may be a login, such as `maria.o`.
const COMPILED_ENDINGS: [&str; 6] = [".exe", ".o", ".obj", ".class", ".pyc", ".gch"];
const OTHER_ARCHIVES: [&str; 8] = ["rar", "7z", "tar", "gz", "tgz", "bz2", "xz", "jar"];
const OTHER_LANGUAGES: [&str; 17] = [
    "rb", "hs", "ml", "pl", "php", "ts", "swift", "scala", "d", "lua", "r", "jl", "dart", "zig",
    "nim", "f90", "ipynb",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileKind {
    Source,
    Header,
    /// Named as the output for a test of an output-only problem.
    Output,
    Zip,
    /// It may well be someone's work, but it cannot be graded: why, and what the teacher can do.
    Unusable(String, Option<&'static str>),
    /// Not a program: a report, a picture, a test.
    Other,
    /// Nobody's work, for this reason.
    Ignored(&'static str),
}

pub const LEFT_BY_A_TOOL: FileKind =
    FileKind::Ignored("is left by a tool, an editor or a compiler");
pub const EXCLUDED_WORK: FileKind = FileKind::Ignored("was left out by the teacher");
pub const EXCLUDED_FOLDER: FileKind = FileKind::Ignored("is in a folder that the teacher left out");
pub const EXCLUDED_OTHER: FileKind =
    FileKind::Ignored("is no program, and was left out by the teacher");

/// True for a file that an editor, a system or a compiler left.
pub fn is_left_by_a_tool(name: &str, is_folder: bool) -> bool {
    let is_compiled = || COMPILED_ENDINGS.iter().any(|end| name.to_lowercase().ends_with(end));
    is_ignored(name) || (!is_folder && is_compiled())
}

impl FileKind {
    pub fn of(name: &str, languages: &Languages) -> Self {
        let path = Path::new(true_name(name, languages));
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut headers =
            languages.all().iter().flat_map(|language| language.settings.headers.iter().flatten());
        if languages.by_extension(path).is_some() {
            Self::Source
        } else if headers.any(|header| *header == extension) {
            Self::Header
        } else if extension == "zip" {
            Self::Zip
        } else if OTHER_ARCHIVES.contains(&extension.as_str()) {
            Self::unusable("is an archive, but not a zip", "unpack it in its place")
        } else if OTHER_LANGUAGES.contains(&extension.as_str()) {
            Self::unusable("is in no known language", "add one under [languages] in config.toml")
        } else {
            Self::Other
        }
    }

    pub fn unusable(why: impl Into<String>, hint: &'static str) -> Self {
        Self::Unusable(why.into(), Some(hint))
    }

    pub fn is_excluded(&self) -> bool {
        [EXCLUDED_WORK, EXCLUDED_FOLDER, EXCLUDED_OTHER].contains(self)
    }

    /// Whether it can be a part of a submission.
    pub fn is_code(&self) -> bool {
        self.is_work() || *self == Self::Header
    }

    /// Whether it can be a submission by itself.
    pub fn is_work(&self) -> bool {
        matches!(self, Self::Source | Self::Output)
    }

    /// How much of such a file is kept. One byte past the limit is enough to show that it is too large.
    pub fn most_bytes(&self) -> u64 {
        1 + if *self == Self::Output { LARGEST_OUTPUTS.0 } else { LARGEST_SOURCE.0 }
    }
}

/// The name without the `.txt` that Notepad adds to `sum.cpp`.
pub fn true_name<'a>(name: &'a str, languages: &Languages) -> &'a str {
    let inner = name.strip_suffix(".txt").or_else(|| name.strip_suffix(".TXT"));
    inner.filter(|inner| languages.by_extension(Path::new(inner)).is_some()).unwrap_or(name)
}
