//! Following a source's includes and imports to the local files that they name.
//! Only source files are followed, so `#include "../tests/1.out"` stages nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::language::Language;
use super::sources::{Files, check_size, read};
use super::{BuildEnv, BuildError};
use crate::config::ImportRule;
use crate::files::paths::normalize;

/// Where files from `include_dirs` go in the build folder.
pub const LIBRARY_FOLDER: &str = "_include";

pub struct Found {
    pub files: Files,
    /// The files that some other file names.
    pub imported: BTreeSet<PathBuf>,
    /// The deepest folder that holds every local file.
    base: PathBuf,
}

impl Found {
    pub fn name_of(&self, path: &Path) -> PathBuf {
        let path = normalize(path);
        path.strip_prefix(&self.base).unwrap_or(&path).to_owned()
    }
}

pub fn follow(
    language: &Language,
    roots: &[PathBuf],
    BuildEnv { include_dirs, unwritten, fence, .. }: &BuildEnv,
) -> Result<Found, BuildError> {
    let libraries: Vec<PathBuf> = include_dirs.iter().map(|folder| normalize(folder)).collect();
    let roots: Vec<PathBuf> = roots.iter().map(|root| normalize(root)).collect();
    let top =
        roots.iter().filter_map(|root| root.parent()).min_by_key(|folder| folder.iter().count());

    let mut contents = Files::new();
    let mut library_of: BTreeMap<PathBuf, &PathBuf> = BTreeMap::new();
    let mut imported = BTreeSet::new();
    let mut pending = roots.clone();
    while let Some(path) = pending.pop() {
        if contents.contains_key(&path) {
            continue;
        }
        let content =
            unwritten.get(&path).map_or_else(|| read(&path), |text| Ok(text.clone().into()))?;
        let own_library = library_of.get(&path).copied();
        for (rule, relative) in named_files(language, &path, &content) {
            let beside = path.parent().map(|folder| (folder, own_library));
            let local = [beside, top.map(|top| (top, None))]
                .into_iter()
                .flatten()
                .filter(|_| !rule.library)
                .filter(|(folder, library)| {
                    let is_inside =
                        |fence: &PathBuf| normalize(&folder.join(&relative)).starts_with(fence);
                    library.is_some() || fence.as_ref().is_none_or(is_inside)
                });
            // A library is no way into the folders around it, which may hold the jury's solutions.
            let shared = libraries
                .iter()
                .filter(|library| normalize(&library.join(&relative)).starts_with(library))
                .map(|library| (library.as_path(), Some(library)));
            let mut places = local
                .chain(shared)
                .map(|(folder, library)| (normalize(&folder.join(&relative)), library));
            if let Some((file, library)) = places.find(|(file, _)| {
                *file != path && (unwritten.contains_key(file) || is_source(language, file))
            }) {
                library_of.extend(
                    library
                        .filter(|library| file.starts_with(library))
                        .map(|library| (file.clone(), library)),
                );
                imported.insert(file.clone());
                pending.push(file);
            }
        }
        contents.insert(path, content);
        check_size(&contents)?;
    }

    library_of.retain(|file, _| !roots.contains(file));
    let local: Vec<&PathBuf> =
        contents.keys().filter(|file| !library_of.contains_key(*file)).collect();
    let base = top
        .into_iter()
        .flat_map(Path::ancestors)
        .find(|base| local.iter().all(|file| file.starts_with(base)));
    let base = base.unwrap_or(Path::new("/")).to_owned();
    let name = |file: &PathBuf| match library_of.get(file) {
        Some(library) => Path::new(LIBRARY_FOLDER).join(file.strip_prefix(library).unwrap_or(file)),
        None => file.strip_prefix(&base).unwrap_or(file).to_owned(),
    };
    let imported = imported.iter().map(name).collect();
    let files = contents.into_iter().map(|(file, content)| (name(&file), content)).collect();
    Ok(Found { files, imported, base })
}

/// The relative paths by which `content` may mean a file of its own program.
pub fn local_imports(language: &Language, path: &Path, content: &[u8]) -> Vec<String> {
    let named = named_files(language, path, content).into_iter();
    named.filter(|(rule, _)| !rule.library).map(|(_, file)| file).collect()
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

/// A link counts by what it leads to, so that `x.h` cannot stand for an answer file.
fn is_source(language: &Language, file: &Path) -> bool {
    let mut known =
        language.source_extensions.iter().chain(language.settings.headers.iter().flatten());
    file.is_file()
        && file.canonicalize().is_ok_and(|real| {
            real.extension().is_some_and(|own| known.any(|known| own.eq_ignore_ascii_case(known)))
        })
}
