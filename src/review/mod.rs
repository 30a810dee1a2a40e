//! What is worked out from finished results, with no program run: the teacher's adjustments,
//! lateness, and what the results show when seen together. `report` does it again on saved results.

mod adjust;
mod catches;
mod counting;
mod icpc;
mod lateness;
mod not_final;
mod own_file;
mod rules;
mod sheet;
mod standings;
mod suspect_tests;

pub use self::adjust::adjust;
pub use self::counting::{choose, earned};
pub use self::lateness::{Deadline, Deadlines};
pub use self::own_file::own_files;
pub use self::rules::{RuleChanges, RuleSource};
use crate::report::{Code, Report};

/// Fills in the standings, and what each problem's results say about its tests.
pub fn analyse(report: &mut Report) {
    (report.standings, report.frozen_standings) = standings::of(report);
    if report.contest().is_some() {
        report.findings.retain(|finding| finding.code != Code::ChangedVerdict);
        report.findings.extend(icpc::changed_verdicts(&report.results));
        report.findings.sort_by_key(|finding| finding.severity);
    }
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
