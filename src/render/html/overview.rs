//! What the page needs at once: the grid, the figures and the notices. `page/data.js` has the types.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::pairs::{self, Comparison};
use super::strength::{self, Strength};
use crate::render::concerns::{self, Concern};
use crate::render::standings::{Mark, ProblemColumn, Row, Standings};
use crate::render::words::{self, readable};
use crate::render::{RenderOptions, text};
use crate::report::Verdict;
use crate::report::{Command, ProgramResult};
use crate::units::exact;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview<'a> {
    title: String,
    command: Command,
    found: String,
    ok: bool,
    outcome: String,
    caveat: Option<String>,
    max_total: f64,
    meanings: BTreeMap<String, &'static str>,
    problems: Vec<Problem>,
    /// Problem by problem, in the order of the lines of submissions.
    results: Vec<Brief>,
    authors: Option<Vec<Author>>,
    boards: Vec<super::board::Board>,
    concerns: Vec<Concern>,
    comparisons: Vec<Comparison<'a>>,
    strength: Vec<Strength>,
    changes: Vec<[String; 5]>,
    left_out: Vec<[String; 2]>,
    /// What `stress` found: the input, the answer and the output.
    counterexample: Option<[String; 3]>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Problem {
    name: String,
    title: Option<String>,
    facts: String,
    max_score: f64,
    /// From `verify`: whether the time limit is fine, and then why.
    timing: Vec<String>,
    time_note: Option<String>,
    tests: Vec<TestSummary>,
    catches: Option<CatchTable>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TestSummary {
    name: String,
    groups: Vec<String>,
    passed: usize,
    judged: usize,
    skipped: usize,
    fails_everybody: bool,
}

#[derive(Serialize)]
struct CatchTable {
    solutions: Vec<(String, usize)>,
    tests: Vec<(String, Vec<Verdict>)>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Brief {
    problem: usize,
    owner: String,
    /// For a member of a team but the first: that one, under whose name the team was compared.
    compared_as: Option<String>,
    verdict: Verdict,
    as_expected: bool,
    /// `None` where `mark` is no number.
    score: Option<f64>,
    mark: String,
    passed: usize,
    slowest_ms: Option<f64>,
    limit_ms: u64,
    late: bool,
    adjusted: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Author {
    name: String,
    id: Option<String>,
    section: Option<String>,
    rank: Option<usize>,
    points: f64,
    total: String,
    status: Option<String>,
    in_doubt: bool,
    /// Each adjustment in words, and what the tests alone gave.
    notes: Vec<String>,
    raw_total: String,
    is_total_adjusted: bool,
    /// Places in `results`.
    cells: Vec<Option<usize>>,
}

impl<'a> Overview<'a> {
    pub fn of(standings: &Standings<'a>, options: &RenderOptions) -> Self {
        let report = standings.report;
        let results = || {
            let columns = standings.columns.iter().enumerate();
            columns.flat_map(|(index, column)| {
                column.results.iter().map(move |result| (index, *result))
            })
        };
        let places: HashMap<*const ProgramResult, usize> =
            results().map(|(_, result)| std::ptr::from_ref(result)).zip(0..).collect();
        let verdicts = (report.results.iter()).flat_map(|result| {
            let attempts = result.history.iter().map(|attempt| attempt.verdict);
            result.cases.iter().map(|case| case.verdict).chain(attempts).chain([result.verdict])
        });
        let exposed = report.strength.iter().flat_map(|own| &own.exposed);
        let verdicts = verdicts.chain(exposed.map(|own| own.verdict));
        let mut meanings = BTreeMap::new();
        meanings.extend(verdicts.map(|verdict| (verdict.to_string(), words::meaning(verdict))));
        let grading = || report.grading.iter();
        let left_out = grading().flat_map(|grading| &grading.files).filter(|file| !file.graded);
        Self {
            title: standings.title(options),
            command: report.command,
            found: match report.command {
                Command::Similar => String::new(),
                _ => text::what_was_found(&report.problems),
            },
            strength: report.strength.iter().map(strength::of).collect(),
            ok: report.ok,
            outcome: readable(&text::outcome(report)),
            caveat: standings.caveat.clone(),
            max_total: standings.max_total,
            meanings,
            problems: standings.columns.iter().map(problem).collect(),
            results: briefs(results()),
            authors: (standings.has_authors())
                .then(|| standings.rows.iter().map(|row| author(row, &places)).collect()),
            boards: super::board::all(report),
            concerns: concerns::all(standings),
            comparisons: pairs::comparisons(report),
            changes: grading().flat_map(|grading| &grading.changes).map(words::change).collect(),
            left_out: left_out
                .map(|file| [readable(&file.path), readable(&file.explanation())])
                .collect(),
            counterexample: report.stress.as_ref().filter(|stress| stress.input.is_some()).map(
                |stress| {
                    [&stress.input, &stress.expected, &stress.actual]
                        .map(|text| words::readable_lines(text.as_deref().unwrap_or_default()))
                },
            ),
        }
    }
}

fn problem(column: &ProblemColumn<'_>) -> Problem {
    let summary = column.problem;
    let tests = column.tests().into_iter().map(|test| TestSummary {
        name: readable(test.name),
        groups: match summary.test_groups.get(test.name) {
            Some(groups) => groups.iter().map(|group| readable(group)).collect(),
            None => test.group.into_iter().map(readable).collect(),
        },
        passed: test.passed,
        judged: test.judged,
        skipped: test.skipped,
        fails_everybody: summary
            .suspect_tests
            .iter()
            .any(|it| it.test == test.name && it.passed == 0),
    });
    Problem {
        name: readable(&summary.name),
        title: summary.title.as_deref().map(readable),
        facts: readable(&column.facts()),
        max_score: column.max_score,
        timing: summary.timing.iter().map(|line| readable(line)).collect(),
        time_note: summary.time_note.as_deref().map(readable),
        tests: tests.collect(),
        catches: summary.catches.as_ref().map(|catches| CatchTable {
            solutions: catches
                .solutions
                .iter()
                .map(|it| (readable(&it.submission), it.caught_by))
                .collect(),
            tests: catches
                .tests
                .iter()
                .map(|it| (readable(&it.test), it.verdicts.clone()))
                .collect(),
        }),
    }
}

fn briefs<'a>(results: impl Iterator<Item = (usize, &'a ProgramResult)>) -> Vec<Brief> {
    let mut first_owners: HashMap<(usize, &str), &ProgramResult> = HashMap::new();
    let with_team = |(problem, result): (usize, &'a ProgramResult)| {
        let first = *first_owners.entry((problem, result.name())).or_insert(result);
        let is_shared = result.handed_in.is_some() && !std::ptr::eq(first, result);
        Brief { compared_as: is_shared.then(|| words::owner(first)), ..brief(problem, result) }
    };
    results.map(with_team).collect()
}

fn brief(problem: usize, result: &ProgramResult) -> Brief {
    let mark = Mark::of(Some(result));
    Brief {
        problem,
        owner: words::owner(result),
        compared_as: None,
        verdict: result.verdict,
        as_expected: result.as_expected,
        score: result.score.filter(|_| matches!(mark, Mark::Score(_))),
        mark: mark.words(),
        passed: words::tests_passed(result),
        slowest_ms: words::slowest_ms(result),
        limit_ms: result.limits.time_ms,
        late: words::is_late(result),
        adjusted: result.adjustments.iter().any(|step| step.points != 0.0),
    }
}

fn author(row: &Row<'_>, places: &HashMap<*const ProgramResult, usize>) -> Author {
    let place = |result: &ProgramResult| places[&std::ptr::from_ref(result)];
    Author {
        name: readable(&row.author.name),
        id: row.author.id.as_deref().map(readable),
        section: row.author.section.as_deref().map(readable),
        rank: row.rank,
        points: row.points,
        total: exact::show(row.points),
        status: row.status(),
        in_doubt: row.doubt.is_some(),
        notes: row.notes(),
        is_total_adjusted: row.adjustments.iter().any(|step| step.points != 0.0),
        raw_total: exact::show(row.raw_points()),
        cells: row.cells.iter().map(|cell| cell.map(place)).collect(),
    }
}
