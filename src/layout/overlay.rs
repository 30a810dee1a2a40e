//! Laying one set of settings over a problem: the defaults, its own, or the flags.

use std::path::Path;
use std::sync::Arc;

use crate::compare::{Comparison, Spacing, StandardChecker, Tolerance};
use crate::config::{CompareMode, ExitCodeRule, Settings, SettingsError};
use crate::problem::{Check, Problem, TestRules};
use crate::program::{Origin, ProgramSource};
use crate::report::{Code, Finding};
use crate::text::wording::did_you_mean;
use crate::units::limits::LimitSource;

pub fn apply(
    problem: &mut Problem,
    settings: &Settings,
    source: LimitSource,
) -> Result<(), SettingsError> {
    apply_limits(problem, settings, source);
    apply_judging(problem, settings)?;
    problem.title = settings.name.clone().or(problem.title.take());
    problem.aliases.extend(settings.aliases.iter().cloned());
    problem.judging.input_file = settings.input_file.clone().or(problem.judging.input_file.take());
    problem.judging.output_file =
        settings.output_file.clone().or(problem.judging.output_file.take());
    problem.source_name = settings.source_name.clone().or(problem.source_name.take());
    problem.judging.extract = settings.extract.clone().or(problem.judging.extract.take());
    if let Some(rule) = settings.exit_code {
        problem.judging.ignores_exit_code = rule == ExitCodeRule::Ignore;
    }
    if let Some(is_on_stdin) = settings.input_on_stdin {
        problem.judging.withholds_stdin = !is_on_stdin;
    }
    for (key, paths) in [("include_dirs", &settings.include_dirs), ("readable", &settings.readable)]
    {
        if let Some(missing) = paths.iter().find(|path| !path.exists()) {
            return Err(settings
                .error(key, format!("`{key}` names {}, which does not exist", missing.display())));
        }
    }
    problem.build_env.include_dirs.splice(..0, settings.include_dirs.iter().cloned());
    problem.build_env.readable.extend(settings.readable.iter().cloned());
    settings.apply_to_build(&mut problem.build_env.options)
}

/// Puts the problem's name for `{problem}` in the names of its files.
pub fn name_files(problem: &mut Problem) {
    let name = problem.short_name().to_owned();
    let files = [
        &mut problem.judging.input_file,
        &mut problem.judging.output_file,
        &mut problem.source_name,
    ];
    for file in files.into_iter().flatten() {
        file.0 = file.0.replace("{problem}", &name);
    }
}

/// Warns of flags that the problem's judging leaves without effect.
pub fn check(problem: &mut Problem, flags: &Settings) {
    let compares = problem.judging.uses_comparison();
    if !compares && (flags.tolerance.is_some() || flags.ignore_case.is_some()) {
        let message = "a checker judges this problem, so --tolerance and --ignore-case do nothing";
        problem.findings.push(
            Finding::warning(Code::UnusedSetting, message)
                .hint("--compare replaces a checker")
                .in_problem(&problem.name),
        );
    }
    if problem.judging.extract.is_some() && problem.judging.tools().next().is_some() {
        let message = "a program of the jury's judges this problem, so `extract` does nothing";
        let finding = Finding::warning(Code::UnusedSetting, message).in_problem(&problem.name);
        problem.findings.push(finding);
    }
}

fn apply_limits(problem: &mut Problem, settings: &Settings, source: LimitSource) {
    if let Some(time) = settings.time_limit {
        (problem.limits.time, problem.time_from) = (time.0, source);
        (problem.inference, problem.time_note) = (None, None);
        change_rules(problem, |rules| rules.time = None);
    }
    if let Some(memory) = settings.memory_limit {
        (problem.limits.memory, problem.is_memory_stated) = (memory.0, true);
        change_rules(problem, |rules| rules.memory = None);
    }
    if let Some(output) = settings.output_limit {
        problem.limits.output = output.0;
    }
    if let Some(time) = settings.checker_time_limit {
        problem.judging.checker_limits.time = time.0;
    }
}

fn apply_judging(problem: &mut Problem, settings: &Settings) -> Result<(), SettingsError> {
    let adjust = |comparison: &mut Comparison| {
        // `exact` means the same bytes, whatever the settings below it allowed.
        if settings.compare == Some(CompareMode::Exact) {
            *comparison = Comparison::default();
        }
        if let Some(mode) = settings.compare {
            comparison.spacing = match mode {
                CompareMode::Tokens => Spacing::Tokens,
                CompareMode::TokensByLine => Spacing::Breaks,
                CompareMode::Ending => Spacing::Ending,
                CompareMode::Lines => Spacing::Lines,
                CompareMode::Exact => Spacing::Exact,
            };
        }
        comparison.tolerance =
            settings.tolerance.map(|error| Tolerance::either(error.0)).or(comparison.tolerance);
        comparison.ignore_case = settings.ignore_case.unwrap_or(comparison.ignore_case);
    };
    // Naming a mode asks for that mode as it is documented, not for a layout's variant of it.
    let is_replaced = settings.compare.is_some()
        && problem.tests.iter().any(|test| test.rules.comparison.is_some());
    if is_replaced {
        problem.judging.comparison.ignore_case = false;
    }
    adjust(&mut problem.judging.comparison);
    change_rules(problem, |rules| {
        if let Some(comparison) = &mut rules.comparison {
            comparison.ignore_case &= !is_replaced;
            adjust(comparison);
        }
    });

    let had_checker = !problem.judging.checkers().is_empty();
    if settings.compare.is_some() {
        problem.judging.check = Check::Compare;
    }
    if let Some(checker) = &settings.checker {
        let standard =
            checker.to_str().and_then(StandardChecker::named).filter(|_| !checker.is_file());
        problem.judging.check = match standard {
            Some(standard) => Check::Standard(standard),
            None => Check::Programs(vec![jury_program(problem, settings, "checker", checker)?]),
        };
        // A layout's protocol is that of the checker which this one replaces.
        problem.judging.protocol = problem.judging.protocol.filter(|_| !had_checker);
    }
    if let Some(interactor) = &settings.interactor {
        problem.judging.task.set_interactor(Some(jury_program(
            problem,
            settings,
            "interactor",
            interactor,
        )?));
    }
    problem.judging.protocol = settings.protocol.or(problem.judging.protocol);
    Ok(())
}

pub fn jury_program(
    problem: &Problem,
    settings: &Settings,
    key: &str,
    path: &Path,
) -> Result<ProgramSource, SettingsError> {
    if path.exists() {
        let name = problem.relative(path).display().to_string();
        return Ok(ProgramSource::new(Origin::Path(path.to_owned()), name));
    }
    let mut message = format!("the {key} {} does not exist", problem.relative(path).display());
    if key == "checker" && path.extension().is_none() {
        let advice = did_you_mean(&crate::files::paths::name_of(path), StandardChecker::names());
        message += &format!(", and is not a standard checker{advice}");
    }
    Err(settings.error(key, message))
}

/// Tests that shared their rules before still do.
fn change_rules(problem: &mut Problem, change: impl Fn(&mut TestRules)) {
    let mut last: Option<(Arc<TestRules>, Arc<TestRules>)> = None;
    for test in &mut problem.tests {
        let (_, new) = match last.take().filter(|(old, _)| Arc::ptr_eq(old, &test.rules)) {
            Some(same) => last.insert(same),
            None => {
                let mut rules = (*test.rules).clone();
                change(&mut rules);
                last.insert((Arc::clone(&test.rules), Arc::new(rules)))
            }
        };
        test.rules = Arc::clone(new);
    }
}
