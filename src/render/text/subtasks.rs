//! The table of solutions by subtask, with the points that each earns.

use super::Style;
use super::style::{padded, width_of};
use crate::report::{GroupResult, ProgramResult, Verdict};
use crate::units::exact::show;

/// `results` are those of one problem. A problem with one group or none has no table.
pub fn table(results: &[&ProgramResult], style: Style) -> Vec<String> {
    let results: Vec<_> = results.iter().filter(|result| !result.cases.is_empty()).collect();
    let Some(groups) = results.first().map(|first| &first.groups).filter(|all| all.len() > 1)
    else {
        return Vec::new();
    };
    let row = |label: &str, cells: Vec<String>, total: String| {
        [vec![style.plain(label)], cells, vec![total]].concat()
    };
    let worth = groups.iter().map(|group| style.dim(&show(group.max_score))).collect();
    let mut rows = vec![Vec::new(), row("points", worth, style.dim(&show(results[0].max_score)))];
    for result in &results {
        let cells = result.groups.iter().map(|group| cell(group, style)).collect();
        rows.push(row(result.name(), cells, result.score.map(show).unwrap_or_default()));
    }
    let name = |group: &GroupResult| {
        let name = group.name.trim_start_matches("secret/");
        style.bold(name.trim_start_matches("subtask "))
    };
    rows[0] = row("subtask", groups.iter().map(name).collect(), style.bold("total"));
    let lines = aligned(&rows);
    if lines.iter().all(|line| width_of(line) <= style.width) {
        return lines;
    }
    // The names take too much room, so letters stand for them.
    let letter = |index: usize| match u8::try_from(index) {
        Ok(index @ ..26) => char::from(b'A' + index).to_string(),
        _ => (index + 1).to_string(),
    };
    let letters = (0..groups.len()).map(|index| style.bold(&letter(index))).collect();
    rows[0] = row("subtask", letters, style.bold("total"));
    let key = groups.iter().enumerate().map(|(at, own)| format!("{}: {}", letter(at), own.name));
    let key = format!("  {}", style.dim(&key.collect::<Vec<_>>().join(", ")));
    [aligned(&rows), vec![key]].concat()
}

/// The points, or the verdict where there are none.
fn cell(group: &GroupResult, style: Style) -> String {
    let text = match group.score.filter(|score| *score > 0.0) {
        Some(score) => show(score),
        None if group.verdict == Verdict::Skipped => "-".to_owned(),
        None => group.verdict.to_string(),
    };
    style.by_verdict(&text, group.verdict)
}

fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| width_of(cell)).max().unwrap_or(0)
    };
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| match column {
            0 => padded(cell, width(0)),
            _ => " ".repeat(width(column) - width_of(cell)) + cell,
        });
        format!("  {}", cells.collect::<Vec<_>>().join("  ")).trim_end().to_owned()
    };
    [String::new()].into_iter().chain(rows.iter().map(line)).collect()
}
