//! The flags of `similar`, and those that `grade` shares with it.

use std::path::PathBuf;

use clap::Args;

use crate::render::Format;

use crate::report::ReferencePaths;
use crate::submissions::{Exclusion, Pattern};
use crate::text::encoding::Encoding;

#[derive(Args)]
pub struct SimilarArguments {
    /// A folder or a zip, in any layout that `grade` reads
    pub submissions: PathBuf,
    /// List this many pairs of each problem [default: the flagged ones, and the next 10]
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
    /// The problems, for their names and drivers [default: told from the files' names]
    #[arg(long, value_name = "PATH")]
    pub problems: Vec<PathBuf>,
    /// How paths tell who and what, as '{author}/{problem}.*'; also {id}, {attempt} and **
    #[arg(long)]
    pub pattern: Option<Pattern>,
    /// Leave out the files or folders that match
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<Exclusion>,
    /// Of names that are not Unicode, as gbk or cp850
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
    #[command(flatten)]
    pub references: ReferenceFlags,
    /// text, json, html, csv or xlsx [default: by the extension of -o, else text]
    #[arg(long, hide_possible_values = true, help_heading = "Report")]
    pub format: Option<Format>,
    /// Write the report to a file; the terminal still gets the summary
    #[arg(short, long, value_name = "FILE", help_heading = "Report")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct ReferenceFlags {
    /// Code that everybody was given, which counts for nothing: a file, a folder or a zip
    #[arg(long, value_name = "PATH", help_heading = "Similarity")]
    starter: Vec<PathBuf>,
    /// Earlier years or known solutions to compare with: a file, a folder or a zip
    #[arg(long, value_name = "PATH", help_heading = "Similarity")]
    archive: Vec<PathBuf>,
}

impl ReferenceFlags {
    pub fn to_paths(&self) -> ReferencePaths {
        ReferencePaths { starter: self.starter.clone(), archive: self.archive.clone() }
    }
}
