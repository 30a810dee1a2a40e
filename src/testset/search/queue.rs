//! The order in which a search tries its inputs, one round after another.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use rayon::prelude::*;

use super::parents::Parents;
use super::trials::Trials;
use crate::report::Finding;
use crate::spec::Trait;
use crate::testset::input_source::LARGEST_SMALL;

/// Rounds grow, since most suspects that are caught at all are caught early.
const FIRST_ROUND: usize = 8;
pub const LONGEST_ROUND: usize = 128;
const LARGE_ROUND: usize = 4;
const MOST_WAITING: usize = 24;
/// After so many draws with no new input, there is taken to be none.
const MOST_IDLE_DRAWS: u64 = 3000;
/// A survey varies the default plans until their inputs come to this.
const MOST_PLANNED_BYTES: usize = 192 << 20;

pub enum Order {
    /// The source's inputs are tried as they come, so that a seed replays a find.
    AsDrawn,
    /// Each input is tried once. These stored inputs are varied, and so is any that shows something
    /// new. Large inputs have rounds of their own, which get half of the time.
    Exploring(Vec<Vec<u8>>),
    /// The same with no suspects, to choose tests from. The default plans come first, for about so
    /// many draws, and then only small inputs.
    Surveying(Vec<Vec<u8>>, u64),
}

/// Where an input came from.
#[derive(Clone, PartialEq)]
pub enum Origin {
    Drawn,
    /// With the kind of answer that the input had before, if that is known.
    Varied(Option<Trait>),
    /// From a default plan, with the path that makes it again.
    Planned(Vec<u64>),
}

/// One input to try, or why it could not be made.
pub struct Draw {
    /// Its number in the source, or that of the last input drawn if it came from elsewhere.
    pub number: u64,
    pub origin: Origin,
    pub input: Result<Vec<u8>, Finding>,
}

pub struct Queue<'a> {
    trials: &'a Trials<'a>,
    pub explores: bool,
    /// Set for a survey.
    pub most_planned: Option<u64>,
    pub parents: Parents,
    seen: HashSet<blake3::Hash>,
    small: VecDeque<Draw>,
    large: VecDeque<Draw>,
    drawn: u64,
    /// The draws from default plans so far, and their bytes.
    planned: (u64, usize),
    idle_draws: u64,
    round_length: usize,
    is_large_round: bool,
    /// How much more the rounds of small inputs have cost than those of large ones, in seconds.
    owed_to_large: f64,
}

impl Origin {
    pub fn path(&self) -> Option<&[u64]> {
        if let Self::Planned(path) = self { Some(path) } else { None }
    }
}

impl<'a> Queue<'a> {
    pub fn new(trials: &'a Trials<'a>, order: Order) -> Self {
        let (explores, stored, most_planned) = match order {
            Order::AsDrawn => (false, Vec::new(), None),
            Order::Exploring(stored) => (true, stored, None),
            Order::Surveying(stored, most) => (true, stored, Some(most)),
        };
        let mut parents = Parents::default();
        stored.iter().for_each(|input| parents.add(None, input));
        if let Some(spec) = trials.source.spec_to_make_from().filter(|_| explores) {
            parents.paths =
                (0..spec.default_plans().len() as u64).map(|at| Some(vec![at])).collect();
        }
        Self {
            trials,
            explores,
            most_planned,
            parents,
            seen: stored.iter().map(|input| blake3::hash(input)).collect(),
            small: VecDeque::new(),
            large: VecDeque::new(),
            drawn: 0,
            planned: (0, 0),
            idle_draws: 0,
            round_length: FIRST_ROUND,
            is_large_round: false,
            owed_to_large: 0.0,
        }
    }

    /// Returns at most `most` inputs for the next round, or `None` if no new input is left.
    pub fn next_round(
        &mut self,
        most: usize,
        is_late: impl Fn() -> bool + Sync,
    ) -> Option<Vec<Draw>> {
        let has_no_small = self.small.is_empty() && self.idle_draws >= MOST_IDLE_DRAWS;
        let is_first_turn = self.planned.0 < self.parents.paths.len() as u64;
        let (may_plan, is_due) = match self.most_planned {
            Some(most) => (self.planned.0 < most && self.planned.1 < MOST_PLANNED_BYTES, true),
            None => (!has_no_small && self.large.len() < LARGE_ROUND, self.owed_to_large > 0.0),
        };
        if (is_first_turn || may_plan) && (is_due || has_no_small) {
            let planned = self.draw_planned(most.min(LARGE_ROUND));
            if !planned.is_empty() || self.most_planned.is_some() || is_first_turn {
                self.is_large_round = true;
                return Some(planned);
            }
        }
        self.is_large_round = !self.large.is_empty() && (has_no_small || is_due);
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

    /// Draws from the next default plans: each as it is at first, and then varied.
    fn draw_planned(&mut self, count: usize) -> Vec<Draw> {
        let Trials { session, source, .. } = *self.trials;
        let (heads, turns) = (&self.parents.paths, self.planned.0..self.planned.0 + count as u64);
        self.planned.0 = turns.end;
        let make = |turn: u64| {
            let mut path = heads.get((turn as usize).checked_rem(heads.len())?)?.clone()?;
            path.extend((turn >= heads.len() as u64).then_some(turn));
            let made = source.spec_to_make_from()?.draw_default(source.seed, &path);
            Some((path, made.map(|made| made.input)))
        };
        let made: Vec<_> = session.in_parallel(|| turns.into_par_iter().filter_map(make).collect());
        let mut draws = Vec::new();
        for (path, input) in made {
            match input {
                Ok(input) if self.seen.insert(blake3::hash(&input)) => {
                    self.planned.1 += input.len();
                    let (number, origin) = (self.drawn, Origin::Planned(path));
                    draws.push(Draw { number, origin, input: Ok(input) });
                }
                Ok(_) => {}
                Err(_) => self.parents.paths[path[0] as usize] = None,
            }
        }
        draws
    }

    /// Makes `count` inputs and varies as many, unless that many are waiting already.
    fn draw(&mut self, count: usize, is_late: impl Fn() -> bool + Sync) {
        if self.small.len() >= count {
            return;
        }
        let Trials { session, source, .. } = *self.trials;
        let numbers = self.drawn..self.drawn + count as u64;
        self.drawn = numbers.end;
        let make_and_vary = |number: u64| {
            if is_late() || (self.most_planned.is_some() && source.may_be_large(number)) {
                return None;
            }
            let varied = self
                .parents
                .small(number)
                .and_then(|(kind, parent)| Some((kind, source.vary(parent, number)?)));
            Some((number, source.make(number), varied))
        };
        let made: Vec<_> =
            session.in_parallel(|| numbers.into_par_iter().filter_map(make_and_vary).collect());
        for (number, input, varied) in made {
            self.idle_draws += 1;
            self.push(Draw { number, origin: Origin::Drawn, input });
            if let Some((kind, varied)) = varied {
                self.push(Draw { number, origin: Origin::Varied(kind), input: Ok(varied) });
            }
        }
    }

    fn push(&mut self, draw: Draw) {
        let is_large = match &draw.input {
            Ok(input) if self.explores => {
                let is_large = input.len() > LARGEST_SMALL;
                let is_full = self.most_planned.is_some() || self.large.len() >= MOST_WAITING;
                if (is_large && is_full) || !self.seen.insert(blake3::hash(input)) {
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
