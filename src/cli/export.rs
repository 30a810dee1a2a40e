//! `export`: refusing a target that exists, before any work is done.

use std::process::ExitCode;

use super::Error;
use super::arguments::{ExportArguments, General};
use super::invocation::Invocation;
use crate::commands;
use crate::export::ExportOptions;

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
    let options = ExportOptions {
        format: *to,
        target: out.clone(),
        is_pass_fail: *pass_fail,
        with_checker: *with_checker,
    };
    let paths = std::slice::from_ref(path);
    Invocation::new(general, common, paths)
        .run(|session, loaded| commands::export(session, loaded, &options))
}
