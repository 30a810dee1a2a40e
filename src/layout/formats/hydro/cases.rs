//! Hydro's subtasks, as listed or as the files' names give them, and how they share 100 points.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use num_traits::{Signed, Zero};

use super::limits;
use crate::config::{SettingsError, read_text};
use crate::files::paths::name_of;
use crate::layout::formats::package::{self, inside};
use crate::layout::formats::subtasks::{self, Subtask, stem_of};
use crate::layout::formats::table::Table;
use crate::layout::{Reading, plain};
use crate::problem::{CheckerScore, Combine, Problem, Scoring, TestRules};
use crate::units::exact::{self, Exact};

const SUBTASK_KEYS: &[&str] = &["id", "score", "type", "if", "time", "memory", "cases", "n_cases"];
const CASE_KEYS: &[&str] = &["id", "input", "output", "score", "time", "memory"];

/// A subtask before the points are shared out.
struct Draft {
    id: String,
    settings: Table,
    combine: Combine,
    cases: Vec<Case>,
}

/// Its test, unless the input is lost, and its own points.
type Case = (Option<usize>, Option<Exact>);

pub fn read(
    problem: &mut Problem,
    config: &Table,
    data: &Path,
    reading: &Reading<'_>,
) -> Result<(), SettingsError> {
    let mut drafts = Vec::new();
    if config.tables("cases")?.is_empty() {
        for (number, settings) in (1..).zip(config.tables("subtasks")?) {
            package::report_unknown_keys(problem, &settings, SUBTASK_KEYS);
            let id = settings.text("id")?.unwrap_or_else(|| format!("{number}"));
            let combine = settings.parsed("type", combine)?.unwrap_or(Combine::Min);
            drafts.push(Draft { id, combine, cases: listed(problem, &settings, data)?, settings });
        }
    } else {
        let cases = listed(problem, config, data)?;
        drafts.push(Draft {
            id: "1".to_owned(),
            settings: Table::default(),
            combine: Combine::Sum,
            cases,
        });
    }
    if drafts.iter().all(|draft| draft.cases.is_empty()) {
        detect(problem, &mut drafts, data, reading)?;
    } else {
        problem.authoring.test_list = Some(config.path.clone());
    }
    drafts.sort_by_cached_key(|draft| crate::text::natural_order::key(&draft.id));

    let stated: Vec<_> =
        drafts.iter().map(|draft| own_points(&draft.settings)).collect::<Result<_, _>>()?;
    let points = shares(exact::whole(Scoring::USUAL_TOTAL), &stated);
    if let Some((empty, _)) = drafts
        .iter()
        .zip(&points)
        .find(|(draft, points)| draft.cases.is_empty() && !points.is_zero())
    {
        return Err(config.error("subtasks", subtasks::without_tests(&empty.id)));
    }
    let all: Vec<Subtask> = drafts
        .iter()
        .zip(points)
        .map(|(draft, points)| settle(draft, points, &drafts))
        .collect::<Result<_, _>>()?;
    tell_checker_the_points(problem, &all);
    if problem.judging.task.is_output_only() {
        drafts.iter().try_for_each(|draft| name_outputs(problem, config, draft))?;
    }
    subtasks::hoist_limits(problem);
    subtasks::score(problem, all).map_err(|fault| config.error("if", fault))
}

/// With `subType: multi` each case has a file: `filename` with its id for `#`, or else the one that
/// its input names. Otherwise one file is the output for all.
fn name_outputs(problem: &mut Problem, config: &Table, draft: &Draft) -> Result<(), SettingsError> {
    let pattern = config.text("filename")?.filter(|name| name.contains('#'));
    let listed = [draft.settings.tables("cases")?, config.tables("cases")?].concat();
    for (place, (test, _)) in draft.cases.iter().enumerate() {
        let Some(test) = *test else { continue };
        if config.text("subType")?.as_deref() != Some("multi") {
            Arc::make_mut(&mut problem.tests[test].rules).output_name = Some(String::new());
            continue;
        }
        let id = listed.get(place).map(|case| case.text("id")).transpose()?.flatten();
        let file = match &pattern {
            Some(pattern) => {
                pattern.replacen('#', &id.unwrap_or_else(|| (place + 1).to_string()), 1)
            }
            None => read_text(&problem.tests[test].input)?
                .replace(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c), ""),
        };
        package::name_output(problem, test, &file)
            .map_err(|fault| config.error("subType", fault))?;
    }
    Ok(())
}

fn combine(word: &str) -> Result<Combine, String> {
    match word {
        "min" => Ok(Combine::Min),
        "max" => Ok(Combine::Max),
        "sum" => Ok(Combine::Sum),
        _ => Err(format!("`{word}` is not min, max or sum")),
    }
}

/// As in Hydro, 0 states nothing.
fn own_points(table: &Table) -> Result<Option<Exact>, SettingsError> {
    Ok(table.parsed("score", subtasks::points)?.filter(|points| !points.is_zero()))
}

fn listed(problem: &mut Problem, subtask: &Table, data: &Path) -> Result<Vec<Case>, SettingsError> {
    let shared = limits(problem, subtask)?;
    let mut cases = Vec::new();
    for case in subtask.tables("cases")? {
        package::report_unknown_keys(problem, &case, CASE_KEYS);
        let input = case.needed("input", |name| inside(data, name))?;
        let answer = case.parsed("output", |name| {
            (name != "/dev/null").then(|| inside(data, name)).transpose()
        })?;
        let answer = answer.flatten().unwrap_or_else(|| input.with_extension("ans"));
        let (time, memory) = limits(problem, &case)?;
        let rules = TestRules {
            time: time.or(shared.0),
            memory: memory.or(shared.1),
            ..TestRules::default()
        };
        cases.push((
            subtasks::add_test(problem, &stem_of(&input), [input, answer], rules),
            own_points(&case)?,
        ));
    }
    Ok(cases)
}

/// `a2-3.in` is case 3 of subtask 2, and any other numbered file is summed in subtask 1.
fn detect(
    problem: &mut Problem,
    drafts: &mut Vec<Draft>,
    data: &Path,
    reading: &Reading<'_>,
) -> Result<(), SettingsError> {
    plain::pair_below(problem, data, reading)?;
    (problem.authoring.home, problem.authoring.answer_extension) = (data.to_owned(), "out");
    let mut found: BTreeMap<u64, (Combine, Vec<usize>)> = BTreeMap::new();
    let is_numbered = |name: &str| name.contains(|c: char| c.is_ascii_digit());
    let has_numbers = problem.tests.iter().any(|test| is_numbered(&name_of(&test.input)));
    for (index, test) in problem.tests.iter_mut().enumerate() {
        test.name = test.name.trim_start_matches("testdata/").to_owned();
        let name = name_of(&test.input);
        if is_numbered(&name) || !has_numbers {
            let (id, combine) =
                subtask_in(&name).map_or((1, Combine::Sum), |id| (id, Combine::Min));
            found.entry(id).or_insert((combine, Vec::new())).1.push(index);
        }
    }
    for (id, (combine, tests)) in found {
        let id = id.to_string();
        let index = drafts.iter().position(|draft| draft.id == id).unwrap_or_else(|| {
            drafts.push(Draft { id, settings: Table::default(), combine, cases: Vec::new() });
            drafts.len() - 1
        });
        let (time, memory) = limits(problem, &drafts[index].settings)?;
        for test in tests {
            problem.tests[test].rules =
                Arc::new(TestRules { time, memory, ..TestRules::default() });
            drafts[index].cases.push((Some(test), None));
        }
    }
    Ok(())
}

fn subtask_in(file_name: &str) -> Option<u64> {
    let is_digit = |c: char| c.is_ascii_digit();
    let stem = file_name.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '.');
    let before = stem
        .trim_end_matches(is_digit)
        .strip_suffix(['-', '_'])
        .filter(|_| stem.ends_with(is_digit))?;
    before[before.trim_end_matches(is_digit).len()..].parse().ok()
}

fn settle(draft: &Draft, points: Exact, all: &[Draft]) -> Result<Subtask, SettingsError> {
    let stated: Vec<_> = draft.cases.iter().map(|(_, points)| points.clone()).collect();
    let each = match draft.combine {
        Combine::Sum => shares(points, &stated),
        Combine::Min => stated
            .into_iter()
            .map(|own| own.unwrap_or_else(|| points.clone()).min(points.clone()))
            .collect(),
        _ => stated.into_iter().map(|own| own.unwrap_or_else(|| points.clone())).collect(),
    };
    let required = |id: &String| {
        all.iter().position(|other| other.id == *id).ok_or_else(|| {
            draft.settings.error(
                "if",
                format!("there is no subtask {id} for subtask {} to depend on", draft.id),
            )
        })
    };
    Ok(Subtask {
        name: format!("subtask {}", draft.id),
        combine: draft.combine,
        is_named: false,
        tests: draft
            .cases
            .iter()
            .zip(each)
            .filter_map(|((test, _), points)| Some(((*test)?, points)))
            .collect(),
        requires: draft
            .settings
            .words("if")?
            .unwrap_or_default()
            .iter()
            .map(required)
            .collect::<Result<_, _>>()?,
    })
}

/// Those that state no points share what is left in whole points; the last get the remainder.
fn shares(total: Exact, stated: &[Option<Exact>]) -> Vec<Exact> {
    let mut left = Some(total - stated.iter().flatten().sum::<Exact>())
        .filter(Signed::is_positive)
        .unwrap_or_default();
    let mut sharing = stated.iter().filter(|points| points.is_none()).count();
    let mut next = || {
        let share = (&left / exact::whole(sharing)).floor();
        (left, sharing) = (&left - &share, sharing - 1);
        share
    };
    stated.iter().map(|points| points.clone().unwrap_or_else(&mut next)).collect()
}

fn tell_checker_the_points(problem: &mut Problem, all: &[Subtask]) {
    let is_lemon = problem.judging.protocol == Some(crate::config::Protocol::Lemon);
    for (test, points) in all.iter().flat_map(|subtask| &subtask.tests) {
        let full = Some(exact::to_float(points));
        Arc::make_mut(&mut problem.tests[*test].rules).checker_score = if is_lemon {
            CheckerScore::Points { full, is_required: true, is_capped: false }
        } else {
            CheckerScore::ShareOrPercent
        };
    }
}
