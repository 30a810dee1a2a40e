//! Running the program on an input, and again alone if the machine's load may have decided
//! the result.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::sync::atomic::Ordering;

use super::fault::{self, Doubt};
use super::{Case, Judge, JudgeError, RunResult};
use crate::exec::{Bounds, Lease, Policy, Request, Sandbox, Stop, memory_kills};
use crate::problem::{Judging, TaskKind, TestRules};
use crate::report::Verdict;
use crate::units::limits::{ByteSize, Limits};

/// After so many of a program's TLEs have been confirmed, the rest are taken as they come.
/// A hang is confirmed once, since load is already taken off the wall clock.
const MOST_CONFIRMED: u32 = 3;
const MOST_CONFIRMED_HANGS: u32 = 1;

/// What a program may keep in its working folder, besides its input and output.
const SPARE_SCRATCH: ByteSize = ByteSize::mib(64);

impl Judge<'_> {
    /// Sets up the program's sandbox and has `run` start it, twice if need be.
    pub(super) fn run_in_sandbox(
        &self,
        case: &Case,
        run: impl Fn(&mut Sandbox, &Request, Limits) -> Result<RunResult, JudgeError>,
    ) -> Result<RunResult, JudgeError> {
        let stated = self.stated_limits(&case.rules);
        let limits = Limits { output: stated.output.max(ByteSize(2 * case.answer.size)), ..stated };
        let run = || {
            let mut sandbox = self.furnished_sandbox(case, limits)?;
            let request = self.request(&sandbox, &case.rules, limits);
            run(&mut sandbox, &request, self.program.allowed(limits))
        };
        let processes = self.problem.judging.task.processes() as u64;
        let memory_semaphore = &self.executor.memory_semaphore;
        let permit =
            memory_semaphore.admit(ByteSize(self.program.allowed(limits).memory.0 * processes));
        let first = run()?;
        drop(permit);

        let confirmed = self.confirmed.load(Ordering::Relaxed);
        let run = match fault::doubt(&first, self.program.allowed(limits)) {
            None => first,
            Some(Doubt::NearLimit) if confirmed >= MOST_CONFIRMED => first,
            Some(Doubt::Hung) if confirmed >= MOST_CONFIRMED_HANGS => first,
            Some(_) => {
                let _alone = memory_semaphore.admit_alone();
                self.run_again(first, run)?
            }
        };
        let verdict = run.check_result.as_ref().map(|check_result| check_result.verdict);
        if verdict == Some(Verdict::RuntimeError) || fault::exit_code(&run.execution).is_some() {
            self.builder.check_crash(&self.program, &run.execution)?;
        }
        Ok(run)
    }

    fn run_again(
        &self,
        first: RunResult,
        run: impl Fn() -> Result<RunResult, JudgeError>,
    ) -> Result<RunResult, JudgeError> {
        let kills_before = memory_kills();
        let second = run()?;
        if second.execution.stop == Some(Stop::Starved) {
            return Err(JudgeError::Failed(format!("the program {}", Stop::Starved)));
        }
        if second.execution.killed_by_other() && memory_kills() > kills_before {
            let message = "the kernel killed the program because the machine is out of memory; free some, or lower the memory limit";
            return Err(JudgeError::Failed(message.to_owned()));
        }
        let is_tle = |run: &RunResult| {
            run.check_result
                .as_ref()
                .is_some_and(|check_result| check_result.verdict == Verdict::TimeLimit)
        };
        if is_tle(&second) {
            self.confirmed.fetch_add(1, Ordering::Relaxed);
        }
        let first_was_better = is_tle(&first)
            && is_tle(&second)
            && first.execution.stop.is_none()
            && first.execution.cpu < second.execution.cpu;
        Ok(RunResult { was_rerun: true, ..if first_was_better { first } else { second } })
    }

    /// A sandbox with the files that the test puts in the working folder.
    pub(super) fn furnished_sandbox(
        &self,
        case: &Case,
        limits: Limits,
    ) -> Result<Lease<'_>, JudgeError> {
        let extras = self.problem.working_files(&case.rules)?;
        let Judging { task, input_file, .. } = &self.problem.judging;
        let named_input = if task.program_reads_input() { input_file.as_ref() } else { None };
        let placed = extras
            .values()
            .filter_map(|path| path.metadata().ok())
            .map(|about| about.len())
            .sum::<u64>()
            + self.program.data_files.iter().map(|(_, content)| content.len() as u64).sum::<u64>()
            + named_input.map_or(0, |_| case.input.size);

        // Rounded, so that most tests ask for the same sandbox.
        let size = (placed + limits.output.0).next_multiple_of(SPARE_SCRATCH.0);
        let policy = Policy {
            has_pipes: matches!(task, TaskKind::Communication(_)),
            ..self.program.policy(ByteSize(size) + SPARE_SCRATCH)
        };
        let mut sandbox = self.executor.lease(&policy)?;
        if let Some(name) = named_input {
            sandbox.scratch.put(&name.0, case.input.content())?;
        }
        // The input wins a clash of names, and then the problem's files.
        let is_input = |name: &Path| named_input.is_some_and(|input| name.as_os_str() == &*input.0);
        for (name, path) in extras.iter().filter(|(name, _)| !is_input(name)) {
            sandbox.scratch.put(name, File::open(path)?)?;
        }
        for (name, content) in &self.program.data_files {
            if !is_input(name) && !extras.contains_key(name) {
                sandbox.scratch.put(name, &content[..])?;
            }
        }
        if self.problem.judging.bars_writing && self.problem.judging.output_file.is_none() {
            sandbox.scratch.seal()?;
        }
        Ok(sandbox)
    }

    pub(super) fn request(&self, sandbox: &Sandbox, rules: &TestRules, limits: Limits) -> Request {
        let allowed = self.program.allowed(limits);
        let bounds = Bounds {
            cpu: fault::overrun(allowed.time),
            wall: allowed.wall(),
            memory: allowed.memory,
            stack: limits.memory,
            file_size: allowed.output,
            stderr_size: self.problem.judging.counts_stderr.then_some(allowed.output),
        };
        let arguments: Vec<OsString> = rules.program_arguments.iter().map(OsString::from).collect();
        self.program.request(sandbox, &arguments, bounds)
    }
}
