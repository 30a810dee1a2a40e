//! What a command found, as plain data. Serialized, this is the JSON contract:
//! fields may be added, but none is removed or retyped.

mod adjustment;
mod analysis;
mod cause;
mod finding;
mod grading;
mod handed_in;
mod similarity;
mod standing;
mod strength;
mod verdict;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::adjustment::{Adjustment, AdjustmentKind, AdjustmentRow, Rules, TotalAdjustment};
pub use self::analysis::{Catcher, Catches, Caught, SuspectTest};
pub use self::cause::Cause;
pub use self::finding::{Code, Finding, Severity, gather};
pub use self::grading::{Author, Change, Counted, FileUse, Grading, Guess, ScoreDoubt, Shard};
pub use self::handed_in::{Arrival, Breach, HandedIn};
pub use self::similarity::{
    ComparedProgram, Comparison, Match, Party, Passage, ReferencePaths, SharedWrongOutput,
    SimilarPair, SourceText, percent,
};
pub use self::standing::{Contest, Mark, Ranking, Standing, Tries};
pub use self::strength::{
    Disagreement, Doubt, Exposed, InputsFrom, MutantCounts, Mutation, Strength, Suspected, TestText,
};
pub use self::verdict::{Verdict, either};
use crate::units::limits::LimitSource;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub schema: u32,
    pub command: Command,
    pub ok: bool,
    pub interrupted: bool,
    /// The layers of confinement that held for every program.
    pub sandbox: Vec<String>,
    pub problems: Vec<ProblemSummary>,
    pub results: Vec<ProgramResult>,
    pub findings: Vec<Finding>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub removed: Option<Vec<String>>,
    /// From `export --to student`: the files in the kit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contents: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stress: Option<Stress>,
    /// What was done, for a command whose results do not say it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grading: Option<Grading>,
    /// Best first. Results with no author share one that has no name, which is not saved.
    #[serde(default, skip_serializing_if = "is_nameless")]
    pub standings: Vec<Standing>,
    /// The public board of a contest with a freeze.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub frozen_standings: Vec<Standing>,
    /// From `grade` and `similar`: by problem, the closest pair first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub similarity: Option<Vec<SimilarPair>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comparisons: Vec<Comparison>,
    /// From `strengthen`: by problem.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub strength: Vec<Strength>,
}

impl Report {
    /// A report of nothing, in which all is well.
    pub fn new(command: Command) -> Self {
        Self {
            schema: 1,
            command,
            ok: true,
            interrupted: false,
            sandbox: Vec::new(),
            problems: Vec::new(),
            results: Vec::new(),
            findings: Vec::new(),
            written: None,
            removed: None,
            contents: Vec::new(),
            stress: None,
            summary: None,
            grading: None,
            standings: Vec::new(),
            frozen_standings: Vec::new(),
            similarity: None,
            comparisons: Vec::new(),
            strength: Vec::new(),
        }
    }

    pub fn contest(&self) -> Option<&Contest> {
        self.grading.as_ref()?.contest.as_ref()
    }

    /// Why no total is final.
    pub fn caveat(&self) -> Option<String> {
        match self.grading.as_ref().and_then(|grading| grading.shard.as_ref()) {
            _ if self.interrupted => Some("the run was interrupted".to_owned()),
            Some(shard) if shard.count > 1 => {
                Some(format!("this is only shard {} of {}", shard.number, shard.count))
            }
            _ => None,
        }
    }

    /// Sets `ok` from the results and the findings.
    pub fn conclude(&mut self) {
        self.ok = !self.interrupted
            && self.results.iter().all(|result| result.as_expected)
            && !self.findings.iter().any(Finding::is_error);
    }
}

fn is_nameless(standings: &[Standing]) -> bool {
    standings.iter().all(|standing| standing.author.is_empty())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Command {
    Run,
    Answers,
    Generate,
    Verify,
    Stress,
    Grade,
    Similar,
    Strengthen,
    Export,
}

/// The last three texts are of the failure, if there was one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stress {
    pub iterations: u64,
    /// How many different inputs were tried, and the size of the largest.
    #[serde(default)]
    pub distinct: u64,
    #[serde(default)]
    pub most_bytes: usize,
    pub seconds: f64,
    pub input: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// The seed that finds the same failure again.
    pub seed: u64,
    /// The size in bytes of the failing input as it was found.
    pub shrunk_from: Option<usize>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ProblemSummary {
    pub name: String,
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// From `grade`: which attempt counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<Counted>,
    /// The folder as the user would type it. A finding's `path` is relative to it.
    pub path: String,
    pub layout: String,
    pub tests: usize,
    /// How outputs are judged, in words.
    pub judging: String,
    /// Whether the problem has scoring of its own, rather than an even split.
    pub scored: bool,
    /// The arithmetic behind an inferred time limit, or why there is none.
    pub time_note: Option<String>,
    /// From `verify`: the jury's times against the limit, and the limit that they suggest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub timing: Vec<String>,
    /// The tests that contestants have seen. Feedback hides all about any other.
    pub samples: Vec<String>,
    /// The jury's code that is built into every submission, which feedback must not quote.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden_code: Vec<SourceText>,
    /// What the judge wants a source to be called, without its extension.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_name: Option<String>,
    /// The groups of each test that is in several. A case has only the first.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub test_groups: BTreeMap<String, Vec<String>>,
    /// From `grade`: what the results depend on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digests: Option<Digests>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub catches: Option<Catches>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suspect_tests: Vec<SuspectTest>,
}

impl ProblemSummary {
    /// The `judging` of a problem with an interactor.
    pub const INTERACTIVE: &str = "interactive";
}

/// Hashes that change when a part of a problem does, and are the same on every machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digests {
    /// Digests of different versions say nothing about each other. The first had no number, so is 0.
    #[serde(default)]
    pub version: u32,
    pub limits: String,
    pub judging: String,
    pub scoring: String,
    /// By each test's name.
    pub tests: BTreeMap<String, String>,
}

impl Digests {
    pub const VERSION: u32 = 1;
}

/// One program on one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProgramResult {
    pub problem: String,
    /// `None` only where nothing was submitted. `language` is `None` where there is no program.
    pub submission: Option<String>,
    pub language: Option<String>,
    /// The standard of C or C++, or the mode of Pascal, that built it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub standard: Option<String>,
    pub author: Option<String>,
    pub author_id: Option<String>,
    pub expected: Option<Vec<Verdict>>,
    pub as_expected: bool,
    pub verdict: Verdict,
    /// What counts: `raw_score` after the `adjustments`.
    pub score: Option<f64>,
    /// What the tests gave.
    #[serde(default)]
    pub raw_score: Option<f64>,
    #[serde(default)]
    pub adjustments: Vec<Adjustment>,
    /// From `grade`: the guesses that the score rests on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<ScoreDoubt>,
    pub max_score: f64,
    pub message: String,
    /// Of a compile error. A test's failure has its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    pub limits: AppliedLimits,
    pub groups: Vec<GroupResult>,
    pub cases: Vec<CaseResult>,
    /// From `grade`: what was handed in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handed_in: Option<Box<HandedIn>>,
    /// From `grade`: every attempt, the earliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<AttemptRecord>,
    /// From `grade`: where it was judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<Box<JudgedOn>>,
}

impl ProgramResult {
    /// The causes of its compile error or of its failed tests, where they are known.
    pub fn causes(&self) -> impl Iterator<Item = &Cause> {
        self.cause.iter().chain(self.cases.iter().filter_map(|case| case.cause.as_deref()))
    }

    /// The result of each attempt that was judged. A sum over several attempts is none of them.
    pub fn judged_attempts(&self) -> impl Iterator<Item = &Self> {
        let others = self.history.iter().filter_map(|attempt| attempt.result.as_deref());
        others.chain((!self.is_a_sum()).then_some(self))
    }

    /// Whether its score adds up the subtasks of several attempts.
    pub fn is_a_sum(&self) -> bool {
        self.history.iter().filter(|attempt| attempt.counts).count() > 1
    }

    pub fn mark(&self) -> Mark {
        let is_given = self.adjustments.iter().any(|step| step.kind.gives_points());
        Mark::new(self.verdict, self.score, is_given)
    }

    /// Whether the teacher has given it a score, which settles every doubt.
    pub fn has_set_score(&self) -> bool {
        self.adjustments.iter().any(|step| step.kind == AdjustmentKind::Score)
    }

    /// The submission's name; empty if there is none.
    pub fn name(&self) -> &str {
        self.submission.as_deref().unwrap_or_default()
    }
}

/// One attempt at a problem. If it could not count, it is not judged, and its verdict is SK.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AttemptRecord {
    pub submission: String,
    /// In a contest the time since its start, else the date and time.
    pub time: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contest_ms: Option<i64>,
    pub verdict: Verdict,
    /// The verdict that a contest's package has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recorded: Option<String>,
    /// What the tests gave.
    pub score: Option<f64>,
    pub counts: bool,
    /// The attempt in full, unless the result that holds this record is just that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<Box<ProgramResult>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct JudgedOn {
    pub name: String,
    pub cpu: String,
    /// The version of the compiler or interpreter.
    pub compiler: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AppliedLimits {
    pub time_ms: u64,
    pub memory_kib: u64,
    pub time_from: LimitSource,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub max_score: f64,
}

/// One program on one test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub test: String,
    /// The first group that holds the test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    pub verdict: Verdict,
    pub cpu_ms: Option<f64>,
    pub wall_ms: Option<f64>,
    pub memory_kib: Option<u64>,
    pub credit: f64,
    pub cached: bool,
    /// Whether the test was run again, alone, because load may have decided its first result.
    pub rerun: bool,
    pub message: String,
    /// The likely cause of a failure, or what to do about it. It is a guess, and decides nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// A hash of a wrong answer's output, which is the same for equal outputs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_digest: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Box<Cause>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

impl CaseResult {
    /// The message and the hint, as people read them.
    pub fn sentence(&self) -> String {
        sentence(&self.message, self.hint.as_deref())
    }
}

pub fn sentence(message: &str, hint: Option<&str>) -> String {
    hint.map_or_else(|| message.to_owned(), |hint| format!("{message}; {hint}"))
}

/// What helps to debug a case. Every text here has been through [`crate::text::wording`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Detail {
    /// The whole input, if it is short.
    pub input: Option<String>,
    /// Otherwise its start.
    #[serde(default)]
    pub input_start: Option<String>,
    pub expected: Option<Excerpt>,
    pub actual: Option<Excerpt>,
    /// The end of the program's stderr.
    pub stderr: Option<String>,
    pub transcript: Option<String>,
    /// A command that runs this one test again.
    pub command: Option<String>,
}

/// A line of a file, cut around the place where it differs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    pub line: u64,
    pub before: String,
    pub focus: String,
    pub after: String,
}

/// Milliseconds, to the microsecond.
pub fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}
