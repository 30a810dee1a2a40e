//! Saving a new test so that it counts: among a problem's tests, it joins the groups that it fits.

use std::path::{Path, PathBuf};

use super::maker::{NewTest, TestMaker};
use super::{extras, writing};
use crate::files::paths::normalize;
use crate::judge::Case;
use crate::problem::{GroupRules, NewTestRules, Problem};
use crate::report::{Code, Finding};
use crate::text::wording::reason;

#[derive(Default)]
pub struct Saved {
    /// The files, as the user would type them.
    pub written: Vec<String>,
    pub findings: Vec<Finding>,
}

/// Writes `test` as `STEM-N`, with the first free number. Where `folder` lies among the problem's
/// tests, each group that the input fits gets a copy in its own folder.
pub fn save(
    problem: &Problem,
    maker: &TestMaker<'_>,
    folder: &Path,
    stem: &str,
    test: &NewTest,
) -> Saved {
    let (mut saved, rules) = (Saved::default(), problem.rules_for_new_test());
    let objection = |rules: &NewTestRules| {
        maker.validate(test.input(), rules).err().map(|unusable| unusable.into_finding())
    };
    let objection_of_group = |group: &GroupRules| {
        let mut rules = rules.clone();
        group.join(&mut rules.input);
        objection(&rules)
    };
    let folders = match test_folder(problem, folder) {
        Some(asked) => places(problem, &asked, stem, objection_of_group, &mut saved.findings),
        None => vec![folder.to_owned()],
    };
    for folder in folders {
        let written = match objection(&rules.clone().in_folder(problem, &folder)) {
            Some(fault) => Err(format!("it is not valid in this folder: {}", fault.message)),
            None => write(problem, &folder, stem, &test.case, &mut saved.written)
                .map_err(|error| reason(&error)),
        };
        if let Err(why) = written {
            let message = format!("the input was not saved: {why}");
            saved.findings.push(Finding::error(Code::NotWritten, message).at(&folder));
        }
    }
    saved
}

/// What is wrong with a test that no group holds.
pub fn ungrouped() -> Finding {
    Finding::warning(Code::UngroupedTest, "is in no group, so failing it costs no points")
        .hint("move it into a group's folder, or add it to a group's `tests`")
}

/// The folder that the names of the tests start from.
fn root(problem: &Problem) -> PathBuf {
    let of_a_test = problem
        .tests
        .iter()
        .find_map(|test| test.input.ancestors().nth(Path::new(&test.name).components().count()));
    normalize(of_a_test.unwrap_or(&problem.authoring.home))
}

/// `folder` as the start of a test's name, if it lies among the tests of a problem with groups.
fn test_folder(problem: &Problem, folder: &Path) -> Option<PathBuf> {
    let has_groups = problem.scoring.groups.iter().any(|group| group.name.is_some());
    let below = normalize(folder).strip_prefix(root(problem)).ok()?.to_owned();
    (has_groups && problem.scoring.is_stated).then_some(below)
}

/// Chooses the folders that get a copy. `objection` says why the input does not fit a group.
fn places(
    problem: &Problem,
    asked: &Path,
    stem: &str,
    objection: impl Fn(&GroupRules) -> Option<Finding>,
    findings: &mut Vec<Finding>,
) -> Vec<PathBuf> {
    let groups = &problem.authoring.groups;
    let shown = |folder: &Path| crate::files::paths::shorten(&root(problem).join(folder));
    let folders_of_tests =
        || problem.tests.iter().filter_map(|test| Path::new(&test.name).parent());
    let holders = |folder: &Path| {
        let name = folder.join(format!("{stem}-1")).display().to_string();
        groups.iter().filter(move |group| group.holds(&name))
    };
    // A group that states no bounds may have some all the same.
    let fitting: Vec<&str> = (groups.iter())
        .filter(|group| (group.has_bounds() || group.takes_any_input) && objection(group).is_none())
        .map(|group| group.name.as_str())
        .collect();
    let misfit = holders(asked).find_map(&objection);

    let (mut chosen, mut joined) = (Vec::new(), Vec::new());
    let candidates = [asked].into_iter().chain(fitting.iter().map(Path::new));
    for folder in candidates.chain(folders_of_tests()) {
        let names: Vec<&str> = holders(folder).map(|group| group.name.as_str()).collect();
        let is_allowed = if folder == asked {
            misfit.is_none()
        } else {
            names.iter().all(|name| fitting.contains(name))
        };
        if is_allowed && names.iter().any(|name| !joined.contains(name)) {
            chosen.push(shown(folder));
            joined.extend(names);
        }
    }
    if !chosen.is_empty() {
        return chosen;
    }
    let at_asked = |finding| problem.about(&root(problem).join(asked), finding);
    if let Some(fault) = misfit {
        let message = format!("the input was not saved, as it fits no group: {}", fault.message);
        findings.push(at_asked(Finding::error(Code::NotWritten, message)));
        return Vec::new();
    }
    // A judge's own layout makes a group of each folder of tests.
    if !groups.is_empty() || !folders_of_tests().any(|folder| folder == asked) {
        let finding = ungrouped();
        let message = format!("the saved test {}", finding.message);
        findings.push(at_asked(Finding { message, ..finding }));
    }
    vec![shown(asked)]
}

fn write(
    problem: &Problem,
    folder: &Path,
    stem: &str,
    case: &Case,
    written: &mut Vec<String>,
) -> std::io::Result<()> {
    let pair = |number: u32| problem.authoring.files_of(folder, &format!("{stem}-{number}"));
    let is_free = |paths: &[PathBuf; 2]| {
        paths.iter().all(|path| path.symlink_metadata().is_err()) && !extras::exist(&paths[0])
    };
    let paths = (1..).map(pair).find(is_free).unwrap_or_else(|| pair(0));
    // The extras come first, so that the input is never there without them.
    let extras = extras::write(problem, &paths[0], &extras::of(problem, &paths[0], &case.rules)?)?;
    written.extend(extras.iter().map(|path| path.display().to_string()));
    let files = if case.has_answer { 2 } else { 1 };
    for (path, data) in paths.iter().zip([&case.input, &case.answer]).take(files) {
        writing::write(problem, &normalize(path), data.bytes(), false)?;
        written.push(path.display().to_string());
    }
    Ok(())
}
