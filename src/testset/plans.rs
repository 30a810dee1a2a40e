//! From a problem's plans, groups and spec to the plans that are ready to make inputs.

use super::choice::{Choice, Chosen};
use super::manifest::Manifest;
use super::survey::{Allowance, Surveyor};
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
    /// Default tests, their seed, and how to make more.
    Default(Vec<Chosen>, u64, Recipe),
    /// Default tests that cannot be made again, since they are of an older generator or spec; and
    /// how to make more.
    Stored(Recipe),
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
    pub choices: Vec<Choice>,
}

/// The default tests that a problem, or one of its groups, is to have.
struct Defaults<'a> {
    problem: &'a Problem,
    group: Option<&'a GroupRules>,
    spec: Spec,
}

/// Lists the problem's own plans, then the default ones. Where the manifest has no choice of default
/// tests for the spec and the seed, `surveyor` makes one.
pub fn read(
    session: &Session<'_>,
    problem: &Problem,
    inputs: &Inputs<'_>,
    manifest: &Manifest,
    surveyor: Option<&Surveyor<'_>>,
) -> Result<Plans, Finding> {
    let authoring = &problem.authoring;
    let stated = authoring.plans.iter().map(|plan| stated(session, problem, inputs, plan));
    let mut plans = Plans { all: stated.collect::<Result<_, _>>()?, ..Plans::default() };
    let Some(spec) = inputs.spec() else { return Ok(plans) };
    if authoring.has_default_tests {
        plans.add(&Defaults { problem, group: None, spec: spec.clone() }, manifest, surveyor)?;
    }
    for group in authoring.groups.iter().filter(|group| group.has_default_tests) {
        let own = group.spec.as_ref().map_or(spec, |path| &inputs.specs[path]);
        let spec = restricted(own, &problem.rules_for_plan(&format!("{}/max", group.name)).input)
            .map_err(|error| group_fault(problem, group, &error))?;
        plans.add(&Defaults { problem, group: Some(group), spec }, manifest, surveyor)?;
    }
    Ok(plans)
}

impl Plans {
    fn add(
        &mut self,
        defaults: &Defaults<'_>,
        manifest: &Manifest,
        surveyor: Option<&Surveyor<'_>>,
    ) -> Result<(), Finding> {
        let more = || Recipe::random(&defaults.spec);
        let prefix = defaults.name_of("");
        let older = manifest.counts.iter().filter_map(|(plan, count)| {
            let name = plan.strip_prefix(&prefix).filter(|name| !name.contains('/'))?;
            manifest.older_plans.contains(plan).then_some((name, *count))
        });
        let older: Vec<(&str, u64)> = older.collect();
        if older.iter().any(|(name, _)| !self.has(&defaults.name_of(name))) {
            older.iter().for_each(|(name, count)| {
                self.push(defaults, name, *count, Source::Stored(more()))
            });
            return Ok(());
        }
        let group = defaults.group.map(|group| group.name.clone());
        let recorded = manifest.defaults.iter().find(|choice| choice.group == group);
        let is_current = |choice: &&Choice| {
            choice.spec == Some(defaults.spec.digest()) && choice.seed == manifest.seed
        };
        let choice = match (recorded.filter(is_current), surveyor) {
            (Some(choice), _) => choice.clone(),
            (None, Some(surveyor)) => {
                defaults.choose(surveyor, manifest.seed, &mut self.findings)?
            }
            (None, None) => {
                for (name, tests) in recorded.iter().flat_map(|choice| &choice.plans) {
                    self.push(defaults, name, tests.len() as u64, Source::Stored(more()));
                }
                self.findings.extend(recorded.map(|_| defaults.out_of_date()));
                return Ok(());
            }
        };
        for (name, tests) in &choice.plans {
            let source = Source::Default(tests.clone(), choice.seed, more());
            self.push(defaults, name, tests.len() as u64, source);
        }
        // The tests that `--count` adds go here.
        self.push(defaults, "random", 0, Source::Default(Vec::new(), choice.seed, more()));
        self.choices.push(choice);
        Ok(())
    }

    fn has(&self, name: &str) -> bool {
        self.all.iter().any(|ready| ready.name.eq_ignore_ascii_case(name))
    }

    /// A stated plan takes the place of a default one with its name.
    fn push(&mut self, defaults: &Defaults<'_>, plan: &str, count: u64, source: Source) {
        let name = defaults.name_of(plan);
        if !self.has(&name) {
            let rules = defaults.problem.rules_for_plan(&name);
            self.all.push(ReadyPlan { name, count, rules, source });
        }
    }
}

impl Defaults<'_> {
    fn name_of(&self, plan: &str) -> String {
        self.group.map_or(plan.to_owned(), |group| format!("{}/{plan}", group.name))
    }

    fn whose(&self) -> String {
        self.group.map(|group| format!(" of group `{}`", group.name)).unwrap_or_default()
    }

    fn about_spec(&self, finding: Finding) -> Finding {
        let Self { problem, group, .. } = self;
        let path = group.and_then(|group| group.spec.as_ref()).or(problem.authoring.spec.as_ref());
        problem.about(path.unwrap_or(&problem.place.folder), finding)
    }

    fn out_of_date(&self) -> Finding {
        let message = format!("the default tests{} were not chosen for this spec", self.whose());
        self.about_spec(
            Finding::warning(Code::StaleGenerated, message).hint("run `gradebench generate`"),
        )
    }

    fn choose(
        &self,
        surveyor: &Surveyor<'_>,
        seed: u64,
        findings: &mut Vec<Finding>,
    ) -> Result<Choice, Finding> {
        let whose = self.whose();
        let unmade = |error: SpecError| {
            let fault = spec_fault(error);
            let message = format!("{} (in the default tests{whose})", fault.message);
            self.about_spec(Finding { message, ..fault })
        };
        let allowance = match self.group {
            None => Allowance::PROBLEM,
            Some(group) if group.has_bounds() => Allowance::NARROW_GROUP,
            Some(_) => Allowance::OPEN_GROUP,
        };
        let rules = self.problem.rules_for_plan(&self.name_of("max"));
        let survey = surveyor.survey(&self.spec, rules, seed, allowance).map_err(unmade)?;
        if surveyor.session.interrupt.is_raised() {
            return Err(Finding::error(Code::ToolFailed, "interrupted"));
        }
        let is_final = survey.findings.is_empty() && survey.fault.is_none();
        findings.extend(survey.findings.into_iter().map(|own| own.in_problem(&self.problem.name)));
        findings.extend(survey.fault.map(unmade));
        findings.extend(survey.obstacle.map(|rule| {
            let message = format!("the largest tests{whose} came out small: {}", rule.message);
            let finding = Finding::warning(Code::BoundNotReached, message)
                .hint("say it as a range, an order or a total, or add a plan with a `program`");
            self.about_spec(finding.on_line(Some(rule.line as u64)))
        }));
        Ok(Choice {
            group: self.group.map(|group| group.name.clone()),
            spec: is_final.then(|| self.spec.digest()),
            seed,
            plans: survey.plans,
        })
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
