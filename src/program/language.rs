//! The table of languages: the built-in ones with the user's laid over them,
//! and which of them a file is written in.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use regex::bytes::{Regex, RegexBuilder};

use crate::config::{
    CommandLine, Config, ImportRule, LanguageSettings, Reach, Settings, SettingsError,
};
use crate::text::wording::{few, nearest};

#[rustfmt::skip]
const PLACEHOLDERS: [&str; 10] = [
    "{source}", "{sources}", "{includes}", "{link}", "{dir}", "{class}", "{memory_mb}", "{stack_kb}",
    "{heap_mb}", "{spare_mb}",
];
pub(super) const TIME_FACTORS: std::ops::RangeInclusive<f64> = 0.01..=100.0;

type Table = BTreeMap<String, LanguageSettings>;

pub struct Language {
    pub name: String,
    pub settings: LanguageSettings,
    /// Its own extensions and, if it is a dialect chosen by `#!`, those of the language it is like.
    pub source_extensions: Vec<String>,
    /// Whether the user's settings gave it a `compile` command.
    pub has_users_compile: bool,
    /// Whether they gave it its `home` command, and its `libraries` command.
    pub has_users_home: bool,
    pub has_users_libraries: bool,
    /// Whether the user's settings added or changed it.
    pub is_users: bool,
}

pub struct Languages {
    /// The user's come first, so that theirs wins an extension that two claim.
    all: Vec<Language>,
    /// What the user's settings may name.
    pub(super) reach: Reach,
    /// Where tools are asked about themselves. A submission could choose the tool by a file of its own.
    pub(super) probe_folder: PathBuf,
}

impl Languages {
    pub fn new(config: &Config) -> Result<Self, SettingsError> {
        let built_in = parse(include_str!("languages.toml"));
        let names: Vec<String> = built_in.keys().cloned().collect();
        let (reach, probe_folder) = (config.reach.clone(), config.scope.own_folder());
        let languages = Self { reach, probe_folder, ..Self::merge(built_in, &config.languages) };
        for language in languages.all.iter().filter(|own| own.is_users) {
            let (table, reach) = (format!("languages.{}", language.name), &languages.reach);
            check(&language.settings, &names).map_err(|fault| {
                SettingsError::at_key(
                    &reach.file,
                    &reach.text,
                    &table,
                    format!("[{table}] {fault}"),
                )
            })?;
            let tools = language.tools().filter(|tool| tool.contains('/')).map(Path::new);
            let mut paths = tools.chain(language.granted().map(PathBuf::as_path));
            paths.try_for_each(|path| reach.admit(&table, path))?;
        }
        Ok(languages)
    }

    /// Whether `command` is one by which a built-in language asks its own tool about itself.
    pub(super) fn is_built_in_probe(command: &[String]) -> bool {
        static PROBES: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
            let built_in = Languages::merge(parse(include_str!("languages.toml")), &Table::new());
            let of = |language: &Language| {
                let LanguageSettings { home, libraries, version, .. } = &language.settings;
                [home, libraries, version].map(|probe| language.with_own_tool(probe))
            };
            built_in.all.iter().flat_map(of).collect()
        });
        PROBES.iter().any(|probe| probe == command)
    }

    fn merge(written: Table, users: &Table) -> Self {
        let built_in: Table =
            written.iter().map(|(name, own)| (name.clone(), inherit(own, &written))).collect();
        let mut table = built_in.clone();
        for (name, settings) in users {
            let base = built_in.get(name).cloned().unwrap_or_default();
            table.insert(name.clone(), inherit(settings, &built_in).or(&base));
        }
        let language = |(name, settings): (String, LanguageSettings)| {
            let is_dialect = settings.shebang.is_some() || settings.extensions.is_none();
            let base =
                settings.like.as_ref().filter(|_| is_dialect).and_then(|like| built_in.get(like));
            let lists = [Some(&settings), base]
                .into_iter()
                .flatten()
                .filter_map(|own| own.extensions.clone());
            Language {
                has_users_compile: users.get(&name).is_some_and(|own| own.compile.is_some()),
                has_users_home: users.get(&name).is_some_and(|own| own.home.is_some()),
                has_users_libraries: users.get(&name).is_some_and(|own| own.libraries.is_some()),
                is_users: users.contains_key(&name),
                name,
                source_extensions: lists.flatten().collect(),
                settings,
            }
        };
        let mut all: Vec<Language> = table.into_iter().map(language).collect();
        all.sort_by_key(|language| {
            users.get(&language.name).is_none_or(|own| own.extensions.is_none())
        });
        Self { all, reach: Reach::default(), probe_folder: PathBuf::new() }
    }

    pub fn all(&self) -> &[Language] {
        &self.all
    }

    pub fn named(&self, name: &str) -> Result<&Language, String> {
        self.all.iter().find(|language| language.name == name).ok_or_else(|| {
            let names = || self.all.iter().map(|language| language.name.as_str());
            match nearest(name, names()) {
                Some(near) => format!("there is no language `{name}`; did you mean `{near}`?"),
                None => format!(
                    "there is no language `{name}`; there are {}",
                    names().collect::<Vec<_>>().join(", ")
                ),
            }
        })
    }

    /// Refuses `flags` for a language that does not exist, or that has no compile command.
    pub fn check_flags(&self, settings: &Settings) -> Result<(), SettingsError> {
        for name in settings.flags.keys() {
            let language = self.named(name).map_err(|message| settings.error("flags", message))?;
            if language.compile().is_empty() {
                let message = format!("{name} is not compiled, so it takes no `flags`");
                return Err(settings.error("flags", message));
            }
        }
        Ok(())
    }

    /// The language that claims the extension. Letter case counts only where it decides, as between `.c` and `.C`.
    pub fn by_extension(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?;
        let claims = |extension: &str| {
            self.all
                .iter()
                .find(|language| language.extensions().iter().any(|known| known == extension))
        };
        claims(extension).or_else(|| claims(&extension.to_lowercase()))
    }

    /// The file's language. A `#!` line chooses among languages that are alike, or names one for a
    /// file with no extension.
    pub fn of_file(&self, path: &Path, content: &[u8]) -> Option<&Language> {
        match (self.by_extension(path), self.by_shebang(content)) {
            (Some(usual), Some(named)) if named.settings.like.as_ref() == Some(&usual.name) => {
                Some(named)
            }
            (usual, named) => usual.or(named),
        }
    }

    fn by_shebang(&self, content: &[u8]) -> Option<&Language> {
        let line = content.strip_prefix(b"#!")?.split(|byte| *byte == b'\n').next()?;
        let line = String::from_utf8_lossy(line);
        let mut names = line.split_whitespace().filter_map(|word| word.rsplit('/').next());
        let interpreter = names.find(|name| *name != "env" && !name.starts_with('-'))?;
        let starts = self.all.iter().flat_map(|language| {
            language.settings.shebang.iter().flatten().map(move |start| (language, start))
        });
        let fitting = starts.filter(|(_, start)| interpreter.starts_with(*start));
        fitting.max_by_key(|(_, start)| start.len()).map(|(language, _)| language)
    }
}

impl Language {
    pub fn extensions(&self) -> &[String] {
        self.settings.extensions.as_deref().unwrap_or_default()
    }

    /// The built-in language whose standards it has: itself, or the one that it is like.
    pub fn family(&self) -> &str {
        match &self.settings.like {
            Some(like) if self.name != "cpp" => like,
            _ => &self.name,
        }
    }

    pub fn is_c_or_cpp(&self) -> bool {
        matches!(self.family(), "c" | "cpp")
    }

    /// Whether its runtime reads the sources, rather than what a compiler made of them.
    pub fn runs_from_source(&self) -> bool {
        self.run().iter().any(|word| word.contains("{source}"))
    }

    /// Whether the file is one of its headers, going by the extension.
    pub fn has_header(&self, name: &Path) -> bool {
        let mut endings = self.settings.headers.iter().flatten();
        name.extension().is_some_and(|own| endings.any(|ending| own == ending.as_str()))
    }

    /// Whether the file is one of its sources, going by the extension.
    pub fn owns(&self, path: &Path) -> bool {
        let extension =
            path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
        self.source_extensions
            .iter()
            .any(|own| own == extension || (own.len() > 1 && own.eq_ignore_ascii_case(extension)))
    }

    /// The words of the command; none if the language is not compiled.
    pub fn compile(&self) -> &[String] {
        words(&self.settings.compile)
    }

    pub fn run(&self) -> &[String] {
        words(&self.settings.run)
    }

    /// The programs that `run` and `compile` start.
    pub fn tools(&self) -> impl Iterator<Item = &String> {
        let first_words = [self.run(), self.compile()].into_iter().filter_map(<[String]>::first);
        first_words.filter(|name| !name.starts_with('{'))
    }

    /// Puts the tool that the language really uses for `{tool}`, so that a user who changes
    /// `run` or `compile` need not change the other commands too.
    pub(super) fn with_own_tool(&self, command: &Option<CommandLine>) -> Vec<String> {
        let tool = self.tools().next().map_or("", String::as_str);
        words(command).iter().map(|word| word.replace("{tool}", tool)).collect()
    }

    /// Returns all that decides how a program is built and run, but for paths of this machine.
    pub fn commands(&self) -> impl serde::Serialize {
        let LanguageSettings { env, children, out_of_memory, .. } = &self.settings;
        (
            &self.name,
            self.compile(),
            self.run(),
            env,
            children,
            out_of_memory,
            self.granted().count(),
        )
    }

    /// The paths that the user has let its programs read.
    pub fn granted(&self) -> impl Iterator<Item = &PathBuf> {
        let is_in_home = |path: &&PathBuf| {
            path.starts_with("{home}") && path.components().all(|part| part != Component::ParentDir)
        };
        self.settings.readable.iter().flatten().filter(move |path| !is_in_home(path))
    }

    pub fn uses(&self, placeholder: &str) -> bool {
        self.compile().iter().chain(self.run()).any(|word| word.contains(placeholder))
    }

    pub fn imports(&self) -> impl Iterator<Item = (&ImportRule, Arc<Regex>)> {
        let rules = self.settings.imports.iter().flatten();
        rules.map(|rule| (rule, pattern(&rule.pattern).expect("patterns are checked at load")))
    }
}

/// The header, module or library that `output` says is absent, by a language's `missing` patterns.
pub(super) fn missing_name(patterns: &[String], output: &[u8]) -> Option<String> {
    let name = |text: &String| {
        let name = pattern(text).ok()?.captures(output)?.get(1)?.as_bytes();
        Some(String::from_utf8_lossy(name).into_owned())
    };
    patterns.iter().find_map(name)
}

pub(super) fn words(command: &Option<CommandLine>) -> &[String] {
    command.as_ref().map_or(&[], |command| &command.0)
}

fn parse(text: &str) -> Table {
    toml::from_str(text).expect("the built-in languages are valid")
}

fn inherit(settings: &LanguageSettings, table: &Table) -> LanguageSettings {
    let base = settings.like.as_ref().and_then(|like| table.get(like)).cloned().unwrap_or_default();
    settings.clone().or(&LanguageSettings { extensions: None, shebang: None, ..base })
}

/// Compiles a regular expression of the settings, once. It works on bytes, line by line.
pub(super) fn pattern(text: &str) -> Result<Arc<Regex>, regex::Error> {
    static COMPILED: Mutex<BTreeMap<String, Arc<Regex>>> = Mutex::new(BTreeMap::new());
    let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = compiled.get(text) {
        return Ok(Arc::clone(known));
    }
    let regex = Arc::new(RegexBuilder::new(text).unicode(false).multi_line(true).build()?);
    compiled.insert(text.to_owned(), Arc::clone(&regex));
    Ok(regex)
}

fn check(settings: &LanguageSettings, built_in: &[String]) -> Result<(), String> {
    if let Some(like) = settings.like.as_ref().filter(|like| !built_in.contains(*like)) {
        return Err(format!("is like `{like}`, which is not a built-in language"));
    }
    if words(&settings.run).is_empty() {
        let near = few(built_in);
        return Err(format!(
            "needs a `run` command, unless it was meant to change a built-in language ({near})"
        ));
    }
    if settings.time_factor.is_some_and(|factor| !TIME_FACTORS.contains(&factor)) {
        return Err("has a `time_factor` that is not between 0.01 and 100".to_owned());
    }
    if let Some(extension) =
        settings.extensions.iter().flatten().find(|extension| extension.contains('.'))
    {
        return Err(format!("has the extension `{extension}`; write it without the dot"));
    }
    for word in words(&settings.compile).iter().chain(words(&settings.run)) {
        let braced = word.split('{').skip(1).filter_map(|rest| rest.split_once('}'));
        let names = braced.filter(|(name, _)| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || c == '_')
        });
        if let Some(unknown) = names
            .map(|(name, _)| format!("{{{name}}}"))
            .find(|name| !PLACEHOLDERS.contains(&name.as_str()))
        {
            return Err(format!("uses {unknown}; the placeholders are {}", PLACEHOLDERS.join(" ")));
        }
    }
    let imports = settings.imports.iter().flatten().map(|rule| ("import", &rule.pattern));
    let missing = settings.missing.iter().flatten().map(|text| ("`missing`", text));
    let names = settings.awkward_names.iter().map(|text| ("`awkward_names`", text));
    let implied = settings.implied_standard.iter().map(|rule| ("standard", &rule.pattern));
    imports.chain(missing).chain(names).chain(implied).try_for_each(|(what, text)| {
        pattern(text).map(drop).map_err(|error| format!("has a bad {what} pattern: {error}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_languages_pass_the_checks_that_a_users_must() {
        let languages = Languages::new(&Config::default()).unwrap();
        let table: Vec<String> = languages.all().iter().map(|own| own.name.clone()).collect();
        for language in languages.all() {
            assert_eq!(check(&language.settings, &table), Ok(()), "{}", language.name);
        }
    }
}
