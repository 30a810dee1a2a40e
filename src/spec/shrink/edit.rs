//! One change to try on a failing input.

use std::collections::{BTreeMap, BTreeSet};

use super::cut::Cut;

#[derive(Default)]
pub struct Edit {
    /// New values, by node and position.
    pub values: BTreeMap<(usize, usize), i128>,
    /// Whatever has become too long loses items from here.
    pub cut: Cut,
    /// The word that is to lose `cut`.
    pub word: Option<(usize, usize)>,
    /// A node, and the letters in it that become the plainest one.
    pub cleared: Option<(usize, BTreeSet<usize>)>,
    /// Takes the other way where there are two: values are clamped and not renumbered, and a
    /// vertex merges into its last neighbour and not its first.
    pub is_variant: bool,
}
