//! The tables that CSV and xlsx share. The first row of each is its heading.

use std::collections::HashMap;
use std::iter::once;

use super::{Value, headings};
use crate::render::concerns::Concern;
use crate::render::standings::{Mark, ProblemColumn, Row, Standings};
use crate::render::{board, words};
use crate::report::{ProgramResult, Report, Standing};
use crate::units::exact;
use crate::units::local_time::{self, LocalTime};

/// A row for each author.
pub fn grades<'a>(standings: &'a Standings<'_>) -> impl Iterator<Item = Vec<Value>> + 'a {
    let has_sections = standings.rows.iter().any(|row| row.author.section.is_some());
    let titled =
        |name: &str, max_score| Value::from(&format!("{name} ({})", exact::show(max_score)));
    let mut heading = headings(["Rank", "Name", "Student ID"]);
    heading.extend(has_sections.then(|| "Section".into()));
    heading.extend(
        standings.columns.iter().map(|column| titled(&column.problem.name, column.max_score)),
    );
    heading.extend([titled("Total", standings.max_total), "Status".into()]);
    let extra = Extra::of(standings);
    heading.extend(extra.headings());
    heading.extend(standings.out_of.map(|out_of| titled("Grade", out_of)));

    let line = move |row: &Row<'_>| {
        let author = &row.author;
        let mut line = vec![row.rank.into(), (&author.name).into(), author.id.as_ref().into()];
        line.extend(has_sections.then(|| author.section.as_ref().into()));
        line.extend(row.marks().map(Value::from));
        let status: Vec<String> = row.status().into_iter().chain(row.lateness()).collect();
        line.extend([row.grade().map(Value::Score).into(), (&status.join("; ")).into()]);
        let latest = row.cells.iter().flatten().filter_map(|result| time_of(result)).max();
        line.extend(extra.cells(
            latest,
            row.grade().map(|_| row.raw_points()),
            row.notes().join(". "),
        ));
        if standings.out_of.is_some() {
            let grade = row.grade().map(|total| standings.scaled(total, standings.out_of));
            line.push(grade.map(Value::Score).into());
        }
        line
    };
    once(heading).chain(standings.rows.iter().map(line))
}

/// A row for each team of an ICPC board.
pub fn board<'a>(
    report: &Report,
    standings: &'a [Standing],
) -> impl Iterator<Item = Vec<Value>> + use<'a> {
    let mut heading = headings(["Rank", "Team", "ID", "Solved", "Penalty"]);
    heading.extend(report.problems.iter().map(|problem| Value::from(&problem.name)));
    heading.push("Status".into());
    let line = |standing: &Standing| {
        let Standing { rank, author, author_id, solved, penalty, problems, doubt, .. } = standing;
        let mut line =
            vec![(*rank).into(), author.into(), author_id.as_ref().into(), (*solved).into()];
        line.push(penalty.map(|minutes| Value::Number(minutes as f64)).into());
        line.extend(problems.iter().map(|cell| Value::from(&board::words(cell))));
        line.push(doubt.as_ref().map(|doubt| format!("not final ({doubt})")).as_ref().into());
        line
    };
    once(heading).chain(standings.iter().map(line))
}

/// A row for each program on each problem.
pub fn details<'a>(standings: &'a Standings<'_>) -> impl Iterator<Item = Vec<Value>> + 'a {
    let has_authors = standings.has_authors();
    let mut heading = if has_authors { headings(["Name", "Student ID"]) } else { Vec::new() };
    heading.extend(headings(["Problem", "Submission", "Language", "Verdict", "Score", "Out of"]));
    heading.extend(headings(["Tests passed", "Tests", "Slowest (ms)", "Memory (KiB)"]));
    heading.extend(headings(if has_authors {
        ["Attempt", "Late"]
    } else {
        ["Expected", "As expected"]
    }));
    heading.push("Message".into());
    let extra = Extra::of(standings);
    heading.extend(extra.headings());

    let yes_or_no = |is_so| Value::from(if is_so { "yes" } else { "no" });
    let line = move |result: &ProgramResult| {
        let mut line = if has_authors { whose(result) } else { Vec::new() };
        let has_run = !result.cases.is_empty();
        line.extend([
            (&result.problem).into(),
            result.submission.as_ref().into(),
            result.language.as_ref().into(),
            Value::Verdict(result.verdict),
            result.score.map(Value::Score).into(),
            Value::Score(result.max_score),
            has_run.then(|| words::tests_passed(result)).into(),
            has_run.then_some(result.cases.len()).into(),
            words::slowest_ms(result).map(Value::Number).into(),
            words::peak_kib(result).map(|kib| Value::Number(kib as f64)).into(),
        ]);
        line.extend(match (&result.handed_in, &result.expected) {
            (Some(handed_in), _) => [handed_in.attempt.into(), yes_or_no(words::is_late(result))],
            _ if has_authors => [Value::Blank, Value::Blank],
            (None, expected) => [
                expected.as_deref().map(crate::report::either).as_ref().into(),
                yes_or_no(result.as_expected),
            ],
        });
        line.push(Value::Text(words::readable_lines(&result.message)));
        line.extend(extra.cells(
            time_of(result),
            result.raw_score,
            words::adjustments(result).join(", "),
        ));
        line
    };
    once(heading).chain(standings.report.results.iter().map(line))
}

/// One problem: a row for each program, with its verdict on every test.
pub fn verdicts<'a>(
    column: &'a ProblemColumn<'_>,
    has_authors: bool,
) -> impl Iterator<Item = Vec<Value>> + 'a {
    let tests = column.tests();
    let mut heading =
        if has_authors { headings(["Name", "Student ID"]) } else { headings(["Submission"]) };
    heading.push("Score".into());
    heading.extend(tests.iter().map(|test| test.name.into()));
    let places: HashMap<&str, usize> = tests.iter().map(|test| test.name).zip(0..).collect();

    let line = move |result: &&ProgramResult| {
        let mut line = if has_authors { whose(result) } else { vec![result.name().into()] };
        line.push(Mark::of(Some(result)).into());
        let first = line.len();
        line.resize(first + places.len(), Value::Blank);
        for case in &result.cases {
            line[first + places[case.test().as_str()]] = Value::Verdict(case.verdict);
        }
        line
    };
    once(heading).chain(column.results.iter().map(line))
}

pub fn concerns(concerns: &[Concern]) -> impl Iterator<Item = Vec<Value>> {
    let line = |concern: &Concern| {
        vec![
            concern.gravity().into(),
            concern.code.map(|code| code.to_string()).as_ref().into(),
            concern.place.as_ref().into(),
            Value::Text(concern.message.clone()),
            (&concern.also.join(", ")).into(),
        ]
    };
    once(headings(["Severity", "Code", "Where", "Message", "Also"]))
        .chain(concerns.iter().map(line))
}

fn whose(result: &ProgramResult) -> Vec<Value> {
    vec![result.author.as_ref().into(), result.author_id.as_ref().into()]
}

fn time_of(result: &ProgramResult) -> Option<LocalTime> {
    result.handed_in.as_ref()?.arrival.time
}

/// The last columns, which a table has only if they would say something.
#[derive(Clone, Copy)]
struct Extra {
    has_times: bool,
    has_adjustments: bool,
}

impl Extra {
    fn of(standings: &Standings<'_>) -> Self {
        Self {
            has_times: standings.report.results.iter().any(|result| time_of(result).is_some()),
            has_adjustments: standings.rows.iter().any(|row| !row.notes().is_empty()),
        }
    }

    fn headings(self) -> Vec<Value> {
        self.chosen(["Handed in", "From the tests", "Adjustments"].map(Value::from))
    }

    fn cells(self, time: Option<LocalTime>, raw_score: Option<f64>, notes: String) -> Vec<Value> {
        let time = time.map(local_time::show);
        self.chosen([time.as_ref().into(), raw_score.map(Value::Score).into(), (&notes).into()])
    }

    fn chosen(self, values: [Value; 3]) -> Vec<Value> {
        let shown = [self.has_times, self.has_adjustments, self.has_adjustments];
        values
            .into_iter()
            .zip(shown)
            .filter_map(|(value, is_shown)| is_shown.then_some(value))
            .collect()
    }
}
