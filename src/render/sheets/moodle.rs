//! One CSV for both of Moodle's imports: an assignment's grading worksheet, which goes by
//! `Identifier`, and the gradebook's, where the teacher picks the column that names a user.

use std::io::{self, Write};
use std::iter::once;

use super::{Value, csv, headings, imported_grade, school_id};
use crate::render::Options;
use crate::render::standings::{Row, Standings};

pub fn write(standings: &Standings<'_>, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let mut heading =
        headings(["Identifier", "Full name", "ID number", "Email address", "Username"]);
    heading.extend(headings([
        "Grade",
        "Maximum Grade",
        "Last modified (grade)",
        "Feedback comments",
    ]));
    let line = |row: &Row<'_>| {
        let author = &row.author;
        vec![
            author.moodle_id.as_ref().map(|id| format!("Participant {id}")).as_ref().into(),
            (&author.name).into(),
            school_id(row),
            author.email.as_ref().into(),
            author.login.as_ref().into(),
            imported_grade(row, standings, options),
            Value::Score(options.out_of.unwrap_or(standings.max_total)),
            Value::Blank,
            (&comment(row, standings)).into(),
        ]
    };
    csv::write_rows(once(heading).chain(standings.rows.iter().map(line)), out)
}

/// Moodle shows it as HTML.
fn comment(row: &Row<'_>, standings: &Standings<'_>) -> String {
    let scores = (row.marks().zip(&standings.columns)).map(|(mark, column)| {
        format!("{}: {}", column.problem.name, mark.out_of(column.max_score))
    });
    let comment = row.status().unwrap_or_else(|| scores.collect::<Vec<_>>().join(", "));
    crate::render::words::as_markup(&comment)
}
