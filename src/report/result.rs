//! The result of one program on one problem.

use serde::{Deserialize, Serialize};

use super::adjustment::{Adjustment, AdjustmentKind};
use super::case::CaseResult;
use super::cause::Cause;
use super::grading::ScoreDoubt;
use super::handed_in::HandedIn;
use super::standing::Mark;
use super::verdict::Verdict;
use crate::units::limits::LimitSource;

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
        self.cause
            .iter()
            .chain(self.cases.iter().filter_map(|case| case.remarks().cause.as_deref()))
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

    /// Copies the result without its cases, sources and history, which are nearly all of its size.
    pub fn without_bulk(&self) -> Self {
        let without_sources = |own: &HandedIn| {
            let (digest, subtasks, breaches) =
                (own.digest.clone(), own.subtasks.clone(), own.breaches.clone());
            Box::new(HandedIn { digest, subtasks, breaches, sources: Vec::new(), ..*own })
        };
        Self {
            problem: self.problem.clone(),
            submission: self.submission.clone(),
            language: self.language.clone(),
            standard: self.standard.clone(),
            author: self.author.clone(),
            author_id: self.author_id.clone(),
            expected: self.expected.clone(),
            adjustments: self.adjustments.clone(),
            doubts: self.doubts.clone(),
            message: self.message.clone(),
            cause: self.cause.clone(),
            groups: self.groups.clone(),
            machine: self.machine.clone(),
            handed_in: self.handed_in.as_deref().map(without_sources),
            cases: Vec::new(),
            history: Vec::new(),
            ..*self
        }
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

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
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
