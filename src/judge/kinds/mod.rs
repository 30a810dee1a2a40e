//! How each kind of task is run, with a file for each.

mod batch;
mod communication;
mod interactive;
mod multi_pass;
mod output_only;
mod two_steps;

use super::feedback::Feedback;
use super::{Case, Judge, JudgeError, RunResult};
use crate::problem::TaskKind;

impl Judge<'_> {
    pub(super) fn run(&self, case: &Case) -> Result<RunResult, JudgeError> {
        match &self.tools.judging.task {
            TaskKind::Batch => batch::run(self, case),
            TaskKind::OutputOnly => match &self.program.outputs {
                Some(outputs) => output_only::find(outputs, case),
                None => batch::run(self, case),
            },
            TaskKind::Communication(task) => communication::run(self, task, case),
            TaskKind::TwoSteps => two_steps::run(self, case),
            TaskKind::Interactive { interactor } => {
                interactive::run(self, interactor, case, &Feedback::default())
            }
            TaskKind::MultiPass { passes, interactor } => {
                multi_pass::run(self, *passes, interactor.as_ref(), case)
            }
        }
    }
}
