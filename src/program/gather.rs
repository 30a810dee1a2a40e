//! Gathering the files of a program, and only those: a source's folder may also hold answers
//! and other people's work, so it is never handed over whole. Every command stages by this rule.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::build_env::{BuildEnv, fill_in_constants};
use super::error::BuildError;
use super::files::{Files, is_machine_code, list, read, read_all};
use super::hand_in::HandIn;
use super::imports::{self, Reach};
use super::language::{Language, Languages, pattern};
use super::origin::ProgramSource;
use super::sources::{SourceKind, Sources};
use super::{jvm, make, outputs};
use crate::config::BuildMethod;
use crate::files::paths::{name_of, normalize};
use crate::text::encoding::to_text;
use crate::text::wording::few;

const MAIN_NAMES: [&str; 3] = ["__main__", "main", "solution"];

pub fn gather<'a>(
    path: &Path,
    source: &ProgramSource,
    build_env: &BuildEnv,
    languages: &'a Languages,
) -> Result<Sources<'a>, BuildError> {
    // A student's source is no answer to an output-only problem, so it is never run.
    let is_handed_in = source.hand_in.is_some();
    if build_env.takes_outputs && (is_handed_in || !outputs::is_program(path, languages)) {
        return Ok(Sources::outputs(outputs::read(path, !is_handed_in)?));
    }
    let forced = source.language.as_deref().map(|name| languages.named(name)).transpose();
    let forced = forced.map_err(BuildError::UnknownLanguage)?;
    let mut sources = Gathering { source, build_env, languages, forced }.own_files(path)?;
    sources.options = build_env.options.clone();
    if let Some(standard) = &source.standard {
        sources.options.preferred = vec![standard.clone()];
    }
    if source.is_jurys {
        fill_in(&mut sources.files, &build_env.constants);
    }
    let SourceKind::In(language) = sources.kind else { return Ok(sources) };
    if source.hand_in.is_some() {
        HandIn::check_size(sources.own_files().map(|(_, content)| content.len() as u64).sum())?;
    }
    lay_over(&mut sources, build_env, language)?;
    if let Some(entry) = source.entry.as_ref().filter(|entry| sources.files.contains_key(*entry)) {
        sources.entry.clone_from(entry);
    }
    if let Some(grader) = &build_env.grader {
        grader.join(&mut sources, language, &build_env.include_dirs)?;
    }
    if make::makefile(&sources).is_none() {
        rename_awkward_files(&mut sources, language);
    }
    if language.uses("{class}") {
        // javac refuses a byte that is not UTF-8. A source that needs --encoding is left to fail.
        let decoding = build_env.decoding.as_ref();
        for content in sources.files.values_mut() {
            if !decoding.is_some_and(|decoding| decoding.is_undecoded(content)) {
                *content = to_text(content).into_owned().into_bytes();
            }
        }
        jvm::name_files_after_classes(&mut sources);
    }
    Ok(sources)
}

struct Gathering<'a, 'b> {
    source: &'b ProgramSource,
    build_env: &'b BuildEnv,
    languages: &'a Languages,
    /// The language that the user or the package has named.
    forced: Option<&'a Language>,
}

impl<'a> Gathering<'a, '_> {
    fn own_files(&self, path: &Path) -> Result<Sources<'a>, BuildError> {
        let (whole, is_folder) = (normalize(path), path.is_dir());
        let folder = if is_folder { &whole } else { whole.parent().unwrap_or(&whole) };
        let fence =
            self.source.hand_in.as_ref().map(|hand_in| hand_in.fence(folder)).transpose()?;
        let nearby = if is_folder { list(folder, fence.is_none())? } else { Vec::new() };
        let content = self.source.content.as_deref();
        if let Some(fence) = fence.as_ref().filter(|_| !is_folder && content.is_none()) {
            if !fence.holds(path) {
                let name = name_of(path);
                return Err(BuildError::rejected(format!(
                    "{name} is a link, which is not followed"
                )));
            }
            HandIn::check_size(path.metadata()?.len())?;
        }
        let reach = Reach {
            include_dirs: &self.build_env.include_dirs,
            unwritten: Some(&self.build_env.unwritten),
            decoding: self.build_env.decoding.as_deref(),
            fence,
            nearby: &nearby,
            in_memory: content.map(|content| (&*whole, content)),
        };
        if is_folder { self.of_folder(path, &reach) } else { self.of_file(path, &reach) }
    }

    fn of_file(&self, path: &Path, reach: &Reach<'_>) -> Result<Sources<'a>, BuildError> {
        let content = self.source.content.clone().map_or_else(|| read(path), Ok)?;
        let own_name = PathBuf::from(path.file_name().unwrap_or_default());
        let Some(language) = self.forced.or_else(|| self.languages.of_file(path, &content)) else {
            if !is_executable(path, &content) {
                return Err(BuildError::UnknownLanguage(unknown_language(path)));
            }
            let files = Files::from([(own_name.clone(), content)]);
            return Ok(Sources::new(SourceKind::Executable, files, own_name, Vec::new()));
        };
        // A header is named in full, so it cannot be taken for a standard one as a module can.
        let (files, name) = if self.source.stands_alone && !language.uses("{includes}") {
            (Files::from([(own_name.clone(), reach.read(path)?)]), own_name)
        } else {
            let found = imports::follow(language, &[path.to_owned()], reach)?;
            let name = found.name_of(path);
            (found.files, name)
        };
        let mut sources =
            Sources::new(SourceKind::In(language), files, name.clone(), vec![name.clone()]);
        give_usual_extension(&mut sources, language, &name);
        Ok(sources)
    }

    fn of_folder(&self, folder: &Path, reach: &Reach<'_>) -> Result<Sources<'a>, BuildError> {
        let (top, paths) = (normalize(folder), reach.nearby);
        let has_script = ["build", "run"].iter().any(|script| paths.contains(&top.join(script)));
        // A student's script would get round the problem's own grader.
        let must_compile = reach.fence.is_some()
            && (self.build_env.grader.is_some() || !self.build_env.overlays.is_empty());
        if has_script && self.forced.is_none() && !must_compile {
            let files = read_all(&top, paths)?;
            return Ok(Sources::new(SourceKind::Scripted, files, "run".into(), Vec::new()));
        }
        let language =
            self.forced.map_or_else(|| language_of_folder(folder, paths, self.languages), Ok)?;
        let roots: Vec<PathBuf> =
            paths.iter().filter(|path| language.owns(path)).cloned().collect();
        if reach.fence.is_some() {
            let sizes = roots.iter().filter_map(|root| root.metadata().ok());
            HandIn::check_size(sizes.map(|about| about.len()).sum())?;
        }
        let mut found = imports::follow(language, &roots, reach)?;
        let uses_make =
            self.build_env.options.method == BuildMethod::Make && language.is_c_or_cpp();
        if uses_make && let Some(project) = make::project(paths) {
            found.add_files(&project, reach)?;
            for folder in make::empty_folders(&project) {
                found.files.insert(found.name_of(&folder.join(make::FOLDER_MARK)), Vec::new());
            }
        }

        let all: Vec<PathBuf> = roots.iter().map(|root| found.name_of(root)).collect();
        let outermost: Vec<PathBuf> =
            all.iter().filter(|name| !found.imported.contains(*name)).cloned().collect();
        let is_included_as_text = language.uses("{includes}") && !outermost.is_empty();
        let entry = match (main_file(&all), outermost.as_slice()) {
            (Some(entry), _) | (None, [entry]) => entry.clone(),
            _ if self.source.entry.as_ref().is_some_and(|entry| all.contains(entry)) => {
                all[0].clone()
            }
            _ if language.uses("{source}") || all.is_empty() => {
                let (folder, all) = (folder.display(), few(all.iter().map(|name| name.display())));
                return Err(BuildError::rejected(format!(
                    "{folder} has no clear main file among [{all}]; name it `main`"
                )));
            }
            _ => all[0].clone(),
        };
        let units = if is_included_as_text { outermost.clone() } else { all };
        let mut sources = Sources::new(SourceKind::In(language), found.files, entry, units);
        if let Some(entry) =
            self.source.entry.as_ref().filter(|entry| sources.units.contains(entry))
        {
            sources.entry.clone_from(entry);
        }
        if !uses_make {
            outermost.iter().for_each(|name| give_usual_extension(&mut sources, language, name));
        }
        Ok(sources)
    }
}

/// Renames `SUM.CPP` or `sum.txt` to `.cpp`, since compilers go by the extension to the letter.
fn give_usual_extension(sources: &mut Sources<'_>, language: &Language, name: &Path) {
    let extensions = &language.source_extensions;
    let is_usual =
        name.extension().is_some_and(|own| extensions.iter().any(|usual| own == &**usual));
    if !is_usual && let Some(usual) = extensions.first() {
        sources.rename(name, &name.with_extension(usual));
    }
}

/// Renames each file to compile whose name alone would break the program, unless a file needs it.
fn rename_awkward_files(sources: &mut Sources<'_>, language: &Language) {
    let Some(Ok(awkward)) = language.settings.awkward_names.as_deref().map(pattern) else { return };
    for unit in sources.units.clone() {
        let imports_it = |(name, content): (&PathBuf, &Vec<u8>)| {
            imports::local_imports(language, name, content).iter().any(|import| {
                Path::new(&import.file).file_name().zip(unit.file_name()).is_some_and(
                    |(named, own)| {
                        named == own || (import.is_loose && named.eq_ignore_ascii_case(own))
                    },
                )
            })
        };
        let stem = unit.file_stem().unwrap_or_default();
        // A `queue.py` that imports `queue` means the library. A Java file may name its own class.
        let hides_library = !language.uses("{sources}")
            && sources.files.get_key_value(&unit).is_some_and(imports_it);
        if (hides_library || awkward.is_match(stem.as_encoded_bytes()))
            && !sources.files.iter().filter(|(name, _)| **name != unit).any(imports_it)
        {
            let mut plain = stem.to_string_lossy().into_owned();
            plain.retain(|c| c.is_ascii_alphanumeric());
            let extension = unit.extension().unwrap_or_default();
            let plain =
                unit.with_file_name(format!("the_{plain}_source")).with_extension(extension);
            sources.rename(&unit, &plain);
        }
    }
}

/// Adds the files that the problem compiles with every submission. They win a clash of names.
fn lay_over(
    sources: &mut Sources<'_>,
    build_env: &BuildEnv,
    language: &Language,
) -> Result<(), BuildError> {
    let names = [
        Some(language.name.as_str()),
        language.settings.like.as_deref().filter(|_| language.settings.shebang.is_some()),
        Some(""),
    ];
    let Some(folder) = names.into_iter().flatten().find_map(|name| build_env.overlays.get(name))
    else {
        return Ok(());
    };
    let beside = sources.entry.parent().unwrap_or(Path::new("")).to_owned();
    let mut added = Vec::new();
    let mut overlay = read_all(folder, &list(folder, true)?)?;
    fill_in(&mut overlay, &build_env.constants);
    for (name, content) in overlay {
        let name = beside.join(name);
        if language.owns(&name) {
            added.push(name.clone());
        }
        sources.files.insert(name, content);
    }
    let imports_the_program = |name: &&PathBuf| {
        let imports = imports::local_imports(language, name, &sources.files[*name]);
        language.runs_from_source()
            && imports.iter().any(|own| beside.join(&own.file) == sources.entry)
    };
    if let Some(driver) = main_file(&added).or_else(|| added.iter().find(imports_the_program)) {
        sources.entry = driver.clone();
    }
    sources.units =
        sources.units.drain(..).chain(added).collect::<BTreeSet<_>>().into_iter().collect();
    Ok(())
}

fn fill_in(files: &mut Files, constants: &BTreeMap<String, String>) {
    for content in files.values_mut().filter(|_| !constants.is_empty()) {
        if let Ok(text) = str::from_utf8(content) {
            *content = fill_in_constants(text, constants).into_bytes();
        }
    }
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

fn unknown_language(path: &Path) -> String {
    format!(
        "{} is in no known language; pass --language, or add one under [languages] in config.toml",
        path.file_name().unwrap_or_default().display()
    )
}

fn is_executable(path: &Path, content: &[u8]) -> bool {
    let has_bit = || path.metadata().is_ok_and(|about| about.permissions().mode() & 0o111 != 0);
    is_machine_code(content) || (content.starts_with(b"#!") && has_bit())
}
