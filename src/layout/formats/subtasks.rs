//! Tests that a settings file lists one by one, and the subtasks that score them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use num_traits::Zero;

use super::package::state_limits;
use crate::problem::{Combine, Group, Member, Problem, Scoring, TestCase, TestRules};
use crate::report::{Code, Finding};
use crate::units::exact::{self, Exact};

/// So that a typo in a count is an error, and not a hang.
pub const MOST_TESTS: usize = 10_000;

#[derive(Default)]
pub struct Subtask {
    pub name: String,
    pub combine: Combine,
    /// Each test with what it earns in full.
    pub tests: Vec<(usize, Exact)>,
    /// Other subtasks, by their place in the list.
    pub requires: Vec<usize>,
    /// Whether the jury has named it, so that it is shown however small it is.
    pub is_named: bool,
}

impl Subtask {
    /// Worth `points`, of which it earns the least share that any of its tests gets.
    pub fn weakest(name: String, points: &Exact, tests: impl IntoIterator<Item = usize>) -> Self {
        let tests = tests.into_iter().map(|test| (test, points.clone())).collect();
        Self { name, combine: Combine::Min, tests, ..Self::default() }
    }
}

pub fn test_count(text: &str) -> Result<usize, String> {
    let count = text.trim().parse().ok().filter(|count| *count <= MOST_TESTS);
    count.ok_or_else(|| format!("`{text}` is not a whole number from 0 to {MOST_TESTS}"))
}

pub fn points(text: &str) -> Result<Exact, String> {
    let points = text.trim().parse().ok().filter(|points| (0.0..=1e12).contains(points));
    points.map(exact::as_typed).ok_or_else(|| format!("`{text}` is not a number of points"))
}

/// Adds a test whose files are stored; one that is listed twice is run once.
/// `None`, with a finding, if its input is not there.
pub fn add_test(
    problem: &mut Problem,
    name: &str,
    [input, answer]: [PathBuf; 2],
    rules: TestRules,
) -> Option<usize> {
    if !input.is_file() {
        note_lost_input(problem, &input);
        return None;
    }
    let has_files =
        |test: &TestCase| test.input.as_os_str() == input.as_os_str() && test.answer == answer;
    let known = problem.tests.iter().position(|test| has_files(test) && *test.rules == rules);
    known.or_else(|| {
        let is_free = |name: &String| problem.tests.iter().all(|test| test.name != *name);
        let name = Some(name.to_owned())
            .filter(is_free)
            .unwrap_or_else(|| format!("{name}~{}", problem.tests.len() + 1));
        let has_answer = answer.is_file();
        problem.tests.push(TestCase::new(name, input, answer, has_answer, Arc::new(rules)));
        Some(problem.tests.len() - 1)
    })
}

pub fn note_lost_input(problem: &mut Problem, input: &Path) {
    let message = "is one of the problem's tests, but does not exist";
    problem.note(
        input,
        Finding::error(Code::UnreadableFile, message)
            .hint("restore it, or take it out of the settings"),
    );
}

pub fn without_tests(subtask: impl std::fmt::Display) -> String {
    format!("subtask {subtask} is worth points but has no tests; give it some, or remove it")
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Makes the widest of the tests' limits the problem's, which reports show and `stress` uses.
pub fn hoist_limits(problem: &mut Problem) {
    let usual = problem.limits;
    let rules = || problem.tests.iter().map(|test| &test.rules);
    let time = rules().map(|rules| rules.time.unwrap_or(usual.time)).max();
    let memory = rules().map(|rules| rules.memory.unwrap_or(usual.memory)).max();
    let is_timed = rules().any(|rules| rules.time.is_some());
    for rules in problem.tests.iter_mut().map(|test| Arc::make_mut(&mut test.rules)) {
        rules.time = rules.time.or(Some(usual.time)).filter(|own| Some(*own) != time);
        rules.memory = rules.memory.or(Some(usual.memory)).filter(|own| Some(*own) != memory);
    }
    state_limits(problem, time.filter(|_| is_timed), memory);
}

/// Every test must pass, for all of the usual points.
pub fn pass_or_fail(problem: &mut Problem) {
    let judged = (0..problem.tests.len()).filter(|test| problem.can_judge(&problem.tests[*test]));
    problem.scoring = Scoring::flat(judged, Combine::AllOrNothing);
}

/// The problem's score is the sum of the subtasks'.
pub fn score(problem: &mut Problem, subtasks: Vec<Subtask>) -> Result<(), String> {
    let mut scoring = Scoring::default();
    // One subtask, or one for each test, would only repeat what a report says anyway.
    let are_shown = subtasks.len() > 1
        && subtasks.iter().any(|subtask| subtask.tests.len() > 1 || !subtask.requires.is_empty());
    let group = |subtask: &Subtask| Group {
        name: ((are_shown || subtask.is_named) && !subtask.name.is_empty())
            .then(|| subtask.name.clone()),
        requires: subtask.requires.clone(),
        ..group_of(problem, subtask, &mut scoring)
    };
    let groups = subtasks.iter().map(group).collect();
    scoring.add_subtasks(groups).map_err(|circular| {
        format!("`{}` depends on itself, directly or through others", subtasks[circular].name)
    })?;
    problem.scoring = scoring;
    Ok(())
}

/// A group's tests are worth the same, so one that differs gets a group of its own.
fn group_of(problem: &Problem, subtask: &Subtask, scoring: &mut Scoring) -> Group {
    let usual = subtask.tests.first().map_or_else(Exact::zero, |(_, points)| points.clone());
    let member = |(test, points): &(usize, Exact)| {
        if *points == usual {
            return Member::Test(*test);
        }
        let members = vec![Member::Test(*test)];
        Member::Group(scoring.add(Group {
            members,
            test_points: points.clone(),
            ..Group::default()
        }))
    };
    let judged = subtask.tests.iter().filter(|(test, _)| problem.can_judge(&problem.tests[*test]));
    Group {
        members: judged.map(member).collect(),
        combine: subtask.combine,
        stops_at_rejection: matches!(subtask.combine, Combine::Min | Combine::AllOrNothing),
        test_points: usual,
        ..Group::default()
    }
}
