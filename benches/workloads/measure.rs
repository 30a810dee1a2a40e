//! Timing whole processes, in turns.

use std::io;
use std::process::Command;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::tools::{Setup, Tool};
use crate::workloads::Workload;

/// The median time, and the greatest peak of the tool's main process.
pub struct Sample {
    pub seconds: f64,
    pub resident_kib: Option<u64>,
}

/// A sample for each of `tools` that takes part.
pub fn all(workload: &Workload, tools: &[Tool]) -> io::Result<Vec<Option<Sample>>> {
    let root = tempfile::tempdir()?;
    let setup = |tool: &Tool| {
        tool.takes_part(workload).then(|| Setup::new(*tool, workload, root.path())).transpose()
    };
    let mut setups: Vec<Option<Setup<'_>>> = tools.iter().map(setup).collect::<io::Result<_>>()?;
    // Writing the files back to disk would otherwise slow whichever tool goes first.
    Command::new("sync").status()?;

    let mut runs: Vec<Vec<(f64, Option<u64>)>> = vec![Vec::new(); tools.len()];
    for round in 0..workload.rounds {
        // The peers are so much slower that one run tells enough.
        let is_peers_turn = round == workload.rounds / 2;
        for ((tool, setup), runs) in tools.iter().zip(&mut setups).zip(&mut runs) {
            let Some(setup) = setup.as_mut().filter(|_| is_peers_turn || !tool.is_peer()) else {
                continue;
            };
            setup.write_sources(round + 1)?;
            let started = Instant::now();
            let peak = setup.run()?;
            runs.push((started.elapsed().as_secs_f64(), peak));
        }
    }
    let summarize = |mut runs: Vec<(f64, Option<u64>)>| {
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        Some(Sample {
            seconds: runs.get(runs.len() / 2)?.0,
            resident_kib: runs.iter().filter_map(|run| run.1).max(),
        })
    };
    Ok(runs.into_iter().map(summarize).collect())
}

/// Runs `command` to one of `good_codes`, and returns its peak memory in KiB as last seen.
pub fn watch(command: &mut Command, good_codes: &[i32]) -> io::Result<Option<u64>> {
    let mut child = command.spawn()?;
    let status_file = format!("/proc/{}/status", child.id());
    let (done, ended) = mpsc::channel::<()>();
    let watcher = std::thread::spawn(move || {
        let mut peak = None;
        while ended.recv_timeout(Duration::from_millis(10)) == Err(mpsc::RecvTimeoutError::Timeout)
        {
            let status = std::fs::read_to_string(&status_file).unwrap_or_default();
            peak = peak.max(
                status
                    .split_once("VmHWM:")
                    .and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<u64>().ok()),
            );
        }
        peak
    });
    let status = child.wait()?;
    drop(done);
    if !status.code().is_some_and(|code| good_codes.contains(&code)) {
        return Err(io::Error::other(format!("{command:?} ended with {status}")));
    }
    Ok(watcher.join().expect("the watcher does not panic"))
}

/// User and system time from `stat`: a process's own at field 13, its children's at 15.
pub fn cpu_seconds(process: &str, field: usize) -> io::Result<f64> {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat"))?;
    let ticks = stat.split(' ').skip(field).take(2).filter_map(|ticks| ticks.parse::<f64>().ok());
    Ok(ticks.sum::<f64>() / 100.0)
}
