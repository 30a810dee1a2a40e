//! One language's tools on this machine, with all that is found out about them once: the flags
//! that work, the precompiled headers, and the compiler's own cache.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::compiler::{Compiler, Workspace, as_argument, expand};
use super::error::BuildError;
use super::files::LIBRARY_FOLDER;
use super::header::{self, Demand, Header, Prefix};
use super::language::{Language, words};
use super::libraries::Libraries;
use super::recipe::Recipe;
use super::sources::Sources;
use super::toolchain::Toolchain;
use super::{jvm, link};
use crate::cache::{Cache, CacheKind, Key};
use crate::config::BuildOptions;
use crate::exec::Executor;

/// What is known about a language. Each part is found out when it is first needed.
#[derive(Default)]
pub struct Known {
    pub toolchain: OnceLock<Result<Toolchain, BuildError>>,
    pub libraries: OnceLock<Libraries>,
    link: OnceLock<Result<Vec<OsString>, BuildError>>,
    takes_optional_flags: OnceLock<Result<bool, BuildError>>,
    seed: OnceLock<Result<Option<PathBuf>, BuildError>>,
    builds: AtomicUsize,
    /// By the key of a recipe.
    demand: OnceMap<Mutex<Demand>>,
    /// By each one's key: a precompiled header, once the cache has checked it.
    headers: OnceMap<Option<Header>>,
}

/// A value for each name, which one thread works out while the others wait for it.
pub struct OnceMap<T>(Mutex<HashMap<String, Arc<OnceLock<T>>>>);

impl<T> Default for OnceMap<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> OnceMap<T> {
    pub fn cell(&self, name: String) -> Arc<OnceLock<T>> {
        Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_default())
    }
}

#[derive(Clone, Copy)]
pub struct Tools<'a> {
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub known: &'a Known,
    pub cache: &'a Cache,
    pub executor: &'a Executor,
}

impl<'a> Tools<'a> {
    pub fn compiler(self) -> Compiler<'a> {
        Compiler::new(self.executor, Some(self.language), self.toolchain)
    }

    /// A key of all that decides what `recipe` makes of a source.
    pub fn key(self, recipe: &Recipe) -> Key {
        let settings = &self.language.settings;
        self.toolchain.identity().with_data(&(recipe, &settings.env, &settings.optional_flags))
    }

    /// Compiles `sources`, and returns the build folder with the command that ran in it.
    pub fn compile(
        self,
        sources: &Sources<'_>,
        recipe: &Recipe,
        readable: &[PathBuf],
        header: Option<&Header>,
    ) -> Result<(Workspace<'a>, Vec<OsString>), BuildError> {
        let mut compiler = Compiler { seed: self.seed()?, ..self.compiler() };
        compiler.readable.extend(readable.iter().chain(header.map(|own| &own.folder)).cloned());
        let is_dynamic = recipe.is_sanitized() || recipe.links_a_library();
        let link = if is_dynamic { Vec::new() } else { self.link_flags()? };
        let mut flags = self.optional_flags()?.to_vec();
        if self.is_javac() && compiler.seed.is_some() {
            flags.extend(jvm::READ_ARCHIVE.map(str::to_owned));
        }
        let run = |link: Vec<OsString>| {
            let mut command = self.filled(&recipe.compile(&flags), sources, link);
            command.extend(header.into_iter().flat_map(|header| header.flags.clone()));
            Ok::<_, BuildError>((compiler.run(command.clone(), &sources.files)?, command))
        };
        let (workspace, command) = run(link.clone())?;
        if !link::may_clash(&link, &workspace) {
            return Ok((workspace, command));
        }
        drop(workspace);
        run(Vec::new())
    }

    /// The language's `optional_flags`, if this compiler takes them without a warning.
    pub fn optional_flags(self) -> Result<&'a [String], BuildError> {
        let flags = words(&self.language.settings.optional_flags);
        let find = || {
            let key = self.key(&self.plain_recipe()).with("optional_flags");
            if let Some(entry) = self.cache.load(CacheKind::Toolchain, &key) {
                return Ok(entry.record);
            }
            let said = |flags| -> Result<Option<u64>, BuildError> {
                let sample = self.language.settings.sample.as_deref().unwrap_or_default();
                let execution = self.compile_text(sample, flags, Vec::new())?.execution.clone();
                Ok(execution.succeeded().then_some(execution.stderr.total))
            };
            let with_flags = said(flags)?;
            let works = with_flags == Some(0) || (with_flags.is_some() && with_flags <= said(&[])?);
            // A flag that is refused outright may need only an install, so it is tried again.
            if with_flags.is_some() {
                self.cache.save(CacheKind::Toolchain, &key, &works, |_| Ok(()))?;
            }
            Ok(works)
        };
        let works =
            !flags.is_empty() && self.known.takes_optional_flags.get_or_init(find).clone()?;
        Ok(if works { flags } else { &[] })
    }

    /// Notes that `sources` will be built, so that a header that they share is made in time.
    pub fn expect(self, sources: &Sources<'_>, recipe: &Recipe) {
        self.with_demand(recipe, |demand| demand.count(sources, &self.prefixes(sources)));
    }

    /// The longest precompiled header that `sources` begin with. One is made first if
    /// that pays, and other builds meanwhile do without it.
    pub fn header(self, sources: &Sources<'_>, recipe: &Recipe) -> Option<Header> {
        let prefixes = self.prefixes(sources);
        // A sandbox's own user cannot enter the cache.
        if prefixes.is_empty() || self.executor.tier().layers.own_user {
            return None;
        }
        let key = |prefix: &Prefix| self.key(recipe).with(&prefix.text);
        let is_stored = |prefix: &Prefix| self.cache.has(CacheKind::Header, &key(prefix));
        let claimed = self.with_demand(recipe, |demand| {
            demand.count(sources, &prefixes);
            demand.claim(&prefixes, is_stored)
        });
        if let Some(prefix) = claimed
            && !self.cache.has_grown_much()
        {
            let command = self.toolchain.resolve(&recipe.compile(self.optional_flags().ok()?));
            // Without the header, builds are only slower.
            header::make(self.cache, &key(prefix), &self.compiler(), &command, prefix).ok()?;
        }
        let longest = prefixes.iter().rfind(|prefix| is_stored(prefix))?;
        let key = key(longest);
        let load = || header::load(self.cache, &key, longest);
        self.known.headers.cell(key.hex()).get_or_init(load).clone()
    }

    fn prefixes(self, sources: &Sources<'_>) -> Vec<Prefix> {
        match &self.language.settings.precompile {
            Some(largest) if self.language.uses("{includes}") => header::prefixes(sources, largest),
            _ => Vec::new(),
        }
    }

    fn with_demand<T>(self, recipe: &Recipe, work: impl FnOnce(&mut Demand) -> T) -> T {
        let cell = self.known.demand.cell(self.key(recipe).hex());
        work(&mut cell.get_or_init(Mutex::default).lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn is_javac(self) -> bool {
        self.language.compile().first().is_some_and(|tool| tool == "javac")
    }

    fn filled(
        self,
        command: &[String],
        sources: &Sources<'_>,
        link: Vec<OsString>,
    ) -> Vec<OsString> {
        let lists = [
            ("{sources}", sources.units.iter().map(|unit| as_argument(unit)).collect()),
            ("{source}", vec![as_argument(&sources.entry)]),
            ("{includes}", vec!["-I".into(), LIBRARY_FOLDER.into()]),
            ("{link}", link),
            ("{dir}", vec![".".into()]),
        ];
        expand(&self.toolchain.resolve(command), &lists)
    }

    fn plain_recipe(self) -> Recipe {
        Recipe::new(self.language, &BuildOptions::default())
    }

    /// Compiles `text` with the language's own command, and `flags` added.
    fn compile_text(
        self,
        text: &str,
        flags: &[String],
        link: Vec<OsString>,
    ) -> Result<Workspace<'a>, BuildError> {
        let sample = Sources::sample(self.language, text);
        let command = self.filled(&self.plain_recipe().compile(flags), &sample, link);
        self.compiler().run(command, &sample.files)
    }

    fn links_sample(self, link: &[OsString]) -> Result<bool, BuildError> {
        let Some(sample) = &self.language.settings.sample else { return Ok(false) };
        let workspace = self.compile_text(sample, &[], link.to_vec())?;
        Ok(workspace.execution.succeeded() && !link::may_clash(link, &workspace))
    }

    fn link_flags(self) -> Result<Vec<OsString>, BuildError> {
        if !self.language.uses("{link}") {
            return Ok(Vec::new());
        }
        let works = |flags: &[OsString]| self.links_sample(flags);
        let choose = || link::flags(self.cache, self.key(&self.plain_recipe()), works);
        self.known.link.get_or_init(choose).clone()
    }

    /// The compiler's cache as the language's `warm_up` leaves it. Each build gets a copy, so that
    /// no submission can change what another is linked with.
    fn seed(self) -> Result<Option<PathBuf>, BuildError> {
        let (text, flags) = match &self.language.settings.warm_up {
            Some(text) => (text.as_str(), Vec::new()),
            None if self.is_javac() => (jvm::WARM_UP, jvm::WRITE_ARCHIVE.map(str::to_owned).into()),
            None => return Ok(None),
        };
        let key = self.key(&self.plain_recipe()).with(text);
        // An archive does not pay for a build or two, nor is it worth waiting for.
        if self.is_javac()
            && self.known.builds.fetch_add(1, Ordering::Relaxed) != jvm::BUILDS_BEFORE_ARCHIVE
            && !self.cache.has(CacheKind::Header, &key)
        {
            return Ok(None);
        }
        let make = || {
            if let Some(entry) = self.cache.load::<()>(CacheKind::Header, &key) {
                return Ok(Some(entry.files));
            }
            let workspace = self.compile_text(text, &flags, Vec::new())?;
            if !workspace.execution.succeeded() {
                return Ok(None);
            }
            let fill = |folder: &Path| {
                let names = workspace.cached_files();
                names.iter().try_for_each(|name| workspace.copy_out(name, &folder.join(name)))
            };
            Ok(Some(self.cache.save(CacheKind::Header, &key, &(), fill)?))
        };
        self.known.seed.get_or_init(make).clone()
    }
}
