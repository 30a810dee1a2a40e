//! The one parallel pass: every program on every test of its problem, as a flat list of jobs.
//!
//! Each build is queued a few programs ahead of its tests, so that compiling and running
//! overlap and no core waits for a build that another has only just begun.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::Event;
use super::plan::{Built, Outcomes, RunPlan};
use super::session::Session;
use crate::judge::{Judge, JudgeError, Outcome, Skips};
use crate::program::BuildError;
use crate::report::Verdict;

const PROGRAMS_AHEAD_PER_JOB: usize = 4;

/// What to do with one test, given the indices of the plan and of the test.
pub type Work<'a> = dyn Fn(&Judge<'_>, usize, usize) -> Result<Outcome, JudgeError> + Sync + 'a;

enum Job {
    Tools(usize),
    Build(usize),
    Test(usize, usize),
}

struct Progress<'a> {
    judge: OnceLock<Result<Judge<'a>, BuildError>>,
    /// Tests that are the same files share the first one's slot.
    outcomes: Vec<OnceLock<Option<Outcome>>>,
    skips: Mutex<Skips<'a>>,
    failures: AtomicUsize,
}

struct Matrix<'a> {
    session: &'a Session<'a>,
    plans: &'a [&'a RunPlan<'a>],
    progress: Vec<Progress<'a>>,
}

pub fn run(session: &Session<'_>, plans: &[&RunPlan<'_>], work: &Work<'_>) -> Vec<Outcomes> {
    if plans.len() > 1 {
        plans.iter().for_each(|plan| session.builder.expect(&plan.source, &plan.problem.build_env));
    }
    let progress = plans.iter().map(|plan| Progress::new(plan)).collect();
    let matrix = Matrix { session, plans, progress };
    session.in_parallel(|| matrix.jobs().par_bridge().for_each(|job| matrix.perform(job, work)));
    let done = matrix.progress.into_iter().zip(plans);
    done.map(|(progress, plan)| progress.into_outcomes(session, plan)).collect()
}

impl<'a> Matrix<'a> {
    fn jobs(&self) -> impl Iterator<Item = Job> + Send + use<'a, '_> {
        let plans = self.plans;
        let builds = move |index: usize| {
            let opens_problem =
                index == 0 || plans[index - 1].problem.id != plans[index].problem.id;
            opens_problem.then_some(Job::Tools(index)).into_iter().chain([Job::Build(index)])
        };
        let ahead = (PROGRAMS_AHEAD_PER_JOB * self.session.machine.jobs).min(plans.len());
        let rest = plans.iter().enumerate().flat_map(move |(index, plan)| {
            let next = Some(index + ahead).filter(|next| *next < plans.len());
            let others = plan.tests.iter().filter(|test| plan.first.binary_search(test).is_err());
            let tests = plan.first.iter().chain(others);
            next.into_iter().flat_map(builds).chain(tests.map(move |test| Job::Test(index, *test)))
        });
        let jobs = (0..ahead).flat_map(builds).chain(rest);
        jobs.take_while(|_| !self.session.interrupt.is_raised())
    }

    fn perform(&self, job: Job, work: &Work<'_>) {
        let builder = &self.session.builder;
        match job {
            Job::Tools(index) => drop(self.plans[index].problem.tools(builder)),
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

    fn judge(&self, index: usize) -> Result<&Judge<'a>, &BuildError> {
        let RunPlan { problem, source, limits, keeps_transcripts, .. } = self.plans[index];
        let build = || {
            let mut judge = self
                .announced(&source.name, || self.session.build_judge(problem, source, *limits))?;
            judge.keeps_transcripts = *keeps_transcripts;
            Ok(judge)
        };
        self.progress[index].judge.get_or_init(build).as_ref()
    }

    fn test(
        &self,
        judge: &Judge<'_>,
        plan: usize,
        test: usize,
        work: &Work<'_>,
    ) -> Option<Verdict> {
        let progress = &self.progress[plan];
        let skips = || progress.skips.lock().unwrap_or_else(PoisonError::into_inner);
        if skips().excuses(test) {
            return None;
        }
        // Runs end out of order, so more details are kept than a report will show.
        let most_detailed = 2 * self.plans[plan].detailed_failures + self.session.machine.jobs;
        let perform = || match work(judge, plan, test) {
            Ok(mut outcome) => {
                if outcome.verdict().is_failure()
                    && progress.failures.fetch_add(1, Ordering::Relaxed) >= most_detailed
                    && !self.plans[plan].problem.tests[test].is_shown()
                {
                    outcome.detail = None;
                }
                Some(outcome)
            }
            Err(JudgeError::Interrupted) => None,
            Err(JudgeError::Failed(message)) => {
                Some(Outcome::without_run(Verdict::JudgeError, message))
            }
        };
        let slot = &progress.outcomes[self.plans[plan].problem.run_for(test)];
        let outcome = slot.get_or_init(perform).as_ref()?;
        skips().note(test, &outcome.check_result);
        Some(outcome.verdict())
    }

    fn announced<T>(&self, name: &str, build: impl FnOnce() -> T) -> T {
        (self.session.observer)(Event::Building { name });
        let built = build();
        (self.session.observer)(Event::Built { name });
        built
    }
}

impl<'a> Progress<'a> {
    fn new(plan: &RunPlan<'a>) -> Self {
        let tests = &plan.problem.tests;
        Self {
            judge: OnceLock::new(),
            outcomes: tests.iter().map(|_| OnceLock::new()).collect(),
            skips: Mutex::new(Skips::new(&plan.problem.scoring, tests.len(), plan.skips)),
            failures: AtomicUsize::new(0),
        }
    }

    fn into_outcomes(self, session: &Session<'_>, plan: &RunPlan<'_>) -> Outcomes {
        let mut by_test: Vec<Option<Outcome>> =
            self.outcomes.into_iter().map(|slot| slot.into_inner().flatten()).collect();
        for &test in &plan.tests {
            let first = plan.problem.run_for(test);
            if first != test {
                by_test[test] = by_test[first].clone();
            }
        }
        let judge = self.judge.into_inner().unwrap_or(Err(BuildError::Interrupted));
        let built = judge.map(|judge| Built::of(&judge));
        let exposure = built.iter().filter_map(|built| session.exposure(plan.problem, built));
        Outcomes { findings: exposure.collect(), built, by_test, machine: None }
    }
}
