//! What `verify` adds to a problem's table: which tests catch which wrong solutions.

use super::Style;
use super::strip::mark;
use super::style::{padded, width_of};
use crate::report::ProgramResult;
use crate::verdict::Verdict;
use crate::wording::count;

const MOST_ROWS: usize = 8;

/// A column for each solution that should fail, and a row for each test that catches any.
/// The tests that the set could least do without come first.
pub fn catches(results: &[&ProgramResult], style: Style) -> Vec<String> {
    let should_fail = |result: &&&ProgramResult| match &result.expected {
        Some(verdicts) => !verdicts.contains(&Verdict::Accepted),
        None => result.verdict.is_failure(),
    };
    let wrong: Vec<&ProgramResult> = results
        .iter()
        .filter(should_fail)
        .filter(|result| !result.cases.is_empty())
        .copied()
        .collect();
    let Some(tests) = wrong.first().map(|result| &result.cases) else { return Vec::new() };
    let is_caught = |verdict: Verdict| verdict.is_failure() && verdict != Verdict::JudgeError;
    let catchers: Vec<usize> = wrong
        .iter()
        .map(|result| result.cases.iter().filter(|case| is_caught(case.verdict)).count())
        .collect();
    let verdicts = |test: usize| {
        wrong
            .iter()
            .map(move |result| result.cases.get(test).map_or(Verdict::Skipped, |case| case.verdict))
    };
    let worth = |test: &usize| -> f64 {
        verdicts(*test)
            .zip(&catchers)
            .filter(|(verdict, _)| is_caught(*verdict))
            .map(|(_, all)| 1.0 / *all as f64)
            .sum()
    };
    let mut rows: Vec<usize> = (0..tests.len()).filter(|test| worth(test) > 0.0).collect();
    rows.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    let shown = if style.is_verbose { rows.len() } else { rows.len().min(MOST_ROWS) };

    let name_width =
        rows[..shown].iter().map(|test| width_of(&tests[*test].test)).max().unwrap_or(0).max(9);
    let numbers: String = (1..=wrong.len()).map(|number| format!("{number:>3}")).collect();
    let mut lines = vec![
        String::new(),
        format!("  {}", style.dim(&format!("{}{numbers}", padded("caught by", name_width)))),
    ];
    for &test in &rows[..shown] {
        let marks: String = verdicts(test)
            .map(|verdict| format!("  {}", style.by_verdict(mark(verdict), verdict)))
            .collect();
        lines.push(format!("  {}{marks}", padded(&style.plain(&tests[test].test), name_width)));
    }
    lines.extend((rows.len() > shown).then(|| {
        format!(
            "  {}",
            style.dim(&format!("and {}; -v lists them", count(rows.len() - shown, "more test")))
        )
    }));
    for (number, (result, catchers)) in (1..).zip(wrong.iter().zip(catchers)) {
        let caught = if catchers == 0 {
            style.bad("caught by no test")
        } else {
            style.dim(&format!("caught by {}", count(catchers, "test")))
        };
        lines.push(format!(
            "  {} {}, {caught}",
            style.dim(&format!("{number}:")),
            style.plain(result.name())
        ));
    }
    lines
}
