//! Following a source's includes and imports to the local files that they name.
//! Only source files are followed, so `#include "../tests/1.out"` stages nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use super::decoding::Decoding;
use super::error::BuildError;
use super::files::{self, Files, LIBRARY_FOLDER, check_size};
use super::hand_in::Fence;
use super::language::Language;
use crate::config::ImportRule;
use crate::files::paths::normalize;

/// Where a program's files may be found, and how they are read.
#[derive(Default)]
pub struct Reach<'a> {
    pub include_dirs: &'a [PathBuf],
    /// Headers that are on no disk, by the path that each would have.
    pub unwritten: Option<&'a BTreeMap<PathBuf, String>>,
    pub decoding: Option<&'a Decoding>,
    pub fence: Option<Fence<'a>>,
    /// The files in the program's folder, if it has one of its own.
    pub nearby: &'a [PathBuf],
    /// A source that has been read already, and the path that stands for it.
    pub in_memory: Option<(&'a Path, &'a [u8])>,
}

pub struct Found {
    pub files: Files,
    /// The files that some other file names.
    pub imported: BTreeSet<PathBuf>,
    /// The deepest folder that holds every local file.
    base: PathBuf,
}

/// A file that a source may mean.
pub struct Import {
    /// Its path from the source's folder.
    pub file: String,
    /// Whether a [`loose_match`] will do.
    pub is_loose: bool,
}

impl Found {
    pub fn name_of(&self, path: &Path) -> PathBuf {
        let path = normalize(path);
        path.strip_prefix(&self.base).unwrap_or(&path).to_owned()
    }

    /// Adds files that no source names. The names of the others then start from a folder above all.
    pub fn add_files(&mut self, paths: &[PathBuf], reach: &Reach<'_>) -> Result<(), BuildError> {
        let old = self.base.clone();
        self.base = common_folder(&old, paths.iter());
        let above = old.strip_prefix(&self.base).unwrap_or(Path::new(""));
        let moved =
            |name: PathBuf| if name.starts_with(LIBRARY_FOLDER) { name } else { above.join(name) };
        let files = std::mem::take(&mut self.files).into_iter();
        self.files = files.map(|(name, content)| (moved(name), content)).collect();
        self.imported = std::mem::take(&mut self.imported).into_iter().map(moved).collect();
        for path in paths {
            self.files.insert(self.name_of(path), reach.read(path)?);
            check_size(&self.files)?;
        }
        Ok(())
    }
}

impl Reach<'_> {
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, BuildError> {
        if let Some(text) = self.unwritten.and_then(|unwritten| unwritten.get(path)) {
            return Ok(text.clone().into());
        }
        let known = self.in_memory.filter(|(known, _)| *known == path);
        let content = known.map_or_else(|| files::read(path), |(_, content)| Ok(content.into()))?;
        Ok(match self.decoding {
            Some(decoding) => decoding.apply(path, content),
            None => content,
        })
    }

    fn admits(&self, language: &Language, file: &Path, library: Option<&PathBuf>) -> bool {
        let library = library.map(PathBuf::as_path);
        self.unwritten.is_some_and(|unwritten| unwritten.contains_key(file))
            || (is_source(language, file)
                && self.fence.as_ref().is_none_or(|fence| fence.admits(file, library)))
    }

    /// The file that `written` means from `folder` on Windows, or in a project with several folders.
    fn find_loosely(&self, folder: &Path, written: &str) -> Option<PathBuf> {
        if !self.nearby.is_empty() {
            return loose_match(folder, written, self.nearby.iter().map(PathBuf::as_path))
                .map(Path::to_owned);
        }
        let mut path = folder.to_owned();
        for part in written.split(['/', '\\']) {
            if path.join(part).exists() {
                path.push(part);
            } else {
                let names = path.read_dir().ok()?.flatten().map(|entry| entry.file_name());
                path.push(names.filter(|name| name.eq_ignore_ascii_case(part)).min()?);
            }
        }
        Some(normalize(&path))
    }
}

pub fn follow(
    language: &Language,
    roots: &[PathBuf],
    reach: &Reach<'_>,
) -> Result<Found, BuildError> {
    let libraries: Vec<PathBuf> = reach.include_dirs.iter().map(|path| normalize(path)).collect();
    let roots: Vec<PathBuf> = roots.iter().map(|root| normalize(root)).collect();
    let top =
        roots.iter().filter_map(|root| root.parent()).min_by_key(|folder| folder.iter().count());

    let mut contents = Files::new();
    let mut library_of: BTreeMap<PathBuf, &PathBuf> = BTreeMap::new();
    // From the path that a source names to the file that was found for it.
    let mut aliases: BTreeMap<PathBuf, PathBuf> = BTreeMap::new();
    let mut imported = BTreeSet::new();
    let mut pending = roots.clone();
    while let Some(path) = pending.pop() {
        if contents.contains_key(&path) {
            continue;
        }
        let content = reach.read(&path)?;
        let (folder, own_library) =
            (path.parent().unwrap_or(&path), library_of.get(&path).copied());
        for (rule, relative) in named_files(language, &path, &content) {
            let mut places = Vec::new();
            if !rule.library {
                places.push((folder, own_library));
                places.extend(top.map(|top| (top, None)));
            }
            // A library is no way into the folders around it, which may hold the jury's solutions.
            let holds_it =
                |library: &&PathBuf| normalize(&library.join(&relative)).starts_with(library);
            places.extend(libraries.iter().filter(holds_it).map(|own| (own.as_path(), Some(own))));
            let is_usable =
                |file: &PathBuf, library| *file != path && reach.admits(language, file, library);
            let mut files =
                places.iter().map(|(at, library)| (normalize(&at.join(&relative)), *library));
            if let Some((file, library)) = files.find(|(file, library)| is_usable(file, *library)) {
                if let Some(library) = library.filter(|library| file.starts_with(library)) {
                    library_of.insert(file.clone(), library);
                }
                imported.insert(file.clone());
                pending.push(file);
            } else if rule.loose
                && own_library.is_none()
                && let Some(file) = reach.find_loosely(folder, &relative)
                && is_usable(&file, None)
            {
                aliases.insert(normalize(&folder.join(&relative)), file.clone());
                imported.insert(file.clone());
                pending.push(file);
            }
        }
        contents.insert(path, content);
        check_size(&contents)?;
    }
    for (alias, file) in &aliases {
        let content = alias_content(language, alias, file, &contents);
        contents.entry(alias.clone()).or_insert(content);
    }

    library_of.retain(|file, _| !roots.contains(file));
    let local = contents.keys().filter(|file| !library_of.contains_key(*file));
    let base = common_folder(top.unwrap_or(Path::new("/")), local);
    let name = |file: &PathBuf| match library_of.get(file) {
        Some(library) => Path::new(LIBRARY_FOLDER).join(file.strip_prefix(library).unwrap_or(file)),
        None => file.strip_prefix(&base).unwrap_or(file).to_owned(),
    };
    let imported = imported.iter().map(name).collect();
    let files = contents.into_iter().map(|(file, content)| (name(&file), content)).collect();
    Ok(Found { files, imported, base })
}

/// The deepest folder at or above `start` that holds all of `files`.
fn common_folder<'a>(start: &Path, files: impl Iterator<Item = &'a PathBuf> + Clone) -> PathBuf {
    let holds_all = |folder: &&Path| files.clone().all(|file| file.starts_with(folder));
    start.ancestors().find(holds_all).unwrap_or(Path::new("/")).to_owned()
}

/// A file to stand at `alias` for `file`. In C it includes the other, so that `#pragma once` holds.
fn alias_content(language: &Language, alias: &Path, file: &Path, contents: &Files) -> Vec<u8> {
    if !language.is_c_or_cpp() {
        return contents[file].clone();
    }
    let shared = shared_depth(alias, file);
    let up = alias.iter().skip(shared + 1).map(|_| "..".as_ref());
    let path: PathBuf = up.chain(file.iter().skip(shared)).collect();
    [b"#include \"", path.as_os_str().as_encoded_bytes(), b"\"\n"].concat()
}

fn shared_depth(one: &Path, other: &Path) -> usize {
    one.iter().zip(other).take_while(|(own, theirs)| own == theirs).count()
}

/// The file nearest to `folder` whose path ends in `written`, whatever its slashes and letter case.
pub fn loose_match<'a>(
    folder: &Path,
    written: &str,
    files: impl Iterator<Item = &'a Path>,
) -> Option<&'a Path> {
    let written = PathBuf::from(written.replace('\\', "/").to_lowercase());
    let ending: PathBuf =
        written.components().filter(|part| matches!(part, Component::Normal(_))).collect();
    let fits = |file: &&Path| Path::new(&file.to_string_lossy().to_lowercase()).ends_with(&ending);
    let distance =
        |file: &&Path| (std::cmp::Reverse(shared_depth(folder, file)), file.iter().count());
    ending.file_name().and_then(|_| files.filter(fits).min_by_key(distance))
}

/// The files of its own program that `content` may mean.
pub fn local_imports(language: &Language, path: &Path, content: &[u8]) -> Vec<Import> {
    let named = named_files(language, path, content).into_iter().filter(|(rule, _)| !rule.library);
    named.map(|(rule, file)| Import { file, is_loose: rule.loose }).collect()
}

/// Every relative path that `content` may mean.
fn named_files<'a>(
    language: &'a Language,
    path: &Path,
    content: &[u8],
) -> Vec<(&'a ImportRule, String)> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut named = Vec::new();
    for (rule, pattern) in language.imports() {
        let mut files = BTreeSet::new();
        for captures in pattern.captures_iter(content) {
            let text = |group: usize| {
                captures.get(group).map_or_else(String::new, |found| {
                    String::from_utf8_lossy(found.as_bytes()).into()
                })
            };
            // With two groups, the first is the package that the second's names are in.
            let (parent, list) =
                if captures.len() > 2 { (text(1), text(2)) } else { (String::new(), text(1)) };
            for item in list.split(',').map(|item| item.trim_matches([' ', '\t', '\r', '\n', '(']))
            {
                let module = item.split_whitespace().next().unwrap_or_default().replace('.', "/");
                // `a.b.c` needs `a` and `a.b` too.
                for package in Path::new(&module)
                    .ancestors()
                    .filter_map(Path::to_str)
                    .filter(|package| !package.is_empty())
                {
                    files.extend(rule.files.iter().map(|file| {
                        let file =
                            file.replace("{parent}", &format!("./{}", parent.replace('.', "/")));
                        file.replace("{stem}", &stem)
                            .replace("{path}", package)
                            .replace("{name}", item)
                    }));
                }
            }
        }
        named.extend(
            files.into_iter().filter(|file| !file.starts_with('/')).map(|file| (rule, file)),
        );
    }
    named
}

/// Whether `file` is a source or a header. A link counts by what it leads to, so that `x.h` cannot
/// stand for an answer file.
fn is_source(language: &Language, file: &Path) -> bool {
    let mut known =
        language.source_extensions.iter().chain(language.settings.headers.iter().flatten());
    file.is_file()
        && file.canonicalize().is_ok_and(|real| {
            real.extension().is_some_and(|own| known.any(|known| own.eq_ignore_ascii_case(known)))
        })
}
