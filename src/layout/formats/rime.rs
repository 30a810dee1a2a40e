//! Rime problems. Only Rime can make their tests. Its settings are Python, of which plain calls are read.

use std::path::Path;

use super::package::{self, captures, existing, unsupported, without_comments};
use super::recipe::needs_its_tool;
use super::subtasks::{self, Subtask, stem_of};
use crate::compare::Spacing;
use crate::config::{Protocol, SettingsError};
use crate::layout::listing::children;
use crate::layout::solutions::expectation_of;
use crate::layout::{Layout, Reading};
use crate::problem::{Expectation, JurySolution, Problem, TestGlob, TestRules, Validator};
use crate::program::ProgramSource;
use crate::units::limits::parse_duration;

pub(in crate::layout) const LAYOUT: Layout = Layout::new("Rime", marks, read);

const FILE: &str = "PROBLEM";

fn marks(folder: &Path) -> bool {
    package::holds_text(&folder.join(FILE), &["problem("])
}

/// The arguments of each call whose name ends in `ending`.
fn calls<'a>(ending: &str, script: &'a str) -> Vec<&'a str> {
    captures(&format!(r"{ending}\s*\(([^)]*)\)"), script)
}

/// The value of an argument that is a string or a number.
fn value<'a>(key: &str, call: &'a str) -> Option<&'a str> {
    let found = captures(&format!(r#"\b{key}\s*=\s*u?("[^"]*"|'[^']*'|[\d.]+)"#), call);
    found.first().map(|text| text.trim_matches(['"', '\'']))
}

fn read(problem: &mut Problem, _: &Reading<'_>) -> Result<(), SettingsError> {
    let folder = problem.place.folder.clone();
    let file = folder.join(FILE);
    let settings = without_comments(&file, "#")?;
    let time =
        value("time_limit", &settings).ok_or_else(|| "`time_limit` must be a number".to_owned());
    let time =
        time.and_then(parse_duration).map_err(|fault| SettingsError::new(&file, None, fault))?;
    package::state_limits(problem, Some(time), None);
    problem.title = value("title", &settings).map(str::to_owned);
    package::compare_by(problem, Spacing::Lines);

    let sets = children(&folder).into_iter().map(|inner| inner.join("TESTSET"));
    let set = sets
        .into_iter()
        .find(|file| file.is_file())
        .unwrap_or_else(|| folder.join("tests/TESTSET"));
    let made =
        folder.join("rime-out").join(set.parent().and_then(Path::file_name).unwrap_or_default());
    for input in
        children(&made).into_iter().filter(|path| path.extension().is_some_and(|own| own == "in"))
    {
        let files = [input.clone(), input.with_extension("diff")];
        if let Some(test) =
            subtasks::add_test(problem, &stem_of(&input), files, TestRules::default())
        {
            problem.tests[test].is_sample = problem.tests[test].name.contains("sample");
        }
    }
    if problem.tests.is_empty() {
        return Err(needs_its_tool(problem, "rime build"));
    }
    problem.authoring.test_list = Some(set.clone());
    read_set(problem, &set, &without_comments(&set, "#")?)
        .map_err(|fault| SettingsError::new(&set, None, fault))?;
    read_solutions(problem)
}

fn read_set(problem: &mut Problem, file: &Path, script: &str) -> Result<(), String> {
    let source = |call: &str| {
        existing(file.parent().unwrap_or(file), value("src", call).unwrap_or_default())
    };
    for call in calls("_validator", script) {
        let source = ProgramSource::at(&source(call)?, &problem.place.folder);
        problem.authoring.validators.push(Validator { source, protocol: Some(Protocol::Testlib) });
    }
    let mut refused = ["_reactive", "_merger", "merged_testset"]
        .into_iter()
        .find(|name| !calls(name, script).is_empty());
    match calls("_judge", script)[..] {
        [] => {}
        [call] if call.contains("testlib_judge_runner") => {
            package::check_with(problem, &source(call)?, Protocol::Testlib)
        }
        _ => refused = Some("_judge"),
    }
    if let Some(name) = refused {
        let name = name.trim_start_matches('_');
        let message = format!("this `{name}` call is not supported, so the problem was not judged");
        unsupported(problem, SettingsError::new(file, None, message), true);
    }
    let mut all = Vec::new();
    for call in calls("subtask_testset", script) {
        let patterns = captures(r"input_patterns\s*=\s*\[([^\]]*)\]", call).concat();
        let globs: Vec<TestGlob> =
            captures(r#"['"]([^'"]*)['"]"#, &patterns).into_iter().map(TestGlob::new).collect();
        let is_in = |test: &usize| {
            globs.iter().any(|glob| glob.matches(&format!("{}.in", problem.tests[*test].name)))
        };
        let name = value("name", call).unwrap_or_default().to_owned();
        let points = subtasks::points(value("score", call).unwrap_or("100"))?;
        all.push(Subtask {
            is_named: true,
            ..Subtask::weakest(name, &points, (0..problem.tests.len()).filter(is_in))
        });
    }
    if all.is_empty() {
        subtasks::pass_or_fail(problem);
        return Ok(());
    }
    subtasks::score(problem, all)
}

/// A solution with `challenge_cases` is a wrong one.
fn read_solutions(problem: &mut Problem) -> Result<(), SettingsError> {
    let top = problem.place.folder.clone();
    for folder in children(&top).into_iter().filter(|folder| folder.join("SOLUTION").is_file()) {
        let file = folder.join("SOLUTION");
        let script = without_comments(&file, "#")?;
        let name = value("src", &script).unwrap_or_default();
        let path =
            existing(&folder, name).map_err(|fault| SettingsError::new(&file, None, fault))?;
        let is_wrong =
            ["challenge_cases", "expected_verdicts"].iter().any(|word| script.contains(word));
        let expectation =
            if is_wrong { expectation_of(problem, "rejected") } else { Expectation::accepted() };
        problem
            .solutions
            .push(JurySolution { source: ProgramSource::at(&path, &top), expectation });
    }
    problem.solutions.sort_by_key(|solution| !solution.expectation.is_accepted());
    Ok(())
}
