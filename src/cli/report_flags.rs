//! The flags that say which reports are written, and where.

use std::path::PathBuf;

use clap::Args;

use crate::public::Reveal;
use crate::render::Format;

#[derive(Args, Default)]
pub struct ReportFlags {
    /// The report's format [default: by the extension of -o, else text]
    #[arg(long, help_heading = "Report")]
    pub format: Option<Format>,
    /// Write the report to a file; the terminal still gets the summary
    #[arg(short, long, value_name = "FILE", help_heading = "Report")]
    pub output: Option<PathBuf>,
    /// Write every report into this folder
    #[arg(long, value_name = "DIR", help_heading = "Report")]
    pub report_dir: Option<PathBuf>,
    /// What feedback shows [default: samples; verdicts if no sandbox hid the tests]
    #[arg(long, value_name = "LEVEL", help_heading = "Report")]
    pub feedback: Option<Reveal>,
    /// The title of the page and the feedback, and the assignment's name in Canvas
    #[arg(long, value_name = "NAME", help_heading = "Report")]
    pub assignment: Option<String>,
    /// Scale the totals for Canvas, Moodle and Gradescope to this many points
    #[arg(long, value_name = "POINTS", value_parser = points, help_heading = "Report")]
    pub out_of: Option<f64>,
}

fn points(text: &str) -> Result<f64, &'static str> {
    let points = text.parse().ok().filter(|points: &f64| points.is_finite() && *points > 0.0);
    points.ok_or("points are a number above 0")
}
