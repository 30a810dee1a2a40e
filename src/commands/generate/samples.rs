//! The tests that a person wrote beside the generated ones. Those that lack an answer get one.

use std::collections::HashSet;

use super::generation::{Changes, Generation, rules_of_stored};
use crate::problem::{Problem, TestCase};
use crate::report::{Code, Finding};
use crate::testset::manifest::{Manifest, files_of};
use crate::text::line_ends::without_windows_marks;
use crate::text::wording::reason;

pub fn hand_written<'p>(problem: &'p Problem, manifest: &Manifest) -> Vec<&'p TestCase> {
    let input_of = |name: &String| problem.relative(&files_of(problem, name)[0]).to_owned();
    let generated: HashSet<_> = manifest.tests.keys().map(input_of).collect();
    let tests = problem.tests.iter();
    tests.filter(|test| !generated.contains(problem.relative(&test.input))).collect()
}

impl Generation<'_> {
    pub(super) fn answer_hand_written(&self, tests: &[&TestCase], changes: &mut Changes) {
        let has_answers = self.maker.reference.is_some() && self.problem.judging.needs_answer();
        let is_open =
            |test: &&&TestCase| test.is_selected && test.answer.symlink_metadata().is_err();
        let open: Vec<_> = tests.iter().filter(is_open).collect();
        if !has_answers || self.options.checks || open.is_empty() {
            return;
        }
        for own in self.session.each("answering", &open, |test| {
            let mut own = Changes::default();
            let fault = self.answer(test, &mut own).err();
            own.findings.extend(fault.map(|fault| match fault.path {
                Some(_) => fault,
                None => {
                    let message = format!("was not answered: {}", fault.message);
                    self.problem.about(&test.input, Finding { message, ..fault })
                }
            }));
            own
        }) {
            changes.written.extend(own.written);
            changes.findings.extend(own.findings);
        }
    }

    fn answer(&self, test: &TestCase, changes: &mut Changes) -> Result<(), Finding> {
        let input = std::fs::read(&test.input)
            .map_err(|error| Finding::error(Code::UnreadableFile, reason(&error)))?;
        if *without_windows_marks(&input) != input {
            let finding = Finding::error(Code::LineEndings, "it was saved with Windows line ends");
            return Err(finding.hint("run `gradebench verify --fix`, or `gradebench answers`"));
        }
        let made = self.maker.make(input, &rules_of_stored(test));
        let made = made.map_err(|unusable| unusable.into_finding())?;
        self.write(&test.answer, &made.case.answer, false, changes)
    }
}
