//! A package's input validators, their arguments, and the cases that test the validators.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::Value;

use crate::config::{Protocol, SettingsError};
use crate::files::paths::name_of;
use crate::layout::formats::subtasks::stem_of;
use crate::layout::formats::table::Table;
use crate::layout::listing::{self, children};
use crate::layout::solutions::may_be_program;
use crate::layout::{SPEC_FILE, SPEC_VALIDATOR};
use crate::problem::{InputRules, Probe, ProbeKind, Problem, Validator};
use crate::program::ProgramSource;
use crate::report::{Code, Finding};
use crate::text::wording::few;

const PROBE_FOLDERS: [(&str, ProbeKind); 5] = [
    ("invalid_input", ProbeKind::InvalidInput),
    ("invalid_inputs", ProbeKind::InvalidInput),
    ("invalid_output", ProbeKind::InvalidOutput),
    ("invalid_outputs", ProbeKind::InvalidOutput),
    ("valid_output", ProbeKind::ValidOutput),
];

pub fn read(problem: &mut Problem) -> Result<(), SettingsError> {
    let (folder, authoring) = (&problem.place.folder, &mut problem.authoring);
    (authoring.home, authoring.answer_extension) = (folder.join("data/secret"), "ans");
    let programs = ["input_validators", "input_format_validators"]
        .into_iter()
        .flat_map(|name| children(&folder.join(name)));
    for path in programs.filter(|path| may_be_program(path)) {
        let is_script = |path: &PathBuf| {
            path.extension().is_some_and(|ending| ending == "ctd" || ending == "viva")
        };
        if path.ends_with(SPEC_VALIDATOR) {
            // Its script calls gradebench, which a confined program cannot.
            authoring.spec = Some(path.join(SPEC_FILE)).filter(|spec| spec.exists());
            if children(&path).iter().any(|file| name_of(file).starts_with("group-")) {
                authoring.validator_scripts.push(path);
            }
        } else if is_script(&path) || (path.is_dir() && children(&path).iter().all(is_script)) {
            authoring.validator_scripts.push(path);
        } else {
            authoring.validators.push(Validator {
                source: ProgramSource::at(&path, folder),
                protocol: Some(Protocol::Kattis),
            });
        }
    }
    for (name, kind) in PROBE_FOLDERS {
        let root = folder.join("data").join(name);
        let mut files =
            if root.is_dir() { listing::list(&root, |_| false).files } else { Vec::new() };
        files.sort_by(|a, b| a.path.cmp(&b.path));
        for input in files
            .into_iter()
            .map(|file| file.path)
            .filter(|path| path.extension().is_some_and(|ending| ending == "in"))
        {
            let settings = [
                root.join("test_group.yaml"),
                input.with_file_name("test_group.yaml"),
                input.with_extension("yaml"),
            ];
            let tables: Vec<Table> =
                settings.iter().map(|file| Table::read(file)).collect::<Result<_, _>>()?;
            let files = Some(input.with_extension("files")).filter(|folder| folder.is_dir());
            let input_rules = InputRules { files, ..arguments(&tables)? };
            authoring.probes.push(Probe { kind, input, input_rules });
        }
    }
    warn_of_unknown_names(problem);
    Ok(())
}

/// From the nearest of `tables` that gives any: one list, or a list for each validator.
pub fn arguments(tables: &[Table]) -> Result<InputRules, SettingsError> {
    let nearest = |keys: &[&'static str]| {
        tables
            .iter()
            .rev()
            .find_map(|table| Some((table, *keys.iter().find(|key| table.get(key).is_some())?)))
    };
    let mut rules = InputRules::default();
    if let Some((table, key)) = nearest(&["input_validator_args", "input_validator_flags"]) {
        for (name, words) in by_validator(table, key)? {
            let stem = name.split('.').next().unwrap_or_default();
            rules.arguments.insert(stem.to_owned(), words);
        }
    }
    if let Some((table, key)) = nearest(&["args"]) {
        let own = table.words(key)?.unwrap_or_default();
        rules.arguments.entry(String::new()).or_default();
        rules.arguments.values_mut().for_each(|arguments| arguments.extend(own.clone()));
    }
    Ok(rules)
}

/// The arguments under `key`, by validator. The empty name stands for all of them.
fn by_validator(table: &Table, key: &str) -> Result<Vec<(String, Vec<String>)>, SettingsError> {
    let words = |table: &Table, key: &str| table.words(key).map(Option::unwrap_or_default);
    let legacy =
        |map: &Table| Ok((map.needed("name", |name| Ok(name.to_owned()))?, words(map, "flags")?));
    match table.get(key) {
        Some(Value::Array(items)) if items.iter().any(Value::is_object) => {
            table.tables(key)?.iter().map(legacy).collect()
        }
        Some(Value::Object(map)) if map.contains_key("flags") => {
            Ok(vec![legacy(&table.table(key)?)?])
        }
        Some(Value::Object(map)) => {
            let each = table.table(key)?;
            map.keys().map(|name| Ok((name.clone(), words(&each, name)?))).collect()
        }
        _ => Ok(vec![(String::new(), words(table, key)?)]),
    }
}

/// Arguments for a validator that is not there check nothing, so a bad input may pass.
fn warn_of_unknown_names(problem: &mut Problem) {
    let authoring = &problem.authoring;
    let run = authoring.validators.iter().filter_map(|validator| validator.source.path());
    let known: Vec<String> =
        run.chain(authoring.validator_scripts.iter().map(PathBuf::as_path)).map(stem_of).collect();
    let named = problem.tests.iter().flat_map(|test| test.input_rules.arguments.keys());
    let unknown: BTreeSet<&String> =
        named.filter(|name| !name.is_empty() && !known.contains(name)).collect();
    if !unknown.is_empty() && !known.is_empty() {
        let message = format!(
            "arguments are given for {}, but the input validators are {}",
            few(unknown),
            few(known)
        );
        problem.findings.push(
            Finding::warning(Code::UnusedSetting, message)
                .hint("correct the name")
                .in_problem(&problem.name),
        );
    }
}
