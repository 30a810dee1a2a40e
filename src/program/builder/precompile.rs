//! Deciding when a header is worth precompiling, and keeping track of it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Builder, compile_key};
use crate::cache::Kind;
use crate::program::compiler::Compiler;
use crate::program::sources::{SourceKind, Sources};
use crate::program::{BuildEnv, BuildError, Language, Origin, ProgramSource, header};

impl Builder {
    /// The languages whose header is worth precompiling for these programs.
    pub fn headers_wanted<'a>(
        &self,
        programs: impl ExactSizeIterator<Item = (&'a ProgramSource, &'a BuildEnv)>,
    ) -> Vec<&Language> {
        if programs.len() < header::SOURCES_THAT_PAY {
            return Vec::new();
        }
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for (source, build_env) in programs {
            let is_settled = |language: &Language| {
                language.settings.precompile.is_none()
                    || counts
                        .get(language.name.as_str())
                        .is_some_and(|count| *count >= header::SOURCES_THAT_PAY)
            };
            let known = match &source.origin {
                Origin::Bundle(bundle) => {
                    bundle.language().and_then(|name| self.languages.named(name).ok())
                }
                _ => source.path().and_then(|path| self.languages.by_extension(path)),
            };
            if !known.is_some_and(is_settled)
                && let Ok(sources) = self.sources(source, build_env)
                && let Some(language) = wants_header(&sources)
                && self
                    .build_key(&sources, &build_env.readable)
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

    /// For one who gets programs one at a time, and so cannot count them.
    #[cfg(feature = "cluster")]
    pub fn expect_more_like(&self, bundle: &crate::program::Bundle) {
        if let Some(language) = bundle.open(&self.languages).ok().as_ref().and_then(wants_header)
            && !self.known[&language.name]
                .is_header_begun
                .swap(true, std::sync::atomic::Ordering::Relaxed)
            && self.header(language).is_none()
        {
            let _ = self.precompile_header(language);
        }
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

    pub(super) fn header(&self, language: &Language) -> Option<&PathBuf> {
        let known = &self.known[&language.name];
        let find =
            || header::find(&self.cache, &compile_key(language, self.toolchain(language).ok()?));
        known.new_header.get().or_else(|| known.stored_header.get_or_init(find).as_ref())
    }
}

pub(super) fn wants_header<'a>(sources: &Sources<'a>) -> Option<&'a Language> {
    let SourceKind::In(language) = sources.kind else { return None };
    let name = language.settings.precompile.as_ref().filter(|_| language.uses("{includes}"))?;
    header::is_included(name, &sources.files).then_some(language)
}
