//! More of a run than its verdict needs, for someone who is looking for a bug.

use super::{Case, CheckResult, Evaluation, Judge, JudgeError, detail};
use crate::report::Verdict;

const STDERR_LINES: usize = 40;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Inspection {
    pub diff: bool,
    /// More of stderr is kept, and of a test that passes too.
    pub stderr: bool,
}

impl Judge<'_> {
    /// Evaluates a case, and adds what `wanted` asks for. One that lacks its answer is never passed.
    pub fn inspect(&self, case: &Case, wanted: Inspection) -> Result<Evaluation, JudgeError> {
        let judging = &self.problem.judging;
        let is_open = !case.has_answer && judging.needs_answer();
        let mut evaluation =
            if is_open { self.evaluate_reference(case)? } else { self.evaluate(case)? };
        let Evaluation { outcome, output, stderr, has_run_well } = &mut evaluation;
        if is_open {
            let message = match *has_run_well {
                true => "there is no answer to compare with".to_owned(),
                false => format!("{}, on an input with no answer", outcome.check_result.message),
            };
            outcome.check_result = CheckResult::new(Verdict::Skipped, message);
            outcome.detail.get_or_insert_default().output = Some(detail::start(output));
        }
        if outcome.verdict() == Verdict::WrongAnswer {
            outcome.digest = Some(output.digest()?);
        }
        if wanted.diff
            && *has_run_well
            && outcome.verdict().is_failure()
            && judging.task.has_one_output()
        {
            let comparison = case.rules.comparison.unwrap_or(judging.comparison);
            outcome.detail.get_or_insert_default().diff = comparison.diff(&case.answer, output)?;
        }
        if (wanted.stderr || is_open)
            && self.program.sanitizer_finding(stderr).is_none()
            && let Some(lines) = detail::last_lines(stderr, STDERR_LINES)
        {
            outcome.detail.get_or_insert_default().stderr = Some(lines);
        }
        Ok(evaluation)
    }
}
