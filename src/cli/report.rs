//! `report`: saved results, rendered again.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::Error;
use super::arguments::General;
use super::output::Destination;
use super::report_flags::ReportFlags;
use crate::report::Report;

pub fn report(
    general: &General,
    files: &[PathBuf],
    flags: &ReportFlags,
) -> Result<ExitCode, Error> {
    let destination = Destination::new(flags)?;
    let saved = files.iter().map(|file| Ok((file.clone(), read(file)?)));
    let report = crate::batch::merge(saved.collect::<Result<_, Error>>()?).map_err(Error::Usage)?;
    destination.write(&report, general)?;
    Ok(super::exit_code(&report))
}

pub fn read(file: &Path) -> Result<Report, Error> {
    serde_json::from_reader(std::io::BufReader::new(std::fs::File::open(file)?))
        .map_err(|error| Error::Usage(error.to_string()))
}
