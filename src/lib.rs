//! gradebench grades contest solutions: it finds tests in any layout, runs programs on them in
//! parallel and confined, and reports a verdict for each.
//!
//! Its interface is the command line and the JSON report. The library has one function.

#![expect(clippy::result_large_err, reason = "a `Finding` is a usual error, on no hot path")]

// Each group of modules imports only from its own and from those after it.
mod cli;

mod render;

mod commands;

#[cfg_attr(not(feature = "cluster"), path = "cluster/absent.rs")]
mod cluster;
mod export;
mod testset;

mod engine;

mod judge;
mod layout;
mod public;
mod review;
mod similarity;
mod submissions;

mod problem;
mod program;

mod cache;
mod compare;
mod config;
mod exec;
mod solvers;
mod spec;
mod syntax;

mod files;
mod report;
mod text;
mod units;

use std::process::ExitCode;

/// Runs the command line of this process, and returns its exit code.
///
/// Call it first thing in `main`: the binary starts itself again in order to launch programs.
pub fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    if words.get(1).is_some_and(|word| word == exec::LAUNCHER_ARGUMENT) {
        return exec::serve_as_launcher();
    }
    cli::main(words)
}
