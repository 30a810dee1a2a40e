//! The files of a report folder, and their names.

use std::collections::HashSet;
use std::io::{self, Write};

use unicode_normalization::UnicodeNormalization;

use super::standings::Standings;
use super::words::readable;
use super::{Format, RenderOptions, Style, clics, feedback, sheets};
use crate::report::{Author, Report};

pub const RESULTS: &str = "results.json";
pub const PAGE: &str = "report.html";

/// The slowest to write are first, so that no thread is left alone with one at the end.
const FILES: [(&str, Format); 9] = [
    ("grades.xlsx", Format::Xlsx),
    (RESULTS, Format::Json),
    (PAGE, Format::Html),
    ("grades.csv", Format::Csv),
    ("canvas.csv", Format::Canvas),
    ("moodle.csv", Format::Moodle),
    ("junit.xml", Format::Junit),
    ("gradescope.json", Format::Gradescope),
    ("scoreboard.json", Format::Clics),
];

/// In bytes, for a name and for an id: together well within any file system's limit.
const LONGEST_PART: usize = 100;

/// A file of the folder, which is rendered only when it is written.
pub struct FolderFile<'a> {
    /// Its path in the folder, at most one level deep.
    pub name: String,
    pub fill: Box<Fill<'a>>,
}

type Fill<'a> = dyn Fn(&mut dyn Write) -> io::Result<()> + Sync + 'a;

/// Hands `save` all the folder's files.
pub fn with_files<T>(
    report: &Report,
    options: &RenderOptions,
    save: impl FnOnce(&[FolderFile<'_>]) -> T,
) -> T {
    let standings = &Standings::of(report, options);
    let mut files = Vec::new();
    let is_wanted = |format: Format| match format {
        Format::Canvas | Format::Moodle | Format::Gradescope => report.contest().is_none(),
        Format::Clics => report.contest().is_some(),
        _ => true,
    };
    for (name, format) in FILES
        .into_iter()
        .filter(|(_, format)| is_wanted(*format) && format.refusal(report).is_none())
    {
        let fill = move |out: &mut dyn Write| format.write(report, options, Style::PLAIN, out);
        files.push(FolderFile { name: name.to_owned(), fill: Box::new(fill) });
    }
    if report.grading.is_none() {
        return save(&files);
    }
    if !report.frozen_standings.is_empty() {
        let frozen = &report.frozen_standings;
        let fill = |out: &mut dyn Write| sheets::csv::write_board(report, frozen, out);
        files.push(FolderFile { name: "frozen.csv".to_owned(), fill: Box::new(fill) });
        if Format::Clics.refusal(report).is_none() {
            let fill = |out: &mut dyn Write| clics::write(report, frozen, out);
            files.push(FolderFile {
                name: "frozen-scoreboard.json".to_owned(),
                fill: Box::new(fill),
            });
        }
    }
    // By author and not by rank, so that a regrade gives nobody another's file name.
    let mut rows: Vec<_> = standings.rows.iter().collect();
    rows.sort_by_key(|row| &row.author);
    let mut taken = HashSet::new();
    for row in rows {
        let name = format!("feedback/{}.txt", file_stem(&row.author, &mut taken));
        let fill = move |out: &mut dyn Write| {
            out.write_all(feedback::letter(row, standings, options).as_bytes())
        };
        files.push(FolderFile { name, fill: Box::new(fill) });
    }
    save(&files)
}

/// A name that is one plain file everywhere, and differs from the others in more than case.
fn file_stem(author: &Author, taken: &mut HashSet<String>) -> String {
    const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    let parts = [Some(&author.name), author.id.as_ref()].into_iter().flatten();
    let parts: Vec<String> =
        parts.map(|part| tamed(part)).filter(|part| !part.is_empty()).collect();
    let mut stem = if parts.is_empty() { "author".to_owned() } else { parts.join("_") };
    if DEVICES.contains(&stem.to_lowercase().trim_end_matches(|c: char| c.is_ascii_digit())) {
        stem.push('_');
    }
    let (mut name, mut number) = (stem.clone(), 1);
    while !taken.insert(name.to_uppercase().to_lowercase()) {
        number += 1;
        name = format!("{stem}~{number}");
    }
    name
}

fn tamed(text: &str) -> String {
    let is_kept = |c: char| match c {
        _ if c.is_ascii() => c.is_ascii_alphanumeric() || c == '-',
        _ => !c.is_whitespace() && readable(&c.to_string()).chars().eq([c]),
    };
    let text: String = text.nfc().collect();
    let words: Vec<&str> = text.split(|c| !is_kept(c)).filter(|word| !word.is_empty()).collect();
    let name = words.join("_");
    let name = name.trim_start_matches(['-', '_']);
    name[..crate::text::wording::char_start(name.as_bytes(), name.len().min(LONGEST_PART))]
        .to_owned()
}
