//! The kind of task that settings state, and what each kind needs of its problem.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::naming::{Naming, Role};
use super::overlay::jury_program;
use crate::config::{ManagerIo, Settings, SettingsError, Task};
use crate::problem::{Communication, Problem, TaskKind};

pub fn apply(problem: &mut Problem, settings: &Settings) -> Result<(), SettingsError> {
    let manager = settings.manager.as_ref();
    let manager =
        manager.map(|path| jury_program(problem, settings, "manager", path)).transpose()?;
    problem.parts = settings.parts.clone().unwrap_or(std::mem::take(&mut problem.parts));
    let task = &mut problem.judging.task;
    match (settings.task, manager, &mut *task) {
        (Some(_), ..) if settings.interactor.is_some() => {
            let message = "a problem with an `interactor` is interactive; remove that, or `task`";
            return Err(settings.error("task", message));
        }
        (Some(Task::Communication) | None, Some(manager), TaskKind::Communication(known)) => {
            known.manager = manager;
        }
        (Some(Task::Communication), Some(manager), _) => {
            let (processes, io, always_gets_index) = (1, ManagerIo::Fifo, false);
            *task = TaskKind::Communication(Communication {
                manager,
                processes,
                io,
                always_gets_index,
            });
        }
        (_, Some(_), _) => {
            return Err(settings.error("manager", "`manager` needs `task = \"communication\"`"));
        }
        (None, ..) | (Some(Task::Communication), _, TaskKind::Communication(_)) => {}
        (Some(Task::Communication), ..) => {
            let message =
                "a communication task needs its `manager`, as in `manager = \"manager.cpp\"`";
            return Err(settings.error("task", message));
        }
        (Some(Task::Batch), ..) => *task = TaskKind::Batch,
        (Some(Task::OutputOnly), ..) => *task = TaskKind::OutputOnly,
        (Some(Task::TwoSteps), ..) => *task = TaskKind::TwoSteps,
    }
    let key = if settings.processes.is_some() { "processes" } else { "manager_io" };
    if let TaskKind::Communication(task) = task {
        task.io = settings.manager_io.unwrap_or(task.io);
        let count = settings.processes.unwrap_or(task.processes).to_string();
        task.processes = Communication::count_of_processes(&count)
            .map_err(|fault| settings.error(key, format!("`{key}`: {fault}")))?;
    } else if settings.processes.is_some() || settings.manager_io.is_some() {
        return Err(settings.error(key, format!("`{key}` needs `task = \"communication\"`")));
    }
    Ok(())
}

/// Finishes a problem whose kind and tests are known.
pub fn settle(problem: &mut Problem) {
    let judging = &mut problem.judging;
    match judging.task {
        // These kinds fix how the input comes. Named files would also hand it to the second step.
        TaskKind::Communication(_) | TaskKind::TwoSteps => {
            (judging.input_file, judging.output_file, judging.bars_writing) = (None, None, false);
        }
        TaskKind::OutputOnly => {
            problem.build_env.takes_outputs = true;
            name_outputs(problem);
        }
        TaskKind::Batch | TaskKind::Interactive { .. } | TaskKind::MultiPass { .. } => {}
    }
}

/// An output need not lie in its test's folder, unless another folder has a test of that name.
fn name_outputs(problem: &mut Problem) {
    let names: Vec<String> = problem.tests.iter().map(|test| plain_name(&test.name)).collect();
    let last = |name: &str| name.rsplit('/').next().unwrap_or_default().to_owned();
    let mut bearers: HashMap<String, usize> = HashMap::new();
    names.iter().for_each(|name| *bearers.entry(last(name)).or_default() += 1);
    let is_padded = |name: &String| names.iter().filter(|other| *other == name).count() > 1;
    for (test, name) in problem.tests.iter_mut().zip(&names) {
        let name = match bearers[&last(name)] {
            1 => last(name),
            // Only its zeros or its letter case tell it from another test.
            _ if is_padded(name) => test.name.clone(),
            _ => name.clone(),
        };
        Arc::make_mut(&mut test.rules).output_name.get_or_insert(name);
    }
}

/// What the name of an output file comes to, as a test's `output_name` has it.
pub fn output_name(file: &Path) -> Option<String> {
    exact_name(file).as_deref().map(plain_name)
}

/// Whether `file` is named as the output for the test with the `output_name` `wanted`.
pub fn is_output_for(file: &Path, wanted: &str) -> bool {
    let fits = |name: &str| {
        name.strip_suffix(wanted).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    };
    exact_name(file)
        .is_some_and(|name| wanted.is_empty() || fits(&name) || fits(&plain_name(&name)))
}

fn exact_name(file: &Path) -> Option<String> {
    let parsed = Naming::BUILT_IN.parse(file).filter(|parsed| parsed.role != Role::Input)?;
    let name = String::from_utf8_lossy(&parsed.name).into_owned();
    if parsed.role == Role::Unmarked {
        return Some(Path::new(&name).with_extension("").display().to_string());
    }
    Some(name)
}

/// In lower case, and with no zeros before its numbers.
pub fn plain_name(name: &str) -> String {
    let name: Vec<char> = name.to_lowercase().chars().collect();
    let runs = name.chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit());
    let unpadded = runs.flat_map(|run| {
        &run[run.iter().position(|digit| *digit != '0').unwrap_or(run.len() - 1)..]
    });
    unpadded.collect()
}
