//! A problem's spec, validator and plans, from its folder and its settings.

use std::sync::Arc;

use toml::Spanned;

use super::{SPEC_FILE, groups, listing, protocol, solutions};
use crate::config::{GroupSettings, PlanSettings, Settings, SettingsError};
use crate::problem::{InputRules, Plan, PlanSource, Problem, TestGlob, Validator};
use crate::program::{Languages, Origin, ProgramSource};

const MOST_TESTS_IN_A_PLAN: u64 = 100_000;

/// `settings` are the flags, the problem's own and the defaults.
pub fn read(
    problem: &mut Problem,
    settings: [&Settings; 3],
    languages: &Languages,
) -> Result<(), SettingsError> {
    let (folder, own) = (problem.place.folder.clone(), settings[1]);
    problem.authoring.spec =
        Some(folder.join(SPEC_FILE)).filter(|spec| spec.symlink_metadata().is_ok());
    if problem.authoring.home.as_os_str().is_empty() {
        // Making `tests/` would hide the tests that lie outside it.
        let tests = folder.join("tests");
        problem.authoring.home =
            if tests.is_dir() || problem.tests.is_empty() { tests } else { folder };
        problem.authoring.answer_extension = "out";
    }
    read_validator(problem, settings, languages)?;
    for plan in &own.generate {
        let plan = read_plan(problem, own, plan)?;
        problem.authoring.plans.push(plan);
    }
    own.group.iter().try_for_each(|group| apply_group(problem, own, group))
}

fn read_validator(
    problem: &mut Problem,
    settings: [&Settings; 3],
    languages: &Languages,
) -> Result<(), SettingsError> {
    let stated_protocol = settings.iter().find_map(|settings| settings.protocol);
    let validator = |path: &std::path::Path| Validator {
        source: ProgramSource::at(path, &problem.place.folder),
        protocol: protocol::of_validator(path).or(stated_protocol),
    };
    if let Some((settings, path)) =
        settings.iter().find_map(|settings| Some((settings, settings.validator.as_ref()?)))
    {
        if !path.exists() {
            return Err(settings.error(
                "validator",
                format!("the validator {} does not exist", problem.relative(path).display()),
            ));
        }
        problem.authoring.validators = vec![validator(path)];
    } else if problem.authoring.validators.is_empty() {
        let is_validator = |path: &std::path::PathBuf| {
            languages.by_extension(path).is_some()
                && solutions::has_word(path, &["valid", "verif"])
                && protocol::of_validator(path).is_some()
        };
        let used_as_checker = |path: &std::path::PathBuf| {
            problem.judging.checkers().iter().any(|checker| checker.path() == Some(path))
        };
        let loose = listing::children(&problem.place.folder)
            .into_iter()
            .filter(|path| is_validator(path) && !used_as_checker(path));
        problem.authoring.validators = loose.map(|path| validator(&path)).collect();
    }
    Ok(())
}

fn read_plan(
    problem: &Problem,
    own: &Settings,
    spanned: &Spanned<PlanSettings>,
) -> Result<Plan, SettingsError> {
    let PlanSettings { name, count, set, shape, program, args } = spanned.get_ref().clone();
    let (name, count) = (name.0, count.unwrap_or(1));
    let error = |fault: &str| own.error_in(spanned, format!("plan `{name}` {fault}"));
    if problem.authoring.plans.iter().any(|plan| plan.name.eq_ignore_ascii_case(&name)) {
        return Err(error("has the name of an earlier one; rename it"));
    } else if name.starts_with('.') || super::naming::folder_role(&name).is_some() {
        return Err(error("has a name that would keep its tests from being found; rename it"));
    } else if count > MOST_TESTS_IN_A_PLAN {
        return Err(error(&format!("has a count above {MOST_TESTS_IN_A_PLAN}")));
    }
    let source = match program {
        None if args.is_some() => return Err(error("has `args` but no `program`")),
        None => PlanSource::Spec {
            set: set.into_iter().map(|(variable, range)| (variable, range.0)).collect(),
            shape,
        },
        Some(_) if shape.is_some() || !set.is_empty() => {
            return Err(error("has a `program`, which `set` and `shape` cannot steer; use `args`"));
        }
        Some(program) => {
            let arguments = args.map_or_else(|| vec!["{seed}".to_owned()], |args| args.0);
            if count > 1
                && !arguments.iter().any(|word| word.contains("{seed}") || word.contains("{index}"))
            {
                return Err(error("would make the same test each time; put {seed} in its `args`"));
            }
            let source = ProgramSource::new(
                Origin::Path(problem.place.folder.join(&program)),
                program.display().to_string(),
            );
            PlanSource::Program { source, arguments }
        }
    };
    let line = error("").line;
    Ok(Plan { name, count, line, source })
}

fn apply_group(
    problem: &mut Problem,
    own: &Settings,
    spanned: &Spanned<GroupSettings>,
) -> Result<(), SettingsError> {
    let group = spanned.get_ref();
    let spec = group.spec.as_ref().map(|spec| problem.place.folder.join(spec));
    let join = |rules: &mut InputRules| {
        rules
            .groups
            .push((group.name.clone(), group.validator_args.clone().map(|arguments| arguments.0)));
        rules.specs.extend(spec.clone());
    };
    for test in groups::members(problem, own, spanned)? {
        join(Arc::make_mut(&mut problem.tests[test].input_rules));
    }
    let globs: Vec<TestGlob> = groups::globs(group);
    for plan in &problem.authoring.plans {
        if globs.iter().any(|glob| glob.matches(&format!("{}/01", plan.name))) {
            join(problem.authoring.rules_by_folder.entry(plan.name.clone()).or_default());
        }
    }
    Ok(())
}
