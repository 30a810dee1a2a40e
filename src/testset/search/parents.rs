//! The inputs that a search varies: those that showed something new, or caught a program.

use std::collections::HashSet;

use super::variety::Profile;
use crate::spec::{Trait, derive_seed};
use crate::testset::input_source::LARGEST_SMALL;

#[derive(Default)]
pub struct Parents {
    /// Small inputs, by the kind of their answer. Each kind gets as many turns, however rare it is.
    kinds: Vec<(Option<Trait>, Vec<Vec<u8>>)>,
    /// For each default plan, the path of its most telling input; `None` once it has failed.
    pub paths: Vec<Option<Vec<u64>>>,
    traits: HashSet<Trait>,
    kinds_of_plans: HashSet<Trait>,
}

impl Parents {
    pub fn add(&mut self, kind: Option<Trait>, input: &[u8]) {
        if input.len() > LARGEST_SMALL {
            return;
        }
        match self.kinds.iter_mut().find(|(own, _)| *own == kind) {
            Some((_, inputs)) => inputs.push(input.to_owned()),
            None => self.kinds.push((kind, vec![input.to_owned()])),
        }
    }

    /// Keeps an input that has a new trait, and the path of a plan's that has a new kind of answer.
    pub fn consider(&mut self, input: &[u8], path: Option<&[u64]>, profile: &Profile) {
        let known = self.traits.len();
        // Every answer may be new, so that alone is no reason.
        let telling = profile.traits.iter().filter(|(own, _)| *own != profile.answer);
        self.traits.extend(telling.map(|(own, _)| own));
        if self.traits.len() > known {
            self.add(Some(profile.kind), input);
        }
        if let Some(path) = path.filter(|_| self.kinds_of_plans.insert(profile.kind)) {
            self.follow(path);
        }
    }

    pub fn follow(&mut self, path: &[u64]) {
        self.paths[path[0] as usize] = Some(path.to_owned());
    }

    /// Returns the input to vary in the draw with this number, and the kind of its answer.
    pub fn small(&self, number: u64) -> Option<(Option<Trait>, &[u8])> {
        let draw = |what, count| (derive_seed(0, what, number) as usize).checked_rem(count);
        let (kind, inputs) = &self.kinds[draw("kind", self.kinds.len())?];
        Some((*kind, &inputs[draw("input", inputs.len())?]))
    }
}
