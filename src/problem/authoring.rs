//! What a problem says about making and checking its own tests. Only `generate`, `verify` and
//! `stress` act on it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{TestGlob, TestRules};
use crate::config::NamePattern;
use crate::config::Protocol;
use crate::program::ProgramSource;
use crate::report::Code;

/// The name of the language that runs `.ctd` files.
const CHECKTESTDATA: &str = "checktestdata";

#[derive(Clone, Debug, Default)]
pub struct Authoring {
    pub spec: Option<PathBuf>,
    pub validators: Vec<Validator>,
    /// Validators that are no programs, such as `.ctd` and `.viva` files.
    pub validator_scripts: Vec<PathBuf>,
    pub plans: Vec<Plan>,
    pub probes: Vec<Probe>,
    /// A generator of the package's own that a search can call with any seed.
    pub seeded: Option<GeneratorPlan>,
    /// The file that lists the tests, if one that it does not list would never be run.
    pub test_list: Option<PathBuf>,
    /// Where new tests go, and their answers' extension.
    pub home: PathBuf,
    pub answer_extension: &'static str,
    /// The user's own names for inputs and for answers.
    pub name_patterns: Option<[NamePattern; 2]>,
    /// What a test gets by lying in or below each folder. Only Kattis packages have these.
    pub folder_rules: BTreeMap<PathBuf, NewTestRules>,
    pub groups: Vec<GroupRules>,
    /// Whether `generate` makes the default tests, outside any group's folder.
    pub has_default_tests: bool,
    /// The findings that `verify` shows as notes.
    pub allowed: Vec<Code>,
}

impl Authoring {
    /// Returns the input and the answer of a new test, named so that they are found again.
    pub fn files_of(&self, folder: &Path, name: &str) -> [PathBuf; 2] {
        let Some(patterns) = &self.name_patterns else {
            return ["in", self.answer_extension]
                .map(|ending| folder.join(format!("{name}.{ending}")));
        };
        let (above, own) = name.rsplit_once('/').unwrap_or(("", name));
        let path = |NamePattern { before, after }: &NamePattern| {
            folder.join(above).join(format!("{before}{own}{after}"))
        };
        patterns.each_ref().map(path)
    }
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
    /// Where a package lists them, every call that is made: a validator's name, and its arguments.
    pub calls: Option<Vec<(String, Vec<String>)>>,
}

impl InputRules {
    /// As an argument of a validator, this names a copy of the input.
    pub const INPUT_FILE: &str = "tm_validation_file";
}

/// How a new test is run and how its input is validated.
#[derive(Clone, Debug, Default)]
pub struct NewTestRules {
    pub run: Arc<TestRules>,
    pub input: InputRules,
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
    Spec { set: BTreeMap<String, String>, shape: Option<String> },
    Program(GeneratorPlan),
}

/// How to call a generator.
#[derive(Clone, Debug)]
pub struct GeneratorPlan {
    pub source: ProgramSource,
    /// They may hold `{seed}` and `{index}`.
    pub arguments: Vec<String>,
    /// The greatest `{index}` that the generator is known to take.
    pub count: u64,
}

impl GeneratorPlan {
    /// Makes the plan for a generator whose one argument is the seed.
    pub fn seeded(source: ProgramSource) -> Self {
        Self { source, arguments: vec!["{seed}".to_owned()], count: 1 }
    }

    pub fn takes_seed(&self) -> bool {
        self.arguments.iter().any(|word| word.contains("{seed}"))
    }

    /// Fills in the arguments. `index` counts from 0, and `{index}` from 1.
    pub fn arguments_for(&self, seed: u64, index: u64) -> Vec<String> {
        let (seed, number) = (seed.to_string(), (index + 1).to_string());
        let fill = |word: &String| word.replace("{seed}", &seed).replace("{index}", &number);
        self.arguments.iter().map(fill).collect()
    }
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

impl Validator {
    /// Makes the validator that has `checktestdata` run a `.ctd` file.
    pub fn checktestdata(script: ProgramSource) -> Self {
        let source = ProgramSource { language: Some(CHECKTESTDATA.to_owned()), ..script };
        Self { source, protocol: None }
    }

    pub fn is_checktestdata(&self) -> bool {
        self.source.language.as_deref() == Some(CHECKTESTDATA)
    }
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
    /// Lists the generators that make another input for each seed.
    pub fn seeded_generators(&self) -> Vec<GeneratorPlan> {
        let planned = self.plans.iter().filter_map(|plan| match &plan.source {
            PlanSource::Program(generator) => Some(generator),
            PlanSource::Spec { .. } => None,
        });
        planned.filter(|generator| generator.takes_seed()).chain(&self.seeded).cloned().collect()
    }

    pub fn programs(&self) -> impl Iterator<Item = &ProgramSource> {
        let generators = self.plans.iter().filter_map(|plan| match &plan.source {
            PlanSource::Program(generator) => Some(&generator.source),
            PlanSource::Spec { .. } => None,
        });
        self.validators.iter().map(|validator| &validator.source).chain(generators)
    }
}
