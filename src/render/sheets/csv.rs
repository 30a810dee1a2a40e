//! CSV as Excel wants it: a byte-order mark, or it garbles names, and CRLF.

use std::io::{self, Write};

use super::{Value, pairs, tables};
use crate::render::standings::Standings;
use crate::report::{Command, Contest, Report, Standing};
use crate::text::text_file::BYTE_ORDER_MARK;

pub fn write(standings: &Standings<'_>, out: &mut dyn Write) -> io::Result<()> {
    if standings.report.contest().is_some_and(Contest::is_icpc) {
        write_board(standings.report, &standings.report.standings, out)
    } else if standings.has_authors() {
        write_rows(tables::grades(standings), out)
    } else if standings.report.command == Command::Similar {
        write_rows(pairs::table(standings.report), out)
    } else {
        write_rows(tables::details(standings), out)
    }
}

pub fn write_board(report: &Report, board: &[Standing], out: &mut dyn Write) -> io::Result<()> {
    write_rows(tables::board(report, board), out)
}

pub(super) fn write_rows(
    rows: impl Iterator<Item = Vec<Value>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    out.write_all(BYTE_ORDER_MARK)?;
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    for row in rows {
        writer.write_record(row.iter().map(field)).map_err(|error| match error.into_kind() {
            // Its kind tells a closed pipe from a failure.
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })?;
    }
    writer.flush()
}

fn field(value: &Value) -> String {
    match value {
        // Where the list separator is a semicolon, a cell starts after each one, and after each line end.
        Value::Text(text) => text.split_inclusive([';', '\t', '\n']).map(defused).collect(),
        _ => value.to_string(),
    }
}

/// A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe leads.
fn defused(text: &str) -> String {
    let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
    let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}
