//! From a problem's plans, groups and spec to the plans that are ready to make inputs.

use super::manifest::Manifest;
use crate::engine::Session;
use crate::engine::inputs::{Inputs, spec_fault};
use crate::judge::Generator;
use crate::layout::SETTINGS_FILE;
use crate::problem::{
    GeneratorPlan, GroupRules, InputRules, NewTestRules, Plan, PlanSource, Problem,
};
use crate::report::{Code, Finding};
use crate::spec::{GenParams, RecipeError, Spec, SpecError};

/// A plan that is ready to make inputs.
pub struct ReadyPlan {
    pub name: String,
    pub count: u64,
    pub rules: NewTestRules,
    pub source: Source,
}

pub enum Source {
    /// The second is the spec of the plan's group, for an input of the first that does not fit it.
    Spec(Recipe, Option<Recipe>),
    Program(Box<Generator>, GeneratorPlan),
    /// Default tests, and how to make more.
    Default(Vec<DefaultTest>, Recipe),
    /// Default tests that generator 1 stored, which cannot be made again; and how to make more.
    Stored(Recipe),
}

pub struct DefaultTest {
    pub input: Vec<u8>,
    /// How to draw another of its kind, if there are others.
    pub params: Option<GenParams>,
}

#[derive(Clone)]
pub struct Recipe {
    pub spec: Spec,
    pub params: GenParams,
}

#[derive(Default)]
pub struct Plans {
    pub all: Vec<ReadyPlan>,
    /// About default tests that could not be made, or not as large as they should be.
    pub findings: Vec<Finding>,
}

/// The problem's own plans, then the default ones that it is to have.
pub fn read(
    session: &Session<'_>,
    problem: &Problem,
    inputs: &Inputs<'_>,
    manifest: &Manifest,
) -> Result<Plans, Finding> {
    let authoring = &problem.authoring;
    let stated = authoring.plans.iter().map(|plan| stated(session, problem, inputs, plan));
    let mut plans = Plans { all: stated.collect::<Result<_, _>>()?, findings: Vec::new() };
    let Some(spec) = inputs.spec() else { return Ok(plans) };
    if authoring.has_default_tests && plans.all.is_empty() && manifest.has_first_defaults() {
        let stored = |(name, count): (&String, &u64)| ReadyPlan {
            name: name.clone(),
            count: *count,
            rules: problem.rules_for_plan(name),
            source: Source::Stored(Recipe::random(spec)),
        };
        plans.all.extend(manifest.counts.iter().map(stored));
    } else if authoring.has_default_tests {
        session.in_parallel(|| plans.add_defaults(problem, spec, None, manifest.seed))?;
    }
    for group in authoring.groups.iter().filter(|group| group.has_default_tests) {
        let own = group.spec.as_ref().map_or(spec, |path| &inputs.specs[path]);
        let own = restricted(own, &problem.rules_for_plan(&format!("{}/max", group.name)).input)
            .map_err(|error| group_fault(problem, group, &error))?;
        session.in_parallel(|| plans.add_defaults(problem, &own, Some(group), manifest.seed))?;
    }
    Ok(plans)
}

impl Plans {
    /// A stated plan takes the place of a default one with its name.
    fn add_defaults(
        &mut self,
        problem: &Problem,
        spec: &Spec,
        group: Option<&GroupRules>,
        seed: u64,
    ) -> Result<(), Finding> {
        let path = group.and_then(|group| group.spec.as_ref()).or(problem.authoring.spec.as_ref());
        let located = |finding| problem.about(path.unwrap_or(&problem.place.folder), finding);
        let whose = group.map(|group| format!(" of group `{}`", group.name)).unwrap_or_default();
        let unmade = |error: SpecError| {
            let fault = spec_fault(error);
            let message = format!("{} (in the default tests{whose})", fault.message);
            located(Finding { message, ..fault })
        };
        let made = spec.default_tests(seed).map_err(unmade)?;
        self.findings.extend(made.fault.map(unmade));
        self.findings.extend(made.obstacle.map(|rule| {
            let message = format!("the largest tests{whose} came out small: {}", rule.message);
            let finding = Finding::warning(Code::BoundNotReached, message)
                .hint("say it as a range, an order or a total, or add a plan with a `program`");
            located(finding.on_line(Some(rule.line as u64)))
        }));
        let mut params = made.params.into_iter();
        for (plan, input) in made.tests {
            let input = DefaultTest { input, params: params.next() };
            let name = group.map_or(plan.to_owned(), |group| format!("{}/{plan}", group.name));
            match self.all.iter_mut().find(|ready| ready.name.eq_ignore_ascii_case(&name)) {
                Some(ReadyPlan { count, source: Source::Default(inputs, _), .. }) => {
                    inputs.push(input);
                    *count += 1;
                }
                Some(_) => {}
                None => self.all.push(ReadyPlan {
                    rules: problem.rules_for_plan(&name),
                    name,
                    count: 1,
                    source: Source::Default(vec![input], Recipe::random(spec)),
                }),
            }
        }
        Ok(())
    }
}

impl ReadyPlan {
    pub fn is_stated(&self) -> bool {
        matches!(self.source, Source::Spec(..) | Source::Program(..))
    }

    pub fn is_stored(&self) -> bool {
        matches!(self.source, Source::Stored(_))
    }
}

impl Recipe {
    fn random(spec: &Spec) -> Self {
        Self { spec: spec.clone(), params: spec.random_plan() }
    }
}

fn stated(
    session: &Session<'_>,
    problem: &Problem,
    inputs: &Inputs<'_>,
    plan: &Plan,
) -> Result<ReadyPlan, Finding> {
    let fault = |code, what: &dyn std::fmt::Display| {
        let finding = Finding::error(code, format!("plan `{}`: {what}", plan.name));
        problem.about(&problem.place.folder.join(SETTINGS_FILE), finding.on_line(plan.line))
    };
    let rules = problem.rules_for_plan(&plan.name);
    let source = match &plan.source {
        PlanSource::Spec { set, shape } => {
            let recipe = |spec: &Spec| {
                let spec = restricted(spec, &rules.input)?;
                spec.plan(set, shape.as_deref()).map(|params| Recipe { spec, params })
            };
            let lack = "there is no input.spec; write one, or give the plan a `program`";
            let spec = inputs.spec().ok_or_else(|| fault(Code::InvalidSetting, &lack))?;
            Source::Spec(
                recipe(spec).map_err(|error| fault(Code::InvalidSetting, &error))?,
                rules.input.specs.iter().find_map(|path| recipe(&inputs.specs[path]).ok()),
            )
        }
        PlanSource::Program(call) => {
            let generator = Generator::build(problem, &session.builder, &call.source)
                .map_err(|error| fault(Code::ToolFailed, &error))?;
            Source::Program(Box::new(generator), call.clone())
        }
    };
    Ok(ReadyPlan { name: plan.name.clone(), count: plan.count, rules, source })
}

fn restricted(spec: &Spec, rules: &InputRules) -> Result<Spec, RecipeError> {
    rules.conditions.iter().try_fold(spec.clone(), |spec, next| spec.restricted(&next.text))
}

fn group_fault(problem: &Problem, group: &GroupRules, error: &RecipeError) -> Finding {
    let finding = Finding::error(Code::InvalidSetting, format!("group `{}`: {error}", group.name));
    problem.about(&problem.place.folder.join(SETTINGS_FILE), finding)
}
