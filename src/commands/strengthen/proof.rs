//! From the search's finds to a few small tests that catch them all, each failure seen twice.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Instant;

use rayon::prelude::*;

use crate::engine::Event;
use crate::testset::maker::NewTest;
use crate::testset::search::{
    Budget, Dissent, Failure, Find, Found, Repeated, ShrinkBudget, Trials,
};

/// So many finds are shrunk at once. The rest wait, since one of these may catch them too.
const WAVE: usize = 4;
/// Bounds on shrinking one input: the bytes of all that is tried, and the failures by a limit.
const MOST_SHRINKING: usize = 32 << 20;
const MOST_SLOW_FAILURES: usize = 2;
/// A find this short may become a test as it is, if that saves another.
const SHORT: usize = 48;
const MOST_DOUBTS_SHOWN: usize = 2;

#[derive(Default)]
pub struct Proof {
    /// The one that catches the most is first.
    pub tests: Vec<Arc<NewTest>>,
    pub catches: Vec<Catch>,
    /// Suspects whose failure did not come again.
    pub unconfirmed: Vec<usize>,
    pub doubts: Vec<(Arc<NewTest>, Dissent)>,
}

pub struct Catch {
    pub suspect: usize,
    pub test: usize,
    pub failure: Failure,
    pub varies: bool,
}

/// A test, and how each suspect that it catches fails.
type Catcher = (Arc<NewTest>, BTreeMap<usize, Failure>);

struct Prover<'a> {
    trials: &'a Trials<'a>,
    found: &'a Found,
    /// The finds against the suspects that fail every time.
    finds: BTreeMap<usize, &'a Find>,
    budget: ShrinkBudget,
}

pub fn prove(trials: &Trials<'_>, found: &Found, budget: Budget) -> Proof {
    (trials.session.observer)(Event::Started { doing: "shrinking", total: 0 });
    let time = budget.time.filter(|_| budget.inputs.is_none());
    // Shrinking may take half as long again as the search.
    let deadline = time.map(|time| Instant::now() + time / 2);
    let budget =
        ShrinkBudget { deadline, bytes: MOST_SHRINKING, slow_failures: MOST_SLOW_FAILURES };
    let steady = found.finds.iter().filter(|(suspect, _)| !found.varying.contains(suspect));
    let finds = steady.map(|(suspect, find)| (*suspect, find)).collect();
    let prover = Prover { trials, found, finds, budget };
    trials.session.in_parallel(|| Proof {
        doubts: prover.doubts(),
        ..prover.confirm(fewest(prover.catchers()))
    })
}

impl Prover<'_> {
    /// Small tests that between them catch every suspect that was found.
    fn catchers(&self) -> Vec<Catcher> {
        let finds = &self.finds;
        let mut waiting: Vec<usize> = finds.keys().copied().collect();
        waiting.sort_by_key(|suspect| {
            (finds[suspect].failure.hits_a_limit(), finds[suspect].test.input().len())
        });
        let mut catchers: Vec<Catcher> = Vec::new();
        while !waiting.is_empty() && !self.trials.session.interrupt.is_raised() {
            let mut inputs = BTreeSet::new();
            let wave = waiting
                .iter()
                .copied()
                .filter(|suspect| inputs.insert(finds[suspect].test.input()));
            let wave: Vec<usize> = wave.take(WAVE).collect();
            let shrunk: Vec<_> =
                wave.par_iter().with_max_len(1).map(|suspect| self.smallest(*suspect)).collect();
            for (suspect, (test, failure)) in wave.into_iter().zip(shrunk) {
                let Find { test: first, failure: first_failure, .. } = finds[&suspect];
                let short = (first.input().len() <= SHORT)
                    .then(|| (Arc::clone(first), first_failure.clone()));
                for (test, failure) in [(test, failure)].into_iter().chain(short) {
                    let known =
                        catchers.iter().position(|(known, _)| known.input() == test.input());
                    let at = known.unwrap_or_else(|| {
                        catchers
                            .push((Arc::clone(&test), self.caught_by(&test, suspect, &waiting)));
                        catchers.len() - 1
                    });
                    catchers[at].1.insert(suspect, failure);
                    waiting.retain(|other| !catchers[at].1.contains_key(other));
                }
            }
        }
        catchers
    }

    /// Whom else a test catches. One that runs into limits is not run once it has a test.
    fn caught_by(&self, test: &NewTest, own: usize, waiting: &[usize]) -> BTreeMap<usize, Failure> {
        let others = self.finds.par_iter().filter(|(suspect, Find { failure, .. })| {
            **suspect != own && (waiting.contains(suspect) || !failure.hits_a_limit())
        });
        others
            .filter_map(|(suspect, _)| Some((*suspect, self.trials.fails(*suspect, test)?)))
            .collect()
    }

    /// Shrinks a suspect's find, unless that brings the reference into doubt.
    fn smallest(&self, suspect: usize) -> (Arc<NewTest>, Failure) {
        let find = self.finds[&suspect];
        let is_sound = |Find { test, .. }: &Find| {
            self.trials.is_answer_stable(test) && self.trials.dissent(test).is_none()
        };
        let shrunk = self.trials.shrink(suspect, find, self.budget).filter(is_sound);
        let Find { test, failure, .. } = shrunk.unwrap_or_else(|| find.clone());
        (test, failure)
    }

    /// Runs each failure again, and keeps the tests that still catch somebody.
    fn confirm(&self, chosen: Vec<Catcher>) -> Proof {
        let mut proof = Proof::default();
        for (test, failures) in chosen {
            let repeat = |(suspect, failure): (usize, Failure)| {
                (suspect, self.trials.repeat(suspect, &test, &failure), failure)
            };
            let repeats: Vec<_> = failures.into_par_iter().map(repeat).collect();
            let before = proof.catches.len();
            for (suspect, repeated, failure) in repeats {
                let varies = matches!(repeated, Repeated::Differs);
                if !matches!(repeated, Repeated::Passes) {
                    proof.catches.push(Catch { suspect, test: proof.tests.len(), failure, varies });
                } else if !failure.hits_a_limit() && !self.trials.session.interrupt.is_raised() {
                    proof.unconfirmed.push(suspect);
                }
            }
            if proof.catches.len() > before {
                proof.tests.push(test);
            }
        }
        proof
    }

    /// The smallest inputs on which the reference is outvoted, made smaller still.
    fn doubts(&self) -> Vec<(Arc<NewTest>, Dissent)> {
        let mut all: Vec<_> = self.found.doubts.iter().collect();
        all.sort_by_key(|(test, _)| test.input().len());
        let smaller = |(test, dissent): &(Arc<NewTest>, Dissent)| {
            let find = Find { number: 0, test: Arc::clone(test), failure: dissent.failure.clone() };
            let shrunk = self.trials.shrink(dissent.agreeing[0], &find, self.budget);
            let shrunk = shrunk.and_then(|Find { test, .. }| {
                self.trials.dissent(&test).map(|dissent| (test, dissent))
            });
            shrunk.unwrap_or_else(|| (Arc::clone(test), dissent.clone()))
        };
        let mut doubts: Vec<_> = all.into_iter().take(MOST_DOUBTS_SHOWN).map(smaller).collect();
        doubts.dedup_by(|one, other| one.0.input() == other.0.input());
        doubts
    }
}

/// A greedy cover, less any test that the later ones make needless. Each suspect is left with the
/// first test that catches it.
fn fewest(mut catchers: Vec<Catcher>) -> Vec<Catcher> {
    let mut chosen: Vec<Catcher> = Vec::new();
    let is_caught =
        |suspect: &usize, by: &[Catcher]| by.iter().any(|(_, own)| own.contains_key(suspect));
    loop {
        let gain = |(test, failures): &Catcher| {
            (
                failures.keys().filter(|own| !is_caught(own, &chosen)).count(),
                Reverse(test.input().len()),
            )
        };
        let best = (0..catchers.len()).rev().max_by_key(|at| gain(&catchers[*at]));
        let Some(best) = best.filter(|best| gain(&catchers[*best]).0 > 0) else { break };
        chosen.push(catchers.remove(best));
    }
    for at in (0..chosen.len()).rev() {
        let one = chosen.remove(at);
        if !one.1.keys().all(|suspect| is_caught(suspect, &chosen)) {
            chosen.insert(at, one);
        }
    }
    let mut taken = BTreeSet::new();
    chosen
        .iter_mut()
        .for_each(|(_, failures)| failures.retain(|suspect, _| taken.insert(*suspect)));
    chosen
}
