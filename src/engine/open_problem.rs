//! A problem that is ready to be judged. Commands can only read it. What many runs share, such as
//! the checker and the hashes of the tests, is made once, when it is first needed.

use std::ops::Deref;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::CommandError;
use super::test_content::TestContent;
use crate::cache::Key;
use crate::files::paths::name_of;
use crate::judge::{JudgeTools, Outcome};
use crate::problem::Problem;
use crate::program::{BuildError, Builder, ProgramSource};
use crate::report::{Code, Finding, TestName};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProblemId(usize);

pub struct OpenProblem {
    pub id: ProblemId,
    pub(super) problem: Problem,
    /// The runs from which the time limit was inferred: each solution's outcomes, by test.
    pub(super) timed: Vec<(ProgramSource, Vec<Option<Outcome>>)>,
    pub(super) sandbox_key: OnceLock<Option<Key>>,
    tools: OnceLock<Result<JudgeTools, BuildError>>,
    contents: Vec<OnceLock<Option<TestContent>>>,
    pub(super) test_keys: Vec<OnceLock<Option<Key>>>,
    names: OnceLock<Vec<Arc<TestName>>>,
}

pub struct ProblemSet {
    pub problems: Vec<OpenProblem>,
    /// About what could not be made into a problem.
    pub findings: Vec<Finding>,
}

impl OpenProblem {
    /// Takes a problem whose tests are all stored; `Session::open` takes any.
    pub fn new(problem: Problem) -> Self {
        static OPENED: AtomicUsize = AtomicUsize::new(0);
        Self {
            id: ProblemId(OPENED.fetch_add(1, Ordering::Relaxed)),
            contents: problem.tests.iter().map(|_| OnceLock::new()).collect(),
            test_keys: problem.tests.iter().map(|_| OnceLock::new()).collect(),
            names: OnceLock::new(),
            problem,
            timed: Vec::new(),
            sandbox_key: OnceLock::new(),
            tools: OnceLock::new(),
        }
    }

    /// The checkers and the interactor, built.
    pub fn tools(&self, builder: &Builder) -> Result<&JudgeTools, BuildError> {
        let tools = self.tools.get_or_init(|| JudgeTools::build(&self.problem, builder));
        tools.as_ref().map_err(Clone::clone)
    }

    /// `None` for a test that cannot be read.
    pub(super) fn content(&self, test: usize) -> Option<&TestContent> {
        self.contents[test].get_or_init(|| TestContent::read(self, &self.tests[test]).ok()).as_ref()
    }

    /// What every result calls a test.
    pub(super) fn name_of_test(&self, test: usize) -> Arc<TestName> {
        let all = || {
            let mut groups = vec![None; self.tests.len()];
            for (index, group) in self.scoring.groups.iter().enumerate().rev() {
                if group.name.is_some() {
                    let tests = self.scoring.tests_of(index).into_iter();
                    tests.for_each(|test| groups[test].clone_from(&group.name));
                }
            }
            let named = self.tests.iter().zip(groups);
            named.map(|(own, group)| Arc::new(TestName { test: own.name.clone(), group })).collect()
        };
        Arc::clone(&self.names.get_or_init(all)[test])
    }

    /// The test whose run counts for `test`: an earlier one, if that is the same files.
    pub(super) fn run_for(&self, test: usize) -> usize {
        let tests = &self.tests;
        tests[test].same_as.filter(|first| tests[*first].rules == tests[test].rules).unwrap_or(test)
    }

    /// An error for each selected test that needs an answer and has none.
    pub fn missing_answers(&self) -> impl Iterator<Item = Finding> {
        self.tests.iter().filter(|test| test.is_selected && !self.can_judge(test)).map(|test| {
            let answer = name_of(&test.answer);
            let finding = Finding::error(Code::MissingAnswer, format!("has no answer ({answer})"));
            self.about(&test.input, finding.hint("`gradebench answers` writes it"))
        })
    }
}

impl Deref for OpenProblem {
    type Target = Problem;

    fn deref(&self) -> &Problem {
        &self.problem
    }
}

impl ProblemSet {
    /// The findings of the set and of each problem in it.
    pub(super) fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().chain(self.problems.iter().flat_map(|problem| &problem.findings))
    }

    /// The error for a set in which nothing could be run. Its findings have paths that the user
    /// can open, since no report will name the problems' folders.
    pub fn nothing_to_do(&self, more: Vec<Finding>) -> CommandError {
        let full_path = |finding: &Finding| {
            let is_its = |problem: &&OpenProblem| Some(&problem.name) == finding.problem.as_ref();
            match (self.problems.iter().find(is_its), &finding.path) {
                (Some(problem), Some(path)) => finding.clone().at(problem.shown(Path::new(path))),
                _ => finding.clone(),
            }
        };
        let mut findings: Vec<Finding> = self.all_findings().chain(&more).map(full_path).collect();
        if findings.iter().any(Finding::is_error) {
            findings.retain(Finding::is_error);
        }
        CommandError::NothingToDo(findings)
    }
}
