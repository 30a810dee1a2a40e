//! How much a search has seen: how many different inputs, and how large.

use std::collections::HashMap;

use crate::spec::{Reached, Spec};
use crate::text::wording::count;

#[derive(Default)]
pub struct Coverage {
    /// By an input's hash: the first number that it had, and its size.
    seen: HashMap<blake3::Hash, (u64, usize)>,
    reached: Reached,
}

impl Coverage {
    pub fn add(&mut self, number: u64, input: &[u8], reached: Option<&Reached>) {
        let (first, _) = self.seen.entry(blake3::hash(input)).or_insert((number, input.len()));
        *first = number.min(*first);
        reached.inspect(|reached| self.reached.merge(reached));
    }

    /// Forgets the inputs after the one that failed, which only some threads got to.
    pub fn end_at(&mut self, last: u64) {
        self.seen.retain(|_, (number, _)| *number <= last);
    }

    pub fn distinct(&self) -> u64 {
        self.seen.len() as u64
    }

    pub fn most_bytes(&self) -> usize {
        self.seen.values().map(|(_, bytes)| *bytes).max().unwrap_or(0)
    }

    /// As `n = 200, q = 50`, or else in bytes.
    pub fn largest(&self, spec: Option<&Spec>) -> String {
        let sizes = spec.map(|spec| spec.largest_sizes(&self.reached)).unwrap_or_default();
        if sizes.is_empty() { count(self.most_bytes(), "byte") } else { sizes.join(", ") }
    }
}
