//! A workbook: the grades, the details, what needs a person, and a sheet of tests for each problem.

use std::io::{self, Write};

use rust_xlsxwriter::{Color, Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError};

use super::{Value, pairs, tables};
use crate::render::concerns;
use crate::render::standings::Standings;
use crate::report::Command;

/// Excel's limits. It counts a cell's text in UTF-16 units, of which a character takes up to two.
const MOST_ROWS: usize = 1 << 20;
const MOST_COLUMNS: usize = 1 << 14;
const LONGEST_TEXT: usize = 16_000;
const LONGEST_SHEET_NAME: usize = 31;
const CUT: &str = "… the rest is in the JSON report";

const WIDEST_COLUMN: usize = 60;
const FILTER_BUTTON: usize = 3;

pub fn write(standings: &Standings<'_>, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(&workbook(standings).map_err(io::Error::other)?)
}

fn workbook(standings: &Standings<'_>) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    let has_authors = standings.has_authors();
    let boards = crate::render::board::all(standings.report);
    for board in &boards {
        let name = if board.is_frozen { "Frozen" } else { "Standings" };
        add_sheet(&mut book, name, tables::board(standings.report, board.standings), 2)?;
    }
    if has_authors && boards.is_empty() {
        add_sheet(&mut book, "Grades", tables::grades(standings), 2)?;
    }
    let report = standings.report;
    let has_results = report.command != Command::Similar;
    if has_results {
        add_sheet(&mut book, "Details", tables::details(standings), 1)?;
    }
    if !has_results || report.similarity.as_ref().is_some_and(|pairs| !pairs.is_empty()) {
        add_sheet(&mut book, "Similar", pairs::table(report), 0)?;
    }
    let concerns = concerns::all(standings);
    if !concerns.is_empty() {
        add_sheet(&mut book, "Findings", tables::concerns(&concerns), 0)?;
    }
    for (number, column) in (1..).zip(if has_results { &standings.columns[..] } else { &[] }) {
        let name = sheet_name(number, &column.problem.name);
        add_sheet(&mut book, &name, tables::verdicts(column, has_authors), 1)?;
    }
    book.save_to_buffer()
}

/// The number keeps names apart, however they are cut.
fn sheet_name(number: usize, problem: &str) -> String {
    let mut length = 0;
    let name = crate::render::words::readable(&format!("{number} {problem}"));
    name.replace(['[', ']', ':', '*', '?', '/', '\\', '\''], "_")
        .chars()
        .take_while(|c| {
            length += c.len_utf16();
            length <= LONGEST_SHEET_NAME
        })
        .collect()
}

fn add_sheet(
    book: &mut Workbook,
    name: &str,
    rows: impl Iterator<Item = Vec<Value>>,
    frozen_columns: u16,
) -> Result<(), XlsxError> {
    let sheet = book.add_worksheet_with_low_memory()?.set_name(name)?;
    let looks = Looks::new();
    let mut rows = capped(rows, MOST_ROWS, || vec![CUT.into()]).peekable();
    let mut widths: Vec<usize> = Vec::new();
    let mut is_centred = Vec::new();
    let mut row = 0;
    while let Some(values) = rows.next() {
        widths.resize(widths.len().max(values.len().min(MOST_COLUMNS)), 0);
        for (column, value) in (0..).zip(capped(values.into_iter(), MOST_COLUMNS, || CUT.into())) {
            let place = usize::from(column);
            let width = if row == 0 {
                let below = rows.peek().and_then(|below| below.get(place));
                is_centred.push(!matches!(below, Some(Value::Text(_) | Value::Blank) | None));
                let mut look = &looks.heading;
                if is_centred[place] {
                    sheet.set_column_format(column, &looks.figure)?;
                    look = &looks.centred_heading;
                }
                write_cell(sheet, row, column, &value, Some(look))? + FILTER_BUTTON
            } else {
                let look = looks.of(&value, is_centred.get(place) == Some(&true));
                write_cell(sheet, row, column, &value, look)?
            };
            widths[place] = widths[place].max(width);
        }
        row += 1;
    }
    for (column, width) in (0..).zip(&widths) {
        sheet.set_column_width(column, (width + 2).min(WIDEST_COLUMN) as f64)?;
    }
    sheet.autofilter(0, 0, row - 1, widths.len() as u16 - 1)?;
    sheet.set_freeze_panes(1, frozen_columns)?.set_repeat_rows(0, 0)?;
    sheet.set_landscape().set_print_fit_to_pages(1, 0);
    Ok(())
}

/// Returns how wide the content is.
fn write_cell(
    sheet: &mut Worksheet,
    row: u32,
    column: u16,
    value: &Value,
    look: Option<&Format>,
) -> Result<usize, XlsxError> {
    let mut shown = value.to_string();
    let number = matches!(value, Value::Number(_) | Value::Score(_)).then(|| shown.parse::<f64>());
    if let Value::Text(text) = value {
        // A row stays one line high.
        shown =
            capped(text.trim_end().replace('\n', " ⏎ ").chars(), LONGEST_TEXT, || '…').collect();
    }
    match (number, look) {
        _ if shown.is_empty() => return Ok(0),
        (Some(Ok(number)), Some(look)) => sheet.write_number_with_format(row, column, number, look),
        (Some(Ok(number)), None) => sheet.write_number(row, column, number),
        (_, Some(look)) => sheet.write_string_with_format(row, column, &shown, look),
        (_, None) => sheet.write_string(row, column, &shown),
    }?;
    Ok(if shown.is_ascii() { shown.len() } else { console::measure_text_width(&shown) })
}

struct Looks {
    heading: Format,
    centred_heading: Format,
    /// Stays text even when it is edited.
    quoted: Format,
    figure: Format,
    no_score: Format,
    failure: Format,
}

impl Looks {
    fn new() -> Self {
        let heading = Format::new()
            .set_bold()
            .set_background_color(Color::RGB(0xE8_EC_F2))
            .set_border_bottom(FormatBorder::Thin);
        let centred = || Format::new().set_align(FormatAlign::Center);
        Self {
            centred_heading: heading.clone().set_align(FormatAlign::Center),
            heading,
            quoted: Format::new().set_quote_prefix(),
            figure: centred(),
            no_score: centred().set_italic(),
            failure: centred().set_background_color(Color::RGB(0xFB_E3_DC)),
        }
    }

    /// Returns `None` where the column's own look will do. A look costs more than its cell.
    fn of(&self, value: &Value, is_centred: bool) -> Option<&Format> {
        match value {
            Value::Text(text) if text.starts_with(['=', '+', '-', '@']) => Some(&self.quoted),
            Value::Text(_) | Value::Blank => None,
            Value::NoScore(_) => Some(&self.no_score),
            Value::Verdict(verdict) if verdict.is_failure() => Some(&self.failure),
            _ if is_centred => None,
            _ => Some(&self.figure),
        }
    }
}

/// At most `most` items. If there were more, the last one says so.
fn capped<T>(
    items: impl Iterator<Item = T>,
    most: usize,
    notice: impl Fn() -> T,
) -> impl Iterator<Item = T> {
    let mut items = items.peekable();
    (1..=most).map_while(move |place| {
        let item = items.next()?;
        Some(if place == most && items.peek().is_some() { notice() } else { item })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_is_too_long_is_cut_and_it_says_so() {
        let cut = |text: &str| super::capped(text.chars(), 3, || '…').collect::<String>();
        assert_eq!([cut("ab"), cut("abc"), cut("abcd")], ["ab", "abc", "ab…"]);
    }
}
