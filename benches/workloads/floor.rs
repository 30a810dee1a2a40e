//! The floor: starting the programs, with no limits, no confinement and no look at the output.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex};

/// The interpreter itself, since a version manager's shim would raise the floor.
static PYTHON: LazyLock<String> = LazyLock::new(|| {
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    String::from_utf8_lossy(&asked.expect("python3 is installed").stdout).trim().to_owned()
});

/// Runs the commands on all jobs, and fails if any does.
pub fn in_parallel(commands: impl Iterator<Item = io::Result<Command>> + Send) -> io::Result<()> {
    let commands = Mutex::new(commands);
    let work = || -> io::Result<()> {
        while let Some(command) =
            commands.lock().map(|mut commands| commands.next()).unwrap_or(None)
        {
            let mut command = command?;
            if !command.stdout(Stdio::null()).status()?.success() {
                return Err(io::Error::other(format!("{command:?} failed")));
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..crate::JOBS).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker does not panic"))
    })
}

/// `flags` are for C++.
pub fn compile(sources: &[PathBuf], flags: &[&str]) -> io::Result<()> {
    in_parallel(sources.iter().filter(|source| !is_in(source, "py")).map(|source| {
        let mut command = Command::new(if is_in(source, "java") { "javac" } else { "g++" });
        if is_in(source, "cpp") {
            command.arg("-O2").args(flags).arg("-o").arg(source.with_extension(""));
        }
        command.arg(source);
        Ok(command)
    }))
}

/// Each built source on each input.
pub fn spawn(sources: &[PathBuf], inputs: &[PathBuf]) -> io::Result<()> {
    let pairs = sources.iter().flat_map(|source| inputs.iter().map(move |input| (source, input)));
    in_parallel(pairs.map(|(source, input)| {
        let mut command = Command::new(source.with_extension(""));
        if is_in(source, "py") {
            command = Command::new(&*PYTHON);
            command.arg(source);
        } else if is_in(source, "java") {
            command = Command::new(which::which("java").map_err(io::Error::other)?);
            command.arg("-cp").args(source.parent()).args(source.file_stem());
        }
        command.env_clear().stdin(File::open(input)?);
        Ok(command)
    }))
}

fn is_in(source: &Path, extension: &str) -> bool {
    source.extension().is_some_and(|own| own == extension)
}
