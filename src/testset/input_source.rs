//! Where a search's inputs come from: a spec or generators. Small inputs can also be varied.

use super::maker::tool_fault;
use super::{constants, inferred};
use crate::engine::Session;
use crate::engine::inputs::{Inputs, spec_fault};
use crate::judge::Generator;
use crate::problem::{GeneratorPlan, Problem, TestCase};
use crate::program::Program;
use crate::report::{Code, Finding, InputsFrom};
use crate::spec::{self, Constants, Ranges, Spec, derive_seed};
use crate::text::text_file::read_bounded;
use crate::units::limits::ByteSize;

/// Only so small an input is varied token by token.
pub const LARGEST_SMALL: usize = 2048;

pub struct InputSource<'a> {
    pub from: InputsFrom,
    /// Inputs are shrunk and varied by it, and made from it if there are no generators.
    pub spec: Option<Spec>,
    pub seed: u64,
    /// They are planted in the inputs that are varied.
    pub constants: Constants,
    session: &'a Session<'a>,
    problem: &'a Problem,
    generators: Vec<(Generator, GeneratorPlan)>,
}

impl<'a> InputSource<'a> {
    pub fn of_spec(session: &'a Session<'a>, problem: &'a Problem, spec: Spec, seed: u64) -> Self {
        let (from, constants) = (InputsFrom::Spec, Constants::default());
        Self { from, spec: Some(spec), seed, constants, session, problem, generators: Vec::new() }
    }

    /// Builds the generators. There must be a spec or a generator.
    pub fn new(
        session: &'a Session<'a>,
        problem: &'a Problem,
        spec: Option<Spec>,
        generators: Vec<GeneratorPlan>,
        seed: u64,
    ) -> Result<Self, Finding> {
        let build = |plan: GeneratorPlan| {
            let built = Generator::build(problem, &session.builder, &plan.source);
            let unbuilt = |error: String| Finding::error(Code::ToolFailed, error);
            Ok((built.map_err(|error| unbuilt(error.to_string()).in_problem(&problem.name))?, plan))
        };
        let generators: Vec<_> =
            generators.into_iter().map(build).collect::<Result<_, Finding>>()?;
        let from = if generators.is_empty() { InputsFrom::Spec } else { InputsFrom::Generator };
        Ok(Self { from, spec, seed, constants: Constants::default(), session, problem, generators })
    }

    /// Takes the problem's spec, else its generators, else a spec that is inferred from its tests.
    pub fn of_problem(
        session: &'a Session<'a>,
        problem: &'a Problem,
        inputs: &Inputs<'_>,
        seed: u64,
        findings: &mut Vec<Finding>,
    ) -> Result<Self, Finding> {
        if let Some(spec) = inputs.spec() {
            return Ok(Self::of_spec(session, problem, spec.clone(), seed));
        }
        let generators = problem.authoring.seeded_generators();
        let infer = || inferred::infer(problem, Ranges::Observed);
        if generators.is_empty() {
            let inferred = infer()?;
            findings.extend(inferred.findings);
            let source = Self::of_spec(session, problem, inferred.inferred.spec, seed);
            return Ok(Self { from: InputsFrom::Inferred, ..source });
        }
        // A generator's input may be changed only if the validators can check the result.
        let inferred = if inputs.runs_every_validator() { infer().ok() } else { None };
        Self::new(session, problem, inferred.map(|found| found.inferred.spec), generators, seed)
    }

    pub fn with_constants_of<'p>(self, programs: impl IntoIterator<Item = &'p Program>) -> Self {
        Self { constants: constants::of(programs), ..self }
    }

    /// True if something that a person wrote says that each input is valid.
    pub fn is_vouched_for(&self, inputs: &Inputs<'_>) -> bool {
        self.from != InputsFrom::Inferred || inputs.runs_every_validator()
    }

    /// Makes the input with this number. The same seed and number always give the same input.
    pub fn make(&self, number: u64) -> Result<Vec<u8>, Finding> {
        if let Some(spec) = self.spec_to_make_from() {
            let path = self.problem.authoring.spec.as_ref().unwrap_or(&self.problem.place.folder);
            let input = spec.corner(self.seed, number);
            return input.map_err(|error| self.problem.about(path, spec_fault(error)));
        }
        // The seed alone chooses the generator and the index, so that the seed replays the input.
        let (seed, generators) = (self.seed_of(number), self.generators.len() as u64);
        let (generator, plan) = &self.generators[(seed % generators) as usize];
        let arguments = plan.arguments_for(seed, seed / generators % plan.count.max(1));
        generator.generate(&self.session.executor, &arguments).map_err(|error| tool_fault(&error))
    }

    /// Returns the `--seed` with which a search finds the input with this number again.
    pub fn seed_of(&self, number: u64) -> u64 {
        if self.generators.is_empty() { self.seed } else { self.seed.wrapping_add(number) }
    }

    /// True if the input with this number is meant to have any size up to the greatest.
    pub fn may_be_large(&self, number: u64) -> bool {
        self.generators.is_empty() && spec::is_large(number)
    }

    pub fn spec_to_make_from(&self) -> Option<&Spec> {
        self.spec.as_ref().filter(|_| self.generators.is_empty())
    }

    /// Changes `input` a little. Returns `None` if no change fits the spec.
    pub fn vary(&self, input: &[u8], number: u64) -> Option<Vec<u8>> {
        self.spec.as_ref()?.vary(input, &self.constants, derive_seed(self.seed, "vary", number))
    }
}

/// Reads those of `tests` whose inputs are small enough to vary.
pub fn small_inputs<'t>(tests: impl IntoIterator<Item = &'t TestCase>) -> Vec<Vec<u8>> {
    let read = |test: &TestCase| read_bounded(&test.input, ByteSize(LARGEST_SMALL as u64)).ok();
    tests.into_iter().filter(|test| test.is_selected).filter_map(read).collect()
}
