//! Settings: `config.toml` for a whole set, and the keys that it shares with `problem.toml`
//! and the command line. An unknown key is an error with its line and the nearest known key.

mod build;
mod language;
mod server_address;
mod settings;
mod toml_file;
mod values;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::Deserialize;

pub use self::build::{BuildMethod, BuildOptions, Define, Standard};
pub use self::language::{ImportRule, LanguageSettings};
pub use self::server_address::{Cluster, Server};
pub use self::settings::{
    CompareMode, ExitCodeRule, GroupScoring, GroupSettings, PlanSettings, Preset, Protocol,
    Settings,
};
pub use self::toml_file::{SettingsError, parse as parse_toml, read as read_text};
pub use self::values::{CommandLine, FileName, NamePattern, Points, Size, Time, ToleranceValue};

const FILE_NAME: &str = "config.toml";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub problems_dir: Option<PathBuf>,
    pub jobs: Option<NonZeroUsize>,
    pub defaults: Settings,
    pub languages: BTreeMap<String, LanguageSettings>,
    #[serde(skip)]
    pub path: PathBuf,
}

impl Config {
    /// The nearest `config.toml` of ours at or above `start`, else at or above the current folder.
    pub fn find(start: Option<&Path>) -> Result<Self, SettingsError> {
        let nearest =
            start.and_then(Self::nearest_file).or_else(|| Self::nearest_file(Path::new(".")));
        let Some(path) = nearest else { return Ok(Self::default()) };
        let config = Self::load(&path)?;
        // From inside a set, the current folder is what the user means to run.
        let problems_dir = config.problems_dir.clone().filter(|_| path == Path::new(FILE_NAME));
        Ok(Self { problems_dir, ..config })
    }

    pub fn nearest_file(start: &Path) -> Option<PathBuf> {
        let here = std::env::current_dir().unwrap_or_default();
        start.canonicalize().ok()?.ancestors().find_map(|folder| {
            let path = folder.strip_prefix(&here).unwrap_or(folder).join(FILE_NAME);
            // Settings name commands, so a file that another user put above us is not read.
            let owners = [0, rustix::process::geteuid().as_raw()];
            let is_trusted =
                path.metadata().is_ok_and(|about| folder == here || owners.contains(&about.uid()));
            (is_trusted
                && crate::text::text_file::read_settings(&path)
                    .is_ok_and(|text| has_our_keys(&text)))
            .then_some(path)
        })
    }

    pub fn load(path: &Path) -> Result<Self, SettingsError> {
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
        Ok(Self { path: path.to_owned(), ..config })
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
