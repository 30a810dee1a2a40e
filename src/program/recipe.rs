//! A language's commands with a problem's standard, macros and flags worked in, and the order in
//! which standards are tried.

use serde::{Deserialize, Serialize};

use super::language::{Language, pattern, words};
use super::sources::Sources;
use crate::config::{BuildOptions, Define, Standard};

const USUAL_MACRO: &str = "ONLINE_JUDGE";

/// The standard that built a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UsedStandard {
    pub name: String,
    /// Whether the source failed under the standard that was tried first.
    pub is_fallback: bool,
}

#[derive(Clone, Serialize)]
pub struct Recipe {
    /// The language's own command; empty if nothing is compiled.
    base: Vec<String>,
    /// The flags that the problem's settings add to it.
    pub added: Vec<String>,
    pub run: Vec<String>,
    /// `None` if the language has no standards, or the user's own words choose one.
    pub standard: Option<Standard>,
    /// Whether flags may follow the sources, as a C compiler's libraries must.
    adds_at_end: bool,
}

impl Recipe {
    /// The first recipe to try, unless a source's own name or text asks for another.
    pub fn new(language: &Language, options: &BuildOptions) -> Self {
        let usual = language.settings.standards.iter().flatten().next();
        let mut recipe = Self {
            base: language.compile().to_vec(),
            added: Vec::new(),
            run: language.run().to_vec(),
            standard: usual.filter(|_| !language.has_users_compile).cloned(),
            adds_at_end: language.is_c_or_cpp(),
        };
        if let Some(defines) = &options.defines {
            recipe.define(language, defines);
        }
        if options.sanitize {
            recipe.added.extend_from_slice(words(&language.settings.sanitize));
        }
        recipe.added.extend(options.flags.get(&language.name).into_iter().flatten().cloned());
        if let Some(stated) = of_language(&options.standards, language) {
            recipe.under(language, stated)
        } else if recipe.has_users_standard(language) {
            Self { standard: None, ..recipe }
        } else if let Some(preferred) = of_language(&options.preferred, language) {
            recipe.under(language, preferred)
        } else {
            recipe
        }
    }

    /// The recipes to try on `sources`, in order. There is one only where a standard is stated.
    pub fn all(language: &Language, sources: &Sources<'_>) -> Vec<Self> {
        let mut first = Self::new(language, &sources.options);
        if is_standard_stated(language, &sources.options) {
            return vec![first];
        }
        if let Some(implied) = implied_standard(language, sources) {
            first = first.under(language, implied);
        }
        let standards = language.settings.standards.iter().flatten();
        let others = standards.filter(|standard| first.standard.as_ref() != Some(standard));
        let mut all: Vec<Self> = others.map(|other| first.clone().under(language, other)).collect();
        all.insert(0, first);
        all
    }

    /// The compile command, with `more` before the problem's own flags.
    pub fn compile(&self, more: &[String]) -> Vec<String> {
        let mut command = self.base.clone();
        let sources = command.iter().position(|word| word.contains("{source"));
        let at = sources.filter(|_| !self.adds_at_end).unwrap_or(command.len());
        if !command.is_empty() {
            command.splice(at..at, more.iter().chain(&self.added).cloned());
        }
        command
    }

    pub fn is_sanitized(&self) -> bool {
        self.base.iter().chain(&self.added).any(|word| word.starts_with("-fsanitize="))
    }

    /// Whether the problem's flags name a library, which may not be there to link statically.
    pub fn links_a_library(&self) -> bool {
        self.added.iter().any(|word| word.starts_with("-l") && word != "-lm")
    }

    /// The names of the macros that the compile command defines.
    pub fn macros(&self, language: &Language) -> Vec<String> {
        let flag =
            language.settings.define_flags.as_ref().and_then(|[bare, _]| bare.split('{').next());
        let name = |word: &String| Some(word.strip_prefix(flag?)?.split('=').next()?.to_owned());
        self.base.iter().chain(&self.added).filter_map(name).collect()
    }

    fn under(mut self, language: &Language, standard: &Standard) -> Self {
        if let Some(flag) = &language.settings.standard_flag {
            self.base.retain(|word| !names_standard(language, word));
            self.added.retain(|word| !names_standard(language, word));
            self.added.push(format!("{flag}{}", standard.portable_name()));
            self.standard = Some(standard.clone());
        }
        self
    }

    /// Puts `defines` in place of the usual macro, in whichever command has that.
    fn define(&mut self, language: &Language, defines: &[Define]) {
        let Some([bare, valued]) = &language.settings.define_flags else { return };
        let word = |text: &str| match text.split_once('=') {
            Some((name, value)) => valued.replace("{name}", name).replace("{value}", value),
            None => bare.replace("{name}", text),
        };
        let (usual, own) = (word(USUAL_MACRO), defines.iter().map(|define| word(&define.0)));
        if let Some(at) = self.run.iter().position(|word| *word == usual) {
            self.run.splice(at..=at, own);
        } else if !language.uses("{class}") {
            self.base.retain(|word| *word != usual);
            self.added.extend(own);
        }
    }

    fn has_users_standard(&self, language: &Language) -> bool {
        let own = if language.has_users_compile { &self.base[..] } else { &[] };
        own.iter().chain(&self.added).any(|word| names_standard(language, word))
    }
}

/// Whether the user has said which standard holds: by its key, in `flags`, or in `compile`.
pub fn is_standard_stated(language: &Language, options: &BuildOptions) -> bool {
    let plain = BuildOptions { flags: options.flags.clone(), ..BuildOptions::default() };
    of_language(&options.standards, language).is_some()
        || Recipe::new(language, &plain).has_users_standard(language)
}

fn names_standard(language: &Language, word: &str) -> bool {
    let flag = language.settings.standard_flag.as_ref();
    flag.is_some_and(|flag| word.starts_with(flag) || word == "-ansi")
}

fn of_language<'a>(standards: &'a [Standard], language: &Language) -> Option<&'a Standard> {
    standards.iter().find(|standard| standard.language() == language.family())
}

fn implied_standard<'a>(language: &'a Language, sources: &Sources<'_>) -> Option<&'a Standard> {
    let rule = language.settings.implied_standard.as_ref()?;
    let sign = pattern(&rule.pattern).ok()?;
    let fits = sign.is_match(sources.entry.as_os_str().as_encoded_bytes())
        || sign.is_match(sources.files.get(&sources.entry)?);
    fits.then_some(&rule.standard)
}
