//! The steps that every command on problems shares: read the settings, load the problems, do the
//! work, and show the report.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use super::Error;
use super::arguments::{CommonArguments, General};
use super::output::Destination;
use super::progress::Progress;
use crate::config::Config;
use crate::engine::{CommandError, Event, Machine, Session};
use crate::exec::Interrupt;
use crate::files::temp_area::TempArea;
use crate::layout::{self, Loaded};
use crate::program::Languages;
use crate::report::Report;

pub struct Invocation<'a> {
    pub general: &'a General,
    pub common: &'a CommonArguments,
    /// Where the problems are; if none is given, in the usual place.
    pub paths: &'a [PathBuf],
    /// Other files that the command reads, and that no report may replace.
    pub also_reads: Vec<PathBuf>,
    /// Whether a folder with no tests is a problem all the same.
    pub allows_empty: bool,
}

impl Invocation<'_> {
    pub fn run(
        &self,
        work: impl FnOnce(&Session<'_>, Loaded) -> Result<Report, CommandError>,
    ) -> Result<ExitCode, Error> {
        let Self { general, common, paths, allows_empty, .. } = *self;
        let destination = Destination::new(&common.report)?;
        let config =
            load_config(general, paths.first().filter(|_| paths.len() == 1).map(PathBuf::as_path))?;
        let languages = Languages::new(&config)?;
        let temp = Arc::new(TempArea::new());
        let options = layout::Options {
            defaults: &config.defaults,
            found_config: general.config.is_none().then_some(&config.path),
            flags: &common.settings.to_settings(),
            languages: &languages,
            test_globs: &common.tests,
            allows_empty,
        };
        let loaded = layout::load(&paths_or_usual(paths, &config), &options, &temp)?;
        destination.spare(&loaded, &[paths, &self.also_reads].concat())?;

        let interrupt = Interrupt::install()?;
        let progress = Progress::new(general);
        let observer = |event: Event<'_>| progress.show(event);
        let jobs = common.jobs.map_or_else(|| default_jobs(&config), usize::from);
        let machine = Machine { jobs, sandbox: common.sandbox, uses_cache: !common.no_cache };
        let session = Session::new(machine, languages, &temp, &interrupt, &observer)?;
        let report = work(&session, loaded);
        progress.clear();

        let mut report = report?;
        crate::review::analyse(&mut report);
        destination.write(&report, general)?;
        Ok(super::exit_code(&report))
    }
}

pub fn paths_or_usual(paths: &[PathBuf], config: &Config) -> Vec<PathBuf> {
    if !paths.is_empty() {
        return paths.to_vec();
    }
    let usual = || PathBuf::from(if Path::new("problems").is_dir() { "problems" } else { "." });
    vec![config.problems_dir.clone().unwrap_or_else(usual)]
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
