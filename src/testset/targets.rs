//! From the makers and the manifest to the tests that should be there, and their inputs.

use std::collections::BTreeSet;

use super::manifest::{Manifest, Record, digest_of, files_of, split_name, test_name};
use super::plans::{Maker, Recipe, Source};
use crate::engine::Session;
use crate::engine::inputs::spec_fault;
use crate::problem::Problem;
use crate::report::{Code, Finding};
use crate::spec::derive_seed;
use crate::text::wording::reason;

/// One test to make.
pub struct Target<'a> {
    pub maker: &'a Maker,
    pub index: u64,
    pub name: String,
    pub seed: u64,
    record: Option<&'a Record>,
}

/// Whether a change to the plans has left no place for a recorded test. A test beyond its plan's
/// count came from `--count`, and stays until that count is changed.
pub fn is_stale(name: &str, makers: &[Maker], manifest: &Manifest) -> bool {
    let Some((plan, index)) = split_name(name) else { return false };
    makers
        .iter()
        .find(|maker| maker.name == plan)
        .is_none_or(|maker| index >= maker.count && manifest.counts.get(plan) != Some(&maker.count))
}

/// `count` is for each of the problem's own plans; with none, for all the default ones together.
pub fn list<'a>(
    makers: &'a [Maker],
    manifest: &'a Manifest,
    seed: Option<u64>,
    count: Option<u64>,
) -> Vec<Target<'a>> {
    let planned = |(plan, maker): (usize, &Maker)| {
        let own = if maker.is_stated() { count.unwrap_or(maker.count) } else { maker.count };
        (0..own).map(move |index| (plan, index))
    };
    let mut planned: Vec<(usize, u64)> = makers.iter().enumerate().flat_map(planned).collect();
    if let Some(total) = count.filter(|_| !makers.iter().any(Maker::is_stated)) {
        planned.sort_by_key(|(plan, index)| (*index, *plan));
        let is_random = |maker: &Maker| maker.name.rsplit('/').next() == Some("random");
        if let Some(random) = makers.iter().rposition(is_random) {
            planned.extend((makers[random].count..total).map(|index| (random, index)));
        }
        planned.truncate(total as usize);
    }
    let recorded = manifest.tests.keys().filter(|name| !is_stale(name, makers, manifest));
    let recorded = recorded.filter_map(|name| {
        let (plan, index) = split_name(name)?;
        let plan = makers.iter().position(|maker| maker.name == plan)?;
        (count.is_none() || !makers[plan].is_stated()).then_some((plan, index))
    });
    let target = |(plan, index): (usize, u64)| {
        let (maker, name) = (&makers[plan], test_name(&makers[plan].name, index));
        let record = manifest.tests.get(&name);
        let seed = seed.or(record.map(|record| record.seed)).unwrap_or(manifest.seed);
        let was_never_made = maker.is_kept() && record.is_none() && index < maker.count;
        (!was_never_made).then_some(Target { maker, index, name, seed, record })
    };
    let wanted: BTreeSet<(usize, u64)> = planned.into_iter().chain(recorded).collect();
    wanted.into_iter().filter_map(target).collect()
}

impl Target<'_> {
    pub fn input(&self, session: &Session<'_>, problem: &Problem) -> Result<Vec<u8>, Finding> {
        let plan = &self.maker.name;
        let make = |Recipe { spec, params }: &Recipe| {
            spec.generate(params, self.seed, plan, self.index).map_err(|error| {
                let fault = spec_fault(error);
                let message = format!("{} (in plan `{plan}`)", fault.message);
                let path = problem.authoring.spec.as_ref().unwrap_or(&problem.place.folder);
                problem.about(path, Finding { message, ..fault })
            })
        };
        match &self.maker.source {
            Source::Spec(own, of_group) => {
                let input = make(own)?;
                let is_misfit = |group: &&Recipe| group.spec.validate(&input).is_err();
                let fitted = of_group.as_ref().filter(is_misfit).and_then(|group| make(group).ok());
                Ok(fitted.unwrap_or(input))
            }
            Source::Default(inputs, more) => {
                inputs.get(self.index as usize).cloned().map_or_else(|| make(more), Ok)
            }
            Source::Kept(more) => {
                self.record.map_or_else(|| make(more), |record| self.kept_input(problem, record))
            }
            Source::Program(generator, arguments) => {
                let seed = derive_seed(self.seed, plan, self.index).to_string();
                let number = (self.index + 1).to_string();
                let fill =
                    |word: &String| word.replace("{seed}", &seed).replace("{index}", &number);
                generator
                    .generate(&session.executor, &arguments.iter().map(fill).collect::<Vec<_>>())
                    .map_err(|error| Finding::error(Code::ToolFailed, error.to_string()))
            }
        }
    }

    fn kept_input(&self, problem: &Problem, record: &Record) -> Result<Vec<u8>, Finding> {
        let [path, _] = files_of(problem, &self.name);
        let fault = match digest_of(&path) {
            None => Finding::error(Code::StaleGenerated, "is missing, and generator 1 made it")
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
