//! The setter's workloads: the rate of a stress loop, of generating and validating, and a first
//! `verify`.

use std::fs;
use std::io;
use std::path::Path;
use std::time::Instant;

use rustix::process::{Pid, WaitId, WaitIdOptions};

use crate::tools::Tool;
use crate::{JOBS, floor, measure};

const STRESS_SECONDS: f64 = 5.0;

const GENERATOR: &str = "#include <cstdio>\n#include <cstdlib>\n#include <unistd.h>\n\
    int main(int count, char **words) { srand(count > 1 ? atoi(words[1]) : getpid()); printf(\"%d %d\\n\", rand() % 1000, rand() % 1000); }";
const BRUTE: &str = "#include <cstdio>\nint main() { int a, b; if (scanf(\"%d %d\", &a, &b) == 2) { while (b--) a++; printf(\"%d\\n\", a); } }";

/// It marks each run in a file, which is how oj's iterations are counted. Confined, it cannot.
const SOLUTION: &str = "#include <cstdio>\n\
    int main() { if (FILE *tally = fopen(\"tally\", \"r+\")) { fclose(tally); fputc('x', fopen(\"tally\", \"a\")); }\n\
    int a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", a + b); }";

pub fn stress(has_oj: bool) -> io::Result<()> {
    let root = tempfile::tempdir()?;
    let (folder, jobs, seconds) = (root.path(), JOBS.to_string(), STRESS_SECONDS.to_string());
    let sources = [("gen.cpp", GENERATOR), ("brute.cpp", BRUTE), ("sol.cpp", SOLUTION)];
    sources.iter().try_for_each(|(name, source)| fs::write(folder.join(name), source))?;
    fs::write(folder.join("sums.spec"), "a b: 0..999\n")?;

    let mut peer = None;
    if has_oj {
        floor::compile(&sources.map(|(name, _)| folder.join(name)), &[])?;
        fs::write(folder.join("tally"), "")?;
        let words = [
            "generate-input",
            "-j",
            &jobs,
            "--hack-expected",
            "./brute",
            "--hack-actual",
            "./sol",
            "./gen",
            &jobs,
        ];
        let mut oj = Tool::Oj.command(folder, &words)?.spawn()?;
        let tally_after = |seconds: f64| {
            std::thread::sleep(std::time::Duration::from_secs_f64(seconds));
            fs::metadata(folder.join("tally")).map(|about| about.len() as f64)
        };
        // Its start is not counted.
        let (before, after) = (tally_after(2.0)?, tally_after(STRESS_SECONDS)?);
        oj.kill().and_then(|()| oj.wait())?;
        println!(
            "| W5 stress, oj | {:.0} inputs a second |",
            peer.insert((after - before) / STRESS_SECONDS)
        );
    }
    for (about, source) in
        [("with a generator", "--generator=gen.cpp"), ("with a spec", "--spec=sums.spec")]
    {
        let words = [
            "stress",
            ".",
            "-s",
            "sol.cpp",
            "--reference",
            "brute.cpp",
            source,
            "-j",
            &jobs,
            "--duration",
            &seconds,
            "--sandbox=require",
            "-o",
            "report.json",
        ];
        measure::watch(&mut Tool::Gradebench.command(folder, &words)?, &[0])?;
        let report: serde_json::Value =
            serde_json::from_slice(&fs::read(folder.join("report.json"))?)?;
        let [iterations, seconds] = ["iterations", "seconds"]
            .map(|field| report["stress"][field].as_f64().unwrap_or(f64::NAN));
        let ratio = peer
            .map(|peer| format!(", {:.2} times oj", iterations / seconds / peer))
            .unwrap_or_default();
        println!("| W5 stress, {about} | {:.0} inputs a second{ratio} |", iterations / seconds);
    }
    Ok(())
}

/// Whole commands on one job, so `generate` also validates, hashes and writes what it makes.
pub fn specs() -> io::Result<()> {
    let tree = "n: 10^6..10^6\nrepeat n-1 as tree(u, v) {\n  u v: 1..n\n}\n";
    for (about, spec) in [
        ("10 million integers", "n: 10^7..10^7\na[n]: -10^9..10^9\n"),
        ("a tree of a million vertices", tree),
    ] {
        let root = tempfile::tempdir()?;
        let folder = root.path();
        fs::write(folder.join("input.spec"), spec)?;
        fs::write(folder.join("problem.toml"), "[[generate]]\nname = 'big'\n")?;
        let generating =
            fastest(folder, "generate", || fs::remove_dir_all(folder.join("tests")).or(Ok(())))?;
        let megabytes = fs::metadata(folder.join("tests/big/01.in"))?.len() as f64 / 1e6;
        // With no plan to hold it to, `verify` reads the test and does not make it again.
        ["problem.toml", "tests/generated.toml"]
            .iter()
            .try_for_each(|name| fs::remove_file(folder.join(name)))?;
        fs::write(folder.join("tests/big/01.out"), "0\n")?;
        let verifying = fastest(folder, "verify", || Ok(()))?;
        for (command, seconds) in [("generate", generating), ("verify", verifying)] {
            println!(
                "| G `{command}`, {about} | {seconds:.2} s, {:.0} MB a second |",
                megabytes / seconds
            );
        }
    }
    Ok(())
}

/// From an empty cache. The floor is the CPU time of all that it starts, spread over the jobs.
pub fn first_verify(contest: &Path) -> io::Result<()> {
    let root = tempfile::tempdir()?;
    let mut command =
        Tool::Gradebench.command(root.path(), &["verify", "-j", &JOBS.to_string()])?;
    let started = Instant::now();
    let mut child = command.arg(contest).spawn()?;
    // Until it is waited for, its own time can still be told from its children's.
    let ended = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    rustix::process::waitid(WaitId::Pid(Pid::from_child(&child)), ended)?;
    let (seconds, id) = (started.elapsed().as_secs_f64(), child.id().to_string());
    let (own, programs) = (measure::cpu_seconds(&id, 13)?, measure::cpu_seconds(&id, 15)?);
    if !matches!(child.wait()?.code(), Some(0 | 1)) {
        return Err(io::Error::other(fs::read_to_string(root.path().join("log"))?));
    }
    let floor = programs / JOBS as f64;
    println!(
        "| V a first `verify` | {seconds:.1} s, {:.2} times the floor of {floor:.1} s; {own:.1} s of its own CPU time |",
        seconds / floor
    );
    Ok(())
}

fn fastest(folder: &Path, command: &str, reset: impl Fn() -> io::Result<()>) -> io::Result<f64> {
    (0..3).try_fold(f64::INFINITY, |best, _| {
        reset()?;
        let started = Instant::now();
        measure::watch(&mut Tool::Gradebench.command(folder, &[command, ".", "-j", "1"])?, &[0])?;
        Ok(best.min(started.elapsed().as_secs_f64()))
    })
}
