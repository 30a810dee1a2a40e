//! How a program meets a test: once and alone, in a talk with an interactor, or several times.

use crate::program::ProgramSource;

#[derive(Clone, Debug, Default)]
pub enum TaskKind {
    /// The program reads the input and writes an output.
    #[default]
    Batch,
    Interactive {
        interactor: ProgramSource,
    },
    /// The checker or the interactor may have the program run up to `passes` times on one test.
    MultiPass {
        passes: usize,
        interactor: Option<ProgramSource>,
    },
}

impl TaskKind {
    pub fn new(interactor: Option<ProgramSource>, passes: usize) -> Self {
        match interactor {
            _ if passes > 1 => Self::MultiPass { passes, interactor },
            Some(interactor) => Self::Interactive { interactor },
            None => Self::Batch,
        }
    }

    pub fn interactor(&self) -> Option<&ProgramSource> {
        match self {
            Self::Batch => None,
            Self::Interactive { interactor } => Some(interactor),
            Self::MultiPass { interactor, .. } => interactor.as_ref(),
        }
    }

    pub fn passes(&self) -> usize {
        if let Self::MultiPass { passes, .. } = self { *passes } else { 1 }
    }

    pub fn set_interactor(&mut self, interactor: Option<ProgramSource>) {
        *self = Self::new(interactor, self.passes());
    }

    pub fn set_passes(&mut self, passes: usize) {
        *self = Self::new(self.interactor().cloned(), passes);
    }
}
