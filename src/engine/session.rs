//! A session.

use std::io;
use std::sync::Arc;

use rayon::prelude::*;

use crate::cache::Cache;
use crate::exec::Interrupt;
use crate::exec::{Executor, Layers};
use crate::files::temp_area::TempArea;
use crate::judge::{Judge, JudgeTools};
use crate::layout::Loaded;
use crate::problem::{Check, Problem};
use crate::program::{BuildError, Builder, Languages, Origin, ProgramSource};
use crate::report::{Code, Command, Finding, ProblemSummary, ProgramResult, Report};
use crate::text::wording::reason;

pub enum Event<'a> {
    /// A pass over `total` tests begins; 0 if their count is not known.
    Started {
        doing: &'static str,
        total: usize,
    },
    Building {
        name: &'a str,
    },
    Built {
        name: &'a str,
    },
    /// One test is done, or will not be run.
    Finished {
        has_failed: bool,
    },
    /// The machines of a cluster that are there now.
    #[cfg_attr(not(feature = "cluster"), expect(dead_code))]
    Workers(&'a [String]),
    #[cfg_attr(not(feature = "cluster"), expect(dead_code))]
    Notice(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum SandboxMode {
    /// The best confinement there is, with a warning about what is missing
    Auto,
    /// Refuse to run unless answers are hidden and the network is shut
    Require,
    Off,
}

#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error("{0}")]
    Usage(String),
    /// No problem could be worked on, for these reasons.
    #[error("nothing could be run")]
    NothingToDo(Vec<Finding>),
    #[error(transparent)]
    Roster(#[from] crate::submissions::RosterError),
    #[error("cannot start: {}", reason(.0))]
    Io(#[from] io::Error),
}

pub struct Machine {
    pub jobs: usize,
    pub sandbox: SandboxMode,
    pub uses_cache: bool,
}

/// All that a command needs in order to build and run programs.
pub struct Session<'a> {
    pub builder: Builder,
    pub executor: Arc<Executor>,
    pub machine: Machine,
    pub temp: Arc<TempArea>,
    pub pool: rayon::ThreadPool,
    pub interrupt: &'a Interrupt,
    pub observer: &'a (dyn Fn(Event<'_>) + Sync),
    pub findings: Vec<Finding>,
}

impl<'a> Session<'a> {
    pub fn new(
        machine: Machine,
        languages: Languages,
        temp: &Arc<TempArea>,
        interrupt: &'a Interrupt,
        observer: &'a (dyn Fn(Event<'_>) + Sync),
    ) -> Result<Self, CommandError> {
        let wanted = Layers::wanted().map_err(CommandError::Usage)?;
        let wanted = if machine.sandbox == SandboxMode::Off { wanted.unconfined() } else { wanted };
        let insists = machine.sandbox == SandboxMode::Require;
        let executor =
            Arc::new(Executor::new(wanted, insists, machine.jobs, interrupt, Arc::clone(temp))?);
        let mut findings = Vec::new();
        let lasting = Cache::default_folder().filter(|_| machine.uses_cache).and_then(|folder| {
            let unusable = |error: io::Error| {
                let message = format!("cannot hold the cache ({}), so nothing is kept; set GRADEBENCH_CACHE to another folder", reason(&error));
                findings.push(Finding::warning(Code::CacheUnavailable, message).at(&folder));
            };
            Cache::open(&folder).map_err(unusable).ok()
        });
        let mut cache = lasting.map_or_else(|| Cache::open(&temp.new_folder()?), Ok)?;
        if let Some(folder) = Cache::default_folder().filter(|_| !machine.uses_cache) {
            cache = cache.in_place_of(&folder);
        }
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(machine.jobs)
            .build()
            .map_err(io::Error::other)?;
        let builder = Builder::new(languages, cache, Arc::clone(&executor));
        Ok(Self {
            builder,
            executor,
            machine,
            temp: Arc::clone(temp),
            pool,
            interrupt,
            observer,
            findings,
        })
    }

    /// A worker has a pool of one thread for each job, and a job stays on it.
    pub fn in_parallel<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        if rayon::current_thread_index().is_some() { work() } else { self.pool.install(work) }
    }

    /// Does `work` on each item in parallel, in place of a pass over the tests.
    pub fn each<T: Sync, R: Send>(
        &self,
        doing: &'static str,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        (self.observer)(Event::Started { doing, total: items.len() });
        let one = |item: &T| {
            let result = (!self.interrupt.is_raised()).then(|| work(item));
            (self.observer)(Event::Finished { has_failed: false });
            result
        };
        self.in_parallel(|| items.par_iter().with_max_len(1).filter_map(one).collect())
    }

    pub fn judge<'j>(
        &'j self,
        problem: &'j Problem,
        source: &ProgramSource,
        jury: &'j JudgeTools,
    ) -> Result<Judge<'j>, BuildError> {
        let program = self.builder.build(source, &problem.build_env)?;
        Ok(Judge::new(problem, program, jury, &self.executor, &self.builder, false))
    }

    /// Refuses what cannot be done with the user's own command.
    pub fn admit(&self, source: &ProgramSource, problem: &Problem) -> Result<(), CommandError> {
        let refusal = if !matches!(source.origin, Origin::Command(_)) {
            return Ok(());
        } else if self.machine.sandbox == SandboxMode::Require {
            "a command after `--` is never confined; with --sandbox require, pass the program with -s"
        } else if problem.input_file.is_some() || problem.output_file.is_some() {
            "a command after `--` runs in the current folder, where named input and output files would overwrite yours; pass the program with -s"
        } else {
            return Ok(());
        };
        Err(CommandError::Usage(refusal.to_owned()))
    }

    pub fn report(
        &self,
        command: Command,
        loaded: &Loaded,
        results: Vec<ProgramResult>,
        mut more: Vec<Finding>,
    ) -> Result<Report, CommandError> {
        if self.executor.refuses() {
            let message = "--sandbox require: this machine cannot hide answers and shut the network; `gradebench doctor` says why";
            return Err(CommandError::Usage(message.to_owned()));
        }
        let has_command =
            results.iter().any(|result| result.language.as_deref() == Some("command"));
        let layers = if has_command { Layers::default() } else { self.executor.tier().layers };
        more.extend(
            self.weakness(layers, has_command)
                .filter(|_| !results.is_empty() || command == Command::Generate),
        );
        Ok(self.report_with(layers, command, loaded, results, more))
    }

    /// `layers` are those that every program ran under.
    pub fn report_with(
        &self,
        layers: Layers,
        command: Command,
        loaded: &Loaded,
        results: Vec<ProgramResult>,
        more: Vec<Finding>,
    ) -> Report {
        let own = loaded.problems.iter().flat_map(|problem| &problem.findings);
        let mut findings: Vec<Finding> =
            self.findings.iter().chain(&loaded.findings).chain(own).cloned().chain(more).collect();
        if !matches!(command, Command::Run | Command::Grade) {
            findings = crate::report::gather(findings);
        }
        findings.sort_by_key(|finding| finding.severity);
        let interrupted = self.interrupt.is_raised();
        Report {
            schema: 1,
            command,
            ok: !interrupted
                && results.iter().all(|result| result.as_expected)
                && !findings.iter().any(Finding::is_error),
            interrupted,
            sandbox: layers.names().into_iter().map(str::to_owned).collect(),
            problems: loaded.problems.iter().map(summary).collect(),
            results,
            findings,
            written: None,
            removed: None,
            stress: None,
            summary: None,
            grading: None,
        }
    }

    pub fn weakness(&self, layers: Layers, has_command: bool) -> Option<Finding> {
        let (code, doctor) = (Code::WeakConfinement, "`gradebench doctor` gives the remedy");
        Some(if has_command {
            Finding::note(
                code,
                "a command after `--` is not confined, so the answers were readable to it",
            )
        } else if self.machine.sandbox == SandboxMode::Off {
            Finding::warning(
                code,
                "the sandbox was off, so the answers were readable to every program",
            )
        } else if !layers.hide_answers() {
            Finding::warning(
                code,
                format!(
                    "this machine cannot confine files, so the answers were readable to every program; {doctor}"
                ),
            )
        } else if !layers.shut_network() {
            Finding::warning(code, format!("programs could use the network; {doctor}"))
        } else if !layers.namespaces {
            Finding::note(
                code,
                format!(
                    "without user namespaces, programs could see the names and sizes of files, though not read them; {doctor}"
                ),
            )
        } else {
            return None;
        })
    }
}

pub fn summary(problem: &Problem) -> ProblemSummary {
    let judging = &problem.judging;
    let comparison = problem
        .tests
        .iter()
        .rev()
        .find_map(|test| test.rules.comparison)
        .unwrap_or(judging.comparison);
    ProblemSummary {
        name: problem.name.clone(),
        title: problem.title.clone(),
        path: problem.place.shown.display().to_string(),
        layout: problem.layout.to_owned(),
        tests: problem.tests.iter().filter(|test| test.is_selected).count(),
        judging: match &judging.check {
            _ if judging.task.interactor().is_some() => "interactive".to_owned(),
            Check::Compare => comparison.to_string(),
            Check::Standard(checker) => format!("checker {}", checker.name()),
            Check::Programs(_) => "own checker".to_owned(),
        },
        scored: problem.scoring.is_stated,
        time_note: problem.time_note.clone(),
        timing: Vec::new(),
        samples: problem
            .tests
            .iter()
            .filter(|test| test.is_sample)
            .map(|test| test.name.clone())
            .collect(),
        digests: None,
    }
}

/// The findings of a set in which nothing could be run, each with a path that the user can open.
pub fn nothing_to_do(loaded: &Loaded, more: Vec<Finding>) -> CommandError {
    let full_path = |finding: &Finding| {
        let problem =
            loaded.problems.iter().find(|problem| Some(&problem.name) == finding.problem.as_ref());
        match (problem, &finding.path) {
            (Some(problem), Some(path)) => {
                finding.clone().at(problem.shown(std::path::Path::new(path)))
            }
            _ => finding.clone(),
        }
    };
    let own = loaded.problems.iter().flat_map(|problem| &problem.findings);
    let all: Vec<Finding> = loaded.findings.iter().chain(own).chain(&more).map(full_path).collect();
    let errors: Vec<Finding> = all.iter().filter(|finding| finding.is_error()).cloned().collect();
    CommandError::NothingToDo(if errors.is_empty() { all } else { errors })
}
