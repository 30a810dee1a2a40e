//! Finding a language's real tools. A shim of pyenv or rustup is slow and needs the user's
//! home, so it is asked once where the installation is, and the answer is cached.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde::{Deserialize, Serialize};

use super::error::{Absence, BuildError};
use super::language::{Language, words};
use crate::cache::{Cache, Key, Kind};
use crate::exec::toolchain_paths;
use crate::files::paths::normalize;

/// What version managers choose by: variables, and files in the home or above the current folder.
#[rustfmt::skip]
const CHOOSING_VARIABLES: [&str; 12] = [
    "PATH", "RUSTUP_TOOLCHAIN", "RUSTUP_HOME", "PYENV_VERSION", "PYENV_ROOT", "VIRTUAL_ENV", "CONDA_PREFIX",
    "JAVA_HOME", "GOROOT", "HOME", "PYTHONUSERBASE", "PYTHONNOUSERSITE",
];
#[rustfmt::skip]
const CHOOSING_FILES: [&str; 12] = [
    "rust-toolchain", "rust-toolchain.toml", ".rustup/settings.toml", ".python-version", ".pyenv/version",
    ".java-version", ".jenv/version", ".node-version", ".go-version", ".tool-versions", "mise.toml",
    ".config/mise/config.toml",
];

/// How a shell exits when there is no such command.
const NOT_FOUND: i32 = 127;

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Toolchain {
    /// The real executable behind the first word of each command.
    tools: BTreeMap<String, PathBuf>,
    /// The tools' sizes and times when they were found; an upgrade changes them.
    stamps: Vec<Stamp>,
    pub readable: Vec<PathBuf>,
    pub version: String,
    /// The folders that libraries are installed in. Some may not exist yet.
    pub libraries: Vec<PathBuf>,
    /// The variables by which programs find them.
    pub environment: BTreeMap<String, String>,
}

type Stamp = Option<(u64, i64, i64)>;

impl Toolchain {
    pub fn find(language: &Language, cache: &Cache) -> Result<Self, BuildError> {
        let commands = [language.compile(), language.run()];
        let names = commands
            .into_iter()
            .filter_map(<[String]>::first)
            .filter(|name| !name.starts_with('{'));
        let on_path: BTreeMap<String, PathBuf> = names
            .map(|name| Ok((name.clone(), on_path(name).ok_or_else(|| missing(name, language))?)))
            .collect::<Result<_, BuildError>>()?;

        let key =
            choice_key().with_data(&language.settings).with_data(&(&on_path, stamps(&on_path)));
        match cache.load::<Self>(Kind::Toolchain, &key) {
            Some(entry) if entry.record.stamps == stamps(&entry.record.tools) => {
                return Ok(entry.record);
            }
            Some(_) => cache.forget(Kind::Toolchain, &key),
            None => {}
        }
        let toolchain = Self::probe(language, on_path)?;
        let _ = cache.save(Kind::Toolchain, &key, &toolchain, |_| Ok(()));
        Ok(toolchain)
    }

    pub fn union<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        parts.fold(Self::default(), |mut all, part| {
            all.tools.extend(part.tools.clone());
            all.stamps.extend(&part.stamps);
            all.readable.extend(part.readable.clone());
            all.libraries.extend(part.libraries.clone());
            all.environment.extend(part.environment.clone());
            all
        })
    }

    /// `command` with its first word replaced by the real tool.
    pub fn resolve(&self, command: &[String]) -> Vec<String> {
        let mut command = command.to_vec();
        if let Some(tool) = command.first().and_then(|name| self.tools.get(name)) {
            command[0] = tool.to_string_lossy().into_owned();
        }
        command
    }

    /// A `PATH` on which the tools find their helpers.
    pub fn search_path(&self) -> String {
        let folders = self.tools.values().filter_map(|tool| tool.parent()?.to_str());
        folders.chain([SYSTEM_PATH]).collect::<Vec<_>>().join(":")
    }

    /// A key that changes when the tools are upgraded or others are chosen.
    pub fn identity(&self) -> Key {
        Key::new().with_data(self)
    }

    fn probe(
        language: &Language,
        mut tools: BTreeMap<String, PathBuf>,
    ) -> Result<Self, BuildError> {
        let homes = lines_of(words(&language.settings.home), language);
        let mut prefixes: Vec<PathBuf> =
            homes.iter().map(PathBuf::from).filter(|home| home.is_dir()).collect();
        let home = prefixes.first().cloned();

        for (name, tool) in &mut tools {
            let real = home.as_ref().map(|home| home.join("bin").join(name));
            if let Some(real) = real.filter(|real| real.is_file()) {
                *tool = real;
            }
            let places = [Some(tool.clone()), tool.canonicalize().ok()].into_iter().flatten();
            prefixes.extend(places.filter_map(|place| Some(place.parent()?.parent()?.to_owned())));
        }

        let mut readable: Vec<PathBuf> =
            prefixes.iter().flat_map(|prefix| toolchain_paths(prefix)).collect();
        readable.extend(tools.values().cloned());
        for path in language.settings.readable.iter().flatten() {
            readable.extend(match path.strip_prefix("{home}") {
                Ok(rest) => home.as_ref().map(|home| home.join(rest)),
                Err(_) => std::path::absolute(path).ok(),
            });
        }
        let (mut libraries, mut environment) = (Vec::new(), BTreeMap::new());
        for line in lines_of(words(&language.settings.libraries), language) {
            if line.starts_with('/') {
                libraries.push(normalize(Path::new(&line)));
            } else if let Some((name, value)) = line.split_once('=') {
                environment.insert(name.to_owned(), value.to_owned());
            }
        }
        readable.extend(libraries.iter().cloned());
        readable.sort();
        readable.dedup();

        let mut toolchain = Self {
            stamps: stamps(&tools),
            tools,
            readable,
            version: String::new(),
            libraries,
            environment,
        };
        let version =
            ask(&toolchain.resolve(&with_own_tool(words(&language.settings.version), language)));
        // A version manager keeps a shim on the PATH for a tool that it has not activated.
        if let Some(tool) = toolchain.tools.keys().next().filter(|_| {
            version.as_ref().is_some_and(|answer| answer.status.code() == Some(NOT_FOUND))
        }) {
            return Err(missing(tool, language));
        }
        let version =
            version.map(|answer| [answer.stdout, answer.stderr].concat()).unwrap_or_default();
        let version = String::from_utf8_lossy(&version);
        toolchain.version = version
            .lines()
            .find(|line| !line.contains("warning"))
            .unwrap_or_default()
            .trim()
            .to_owned();
        Ok(toolchain)
    }
}

/// What one of the language's commands prints; nothing if it fails.
fn lines_of(command: &[String], language: &Language) -> Vec<String> {
    let answer = ask(&with_own_tool(command, language)).filter(|answer| answer.status.success());
    let printed = answer.map(|answer| answer.stdout).unwrap_or_default();
    String::from_utf8_lossy(&printed).lines().map(str::to_owned).collect()
}

/// Puts the tool that the language really uses for `{tool}`, so that a user who changes
/// `run` or `compile` need not change the other commands too.
fn with_own_tool(command: &[String], language: &Language) -> Vec<String> {
    let mut tools = [language.run(), language.compile()].into_iter().filter_map(<[String]>::first);
    let tool = tools.find(|name| !name.starts_with('{')).map_or("", String::as_str);
    command.iter().map(|word| word.replace("{tool}", tool)).collect()
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    std::path::absolute(which::which(name).ok()?).ok()
}

fn missing(tool: &str, language: &Language) -> BuildError {
    let name = &language.name;
    BuildError::NotInstalled(Absence {
        message: format!("`{tool}` is not on the PATH"),
        hint: format!("install it, or name another under [languages.{name}] in config.toml"),
    })
}

/// A key of all that a version manager chooses a tool by.
fn choice_key() -> Key {
    let here = std::env::current_dir().unwrap_or_default();
    let home = std::env::home_dir().unwrap_or_default();
    let folders = here.ancestors().chain([home.as_path()]);
    let files = folders.flat_map(|folder| CHOOSING_FILES.map(|name| folder.join(name)));
    let present = files.filter_map(|file| Some((stamp(&file)?, file)));
    let key = Key::new().with_data(&CHOOSING_VARIABLES.map(std::env::var_os));
    present.fold(key, |key, (stamp, file)| key.with_path(&file).with_data(&stamp))
}

fn stamps(tools: &BTreeMap<String, PathBuf>) -> Vec<Stamp> {
    tools.values().map(|tool| stamp(tool)).collect()
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|about| (about.len(), about.mtime(), about.mtime_nsec()))
}

/// Runs one of the user's own tools, with no input of a submission's.
fn ask(command: &[String]) -> Option<Output> {
    let (tool, arguments) = command.split_first()?;
    Command::new(tool).args(arguments).stdin(Stdio::null()).output().ok()
}
