//! `report`: saved results, rendered again.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ArgMatches;

use super::Error;
use super::arguments::General;
use super::assignment::{self, Assignment, Flags};
use super::command_line::{Arguments, Command};
use super::grade_flags::ReportArguments;
use super::output::{self, Destination, results_in, warn};
use super::saved_report::read;
use crate::files::paths::{name_of, normalize, shorten};
use crate::report::Report;
use crate::review::{self, RuleChanges, RuleSource};
use crate::text::table::TableError;

pub fn report(
    general: &General,
    given: &ReportArguments,
    matches: &ArgMatches,
) -> Result<ExitCode, Error> {
    let target = given.report.report_dir.as_deref();
    let _turn = target.and_then(output::wait_for_turn);
    let in_folder = |path: &PathBuf| {
        if path.is_dir() { results_in(path) } else { path.clone() }
    };
    let files: Vec<PathBuf> = given.files.iter().map(in_folder).collect();
    // Results are in a report folder if they have that name there.
    let source =
        files.iter().find(|file| files.len() == 1 && name_of(file).starts_with("results."));
    let source = source.and_then(|file| file.parent());
    let saved = files.iter().map(|file| Ok((file.clone(), read(file)?)));
    let mut report =
        crate::commands::merge(saved.collect::<Result<_, Error>>()?).map_err(Error::Usage)?;

    let mut assignment = match source.or(target).filter(|_| report.grading.is_some()) {
        Some(folder) => Some(assignment_of(folder, &report, source.is_some())?),
        None => None,
    };
    let told = Flags::of(matches);
    let is_whole = assignment.is_some();
    let inherited = match &mut assignment {
        Some(assignment) => {
            assignment::say(&assignment.take(&told), general);
            Some(assignment.command_line("report", &told, &files)?)
        }
        None => None,
    };
    let arguments = match &inherited {
        Some(Arguments { command: Command::Report(own), .. }) => own,
        _ => given,
    };
    let (flags, changes) =
        (&arguments.report, &arguments.rules.changes(arguments.encoding, is_whole));
    let destination = Destination::new(flags)?.keeping(assignment);
    if let Some(file) = destination.would_replace(&files) {
        let shown = file.display();
        return Err(Error::Usage(format!(
            "{shown} holds the results, and was not overwritten; give -o another name"
        )));
    }
    let folders: Vec<&Path> = target.into_iter().chain(source).collect();
    let adjustments = folders.iter().flat_map(|folder| review::own_files(folder));
    if let Some(file) =
        destination.would_replace(&adjustments.chain(changes.adjust.clone()).collect::<Vec<_>>())
    {
        let shown = file.display();
        return Err(Error::Usage(format!(
            "{shown} holds the adjustments, and was not overwritten; give -o another name"
        )));
    }
    let has_moved =
        adjust(&mut report, changes, &folders).map_err(|error| Error::Usage(error.to_string()))?;
    review::analyse(&mut report);
    destination.write(&report, general)?;
    if let (Some(folder), None, true) = (source, &flags.report_dir, has_moved) {
        let folder = shorten(&normalize(folder));
        let folder = folder.display();
        warn(
            &format!(
                "the reports in {folder} have the earlier scores; add --report-dir {folder} to write them again"
            ),
            general,
        );
    }
    Ok(super::exit_code(&report))
}

/// Results that come from elsewhere, such as shards, bring their own rules into the `folder`.
fn assignment_of(folder: &Path, report: &Report, is_from_it: bool) -> Result<Assignment, Error> {
    let Some(mut stored) = Assignment::open(folder, &[])? else {
        return Ok(Assignment::of_results(folder, report));
    };
    if !is_from_it {
        let mut own = Assignment::of_results(folder, report).flags;
        own.0.retain(|name, _| ["deadline", "late-penalty", "adjust"].contains(&name.as_str()));
        stored.take(&own);
    }
    Ok(stored)
}

/// Applies the rules as they are now. Returns whether a score has moved.
fn adjust(
    report: &mut Report,
    changes: &RuleChanges,
    folders: &[&Path],
) -> Result<bool, TableError> {
    let Some(grading) = &report.grading else { return Ok(false) };
    let rules = RuleSource::read(changes, folders, Some(report))?;
    if rules.rules.is_empty() && grading.rules.is_empty() {
        return Ok(false);
    }
    let saved = report.clone();
    review::adjust(report, &rules, None)?;
    crate::commands::note_changes(report, &saved);
    let (Some(now), Some(before)) = (&mut report.grading, saved.grading) else { return Ok(false) };
    let has_moved = !now.changes.is_empty();
    if !has_moved {
        now.changes = before.changes;
    }
    Ok(has_moved)
}
