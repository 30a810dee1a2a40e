//! The time limit against the jury's solutions: room above the slowest that should pass,
//! and below the fastest that should not.

use std::time::Duration;

use super::solutions::{JurySolutions, remembered};
use crate::engine::matrix::{Outcomes, RunPlan};
use crate::judge::SkipPolicy;
use crate::report::Verdict;
use crate::report::{Code, Finding};
use crate::units::limits::show_duration as show;

const ABOVE_ACCEPTED: f64 = 2.0;
const BELOW_TOO_SLOW: f64 = 1.5;
/// Too-slow solutions are timed up to this many limits.
const PATIENCE: u32 = 2;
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
    rows: &[Outcomes],
    findings: &mut Vec<Finding>,
) -> Vec<String> {
    let (problem, limit) = (solutions.problem, solutions.problem.limits.time);
    let by_share = |a: &Slowest<'_>, b: &Slowest<'_>| a.share.total_cmp(&b.share);
    let accepted =
        solutions.entries.iter().zip(rows).filter(|(entry, _)| entry.expectation.is_accepted());
    let Some(slowest) =
        accepted.filter_map(|(entry, row)| slowest_of(solutions, entry, row)).max_by(by_share)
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
    if let Some(fastest) = too_slow(solutions, rows).into_iter().min_by(by_share) {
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
    entry: &RunPlan<'_>,
    row: &Outcomes,
) -> Option<Slowest<'a>> {
    let (_, allowed) = row.built.as_ref().ok()?;
    let factor = allowed.time.div_duration_f64(entry.problem.limits.time);
    let solution = &solutions.entries.iter().find(|own| own.source == entry.source)?.source.name;
    let of_test = |index: &usize| {
        let (test, outcome) = (&solutions.problem.tests[*index], row.outcomes[*index].as_ref()?);
        let (cpu, limit) = (
            outcome.usage?.cpu,
            test.rules.time.unwrap_or(solutions.problem.limits.time).mul_f64(factor),
        );
        Some(Slowest {
            share: cpu.div_duration_f64(limit),
            solution,
            test: &test.name,
            was_stopped: outcome.check_result.verdict == Verdict::TimeLimit,
        })
    };
    entry.tests.iter().filter_map(of_test).max_by(|a, b| a.share.total_cmp(&b.share))
}

/// Runs the solutions that should time out, and did by their CPU time, with more patience.
fn too_slow<'a>(solutions: &JurySolutions<'a>, rows: &[Outcomes]) -> Vec<Slowest<'a>> {
    let mut patient = solutions.problem.clone();
    patient.limits.time *= PATIENCE;
    for test in patient.tests.iter_mut().filter(|test| test.rules.time.is_some()) {
        std::sync::Arc::make_mut(&mut test.rules).time =
            test.rules.time.map(|time| time * PATIENCE);
    }
    let again = |(entry, row): (&RunPlan<'_>, &Outcomes)| {
        let spun_out = |index: &usize| {
            let limit =
                solutions.problem.tests[*index].rules.time.unwrap_or(solutions.problem.limits.time);
            row.outcomes[*index].as_ref().is_some_and(|outcome| {
                outcome.check_result.verdict == Verdict::TimeLimit
                    && outcome.usage.is_some_and(|usage| usage.cpu > limit)
            })
        };
        let tests: Vec<usize> = entry.tests.iter().copied().filter(spun_out).collect();
        let should_time_out =
            entry.expectation.overall().is_some_and(|verdicts| verdicts == [Verdict::TimeLimit]);
        let (source, expectation) = (entry.source.clone(), entry.expectation.clone());
        (should_time_out && !tests.is_empty()).then_some(RunPlan {
            problem: &patient,
            source,
            expectation,
            tests,
            skips: SkipPolicy::AfterTimeLimit,
        })
    };
    let entries: Vec<RunPlan<'_>> = solutions.entries.iter().zip(rows).filter_map(again).collect();
    let rows = remembered(
        solutions.session,
        &entries,
        &vec![solutions.contents; entries.len()],
        "timing the slow solutions",
        "patient",
    );
    entries.iter().zip(&rows).filter_map(|(entry, row)| slowest_of(solutions, entry, row)).collect()
}
