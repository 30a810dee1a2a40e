//! The tools of all languages together: which of them a program needs, what its build depends on,
//! and how it is compiled and started.

use std::path::{Path, PathBuf};

use super::allowance::Allowance;
use super::builder::Builder;
use super::compile::{self, Compiled, Stored};
use super::compiler::{Compiler, expand};
use super::error::BuildError;
use super::language::Language;
use super::libraries::{Libraries, stamp_of};
use super::recipe::Recipe;
use super::runnable::Program;
use super::sources::{SourceKind, Sources};
use super::toolchain::Toolchain;
use super::tools::Tools;
use super::{make, sanitizer, windows_format};
use crate::cache::Key;

/// How much of each source is kept for hints.
const SOURCE_KEPT: usize = 64 << 10;

impl Builder {
    pub fn toolchain(&self, language: &Language) -> Result<&Toolchain, BuildError> {
        let known = &self.known[&language.name];
        let find = || Toolchain::find(language, &self.languages, &self.cache, &self.executor);
        known.toolchain.get_or_init(find).as_ref().map_err(Clone::clone)
    }

    pub(super) fn tools<'a>(&'a self, language: &'a Language) -> Result<Tools<'a>, BuildError> {
        let (toolchain, known) = (self.toolchain(language)?, &self.known[&language.name]);
        Ok(Tools { language, toolchain, known, cache: &self.cache, executor: &self.executor })
    }

    /// The tools of those of the languages that are installed.
    fn installed(&self, names: &[&str]) -> Vec<Tools<'_>> {
        names.iter().filter_map(|name| self.tools(self.languages.named(name).ok()?).ok()).collect()
    }

    /// All the tools that `sources` may use. A script may call the usual ones, and a compiler that it names.
    fn tools_for<'a>(&'a self, sources: &Sources<'a>) -> Result<Vec<Tools<'a>>, BuildError> {
        Ok(match sources.kind {
            SourceKind::In(language) => vec![self.tools(language)?],
            SourceKind::Executable | SourceKind::Outputs => Vec::new(),
            SourceKind::Scripted => {
                let script = sources.files.get(Path::new("build")).map_or(&[][..], Vec::as_slice);
                let mut names = vec!["python", "cpp"];
                for (name, compiler) in [("rust", b"rustc"), ("java", b"javac")] {
                    if memchr::memmem::find(script, compiler).is_some() {
                        names.push(name);
                    }
                }
                self.installed(&names)
            }
        })
    }

    /// Compiles `sources`. `tries_others` says whether other standards may follow the first.
    pub(super) fn compile<'a>(
        &'a self,
        sources: &Sources<'a>,
        readable: &[PathBuf],
        tries_others: bool,
    ) -> Result<Compiled<'a>, BuildError> {
        let Some(language) = sources.language() else {
            let mut compiler = self.runtime(sources)?;
            compiler.readable.extend_from_slice(readable);
            return compile::run_script(&compiler, sources);
        };
        let tools = self.tools(language)?;
        if let Some(makefile) = make::makefile(sources) {
            return compile::run_make(
                tools,
                &self.installed(&["c", "cpp"]),
                sources,
                makefile,
                readable,
            );
        }
        let mut recipes = Recipe::all(language, sources);
        if !tries_others {
            recipes.truncate(1);
        }
        compile::compile(tools, sources, &recipes, readable)
    }

    /// The environment and the readable paths that `sources` build and run with.
    fn runtime<'a>(&'a self, sources: &Sources<'a>) -> Result<Compiler<'a>, BuildError> {
        let toolchain = Toolchain::union(self.tools_for(sources)?.iter().map(|own| own.toolchain));
        Ok(Compiler::new(&self.executor, sources.language(), &toolchain))
    }

    /// How to run the build of `sources` that is `stored`.
    pub(super) fn program(
        &self,
        sources: &Sources<'_>,
        stored: Stored,
    ) -> Result<Program, BuildError> {
        let Compiler { environment, readable, .. } = self.runtime(sources)?;
        let mut source_names: Vec<_> = sources.own_files().map(|(name, _)| name.clone()).collect();
        source_names.sort_by_key(|name| *name != sources.entry);
        let texts = sources.own_files().flat_map(|(_, text)| text.iter().take(SOURCE_KEPT));
        let mut program = Program {
            language: sources.language_name().to_owned(),
            standard: stored.record.standard,
            warnings: stored.record.warnings,
            environment,
            files: Some(stored.files),
            _unkept: stored.unkept,
            readable,
            allowance: Allowance::of(sources),
            options: sources.options.clone(),
            out_of_memory: vec!["std::bad_alloc".to_owned()],
            source_names,
            has_windows_format: windows_format::is_in(sources),
            source_text: texts.copied().collect(),
            ..Program::default()
        };
        let mut run = vec!["{dir}/{source}".to_owned()];
        if let Some(language) = sources.language() {
            let (recipe, settings) =
                (Recipe::new(language, &sources.options), language.settings.clone());
            run = self.toolchain(language)?.resolve(&recipe.run);
            if make::makefile(sources).is_some() {
                run = vec!["{dir}/main".to_owned()];
            }
            program.data_files = sources.data_files(language);
            program.allows_children = settings.children.unwrap_or_default();
            program.out_of_memory = settings.out_of_memory.unwrap_or(program.out_of_memory);
            program.thread_crash = settings.thread_crash.unwrap_or_default();
            program.missing = settings.missing.unwrap_or_default();
            (program.macros, program.is_sanitized) =
                (recipe.macros(language), recipe.is_sanitized());
        } else {
            let script = sources.files.get(&sources.entry);
            program.allows_children = script.is_none_or(|content| content.starts_with(b"#!"));
        }
        if program.is_sanitized {
            program
                .environment
                .extend(sanitizer::ENVIRONMENT.map(|(name, value)| (name.into(), value.into())));
        }
        let (entry, class) = (sources.entry.clone().into(), stored.record.class.into());
        program.command = expand(&run, &[("{source}", vec![entry]), ("{class}", vec![class])]);
        Ok(program)
    }

    /// A key of all that decides what the compiler makes of `sources`.
    pub(super) fn build_key(
        &self,
        sources: &Sources<'_>,
        readable: &[PathBuf],
    ) -> Result<Key, BuildError> {
        // What a compiler may read can decide whether a source compiles.
        let mut key = Key::new().with_data(&self.executor.wanted.hide_answers());
        key = readable.iter().fold(key, |key, path| key.with_path(path));
        for tools in self.tools_for(sources)? {
            let recipes = Recipe::all(tools.language, sources);
            key = key.with(tools.key(&recipes[0]).with_data(&recipes).hex());
        }
        // An interpreter meets its libraries only when the program runs.
        if sources.language().is_none_or(|language| !language.runs_from_source()) {
            key = self.with_libraries(key, sources, readable);
        }
        Ok(sources.key(key))
    }

    /// Adds the stamps of the installed libraries that `sources` may use, and of the granted paths.
    pub(super) fn with_libraries(
        &self,
        mut key: Key,
        sources: &Sources<'_>,
        readable: &[PathBuf],
    ) -> Key {
        let tools = self.tools_for(sources).unwrap_or_default();
        for Tools { known, toolchain, .. } in &tools {
            let libraries = known.libraries.get_or_init(|| Libraries::list(&toolchain.libraries));
            key = key.with(libraries.stamp_for(&sources.files));
        }
        for path in tools.iter().flat_map(|own| own.language.granted()).chain(readable) {
            key = key
                .with(self.granted.cell(path.display().to_string()).get_or_init(|| stamp_of(path)));
        }
        key
    }
}
