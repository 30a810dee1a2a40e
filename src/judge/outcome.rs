//! What comes of one program on one test: the run, the check, and what is kept of both.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::data::Data;
use super::feedback::Feedback;
use crate::compare::Mismatch;
use crate::exec::{Capture, Execution};
use crate::report::{Cause, Detail, Excerpt, Verdict};
use crate::units::limits::ByteSize;

pub(super) struct RunResult {
    pub execution: Execution,
    pub output: Data,
    /// Set when the run itself decides the test: it failed, or an interactor gave the verdict.
    pub check_result: Option<CheckResult>,
    /// Evidence that the program did not use the input and the output that it was given.
    pub misplaced_io: Option<Cause>,
    pub transcript: Option<String>,
    pub was_rerun: bool,
    /// What an interactor left for the next pass.
    pub feedback: Feedback,
}

impl RunResult {
    pub fn new(execution: Execution, output: Data, check_result: Option<CheckResult>) -> Self {
        let (misplaced_io, transcript, was_rerun, feedback) = Default::default();
        Self { execution, output, check_result, misplaced_io, transcript, was_rerun, feedback }
    }

    /// Takes in the usage of an earlier run on the same test. Limits hold for each, so the greater counts.
    pub fn take_in(&mut self, earlier: Self) {
        let Execution { cpu, wall, memory, .. } = &mut self.execution;
        *cpu = earlier.execution.cpu.max(*cpu);
        *wall = earlier.execution.wall.max(*wall);
        *memory = earlier.execution.memory.max(*memory);
        self.was_rerun |= earlier.was_rerun;
        let both = earlier.transcript.zip(self.transcript.take());
        self.transcript = both.map(|(first, second)| format!("{first}\n---\n{second}"));
    }
}

/// A verdict with its reasons.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckResult {
    pub verdict: Verdict,
    /// The share of the test's worth that was earned.
    pub credit: f64,
    /// Points that a checker gave outright, in place of a share.
    pub points: Option<f64>,
    pub message: String,
    pub hint: Option<String>,
    pub cause: Option<Cause>,
    /// The line of the answer at which the output differs.
    pub answer_line: Option<u64>,
    pub(super) excerpts: Option<Box<(Excerpt, Excerpt)>>,
}

/// All that is kept of one program on one test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub check_result: CheckResult,
    pub usage: Option<ResourceUsage>,
    pub was_rerun: bool,
    pub is_cached: bool,
    /// False if the machine may have caused it, as when a module is missing.
    pub is_lasting: bool,
    /// A hash of the output, for a wrong answer or a run that goes through the cache.
    pub digest: Option<String>,
    pub detail: Option<Box<Detail>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ResourceUsage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: ByteSize,
}

/// An outcome, with the output that it is about.
pub struct Evaluation {
    pub outcome: Outcome,
    pub output: Data,
    pub stderr: Capture,
    /// Whether the run ended well, so that any fault lies in the output.
    pub has_run_well: bool,
}

impl CheckResult {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            credit: f64::from(verdict == Verdict::Accepted),
            points: None,
            message: message.into(),
            hint: None,
            cause: None,
            answer_line: None,
            excerpts: None,
        }
    }

    pub(super) fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(match self.hint {
            Some(first) => format!("{first}; {}", hint.into()),
            None => hint.into(),
        });
        self
    }

    /// The message and the hint, as people read them.
    pub fn sentence(&self) -> String {
        crate::report::sentence(&self.message, self.hint.as_deref())
    }

    /// Whether the output was taken, for all or part of the marks.
    pub fn is_taken(&self) -> bool {
        matches!(self.verdict, Verdict::Accepted | Verdict::Partial)
    }
}

impl From<Mismatch> for CheckResult {
    fn from(mismatch: Mismatch) -> Self {
        Self {
            answer_line: mismatch.excerpts.as_ref().map(|(expected, _)| expected.line),
            excerpts: mismatch.excerpts.map(Box::new),
            hint: mismatch.hint,
            cause: mismatch.cause,
            ..Self::new(mismatch.verdict, mismatch.message)
        }
    }
}

impl Outcome {
    pub fn without_run(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            check_result: CheckResult::new(verdict, message),
            usage: None,
            was_rerun: false,
            is_cached: false,
            is_lasting: false,
            digest: None,
            detail: None,
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.check_result.verdict
    }
}
