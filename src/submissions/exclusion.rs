//! `--exclude`: files and folders that the teacher leaves out.

use std::path::Path;
use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};

use super::item::Item;
use super::kinds::{EXCLUDED_FOLDER, EXCLUDED_OTHER, EXCLUDED_WORK, FileKind};
use crate::report::{Code, Finding};

/// A glob for the name of a file or folder, or for the end of its path.
#[derive(Clone, Debug)]
pub struct Exclusion {
    text: String,
    glob: GlobMatcher,
}

impl FromStr for Exclusion {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let path = text.replace('\\', "/");
        // All that is in a folder is the folder.
        let path = path.strip_suffix("/**").or(path.strip_suffix("/*")).unwrap_or(&path);
        let path = format!("**/{}", path.trim_start_matches("./").trim_matches('/'));
        let glob =
            GlobBuilder::new(&path).literal_separator(true).case_insensitive(true).build()?;
        Ok(Self { text: text.to_owned(), glob: glob.compile_matcher() })
    }
}

impl Exclusion {
    /// Marks the items that are left out. `top` is the absolute path of the submissions, so that
    /// the glob may start above them.
    pub(super) fn apply(&self, top: &Path, items: &mut [Item]) {
        for item in items {
            let Some(depth) = self.depth_in(top, item) else { continue };
            item.kind = match item.kind {
                FileKind::Ignored(_) => continue,
                _ if depth < item.parts.len() => EXCLUDED_FOLDER,
                FileKind::Source | FileKind::Output | FileKind::Unusable(..) => EXCLUDED_WORK,
                _ => EXCLUDED_OTHER,
            };
        }
    }

    /// Warns if the glob fits none of `items`, each of which comes with its top.
    pub(super) fn warning<'a>(
        &self,
        mut items: impl Iterator<Item = (&'a Path, &'a Item)>,
    ) -> Option<Finding> {
        let is_used = items.any(|(top, item)| self.depth_in(top, item).is_some());
        let message =
            format!("--exclude {} fits no file or folder among the submissions", self.text);
        (!is_used)
            .then(|| Finding::warning(Code::UnusedSetting, message).hint("--dry-run lists them"))
    }

    fn depth_in(&self, top: &Path, item: &Item) -> Option<usize> {
        let fits = |depth: &usize| self.glob.is_match(top.join(item.parts[..*depth].join("/")));
        (1..=item.parts.len()).find(fits)
    }
}
