//! tcframe problems. Only tcframe can make their tests, but `spec.cpp` shows the limits and subtasks.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use super::package::{self, captures};
use super::plain::pair_below;
use super::recipe::needs_its_tool;
use super::subtasks::{self, Subtask, stem_of};
use crate::compare::Spacing;
use crate::config::{Protocol, SettingsError};
use crate::layout::listing::children;
use crate::layout::{Layout, Reading};
use crate::problem::{Expectation, JurySolution, Problem};
use crate::program::ProgramSource;
use crate::units::limits::{ByteSize, parse_duration};

pub(in crate::layout) const LAYOUT: Layout = Layout::new("tcframe", marks, read);

const FILE: &str = "spec.cpp";
const USUAL_TIME: Duration = Duration::from_secs(2);
const USUAL_MEMORY: ByteSize = ByteSize::mib(64);

fn marks(folder: &Path) -> bool {
    package::holds_text(&folder.join(FILE), &["<tcframe/"])
}

fn read(problem: &mut Problem, reading: &Reading<'_>) -> Result<(), SettingsError> {
    let folder = problem.place.folder.clone();
    let file = folder.join(FILE);
    let (spec, error) =
        (package::without_comments(&file, "//")?, |fault| SettingsError::new(&file, None, fault));
    let argument =
        |call: &str| captures(&format!(r"\b{call}\s*\(([^)]*)\)\s*;"), &spec).first().copied();
    package::usual_limits(problem, reading, Some(USUAL_TIME), USUAL_MEMORY);
    let time = argument("TimeLimit").map(parse_duration).transpose().map_err(error)?;
    let memory = argument("MemoryLimit").map(str::parse).transpose().map_err(error)?;
    package::state_limits(problem, time, memory);

    package::compare_by(problem, Spacing::Lines);
    let tool = |name: &str| {
        package::runnable(&folder.join(name), reading.options.languages).map_err(error)
    };
    if argument("InteractiveEvaluator").is_some() {
        package::interact_with(problem, &tool("communicator")?);
        problem.judging.protocol = Some(Protocol::Tcframe);
    } else if argument("CustomScorer").is_some() {
        package::check_with(problem, &tool("scorer")?, Protocol::Tcframe);
    }
    pair_below(problem, &folder, reading)?;
    if problem.tests.is_empty() {
        return Err(needs_its_tool(problem, "tcframe build && ./runner"));
    }
    for path in children(&folder) {
        if stem_of(&path).starts_with("solution")
            && reading.options.languages.by_extension(&path).is_some()
        {
            let is_model = stem_of(&path) == "solution";
            let expectation =
                if is_model { Expectation::accepted() } else { Expectation::anything() };
            problem
                .solutions
                .push(JurySolution { source: ProgramSource::at(&path, &folder), expectation });
        }
    }
    problem.solutions.sort_by_key(|solution| !solution.expectation.is_accepted());
    problem.authoring.test_list = Some(file.clone());
    score(problem, &spec).map_err(error)
}

/// A test is named `SLUG_GROUP_N` or `SLUG_sample_N`, and its group says which subtasks it is in.
fn score(problem: &mut Problem, spec: &str) -> Result<(), String> {
    // The text of each function, by its name.
    let functions: BTreeMap<&str, &str> = (spec.split("void ").skip(1))
        .filter_map(|text| text.split_once('(').map(|(name, body)| (name.trim(), body)))
        .collect();
    let mut all = Vec::new();
    while let Some(body) = functions.get(&*format!("Subtask{}", all.len() + 1)) {
        let points =
            subtasks::points(captures(r"\bPoints\s*\(([^)]*)\)", body).first().unwrap_or(&"0"))?;
        all.push((points, Vec::new()));
    }
    if all.is_empty() {
        return Ok(());
    }
    let slug = format!("{}_", problem.short_name());
    for (index, test) in problem.tests.iter().enumerate() {
        let own = test.name.rsplit_once(&slug).map_or(&*test.name, |(_, own)| own);
        let ending = captures(r"(?:^|_)((?:sample|\d+)(?:_\d+)?)$", own)
            .first()
            .copied()
            .unwrap_or_default();
        let function = match ending.split_once('_').unwrap_or((ending, "1")) {
            ("sample", number) => format!("SampleTestCase{number}"),
            (group, _) => format!("TestGroup{group}"),
        };
        let lists = functions
            .get(&*function)
            .map(|body| captures(r"\bSubtasks\s*\(\s*\{([\d,\s]*)\}", body));
        let unknown = || {
            format!(
                "`{function}` lists no subtasks for the test {}; make the tests again",
                test.name
            )
        };
        for number in captures(r"(\d+)", lists.unwrap_or_default().first().ok_or_else(unknown)?) {
            let subtask =
                number.parse::<usize>().ok().and_then(|number| all.get_mut(number.checked_sub(1)?));
            subtask
                .ok_or_else(|| {
                    format!("`{function}` names subtask {number}, which does not exist")
                })?
                .1
                .push(index);
        }
    }
    let subtask = |(number, (points, tests)): (usize, (_, Vec<usize>))| {
        Subtask::weakest(format!("subtask {number}"), &points, tests)
    };
    subtasks::score(problem, (1..).zip(all).map(subtask).collect())
}
