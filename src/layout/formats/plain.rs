//! Tests as plain files: a bare folder, a problem of our own, or the package of a judge whose
//! settings are not read.

use std::path::Path;

use crate::config::SettingsError;
use crate::layout::naming::Naming;
use crate::layout::{Layout, Reading, SETTINGS_FILE, SPEC_FILE, listing, marked, pairing};
use crate::problem::Problem;
use crate::report::{Code, Finding};

pub(in crate::layout) const BARE: Layout = Layout::new("plain", |_| false, read_bare);
pub(in crate::layout) const OWN: Layout = Layout::new("gradebench", has_own_marker, read_marked);
pub(in crate::layout) const UNREAD: Layout =
    Layout::new("plain", |folder| unread_marker(folder).is_some(), read_unread);

/// The top files of DMOJ, and of judges that only look like one that we read.
/// A common name counts only if it holds one of the keys given.
const UNREAD_MARKERS: [(&str, &[&str]); 4] = [
    ("problem.xml", &["<problem"]),
    ("init.yml", &["test_cases", "archive"]),
    ("config.yml", &["sinol_", "time_limits", "timeLimit", "subtasks:"]),
    ("config.yaml", &["subtasks:", "- input:"]),
];

/// Folders of a marked problem that hold programs and statements.
const NOT_TESTS: [&str; 6] =
    ["prog", "solutions", "submissions", "statements", "generators", "files"];

pub(super) fn has_own_marker(folder: &Path) -> bool {
    [SETTINGS_FILE, SPEC_FILE].iter().any(|marker| folder.join(marker).symlink_metadata().is_ok())
}

fn read_bare(problem: &mut Problem, reading: &Reading<'_>) -> Result<(), SettingsError> {
    pair(problem, &reading.site.files, reading)
}

fn read_marked(problem: &mut Problem, reading: &Reading<'_>) -> Result<(), SettingsError> {
    let folder = problem.place.folder.clone();
    let root =
        Some(folder.join("tests")).filter(|root| root.is_dir()).unwrap_or_else(|| folder.clone());
    for inner in listing::children(&folder) {
        if inner.starts_with(&root)
            && !reading.options.config.scope.starts_submissions(&inner)
            && inner.is_dir()
            && let Some(layout) = marked(&inner).filter(|layout| layout.name != OWN.name)
        {
            let what = format!("is a package of its own ({} layout), whose", layout.name);
            let hint = format!("move {SETTINGS_FILE} and {SPEC_FILE} into it");
            note_unread(problem, reading, &inner, &what, &hint);
        }
    }
    pair_below(problem, &root, reading)
}

/// Gives the problem the pairs of files below `root`.
pub(super) fn pair_below(
    problem: &mut Problem,
    root: &Path,
    reading: &Reading<'_>,
) -> Result<(), SettingsError> {
    let folder = problem.place.folder.clone();
    let listing = listing::list(root, |inner| {
        NOT_TESTS.iter().any(|name| inner == folder.join(name))
            || reading.options.config.scope.starts_submissions(inner)
    });
    for (path, finding) in listing.faults {
        problem.note(&path, finding);
    }
    pair(problem, &listing.files, reading)
}

fn read_unread(problem: &mut Problem, reading: &Reading<'_>) -> Result<(), SettingsError> {
    let folder = problem.place.folder.clone();
    if let Some(marker) = unread_marker(&folder) {
        let hint =
            "give them as flags or in a problem.toml, with --compare tokens if it has no checker";
        note_unread(problem, reading, &folder.join(marker), "its", hint);
    }
    read_marked(problem, reading)?;
    let zip =
        listing::children(&folder).into_iter().find(|path| crate::files::archive::is_zip(path));
    if let Some(zip) = zip.filter(|_| problem.tests.is_empty()) {
        let message = "may hold the tests, but was not opened";
        problem.note(&zip, Finding::error(Code::NoTests, message).hint("give it as the PATH"));
    }
    Ok(())
}

/// Refuses the problem, unless the user has said how to judge it.
fn note_unread(problem: &mut Problem, reading: &Reading<'_>, path: &Path, whose: &str, hint: &str) {
    let bars_judging = reading.options.gives_verdicts && !reading.states_judging();
    let finding = if bars_judging { Finding::error } else { Finding::warning };
    let message = format!("{whose} limits, checker and scoring were not read");
    problem.note(path, finding(Code::UnsupportedSetting, message).hint(hint));
    problem.is_unjudgeable |= bars_judging;
}

fn unread_marker(folder: &Path) -> Option<&'static str> {
    let fits = |(name, keys): &(&str, &[&str])| {
        crate::text::text_file::read_settings(&folder.join(name)).is_ok_and(|text| {
            text.lines().any(|line| keys.iter().any(|key| line.trim_start().starts_with(key)))
        })
    };
    UNREAD_MARKERS.into_iter().find(fits).map(|(name, _)| name)
}

fn pair(
    problem: &mut Problem,
    files: &[listing::Listed],
    reading: &Reading<'_>,
) -> Result<(), SettingsError> {
    let naming = Naming::new([reading.options.flags, reading.own, reading.options.defaults]);
    let naming = naming.map_err(|message| {
        let key =
            if reading.own.input_pattern.is_some() { "input_pattern" } else { "answer_pattern" };
        reading.own.error(key, message)
    })?;
    pairing::pair(problem, files, &naming);
    problem.authoring.name_patterns = naming.patterns();
    Ok(())
}
