//! Where new inputs come from: the spec, else the problem's generators, else a spec that is
//! inferred from the tests. Small inputs are also varied, a token at a time.

use crate::engine::Session;
use crate::engine::inputs::{Inputs, spec_fault};
use crate::judge::Generator;
use crate::problem::{InputRules, Problem};
use crate::report::{Code, Finding, InputsFrom};
use crate::spec::{Ranges, Spec, derive_seed};
use crate::testset::inferred;

pub struct InputSource<'a> {
    pub problem: &'a Problem,
    pub from: InputsFrom,
    /// What inputs are shrunk and varied by. With generators there is one only if a validator can
    /// vouch for the outcome.
    pub spec: Option<Spec>,
    session: &'a Session<'a>,
    inputs: &'a Inputs<'a>,
    generators: Vec<(Generator, Vec<String>)>,
    rules: InputRules,
    seed: u64,
}

impl<'a> InputSource<'a> {
    pub fn new(
        session: &'a Session<'a>,
        problem: &'a Problem,
        inputs: &'a Inputs<'a>,
        seed: u64,
        findings: &mut Vec<Finding>,
    ) -> Result<Self, Vec<Finding>> {
        if !inputs.faults.is_empty() {
            return Err(inputs.faults.clone());
        }
        let calls =
            inputs.spec().map_or_else(|| problem.authoring.seeded_generators(), |_| Vec::new());
        let build = |(source, arguments)| match Generator::build(problem, &session.builder, &source)
        {
            Ok(generator) => Ok((generator, arguments)),
            Err(error) => Err(vec![
                Finding::error(Code::ToolFailed, error.to_string()).in_problem(&problem.name),
            ]),
        };
        let generators: Vec<_> = calls.into_iter().map(build).collect::<Result<_, _>>()?;
        let infer = || inferred::infer(problem, Ranges::Observed);
        let (from, spec) = match inputs.spec() {
            Some(spec) => (InputsFrom::Spec, Some(spec.clone())),
            None if generators.is_empty() => {
                let inferred = infer().map_err(|finding| vec![finding])?;
                findings.extend(inferred.findings);
                (InputsFrom::Inferred, Some(inferred.inferred.spec))
            }
            None if inputs.has_validators() => {
                (InputsFrom::Generator, infer().ok().map(|own| own.inferred.spec))
            }
            None => (InputsFrom::Generator, None),
        };
        // The last test's group is the one least likely to narrow what the validators take.
        let last = problem.tests.iter().rfind(|test| !test.is_sample);
        let arguments = last.map(|test| test.input_rules.arguments.clone()).unwrap_or_default();
        let rules = InputRules { arguments, ..InputRules::default() };
        Ok(Self { problem, from, spec, session, inputs, generators, rules, seed })
    }

    /// Whether something that a person wrote stands for each input being valid.
    pub fn is_vouched(&self) -> bool {
        self.from != InputsFrom::Inferred || self.inputs.has_validators()
    }

    /// The inputs to try before any others: the tests that `generate` would write.
    pub fn opening(&self) -> Vec<Vec<u8>> {
        let spec = self.spec.as_ref().filter(|_| self.generators.is_empty());
        let seed = derive_seed(self.seed, "opening", 0);
        let tests = self.session.in_parallel(|| spec?.default_tests(seed).ok());
        tests.into_iter().flat_map(|set| set.tests).map(|(_, input)| input).collect()
    }

    pub fn make(&self, number: u64) -> Result<Vec<u8>, Finding> {
        if let Some(spec) = self.spec.as_ref().filter(|_| self.generators.is_empty()) {
            return spec.corner(self.seed, number).map_err(spec_fault);
        }
        let (generator, arguments) = &self.generators[number as usize % self.generators.len()];
        let seed = derive_seed(self.seed, "strengthen", number).to_string();
        let fill = |word: &String| word.replace("{seed}", &seed).replace("{index}", &seed);
        let made = generator
            .generate(&self.session.executor, &arguments.iter().map(fill).collect::<Vec<_>>());
        made.map_err(|error| Finding::error(Code::ToolFailed, error.to_string()))
    }

    /// `input` with one token changed, if that leaves it in the spec.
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

    /// What the problem's spec or one of its validators has against `input`.
    pub fn objection(&self, input: &[u8]) -> Option<Finding> {
        self.inputs.validate(input, &self.rules).findings.into_iter().next()
    }
}
