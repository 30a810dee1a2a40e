//! Hydro problems: a `config.yaml` beside the tests, alone or in an export's `testdata/`.

mod cases;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use super::package::{self, existing, inside, unsupported};
use super::table::{Table, top_keys};
use crate::compare::{Spacing, StandardChecker};
use crate::config::{FileName, ManagerIo, Preset, Protocol, SettingsError};
use crate::layout::listing::children;
use crate::layout::{Layout, Reading};
use crate::problem::{Check, Communication, Problem, TaskKind, Validator};
use crate::program::{Grader, Linking, ProgramSource, ToolCode};
use crate::units::limits::ByteSize;

pub(in crate::layout) const LAYOUT: Layout =
    Layout::new("Hydro", marks, read).judged_by(Preset::Hydro);

#[rustfmt::skip]
const KNOWN_KEYS: &[&str] = &[
    "type", "subType", "target", "score", "time", "memory", "filename", "checker_type", "checker", "interactor",
    "validator", "manager", "num_processes", "user_extra_files", "judge_extra_files", "detail", "answers", "redirect",
    "cases", "subtasks", "langs", "multi_pass", "time_limit_rate", "memory_limit_rate",
];
const PROTOCOLS: [(&str, Protocol); 6] = [
    ("testlib", Protocol::Testlib),
    ("lemon", Protocol::Lemon),
    ("hustoj", Protocol::Hustoj),
    ("qduoj", Protocol::Qduoj),
    ("syzoj", Protocol::Syzoj),
    ("kattis", Protocol::Kattis),
];

const USUAL_TIME: Duration = Duration::from_secs(1);
const USUAL_MEMORY: ByteSize = ByteSize::mib(256);

fn marks(folder: &Path) -> bool {
    is_export(folder) || package::data_folder(folder, holds_settings).is_some()
}

fn holds_settings(folder: &Path) -> bool {
    let keys = top_keys(&settings_file(folder));
    let has = |key: &str| keys.iter().any(|own| own == key);
    let known = keys.iter().filter(|key| KNOWN_KEYS.contains(&key.as_str())).count();
    let is_input = |path: &PathBuf| {
        crate::files::paths::name_of(path)
            .to_lowercase()
            .split('.')
            .any(|part| part == "in" || part.starts_with("input"))
    };
    // Of a broken file, not every line that looks like a key is one.
    let is_broken = || known > 0 && Table::read(&settings_file(folder)).is_err();
    // Other judges have subtasks too, and spell their limits so.
    has("checker_type")
        || ((2 * known > keys.len() || is_broken())
            && !has("time_limit")
            && (has("subtasks") || children(folder).iter().any(is_input)))
}

/// An export has a `problem.yaml`, as a Kattis package does.
fn is_export(folder: &Path) -> bool {
    folder.join("problem.yaml").is_file()
        && folder.join("testdata").is_dir()
        && !folder.join("data").exists()
}

fn settings_file(data: &Path) -> PathBuf {
    let [usual, short] = ["config.yaml", "config.yml"].map(|name| data.join(name));
    if !usual.exists() && short.exists() { short } else { usual }
}

fn read(problem: &mut Problem, reading: &Reading<'_>) -> Result<(), SettingsError> {
    let mut data = problem.place.folder.clone();
    if is_export(&data) {
        problem.title = Table::read(&data.join("problem.yaml"))?.text("title")?;
        data.push("testdata");
    } else {
        data = package::data_folder(&data, holds_settings).unwrap_or(data);
    }
    let config = Table::read(&settings_file(&data))?;
    package::usual_limits(problem, reading, Some(USUAL_TIME), USUAL_MEMORY);
    let (time, memory) = limits(problem, &config)?;
    package::state_limits(problem, time, memory);

    read_judging(problem, &config, &data)?;
    if let Some(stem) = config.text("filename")?.filter(|stem| !stem.is_empty())
        && !problem.judging.task.is_output_only()
    {
        let file = |ending| {
            format!("{stem}.{ending}")
                .parse::<FileName>()
                .map_err(|fault| config.error("filename", fault))
        };
        (problem.judging.input_file, problem.judging.output_file) =
            (Some(file("in")?), Some(file("out")?));
        problem.aliases.push(stem);
    }
    read_extra_files(problem, &config, &data)?;
    report_unsupported(problem, &config, &data, reading);
    if config.get("score").is_some() {
        let message = "`score` is read only for a subtask or a case; the problem is worth what those add up to";
        package::unsupported(problem, config.error("score", message), false);
    }
    cases::read(problem, &config, &data, reading)
}

/// Of the problem, a subtask or a case. As in Hydro, 0 states nothing.
fn limits(
    problem: &mut Problem,
    table: &Table,
) -> Result<(Option<Duration>, Option<ByteSize>), SettingsError> {
    let time = table
        .parsed("time", |text| {
            // `500m` is not minutes.
            let text =
                if text.ends_with(['m', 'M']) { format!("{text}s") } else { text.to_owned() };
            (text != "0").then(|| package::milliseconds(&text)).transpose()
        })?
        .flatten();
    if time.is_some_and(|time| time.as_millis() <= 20) && table.number("time").is_ok() {
        let message = "a bare `time` counts milliseconds; for seconds, write it like 2s";
        package::warn(problem, crate::report::Code::TightTimeLimit, table.error("time", message));
    }
    Ok((
        time,
        table.parsed("memory", |text| (text != "0").then(|| text.parse()).transpose())?.flatten(),
    ))
}

fn read_judging(problem: &mut Problem, config: &Table, data: &Path) -> Result<(), SettingsError> {
    package::compare_by(problem, Spacing::Lines);
    let program = |key: &str| {
        existing(data, &program_name(config, key)?)
            .map_err(|fault| config.error(key, format!("`{key}`: {fault}")))
    };
    if config.get("validator").is_some() {
        let path = inside(data, &program_name(config, "validator")?)
            .map_err(|fault| config.error("validator", format!("`validator`: {fault}")))?;
        let source = ProgramSource::at(&path, &problem.place.folder);
        problem.authoring.validators.push(Validator { source, protocol: Some(Protocol::Testlib) });
    }
    match config.text("type")?.as_deref().unwrap_or("default") {
        "default" => {}
        "interactive" => {
            package::interact_with(problem, &program("interactor")?);
            return Ok(());
        }
        "submit_answer" => problem.judging.task = TaskKind::OutputOnly,
        "communication" => {
            let processes = config.needed("num_processes", Communication::count_of_processes)?;
            let links = (processes, ManagerIo::Stdio);
            package::communicate_with(problem, &program("manager")?, links, true);
            return Ok(());
        }
        other => {
            unsupported(
                problem,
                config.error(
                    "type",
                    format!("`{other}` problems are not supported, so this one was not judged"),
                ),
                true,
            );
            return Ok(());
        }
    }
    let kind = config.text("checker_type")?.unwrap_or_else(|| "default".to_owned());
    let standard = StandardChecker::named(&program_name(config, "checker")?);
    match (kind.as_str(), standard, PROTOCOLS.iter().find(|(name, _)| *name == kind)) {
        ("default" | "strict", ..) => {
            problem.judging.comparison.spacing =
                if kind == "strict" { Spacing::WholeLines } else { Spacing::HydroLines };
            if config.get("checker").is_some() {
                let message = "the checker is not used, here or by Hydro, until `checker_type` says how to call it";
                package::warn(
                    problem,
                    crate::report::Code::UnusedSetting,
                    config.error("checker", message),
                );
            }
        }
        ("testlib", Some(standard), _) => problem.judging.check = Check::Standard(standard),
        (_, _, Some((_, protocol))) => {
            let checker = program("checker")?;
            // The file in which Hydro hands over the submission, to these two kinds alone.
            let source_file = match protocol {
                Protocol::Syzoj => Some("\"code\""),
                Protocol::Testlib => Some("user_code\""),
                _ => None,
            };
            if ToolCode::read(&checker).says(source_file.as_slice()) {
                unsupported(problem, config.error("checker", "a checker that reads the submission's source is not supported, so the problem was not judged"), true);
            }
            package::check_with(problem, &checker, *protocol);
        }
        _ => unsupported(
            problem,
            config.error(
                "checker_type",
                format!("a `{kind}` checker is not supported, so the problem was not judged"),
            ),
            true,
        ),
    }
    Ok(())
}

/// A name, or a table with the name under `file`.
fn program_name(config: &Table, key: &str) -> Result<String, SettingsError> {
    let name = if let Some(Value::Object(_)) = config.get(key) {
        config.table(key)?.text("file")
    } else {
        config.text(key)
    };
    Ok(name?.unwrap_or_default())
}

/// Headers are supported. The jury's own are found beside its programs anyway.
fn read_extra_files(
    problem: &mut Problem,
    config: &Table,
    data: &Path,
) -> Result<(), SettingsError> {
    for key in ["user_extra_files", "judge_extra_files"] {
        let names = config.words(key)?.unwrap_or_default();
        let files =
            names.iter().map(|name| existing(data, name).map_err(|fault| config.error(key, fault)));
        let mut files: Vec<PathBuf> = files.collect::<Result<_, _>>()?;
        // These scripts only make Hydro build and call a program as gradebench does.
        files.retain(|file| {
            key == "user_extra_files"
                || !package::holds_text(file, &["# Written by gradebench export"])
        });
        if !files.iter().all(|file| package::is_header(file)) {
            unsupported(
                problem,
                config.error(
                    key,
                    format!("only headers are supported in `{key}`, so the problem was not judged"),
                ),
                true,
            );
        } else if key == "user_extra_files" && !files.is_empty() {
            problem.build_env.grader = Some(Grader::new(files, "solution", Linking::Headers));
        }
    }
    Ok(())
}

fn report_unsupported(problem: &mut Problem, config: &Table, data: &Path, reading: &Reading<'_>) {
    package::report_unknown_keys(problem, config, KNOWN_KEYS);
    for key in ["multi_pass", "redirect"]
        .into_iter()
        .filter(|key| config.get(key).is_some_and(|value| value != 0))
    {
        unsupported(
            problem,
            config.error(key, format!("`{key}` is not supported, so the problem was not judged")),
            true,
        );
    }
    if config.get("langs").is_some() {
        let message = "`langs` is not applied; `languages` in a problem.toml says the same";
        unsupported(problem, config.error("langs", message), false);
    }
    let rates = [
        ("time", reading.states(|own| own.time_limit.is_some())),
        ("memory", reading.states(|own| own.memory_limit.is_some())),
    ];
    for (what, is_stated) in rates {
        let key = format!("{what}_limit_rate");
        if config.get(&key).is_some() && !is_stated {
            let message = format!(
                "`{key}` is not applied; state a {what} limit as a flag or in a problem.toml, and set what differs by language in config.toml"
            );
            unsupported(problem, config.error(&key, message), reading.options.gives_verdicts);
        }
    }
    let old = data.join("config.ini");
    if old.exists() && !config.path.exists() {
        let message = "its limits and scores are not read; give them in a config.yaml";
        unsupported(
            problem,
            SettingsError::new(&old, None, message),
            reading.options.gives_verdicts,
        );
    }
}
