//! What one command shares among all its runs: the builder, the sandboxes, the cache and the pool
//! of threads.

use std::io;
use std::sync::Arc;

use rayon::prelude::*;

use super::open_problem::OpenProblem;
use super::plan::Built;
use super::{CommandError, Event};
use crate::cache::Cache;
use crate::exec::{Executor, Interrupt, Layers};
use crate::files::temp_area::TempArea;
use crate::judge::{Case, CheckResult, Data, Judge, JudgeError, LimitOverride};
use crate::program::{BuildError, Builder, Languages, ProgramSource};
use crate::report::{Code, Finding};
use crate::text::wording::reason;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum SandboxMode {
    /// The best confinement there is; `require` for other people's programs
    #[default]
    Auto,
    /// Refuse to run unless answers and your files are out of reach, and the network is shut
    Require,
    /// Only limits: a program can read the answers and change your files
    Off,
}

pub struct Machine {
    pub jobs: usize,
    pub sandbox: SandboxMode,
    pub uses_cache: bool,
}

impl SandboxMode {
    /// The mode for a command that runs other people's programs.
    pub fn for_others(self) -> Self {
        if self == Self::Off { self } else { Self::Require }
    }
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
                let message =
                    format!("cannot hold the cache ({}), so nothing is kept", reason(&error));
                let finding = Finding::warning(Code::CacheUnavailable, message);
                findings.push(finding.hint("set GRADEBENCH_CACHE to another folder").at(&folder));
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

    /// Does `work` on the session's pool. A worker has a pool for each job, and the job stays there.
    pub fn in_parallel<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        if rayon::current_thread_index().is_some() { work() } else { self.pool.install(work) }
    }

    /// Does `work` on each item in parallel, with progress. After Ctrl-C the rest are left out.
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

    /// Tells the observer that so many tests will not be run.
    pub fn pass_over(&self, tests: usize) {
        (0..tests).for_each(|_| (self.observer)(Event::Finished { has_failed: false }));
    }

    /// Builds a program and its problem's tools, for a command that makes its own cases.
    pub fn build_judge<'j>(
        &'j self,
        problem: &'j OpenProblem,
        source: &ProgramSource,
        limits: LimitOverride,
    ) -> Result<Judge<'j>, BuildError> {
        let program = self.builder.build(source, &problem.build_env)?;
        let tools = problem.tools(&self.builder)?;
        let judge = Judge::new(problem, program, limits, tools, &self.executor, &self.builder);
        if self.executor.insists
            && let Some(exposure) = self.exposure(problem, &Built::of(&judge))
        {
            return Err(BuildError::Failed(exposure.sentence()));
        }
        Ok(judge)
    }

    /// Gives the verdict on an output that no program has printed.
    pub fn check(
        &self,
        problem: &OpenProblem,
        case: &Case,
        output: &Data,
    ) -> Result<CheckResult, JudgeError> {
        problem.tools(&self.builder)?.check(&self.executor, case, output)
    }
}
