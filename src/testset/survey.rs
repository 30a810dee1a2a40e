//! Choosing default tests by what they do. The reference answers many inputs, and a few are kept:
//! one for each plan that is needed, those that differ the most, and the slowest.

use std::collections::BTreeMap;
use std::time::Duration;

use super::choice::Chosen;
use super::input_source::InputSource;
use super::maker::TestMaker;
use super::search::{
    self, Budget, Candidate, Cover, Found, Obstacle, Order, Origin, Profile, SearchOptions, Trials,
};
use crate::engine::Session;
use crate::problem::{NewTestRules, Problem};
use crate::report::{Code, Finding};
use crate::spec::{DefaultPlan, Spec, SpecError};
use crate::text::wording::{clipped, count};

/// Only a slow reference or validator gets this far.
const MOST_TIME: Duration = Duration::from_secs(40);
/// Beyond the plans that are needed, so many tests may be larger than this.
const MORE_LARGE: usize = 2;
const LARGE: usize = 256 << 10;
/// A run is slow if it takes this much longer than another, and half as long again.
const SLOWER: Duration = Duration::from_millis(100);
/// So many variants of the slowest input are tried.
const CLIMB: u64 = 10;

/// What is the same for all the surveys of a problem.
pub struct Surveyor<'a> {
    pub session: &'a Session<'a>,
    pub problem: &'a Problem,
    pub maker: TestMaker<'a>,
    /// Small tests that a person wrote, to be varied.
    pub samples: Vec<Vec<u8>>,
    pub iterations: Option<u64>,
}

/// How many tests to keep, and how many of the plans that are needed.
#[derive(Clone, Copy)]
pub struct Allowance {
    tests: usize,
    plans: usize,
}

#[derive(Default)]
pub struct Survey {
    pub plans: BTreeMap<String, Vec<Chosen>>,
    pub findings: Vec<Finding>,
    /// Why some plan gave no input.
    pub fault: Option<SpecError>,
    /// The rule that keeps the large tests from being large.
    pub obstacle: Option<SpecError>,
}

impl Allowance {
    pub const PROBLEM: Self = Self { tests: 52, plans: 24 };
    /// For a group with the problem's own bounds, which has the others' tests beside it.
    pub const OPEN_GROUP: Self = Self { tests: 32, plans: 16 };
    pub const NARROW_GROUP: Self = Self { tests: 12, plans: 5 };
}

impl Surveyor<'_> {
    /// It fails only if no input can be made at all.
    pub fn survey(
        &self,
        spec: &Spec,
        rules: NewTestRules,
        seed: u64,
        allowance: Allowance,
    ) -> Result<Survey, SpecError> {
        spec.draw_default(seed, &[0])?;
        let Self { session, problem, maker, .. } = *self;
        let source = InputSource::of_spec(session, problem, spec.clone(), seed)
            .with_constants_of(maker.reference.map(|reference| &reference.program));
        let trials = Trials { session, source: &source, maker, rules, suspects: Vec::new() };
        let plans = spec.default_plans();
        let inputs = self.iterations.unwrap_or_else(|| self.usual_iterations(allowance));
        let planned = (inputs / 16).clamp(plans.len() as u64 * 3 / 2, 4 * plans.len() as u64);
        let time = self.iterations.is_none().then_some(MOST_TIME);
        let options = SearchOptions {
            budget: Budget { inputs: Some(inputs), time },
            order: Order::Surveying(self.samples.clone(), planned),
            stops_at_fault: false,
            reference_for_large: None,
        };
        let found = search::search(&trials, options);
        let mut survey = Survey { findings: faults(&found), ..Survey::default() };
        let needed = plans.iter().take_while(|plan| plan.is_needed).count().min(allowance.plans);
        let mut chosen = choose(&found.candidates, &plans[..needed], allowance.tests);
        let is_variant = |own: &Candidate| own.origin.path().is_some_and(|path| path.len() > 1);
        chosen.sort_by_key(|candidate| (is_variant(candidate), candidate.bytes));
        chosen.iter().for_each(|candidate| survey.add(name(candidate, &plans), kept(candidate)));
        if survey.findings.is_empty() && !session.interrupt.is_raised() {
            survey.add_missing(spec, seed, &plans[..needed], &found);
            let slowest = slowest(&trials, spec, &found.candidates, &chosen);
            slowest.into_iter().for_each(|slowest| survey.add("slow", slowest));
        }
        let obstacle = |plan: u64| spec.draw_default(seed, &[plan]).ok()?.obstacle;
        survey.obstacle = obstacle(1).filter(|_| needed > 2 && obstacle(2).is_some());
        Ok(survey)
    }

    /// The count goes by what is run, and not by the clock, so that it is the same everywhere.
    fn usual_iterations(&self, allowance: Allowance) -> u64 {
        let language = self.maker.reference.map(|reference| reference.program.language.as_str());
        let most = match language {
            None | Some("c" | "cpp" | "rust" | "go" | "pascal" | "builtin") => 2000,
            Some("java" | "kotlin" | "csharp") => 250,
            Some(_) => 500,
        };
        let most = if self.maker.inputs.has_validators() { most.min(600) } else { most };
        (most * allowance.tests / Allowance::PROBLEM.tests).max(100) as u64
    }
}

impl Survey {
    fn add(&mut self, plan: &str, test: Chosen) {
        self.plans.entry(plan.to_owned()).or_default().push(test);
    }

    /// Adds the needed plans that gave no candidate, unless they only repeat another.
    /// They are drawn again when the tests are written, or else left out with the reason.
    fn add_missing(&mut self, spec: &Spec, seed: u64, needed: &[DefaultPlan], found: &Found) {
        for (number, plan) in (0..).zip(needed) {
            if !found.candidates.iter().any(|candidate| stands_for(candidate, number, *plan)) {
                match spec.draw_default(seed, &[number]) {
                    Ok(made) if found.tried.has(&made.input) => {}
                    Ok(_) => self.add(plan.name, Chosen::Path(vec![number])),
                    Err(fault) => _ = self.fault.get_or_insert(fault),
                }
            }
        }
    }
}

fn stands_for(candidate: &Candidate, number: u64, plan: DefaultPlan) -> bool {
    let fits = |path: &[u64]| path[0] == number && (path.len() == 1 || !plan.is_extreme());
    candidate.origin.path().is_some_and(fits)
}

fn name(candidate: &Candidate, plans: &[DefaultPlan]) -> &'static str {
    match &candidate.origin {
        Origin::Planned(path) => plans[path[0] as usize].name,
        Origin::Drawn => "small",
        Origin::Varied(_) => "varied",
    }
}

fn kept(candidate: &Candidate) -> Chosen {
    match candidate.origin.path() {
        Some(path) => Chosen::Path(path.to_owned()),
        None => Chosen::of_text(candidate.small_input.as_deref().unwrap_or_default()),
    }
}

fn choose<'a>(
    candidates: &'a [Candidate],
    needed: &[DefaultPlan],
    tests: usize,
) -> Vec<&'a Candidate> {
    let (mut cover, mut chosen) = (Cover::default(), Vec::new());
    for (number, plan) in (0..).zip(needed) {
        let own = || (0..candidates.len()).filter(|at| stands_for(&candidates[*at], number, *plan));
        // A plan's own input gives way to a variant once its kind of answer has been seen.
        let first = own().next().filter(|at| !cover.has(candidates[*at].profile.kind));
        let best = || own().rev().max_by_key(|at| cover.gain(&candidates[*at].profile));
        if let Some(at) = first.or_else(best) {
            cover.add(&candidates[at].profile);
            chosen.push(at);
        }
    }
    let profiles: Vec<&Profile> = candidates.iter().map(|candidate| &candidate.profile).collect();
    let mut large = 0;
    cover.fill(&profiles, tests.saturating_sub(chosen.len()), |at| {
        let is_large = candidates[at].bytes > LARGE;
        let is_taken = !chosen.contains(&at) && (!is_large || large < MORE_LARGE);
        if is_taken {
            large += usize::from(is_large);
            chosen.push(at);
        }
        is_taken
    });
    chosen.into_iter().map(|at| &candidates[at]).collect()
}

/// Climbs from the slowest candidate, and returns the result if it is clearly slower than every
/// chosen test. Times vary, so nothing less than that may decide anything.
fn slowest(
    trials: &Trials<'_>,
    spec: &Spec,
    candidates: &[Candidate],
    chosen: &[&Candidate],
) -> Option<Chosen> {
    let is_slower = |own: Duration, other: Duration| own > (other * 3 / 2).max(other + SLOWER);
    let start = candidates.iter().max_by_key(|candidate| candidate.time)?;
    if !is_slower(start.time, candidates.iter().map(|candidate| candidate.time).min()?) {
        return None;
    }
    let input_of = |test: &Chosen| test.input(spec, trials.source.seed).ok();
    let time_of = |test: &Chosen| Some(trials.make(&input_of(test)?).ok()?.time);
    let mut best = (start.time, kept(start));
    for turn in (0..CLIMB).take_while(|_| !trials.session.interrupt.is_raised()) {
        let next = match &best.1 {
            Chosen::Path(path) => Some(Chosen::Path([&path[..], &[(1 << 20) + turn]].concat())),
            small => trials.source.vary(&input_of(small)?, turn).map(|it| Chosen::of_text(&it)),
        };
        let timed = next.and_then(|next| Some((time_of(&next)?, next)));
        best = timed.filter(|(time, _)| *time > best.0).unwrap_or(best);
    }
    let usual = chosen.iter().map(|candidate| candidate.time).max()?;
    (is_slower(best.0, usual) && is_slower(time_of(&best.1)?, usual)).then_some(best.1)
}

/// Reports the valid inputs that the reference or a tool failed on.
fn faults(found: &Found) -> Vec<Finding> {
    let faults = found.set_aside.iter().filter(|(obstacle, _)| **obstacle != Obstacle::Invalid);
    let finding = |(_, (inputs, example)): (_, &(u64, search::SetAside))| {
        let message = format!(
            "{} could not be made into tests, such as `{}`: {}",
            count(*inputs as usize, "input"),
            clipped(&example.input, 60),
            example.why.message
        );
        let hint = "fix the reference, or say in input.spec that such inputs are not valid";
        let finding = Finding::error(Code::ToolFailed, message);
        if example.failure.is_some() { finding.hint(hint) } else { finding }
    };
    faults.map(finding).collect()
}
