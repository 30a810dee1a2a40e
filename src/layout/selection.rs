//! Narrows the loaded problems to the tests that `--test` names.

use std::path::Path;

use super::{LoadError, naming};
use crate::problem::{Problem, TestGlob};
use crate::report::Severity;
use crate::text::wording::few;

pub fn select(problems: &mut Vec<Problem>, globs: &[String]) -> Result<(), LoadError> {
    let awaits_list = problems.iter().any(|problem| problem.generated.list_script.is_some());
    if globs.is_empty() || problems.is_empty() || awaits_list {
        return Ok(());
    }
    let globs: Vec<TestGlob> = globs.iter().map(|glob| TestGlob::new(glob)).collect();
    let names = || {
        problems
            .iter()
            .flat_map(|problem| &problem.tests)
            .filter(|test| test.is_selected)
            .map(|test| &test.name)
    };
    if let Some(unused) = globs.iter().find(|glob| !names().any(|name| glob.matches(name))) {
        return Err(LoadError::NoMatch(unused.text.clone(), few(names())));
    }
    for test in problems.iter_mut().flat_map(|problem| &mut problem.tests) {
        test.is_selected &= globs.iter().any(|glob| glob.matches(&test.name));
    }
    problems.retain(|problem| problem.tests.iter().any(|test| test.is_selected));
    // A broken test that was not asked for fails nothing.
    for finding in problems.iter_mut().flat_map(|problem| &mut problem.findings) {
        if let (true, true, Some(path)) =
            (finding.is_error(), finding.code.loses_a_test(), &finding.path)
            && !globs.iter().any(|glob| may_name(glob, Path::new(path)))
        {
            finding.severity = Severity::Note;
        }
    }
    Ok(())
}

/// Whether `glob` may be meant for the test that `file` belongs to.
fn may_name(glob: &TestGlob, file: &Path) -> bool {
    let name = naming::Naming::BUILT_IN.parse(file).map(|parsed| parsed.name);
    name.is_none_or(|name| glob.matches(&String::from_utf8_lossy(&name)))
}
