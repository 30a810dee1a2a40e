//! Holding a solution's results to what is expected of it.

use super::Tally;
use crate::problem::{Expectation, ExpectedScore, GroupVerdict, Rule};
use crate::report::{CaseResult, ProgramResult};
use crate::report::{Verdict, either};
use crate::units::exact::{self, show};

/// An expected score of 33.33 is met by a third of 100.
const SLACK: f64 = 0.005;

/// How `result` misses `expectation`, if it does. When tests were left out, only what the
/// others disprove counts as a miss.
pub fn unmet_expectation(
    expectation: &Expectation,
    result: &ProgramResult,
    tally: &Tally<'_>,
    is_complete: bool,
) -> Option<String> {
    if result.verdict == Verdict::CompileError {
        let is_expectedd = !expectation.is_empty();
        return (is_expectedd && !expectation.verdicts.contains(&result.verdict))
            .then(|| "it does not compile".to_owned());
    }
    let score = || {
        expectation
            .score
            .zip(result.score)
            .and_then(|(expected, score)| missed_total(expected, score, result, tally))
    };
    missed_verdict(expectation, result, is_complete)
        .or_else(|| {
            expectation.rules.iter().find_map(|rule| missed_rule(rule, result, tally, is_complete))
        })
        .or_else(|| {
            let missed = expectation.groups.iter().filter_map(|own| missed_group(own, tally));
            Some(missed.collect::<Vec<_>>().join("; ")).filter(|missed| !missed.is_empty())
        })
        .or_else(score)
}

fn missed_group(expected: &GroupVerdict, tally: &Tally<'_>) -> Option<String> {
    let (verdict, tests) = tally.verdicts_in(&expected.group)?;
    let (verdict, wanted) = (verdict?, &expected.verdicts);
    let may_have_it = |own: &Verdict| wanted.contains(own) || *own == Verdict::Skipped;
    let is_kept =
        wanted.contains(&verdict) || (expected.on_any_test && tests.iter().any(may_have_it));
    (!is_kept && !tests.is_empty()).then(|| {
        format!("expected {} in group `{}`, got {verdict}", either(wanted), expected.group)
    })
}

fn missed_verdict(
    expectation: &Expectation,
    result: &ProgramResult,
    is_complete: bool,
) -> Option<String> {
    let wanted = &expectation.verdicts;
    // Where partial credit counts as accepted, it must not hide a later failure.
    let partial_passes = wanted.contains(&Verdict::Accepted) && wanted.contains(&Verdict::Partial);
    let is_passed_over = |verdict| {
        expectation.passed_over.contains(&verdict)
            || (partial_passes && verdict == Verdict::Partial)
    };
    let decides = |case: &&CaseResult| case.verdict.is_failure() && !is_passed_over(case.verdict);
    let is_kept = match result.cases.iter().find(decides) {
        Some(case) => wanted.contains(&case.verdict),
        None => !is_complete || wanted.contains(&result.verdict),
    };
    (!wanted.is_empty() && !is_kept)
        .then(|| format!("expected {}, got {}", either(wanted), result.verdict))
}

fn missed_rule(
    rule: &Rule,
    result: &ProgramResult,
    tally: &Tally<'_>,
    is_complete: bool,
) -> Option<String> {
    let is_named = |name: &str| rule.tests.as_ref().is_none_or(|glob| glob.matches(name));
    let cases = || {
        result.cases.iter().filter(|case| case.verdict != Verdict::Skipped && is_named(case.test()))
    };
    let place = rule.tests.as_ref().map(|glob| format!(" in {}", glob.text)).unwrap_or_default();
    if let Some(case) =
        cases().find(|case| !rule.permitted.is_empty() && !rule.permitted.contains(&case.verdict))
    {
        return Some(format!(
            "expected only {}{place}, got {} on {}",
            either(&rule.permitted),
            case.verdict,
            case.test()
        ));
    }
    if !is_complete {
        return None;
    }
    if !rule.required.is_empty() && !cases().any(|case| rule.required.contains(&case.verdict)) {
        return Some(format!(
            "expected {} on some test{place}, but none got it",
            either(&rule.required)
        ));
    }
    if let Some(message) = rule
        .message
        .as_ref()
        .filter(|message| !cases().any(|case| case.remarks().message.contains(*message)))
    {
        return Some(format!("expected a message{place} that holds `{message}`"));
    }
    let expected = rule.score?;
    if rule.tests.as_ref().is_none_or(|glob| glob.text == "secret") {
        return missed_total(expected, result.score?, result, tally);
    }
    let mut groups = result.groups.iter().filter(|group| is_named(&group.name));
    groups.find_map(|group| {
        Some(format!(
            "{} in {}",
            missed_score(expected, group.score?, group.max_score, tally)?,
            group.name
        ))
    })
}

/// A score that is too high also names the group whose tests let the solution through.
fn missed_total(
    expected: ExpectedScore,
    score: f64,
    result: &ProgramResult,
    tally: &Tally<'_>,
) -> Option<String> {
    let miss = missed_score(expected, score, result.max_score, tally)?;
    let excess = match expected {
        ExpectedScore::Between(_, high) if score > high => score - high,
        _ => return Some(miss),
    };
    let named = |is_meant: &dyn Fn(f64) -> bool| -> Vec<String> {
        let groups = result.groups.iter().filter(|group| group.score.is_some_and(is_meant));
        groups.map(|group| format!("`{}`", group.name)).collect()
    };
    let (exactly, all) = (named(&|own| (own - excess).abs() < SLACK), named(&|own| own > 0.0));
    Some(if !exactly.is_empty() {
        format!("{miss}, as the tests of group {} let it through", exactly.join(" or "))
    } else if !all.is_empty() {
        format!("{miss}, from the groups {}", all.join(", "))
    } else {
        miss
    })
}

fn missed_score(
    expected: ExpectedScore,
    score: f64,
    max: f64,
    tally: &Tally<'_>,
) -> Option<String> {
    let (is_kept, wanted) = match expected {
        ExpectedScore::Between(low, high) => {
            let wanted =
                if low == high { show(low) } else { format!("{} to {}", show(low), show(high)) };
            ((low - SLACK..=high + SLACK).contains(&score), format!("a score of {wanted}"))
        }
        ExpectedScore::Partial => {
            let is_something = tally.score() > exact::whole(0) || tally.is_accepted();
            (is_something && score < max, "a partial score".to_owned())
        }
    };
    (!is_kept).then(|| format!("expected {wanted}, got {} of {}", show(score), show(max)))
}
