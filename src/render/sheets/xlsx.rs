//! A workbook: the grades, the details, what needs a person, and a sheet of tests for each problem.

use std::io::{self, Write};

use rust_xlsxwriter::{Color, Format, FormatAlign, FormatBorder, Workbook, XlsxError};

use super::{Value, tables};
use crate::render::concerns;
use crate::render::standings::{Mark, Standings};

/// Excel's limits. It counts a cell's text in UTF-16 units, of which a character takes up to two.
const MOST_ROWS: usize = 1 << 20;
const MOST_COLUMNS: usize = 1 << 14;
const LONGEST_TEXT: usize = 16_000;
const LONGEST_SHEET_NAME: usize = 31;
const CUT: &str = "… the rest is in the JSON report";

const WIDEST_COLUMN: usize = 60;

pub fn write(standings: &Standings<'_>, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(&workbook(standings).map_err(io::Error::other)?)
}

fn workbook(standings: &Standings<'_>) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    let has_authors = standings.has_authors();
    if has_authors {
        add_sheet(&mut book, "Grades", tables::grades(standings), 2)?;
    }
    add_sheet(&mut book, "Details", tables::details(standings), 1)?;
    let concerns = concerns::all(standings);
    if !concerns.is_empty() {
        add_sheet(&mut book, "Findings", tables::concerns(&concerns), 0)?;
    }
    for (number, column) in (1..).zip(&standings.columns) {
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
    let sheet = book.add_worksheet().set_name(name)?;
    let heading = Format::new()
        .set_bold()
        .set_background_color(Color::RGB(0xE8_EC_F2))
        .set_border_bottom(FormatBorder::Thin);
    // Such a cell stays text even when it is edited.
    let quoted = Format::new().set_quote_prefix();
    let beside_numbers = Format::new().set_align(FormatAlign::Right).set_italic();
    let plain = Format::new();
    let in_place_of_scores = Mark::WITHOUT_SCORE.map(Mark::words);

    let mut widths: Vec<usize> = Vec::new();
    let mut last_row = 0;
    let cut_row = || vec![Value::from(CUT)];
    for (row, values) in (0..).zip(capped(rows, MOST_ROWS, cut_row)) {
        last_row = row;
        widths.resize(widths.len().max(values.len().min(MOST_COLUMNS)), 0);
        for (column, value) in (0..).zip(capped(values.into_iter(), MOST_COLUMNS, || CUT.into())) {
            let width = match value {
                Value::Blank => continue,
                Value::Number(number) => sheet.write_number(row, column, number).map(|_| 8)?,
                Value::Score(score) => {
                    let shown = crate::exact::show(score).parse().unwrap_or(score);
                    sheet.write_number(row, column, shown).map(|_| 6)?
                }
                Value::Text(text) => {
                    let format = match &text {
                        _ if row == 0 => &heading,
                        text if text.starts_with(['=', '+', '-', '@']) => &quoted,
                        text if in_place_of_scores.contains(text) => &beside_numbers,
                        _ => &plain,
                    };
                    // A row stays one line high.
                    let text = text.trim_end().replace('\n', " ⏎ ");
                    let text: String = capped(text.chars(), LONGEST_TEXT, || '…').collect();
                    sheet.write_string_with_format(row, column, &text, format)?;
                    // A heading leaves room for its filter's button.
                    console::measure_text_width(&text) + if row == 0 { 3 } else { 0 }
                }
            };
            widths[usize::from(column)] = widths[usize::from(column)].max(width);
        }
    }
    for (column, width) in (0..).zip(&widths) {
        sheet.set_column_width(column, (width + 2).min(WIDEST_COLUMN) as f64)?;
    }
    sheet.autofilter(0, 0, last_row, widths.len() as u16 - 1)?;
    sheet.set_freeze_panes(1, frozen_columns)?.set_repeat_rows(0, 0)?;
    sheet.set_landscape().set_print_fit_to_pages(1, 0);
    Ok(())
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
