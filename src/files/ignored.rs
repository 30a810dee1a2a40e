//! The files and folders that tools leave behind, and that are never a test or somebody's work.

const NAMES: [&str; 11] = [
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
const ENDINGS: [&str; 6] = ["~", ".bak", ".orig", ".swp", ".dsym", ":zone.identifier"];

pub fn is_ignored(name: impl AsRef<std::ffi::OsStr>) -> bool {
    let name = name.as_ref().to_string_lossy().to_lowercase();
    name.starts_with('.')
        || name.starts_with("~$")
        || NAMES.contains(&name.as_str())
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}
