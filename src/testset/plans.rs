//! From a problem's plans and its manifest to the tests that should be there, and their inputs.

use std::collections::BTreeSet;

use crate::engine::Session;
use crate::engine::inputs::{Inputs, spec_fault};
use crate::judge::Generator;
use crate::layout::SETTINGS_FILE;
use crate::problem::{Plan, PlanSource, Problem};
use crate::report::{Code, Finding};
use crate::spec::{self, Spec, derive_seed};
use crate::testset::manifest::{Manifest, split_name, test_name};

/// A plan that is ready to make inputs.
pub struct Maker<'a> {
    pub name: String,
    pub count: u64,
    source: Source<'a>,
}

enum Source<'a> {
    Spec(&'a Spec, spec::GenParams),
    Program(Box<Generator>, Vec<String>),
}

/// One test to make.
pub struct Target<'a> {
    pub maker: &'a Maker<'a>,
    pub index: u64,
    pub name: String,
    pub seed: u64,
}

/// The problem's own plans, or else its spec's.
pub fn makers<'a>(
    session: &Session<'_>,
    problem: &Problem,
    inputs: &'a Inputs<'_>,
) -> Result<Vec<Maker<'a>>, Finding> {
    if !problem.authoring.plans.is_empty() {
        return problem
            .authoring
            .plans
            .iter()
            .map(|plan| maker(session, problem, inputs, plan))
            .collect();
    }
    let usual = |spec: &'a Spec| {
        spec.default_plans().into_iter().map(move |(name, count, source)| Maker {
            name: name.to_owned(),
            count,
            source: Source::Spec(spec, source),
        })
    };
    Ok(inputs.spec().into_iter().flat_map(usual).collect())
}

fn maker<'a>(
    session: &Session<'_>,
    problem: &Problem,
    inputs: &'a Inputs<'_>,
    plan: &Plan,
) -> Result<Maker<'a>, Finding> {
    let fault = |code, what: String| {
        let finding =
            Finding::error(code, format!("plan `{}`: {what}", plan.name)).on_line(plan.line);
        problem.about(&problem.place.folder.join(SETTINGS_FILE), finding)
    };
    let source = match &plan.source {
        PlanSource::Spec { set, shape } => {
            let spec = inputs.spec().ok_or_else(|| {
                fault(
                    Code::InvalidSetting,
                    "there is no input.spec; write one, or give the plan a `program`".to_owned(),
                )
            })?;
            Source::Spec(
                spec,
                spec.plan(set, shape.as_deref())
                    .map_err(|error| fault(Code::InvalidSetting, error.to_string()))?,
            )
        }
        PlanSource::Program { source, arguments } => {
            let generator = Generator::build(problem, &session.builder, source)
                .map_err(|error| fault(Code::ToolFailed, error.to_string()))?;
            Source::Program(Box::new(generator), arguments.clone())
        }
    };
    Ok(Maker { name: plan.name.clone(), count: plan.count, source })
}

/// Whether a change to the plans has left no place for a recorded test. A test beyond its plan's
/// count came from `--count`, and stays until that count is changed.
pub fn is_stale(name: &str, makers: &[Maker<'_>], manifest: &Manifest) -> bool {
    let Some((plan, index)) = split_name(name) else { return false };
    makers
        .iter()
        .find(|maker| maker.name == plan)
        .is_none_or(|maker| index >= maker.count && manifest.counts.get(plan) != Some(&maker.count))
}

/// `count` is for each of the problem's own plans, or for all of the default ones together.
pub fn targets<'a>(
    problem: &Problem,
    makers: &'a [Maker<'a>],
    manifest: &Manifest,
    seed: Option<u64>,
    count: Option<u64>,
) -> Vec<Target<'a>> {
    let mut wanted: BTreeSet<(usize, u64)> = BTreeSet::new();
    let all = |count: Option<u64>| {
        makers.iter().enumerate().flat_map(move |(plan, maker)| {
            (0..count.unwrap_or(maker.count)).map(move |index| (plan, index))
        })
    };
    match count {
        Some(total) if problem.authoring.plans.is_empty() => {
            let mut usual: Vec<(usize, u64)> = all(None).collect();
            usual.sort_by_key(|(plan, index)| (*index, *plan));
            let random = makers.iter().position(|maker| maker.name == "random").unwrap_or(0);
            wanted.extend(
                usual
                    .into_iter()
                    .chain((makers[random].count..).map(|index| (random, index)))
                    .take(total as usize),
            );
        }
        Some(_) => wanted.extend(all(count)),
        None => {
            let recorded = manifest
                .tests
                .keys()
                .filter(|name| !is_stale(name, makers, manifest))
                .filter_map(|name| split_name(name));
            wanted.extend(all(None).chain(recorded.filter_map(|(plan, index)| {
                Some((makers.iter().position(|maker| maker.name == plan)?, index))
            })));
        }
    }
    let target = |(plan, index): (usize, u64)| {
        let name = test_name(&makers[plan].name, index);
        let seed =
            seed.or(manifest.tests.get(&name).map(|record| record.seed)).unwrap_or(manifest.seed);
        Target { maker: &makers[plan], index, name, seed }
    };
    wanted.into_iter().map(target).collect()
}

impl Target<'_> {
    pub fn input(&self, session: &Session<'_>, problem: &Problem) -> Result<Vec<u8>, Finding> {
        let plan = &self.maker.name;
        match &self.maker.source {
            Source::Spec(spec, source) => {
                spec.generate(source, self.seed, plan, self.index).map_err(|error| {
                    let fault = spec_fault(error);
                    let fault = Finding {
                        message: format!("{} (in plan `{plan}`)", fault.message),
                        ..fault
                    };
                    problem.about(
                        problem.authoring.spec.as_deref().unwrap_or(&problem.place.folder),
                        fault,
                    )
                })
            }
            Source::Program(generator, arguments) => {
                let (seed, number) = (
                    derive_seed(self.seed, plan, self.index).to_string(),
                    (self.index + 1).to_string(),
                );
                let arguments: Vec<String> = arguments
                    .iter()
                    .map(|word| word.replace("{seed}", &seed).replace("{index}", &number))
                    .collect();
                generator
                    .generate(&session.executor, &arguments)
                    .map_err(|error| Finding::error(Code::ToolFailed, error.to_string()))
            }
        }
    }
}
