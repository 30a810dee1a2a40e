//! Finding the time limit of a problem that states none, from the times of its solutions.
//! Those runs are cached like any other, so the limit stays put until one of them would change.

use std::time::Duration;

use super::open_problem::OpenProblem;
use super::plan::{CachePolicy, Outcomes, RunPlan};
use super::session::Session;
use crate::judge::{LimitOverride, SkipPolicy};
use crate::problem::{Inference, Problem, TestCase, TestGlob};
use crate::program::ProgramSource;
use crate::report::Verdict;
use crate::units::limits::{ByteSize, LimitSource, show_duration};

/// The limit under which solutions are timed. One that passes it does not count.
const TIMING_LIMIT: Duration = Duration::from_secs(20);

struct Slowest {
    time: Duration,
    solution: String,
    test: String,
}

impl Session<'_> {
    /// Gives a time limit to each of `problems` that still needs one.
    pub fn infer_time_limits<'p>(&self, problems: impl IntoIterator<Item = &'p mut OpenProblem>) {
        let mut problems: Vec<&mut OpenProblem> = problems.into_iter().collect();
        problems.retain(|problem| problem.inference.is_some() && !problem.is_unjudgeable);
        let plans: Vec<RunPlan<'_>> =
            problems.iter().flat_map(|problem| self.timing_plans(problem)).collect();
        let outcomes = match plans[..] {
            [] => Vec::new(),
            _ => self.judge("timing the jury's solutions", &plans),
        };
        let timed = |(plan, outcomes): (RunPlan<'_>, Outcomes)| {
            (plan.problem.id, slowest_of(&plan, &outcomes), (plan.source, outcomes.by_test))
        };
        let mut timed: Vec<_> = plans.into_iter().zip(outcomes).map(timed).collect();

        for problem in problems {
            let own = timed.extract_if(.., |(id, ..)| *id == problem.id);
            let (slowest, runs): (Vec<_>, _) = own.map(|(_, slowest, run)| (slowest, run)).unzip();
            problem.timed = runs;
            let Some(inference) = problem.problem.inference.take() else { continue };
            if self.interrupt.is_raised() {
                problem.problem.time_note =
                    Some("the time limit was not inferred: interrupted".into());
            } else {
                let slowest = slowest.into_iter().flatten().max_by_key(|slowest| slowest.time);
                apply(&mut problem.problem, &inference, slowest);
            }
        }
    }

    /// Leaves out the solutions that cannot be built on this machine.
    fn timing_plans<'p>(&self, problem: &'p OpenProblem) -> Vec<RunPlan<'p>> {
        let plan = |(source, glob): &(ProgramSource, Option<TestGlob>)| {
            let counts = |test: &TestCase| {
                problem.can_judge(test) && glob.as_ref().is_none_or(|glob| glob.matches(&test.name))
            };
            RunPlan {
                tests: (0..problem.tests.len())
                    .filter(|test| counts(&problem.tests[*test]))
                    .collect(),
                limits: problem.limits_for_reference(),
                skips: SkipPolicy::AfterTimeLimit,
                cache: CachePolicy::On,
                ..RunPlan::new(problem, source.clone())
            }
        };
        let solutions = problem.inference.iter().flat_map(|inference| &inference.solutions);
        solutions
            .filter(|(source, _)| self.builder.fingerprint(source, &problem.build_env).is_some())
            .map(plan)
            .collect()
    }
}

impl OpenProblem {
    /// Whether the time limit was inferred from a solution in `language`, among others.
    pub(super) fn was_timed_under(&self, language: &str) -> bool {
        self.time_from == LimitSource::Inferred
            && self.timed.iter().any(|(source, _)| source.language.as_deref() == Some(language))
    }

    /// The limits for a reference that only has to finish. A time limit that is yet to be
    /// inferred is a generous one.
    pub fn limits_for_reference(&self) -> LimitOverride {
        let least_time = if self.inference.is_some() { TIMING_LIMIT } else { Duration::ZERO };
        LimitOverride { least_time, ..LimitOverride::NONE }
    }

    /// Returns the limits for `answers`, which holds a trusted solution to none that nobody set.
    pub fn limits_for_answers(&self) -> LimitOverride {
        let has_time = self.inference.is_none() && self.time_from != LimitSource::Default;
        let has_memory = self.is_memory_stated || !matches!(self.layout, "plain" | "gradebench");
        LimitOverride {
            time_factor: 1,
            least_time: if has_time { Duration::ZERO } else { Duration::from_secs(24 * 3600) },
            least_memory: if has_memory { ByteSize(0) } else { ByteSize::mib(4096) },
        }
    }
}

/// A solution that times out, or fails on every test, says nothing about the time that is needed.
fn slowest_of(plan: &RunPlan<'_>, outcomes: &Outcomes) -> Option<Slowest> {
    let allowed = outcomes.built.as_ref().ok()?.limits.time;
    let runs =
        || plan.tests.iter().filter_map(|test| Some((*test, outcomes.by_test[*test].as_ref()?)));
    if runs().any(|(_, outcome)| outcome.verdict() == Verdict::TimeLimit)
        || !runs().any(|(_, outcome)| outcome.check_result.is_taken())
    {
        return None;
    }
    let (test, time) = runs()
        .filter_map(|(test, outcome)| Some((test, outcome.usage?.cpu)))
        .max_by_key(|(_, time)| *time)?;
    let language_factor =
        allowed.div_duration_f64(plan.limits.applied_to(plan.problem.limits).time);
    Some(Slowest {
        time: time.div_f64(language_factor),
        solution: plan.source.name.clone(),
        test: plan.problem.tests[test].name.clone(),
    })
}

fn apply(problem: &mut Problem, inference: &Inference, slowest: Option<Slowest>) {
    let Some(Slowest { time, solution, test }) = slowest else {
        let limit = show_duration(problem.limits.time);
        problem.time_note = Some(format!(
            "the time limit is the default, {limit}: none is stated, and there is no accepted solution to time"
        ));
        return;
    };
    let steps =
        time.mul_f64(inference.multiplier).div_duration_f64(inference.resolution).ceil().max(1.0);
    (problem.limits.time, problem.time_from) =
        (inference.resolution * steps as u32, LimitSource::Inferred);
    problem.time_note = Some(format!(
        "the time limit is inferred: {} × {} ({solution} on {test}), rounded up to {}",
        inference.multiplier,
        show_duration(time),
        show_duration(problem.limits.time),
    ));
}
