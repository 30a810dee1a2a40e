//! The report's parts for the page. Each keeps the fields that it has in the JSON, and gains `words`:
//! the sentences and figures that the page shares with the other formats.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use serde_json::{Value, json};

use super::strength;
use crate::render::standings::{ProblemColumn, Row, Standings};
use crate::render::{RenderOptions, board, concerns, pairs, text, words};
use crate::report::{
    Breach, CaseResult, Code, Command, Comparison, Mark, ProblemSummary, ProgramResult, Report,
    SimilarPair, Standing, Verdict, either, percent,
};

#[derive(Serialize)]
struct Worded<Part, Words> {
    #[serde(flatten)]
    part: Part,
    words: Words,
}

pub fn report(standings: &Standings<'_>, options: &RenderOptions) -> Value {
    let report = standings.report;
    let grading = || report.grading.iter();
    let left_out = grading().flat_map(|grading| &grading.files).filter(|file| !file.graded);
    let identical = report.findings.iter().filter(|own| own.code == Code::IdenticalSubmissions);
    let meanings = Verdict::ALL.map(|verdict| (verdict.to_string(), words::meaning(verdict)));
    let problems = if report.command == Command::Similar { None } else { Some(&report.problems) };
    json!({
        "command": report.command,
        "ok": report.ok,
        "stress": report.stress,
        "changes": grading().flat_map(|grading| &grading.changes).collect::<Vec<_>>(),
        "left_out": left_out.collect::<Vec<_>>(),
        "identical": identical.collect::<Vec<_>>(),
        "words": {
            "title": standings.title(options),
            "found": problems.map(|problems| text::what_was_found(problems)),
            "outcome": text::outcome(report),
            "caveat": standings.caveat,
            "max_total": standings.max_total,
            "figures": figures(standings),
            "meanings": BTreeMap::from(meanings),
            "concerns": concerns::all(standings),
            "boards": board::all(report).into_iter().map(show_board).collect::<Vec<_>>(),
            "strength": report.strength.iter().map(strength::of).collect::<Vec<_>>(),
        },
    })
}

/// Sums up the final totals of those who handed something in.
fn figures(standings: &Standings<'_>) -> Option<Value> {
    let mut totals: Vec<f64> = standings.rows.iter().filter_map(Row::grade).collect();
    totals.sort_by(f64::total_cmp);
    let count = Some(totals.len()).filter(|count| *count > 0 && standings.has_authors())?;
    Some(json!({
        "graded": count,
        "full": totals.iter().filter(|total| **total >= standings.max_total).count(),
        "median": (totals[(count - 1) / 2] + totals[count / 2]) / 2.0,
        "mean": crate::units::exact::tidied(totals.iter().sum::<f64>() / count as f64),
    }))
}

fn show_board(own: board::Board<'_>) -> Value {
    let team = |standing: &Standing| {
        let cells = standing.problems.iter();
        let cells = cells.map(|cell| (board::sign(cell), board::words(cell), board::state(cell)));
        let owner = words::with_id(&standing.author, standing.author_id.as_deref());
        let words = json!({"owner": owner, "cells": cells.collect::<Vec<_>>()});
        json!(Worded { part: standing, words })
    };
    let teams: Vec<Value> = own.standings.iter().map(team).collect();
    json!({"title": own.title, "key": board::KEY, "is_frozen": own.is_frozen, "teams": teams})
}

pub fn problem(column: &ProblemColumn<'_>) -> impl Serialize + use<> {
    let part = ProblemSummary { hidden_code: Vec::new(), digests: None, ..column.problem.clone() };
    let words =
        json!({"facts": column.facts(), "max_score": column.max_score, "tests": column.tests()});
    Worded { part, words }
}

/// What the grid needs of each result at once. The rest is in its [`submission`].
pub fn results<'a>(
    all: impl Iterator<Item = &'a ProgramResult>,
    has_authors: bool,
) -> impl Iterator<Item = impl Serialize> {
    let mut first_owners: HashMap<(&str, &str), &ProgramResult> = HashMap::new();
    all.map(move |result| {
        // A team is compared under the name of its first member.
        let first = *first_owners.entry((&result.problem, result.name())).or_insert(result);
        let mark = result.mark();
        let words = json!({
            "owner": words::owner(result),
            "compared_as": words::owner(if result.handed_in.is_some() { first } else { result }),
            "no_score": (!matches!(mark, Mark::Score(_))).then(|| mark.words()),
            "slowest_ms": words::slowest_ms(result),
            "is_late": words::is_late(result),
            "is_a_sum": result.is_a_sum(),
        });
        let mut part = result.without_bulk();
        (part.handed_in, part.machine, part.message) = (None, None, String::new());
        if has_authors {
            part.groups.clear();
        }
        Worded { part, words }
    })
}

/// `results` are in the order that they have on the page.
pub fn standings<'a>(
    standings: &'a Standings<'a>,
    results: impl Iterator<Item = &'a ProgramResult>,
) -> impl Iterator<Item = impl Serialize> {
    let places: HashMap<_, usize> = results.map(std::ptr::from_ref).zip(0..).collect();
    let rows = if standings.has_authors() { &standings.rows[..] } else { &[] };
    standings.report.standings.iter().zip(rows).map(move |(part, row)| {
        let cells = row.cells.iter().map(|cell| cell.map(|own| places[&std::ptr::from_ref(own)]));
        let words = json!({
            "section": row.author.section,
            "status": row.status(),
            "notes": row.notes(),
            "raw_total": row.raw_points(),
            "is_total_adjusted": row.adjustments.iter().any(|step| step.points != 0.0),
            "cells": cells.collect::<Vec<_>>(),
        });
        Worded { part, words }
    })
}

pub fn comparisons(report: &Report) -> impl Iterator<Item = impl Serialize> {
    let mut programs_before = 0;
    pairs::by_problem(report).map(move |pairs::Pairs { comparison, pairs }| {
        let pair = |part: &SimilarPair| {
            let words = json!({
                "owners": pairs::owners(part),
                "percent": percent(part.score),
                "standing": pairs::standing(part),
                "programs": part.programs.map(|place| programs_before + place),
            });
            json!(Worded { part, words })
        };
        let words = json!({
            "facts": pairs::facts(comparison),
            "remark": pairs::remark(comparison),
            "pairs": pairs.into_iter().map(pair).collect::<Vec<_>>(),
        });
        programs_before += comparison.programs.len();
        let Comparison { problem, histogram, sampled, groups, .. } = comparison;
        let part = json!({"problem": problem, "histogram": histogram, "sampled": sampled, "groups": groups});
        Worded { part, words }
    })
}

/// All that the page shows of one result when its cell is opened.
pub fn submission(result: &ProgramResult) -> impl Serialize {
    #[derive(Serialize)]
    struct Words<Case> {
        facts: Vec<String>,
        adjustments: Vec<String>,
        breaches: Vec<String>,
        cases: Vec<Case>,
    }
    let breach = |Breach { path, line, message }: &Breach| {
        format!("{path}{} {message}", line.map(|line| format!(":{line}")).unwrap_or_default())
    };
    let words = Words {
        facts: facts(result),
        adjustments: words::adjustments(result),
        breaches: result.handed_in.iter().flat_map(|own| &own.breaches).map(breach).collect(),
        cases: result.cases.iter().map(case).collect(),
    };
    let attempts = if result.history.len() > 1 { &result.history[..] } else { &[] };
    let part = json!({
        "message": result.message,
        "groups": result.groups,
        "history": attempts,
        "sources": result.handed_in.as_ref().map(|handed_in| &handed_in.sources),
    });
    Worded { part, words }
}

/// A list, and not an object, since there may be a million.
fn case(case: &CaseResult) -> impl Serialize {
    let (memory, remarks) = (case.memory_kib().map(words::memory), case.remarks());
    (
        case.test(),
        case.verdict,
        case.cpu_ms(),
        memory,
        &remarks.message,
        &remarks.hint,
        case.detail(),
    )
}

fn facts(result: &ProgramResult) -> Vec<String> {
    if result.verdict == Verdict::Missing {
        return Vec::new();
    }
    let mut facts = words::what_was_graded(result);
    facts.extend(result.standard.as_deref().map(|name| format!("built as {name}")));
    facts.extend(result.expected.as_deref().map(|own| format!("expected {}", either(own))));
    let limits = &result.limits;
    let (time, memory) = (words::time(limits.time_ms as f64), words::memory(limits.memory_kib));
    facts.push(format!("limits {time} and {memory}"));
    facts.extend(result.machine.as_ref().and_then(|machine| machine.compiler.clone()));
    facts
}
