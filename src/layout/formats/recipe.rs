//! Tests that a repository describes and does not store. The engine makes them in the cache.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::package::{inside, runnable};
use super::subtasks::MOST_TESTS;
use crate::config::SettingsError;
use crate::problem::{GeneratorCall, Piece, Problem, TestCase};
use crate::program::{Languages, ProgramSource};

/// Such repositories set their generators and checkers no limit.
pub const TOOL_TIME: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub enum Recipe {
    /// The call is told its test when that is added.
    Run(Box<GeneratorCall>),
    Copy(Vec<Piece>),
}

impl Recipe {
    pub fn run(generator: ProgramSource, arguments: Vec<String>) -> Self {
        Self::Run(Box::new(GeneratorCall::new(generator, arguments, 0)))
    }

    pub fn copy(file: PathBuf) -> Self {
        Self::Copy(vec![Piece::File(file)])
    }

    /// Has it make the input of the problem's test number `test`.
    pub fn give_to(self, problem: &mut Problem, test: usize) {
        let generated = &mut problem.generated;
        match self {
            Self::Run(call) => {
                generated.inputs.push(GeneratorCall { tests: vec![(test, None)], ..*call });
            }
            Self::Copy(pieces) => {
                generated.copies.push((problem.tests[test].input.clone(), pieces))
            }
        }
    }

    /// Adds a test whose files would be at these paths, and whose answer is the reference's.
    pub fn add_test(
        self,
        problem: &mut Problem,
        name: String,
        [input, answer]: [PathBuf; 2],
    ) -> usize {
        let (test, has_answer) = (problem.tests.len(), problem.judging.needs_answer());
        problem.tests.push(TestCase::new(name, input, answer, has_answer, Arc::default()));
        problem.generated.answers.extend(has_answer.then_some(test));
        self.give_to(problem, test);
        test
    }
}

/// The program that a list of tests calls `name`, from `folder`. It may name the built program.
pub fn program(
    problem: &Problem,
    folder: &Path,
    name: &str,
    languages: &Languages,
) -> Result<ProgramSource, String> {
    let path = runnable(&inside(folder, name)?, languages)?;
    Ok(ProgramSource::at(&path, &problem.place.folder))
}

pub fn words(line: &str) -> Result<Vec<String>, String> {
    shlex::split(line).ok_or_else(|| "a quote is not closed".to_owned())
}

pub fn check_count(count: usize) -> Result<(), String> {
    if count > MOST_TESTS { Err(format!("there are more than {MOST_TESTS} tests")) } else { Ok(()) }
}

/// The refusal of a layout whose tests only its own tool can make.
pub fn needs_its_tool(problem: &Problem, command: &str) -> SettingsError {
    let message =
        format!("this {} problem has no tests yet; make them with `{command}`", problem.layout);
    SettingsError::new(&problem.place.folder, None, message)
}
