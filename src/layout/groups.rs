//! The `[[group]]` tables of `problem.toml`, and the even split that applies without them.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_traits::{Signed, Zero};
use toml::Spanned;

use super::naming;
use super::task::plain_name;
use crate::config::{GroupScoring, GroupSettings, Settings, SettingsError};
use crate::problem::{Combine, Condition, Group, GroupRules, Member, Problem, Scoring, TestGlob};
use crate::report::{Code, Finding};
use crate::text::natural_order;
use crate::text::wording::{did_you_mean, few};
use crate::units::exact::{self, Exact};

/// Returns `own` with a table for each group that `group_pattern` finds, and with the tests of each.
pub fn with_pattern(
    problem: &Problem,
    own: &Settings,
    defaults: &Settings,
) -> Result<Settings, SettingsError> {
    const KEY: &str = "group_pattern";
    let (mut own, stated) = (own.clone(), if own.group_pattern.is_some() { own } else { defaults });
    let Some(pattern) = &stated.group_pattern else { return Ok(own) };
    let found = captured(problem, pattern).map_err(|fault| stated.error(KEY, fault))?;
    if found.is_empty() && !problem.tests.is_empty() {
        let names = few(problem.tests.iter().map(|test| &test.name));
        return Err(stated.error(KEY, format!("`{KEY}` matches no test; the tests are [{names}]")));
    }
    let has_tables = !own.group.is_empty();
    for (name, tests) in found {
        let mut tables = own.group.iter_mut().map(Spanned::get_mut);
        match tables.find(|group| plain_name(&group.name) == plain_name(&name)) {
            Some(group) => _ = group.tests.get_or_insert(tests),
            None if has_tables => {
                let message = format!(
                    "`{KEY}` puts {} in the group `{name}`; give that a [[group]] table too, with `points = 0` if it earns none",
                    few(&tests)
                );
                return Err(stated.error(KEY, message));
            }
            None => {
                let group = GroupSettings { name, tests: Some(tests), ..GroupSettings::default() };
                own.group.push(Spanned::new(0..0, group));
            }
        }
    }
    Ok(own)
}

/// Each group that `pattern` captures, in order, with the names of its tests. Samples are in none.
fn captured(problem: &Problem, pattern: &str) -> Result<Vec<(String, Vec<String>)>, String> {
    let regex = regex::bytes::RegexBuilder::new(pattern).unicode(false).build();
    let regex =
        regex.map_err(|error| format!("`group_pattern` is no regular expression: {error}"))?;
    if regex.captures_len() != 2 {
        return Err("`group_pattern` needs one pair of parentheses, around the group".to_owned());
    }
    let mut groups: BTreeMap<_, (String, Vec<String>)> = BTreeMap::new();
    for test in problem.tests.iter().filter(|test| !test.is_sample) {
        if let Some(name) = regex.captures(test.name.as_bytes()).and_then(|found| found.get(1)) {
            let name = String::from_utf8_lossy(name.as_bytes());
            let group = groups.entry(natural_order::key(&plain_name(&name)));
            group.or_insert_with(|| (name.into(), Vec::new())).1.push(test.name.clone());
        }
    }
    Ok(groups.into_values().collect())
}

/// A `group_pattern` that every test's name fits, and the groups that it gives.
pub fn likely_pattern(problem: &Problem) -> Option<(&'static str, Vec<String>)> {
    let count = problem.tests.iter().filter(|test| !test.is_sample).count();
    [r"(\d+)[-_]\d+$", r"(\d+)[a-z]*$"].into_iter().find_map(|pattern| {
        let groups = captured(problem, pattern).ok()?;
        let has_folders = groups.iter().flat_map(|(_, tests)| tests).any(|it| it.contains('/'));
        let fits = groups.iter().map(|(_, tests)| tests.len()).sum::<usize>() == count;
        (fits && !has_folders && (2..count).contains(&groups.len()))
            .then(|| (pattern, groups.into_iter().map(|(name, _)| name).collect()))
    })
}

/// A test in several groups gets the tightest of their limits.
pub fn apply_limits(problem: &mut Problem, own: &Settings) -> Result<(), SettingsError> {
    for group in &own.group {
        let (time, memory) = (group.get_ref().time_limit, group.get_ref().memory_limit);
        if time.is_none() && memory.is_none() {
            continue;
        }
        for index in members(problem, own, group)? {
            let rules = Arc::make_mut(&mut problem.tests[index].rules);
            rules.time = time.map(|time| time.0).into_iter().chain(rules.time).min();
            rules.memory = memory.map(|memory| memory.0).into_iter().chain(rules.memory).min();
        }
    }
    Ok(())
}

pub fn apply_scoring(problem: &mut Problem, own: &Settings) -> Result<(), SettingsError> {
    for group in &own.group {
        if members(problem, own, group)?.is_empty() {
            let error = own.error_in(
                group,
                format!(
                    "group `{}` has no tests yet; `gradebench generate` writes them",
                    group.get_ref().name
                ),
            );
            problem.note(
                &error.path,
                Finding::error(Code::NoTests, error.message).on_line(error.line),
            );
        }
    }
    if !own.group.is_empty() {
        problem.scoring = stated(problem, own)?;
    } else if problem.scoring.groups.is_empty() {
        let judged =
            || problem.tests.iter().enumerate().filter(|(_, test)| problem.can_judge(test));
        let only_samples = judged().all(|(_, test)| test.is_sample);
        let earning =
            judged().filter(|(_, test)| only_samples || !test.is_sample).map(|(index, _)| index);
        problem.scoring = Scoring::flat(earning, Combine::Average);
    }
    Ok(())
}

fn stated(problem: &Problem, own: &Settings) -> Result<Scoring, SettingsError> {
    let mut subtasks = Vec::new();
    let share = unstated_share(own)?;
    for (index, spanned) in own.group.iter().enumerate() {
        let group = spanned.get_ref();
        if own.group[..index].iter().any(|earlier| earlier.get_ref().name == group.name) {
            return Err(
                own.error_in(spanned, format!("two groups are named `{}`; rename one", group.name))
            );
        }
        let points = group.points.map_or_else(|| share.clone(), exact::as_typed);
        let tests = members(problem, own, spanned)?
            .into_iter()
            .filter(|test| problem.can_judge(&problem.tests[*test]));
        subtasks.push(Group {
            name: Some(group.name.clone()),
            members: tests.map(Member::Test).collect(),
            combine: match group.scoring {
                GroupScoring::Min => Combine::Min,
                GroupScoring::Sum => Combine::Average,
                GroupScoring::AllOrNothing => Combine::AllOrNothing,
            },
            test_points: points.clone(),
            stated_max: Some(points),
            stops_at_rejection: group.scoring != GroupScoring::Sum,
            requires: group
                .requires
                .iter()
                .map(|name| required(own, spanned, name))
                .collect::<Result<_, _>>()?,
            ..Group::default()
        });
    }
    let mut scoring = Scoring::default();
    scoring.add_subtasks(subtasks).map_err(|circular| {
        let group = &own.group[circular];
        let name = &group.get_ref().name;
        own.error_in(group, format!("group `{name}` requires itself, directly or through others"))
    })?;
    Ok(scoring)
}

/// What a group with no `points` gets.
fn unstated_share(own: &Settings) -> Result<Exact, SettingsError> {
    let (mut left, mut sharing) = (exact::whole(Scoring::USUAL_TOTAL), 0);
    for group in &own.group {
        match group.get_ref().points {
            Some(points) if (0.0..=1e12).contains(&points) => left -= exact::as_typed(points),
            Some(points) => {
                return Err(
                    own.error_in(group, format!("`points` is {points}, but must be 0 or more"))
                );
            }
            None => sharing += 1,
        }
    }
    Ok(if left.is_positive() && sharing > 0 { left / exact::whole(sharing) } else { Exact::zero() })
}

pub fn has_conditions(own: &Settings) -> bool {
    own.group.iter().any(|group| group.get_ref().condition.is_some())
}

pub fn rules(problem: &Problem, own: &Settings, spanned: &Spanned<GroupSettings>) -> GroupRules {
    let group = spanned.get_ref();
    let name = &group.name;
    let is_open = |group: &GroupSettings| {
        let is_for_show =
            group.points == Some(0.0) || naming::is_sample(&group.name, &problem.name);
        let has_bounds =
            group.condition.is_some() || group.spec.is_some() || group.validator_args.is_some();
        !has_bounds && !is_for_show
    };
    let open_groups = own.group.iter().filter(|other| is_open(other.get_ref())).count();
    let line = own.error_in(spanned, "").line;
    let mut rules = GroupRules {
        name: name.clone(),
        globs: globs(group),
        validator_arguments: group.validator_args.clone().map(|arguments| arguments.0),
        spec: group.spec.as_ref().map(|spec| problem.place.folder.join(spec)),
        condition: group.condition.clone().map(|text| Condition {
            line,
            group: name.clone(),
            text,
        }),
        takes_any_input: is_open(group) && open_groups == 1,
        has_default_tests: false,
    };
    let is_a_folder = |part: &str| {
        !part.is_empty() && !part.starts_with('.') && naming::folder_role(part).is_none()
    };
    let has_plans =
        own.generate.iter().any(|plan| rules.holds(&format!("{}/01", plan.get_ref().name.0)));
    rules.has_default_tests = has_conditions(own)
        && own.default_tests.unwrap_or(!has_plans)
        && (rules.condition.is_some() || rules.spec.is_some() || rules.takes_any_input)
        && name.split('/').all(is_a_folder)
        && rules.holds(&format!("{name}/max/01"));
    rules
}

fn globs(group: &GroupSettings) -> Vec<TestGlob> {
    let texts = group.tests.as_deref().unwrap_or(std::slice::from_ref(&group.name));
    texts.iter().map(|glob| TestGlob::new(glob)).collect()
}

pub fn members(
    problem: &Problem,
    own: &Settings,
    group: &Spanned<GroupSettings>,
) -> Result<Vec<usize>, SettingsError> {
    let (name, globs) = (&group.get_ref().name, globs(group.get_ref()));
    let names = || problem.tests.iter().map(|test| &test.name);
    // A group may be waiting for `generate` to fill it.
    let is_planned = |glob: &TestGlob| {
        let fills_it = |other: &Spanned<GroupSettings>| {
            glob.matches(&format!("{}/max/01", other.get_ref().name))
                && rules(problem, own, other).has_default_tests
        };
        own.generate.iter().any(|plan| glob.matches(&format!("{}/01", plan.get_ref().name.0)))
            || own.group.iter().any(fills_it)
    };
    let unused =
        globs.iter().find(|glob| !names().any(|name| glob.matches(name)) && !is_planned(glob));
    if unused.is_some() || globs.is_empty() {
        let glob = unused.map_or("", |glob| &glob.text);
        let rest = match problem.tests.is_empty() {
            true => "for `generate` to fill it, give it a `where` or a plan of its name".to_owned(),
            false => format!("the tests are [{}]", few(names())),
        };
        return Err(
            own.error_in(group, format!("`{glob}` in group `{name}` matches no test; {rest}"))
        );
    }
    Ok(names()
        .enumerate()
        .filter(|(_, name)| globs.iter().any(|glob| glob.matches(name)))
        .map(|(index, _)| index)
        .collect())
}

fn required(
    own: &Settings,
    group: &Spanned<GroupSettings>,
    name: &str,
) -> Result<usize, SettingsError> {
    let names = || own.group.iter().map(|group| group.get_ref().name.as_str());
    names().position(|known| known == name).ok_or_else(|| {
        own.error_in(
            group,
            format!("there is no group `{name}` to require{}", did_you_mean(name, names())),
        )
    })
}
