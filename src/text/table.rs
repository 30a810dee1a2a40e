//! Reading a CSV or an xlsx file as spreadsheets and course sites save it: with any separator, and
//! perhaps a title above the headings.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::encoding::{ENCODING_HINT, Encoding, decode};
use super::text_file::{line_at, read_bounded};
use super::wording::reason;
use super::workbook;
use crate::units::limits::ByteSize;

const LARGEST: ByteSize = ByteSize::mib(32);
/// A title or two may stand above the headings.
const MOST_ROWS_ABOVE: usize = 5;

pub struct Table {
    pub path: PathBuf,
    /// Those that are not empty.
    pub rows: Vec<Row>,
    /// The row with the most known headings, if any has one.
    pub headings: Option<usize>,
}

pub struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}{}: {message}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct TableError {
    pub path: PathBuf,
    pub line: Option<u64>,
    pub message: String,
}

impl TableError {
    pub fn new(path: &Path, line: Option<u64>, message: impl Into<String>) -> Self {
        Self { path: path.to_owned(), line, message: message.into() }
    }
}

impl Table {
    /// `known` counts the headings that the caller knows in a row.
    pub fn read(
        path: &Path,
        encoding: Option<Encoding>,
        known: impl Fn(&[String]) -> usize,
    ) -> Result<Self, TableError> {
        let bytes = read_bounded(path, LARGEST).map_err(|error| {
            TableError::new(path, None, format!("cannot be read: {}", reason(&error)))
        })?;
        let best_headings = |rows: &[Row]| {
            let top = rows.iter().take(MOST_ROWS_ABOVE).enumerate().rev();
            top.map(|(index, row)| (known(&row.cells), index)).max_by_key(|(count, _)| *count)
        };
        let rows = if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            workbook_rows(path, &bytes)?
        } else {
            let headings = |rows: &[Row]| best_headings(rows).map(|(count, _)| count);
            csv_rows(path, &bytes, encoding, headings)?
        };
        let headings = best_headings(&rows).filter(|(count, _)| *count > 0).map(|(_, row)| row);
        Ok(Self { path: path.to_owned(), rows, headings })
    }

    /// The cells of the row of headings, if there is one.
    pub fn titles(&self) -> &[String] {
        self.headings.map_or(&[], |row| &self.rows[row].cells)
    }

    /// The rows below the headings, without repeats of them.
    pub fn body(&self) -> impl Iterator<Item = &Row> + Clone {
        let below = self.rows.iter().skip(self.headings.map_or(0, |row| row + 1));
        below.filter(|row| row.cells != self.titles())
    }

    /// Refuses a row that an unquoted comma has split.
    pub fn check_width(&self, row: &Row) -> Result<(), TableError> {
        let mut beyond = row.cells.iter().skip(self.titles().len());
        if self.headings.is_some() && beyond.any(|cell| !cell.is_empty()) {
            let message = "has more cells than there are headings; put quotes around a cell with a comma in it";
            return Err(self.error(row, message));
        }
        Ok(())
    }

    pub fn error(&self, row: &Row, message: impl Into<String>) -> TableError {
        TableError::new(&self.path, Some(row.line), message)
    }
}

impl Row {
    /// The cell in `column`, unless it is empty.
    pub fn get(&self, column: Option<usize>) -> Option<&str> {
        self.cells.get(column?).map(String::as_str).filter(|cell| !cell.is_empty())
    }
}

/// A number with a point or a comma for its decimals. `1,000` may be either, and is refused.
pub fn number(cell: &str) -> Option<f64> {
    let text = cell.replace(['−', '–'], "-");
    let text = text.strip_prefix('\'').unwrap_or(&text);
    let may_be_thousands = text.split_once(',').is_some_and(|(whole, rest)| {
        rest.len() == 3 && !whole.trim_start_matches(['+', '-', '0']).is_empty()
    });
    let number: f64 = text.replace(',', ".").parse().ok()?;
    (!may_be_thousands && number.is_finite()).then_some(number)
}

fn workbook_rows(path: &Path, bytes: &[u8]) -> Result<Vec<Row>, TableError> {
    let rows = workbook::rows(bytes).map_err(|error| {
        TableError::new(path, None, format!("cannot be read as xlsx ({error}); save it as CSV"))
    })?;
    let plain = |cell: &String| unwrapped(&cell.nfc().collect::<String>());
    let row =
        |(line, cells): (u64, Vec<String>)| Row { line, cells: cells.iter().map(plain).collect() };
    Ok(rows
        .into_iter()
        .map(row)
        .filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
        .collect())
}

/// `headings` counts the known headings of a reading.
fn csv_rows(
    path: &Path,
    bytes: &[u8],
    encoding: Option<Encoding>,
    headings: impl Fn(&[Row]) -> Option<usize>,
) -> Result<Vec<Row>, TableError> {
    let (text, is_lossy) = decode(bytes, encoding);
    let text: String = text.replace("\r\n", "\n").replace('\r', "\n").nfc().collect();
    if is_lossy {
        let line = text.find(char::REPLACEMENT_CHARACTER).map(|at| line_at(&text, at));
        let what =
            if encoding.is_some() { "neither UTF-8 nor what --encoding says" } else { "not UTF-8" };
        let message = format!("is {what}; save it as CSV UTF-8, or {ENCODING_HINT}");
        return Err(TableError::new(path, line, message));
    }

    // The separator is the one that gives headings, or else the most cells.
    let worth =
        |rows: &Vec<Row>| (headings(rows), rows.iter().filter(|row| row.cells.len() > 1).count());
    let readings = [b'|', b',', b';', b'\t'].map(|separator| split(&text, separator));
    let rows = readings.into_iter().max_by_key(worth).unwrap_or_default();

    let spans_lines = |row: &&Row| row.cells.iter().any(|cell| cell.contains('\n'));
    if let Some(row) = rows.iter().rfind(spans_lines)
        && text.matches('"').count() % 2 == 1
    {
        let message = "a quote is never closed; close it, or remove it";
        return Err(TableError::new(path, Some(row.line), message));
    }
    Ok(rows)
}

fn split(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        // A record's position is before the empty lines that precede it.
        let line = record.position().map_or(0, |at| {
            let rest = text.as_bytes().iter().skip(at.byte() as usize);
            at.line() + rest.take_while(|byte| **byte == b'\n').count() as u64
        });
        Row { line, cells: record.iter().map(unwrapped).collect() }
    };
    let has_content = |row: &Row| {
        row.cells.iter().any(|cell| !cell.is_empty()) && !row.cells[0].starts_with("sep=")
    };
    reader.records().flatten().map(row).filter(has_content).collect()
}

/// A cell without its padding, and without the `="007"` or `'007` that keeps zeros in Excel.
fn unwrapped(cell: &str) -> String {
    let cell = cell.trim().trim_matches('\u{200b}');
    let cell = cell.strip_prefix('=').filter(|rest| rest.starts_with('"')).unwrap_or(cell);
    let quoted = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let cell = quoted.unwrap_or(cell);
    let digits =
        cell.strip_prefix('\'').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    digits.unwrap_or(cell).replace('\u{a0}', " ")
}
