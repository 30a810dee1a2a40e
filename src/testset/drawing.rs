//! Drawing the input of a planned test. An input that is not valid is drawn again, so the same
//! seed, plan and validators always give the same bytes.

use super::maker::{Unusable, tool_fault};
use super::manifest::{Record, digest_of, files_of};
use super::plans::{Recipe, Source};
use super::targets::Target;
use crate::engine::Session;
use crate::engine::inputs::spec_fault;
use crate::judge::Data;
use crate::problem::Problem;
use crate::report::{Code, Finding};
use crate::spec::{SpecError, derive_seed};
use crate::text::wording::reason;

/// Drawing ends after this many inputs, or this many bytes in all.
const MOST_DRAWS: u64 = 32;
const MOST_BYTES: usize = 64 << 20;

pub struct Drawn {
    pub input: Vec<u8>,
    /// Set if the generator gives other bytes each time. The input is then the stored one, if any.
    pub varies: Option<Finding>,
}

impl Target<'_> {
    /// Draws inputs until `validate` accepts one. Returns the first objection if it accepts none.
    pub fn draw(
        &self,
        session: &Session<'_>,
        problem: &Problem,
        validate: impl Fn(&[u8]) -> Result<(), Unusable>,
    ) -> Result<Drawn, Unusable> {
        let mut input = self.input(session, problem, 0).map_err(Unusable::Tool)?;
        let first_objection = match validate(&input) {
            Ok(()) => return self.repeatable(session, problem, input, 0),
            Err(Unusable::Invalid(objection)) => objection,
            Err(fault) => return Err(fault),
        };
        let mut bytes = input.len();
        let takes_seed = match &self.plan.source {
            Source::Program(_, call) => call.takes_seed(),
            Source::Spec(..) | Source::Default(..) | Source::Stored(_) => true,
        };
        for draw in 1..if takes_seed { MOST_DRAWS } else { 1 } {
            let next = self.input(session, problem, draw).map_err(Unusable::Tool)?;
            if next != input {
                input = next;
                match validate(&input) {
                    Ok(()) => return self.repeatable(session, problem, input, draw),
                    Err(Unusable::Invalid(_)) => {}
                    Err(fault) => return Err(fault),
                }
            }
            bytes += input.len();
            if bytes > MOST_BYTES {
                break;
            }
        }
        Err(Unusable::Invalid(first_objection))
    }

    /// Runs a generator again for a plan's first test, and for any test that it would replace.
    fn repeatable(
        &self,
        session: &Session<'_>,
        problem: &Problem,
        input: Vec<u8>,
        draw: u64,
    ) -> Result<Drawn, Unusable> {
        let Source::Program(_, call) = &self.plan.source else {
            return Ok(Drawn { input, varies: None });
        };
        let record = self.record.filter(|record| record.seed == self.seed);
        let data = Data::from_bytes(input);
        let is_new = match record {
            Some(record) => data.digest().ok().as_ref() != Some(&record.input),
            None => self.index == 0,
        };
        if !is_new || self.input(session, problem, draw).map_err(Unusable::Tool)? == data.head {
            return Ok(Drawn { input: data.head, varies: None });
        }
        let message = "gives other bytes for the same seed, so its tests cannot be made again";
        let finding = Finding::warning(Code::Nondeterministic, message)
            .hint("seed it from its arguments; until then its stored tests are kept");
        let varies =
            Some(problem.about(call.source.path().unwrap_or(&problem.place.folder), finding));
        let stored = record.and_then(|record| self.stored_input(problem, record).ok());
        Ok(Drawn { input: stored.unwrap_or(data.head), varies })
    }

    fn input(
        &self,
        session: &Session<'_>,
        problem: &Problem,
        draw: u64,
    ) -> Result<Vec<u8>, Finding> {
        let plan = &self.plan.name;
        let seed = if draw == 0 { self.seed } else { derive_seed(self.seed, "redraw", draw) };
        let unmade = |error: SpecError| {
            let fault = spec_fault(error);
            let message = format!("{} (in plan `{plan}`)", fault.message);
            let path = problem.authoring.spec.as_ref().unwrap_or(&problem.place.folder);
            problem.about(path, Finding { message, ..fault })
        };
        let make = |Recipe { spec, params }: &Recipe| {
            spec.generate(params, seed, plan, self.index).map_err(unmade)
        };
        match &self.plan.source {
            Source::Spec(of_problem, of_group) => {
                let input = make(of_problem)?;
                let is_misfit = |group: &&Recipe| group.spec.validate(&input).is_err();
                let fitted = of_group.as_ref().filter(is_misfit).and_then(|group| make(group).ok());
                Ok(fitted.unwrap_or(input))
            }
            Source::Default(tests, own_seed, more) => match tests.get(self.index as usize) {
                Some(test) => {
                    test.input(&more.spec, if draw == 0 { *own_seed } else { seed }).map_err(unmade)
                }
                None => make(more),
            },
            Source::Stored(more) => {
                self.record.map_or_else(|| make(more), |record| self.stored_input(problem, record))
            }
            Source::Program(generator, call) => {
                let arguments = call.arguments_for(derive_seed(seed, plan, self.index), self.index);
                generator
                    .generate(&session.executor, &arguments)
                    .map_err(|error| tool_fault(&error))
            }
        }
    }

    fn stored_input(&self, problem: &Problem, record: &Record) -> Result<Vec<u8>, Finding> {
        let [path, _] = files_of(problem, &self.name);
        let fault = match digest_of(&path) {
            None => Finding::error(
                Code::StaleGenerated,
                "is missing, and an older generator made it",
            )
            .hint("restore it, or have new default tests with `gradebench generate --upgrade`"),
            Some(digest) if digest != record.input => {
                Finding::warning(Code::StaleGenerated, "was edited by hand, and is left alone")
                    .hint("move it out of the plan's folder")
            }
            Some(_) => match std::fs::read(&path) {
                Ok(input) => return Ok(input),
                Err(error) => Finding::error(Code::UnreadableFile, reason(&error)),
            },
        };
        Err(problem.about(&path, fault))
    }
}
