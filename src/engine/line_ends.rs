//! Tests that were saved on Windows are judged as if they had LF line ends, from copies in the
//! cache. They keep their bytes only where the reference needs them.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use super::open_problem::{OpenProblem, ProblemSet};
use super::plan::{CachePolicy, RunPlan};
use super::prepare::{REFERENCE_LIMITS, adopt, converted};
use super::session::Session;
use crate::judge::JudgeError;
use crate::problem::{Problem, TestCase};
use crate::report::{Code, Finding, Verdict};
use crate::text::line_ends::is_windows_text;
use crate::text::wording::count;

impl Session<'_> {
    /// Returns a note for each problem that has such tests.
    pub fn clean_line_ends(&self, set: &mut ProblemSet) -> Vec<Finding> {
        let mut notes = Vec::new();
        for open in set.problems.iter_mut().filter(|problem| !problem.is_unjudgeable) {
            let of_test = |index: usize| {
                let paths = files_that_matter(open, &open.tests[index]);
                paths.filter(|path| is_windows_text(path)).map(move |path| (index, path))
            };
            let selected =
                (0..open.tests.len()).into_par_iter().filter(|at| open.tests[*at].is_selected);
            let (tests, paths): (BTreeSet<usize>, BTreeSet<&Path>) =
                self.in_parallel(|| selected.flat_map_iter(of_test).unzip());
            if paths.is_empty() {
                continue;
            }
            let files = count(paths.len(), "test file");
            let finding = match self.with_clean_files(open, paths) {
                Ok(clean) if self.needs_bytes(open, &clean, tests) => {
                    let message = format!(
                        "kept the Windows line ends of {files}, since the reference fails without them"
                    );
                    Finding::note(Code::LineEndings, message)
                }
                Ok(clean) => {
                    *open = clean;
                    let message = format!("{files} had Windows line ends, and LF was used instead");
                    Finding::note(Code::LineEndings, message)
                        .hint("`verify --fix` changes the files")
                }
                Err(error) => {
                    open.problem.is_unjudgeable = true;
                    let message =
                        format!("the line ends of {files} could not be converted: {error}");
                    Finding::error(Code::LineEndings, message)
                }
            };
            let finding = finding.in_problem(&open.name);
            if finding.is_error() { &mut open.problem.findings } else { &mut notes }.push(finding);
        }
        notes
    }

    fn with_clean_files(
        &self,
        problem: &Problem,
        paths: BTreeSet<&Path>,
    ) -> Result<OpenProblem, JudgeError> {
        let mut clean = problem.clone();
        adopt(&mut clean, converted(self, problem, paths.into_iter().collect())?);
        Ok(OpenProblem::new(clean))
    }

    /// Whether the reference fails one of `tests` when it is clean, and passes it as it was saved.
    fn needs_bytes(
        &self,
        saved: &OpenProblem,
        clean: &OpenProblem,
        tests: BTreeSet<usize>,
    ) -> bool {
        let Ok(reference) = &saved.reference else { return false };
        let failing = |problem: &OpenProblem, tests: &[usize]| -> Vec<usize> {
            let plan = RunPlan {
                tests: tests.to_vec(),
                limits: REFERENCE_LIMITS,
                cache: CachePolicy::On,
                ..RunPlan::new(problem, reference.clone())
            };
            let outcomes = self.judge("trying the reference without CRLF", &[plan]).remove(0);
            let passes = |test: &usize| {
                outcomes.by_test[*test]
                    .as_ref()
                    .is_some_and(|own| own.verdict() == Verdict::Accepted)
            };
            tests.iter().copied().filter(|test| !passes(test)).collect()
        };
        let tests: Vec<usize> =
            tests.into_iter().filter(|test| saved.can_judge(&saved.tests[*test])).collect();
        let broken = if tests.is_empty() { tests } else { failing(clean, &tests) };
        !broken.is_empty() && failing(saved, &broken).len() < broken.len()
    }
}

/// An answer's line ends matter only to an exact comparison or to a program of the jury's.
fn files_that_matter<'a>(
    problem: &Problem,
    test: &'a TestCase,
) -> impl Iterator<Item = &'a Path> + use<'a> {
    let judging = &problem.judging;
    let is_exact = test.rules.comparison.unwrap_or(judging.comparison).spacing.is_exact();
    let has_answer = test.has_answer
        && (is_exact || judging.extract.is_some() || judging.tools().next().is_some());
    [test.input.as_path()].into_iter().chain(has_answer.then_some(test.answer.as_path()))
}
