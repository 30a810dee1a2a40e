//! The usual task: the program reads its input, from stdin or a file, and writes an output.

use std::os::fd::AsFd;

use crate::exec::{Request, Sandbox, stream};
use crate::judge::{Case, CheckResult, Data, Judge, JudgeError, RunResult, fault, named_files};
use crate::report::{Cause, Verdict};
use crate::units::limits::{ByteSize, Limits};

pub fn run(judge: &Judge<'_>, case: &Case) -> Result<RunResult, JudgeError> {
    judge.run_in_sandbox(case, |sandbox, request, allowed| {
        run_once(judge, sandbox, request, allowed, case)
    })
}

fn run_once(
    judge: &Judge<'_>,
    sandbox: &mut Sandbox,
    request: &Request,
    allowed: Limits,
    case: &Case,
) -> Result<RunResult, JudgeError> {
    // A program that reads a named file may as well have the input on stdin too, unless
    // the problem's own judge would fail it for reading that.
    let is_withheld =
        judge.problem.judging.withholds_stdin && judge.problem.judging.input_file.is_some();
    let stdin = if is_withheld { stream::empty()? } else { stream::input(case.input.content())? };
    let stdout = stream::output()?;
    let execution = sandbox.run(request, &stdin, Some(stdout.as_fd()))?;
    let stdout = Data::new(stdout)?;
    let (written, wanted) = match &judge.problem.judging.output_file {
        Some(name) => (sandbox.scratch.open(&name.0).map(Data::new).transpose()?, Some(&name.0)),
        None => (None, None),
    };
    let stderr = if judge.problem.judging.counts_stderr { execution.stderr.total } else { 0 };
    let size = ByteSize(stderr + stdout.size.max(written.as_ref().map_or(0, |file| file.size)));
    let ignores_exit_code = judge.problem.judging.ignores_exit_code;
    let mut check_result = fault::of(&execution, size, allowed, &judge.program, ignores_exit_code);
    if let (Some(name), None, None) = (wanted, &written, &check_result) {
        let advice = if stdout.size > 0 { ", but printed to stdout" } else { "" };
        check_result = Some(CheckResult::new(
            Verdict::WrongAnswer,
            format!("the program did not write {name}{advice}"),
        ));
    }
    let printed_instead = wanted.is_some() && written.is_none() && stdout.size > 0;
    let output = if wanted.is_some() { written.unwrap_or_default() } else { stdout };
    let misplaced_io = named_files::misplaced_io(judge, &sandbox.scratch, &stdin, case, &output)
        .or_else(|| printed_instead.then_some(Cause::StandardStreams));
    Ok(RunResult { misplaced_io, ..RunResult::new(execution, output, check_result) })
}
