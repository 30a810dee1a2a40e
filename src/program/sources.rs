//! Gathering the files of a program, and only those: a source's folder may also hold answers
//! and other people's work, so it is never handed over whole.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::language::{Language, Languages};
use super::{BuildEnv, BuildError, ProgramSource, imports, jvm};
use crate::cache::Key;
use crate::text::text_file::{read_bounded, to_utf8};
use crate::text::wording::{few, reason};
use crate::units::limits::ByteSize;

const LARGEST_PROGRAM: ByteSize = ByteSize::mib(256);
pub(super) const MOST_FILES: usize = 2000;
const MAIN_NAMES: [&str; 3] = ["__main__", "main", "solution"];

pub type Files = BTreeMap<PathBuf, Vec<u8>>;

pub struct Sources<'a> {
    pub kind: SourceKind<'a>,
    /// By their names in the build folder.
    pub files: Files,
    pub entry: PathBuf,
    /// The files to name to the compiler.
    pub units: Vec<PathBuf>,
}

#[derive(Clone, Copy)]
pub enum SourceKind<'a> {
    In(&'a Language),
    Executable,
    /// A folder with a `run` script, or a `build` script that makes one.
    Scripted,
}

impl<'a> Sources<'a> {
    pub fn gather(
        path: &Path,
        source: &ProgramSource,
        build_env: &BuildEnv,
        languages: &'a Languages,
    ) -> Result<Self, BuildError> {
        let forced = source.language.as_deref().map(|name| languages.named(name)).transpose();
        let forced = forced.map_err(BuildError::UnknownLanguage)?;
        let mut sources = if path.is_dir() {
            Self::of_folder(path, forced, build_env, languages)?
        } else {
            Self::of_file(path, source.stands_alone, forced, build_env, languages)?
        };
        if source.is_jurys {
            fill_in(&mut sources.files, &build_env.constants);
        }
        if let SourceKind::In(language) = sources.kind {
            sources.lay_over(build_env, language)?;
            if let Some(entry) =
                source.entry.as_ref().filter(|entry| sources.files.contains_key(*entry))
            {
                sources.entry.clone_from(entry);
            }
            if let Some(grader) = &build_env.grader {
                grader.join(&mut sources, language, &build_env.include_dirs)?;
            }
            if language.uses("{class}") {
                // javac refuses a byte that is not UTF-8, even in a comment.
                sources.files.values_mut().for_each(|content| {
                    *content = String::from_utf8_lossy(content).into_owned().into_bytes()
                });
                jvm::name_files_after_classes(&mut sources);
            }
        }
        Ok(sources)
    }

    pub fn single(language: &'a Language, name: PathBuf, content: Vec<u8>) -> Self {
        let files = Files::from([(name.clone(), content)]);
        Self { kind: SourceKind::In(language), files, entry: name.clone(), units: vec![name] }
    }

    pub fn key(&self, base: Key) -> Key {
        let base = base.with_debug(&(&self.entry, &self.units));
        self.files.iter().fold(base, |key, (name, content)| key.with_debug(name).with(content))
    }

    fn of_file(
        path: &Path,
        stands_alone: bool,
        forced: Option<&'a Language>,
        build_env: &BuildEnv,
        languages: &'a Languages,
    ) -> Result<Self, BuildError> {
        let content = read(path)?;
        let Some(language) = forced.or_else(|| languages.of_file(path, &content)) else {
            if !is_executable(path, &content) {
                return Err(BuildError::UnknownLanguage(unknown_language(path)));
            }
            let entry = PathBuf::from(path.file_name().unwrap_or_default());
            let files = Files::from([(entry.clone(), content)]);
            return Ok(Self { kind: SourceKind::Executable, files, entry, units: Vec::new() });
        };
        // A header is named in full, so it cannot be taken for a standard one as a module can.
        let (mut files, name) = if stands_alone && !language.uses("{includes}") {
            let name = PathBuf::from(path.file_name().unwrap_or_default());
            (Files::from([(name.clone(), content)]), name)
        } else {
            let found = imports::follow(language, &[path.to_owned()], build_env)?;
            let name = found.name_of(path);
            (found.files, name)
        };
        // Compilers go by the extension, to the letter.
        let is_usual = name.extension().is_some_and(|own| {
            language.source_extensions.iter().any(|usual| own == usual.as_str())
        });
        let entry = language
            .source_extensions
            .first()
            .filter(|_| !is_usual)
            .map_or_else(|| name.clone(), |usual| name.with_extension(usual));
        if let Some(content) = files.remove(&name) {
            files.insert(entry.clone(), content);
        }
        Ok(Self { kind: SourceKind::In(language), files, entry: entry.clone(), units: vec![entry] })
    }

    fn of_folder(
        folder: &Path,
        forced: Option<&'a Language>,
        build_env: &BuildEnv,
        languages: &'a Languages,
    ) -> Result<Self, BuildError> {
        let paths = list(folder)?;
        if forced.is_none() && ["build", "run"].iter().any(|script| folder.join(script).is_file()) {
            let files = read_all(folder, &paths)?;
            return Ok(Self {
                kind: SourceKind::Scripted,
                files,
                entry: "run".into(),
                units: Vec::new(),
            });
        }
        let language = forced.map_or_else(|| language_of_folder(folder, &paths, languages), Ok)?;
        let roots: Vec<PathBuf> = paths.into_iter().filter(|path| language.owns(path)).collect();
        let found = imports::follow(language, &roots, build_env)?;

        let all: Vec<PathBuf> = roots.iter().map(|root| found.name_of(root)).collect();
        let outermost: Vec<PathBuf> =
            all.iter().filter(|name| !found.imported.contains(*name)).cloned().collect();
        let is_included_as_text = language.uses("{includes}") && !outermost.is_empty();
        let entry = match (main_file(&all), outermost.as_slice()) {
            (Some(entry), _) | (None, [entry]) => entry.clone(),
            _ if language.uses("{source}") || all.is_empty() => {
                let (folder, all) = (folder.display(), few(all.iter().map(|name| name.display())));
                return Err(BuildError::Rejected(format!(
                    "{folder} has no clear main file among [{all}]; name it `main`"
                )));
            }
            _ => all[0].clone(),
        };
        let units = if is_included_as_text { outermost } else { all };
        Ok(Self { kind: SourceKind::In(language), files: found.files, entry, units })
    }

    /// Adds the files that the problem compiles with every submission. They win a clash of names.
    fn lay_over(&mut self, build_env: &BuildEnv, language: &Language) -> Result<(), BuildError> {
        let names = [
            Some(language.name.as_str()),
            language.settings.like.as_deref().filter(|_| language.settings.shebang.is_some()),
            Some(""),
        ];
        let Some(folder) =
            names.into_iter().flatten().find_map(|name| build_env.overlays.get(name))
        else {
            return Ok(());
        };
        let beside = self.entry.parent().unwrap_or(Path::new("")).to_owned();
        let mut added = Vec::new();
        let mut overlay = read_all(folder, &list(folder)?)?;
        fill_in(&mut overlay, &build_env.constants);
        for (name, content) in overlay {
            let name = beside.join(name);
            if language.owns(&name) {
                added.push(name.clone());
            }
            self.files.insert(name, content);
        }
        if let Some(driver) = main_file(&added) {
            self.entry = driver.clone();
        }
        self.units =
            self.units.drain(..).chain(added).collect::<BTreeSet<_>>().into_iter().collect();
        Ok(())
    }
}

fn fill_in(files: &mut Files, constants: &BTreeMap<String, String>) {
    for content in files.values_mut().filter(|_| !constants.is_empty()) {
        if let Ok(text) = str::from_utf8(content) {
            *content = super::fill_in_constants(text, constants).into_bytes();
        }
    }
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>, BuildError> {
    let content = read_bounded(path, LARGEST_PROGRAM);
    content.map(to_utf8).map_err(|error| {
        BuildError::Failed(format!("cannot read {}: {}", path.display(), reason(&error)))
    })
}

pub(super) fn check_size(files: &Files) -> Result<(), BuildError> {
    if files.len() > MOST_FILES
        || files.values().map(Vec::len).sum::<usize>() as u64 > LARGEST_PROGRAM.0
    {
        return Err(BuildError::Rejected(format!(
            "the program has more than {MOST_FILES} files or {LARGEST_PROGRAM}"
        )));
    }
    Ok(())
}

fn list(folder: &Path) -> Result<Vec<PathBuf>, BuildError> {
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| {
        entry.depth() == 0 || !(entry.is_hidden() || entry.file_name() == "__MACOSX")
    });
    let entries: Vec<_> = entries
        .take(10 * MOST_FILES)
        .collect::<Result<_, _>>()
        .map_err(|error| BuildError::Failed(error.to_string()))?;
    Ok(entries
        .into_iter()
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect())
}

fn read_all(folder: &Path, paths: &[PathBuf]) -> Result<Files, BuildError> {
    let mut files = Files::new();
    for path in paths {
        files.insert(path.strip_prefix(folder).unwrap_or(path).to_owned(), read(path)?);
        check_size(&files)?;
    }
    Ok(files)
}

/// The language that most of the folder's files are in.
fn language_of_folder<'a>(
    folder: &Path,
    paths: &[PathBuf],
    languages: &'a Languages,
) -> Result<&'a Language, BuildError> {
    let known: Vec<(&PathBuf, &Language)> =
        paths.iter().filter_map(|path| Some((path, languages.by_extension(path)?))).collect();
    // A script beside real sources is there to build or test them.
    let weight = |language: &Language| {
        (
            language.settings.children != Some(true),
            known.iter().filter(|(_, own)| own.name == language.name).count(),
        )
    };
    let (path, usual) =
        known.iter().max_by_key(|(_, language)| weight(language)).ok_or_else(|| {
            BuildError::UnknownLanguage(format!(
                "{} holds no source in a known language",
                folder.display()
            ))
        })?;
    Ok(languages.of_file(path, &read(path)?).unwrap_or(usual))
}

fn main_file(names: &[PathBuf]) -> Option<&PathBuf> {
    let has_stem = |name: &PathBuf, stem: &str| {
        name.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem))
    };
    let shallowest = |stem| {
        names.iter().filter(|name| has_stem(name, stem)).min_by_key(|name| name.iter().count())
    };
    MAIN_NAMES.into_iter().find_map(shallowest)
}

fn is_executable(path: &Path, content: &[u8]) -> bool {
    let has_bit = || path.metadata().is_ok_and(|about| about.permissions().mode() & 0o111 != 0);
    let native: &[u8] = if cfg!(target_os = "macos") { b"\xCF\xFA\xED\xFE" } else { b"\x7FELF" };
    content.starts_with(native) || (content.starts_with(b"#!") && has_bit())
}

fn unknown_language(path: &Path) -> String {
    format!(
        "{} is in no known language; pass --language, or add one under [languages] in config.toml",
        path.file_name().unwrap_or_default().display()
    )
}
