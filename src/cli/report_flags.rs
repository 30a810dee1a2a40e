//! The flags that say which reports are written, and where.

use std::path::PathBuf;

use clap::Args;

use crate::render::Format;

#[derive(Args)]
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
}
