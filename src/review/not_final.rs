//! Failing a grading in which a score still rests on a guess.

use std::collections::{BTreeMap, HashSet};

use crate::report::{AdjustmentKind, Author, Code, Finding, Report};
use crate::text::wording::few;

/// Gives the report an error for each doubt that no adjustment settles, in place of any it had.
pub fn review(report: &mut Report) {
    let totals = report.grading.iter().flat_map(|grading| &grading.total_adjustments);
    let settled: HashSet<_> = totals
        .filter(|total| total.adjustment.kind == AdjustmentKind::Score)
        .map(|total| (Some(&total.author), &total.author_id))
        .collect();
    let mut open: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for result in &report.results {
        if !result.has_set_score()
            && !settled.contains(&(result.author.as_ref(), &result.author_id))
        {
            for doubt in &result.doubts {
                let cause = (&result.problem, &doubt.message, &doubt.hint);
                let (name, id) =
                    (result.author.clone().unwrap_or_default(), result.author_id.clone());
                open.entry(cause)
                    .or_default()
                    .push(Author { name, id, ..Author::default() }.label());
            }
        }
    }
    let findings = open.into_iter().map(|((problem, message, hint), authors)| {
        Finding::error(Code::NotFinal, format!("not final for {}: {message}", few(authors)))
            .hint(format!("{hint}; a `score` in the adjustments also settles it"))
            .in_problem(problem)
    });
    report.findings.retain(|finding| finding.code != Code::NotFinal);
    report.findings.extend(findings);
    report.findings.sort_by_key(|finding| finding.severity);
    report.conclude();
}
