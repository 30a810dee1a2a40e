//! Reading the one sheet of an xlsx file as rows of text.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, Reader, Xlsx, XlsxError};

/// A sheet has no use for more, and one stray cell far to the right would cost memory in every row.
const MOST_COLUMNS: usize = 1000;
/// How many times its own size a workbook may unpack to.
const MOST_GROWTH: u128 = 200;

/// Returns the rows that have a cell, by their numbers from 1.
pub fn rows(bytes: &[u8]) -> Result<BTreeMap<u64, Vec<String>>, XlsxError> {
    let zip = zip::ZipArchive::new(Cursor::new(bytes))?;
    let sizes = (0..zip.len()).flat_map(|index| zip.by_index_data(index).map(|entry| entry.size()));
    if sizes.map(u128::from).sum::<u128>() > MOST_GROWTH * bytes.len() as u128 {
        return Err(XlsxError::Unexpected("it unpacks to far more than a table does"));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut filled = BTreeMap::new();
    for name in workbook.sheet_names() {
        let rows = rows_of(&mut workbook, &name)?;
        if filled.is_empty() {
            filled = rows;
        } else if !rows.is_empty() {
            let why =
                "several of its sheets hold something; save the right one in a file of its own";
            return Err(XlsxError::Unexpected(why));
        }
    }
    Ok(filled)
}

fn rows_of(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
) -> Result<BTreeMap<u64, Vec<String>>, XlsxError> {
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    let mut rows: BTreeMap<u64, Vec<String>> = BTreeMap::new();
    while let Some(cell) = cells.next_cell()? {
        let (row, column) = cell.get_position();
        let (column, text) = (column as usize, text_of(&cell.get_value().clone().into()));
        if column < MOST_COLUMNS && !text.is_empty() {
            let row = rows.entry(u64::from(row) + 1).or_default();
            row.resize(row.len().max(column + 1), String::new());
            row[column] = text;
        }
    }
    Ok(rows)
}

fn text_of(value: &Data) -> String {
    match value {
        Data::DateTime(time) if time.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let date = format!("{year}-{month:02}-{day:02}");
            // A date with no time is stored as its midnight, and means the whole day.
            if (hour, minute, second) == (0, 0, 0) {
                return date;
            }
            format!("{date} {hour:02}:{minute:02}:{second:02}")
        }
        other => other.to_string(),
    }
}
