//! Gradescope's `results.json`: one author's feedback, with an entry for each problem.

use std::collections::HashSet;
use std::io::{self, Write};

use serde::Serialize;

use super::feedback;
use super::standings::{Mark, ProblemColumn, Standings};
use super::{RenderOptions, write_json};
use crate::report::Verdict;
use crate::report::{Command, ProgramResult, Report};

/// Without it, Gradescope reads names and output as HTML.
const AS_TEXT: &str = "text";

#[derive(Serialize)]
struct Results {
    /// With no score, Gradescope reports a failed autograder rather than a grade.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    output: String,
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    /// Our terminal report shows hidden tests.
    stdout_visibility: &'static str,
    tests: Vec<GradescopeTest>,
}

#[derive(Serialize)]
struct GradescopeTest {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    max_score: f64,
    status: &'static str,
    output: String,
}

pub fn can_hold(report: &Report) -> bool {
    let mut problems = HashSet::new();
    matches!(report.command, Command::Run | Command::Grade)
        && report.grading.as_ref().is_none_or(|grading| grading.authors.len() == 1)
        && !report.results.is_empty()
        && report.results.iter().all(|result| problems.insert(&result.problem))
}

pub fn write(
    standings: &Standings<'_>,
    options: &RenderOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    let row = standings.rows.first().ok_or_else(|| io::Error::other("there are no results"))?;
    let reveal = feedback::chosen_reveal(standings.report, options);
    let is_final = row.doubt.is_none();
    let scaled = |points: f64| standings.scaled(points, options.out_of);
    let test = |(cell, column): (&Option<&ProgramResult>, &ProblemColumn<'_>)| {
        let mark = Mark::of(*cell);
        let passed = cell.is_some_and(|result| result.verdict == Verdict::Accepted);
        let mut lines = vec![mark.out_of(column.max_score)];
        lines.extend(feedback::on_problem(row, *cell, column, reveal));
        GradescopeTest {
            name: feedback::problem_name(column),
            score: mark.points().filter(|_| is_final).map(scaled),
            max_score: scaled(column.max_score),
            status: if passed { "passed" } else { "failed" },
            output: lines.join("\n"),
        }
    };
    let results = Results {
        score: is_final.then(|| scaled(row.points)),
        output: feedback::total(row, standings),
        output_format: AS_TEXT,
        test_output_format: AS_TEXT,
        test_name_format: AS_TEXT,
        stdout_visibility: "hidden",
        tests: row.cells.iter().zip(&standings.columns).map(test).collect(),
    };
    write_json(&results, out)
}
