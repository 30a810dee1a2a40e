//! The CSV that Canvas's gradebook imports. It reads the first five columns by position.

use std::io::{self, Write};

use super::{Value, csv, headings, imported_grade, school_id};
use crate::render::Options;
use crate::render::standings::{Row, Standings};

pub fn write(standings: &Standings<'_>, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let title = standings.title(options);
    let heading = headings(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", &title]);
    let mut possible = headings(["Points Possible", "", "", "", ""]);
    possible.push(Value::Score(options.out_of.unwrap_or(standings.max_total)));
    let line = |row: &Row<'_>| {
        vec![
            (&row.author.name).into(),
            row.author.canvas_id.as_ref().into(),
            school_id(row),
            row.author.login.as_ref().into(),
            row.author.section.as_ref().into(),
            imported_grade(row, standings, options),
        ]
    };
    csv::write_rows([heading, possible].into_iter().chain(standings.rows.iter().map(line)), out)
}
