//! `--author`: every failure of one student, under the test's own name and the one in the feedback.

use super::failure::evidence;
use super::style::Style;
use crate::render::standings::{Mark, Row, Standings};
use crate::render::words::{self, meaning};
use crate::report::Verdict;

pub fn blocks(row: &Row<'_>, standings: &Standings<'_>, style: Style) -> Vec<Vec<String>> {
    let mut blocks = Vec::new();
    for (cell, column) in row.cells.iter().zip(&standings.columns) {
        let Some(result) = cell else { continue };
        let mark = Mark::of(*cell).out_of(column.max_score);
        let mut lines = vec![style.bold(&format!("{} on {}: {mark}", row.label, result.problem))];
        if result.submission.is_some() {
            lines.push(format!("  {}", words::what_was_graded(result).join(", ")));
        }
        if result.cases.is_empty() {
            lines.extend(result.message.lines().map(|line| format!("  {}", style.plain(line))));
        }
        blocks.push(lines);

        let names = words::names_in_feedback(result, column.problem);
        for (case, hidden) in result.cases.iter().zip(names) {
            if case.verdict == Verdict::Accepted {
                continue;
            }
            let alias = hidden.map(|name| format!(" ({name} in the feedback)")).unwrap_or_default();
            let verdict = style.by_verdict(meaning(case.verdict), case.verdict);
            let title = style.bold(&format!("test {}{alias}:", case.test()));
            let mut lines = vec![format!("{title} {verdict}")];
            lines.extend(case.sentence().lines().map(|line| format!("  {}", style.plain(line))));
            lines
                .extend(case.detail().into_iter().flat_map(|detail| evidence(detail, None, style)));
            blocks.push(lines);
        }
    }
    blocks
}
