//! The flags of `grade`, `regrade` and `report`.

use std::path::PathBuf;

use clap::Args;

use super::arguments::{CommonArguments, Skipping};
use super::cluster_flags::AccessFlags;
use super::contest_flags::ContestFlags;
use super::report_flags::ReportFlags;
use super::rule_flags::RuleFlags;
use super::similar_flags::ReferenceFlags;
use crate::commands::ShardChoice;
use crate::config::Time;
use crate::report::Counted;
use crate::submissions::{Exclusion, Pattern};
use crate::text::encoding::Encoding;

#[derive(Args)]
pub struct GradeArguments {
    /// A folder or a zip: by author, by problem, flat, a course site's export, or a LemonLime contest
    pub submissions: PathBuf,
    #[command(flatten)]
    pub flags: GradeFlags,
}

#[derive(Args)]
pub struct RegradeArguments {
    /// The report folder of an earlier `grade`
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// More work to add to it, such as late work
    pub submissions: Vec<PathBuf>,
    #[command(flatten)]
    pub flags: GradeFlags,
}

#[derive(Args)]
pub struct GradeFlags {
    /// A problem, a set of them, a folder of tests, or a zip [default: problems/, else .]
    #[arg(long, value_name = "PATH")]
    pub problems: Vec<PathBuf>,
    /// How paths tell who and what, as '{author}/{problem}.*'; also {id}, {attempt}, {time} and **
    #[arg(long)]
    pub pattern: Option<Pattern>,
    /// A class list, which adds ids and the students who sent nothing
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// Leave out the files and folders with this name, or whose path ends so
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<Exclusion>,
    /// Grade only this student, by name or id, and show every failure in full
    #[arg(long, value_name = "NAME", conflicts_with = "shard")]
    pub author: Vec<String>,
    /// Add these submissions to those of the report folder, as `regrade` does
    #[arg(long, requires = "report_dir", conflicts_with = "shard")]
    pub update: bool,
    /// Start the report folder anew, and keep what it held under previous/
    #[arg(long, requires = "report_dir", conflicts_with_all = ["update", "author"])]
    pub fresh: bool,
    /// Which of several attempts counts [default: last, or as a CMS task says]
    #[arg(long, value_name = "WHICH")]
    pub attempt: Option<Counted>,
    /// Show what each file is taken for, and run nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub skipping: Skipping,
    #[command(flatten)]
    pub references: ReferenceFlags,
    /// Grade only the Kth of N shards; `gradebench report` merges them
    #[arg(long, value_name = "K/N", help_heading = "Running")]
    pub shard: Option<ShardChoice>,
    #[command(flatten)]
    pub common: CommonArguments,
    /// Hand the work to the workers of this NATS server
    #[arg(long, value_name = "URL", help_heading = "Cluster")]
    pub cluster: Option<String>,
    /// How long a job waits for a worker that can take it, or for a server that is away
    #[arg(long, value_name = "TIME", default_value = "10m", help_heading = "Cluster")]
    pub wait: Time,
    #[command(flatten)]
    pub access: AccessFlags,
    #[command(flatten)]
    pub contest: ContestFlags,
    #[command(flatten)]
    pub rules: RuleFlags,
}

#[derive(Args)]
pub struct ReportArguments {
    /// A report folder, or saved JSON
    #[arg(required = true, value_name = "RESULTS")]
    pub files: Vec<PathBuf>,
    /// Of an adjustments file that is not Unicode, as gbk or cp850
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
    #[command(flatten)]
    pub report: ReportFlags,
    #[command(flatten)]
    pub rules: RuleFlags,
}
