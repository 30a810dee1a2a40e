//! The order in which a search tries its inputs, one round after another.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use rayon::prelude::*;

use super::trials::Trials;
use crate::report::Finding;

/// Rounds grow, since most suspects that are caught at all are caught early.
const FIRST_ROUND: usize = 8;
pub const LONGEST_ROUND: usize = 128;
/// Larger inputs wait for rounds of their own, which get half of the time.
pub const LARGEST_SMALL: usize = 2048;
const LARGE_ROUND: usize = 4;
const MOST_WAITING: usize = 24;
/// After so many draws with no new input, there is taken to be none.
const MOST_IDLE_DRAWS: u64 = 3000;

pub enum Order {
    /// The source's inputs are tried as they come, so that a seed replays a find.
    AsDrawn,
    /// Each input is tried once. These stored inputs are varied, and so is any that catches a program.
    Exploring(Vec<Vec<u8>>),
}

/// One input to try, or why it could not be made.
pub struct Draw {
    /// Its number in the source, or that of the last input drawn if it came from elsewhere.
    pub number: u64,
    pub input: Result<Vec<u8>, Finding>,
}

pub struct Queue<'a> {
    trials: &'a Trials<'a>,
    explores: bool,
    seen: HashSet<blake3::Hash>,
    small: VecDeque<Draw>,
    large: VecDeque<Draw>,
    to_vary: Vec<Vec<u8>>,
    drawn: u64,
    idle_draws: u64,
    round_length: usize,
    is_large_round: bool,
    /// How much more the rounds of small inputs have cost than those of large ones, in seconds.
    owed_to_large: f64,
}

impl<'a> Queue<'a> {
    pub fn new(trials: &'a Trials<'a>, order: Order) -> Self {
        let (explores, to_vary) = match order {
            Order::AsDrawn => (false, Vec::new()),
            Order::Exploring(stored) => (true, stored),
        };
        let mut queue = Self {
            trials,
            explores,
            seen: to_vary.iter().map(|input| blake3::hash(input)).collect(),
            small: VecDeque::new(),
            large: VecDeque::new(),
            to_vary,
            drawn: 0,
            idle_draws: 0,
            round_length: FIRST_ROUND,
            is_large_round: false,
            owed_to_large: 0.0,
        };
        if explores && !trials.suspects.is_empty() {
            for input in trials.source.default_tests() {
                queue.push(Draw { number: 0, input: Ok(input) });
            }
        }
        queue
    }

    /// Returns at most `most` inputs for the next round, or `None` if no new input is left.
    pub fn next_round(
        &mut self,
        most: usize,
        is_late: impl Fn() -> bool + Sync,
    ) -> Option<Vec<Draw>> {
        let has_no_small = self.small.is_empty() && self.idle_draws >= MOST_IDLE_DRAWS;
        self.is_large_round = !self.large.is_empty() && (has_no_small || self.owed_to_large > 0.0);
        let (waiting, length) = if self.is_large_round {
            (&mut self.large, LARGE_ROUND)
        } else if has_no_small {
            return None;
        } else {
            let length = self.round_length;
            self.round_length = LONGEST_ROUND.min(2 * length);
            self.draw(if self.explores { length } else { length.min(most) }, is_late);
            (&mut self.small, length)
        };
        Some(waiting.drain(..length.min(most).min(waiting.len())).collect())
    }

    /// Notes what the last round cost.
    pub fn charge(&mut self, cost: Duration) {
        let sign = if self.is_large_round { -1.0 } else { 1.0 };
        self.owed_to_large += sign * cost.as_secs_f64();
    }

    /// Notes that an input has caught a program, so that others like it may too.
    pub fn favour(&mut self, input: &[u8]) {
        if self.explores && input.len() <= LARGEST_SMALL {
            self.to_vary.push(input.to_owned());
        }
    }

    /// Makes `count` inputs and varies half as many, unless that many are waiting already.
    fn draw(&mut self, count: usize, is_late: impl Fn() -> bool + Sync) {
        if self.small.len() >= count {
            return;
        }
        let Trials { session, source, .. } = *self.trials;
        let numbers = self.drawn..self.drawn + count as u64;
        self.drawn = numbers.end;
        let make_and_vary = |number: u64| {
            if is_late() {
                return None;
            }
            let varied = match (number as usize / 2).checked_rem(self.to_vary.len()) {
                Some(model) if number % 2 == 1 => source.vary(&self.to_vary[model], number),
                _ => None,
            };
            Some((number, source.make(number), varied))
        };
        let made: Vec<_> =
            session.in_parallel(|| numbers.into_par_iter().filter_map(make_and_vary).collect());
        for (number, input, varied) in made {
            self.idle_draws += 1;
            self.push(Draw { number, input });
            if let Some(varied) = varied {
                self.push(Draw { number, input: Ok(varied) });
            }
        }
    }

    fn push(&mut self, draw: Draw) {
        let is_large = match &draw.input {
            Ok(input) if self.explores => {
                let is_large = input.len() > LARGEST_SMALL;
                let is_full = is_large && self.large.len() >= MOST_WAITING;
                if is_full || !self.seen.insert(blake3::hash(input)) {
                    return;
                }
                is_large
            }
            _ => false,
        };
        self.idle_draws = 0;
        if is_large { &mut self.large } else { &mut self.small }.push_back(draw);
    }
}
