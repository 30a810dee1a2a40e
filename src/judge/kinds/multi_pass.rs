//! Multi-pass problems: the program is run again for as long as the checker or the interactor
//! leaves it another input. Limits hold for each pass, and only the jury keeps anything between.

use super::{batch, interactive};
use crate::judge::feedback::Feedback;
use crate::judge::{Case, CheckResult, Data, Judge, JudgeError, RunResult};
use crate::program::Program;
use crate::report::Verdict;

/// Runs every pass. Gives the last one, with the verdict and the greatest usage of any.
pub fn run(
    judge: &Judge<'_>,
    most: usize,
    interactor: Option<&Program>,
    case: &Case,
) -> Result<RunResult, JudgeError> {
    let mut case = case.share()?;
    let (mut earlier, mut feedback) = (None, Feedback::default());
    let mut pass = 1;
    loop {
        let mut run = match interactor {
            Some(interactor) => interactive::run(judge, interactor, &case, &feedback)?,
            None => batch::run(judge, &case)?,
        };
        let mut check_result;
        (check_result, feedback) = match run.check_result.take() {
            Some(check_result) => (check_result, std::mem::take(&mut run.feedback)),
            None => judge.tools.run_checkers(judge.executor, &case, &run.output, &feedback)?,
        };
        if let Some(earlier) = earlier {
            run.take_in(earlier);
        }
        match feedback.take_next_input().filter(|_| check_result.is_taken()) {
            Some(input) if pass < most => {
                (case.input, earlier, pass) = (Data::from_bytes(input), Some(run), pass + 1);
                continue;
            }
            Some(_) => {
                let message = format!(
                    "the checker asked for more than {most} passes; raise `validation_passes`"
                );
                check_result = CheckResult::new(Verdict::JudgeError, message);
            }
            None if check_result.verdict.is_failure() => {
                check_result.message = format!("pass {pass}: {}", check_result.message);
            }
            None => {}
        }
        return Ok(RunResult { check_result: Some(check_result), ..run });
    }
}
