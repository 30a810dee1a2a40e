//! The CSV that Canvas's gradebook imports. It reads the first five columns by position, takes a
//! blank for "erase the grade", and gives a row without an id to the first student of that name.

use std::collections::HashMap;
use std::io::{self, Write};

use super::{Value, csv, headings};
use crate::render::RenderOptions;
use crate::render::standings::{Row, Standings};
use crate::text::wording::few;

pub fn write(
    standings: &Standings<'_>,
    options: &RenderOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    let title = standings.title(options);
    let heading = headings(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", &title]);
    let mut possible = headings(["Points Possible", "", "", "", ""]);
    possible.push(Value::Score(options.out_of.unwrap_or(standings.max_total)));
    let line = |row: &Row<'_>| {
        vec![
            (&row.author.name).into(),
            row.author.canvas_id.as_ref().into(),
            row.author.school_id().into(),
            row.author.login.as_ref().into(),
            row.author.section.as_ref().into(),
            Value::Score(standings.scaled(row.points, options.out_of)),
        ]
    };
    let lines = graded(standings).0.into_iter().map(line);
    csv::write_rows([heading, possible].into_iter().chain(lines), out)
}

/// What the teacher must know before importing the file.
pub fn cautions(standings: &Standings<'_>) -> Vec<String> {
    let unknown = graded(standings).1;
    if unknown.is_empty() {
        return Vec::new();
    }
    let who = few(unknown.iter().map(|row| &row.label));
    vec![format!(
        "Canvas's file has no row for {who}: there is no id, and a name alone may be somebody else's; pass the gradebook's export as --roster, and put the id in the name of the folder or file"
    )]
}

/// The rows with a grade: those that Canvas will give to the right student, and the others.
fn graded<'a>(standings: &'a Standings<'a>) -> (Vec<&'a Row<'a>>, Vec<&'a Row<'a>>) {
    let mut bearers: HashMap<&str, usize> = HashMap::new();
    standings.rows.iter().for_each(|row| *bearers.entry(&row.author.name).or_default() += 1);
    // Where the others have ids, one who has none did not fit the class list.
    let has_ids = standings.rows.iter().any(|row| row.author.canvas_id.is_some());
    standings.rows.iter().filter(|row| row.grade().is_some()).partition(|row| {
        let author = &row.author;
        let id = author.canvas_id.as_ref().or(row.author.school_id()).or(author.login.as_ref());
        id.is_some() || (!has_ids && bearers[author.name.as_str()] == 1)
    })
}
