//! One round of a search: some inputs, each made into a test when a suspect first needs it.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use rayon::prelude::*;

use super::found::{Find, Obstacle, SetAside};
use super::queue::{Draw, LONGEST_ROUND, Origin};
use super::trials::{Failure, Trials};
use super::variety::Profile;
use crate::judge::{Judge, NoAnswer, Outcome};
use crate::report::{Code, Finding, Verdict};
use crate::testset::maker::{NewTest, TestMaker, Unusable};

/// What a round takes over from its search.
pub struct RoundLimits<'a> {
    pub deadline: Option<Instant>,
    pub stops_at_fault: bool,
    pub wants_profiles: bool,
    pub reference_for_large: Option<&'a Judge<'a>>,
    /// The size of the smallest input that was too much for the reference.
    pub too_large: usize,
}

pub struct Round<'a> {
    trials: &'a Trials<'a>,
    limits: RoundLimits<'a>,
    slots: Vec<Slot>,
    /// No input after this position is needed, since the search stops there.
    end: AtomicUsize,
    too_large: AtomicUsize,
    pass: OnceLock<Outcome>,
}

struct Slot {
    draw: Draw,
    made: OnceLock<Made>,
    /// Whether the time ran out before some suspect was run on it.
    was_missed: AtomicBool,
}

/// What became of an input.
pub enum Made {
    Test(Arc<NewTest>, Option<Profile>),
    /// It has this many bytes, which is too much for the reference.
    TooLarge(usize),
    SetAside(Box<SetAside>),
}

impl<'a> Round<'a> {
    pub fn new(trials: &'a Trials<'a>, limits: RoundLimits<'a>, draws: Vec<Draw>) -> Self {
        let slot = |draw| Slot { draw, made: OnceLock::new(), was_missed: AtomicBool::new(false) };
        Self {
            trials,
            slots: draws.into_iter().map(slot).collect(),
            end: AtomicUsize::new(usize::MAX),
            too_large: AtomicUsize::new(limits.too_large),
            pass: OnceLock::new(),
            limits,
        }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Takes suspects, each with the position to start at. Finds the first test that each fails.
    pub fn first_failures(&self, starts: &[(usize, usize)]) -> Vec<(usize, usize, Find)> {
        // The first suspect goes ahead alone, so that the tests are made on all cores.
        let (first, others) = starts.split_at(starts.len().min(1));
        let mut failures = self.run(first, 1);
        // Each core stays with one program for long, and so with one sandbox.
        failures.extend(self.run(others, LONGEST_ROUND));
        failures
    }

    /// Makes every test, with no suspect to ask for it.
    pub fn make_all(&self) {
        let make = |slot: &Slot| {
            if !self.trials.is_late(self.limits.deadline) {
                slot.made.get_or_init(|| self.make(&slot.draw));
            }
        };
        self.trials.session.in_parallel(|| self.slots.par_iter().with_max_len(1).for_each(make));
    }

    pub fn origin(&self, at: usize) -> &Origin {
        &self.slots[at].draw.origin
    }

    /// Returns what became of each input, or `None` if it was not tried in full; and a passed run.
    pub fn finish(self) -> (Vec<Option<(Origin, Made)>>, Option<Outcome>) {
        let made = |Slot { draw, made, was_missed }: Slot| {
            Some((draw.origin, made.into_inner().filter(|_| !was_missed.into_inner())?))
        };
        (self.slots.into_iter().map(made).collect(), self.pass.into_inner())
    }

    fn run(&self, starts: &[(usize, usize)], longest_batch: usize) -> Vec<(usize, usize, Find)> {
        let ends: Vec<AtomicUsize> = starts.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
        let jobs: Vec<(usize, usize)> = (starts.iter().enumerate())
            .flat_map(|(row, (_, start))| (*start..self.len()).map(move |at| (row, at)))
            .collect();
        let run = |&(row, at): &(usize, usize)| {
            if at > ends[row].load(Ordering::Relaxed) || at > self.end.load(Ordering::Relaxed) {
                return None;
            }
            let find = self.try_on(starts[row].0, at)?;
            ends[row].fetch_min(at, Ordering::Relaxed);
            Some((starts[row].0, at, find))
        };
        let mut failures: Vec<_> = self
            .trials
            .session
            .in_parallel(|| jobs.par_iter().with_max_len(longest_batch).filter_map(run).collect());
        failures.dedup_by_key(|(suspect, ..)| *suspect);
        failures.retain(|(_, at, _)| *at <= self.end.load(Ordering::Relaxed));
        failures
    }

    fn try_on(&self, suspect: usize, at: usize) -> Option<Find> {
        let slot = &self.slots[at];
        if self.trials.is_late(self.limits.deadline) {
            slot.was_missed.store(true, Ordering::Relaxed);
            return None;
        }
        match slot.made.get_or_init(|| self.make(&slot.draw)) {
            Made::Test(test, _) => match self.trials.run(suspect, test) {
                Ok(outcome) => _ = self.pass.set(outcome),
                Err(failure) => {
                    return Some(Find {
                        number: slot.draw.number,
                        test: Arc::clone(test),
                        failure,
                    });
                }
            },
            Made::SetAside(aside)
                if self.limits.stops_at_fault && aside.obstacle != Obstacle::Invalid =>
            {
                self.end.fetch_min(at, Ordering::Relaxed);
            }
            Made::SetAside(_) | Made::TooLarge(_) => {}
        }
        None
    }

    fn make(&self, Draw { number, input, origin }: &Draw) -> Made {
        let input = match input {
            Ok(input) => input,
            Err(fault) => return set_aside(*number, &[], Unusable::Tool(fault.clone())),
        };
        let Trials { source, maker, rules, .. } = self.trials;
        let for_large =
            if source.may_be_large(*number) { self.limits.reference_for_large } else { None };
        let too_large = self.too_large.load(Ordering::Relaxed);
        // Each further time-out would cost as much as a thousand small inputs.
        if for_large.is_some() && input.len() > too_large / 2 {
            return Made::TooLarge(too_large);
        }
        let maker = TestMaker { reference: for_large.or(maker.reference), ..*maker };
        match maker.make(input.clone(), rules) {
            Ok(test) => {
                let spec = source.spec.as_ref().filter(|_| self.limits.wants_profiles);
                let before = if let Origin::Varied(kind) = origin { *kind } else { None };
                let profile = spec.map(|spec| Profile::of(spec, &source.constants, &test, before));
                Made::Test(Arc::new(test), profile)
            }
            Err(Unusable::ReferenceFailed(run))
                if for_large.is_some()
                    && matches!(
                        run.outcome.verdict(),
                        Verdict::TimeLimit | Verdict::MemoryLimit
                    ) =>
            {
                self.too_large.fetch_min(input.len(), Ordering::Relaxed);
                Made::TooLarge(input.len())
            }
            Err(unusable) => set_aside(*number, input, unusable),
        }
    }
}

fn set_aside(number: u64, input: &[u8], unusable: Unusable) -> Made {
    let (obstacle, why, failure) = match unusable {
        Unusable::Invalid(why) => (Obstacle::Invalid, why, None),
        Unusable::Tool(why) => (Obstacle::ToolFails, why, None),
        Unusable::ReferenceFailed(run) => {
            let why = Finding::error(Code::ToolFailed, NoAnswer::describe(&run));
            (Obstacle::ReferenceFails, why, Some(Failure::from(*run)))
        }
    };
    Made::SetAside(Box::new(SetAside { obstacle, why, number, input: input.to_owned(), failure }))
}
