//! What a program's runtime has to say about a run: a thread that died, a sanitizer's finding, or
//! a toolchain that is broken.

use super::outcome::{CheckResult, RunResult};
use crate::program::{BuildError, Builder, Program};
use crate::report::Verdict;

/// The verdict on a run that exited well although one of its threads died of an error.
pub(super) fn thread_crash(program: &Program, run: &RunResult) -> Option<CheckResult> {
    let stderr = &run.execution.stderr;
    if !program.lost_a_thread(stderr) {
        return None;
    }
    Some(if program.out_of_memory.iter().any(|sign| stderr.contains(sign)) {
        let message = "a thread of the program asked for more memory than the limit allows";
        CheckResult::new(Verdict::MemoryLimit, message)
    } else {
        CheckResult::new(Verdict::RuntimeError, "an uncaught error ended a thread of the program")
    })
}

/// Gives a failure its true cause, if the runtime has named one. Fails if that is the toolchain.
/// `has_run_well` is false where an interactor gave the verdict: it has settled who failed first.
pub(super) fn true_cause(
    builder: &Builder,
    program: &Program,
    run: &RunResult,
    result: CheckResult,
    has_run_well: bool,
) -> Result<CheckResult, BuildError> {
    match result.verdict {
        Verdict::WrongAnswer | Verdict::Presentation => {
            builder.check_output(program, &run.output.head)?;
            Ok(if has_run_well { thread_crash(program, run).unwrap_or(result) } else { result })
        }
        Verdict::RuntimeError => Ok(match program.sanitizer_finding(&run.execution.stderr) {
            Some(finding) => {
                let message = format!("the sanitizer found {}", finding.summary);
                CheckResult::new(Verdict::RuntimeError, message)
            }
            None => result,
        }),
        _ => Ok(result),
    }
}
