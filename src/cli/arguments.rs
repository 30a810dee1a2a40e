//! Each command's flags. Scripts depend on these: add to them, and rename nothing.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, ColorChoice};

use super::report_flags::ReportFlags;
use super::setting_flags::SettingFlags;
use crate::config::Time;
use crate::engine::SandboxMode;
use crate::judge::SkipPolicy;
use crate::submissions::{Exclusion, Pattern};
use crate::text::encoding::Encoding;

#[derive(Args)]
#[command(next_help_heading = "General")]
pub struct General {
    /// Settings to use in place of the nearest config.toml
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Show every test and failure, stderr, transcripts and the compiler's warnings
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
    /// Judge every jury solution, and hold each to its expected verdict
    #[arg(long)]
    pub all: bool,
    /// Show every line in which a wrong output differs
    #[arg(long)]
    pub diff: bool,
    /// Save the outputs and the built program in this folder
    #[arg(long, value_name = "DIR")]
    pub keep: Option<PathBuf>,
    /// Run again whenever a source or a test changes
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub skipping: Skipping,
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

#[derive(Args)]
pub struct VerifyArguments {
    /// A further solution that should pass
    #[arg(short, long = "solution", value_name = "SOLUTION")]
    pub solutions: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Fix line ends, UTF-16, byte-order marks and final newlines, and list what was changed
    #[arg(long)]
    pub fix: bool,
    #[command(flatten)]
    pub batch: BatchArguments,
}

#[derive(Args)]
pub struct GenerateArguments {
    /// [default: the seed of the last time, else 1]
    #[arg(long, value_name = "N", value_parser = seeds())]
    pub seed: Option<u64>,
    /// Tests for each plan; with no plans, tests in all. It never removes any
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    pub count: Option<u64>,
    /// Write nothing, and fail if the files are not what the plans give
    #[arg(long)]
    pub check: bool,
    /// Choose the default tests anew, with today's generator and reference
    #[arg(long, conflicts_with = "check")]
    pub upgrade: bool,
    /// Choose the default tests from this many inputs [default: up to 2000, by the language]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    pub iterations: Option<u64>,
    /// The same as --reference
    #[arg(short, long, conflicts_with_all = ["reference", "command"])]
    pub solution: Option<PathBuf>,
    #[command(flatten)]
    pub batch: BatchArguments,
}

#[derive(Args)]
pub struct InferArguments {
    /// A problem, a set of them, a folder of tests, or a zip [default: problems/, else .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Save the spec as the problem's input.spec, unless it has one
    #[arg(long)]
    pub write: bool,
    /// Keep each range within what the tests have, and round nothing
    #[arg(long)]
    pub exact: bool,
    /// Only the tests with this name, in this folder, or matching this glob
    #[arg(long = "test", value_name = "GLOB")]
    pub tests: Vec<String>,
    #[command(flatten)]
    pub patterns: super::setting_flags::PatternFlags,
}

#[derive(Args)]
pub struct StressArguments {
    /// The solution to try; a source among the paths does as well
    #[arg(short, long, conflicts_with = "command")]
    pub solution: Option<PathBuf>,
    /// A program that prints an input, given a seed as its argument [default: the spec]
    #[arg(long, value_name = "PROGRAM")]
    pub generator: Option<PathBuf>,
    /// A spec to use in place of the problem's input.spec
    #[arg(long, value_name = "FILE")]
    pub spec: Option<PathBuf>,
    /// Keep a variable of the spec to some values, as n=1000..max or s='"ab"'
    #[arg(long, value_name = "NAME=VALUES", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// [default: 1]
    #[arg(long, value_name = "N", value_parser = seeds())]
    pub seed: Option<u64>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub iterations: Option<u64>,
    /// Stop after this long [default: 10s, unless --iterations is given]
    #[arg(long, value_name = "TIME")]
    pub duration: Option<Time>,
    /// Keep a failing input and its answer in this folder, as a test
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub batch: BatchArguments,
}

#[derive(Args)]
pub struct StrengthenArguments {
    /// A further program to suspect
    #[arg(short, long = "solution", value_name = "SOLUTION")]
    pub solutions: Vec<PathBuf>,
    /// A class to suspect: a folder or a zip, as for `grade`
    #[arg(long, value_name = "PATH")]
    pub submissions: Option<PathBuf>,
    /// How the submissions' paths tell who and what, as for `grade`
    #[arg(long, requires = "submissions")]
    pub pattern: Option<Pattern>,
    /// Leave out these of the submissions, as for `grade`
    #[arg(long, value_name = "GLOB", requires = "submissions")]
    pub exclude: Vec<Exclusion>,
    /// Make at most this many mutants of the reference
    #[arg(long, value_name = "N", default_value = "100", value_parser = clap::value_parser!(u16).range(..=10_000))]
    pub mutants: u16,
    /// A spec to use in place of the problem's input.spec
    #[arg(long, value_name = "FILE")]
    pub spec: Option<PathBuf>,
    /// Search each problem this long [default: 60s, unless --iterations is given]
    #[arg(long, value_name = "TIME")]
    pub duration: Option<Time>,
    /// Try this many inputs; then the same seed finds the same tests
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub iterations: Option<u64>,
    /// [default: 1]
    #[arg(long, value_name = "N", value_parser = seeds())]
    pub seed: Option<u64>,
    /// Add the new tests to this folder
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub batch: BatchArguments,
}

#[derive(Args)]
pub struct ExportArguments {
    /// One problem, in any layout
    pub path: PathBuf,
    /// A new folder, or a new .zip
    pub out: PathBuf,
    /// The format to write
    #[arg(long, value_name = "FORMAT")]
    pub to: crate::export::Format,
    /// Give no points: a solution passes every test, or fails
    #[arg(long)]
    pub pass_fail: bool,
    /// Put the checker, the interactor and a package's grader in a students' kit
    #[arg(long)]
    pub with_checker: bool,
    #[command(flatten)]
    pub common: CommonArguments,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct TrustArguments {
    /// A config.toml, problem.toml or grading.toml that you have read
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// List the trusted files
    #[arg(long)]
    pub list: bool,
    /// End the trust in a file
    #[arg(long, value_name = "FILE")]
    pub revoke: Option<PathBuf>,
}

#[derive(Args)]
pub struct Skipping {
    /// Stop each program at its first failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Also run the tests that can no longer change the score
    #[arg(long, conflicts_with = "fail_fast")]
    pub no_skip: bool,
}

impl Skipping {
    pub fn policy(&self) -> SkipPolicy {
        match self {
            Self { fail_fast: true, .. } => SkipPolicy::AfterFailure,
            Self { no_skip: true, .. } => SkipPolicy::Never,
            _ => SkipPolicy::Decided,
        }
    }
}

/// The manifest is TOML, whose integers are signed.
fn seeds() -> clap::builder::RangedU64ValueParser {
    clap::value_parser!(u64).range(..=i64::MAX as u64)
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
    #[command(flatten)]
    pub common: CommonArguments,
}

/// What `grade` takes too.
#[derive(Args, Default)]
pub struct CommonArguments {
    /// Only the tests with this name, in this folder, or matching this glob
    #[arg(long = "test", value_name = "GLOB")]
    pub tests: Vec<String>,

    /// Of the sources, names and tables that are not Unicode, as gbk or cp850
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,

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

    #[command(flatten)]
    pub report: ReportFlags,
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, values) = text.split_once('=').ok_or("name the variable first, as in n=1..10")?;
    Ok((name.trim().to_owned(), values.to_owned()))
}
