//! What a problem says about making and checking its own tests. Only `generate`, `verify` and
//! `stress` act on it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::TestRules;
use crate::config::Protocol;
use crate::program::ProgramSource;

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
    /// What applies to a new test in a folder of that name below `home`.
    pub rules_by_folder: BTreeMap<String, InputRules>,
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

    pub fn programs(&self) -> impl Iterator<Item = &ProgramSource> {
        let generators = self.plans.iter().filter_map(|plan| match &plan.source {
            PlanSource::Program { source, .. } => Some(source),
            PlanSource::Spec { .. } => None,
        });
        self.validators.iter().map(|validator| &validator.source).chain(generators)
    }
}
