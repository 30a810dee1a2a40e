//! Taking a trusted program's output as the answer. Every command that makes answers does it here.

use std::time::Duration;

use super::{Case, CheckResult, Evaluation, Judge, JudgeError, fault, runtime};
use crate::problem::Check;
use crate::report::Verdict;

/// Why the reference gave no answer for an input.
#[derive(thiserror::Error)]
pub enum NoAnswer {
    /// The reference failed, or the checker rejected its output.
    #[error("{}", Self::describe(.0))]
    ReferenceFailed(Box<Evaluation>),
    #[error(transparent)]
    Tool(#[from] JudgeError),
}

impl Judge<'_> {
    /// Runs the reference on a case's input, and returns that case with the reference's answer.
    /// Where the task needs no answer, the reference only has to pass. Also returns its CPU time.
    pub fn answer(&self, case: &Case) -> Result<(Case, Duration), NoAnswer> {
        let cpu = |run: &Evaluation| run.outcome.usage.map(|usage| usage.cpu).unwrap_or_default();
        let input = case.input.share().map_err(JudgeError::from)?;
        let input = Case::without_answer(input, &case.rules);
        if self.problem.judging.needs_answer() {
            let evaluation = self.evaluate_reference(&input)?;
            let time = cpu(&evaluation);
            return Ok((self.take_answer(input, evaluation)?, time));
        }
        let evaluation = self.evaluate(&input)?;
        if evaluation.outcome.verdict().is_failure() {
            return Err(NoAnswer::ReferenceFailed(Box::new(evaluation)));
        }
        Ok((input, cpu(&evaluation)))
    }

    /// Evaluates a program whose output will be trusted. It has failed if it exits well but wrote
    /// elsewhere, and on a case with no answer any output passes.
    pub fn evaluate_reference(&self, case: &Case) -> Result<Evaluation, JudgeError> {
        let mut run = self.run(case)?;
        if run.check_result.is_none() && fault::exit_code(&run.execution).is_some() {
            // Its output may be cut short, whatever `exit_code` allows others.
            let message = format!("the program {}", run.execution.ending());
            run.check_result = Some(CheckResult::new(Verdict::RuntimeError, message));
        } else if run.check_result.is_none() && run.misplaced_io.is_some() {
            let message = "the program did not use the given input and output";
            run.check_result = Some(CheckResult::new(Verdict::RuntimeError, message));
        }
        if run.check_result.is_none() {
            run.check_result = runtime::thread_crash(&self.program, &run);
        }
        self.conclude(case, run, |output| match case.has_answer {
            true => self.check(case, output),
            false => Ok(CheckResult::new(Verdict::Accepted, "")),
        })
    }

    /// Makes the reference's output the answer of `case`, if it ran well and the checker accepts it.
    pub fn take_answer(&self, case: Case, mut evaluation: Evaluation) -> Result<Case, NoAnswer> {
        if !evaluation.has_run_well {
            return Err(NoAnswer::ReferenceFailed(Box::new(evaluation)));
        }
        let case = case.with_answer(evaluation.output.share().map_err(JudgeError::from)?);
        if matches!(self.problem.judging.check, Check::Compare) {
            return Ok(case);
        }
        let check_result = self.check(&case, &case.answer)?;
        if check_result.is_taken() {
            return Ok(case);
        }
        evaluation.outcome.check_result = check_result;
        evaluation.outcome.detail = None;
        Err(NoAnswer::ReferenceFailed(Box::new(evaluation)))
    }
}

impl std::fmt::Debug for NoAnswer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{self}")
    }
}

impl NoAnswer {
    /// Says how the reference failed, with the last line of its stderr.
    pub fn describe(Evaluation { outcome, .. }: &Evaluation) -> String {
        let stderr = outcome.detail.as_ref().and_then(|detail| detail.stderr.as_deref());
        let last_line = stderr.and_then(|stderr| stderr.lines().last());
        let said = last_line.map(|line| format!(": {line}")).unwrap_or_default();
        let (verdict, why) = (outcome.verdict(), outcome.check_result.sentence());
        format!("the reference got {verdict}, as {why}{said}")
    }
}
