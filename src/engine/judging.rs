//! Judging plans through the cache of results. A cached outcome is what a fresh run would give:
//! nothing is stored that the machine may have caused, or whose files changed meanwhile.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use rayon::prelude::*;

use super::plan::{Built, CachePolicy, Outcomes, RunPlan};
use super::result_cache::ResultCache;
use super::session::Session;
use super::{Event, keys, machine, matrix};
use crate::cache::Key;
use crate::judge::{Case, Judge, JudgeError, LimitOverride, Outcome, Skips};
use crate::program::{BuildError, ProgramSource};
use crate::report::Verdict;

/// A plan, with what the cache has of it.
struct CachedPlan<'a> {
    session: &'a Session<'a>,
    plan: &'a RunPlan<'a>,
    key: Option<Key>,
    cache: ResultCache<'a>,
    /// Whether the programs that were built are still those that the key was made from.
    key_holds: OnceLock<bool>,
}

impl Session<'_> {
    /// Judges every plan in one parallel pass, and gives their outcomes in the same order.
    pub fn judge(&self, doing: &'static str, plans: &[RunPlan<'_>]) -> Vec<Outcomes> {
        self.announce(doing, plans);
        self.judge_more(plans)
    }

    /// Judges plans as a part of a pass that has been announced already.
    pub fn judge_more(&self, plans: &[RunPlan<'_>]) -> Vec<Outcomes> {
        let keys: Vec<Option<Key>> = self.in_parallel(|| {
            hash_tests(plans);
            plans.par_iter().map(|plan| keys::of_results(self, plan)).collect()
        });
        let twins = first_twins(plans, &keys);
        let look_up = |(index, key): (usize, Option<Key>)| {
            let cached =
                (twins[index] == index).then(|| CachedPlan::open(self, &plans[index], key));
            match cached.as_ref().and_then(CachedPlan::lookup_all) {
                Some(known) => (Some(known), None),
                None => (None, cached.map(|cached| (index, cached))),
            }
        };
        let (mut all, to_run): (Vec<_>, Vec<_>) =
            self.in_parallel(|| keys.into_par_iter().enumerate().map(look_up).unzip());
        for (plan, _) in plans.iter().zip(&all).filter(|(_, known)| known.is_some()) {
            self.pass_over(plan.tests.len());
        }
        self.run_into(&mut all, to_run.into_iter().flatten().collect());

        // A compile error names the file, so each twin gets its own.
        let mut apart = Vec::new();
        for (index, plan) in plans.iter().enumerate().filter(|(index, _)| twins[*index] != *index) {
            match &all[twins[index]] {
                Some(Outcomes { built: Err(BuildError::Rejected(_)), .. }) => {
                    apart.push((index, CachedPlan::open(self, plan, None)));
                }
                first => {
                    all[index] = first.clone();
                    self.pass_over(plan.tests.len());
                }
            }
        }
        self.run_into(&mut all, apart);

        let signed = |(outcomes, plan): (Outcomes, &RunPlan<'_>)| Outcomes {
            machine: machine::for_program(&self.builder, &plan.source),
            ..outcomes
        };
        all.into_iter().flatten().zip(plans).map(signed).collect()
    }

    /// Runs each plan, and puts its outcomes at its index.
    fn run_into(&self, all: &mut [Option<Outcomes>], pending: Vec<(usize, CachedPlan<'_>)>) {
        if pending.is_empty() {
            return;
        }
        let plans: Vec<&RunPlan<'_>> = pending.iter().map(|(_, cached)| cached.plan).collect();
        let work = |judge: &Judge<'_>, plan: usize, test| pending[plan].1.outcome(judge, test);
        for ((index, _), outcomes) in pending.iter().zip(matrix::run(self, &plans, &work)) {
            all[*index] = Some(outcomes);
        }
    }

    /// The same pass with no cache, for a command that has its own use for each run. `work` gets the
    /// positions of the plan and of the test.
    pub fn judge_with(
        &self,
        doing: &'static str,
        plans: &[RunPlan<'_>],
        work: impl Fn(&Judge<'_>, usize, usize) -> Result<Outcome, JudgeError> + Sync,
    ) -> Vec<Outcomes> {
        self.announce(doing, plans);
        matrix::run(self, &plans.iter().collect::<Vec<_>>(), &work)
    }

    fn announce(&self, doing: &'static str, plans: &[RunPlan<'_>]) {
        let total = plans.iter().map(|plan| plan.tests.len()).sum();
        (self.observer)(Event::Started { doing, total });
    }
}

/// Hashes, in parallel, each test that a key will be made from.
fn hash_tests(plans: &[RunPlan<'_>]) {
    let mut seen = HashSet::new();
    let cached = plans.iter().filter(|plan| plan.cache != CachePolicy::Off);
    let tests: Vec<_> = cached
        .filter(|plan| seen.insert((plan.problem.id, &plan.tests)))
        .flat_map(|plan| plan.tests.iter().map(|test| (plan.problem, *test)))
        .collect();
    tests.par_iter().for_each(|(problem, test)| _ = problem.content(problem.run_for(*test)));
}

/// For each plan, the first that asks for the same. So one program gets one verdict, whoever sent it.
fn first_twins(plans: &[RunPlan<'_>], keys: &[Option<Key>]) -> Vec<usize> {
    let mut firsts = HashMap::new();
    let first = |(index, (plan, key)): (usize, (&RunPlan<'_>, &Option<Key>))| {
        let Some(key) = key else { return index };
        let work = key.clone().with_data(&(&plan.tests, plan.skips));
        *firsts.entry((plan.problem.id, work.hex())).or_insert(index)
    };
    plans.iter().zip(keys).enumerate().map(first).collect()
}

impl<'a> CachedPlan<'a> {
    fn open(session: &'a Session<'a>, plan: &'a RunPlan<'a>, key: Option<Key>) -> Self {
        #[cfg(feature = "cluster")]
        if let (CachePolicy::Replace, Some(key)) = (plan.cache, &key) {
            session.builder.cache.retire(crate::cache::CacheKind::Results, key);
        }
        let cache = ResultCache::open(&session.builder.cache, key.clone());
        Self { session, plan, key, cache, key_holds: OnceLock::new() }
    }

    /// The outcomes, if the cache has every test that matters. Then even the build is not needed.
    fn lookup_all(&self) -> Option<Outcomes> {
        let RunPlan { problem, tests, skips, .. } = self.plan;
        let built: Built = self.cache.lookup(&keys::of_build())?;
        // The pass is what warns of answers that can be read, or refuses the program.
        if self.session.exposure(problem, &built).is_some() {
            return None;
        }
        let mut outcomes = Outcomes::new(problem, Ok(built));
        let mut skips = Skips::new(&problem.scoring, problem.tests.len(), *skips);
        let mut failures = 0;
        for &test in tests {
            if !skips.excuses(test) {
                let mut known = self.lookup(problem.run_for(test))?;
                skips.note(test, &known.check_result);
                failures += usize::from(known.verdict().is_failure());
                known.detail.take_if(|_| {
                    failures > self.plan.detailed_failures && !problem.tests[test].is_shown()
                });
                outcomes.by_test[test] = Some(known);
            }
        }
        Some(outcomes)
    }

    fn lookup(&self, test: usize) -> Option<Outcome> {
        self.key.as_ref()?;
        let known = self.cache.lookup(keys::of_test(self.plan.problem, test)?)?;
        Some(Outcome { is_cached: true, ..known })
    }

    fn outcome(&self, judge: &Judge<'_>, test: usize) -> Result<Outcome, JudgeError> {
        let problem = self.plan.problem;
        let test = problem.run_for(test);
        if let Some(known) = self.timed(judge, test).or_else(|| self.lookup(test)) {
            return Ok(known);
        }
        let evaluation = judge.evaluate(&Case::open(problem, &problem.tests[test])?)?;
        let is_cached = self.plan.cache != CachePolicy::Off;
        let needs_digest = is_cached || evaluation.outcome.verdict() == Verdict::WrongAnswer;
        let digest = needs_digest.then(|| evaluation.output.digest()).transpose()?;
        let outcome = Outcome { digest, ..evaluation.outcome };
        if !is_cached {
            return Ok(outcome);
        }
        if let Some(path) = problem.content(test).and_then(|content| content.changed_file()) {
            let path = problem.shown(path);
            let message = format!("{} changed while it was in use; run this again", path.display());
            return Err(JudgeError::Failed(message));
        }
        self.store(judge, test, &outcome);
        Ok(outcome)
    }

    /// The run from which the time limit was inferred, if it also kept within that limit.
    fn timed(&self, judge: &Judge<'_>, test: usize) -> Option<Outcome> {
        let RunPlan { problem, source, limits, cache, .. } = self.plan;
        if *limits != LimitOverride::NONE || *cache == CachePolicy::SecondRun {
            return None;
        }
        let is_same = |timed: &ProgramSource| {
            *source == ProgramSource { name: source.name.clone(), ..timed.clone() }
        };
        let (_, outcomes) = problem.timed.iter().find(|(timed, _)| is_same(timed))?;
        let outcome = outcomes[test].as_ref()?;
        let (usage, allowed) = (outcome.usage?, judge.allowed(&problem.tests[test].rules));
        let is_usable = usage.cpu <= allowed.time
            && usage.wall <= allowed.wall()
            && !matches!(outcome.verdict(), Verdict::TimeLimit | Verdict::JudgeError)
            && (outcome.detail.is_some() || !outcome.verdict().is_failure())
            && !(outcome.is_cached && *cache == CachePolicy::Off);
        is_usable.then(|| outcome.clone())
    }

    fn store(&self, judge: &Judge<'_>, test: usize, outcome: &Outcome) {
        // Ctrl-C reaches the programs too, and may be what ended this one.
        if !outcome.is_lasting || self.session.interrupt.is_raised() {
            return;
        }
        let key_holds = self.key_holds.get_or_init(|| {
            let now = keys::of_results(self.session, self.plan);
            let holds = now.map(|key| key.hex()) == self.key.as_ref().map(Key::hex);
            if holds {
                self.cache.store(&keys::of_build(), &Built::of(judge));
            }
            holds
        });
        if let (true, Some(key)) = (key_holds, keys::of_test(self.plan.problem, test)) {
            self.cache.store(key, outcome);
        }
    }
}
