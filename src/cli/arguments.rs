//! The commands and their flags. Scripts depend on these: add to them, and rename nothing.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, ColorChoice, Parser, Subcommand, ValueEnum};

use crate::batch::SandboxMode;
use crate::config::{
    CompareMode, FileName, NamePattern, Protocol, Settings, Size, Time, ToleranceValue,
};
use crate::render::Format;

/// Grades contest solutions in parallel, confined, on tests in any layout.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
With no command, `run` is meant.

Examples:
  gradebench run tests/ -s mine.cpp       judge a solution
  gradebench answers inputs/ -s good.py   write the expected outputs

Exit codes: 0 all as expected, 1 something failed, 2 nothing could be done, 130 interrupted."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub general: General,
}

#[derive(Subcommand)]
pub enum Command {
    /// Solve every case, and compare with the answers
    #[command(after_help = "\
Examples:
  gradebench run                             each problem's reference solution
  gradebench run tests.zip -s mine.cpp -t 1s one solution, with a time limit
  gradebench run contest/ --all              every jury solution, held to its folder's verdict
  gradebench run tests/ -- ./a.out --fast    your own command")]
    Run(Box<RunArguments>),

    /// Write the missing expected outputs from a trusted solution
    #[command(after_help = "\
Examples:
  gradebench answers inputs/ -s good.cpp          write 1.out beside 1.in, and so on
  gradebench answers inputs/ -s good.cpp --force  also replace answers that differ")]
    Answers(Box<AnswersArguments>),

    /// Run a built-in solver from stdin to stdout
    #[command(after_help = "Example:\n  gradebench solve poj3083 < maze.in")]
    Solve {
        /// The solver: poj3083
        name: String,
    },

    /// Show the languages, cores and confinement that this machine has
    #[command(after_help = "Example:\n  gradebench doctor")]
    Doctor,

    /// Show the cache, or clear it
    #[command(after_help = "Examples:\n  gradebench cache\n  gradebench cache clear")]
    Cache {
        action: Option<CacheAction>,
        /// The same as `clear`
        #[arg(long)]
        clear: bool,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum CacheAction {
    /// Remove everything in it
    Clear,
}

#[derive(Args)]
#[command(next_help_heading = "General")]
pub struct General {
    /// Settings to use in place of the nearest config.toml
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Show every test, every failure, and interactive transcripts
    #[arg(short, long, global = true)]
    pub verbose: bool,
    /// Show only what went wrong, and the last line
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    pub quiet: bool,
    /// When to use colour; `auto` respects NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

#[derive(Args)]
pub struct RunArguments {
    /// A source file, a folder of sources, an executable, or builtin:NAME [default: the reference]
    #[arg(short, long = "solution", value_name = "SOLUTION")]
    pub solutions: Vec<PathBuf>,
    /// Judge every jury solution, and hold each to what is promised of it
    #[arg(long)]
    pub all: bool,
    /// Stop each program at its first failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Also run the tests that can no longer change the score
    #[arg(long, conflicts_with = "fail_fast")]
    pub no_skip: bool,
    #[command(flatten)]
    pub batch: BatchArguments,
}

#[derive(Args)]
pub struct AnswersArguments {
    /// The trusted solution [default: the reference]
    #[arg(short, long, conflicts_with_all = ["reference", "command"])]
    pub solution: Option<PathBuf>,
    /// Replace answers that differ from the solution's output
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub batch: BatchArguments,
}

/// What every command takes that runs programs on problems.
#[derive(Args)]
pub struct BatchArguments {
    /// A problem, a set of them, a folder of tests, or a zip [default: problems/, else .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Your own command, run as given in the current folder: limited, but not confined
    #[arg(last = true, value_name = "COMMAND")]
    pub command: Vec<OsString>,
    /// The reference solution, in place of the problem's own
    #[arg(long, value_name = "SOLUTION")]
    pub reference: Option<PathBuf>,
    /// The language of the solutions given here [default: by extension]
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
    /// Only the tests with this name, in this folder, or matching this glob
    #[arg(long = "test", value_name = "GLOB")]
    pub tests: Vec<String>,

    #[command(flatten)]
    pub settings: SettingFlags,

    /// Parallel runs [default: the physical cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Running")]
    pub jobs: Option<u16>,
    /// How programs are confined
    #[arg(long, value_name = "MODE", default_value = "auto", help_heading = "Running")]
    pub sandbox: SandboxMode,
    /// Build everything afresh, and keep nothing
    #[arg(long, help_heading = "Running")]
    pub no_cache: bool,

    /// The report's format [default: by the extension of -o, else text]
    #[arg(long, help_heading = "Report")]
    pub format: Option<Format>,
    /// Write the report to a file; the terminal still gets the summary
    #[arg(short, long, value_name = "FILE", help_heading = "Report")]
    pub output: Option<PathBuf>,
}

/// The flags that stand for keys of the settings files.
#[derive(Args)]
pub struct SettingFlags {
    /// CPU time, as 2s, 1.5 or 1500ms; the wall limit is twice that plus 1 s [default: 2s]
    #[arg(short, long, value_name = "TIME", help_heading = "Limits")]
    time_limit: Option<Time>,
    /// Peak memory, as 256, 256MB or 1GB [default: 256MB]
    #[arg(short, long, value_name = "SIZE", help_heading = "Limits")]
    memory_limit: Option<Size>,
    /// Never below twice the answer's size [default: 256MB]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    output_limit: Option<Size>,

    /// The built-in comparison [default: tokens]
    #[arg(long, value_name = "MODE", help_heading = "Judging")]
    compare: Option<CompareMode>,
    /// The absolute or relative error allowed in numbers, as 1e-6
    #[arg(long, value_name = "ERROR", help_heading = "Judging")]
    tolerance: Option<ToleranceValue>,
    /// Take upper and lower case as the same
    #[arg(long, help_heading = "Judging")]
    ignore_case: bool,
    /// A checker's source, or a standard testlib checker such as wcmp or rcmp6
    #[arg(long, value_name = "FILE", conflicts_with = "compare", help_heading = "Judging")]
    checker: Option<PathBuf>,
    /// A program that talks to the solution
    #[arg(long, value_name = "FILE", help_heading = "Judging")]
    interactor: Option<PathBuf>,
    /// How the checker or interactor is called [default: from its source, if that is plain]
    #[arg(long, help_heading = "Judging")]
    protocol: Option<Protocol>,

    /// The program reads this file
    #[arg(long, value_name = "NAME", help_heading = "Files")]
    input_file: Option<FileName>,
    /// The program writes this file rather than stdout
    #[arg(long, value_name = "NAME", help_heading = "Files")]
    output_file: Option<FileName>,
    /// How inputs are named, with * for the test's name, as 'q*.txt'
    #[arg(long, value_name = "PATTERN", help_heading = "Files")]
    input_pattern: Option<NamePattern>,
    /// How answers are named, likewise
    #[arg(long, value_name = "PATTERN", help_heading = "Files")]
    answer_pattern: Option<NamePattern>,
    /// A folder of headers or modules, such as the one with testlib.h
    #[arg(long = "include-dir", value_name = "DIR", help_heading = "Files")]
    include_dirs: Vec<PathBuf>,
    /// A further path that confined programs may read
    #[arg(long, value_name = "PATH", help_heading = "Files")]
    readable: Vec<PathBuf>,
}

impl SettingFlags {
    pub fn to_settings(&self) -> Settings {
        Settings {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            compare: self.compare,
            tolerance: self.tolerance,
            ignore_case: self.ignore_case.then_some(true),
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            protocol: self.protocol,
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            input_pattern: self.input_pattern.clone(),
            answer_pattern: self.answer_pattern.clone(),
            include_dirs: self.include_dirs.clone(),
            readable: self.readable.clone(),
            ..Settings::default()
        }
    }
}

/// The flags that were given and that can change a test's result.
pub fn flags_to_repeat(matches: &ArgMatches) -> Vec<String> {
    let own = SettingFlags::augment_args(clap::Command::new(""));
    let own = own
        .get_arguments()
        .map(|flag| (flag.get_id().as_str(), flag.get_long().unwrap_or_default()));
    let mut words = Vec::new();
    for (id, long) in own.chain(["language", "sandbox", "config"].map(|name| (name, name))) {
        let is_given = matches.ids().any(|given| given == id)
            && matches.value_source(id) == Some(ValueSource::CommandLine);
        for value in is_given.then(|| matches.get_raw(id)).flatten().into_iter().flatten() {
            words.push(format!("--{long}"));
            words.extend((id != "ignore_case").then(|| value.display().to_string()));
        }
    }
    words
}
