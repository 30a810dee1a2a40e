//! A program's files as they go to the compiler.

use std::path::{Path, PathBuf};

use super::files::{Files, LIBRARY_FOLDER, is_own};
use super::language::{Language, Languages};
use crate::cache::Key;
use crate::config::BuildOptions;
use crate::files::paths::stays_inside;

#[derive(Clone)]
pub struct Sources<'a> {
    pub kind: SourceKind<'a>,
    pub files: Files,
    /// The main file.
    pub entry: PathBuf,
    /// The files to name to the compiler.
    pub units: Vec<PathBuf>,
    pub options: BuildOptions,
}

#[derive(Clone, Copy)]
pub enum SourceKind<'a> {
    In(&'a Language),
    Executable,
    /// A folder with a `run` script, or a `build` script that makes one.
    Scripted,
    /// No program, but the outputs of an output-only problem.
    Outputs,
}

impl<'a> Sources<'a> {
    pub fn new(kind: SourceKind<'a>, files: Files, entry: PathBuf, units: Vec<PathBuf>) -> Self {
        Self { kind, files, entry, units, options: BuildOptions::default() }
    }

    pub fn outputs(files: Files) -> Self {
        Self::new(SourceKind::Outputs, files, super::outputs::OUTPUTS.into(), Vec::new())
    }

    /// A program of one file, named `Sample`, with the language's usual extension.
    pub fn sample(language: &'a Language, text: &str) -> Self {
        let extension = language.source_extensions.first().map_or("", String::as_str);
        let name = Path::new("Sample").with_extension(extension);
        let files = Files::from([(name.clone(), text.into())]);
        Self::new(SourceKind::In(language), files, name.clone(), vec![name])
    }

    pub fn language(&self) -> Option<&'a Language> {
        match self.kind {
            SourceKind::In(language) => Some(language),
            _ => None,
        }
    }

    /// What reports call its language.
    pub fn language_name(&self) -> &'a str {
        match self.kind {
            SourceKind::In(language) => &language.name,
            SourceKind::Executable => "executable",
            SourceKind::Scripted => "script",
            SourceKind::Outputs => super::outputs::OUTPUTS,
        }
    }

    /// The files that are not from a library.
    pub fn own_files(&self) -> impl Iterator<Item = (&PathBuf, &Vec<u8>)> {
        self.files.iter().filter(|(name, _)| is_own(name))
    }

    /// The files at or below the main file's folder that are not code, by their names from there.
    pub fn data_files(&self, language: &Language) -> Vec<(PathBuf, Vec<u8>)> {
        let beside = self.entry.parent().unwrap_or(Path::new(""));
        let data =
            self.own_files().filter(|(name, _)| !language.owns(name) && !language.has_header(name));
        data.filter_map(|(name, content)| {
            Some((name.strip_prefix(beside).ok()?.into(), content.clone()))
        })
        .collect()
    }

    /// `base` with every content added, and every name that could change the program.
    pub fn key(&self, base: Key) -> Key {
        let key = base.with_data(&(&self.options, self.units.len()));
        if let Some(text) = self.text_if_name_is_lost() {
            return key.with_data(&self.entry.extension()).with(text);
        }
        let key = key.with_path(&self.entry);
        let key = self.units.iter().fold(key, |key, unit| key.with_path(unit));
        self.files.iter().fold(key, |key, (name, content)| key.with_path(name).with(content))
    }

    /// The text of a lone C or C++ file that gives the same program under any name. In other
    /// languages a running program can learn its name in more ways than can be listed.
    fn text_if_name_is_lost(&self) -> Option<&[u8]> {
        let (language, text) = (self.language()?, self.files.get(&self.entry)?);
        let is_plain = language.is_c_or_cpp()
            && !language.is_users
            && self.files.len() == 1
            && !self.options.sanitize
            && self.options.flags.is_empty();
        let own_name = self.entry.file_name()?.as_encoded_bytes();
        let signs = [b"_FILE", &b"assert"[..], b"source_location", own_name];
        let has = |sign: &&[u8]| memchr::memmem::find(text, sign).is_some();
        (is_plain && !signs.iter().any(has)).then_some(text)
    }

    /// Renames a file, unless another has the new name.
    pub fn rename(&mut self, old: &Path, new: &Path) {
        if !self.files.contains_key(new)
            && let Some(content) = self.files.remove(old)
        {
            self.files.insert(new.to_owned(), content);
            for name in self.units.iter_mut().chain([&mut self.entry]).filter(|name| *name == old) {
                *name = new.to_owned();
            }
        }
    }

    /// The same files in the language that their extension means in small letters, if that is
    /// another: `SUM.C` is C++ on Unix, and C on Windows.
    pub fn in_small_letters(&self, languages: &'a Languages) -> Option<Self> {
        let written = self.entry.extension()?;
        let small = written.to_ascii_lowercase();
        let (own, other) =
            (self.language()?, languages.by_extension(&self.entry.with_extension(&small))?);
        if small == written || own.name == other.name {
            return None;
        }
        let mut sources = Self { kind: SourceKind::In(other), ..self.clone() };
        for unit in self.units.iter().filter(|unit| unit.extension() == Some(written)) {
            sources.rename(unit, &unit.with_extension(&small));
        }
        Some(sources)
    }

    /// The same files, and one that leads from `written` to the system's header `real`.
    pub fn with_header_alias(&self, written: &str, real: &str) -> Option<Self> {
        let alias = Path::new(LIBRARY_FOLDER).join(written);
        if written == real || !stays_inside(&alias) || self.files.contains_key(&alias) {
            return None;
        }
        let mut sources = self.clone();
        sources.files.insert(alias, format!("#include <{real}>\n").into_bytes());
        Some(sources)
    }
}
