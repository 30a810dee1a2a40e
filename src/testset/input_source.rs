//! Where a search's inputs come from: a spec or generators. Small inputs can also be varied, one
//! token at a time.

use super::inferred;
use super::maker::tool_fault;
use crate::engine::Session;
use crate::engine::inputs::{Inputs, spec_fault};
use crate::judge::Generator;
use crate::problem::{GeneratorPlan, Problem};
use crate::report::{Code, Finding, InputsFrom};
use crate::spec::{self, Ranges, Spec, derive_seed};

pub struct InputSource<'a> {
    pub from: InputsFrom,
    /// Inputs are shrunk and varied by it, and made from it if there are no generators.
    pub spec: Option<Spec>,
    pub seed: u64,
    session: &'a Session<'a>,
    problem: &'a Problem,
    generators: Vec<(Generator, GeneratorPlan)>,
}

impl<'a> InputSource<'a> {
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
        Ok(Self { from, spec, seed, session, problem, generators })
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
            return Self::new(session, problem, Some(spec.clone()), Vec::new(), seed);
        }
        let generators = problem.authoring.seeded_generators();
        let infer = || inferred::infer(problem, Ranges::Observed);
        if generators.is_empty() {
            let inferred = infer()?;
            findings.extend(inferred.findings);
            let source =
                Self::new(session, problem, Some(inferred.inferred.spec), generators, seed);
            return Ok(Self { from: InputsFrom::Inferred, ..source? });
        }
        // A generator's input may be changed only if the validators can check the result.
        let inferred = if inputs.runs_every_validator() { infer().ok() } else { None };
        Self::new(session, problem, inferred.map(|found| found.inferred.spec), generators, seed)
    }

    /// Makes tests like those that `generate` would write, if the inputs come from a spec.
    pub fn default_tests(&self) -> Vec<Vec<u8>> {
        let seed = derive_seed(self.seed, "opening", 0);
        let tests = self.session.in_parallel(|| self.spec_to_make_from()?.default_tests(seed).ok());
        tests.into_iter().flat_map(|set| set.tests).map(|(_, input)| input).collect()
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

    fn spec_to_make_from(&self) -> Option<&Spec> {
        self.spec.as_ref().filter(|_| self.generators.is_empty())
    }

    /// Changes one token of `input`. Returns `None` if the result does not fit the spec.
    pub fn vary(&self, input: &[u8], number: u64) -> Option<Vec<u8>> {
        let spec = self.spec.as_ref()?;
        let text = std::str::from_utf8(input).ok()?;
        let mut lines: Vec<Vec<String>> =
            text.lines().map(|line| line.split_whitespace().map(str::to_owned).collect()).collect();
        let places = lines
            .iter()
            .enumerate()
            .flat_map(|(at, line)| (0..line.len()).map(move |word| (at, word)));
        let places: Vec<(usize, usize)> = places.collect();
        let draw = |what: &str, below: usize| {
            (derive_seed(self.seed, what, number) as usize).checked_rem(below)
        };
        let (one, other) =
            (places[draw("token", places.len())?], places[draw("other", places.len())?]);
        let (own, others) = (lines[one.0][one.1].clone(), lines[other.0][other.1].clone());
        lines[one.0][one.1] = match (draw("change", 6)?, own.parse::<i64>().map(i128::from)) {
            (0, _) => others,
            (1, _) => std::mem::replace(&mut lines[other.0][other.1], own),
            (change, Ok(value)) => {
                [value + 1, value - 1, -value, value / 2][change - 2].to_string()
            }
            (_, Err(_)) => {
                let mut letters: Vec<char> = own.chars().collect();
                let at = draw("letter", letters.len())?;
                letters[at] = others.chars().nth(draw("source", others.chars().count())?)?;
                letters.into_iter().collect()
            }
        };
        let varied: String = lines.iter().map(|line| line.join(" ") + "\n").collect();
        spec.validate(varied.as_bytes()).is_ok().then(|| varied.into_bytes())
    }
}
