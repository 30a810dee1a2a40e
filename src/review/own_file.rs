//! Finding the adjustments that lie in a report folder. A file that is nearly named so is never
//! passed over in silence.

use std::path::{Path, PathBuf};

use crate::files::ignored::is_ignored;
use crate::files::paths::name_of;
use crate::report::{Code, Finding};
use crate::text::table::TableError;

pub const OWN_FILE: &str = "adjustments.csv";
const OWN_WORKBOOK: &str = "adjustments.xlsx";

/// Lists the files in `folder` that are named as the adjustments are, or nearly.
pub fn own_files(folder: &Path) -> Vec<PathBuf> {
    let is_near = |name: &str| {
        let word = name.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        !is_ignored(name) && strsim::osa_distance(&word.to_lowercase(), "adjustments") <= 2
    };
    let listed = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let names = std::fs::read_dir(listed).into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> = names.map(|entry| folder.join(entry.file_name())).collect();
    files.retain(|file| is_near(&name_of(file)));
    files.sort();
    files
}

/// Returns the adjustments of `folder`. `named` is the file that the teacher gave in their place.
pub fn find(
    folder: &Path,
    named: Option<&Path>,
    findings: &mut Vec<Finding>,
) -> Result<Option<PathBuf>, TableError> {
    let is_exact =
        |file: &PathBuf| [OWN_FILE, OWN_WORKBOOK].contains(&&*name_of(file).to_lowercase());
    let (exact, near): (Vec<_>, Vec<_>) = own_files(folder).into_iter().partition(is_exact);
    let read = match (named, &exact[..], near.first()) {
        (Some(named), ..) => named,
        (None, [only], _) => only,
        (None, [], None) => return Ok(None),
        (None, [], Some(near)) => {
            let message = format!(
                "is not read under this name; rename it to {OWN_FILE} or {OWN_WORKBOOK}, or move it away"
            );
            return Err(TableError::new(near, None, message));
        }
        (None, [one, other, ..], _) => {
            let message = format!("lies beside {}; keep one of them", name_of(other));
            return Err(TableError::new(one, None, message));
        }
    };
    let real = crate::files::paths::real;
    for unread in exact.iter().chain(&near).filter(|file| real(file) != real(read)) {
        let message = format!("is not read, since the adjustments are in {}", read.display());
        let hint = format!("move its rows there, or pass --adjust {}", unread.display());
        findings.push(Finding::warning(Code::Adjustment, message).hint(hint).at(unread));
    }
    Ok(exact.first().cloned())
}
