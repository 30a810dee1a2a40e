//! Reading the adjustments file.

use std::path::Path;

use crate::report::{AdjustmentRow, Code, Finding};
use crate::submissions::key;
use crate::text::encoding::Encoding;
use crate::text::table::{self, Row, Table, TableError};
use crate::units::local_time::{self, DateOrder};

/// The headings of each column. Of two that stand for the author, the first that is filled counts.
const AUTHOR: &str = "authorid studentid id author student name";
const PROBLEM: &str = "problem task";
const SCORE: &str = "score";
const BONUS: &str = "bonus";
const DEADLINE: &str = "deadline extension";
const COMMENT: &str = "comment comments";
const ALL: [&str; 6] = [AUTHOR, PROBLEM, SCORE, BONUS, DEADLINE, COMMENT];
const COLUMNS: &str = "the columns are author, problem, score, bonus, deadline and comment";

pub fn read(
    path: &Path,
    encoding: Option<Encoding>,
    findings: &mut Vec<Finding>,
) -> Result<Vec<AdjustmentRow>, TableError> {
    let known = |row: &[String]| ALL.iter().filter(|names| !under(row, names).is_empty()).count();
    let table = Table::read(path, encoding, known)?;
    let Some(first) = table.rows.get(table.headings.unwrap_or(0)) else { return Ok(Vec::new()) };
    if under(table.titles(), AUTHOR).is_empty() {
        return Err(table.error(first, format!("no column is headed `author`; {COLUMNS}")));
    }
    let [authors, others @ ..] = ALL.map(|names| under(table.titles(), names));
    if let Some(twice) = others.iter().find_map(|columns| columns.get(1)) {
        let message = format!("there is a second column `{}`; remove one", first.cells[*twice]);
        return Err(table.error(first, message));
    }
    for (index, title) in table.titles().iter().enumerate() {
        let is_read = authors.contains(&index) || others.iter().any(|at| at.contains(&index));
        if !is_read && table.body().any(|row| row.get(Some(index)).is_some()) {
            let message = format!("column {} (`{title}`) is not read", index + 1);
            let finding = Finding::warning(Code::Adjustment, message).hint(COLUMNS);
            findings.push(finding.at(path).on_line(Some(first.line)));
        }
    }

    let [problem, score, bonus, deadline, comment] = others.map(|at| at.first().copied());
    let order = DateOrder::of(table.body().filter_map(|row| row.get(deadline)));
    let read_row = |row: &Row| {
        table.check_width(row)?;
        let author = authors.iter().find_map(|column| row.get(Some(*column)));
        let author =
            author.ok_or_else(|| table.error(row, "names no author; give a name or an id"))?;
        let deadline = row.get(deadline).map(|text| local_time::parse(text, order)).transpose();
        let read = AdjustmentRow {
            line: row.line,
            author: author.to_owned(),
            problem: row.get(problem).map(str::to_owned),
            score: points(&table, row, score)?,
            replaced: None,
            bonus: points(&table, row, bonus)?,
            deadline: deadline
                .map_err(|fault| table.error(row, format!("the deadline {fault}")))?,
            comment: row.get(comment).unwrap_or_default().to_owned(),
        };
        if read.score.is_some_and(|score| score < 0.0) {
            return Err(
                table.error(row, "a score is not negative; to take points away, use `bonus`")
            );
        }
        Ok(read)
    };
    table.body().map(read_row).collect()
}

/// The columns that have one of `names`, in the order of the names.
fn under(titles: &[String], names: &str) -> Vec<usize> {
    let with = |name| (0..titles.len()).filter(move |index| key(&titles[*index]) == name);
    names.split(' ').flat_map(with).collect()
}

fn points(table: &Table, row: &Row, column: Option<usize>) -> Result<Option<f64>, TableError> {
    const MOST: f64 = 1e9;
    let Some(cell) = row.get(column) else { return Ok(None) };
    match table::number(cell) {
        Some(points) if points.abs() <= MOST => Ok(Some(points)),
        _ => Err(table.error(
            row,
            format!("`{cell}` is not a plain number of points; write it as 7.5 or -10"),
        )),
    }
}
