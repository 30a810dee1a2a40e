//! Asking a language's tools where they are installed, and their version. Only a command that
//! gradebench ships runs as the user; any that comes from a settings file is confined.

use std::ffi::OsString;
use std::io::{Read, Seek};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use super::error::BuildError;
use crate::exec::{Bounds, Executor, Exit, Policy, Request, stream, toolchain_paths};
use crate::units::limits::ByteSize;

/// What version managers choose by: variables, and files in the home or above the current folder.
#[rustfmt::skip]
pub const CHOOSING_VARIABLES: [&str; 12] = [
    "PATH", "RUSTUP_TOOLCHAIN", "RUSTUP_HOME", "PYENV_VERSION", "PYENV_ROOT", "VIRTUAL_ENV", "CONDA_PREFIX",
    "JAVA_HOME", "GOROOT", "HOME", "PYTHONUSERBASE", "PYTHONNOUSERSITE",
];
#[rustfmt::skip]
const CHOOSING_FILES: [&str; 12] = [
    "rust-toolchain", "rust-toolchain.toml", ".rustup/settings.toml", ".python-version", ".pyenv/version",
    ".java-version", ".jenv/version", ".node-version", ".go-version", ".tool-versions", "mise.toml",
    ".config/mise/config.toml",
];

const TIME: Duration = Duration::from_secs(60);
const MEMORY: ByteSize = ByteSize::mib(2048);
const LARGEST_ANSWER: ByteSize = ByteSize::mib(1);

pub struct Prober<'a> {
    pub executor: &'a Executor,
    /// Where version managers look for their files.
    pub folder: &'a Path,
    /// The language's tools, as they are found on the `PATH`.
    pub tools: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Answer {
    /// `None` if the command did not start, or did not end by itself.
    pub code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Prober<'_> {
    pub fn ask(&self, command: &[String], is_built_in: bool) -> Result<Answer, BuildError> {
        let Some((tool, arguments)) = command.split_first() else { return Ok(Answer::default()) };
        let Some(tool) = on_path(tool) else { return Ok(Answer::default()) };
        if !is_built_in {
            return self.ask_confined(&tool, arguments);
        }
        let mut command = Command::new(tool);
        command.args(arguments).current_dir(self.folder).stdin(Stdio::null());
        let Ok(output) = command.output() else { return Ok(Answer::default()) };
        Ok(Answer { code: output.status.code(), stdout: output.stdout, stderr: output.stderr })
    }

    fn ask_confined(&self, tool: &Path, arguments: &[String]) -> Result<Answer, BuildError> {
        let tools = self.tools.iter().map(PathBuf::as_path);
        let mut readable: Vec<PathBuf> = tools.flat_map(installation).collect();
        readable.push(tool.to_owned());
        let mut sandbox = self.executor.lease(&Policy {
            has_pipes: false,
            program: None,
            readable,
            allows_children: true,
            scratch_size: ByteSize::mib(64),
            confined: true,
        })?;
        // The nearest file of each name is put last, and so is the one that stays.
        for (name, file) in choosing_files(self.folder).into_iter().rev() {
            sandbox.scratch.put(Path::new(name), std::fs::File::open(file)?)?;
        }
        let set = CHOOSING_VARIABLES.map(|name| Some((name.into(), std::env::var_os(name)?)));
        let mut environment: Vec<(OsString, OsString)> = set.into_iter().flatten().collect();
        environment.push(("TMPDIR".into(), sandbox.scratch_inside.clone().into()));
        let request = Request {
            arguments: [tool.into()].into_iter().chain(arguments.iter().map(Into::into)).collect(),
            name: None,
            environment,
            folder: None,
            bounds: Bounds::for_tool(TIME, MEMORY, LARGEST_ANSWER),
        };
        let (mut printed, mut stdout) = (stream::output()?, Vec::new());
        let execution = sandbox.run(&request, &stream::empty()?, Some(printed.as_fd()))?;
        printed.rewind()?;
        printed.read_to_end(&mut stdout)?;
        let code = if let Exit::Code(code) = execution.exit { Some(code) } else { None };
        Ok(Answer { code, stdout, stderr: execution.stderr.bytes() })
    }
}

impl Answer {
    /// What it printed, if it succeeded.
    pub fn lines(&self) -> Vec<String> {
        let printed = if self.code == Some(0) { &self.stdout[..] } else { &[] };
        String::from_utf8_lossy(printed).lines().map(str::to_owned).collect()
    }
}

/// The files that a version manager would choose by in `folder`, the nearest first, with their names.
pub fn choosing_files(folder: &Path) -> Vec<(&'static str, PathBuf)> {
    let home = std::env::home_dir().unwrap_or_default();
    let folders = folder.ancestors().chain([home.as_path()]);
    let files = folders.flat_map(|folder| CHOOSING_FILES.map(|name| (name, folder.join(name))));
    files.filter(|(_, file)| file.is_file()).collect()
}

/// What `tool` needs in order to run. A version manager's shim needs all of that manager's folder.
fn installation(tool: &Path) -> Vec<PathBuf> {
    let mut paths = vec![tool.to_owned()];
    for place in [Some(tool.to_owned()), tool.canonicalize().ok()].into_iter().flatten() {
        let Some((folder, prefix)) = place.parent().and_then(|own| Some((own, own.parent()?)))
        else {
            continue;
        };
        if folder.ends_with("shims") {
            paths.push(prefix.to_owned());
        } else {
            paths.extend(toolchain_paths(prefix));
        }
    }
    paths
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    std::path::absolute(which::which(name).ok()?).ok()
}
