//! The settings of a course's assignment that need the whole problem to be known first.

use std::path::Path;

use num_traits::Zero;

use crate::config::{BuildMethod, Settings, SettingsError};
use crate::files::paths::{name_of, normalize, real};
use crate::problem::{ExpectedScore, Problem, TestGlob};
use crate::program::{Grader, Languages, Linking};
use crate::report::{Code, Finding};
use crate::text::wording::few;
use crate::units::exact;

/// The flags, the problem's own settings and the defaults. The first that has a key wins.
pub type Layers<'a> = [&'a Settings; 3];

pub fn read(
    problem: &mut Problem,
    layers: Layers<'_>,
    languages: &Languages,
) -> Result<(), SettingsError> {
    read_public(problem, layers);
    read_files(problem, layers)?;
    read_driver(problem, layers, languages)?;
    let has_driver = problem.build_env.grader.as_ref().is_some_and(Grader::is_required);
    match first(layers, |settings| &settings.build) {
        Some((settings, BuildMethod::Make)) if has_driver => Err(settings.error(
            "build",
            "a student's Makefile does not link the driver; set `build = \"compiler\"` for this problem",
        )),
        _ => Ok(()),
    }
}

/// Scales the scoring, and the scores that the package expects, to the problem's `points`.
pub fn read_points(problem: &mut Problem, layers: Layers<'_>) -> Result<(), SettingsError> {
    let Some((settings, points)) = first(layers, |settings| &settings.points) else {
        return Ok(());
    };
    let best = problem.scoring.max_score(problem.scoring.groups.len() - 1);
    if best.is_zero() {
        let message = "`points` cannot be shared out, since no test is worth anything";
        return Err(settings.error("points", message));
    }
    let factor = exact::as_typed(points.0) / best;
    problem.scoring.scale_by(&factor);
    for expected in problem.solutions.iter_mut().map(|solution| &mut solution.expectation) {
        let of_rules = expected.rules.iter_mut().flat_map(|rule| &mut rule.score);
        for score in of_rules.chain(&mut expected.score) {
            if let ExpectedScore::Between(low, high) = score
                && high.is_finite()
            {
                [*low, *high] = [*low, *high].map(|end| end * exact::to_float(&factor));
            }
        }
    }
    Ok(())
}

fn first<'a, T>(
    layers: Layers<'a>,
    key: impl Fn(&'a Settings) -> &'a Option<T>,
) -> Option<(&'a Settings, &'a T)> {
    layers.into_iter().find_map(|settings| Some((settings, key(settings).as_ref()?)))
}

fn read_public(problem: &mut Problem, layers: Layers<'_>) {
    let Some((_, globs)) = first(layers, |settings| &settings.public) else { return };
    for text in globs {
        // People name a test by its path too.
        let globs = [text.as_str(), text.trim_start_matches("tests/")].map(TestGlob::new);
        let mut is_used = false;
        for test in &mut problem.tests {
            if globs.iter().any(|glob| glob.matches(&test.name)) {
                (test.is_public, test.is_sample, is_used) = (true, false, true);
            }
        }
        if !is_used && !problem.tests.is_empty() {
            let names = few(problem.tests.iter().map(|test| &test.name));
            let message =
                format!("`public` names `{text}`, which matches none of the tests {names}");
            let finding = Finding::warning(Code::UnusedSetting, message);
            problem.findings.push(finding.in_problem(&problem.name));
        }
    }
}

fn read_files(problem: &mut Problem, layers: Layers<'_>) -> Result<(), SettingsError> {
    let Some((settings, paths)) = first(layers, |settings| &settings.files) else { return Ok(()) };
    for path in paths.iter().map(|path| normalize(path)) {
        let name = problem.shown(&path);
        let fault = |what: &str| {
            settings.error("files", format!("`files` names {}, which {what}", name.display()))
        };
        let real = path.canonicalize().map_err(|_| fault("does not exist"))?;
        // A data file called `input.txt` is not a test whose answer is missing.
        if problem.scoring.groups.is_empty() {
            problem.tests.retain(|test| test.has_answer || !test.input.starts_with(&path));
        }
        let mut answers = problem.tests.iter().filter_map(|test| test.answer.canonicalize().ok());
        if answers.any(|answer| answer.starts_with(&real)) {
            return Err(fault("would show every program an answer; name only the data files"));
        } else if problem.files.iter().any(|other| other.file_name() == path.file_name()) {
            return Err(fault("has the name of an earlier one; rename it"));
        }
        problem.files.push(path);
    }
    Ok(())
}

/// Refuses `files` that would hand every program one of the jury's solutions.
pub fn keep_solutions_hidden(problem: &Problem, layers: Layers<'_>) -> Result<(), SettingsError> {
    let Some((settings, _)) = first(layers, |settings| &settings.files) else { return Ok(()) };
    let given: Vec<_> = problem.files.iter().map(|path| real(path)).collect();
    let is_given = |solution: &&Path| given.iter().any(|path| real(solution).starts_with(path));
    problem.solution_paths().find(is_given).map_or(Ok(()), |solution| {
        let message = format!(
            "`files` would show every program the solution {}; name only the data files",
            problem.relative(solution).display()
        );
        Err(settings.error("files", message))
    })
}

fn read_driver(
    problem: &mut Problem,
    layers: Layers<'_>,
    languages: &Languages,
) -> Result<(), SettingsError> {
    let Some((settings, paths)) = first(layers, |settings| &settings.driver) else { return Ok(()) };
    if let Some(missing) = paths.iter().find(|path| !path.is_file()) {
        let message = format!("the driver {} is not a file", problem.relative(missing).display());
        return Err(settings.error("driver", message));
    }
    if paths.is_empty() {
        problem.build_env.grader = None;
        return Ok(());
    }
    if paths.iter().all(|path| languages.by_extension(path).is_none()) {
        return Err(settings.error("driver", "`driver` names no source in a known language"));
    }
    let linking = Linking::Driver {
        order: paths.iter().map(|path| name_of(path).into()).collect(),
        other_names: [&[problem.short_name().to_owned()], &problem.aliases[..]].concat(),
    };
    let paths = paths.iter().map(|path| normalize(path));
    problem.build_env.grader = Some(Grader::new(paths, "solution", linking));
    Ok(())
}
