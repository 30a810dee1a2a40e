//! Totals and ranks. Every report takes them from here.

use std::collections::HashMap;

use super::icpc;
use crate::report::{Adjustment, AdjustmentKind, Mark, ProgramResult, Report, Standing};
use crate::text::natural_order;
use crate::units::exact::sum;

/// One author's results, by problem, and the adjustments of the total.
struct Entry<'a> {
    name: &'a str,
    id: Option<&'a str>,
    cells: Vec<Option<&'a ProgramResult>>,
    adjustments: Vec<&'a Adjustment>,
}

/// Returns the standings, and those at the freeze if there is one.
pub fn of(report: &Report) -> (Vec<Standing>, Vec<Standing>) {
    if report.grading.as_ref().is_some_and(|grading| grading.dry_run) {
        return Default::default();
    }
    let entries = entries(report);
    let mut standings: Vec<Standing> = entries.iter().map(|entry| add_up(entry, report)).collect();
    if let Some(contest) = report.contest().filter(|contest| contest.is_icpc()) {
        let cells: Vec<_> = entries.iter().map(|entry| &*entry.cells).collect();
        let board = |until| {
            let mut board = icpc::board(report, contest, &cells, standings.clone(), until);
            board.sort_by_key(icpc::order);
            rank(board.iter_mut().filter(|standing| standing.is_final), icpc::order);
            board
        };
        return (board(i64::MAX), contest.frozen_from().map(board).unwrap_or_default());
    }
    standings.sort_by(|a, b| b.total.total_cmp(&a.total).then(b.has_program.cmp(&a.has_program)));
    let graded = standings.iter_mut().filter(|standing| standing.is_final && standing.has_program);
    rank(graded, |standing| standing.total);
    (standings, Vec::new())
}

/// Gives `standings` their ranks in order. Equal keys share one, and the next ranks stay empty.
fn rank<'a, K: PartialEq>(
    standings: impl Iterator<Item = &'a mut Standing>,
    key: impl Fn(&Standing) -> K,
) {
    let mut above: Option<(K, usize)> = None;
    for (place, standing) in (1..).zip(standings) {
        let own = key(standing);
        let rank = above.filter(|(key, _)| *key == own).map_or(place, |(_, rank)| rank);
        (standing.rank, above) = (Some(rank), Some((own, rank)));
    }
}

/// In the order of their names.
fn entries(report: &Report) -> Vec<Entry<'_>> {
    let columns: HashMap<&String, usize> =
        report.problems.iter().map(|it| &it.name).zip(0..).collect();
    let mut entries: HashMap<_, Entry<'_>> = HashMap::new();
    let new = |(name, id)| Entry {
        name,
        id,
        cells: vec![None; report.problems.len()],
        adjustments: Vec::new(),
    };
    for author in report.grading.iter().flat_map(|grading| &grading.authors) {
        let who = (&*author.name, author.id.as_deref());
        entries.insert(who, new(who));
    }
    for result in &report.results {
        let who = (result.author.as_deref().unwrap_or_default(), result.author_id.as_deref());
        if let Some(&column) = columns.get(&result.problem) {
            entries.entry(who).or_insert_with(|| new(who)).cells[column] = Some(result);
        }
    }
    for total in report.grading.iter().flat_map(|grading| &grading.total_adjustments) {
        if let Some(entry) = entries.get_mut(&(&*total.author, total.author_id.as_deref())) {
            entry.adjustments.push(&total.adjustment);
        }
    }
    let mut entries: Vec<Entry<'_>> = entries.into_values().collect();
    entries.sort_by_cached_key(|Entry { name, id, .. }| {
        (natural_order::key(name), id.map(natural_order::key), *name, *id)
    });
    entries
}

fn add_up(entry: &Entry<'_>, report: &Report) -> Standing {
    let scores = entry.cells.iter().flatten().filter_map(|result| result.mark().points());
    let steps = entry.adjustments.iter().map(|step| step.points);
    let open = entry.cells.iter().zip(&report.problems).filter_map(|(cell, problem)| {
        Some(format!("{}: {}", problem.name, cell.map_or(Some("not graded"), what_is_open)?))
    });
    let open: Vec<String> = open.collect();
    let is_set = entry.adjustments.iter().any(|step| step.kind == AdjustmentKind::Score);
    let doubt = report.caveat().or_else(|| (!open.is_empty() && !is_set).then(|| open.join(", ")));
    Standing {
        author: entry.name.to_owned(),
        author_id: entry.id.map(str::to_owned),
        total: sum(scores.chain(steps)),
        is_final: doubt.is_none(),
        doubt,
        has_program: entry.adjustments.iter().any(|step| step.kind.gives_points())
            || entry.cells.iter().any(|cell| cell.is_none_or(|own| own.mark() != Mark::Missing)),
        ..Standing::default()
    }
}

fn what_is_open(result: &ProgramResult) -> Option<&'static str> {
    match result.mark() {
        Mark::JudgeError => Some("judge error"),
        Mark::Unfinished => Some("not graded"),
        _ if result.has_set_score() => None,
        _ if result.handed_in.as_ref().is_some_and(|handed_in| handed_in.outdated) => {
            Some("judged before the problem changed")
        }
        _ => result.doubts.first().map(|doubt| doubt.about.question()),
    }
}
