//! One program on one test, and what its tests add up to. This is the only place where an
//! execution becomes a verdict, and it keeps the rule that a fault of the data, a checker or
//! the machine is JE and never counts against the program.

mod causes;
mod checker;
mod data;
mod detail;
mod expectation;
mod extracted;
mod fault;
mod feedback;
mod group_grader;
mod inspection;
mod kinds;
mod named_files;
mod outcome;
mod reference;
mod reply;
mod running;
mod runtime;
mod score;
mod skips;
mod tool;
mod tools;

use std::io;
use std::sync::atomic::AtomicU32;
use std::time::Duration;

use serde::Serialize;

pub use self::checker::JudgeTools;
pub use self::data::{Case, Data};
pub use self::expectation::unmet_expectation;
pub use self::inspection::Inspection;
use self::outcome::RunResult;
pub use self::outcome::{CheckResult, Evaluation, Outcome, ResourceUsage};
pub use self::reference::NoAnswer;
pub use self::score::Tally;
pub use self::skips::{SkipPolicy, Skips};
pub use self::tools::{Generator, InputValidator};
use crate::exec::{ExecError, Execution, Executor};
use crate::problem::{Problem, TaskKind, TestRules};
use crate::program::{BuildError, Builder, Program};
use crate::report::Verdict;
use crate::text::wording::reason;
use crate::units::limits::{ByteSize, Limits};

/// Judges one program on one problem.
pub struct Judge<'a> {
    pub problem: &'a Problem,
    pub program: Program,
    pub keeps_transcripts: bool,
    limits: LimitOverride,
    executor: &'a Executor,
    builder: &'a Builder,
    tools: &'a JudgeTools,
    /// How often a doubtful TLE has stood up to being run again.
    confirmed: AtomicU32,
}

/// More time or memory than a problem gives, for a run that is not held to its limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct LimitOverride {
    pub time_factor: u32,
    pub least_time: Duration,
    pub least_memory: ByteSize,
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
        limits: LimitOverride,
        tools: &'a JudgeTools,
        executor: &'a Executor,
        builder: &'a Builder,
    ) -> Self {
        let (keeps_transcripts, confirmed) = (false, AtomicU32::new(0));
        Self { problem, program, keeps_transcripts, limits, executor, builder, tools, confirmed }
    }

    /// Runs the program on a case. The verdict is its own failure, else the interactor's word,
    /// else the checker's.
    pub fn evaluate(&self, case: &Case) -> Result<Evaluation, JudgeError> {
        let run = self.run(case)?;
        self.conclude(case, run, |output| self.check(case, output))
    }

    /// The limits on a test with these rules, with what the program's language is allowed.
    pub fn allowed(&self, rules: &TestRules) -> Limits {
        self.program.allowed(self.stated_limits(rules))
    }

    fn stated_limits(&self, rules: &TestRules) -> Limits {
        let limits = self.problem.limits;
        self.limits.applied_to(Limits {
            time: rules.time.unwrap_or(limits.time),
            memory: rules.memory.unwrap_or(limits.memory),
            ..limits
        })
    }

    fn check(&self, case: &Case, output: &Data) -> Result<CheckResult, JudgeError> {
        self.tools.check(self.executor, case, output)
    }

    /// Has the output checked unless the run decided the test, and adds what explains a failure.
    fn conclude(
        &self,
        case: &Case,
        mut run: RunResult,
        check: impl FnOnce(&Data) -> Result<CheckResult, JudgeError>,
    ) -> Result<Evaluation, JudgeError> {
        let has_run_well = run.check_result.is_none();
        let check_result = run.check_result.take().map_or_else(|| check(&run.output), Ok)?;
        if check_result.verdict.is_failure() {
            fault::expect_room(&run.execution)?;
        }
        let mut check_result =
            runtime::true_cause(self.builder, &self.program, &run, check_result, has_run_well)?;
        let verdict = check_result.verdict;
        if !matches!(verdict, Verdict::Accepted | Verdict::JudgeError) {
            check_result = causes::explain(self, case, &mut run, check_result);
        }
        let excerpts = check_result.excerpts.take().map(|both| *both);
        let has_detail = run.transcript.is_some() || verdict.is_failure();
        let Execution { cpu, wall, memory, .. } = run.execution;
        let mut outcome = Outcome {
            check_result,
            usage: Some(ResourceUsage { cpu, wall, memory }),
            was_rerun: run.was_rerun,
            is_cached: false,
            is_lasting: verdict != Verdict::JudgeError
                && !(verdict.is_failure() && detail::may_lack_something(&run.execution)),
            digest: None,
            detail: has_detail
                .then(|| Box::new(detail::gather(&self.program, case, &mut run, excerpts))),
        };
        if let (TaskKind::Communication(_), Some(detail)) =
            (&self.problem.judging.task, &mut outcome.detail)
        {
            // The output is the manager's, and not the program's.
            detail.output = None;
        }
        Ok(Evaluation { outcome, output: run.output, stderr: run.execution.stderr, has_run_well })
    }
}

impl LimitOverride {
    pub const NONE: Self =
        Self { time_factor: 1, least_time: Duration::ZERO, least_memory: ByteSize(0) };

    pub fn applied_to(self, limits: Limits) -> Limits {
        let time = self.least_time.max(limits.time * self.time_factor);
        Limits { time, memory: self.least_memory.max(limits.memory), ..limits }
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
