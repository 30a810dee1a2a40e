//! A CMS task's tests: the stored ones, or else those that its list describes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::scoring::{self, Outline};
use super::test_list::{ListedTest, Making, TestList};
use super::tool;
use crate::config::{Protocol, SettingsError};
use crate::layout::formats::package::{self, existing};
use crate::layout::formats::recipe::{self, Recipe, TOOL_TIME};
use crate::layout::formats::subtasks::{self, MOST_TESTS};
use crate::layout::formats::table::Table;
use crate::problem::{Problem, TestRules, Validator};
use crate::program::{Languages, ProgramSource};
use crate::report::Code;

const GENERATORS: [&str; 2] = ["gen/generator", "gen/generatore"];
const VALIDATORS: [&str; 2] = ["gen/validator", "gen/valida"];

pub fn read(
    problem: &mut Problem,
    task: &Table,
    languages: &Languages,
) -> Result<(), SettingsError> {
    let folder = problem.place.folder.clone();
    let is_stored = folder.join("input").is_dir();
    let needs_list = !(is_stored && scoring::is_overridden(task));
    let mut list = needs_list.then(|| TestList::read(&folder)).transpose()?.flatten();
    // With nothing that counts the tests, task-maker takes the inputs that are there.
    let is_uncounted = is_stored && list.is_none() && task.get("n_input").is_none();
    let outline = if is_uncounted {
        Outline::of_count(
            (0..MOST_TESTS).take_while(|number| files(&folder, *number)[0].exists()).count(),
        )
    } else {
        Outline::new(task, list.as_mut())?
    };
    let tests = match &list {
        _ if is_stored => stored(problem, outline.count),
        Some(list) => made(problem, list, languages)?,
        None => {
            let message =
                "does not exist, and no gen/GEN says how to make the tests; restore one of them";
            return Err(SettingsError::new(&folder.join("input"), None, message));
        }
    };
    for (listed, test) in list.iter().flat_map(|list| &list.tests).zip(&tests) {
        if let Some(test) = test {
            add_validation(problem, *test, listed, languages);
        }
    }
    if is_uncounted && !folder.join("output").exists() && problem.judging.needs_answer() {
        problem.tests.iter_mut().for_each(|test| test.has_answer = true);
        problem.generated.answers.extend(0..problem.tests.len());
    }
    outline.apply(problem, task, &tests)
}

fn files(folder: &Path, number: usize) -> [PathBuf; 2] {
    ["input", "output"].map(|side| folder.join(format!("{side}/{side}{number}.txt")))
}

/// Returns each test by its number, unless its input is lost.
fn stored(problem: &mut Problem, count: usize) -> Vec<Option<usize>> {
    let folder = problem.place.folder.clone();
    let [beyond, _] = files(&folder, count);
    if beyond.exists() {
        let message = format!(
            "is not run, here or by CMS, since `n_input` or gen/GEN gives only {count} tests"
        );
        package::warn(problem, Code::UnusedSetting, SettingsError::new(&beyond, None, message));
    }
    let add = |number| {
        let name = scoring::test_name(number);
        subtasks::add_test(problem, &name, files(&folder, number), TestRules::default())
    };
    (0..count).map(add).collect()
}

fn made(
    problem: &mut Problem,
    list: &TestList,
    languages: &Languages,
) -> Result<Vec<Option<usize>>, SettingsError> {
    let folder = problem.place.folder.clone();
    problem.judging.checker_limits.time = TOOL_TIME;
    let add = |(number, listed): (usize, &ListedTest)| {
        let recipe = match &listed.making {
            Making::Copy(file) => existing(&folder, file).map(Recipe::copy),
            Making::Run(path, arguments) => {
                program(problem, path.as_deref(), GENERATORS, languages)
                    .map(|generator| Recipe::run(generator, arguments.clone()))
            }
        };
        let recipe =
            recipe.map_err(|fault| SettingsError::new(&list.file, Some(listed.line), fault))?;
        Ok(Some(recipe.add_test(problem, scoring::test_name(number), files(&folder, number))))
    };
    list.tests.iter().enumerate().map(add).collect()
}

/// The program at `path`, or else the one that has one of the `usual` names.
fn program(
    problem: &Problem,
    path: Option<&str>,
    usual: [&str; 2],
    languages: &Languages,
) -> Result<ProgramSource, String> {
    let folder = &problem.place.folder;
    let found = usual.into_iter().find(|name| tool(folder, [*name; 2]).is_some());
    recipe::program(problem, folder, path.or(found).unwrap_or(usual[0]), languages)
}

/// A task need not have a validator.
fn add_validation(problem: &mut Problem, test: usize, listed: &ListedTest, languages: &Languages) {
    let mut calls = Vec::new();
    if let Some((path, arguments)) = &listed.validation
        && let Ok(source) = program(
            problem,
            Some(path.as_str()).filter(|path| !path.is_empty()),
            VALIDATORS,
            languages,
        )
    {
        calls.push((source.name.clone(), arguments.clone()));
        let validators = &mut problem.authoring.validators;
        if validators.iter().all(|known| known.source != source) {
            validators.push(Validator { source, protocol: Some(Protocol::Testlib) });
        }
    }
    if !calls.is_empty() || listed.validation.is_none() {
        Arc::make_mut(&mut problem.tests[test].input_rules).calls = Some(calls);
    }
}
