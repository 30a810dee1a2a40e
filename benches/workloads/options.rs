//! The benchmark's own command line.

use std::path::PathBuf;
use std::sync::LazyLock;

use clap::Parser;

pub static OPTIONS: LazyLock<Options> = LazyLock::new(Options::parse);

#[derive(Parser)]
pub struct Options {
    /// The workloads to run, such as W1 or C2 [default: all but C2]
    pub workloads: Vec<String>,
    /// The gradebench to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_gradebench"), value_parser = real_path)]
    pub binary: PathBuf,
    /// Another gradebench, such as the last release, to take turns with it
    #[arg(long, value_parser = real_path)]
    pub beside: Option<PathBuf>,
    /// A contest with its jury's solutions, for workload V
    #[arg(long, value_parser = real_path)]
    pub contest: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

fn real_path(path: &str) -> std::io::Result<PathBuf> {
    std::fs::canonicalize(path)
}
