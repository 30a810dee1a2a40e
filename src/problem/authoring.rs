//! What a problem says about making and checking its own tests. Only `generate`, `verify` and
//! `stress` act on it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{TestGlob, TestRules};
use crate::config::Protocol;
use crate::program::ProgramSource;
use crate::report::Code;

#[derive(Clone, Debug, Default)]
pub struct Authoring {
    pub spec: Option<PathBuf>,
    pub validators: Vec<Validator>,
    /// Scripts for interpreters that gradebench does not have.
    pub unrun_validators: Vec<PathBuf>,
    pub plans: Vec<Plan>,
    pub probes: Vec<Probe>,
    /// A generator of the package's own for `stress`, and arguments that hold `{seed}`.
    pub seeded: Option<(ProgramSource, Vec<String>)>,
    /// The file that lists the tests, if one that it does not list would never be run.
    pub test_list: Option<PathBuf>,
    /// Where new tests go, and their answers' extension.
    pub home: PathBuf,
    pub answer_extension: &'static str,
    /// What applies to a new test while there is no other to take after.
    pub test_rules: Arc<TestRules>,
    pub groups: Vec<GroupRules>,
    /// Whether `generate` makes the default tests, outside any group's folder.
    pub has_default_tests: bool,
    /// The findings that `verify` shows as notes.
    pub allowed: Vec<Code>,
}

/// What a `[[group]]` asks of its inputs.
#[derive(Clone, Debug)]
pub struct GroupRules {
    pub name: String,
    pub globs: Vec<TestGlob>,
    pub validator_arguments: Option<Vec<String>>,
    pub spec: Option<PathBuf>,
    pub condition: Option<Condition>,
    /// It is the one group that states no bounds, and so has only the problem's.
    pub takes_any_input: bool,
    /// Whether `generate` makes default tests in the folder with its name.
    pub has_default_tests: bool,
}

/// A group's `where`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Condition {
    /// In `problem.toml`.
    pub line: Option<u64>,
    pub group: String,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Validator {
    pub source: ProgramSource,
    /// `None` if neither its source nor a setting says.
    pub protocol: Option<Protocol>,
}

/// What a test's input must meet besides the problem's spec.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputRules {
    /// For each validator by its stem, or under the empty name for any other.
    pub arguments: BTreeMap<String, Vec<String>>,
    /// The groups that hold the test, each with its own arguments if it has any.
    pub groups: Vec<(String, Option<Vec<String>>)>,
    pub specs: Vec<PathBuf>,
    pub conditions: Vec<Condition>,
    /// A folder to copy into a validator's working folder.
    pub files: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub name: String,
    pub count: u64,
    /// Its line in `problem.toml`.
    pub line: Option<u64>,
    pub source: PlanSource,
}

#[derive(Clone, Debug)]
pub enum PlanSource {
    Spec {
        set: BTreeMap<String, String>,
        shape: Option<String>,
    },
    /// The arguments may hold `{seed}` and `{index}`.
    Program {
        source: ProgramSource,
        arguments: Vec<String>,
    },
}

/// A case that tests a validator or the checker. Its files share a stem with `input`.
#[derive(Clone, Debug)]
pub struct Probe {
    pub kind: ProbeKind,
    pub input: PathBuf,
    pub input_rules: InputRules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProbeKind {
    InvalidInput,
    InvalidOutput,
    ValidOutput,
}

impl GroupRules {
    pub fn holds(&self, test_name: &str) -> bool {
        self.globs.iter().any(|glob| glob.matches(test_name))
    }

    pub fn has_bounds(&self) -> bool {
        self.condition.is_some() || self.spec.is_some() || self.validator_arguments.is_some()
    }

    /// Adds the group's rules to those of one of its tests.
    pub fn join(&self, rules: &mut InputRules) {
        rules.groups.push((self.name.clone(), self.validator_arguments.clone()));
        rules.specs.extend(self.spec.clone());
        rules.conditions.extend(self.condition.clone());
    }
}

impl Authoring {
    /// The generators that make another input for each seed, with their arguments.
    pub fn seeded_generators(&self) -> Vec<(ProgramSource, Vec<String>)> {
        let planned = self.plans.iter().filter_map(|plan| match &plan.source {
            PlanSource::Program { source, arguments } => Some((source.clone(), arguments.clone())),
            PlanSource::Spec { .. } => None,
        });
        let is_seeded = |(_, arguments): &(_, Vec<String>)| {
            arguments.iter().any(|word| word.contains("{seed}"))
        };
        planned.filter(is_seeded).chain(self.seeded.clone()).collect()
    }

    /// What the groups would ask of a new test with this name.
    pub fn input_rules_for(&self, test_name: &str) -> InputRules {
        let mut rules = InputRules::default();
        let holders = self.groups.iter().filter(|group| group.holds(test_name));
        holders.for_each(|group| group.join(&mut rules));
        rules
    }

    pub fn programs(&self) -> impl Iterator<Item = &ProgramSource> {
        let generators = self.plans.iter().filter_map(|plan| match &plan.source {
            PlanSource::Program { source, .. } => Some(source),
            PlanSource::Spec { .. } => None,
        });
        self.validators.iter().map(|validator| &validator.source).chain(generators)
    }
}
