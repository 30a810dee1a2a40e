//! The commands that run a problem's own programs, or the ones that the user names.

use std::path::PathBuf;
use std::process::ExitCode;

use super::arguments::{
    AnswersArguments, BatchArguments, General, GenerateArguments, RunArguments,
    StrengthenArguments, StressArguments, VerifyArguments,
};
use super::invocation::{Invocation, load_config};
use super::watch::Watched;
use super::{Error, output, sources};
use crate::commands;
use crate::commands::{
    ClassOptions, Debugging, GenerateOptions, RunOptions, StrengthenOptions, StressOptions,
    VerifyOptions,
};
use crate::engine::{CommandError, Session, SolutionChoice};
use crate::exec::Interrupt;
use crate::layout::Loaded;
use crate::program::{Languages, Origin, ProgramSource};
use crate::render::Format;
use crate::report::Report;

pub fn run(
    general: &General,
    arguments: &RunArguments,
    flags: Vec<String>,
) -> Result<ExitCode, Error> {
    let RunArguments { batch, diff, keep, .. } = arguments;
    let (paths, mut solutions) = sources::split(general, &batch.paths)?;
    solutions.extend(arguments.solutions.iter().cloned());
    let (choice, report) = (choice(batch, &solutions, flags), &batch.common.report);
    let is_page = |file: &PathBuf| file.extension().is_some_and(|ending| ending == "html");
    let has_page = report.format == Some(Format::Html)
        || report.output.iter().any(is_page)
        || report.report_dir.is_some();
    let debugging = Debugging {
        diff: *diff || has_page,
        is_verbose: general.verbose,
        keep: keep.clone(),
        ..Debugging::default()
    };
    let mut options =
        RunOptions { all: arguments.all, skips: arguments.skipping.policy(), debugging };
    let handed_in = if choice.are_handed_in { &solutions[..] } else { &[] };
    let invocation =
        Invocation { paths: &paths, ..invocation(general, batch, Tests::Judged, handed_in)? };
    if !arguments.watch {
        return invocation.run(|session, loaded| {
            check_language(session, batch)?;
            commands::run(session, loaded, &choice, &options)
        });
    }
    let interrupt = Interrupt::install()?;
    loop {
        let own_files = report.output.as_deref().or(report.report_dir.as_deref());
        let mut watched = Watched::new(&paths, &solutions, own_files);
        let mut before = watched.state();
        output::start_afresh(general)?;
        let languages =
            load_config(general, &paths, &[]).and_then(|config| Ok(Languages::new(&config)?));
        let outcome = languages.and_then(|languages| {
            invocation.run(|session, loaded| {
                watched.add(&loaded, &solutions, languages);
                before = watched.state();
                check_language(session, batch)?;
                let run = || commands::run(session, loaded, &choice, &options);
                let (report, is_edited) = watched.until_edited(session.interrupt, run);
                match &report {
                    // The edit may be undone by now, and the stopped run must still be made.
                    _ if is_edited => before.clear(),
                    Ok(report) => options.debugging.remember(report),
                    Err(_) => {}
                }
                report
            })
        });
        if let Err(error) = outcome {
            output::complain(&error, general);
        }
        if !before.is_empty() && !interrupt.is_raised() {
            output::say_waiting(general);
        }
        if !watched.wait(&before, &interrupt) {
            return Ok(ExitCode::from(crate::exec::interrupt::EXIT_CODE));
        }
    }
}

pub fn answers(general: &General, arguments: &AnswersArguments) -> Result<ExitCode, Error> {
    let choice = choice(&arguments.batch, arguments.solution.as_slice(), Vec::new());
    perform(general, &arguments.batch, Tests::Answered, &[], |session, loaded| {
        commands::answers(session, loaded, &choice, arguments.force)
    })
}

pub fn verify(
    general: &General,
    arguments: &VerifyArguments,
    flags: Vec<String>,
) -> Result<ExitCode, Error> {
    let choice = choice(&arguments.batch, &arguments.solutions, flags);
    let options = VerifyOptions { is_strict: arguments.strict, fixes: arguments.fix };
    perform(general, &arguments.batch, Tests::Judged, &[], |session, loaded| {
        commands::verify(session, loaded, &choice, &options)
    })
}

pub fn generate(general: &General, arguments: &GenerateArguments) -> Result<ExitCode, Error> {
    let choice = choice(&arguments.batch, arguments.solution.as_slice(), Vec::new());
    let options = GenerateOptions {
        seed: arguments.seed,
        count: arguments.count,
        checks: arguments.check,
        upgrades: arguments.upgrade,
        iterations: arguments.iterations,
    };
    perform(general, &arguments.batch, Tests::Generated, &[], |session, loaded| {
        commands::generate(session, loaded, &choice, &options)
    })
}

pub fn stress(
    general: &General,
    arguments: &StressArguments,
    flags: Vec<String>,
) -> Result<ExitCode, Error> {
    let batch = &arguments.batch;
    // With no `-s`, a source among the paths is the solution, as it is for `run`.
    let (paths, solutions) = match &arguments.solution {
        Some(solution) => (batch.paths.clone(), vec![solution.clone()]),
        None => sources::split(general, &batch.paths)?,
    };
    if solutions.len() + usize::from(!batch.command.is_empty()) != 1 {
        let message = "name one solution to try, as in `gradebench stress mine.cpp`";
        return Err(Error::Usage(message.to_owned()));
    }
    let choice = choice(batch, &solutions, flags);
    let options = StressOptions {
        generator: arguments.generator.clone(),
        spec: arguments.spec.clone(),
        set: arguments.set.clone(),
        seed: arguments.seed,
        iterations: arguments.iterations,
        duration: arguments.duration.map(|duration| duration.0),
        save: arguments.save.clone(),
    };
    let invocation =
        Invocation { paths: &paths, ..invocation(general, batch, Tests::Unused, &[])? };
    invocation.run(|session, loaded| {
        check_language(session, batch)?;
        commands::stress(session, loaded, &choice, &options)
    })
}

pub fn strengthen(general: &General, arguments: &StrengthenArguments) -> Result<ExitCode, Error> {
    let choice = choice(&arguments.batch, &arguments.solutions, Vec::new());
    let class = arguments.submissions.clone().map(|path| ClassOptions {
        path,
        pattern: arguments.pattern.clone(),
        encoding: arguments.batch.common.encoding,
        exclusions: arguments.exclude.clone(),
    });
    let options = StrengthenOptions {
        class,
        spec: arguments.spec.clone(),
        most_mutants: arguments.mutants.into(),
        seed: arguments.seed,
        iterations: arguments.iterations,
        duration: arguments.duration.map(|duration| duration.0),
        save: arguments.save.clone(),
    };
    perform(
        general,
        &arguments.batch,
        Tests::Judged,
        arguments.submissions.as_slice(),
        |session, loaded| commands::strengthen(session, loaded, &choice, &options),
    )
}

/// What a command does with a problem's tests.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tests {
    Judged,
    Answered,
    Generated,
    Unused,
}

fn choice(arguments: &BatchArguments, solutions: &[PathBuf], flags: Vec<String>) -> SolutionChoice {
    let words: Vec<_> = arguments.command.iter().map(|word| word.to_string_lossy()).collect();
    SolutionChoice {
        solutions: solutions.to_vec(),
        command: (!words.is_empty()).then(|| {
            ProgramSource::new(Origin::Command(arguments.command.clone()), words.join(" "))
        }),
        reference: arguments.reference.clone(),
        language: arguments.language.clone(),
        are_handed_in: arguments.common.report.format == Some(Format::Gradescope),
        flags,
    }
}

fn perform(
    general: &General,
    arguments: &BatchArguments,
    tests: Tests,
    submissions: &[PathBuf],
    work: impl FnOnce(&Session<'_>, Loaded) -> Result<Report, CommandError>,
) -> Result<ExitCode, Error> {
    invocation(general, arguments, tests, submissions)?.run(|session, loaded| {
        check_language(session, arguments)?;
        work(session, loaded)
    })
}

fn check_language(session: &Session<'_>, arguments: &BatchArguments) -> Result<(), CommandError> {
    let known = arguments.language.as_ref().map(|name| session.builder.languages.named(name));
    known.transpose().map(drop).map_err(CommandError::Usage)
}

fn invocation<'a>(
    general: &'a General,
    arguments: &'a BatchArguments,
    tests: Tests,
    submissions: &[PathBuf],
) -> Result<Invocation<'a>, Error> {
    let makes_inputs = matches!(tests, Tests::Generated | Tests::Unused);
    if makes_inputs && !arguments.common.tests.is_empty() {
        return Err(Error::Usage(
            "this command makes its own inputs, so --test has nothing to choose".to_owned(),
        ));
    }
    if let Some(refusal) = arguments.common.report.format.and_then(Format::refusal_without_authors)
    {
        return Err(Error::Usage(refusal.to_owned()));
    }
    Ok(Invocation {
        allows_empty: makes_inputs,
        gives_verdicts: matches!(tests, Tests::Judged | Tests::Unused),
        submissions: submissions.to_vec(),
        ..Invocation::new(general, &arguments.common, &arguments.paths)
    })
}
