//! The keys of `problem.toml`. The `[defaults]` table and the flags fill the same struct,
//! so that one can be laid over another.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::build::{BuildMethod, BuildOptions, Define, Standard, check_standards, one_or_many};
use super::scope::Reach;
use super::toml_file::{self, SettingsError};
use super::values::Text;
use super::{CommandLine, FileName, NamePattern, Points, Size, Time, ToleranceValue};
use crate::compare::{Extract, StandardChecker};
use crate::report::Verdict;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub preset: Option<Preset>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub compare: Option<CompareMode>,
    pub tolerance: Option<ToleranceValue>,
    pub ignore_case: Option<bool>,
    pub extract: Option<Extract>,
    pub exit_code: Option<ExitCodeRule>,
    /// A program, or the name of a standard checker.
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub task: Option<Task>,
    pub manager: Option<PathBuf>,
    pub processes: Option<usize>,
    /// The names of the sources that together are one submission.
    pub parts: Option<Vec<String>>,
    pub manager_io: Option<ManagerIo>,
    /// What this captures in a test's name is the test's group.
    pub group_pattern: Option<String>,
    pub validator: Option<PathBuf>,
    pub protocol: Option<Protocol>,
    pub checker_time_limit: Option<Time>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    /// Whether stdin has the input too, when there is an `input_file`.
    pub input_on_stdin: Option<bool>,
    /// What a submission must be called, without its extension.
    pub source_name: Option<FileName>,
    /// For every run's working folder.
    #[serde(deserialize_with = "one_or_many")]
    pub files: Option<Vec<PathBuf>>,
    pub points: Option<Points>,
    /// Globs for the tests that feedback shows in full.
    #[serde(deserialize_with = "one_or_many")]
    pub public: Option<Vec<String>>,
    pub input_pattern: Option<NamePattern>,
    pub answer_pattern: Option<NamePattern>,
    pub include_dirs: Vec<PathBuf>,
    pub readable: Vec<PathBuf>,
    #[serde(deserialize_with = "one_or_many")]
    pub standard: Option<Vec<Standard>>,
    /// Tried before the others, where `standard` has none for the language.
    #[serde(deserialize_with = "one_or_many")]
    pub first_standard: Option<Vec<Standard>>,
    #[serde(deserialize_with = "one_or_many")]
    pub defines: Option<Vec<Define>>,
    /// By the language's name.
    pub flags: BTreeMap<String, CommandLine>,
    pub build: Option<BuildMethod>,
    pub sanitize: Option<bool>,
    /// The teacher's `main` for each language, and its headers and helpers.
    #[serde(deserialize_with = "one_or_many")]
    pub driver: Option<Vec<PathBuf>>,
    /// The languages that a submission may be in, and the code that it may not use.
    #[serde(deserialize_with = "one_or_many")]
    pub languages: Option<Vec<String>>,
    #[serde(deserialize_with = "one_or_many")]
    pub forbid: Option<Vec<String>>,
    /// The codes of the findings that `verify` shows as notes.
    #[serde(deserialize_with = "one_or_many")]
    pub allow: Option<Vec<String>>,
    /// Whether `generate` makes the default tests; unstated, only where there are no plans.
    pub default_tests: Option<bool>,

    pub name: Option<String>,
    pub aliases: Vec<String>,
    pub reference: Option<String>,
    pub group: Vec<Spanned<GroupSettings>>,
    pub generate: Vec<Spanned<PlanSettings>>,
    pub solutions: BTreeMap<Spanned<String>, SolutionSettings>,

    /// The file that these came from, and its text, for errors found later.
    #[serde(skip)]
    pub source: Option<(PathBuf, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum CompareMode {
    Tokens,
    TokensByLine,
    Lines,
    Exact,
    Ending,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    Batch,
    OutputOnly,
    Communication,
    TwoSteps,
}

/// How a process of a communication task gets its two pipes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ManagerIo {
    /// Their names are its first arguments.
    Fifo,
    Stdio,
}

/// What an exit code other than 0 means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum ExitCodeRule {
    Fail,
    Ignore,
}

/// A judge to imitate. Each is a table in `presets.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    Noi,
    Icpc,
    Cms,
    Codeforces,
    Lemon,
    Hydro,
}

impl Preset {
    pub fn settings(self) -> &'static Settings {
        static PRESETS: LazyLock<BTreeMap<Preset, Settings>> = LazyLock::new(|| {
            toml::from_str(include_str!("presets.toml")).expect("the presets are valid")
        });
        &PRESETS[&self]
    }
}

/// How a checker or an interactor is called, and how it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Testlib,
    Kattis,
    Cms,
    Lemon,
    Hustoj,
    Qduoj,
    Syzoj,
    Tcframe,
    Sinol,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupSettings {
    pub name: String,
    /// Globs; by default the folder with the group's name.
    pub tests: Option<Vec<String>>,
    /// By default an even share of what the other groups leave of 100.
    pub points: Option<f64>,
    #[serde(default)]
    pub scoring: GroupScoring,
    #[serde(default)]
    pub requires: Vec<String>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    /// A spec that this group's inputs must fit, besides the problem's.
    pub spec: Option<PathBuf>,
    /// A condition on the variables of the spec that this group's inputs must meet.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// For the validator; a testlib one gets `--group NAME` by default.
    pub validator_args: Option<CommandLine>,
}

/// A `[[generate]]` table: tests from the spec, or from a program.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlanSettings {
    pub name: FileName,
    pub count: Option<u64>,
    #[serde(default)]
    pub set: BTreeMap<String, Text>,
    pub shape: Option<String>,
    pub program: Option<PathBuf>,
    pub args: Option<CommandLine>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GroupScoring {
    #[default]
    Min,
    Sum,
    #[serde(alias = "all")]
    AllOrNothing,
}

/// What is expected of the jury solutions that a glob names.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SolutionSettings {
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
    /// By each group's name.
    #[serde(default)]
    pub groups: BTreeMap<String, Verdict>,
}

impl Settings {
    pub fn load(path: &Path) -> Result<Self, SettingsError> {
        let text = toml_file::read(path)?;
        let mut settings: Self = toml_file::parse(path, &text)?;
        settings.anchor_paths(path.parent().unwrap_or(Path::new("")));
        Ok(Self { source: Some((path.to_owned(), text)), ..settings })
    }

    /// An error about `key`, with its line if these settings came from a file.
    pub fn error(&self, key: &str, message: impl Into<String>) -> SettingsError {
        let (path, text) = self.source.clone().unwrap_or_default();
        SettingsError::at_key(&path, &text, key, message)
    }

    pub fn error_in<T>(&self, value: &Spanned<T>, message: impl Into<String>) -> SettingsError {
        let (path, text) = self.source.clone().unwrap_or_default();
        SettingsError::new(
            &path,
            Some(crate::text::text_file::line_at(&text, value.span().start)),
            message,
        )
    }

    /// Lays the keys about building over `options`. An empty `standard` unsets every standard.
    pub fn apply_to_build(&self, options: &mut BuildOptions) -> Result<(), SettingsError> {
        for standard in self.first_standard.iter().flatten() {
            options.prefer_standard(standard.clone());
        }
        if let Some(standards) = &self.standard {
            check_standards(standards).map_err(|message| self.error("standard", message))?;
            if standards.is_empty() {
                options.standards.clear();
            }
            standards.iter().for_each(|standard| options.set_standard(standard.clone()));
        }
        options.defines = self.defines.clone().or(options.defines.take());
        options.flags.extend(self.flags.iter().map(|(name, line)| (name.clone(), line.0.clone())));
        options.method = self.build.unwrap_or(options.method);
        options.sanitize = self.sanitize.unwrap_or(options.sanitize);
        Ok(())
    }

    /// Makes relative paths start from the folder of the file that gave them.
    pub(super) fn anchor_paths(&mut self, folder: &Path) {
        let is_standard = |path: &&mut PathBuf| {
            path.to_str().and_then(StandardChecker::named).is_some()
                && !folder.join(&**path).exists()
        };
        let checker = self.checker.as_mut().filter(|path| !is_standard(path));
        let lists = self.include_dirs.iter_mut().chain(&mut self.readable);
        let lists = lists.chain(self.driver.iter_mut().chain(&mut self.files).flatten());
        let tools = [&mut self.interactor, &mut self.manager, &mut self.validator];
        for path in lists.chain(checker).chain(tools.into_iter().flatten()) {
            *path = match (path.strip_prefix("~"), std::env::home_dir()) {
                (Ok(rest), Some(home)) => home.join(rest),
                _ => folder.join(&*path),
            };
        }
    }

    /// Refuses each path here that `reach` does not admit.
    pub fn stay_within(&self, reach: &Reach) -> Result<(), SettingsError> {
        let folder = reach.file.parent().unwrap_or(Path::new(""));
        let is_program = |path: &&PathBuf| path.to_str().and_then(StandardChecker::named).is_none();
        let checker = self.checker.as_ref().filter(is_program).cloned();
        let reference = self.reference.iter().map(|name| folder.join(name));
        let specs = self.group.iter().flat_map(|group| &group.get_ref().spec);
        let programs = self.generate.iter().flat_map(|plan| &plan.get_ref().program);
        let trees: [(&str, Vec<PathBuf>); 10] = [
            ("files", self.files.clone().unwrap_or_default()),
            ("include_dirs", self.include_dirs.clone()),
            ("driver", self.driver.clone().unwrap_or_default()),
            ("checker", Vec::from_iter(checker)),
            ("interactor", Vec::from_iter(self.interactor.clone())),
            ("manager", Vec::from_iter(self.manager.clone())),
            ("validator", Vec::from_iter(self.validator.clone())),
            ("reference", reference.collect()),
            ("spec", specs.map(|spec| folder.join(spec)).collect()),
            ("program", programs.map(|program| folder.join(program)).collect()),
        ];
        for (key, paths) in trees {
            paths.iter().try_for_each(|path| reach.admit_tree(key, path))?;
        }
        // The sandbox follows no link out of such a folder.
        self.readable.iter().try_for_each(|path| reach.admit("readable", path))
    }

    /// A key that is set here but makes no sense as a default for a whole set.
    pub(super) fn key_for_one_problem(&self) -> Option<&'static str> {
        let keys = [
            ("name", self.name.is_some()),
            ("aliases", !self.aliases.is_empty()),
            ("reference", self.reference.is_some()),
            ("group", !self.group.is_empty()),
            ("generate", !self.generate.is_empty()),
            ("default_tests", self.default_tests.is_some()),
            ("solutions", !self.solutions.is_empty()),
        ];
        keys.into_iter().find_map(|(key, is_set)| is_set.then_some(key))
    }

    pub(super) fn is_key(key: &str) -> bool {
        let probe = toml::from_str::<Self>(&format!("{key:?} = {{}}"));
        !probe.is_err_and(|error| error.message().starts_with("unknown field"))
    }
}
