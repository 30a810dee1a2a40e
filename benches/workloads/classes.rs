//! Large classes, and classes on a cluster.

use std::fs;
use std::io;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::measure::cpu_seconds;
use crate::tools::Tool;
use crate::{JOBS, measure};

const PROBLEMS: usize = 4;
const TESTS: usize = 25;
/// A language with nothing to compile and little to start, so that the time is gradebench's.
const CONFIG: &str = "[languages.shell]\nrun = 'dash {dir}/{source}'\nversion = 'echo dash'\n";

/// A process that ends with its owner.
struct Service(Child);

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Every report is written, and a third of the submissions fail half of their tests.
/// Each problem has `programs` different ones, so that a large class need not take a million runs.
pub fn large(name: &str, authors: usize, programs: usize) -> io::Result<()> {
    let runs = authors * PROBLEMS * TESTS;
    let twice = |tool: Tool| -> io::Result<(f64, String)> {
        let root = tempfile::tempdir()?;
        write_class(root.path(), (authors, programs), TESTS, "")?;
        let once = || grade_with(tool, root.path(), &["--report-dir", "grades"], runs);
        let ((first, _), (again, peak)) = (once()?, once()?);
        Ok((again, format!("{first:.1} s, and {again:.1} s again in {} MB", peak / 1024)))
    };
    let (ours, mut result) = twice(Tool::Gradebench)?;
    if Tool::Beside.is_installed() {
        let (theirs, own) = twice(Tool::Beside)?;
        result += &format!("; beside: {own}; {:.2} times as fast", theirs / ours);
    }
    println!("| {name} {authors} authors × {PROBLEMS} problems × {TESTS} tests | {result} |");
    Ok(())
}

pub fn cluster() -> io::Result<()> {
    let root = tempfile::tempdir()?;
    let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port().to_string();
    let url = format!("nats://127.0.0.1:{port}");
    let mut server = Command::new("nats-server");
    server.args(["-js", "-a", "127.0.0.1", "-p", &port, "-sd"]).arg(root.path().join("store"));
    let server = Service(server.stderr(Stdio::null()).spawn()?);
    std::thread::sleep(Duration::from_secs(1));
    let worker = |number: usize| {
        let folder = root.path().join(format!("worker{number}"));
        fs::create_dir(&folder).and_then(|()| fs::write(folder.join("config.toml"), CONFIG))?;
        Tool::Gradebench.command(&folder, &["worker", &url, "-j", "1"])?.spawn().map(Service)
    };
    let _workers = (0..JOBS).map(worker).collect::<io::Result<Vec<Service>>>()?;

    let mut rounds = Vec::new();
    for round in 0..3 {
        let folder = root.path().join(format!("busy{round}"));
        write_class(
            &folder,
            (10, 10),
            5,
            &format!("i={round}; while [ $i -lt 60000 ]; do i=$((i + 1)); done"),
        )?;
        let runs = 10 * PROBLEMS * 5;
        rounds.push((grade(&folder, &[], runs)?.0, grade(&folder, &["--cluster", &url], runs)?.0));
    }
    rounds.sort_by(|a, b| (a.1 / a.0).total_cmp(&(b.1 / b.0)));
    let (local, remote) = rounds[1];
    println!(
        "| K1 a CPU-bound class | -j {JOBS}: {local:.2} s; {JOBS} workers: {remote:.2} s; {:.2} times as long |",
        remote / local
    );

    // With so little to judge, what is left is the traffic.
    let (folder, authors) = (root.path().join("quick"), 500);
    write_class(&folder, (authors, authors), 1, "")?;
    let jobs = (authors * PROBLEMS) as f64;
    let before = [cpu_seconds("self", 15)?, cpu_seconds(&server.0.id().to_string(), 13)?];
    let (seconds, _) = grade(&folder, &["--cluster", &url], authors * PROBLEMS)?;
    let own = (cpu_seconds("self", 15)? - before[0]) / jobs * 1e3;
    let servers = (cpu_seconds(&server.0.id().to_string(), 13)? - before[1]) / jobs * 1e3;
    println!(
        "| K2 {jobs} one-test jobs | {:.0} a second; CPU for each: coordinator {own:.2} ms, server {servers:.2} ms |",
        jobs / seconds
    );
    Ok(())
}

/// A run that judged less than it should have would look fast.
pub fn expect_runs(folder: &Path, runs: usize) -> io::Result<()> {
    let log = fs::read_to_string(folder.join("log"))?;
    if log.contains(&format!("graded in {runs} runs")) {
        Ok(())
    } else {
        Err(io::Error::other(format!("not {runs} runs:\n{log}")))
    }
}

/// Each source begins with `work`, and there are `programs` different ones for each problem.
fn write_class(
    folder: &Path,
    (authors, programs): (usize, usize),
    tests: usize,
    work: &str,
) -> io::Result<()> {
    let write = |name: String, text: String| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(path, text))
    };
    write("config.toml".to_owned(), CONFIG.to_owned())?;
    for problem in 0..PROBLEMS {
        for test in 0..tests {
            write(format!("problems/p{problem}/{test}.in"), format!("{test} {problem}\n"))?;
            write(format!("problems/p{problem}/{test}.out"), format!("{}\n", test + problem))?;
        }
        for author in 0..authors {
            let mistake = if author % 3 == 0 { "a % 2" } else { "0" };
            let notes = format!("# author {}, problem {problem}\n", author % programs).repeat(40);
            write(
                format!("class/author{author}/p{problem}.sh"),
                format!("{notes}{work}\nread a b\necho $((a + b + {mistake}))\n"),
            )?;
        }
    }
    Ok(())
}

fn grade(folder: &Path, flags: &[&str], runs: usize) -> io::Result<(f64, u64)> {
    grade_with(Tool::Gradebench, folder, flags, runs)
}

/// Returns the seconds, and the peak memory in KiB.
fn grade_with(tool: Tool, folder: &Path, flags: &[&str], runs: usize) -> io::Result<(f64, u64)> {
    let mut command =
        tool.command(folder, &["grade", "class", "-j", &JOBS.to_string(), "--sandbox", "require"])?;
    let started = Instant::now();
    let peak = measure::watch(command.args(flags), &[0])?;
    let seconds = started.elapsed().as_secs_f64();
    expect_runs(folder, runs).map(|()| (seconds, peak.unwrap_or_default()))
}
