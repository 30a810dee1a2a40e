//! A [`Report`] as bytes: a file for each format, over one model of the standings.

mod board;
mod clics;
mod concerns;
mod feedback;
mod folder;
mod gradescope;
mod html;
mod json;
mod junit;
mod pairs;
mod sheets;
mod standings;
mod strength;
mod text;
mod words;

use std::io::{self, Write};
use std::path::Path;

pub use self::folder::{FolderFile, PAGE, RESULTS, with_files};
use self::json::write_json;
use self::standings::Standings;
pub use self::text::{Style, finding_lines, what_was_found};
use crate::public::Reveal;
use crate::report::{AdjustmentRow, Command, Report};
use crate::units::exact::show;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Html,
    Csv,
    Xlsx,
    Junit,
    Canvas,
    Moodle,
    Gradescope,
    Clics,
}

/// What the user has chosen about the reports that leave their hands.
#[derive(Clone, Debug)]
pub struct RenderOptions {
    pub assignment: Option<String>,
    /// What a full score is worth in the course's gradebook.
    pub out_of: Option<f64>,
    pub reveal: Option<Reveal>,
}

impl Format {
    pub fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" | "text" | "log" => Some(Self::Text),
            "json" => Some(Self::Json),
            "html" | "htm" => Some(Self::Html),
            "csv" => Some(Self::Csv),
            "xlsx" => Some(Self::Xlsx),
            "xml" => Some(Self::Junit),
            _ => None,
        }
    }

    /// Why this format cannot hold the report, if it cannot.
    pub fn refusal(self, report: &Report) -> Option<&'static str> {
        match self {
            Self::Text | Self::Json => None,
            _ if report.grading.as_ref().is_some_and(|grading| grading.dry_run) => {
                Some("a dry run has no grades; its report is text or json")
            }
            Self::Junit | Self::Canvas | Self::Moodle | Self::Gradescope | Self::Clics
                if report.command == Command::Similar =>
            {
                Some("`similar` gives no grades; its report is text, json, html, csv or xlsx")
            }
            Self::Canvas | Self::Moodle | Self::Clics if report.grading.is_none() => {
                self.refusal_without_authors()
            }
            Self::Clics if report.standings.iter().any(|standing| !standing.is_final) => {
                Some("a scoreboard has a rank for every team, and some are not final")
            }
            Self::Gradescope if !gradescope::can_hold(report) => Some(
                "Gradescope takes a `run`, or a `grade` of one author, with one program for each problem",
            ),
            _ => None,
        }
    }

    pub fn refusal_without_authors(self) -> Option<&'static str> {
        matches!(self, Self::Canvas | Self::Moodle | Self::Clics)
            .then_some("a gradebook needs authors, which only the results of `grade` have")
    }

    /// What the teacher must know before a course site imports the report.
    pub fn cautions(self, report: &Report, options: &RenderOptions) -> Vec<String> {
        let standings = Standings::of(report, options);
        let (site, mut cautions) = match self {
            Self::Canvas => ("Canvas", sheets::canvas::cautions(&standings)),
            Self::Moodle => ("Moodle", sheets::moodle::cautions(&standings, options)),
            _ => return Vec::new(),
        };
        let in_doubt = standings.rows.iter().filter(|row| row.doubt.is_some());
        let who = crate::text::wording::few(in_doubt.map(|row| &row.label));
        if !who.is_empty() {
            cautions.push(format!("{site}'s file has no row for a total that is not final: {who}"));
        }
        cautions
    }

    pub fn write(
        self,
        report: &Report,
        options: &RenderOptions,
        style: Style,
        out: impl Write,
    ) -> io::Result<()> {
        let mut buffered = io::BufWriter::with_capacity(64 << 10, out);
        let out = &mut buffered;
        let standings = Standings::of(report, options);
        match self {
            Self::Text => text::write(&standings, style, out),
            Self::Json => write_json(report, out),
            Self::Html => html::write(&standings, options, out),
            Self::Csv => sheets::csv::write(&standings, out),
            Self::Xlsx => sheets::xlsx::write(&standings, out),
            Self::Clics => clics::write(report, &report.standings, out),
            Self::Junit => junit::write(&standings, out),
            Self::Canvas => sheets::canvas::write(&standings, options, out),
            Self::Moodle => sheets::moodle::write(&standings, options, out),
            Self::Gradescope => gradescope::write(&standings, options, out),
        }?;
        out.flush()
    }
}

/// Questions each set score that is so low that it may be meant in the points of `--out-of`.
pub fn scale_cautions(report: &Report, options: &RenderOptions) -> Vec<String> {
    let Some((out_of, grading)) = options.out_of.zip(report.grading.as_ref()) else {
        return Vec::new();
    };
    let standings = Standings::of(report, options);
    let caution = |row: &AdjustmentRow| {
        let score = row.score.filter(|score| *score > 0.0 && *score <= out_of)?;
        let [score, scaled, out_of, most] =
            [score, standings.scaled(score, Some(out_of)), out_of, standings.max_total].map(show);
        Some(format!(
            "line {} of the adjustments gives {} {score} of the tests' {most} points, which is {scaled} of {out_of} in the gradebook; a score is always written in the tests' points",
            row.line, row.author
        ))
    };
    let rows = if out_of < standings.max_total { &grading.rules.rows[..] } else { &[] };
    rows.iter().filter_map(caution).collect()
}
