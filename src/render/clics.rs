//! `scoreboard.json`, as the ICPC's contest API has it.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::report::{Contest, ProgramResult, Report, Standing, Tries};
use crate::units::contest_time::{self, MINUTE};
use crate::units::local_time;

/// `standings` are the report's final or frozen ones.
pub fn write(report: &Report, standings: &[Standing], out: &mut dyn Write) -> io::Result<()> {
    let contest = report.contest().cloned().unwrap_or_default();
    let start = contest.start.and_then(local_time::instant);
    let at = |ms: Option<i64>| {
        let time = start?.checked_add(jiff::SignedDuration::from_millis(ms?)).ok()?;
        Some(time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string())
    };
    let attempts = report.results.iter().flat_map(|result| &result.history);
    let end = contest.length_ms.or(attempts.filter_map(|attempt| attempt.contest_ms).max());
    let is_frozen = !std::ptr::eq(standings, &*report.standings);
    let now = || jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
    // Those who sent nothing have no rank of ours, and share the last.
    let last = 1 + standings.iter().filter(|standing| standing.rank.is_some()).count();
    let mut results = std::collections::HashMap::<_, Vec<&ProgramResult>>::new();
    for result in &report.results {
        results.entry((result.author.as_ref(), &result.author_id)).or_default().push(result);
    }
    let row = |standing: &Standing| {
        let own = results.get(&(Some(&standing.author), &standing.author_id));
        let (score, problems) = if contest.is_icpc() {
            by_solved(standing, &contest)
        } else {
            by_points(standing, own.map_or(&[], Vec::as_slice), &contest)
        };
        let team = standing.author_id.as_ref().unwrap_or(&standing.author);
        json!({"rank": standing.rank.unwrap_or(last), "team_id": team, "score": score, "problems": problems})
    };
    let scoreboard = json!({
        "time": at(end).unwrap_or_else(now),
        "contest_time": contest_time::show(end.unwrap_or_default()),
        "state": {
            "started": at(Some(0)),
            "frozen": at(contest.frozen_from()),
            "ended": at(end),
            "thawed": at(end.filter(|_| !is_frozen && contest.frozen_from().is_some())),
            "finalized": null,
            "end_of_updates": null,
        },
        "rows": standings.iter().map(row).collect::<Vec<_>>(),
    });
    serde_json::to_writer_pretty(&mut *out, &scoreboard)?;
    writeln!(out)
}

fn by_solved(standing: &Standing, contest: &Contest) -> (Value, Vec<Value>) {
    let clock = |minutes: i64| contest_time::show(minutes * MINUTE);
    let problem = |cell: &Tries| {
        let mut problem = json!({
            "problem_id": id_of(&cell.problem, contest),
            "num_judged": cell.tries,
            "num_pending": cell.pending,
            "solved": cell.solved_at.is_some(),
        });
        if let Some(minute) = cell.solved_at {
            (problem["time"], problem["first_to_solve"]) =
                (clock(minute).into(), cell.first_to_solve.into());
        }
        problem
    };
    let last = standing.problems.iter().filter_map(|cell| cell.solved_at).max();
    let score = json!({
        "num_solved": standing.solved,
        "total_time": standing.penalty.map(clock),
        "time": last.map(clock),
    });
    (score, standing.problems.iter().map(problem).collect())
}

fn by_points(
    standing: &Standing,
    results: &[&ProgramResult],
    contest: &Contest,
) -> (Value, Vec<Value>) {
    let time = |result: &ProgramResult| {
        let counted = result.history.iter().rfind(|attempt| attempt.counts);
        (result.score > Some(0.0)).then(|| counted.and_then(|it| it.contest_ms).unwrap_or_default())
    };
    let problem = |result: &&ProgramResult| {
        let mut problem = json!({
            "problem_id": id_of(&result.problem, contest),
            "num_judged": result.history.len(),
            "num_pending": 0,
            "score": result.score.unwrap_or_default(),
        });
        if let Some(ms) = time(result) {
            problem["time"] = contest_time::show(ms).into();
        }
        problem
    };
    let last = results.iter().filter_map(|result| time(result)).max().map(contest_time::show);
    (json!({"score": standing.total, "time": last}), results.iter().map(problem).collect())
}

fn id_of<'a>(name: &'a String, contest: &'a Contest) -> &'a String {
    contest.problem_ids.get(name).unwrap_or(name)
}
