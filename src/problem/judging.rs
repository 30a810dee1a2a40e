//! How a problem's outputs are judged. Each setting is listed here alone: the cache's keys, a
//! report's digests and a worker's jobs all take this struct whole.

use std::convert::Infallible;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::TaskKind;
use crate::compare::{Comparison, Extract, StandardChecker};
use crate::config::{FileName, Protocol};
use crate::program::ProgramSource;
use crate::units::limits::{ByteSize, Limits};

/// `P` stands for a program of the jury's: its source, its hash, or the built program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judging<P = ProgramSource> {
    pub check: Check<P>,
    pub comparison: Comparison,
    pub task: TaskKind<P>,
    /// The program of a Kattis package that gives some groups their verdicts and scores.
    pub grader: Option<P>,
    /// Known for every loaded problem that has a checker program or an interactor.
    pub protocol: Option<Protocol>,
    pub checker_limits: Limits,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    /// Whether stdin is empty when the input is a named file.
    pub withholds_stdin: bool,
    /// The part of the answer and of the output that is compared, if it is not all.
    pub extract: Option<Extract>,
    pub ignores_exit_code: bool,
    /// Whether stderr counts towards the output limit.
    pub counts_stderr: bool,
    /// Whether a program may not make files in its working folder.
    pub bars_writing: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Check<P = ProgramSource> {
    Compare,
    Standard(StandardChecker),
    /// All of them must accept.
    Programs(Vec<P>),
}

impl Default for Judging {
    fn default() -> Self {
        Self {
            check: Check::Compare,
            comparison: Comparison::default(),
            task: TaskKind::Batch,
            grader: None,
            protocol: None,
            checker_limits: Limits {
                time: Duration::from_secs(20),
                memory: ByteSize::mib(2048),
                ..Limits::DEFAULT
            },
            input_file: None,
            output_file: None,
            withholds_stdin: false,
            extract: None,
            ignores_exit_code: false,
            counts_stderr: false,
            bars_writing: false,
        }
    }
}

impl<P> Judging<P> {
    pub fn needs_answer(&self) -> bool {
        self.task.needs_answer(!matches!(self.check, Check::Compare))
    }

    /// True if the built-in comparison gives the verdict.
    pub fn uses_comparison(&self) -> bool {
        matches!(self.check, Check::Compare) && self.task.checks_output()
    }

    /// Lists the checkers, and the programs that the kind of task has.
    pub fn tools(&self) -> impl Iterator<Item = &P> {
        self.checkers().iter().chain(self.task.tools()).chain(&self.grader)
    }

    /// Lists the checkers that are programs.
    pub fn checkers(&self) -> &[P] {
        match &self.check {
            Check::Programs(checkers) => checkers,
            Check::Compare | Check::Standard(_) => &[],
        }
    }

    /// Converts each of the jury's programs. `convert` also gets the program's role.
    pub fn try_map<Q, E>(
        &self,
        mut convert: impl FnMut(&'static str, &P) -> Result<Q, E>,
    ) -> Result<Judging<Q>, E> {
        let check = match &self.check {
            Check::Compare => Check::Compare,
            Check::Standard(checker) => Check::Standard(*checker),
            Check::Programs(checkers) => {
                let converted = checkers.iter().map(|checker| convert("checker", checker));
                Check::Programs(converted.collect::<Result<_, _>>()?)
            }
        };
        Ok(Judging {
            check,
            comparison: self.comparison,
            grader: self.grader.as_ref().map(|grader| convert("grader", grader)).transpose()?,
            task: self.task.try_map(convert)?,
            protocol: self.protocol,
            checker_limits: self.checker_limits,
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            withholds_stdin: self.withholds_stdin,
            extract: self.extract.clone(),
            ignores_exit_code: self.ignores_exit_code,
            counts_stderr: self.counts_stderr,
            bars_writing: self.bars_writing,
        })
    }

    pub fn map<Q>(&self, mut convert: impl FnMut(&P) -> Q) -> Judging<Q> {
        let Ok(converted) = self.try_map(|_, tool| Ok::<Q, Infallible>(convert(tool)));
        converted
    }
}
