//! Multi-pass problems: the program is run again for as long as the checker or the interactor
//! leaves it another input. Limits hold for each pass, and only the jury keeps anything between.

use std::io;
use std::path::{Path, PathBuf};

use super::reply::{FEEDBACK_FOLDER, NEXT_INPUT};
use super::{CheckResult, Data, Judge, JudgeError, RunResult, TestFiles};
use crate::exec::{Execution, Scratch};
use crate::problem::TestRules;
use crate::report::Verdict;

/// What the jury's tool left in its feedback folder.
#[derive(Default)]
pub struct Feedback(Vec<(PathBuf, Vec<u8>)>);

/// The last pass, with its ruling and with the largest figures of any.
pub fn run(
    judge: &Judge<'_>,
    files: &TestFiles,
    rules: &TestRules,
) -> Result<RunResult, JudgeError> {
    let most = judge.problem.judging.task.passes();
    let mut files = TestFiles { input: files.input.share()?, answer: files.answer.share()? };
    let (mut earlier, mut feedback) = (None, Feedback::default());
    let mut pass = 1;
    loop {
        let mut solved = judge.solve_once(&files, rules, &feedback)?;
        let mut check_result;
        (check_result, feedback) = match solved.check_result.take() {
            Some(check_result) => (check_result, std::mem::take(&mut solved.feedback)),
            None => judge.jury.check(judge.executor, &files, rules, &solved.output, &feedback)?,
        };
        if let Some(earlier) = earlier {
            take_in(&mut solved, earlier);
        }
        match feedback.take_next_input().filter(|_| check_result.is_taken()) {
            Some(input) if pass < most => {
                (files.input, earlier, pass) = (Data::from_bytes(input), Some(solved), pass + 1);
                continue;
            }
            Some(_) => {
                let message = format!(
                    "the checker asked for more than {most} passes; raise `validation_passes`"
                );
                check_result = CheckResult::new(Verdict::JudgeError, message);
            }
            None if check_result.verdict.is_failure() => {
                check_result.message = format!("pass {pass}: {}", check_result.message);
            }
            None => {}
        }
        return Ok(RunResult { check_result: Some(check_result), ..solved });
    }
}

fn take_in(solved: &mut RunResult, earlier: RunResult) {
    let Execution { cpu, wall, memory, .. } = &mut solved.execution;
    *cpu = earlier.execution.cpu.max(*cpu);
    *wall = earlier.execution.wall.max(*wall);
    *memory = earlier.execution.memory.max(*memory);
    solved.was_rerun |= earlier.was_rerun;
    let both = earlier.transcript.zip(solved.transcript.take());
    solved.transcript = both.map(|(first, second)| format!("{first}\n---\n{second}"));
}

impl Feedback {
    pub(super) fn gather(scratch: &Scratch) -> io::Result<Self> {
        let names = scratch.files().into_iter().filter(|name| name.starts_with(FEEDBACK_FOLDER));
        let opened = names.filter_map(|name| Some((scratch.open(&name)?, name)));
        let read = opened.map(|(file, name)| Ok((name, Data::new(file)?.to_vec()?)));
        read.collect::<io::Result<_>>().map(Self)
    }

    pub(super) fn restore(&self, scratch: &Scratch) -> io::Result<()> {
        self.0.iter().try_for_each(|(name, content)| scratch.put(name, content.as_slice()))
    }

    fn take_next_input(&mut self) -> Option<Vec<u8>> {
        let wanted = Path::new(FEEDBACK_FOLDER).join(NEXT_INPUT);
        let index = self.0.iter().position(|(name, _)| *name == wanted)?;
        Some(self.0.remove(index).1)
    }
}
