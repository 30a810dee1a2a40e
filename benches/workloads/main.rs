//! Times gradebench beside the cost of only starting the programs, and beside `oj`, `bt` and
//! `pisek` when they are on the PATH. `cargo bench -- W1 W6` runs some of the workloads, and
//! `cargo bench -- --help` lists the flags.
//!
//! Times drift with the machine's load, so tools take turns and the ratios are what counts.

mod authoring;
mod classes;
mod communication;
mod floor;
mod measure;
mod options;
mod similarity;
mod tools;
mod workloads;

use std::io;

use self::measure::Sample;
use self::options::OPTIONS;
use self::tools::Tool;
use self::workloads::{WORKLOADS, Workload};

const JOBS: usize = 2;

fn main() -> io::Result<()> {
    let chosen = &OPTIONS.workloads;
    let tools: Vec<Tool> = Tool::ALL.into_iter().filter(|tool| tool.is_installed()).collect();
    let names: Vec<&str> = tools.iter().map(|tool| tool.name()).collect();
    let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name);
    println!("| Workload | {} | × floor | Best peer ÷ ours | Resident |", names.join(" | "));
    println!("|{}", "---|".repeat(tools.len() + 4));
    for workload in WORKLOADS.iter().filter(|workload| is_chosen(workload.name)) {
        println!("{}", row(workload, &tools, &measure::all(workload, &tools)?));
    }
    println!("\n| Workload | Result |\n|---|---|");
    if is_chosen("W5") {
        authoring::stress(tools.contains(&Tool::Oj))?;
    }
    if is_chosen("M") {
        communication::round_trips()?;
    }
    if is_chosen("G") {
        authoring::specs()?;
    }
    if let Some(contest) = OPTIONS.contest.as_ref().filter(|_| is_chosen("V")) {
        authoring::first_verify(contest)?;
    }
    if is_chosen("C1") {
        classes::large("C1", 1000, 1000)?;
    }
    if is_chosen("C2r") {
        classes::large("C2r", 10_000, 99)?;
    }
    if is_chosen("P") {
        similarity::large()?;
    }
    // A million runs take twenty minutes, so only on request.
    if chosen.iter().any(|name| name == "C2") {
        classes::large("C2", 10_000, 10_000)?;
    }
    if cfg!(feature = "cluster") && which::which("nats-server").is_ok() && is_chosen("K") {
        classes::cluster()?;
    }
    Ok(())
}

fn row(workload: &Workload, tools: &[Tool], samples: &[Option<Sample>]) -> String {
    let seconds = |wanted: fn(Tool) -> bool| {
        let own = tools.iter().zip(samples).filter(|(tool, _)| wanted(**tool));
        own.filter_map(|(_, sample)| Some(sample.as_ref()?.seconds)).reduce(f64::min)
    };
    let ours = seconds(|tool| tool == Tool::Gradebench);
    let ratio = |over: Option<f64>, under: Option<f64>| {
        over.zip(under).map_or("-".to_owned(), |(over, under)| format!("{:.2}", over / under))
    };
    let mut cells = vec![format!("{} {}", workload.name, workload.about)];
    cells.extend(samples.iter().map(|sample| {
        sample.as_ref().map_or("-".to_owned(), |sample| format!("{:.4} s", sample.seconds))
    }));
    cells.push(ratio(ours, seconds(|tool| tool == Tool::Floor)));
    cells.push(ratio(seconds(Tool::is_peer), ours));
    let resident = tools
        .iter()
        .zip(samples)
        .find(|(tool, _)| **tool == Tool::Gradebench)
        .and_then(|(_, sample)| sample.as_ref()?.resident_kib);
    cells.push(resident.map_or("-".to_owned(), |kib| format!("{} MB", kib / 1024)));
    format!("| {} |", cells.join(" | "))
}
