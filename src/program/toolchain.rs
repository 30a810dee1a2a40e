//! Finding a language's real tools. A shim of pyenv or rustup is slow and needs the user's
//! home, so it is asked once where the installation is, and the answer is cached.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::error::{Absence, BuildError};
use super::language::{Language, Languages};
use super::probe::{CHOOSING_VARIABLES, Prober, choosing_files, on_path};
use crate::cache::{Cache, CacheKind, Key};
use crate::exec::{Executor, toolchain_paths};
use crate::files::paths::normalize;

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
    /// The folders that a settings file's own command or tool has named.
    claimed: Vec<PathBuf>,
}

type Stamp = Option<(u64, i64, i64)>;

impl Toolchain {
    pub fn find(
        language: &Language,
        languages: &Languages,
        cache: &Cache,
        executor: &Executor,
    ) -> Result<Self, BuildError> {
        let found = |name: &String| on_path(name).ok_or_else(|| missing(name, language));
        let tools = language.tools().map(|name| Ok((name.clone(), found(name)?)));
        let tools: BTreeMap<String, PathBuf> = tools.collect::<Result<_, BuildError>>()?;

        let folder = &languages.probe_folder;
        let key = choice_key(folder).with_data(&(&language.settings, &tools, stamps(&tools)));
        let toolchain = match cache.load::<Self>(CacheKind::Toolchain, &key) {
            Some(entry) if entry.record.stamps == stamps(&entry.record.tools) => entry.record,
            outdated => {
                if outdated.is_some() {
                    cache.forget(CacheKind::Toolchain, &key);
                }
                let prober = Prober { executor, folder, tools: tools.values().cloned().collect() };
                let toolchain = Self::probe(language, tools, &prober)?;
                let _ = cache.save(CacheKind::Toolchain, &key, &toolchain, |_| Ok(()));
                toolchain
            }
        };
        let table = format!("languages.{}", language.name);
        for path in &toolchain.claimed {
            languages
                .reach
                .admit(&table, path)
                .map_err(|why| BuildError::Failed(why.to_string()))?;
        }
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
        prober: &Prober<'_>,
    ) -> Result<Self, BuildError> {
        let settings = &language.settings;
        let [ask_home, ask_libraries, ask_version] =
            [&settings.home, &settings.libraries, &settings.version]
                .map(|command| language.with_own_tool(command));
        let is_built_in =
            |command: &[String]| !language.is_users || Languages::is_built_in_probe(command);
        let homes = prober.ask(&ask_home, is_built_in(&ask_home))?.lines();
        let library_lines = prober.ask(&ask_libraries, is_built_in(&ask_libraries))?.lines();
        let is_on_path = language.tools().all(|tool| !tool.contains('/'));
        let mut claimed = Vec::new();
        for (is_users, lines) in
            [(language.has_users_home, &homes), (language.has_users_libraries, &library_lines)]
        {
            if is_users || !is_on_path {
                claimed.extend(lines.iter().map(PathBuf::from).filter(|path| path.exists()));
            }
        }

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
        for line in library_lines {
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
            claimed,
        };
        // Settings that name the home have chosen the tool that is found there.
        let is_built_in = is_built_in(&ask_version) && !language.has_users_home;
        let tools =
            [&prober.tools[..], &Vec::from_iter(toolchain.tools.values().cloned())].concat();
        let answer =
            Prober { tools, ..*prober }.ask(&toolchain.resolve(&ask_version), is_built_in)?;
        // A version manager keeps a shim on the PATH for a tool that it has not activated.
        if let (Some(tool), Some(NOT_FOUND)) = (toolchain.tools.keys().next(), answer.code) {
            return Err(missing(tool, language));
        }
        let version = [answer.stdout, answer.stderr].concat();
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

fn missing(tool: &str, language: &Language) -> BuildError {
    let name = &language.name;
    BuildError::NotInstalled(Absence {
        message: format!("`{tool}` is not on the PATH"),
        hint: format!("install it, or name another under [languages.{name}] in config.toml"),
    })
}

/// A key of all that a version manager chooses a tool by.
fn choice_key(folder: &Path) -> Key {
    let key = Key::new().with_data(&CHOOSING_VARIABLES.map(std::env::var_os));
    let files = choosing_files(folder);
    files.iter().fold(key, |key, (_, file)| key.with_path(file).with_data(&stamp(file)))
}

fn stamps(tools: &BTreeMap<String, PathBuf>) -> Vec<Stamp> {
    tools.values().map(|tool| stamp(tool)).collect()
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|about| (about.len(), about.mtime(), about.mtime_nsec()))
}
