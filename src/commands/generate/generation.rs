//! Making one problem's planned tests, and bringing its manifest up to date.

use std::collections::HashMap;
use std::path::Path;

use crate::engine::{OpenProblem, Session};
use crate::problem::{InputRules, NewTestRules, TestCase};
use crate::report::{Code, Finding, Severity};
use crate::testset::drawing::Drawn;
use crate::testset::journal;
use crate::testset::maker::{TestMaker, Unusable};
use crate::testset::manifest::{Manifest, Record, files_of, test_name};
use crate::testset::plans::{ReadyPlan, Source};
use crate::testset::targets::{self, Target};
use crate::text::wording::{count, few};

pub struct GenerateOptions {
    pub seed: Option<u64>,
    pub count: Option<u64>,
    /// Write nothing, and report what would change.
    pub checks: bool,
    /// Choose the default tests anew.
    pub upgrades: bool,
    /// How many inputs to choose them from.
    pub iterations: Option<u64>,
}

/// What was done, or with `--check` would be.
#[derive(Default)]
pub struct Changes {
    pub written: Vec<String>,
    pub removed: Vec<String>,
    pub findings: Vec<Finding>,
    pub tests: usize,
    pub has_old_defaults: bool,
    /// The default tests that were left out, each with the objection to its first input.
    pub invalid_defaults: Vec<(String, Finding)>,
}

pub struct Generation<'a> {
    pub session: &'a Session<'a>,
    pub problem: &'a OpenProblem,
    pub options: &'a GenerateOptions,
    pub maker: TestMaker<'a>,
    pub manifest: &'a Manifest,
    /// By the input's path below the problem.
    pub stored_tests: HashMap<&'a Path, &'a TestCase>,
}

impl Generation<'_> {
    pub fn run(&self, plans: &[ReadyPlan], stored: &Manifest, changes: &mut Changes) {
        let not_written = |error| self.not_written(&Manifest::path(self.problem), &error);
        let mut new = self.manifest.clone();
        // Once the first old test is gone, a run that is killed can only be finished.
        if !self.options.checks
            && new.generator_version != stored.generator_version
            && let Err(error) = new.write(self.problem)
        {
            return changes.findings.push(not_written(error));
        }
        new.counts = plans.iter().map(|plan| (plan.name.clone(), plan.count)).collect();
        new.tests.retain(|name, record| {
            !targets::is_stale(name, plans, self.manifest) || !self.prune(name, record, changes)
        });

        let targets = targets::list(plans, self.manifest, self.options.seed, self.options.count);
        let mut invalid_defaults = Vec::new();
        for (name, record, of_test) in self.session.each("generating", &targets, |target| {
            let mut of_test = Changes::default();
            let record = self.make(target, &mut of_test).unwrap_or_else(|finding| {
                of_test.findings.push(self.locate(target, finding));
                None
            });
            (target.name.clone(), record, of_test)
        }) {
            changes.tests += usize::from(record.is_some());
            new.tests.extend(record.map(|record| (name, record)));
            changes.written.extend(of_test.written);
            changes.removed.extend(of_test.removed);
            changes.findings.extend(of_test.findings);
            invalid_defaults.extend(of_test.invalid_defaults);
        }
        changes.findings.extend(self.left_out(&invalid_defaults, !new.tests.is_empty()));
        changes.findings.extend(plans.iter().filter_map(|plan| self.ignored_seed(plan, &new)));
        if !self.options.checks {
            let is_news = new != *stored && !(new.tests.is_empty() && stored.tests.is_empty());
            let written = if is_news { new.write(self.problem) } else { Ok(()) };
            let cleared = written.and_then(|()| journal::clear(self.problem));
            changes.findings.extend(cleared.err().map(not_written));
        }
    }

    /// Returns `None` for a default test that no valid input could be drawn for.
    fn make(&self, target: &Target<'_>, changes: &mut Changes) -> Result<Option<Record>, Finding> {
        let rules = self.rules_of(target);
        let validate = |input: &[u8]| self.maker.validate(input, &rules).map(drop);
        let as_reported = |fault: Finding| match self.options.checks {
            true => Finding { severity: Severity::Error, ..fault },
            false => fault,
        };
        let Drawn { input, varies } = match target.draw(self.session, self.problem, validate) {
            Ok(drawn) => drawn,
            Err(Unusable::Invalid(fault))
                if !target.plan.is_stated() && target.record.is_none() =>
            {
                changes.invalid_defaults.push((target.name.clone(), fault));
                return Ok(None);
            }
            Err(Unusable::Invalid(fault)) => return Err(invalid(target, fault)),
            Err(fault) => return Err(as_reported(fault.into_finding())),
        };
        changes.findings.extend(varies.map(as_reported));
        let test = self.maker.answer(input, &rules).map_err(|unusable| {
            let fault = unusable.into_finding();
            Finding { message: format!("was not written: {}", fault.message), ..fault }
        })?;
        self.store(target, &test.case, changes).map(Some)
    }

    /// A test that is on disk keeps its own arguments and files.
    fn rules_of(&self, target: &Target<'_>) -> NewTestRules {
        let [input, _] = files_of(self.problem, &target.name);
        match self.stored_tests.get(self.problem.relative(&input)) {
            Some(test) => rules_of_stored(test),
            None => target.plan.rules.clone(),
        }
    }

    /// A finding with no path of its own is about the test's input.
    fn locate(&self, target: &Target<'_>, finding: Finding) -> Finding {
        let [input, _] = files_of(self.problem, &target.name);
        if finding.path.is_some() { finding } else { self.problem.about(&input, finding) }
    }

    /// Names the default tests that were left out. It is an error if no test is left.
    fn left_out(&self, tests: &[(String, Finding)], is_any_made: bool) -> Option<Finding> {
        let (_, objection) = tests.first()?;
        let message = format!(
            "left out {} ({}), since no valid input was drawn: {}",
            count(tests.len(), "default test"),
            few(tests.iter().map(|(name, _)| name)),
            objection.message
        );
        let finding = if is_any_made { Finding::warning } else { Finding::error };
        let finding = finding(Code::InvalidInput, message).hint("say that rule in input.spec too");
        Some(finding.in_problem(&self.problem.name))
    }

    /// Warns if a generator has made one and the same input for all the seeds of a plan.
    fn ignored_seed(&self, plan: &ReadyPlan, manifest: &Manifest) -> Option<Finding> {
        let Source::Program(_, call) = &plan.source else { return None };
        let digest = |index: u64| Some(&manifest.tests.get(&test_name(&plan.name, index))?.input);
        let first = digest(0)?;
        if !call.takes_seed()
            || plan.count < 2
            || (1..plan.count).any(|at| digest(at) != Some(first))
        {
            return None;
        }
        let message =
            format!("made the same input for all {} seeds of plan `{}`", plan.count, plan.name);
        let finding = Finding::warning(Code::RepeatedInput, message)
            .hint("seed it from its arguments, not from the time");
        Some(self.problem.about(call.source.path()?, finding))
    }
}

pub fn rules_of_stored(test: &TestCase) -> NewTestRules {
    NewTestRules { input: InputRules::clone(&test.input_rules), ..NewTestRules::of(test) }
}

fn invalid(target: &Target<'_>, fault: Finding) -> Finding {
    let with =
        |what: &str| Finding { message: format!("{what}: {}", fault.message), ..fault.clone() };
    if !target.plan.is_stated() {
        with("is no longer valid").hint("`gradebench generate --upgrade` replaces it")
    } else {
        with("was not written, as what was generated is not valid")
    }
}
