//! What a file among the submissions is, going by its name.

use std::path::Path;

use crate::program::Languages;

const LITTER_FOLDERS: [&str; 11] = [
    "__macosx",
    "__pycache__",
    "node_modules",
    "site-packages",
    "cmakefiles",
    "venv",
    "$recycle.bin",
    "cmake-build-debug",
    "cmake-build-release",
    "thumbs.db",
    "desktop.ini",
];
const LITTER_ENDINGS: [&str; 4] = ["~", ".bak", ".orig", ".dsym"];
/// A folder that ends so may be a login, such as `maria.o`.
const LITTER_FILE_ENDINGS: [&str; 8] =
    [".swp", ":zone.identifier", ".exe", ".o", ".obj", ".class", ".pyc", ".gch"];
const OTHER_ARCHIVES: [&str; 8] = ["rar", "7z", "tar", "gz", "tgz", "bz2", "xz", "jar"];
const OTHER_LANGUAGES: [&str; 18] = [
    "cs", "rb", "hs", "ml", "pl", "php", "ts", "swift", "scala", "d", "lua", "r", "jl", "dart",
    "zig", "nim", "f90", "ipynb",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Source,
    Header,
    Zip,
    /// It may well be someone's work, but it cannot be graded, for this reason.
    Unusable(String),
    /// Not a program: a report, a picture, a test.
    Other,
    /// Nobody's work, for this reason.
    Ignored(&'static str),
}

pub const LITTER: Kind = Kind::Ignored("is left by a tool, an editor or a compiler");

pub fn is_litter(name: &str, is_folder: bool) -> bool {
    let name = name.to_lowercase();
    name.starts_with('.')
        || name.starts_with("~$")
        || LITTER_FOLDERS.contains(&name.as_str())
        || LITTER_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || (!is_folder && LITTER_FILE_ENDINGS.iter().any(|ending| name.ends_with(ending)))
}

impl Kind {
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
            Self::Unusable("is an archive, but not a zip; unpack it in its place".to_owned())
        } else if OTHER_LANGUAGES.contains(&extension.as_str()) {
            Self::Unusable(
                "is in no known language; add one under [languages] in config.toml".to_owned(),
            )
        } else {
            Self::Other
        }
    }

    pub fn is_code(&self) -> bool {
        matches!(self, Self::Source | Self::Header)
    }
}

/// Notepad saves `sum.cpp` as `sum.cpp.txt`.
pub fn true_name<'a>(name: &'a str, languages: &Languages) -> &'a str {
    let inner = name.strip_suffix(".txt").or_else(|| name.strip_suffix(".TXT"));
    inner.filter(|inner| languages.by_extension(Path::new(inner)).is_some()).unwrap_or(name)
}
