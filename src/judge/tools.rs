//! Outside generators and input validators. They are built, limited and confined like checkers.

use std::ffi::OsString;
use std::fs::File;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use super::checker::build_tool;
use super::reply::last_line;
use super::{Data, JudgeError};
use crate::config::Protocol;
use crate::exec::{Bounds, Execution, Executor, Exit, Lease, stream};
use crate::problem::{InputRules, Problem, Validator, WorkingFiles, files_below};
use crate::program::{BuildError, Builder, Program, ProgramSource};
use crate::units::limits::{ByteSize, Limits};

const SCRATCH: ByteSize = ByteSize::mib(512);

struct Tool {
    name: String,
    program: Program,
    limits: Limits,
}

pub struct Generator(Tool);

pub struct InputValidator {
    tool: Tool,
    convention: Convention,
    stem: String,
    /// Set if it is a folder, whose files are in its working folder too.
    folder: Option<PathBuf>,
}

/// How a validator is called, and how it says that an input is valid.
#[derive(Clone, Copy, PartialEq)]
enum Convention {
    /// It gets `--group NAME`, and exits with 0.
    Testlib,
    /// It gets the package's arguments, and exits with 42.
    Kattis,
    /// It gets no arguments. It exits with 0, or 1 for an invalid input, or 2 for its own fault.
    Checktestdata,
}

impl Generator {
    pub fn build(
        problem: &Problem,
        builder: &Builder,
        source: &ProgramSource,
    ) -> Result<Self, BuildError> {
        Tool::build(problem, builder, "generator", source).map(Self)
    }

    pub fn generate(
        &self,
        executor: &Executor,
        arguments: &[String],
    ) -> Result<Vec<u8>, JudgeError> {
        let output = self.make(executor, arguments, &[None])?.pop().unwrap_or_default();
        if output.size == 0 {
            return Err(
                self.fault(arguments, "printed nothing; a generator writes its test to stdout")
            );
        }
        Ok(output.to_vec()?)
    }

    /// One run's tests: for each of `files` the file that it wrote, or else what it printed.
    pub fn make(
        &self,
        executor: &Executor,
        arguments: &[String],
        files: &[Option<&str>],
    ) -> Result<Vec<Data>, JudgeError> {
        let (execution, output, sandbox) =
            self.0.run(executor, arguments, b"", &WorkingFiles::new())?;
        if output.size > self.0.limits.output.0 {
            return Err(self.fault(arguments, &format!("wrote more than {}", self.0.limits.output)));
        } else if !execution.succeeded() {
            return Err(self.fault(arguments, &ending(&execution, b"")));
        }
        let test = |file: &Option<&str>| {
            let Some(name) = file else { return Ok(output.share()?) };
            // A test's number may be padded.
            let written = ["", "0", "00"]
                .iter()
                .find_map(|zeros| sandbox.scratch.open(format!("{zeros}{name}")));
            let written =
                written.ok_or_else(|| self.fault(arguments, &format!("wrote no file `{name}`")))?;
            Ok(Data::from_bytes(Data::new(written)?.to_vec()?))
        };
        files.iter().map(test).collect()
    }

    fn fault(&self, arguments: &[String], what: &str) -> JudgeError {
        JudgeError::Failed(format!("the generator {} {} {what}", self.0.name, arguments.join(" ")))
    }
}

impl InputValidator {
    pub fn build(
        problem: &Problem,
        builder: &Builder,
        validator: &Validator,
    ) -> Result<Self, BuildError> {
        let name = &validator.source.name;
        let convention = match validator.protocol {
            _ if validator.is_checktestdata() => Convention::Checktestdata,
            Some(Protocol::Testlib) => Convention::Testlib,
            Some(Protocol::Kattis) => Convention::Kattis,
            _ => {
                return Err(BuildError::Failed(format!(
                    "cannot tell how the validator {name} answers; set `protocol` to testlib (exit 0 is valid) or kattis (exit 42 is)"
                )));
            }
        };
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self {
            tool: Tool::build(problem, builder, "validator", &validator.source)?,
            convention,
            stem,
            folder: validator.source.path().filter(|path| path.is_dir()).map(Path::to_owned),
        })
    }

    /// Why the input is not valid, if it is not. It is checked once for each group that holds it.
    pub fn objection(
        &self,
        executor: &Executor,
        input: &[u8],
        rules: &InputRules,
    ) -> Result<Option<String>, JudgeError> {
        let mut files = WorkingFiles::new();
        for folder in self.folder.iter().chain(&rules.files) {
            files.extend(files_below(folder)?);
        }
        let valid = Exit::Code(if self.convention == Convention::Kattis { 42 } else { 0 });
        for arguments in self.calls(rules) {
            let (execution, output, _) = self.tool.run(executor, &arguments, input, &files)?;
            let call = [&[self.tool.name.clone()][..], &arguments].concat().join(" ");
            let is_broken = self.convention == Convention::Checktestdata
                && !matches!(execution.exit, Exit::Code(0 | 1));
            if is_broken || execution.stop.is_some() || execution.killed_by_other() {
                let ending = ending(&execution, &output.head);
                return Err(JudgeError::Failed(format!("the validator {call} {ending}")));
            } else if execution.exit != valid {
                return Ok(Some(format!(
                    "{call} rejects it: it {}",
                    ending(&execution, &output.head)
                )));
            }
        }
        Ok(None)
    }

    /// Lists the arguments of each call that a test with these rules needs.
    fn calls(&self, rules: &InputRules) -> Vec<Vec<String>> {
        if self.convention == Convention::Checktestdata {
            return vec![Vec::new()];
        }
        let usual = rules.arguments.get(&self.stem).or_else(|| rules.arguments.get(""));
        let usual = usual.cloned().unwrap_or_default();
        if rules.groups.is_empty() {
            return vec![usual];
        }
        let for_group = |(name, own): &(String, Option<Vec<String>>)| match (own, self.convention) {
            (Some(own), _) => own.clone(),
            (None, Convention::Testlib) => vec!["--group".to_owned(), name.clone()],
            (None, _) => usual.clone(),
        };
        let mut calls: Vec<Vec<String>> = rules.groups.iter().map(for_group).collect();
        calls.dedup();
        calls
    }
}

impl Tool {
    fn build(
        problem: &Problem,
        builder: &Builder,
        role: &str,
        source: &ProgramSource,
    ) -> Result<Self, BuildError> {
        let program = build_tool(problem, builder, role, source)?;
        Ok(Self { name: source.name.clone(), program, limits: problem.judging.checker_limits })
    }

    fn run<'a>(
        &self,
        executor: &'a Executor,
        arguments: &[String],
        stdin: &[u8],
        files: &WorkingFiles,
    ) -> Result<(Execution, Data, Lease<'a>), JudgeError> {
        let allowed = self.program.allowed(self.limits);
        let _permit = executor.memory_semaphore.admit(ByteSize::mib(256));
        let mut sandbox = executor.lease(&self.program.policy(SCRATCH))?;
        for (name, path) in files {
            sandbox.scratch.put(name, File::open(path)?)?;
        }
        let bounds = Bounds {
            stack: self.limits.memory,
            stderr_size: None,
            ..Bounds::for_tool(allowed.time, allowed.memory, allowed.output)
        };
        let arguments: Vec<OsString> = arguments.iter().map(OsString::from).collect();
        let (request, stdout) =
            (self.program.request(&sandbox, &arguments, bounds), stream::output()?);
        let execution = sandbox.run(&request, &stream::input(stdin)?, Some(stdout.as_fd()))?;
        Ok((execution, Data::new(stdout)?, sandbox))
    }
}

/// How a tool ended, with its last words.
fn ending(execution: &Execution, stdout: &[u8]) -> String {
    let said = [last_line(&execution.stderr.bytes()), last_line(stdout)]
        .into_iter()
        .find(|said| !said.is_empty());
    format!("{}{}", execution.ending(), said.map(|said| format!(": {said}")).unwrap_or_default())
}
