//! The IOI's tps layout, and its export for CMS. Both have a `problem.json`.

mod solutions;
mod tests;

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::package::{self, existing};
use super::recipe::TOOL_TIME;
use super::subtasks::stem_of;
use super::table::Table;
use crate::compare::Spacing;
use crate::config::{ManagerIo, Preset, Protocol, SettingsError};
use crate::layout::listing::children;
use crate::layout::{Layout, Reading};
use crate::problem::{Communication, Problem, TaskKind};
use crate::program::{Grader, Linking, ToolCode};
use crate::report::Counted;
use crate::units::limits::parse_duration;

pub(in crate::layout) const LAYOUT: Layout = Layout::new("tps", marks, read).judged_by(Preset::Cms);

const FILE: &str = "problem.json";
const GRADER_FOLDERS: [&str; 4] = ["grader/cpp", "grader/java", "grader/pas", "grader/py"];

fn marks(folder: &Path) -> bool {
    folder.join(FILE).is_file()
        && (folder.join("subtasks.json").is_file() || folder.join("subtasks").is_dir())
}

fn read(problem: &mut Problem, reading: &Reading<'_>) -> Result<(), SettingsError> {
    let settings = Table::read_json(&problem.place.folder.join(FILE))?;
    let is_export = settings.get("task_type").is_some();
    let [name_key, title_key] = if is_export { ["code", "name"] } else { ["name", "title"] };
    let name = settings.text(name_key)?.unwrap_or_else(|| problem.short_name().to_owned());
    problem.title = settings.text(title_key)?;
    let unit = if is_export { "B" } else { "MB" };
    let memory = settings.parsed("memory_limit", |size| package::size_in(unit, size))?;
    package::state_limits(problem, settings.parsed("time_limit", parse_duration)?, memory);
    package::compare_by(problem, Spacing::Breaks);
    problem.judging.checker_limits.time = TOOL_TIME;
    problem.counted = Counted::Subtasks;
    problem.authoring.test_list = Some(settings.path.clone());

    read_judging(problem, &settings, &name, is_export)?;
    problem.aliases.push(name);
    if is_export {
        solutions::read_exported(problem);
        tests::read_exported(problem)
    } else {
        let subtasks = tests::read(problem, reading)?;
        solutions::read(problem, &subtasks)
    }
}

fn read_judging(
    problem: &mut Problem,
    settings: &Table,
    name: &str,
    is_export: bool,
) -> Result<(), SettingsError> {
    let folder = problem.place.folder.clone();
    let type_key = if is_export { "task_type" } else { "type" };
    let kind = settings.text(type_key)?.unwrap_or_else(|| "Batch".to_owned());
    let [checker, manager] = [
        "checker/checker.cpp",
        if is_export { "graders/manager.cpp" } else { "grader/manager.cpp" },
    ];
    let mut graders: Vec<PathBuf> = (GRADER_FOLDERS.iter().chain(&["graders"]))
        .flat_map(|own| children(&folder.join(own)))
        .collect();
    graders
        .retain(|path| path.is_file() && stem_of(path) != "manager" && stem_of(path) != "testlib");
    // An export has only the parts that are used.
    let has = |key: &str, usual: bool, is_there: bool| match settings.get(key) {
        Some(_) => settings.flag(key),
        None => Ok(if is_export { is_there } else { usual }),
    };
    let tool =
        |key: &str, name: &str| existing(&folder, name).map_err(|fault| settings.error(key, fault));
    let has_checker = folder.join(checker).exists();
    if has("has_checker", has_checker || kind != "Communication", has_checker)? {
        package::check_with(problem, &tool("has_checker", checker)?, Protocol::Cms);
    }
    let has_grader = has("has_grader", kind != "OutputOnly", !graders.is_empty())?;
    match kind.as_str() {
        "Batch" => {}
        "OutputOnly" => problem.judging.task = TaskKind::OutputOnly,
        "TwoSteps" => problem.judging.task = TaskKind::TwoSteps,
        "Communication" => {
            let stubs = if has_grader { &graders[..] } else { &[] };
            let links = links(&parameters(settings)?, stubs)?;
            package::communicate_with(problem, &tool(type_key, manager)?, links, false);
        }
        _ => {
            let message =
                format!("`{kind}` is none of Batch, Communication, OutputOnly and TwoSteps");
            return Err(settings.error(type_key, message));
        }
    }
    if has_grader && graders.is_empty() {
        let message = "grader/cpp holds no grader; restore it, or set `has_grader` to false";
        return Err(settings.error("has_grader", message));
    }
    problem.build_env.grader = has_grader.then(|| Grader::new(graders, name, Linking::Required));
    Ok(())
}

/// The settings with those of `task_type_params` among them. That may be JSON inside a string.
fn parameters(settings: &Table) -> Result<Table, SettingsError> {
    const KEY: &str = "task_type_params";
    let own = match settings.get(KEY) {
        Some(Value::String(text)) => serde_json::from_str(text)
            .map_err(|error| settings.error(KEY, format!("`{KEY}` is not JSON: {error}")))?,
        _ => settings.table(KEY)?.entries,
    };
    let mut all = settings.clone();
    for (key, value) in own {
        let key = key.trim_start_matches("task_type_parameters_Communication_");
        all.entries.insert(key.to_owned(), value);
    }
    Ok(all)
}

/// Returns the count of processes, and how each gets its pipes. The settings seldom say the latter,
/// but a stub that is given the pipes by name must read a second argument.
fn links(settings: &Table, stubs: &[PathBuf]) -> Result<(usize, ManagerIo), SettingsError> {
    let processes = settings.parsed("num_processes", Communication::count_of_processes)?;
    let stub = stubs.iter().find(|path| path.extension().is_some_and(|own| own == "cpp"));
    let is_on_stdio = stub.is_some_and(|stub| !ToolCode::read(stub).uses(&["argv[2]"]));
    let usual = if is_on_stdio { ManagerIo::Stdio } else { ManagerIo::Fifo };
    Ok((processes.unwrap_or(1), settings.parsed("user_io", package::manager_io)?.unwrap_or(usual)))
}
