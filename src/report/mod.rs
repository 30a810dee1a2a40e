//! What a command found, as plain data. Serialized, this is the JSON contract:
//! fields may be added, but none is removed or retyped.

mod adjustment;
mod analysis;
mod case;
mod cause;
mod finding;
mod grading;
mod handed_in;
mod result;
mod similarity;
mod standing;
mod strength;
mod verdict;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::adjustment::{Adjustment, AdjustmentKind, AdjustmentRow, Rules, TotalAdjustment};
pub use self::analysis::{Catcher, Catches, Caught, SuspectTest};
pub use self::case::{
    CaseResult, Detail, Diff, DiffLine, Excerpt, Remarks, Side, TestName, Usage, millis,
};
pub use self::cause::Cause;
pub use self::finding::{Code, Finding, Severity, gather, grouped};
pub use self::grading::{Author, Change, Counted, FileUse, Grading, Guess, ScoreDoubt, Shard};
pub use self::handed_in::{Arrival, Breach, FirstTime, HandedIn, RosterTime};
pub use self::result::{AppliedLimits, AttemptRecord, GroupResult, JudgedOn, ProgramResult};
pub use self::similarity::{
    ComparedProgram, Comparison, Match, Party, Passage, ReferencePaths, SharedWrongOutput,
    SimilarPair, SourceText, percent,
};
pub use self::standing::{Contest, Mark, Ranking, Standing, Tries};
pub use self::strength::{
    Disagreement, Doubt, Exposed, InputsFrom, MutantCounts, Mutation, Strength, Suspected, TestText,
};
pub use self::verdict::{Verdict, either};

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
    /// The `judging` of a problem with an interactor, and of one with a manager.
    pub const INTERACTIVE: &str = "interactive";
    pub const COMMUNICATION: &str = "communication";

    /// Whether only a program of the jury's reads the input, which is then a secret.
    pub fn hides_input(&self) -> bool {
        [Self::INTERACTIVE, Self::COMMUNICATION].contains(&self.judging.as_str())
    }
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

/// Joins a message and its hint, as people read them.
pub fn sentence(message: &str, hint: Option<&str>) -> String {
    hint.map_or_else(|| message.to_owned(), |hint| format!("{message}; {hint}"))
}
