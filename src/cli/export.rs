//! The flags of `export`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::Error;
use super::arguments::{CommonArguments, General};
use super::invocation::Invocation;
use crate::commands;
use crate::export::{Format, Options};

#[derive(Args)]
pub struct ExportArguments {
    /// One problem, in any layout
    path: PathBuf,
    /// A new folder, or a new .zip
    out: PathBuf,
    /// The format to write
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    /// Give no points: a solution passes every test, or fails
    #[arg(long)]
    pass_fail: bool,
    /// Put the checker, the interactor and a package's grader in a students' kit
    #[arg(long)]
    with_checker: bool,
    #[command(flatten)]
    common: CommonArguments,
}

pub fn export(general: &General, arguments: &ExportArguments) -> Result<ExitCode, Error> {
    let ExportArguments { path, out, to, pass_fail, with_checker, common } = arguments;
    if out.symlink_metadata().is_ok() {
        return Err(Error::Usage(format!(
            "{} exists, and was not overwritten; remove it, or choose a new name",
            out.display()
        )));
    } else if [&common.report.output, &common.report.report_dir]
        .into_iter()
        .flatten()
        .any(|report| report == out)
    {
        return Err(Error::Usage(format!(
            "{} cannot be both the export and the report",
            out.display()
        )));
    }
    let options = Options {
        format: *to,
        target: out.clone(),
        is_pass_fail: *pass_fail,
        with_checker: *with_checker,
    };
    let paths = std::slice::from_ref(path);
    Invocation { general, common, paths, also_reads: Vec::new(), allows_empty: false }
        .run(|session, loaded| commands::export(session, loaded, &options))
}
