//! Outside generators and input validators. They are built, limited and confined like checkers.

use std::path::{Path, PathBuf};

use super::tool::{Tool, ending};
use super::{Data, JudgeError};
use crate::config::Protocol;
use crate::exec::{Executor, Exit, Lease};
use crate::problem::{GeneratorCall, InputRules, Problem, Validator, WorkingFiles, files_below};
use crate::program::{BuildError, Builder, ProgramSource};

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
        let (output, _) = self.run(executor, arguments)?;
        if output.size == 0 {
            return Err(
                self.fault(arguments, "printed nothing; a generator writes its test to stdout")
            );
        }
        Ok(output.to_vec()?)
    }

    /// The tests of one call, and then the answer if it has written one.
    pub fn make(&self, executor: &Executor, call: &GeneratorCall) -> Result<Vec<Data>, JudgeError> {
        let mut run = self.run(executor, &call.arguments);
        for arguments in &call.retries {
            run = run.or_else(|_| self.run(executor, arguments));
        }
        let (output, sandbox) = run?;
        let written = |name: String| {
            let file = sandbox.scratch.open(name)?;
            Some(Data::new(file).and_then(|data| data.to_vec()).map(Data::from_bytes))
        };
        let own_file = |ending: &str| {
            call.may_write.and_then(|stem| written(format!("{stem}.{ending}"))).transpose()
        };
        let test = |(_, file): &(usize, Option<String>)| -> Result<Data, JudgeError> {
            let Some(name) = file else {
                let input = own_file("in")?.map_or_else(|| output.share(), Ok)?;
                return Ok(framed(input, &call.frame)?);
            };
            // A test's number may be padded.
            let found = ["", "0", "00"].iter().find_map(|zeros| written(format!("{zeros}{name}")));
            let fault = || self.fault(&call.arguments, &format!("wrote no file `{name}`"));
            Ok(found.ok_or_else(fault)??)
        };
        let mut made = call.tests.iter().map(test).collect::<Result<Vec<_>, _>>()?;
        made.extend(own_file("ans")?);
        Ok(made)
    }

    fn run<'a>(
        &self,
        executor: &'a Executor,
        arguments: &[String],
    ) -> Result<(Data, Lease<'a>), JudgeError> {
        let (execution, output, sandbox) =
            self.0.run(executor, arguments, b"", &WorkingFiles::new())?;
        if output.size > self.0.limits.output.0 {
            return Err(self.fault(arguments, &format!("wrote more than {}", self.0.limits.output)));
        } else if !execution.succeeded() {
            return Err(self.fault(arguments, &ending(&execution, b"")));
        }
        Ok((output, sandbox))
    }

    fn fault(&self, arguments: &[String], what: &str) -> JudgeError {
        JudgeError::Failed(format!("the generator {} {} {what}", self.0.name, arguments.join(" ")))
    }
}

fn framed(input: Data, [header, footer]: &[Option<PathBuf>; 2]) -> std::io::Result<Data> {
    if header.is_none() && footer.is_none() {
        return Ok(input);
    }
    let read = |file: &Option<PathBuf>| file.as_ref().map_or(Ok(Vec::new()), std::fs::read);
    Ok(Data::from_bytes([read(header)?, input.to_vec()?, read(footer)?].concat()))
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
        if let Some(calls) = &rules.calls {
            let own = calls.iter().filter(|(name, _)| *name == self.tool.name);
            return own.map(|(_, arguments)| arguments.clone()).collect();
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
