use std::path::PathBuf;

use crate::report::Report;

pub fn merge(mut saved: Vec<(PathBuf, Report)>) -> Result<Report, String> {
    Ok(saved.remove(0).1)
}
