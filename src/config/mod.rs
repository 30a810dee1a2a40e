//! Settings: `config.toml` for a whole set, and the keys that it shares with `problem.toml`
//! and the command line. An unknown key is an error with its line and the nearest known key.

mod build;
mod language;
mod scope;
mod server_address;
mod settings;
mod toml_file;
mod trust;
mod values;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::Deserialize;

pub use self::build::{BuildMethod, BuildOptions, Define, Standard};
pub use self::language::{ImportRule, LanguageSettings};
pub use self::scope::{Reach, Scope, Trust};
pub use self::server_address::{Cluster, Server};
pub use self::settings::{
    CompareMode, ExitCodeRule, GroupScoring, GroupSettings, ManagerIo, PlanSettings, Preset,
    Protocol, Settings, Task,
};
pub use self::toml_file::{SettingsError, parse as parse_toml, read as read_text};
pub use self::trust::TrustedFiles;
pub use self::values::{CommandLine, FileName, NamePattern, Points, Size, Time, ToleranceValue};
use crate::files::paths::normalize;

const FILE_NAME: &str = "config.toml";
pub const AMONG_SUBMISSIONS: &str = "lies among the submissions, so it is not read as settings";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub problems_dir: Option<PathBuf>,
    pub jobs: Option<NonZeroUsize>,
    pub defaults: Settings,
    pub languages: BTreeMap<String, LanguageSettings>,
    /// The file, if there is one, and what it may name.
    #[serde(skip)]
    pub reach: Reach,
    #[serde(skip)]
    pub scope: Scope,
    /// A file that was found among the submissions, and so was not read.
    #[serde(skip)]
    pub passed_over: Option<PathBuf>,
}

impl Config {
    /// The settings for a command on `paths`: the `named` file, or else the nearest `config.toml` of
    /// ours at or above the only path, or else at or above the current folder.
    pub fn open(
        named: Option<&Path>,
        paths: &[PathBuf],
        submissions: &[PathBuf],
    ) -> Result<Self, SettingsError> {
        let scope = Scope::new(paths, submissions);
        let mut config = match named {
            Some(file) => Self::load(file, Trust::Given)?,
            None => Self::find(paths, &scope)?,
        };
        config.reach.set.clone_from(&scope.set);
        // A link in the current folder is followed with no settings too, if it is called `problems`.
        if let (Some(folder), []) = (&config.problems_dir, paths)
            && !normalize(folder).starts_with(normalize(Path::new(".")))
        {
            config.reach.admit("problems_dir", folder)?;
        }
        config.defaults.stay_within(&config.reach)?;
        Ok(Self { scope, ..config })
    }

    fn find(paths: &[PathBuf], scope: &Scope) -> Result<Self, SettingsError> {
        let mut file = if let [only] = paths { Self::file_for(only, scope)? } else { None };
        let mut passed_over = None;
        if file.is_none() {
            file = Self::nearest_file(&scope.own_folder());
            passed_over =
                Self::nearest_file(Path::new(".")).filter(|own| Some(own) != file.as_ref());
        }
        let Some(file) = file else { return Ok(Self { passed_over, ..Self::default() }) };
        let config = Self::load(&file, Trust::OnRecord)?;
        // From inside a set, the current folder is what the user means to run.
        let problems_dir = config.problems_dir.clone().filter(|_| file == Path::new(FILE_NAME));
        Ok(Self { problems_dir, passed_over, ..config })
    }

    /// The defaults for the problem in `folder`. One that lies below another `config.toml` takes that one's.
    pub fn defaults_for(&self, folder: &Path) -> Result<Settings, SettingsError> {
        if self.reach.trust != Trust::Given
            && let Some(file) = Self::file_for(folder, &self.scope)?
            && file != self.reach.file
        {
            let Self { defaults, reach, .. } = Self::load(&file, Trust::OnRecord)?;
            defaults.stay_within(&Reach { set: self.scope.set.clone(), ..reach })?;
            return Ok(defaults);
        }
        Ok(self.defaults.clone())
    }

    /// The nearest file to some problems. Grading them without it could give wrong verdicts, so one
    /// that lies among the submissions is an error.
    fn file_for(problems: &Path, scope: &Scope) -> Result<Option<PathBuf>, SettingsError> {
        match Self::nearest_file(problems) {
            Some(file) if scope.is_submitted(file.parent().unwrap_or(&file)) => {
                let message = format!("{AMONG_SUBMISSIONS}; if it is yours, pass it as --config");
                Err(SettingsError::new(&file, None, message))
            }
            file => Ok(file),
        }
    }

    pub fn nearest_file(start: &Path) -> Option<PathBuf> {
        let here = std::env::current_dir().unwrap_or_default();
        start.canonicalize().ok()?.ancestors().find_map(|folder| {
            let path = folder.strip_prefix(&here).unwrap_or(folder).join(FILE_NAME);
            // Settings name commands, so a file that another user put above us is not read.
            let owners = [0, rustix::process::geteuid().as_raw()];
            let is_users =
                path.metadata().is_ok_and(|about| folder == here || owners.contains(&about.uid()));
            (is_users && toml_file::read(&path).is_ok_and(|text| has_our_keys(&text)))
                .then_some(path)
        })
    }

    pub fn load(path: &Path, trust: Trust) -> Result<Self, SettingsError> {
        let text = toml_file::read(path)?;
        let mut config: Self = toml_file::parse_with_defaults(path, &text, Settings::is_key)?;
        if let Some(key) = config.defaults.key_for_one_problem() {
            let message =
                format!("`{key}` is about one problem; move it to that problem's problem.toml");
            return Err(SettingsError::at_key(path, &text, key, message));
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        config.problems_dir = config.problems_dir.map(|problems| folder.join(problems));
        config.defaults.anchor_paths(folder);
        Ok(Self { reach: Reach { file: path.to_owned(), text, set: Vec::new(), trust }, ..config })
    }
}

/// `config.toml` is a common name. This goes by lines, so that a file of ours with a syntax
/// error is still known for ours.
fn has_our_keys(text: &str) -> bool {
    const TOP_KEYS: [&str; 7] =
        ["problems_dir", "jobs", "defaults", "time_limit", "memory_limit", "tolerance", "compare"];
    #[rustfmt::skip]
    const LANGUAGE_KEYS: [&str; 17] = [
        "like", "extensions", "shebang", "compile", "run", "version", "home", "readable", "env", "children",
        "time_factor", "extra_memory", "out_of_memory", "imports", "headers", "precompile", "sample",
    ];
    // Site generators have `[languages.en]`. Under one of these, even a misspelt key is ours.
    const LANGUAGES: [&str; 6] = ["c", "cpp", "java", "python", "pypy", "rust"];
    let mut table = "";
    text.lines().any(|line| {
        let name = line.trim_start_matches([' ', '\t', '[', '"']);
        let name = name.split(['=', '.', ']', '"', ':', ' ', '\t']).next().unwrap_or_default();
        if line.trim_start().starts_with('[') {
            table = name;
            let inner = line
                .trim()
                .strip_prefix("[languages.")
                .and_then(|rest| rest.split([']', '.']).next());
            return name == "defaults" || inner.is_some_and(|inner| LANGUAGES.contains(&inner));
        }
        match table {
            "" => {
                TOP_KEYS.contains(&name) || line.starts_with("languages.") || name == "problem_dir"
            }
            "languages" => LANGUAGE_KEYS.contains(&name),
            _ => ["time_limit", "memory_limit"].contains(&name) && table == "default",
        }
    })
}
