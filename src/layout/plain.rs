//! Tests as plain files: a bare folder, a problem of our own, or the package of a judge whose
//! settings are not read.

use std::path::Path;

use super::naming::Naming;
use super::{Layout, Reading, SETTINGS_FILE, listing, pairing};
use crate::config::SettingsError;
use crate::problem::Problem;
use crate::report::{Code, Finding};

pub(super) const BARE: Layout = Layout { name: "plain", marks: |_| false, read: read_bare };

pub(super) const OWN: Layout = Layout {
    name: "gradebench",
    marks: |folder| {
        [SETTINGS_FILE, super::SPEC_FILE]
            .iter()
            .any(|marker| folder.join(marker).symlink_metadata().is_ok())
    },
    read: read_marked,
};

pub(super) const UNREAD: Layout =
    Layout { name: "plain", marks: |folder| unread_marker(folder).is_some(), read: read_unread };

/// Other judges' top files. A common name counts only if it holds one of the keys given.
const UNREAD_MARKERS: [(&str, &[&str]); 6] = [
    ("problem.xml", &["<problem"]),
    ("info.toml", &["[[tests]]"]),
    ("task.yaml", &["n_input", "nome_breve", "memory_limit"]),
    ("init.yml", &["test_cases", "archive"]),
    ("config.yml", &["sinol_task_id", "time_limits", "timeLimit", "subtaskId"]),
    ("config.yaml", &["subtasks:", "checker_type:", "- input:"]),
];

/// Folders of a marked problem that hold programs and statements.
const NOT_TESTS: [&str; 5] = ["solutions", "submissions", "statements", "generators", "files"];

fn read_bare(problem: &mut Problem, reading: &Reading<'_>) -> Result<(), SettingsError> {
    pairing::pair(problem, &reading.site.files, &naming(reading)?);
    Ok(())
}

fn read_marked(problem: &mut Problem, reading: &Reading<'_>) -> Result<(), SettingsError> {
    let folder = problem.place.folder.clone();
    let root =
        Some(folder.join("tests")).filter(|root| root.is_dir()).unwrap_or_else(|| folder.clone());
    let listing =
        listing::list(&root, |inner| NOT_TESTS.iter().any(|name| inner == folder.join(name)));
    for (path, finding) in listing.faults {
        problem.note(&path, finding);
    }
    pairing::pair(problem, &listing.files, &naming(reading)?);
    Ok(())
}

fn read_unread(problem: &mut Problem, reading: &Reading<'_>) -> Result<(), SettingsError> {
    if let Some(marker) = unread_marker(&problem.place.folder) {
        let message = "its limits, checker and scoring were not read; give them as flags, or in a problem.toml";
        problem.note(
            &problem.place.folder.join(marker),
            Finding::warning(Code::UnsupportedSetting, message),
        );
    }
    read_marked(problem, reading)
}

fn unread_marker(folder: &Path) -> Option<&'static str> {
    let fits = |(name, keys): &(&str, &[&str])| {
        crate::text_file::read_settings(&folder.join(name)).is_ok_and(|text| {
            text.lines().any(|line| keys.iter().any(|key| line.trim_start().starts_with(key)))
        })
    };
    UNREAD_MARKERS.into_iter().find(fits).map(|(name, _)| name)
}

fn naming<'a>(reading: &Reading<'a>) -> Result<Naming<'a>, SettingsError> {
    Naming::new([reading.options.flags, reading.own, reading.options.defaults]).map_err(|message| {
        let key =
            if reading.own.input_pattern.is_some() { "input_pattern" } else { "answer_pattern" };
        reading.own.error(key, message)
    })
}
