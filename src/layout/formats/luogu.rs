//! Luogu problems: flat test files, and a `config.yml` whose keys are their names.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::package::{self, unsupported};
use super::plain;
use super::subtasks::{self, Subtask};
use super::table::{Table, top_keys};
use crate::compare::Spacing;
use crate::config::{Protocol, SettingsError};
use crate::files::paths::name_of;
use crate::layout::{Layout, Reading};
use crate::problem::{Combine, Problem, Scoring, TestRules};
use crate::program::{Grader, Linking, ToolCode};
use crate::units::exact::{self, Exact};

pub(in crate::layout) const LAYOUT: Layout = Layout::new("Luogu", marks, read);

const FILE: &str = "config.yml";
const KNOWN_KEYS: &[&str] = &["timeLimit", "memoryLimit", "score", "subtaskId", "isPretest"];

/// By subtask, each test with its points if they are stated.
type Members = BTreeMap<u64, Vec<(usize, Option<Exact>)>>;

fn marks(folder: &Path) -> bool {
    package::data_folder(folder, holds_settings).is_some()
}

fn holds_settings(folder: &Path) -> bool {
    let file = folder.join(FILE);
    let is_test = |key: &String| {
        [".in", ".out", ".ans"].iter().any(|ending| key.to_lowercase().ends_with(ending))
    };
    top_keys(&file).iter().any(is_test) && package::holds_text(&file, KNOWN_KEYS)
}

fn read(problem: &mut Problem, reading: &Reading<'_>) -> Result<(), SettingsError> {
    let top = &problem.place.folder;
    let folder = package::data_folder(top, holds_settings).unwrap_or_else(|| top.clone());
    let config = Table::read(&folder.join(FILE))?;
    read_judging(problem, &folder);
    plain::pair_below(problem, &folder, reading)?;
    let members = read_tests(problem, &config)?;
    subtasks::hoist_limits(problem);
    let (all, is_guessed) = scoring(members);
    if is_guessed && reading.own.group.is_empty() {
        let how = if all[0].combine == Combine::Min {
            "scores as its weakest test, which makes the total 100"
        } else {
            "is the sum of its tests"
        };
        let message = format!(
            "Luogu keeps how subtasks add up on its site; here each {how}. [[group]] tables in a problem.toml settle that"
        );
        unsupported(problem, config.error("subtaskId", message), false);
    }
    subtasks::score(problem, all).map_err(|fault| config.error("subtaskId", fault))?;
    problem.scoring.is_guessed = is_guessed;
    Ok(())
}

/// Luogu goes by the files' names, and by tags on its site that a package does not hold.
fn read_judging(problem: &mut Problem, folder: &Path) {
    package::compare_by(problem, Spacing::Lines);
    let [checker, library] = ["checker.cpp", "interactive_lib.cpp"].map(|name| folder.join(name));
    if ToolCode::read(&checker).uses(&["registerInteraction"]) {
        package::interact_with(problem, &checker);
    } else if checker.is_file() {
        package::check_with(problem, &checker, Protocol::Testlib);
    }
    // Where the submission does its own talking, the library is empty.
    if crate::text::text_file::read_settings(&library)
        .is_ok_and(|text| crate::program::has_main(text.as_bytes()))
    {
        problem.build_env.grader = Some(Grader::new([library], "solution", Linking::Required));
    }
}

fn read_tests(problem: &mut Problem, config: &Table) -> Result<Members, SettingsError> {
    let mut members = Members::new();
    let mut unused: Vec<&String> = config.entries.keys().collect();
    for index in 0..problem.tests.len() {
        let names =
            [&problem.tests[index].input, &problem.tests[index].answer].map(|path| name_of(path));
        unused.retain(|key| !names.contains(key));
        let own = config
            .table(names.iter().find(|name| config.get(name).is_some()).unwrap_or(&names[0]))?;
        package::report_unknown_keys(problem, &own, KNOWN_KEYS);
        problem.tests[index].rules = Arc::new(TestRules {
            time: own.parsed("timeLimit", package::milliseconds)?,
            memory: own.parsed("memoryLimit", |text| package::size_in("KB", text))?,
            ..TestRules::default()
        });
        let id = own.parsed("subtaskId", |text| {
            text.parse().map_err(|_| format!("`{text}` is not a whole number"))
        })?;
        members
            .entry(id.unwrap_or(0))
            .or_default()
            .push((index, own.parsed("score", subtasks::points)?));
    }
    for name in unused {
        subtasks::note_lost_input(problem, &config.path.with_file_name(name));
    }
    Ok(members)
}

/// How a subtask adds up is set on the site. Its tests are summed, unless the total comes to
/// 100 only if each subtask is worth its weakest test. Also returns whether that is a guess.
fn scoring(members: Members) -> (Vec<Subtask>, bool) {
    let total = exact::whole(Scoring::USUAL_TOTAL);
    let stated = || members.values().flatten().map(|(_, points)| points);
    let left = (&total - stated().flatten().sum::<Exact>()).max(Exact::default());
    let share = left / exact::whole(stated().filter(|points| points.is_none()).count().max(1));
    let subtask = |(id, tests): (&u64, &Vec<(usize, Option<Exact>)>)| Subtask {
        name: format!("subtask {id}"),
        tests: tests
            .iter()
            .map(|(test, points)| (*test, points.clone().unwrap_or_else(|| share.clone())))
            .collect(),
        ..Subtask::default()
    };
    let mut all: Vec<Subtask> = members.iter().map(subtask).collect();
    let best = |combine: Combine| -> Exact {
        all.iter()
            .map(|subtask| {
                combine.of(subtask.tests.iter().map(|(_, points)| points.clone()).collect())
            })
            .sum()
    };
    let is_min = best(Combine::Sum) != total && best(Combine::Min) == total;
    let is_guessed = all.len() > 1 && all.iter().any(|subtask| subtask.tests.len() > 1);
    all.iter_mut().filter(|_| is_min).for_each(|subtask| subtask.combine = Combine::Min);
    (all, is_guessed)
}
