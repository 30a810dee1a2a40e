//! What `verify` adds to a problem's table: a column for each solution that should fail, and a
//! row for each test that catches any.

use super::Style;
use super::strip::mark;
use super::style::{padded, width_of};
use crate::report::{Catcher, Catches, Caught};
use crate::text::wording::count;

const MOST_ROWS: usize = 8;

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
