//! How each kind of task is run, with a file for each.

mod batch;
mod interactive;
mod multi_pass;

use super::feedback::Feedback;
use super::{Case, Judge, JudgeError, RunResult};
use crate::problem::TaskKind;

impl Judge<'_> {
    pub(super) fn run(&self, case: &Case) -> Result<RunResult, JudgeError> {
        match &self.tools.judging.task {
            TaskKind::Batch => batch::run(self, case),
            TaskKind::Interactive { interactor } => {
                interactive::run(self, interactor, case, &Feedback::default())
            }
            TaskKind::MultiPass { passes, interactor } => {
                multi_pass::run(self, *passes, interactor.as_ref(), case)
            }
        }
    }
}
