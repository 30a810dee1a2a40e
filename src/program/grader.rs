//! A grader: the jury's `main`, compiled with a submission that is only a function.
//! Just the files that are named are staged, since the jury's solutions often lie beside them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::error::BuildError;
use super::files::{LIBRARY_FOLDER, read};
use super::imports::{self, Reach};
use super::language::Language;
use super::own_main;
use super::sources::Sources;
use crate::files::paths::{name_of, stays_inside};
use crate::text::wording::few;

#[derive(Clone, Debug)]
pub struct Grader {
    /// Sources and headers in any languages, by their names beside the submission.
    pub files: BTreeMap<PathBuf, PathBuf>,
    /// The name by which a grader imports the submission.
    pub module: String,
    pub linking: Linking,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Linking {
    /// A language that has no grader cannot be used.
    Required,
    /// Only with a program that has no `main`.
    Offered,
    /// There are only headers, which any program may include.
    Headers,
    /// A teacher's driver: required, and a submission's own `main` is set aside.
    Driver {
        /// The files' names. The first of each language is its main file.
        order: Vec<PathBuf>,
        /// What else a driver may call the submission, besides the grader's `module`.
        other_names: Vec<String>,
    },
}

impl Grader {
    /// The files keep their own names.
    pub fn new(paths: impl IntoIterator<Item = PathBuf>, module: &str, linking: Linking) -> Self {
        let named = |path: PathBuf| (name_of(&path).into(), path);
        Self { files: paths.into_iter().map(named).collect(), module: module.to_owned(), linking }
    }

    /// Whether every submission is only functions.
    pub fn is_required(&self) -> bool {
        matches!(self.linking, Linking::Required | Linking::Driver { .. })
    }

    pub(super) fn join(
        &self,
        sources: &mut Sources<'_>,
        language: &Language,
        include_dirs: &[PathBuf],
    ) -> Result<(), BuildError> {
        let mut own: Vec<&PathBuf> = self.files.keys().filter(|name| language.owns(name)).collect();
        let beside = sources.entry.parent().unwrap_or(Path::new("")).to_owned();
        let is_main = |name: &&PathBuf| {
            name.file_stem().is_some_and(|stem| stem == "grader" || stem == "stub")
        };
        let mut main = own.iter().copied().find(is_main);
        match &self.linking {
            _ if own.is_empty() && self.is_required() => return Err(self.refusal(language)),
            Linking::Offered if own.is_empty() || own_main::is_in(sources) => {
                return Ok(());
            }
            Linking::Driver { order, other_names } => {
                own = order.iter().filter(|name| language.owns(name)).collect();
                main = Some(own[0]);
                own_main::set_aside(sources, language);
                self.name_for_driver(sources, language, own[0], other_names)?;
            }
            _ if own.is_empty() => {}
            _ if !language.uses("{includes}") || self.clashes_with(sources) => {
                rename_entry(sources, self.usual_name(sources));
            }
            _ => {}
        }
        for (name, path) in self.files.iter().filter(|(name, _)| language.has_header(name)) {
            sources.files.insert(beside.join(name), read(path)?);
        }
        for name in own {
            let (path, name) = (&self.files[name], beside.join(name));
            sources.files.insert(name.clone(), read(path)?);
            if language.uses("{includes}") {
                let reach = Reach { include_dirs, ..Reach::default() };
                let found = imports::follow(language, std::slice::from_ref(path), &reach)?;
                let files = found.files.into_iter();
                sources.files.extend(files.filter(|(name, _)| name.starts_with(LIBRARY_FOLDER)));
            }
            sources.units.retain(|unit| *unit != name);
            sources.units.push(name);
        }
        if let Some(main) = main {
            sources.entry = beside.join(main);
        }
        Ok(())
    }

    /// Gives the submission the name by which the driver imports or includes it.
    fn name_for_driver(
        &self,
        sources: &mut Sources<'_>,
        language: &Language,
        driver: &Path,
        other_names: &[String],
    ) -> Result<(), BuildError> {
        let text = read(&self.files[driver])?;
        let imported: Vec<PathBuf> = imports::local_imports(language, driver, &text)
            .iter()
            .map(|import| PathBuf::from(import.file.trim_start_matches("./")))
            .filter(|name| language.owns(name) && stays_inside(name) && name.iter().count() == 1)
            .filter(|name| !self.files.contains_key(name))
            .map(|name| sources.entry.with_file_name(name))
            .collect();
        let names = || std::iter::once(&self.module).chain(other_names);
        let is_called = |file: &Path, name: &str| {
            file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
        };
        let wanted = names()
            .find_map(|name| imported.iter().find(|file| is_called(file, name)))
            .or_else(|| imported.iter().find(|file| sources.files.contains_key(*file)));
        if let Some(name) = wanted {
            if !sources.files.contains_key(name) {
                rename_entry(sources, name.clone());
            }
            if language.uses("{includes}") {
                sources.units.retain(|unit| unit != name);
            }
        } else if language.uses("{sources}") {
            if self.clashes_with(sources) {
                rename_entry(sources, self.usual_name(sources));
            }
        } else if memchr::memmem::find(&text, self.module.as_bytes()).is_some() {
            rename_entry(sources, self.usual_name(sources));
        } else {
            return Err(BuildError::Failed(format!(
                "the driver {} does not import the submission by any of the names {}; change its import, or add that name to `aliases`",
                driver.display(),
                few(names())
            )));
        }
        Ok(())
    }

    fn clashes_with(&self, sources: &Sources<'_>) -> bool {
        self.files.keys().any(|name| sources.entry.with_file_name(name) == sources.entry)
    }

    fn usual_name(&self, sources: &Sources<'_>) -> PathBuf {
        let extension = sources.entry.extension().unwrap_or_default().display();
        sources.entry.with_file_name(format!("{}.{extension}", self.module))
    }

    fn refusal(&self, language: &Language) -> BuildError {
        let what = if self.linking == Linking::Required { "grader" } else { "driver" };
        BuildError::rejected(format!(
            "a solution is compiled with the problem's {what}, and there is none for {}; the problem has {}",
            language.name,
            few(self.files.keys().map(|name| name.display()))
        ))
    }
}

fn rename_entry(sources: &mut Sources<'_>, name: PathBuf) {
    if let Some(content) = sources.files.remove(&sources.entry) {
        sources.files.insert(name.clone(), content);
        sources.units.retain(|unit| *unit != sources.entry && *unit != name);
        sources.units.push(name.clone());
        sources.entry = name;
    }
}
