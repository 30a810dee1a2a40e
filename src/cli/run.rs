//! The commands that run programs on problems. Each reads the settings, loads the problems,
//! does its work and shows the report.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use super::Error;
use super::arguments::{
    AnswersArguments, BatchArguments, General, GenerateArguments, RunArguments, StressArguments,
    VerifyArguments,
};
use super::output::Destination;
use super::progress::Progress;
use crate::batch::{
    self, BatchError, Context, Event, GenerateOptions, Machine, RunOptions, StressOptions,
    VerifyOptions,
};
use crate::config::Config;
use crate::interrupt::Interrupt;
use crate::layout::{self, Loaded};
use crate::program::{Languages, Origin, Recipe};
use crate::report::Report;
use crate::temp_area::TempArea;

pub fn run(
    general: &General,
    arguments: &RunArguments,
    flags: Vec<String>,
) -> Result<ExitCode, Error> {
    let options = RunOptions {
        solutions: arguments.solutions.clone(),
        all: arguments.all,
        fail_fast: arguments.fail_fast,
        no_skip: arguments.no_skip,
        keeps_transcripts: general.verbose,
        flags,
        ..shared_options(&arguments.batch)
    };
    perform(general, &arguments.batch, Tests::Needed, |context, loaded| {
        batch::run(context, loaded, &options)
    })
}

pub fn answers(general: &General, arguments: &AnswersArguments) -> Result<ExitCode, Error> {
    let options = RunOptions {
        solutions: arguments.solution.iter().cloned().collect(),
        ..shared_options(&arguments.batch)
    };
    perform(general, &arguments.batch, Tests::Needed, |context, loaded| {
        batch::answers(context, loaded, &options, arguments.force)
    })
}

pub fn verify(
    general: &General,
    arguments: &VerifyArguments,
    flags: Vec<String>,
) -> Result<ExitCode, Error> {
    let solutions = RunOptions {
        solutions: arguments.solutions.clone(),
        flags,
        ..shared_options(&arguments.batch)
    };
    let options = VerifyOptions { is_strict: arguments.strict, fixes: arguments.fix };
    perform(general, &arguments.batch, Tests::Needed, |context, loaded| {
        batch::verify(context, loaded, &solutions, &options)
    })
}

pub fn generate(general: &General, arguments: &GenerateArguments) -> Result<ExitCode, Error> {
    let solutions = RunOptions {
        solutions: arguments.solution.iter().cloned().collect(),
        ..shared_options(&arguments.batch)
    };
    let options =
        GenerateOptions { seed: arguments.seed, count: arguments.count, checks: arguments.check };
    perform(general, &arguments.batch, Tests::Unused, |context, loaded| {
        batch::generate(context, loaded, &solutions, &options)
    })
}

pub fn stress(
    general: &General,
    arguments: &StressArguments,
    flags: Vec<String>,
) -> Result<ExitCode, Error> {
    let solutions = RunOptions {
        solutions: arguments.solution.iter().cloned().collect(),
        flags,
        ..shared_options(&arguments.batch)
    };
    let options = StressOptions {
        generator: arguments.generator.clone(),
        spec: arguments.spec.clone(),
        seed: arguments.seed,
        iterations: arguments.iterations,
        duration: arguments.duration.map(|duration| duration.0),
        save: arguments.save.clone(),
    };
    perform(general, &arguments.batch, Tests::Unused, |context, loaded| {
        batch::stress(context, loaded, &solutions, &options)
    })
}

/// Whether a command works on the tests that a problem has.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tests {
    Needed,
    Unused,
}

fn shared_options(arguments: &BatchArguments) -> RunOptions {
    let words: Vec<_> = arguments.command.iter().map(|word| word.to_string_lossy()).collect();
    RunOptions {
        command: (!words.is_empty())
            .then(|| Recipe::new(Origin::Command(arguments.command.clone()), words.join(" "))),
        reference: arguments.reference.clone(),
        language: arguments.language.clone(),
        ..RunOptions::default()
    }
}

fn perform(
    general: &General,
    arguments: &BatchArguments,
    tests: Tests,
    work: impl FnOnce(&Context<'_>, Loaded) -> Result<Report, BatchError>,
) -> Result<ExitCode, Error> {
    if tests == Tests::Unused && !arguments.tests.is_empty() {
        return Err(Error::Usage(
            "this command makes its own inputs, so --test has nothing to choose".to_owned(),
        ));
    }
    let destination = Destination::new(&arguments.report)?;
    let config = load_config(
        general,
        arguments.paths.first().filter(|_| arguments.paths.len() == 1).map(PathBuf::as_path),
    )?;
    let languages = Languages::new(&config)?;
    if let Some(name) = &arguments.language {
        languages.named(name).map_err(Error::Usage)?;
    }
    let temp = Arc::new(TempArea::new());
    let flags = arguments.settings.to_settings();
    let options = layout::Options {
        defaults: &config.defaults,
        found_config: general.config.is_none().then_some(&config.path),
        flags: &flags,
        languages: &languages,
        test_globs: &arguments.tests,
        allows_empty: tests == Tests::Unused,
    };
    let mut loaded = layout::load(&paths(arguments, &config), &options, &temp)?;

    destination.spare(&loaded, &arguments.paths)?;

    let interrupt = Interrupt::install()?;
    let progress = Progress::new(general);
    let observer = |event: Event<'_>| progress.show(event);
    let jobs = arguments.jobs.map_or_else(|| default_jobs(&config), usize::from);
    let machine = Machine { jobs, sandbox: arguments.sandbox, uses_cache: !arguments.no_cache };
    let context = Context::new(machine, languages, &temp, &interrupt, &observer)?;
    batch::prepare(&context, &mut loaded);
    let report = work(&context, loaded);
    progress.clear();

    let report = report?;
    destination.write(&report, general)?;
    Ok(super::exit_code(&report))
}

pub fn load_config(general: &General, near: Option<&Path>) -> Result<Config, Error> {
    Ok(general.config.as_deref().map_or_else(|| Config::find(near), Config::load)?)
}

/// Two threads on one core slow each other, and so change verdicts.
pub fn default_jobs(config: &Config) -> usize {
    config.jobs.map_or_else(usable_cores, |jobs| jobs.get().min(1024))
}

pub fn usable_cores() -> usize {
    num_cpus::get_physical().min(std::thread::available_parallelism().map_or(1, usize::from))
}

fn paths(arguments: &BatchArguments, config: &Config) -> Vec<PathBuf> {
    if !arguments.paths.is_empty() {
        return arguments.paths.clone();
    }
    let usual = || PathBuf::from(if Path::new("problems").is_dir() { "problems" } else { "." });
    vec![config.problems_dir.clone().unwrap_or_else(usual)]
}
