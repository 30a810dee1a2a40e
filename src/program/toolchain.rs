//! Finding a language's real tools. A shim of pyenv or rustup is slow and needs the user's
//! home, so it is asked once where the installation is, and the answer is cached.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde::{Deserialize, Serialize};

use super::BuildError;
use super::language::{Language, words};
use crate::cache::{Cache, Key, Kind};
use crate::exec::toolchain_paths;

/// What version managers choose by: variables, and files in the home or above the current folder.
#[rustfmt::skip]
const CHOOSING_VARIABLES: [&str; 9] = [
    "PATH", "RUSTUP_TOOLCHAIN", "RUSTUP_HOME", "PYENV_VERSION", "PYENV_ROOT", "VIRTUAL_ENV", "CONDA_PREFIX",
    "JAVA_HOME", "GOROOT",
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
            choice_key().with_debug(&language.settings).with_debug(&(&on_path, stamps(&on_path)));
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

    pub fn identity(&self) -> Key {
        Key::new().with_debug(&(&self.tools, &self.stamps, &self.version))
    }

    fn probe(
        language: &Language,
        mut tools: BTreeMap<String, PathBuf>,
    ) -> Result<Self, BuildError> {
        let homes = ask(&with_own_tool(words(&language.settings.home), language))
            .filter(|answer| answer.status.success());
        let homes = homes
            .map(|answer| String::from_utf8_lossy(&answer.stdout).into_owned())
            .unwrap_or_default();
        let mut prefixes: Vec<PathBuf> =
            homes.lines().map(PathBuf::from).filter(|home| home.is_dir()).collect();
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
        readable.sort();
        readable.dedup();

        let mut toolchain =
            Self { stamps: stamps(&tools), tools, readable, version: String::new() };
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
    BuildError::NotInstalled(format!(
        "`{tool}` is not on the PATH; install it, or name another under [languages.{name}] in config.toml"
    ))
}

fn choice_key() -> Key {
    let here = std::env::current_dir().unwrap_or_default();
    let home = std::env::home_dir().unwrap_or_default();
    let folders = here.ancestors().chain([home.as_path()]);
    let files = folders.flat_map(|folder| CHOOSING_FILES.map(|name| folder.join(name)));
    let present: Vec<(Stamp, PathBuf)> =
        files.map(|file| (stamp(&file), file)).filter(|(stamp, _)| stamp.is_some()).collect();
    Key::new().with_debug(&CHOOSING_VARIABLES.map(std::env::var_os)).with_debug(&present)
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
