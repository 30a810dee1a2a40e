//! How a program meets a test. Every `match` on the kind is exhaustive, so a new kind does not
//! compile until each question here has its answer. `judge::kinds` runs each kind.

use serde::{Deserialize, Serialize};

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
        }
    }

    /// True if the program is given the test's input. Otherwise only the jury's program reads it.
    pub fn program_reads_input(&self) -> bool {
        match self {
            Self::Batch => true,
            Self::Interactive { .. } => false,
            Self::MultiPass { interactor, .. } => interactor.is_none(),
        }
    }

    /// True if the program's own output goes to the comparison or the checker.
    pub fn checks_output(&self) -> bool {
        match self {
            Self::Batch => true,
            Self::Interactive { .. } => false,
            Self::MultiPass { interactor, .. } => interactor.is_none(),
        }
    }

    /// True if a test has one output, which can be judged without running the program.
    pub fn has_one_output(&self) -> bool {
        match self {
            Self::Batch => true,
            Self::Interactive { .. } | Self::MultiPass { .. } => false,
        }
    }

    /// True if a test cannot be judged without an answer file.
    pub fn needs_answer(&self, has_checker: bool) -> bool {
        match self {
            Self::Batch => true,
            Self::Interactive { .. } => has_checker,
            Self::MultiPass { .. } => false,
        }
    }

    pub fn interactor(&self) -> Option<&P> {
        match self {
            Self::Batch => None,
            Self::Interactive { interactor } => Some(interactor),
            Self::MultiPass { interactor, .. } => interactor.as_ref(),
        }
    }

    pub fn passes(&self) -> usize {
        match self {
            Self::Batch | Self::Interactive { .. } => 1,
            Self::MultiPass { passes, .. } => *passes,
        }
    }

    /// Lists the jury's programs that run beside the contestant's.
    pub fn tools(&self) -> Vec<&P> {
        match self {
            Self::Batch => Vec::new(),
            Self::Interactive { interactor } => vec![interactor],
            Self::MultiPass { interactor, .. } => interactor.iter().collect(),
        }
    }

    /// Converts each of the jury's programs. `convert` also gets the program's role.
    pub fn try_map<Q, E>(
        &self,
        mut convert: impl FnMut(&'static str, &P) -> Result<Q, E>,
    ) -> Result<TaskKind<Q>, E> {
        let mut of_interactor = |interactor: &P| convert("interactor", interactor);
        Ok(match self {
            Self::Batch => TaskKind::Batch,
            Self::Interactive { interactor } => {
                TaskKind::Interactive { interactor: of_interactor(interactor)? }
            }
            Self::MultiPass { passes, interactor } => TaskKind::MultiPass {
                passes: *passes,
                interactor: interactor.as_ref().map(of_interactor).transpose()?,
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
