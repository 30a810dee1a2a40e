//! A grader: the jury's `main`, compiled with a submission that is only a function.
//! Just the files that are named are staged, since the jury's solutions often lie beside them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::imports::{self, LIBRARY_FOLDER};
use super::sources::{Sources, read};
use super::{BuildEnv, BuildError, Language};

#[derive(Clone, Debug)]
pub struct Grader {
    /// Sources and headers in any languages, by their names beside the submission.
    pub files: BTreeMap<PathBuf, PathBuf>,
    /// The name by which a grader imports the submission.
    pub module: String,
    pub linking: Linking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linking {
    /// A language that has no grader cannot be used.
    Required,
    /// Only with a program that has no `main`.
    Offered,
    /// There are only headers, which any program may include.
    Headers,
}

/// Comments and strings, which are skipped, then the word.
static MAIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)//[^\n]*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"|'\\?"'|\b(main)\s*\("#)
        .expect("the pattern is valid")
});

impl Grader {
    /// The files keep their own names.
    pub fn new(paths: impl IntoIterator<Item = PathBuf>, module: &str, linking: Linking) -> Self {
        let named = |path: PathBuf| (crate::files::paths::name_of(&path).into(), path);
        Self { files: paths.into_iter().map(named).collect(), module: module.to_owned(), linking }
    }

    pub(super) fn join(
        &self,
        sources: &mut Sources<'_>,
        language: &Language,
        include_dirs: &[PathBuf],
    ) -> Result<(), BuildError> {
        let drivers: Vec<_> = self.files.iter().filter(|(name, _)| language.owns(name)).collect();
        match self.linking {
            Linking::Required if drivers.is_empty() => return Err(self.refusal(language)),
            Linking::Offered if drivers.is_empty() || has_own_main(sources) => return Ok(()),
            _ => {}
        }
        let includes_text = language.uses("{includes}");
        let beside = sources.entry.parent().unwrap_or(Path::new("")).to_owned();
        if !includes_text || self.files.keys().any(|name| beside.join(name) == sources.entry) {
            self.rename_submission(sources, !drivers.is_empty());
        }
        for (name, path) in self.files.iter().filter(|(name, _)| is_header(language, name)) {
            sources.files.insert(beside.join(name), read(path)?);
        }
        for (name, path) in drivers {
            let name = beside.join(name);
            sources.files.insert(name.clone(), read(path)?);
            if includes_text {
                let build_env =
                    BuildEnv { include_dirs: include_dirs.to_vec(), ..BuildEnv::default() };
                let found = imports::follow(language, std::slice::from_ref(path), &build_env)?;
                let files = found.files.into_iter();
                sources.files.extend(files.filter(|(name, _)| name.starts_with(LIBRARY_FOLDER)));
            }
            sources.units.retain(|unit| *unit != name);
            sources.units.push(name.clone());
            if name.file_stem().is_some_and(|stem| stem == "grader") {
                sources.entry = name;
            }
        }
        Ok(())
    }

    fn rename_submission(&self, sources: &mut Sources<'_>, is_imported: bool) {
        let extension = sources.entry.extension().unwrap_or_default().display();
        let name = sources.entry.with_file_name(format!("{}.{extension}", self.module));
        if is_imported && let Some(content) = sources.files.remove(&sources.entry) {
            sources.files.insert(name.clone(), content);
            sources.units.retain(|unit| *unit != sources.entry && *unit != name);
            sources.units.push(name.clone());
            sources.entry = name;
        }
    }

    fn refusal(&self, language: &Language) -> BuildError {
        BuildError::Rejected(format!(
            "a solution is compiled with the problem's grader, and there is none for {}; the problem has {}",
            language.name,
            crate::text::wording::few(self.files.keys().map(|name| name.display()))
        ))
    }
}

fn is_header(language: &Language, name: &Path) -> bool {
    let mut endings = language.settings.headers.iter().flatten();
    name.extension().is_some_and(|own| endings.any(|ending| own == ending.as_str()))
}

fn has_own_main(sources: &Sources<'_>) -> bool {
    sources.files.iter().any(|(name, text)| !name.starts_with(LIBRARY_FOLDER) && has_main(text))
}

/// For C, C++ and the languages that look like them.
pub fn has_main(source: &[u8]) -> bool {
    MAIN.captures_iter(source).any(|captures| captures.get(1).is_some())
}
