//! Building programs through the cache. A compile error is reported only once the toolchain
//! is known to work, so that a broken machine is never held against a submission.

mod compile;
mod precompile;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::compiler::{Compiler, expand};
use super::imports::LIBRARY_FOLDER;
use super::sources::{SourceKind, Sources};
use super::toolchain::{Toolchain, on_path};
use super::{
    Allowance, BuildEnv, BuildError, Bundle, Language, Languages, Origin, Program, ProgramSource,
};
use crate::cache::{Cache, Key, Kind};
use crate::exec::{Bounds, Executor, stream};
use crate::text::wording::visible_lines;
use crate::units::limits::ByteSize;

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
    /// A hash of the listing of what the user has let its programs read.
    granted: OnceLock<String>,
    stored_header: OnceLock<Option<PathBuf>>,
    new_header: OnceLock<PathBuf>,
    #[cfg(feature = "cluster")]
    is_header_begun: std::sync::atomic::AtomicBool,
}

/// The main class, if the language has one; or the compiler's complaint.
type Record = Result<String, String>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// To find out whether the toolchain works.
    Sample,
    JudgeTools,
    Submission,
}

struct Built {
    files: PathBuf,
    record: Record,
    unkept: Option<tempfile::TempDir>,
}

impl Builder {
    pub fn new(languages: Languages, cache: Cache, executor: Arc<Executor>) -> Self {
        let known = languages
            .all()
            .iter()
            .map(|language| (language.name.clone(), Known::default()))
            .collect();
        Self { languages, cache, executor, known }
    }

    pub fn build(
        &self,
        source: &ProgramSource,
        build_env: &BuildEnv,
    ) -> Result<Program, BuildError> {
        let mut program = match &source.origin {
            Origin::Builtin(solver) => self.builtin(solver),
            Origin::Command(words) => users_command(words)?,
            Origin::Path(_) | Origin::Bundle(_) => {
                let purpose =
                    if source.is_jurys { Purpose::JudgeTools } else { Purpose::Submission };
                self.build_sources(&self.sources(source, build_env)?, &build_env.readable, purpose)?
            }
        };
        if let Origin::Bundle(bundle) = &source.origin {
            program.allowance = bundle.allowance;
        }
        program
            .readable
            .extend(build_env.readable.iter().filter_map(|path| std::path::absolute(path).ok()));
        Ok(program)
    }

    /// Changes whenever the program would, and costs no build. `None` if it cannot be built.
    pub fn fingerprint(&self, source: &ProgramSource, build_env: &BuildEnv) -> Option<String> {
        if let Origin::Builtin(solver) = &source.origin {
            return Some(Key::new().with(solver).hex());
        }
        let sources = self.sources(source, build_env).ok()?;
        let settings = self
            .tools_for(&sources)
            .ok()?
            .0
            .map(|language| (&language.settings, self.granted(language)));
        let allowance =
            if let Origin::Bundle(bundle) = &source.origin { Some(bundle.allowance) } else { None };
        Some(
            self.build_key(&sources, &build_env.readable)
                .ok()?
                .with_debug(&(settings, allowance))
                .hex(),
        )
    }

    pub fn bundle(
        &self,
        source: &ProgramSource,
        build_env: &BuildEnv,
    ) -> Result<Bundle, BuildError> {
        self.sources(source, build_env).map(Bundle::new)
    }

    /// What to call the recipe's language when it could not be built.
    pub fn language_name(&self, source: &ProgramSource, build_env: &BuildEnv) -> String {
        self.sources(source, build_env)
            .map_or("unknown", |sources| kind_name(sources.kind))
            .to_owned()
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

    fn sources(
        &self,
        source: &ProgramSource,
        build_env: &BuildEnv,
    ) -> Result<Sources<'_>, BuildError> {
        match &source.origin {
            Origin::Path(path) => Sources::gather(path, source, build_env, &self.languages),
            Origin::Bundle(bundle) => bundle.open(&self.languages),
            _ => Err(BuildError::Failed(format!("{} has no source files", source.name))),
        }
    }

    /// A folder that is too large to list is taken for an installation, which stays as it is.
    fn granted(&self, language: &Language) -> &str {
        let add = |key: Key, path: &PathBuf| key.clone().with_listing(path).unwrap_or(key);
        self.known[&language.name]
            .granted
            .get_or_init(|| language.granted().fold(Key::new(), add).hex())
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
        purpose: Purpose,
    ) -> Result<Program, BuildError> {
        let key = self.build_key(sources, readable)?;
        let Built { files, record, unkept } = match self.cache.load::<Record>(Kind::Build, &key) {
            Some(entry) => Built { files: entry.files, record: entry.record, unkept: None },
            None => self.compile_and_store(sources, readable, &key, purpose)?,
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
            && sources.files.get(&sources.entry).is_none_or(|content| content.starts_with(b"#!"));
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
            _unkept: unkept,
            readable,
            allows_children: settings.children.unwrap_or(is_script),
            is_users_command: false,
            allowance: language.map(Allowance::of).unwrap_or_default(),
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

    fn run_sample(&self, language: &Language) -> Result<(), BuildError> {
        let Some(sample) = sample(language) else {
            return self.toolchain(language).map(drop);
        };
        let program = self.build_sources(&sample, &[], Purpose::Sample)?;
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

fn sample(language: &Language) -> Option<Sources<'_>> {
    let name = Path::new("Sample").with_extension(language.source_extensions.first()?);
    Some(Sources::single(language, name, language.settings.sample.clone()?.into_bytes()))
}
