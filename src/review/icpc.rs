//! The ICPC's rules: problems solved, penalty time, tries, and who was the first.

use std::cmp::Reverse;

use crate::report::{
    AttemptRecord, Code, Contest, Finding, ProgramResult, Report, Standing, Tries, Verdict,
};
use crate::text::wording::count;
use crate::units::contest_time::MINUTE;

const USUAL_PENALTY: i64 = 20 * MINUTE;

/// Fills in `standings`, each of which has its results in `cells`. Attempts from `until` on are hidden.
pub fn board(
    report: &Report,
    contest: &Contest,
    cells: &[&[Option<&ProgramResult>]],
    mut standings: Vec<Standing>,
    until: i64,
) -> Vec<Standing> {
    let penalty = contest.penalty_ms.unwrap_or(USUAL_PENALTY) / MINUTE;
    for (index, problem) in report.problems.iter().enumerate() {
        let histories = || cells.iter().map(|own| own[index].map_or(&[][..], |it| &it.history));
        // Nobody is the first while an earlier attempt has no verdict.
        let rivals =
            histories().flatten().filter(|it| it.verdict == Verdict::Accepted || is_open(it));
        let first = rivals.filter_map(|attempt| attempt.contest_ms).min();
        for (standing, history) in standings.iter_mut().zip(histories()) {
            let (tries, solved) = tries(history, contest, until);
            let first_to_solve = solved.is_some() && solved == first;
            standing.problems.push(Tries {
                problem: problem.name.clone(),
                first_to_solve,
                ..tries
            });
        }
    }
    for standing in &mut standings {
        let cost = |cell: &Tries| Some(cell.solved_at? + penalty * (cell.tries as i64 - 1));
        let costs = || standing.problems.iter().filter_map(cost);
        (standing.solved, standing.penalty) = (Some(costs().count()), Some(costs().sum()));
        if until < i64::MAX {
            // The points would give away what the freeze hides.
            standing.total = costs().count() as f64;
        }
    }
    standings
}

/// More solved comes first, then less penalty, then the earlier last solution.
pub fn order(standing: &Standing) -> (Reverse<Option<usize>>, Option<i64>, Option<i64>) {
    let last = standing.problems.iter().filter_map(|cell| cell.solved_at).max();
    (Reverse(standing.solved), standing.penalty, last)
}

/// Returns the cell, and the exact time of its accepted attempt.
fn tries(history: &[AttemptRecord], contest: &Contest, until: i64) -> (Tries, Option<i64>) {
    let mut cell = Tries::default();
    for attempt in history {
        let time = attempt.contest_ms.unwrap_or_default();
        match attempt.verdict {
            _ if time >= until || is_open(attempt) => cell.pending += 1,
            Verdict::CompileError if !contest.compile_penalty => {}
            Verdict::Accepted => {
                (cell.tries, cell.solved_at) = (cell.tries + 1, Some(time / MINUTE));
                return (cell, Some(time));
            }
            _ => cell.tries += 1,
        }
    }
    (cell, None)
}

fn is_open(attempt: &AttemptRecord) -> bool {
    matches!(attempt.verdict, Verdict::JudgeError | Verdict::Skipped)
}

/// A warning for each attempt whose recorded verdict is not ours.
pub fn changed_verdicts(results: &[ProgramResult]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for result in results {
        for (number, attempt) in (1..).zip(&result.history).filter(|(_, attempt)| !is_open(attempt))
        {
            let (Some(recorded), ours) = (&attempt.recorded, attempt.verdict) else { continue };
            if kind_of(recorded) != kind_of(&ours.to_string()) {
                let (who, all) =
                    (result.author.as_deref().unwrap_or_default(), result.history.len());
                let message = format!(
                    "was {recorded} in the contest, and is {ours} here ({who}, {}, number {number} of {})",
                    result.problem,
                    count(all, "attempt")
                );
                findings
                    .push(Finding::warning(Code::ChangedVerdict, message).at(&attempt.submission));
            }
        }
    }
    findings
}

/// Contest systems differ in the verdicts that they tell apart, so only their kinds are compared.
fn kind_of(verdict: &str) -> &str {
    match verdict {
        "AC" | "CE" | "JE" => verdict,
        "TLE" | "WTL" | "ILE" | "TCO" | "TWA" | "TPE" | "TEO" | "TIO" | "TNO" => "TLE",
        "RTE" | "RE" | "MLE" | "SV" | "IF" | "RCO" | "RWA" | "RPE" | "REO" | "RIO" | "RNO" => "RTE",
        _ => "WA",
    }
}
