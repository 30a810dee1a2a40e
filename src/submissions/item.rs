//! One file or folder among the submissions.

use std::path::PathBuf;

use super::kinds::FileKind;

pub const EMPTY_FOLDER: FileKind = FileKind::Ignored("is an empty folder");

#[derive(Clone, Debug)]
pub struct Item {
    /// Its path below the submissions.
    pub parts: Vec<String>,
    pub kind: FileKind,
    /// Where its content is, if it is code.
    pub stored: PathBuf,
    pub is_folder: bool,
    /// Comparable only among the files of one folder or zip.
    pub modified: i64,
}

impl Item {
    pub fn empty_folder(parts: Vec<String>) -> Self {
        Self { parts, kind: EMPTY_FOLDER, stored: PathBuf::new(), is_folder: true, modified: 0 }
    }

    pub fn shown(&self) -> String {
        self.parts.join("/")
    }
}
