//! A [`Report`] as bytes: a file for each format.

mod audit;
mod failure;
mod strip;
mod style;
mod text;

use std::io::{self, Write};
use std::path::Path;

pub use self::style::Style;
pub use self::text::{finding_lines, what_was_found};
use crate::report::Report;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

impl Format {
    pub fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "json" => Some(Self::Json),
            "txt" | "text" | "log" => Some(Self::Text),
            _ => None,
        }
    }

    pub fn write(self, report: &Report, style: Style, out: impl Write) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        match self {
            Self::Text => {
                text::lines(report, style).iter().try_for_each(|line| writeln!(out, "{line}"))?
            }
            Self::Json => {
                serde_json::to_writer_pretty(&mut out, report)?;
                writeln!(out)?;
            }
        }
        out.flush()
    }
}
