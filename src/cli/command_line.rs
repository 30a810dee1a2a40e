//! The commands, with their examples. Scripts depend on these: add to them, and rename nothing.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum};

use super::arguments::{
    AnswersArguments, ExportArguments, General, GenerateArguments, InferArguments, RunArguments,
    StrengthenArguments, StressArguments, TrustArguments, VerifyArguments,
};
use super::cluster_flags::WorkerArguments;
use super::grade_flags::{GradeArguments, RegradeArguments, ReportArguments};
use super::similar_flags::SimilarArguments;

/// Grades contest solutions in parallel, confined, on tests in any layout.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
With no command, `run` is meant.

Examples:
  gradebench mine.cpp                     judge a solution on the tests beside it
  gradebench answers inputs/ -s good.py   write the expected outputs
  gradebench grade class.zip              grade a class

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
  gradebench mine.cpp --diff --watch         a source, on the tests beside it, at each save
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

    /// Audit a set of tests, and report every defect
    #[command(after_help = "\
Examples:
  gradebench verify contest/                   files, inputs, answers, strength and times
  gradebench verify tests/ --reference good.py a bare folder, against one solution
  gradebench verify --fix                      fix line ends, byte-order marks and final newlines")]
    Verify(Box<VerifyArguments>),

    /// Write random tests and their answers, from input.spec or from generators
    #[command(after_help = "\
Examples:
  gradebench generate problems/maze          the plans in problem.toml, or a sensible set
  gradebench generate problems/maze --check  fail if the files are not what the plans give

It takes a solution in solutions/accepted/, and an input.spec with a line for each line of input:
  n: 1..10^5, k: 1..n
  a[n]: -10^9..10^9")]
    #[command(mut_arg("tests", |flag| flag.hide(true)))]
    Generate(Box<GenerateArguments>),

    /// Print an input.spec that fits the tests
    #[command(after_help = "\
Examples:
  gradebench infer tests/          print it
  gradebench infer tests/ --write  save it, for `generate`, `stress` and `verify`")]
    Infer(InferArguments),

    /// Check the input on stdin against a spec: exit 42 if it is valid, else 43
    #[command(after_help = "Example:\n  gradebench validate input.spec < 1.in")]
    Validate {
        #[arg(value_name = "SPEC")]
        spec: PathBuf,
        /// A further condition, as a group's `where`
        #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
        conditions: Vec<String>,
    },

    /// Find an input on which a solution fails, and shrink it
    #[command(after_help = "\
Examples:
  gradebench stress problems/maze -s mine.cpp --save problems/maze/tests
  gradebench stress . -s fast.cpp --reference brute.py --generator gen.py")]
    #[command(mut_arg("tests", |flag| flag.hide(true)))]
    Stress(Box<StressArguments>),

    /// Find wrong programs that pass the tests, and new tests that catch them
    #[command(after_help = "\
Examples:
  gradebench strengthen problems/max3 --submissions class.zip     who is accepted, but wrong
  gradebench strengthen problems/max3 --save problems/max3/tests  add what catches the mutants
  gradebench strengthen tests/ --reference good.cpp -s pupil.py   is one program really right?

It exits with 1 when it proves that a wrong program passes the tests.")]
    Strengthen(Box<StrengthenArguments>),

    /// Grade a class or a contest: every author on every problem
    #[command(after_help = "\
Examples:
  gradebench grade class.zip --report-dir grades    a spreadsheet, a page, and feedback
  gradebench grade class.zip --dry-run              who handed in what, without running it
  gradebench grade class/ --problems hw3/ --roster students.csv --attempt best
  gradebench grade runs/ --log runs.csv --ranking icpc --length 5h --freeze 1h")]
    Grade(Box<GradeArguments>),

    /// Grade again as a report folder is set up, and add late work to it
    #[command(after_help = "\
Examples:
  gradebench regrade grades              after a test, the roster or the adjustments changed
  gradebench regrade grades late/        add late work
  gradebench regrade grades --out-of 20  change a setting, which it then remembers")]
    #[command(mut_arg("update", |flag| flag.hide(true)), mut_arg("fresh", |flag| flag.hide(true)))]
    #[command(mut_arg("report_dir", |flag| flag.hide(true)))]
    Regrade(Box<RegradeArguments>),

    /// Rank pairs of submissions by the rare code that they share, running nothing
    #[command(after_help = "\
Examples:
  gradebench similar class.zip -o pairs.html            a page with each pair side by side
  gradebench similar class/ --starter given/ --archive last-year.zip

It exits with 0 whatever it finds: a person decides. `grade` does the same unasked.")]
    Similar(Box<SimilarArguments>),

    /// Write a problem as another judge's package, or as a kit for students
    #[command(after_help = "\
Examples:
  gradebench export problems/maze maze --to kattis
  gradebench export polygon.zip maze.zip --to domjudge --pass-fail
  gradebench export problems/maze kit.zip --to student")]
    #[command(mut_arg("tests", |flag| flag.hide(true)))]
    Export(Box<ExportArguments>),

    /// Render saved results again, or merge the results of shards
    #[command(after_help = "\
Examples:
  gradebench report grades -o canvas.csv --format canvas
  gradebench report shard-*.json --report-dir grades")]
    Report(Box<ReportArguments>),

    /// Judge the jobs that `grade --cluster` hands out
    #[command(after_help = "\
Examples:
  nats-server -js                                  on one machine
  gradebench worker nats://host                    on each of the others
  gradebench grade class.zip --cluster nats://host")]
    Worker(Box<WorkerArguments>),

    /// Start a set or a problem, or describe a folder of tests
    #[command(after_help = "\
Examples:
  gradebench init contest                  a set, with one complete problem to copy from
  gradebench init contest/problems/maxsum  a new problem in it")]
    Init {
        #[arg(default_value = ".")]
        path: PathBuf,
    },

    /// Run a built-in solver from stdin to stdout
    #[command(after_help = "Example:\n  gradebench solve poj3083 < maze.in")]
    Solve {
        /// The solver: poj3083
        name: String,
    },

    /// Let a settings file name paths outside its set, until it is edited
    #[command(after_help = "\
Examples:
  gradebench trust config.toml
  gradebench trust --list
  gradebench trust --revoke config.toml")]
    Trust(TrustArguments),

    /// Show the languages, cores and confinement that this machine has
    #[command(after_help = "Example:\n  gradebench doctor")]
    Doctor,

    /// Print completions for a shell
    #[command(
        after_help = "Example:\n  gradebench completions bash > ~/.local/share/bash-completion/completions/gradebench"
    )]
    Completions { shell: clap_complete::Shell },

    /// Print the manual page
    #[command(after_help = "Example:\n  gradebench man > ~/.local/share/man/man1/gradebench.1")]
    Man,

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
