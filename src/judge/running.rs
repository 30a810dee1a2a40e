//! Running the program on an input, and again alone if the machine's load may have decided
//! the result.

use std::ffi::OsString;
use std::fs::File;
use std::os::fd::AsFd;
use std::sync::atomic::Ordering;

use walkdir::WalkDir;

use super::fault::{self, Doubt};
use super::passes::{self, Feedback};
use super::{CheckResult, Data, Judge, JudgeError, TestFiles, detail, interaction};
use crate::exec::{Bounds, Execution, Lease, Request, Sandbox, Stop, memory_kills, stream};
use crate::problem::TestRules;
use crate::report::Verdict;
use crate::units::limits::{ByteSize, Limits};

/// After so many of a program's TLEs have been confirmed, the rest are taken as they come.
/// A hang is confirmed once, since load is already taken off the wall clock.
const MOST_CONFIRMED: u32 = 3;
const MOST_CONFIRMED_HANGS: u32 = 1;

/// What a program may keep in its working folder, besides its input and output.
const SPARE_SCRATCH: ByteSize = ByteSize::mib(64);

pub struct RunResult {
    pub execution: Execution,
    pub output: Data,
    /// Set when the run itself decides the test: it failed, or an interactor has ruled.
    pub check_result: Option<CheckResult>,
    /// Evidence that the program read or wrote a file where a stream was meant.
    pub misplaced_io: Option<String>,
    pub transcript: Option<String>,
    pub was_rerun: bool,
    /// What an interactor left for the next pass.
    pub(super) feedback: Feedback,
}

impl Judge<'_> {
    pub fn solve(&self, files: &TestFiles, rules: &TestRules) -> Result<RunResult, JudgeError> {
        if self.problem.judging.task.passes() > 1 {
            return passes::run(self, files, rules);
        }
        self.solve_once(files, rules, &Feedback::default())
    }

    /// One pass. `kept` is what the one before it left.
    pub(super) fn solve_once(
        &self,
        files: &TestFiles,
        rules: &TestRules,
        kept: &Feedback,
    ) -> Result<RunResult, JudgeError> {
        let limits = self.limits(files, rules);
        let run = || self.run_once(files, rules, limits, kept);
        let memory_semaphore = &self.executor.memory_semaphore;
        let pass = memory_semaphore.admit(self.program.allowed(limits).memory);
        let first = run()?;
        drop(pass);

        let confirmed = self.confirmed.load(Ordering::Relaxed);
        let solved = match fault::doubt(&first, self.program.allowed(limits)) {
            None => first,
            Some(Doubt::NearLimit) if confirmed >= MOST_CONFIRMED => first,
            Some(Doubt::Hung) if confirmed >= MOST_CONFIRMED_HANGS => first,
            Some(_) => {
                let _alone = memory_semaphore.admit_alone();
                self.run_again(first, run)?
            }
        };
        if solved
            .check_result
            .as_ref()
            .is_some_and(|check_result| check_result.verdict == Verdict::RuntimeError)
        {
            self.builder.check_health(&self.program.language)?;
        }
        Ok(solved)
    }

    fn limits(&self, files: &TestFiles, rules: &TestRules) -> Limits {
        let limits = self.problem.limits;
        Limits {
            time: rules.time.unwrap_or(limits.time),
            memory: rules.memory.unwrap_or(limits.memory),
            output: limits.output.max(ByteSize(2 * files.answer.size)),
        }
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
        let is_tle = |solved: &RunResult| {
            solved
                .check_result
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

    fn run_once(
        &self,
        files: &TestFiles,
        rules: &TestRules,
        limits: Limits,
        kept: &Feedback,
    ) -> Result<RunResult, JudgeError> {
        let allowed = self.program.allowed(limits);
        let mut sandbox = self.furnished_sandbox(files, rules, limits)?;
        let request = self.request(&sandbox, rules, limits);
        if self.problem.judging.task.interactor().is_some() {
            return interaction::run(self, &mut sandbox, &request, allowed, files, rules, kept);
        }

        // A program that reads a named file may as well have the input on stdin too, unless
        // the problem's own judge would fail it for reading that.
        let is_withheld = self.problem.judging.withholds_stdin && self.problem.input_file.is_some();
        let stdin =
            if is_withheld { stream::empty()? } else { stream::input(files.input.content())? };
        let stdout = stream::output()?;
        let execution = sandbox.run(&request, &stdin, Some(stdout.as_fd()))?;
        let stdout = Data::new(stdout)?;
        let (written, wanted) = match &self.problem.output_file {
            Some(name) => {
                (sandbox.scratch.open(&name.0).map(Data::new).transpose()?, Some(&name.0))
            }
            None => (None, None),
        };
        let size = ByteSize(stdout.size.max(written.as_ref().map_or(0, |file| file.size)));
        let mut check_result = fault::of(&execution, size, allowed, &self.program);
        if (check_result.is_some() || wanted.is_some()) && sandbox.scratch.disk_is_full() {
            return Err(JudgeError::Failed(
                "the disk is full; free some space, or set TMPDIR".to_owned(),
            ));
        }
        if let (Some(name), None, None) = (wanted, &written, &check_result) {
            let advice = if stdout.size > 0 { ", but printed to stdout" } else { "" };
            check_result = Some(CheckResult::new(
                Verdict::WrongAnswer,
                format!("the program did not write {name}{advice}"),
            ));
        }
        let output = if wanted.is_some() { written.unwrap_or_default() } else { stdout };
        let misplaced_io = detail::misplaced_io(self, &sandbox.scratch, &stdin, files, &output);
        Ok(RunResult {
            execution,
            output,
            check_result,
            misplaced_io,
            transcript: None,
            was_rerun: false,
            feedback: Feedback::default(),
        })
    }

    /// A sandbox with the files that the test puts in the working folder.
    fn furnished_sandbox(
        &self,
        files: &TestFiles,
        rules: &TestRules,
        limits: Limits,
    ) -> Result<Lease<'_>, JudgeError> {
        let walk = rules.files.iter().flat_map(|folder| WalkDir::new(folder).follow_links(true));
        let mut extras = walk
            .collect::<Result<Vec<_>, _>>()
            .map_err(|error| JudgeError::Failed(error.to_string()))?;
        extras.retain(|entry| entry.file_type().is_file());
        let named_input = self
            .problem
            .input_file
            .as_ref()
            .filter(|_| self.problem.judging.task.interactor().is_none());
        let placed = extras
            .iter()
            .filter_map(|entry| entry.metadata().ok())
            .map(|about| about.len())
            .sum::<u64>()
            + named_input.map_or(0, |_| files.input.size);

        // Rounded, so that most tests ask for the same sandbox.
        let size = (placed + limits.output.0).next_multiple_of(SPARE_SCRATCH.0);
        let sandbox = self.executor.lease(&self.program.policy(ByteSize(size) + SPARE_SCRATCH))?;
        if let Some(name) = named_input {
            sandbox.scratch.put(&name.0, files.input.content())?;
        }
        for entry in extras {
            sandbox.scratch.put(entry.relative_path(), File::open(entry.path())?)?;
        }
        Ok(sandbox)
    }

    fn request(&self, sandbox: &Sandbox, rules: &TestRules, limits: Limits) -> Request {
        let allowed = self.program.allowed(limits);
        let bounds = Bounds {
            cpu: fault::overrun(allowed.time),
            wall: allowed.wall(),
            memory: allowed.memory,
            stack: limits.memory,
            file_size: allowed.output,
            stderr_size: None,
        };
        let arguments: Vec<OsString> = rules.program_arguments.iter().map(OsString::from).collect();
        self.program.request(sandbox, &arguments, bounds)
    }
}
