//! Trying new inputs on suspects, round by round, until each is caught or the budget is spent.
//! `stress` is a search with one suspect, and `strengthen` one with many. `generate` surveys the
//! inputs with none.
//!
//! A suspect is caught by the first input of a round that it fails, however the runs overlap. So
//! with a stated count of inputs, the finds do not depend on how many run at once.

mod doubts;
mod found;
mod parents;
mod queue;
mod round;
mod shrink;
mod trials;
mod variety;

use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

pub use self::found::{Candidate, Find, Found, Obstacle, SetAside};
use self::queue::{Draw, Queue};
pub use self::queue::{Order, Origin};
use self::round::{Made, Round, RoundLimits};
pub use self::shrink::ShrinkBudget;
pub use self::trials::{Dissent, Failure, Repeated, Suspect, Trials, Vote};
pub use self::variety::{Cover, Profile};
use crate::engine::Event;
use crate::judge::Judge;
use crate::judge::LimitOverride;
use crate::report::{Code, Finding, Verdict};
use crate::testset::input_source::LARGEST_SMALL;
use crate::testset::maker::NewTest;

/// After so many inputs of which none could be used, or so many doubts, more would not help.
const MOST_FRUITLESS: u64 = 300;
/// A time near the limit proves nothing, so a suspect gets twice as long.
pub const SUSPECT_LIMITS: LimitOverride = LimitOverride { time_factor: 2, ..LimitOverride::NONE };
const MOST_DOUBTS: usize = 50;
/// A survey ends after so many failures of the reference, each of which may take the time limit.
const MOST_FAILURES: u64 = 20;

#[derive(Clone, Copy)]
pub struct Budget {
    pub inputs: Option<u64>,
    pub time: Option<Duration>,
}

pub struct SearchOptions<'a> {
    pub budget: Budget,
    pub order: Order,
    /// Whether a failure of the reference or of a tool ends the search.
    pub stops_at_fault: bool,
    /// For a reference that may be a brute force: the same program, held to the problem's limits.
    /// It answers the large inputs, and those that it cannot answer are left out.
    pub reference_for_large: Option<&'a Judge<'a>>,
}

struct Search<'a> {
    trials: &'a Trials<'a>,
    queue: Queue<'a>,
    stops_at_fault: bool,
    reference_for_large: Option<&'a Judge<'a>>,
    deadline: Option<Instant>,
    found: Found,
    uncaught: Vec<usize>,
}

impl Budget {
    /// Takes the user's flags. With neither, the search takes `usual`.
    pub fn new(inputs: Option<u64>, time: Option<Duration>, usual: Duration) -> Self {
        Self { inputs, time: if inputs.is_none() { time.or(Some(usual)) } else { time } }
    }
}

pub fn search<'a>(trials: &'a Trials<'a>, options: SearchOptions<'a>) -> Found {
    let SearchOptions { budget, order, stops_at_fault, reference_for_large } = options;
    let total = budget.inputs.unwrap_or(0) as usize;
    let is_survey = matches!(order, Order::Surveying(..));
    let doing = if is_survey { "trying inputs" } else { "searching" };
    (trials.session.observer)(Event::Started { doing, total });
    let mut search = Search {
        trials,
        deadline: budget.time.map(|time| Instant::now() + time),
        queue: Queue::new(trials, order),
        stops_at_fault,
        reference_for_large,
        found: Found::default(),
        uncaught: (0..trials.suspects.len()).collect(),
    };
    loop {
        let tried = search.found.tried.inputs + if is_survey { search.found.spoilt() } else { 0 };
        let left = budget.inputs.map_or(usize::MAX, |most| most.saturating_sub(tried) as usize);
        if left == 0 || search.is_over() {
            return search.found;
        }
        let (started, deadline) = (Instant::now(), search.deadline);
        let Some(draws) = search.queue.next_round(left, || trials.is_late(deadline)) else {
            return search.found;
        };
        search.round(draws);
        // With a stated count the rounds take turns, so that the clock decides nothing.
        let cost = if budget.inputs.is_some() { Duration::from_secs(1) } else { started.elapsed() };
        search.queue.charge(cost);
    }
}

impl Search<'_> {
    fn is_over(&self) -> bool {
        let failures = self.found.set_aside.get(&Obstacle::ReferenceFails).map_or(0, |own| own.0);
        (if self.is_survey() { failures >= MOST_FAILURES } else { self.uncaught.is_empty() })
            || self.trials.is_late(self.deadline)
            || self.found.spoilt() > MOST_FRUITLESS * (1 + self.found.tried.inputs)
            || self.found.doubts.len() >= MOST_DOUBTS
            || self.has_met_a_fault()
    }

    fn is_survey(&self) -> bool {
        self.queue.most_planned.is_some()
    }

    fn has_met_a_fault(&self) -> bool {
        self.stops_at_fault && self.found.fault().is_some()
    }

    fn round(&mut self, draws: Vec<Draw>) {
        let Self { trials, deadline, stops_at_fault, reference_for_large, .. } = *self;
        let too_large = self.found.too_large.unwrap_or(usize::MAX);
        let wants_profiles = self.queue.explores;
        let limits = RoundLimits {
            deadline,
            stops_at_fault,
            wants_profiles,
            reference_for_large,
            too_large,
        };
        let round = Round::new(trials, limits, draws);
        if self.is_survey() {
            round.make_all();
            return self.count(round, usize::MAX);
        }
        let mut is_sound: Vec<Option<bool>> = vec![None; round.len()];
        let mut starts: Vec<(usize, usize)> =
            self.uncaught.iter().map(|suspect| (*suspect, 0)).collect();
        let mut last_needed = 0;
        // An input that turns out to prove nothing is dropped, and those who failed it go on.
        while !starts.is_empty() && self.found.doubts.len() < MOST_DOUBTS && !self.has_met_a_fault()
        {
            let mut sound = Vec::new();
            for (suspect, at, find) in round.first_failures(&std::mem::take(&mut starts)) {
                last_needed = last_needed.max(at);
                if find.failure.verdict() == Verdict::JudgeError {
                    self.set_aside(&find, Obstacle::ToolFails, find.failure.message());
                } else if trials.suspects[suspect].vote == Vote::Jury {
                    if self.doubts_jury(suspect, &find) {
                        continue;
                    }
                } else if *is_sound[at]
                    .get_or_insert_with(|| self.is_sound(&find, round.origin(at)))
                {
                    sound.push((suspect, find));
                    continue;
                }
                starts.push((suspect, at + 1));
            }
            self.record(sound);
        }
        if self.trials.session.interrupt.is_raised() {
            return;
        }
        // Only some threads get to the inputs after the last find, so those do not count.
        let is_cut_short = self.uncaught.is_empty() || self.has_met_a_fault();
        self.count(round, if is_cut_short { last_needed + 1 } else { usize::MAX });
    }

    /// Adds the first `most` inputs of a round to what has been tried or set aside.
    fn count(&mut self, round: Round<'_>, most: usize) {
        let (made, pass) = round.finish();
        self.found.pass = self.found.pass.take().or(pass);
        for (origin, made) in made.into_iter().take(most).flatten() {
            match made {
                Made::Test(test, profile) => {
                    self.found.tried.add(&test);
                    profile.into_iter().for_each(|profile| self.learn(&origin, &test, profile));
                    self.trials.session.pass_over(1);
                }
                Made::TooLarge(size) => {
                    self.found.too_large = Some(self.found.too_large.unwrap_or(size).min(size));
                }
                Made::SetAside(aside) => {
                    if let Some(path) = origin.path().filter(|_| aside.failure.is_some()) {
                        self.queue.parents.paths[path[0] as usize] = None;
                    }
                    self.found.set_aside(*aside);
                }
            }
            if self.has_met_a_fault() {
                return;
            }
        }
    }

    fn learn(&mut self, origin: &Origin, test: &NewTest, profile: Profile) {
        let input = test.input();
        self.queue.parents.consider(input, origin.path(), &profile);
        if self.is_survey() {
            self.found.candidates.push(Candidate {
                origin: origin.clone(),
                small_input: (input.len() <= LARGEST_SMALL).then(|| input.to_owned()),
                bytes: input.len(),
                time: test.time,
                profile,
            });
        }
    }

    /// True if a failure on this test is the fault of the program that fails.
    fn is_sound(&mut self, find: &Find, origin: &Origin) -> bool {
        if !self.trials.is_answer_stable(&find.test) {
            let why = "the reference gave another answer when it was run again";
            self.set_aside(find, Obstacle::ReferenceFails, why.to_owned());
            return false;
        }
        if let Some(dissent) = self.trials.dissent(&find.test) {
            self.found.doubts.push((Arc::clone(&find.test), dissent));
            return false;
        }
        if self.queue.explores {
            // Others like it may catch more.
            self.queue.parents.add(None, find.test.input());
            origin.path().into_iter().for_each(|path| self.queue.parents.follow(path));
        }
        true
    }

    /// Notes that an accepted solution differs from the reference, and runs it no more. Returns
    /// false if the failure does not come again.
    fn doubts_jury(&mut self, suspect: usize, Find { test, failure, .. }: &Find) -> bool {
        let jury = self.trials.suspects.iter().filter(|own| own.vote == Vote::Jury).count();
        let alone = || {
            let again = self.trials.fails(suspect, test).map(|_| (suspect, failure.clone()));
            Dissent::of(Vec::from_iter(again), jury).map(|own| Dissent { is_of_jury: true, ..own })
        };
        let is_own = |dissent: &Dissent| dissent.agreeing.contains(&suspect);
        let Some(dissent) = self.trials.dissent(test).filter(is_own).or_else(alone) else {
            if !failure.hits_a_limit() && !self.trials.session.interrupt.is_raised() {
                self.found.varying.insert(suspect);
            }
            return false;
        };
        self.uncaught.retain(|other| *other != suspect);
        self.found.doubts.push((Arc::clone(test), dissent));
        true
    }

    fn set_aside(&mut self, find: &Find, obstacle: Obstacle, why: String) {
        if !self.trials.session.interrupt.is_raised() {
            let (why, input) =
                (Finding::error(Code::ToolFailed, why), find.test.input().to_owned());
            self.found.set_aside(SetAside {
                obstacle,
                why,
                number: find.number,
                input,
                failure: None,
            });
        }
    }

    fn record(&mut self, finds: Vec<(usize, Find)>) {
        let Self { trials, .. } = *self;
        // A failure by a limit is slow to repeat, so that is left to the caller.
        let varies = |(suspect, Find { test, failure, .. }): &(usize, Find)| {
            !failure.hits_a_limit()
                && matches!(trials.repeat(*suspect, test, failure), Repeated::Passes)
        };
        let varies: Vec<bool> =
            trials.session.in_parallel(|| finds.par_iter().map(varies).collect());
        for ((suspect, find), varies) in finds.into_iter().zip(varies) {
            self.uncaught.retain(|other| *other != suspect);
            self.found.finds.insert(suspect, find);
            if varies && !trials.session.interrupt.is_raised() {
                self.found.varying.insert(suspect);
            }
        }
    }
}
