//! The floor: starting the programs, with no limits, no confinement and no look at the output.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Mutex;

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

pub fn compile(sources: &[PathBuf], flags: &[&str]) -> io::Result<()> {
    in_parallel(sources.iter().map(|source| {
        let mut command = Command::new("g++");
        command.arg("-O2").args(flags).arg(source).arg("-o").arg(source.with_extension(""));
        Ok(command)
    }))
}

/// Each built source on each input.
pub fn spawn(sources: &[PathBuf], inputs: &[PathBuf]) -> io::Result<()> {
    let pairs = sources.iter().flat_map(|source| inputs.iter().map(move |input| (source, input)));
    in_parallel(pairs.map(|(source, input)| {
        let mut command = Command::new(source.with_extension(""));
        command.env_clear().stdin(File::open(input)?);
        Ok(command)
    }))
}
