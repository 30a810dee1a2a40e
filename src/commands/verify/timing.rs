//! The time limit against the jury's solutions: room above the slowest that should pass,
//! and below the fastest that should not.

use std::time::Duration;

use super::jury_solutions::JurySolutions;
use crate::engine::{Outcomes, RunPlan};
use crate::judge::{LimitOverride, SkipPolicy};
use crate::report::{Code, Finding, Verdict};
use crate::units::limits::show_duration as show;

const ABOVE_ACCEPTED: f64 = 2.0;
const BELOW_TOO_SLOW: f64 = 1.5;
/// Solutions that should time out are timed up to twice the limit.
const TOO_SLOW_LIMITS: LimitOverride = LimitOverride { time_factor: 2, ..LimitOverride::NONE };
const STEP: Duration = Duration::from_millis(500);

/// A solution's slowest test, as a share of the limit that it had.
struct Slowest<'a> {
    share: f64,
    solution: &'a str,
    test: &'a str,
    was_stopped: bool,
}

/// Returns the lines that show the times and the arithmetic.
pub fn audit(
    solutions: &JurySolutions<'_>,
    all_judged: &[Outcomes],
    findings: &mut Vec<Finding>,
) -> Vec<String> {
    let (problem, limit) = (solutions.problem, solutions.problem.limits.time);
    let by_share = |a: &Slowest<'_>, b: &Slowest<'_>| a.share.total_cmp(&b.share);
    let accepted =
        solutions.plans.iter().zip(all_judged).filter(|(plan, _)| plan.expectation.is_accepted());
    let Some(slowest) =
        accepted.filter_map(|(plan, judged)| slowest_of(solutions, plan, judged)).max_by(by_share)
    else {
        return Vec::new();
    };
    let describe = |own: &Slowest<'_>| {
        format!(
            "{}{} ({} on {})",
            if own.was_stopped { "over " } else { "" },
            show(limit.mul_f64(own.share)),
            own.solution,
            own.test
        )
    };
    let mut lines = vec![format!(
        "slowest accepted: {}, {:.0}% of the limit",
        describe(&slowest),
        100.0 * slowest.share
    )];
    let needed = limit.mul_f64(slowest.share * ABOVE_ACCEPTED);
    let suggested = STEP * needed.div_duration_f64(STEP).ceil().max(1.0) as u32;
    let mut warn = |message: String| {
        findings.push(Finding::warning(Code::TightTimeLimit, message).in_problem(&problem.name))
    };
    if needed > limit {
        warn(format!(
            "an accepted solution takes {}, more than half of the limit of {}; {} would leave room",
            describe(&slowest),
            show(limit),
            show(suggested)
        ));
    }

    let mut suggestion = format!(
        "suggested limit: {ABOVE_ACCEPTED} × {} = {}, rounded up to {}",
        show(limit.mul_f64(slowest.share)),
        show(needed),
        show(suggested)
    );
    if let Some(fastest) = too_slow(solutions, all_judged).into_iter().min_by(by_share) {
        lines.push(format!(
            "fastest too slow: {}, {:.0}% of the limit",
            describe(&fastest),
            100.0 * fastest.share
        ));
        let ceiling = limit.mul_f64(fastest.share / BELOW_TOO_SLOW);
        if !fastest.was_stopped {
            suggestion += &format!(
                ", and at most {} ÷ {BELOW_TOO_SLOW} = {}",
                show(limit.mul_f64(fastest.share)),
                show(ceiling)
            );
        }
        if ceiling < limit {
            warn(format!(
                "a solution that should time out takes only {}, against a limit of {}; add a harder test, or lower the limit",
                describe(&fastest),
                show(limit)
            ));
        }
    }
    lines.push(suggestion);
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
