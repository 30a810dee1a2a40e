//! Sinol packages. Only sinol-make can make their tests. `abc2d.in` is a test of group 2.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::package::{self, captures, existing, unsupported};
use super::plain::pair_below;
use super::recipe::needs_its_tool;
use super::subtasks::{self, Subtask, stem_of};
use super::table::Table;
use crate::compare::Spacing;
use crate::config::{Protocol, SettingsError};
use crate::layout::listing::children;
use crate::layout::{Layout, Reading};
use crate::problem::{Expectation, GroupVerdict, JurySolution, Problem, Scoring};
use crate::program::{Grader, Linking, ProgramSource};
use crate::report::Verdict;
use crate::units::exact;

pub(in crate::layout) const LAYOUT: Layout = Layout::new("Sinol", marks, read);

const FILE: &str = "config.yml";

fn marks(folder: &Path) -> bool {
    let file = folder.join(FILE);
    file.is_file()
        && folder.join("prog").is_dir()
        && (folder.join("in").is_dir() || package::holds_text(&file, &["sinol_"]))
}

fn read(problem: &mut Problem, reading: &Reading<'_>) -> Result<(), SettingsError> {
    let folder = problem.place.folder.clone();
    let config = Table::read(&folder.join(FILE))?;
    problem.title = config.text("title")?;
    let memory = config.parsed("memory_limit", |size| package::size_in("KB", size))?;
    package::state_limits(problem, config.parsed("time_limit", package::milliseconds)?, memory);
    package::compare_by(problem, Spacing::Breaks);

    pair_below(problem, &folder, reading)?;
    if problem.tests.is_empty() {
        return Err(needs_its_tool(problem, "sinol-make gen"));
    }
    let id = config.text("sinol_task_id")?.unwrap_or_else(|| problem.short_name().to_owned());
    read_groups(problem, &config, &id)?;
    read_programs(problem, &config, &id, reading)?;
    problem.aliases.push(id);
    if config.get("override_limits").is_some() && !reading.states(|own| own.time_limit.is_some()) {
        let message = "`override_limits` is not applied; state a time limit as a flag or in a problem.toml, and set what differs by language in config.toml";
        unsupported(
            problem,
            config.error("override_limits", message),
            reading.options.gives_verdicts,
        );
    }
    Ok(())
}

fn read_groups(problem: &mut Problem, config: &Table, id: &str) -> Result<(), SettingsError> {
    let (times, memories) = (config.table("time_limits")?, config.table("memory_limits")?);
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, test) in problem.tests.iter_mut().enumerate() {
        let own = test.name.strip_prefix(id).unwrap_or(&test.name);
        let digits = captures(r"^[^\d]*(\d+)", own).first().and_then(|digits| digits.parse().ok());
        let fault = || format!("the test {} has no group in its name, as {id}1a has", test.name);
        let group = digits.ok_or_else(|| SettingsError::new(&test.input, None, fault()))?;
        let group: usize = if own.ends_with("ocen") { 0 } else { group };
        let key = |limits: &Table| {
            if limits.get(own).is_some() { own.to_owned() } else { group.to_string() }
        };
        let rules = Arc::make_mut(&mut test.rules);
        rules.time = times.parsed(&key(&times), package::milliseconds)?;
        rules.memory = memories.parsed(&key(&memories), |size| package::size_in("KB", size))?;
        test.is_sample = group == 0;
        groups.entry(group).or_default().push(index);
    }
    subtasks::hoist_limits(problem);

    let scores = config.table("scores")?;
    if let Some(empty) =
        scores.entries.keys().find(|key| key.parse().is_ok_and(|key| !groups.contains_key(&key)))
    {
        return Err(config.error("scores", subtasks::without_tests(empty)));
    }
    // With no `scores`, the groups share the points, and the last ones get the remainder.
    let mut left = (Scoring::USUAL_TOTAL, groups.keys().filter(|group| **group > 0).count());
    let mut all = Vec::new();
    for (group, tests) in groups {
        let share = if group > 0 && scores.entries.is_empty() { left.0 / left.1 } else { 0 };
        left = (left.0 - share, left.1 - usize::from(group > 0));
        let points =
            scores.parsed(&group.to_string(), subtasks::points)?.unwrap_or(exact::whole(share));
        all.push(Subtask {
            is_named: true,
            ..Subtask::weakest(format!("subtask {group}"), &points, tests)
        });
    }
    subtasks::score(problem, all).map_err(|fault| config.error("scores", fault))
}

/// In `prog/`, what follows the task's id says what a program is. `s` and `b` mark slow and wrong solutions.
fn read_programs(
    problem: &mut Problem,
    config: &Table,
    id: &str,
    reading: &Reading<'_>,
) -> Result<(), SettingsError> {
    let folder = problem.place.folder.join("prog");
    let extras = config.words("extra_compilation_files")?.unwrap_or_default();
    let extra = |name: &String| {
        existing(&folder, name).map_err(|fault| config.error("extra_compilation_files", fault))
    };
    let extras: Vec<PathBuf> = extras.iter().map(extra).collect::<Result<_, _>>()?;
    let expected = config.table("sinol_expected_scores")?;
    for path in children(&folder)
        .into_iter()
        .filter(|path| reading.options.languages.by_extension(path).is_some())
    {
        match stem_of(&path).strip_prefix(id) {
            Some("chk") => package::check_with(problem, &path, Protocol::Sinol),
            Some("soc") => {
                let message =
                    "interactive Sinol tasks are not supported, so this one was not judged";
                unsupported(problem, SettingsError::new(&path, None, message), true);
            }
            Some(rest)
                if !captures(r"^([sb]?\d*(?:_.*)?)$", rest).is_empty()
                    && !extras.contains(&path) =>
            {
                let source =
                    ProgramSource { stands_alone: true, ..ProgramSource::at(&path, &folder) };
                let expectation = expectation(
                    &expected.table(&source.name)?.table("expected")?,
                    rest.is_empty(),
                )?;
                problem.solutions.push(JurySolution { source, expectation });
            }
            _ => {}
        }
    }
    problem.solutions.sort_by_key(|solution| !solution.expectation.is_accepted());
    if !extras.is_empty() {
        let linking = if extras.iter().all(|file| package::is_header(file)) {
            Linking::Headers
        } else {
            Linking::Required
        };
        problem.build_env.grader = Some(Grader::new(extras, id, linking));
    }
    Ok(())
}

/// `by_group` has a status for each group, alone or beside its points.
fn expectation(by_group: &Table, is_model: bool) -> Result<Expectation, SettingsError> {
    let status = |word: &str| match word {
        "OK" => Ok(vec![Verdict::Accepted, Verdict::Partial]),
        "WA" => Ok(vec![Verdict::WrongAnswer]),
        "TL" => Ok(vec![Verdict::TimeLimit]),
        "ML" => Ok(vec![Verdict::MemoryLimit]),
        "RE" => Ok(vec![Verdict::RuntimeError]),
        _ => Err(format!("`{word}` is none of OK, WA, TL, ML and RE")),
    };
    let mut groups = Vec::new();
    for (group, value) in &by_group.entries {
        let verdicts = if value.is_object() {
            by_group.table(group)?.needed("status", status)?
        } else {
            by_group.needed(group, status)?
        };
        let on_any_test = !verdicts.contains(&Verdict::Accepted);
        groups.push(GroupVerdict { group: format!("subtask {group}"), verdicts, on_any_test });
    }
    Ok(match groups.is_empty() {
        _ if is_model => Expectation::accepted(),
        true => Expectation::anything(),
        false => Expectation { groups, ..Expectation::default() },
    })
}
