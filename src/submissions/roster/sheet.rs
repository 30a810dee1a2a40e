//! Reading a class list, as spreadsheets and course sites save it: in any encoding, with any
//! separator, under the usual headings.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::report::{Author, Finding};
use crate::submissions::catalog::key;
use crate::submissions::{RosterError, encoding_note};
use crate::text::legacy_text::{Decoded, Encoding, to_text};
use crate::text::text_file::read_bounded;
use crate::text::wording::{few, reason};
use crate::units::limits::ByteSize;

const LARGEST: ByteSize = ByteSize::mib(32);
/// A title or two may stand above the headings.
const MOST_ROWS_ABOVE: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Name,
    First,
    Last,
    Id,
    Login,
    Email,
    Section,
}

/// Of two headings for one column, the earlier wins.
const HEADINGS: [(Column, &str); 7] = [
    (
        Column::Name,
        "name fullname studentname student author contestant 姓名 名字 氏名 이름 фио nombre nom namn",
    ),
    (Column::First, "firstname givenname first forename vorname prénom"),
    (Column::Last, "lastname surname familyname last nachname"),
    (
        Column::Id,
        "studentid studentnumber studentno idnumber sisuserid authorid id userid rosteridentifier identifier matrikelnummer 学号 學號 考号 准考证号 学籍番号 학번",
    ),
    (Column::Login, "githubusername github username login sisloginid netid 用户名"),
    (Column::Email, "email emailaddress mail 邮箱"),
    (Column::Section, "section group class 班级"),
];

pub struct Row {
    pub line: u64,
    pub person: Author,
}

type Cells = (u64, Vec<String>);

pub fn read(
    path: &Path,
    encoding: Option<Encoding>,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Row>, RosterError> {
    let fail = |line: Option<u64>, message: String| RosterError::Sheet {
        path: path.to_owned(),
        line,
        message,
    };
    let bytes = read_bounded(path, LARGEST)
        .map_err(|error| fail(None, format!("cannot be read: {}", reason(&error))))?;
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(fail(None, "is a workbook; save it as CSV".to_owned()));
    }
    let Decoded { text, guess } = to_text(&bytes, encoding);
    findings.extend(guess.map(|guess| encoding_note("is", guess.name()).at(path)));
    let text: String = text.replace("\r\n", "\n").replace('\r', "\n").nfc().collect();
    let table = cells(&text);
    if let Some((line, _)) = table
        .iter()
        .find(|(_, row)| row.iter().any(|cell| cell.contains('\n')))
        .filter(|_| text.matches('"').count() % 2 == 1)
    {
        return Err(fail(
            Some(*line),
            "a quote is never closed; close it, or remove it".to_owned(),
        ));
    }
    let rows = people(&table).map_err(|(line, message)| fail(Some(line), message))?;
    if rows.is_empty() {
        return Err(fail(None, "lists nobody; it needs a row for each student".to_owned()));
    }
    Ok(rows)
}

/// The rows that are not empty, under the separator that gives headings, or else the most cells.
fn cells(text: &str) -> Vec<Cells> {
    let split = |separator: u8| -> Vec<Cells> {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(text.as_bytes());
        // Excel keeps leading zeros as ="007" or '007.
        let clean = |cell: &str| {
            let cell = cell.trim().trim_matches('\u{200b}');
            let cell = cell.strip_prefix('=').filter(|rest| rest.starts_with('"')).unwrap_or(cell);
            let cell =
                cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
            cell.strip_prefix('\'')
                .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
                .unwrap_or(cell)
                .replace('\u{a0}', " ")
        };
        let rows = reader.records().flatten().map(|row| {
            (
                row.position().map_or(0, csv::Position::line),
                row.iter().map(clean).collect::<Vec<_>>(),
            )
        });
        rows.filter(|(_, row)| {
            row.iter().any(|cell| !cell.is_empty()) && !row[0].starts_with("sep=")
        })
        .collect()
    };
    let worth = |table: &Vec<Cells>| {
        let headings = table.iter().take(MOST_ROWS_ABOVE).map(|(_, row)| columns(row).len()).max();
        (headings, table.iter().filter(|(_, row)| row.len() > 1).count())
    };
    [b',', b';', b'\t'].map(split).into_iter().max_by_key(worth).unwrap_or_default()
}

fn columns(headings: &[String]) -> Vec<(Column, usize)> {
    let keys: Vec<String> = headings.iter().map(|heading| key(heading)).collect();
    let find = |(column, names): &(Column, &str)| {
        Some((*column, names.split(' ').find_map(|name| keys.iter().position(|key| key == name))?))
    };
    HEADINGS.iter().filter_map(find).collect()
}

fn people(table: &[Cells]) -> Result<Vec<Row>, (u64, String)> {
    let above = table.iter().take(MOST_ROWS_ABOVE).enumerate().rev();
    let top = above.max_by_key(|(_, (_, row))| {
        columns(row).iter().filter(|(column, _)| *column != Column::Section).count()
    });
    let Some((top, (_, headings))) = top else { return Ok(Vec::new()) };
    let (headings, columns, body) = match columns(headings) {
        known if known.iter().any(|(column, _)| *column != Column::Section) => {
            (&headings[..], known, &table[top + 1..])
        }
        _ => (&[][..], columns_by_content(table)?, table),
    };
    let under = |heading: &str| headings.iter().position(|own| key(own) == heading);
    let canvas_id =
        under("id").filter(|_| under("student").is_some() && under("section").is_some());

    let mut rows = Vec::new();
    for (line, row) in body.iter().filter(|(_, row)| row != headings && !is_footer(row)) {
        if !headings.is_empty() && row.iter().skip(headings.len()).any(|cell| !cell.is_empty()) {
            return Err((*line, "has more cells than there are headings; put quotes around a name with a comma in it".to_owned()));
        }
        let cell = |index: Option<usize>| row.get(index?).filter(|cell| !cell.is_empty()).cloned();
        let get = |wanted: Column| {
            cell(columns.iter().find(|(column, _)| *column == wanted).map(|(_, index)| *index))
        };
        let moodle_id = cell(under("identifier"))
            .and_then(|text| Some(text.strip_prefix("Participant ")?.to_owned()));
        let id = get(Column::Id)
            .filter(|id| !id.starts_with("Participant "))
            .map(as_whole_number)
            .or(cell(canvas_id))
            .or(moodle_id.clone());
        let parts: Vec<String> =
            [Column::First, Column::Last].into_iter().filter_map(get).collect();
        let name = if parts.len() == 2 {
            None
        } else {
            get(Column::Name)
                .map(|name| parts.iter().chain([&name]).cloned().collect::<Vec<_>>().join(" "))
        };
        let name = name
            .or((!parts.is_empty()).then(|| parts.join(" ")))
            .or(get(Column::Login))
            .or(id.clone())
            .or(get(Column::Email));
        // Canvas has rows that are not students.
        let Some(name) =
            name.filter(|name| canvas_id.is_none() || (id.is_some() && name != "Student, Test"))
        else {
            continue;
        };
        if id.as_ref().is_some_and(|id| id.contains("E+") && id.parse::<f64>().is_ok()) {
            return Err((*line, "the spreadsheet has rounded this id; format the column as text, and fill it in again".to_owned()));
        }
        let person = Author {
            name,
            id,
            canvas_id: cell(canvas_id),
            moodle_id,
            login: get(Column::Login),
            email: get(Column::Email),
            section: get(Column::Section),
        };
        rows.push(Row { line: *line, person });
    }
    Ok(rows)
}

/// `Total: 25 students`
fn is_footer(row: &[String]) -> bool {
    let text = row.join(" ").to_lowercase();
    let rest =
        ["total", "count", "合计", "总计"].iter().find_map(|word| text.trim().strip_prefix(word));
    rest.is_some_and(|rest| {
        rest.trim_start_matches([' ', ':', '：']).starts_with(|c: char| c.is_ascii_digit())
    })
}

/// A column of numbers with a gap in it is saved as `101.0` by some tools.
fn as_whole_number(id: String) -> String {
    let whole = id.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok());
    whole.map(str::to_owned).unwrap_or(id)
}

/// Without headings there may be one column of names, one of ids and one of addresses.
fn columns_by_content(table: &[Cells]) -> Result<Vec<(Column, usize)>, (u64, String)> {
    let kind = |cell: &String| match cell.chars().filter(char::is_ascii_digit).count() {
        _ if cell.contains('@') => Column::Email,
        digits if 2 * digits >= cell.len().max(1) => Column::Id,
        _ => Column::Name,
    };
    let kinds = |(_, row): &Cells| {
        row.iter()
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
            .map(|(index, cell)| (kind(cell), index))
            .collect::<Vec<_>>()
    };
    let (first, last) = (kinds(&table[0]), kinds(&table[table.len() - 1]));
    let repeats = first
        .iter()
        .any(|(column, index)| first.iter().any(|(other, at)| other == column && at != index));
    if repeats || (first != last && first.len() > 1) {
        let message = format!(
            "no known heading is among [{}]; put `name` and `id` above those columns",
            few(&table[0].1)
        );
        return Err((table[0].0, message));
    }
    Ok(first)
}
