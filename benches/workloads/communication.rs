//! Round trips with a manager, beside the same two programs over bare named pipes.

use std::fs::{self, File};
use std::io;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::tools::Tool;
use crate::{floor, measure};

const TRIPS: usize = 100_000;
const ROUNDS: usize = 9;

const SETTINGS: &str = "task = 'communication'\nmanager = 'manager.cpp'\ntime_limit = '20s'\n";
const MANAGER: &str = r#"#include <cstdio>
int main(int, char **pipes) {
    FILE *to = fopen(pipes[2], "w"), *from = fopen(pipes[1], "r");
    int trips, reply, is_right = scanf("%d", &trips) == 1;
    while (trips--) { fprintf(to, "%d\n", trips); fflush(to); is_right &= fscanf(from, "%d", &reply) == 1 && reply == trips; }
    printf("%d\n", is_right);
    return !is_right;
}"#;
const ECHO: &str = r#"#include <cstdio>
int main(int, char **pipes) {
    FILE *from = fopen(pipes[1], "r"), *to = fopen(pipes[2], "w");
    for (int number; fscanf(from, "%d", &number) == 1;) { fprintf(to, "%d\n", number); fflush(to); }
}"#;

pub fn round_trips() -> io::Result<()> {
    let root = tempfile::tempdir()?;
    let (folder, bare) = (root.path().join("problem"), root.path());
    fs::create_dir(&folder)?;
    for (name, text) in [("problem.toml", SETTINGS), ("manager.cpp", MANAGER), ("echo.cpp", ECHO)] {
        fs::write(folder.join(name), text).and_then(|()| fs::write(bare.join(name), text))?;
    }
    fs::remove_file(bare.join("problem.toml"))?;
    floor::compile(&["manager.cpp", "echo.cpp"].map(|name| bare.join(name)), &[])?;
    measure::watch(Command::new("mkfifo").args(["up", "down"]).current_dir(bare), &[0])?;

    let mut rounds = Vec::new();
    // The first round builds the programs. Each has another input, so none comes from the cache.
    for round in 0..=ROUNDS {
        fs::write(folder.join("1.in"), format!("{}\n", TRIPS + round))?;
        let started = Instant::now();
        let mut echo = Command::new("./echo").args(["down", "up"]).current_dir(bare).spawn()?;
        let mut manager = Command::new("./manager");
        manager.args(["up", "down"]).current_dir(bare).stdout(Stdio::null());
        measure::watch(manager.stdin(File::open(folder.join("1.in"))?), &[0])?;
        echo.wait()?;
        let floor = started.elapsed().as_secs_f64();
        let words = ["run", "problem", "--sandbox", "require"];
        measure::watch(&mut Tool::Gradebench.command(bare, &words)?, &[0])?;
        rounds.extend((round > 0).then(|| (floor, started.elapsed().as_secs_f64() - floor)));
    }
    rounds.sort_by(|a, b| (a.1 / a.0).total_cmp(&(b.1 / b.0)));
    let (floor, ours) = rounds[ROUNDS / 2];
    println!(
        "| M {TRIPS} round trips with a manager | {ours:.2} s; bare pipes: {floor:.2} s; {:.2} times as long |",
        ours / floor
    );
    Ok(())
}
