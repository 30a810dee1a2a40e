//! The steps that every command on problems shares: read the settings, load the problems, do the
//! work, and show the report.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use super::Error;
use super::arguments::{CommonArguments, General};
use super::assignment::Assignment;
use super::output::Destination;
use super::progress::Progress;
use crate::config::{AMONG_SUBMISSIONS, Config};
use crate::engine::{CommandError, Event, Machine, Session};
use crate::exec::Interrupt;
use crate::files::temp_area::TempArea;
use crate::layout::{self, Loaded};
use crate::program::Languages;
use crate::report::{Code, Finding, Report};

pub struct Invocation<'a> {
    pub general: &'a General,
    pub common: &'a CommonArguments,
    /// Where the problems are; if none is given, in the usual place.
    pub paths: &'a [PathBuf],
    /// Other files that the command reads, and that no report may replace.
    pub also_reads: Vec<PathBuf>,
    /// Whether a folder with no tests is a problem all the same.
    pub allows_empty: bool,
    /// False for a command that only writes tests.
    pub gives_verdicts: bool,
    /// Other people's work. Nothing in it is read as settings, and none of it runs unconfined.
    pub submissions: Vec<PathBuf>,
    /// False if the programs run on other machines, or not at all.
    pub runs_here: bool,
    /// What the report folder is to remember, once the work has brought it up to date.
    pub assignment: Option<&'a RefCell<Assignment>>,
}

impl<'a> Invocation<'a> {
    /// For a command that runs the user's own programs on problems that have tests.
    pub fn new(general: &'a General, common: &'a CommonArguments, paths: &'a [PathBuf]) -> Self {
        let (also_reads, submissions) = (Vec::new(), Vec::new());
        Self {
            general,
            common,
            paths,
            also_reads,
            allows_empty: false,
            gives_verdicts: true,
            submissions,
            runs_here: true,
            assignment: None,
        }
    }

    pub fn run(
        &self,
        work: impl FnOnce(&Session<'_>, Loaded) -> Result<Report, CommandError>,
    ) -> Result<ExitCode, Error> {
        let (general, destination) = (self.general, Destination::new(&self.common.report)?);
        // It holds the new copies of the submissions until the report folder has them.
        let temp = Arc::new(TempArea::new());
        let mut report = self.perform(&destination, &temp, work)?;
        crate::review::analyse(&mut report);
        destination
            .keeping(self.assignment.map(|own| own.borrow().clone()))
            .write(&report, general)?;
        let code = super::exit_code(&report);
        // The process is about to end, and freeing a large class would take half a second.
        std::mem::forget(report);
        Ok(code)
    }

    /// Loads the problems and does the work, without showing what comes of it.
    pub fn perform<T>(
        &self,
        destination: &Destination,
        temp: &Arc<TempArea>,
        work: impl FnOnce(&Session<'_>, Loaded) -> Result<T, CommandError>,
    ) -> Result<T, Error> {
        let Self { general, common, paths, allows_empty, .. } = *self;
        let config = load_config(general, paths, &self.submissions)?;
        let (languages, flags) = (Languages::new(&config)?, common.settings.to_settings());
        let tops = paths_or_usual(paths, &config)?;
        let load = |languages: &Languages, test_lists: Option<&layout::TestLists>| {
            let options = layout::LoadOptions {
                test_globs: &common.tests,
                allows_empty,
                gives_verdicts: self.gives_verdicts,
                encoding: common.encoding,
                test_lists,
                ..layout::LoadOptions::new(&config, &flags, languages)
            };
            layout::load(&tops, &options, temp)
        };
        let mut loaded = load(&languages, None)?;
        destination.spare(&loaded, &[paths, &self.also_reads].concat())?;

        let interrupt = Interrupt::install()?;
        let progress = Progress::new(general);
        let observer = |event: Event<'_>| progress.show(event);
        let jobs = common.jobs.map_or_else(|| default_jobs(&config), usize::from);
        let runs_others = self.runs_here && !self.submissions.is_empty();
        let sandbox = if runs_others { common.sandbox.for_others() } else { common.sandbox };
        let machine = Machine { jobs, sandbox, uses_cache: !common.no_cache };
        let session = Session::new(machine, languages, temp, &interrupt, &observer)?;
        let test_lists = session.test_lists(&loaded);
        if !test_lists.is_empty() {
            loaded = load(&session.builder.languages, Some(&test_lists))?;
        }
        if self.runs_here {
            let report_dir = Vec::from_iter(common.report.report_dir.clone());
            let private = [&self.submissions[..], &report_dir].concat();
            session.expect_confinement(&loaded.problems, &private)?;
        }
        loaded.findings.extend(config.passed_over.iter().map(|file| {
            let finding = Finding::warning(Code::UnusedSetting, AMONG_SUBMISSIONS);
            finding.hint("if it is yours, pass it as --config").at(file)
        }));
        let outcome = work(&session, loaded);
        progress.clear();
        Ok(outcome?)
    }
}

pub fn paths_or_usual(paths: &[PathBuf], config: &Config) -> Result<Vec<PathBuf>, Error> {
    if !paths.is_empty() {
        return Ok(paths.to_vec());
    }
    let usual = || PathBuf::from(if Path::new("problems").is_dir() { "problems" } else { "." });
    let path = config.problems_dir.clone().unwrap_or_else(usual);
    if config.scope.is_submitted(&path) {
        let message = "no problem is taken from among the submissions unless you name it; say where the problems are with --problems";
        return Err(Error::Usage(message.to_owned()));
    }
    Ok(vec![path])
}

pub fn load_config(
    general: &General,
    paths: &[PathBuf],
    submissions: &[PathBuf],
) -> Result<Config, Error> {
    Ok(Config::open(general.config.as_deref(), paths, submissions)?)
}

/// Two threads on one core slow each other, and so change verdicts.
pub fn default_jobs(config: &Config) -> usize {
    config.jobs.map_or_else(usable_cores, |jobs| jobs.get().min(1024))
}

pub fn usable_cores() -> usize {
    num_cpus::get_physical().min(std::thread::available_parallelism().map_or(1, usize::from))
}
