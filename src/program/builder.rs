//! Building programs through the cache. A compile error is reported only once the toolchain
//! is known to work, so that a broken machine is never held against a submission.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::build_env::BuildEnv;
use super::bundle::Bundle;
use super::compile::{Compiled, Stored};
use super::error::BuildError;
use super::gather::gather;
use super::health::{self, Symptom};
use super::language::Languages;
use super::origin::{Origin, ProgramSource};
use super::recipe::Recipe;
use super::runnable::Program;
use super::sources::{SourceKind, Sources};
use super::tools::{Known, OnceMap};
use super::{attempts, windows_format};
use crate::cache::{Cache, CacheKind, Key};
use crate::config::BuildOptions;
use crate::exec::{Execution, Executor};

const DEBUG_FLAGS: [(&str, &str); 3] = [
    ("c", "-g -Wall -Wextra -Wno-error"),
    ("cpp", "-g -Wall -Wextra -Wno-error"),
    ("rust", "-g -Cstrip=none"),
];

pub struct Builder {
    pub languages: Languages,
    pub cache: Cache,
    pub(super) executor: Arc<Executor>,
    /// What has been found out about each language, by its name.
    pub(super) known: BTreeMap<String, Known>,
    /// The stamps of what the user has let programs read, by path.
    pub(super) granted: OnceMap<String>,
    /// By a key of the language and the options: what went wrong with the sample, if anything.
    samples: OnceMap<Result<Option<Symptom>, BuildError>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// To find out whether the toolchain works.
    Sample,
    Jury,
    Submission,
}

impl Builder {
    pub fn new(languages: Languages, cache: Cache, executor: Arc<Executor>) -> Self {
        let known =
            languages.all().iter().map(|language| (language.name.clone(), Known::default()));
        Self {
            known: known.collect(),
            granted: OnceMap::default(),
            languages,
            cache,
            executor,
            samples: OnceMap::default(),
        }
    }

    pub fn build(&self, source: &ProgramSource, env: &BuildEnv) -> Result<Program, BuildError> {
        let readable = absolute(&env.readable);
        let mut program = match &source.origin {
            Origin::Builtin(solver) => Program::builtin(&self.executor.own_binary, solver),
            Origin::Command(words) => Program::users_command(words)?,
            Origin::Path(_) | Origin::Bundle(_) => {
                let purpose = if source.is_jurys { Purpose::Jury } else { Purpose::Submission };
                let build = |sources: &Sources<'_>| self.build_sources(sources, &readable, purpose);
                match self.sources(source, env)? {
                    Sources { kind: SourceKind::Outputs, files, .. } => Program::of_outputs(files),
                    sources => attempts::build(sources, &self.languages, build)?,
                }
            }
        };
        if let Origin::Bundle(bundle) = &source.origin {
            program.allowance = bundle.allowance;
        }
        program.readable.extend(readable);
        Ok(program)
    }

    /// Builds the program with the usual warnings on, and with what a debugger needs. It is never
    /// the build that is judged, since a problem's `-Werror` would then change the verdict.
    pub fn build_to_debug(
        &self,
        source: &ProgramSource,
        env: &BuildEnv,
    ) -> Result<Program, BuildError> {
        let mut env = env.clone();
        for (language, flags) in DEBUG_FLAGS {
            let own = env.options.flags.entry(language.to_owned()).or_default();
            own.extend(flags.split(' ').map(str::to_owned));
        }
        self.build(source, &env)
    }

    /// A hash that changes whenever the program or a library that it uses would. It costs no
    /// build. `None` if the program cannot be built.
    pub fn fingerprint(&self, source: &ProgramSource, env: &BuildEnv) -> Option<String> {
        let allowance = match &source.origin {
            Origin::Builtin(solver) => return Some(Key::new().with(solver).hex()),
            Origin::Bundle(bundle) => Some(bundle.allowance),
            _ => None,
        };
        let (sources, readable) = (self.sources(source, env).ok()?, absolute(&env.readable));
        if let SourceKind::Outputs = sources.kind {
            return Some(Key::new().with_data(&sources.files).hex());
        }
        let settings = sources.language().map(|language| &language.settings);
        let key = self.build_key(&sources, &readable).ok()?.with_data(&(settings, allowance));
        Some(self.with_libraries(key, &sources, &readable).hex())
    }

    pub fn bundle(&self, source: &ProgramSource, env: &BuildEnv) -> Result<Bundle, BuildError> {
        self.sources(source, env).map(Bundle::new)
    }

    /// What to call a program's language when it could not be built.
    pub fn language_name(&self, source: &ProgramSource, env: &BuildEnv) -> String {
        self.sources(source, env).map_or("unknown", |sources| sources.language_name()).to_owned()
    }

    /// Whether the program uses `%I64d`, which only Windows knows. It costs no build.
    pub fn has_windows_format(&self, source: &ProgramSource, env: &BuildEnv) -> bool {
        self.sources(source, env).is_ok_and(|sources| windows_format::is_in(&sources))
    }

    /// The first of the program's sources whose encoding is not known. It costs no build.
    pub fn undecoded_source(&self, source: &ProgramSource, env: &BuildEnv) -> Option<PathBuf> {
        let (decoding, sources) = (env.decoding.as_ref()?, self.sources(source, env).ok()?);
        let language = sources.language()?;
        let mut code = sources
            .own_files()
            .filter(|(name, _)| language.owns(name) || language.has_header(name));
        code.find(|(_, text)| decoding.is_undecoded(text)).map(|(name, _)| name.clone())
    }

    /// Fails unless a program that does nothing builds and runs in this language, confined.
    pub fn check_health(&self, language: &str) -> Result<(), BuildError> {
        self.check_sample(language, &BuildOptions::default(), None)
    }

    /// Fails if the toolchain, and not `program`, is to blame for a runtime error.
    pub fn check_crash(&self, program: &Program, execution: &Execution) -> Result<(), BuildError> {
        let own = Symptom::of_run(execution).in_sample(program.source_names.first());
        self.check_sample(&program.language, &program.options, Some(own))
    }

    /// Fails if a wrong output starts with what the runtime of a user's language prints by itself.
    pub fn check_output(&self, program: &Program, start: &[u8]) -> Result<(), BuildError> {
        if !self.languages.named(&program.language).is_ok_and(|language| language.is_users) {
            return Ok(());
        }
        let own = Symptom::Printed(start.to_owned());
        self.check_sample(&program.language, &program.options, Some(own))
    }

    /// Notes that a program will soon be built. A header that enough programs begin with is then
    /// precompiled for the first of them, and not only once several have been built without it.
    pub fn expect(&self, source: &ProgramSource, env: &BuildEnv) {
        if let Ok(sources) = self.sources(source, env)
            && let Some(language) = sources.language()
            && language.settings.precompile.is_some()
            && let Ok(key) = self.build_key(&sources, &absolute(&env.readable))
            && !self.cache.has(CacheKind::Build, &key)
            && let Ok(tools) = self.tools(language)
        {
            tools.expect(&sources, &Recipe::new(language, &sources.options));
        }
    }

    fn sources(&self, source: &ProgramSource, env: &BuildEnv) -> Result<Sources<'_>, BuildError> {
        match &source.origin {
            Origin::Path(path) => gather(path, source, env, &self.languages),
            Origin::Bundle(bundle) => bundle.open(&self.languages),
            _ => Err(BuildError::Failed(format!("{} has no source files", source.name))),
        }
    }

    fn build_sources(
        &self,
        sources: &Sources<'_>,
        readable: &[PathBuf],
        purpose: Purpose,
    ) -> Result<Program, BuildError> {
        let key = self.build_key(sources, readable)?;
        if let Some(entry) = self.cache.load(CacheKind::Build, &key) {
            return self.program(
                sources,
                Stored { files: entry.files, record: entry.record, unkept: None },
            );
        }
        let verdict_key = Key::for_verdict().with(key.hex()).with_path(&sources.entry);
        if let Some(entry) = self.cache.load(CacheKind::Build, &verdict_key) {
            return Err(BuildError::Rejected(entry.record));
        }
        let product = match self.compile(sources, readable, purpose != Purpose::Sample)? {
            Compiled::Built(product) => product,
            Compiled::Rejected { rejection, .. } if purpose == Purpose::Sample => {
                return Err(BuildError::Rejected(rejection));
            }
            Compiled::Rejected { rejection, is_lasting } => {
                let own =
                    Symptom::NotBuilt(rejection.output.clone()).in_sample(Some(&sources.entry));
                self.check_sample(sources.language_name(), &sources.options, Some(own))?;
                // Without a sample, nothing shows that the toolchain works.
                if is_lasting && sources.language().is_some_and(|own| own.settings.sample.is_some())
                {
                    self.cache.save(CacheKind::Build, &verdict_key, &rejection, |_| Ok(()))?;
                }
                return Err(BuildError::Rejected(rejection));
            }
        };
        let fill = |folder: &Path| product.write(sources, folder);
        // A large class would fill the disk before anything could be removed.
        let (files, unkept) = if purpose == Purpose::Submission && self.cache.has_grown_much() {
            self.cache.draft(fill).map(|(draft, files)| (files, Some(draft)))?
        } else {
            (self.cache.save(CacheKind::Build, &key, &product.record, fill)?, None)
        };
        self.program(sources, Stored { files, record: product.record.clone(), unkept })
    }

    /// Fails if the language's sample shows that the machine is to blame for `own`.
    fn check_sample(
        &self,
        language: &str,
        options: &BuildOptions,
        own: Option<Symptom>,
    ) -> Result<(), BuildError> {
        let Ok(language) = self.languages.named(language) else { return Ok(()) };
        let examine = || {
            let text = language.settings.sample.as_deref().unwrap_or_default();
            let sample = Sources { options: options.clone(), ..Sources::sample(language, text) };
            health::examine(&self.executor, self.build_sources(&sample, &[], Purpose::Sample))
        };
        let cell = self.samples.cell(Key::new().with_data(&(&language.name, options)).hex());
        match cell.get_or_init(examine).clone()? {
            Some(sample) => health::blame(language, options, &sample, own.as_ref()),
            None => Ok(()),
        }
    }
}

fn absolute(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().filter_map(|path| std::path::absolute(path).ok()).collect()
}

/// Hashes a program's source and the local files that it names. It needs no toolchain.
pub fn digest_of_sources(
    source: &ProgramSource,
    env: &BuildEnv,
    languages: &Languages,
) -> Option<String> {
    Some(Key::new().with_data(&gather(source.path()?, source, env, languages).ok()?.files).hex())
}
