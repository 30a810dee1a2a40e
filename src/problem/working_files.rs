//! The files that a problem and its tests put in a program's working folder.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// Each file's path, by its name in the working folder.
pub type WorkingFiles = BTreeMap<PathBuf, PathBuf>;

/// The files and folders of `shared` under their own names, and what is in the test's `own` folder,
/// which wins a clash of names.
pub fn working_files(shared: &[PathBuf], own: Option<&Path>) -> io::Result<WorkingFiles> {
    let mut files = WorkingFiles::new();
    for top in shared {
        let top_name = Path::new(top.file_name().unwrap_or_default());
        for (name, path) in files_below(top)? {
            files.insert(top_name.iter().chain(&name).collect(), path);
        }
    }
    files.extend(own.map(files_below).transpose()?.unwrap_or_default());
    Ok(files)
}

/// Each file's name below `top`, and its path, in a fixed order.
pub fn files_below(top: &Path) -> io::Result<Vec<(PathBuf, PathBuf)>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(top).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(io::Error::other)?;
        if entry.file_type().is_file() {
            files.push((entry.relative_path().to_owned(), entry.into_path()));
        }
    }
    Ok(files)
}
