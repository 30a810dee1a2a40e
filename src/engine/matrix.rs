//! The one parallel pass: every program on every test of its problem, as a flat list of jobs.
//!
//! Each build is queued a few programs ahead of its tests, so that compiling and running
//! overlap and no core waits for a build that another has only just begun.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::iter::{ParallelBridge, ParallelIterator};
use serde::{Deserialize, Serialize};

use super::{Event, SandboxMode, Session};
use crate::exec;
use crate::judge::{Judge, JudgeError, JudgeTools, Outcome, SkipPolicy, Skips};
use crate::problem::{Expectation, Problem};
use crate::program::{BuildError, Language, Program, ProgramSource};
use crate::report::Verdict;
use crate::report::{Code, Finding};

const PROGRAMS_AHEAD_PER_JOB: usize = 4;

/// How many of a program's failures keep their details.
pub const DETAILED_FAILURES: usize = 10;

/// One program to run on some of a problem's tests.
#[derive(Clone)]
pub struct RunPlan<'a> {
    pub problem: &'a Problem,
    pub source: ProgramSource,
    pub expectation: Expectation,
    /// In order.
    pub tests: Vec<usize>,
    pub skips: SkipPolicy,
}

/// What came of an [`RunPlan`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcomes {
    /// The language and the limits as they applied to it, or why there is no program.
    pub built: Result<(String, crate::units::limits::Limits), BuildError>,
    /// By the problem's tests; `None` for one that did not run.
    pub outcomes: Vec<Option<Outcome>>,
    pub findings: Vec<Finding>,
}

/// What to do with one test, given the indices of the entry and of the test. The flag says
/// whether a failure's details are wanted.
pub type Work<'a> =
    dyn Fn(&Judge<'_>, usize, usize, bool) -> Result<Outcome, JudgeError> + Sync + 'a;

enum Job<'a> {
    Header(&'a Language),
    JudgeTools(usize),
    Build(usize),
    Test(usize, usize),
}

struct Progress<'a> {
    jury: &'a OnceLock<Result<JudgeTools, BuildError>>,
    judge: OnceLock<Result<Judge<'a>, BuildError>>,
    exposure: OnceLock<Finding>,
    /// Tests that are the same files share the first one's slot.
    outcomes: Vec<OnceLock<Option<Outcome>>>,
    skips: Mutex<Skips<'a>>,
    failures: AtomicUsize,
}

struct Grid<'a> {
    session: &'a Session<'a>,
    entries: &'a [RunPlan<'a>],
    progress: Vec<Progress<'a>>,
    keeps_transcripts: bool,
}

/// `entries` has each problem's together.
pub fn run(
    session: &Session<'_>,
    entries: &[RunPlan<'_>],
    doing: &'static str,
    keeps_transcripts: bool,
    work: &Work<'_>,
) -> Vec<Outcomes> {
    (session.observer)(Event::Started {
        doing,
        total: entries.iter().map(|entry| entry.tests.len()).sum(),
    });
    resume(session, entries, keeps_transcripts, work)
}

/// Like [`run`], as a part of a pass that has been announced.
pub fn resume(
    session: &Session<'_>,
    entries: &[RunPlan<'_>],
    keeps_transcripts: bool,
    work: &Work<'_>,
) -> Vec<Outcomes> {
    let by_problem = || entries.chunk_by(|a, b| std::ptr::eq(a.problem, b.problem));
    let juries: Vec<OnceLock<_>> = by_problem().map(|_| OnceLock::new()).collect();
    let with_jury = by_problem()
        .zip(&juries)
        .flat_map(|(entries, jury)| entries.iter().map(move |entry| (entry, jury)));
    let progress = with_jury.map(|(entry, jury)| Progress::new(entry, jury)).collect();
    let matrix = Grid { session, entries, progress, keeps_transcripts };

    session.in_parallel(|| matrix.jobs().par_bridge().for_each(|job| matrix.perform(job, work)));
    matrix
        .progress
        .into_iter()
        .zip(entries)
        .map(|(progress, entry)| progress.into_row(entry))
        .collect()
}

impl<'a> Grid<'a> {
    fn jobs(&self) -> impl Iterator<Item = Job<'a>> + Send + use<'a, '_> {
        let entries = self.entries;
        let programs = entries.iter().map(|entry| (&entry.source, &entry.problem.build_env));
        let headers = self.session.builder.headers_wanted(programs);

        let builds = move |index: usize| {
            let opens_problem =
                index == 0 || !std::ptr::eq(entries[index - 1].problem, entries[index].problem);
            opens_problem.then_some(Job::JudgeTools(index)).into_iter().chain([Job::Build(index)])
        };
        let ahead = (PROGRAMS_AHEAD_PER_JOB * self.session.machine.jobs).min(entries.len());
        let rest = entries.iter().enumerate().flat_map(move |(index, entry)| {
            let next = Some(index + ahead).filter(|next| *next < entries.len());
            next.into_iter()
                .flat_map(builds)
                .chain(entry.tests.iter().map(move |test| Job::Test(index, *test)))
        });
        let jobs =
            headers.into_iter().map(Job::Header).chain((0..ahead).flat_map(builds)).chain(rest);
        jobs.take_while(|_| !self.session.interrupt.is_raised())
    }

    fn perform(&self, job: Job<'_>, work: &Work<'_>) {
        match job {
            // Without the header, builds are only slower.
            Job::Header(language) => drop(self.announced("a precompiled header", || {
                self.session.builder.precompile_header(language)
            })),
            Job::JudgeTools(index) => drop(self.jury(index)),
            Job::Build(index) => drop(self.judge(index)),
            Job::Test(index, test) => {
                let verdict =
                    self.judge(index).ok().and_then(|judge| self.test(judge, index, test, work));
                (self.session.observer)(Event::Finished {
                    has_failed: verdict.is_some_and(Verdict::is_failure),
                });
            }
        }
    }

    fn jury(&self, index: usize) -> Result<&'a JudgeTools, BuildError> {
        let build = || JudgeTools::build(self.entries[index].problem, &self.session.builder);
        self.progress[index].jury.get_or_init(build).as_ref().map_err(Clone::clone)
    }

    fn judge(&self, index: usize) -> Result<&Judge<'a>, &BuildError> {
        let (session, RunPlan { problem, source, .. }) = (self.session, &self.entries[index]);
        let build = || {
            let program =
                self.announced(&source.name, || session.builder.build(source, &problem.build_env))?;
            if let Some(exposure) = exposure(session, problem, &program) {
                if session.machine.sandbox == SandboxMode::Require {
                    return Err(BuildError::Failed(exposure.message));
                }
                let _ = self.progress[index].exposure.set(exposure);
            }
            Ok(Judge::new(
                problem,
                program,
                self.jury(index)?,
                &session.executor,
                &session.builder,
                self.keeps_transcripts,
            ))
        };
        self.progress[index].judge.get_or_init(build).as_ref()
    }

    fn test(
        &self,
        judge: &Judge<'_>,
        entry: usize,
        index: usize,
        work: &Work<'_>,
    ) -> Option<Verdict> {
        let progress = &self.progress[entry];
        let skips = || progress.skips.lock().unwrap_or_else(PoisonError::into_inner);
        if skips().excuses(index) {
            return None;
        }
        let perform = || {
            let wants_detail = progress.failures.load(Ordering::Relaxed) < 2 * DETAILED_FAILURES;
            match work(judge, entry, index, wants_detail) {
                Ok(outcome) => Some(outcome),
                Err(JudgeError::Interrupted) => None,
                Err(JudgeError::Failed(message)) => {
                    Some(Outcome::without_run(Verdict::JudgeError, message))
                }
            }
        };
        let verdict = progress.outcomes[slot(judge.problem, index)]
            .get_or_init(perform)
            .as_ref()?
            .check_result
            .verdict;
        progress.failures.fetch_add(usize::from(verdict.is_failure()), Ordering::Relaxed);
        skips().note(index, verdict);
        Some(verdict)
    }

    fn announced<T>(&self, name: &str, build: impl FnOnce() -> T) -> T {
        (self.session.observer)(Event::Building { name });
        let built = build();
        (self.session.observer)(Event::Built { name });
        built
    }
}

impl<'a> Progress<'a> {
    fn new(entry: &RunPlan<'a>, jury: &'a OnceLock<Result<JudgeTools, BuildError>>) -> Self {
        let tests = &entry.problem.tests;
        Self {
            jury,
            judge: OnceLock::new(),
            exposure: OnceLock::new(),
            outcomes: tests.iter().map(|_| OnceLock::new()).collect(),
            skips: Mutex::new(Skips::new(&entry.problem.scoring, tests.len(), entry.skips)),
            failures: AtomicUsize::new(0),
        }
    }

    fn into_row(self, entry: &RunPlan<'_>) -> Outcomes {
        let mut outcomes: Vec<Option<Outcome>> =
            self.outcomes.into_iter().map(|slot| slot.into_inner().flatten()).collect();
        for &test in &entry.tests {
            let first = slot(entry.problem, test);
            if first != test {
                outcomes[test] = outcomes[first].clone();
            }
        }
        let judge = self.judge.into_inner().unwrap_or(Err(BuildError::Interrupted));
        let built = judge.map(|judge| {
            (judge.program.language.clone(), judge.program.allowed(entry.problem.limits))
        });
        Outcomes { built, outcomes, findings: self.exposure.into_inner().into_iter().collect() }
    }
}

fn slot(problem: &Problem, test: usize) -> usize {
    let tests = &problem.tests;
    tests[test].same_as.filter(|first| tests[*first].rules == tests[test].rules).unwrap_or(test)
}

/// A finding if the answers lie inside a path that the program is allowed to read.
fn exposure(session: &Session<'_>, problem: &Problem, program: &Program) -> Option<Finding> {
    const MOST_FOLDERS: usize = 64;
    if program.is_users_command {
        return None;
    }
    let mut folders = BTreeSet::new();
    for folder in problem.tests.iter().filter_map(|test| test.answer.parent()) {
        if folders.len() < MOST_FOLDERS && folders.last() != Some(&folder) {
            folders.insert(folder);
        }
    }
    let granted = exec::exposes(&program.readable, folders)
        .filter(|_| session.executor.tier().layers.hide_answers())?;
    let message = format!(
        "the answers were readable to programs, because they lie inside {}; move them, or narrow `readable`",
        granted.display()
    );
    Some(Finding::warning(Code::WeakConfinement, message).in_problem(&problem.name))
}
