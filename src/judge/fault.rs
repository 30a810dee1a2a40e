//! Whether a run failed by itself. This goes by the final figures and not by the signal,
//! since a runtime may swallow a signal and a program may pass a limit between two looks.

use std::time::Duration;

use super::{CheckResult, JudgeError, RunResult};
use crate::exec::{Execution, Exit, Stop};
use crate::program::Program;
use crate::report::Verdict;
use crate::units::limits::{ByteSize, Limits, show_duration};

/// Why a result is not final until the program has been run again, alone.
pub enum Doubt {
    NearLimit,
    Hung,
    /// Starved of a core, or killed from outside.
    Disturbed,
}

/// How far a program may run on, so that a time near the limit is known and not just "over".
pub fn overrun(limit: Duration) -> Duration {
    limit * 6 / 5 + Duration::from_millis(10)
}

pub fn of(
    execution: &Execution,
    output_size: ByteSize,
    limits: Limits,
    program: &Program,
    ignores_exit_code: bool,
) -> Option<CheckResult> {
    let Execution { exit, stop, cpu, memory, .. } = *execution;
    let ran_out_of_memory = || {
        !execution.succeeded()
            && program.out_of_memory.iter().any(|mark| execution.stderr.contains(mark))
    };
    let (verdict, message) = if output_size > limits.output
        || stop == Some(Stop::Output)
        || exit == Exit::FILE_TOO_LARGE
    {
        (Verdict::OutputLimit, format!("wrote more than the limit of {}", limits.output))
    } else if stop == Some(Stop::Scratch) {
        (Verdict::OutputLimit, Stop::Scratch.to_string())
    } else if stop == Some(Stop::Tasks) {
        (Verdict::RuntimeError, Stop::Tasks.to_string())
    } else if memory > limits.memory {
        (Verdict::MemoryLimit, format!("used {memory}, over the limit of {}", limits.memory))
    } else if cpu > limits.time {
        let is_close = show_duration(cpu) == show_duration(limits.time);
        let at_least = if stop.is_some() || is_close { "more than " } else { "" };
        (
            Verdict::TimeLimit,
            format!(
                "took {at_least}{} of CPU time, over the limit of {}",
                show_duration(cpu),
                show_duration(limits.time)
            ),
        )
    } else if matches!(stop, Some(Stop::Wall | Stop::Starved)) {
        let (wall, cpu) = (show_duration(limits.wall()), show_duration(cpu));
        (
            Verdict::TimeLimit,
            format!(
                "hit the wall-clock limit of {wall} with only {cpu} of CPU time: it was asleep or waiting"
            ),
        )
    } else if ran_out_of_memory() {
        (Verdict::MemoryLimit, format!("asked for more memory than the limit of {}", limits.memory))
    } else if execution.succeeded() || (ignores_exit_code && exit_code(execution).is_some()) {
        return None;
    } else {
        (Verdict::RuntimeError, execution.ending())
    };
    Some(CheckResult::new(verdict, format!("the program {message}")))
}

/// Fails if a lack of disk space may be what went wrong in a run.
pub(super) fn expect_room(execution: &Execution) -> Result<(), JudgeError> {
    if execution.disk_was_low {
        let message = "the disk is full, or nearly so; free some space, or set TMPDIR";
        return Err(JudgeError::Failed(message.to_owned()));
    }
    Ok(())
}

/// The code of a program that ended by itself, with no signal, if it is not 0.
pub fn exit_code(execution: &Execution) -> Option<i32> {
    match (execution.stop, execution.exit) {
        (None, Exit::Code(code)) if code != 0 => Some(code),
        _ => None,
    }
}

pub(super) fn doubt(run: &RunResult, limits: Limits) -> Option<Doubt> {
    let execution = &run.execution;
    match run.check_result.as_ref()?.verdict {
        Verdict::TimeLimit
            if execution.stop == Some(Stop::Cpu) || execution.cpu > overrun(limits.time) =>
        {
            None
        }
        // Load adds nothing to the interactor's CPU time.
        Verdict::TimeLimit if execution.stop == Some(Stop::Partner) => None,
        Verdict::TimeLimit if execution.stop == Some(Stop::Starved) => Some(Doubt::Disturbed),
        Verdict::TimeLimit if execution.cpu > limits.time => Some(Doubt::NearLimit),
        Verdict::TimeLimit => Some(Doubt::Hung),
        Verdict::RuntimeError if execution.killed_by_other() => Some(Doubt::Disturbed),
        _ => None,
    }
}
