//! One CSV for both of Moodle's imports: an assignment's grading worksheet, which goes by
//! `Identifier`, and the gradebook's, where the teacher picks the column that names a user.
//!
//! The gradebook takes a blank grade for "erase", and gives a row with a blank user to the student
//! above it. The worksheet skips a grade above the maximum, and one dated before the site's own.
//! The file has no `Feedback comments`, since they would replace those that the teacher has typed.

use std::io::{self, Write};
use std::iter::once;

use super::{Value, csv, headings};
use crate::render::RenderOptions;
use crate::render::standings::{Row, Standings};
use crate::report::Author;
use crate::text::wording::few;
use crate::units::exact::show;

/// What an assignment is worth unless the teacher changes it.
const USUAL_MAXIMUM: f64 = 100.0;

type UserColumn = fn(&Author) -> Option<&String>;
const USER_COLUMNS: [UserColumn; 3] =
    [Author::school_id, |author| author.email.as_ref(), |author| author.login.as_ref()];

pub fn write(
    standings: &Standings<'_>,
    options: &RenderOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut heading =
        headings(["Identifier", "Full name", "ID number", "Email address", "Username"]);
    heading.extend(headings(["Grade", "Maximum Grade", "Last modified (grade)"]));
    let rows = graded(standings).0;
    // A column is filled for everybody or for nobody, so no grade can slip to the row above.
    let is_whole = USER_COLUMNS.map(|column| rows.iter().all(|row| column(&row.author).is_some()));
    let out_of = options.out_of.or(worksheets_maximum(standings));
    let most = out_of.unwrap_or(standings.max_total);
    let now = jiff::Timestamp::now().strftime("%Y-%m-%d %H:%M UTC").to_string();
    let line = |row: &&Row<'_>| {
        let identifier = row.author.moodle_id.as_ref().map(|id| format!("Participant {id}"));
        let mut line: Vec<Value> = vec![identifier.as_ref().into(), (&row.author.name).into()];
        for (column, is_whole) in USER_COLUMNS.iter().zip(is_whole) {
            line.push(if is_whole { column(&row.author).into() } else { Value::Blank });
        }
        let grade = standings.scaled(row.points, out_of).min(most);
        line.extend([Value::Score(grade), Value::Score(most), (&now).into()]);
        line
    };
    csv::write_rows(once(heading).chain(rows.iter().map(line)), out)
}

/// What the teacher must know before importing the file.
pub fn cautions(standings: &Standings<'_>, options: &RenderOptions) -> Vec<String> {
    let (rows, unknown) = graded(standings);
    let most = standings.max_total;
    let mut cautions = Vec::new();
    if !unknown.is_empty() {
        let who = few(unknown.iter().map(|row| &row.label));
        cautions.push(format!(
            "Moodle's file has no row for {who}, whom Moodle could not find; pass the grading worksheet, or a list with every address, as --roster"
        ));
    }
    match (options.out_of, worksheets_maximum(standings)) {
        (None, None) if most != USUAL_MAXIMUM => cautions.push(format!(
            "Moodle's file has grades out of {}, and Moodle does not scale them; pass --out-of with the assignment's maximum, or its grading worksheet as --roster",
            show(most)
        )),
        (Some(given), Some(own)) if given != own => cautions.push(format!(
            "Moodle's file has grades out of {}, but the worksheet's maximum is {}; leave out --out-of",
            show(given),
            show(own)
        )),
        _ => {}
    }
    let above: Vec<_> = rows.iter().filter(|row| row.points > most).map(|row| &row.label).collect();
    if !above.is_empty() {
        let who = few(above);
        cautions.push(format!(
            "Moodle takes no grade above the maximum, so its file has the maximum for {who}"
        ));
    }
    let is_unlisted = |author: &Author| USER_COLUMNS.iter().all(|column| column(author).is_none());
    if rows.iter().any(|row| is_unlisted(&row.author)) && worksheets_maximum(standings).is_none() {
        cautions.push("Moodle's file takes its participants from the names in the zip, and a team's number there is a stranger's; if teams handed in, pass the grading worksheet as --roster".to_owned());
    }
    cautions
}

fn worksheets_maximum(standings: &Standings<'_>) -> Option<f64> {
    standings.report.grading.as_ref()?.moodle_maximum
}

/// The rows with a grade: those that Moodle can find, and the others. They are found by the
/// worksheet if that is the roster, else by the fullest column of users, else by the zip's ids.
fn graded<'a>(standings: &'a Standings<'a>) -> (Vec<&'a Row<'a>>, Vec<&'a Row<'a>>) {
    let rows = || standings.rows.iter().filter(|row| row.grade().is_some());
    let filled = |column: &UserColumn| rows().filter(|row| column(&row.author).is_some()).count();
    let key: UserColumn = match USER_COLUMNS.into_iter().max_by_key(filled) {
        Some(column) if filled(&column) > 0 && worksheets_maximum(standings).is_none() => column,
        _ => |author| author.moodle_id.as_ref(),
    };
    rows().partition(|row| key(&row.author).is_some())
}
