//! Whose score has moved since an earlier result, and why.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::report::Verdict;
use crate::report::{Author, CaseResult, Change, Contest, Digests, ProgramResult, Report};
use crate::text::wording::few;
use crate::units::exact::tidied;

/// Fills in the report's `changes`.
pub fn note_changes(report: &mut Report, earlier: &Report) {
    // A class list may have renamed the author since, but the file is the same.
    let by_author: HashMap<_, _> = earlier
        .results
        .iter()
        .map(|result| ((&result.problem, &result.author, &result.author_id), result))
        .collect();
    let by_file: HashMap<_, _> = earlier
        .results
        .iter()
        .filter(|result| result.submission.is_some())
        .map(|result| ((&result.problem, &result.submission), result))
        .collect();
    let is_icpc = report.contest().is_some_and(Contest::is_icpc);
    let change = |now: &ProgramResult| {
        let before = by_author
            .get(&(&now.problem, &now.author, &now.author_id))
            .or_else(|| by_file.get(&(&now.problem, &now.submission)))
            .copied();
        let was_not_run = |result: &ProgramResult| result.verdict == Verdict::Skipped;
        let score = before.and_then(|before| before.score);
        let cells = is_icpc.then(|| [before, Some(now)].map(board_cell));
        if cells.as_ref().map_or(score == now.score, |[old, new]| old == new)
            || was_not_run(now)
            || (score.is_none() && earlier.interrupted)
            || (now.score.is_none() && report.interrupted)
        {
            return None;
        }
        let problems = digests(earlier, now).zip(digests(report, now));
        let why = match (before, problems) {
            (Some(_), Some((old, new))) if is_icpc && old.tests != new.tests => {
                "the tests changed".to_owned()
            }
            (Some(before), _) if is_icpc && before.raw_score == now.raw_score => {
                "the attempts or their times changed".to_owned()
            }
            (Some(before), _) if before.raw_score == now.raw_score => {
                "an adjustment or a late penalty changed".to_owned()
            }
            (_, None) => "the problem is new".to_owned(),
            (None, _) => "the author is new".to_owned(),
            (Some(before), Some(problems)) => why(before, now, problems),
        };
        Some(Change {
            author: now.author.clone()?,
            author_id: now.author_id.clone(),
            problem: now.problem.clone(),
            before: score,
            after: now.score,
            cells,
            why,
        })
    };
    let mut changes: Vec<Change> = report.results.iter().filter_map(change).collect();
    changes.extend(of_totals(report, earlier));
    if let (Some(grading), Some(_)) = (&mut report.grading, &earlier.grading) {
        grading.changes = changes;
    }
}

/// Says in words what decides a team's place on one problem.
fn board_cell(result: Option<&ProgramResult>) -> String {
    match result.and_then(|result| Some((result.verdict, result.handed_in.as_ref()?))) {
        Some((Verdict::Accepted, handed_in)) => {
            let minute = handed_in.arrival.contest_ms.unwrap_or(0).max(0) / 60_000;
            format!("solved by attempt {} in minute {minute}", handed_in.attempt)
        }
        Some((Verdict::JudgeError, _)) => "judge error".to_owned(),
        _ => "not solved".to_owned(),
    }
}

/// The totals whose own adjustments add up to something else than before.
fn of_totals(report: &Report, earlier: &Report) -> Vec<Change> {
    // For each author, before and after: the adjustments of the total, and the sum of the scores.
    let mut sums: BTreeMap<_, [(f64, f64); 2]> = BTreeMap::new();
    let both = || [earlier, report].into_iter().enumerate();
    for (when, grading) in both().filter_map(|(when, it)| Some((when, it.grading.as_ref()?))) {
        for total in &grading.total_adjustments {
            sums.entry((&total.author, &total.author_id)).or_default()[when].0 +=
                total.adjustment.points;
        }
    }
    for (when, result) in
        both().flat_map(|(when, it)| it.results.iter().map(move |result| (when, result)))
    {
        if let Some(sums) =
            result.author.as_ref().and_then(|name| sums.get_mut(&(name, &result.author_id)))
        {
            sums[when].1 += result.score.unwrap_or(0.0);
        }
    }
    let authors = report.grading.iter().flat_map(|grading| &grading.authors);
    let change = |author: &Author| {
        let [before, after] = sums.get(&(&author.name, &author.id))?;
        let [old, new] = [before, after].map(|(added, scores)| Some(tidied(added + scores)));
        (before.0 != after.0 && old != new).then(|| Change {
            author: author.name.clone(),
            author_id: author.id.clone(),
            problem: "total".to_owned(),
            before: old,
            after: new,
            cells: None,
            why: "an adjustment changed".to_owned(),
        })
    };
    authors.filter_map(change).collect()
}

fn digests<'a>(report: &'a Report, result: &ProgramResult) -> Option<&'a Digests> {
    report.problems.iter().find(|problem| problem.name == result.problem)?.digests.as_ref()
}

fn why(before: &ProgramResult, now: &ProgramResult, (old, new): (&Digests, &Digests)) -> String {
    let digest =
        |result: &ProgramResult| result.handed_in.as_ref().map(|handed| handed.digest.clone());
    let plain = match (before.verdict, now.verdict) {
        (Verdict::Missing, _) => "it has been handed in",
        (_, Verdict::Missing) => "the submission is gone",
        (Verdict::JudgeError, _) => "the judge error is gone",
        (_, Verdict::JudgeError) => "there is a judge error",
        _ if before.submission != now.submission && digest(before) != digest(now) => {
            "another attempt counts"
        }
        _ if digest(before) != digest(now) => "the submission changed",
        _ if old.version != new.version => "it was graded by another version of gradebench",
        _ => "",
    };
    if !plain.is_empty() {
        return plain.to_owned();
    }
    let compiler = |result: &ProgramResult| {
        result.machine.as_ref().and_then(|machine| machine.compiler.clone())
    };
    let parts = [
        (
            old.limits != new.limits || before.limits.time_ms != now.limits.time_ms,
            "the limits changed",
        ),
        (old.judging != new.judging, "the judging changed"),
        (
            old.scoring != new.scoring && old.tests.keys().eq(new.tests.keys()),
            "the scoring changed",
        ),
        (compiler(before) != compiler(now), "the compiler changed"),
    ];
    let mut reasons = test_changes(before, now, old, new);
    reasons.extend(
        parts.into_iter().filter(|(has_changed, _)| *has_changed).map(|(_, part)| part.to_owned()),
    );
    if reasons.is_empty() {
        return format!(
            "the same source was judged again, and got {} rather than {}",
            now.verdict, before.verdict
        );
    }
    reasons.join("; ")
}

fn test_changes(
    before: &ProgramResult,
    now: &ProgramResult,
    old: &Digests,
    new: &Digests,
) -> Vec<String> {
    let earlier: HashMap<&String, &CaseResult> =
        before.cases.iter().map(|case| (case.test(), case)).collect();
    let changed = now
        .cases
        .iter()
        .filter(|case| old.tests.get(case.test()) != new.tests.get(case.test()))
        .filter_map(|case| {
            let was = earlier
                .get(case.test())
                .filter(|was| (was.verdict, was.credit) != (case.verdict, case.credit))?;
            Some(format!("{} ({} to {})", case.test(), was.verdict, case.verdict))
        });
    let names = |digests: &Digests| digests.tests.keys().cloned().collect::<BTreeSet<String>>();
    let lists: [(Vec<String>, &str); 3] = [
        (changed.collect(), "changed"),
        ((&names(new) - &names(old)).into_iter().collect(), "added"),
        ((&names(old) - &names(new)).into_iter().collect(), "removed"),
    ];
    let say = |(tests, what): (Vec<String>, &str)| {
        format!("{} {what}: {}", if tests.len() == 1 { "test" } else { "tests" }, few(tests))
    };
    lists.into_iter().filter(|(tests, _)| !tests.is_empty()).map(say).collect()
}
