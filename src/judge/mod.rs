//! One program on one test, and what its tests add up to. This is the only place where an
//! execution becomes a verdict, and it keeps the rule that a fault of the data, a checker or
//! the machine is JE and never counts against the program.

mod checker;
mod data;
mod detail;
mod fault;
mod interaction;
mod passes;
mod promise;
mod reply;
mod running;
mod score;
mod skips;
mod tools;

use std::io;
use std::sync::atomic::AtomicU32;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::checker::JudgeTools;
pub use self::data::{Data, TestFiles};
pub use self::promise::broken_promise;
pub use self::running::RunResult;
pub use self::score::Tally;
pub use self::skips::{SkipPolicy, Skips};
pub use self::tools::{Generator, InputValidator};
use crate::compare::Mismatch;
use crate::exec::{ExecError, Executor};
use crate::problem::{Problem, TestCase, TestRules};
use crate::program::{BuildError, Builder, Program};
use crate::report::Verdict;
use crate::report::{Detail, Excerpt};
use crate::text::wording::reason;
use crate::units::limits::ByteSize;

/// Judges one program on one problem.
pub struct Judge<'a> {
    pub problem: &'a Problem,
    pub program: Program,
    executor: &'a Executor,
    builder: &'a Builder,
    jury: &'a JudgeTools,
    keeps_transcripts: bool,
    /// How often a doubtful TLE has stood up to being run again.
    confirmed: AtomicU32,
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
    excerpts: Option<Box<(Excerpt, Excerpt)>>,
}

/// All that is kept of one program on one test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub check_result: CheckResult,
    pub usage: Option<ResourceUsage>,
    pub was_rerun: bool,
    pub is_cached: bool,
    /// A hash of the output, where a command has asked for one.
    pub digest: Option<String>,
    pub detail: Option<Box<Detail>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ResourceUsage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: ByteSize,
}

#[derive(Debug, thiserror::Error)]
pub enum JudgeError {
    #[error("interrupted")]
    Interrupted,
    /// Not the program's fault.
    #[error("{0}")]
    Failed(String),
}

impl<'a> Judge<'a> {
    pub fn new(
        problem: &'a Problem,
        program: Program,
        jury: &'a JudgeTools,
        executor: &'a Executor,
        builder: &'a Builder,
        keeps_transcripts: bool,
    ) -> Self {
        Self {
            problem,
            program,
            executor,
            builder,
            jury,
            keeps_transcripts,
            confirmed: AtomicU32::new(0),
        }
    }

    pub fn judge(&self, test: &TestCase, wants_detail: bool) -> Result<Outcome, JudgeError> {
        let files = TestFiles::open(self.problem, test)?;
        let solved = self.solve(&files, &test.rules)?;
        let check_result = self.rule(&files, &test.rules, &solved)?;
        Ok(self.outcome(&files, solved, check_result, wants_detail))
    }

    /// The verdict on a run: its own failure, else the interactor's, else the checker's.
    pub fn rule(
        &self,
        files: &TestFiles,
        rules: &TestRules,
        solved: &RunResult,
    ) -> Result<CheckResult, JudgeError> {
        if let Some(check_result) = &solved.check_result {
            return Ok(check_result.clone());
        }
        self.jury.rule(self.executor, &self.problem.judging, files, rules, &solved.output)
    }

    /// Solves a test as a reference does, whose output will be trusted. So a program that
    /// exits well but wrote elsewhere has failed.
    pub fn solve_for_answer(
        &self,
        files: &TestFiles,
        rules: &TestRules,
    ) -> Result<RunResult, JudgeError> {
        if let Some(cause) = detail::windows_format(&self.program.source_text) {
            return Err(JudgeError::Failed(format!(
                "the reference cannot be trusted here: {cause}"
            )));
        }
        let mut solved = self.solve(files, rules)?;
        if solved.check_result.is_none() && solved.misplaced_io.is_some() {
            solved.check_result = Some(CheckResult::new(
                Verdict::RuntimeError,
                "the program did not use the given input and output",
            ));
        }
        Ok(solved)
    }

    /// The checker's ruling, if it does not accept `output` even with itself for the answer.
    pub fn objection_to_answer(
        &self,
        files: &TestFiles,
        rules: &TestRules,
        output: &Data,
    ) -> Result<Option<CheckResult>, JudgeError> {
        if matches!(self.problem.judging.check, crate::problem::Check::Compare) {
            return Ok(None);
        }
        let files = TestFiles { input: files.input.share()?, answer: output.share()? };
        let check_result =
            self.jury.rule(self.executor, &self.problem.judging, &files, rules, output)?;
        Ok(Some(check_result).filter(|check_result| !check_result.is_taken()))
    }

    /// The reference's output, or why there is none.
    pub fn answer(&self, files: &TestFiles, rules: &TestRules) -> Result<Data, JudgeError> {
        let solved = self.solve_for_answer(files, rules)?;
        let Some(failure) = solved.check_result.clone() else { return Ok(solved.output) };
        let Outcome { check_result, detail, .. } = self.outcome(files, solved, failure, true);
        let said = detail
            .and_then(|detail| Some(format!(": {}", detail.stderr?.lines().last()?)))
            .unwrap_or_default();
        Err(JudgeError::Failed(format!(
            "the reference got {}, as {}{said}",
            check_result.verdict,
            check_result.sentence()
        )))
    }

    pub fn outcome(
        &self,
        files: &TestFiles,
        solved: RunResult,
        mut check_result: CheckResult,
        wants_detail: bool,
    ) -> Outcome {
        if !matches!(check_result.verdict, Verdict::Accepted | Verdict::JudgeError)
            && let Some(cause) = solved
                .misplaced_io
                .clone()
                .or_else(|| detail::likely_cause(self, files, &solved, check_result.verdict))
        {
            check_result.add_hint(cause);
        }
        let excerpts = check_result.excerpts.take();
        let is_wanted =
            solved.transcript.is_some() || (wants_detail && check_result.verdict.is_failure());
        let execution = &solved.execution;
        Outcome {
            usage: Some(ResourceUsage {
                cpu: execution.cpu,
                wall: execution.wall,
                memory: execution.memory,
            }),
            was_rerun: solved.was_rerun,
            is_cached: false,
            digest: None,
            detail: is_wanted
                .then(|| Box::new(detail::gather(files, solved, excerpts.map(|both| *both)))),
            check_result,
        }
    }
}

impl CheckResult {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        let credit = f64::from(verdict == Verdict::Accepted);
        Self { verdict, credit, points: None, message: message.into(), hint: None, excerpts: None }
    }

    fn add_hint(&mut self, hint: String) {
        self.hint = Some(match self.hint.take() {
            Some(first) => format!("{first}; {hint}"),
            None => hint,
        });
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
            excerpts: mismatch.excerpts.map(Box::new),
            hint: mismatch.hint,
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
            digest: None,
            detail: None,
        }
    }
}

impl From<ExecError> for JudgeError {
    fn from(error: ExecError) -> Self {
        BuildError::from(error).into()
    }
}

impl From<BuildError> for JudgeError {
    fn from(error: BuildError) -> Self {
        match error {
            BuildError::Interrupted => Self::Interrupted,
            error => Self::Failed(error.to_string()),
        }
    }
}

impl From<io::Error> for JudgeError {
    fn from(error: io::Error) -> Self {
        Self::Failed(format!("the test could not be run: {}", reason(&error)))
    }
}
