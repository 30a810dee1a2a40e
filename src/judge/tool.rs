//! Running one of the jury's tools that reads stdin and prints: limited and confined like a checker.

use std::ffi::OsString;
use std::fs::File;
use std::os::fd::AsFd;

use super::checker::build_tool;
use super::reply::last_line;
use super::{Data, JudgeError};
use crate::exec::{Bounds, Execution, Executor, Lease, stream};
use crate::problem::{InputRules, Problem, WorkingFiles};
use crate::program::{BuildError, Builder, Program, ProgramSource};
use crate::units::limits::{ByteSize, Limits};

const SCRATCH: ByteSize = ByteSize::mib(512);

pub struct Tool {
    pub name: String,
    program: Program,
    pub limits: Limits,
}

impl Tool {
    pub fn build(
        problem: &Problem,
        builder: &Builder,
        role: &'static str,
        source: &ProgramSource,
    ) -> Result<Self, BuildError> {
        let mut program = build_tool(problem, builder, role, source)?;
        // A validator on BAPCtools' header turns into a generator when its name says so.
        program.own_name = Some(role);
        Ok(Self { name: source.name.clone(), program, limits: problem.judging.checker_limits })
    }

    pub fn run<'a>(
        &self,
        executor: &'a Executor,
        arguments: &[String],
        stdin: &[u8],
        files: &WorkingFiles,
    ) -> Result<(Execution, Data, Lease<'a>), JudgeError> {
        run(&self.program, self.limits, executor, arguments, stdin, files)
    }
}

pub fn run<'a>(
    program: &Program,
    limits: Limits,
    executor: &'a Executor,
    arguments: &[String],
    stdin: &[u8],
    files: &WorkingFiles,
) -> Result<(Execution, Data, Lease<'a>), JudgeError> {
    let allowed = program.allowed(limits);
    let _permit = executor.memory_semaphore.admit(ByteSize::mib(256));
    let mut sandbox = executor.lease(&program.policy(SCRATCH))?;
    for (name, path) in files {
        sandbox.scratch.put(name, File::open(path)?)?;
    }
    if arguments.iter().any(|word| word == InputRules::INPUT_FILE) {
        sandbox.scratch.put(InputRules::INPUT_FILE, stdin)?;
    }
    let bounds = Bounds {
        stack: limits.memory,
        stderr_size: None,
        ..Bounds::for_tool(allowed.time, allowed.memory, allowed.output)
    };
    let arguments: Vec<OsString> = arguments.iter().map(OsString::from).collect();
    let (request, stdout) = (program.request(&sandbox, &arguments, bounds), stream::output()?);
    let execution = sandbox.run(&request, &stream::input(stdin)?, Some(stdout.as_fd()))?;
    Ok((execution, Data::new(stdout)?, sandbox))
}

/// How a tool ended, with its last words.
pub fn ending(execution: &Execution, stdout: &[u8]) -> String {
    let said = [last_line(&execution.stderr.bytes()), last_line(stdout)]
        .into_iter()
        .find(|said| !said.is_empty());
    format!("{}{}", execution.ending(), said.map(|said| format!(": {said}")).unwrap_or_default())
}
