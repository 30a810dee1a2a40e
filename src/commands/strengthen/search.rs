//! Trying inputs on the suspects, round by round, until each is caught or the budget is spent.
//!
//! A suspect is caught by the first input of a round that it fails, however the runs overlap. So
//! with a stated count of inputs, the finds do not depend on how many run at once.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::trial::{Dissent, Failure, Obstacle, Repeated, SetAside, Test, Trials};
use crate::engine::Event;
use crate::report::Verdict;
use crate::text::text_file::read_bounded;
use crate::units::limits::ByteSize;

/// Rounds grow, since most suspects that are caught at all are caught early.
const FIRST_ROUND: usize = 8;
const LONGEST_ROUND: usize = 128;
/// Larger inputs wait for rounds of their own, which get half of the time.
const LARGEST_SMALL: usize = 2048;
const LARGE_ROUND: usize = 4;
const MOST_WAITING: usize = 24;
/// After so many draws with no new input, there is taken to be none.
const MOST_IDLE_DRAWS: u64 = 3000;
/// After so many inputs of which none could be used, or so many doubts, more would not help.
const MOST_FRUITLESS: u64 = 300;
const MOST_DOUBTS: usize = 50;

#[derive(Clone, Copy)]
pub struct Budget {
    pub inputs: Option<u64>,
    pub time: Option<Duration>,
}

#[derive(Default)]
pub struct Found {
    pub inputs: u64,
    pub largest_input: usize,
    /// By suspect.
    pub finds: BTreeMap<usize, (Arc<Test>, Failure)>,
    pub varying: Vec<usize>,
    pub doubts: Vec<(Arc<Test>, Dissent)>,
    /// How many inputs each obstacle has spoilt, and the smallest of them.
    pub set_aside: BTreeMap<Obstacle, (u64, SetAside)>,
}

struct Search<'a> {
    trials: &'a Trials<'a>,
    deadline: Option<Instant>,
    found: Found,
    at_large: Vec<usize>,
    seen: HashSet<blake3::Hash>,
    small: VecDeque<Vec<u8>>,
    large: VecDeque<Vec<u8>>,
    /// The inputs that are worth varying: small tests, and those that caught something.
    promising: Vec<Vec<u8>>,
    drawn: u64,
    idle_draws: u64,
}

pub fn search(trials: &Trials<'_>, budget: Budget) -> Found {
    let total = budget.inputs.unwrap_or(0) as usize;
    (trials.session.observer)(Event::Started { doing: "searching", total });
    let mut search = Search::new(trials, budget);
    let mut spent = [Duration::ZERO; 2];
    let mut length = FIRST_ROUND;
    loop {
        let left = budget.inputs.map_or(usize::MAX, |most| (most - search.found.inputs) as usize);
        if left == 0 || search.is_over() {
            return search.found;
        }
        let has_no_small = search.small.is_empty() && search.idle_draws >= MOST_IDLE_DRAWS;
        let is_large = !search.large.is_empty() && (has_no_small || spent[1] < spent[0]);
        if has_no_small && !is_large {
            return search.found;
        }
        let started = Instant::now();
        let (queue, most) = if is_large {
            (&mut search.large, LARGE_ROUND)
        } else {
            search.draw(length);
            let most = length;
            length = LONGEST_ROUND.min(2 * length);
            (&mut search.small, most)
        };
        let inputs = queue.drain(..most.min(left).min(queue.len())).collect();
        search.round(inputs);
        // With a stated count the rounds take turns, so that the clock decides nothing.
        let cost = if budget.inputs.is_some() { Duration::from_secs(1) } else { started.elapsed() };
        spent[usize::from(is_large)] += cost;
    }
}

impl<'a> Search<'a> {
    fn new(trials: &'a Trials<'a>, budget: Budget) -> Self {
        let tests = trials.source.problem.tests.iter().filter(|test| test.is_selected);
        let small =
            tests.filter_map(|test| read_bounded(&test.input, ByteSize(LARGEST_SMALL as u64)).ok());
        let promising: Vec<Vec<u8>> = small.collect();
        let mut search = Self {
            trials,
            deadline: budget.time.map(|time| Instant::now() + time),
            found: Found::default(),
            at_large: (0..trials.suspects.all.len()).collect(),
            seen: promising.iter().map(|input| blake3::hash(input)).collect(),
            small: VecDeque::new(),
            large: VecDeque::new(),
            promising,
            drawn: 0,
            idle_draws: 0,
        };
        if !search.at_large.is_empty() {
            trials.source.opening().into_iter().for_each(|input| search.queue(input));
        }
        search
    }

    fn is_over(&self) -> bool {
        let spoilt: u64 = self.found.set_aside.values().map(|(count, _)| count).sum();
        self.at_large.is_empty()
            || self.is_late()
            || spoilt > MOST_FRUITLESS * (1 + self.found.inputs)
            || self.found.doubts.len() >= MOST_DOUBTS
    }

    fn is_late(&self) -> bool {
        self.trials.session.interrupt.is_raised()
            || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// Makes `count` inputs and varies half as many, unless that many are waiting already.
    fn draw(&mut self, count: usize) {
        if self.small.len() >= count {
            return;
        }
        let source = self.trials.source;
        let numbers = self.drawn..self.drawn + count as u64;
        self.drawn = numbers.end;
        let both = |number: u64| {
            let model =
                (number as usize / 2).checked_rem(self.promising.len()).filter(|_| number % 2 == 1);
            let varied = model.and_then(|at| source.vary(&self.promising[at], number));
            (!self.is_late()).then(|| (source.make(number), varied))
        };
        let made: Vec<_> =
            self.trials.session.in_parallel(|| numbers.into_par_iter().filter_map(both).collect());
        for (made, varied) in made {
            self.idle_draws += 1;
            match made {
                Ok(input) => self.queue(input),
                Err(fault) => self.set_aside(SetAside {
                    obstacle: Obstacle::ToolFails,
                    why: fault.sentence(),
                    input: Vec::new(),
                }),
            }
            varied.into_iter().for_each(|input| self.queue(input));
        }
    }

    fn queue(&mut self, input: Vec<u8>) {
        let is_small = input.len() <= LARGEST_SMALL;
        if (is_small || self.large.len() < MOST_WAITING) && self.seen.insert(blake3::hash(&input)) {
            self.idle_draws = 0;
            if is_small { &mut self.small } else { &mut self.large }.push_back(input);
        }
    }

    fn set_aside(&mut self, new: SetAside) {
        let (count, smallest) =
            self.found.set_aside.entry(new.obstacle).or_insert((0, new.clone()));
        *count += 1;
        if new.input.len() < smallest.input.len() {
            *smallest = new;
        }
    }

    fn round(&mut self, inputs: Vec<Vec<u8>>) {
        let Self { trials, .. } = *self;
        let prepare = |input: &Vec<u8>| (!self.is_late()).then(|| trials.prepare(input));
        let prepared: Vec<_> =
            trials.session.in_parallel(|| inputs.par_iter().filter_map(prepare).collect());
        let mut tests = Vec::new();
        for one in prepared {
            match one {
                Ok(test) => tests.push(Arc::new(test)),
                Err(_) if trials.session.interrupt.is_raised() => return,
                Err(aside) => self.set_aside(aside),
            }
        }
        // An input that turns out to prove nothing is dropped, and those who failed it go on.
        let mut is_sound: Vec<Option<bool>> = vec![None; tests.len()];
        let mut starts: Vec<(usize, usize)> =
            self.at_large.iter().map(|suspect| (*suspect, 0)).collect();
        while !starts.is_empty() && self.found.doubts.len() < MOST_DOUBTS {
            let failures = self.first_failures(&std::mem::take(&mut starts), &tests);
            let mut sound = Vec::new();
            for (suspect, at, failure) in failures {
                if failure.verdict == Verdict::JudgeError {
                    let input = tests[at].input().to_owned();
                    self.set_aside(SetAside {
                        obstacle: Obstacle::ToolFails,
                        why: failure.message,
                        input,
                    });
                } else if *is_sound[at].get_or_insert_with(|| self.is_sound(&tests[at])) {
                    sound.push((suspect, Arc::clone(&tests[at]), failure));
                    continue;
                }
                starts.push((suspect, at + 1));
            }
            self.record(sound);
        }
        // A round that was cut short has not tried its inputs on every suspect.
        if !self.is_late() || self.found.inputs == 0 && !self.found.finds.is_empty() {
            self.found.inputs += tests.len() as u64;
            let sizes = tests.iter().map(|test| test.input().len());
            self.found.largest_input = sizes.fold(self.found.largest_input, usize::max);
        }
        trials.session.pass_over(tests.len());
    }

    /// For each suspect that has one, the first test from its start on that it fails.
    fn first_failures(
        &self,
        starts: &[(usize, usize)],
        tests: &[Arc<Test>],
    ) -> Vec<(usize, usize, Failure)> {
        let ends: Vec<AtomicUsize> = starts.iter().map(|_| AtomicUsize::new(tests.len())).collect();
        let jobs: Vec<(usize, usize)> = (starts.iter().enumerate())
            .flat_map(|(row, (_, start))| (*start..tests.len()).map(move |at| (row, at)))
            .collect();
        let run = |&(row, at): &(usize, usize)| {
            if at > ends[row].load(Ordering::Relaxed) || self.is_late() {
                return None;
            }
            let failure = self.trials.run(starts[row].0, &tests[at])?;
            ends[row].fetch_min(at, Ordering::Relaxed);
            Some((starts[row].0, at, failure))
        };
        // Each core stays with one program for long, and so with one sandbox.
        let mut failures: Vec<_> = self
            .trials
            .session
            .in_parallel(|| jobs.par_iter().with_max_len(LONGEST_ROUND).filter_map(run).collect());
        failures.dedup_by_key(|(suspect, ..)| *suspect);
        failures
    }

    /// Whether a failure on this test is the fault of the program that fails.
    fn is_sound(&mut self, test: &Arc<Test>) -> bool {
        if !self.trials.is_answer_stable(test) {
            let why = "the reference gave another answer when it was run again".to_owned();
            self.set_aside(SetAside {
                obstacle: Obstacle::ReferenceFails,
                why,
                input: test.input().to_owned(),
            });
            return false;
        }
        if let Some(dissent) = self.trials.dissent(test) {
            self.found.doubts.push((Arc::clone(test), dissent));
            return false;
        }
        if test.input().len() <= LARGEST_SMALL {
            self.promising.push(test.input().to_owned());
        }
        true
    }

    fn record(&mut self, finds: Vec<(usize, Arc<Test>, Failure)>) {
        let Self { trials, .. } = *self;
        // A failure by a limit is slow to repeat, so that is left to the proof.
        let is_chance = |(suspect, test, failure): &(usize, Arc<Test>, Failure)| {
            !failure.hits_a_limit()
                && matches!(trials.repeat(*suspect, test, failure), Repeated::Passes)
        };
        let chances: Vec<bool> =
            trials.session.in_parallel(|| finds.par_iter().map(is_chance).collect());
        for ((suspect, test, failure), is_chance) in finds.into_iter().zip(chances) {
            self.at_large.retain(|other| *other != suspect);
            if !is_chance {
                self.found.finds.insert(suspect, (test, failure));
            } else if !trials.session.interrupt.is_raised() {
                self.found.varying.push(suspect);
            }
        }
    }
}
