//! CMS tasks in the italy_yaml format: `task.yaml`, numbered files, and conventional folders.

mod checks;
mod scoring;
mod test_list;
mod tests;

use std::path::{Path, PathBuf};

use super::package::{self, unsupported};
use super::subtasks::stem_of;
use super::table::{Table, top_keys};
use crate::compare::Spacing;
use crate::config::{FileName, ManagerIo, Preset, Protocol, SettingsError};
use crate::files::paths::name_of;
use crate::layout::listing::children;
use crate::layout::{Layout, Reading};
use crate::problem::{Communication, Expectation, JurySolution, Problem, TaskKind};
use crate::program::{Grader, Languages, Linking, ProgramSource};
use crate::report::Counted;
use crate::units::limits::parse_duration;

pub(in crate::layout) const LAYOUT: Layout = Layout::new("CMS", marks, read).judged_by(Preset::Cms);

const TELLING_KEYS: [&str; 8] = [
    "n_input",
    "nome_breve",
    "memory_limit",
    "memlimit",
    "infile",
    "output_only",
    "public_testcases",
    "token_mode",
];
const JUDGING_KEYS: [&str; 10] = [
    "score_mode",
    "time_limit",
    "timeout",
    "memory_limit",
    "memlimit",
    "infile",
    "outfile",
    "total_value",
    "score_type",
    "score_type_parameters",
];
const ORIGINAL: &str = "task.yaml.orig";
const CHECKERS: [&str; 2] = ["check/checker", "cor/correttore"];
const MANAGERS: [&str; 2] = ["check/manager", "cor/manager"];
const CONTROLLERS: [&str; 2] = ["check/controller", "cor/controller"];

fn marks(folder: &Path) -> bool {
    if ["task.yaml", "input/input0.txt"].iter().all(|name| folder.join(name).is_file()) {
        return true;
    }
    ["input", "gen", "sol"].iter().any(|name| folder.join(name).is_dir())
        && top_keys(&settings_file(folder)).iter().any(|key| TELLING_KEYS.contains(&key.as_str()))
}

/// task-maker writes `task.yaml` from `task.yaml.orig`. Older contests keep the file beside the
/// task's folder, under the task's name.
fn settings_file(folder: &Path) -> PathBuf {
    let own = ["task.yaml", ORIGINAL].map(|name| folder.join(name));
    let beside = || folder.with_file_name(format!("{}.yaml", name_of(folder)));
    own.into_iter().find(|file| file.exists()).unwrap_or_else(beside)
}

fn read(problem: &mut Problem, reading: &Reading<'_>) -> Result<(), SettingsError> {
    let task = Table::read(&settings_file(&problem.place.folder))?;
    let either = |english, italian| if task.get(english).is_some() { english } else { italian };
    let name =
        task.text(either("name", "nome_breve"))?.unwrap_or_else(|| name_of(&problem.place.folder));
    problem.title = task.text(either("title", "nome"))?;
    let time = task.parsed(either("time_limit", "timeout"), parse_duration)?;
    package::state_limits(
        problem,
        time,
        task.parsed(either("memory_limit", "memlimit"), str::parse)?,
    );

    problem.counted = task.parsed("score_mode", score_mode)?.unwrap_or_default();

    // Tools add keys of their own, so only a likely typo is worth a word.
    for key in task.unknown_keys(&JUDGING_KEYS) {
        if let Some(meant) = JUDGING_KEYS.iter().find(|known| strsim::osa_distance(key, known) <= 2)
        {
            unsupported(
                problem,
                task.error(key, format!("`{key}` was ignored; did you mean `{meant}`?")),
                false,
            );
        }
    }
    read_judging(problem, &task, reading.options.languages)?;
    read_programs(problem, &name, reading.options.languages);
    problem.aliases.push(name);
    problem.authoring.test_list = Some(task.path.clone());

    tests::read(problem, &task, reading.options.languages)?;
    checks::read(problem)
}

fn score_mode(name: &str) -> Result<Counted, String> {
    match name {
        "max" => Ok(Counted::Best),
        "max_subtask" => Ok(Counted::Subtasks),
        // Nobody spends a token here.
        "max_tokened_last" => Ok(Counted::Last),
        _ => Err("it is max, max_subtask or max_tokened_last".to_owned()),
    }
}

fn read_judging(
    problem: &mut Problem,
    task: &Table,
    languages: &Languages,
) -> Result<(), SettingsError> {
    package::compare_by(problem, Spacing::Breaks);
    // In `task.yaml`, only an empty name means a standard stream.
    let file = |key: &str, usual: &str| match task.entries.get(key) {
        None => Ok((!task.path.ends_with(ORIGINAL)).then(|| FileName(usual.to_owned()))),
        Some(_) => task
            .parsed(key, |name| (!name.is_empty()).then(|| name.parse()).transpose())
            .map(Option::flatten),
    };
    (problem.judging.input_file, problem.judging.output_file) =
        (file("infile", "input.txt")?, file("outfile", "output.txt")?);

    let folder = problem.place.folder.clone();
    let program = |names| {
        let runnable = |file: PathBuf| {
            package::runnable(&file.with_extension(""), languages)
                .map_err(|fault| SettingsError::new(&file, None, fault))
        };
        tool(&folder, names).map(runnable).transpose()
    };
    let refusal =
        |kind: &str| format!("{kind} tasks are not supported, so this one was not judged");
    if let Some(checker) = program(CHECKERS)? {
        package::check_with(problem, &checker, Protocol::Cms);
    }
    if task.flag("output_only")? {
        problem.judging.task = TaskKind::OutputOnly;
    } else if let Some(manager) = program(MANAGERS)? {
        let processes = task.parsed("num_processes", Communication::count_of_processes)?;
        let has_stub = tool(&folder, ["sol/stub"; 2]).is_some();
        let usual = if has_stub { ManagerIo::Fifo } else { ManagerIo::Stdio };
        let io = task.parsed("user_io", package::manager_io)?.unwrap_or(usual);
        package::compare_by(problem, Spacing::Breaks);
        package::communicate_with(problem, &manager, (processes.unwrap_or(1), io), false);
    } else if let Some(controller) = tool(&folder, CONTROLLERS) {
        unsupported(problem, SettingsError::new(&controller, None, refusal("controller")), true);
    } else if task.get("output_only_testcases").is_some() {
        unsupported(
            problem,
            task.error("output_only_testcases", refusal("partly output-only")),
            true,
        );
    }
    Ok(())
}

/// A file that shows the tool to be there, built or not.
fn tool(folder: &Path, names: [&str; 2]) -> Option<PathBuf> {
    names.into_iter().map(|name| folder.join(name)).find_map(|usual| {
        children(usual.parent()?).into_iter().find(|path| path.file_stem() == usual.file_name())
    })
}

/// `sol/` holds the graders, their headers, and solutions of which only the official one
/// is known to be right.
fn read_programs(problem: &mut Problem, task_name: &str, languages: &Languages) {
    let folder = problem.place.folder.join("sol");
    let main =
        if matches!(problem.judging.task, TaskKind::Communication(_)) { "stub" } else { "grader" };
    let (mut graders, mut headers) = (Vec::new(), Vec::new());
    for path in children(&folder).into_iter().filter(|path| path.is_file()) {
        let stem = stem_of(&path);
        if package::is_header(&path) || name_of(&path).ends_with("lib.pas") {
            headers.push(path);
        } else if languages.by_extension(&path).is_none()
            || (["stub", "grader"].contains(&stem.as_str()) && stem != main)
            || stem.starts_with("template")
        {
            continue;
        } else if stem == main {
            graders.push(path);
        } else {
            let is_official = ["solution", "soluzione"].contains(&stem.as_str());
            let expectation =
                if is_official { Expectation::accepted() } else { Expectation::anything() };
            let source = ProgramSource { stands_alone: true, ..ProgramSource::at(&path, &folder) };
            problem.solutions.push(JurySolution { source, expectation });
        }
    }
    problem.solutions.sort_by_key(|solution| !solution.expectation.is_accepted());
    if !graders.is_empty() {
        let module = name_of(Path::new(task_name));
        problem.build_env.grader =
            Some(Grader::new([graders, headers].concat(), &module, Linking::Required));
    }
}
