//! What only `verify` shows: a table of which tests catch which solutions, or, for a whole
//! contest, one line for each problem.

use super::Style;
use super::strip::mark;
use super::style::{padded, width_of};
use crate::render::standings::{ProblemColumn, Standings};
use crate::report::{Catcher, Catches, Caught, Command, Severity};
use crate::text::wording::count;

const MOST_ROWS: usize = 8;
const MOST_PROBLEMS_IN_FULL: usize = 2;

/// Whether this is an audit of too many problems to show each in full.
pub fn is_long(standings: &Standings<'_>, style: Style) -> bool {
    standings.report.command == Command::Verify
        && standings.columns.len() > MOST_PROBLEMS_IN_FULL
        && !style.is_verbose
}

pub fn overview(standings: &Standings<'_>, style: Style) -> Vec<String> {
    let (columns, findings) = (&standings.columns, &standings.report.findings);
    let width = columns.iter().map(|column| width_of(&column.problem.name)).max().unwrap_or(0);
    let line = |ProblemColumn { problem, results, .. }: &ProblemColumn<'_>| {
        let kept = results.iter().filter(|result| result.as_expected).count();
        let own = findings.iter().filter(|own| own.problem.as_ref() == Some(&problem.name));
        let mark = match own.map(|finding| finding.severity).min() {
            _ if kept < results.len() => style.bad("✗"),
            Some(Severity::Error) => style.bad("✗"),
            Some(Severity::Warning) => style.warn("!"),
            _ => style.good("✓"),
        };
        let (name, tests) =
            (padded(&style.bold(&problem.name), width), count(problem.tests, "test"));
        let solutions = format!("{kept:>2} of {} as expected", count(results.len(), "solution"));
        let timing = style.dim(problem.timing.first().map_or("", String::as_str));
        format!("  {mark} {name}  {tests:>9}  {solutions:<30}  {timing}").trim_end().to_owned()
    };
    let more =
        style.dim("  -v, or one problem's path, shows each solution and the tests that catch it");
    columns.iter().map(line).chain([more]).collect()
}

pub fn catches(Catches { solutions, tests }: &Catches, style: Style) -> Vec<String> {
    let shown = if style.is_verbose { &tests[..] } else { &tests[..tests.len().min(MOST_ROWS)] };

    let name_width = shown.iter().map(|catcher| width_of(&catcher.test)).max().unwrap_or(0).max(4);
    let numbers: String = (1..=solutions.len()).map(|number| format!("{number:>3}")).collect();
    let mut lines = vec![
        String::new(),
        format!("  {}", style.dim("which tests catch which solutions")),
        format!("  {}", style.dim(&format!("{}{numbers}", padded("test", name_width)))),
    ];
    for Catcher { test, verdicts } in shown {
        let marks: String = (verdicts.iter())
            .map(|verdict| format!("  {}", style.by_verdict(mark(*verdict), *verdict)))
            .collect();
        lines.push(format!("  {}{marks}", padded(&style.plain(test), name_width)));
    }
    if tests.len() > shown.len() {
        let more = count(tests.len() - shown.len(), "more test");
        lines.push(format!("  {}", style.dim(&format!("and {more}; -v lists them"))));
    }
    for (number, Caught { submission, caught_by }) in (1..).zip(solutions) {
        let caught = if *caught_by == 0 {
            style.bad("caught by no test")
        } else {
            style.dim(&format!("caught by {}", count(*caught_by, "test")))
        };
        let number = style.dim(&format!("{number}:"));
        lines.push(format!("  {number} {}, {caught}", style.plain(submission)));
    }
    lines
}
