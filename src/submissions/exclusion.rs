//! `--exclude`: files and folders that the teacher leaves out.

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

/// Marks the items that are left out, and warns of a glob that leaves out none. `top` is the
/// absolute path of the submissions, so that a glob may start above them.
pub fn apply(exclusions: &[Exclusion], top: &std::path::Path, items: &mut [Item]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for Exclusion { text, glob } in exclusions {
        let mut is_used = false;
        for item in items.iter_mut() {
            let fits = |depth: &usize| glob.is_match(top.join(item.parts[..*depth].join("/")));
            let Some(depth) = (1..=item.parts.len()).find(fits) else { continue };
            is_used = true;
            item.kind = match item.kind {
                FileKind::Ignored(_) => continue,
                _ if depth < item.parts.len() => EXCLUDED_FOLDER,
                FileKind::Source | FileKind::Unusable(..) => EXCLUDED_WORK,
                _ => EXCLUDED_OTHER,
            };
        }
        if !is_used {
            let message = format!("--exclude {text} fits no file or folder among the submissions");
            findings
                .push(Finding::warning(Code::UnusedSetting, message).hint("--dry-run lists them"));
        }
    }
    findings
}
