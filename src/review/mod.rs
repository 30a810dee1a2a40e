//! What is worked out from finished results, with no program run: the teacher's adjustments,
//! lateness, and what the results show when seen together. `report` does it again on saved results.

mod adjust;
mod catches;
mod lateness;
mod not_final;
mod rules;
mod sheet;
mod suspect_tests;

pub use self::adjust::adjust;
pub use self::lateness::Deadlines;
pub use self::rules::{OWN_FILE, RuleChanges, RuleSource};
use crate::report::Report;

/// Fills in what each problem's results say about its tests.
pub fn analyse(report: &mut Report) {
    // A part of the class is not everybody.
    let shard = report.grading.as_ref().and_then(|grading| grading.shard.as_ref());
    let is_whole = !report.interrupted && shard.is_none_or(|shard| shard.count == 1);
    for problem in &mut report.problems {
        let results: Vec<_> =
            report.results.iter().filter(|result| result.problem == problem.name).collect();
        problem.suspect_tests = if is_whole { suspect_tests::among(&results) } else { Vec::new() };
        if report.grading.is_none() {
            problem.catches = catches::among(&results);
        }
    }
}
