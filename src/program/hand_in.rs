//! What a student's work may reach: that student's own files and the problem's libraries, but no
//! solution of the jury's or of a classmate's, by an include or by a link.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::error::BuildError;
use crate::units::limits::ByteSize;

/// For all the sources of one submission together.
pub const LARGEST_SOURCE: ByteSize = ByteSize::mib(4);

#[derive(Debug, Default, PartialEq)]
pub struct HandIn {
    /// Files and folders, with no link in their paths.
    off_limits: BTreeSet<PathBuf>,
}

/// The bounds of one program that was handed in.
pub struct Fence<'a> {
    /// The student's own folder, with no link in its path.
    folder: PathBuf,
    hand_in: &'a HandIn,
}

impl HandIn {
    /// `off_limits` are other people's programs, which stay hidden even inside `include_dirs`.
    pub fn new(off_limits: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let real = off_limits.into_iter().filter_map(|path| path.as_ref().canonicalize().ok());
        Self { off_limits: real.collect() }
    }

    pub(super) fn fence(&self, folder: &Path) -> Result<Fence<'_>, BuildError> {
        Ok(Fence { folder: folder.canonicalize()?, hand_in: self })
    }

    /// Refuses sources of `size` bytes if that is more than the limit.
    pub fn check_size(size: u64) -> Result<(), BuildError> {
        if size > LARGEST_SOURCE.0 {
            let why = format!("the source is larger than the limit of {LARGEST_SOURCE}");
            return Err(BuildError::rejected(why));
        }
        Ok(())
    }
}

impl Fence<'_> {
    /// Whether `file` really lies in the student's folder, wherever a link may lead.
    pub fn holds(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|real| real.starts_with(&self.folder))
    }

    /// Whether the program may include `file`, which was found in `library` or else beside a source.
    pub fn admits(&self, file: &Path, library: Option<&Path>) -> bool {
        let Ok(real) = file.canonicalize() else { return false };
        let top = match library.map(Path::canonicalize) {
            Some(Ok(library)) => library,
            None if real.starts_with(&self.folder) => self.folder.clone(),
            _ => return false,
        };
        // What holds a whole library, or the student's whole folder, does not close it.
        let is_closed =
            |path: &Path| self.hand_in.off_limits.contains(path) && !top.starts_with(path);
        !real.ancestors().any(is_closed)
    }
}
