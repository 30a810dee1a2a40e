//! What a search has found, and how much it has tried.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::queue::Origin;
use super::trials::{Dissent, Failure};
use super::variety::Profile;
use crate::judge::Outcome;
use crate::report::Finding;
use crate::spec::Reached;
use crate::testset::maker::NewTest;

#[derive(Default)]
pub struct Found {
    pub tried: Coverage,
    /// By suspect.
    pub finds: BTreeMap<usize, Find>,
    /// The suspects among the finds that passed the same input when they were run again.
    pub varying: BTreeSet<usize>,
    /// The inputs on which the jury differs, or most suspects outvote the reference.
    pub doubts: Vec<(Arc<NewTest>, Dissent)>,
    /// How many inputs each obstacle has spoilt, and the smallest of them.
    pub set_aside: BTreeMap<Obstacle, (u64, SetAside)>,
    /// The size of the smallest input that was too much for a reference that may be slow.
    pub too_large: Option<usize>,
    /// Some run that a suspect passed.
    pub pass: Option<Outcome>,
    /// The tests of a survey.
    pub candidates: Vec<Candidate>,
}

/// A test that may be kept. A large input is not held, since its origin makes it again.
pub struct Candidate {
    pub origin: Origin,
    pub small_input: Option<Vec<u8>>,
    pub bytes: usize,
    pub time: Duration,
    pub profile: Profile,
}

/// The inputs that were tried on every suspect.
#[derive(Default)]
pub struct Coverage {
    pub inputs: u64,
    pub most_bytes: usize,
    pub reached: Reached,
    distinct: HashSet<blake3::Hash>,
}

/// A test that a suspect fails.
#[derive(Clone)]
pub struct Find {
    /// The input's number in the source.
    pub number: u64,
    pub test: Arc<NewTest>,
    pub failure: Failure,
}

/// Why an input proves nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    Invalid,
    ReferenceFails,
    /// A generator, a validator or the checker failed.
    ToolFails,
}

#[derive(Clone)]
pub struct SetAside {
    pub obstacle: Obstacle,
    pub why: Finding,
    pub number: u64,
    /// It is empty if no input could be made.
    pub input: Vec<u8>,
    /// The reference's run, if that is what failed.
    pub failure: Option<Failure>,
}

impl Found {
    pub(super) fn set_aside(&mut self, new: SetAside) {
        let (count, smallest) = self.set_aside.entry(new.obstacle).or_insert((0, new.clone()));
        *count += 1;
        if new.input.len() < smallest.input.len() {
            *smallest = new;
        }
    }

    pub fn spoilt(&self) -> u64 {
        self.set_aside.values().map(|(count, _)| count).sum()
    }

    /// Returns the smallest input that the reference or a tool failed on.
    pub fn fault(&self) -> Option<&SetAside> {
        let examples = self.set_aside.values().map(|(_, example)| example);
        examples.into_iter().find(|example| example.obstacle != Obstacle::Invalid)
    }
}

impl Coverage {
    pub(super) fn add(&mut self, test: &NewTest) {
        self.inputs += 1;
        self.most_bytes = self.most_bytes.max(test.input().len());
        self.distinct.insert(blake3::hash(test.input()));
        if let Some(reached) = &test.reached {
            self.reached.merge(reached);
        }
    }

    pub fn has(&self, input: &[u8]) -> bool {
        self.distinct.contains(&blake3::hash(input))
    }

    pub fn distinct(&self) -> u64 {
        self.distinct.len() as u64
    }
}
