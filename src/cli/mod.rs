//! The command line. This is the only code that prints or chooses an exit code.

mod arguments;
mod assignment;
mod cache;
mod cluster_flags;
mod command_line;
mod contest_flags;
mod doctor;
mod export;
mod grade;
mod grade_flags;
mod help;
mod init;
mod invocation;
mod manual;
mod output;
mod progress;
mod report;
mod report_flags;
mod rule_flags;
mod run;
mod saved_report;
mod setting_flags;
mod similar;
mod similar_flags;
mod solve;
mod sources;
mod spec;
mod trust;
mod watch;
mod worker;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use self::command_line::{Arguments, Command};
use crate::config::SettingsError;
use crate::engine::CommandError;
use crate::layout::LoadError;
use crate::report::Report;

const FAILED: u8 = 1;
const NOTHING_DONE: u8 = 2;

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Batch(#[from] CommandError),
    #[error("{}", crate::text::wording::reason(.0))]
    Io(#[from] std::io::Error),
}

pub fn main(mut words: Vec<OsString>) -> ExitCode {
    let parser = Arguments::command();
    if means_run(&words, &parser) {
        words.insert(1.min(words.len()), "run".into());
    }
    // Shortening the help takes time, so it waits until the words turn out to ask for it.
    let matches = (parser.try_get_matches_from(&words))
        .unwrap_or_else(|_| help::shortened(Arguments::command()).get_matches_from(words));
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let general = &arguments.general;
    let flags = matches.subcommand().map(setting_flags::flags_to_repeat).unwrap_or_default();

    let done = match &arguments.command {
        Command::Run(own) => run::run(general, own, flags),
        Command::Answers(own) => run::answers(general, own),
        Command::Verify(own) => run::verify(general, own, flags),
        Command::Generate(own) => run::generate(general, own),
        Command::Stress(own) => run::stress(general, own, flags),
        Command::Strengthen(own) => run::strengthen(general, own),
        Command::Grade(own) => grade::grade(general, own, &matches),
        Command::Regrade(own) => grade::regrade(general, own, &matches),
        Command::Report(own) => report::report(general, own, &matches),
        Command::Similar(own) => similar::similar(general, own),
        Command::Export(own) => export::export(general, own),
        Command::Worker(own) => worker::worker(general, own),
        Command::Init { path } => init::init(general, path),
        Command::Infer(own) => spec::infer(general, own),
        Command::Validate { spec, conditions } => spec::validate(spec, conditions),
        Command::Solve { name } => solve::solve(name),
        Command::Completions { shell } => manual::completions(*shell),
        Command::Man => manual::man(),
        Command::Trust(own) => trust::trust(own),
        Command::Doctor => doctor::doctor(general),
        Command::Cache { action, clear } => cache::cache(action.is_some() || *clear),
    };
    done.unwrap_or_else(|error| {
        output::complain(&error, general);
        ExitCode::from(NOTHING_DONE)
    })
}

fn exit_code(report: &Report) -> ExitCode {
    ExitCode::from(match (report.interrupted, report.ok) {
        (true, _) => crate::exec::interrupt::EXIT_CODE,
        (_, true) => 0,
        (_, false) => FAILED,
    })
}

/// Whether no command is named, so that the words are for `run`.
fn means_run(words: &[OsString], parser: &clap::Command) -> bool {
    let is_command = |word: &OsString| parser.find_subcommand(word).is_some() || word == "help";
    let Some(first) = words.get(1) else { return true };
    if is_command(first) || ["-h", "--help", "-V", "--version"].iter().any(|flag| first == flag) {
        false
    } else if first.as_encoded_bytes().starts_with(b"-") {
        // Only the general flags may come before a command, and the parser knows their values.
        let parsed = parser.clone().ignore_errors(true).try_get_matches_from(words);
        parsed.is_ok_and(|matches| matches.subcommand().is_none())
    } else {
        // No command has a dot or a slash, so such a word is a path, even a mistyped one.
        Path::new(first).exists()
            || first.as_encoded_bytes().iter().any(|byte| b"./".contains(byte))
    }
}
