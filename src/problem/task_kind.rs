//! How a program meets a test. Every `match` on the kind is exhaustive, so a new kind does not
//! compile until each question here has its answer. `judge::kinds` runs each kind.

use serde::{Deserialize, Serialize};

use crate::config::ManagerIo;
use crate::program::ProgramSource;

/// `P` stands for a program of the jury's: its source, its hash, or the built program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TaskKind<P = ProgramSource> {
    /// The program reads the input and writes an output.
    Batch,
    Interactive {
        interactor: P,
    },
    /// The checker or the interactor may have the program run up to `passes` times on one test.
    MultiPass {
        passes: usize,
        interactor: Option<P>,
    },
    /// A submission is the outputs themselves. A program, such as the jury's, is run as a batch one.
    OutputOnly,
    Communication(Communication<P>),
    /// The program runs twice, and the second run gets only a file that the first has written.
    TwoSteps,
}

/// A manager that reads the input, and talks to each of several runs of the program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Communication<P = ProgramSource> {
    pub manager: P,
    pub processes: usize,
    pub io: ManagerIo,
    /// Whether a process is told its index even if it is the only one.
    pub always_gets_index: bool,
}

impl Communication {
    pub const MOST_PROCESSES: usize = 64;

    pub fn count_of_processes(text: &str) -> Result<usize, String> {
        let count = text.parse().ok().filter(|count| (1..=Self::MOST_PROCESSES).contains(count));
        count.ok_or_else(|| format!("`{text}` is not a count from 1 to {}", Self::MOST_PROCESSES))
    }
}

impl<P> TaskKind<P> {
    pub fn new(interactor: Option<P>, passes: usize) -> Self {
        match interactor {
            _ if passes > 1 => Self::MultiPass { passes, interactor },
            Some(interactor) => Self::Interactive { interactor },
            None => Self::Batch,
        }
    }

    /// Names the kind as in "an interactive problem".
    pub fn described(&self) -> &'static str {
        match self {
            Self::Batch => "a batch problem",
            Self::Interactive { .. } => "an interactive problem",
            Self::MultiPass { .. } => "a multi-pass problem",
            Self::OutputOnly => "an output-only problem",
            Self::Communication(_) => "a communication problem",
            Self::TwoSteps => "a two-steps problem",
        }
    }

    /// True if the program is given the test's input. Otherwise only the jury's program reads it.
    pub fn program_reads_input(&self) -> bool {
        match self {
            Self::Batch | Self::OutputOnly | Self::TwoSteps => true,
            Self::Interactive { .. } | Self::Communication(_) => false,
            Self::MultiPass { interactor, .. } => interactor.is_none(),
        }
    }

    /// True if the program's own output goes to the comparison or the checker.
    pub fn checks_output(&self) -> bool {
        match self {
            Self::Batch | Self::OutputOnly | Self::TwoSteps => true,
            Self::Interactive { .. } | Self::Communication(_) => false,
            Self::MultiPass { interactor, .. } => interactor.is_none(),
        }
    }

    /// True if a test has one output, which can be judged without running the program.
    pub fn has_one_output(&self) -> bool {
        match self {
            Self::Batch | Self::OutputOnly | Self::TwoSteps => true,
            Self::Interactive { .. } | Self::MultiPass { .. } | Self::Communication(_) => false,
        }
    }

    /// True if a test cannot be judged without an answer file.
    pub fn needs_answer(&self, has_checker: bool) -> bool {
        match self {
            Self::Batch | Self::OutputOnly | Self::TwoSteps => true,
            Self::Interactive { .. } | Self::Communication(_) => has_checker,
            Self::MultiPass { .. } => false,
        }
    }

    pub fn interactor(&self) -> Option<&P> {
        match self {
            Self::Batch | Self::OutputOnly | Self::TwoSteps | Self::Communication(_) => None,
            Self::Interactive { interactor } => Some(interactor),
            Self::MultiPass { interactor, .. } => interactor.as_ref(),
        }
    }

    pub fn passes(&self) -> usize {
        match self {
            Self::Batch | Self::OutputOnly | Self::TwoSteps => 1,
            Self::Interactive { .. } | Self::Communication(_) => 1,
            Self::MultiPass { passes, .. } => *passes,
        }
    }

    /// How many runs of the program there are at one time.
    pub fn processes(&self) -> usize {
        if let Self::Communication(task) = self { task.processes } else { 1 }
    }

    pub fn is_output_only(&self) -> bool {
        matches!(self, Self::OutputOnly)
    }

    /// Lists the jury's programs that run beside the contestant's.
    pub fn tools(&self) -> Vec<&P> {
        match self {
            Self::Batch | Self::OutputOnly | Self::TwoSteps => Vec::new(),
            Self::Communication(task) => vec![&task.manager],
            Self::Interactive { interactor } => vec![interactor],
            Self::MultiPass { interactor, .. } => interactor.iter().collect(),
        }
    }

    /// Converts each of the jury's programs. `convert` also gets the program's role.
    pub fn try_map<Q, E>(
        &self,
        mut convert: impl FnMut(&'static str, &P) -> Result<Q, E>,
    ) -> Result<TaskKind<Q>, E> {
        let role = if matches!(self, Self::Communication(_)) { "manager" } else { "interactor" };
        let mut of_tool = |tool: &P| convert(role, tool);
        Ok(match self {
            Self::Batch => TaskKind::Batch,
            Self::OutputOnly => TaskKind::OutputOnly,
            Self::TwoSteps => TaskKind::TwoSteps,
            Self::Communication(Communication { manager, processes, io, always_gets_index }) => {
                TaskKind::Communication(Communication {
                    manager: of_tool(manager)?,
                    processes: *processes,
                    io: *io,
                    always_gets_index: *always_gets_index,
                })
            }
            Self::Interactive { interactor } => {
                TaskKind::Interactive { interactor: of_tool(interactor)? }
            }
            Self::MultiPass { passes, interactor } => TaskKind::MultiPass {
                passes: *passes,
                interactor: interactor.as_ref().map(of_tool).transpose()?,
            },
        })
    }
}

impl TaskKind {
    pub fn set_interactor(&mut self, interactor: Option<ProgramSource>) {
        *self = Self::new(interactor, self.passes());
    }

    pub fn set_passes(&mut self, passes: usize) {
        *self = Self::new(self.interactor().cloned(), passes);
    }
}
