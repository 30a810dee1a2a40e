//! A problem's spec, validator and plans, from its folder and its settings.

use std::sync::Arc;

use toml::Spanned;

use super::{SPEC_FILE, groups, listing, protocol, solutions};
use crate::config::{PlanSettings, Settings, SettingsError};
use crate::problem::{GeneratorPlan, Plan, PlanSource, Problem, Validator};
use crate::program::{Languages, Origin, ProgramSource};
use crate::report::Code;

const MOST_TESTS_IN_A_PLAN: u64 = 100_000;

/// `settings` are the flags, the problem's own and the defaults.
pub fn read(
    problem: &mut Problem,
    settings: [&Settings; 3],
    languages: &Languages,
) -> Result<(), SettingsError> {
    let (folder, own) = (problem.place.folder.clone(), settings[1]);
    problem.authoring.spec = Some(folder.join(SPEC_FILE))
        .filter(|spec| spec.symlink_metadata().is_ok())
        .or(problem.authoring.spec.take());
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
    for group in &own.group {
        let rules = groups::rules(problem, own, group);
        for test in groups::members(problem, own, group)? {
            rules.join(Arc::make_mut(&mut problem.tests[test].input_rules));
        }
        problem.authoring.groups.push(rules);
    }
    problem.authoring.has_default_tests =
        own.default_tests.unwrap_or(own.generate.is_empty()) && !groups::has_conditions(own);
    read_allowed(problem, settings)
}

fn read_allowed(problem: &mut Problem, settings: [&Settings; 3]) -> Result<(), SettingsError> {
    for settings in settings {
        for name in settings.allow.iter().flatten() {
            let code = toml::Value::from(name.as_str()).try_into().unwrap_or(Code::Other);
            if code == Code::Other {
                let message = format!(
                    "`{name}` is not the code of a finding, as `bound-not-reached` is; `verify --format json` shows the codes"
                );
                return Err(settings.error("allow", message));
            }
            problem.authoring.allowed.push(code);
        }
    }
    Ok(())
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
            PlanSource::Program(GeneratorPlan { source, arguments, count })
        }
    };
    let line = error("").line;
    Ok(Plan { name, count, line, source })
}
