//! The program runs twice, each time in a sandbox of its own and within the whole limits. Its
//! arguments are the step, 0 or 1, and a file. The first reads the input and writes that file. The
//! second has only that file, and prints the output.

use std::os::fd::AsFd;

use crate::exec::stream;
use crate::judge::{Case, Data, Judge, JudgeError, RunResult, fault};
use crate::units::limits::ByteSize;

const MESSAGE: &str = "message";
const INPUT: &str = "input.txt";

pub fn run(judge: &Judge<'_>, case: &Case) -> Result<RunResult, JudgeError> {
    let first = step(judge, case, None)?;
    if first.check_result.is_some() {
        return Ok(RunResult { output: Data::default(), ..first });
    }
    let mut second = step(judge, case, Some(&first.output))?;
    second.take_in(first);
    Ok(second)
}

/// `message` is what the first step wrote, which is that step's output.
fn step(judge: &Judge<'_>, case: &Case, message: Option<&Data>) -> Result<RunResult, JudgeError> {
    judge.run_in_sandbox(case, |sandbox, request, allowed| {
        let (nothing, step) = (Data::default(), usize::from(message.is_some()));
        sandbox.scratch.put(MESSAGE, message.unwrap_or(&nothing).bytes())?;
        let mut stdin = stream::empty()?;
        if message.is_none() {
            sandbox.scratch.put(INPUT, case.input.content())?;
            stdin = stream::input(case.input.content())?;
        }
        let (mut request, stdout) = (request.clone(), stream::output()?);
        let file = sandbox.scratch_inside.join(MESSAGE);
        request.arguments.extend([step.to_string().into(), file.into()]);
        let execution = sandbox.run(&request, &stdin, Some(stdout.as_fd()))?;
        let output = match (message, sandbox.scratch.open(MESSAGE)) {
            (Some(_), _) => Data::new(stdout)?,
            (None, written) => written.map(Data::new).transpose()?.unwrap_or_default(),
        };
        let ignores_exit_code = judge.problem.judging.ignores_exit_code;
        let mut failure = fault::of(
            &execution,
            ByteSize(output.size),
            allowed,
            &judge.program,
            ignores_exit_code,
        );
        if let Some(failure) = &mut failure {
            failure.message = format!("step {step}: {}", failure.message);
        }
        Ok(RunResult::new(execution, output, failure))
    })
}
