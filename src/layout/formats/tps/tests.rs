//! The tests of a tps problem, as stored or as `gen/data` lists them, with their subtasks and validators.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::{Protocol, SettingsError, read_text};
use crate::layout::Reading;
use crate::layout::formats::package::{existing, inside};
use crate::layout::formats::recipe::{self, Recipe};
use crate::layout::formats::subtasks::{self, Subtask, stem_of};
use crate::layout::formats::table::Table;
use crate::layout::listing::children;
use crate::problem::{GeneratorCall, Piece, Problem, TestRules, Validator};
use crate::program::{Languages, ProgramSource};
use crate::units::exact::Exact;

/// The tests of each subtask or other set, by its name.
type Sets = BTreeMap<String, BTreeSet<usize>>;

const SAMPLES: &str = "samples";

/// Returns the names of the subtasks.
pub fn read(problem: &mut Problem, reading: &Reading<'_>) -> Result<Vec<String>, SettingsError> {
    let folder = problem.place.folder.clone();
    let settings = Table::read_json(&folder.join("subtasks.json"))?;
    let by_name = settings.table("subtasks")?;
    let mut listed = Vec::new();
    for name in by_name.entries.keys() {
        let own = by_name.table(name)?;
        listed.push((own.needed("index", subtasks::test_count)?, name.clone(), own));
    }
    listed.sort_by_key(|(index, ..)| *index);
    let names: Vec<String> = listed.iter().map(|(_, name, _)| name.clone()).collect();

    let [mapping, list, script] =
        ["tests/mapping", "gen/data", "gen/data.py"].map(|own| folder.join(own));
    let languages = reading.options.languages;
    let sets = if mapping.is_file() {
        stored(problem, &mapping)?
    } else if list.is_file() {
        made(problem, &list, &read_text(&list)?, &names, languages)?
    } else if !script.is_file() {
        let message = "does not exist, and nor does tests/mapping; restore one of them";
        return Err(SettingsError::new(&list, None, message));
    } else if let Some(printed) =
        reading.options.test_lists.and_then(|all| all.get(&problem.shown(&script)))
    {
        let printed = printed.as_ref().map_err(|why| SettingsError::new(&script, None, why))?;
        // A line of what it printed is no line of the script.
        made(problem, &script, printed, &names, languages)
            .map_err(|error| SettingsError { line: None, ..error })?
    } else {
        problem.generated.list_script = Some(ProgramSource::at(&script, &folder));
        return Ok(names);
    };

    let all_tests = (0..problem.tests.len()).collect();
    add_validators(problem, &settings, "global_validators", &all_tests, "", languages)?;
    let mut scored = Vec::new();
    for (_, name, own) in listed {
        let tests = sets.get(&name).cloned().unwrap_or_default();
        add_validators(
            problem,
            &settings,
            "subtask_sensitive_validators",
            &tests,
            &name,
            languages,
        )?;
        add_validators(problem, &own, "validators", &tests, &name, languages)?;
        scored.push((name, own.needed("score", subtasks::points)?, tests));
    }
    score(problem, scored).map_err(|fault| settings.error("subtasks", fault))?;
    Ok(names)
}

/// An export has a file for each subtask, named as `01-small.json`.
pub fn read_exported(problem: &mut Problem) -> Result<(), SettingsError> {
    let (folder, mut scored) = (problem.place.folder.join("subtasks"), Vec::new());
    for file in children(&folder) {
        let (own, stem) = (Table::read_json(&file)?, stem_of(&file));
        let mut tests = BTreeSet::new();
        for name in own.words("testcases")?.unwrap_or_default() {
            let files = files(problem, &name).map_err(|fault| own.error("testcases", fault))?;
            tests.extend(subtasks::add_test(problem, &name, files, TestRules::default()));
        }
        let name = stem.split_once('-').map_or(&*stem, |(_, name)| name);
        scored.push((name.to_owned(), own.needed("score", subtasks::points)?, tests));
    }
    score(problem, scored).map_err(|fault| SettingsError::new(&folder, None, fault))
}

fn score(
    problem: &mut Problem,
    scored: Vec<(String, Exact, BTreeSet<usize>)>,
) -> Result<(), String> {
    // What a grader reads and prints holds the jury's secret words, in a sample too.
    let shows_samples = problem.build_env.grader.is_none();
    let mut all = Vec::new();
    for (name, points, tests) in scored {
        if tests.is_empty() && points != Exact::default() {
            return Err(subtasks::without_tests(format!("`{name}`")));
        }
        for test in tests.iter().filter(|_| shows_samples && name == SAMPLES) {
            problem.tests[*test].is_sample = true;
        }
        all.push(Subtask { is_named: true, ..Subtask::weakest(name, &points, tests) });
    }
    subtasks::score(problem, all)
}

fn files(problem: &Problem, name: &str) -> Result<[PathBuf; 2], String> {
    let file = |ending| inside(&problem.place.folder, &format!("tests/{name}.{ending}"));
    Ok([file("in")?, file("out")?])
}

/// Each line of `mapping` has a subtask and one of its tests.
fn stored(problem: &mut Problem, mapping: &Path) -> Result<Sets, SettingsError> {
    let (text, mut sets) = (read_text(mapping)?, Sets::new());
    let mut known = BTreeMap::new();
    for (number, line) in (1..).zip(text.lines()) {
        let error = |message: String| SettingsError::new(mapping, Some(number), message);
        let (set, name) = match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => continue,
            [set, name] => (set, name),
            _ => {
                return Err(error(
                    "must have a subtask and a test; run `tps gen` again".to_owned(),
                ));
            }
        };
        if !known.contains_key(name) {
            recipe::check_count(known.len() + 1).map_err(error)?;
            let files = files(problem, name).map_err(error)?;
            known.insert(name, subtasks::add_test(problem, name, files, TestRules::default()));
        }
        sets.entry(set.to_owned()).or_default().extend(known[name]);
    }
    Ok(sets)
}

/// Adds the tests that `text`, the content of `list`, describes.
fn made(
    problem: &mut Problem,
    list: &Path,
    text: &str,
    subtasks: &[String],
    languages: &Languages,
) -> Result<Sets, SettingsError> {
    let mut sets = Sets::new();
    // The open set, what its tests' names start with, and how many it has of its own.
    let mut open: Option<(String, String, usize)> = None;
    let mut subtasks_seen = 0..;
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        let error = |message: String| SettingsError::new(list, Some(number), message);
        match (&line.split_whitespace().collect::<Vec<_>>()[..], &mut open) {
            ([], _) => {}
            ([first, ..], _) if first.starts_with('#') => {}
            (["@subtask", name, ..], _) if !subtasks.iter().any(|known| known == name) => {
                return Err(error(format!("subtasks.json has no subtask `{name}`")));
            }
            ([kind @ ("@subtask" | "@testset"), name, ..], _) => {
                let place = (*kind == "@subtask").then(|| subtasks_seen.next()).flatten();
                let start =
                    place.map_or_else(|| (*name).to_owned(), |place: usize| place.to_string());
                sets.entry((*name).to_owned()).or_default();
                open = Some(((*name).to_owned(), start, 0));
            }
            (_, None) => return Err(error("no `@subtask` line comes before this one".to_owned())),
            (["@include", others @ ..], Some((set, ..))) => {
                for other in others {
                    let unknown =
                        || error(format!("no earlier subtask or testset is named `{other}`"));
                    let tests = sets.get(*other).ok_or_else(unknown)?.clone();
                    sets.entry(set.clone()).or_default().extend(tests);
                }
            }
            ([first, ..], _) if first.starts_with('@') => {
                return Err(error(format!(
                    "`{first}` is not `@subtask`, `@testset` or `@include` with a name"
                )));
            }
            (_, Some((set, start, count))) => {
                *count += 1;
                let name = if problem.judging.task.is_output_only() {
                    format!("{:02}", problem.tests.len() + 1)
                } else {
                    format!("{start}-{count:02}")
                };
                recipe::check_count(problem.tests.len() + 1).map_err(error)?;
                let files = files(problem, &name).map_err(error)?;
                let recipe = recipe_of(problem, line, languages).map_err(error)?;
                sets.entry(set.clone()).or_default().insert(recipe.add_test(problem, name, files));
            }
        }
    }
    Ok(sets)
}

fn recipe_of(problem: &Problem, line: &str, languages: &Languages) -> Result<Recipe, String> {
    let (top, mut words) = (&problem.place.folder, recipe::words(line)?);
    let frame = ["gen/input.header", "gen/input.footer"].map(|name| existing(top, name).ok());
    let command = if words.is_empty() { String::new() } else { words.remove(0) };
    let file = match (command.as_str(), &words[..]) {
        ("manual", [file]) => format!("gen/manual/{file}"),
        ("copy", [file]) => {
            file.strip_prefix("../").map_or_else(|| format!("gen/{file}"), str::to_owned)
        }
        ("manual" | "copy", _) => return Err(format!("`{command}` takes one file")),
        _ => {
            let generator = recipe::program(problem, &top.join("gen"), &command, languages)?;
            let call = GeneratorCall::new(generator, words, 0);
            return Ok(Recipe::Run(Box::new(GeneratorCall { frame, ..call })));
        }
    };
    let [header, footer] = frame;
    let parts = [header, Some(existing(top, &file)?), footer];
    Ok(Recipe::Copy(parts.into_iter().flatten().map(Piece::File).collect()))
}

/// Has each command that `table` lists under `key` check the `tests` of `subtask`.
fn add_validators(
    problem: &mut Problem,
    table: &Table,
    key: &str,
    tests: &BTreeSet<usize>,
    subtask: &str,
    languages: &Languages,
) -> Result<(), SettingsError> {
    let folder = problem.place.folder.join("validator");
    // A test that no list names is checked by none.
    for test in tests {
        Arc::make_mut(&mut problem.tests[*test].input_rules).calls.get_or_insert_default();
    }
    for command in table.words(key)?.unwrap_or_default() {
        let error = |fault: String| table.error(key, format!("`{key}`: {fault}"));
        let words = recipe::words(&command.replace("{subtask}", subtask)).map_err(error)?;
        let Some((name, arguments)) = words.split_first() else { continue };
        let source = recipe::program(problem, &folder, name, languages).map_err(error)?;
        let call = (source.name.clone(), arguments.to_vec());
        for test in tests {
            let calls =
                Arc::make_mut(&mut problem.tests[*test].input_rules).calls.get_or_insert_default();
            calls.extend((!calls.contains(&call)).then(|| call.clone()));
        }
        let validators = &mut problem.authoring.validators;
        if validators.iter().all(|known| known.source != source) {
            validators.push(Validator { source, protocol: Some(Protocol::Testlib) });
        }
    }
    Ok(())
}
