//! Scoring, from legacy `testdata.yaml` as the default grader or a custom one reads it, or from
//! 2025-09 `test_group.yaml`.

use std::sync::Arc;

use num_traits::Zero;

use super::data::{self, Folder, Item};
use super::{Package, unsupported};
use crate::config::SettingsError;
use crate::layout::formats::table::Table;
use crate::layout::listing::children;
use crate::layout::solutions::may_be_program;
use crate::problem::{Acceptance, CheckerScore, Combine, Group, Member, Problem, Scoring};
use crate::program::ProgramSource;
use crate::units::exact::{self, Exact};

const LEGACY_KEYS: [&str; 6] =
    ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];

pub fn read(problem: &mut Problem, package: &Package, data: &Folder) -> Result<(), SettingsError> {
    data::mark_shared_tests(problem);
    if !package.is_scored {
        problem.scoring = Scoring::flat(tests_below(data).into_iter(), Combine::AllOrNothing);
        if let Some(folder) = find(data, &|folder| changes_verdicts(&folder.settings)) {
            let message = "a grader decides this pass-fail problem, which is not supported, so it was not judged; if every test must pass, remove the flag";
            unsupported(problem, folder.settings.error("grader_flags", message), true);
        }
        return Ok(());
    }
    problem.scoring.is_stated = true;
    // Draft packages may have either kind of file.
    if package.is_legacy
        || find(data, &|folder| LEGACY_KEYS.iter().any(|key| folder.settings.get(key).is_some()))
            .is_some()
    {
        problem.scoring.needs_acceptance = !package.is_for_domjudge;
        legacy_group(problem, package, data, &mut Vec::new()).map(drop)
    } else {
        modern(problem, data)
    }
}

fn changes_verdicts(settings: &Table) -> bool {
    let flags = settings.words("grader_flags").ok().flatten().unwrap_or_default();
    flags.iter().any(|flag| {
        ["always_accept", "accept_if_any_accepted", "ignore_sample"].contains(&flag.as_str())
    }) || settings.text("grading").is_ok_and(|grading| grading.as_deref() == Some("custom"))
}

fn find<'a>(folder: &'a Folder, wanted: &dyn Fn(&Folder) -> bool) -> Option<&'a Folder> {
    Some(folder)
        .filter(|folder| wanted(folder))
        .or_else(|| folders_in(folder).find_map(|inner| find(inner, wanted)))
}

fn folders_in(folder: &Folder) -> impl Iterator<Item = &Folder> {
    folder
        .items
        .iter()
        .filter_map(|item| if let Item::Folder(inner) = item { Some(inner) } else { None })
}

fn tests_below(folder: &Folder) -> Vec<usize> {
    let tests = |item: &Item| match item {
        Item::Test(test) => vec![*test],
        Item::Folder(inner) => tests_below(inner),
    };
    folder.items.iter().flat_map(tests).collect()
}

fn let_checker_score(problem: &mut Problem, members: &[Member], checker_score: CheckerScore) {
    for member in members {
        if let Member::Test(test) = member {
            Arc::make_mut(&mut problem.tests[*test].rules).checker_score = checker_score;
        }
    }
}

fn legacy_group<'a>(
    problem: &mut Problem,
    package: &Package,
    folder: &'a Folder,
    above: &mut Vec<&'a Table>,
) -> Result<usize, SettingsError> {
    above.push(&folder.settings);
    let mut group = legacy_settings(problem, above)?;
    let ignores_sample = above.len() == 1
        && group.grader_flags.is_none()
        && folder
            .settings
            .words("grader_flags")?
            .unwrap_or_default()
            .iter()
            .any(|flag| flag == "ignore_sample");
    for item in &folder.items {
        match item {
            Item::Test(test) => group.members.push(Member::Test(*test)),
            Item::Folder(inner) => {
                let member = Member::Group(legacy_group(problem, package, inner, above)?);
                group
                    .members
                    .extend((!(ignores_sample && inner.name == "sample")).then_some(member));
            }
        }
    }
    above.pop();

    let test_count = folder.items.iter().filter(|item| matches!(item, Item::Test(_))).count();
    group.name = (test_count > 0).then(|| folder.name.clone());
    let may_score = !package.is_legacy || package.is_for_domjudge;
    if package.is("score") || (may_score && problem.judging.protocol.is_some()) {
        let is_required = package.is("score");
        if let Some(max) = group.stated_max.as_ref().filter(|_| is_required) {
            group.test_points = max
                / exact::whole(if group.combine == Combine::Sum { test_count.max(1) } else { 1 });
        }
        // In a sum the tests may be worth different amounts, so no one score is known to be full.
        let is_known = !is_required
            || (group.stated_max.is_some()
                && group.grader_flags.is_none()
                && (group.combine != Combine::Sum || test_count == 1));
        let full = is_known.then(|| exact::to_float(&group.test_points));
        let_checker_score(
            problem,
            &group.members,
            CheckerScore::Points { full, is_required, is_capped: false },
        );
    } else if group.grader_flags.is_none() {
        // `range` is inherited, and only bounds a score; the tests say what can be reached.
        group.stated_max = None;
    }
    Ok(problem.scoring.add(group))
}

fn legacy_settings(problem: &mut Problem, tables: &[&Table]) -> Result<Group, SettingsError> {
    let empty = Table::default();
    let nearest = |key: &str| {
        tables.iter().rev().copied().find(|table| table.get(key).is_some()).unwrap_or(&empty)
    };
    let points = |key: &str, usual: f64| {
        nearest(key).number(key).map(|points| exact::as_typed(points.unwrap_or(usual)))
    };
    let highest = nearest("range").words("range")?.and_then(|ends| exact::parse(ends.get(1)?));
    let stops = nearest("on_reject").parsed("on_reject", |text| match text {
        "break" | "continue" => Ok(text == "break"),
        _ => Err(format!("`{text}` is neither `break` nor `continue`")),
    })?;
    let mut group = Group {
        test_points: points("accept_score", 1.0)?,
        rejected_points: points("reject_score", 0.0)?,
        stated_max: highest,
        stops_at_rejection: stops.unwrap_or(true),
        ..Group::default()
    };
    if nearest("grading").text("grading")?.is_some_and(|grading| grading == "custom") {
        let folder = problem.place.folder.clone();
        let mut programs = children(&folder.join("graders"));
        programs.retain(|path| may_be_program(path));
        let [grader] = &programs[..] else {
            return Err(nearest("grading")
                .error("grading", "`grading: custom` needs one program in graders/"));
        };
        problem.judging.grader = Some(ProgramSource::at(grader, &folder));
        group.grader_flags =
            Some(nearest("grader_flags").words("grader_flags")?.unwrap_or_default());
        // Nothing is known of the grader, so no failure may settle the group before it is asked.
        group.acceptance = Acceptance::Always;
        return Ok(group);
    }
    let (flags, mut always, mut any) = (nearest("grader_flags"), false, false);
    for flag in flags.words("grader_flags")?.unwrap_or_default() {
        match flag.as_str() {
            "sum" => group.combine = Combine::Sum,
            "avg" => group.combine = Combine::Average,
            "min" => group.combine = Combine::Min,
            "max" => group.combine = Combine::Max,
            "always_accept" | "worst_error" | "no_errors" | "first_error" => {
                always = flag == "always_accept"
            }
            "accept_if_any_accepted" => any = true,
            "ignore_sample" => {}
            _ => unsupported(
                problem,
                flags.error(
                    "grader_flags",
                    format!("the default grader has no flag `{flag}`, so the problem was not judged; correct or remove it"),
                ),
                true,
            ),
        }
    }
    group.acceptance = if always {
        Acceptance::Always
    } else if any {
        Acceptance::AnyMember
    } else {
        Acceptance::AllMembers
    };
    Ok(group)
}

fn modern(problem: &mut Problem, data: &Folder) -> Result<(), SettingsError> {
    let mut names = Vec::new();
    if let Some(sample) = folders_in(data).find(|folder| folder.name == "sample") {
        let members = tests_below(sample).into_iter().map(Member::Test).collect::<Vec<_>>();
        let_checker_score(
            problem,
            &members,
            CheckerScore::Points { full: None, is_required: false, is_capped: false },
        );
        problem.scoring.add(Group {
            name: Some(sample.name.clone()),
            members,
            stated_max: Some(Exact::zero()),
            combine: Combine::AllOrNothing,
            ..Group::default()
        });
        names.push(sample.name.clone());
    }
    let nothing =
        Folder { name: "secret".to_owned(), settings: Table::default(), items: Vec::new() };
    let secret = folders_in(data).find(|folder| folder.name == "secret").unwrap_or(&nothing);
    let is_group = |folder: &&Folder| folder.settings.path.exists();
    let mut groups = Vec::new();
    for folder in folders_in(secret).filter(is_group) {
        let members = tests_below(folder).into_iter().map(Member::Test).collect();
        groups.push(Member::Group(modern_group(problem, folder, members, &names)?));
        names.push(folder.name.clone());
    }
    let grouped: usize =
        folders_in(secret).filter(is_group).map(|folder| tests_below(folder).len()).sum();
    if groups.is_empty() {
        groups = tests_below(secret).into_iter().map(Member::Test).collect();
    } else if grouped < tests_below(secret).len() {
        let path = problem.place.folder.join("data/secret");
        return Err(SettingsError::new(
            &path,
            None,
            "holds both groups and tests in no group; give every folder a test_group.yaml, and move loose tests into one",
        ));
    }
    modern_group(problem, secret, groups, &names).map(drop)
}

/// `earlier` has the names of the groups so far, in their order.
fn modern_group(
    problem: &mut Problem,
    folder: &Folder,
    members: Vec<Member>,
    earlier: &[String],
) -> Result<usize, SettingsError> {
    let is_top = folder.name == "secret";
    // The drafts have the same keys, by other names, under `scoring`.
    let (settings, score_key, combine_key) = match folder.settings.table("scoring")? {
        draft if draft.entries.is_empty() => {
            (folder.settings.clone(), "max_score", "score_aggregation")
        }
        draft => (draft, "score", "aggregation"),
    };
    let max = match settings.text(score_key)?.as_deref() {
        None => is_top.then(|| exact::whole(Scoring::USUAL_TOTAL)),
        Some("unbounded") => None,
        Some(_) => settings.number(score_key)?.map(exact::as_typed),
    };
    let combine = settings.parsed(combine_key, |text| match text {
        "pass-fail" => Ok(Combine::AllOrNothing),
        "sum" => Ok(Combine::Sum),
        "min" => Ok(Combine::Min),
        _ => Err(format!("`{text}` is none of `pass-fail`, `sum` and `min`")),
    })?;
    let combine = combine.unwrap_or(if is_top { Combine::Sum } else { Combine::AllOrNothing });
    if max.is_none() && combine == Combine::AllOrNothing {
        return Err(settings.error(score_key, "a pass-fail group needs a `max_score`"));
    }
    let required = |name: String| {
        let known = earlier.iter().position(|known| *known == name);
        // With no samples there is nothing to fail.
        (known.is_some() || name != "sample").then(|| {
            known.ok_or_else(|| {
                settings.error(
                    "require_pass",
                    format!("`require_pass` names `{name}`, which is not an earlier group"),
                )
            })
        })
    };
    let requires = settings
        .words("require_pass")?
        .unwrap_or_default()
        .into_iter()
        .filter_map(required)
        .collect::<Result<_, _>>()?;

    let shares = if combine == Combine::Sum { members.len().max(1) } else { 1 };
    let full = max.as_ref().map(|max| max / exact::whole(shares));
    if combine != Combine::AllOrNothing {
        let checker_score = CheckerScore::Points {
            full: full.as_ref().map(exact::to_float),
            is_required: full.is_none(),
            is_capped: true,
        };
        let_checker_score(problem, &members, checker_score);
    }
    let holds_tests = matches!(members.first(), Some(Member::Test(_)));
    Ok(problem.scoring.add(Group {
        name: holds_tests.then(|| folder.name.clone()),
        members,
        combine,
        test_points: full.unwrap_or_default(),
        stated_max: max,
        stops_at_rejection: holds_tests && combine != Combine::Sum,
        requires,
        ..Group::default()
    }))
}
