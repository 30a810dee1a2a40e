//! A package's input validators, their arguments, and the cases that test the validators.

use serde_json::Value;

use crate::config::{Protocol, SettingsError};
use crate::layout::formats::table::Table;
use crate::layout::listing::{self, children};
use crate::layout::solutions::may_be_program;
use crate::problem::{InputRules, Probe, ProbeKind, Problem, Validator};
use crate::program::ProgramSource;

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
        let is_script = |path: &std::path::PathBuf| {
            path.extension().is_some_and(|ending| ending == "ctd" || ending == "viva")
        };
        if is_script(&path) || (path.is_dir() && children(&path).iter().all(is_script)) {
            authoring.unrun_validators.push(path);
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
            authoring.probes.push(Probe { kind, input, input_rules: arguments(&tables)? });
        }
    }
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
    match nearest(&["input_validator_args", "input_validator_flags"]) {
        Some((table, key)) if matches!(table.get(key), Some(Value::Object(_))) => {
            let each = table.table(key)?;
            for name in each.entries.keys() {
                let stem = name.split('.').next().unwrap_or_default();
                rules.arguments.insert(stem.to_owned(), each.words(name)?.unwrap_or_default());
            }
        }
        Some((table, key)) => {
            _ = rules.arguments.insert(String::new(), table.words(key)?.unwrap_or_default())
        }
        None => {}
    }
    if let Some((table, key)) = nearest(&["args"]) {
        let own = table.words(key)?.unwrap_or_default();
        rules.arguments.entry(String::new()).or_default();
        rules.arguments.values_mut().for_each(|arguments| arguments.extend(own.clone()));
    }
    Ok(rules)
}
