//! From a problem's plans, groups and spec to the makers of its tests.

use super::manifest::Manifest;
use crate::engine::Session;
use crate::engine::inputs::{Inputs, spec_fault};
use crate::judge::Generator;
use crate::layout::SETTINGS_FILE;
use crate::problem::{GroupRules, InputRules, Plan, PlanSource, Problem};
use crate::report::{Code, Finding};
use crate::spec::{GenParams, RecipeError, Spec, SpecError};

/// A plan that is ready to make inputs.
pub struct Maker {
    pub name: String,
    pub count: u64,
    pub rules: InputRules,
    pub source: Source,
}

pub enum Source {
    /// The second is the spec of the plan's group, for an input of the first that does not fit it.
    Spec(Recipe, Option<Recipe>),
    Program(Box<Generator>, Vec<String>),
    /// Default tests, and how to make more.
    Default(Vec<Vec<u8>>, Recipe),
    /// Default tests of generator 1, which are known by their hashes alone; and how to make more.
    Kept(Recipe),
}

#[derive(Clone)]
pub struct Recipe {
    pub spec: Spec,
    pub params: GenParams,
}

#[derive(Default)]
pub struct Plans {
    pub makers: Vec<Maker>,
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
    let mut plans = Plans { makers: stated.collect::<Result<_, _>>()?, findings: Vec::new() };
    let Some(spec) = inputs.spec() else { return Ok(plans) };
    if authoring.has_default_tests && plans.makers.is_empty() && manifest.has_first_defaults() {
        let kept = |(name, count): (&String, &u64)| Maker {
            name: name.clone(),
            count: *count,
            rules: InputRules::default(),
            source: Source::Kept(Recipe::random(spec)),
        };
        plans.makers.extend(manifest.counts.iter().map(kept));
    } else if authoring.has_default_tests {
        session.in_parallel(|| plans.add_defaults(problem, spec, None, manifest.seed))?;
    }
    for group in authoring.groups.iter().filter(|group| group.has_default_tests) {
        let own = group.spec.as_ref().map_or(spec, |path| &inputs.specs[path]);
        let own = restricted(own, &authoring.input_rules_for(&format!("{}/max/01", group.name)))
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
        for (plan, input) in made.tests {
            let name = group.map_or(plan.to_owned(), |group| format!("{}/{plan}", group.name));
            match self.makers.iter_mut().find(|maker| maker.name.eq_ignore_ascii_case(&name)) {
                Some(Maker { count, source: Source::Default(inputs, _), .. }) => {
                    inputs.push(input);
                    *count += 1;
                }
                Some(_) => {}
                None => self.makers.push(Maker {
                    rules: problem.authoring.input_rules_for(&format!("{name}/01")),
                    name,
                    count: 1,
                    source: Source::Default(vec![input], Recipe::random(spec)),
                }),
            }
        }
        Ok(())
    }
}

impl Maker {
    pub fn is_stated(&self) -> bool {
        matches!(self.source, Source::Spec(..) | Source::Program(..))
    }

    pub fn is_kept(&self) -> bool {
        matches!(self.source, Source::Kept(_))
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
) -> Result<Maker, Finding> {
    let fault = |code, what: &dyn std::fmt::Display| {
        let finding = Finding::error(code, format!("plan `{}`: {what}", plan.name));
        problem.about(&problem.place.folder.join(SETTINGS_FILE), finding.on_line(plan.line))
    };
    let rules = problem.authoring.input_rules_for(&format!("{}/01", plan.name));
    let source = match &plan.source {
        PlanSource::Spec { set, shape } => {
            let recipe = |spec: &Spec| {
                let spec = restricted(spec, &rules)?;
                spec.plan(set, shape.as_deref()).map(|params| Recipe { spec, params })
            };
            let lack = "there is no input.spec; write one, or give the plan a `program`";
            let spec = inputs.spec().ok_or_else(|| fault(Code::InvalidSetting, &lack))?;
            Source::Spec(
                recipe(spec).map_err(|error| fault(Code::InvalidSetting, &error))?,
                rules.specs.iter().find_map(|path| recipe(&inputs.specs[path]).ok()),
            )
        }
        PlanSource::Program { source, arguments } => {
            let generator = Generator::build(problem, &session.builder, source)
                .map_err(|error| fault(Code::ToolFailed, &error))?;
            Source::Program(Box::new(generator), arguments.clone())
        }
    };
    Ok(Maker { name: plan.name.clone(), count: plan.count, rules, source })
}

fn restricted(spec: &Spec, rules: &InputRules) -> Result<Spec, RecipeError> {
    rules.conditions.iter().try_fold(spec.clone(), |spec, next| spec.restricted(&next.text))
}

fn group_fault(problem: &Problem, group: &GroupRules, error: &RecipeError) -> Finding {
    let finding = Finding::error(Code::InvalidSetting, format!("group `{}`: {error}", group.name));
    problem.about(&problem.place.folder.join(SETTINGS_FILE), finding)
}
