//! Building programs through the cache. A compile error is reported only once the toolchain
//! is known to work, so that a broken machine is never held against a submission.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::compiler::{Compiler, Workspace, as_argument, expand};
use super::imports::LIBRARY_FOLDER;
use super::sources::{SourceKind, Sources};
use super::toolchain::{Toolchain, on_path};
use super::{
    BuildError, Language, Languages, Origin, Program, Recipe, Surroundings, header, jvm, link,
};
use crate::cache::{Cache, Key, Kind};
use crate::exec::{Bounds, Executor, stream};
use crate::limits::ByteSize;
use crate::wording::visible_lines;

/// How much of each source is kept for hints.
const SOURCE_KEPT: usize = 64 << 10;

pub struct Builder {
    pub languages: Languages,
    pub cache: Cache,
    executor: Arc<Executor>,
    known: BTreeMap<String, Known>,
}

/// What is found out about a language, each part when it is first needed.
#[derive(Default)]
struct Known {
    toolchain: OnceLock<Result<Toolchain, BuildError>>,
    link: OnceLock<Result<Vec<OsString>, BuildError>>,
    health: OnceLock<Result<(), BuildError>>,
    stored_header: OnceLock<Option<PathBuf>>,
    new_header: OnceLock<PathBuf>,
}

/// The main class, if the language has one; or the compiler's complaint.
type Record = Result<String, String>;

impl Builder {
    pub fn new(languages: Languages, cache: Cache, executor: Arc<Executor>) -> Self {
        let known = languages
            .all()
            .iter()
            .map(|language| (language.name.clone(), Known::default()))
            .collect();
        Self { languages, cache, executor, known }
    }

    pub fn build(&self, recipe: &Recipe, around: &Surroundings) -> Result<Program, BuildError> {
        let mut program = match &recipe.origin {
            Origin::Builtin(solver) => self.builtin(solver),
            Origin::Command(words) => users_command(words)?,
            Origin::Path(path) => {
                let sources = Sources::gather(path, recipe, around, &self.languages)?;
                self.build_sources(&sources, &around.readable, true)?
            }
        };
        program
            .readable
            .extend(around.readable.iter().filter_map(|path| std::path::absolute(path).ok()));
        Ok(program)
    }

    /// Changes whenever the program would, and costs no build. `None` if it cannot be built.
    pub fn fingerprint(&self, recipe: &Recipe, around: &Surroundings) -> Option<String> {
        let sources = Sources::gather(recipe.path()?, recipe, around, &self.languages).ok()?;
        let settings = self.tools_for(&sources).ok()?.0.map(|language| &language.settings);
        Some(self.build_key(&sources, &around.readable).ok()?.with_debug(&settings).hex())
    }

    /// What to call the recipe's language when it could not be built.
    pub fn language_name(&self, recipe: &Recipe, around: &Surroundings) -> String {
        let sources = recipe
            .path()
            .and_then(|path| Sources::gather(path, recipe, around, &self.languages).ok());
        sources.map_or("unknown", |sources| kind_name(sources.kind)).to_owned()
    }

    pub fn toolchain(&self, language: &Language) -> Result<&Toolchain, BuildError> {
        let found = self.known[&language.name]
            .toolchain
            .get_or_init(|| Toolchain::find(language, &self.cache));
        found.as_ref().map_err(Clone::clone)
    }

    /// Whether a program that does nothing builds and runs in this language, confined.
    pub fn check_health(&self, language: &str) -> Result<(), BuildError> {
        let (Ok(language), Some(known)) =
            (self.languages.named(language), self.known.get(language))
        else {
            return Ok(());
        };
        let check = || {
            self.run_sample(language).map_err(|error| match error {
                BuildError::Rejected(output) => BuildError::Failed(format!(
                    "even an empty {} program fails here. If it works with `--sandbox off`, add the paths \
                     that it needs to `readable` in config.toml:\n{output}",
                    language.name
                )),
                error => error,
            })
        };
        known.health.get_or_init(check).clone()
    }

    /// The languages whose header is worth precompiling for these programs.
    pub fn headers_wanted<'a>(
        &self,
        programs: impl ExactSizeIterator<Item = (&'a Recipe, &'a Surroundings)>,
    ) -> Vec<&Language> {
        if programs.len() < header::SOURCES_THAT_PAY {
            return Vec::new();
        }
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for (recipe, around) in programs {
            let is_settled = |language: &Language| {
                language.settings.precompile.is_none()
                    || counts
                        .get(language.name.as_str())
                        .is_some_and(|count| *count >= header::SOURCES_THAT_PAY)
            };
            if let Some(path) = recipe
                .path()
                .filter(|path| !self.languages.by_extension(path).is_some_and(is_settled))
                && let Ok(sources) = Sources::gather(path, recipe, around, &self.languages)
                && let Some(language) = wants_header(&sources)
                && self
                    .build_key(&sources, &around.readable)
                    .is_ok_and(|key| !self.cache.has(Kind::Build, &key))
            {
                *counts.entry(&language.name).or_default() += 1;
            }
        }
        let paying = counts.into_iter().filter(|(_, count)| *count >= header::SOURCES_THAT_PAY);
        paying
            .filter_map(|(name, _)| self.languages.named(name).ok())
            .filter(|language| self.header(language).is_none())
            .collect()
    }

    /// Builds that start before this ends simply do without.
    pub fn precompile_header(&self, language: &Language) -> Result<(), BuildError> {
        let toolchain = self.toolchain(language)?;
        let compiler = Compiler::new(&self.executor, Some(language), toolchain);
        let (key, command) =
            (compile_key(language, toolchain), toolchain.resolve(language.compile()));
        let name = language.settings.precompile.as_deref().unwrap_or_default();
        let folder = header::make(&self.cache, &key, &compiler, &command, name)?;
        let _ = self.known[&language.name].new_header.set(folder);
        Ok(())
    }

    fn header(&self, language: &Language) -> Option<&PathBuf> {
        let known = &self.known[&language.name];
        let find =
            || header::find(&self.cache, &compile_key(language, self.toolchain(language).ok()?));
        known.new_header.get().or_else(|| known.stored_header.get_or_init(find).as_ref())
    }

    fn builtin(&self, solver: &str) -> Program {
        let binary = &self.executor.own_binary;
        Program {
            language: "builtin".to_owned(),
            command: vec![binary.into(), "solve".into(), solver.into()],
            readable: vec![binary.clone()],
            ..Program::default()
        }
    }

    fn build_sources(
        &self,
        sources: &Sources<'_>,
        readable: &[PathBuf],
        doubt_machine: bool,
    ) -> Result<Program, BuildError> {
        let key = self.build_key(sources, readable)?;
        let (files, record) = match self.cache.load::<Record>(Kind::Build, &key) {
            Some(entry) => (entry.files, entry.record),
            None => self.compile_and_store(sources, readable, &key, doubt_machine)?,
        };
        let class = record.map_err(BuildError::Rejected)?;

        let (language, toolchain) = self.tools_for(sources)?;
        let run = language.map_or_else(
            || vec!["{dir}/{source}".to_owned()],
            |language| toolchain.resolve(language.run()),
        );
        let settings = language.map(|language| language.settings.clone()).unwrap_or_default();
        let Compiler { environment, readable, .. } =
            Compiler::new(&self.executor, language, &toolchain);
        let is_script = language.is_none()
            && !sources
                .files
                .get(&sources.entry)
                .is_some_and(|content| !content.starts_with(b"#!"));
        let own_files = sources
            .files
            .iter()
            .filter(|(name, _)| !name.starts_with(LIBRARY_FOLDER) && !name.ends_with("testlib.h"));
        Ok(Program {
            language: kind_name(sources.kind).to_owned(),
            command: expand(
                &run,
                &[
                    ("{source}", vec![sources.entry.clone().into()]),
                    ("{class}", vec![class.into()]),
                ],
            ),
            environment,
            files: Some(files),
            readable,
            allows_children: settings.children.unwrap_or(is_script),
            is_users_command: false,
            time_factor: settings.time_factor,
            extra_memory: settings.extra_memory.map_or(ByteSize(0), |size| size.0),
            out_of_memory: settings
                .out_of_memory
                .unwrap_or_else(|| vec!["std::bad_alloc".to_owned()]),
            source_text: own_files
                .flat_map(|(_, content)| content.iter().take(SOURCE_KEPT))
                .copied()
                .collect(),
        })
    }

    fn tools_for<'a>(
        &self,
        sources: &Sources<'a>,
    ) -> Result<(Option<&'a Language>, Toolchain), BuildError> {
        match sources.kind {
            SourceKind::In(language) => Ok((Some(language), self.toolchain(language)?.clone())),
            SourceKind::Executable => Ok((None, Toolchain::default())),
            // A script may call any of the usual tools.
            SourceKind::Scripted => {
                let usual = ["python", "cpp"]
                    .into_iter()
                    .filter_map(|name| self.toolchain(self.languages.named(name).ok()?).ok());
                Ok((None, Toolchain::union(usual)))
            }
        }
    }

    fn build_key(&self, sources: &Sources<'_>, readable: &[PathBuf]) -> Result<Key, BuildError> {
        let (language, toolchain) = self.tools_for(sources)?;
        let tools = language.map_or_else(
            || toolchain.identity(),
            |language| compile_key(language, &toolchain).with_debug(&language.run()),
        );
        // What a compiler may read can decide whether a source compiles.
        Ok(sources.key(tools.with_debug(&(readable, self.executor.wanted.hide_answers()))))
    }

    fn compile_and_store(
        &self,
        sources: &Sources<'_>,
        readable: &[PathBuf],
        key: &Key,
        doubt_machine: bool,
    ) -> Result<(PathBuf, Record), BuildError> {
        let workspace = self.compile(sources, readable, None)?;
        let record =
            workspace.as_ref().map_or(Ok(String::new()), |workspace| outcome(sources, workspace));
        if let Err(complaint) = &record {
            if doubt_machine {
                self.check_health(kind_name(sources.kind))?;
            }
            // A sample's failure may be mended, and a limit may not be hit on a quieter machine.
            if !doubt_machine
                || workspace.as_ref().is_some_and(|workspace| workspace.execution.stop.is_some())
            {
                return Err(BuildError::Rejected(complaint.clone()));
            }
        }
        let runs_from_sources = !matches!(sources.kind, SourceKind::In(language) if !language.run().iter().any(|word| word.contains("{source}")));
        let files = self.cache.save(Kind::Build, key, &record, |folder| {
            for (name, content) in sources.files.iter().filter(|_| runs_from_sources) {
                std::fs::create_dir_all(folder.join(name).parent().unwrap_or(folder))?;
                std::fs::write(folder.join(name), content)?;
            }
            let Some(workspace) = workspace.as_ref().filter(|_| record.is_ok()) else {
                return Ok(());
            };
            let is_product =
                |name: &PathBuf| runs_from_sources || !sources.files.contains_key(name);
            workspace
                .files()
                .into_iter()
                .filter(is_product)
                .try_for_each(|name| workspace.copy_out(&name, &folder.join(&name)))
        })?;
        Ok((files, record))
    }

    /// `None` if there is nothing to compile.
    fn compile(
        &self,
        sources: &Sources<'_>,
        readable: &[PathBuf],
        link: Option<&[OsString]>,
    ) -> Result<Option<Workspace<'_>>, BuildError> {
        let (language, toolchain) = self.tools_for(sources)?;
        let mut compiler = Compiler::new(&self.executor, language, &toolchain);
        compiler.readable.extend(readable.iter().filter_map(|path| std::path::absolute(path).ok()));
        let command = match sources.kind {
            SourceKind::In(language) if !language.compile().is_empty() => {
                let header = wants_header(sources).and_then(|language| self.header(language));
                compiler.readable.extend(header.cloned());
                let folders =
                    header.map(PathBuf::as_path).into_iter().chain([Path::new(LIBRARY_FOLDER)]);
                let lists = [
                    ("{sources}", sources.units.iter().map(|unit| as_argument(unit)).collect()),
                    ("{source}", vec![as_argument(&sources.entry)]),
                    (
                        "{includes}",
                        folders.flat_map(|folder| ["-I".into(), folder.into()]).collect(),
                    ),
                    (
                        "{link}",
                        link.map_or_else(|| self.link_flags(language), |link| Ok(link.to_vec()))?,
                    ),
                    ("{dir}", vec![".".into()]),
                ];
                expand(&toolchain.resolve(language.compile()), &lists)
            }
            SourceKind::Scripted if sources.files.contains_key(Path::new("build")) => {
                ["/bin/sh", "-c", "./build"].map(OsString::from).into()
            }
            _ => return Ok(None),
        };
        compiler.run(command, &sources.files).map(Some)
    }

    fn link_flags(&self, language: &Language) -> Result<Vec<OsString>, BuildError> {
        let Some(sample) = sample(language).filter(|_| language.uses("{link}")) else {
            return Ok(Vec::new());
        };
        let works = |flags: &[OsString]| {
            Ok(self
                .compile(&sample, &[], Some(flags))?
                .is_some_and(|built| built.execution.succeeded()))
        };
        let choose =
            || link::flags(&self.cache, compile_key(language, self.toolchain(language)?), works);
        self.known[&language.name].link.get_or_init(choose).clone()
    }

    fn run_sample(&self, language: &Language) -> Result<(), BuildError> {
        let Some(sample) = sample(language) else {
            return self.toolchain(language).map(drop);
        };
        let program = self.build_sources(&sample, &[], false)?;
        let bounds =
            Bounds::for_tool(Duration::from_secs(30), ByteSize::mib(1024), ByteSize::mib(1));
        let mut sandbox = self.executor.lease(&program.policy(ByteSize::mib(64)))?;
        let request = program.request(&sandbox, &[], bounds);
        let execution = sandbox.run(&request, &stream::empty()?, None)?;
        if execution.succeeded() {
            return Ok(());
        }
        Err(BuildError::Rejected(format!(
            "it {}\n{}",
            execution.ending(),
            visible_lines(&execution.stderr.bytes()).trim()
        )))
    }
}

fn users_command(words: &[OsString]) -> Result<Program, BuildError> {
    let name = words.first().map(|name| name.to_string_lossy()).unwrap_or_default();
    let executable = on_path(&name).ok_or_else(|| {
        BuildError::NotInstalled(format!(
            "`{name}` is not an executable file, or not on the PATH; for a source file, use -s"
        ))
    })?;
    Ok(Program {
        language: "command".to_owned(),
        command: std::iter::once(executable.into()).chain(words[1..].iter().cloned()).collect(),
        allows_children: true,
        is_users_command: true,
        ..Program::default()
    })
}

fn kind_name(kind: SourceKind<'_>) -> &str {
    match kind {
        SourceKind::In(language) => &language.name,
        SourceKind::Executable => "executable",
        SourceKind::Scripted => "script",
    }
}

fn compile_key(language: &Language, toolchain: &Toolchain) -> Key {
    toolchain.identity().with_debug(&(
        language.compile(),
        &language.settings.env,
        &toolchain.readable,
    ))
}

fn wants_header<'a>(sources: &Sources<'a>) -> Option<&'a Language> {
    let SourceKind::In(language) = sources.kind else { return None };
    let name = language.settings.precompile.as_ref().filter(|_| language.uses("{includes}"))?;
    header::is_included(name, &sources.files).then_some(language)
}

fn sample(language: &Language) -> Option<Sources<'_>> {
    let name = Path::new("Sample").with_extension(language.source_extensions.first()?);
    Some(Sources::single(language, name, language.settings.sample.clone()?.into_bytes()))
}

fn outcome(sources: &Sources<'_>, workspace: &Workspace<'_>) -> Record {
    if !workspace.execution.succeeded() {
        return Err(workspace.complaint());
    }
    match sources.kind {
        SourceKind::In(language) if language.uses("{class}") => {
            let classes = workspace
                .files()
                .into_iter()
                .filter(|name| name.extension().is_some_and(|ending| ending == "class"));
            let read = |name: PathBuf| {
                let mut bytes = Vec::new();
                workspace.open(&name).ok()?.read_to_end(&mut bytes).ok().map(|_| (name, bytes))
            };
            jvm::main_class(&sources.entry, classes.filter_map(read)).ok_or_else(|| {
                "no class has a `public static void main(String[])` method".to_owned()
            })
        }
        SourceKind::Scripted if workspace.open(&sources.entry).is_err() => {
            Err("the `build` script did not make a `run` file".to_owned())
        }
        _ => Ok(String::new()),
    }
}
