//! A problem as another judge's package, or as a kit for students. What a format cannot express is
//! an error if it would change a verdict or a score, and otherwise a warning.

mod adapter;
mod comparison;
mod domjudge;
mod draft;
mod hydro;
mod icpc;
mod kattis;
mod package;
mod problemtools;
mod programs;
mod settings;
mod solutions;
mod specs;
mod statement;
mod student;
mod subtasks;
mod validators;

use self::draft::{Draft, Judge};
pub use self::draft::{ExportOptions, Format};
pub use self::package::Package;
use crate::problem::Problem;
use crate::program::Builder;
use crate::report::Finding;

/// Makes the package of a problem whose tests are all stored. It is of no use if any of the
/// findings is an error.
pub fn export(
    problem: &Problem,
    builder: &Builder,
    judge: Judge<'_>,
    options: &ExportOptions,
) -> (Package, Vec<Finding>) {
    let mut draft = Draft::new(problem, builder, judge, options);
    settings::check(&mut draft);
    match options.format {
        Format::Kattis => kattis::write(&mut draft),
        Format::Problemtools => problemtools::write(&mut draft),
        Format::Domjudge => domjudge::write(&mut draft),
        Format::Hydro => hydro::write(&mut draft),
        Format::Student => student::write(&mut draft),
    }
    (draft.package, draft.findings)
}
