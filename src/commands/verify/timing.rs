//! The time limit against the jury's solutions: room above the slowest that should pass,
//! and below the fastest that should not.

use super::jury_solutions::JurySolutions;
use super::time_advice::{Measured, advise};
use crate::engine::{Outcomes, RunPlan};
use crate::judge::{LimitOverride, SkipPolicy};
use crate::report::{Code, Finding, Verdict};
use crate::units::limits::show_duration as show;

/// Solutions that should time out are timed up to twice the limit.
const TOO_SLOW_LIMITS: LimitOverride = LimitOverride { time_factor: 2, ..LimitOverride::NONE };

/// A solution's slowest test, as a share of the limit that it had.
struct Slowest<'a> {
    share: f64,
    solution: &'a str,
    test: &'a str,
    was_stopped: bool,
}

/// Returns the lines that say whether the limit is fine, and show the times and the arithmetic.
pub fn audit(
    solutions: &JurySolutions<'_>,
    all_judged: &[Outcomes],
    findings: &mut Vec<Finding>,
) -> Vec<String> {
    let (problem, limit) = (solutions.problem, solutions.problem.limits.time);
    let by_share = |a: &Slowest<'_>, b: &Slowest<'_>| a.share.total_cmp(&b.share);
    // The time of a solution that crashes says nothing about the limit.
    let crashes = |judged: &Outcomes| {
        judged.by_test.iter().flatten().any(|own| own.verdict() == Verdict::RuntimeError)
    };
    let accepted = (solutions.plans.iter().zip(all_judged))
        .filter(|(plan, judged)| plan.expectation.is_accepted() && !crashes(judged));
    let Some(slowest) =
        accepted.filter_map(|(plan, judged)| slowest_of(solutions, plan, judged)).max_by(by_share)
    else {
        return Vec::new();
    };
    let fastest = too_slow(solutions, all_judged).into_iter().min_by(by_share);
    let measured = |own: &Slowest<'_>| Measured::new(limit.mul_f64(own.share), own.was_stopped);
    let describe = |own: &Slowest<'_>| {
        let over = if own.was_stopped { "over " } else { "" };
        format!("{over}{} ({} on {})", show(measured(own).time), own.solution, own.test)
    };
    let line = |label: &str, own: &Slowest<'_>| {
        format!("{label}: {}, {:.0}% of the limit", describe(own), 100.0 * own.share)
    };
    let advice = advise(limit, measured(&slowest), fastest.as_ref().map(measured));
    let mut warn = |message: String| {
        let finding = Finding::warning(Code::TightTimeLimit, message);
        findings.push(finding.hint(&advice.hint).in_problem(&problem.name));
    };
    let mut lines = vec![advice.judgement, line("slowest accepted", &slowest)];
    if advice.is_too_tight {
        let (time, limit) = (describe(&slowest), show(limit));
        warn(format!("an accepted solution takes {time}, more than half of the limit of {limit}"));
    }
    if let Some(fastest) = &fastest {
        lines.push(line("fastest too slow", fastest));
        if advice.is_too_loose {
            let (time, limit) = (describe(fastest), show(limit));
            warn(format!(
                "a solution that should time out takes only {time}, against a limit of {limit}"
            ));
        }
    }
    lines.push(advice.suggestion);
    lines
}

fn slowest_of<'a>(
    solutions: &JurySolutions<'a>,
    plan: &RunPlan<'_>,
    judged: &Outcomes,
) -> Option<Slowest<'a>> {
    let allowed = judged.built.as_ref().ok()?.limits;
    let factor = allowed.time.div_duration_f64(plan.limits.applied_to(plan.problem.limits).time);
    let solution = &solutions.plans.iter().find(|own| own.source == plan.source)?.source.name;
    let of_test = |index: &usize| {
        let (test, outcome) = (&solutions.problem.tests[*index], judged.by_test[*index].as_ref()?);
        let (cpu, limit) = (
            outcome.usage?.cpu,
            test.rules.time.unwrap_or(solutions.problem.limits.time).mul_f64(factor),
        );
        Some(Slowest {
            share: cpu.div_duration_f64(limit),
            solution,
            test: &test.name,
            was_stopped: outcome.verdict() == Verdict::TimeLimit,
        })
    };
    plan.tests.iter().filter_map(of_test).max_by(|a, b| a.share.total_cmp(&b.share))
}

/// Runs the solutions that should time out, and did by their CPU time, with more time.
fn too_slow<'a>(solutions: &JurySolutions<'a>, all_judged: &[Outcomes]) -> Vec<Slowest<'a>> {
    let again = |(plan, judged): (&RunPlan<'a>, &Outcomes)| {
        let spun_out = |index: &usize| {
            let limit =
                solutions.problem.tests[*index].rules.time.unwrap_or(solutions.problem.limits.time);
            judged.by_test[*index].as_ref().is_some_and(|outcome| {
                outcome.verdict() == Verdict::TimeLimit
                    && outcome.usage.is_some_and(|usage| usage.cpu > limit)
            })
        };
        let tests: Vec<usize> = plan.tests.iter().copied().filter(spun_out).collect();
        let should_time_out =
            plan.expectation.overall().is_some_and(|verdicts| verdicts == [Verdict::TimeLimit]);
        (should_time_out && !tests.is_empty()).then(|| RunPlan {
            tests,
            limits: TOO_SLOW_LIMITS,
            skips: SkipPolicy::AfterTimeLimit,
            ..plan.clone()
        })
    };
    let plans: Vec<RunPlan<'_>> =
        solutions.plans.iter().zip(all_judged).filter_map(again).collect();
    let all_judged = solutions.session.judge("timing the slow solutions", &plans);
    plans
        .iter()
        .zip(&all_judged)
        .filter_map(|(plan, judged)| slowest_of(solutions, plan, judged))
        .collect()
}
