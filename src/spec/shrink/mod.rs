//! Shrinking a failing input: large cuts before small ones, sizes before values, until nothing
//! helps. Every candidate is valid and new, and the same answers give the same result.

mod contract;
mod crop;
mod cut;
mod edit;
mod numbers;
mod rewrite;

use std::collections::HashSet;
use std::ops::ControlFlow::{self, Break, Continue};

use self::cut::Cut;
use self::edit::Edit;
use super::model::Model;
use super::read::{self, Node};

const MOST_RUNS: usize = 1500;
/// Candidates that are never run cost time too; this bounds the bytes of all of them.
const MOST_WORK: usize = 1 << 30;
/// Cuts of one length that may fail in a row before a shorter one is tried.
const MOST_MISSES: usize = 48;

struct Shrinker<'a> {
    model: &'a Model,
    still_fails: &'a mut dyn FnMut(&[u8]) -> ControlFlow<(), bool>,
    best: Vec<u8>,
    tree: Vec<Node>,
    tried: HashSet<blake3::Hash>,
    runs: usize,
    work: usize,
    improvements: usize,
}

pub fn shrink(
    model: &Model,
    input: &[u8],
    still_fails: &mut dyn FnMut(&[u8]) -> ControlFlow<(), bool>,
) -> Vec<u8> {
    let best = input.to_vec();
    let Some(tree) = read::tree(model, input) else { return best };
    let tried = HashSet::from([blake3::hash(input)]);
    let mut shrinker =
        Shrinker { model, still_fails, best, tree, tried, runs: 0, work: 0, improvements: 0 };
    let _ = shrinker.run();
    shrinker.best
}

impl Shrinker<'_> {
    fn run(&mut self) -> ControlFlow<()> {
        let passes: [fn(&mut Self) -> ControlFlow<()>; 5] = [
            |shrinker| shrinker.cut_sizes(false),
            Self::clear_letters,
            Self::simplify_together,
            |shrinker| shrinker.cut_sizes(true),
            Self::simplify_each,
        ];
        // A pass that helps may unblock the cheaper ones before it, so they go first again.
        let mut next = 0;
        while let Some(pass) = passes.get(next) {
            let before = self.improvements;
            pass(self)?;
            next = if self.improvements > before { 0 } else { next + 1 };
        }
        Continue(())
    }

    fn cut_sizes(&mut self, is_variant: bool) -> ControlFlow<()> {
        let mut node = 0;
        while node < self.tree.len() {
            let mut position = 0;
            while self.slack(node, position).is_some() {
                self.sweep(
                    |shrinker| shrinker.slack(node, position).unwrap_or_default(),
                    |shrinker, cut| Edit { is_variant, ..shrinker.cutting(node, position, cut) },
                )?;
                position += 1;
            }
            node += 1;
        }
        Continue(())
    }

    /// For a size or a word: how many items it stands for, and how many of them may go.
    fn slack(&self, node: usize, position: usize) -> Option<(usize, usize)> {
        let (value, low) = match self.tree.get(node)? {
            Node::Numbers { variable, values, range, .. }
                if self.model.variables[*variable].is_size =>
            {
                (*values.get(position)?, range.low)
            }
            Node::Words { words, range, .. } => (words.get(position)?.len() as i128, range.low),
            _ => return None,
        };
        let clamped = |number: i128| number.clamp(0, isize::MAX as i128) as usize;
        Some((clamped(value), clamped(value - low.max(0))))
    }

    fn cutting(&self, node: usize, position: usize, cut: Cut) -> Edit {
        let mut edit = Edit { cut, ..Edit::default() };
        match &self.tree[node] {
            Node::Numbers { values, .. } => {
                edit.values.insert((node, position), values[position] - cut.length as i128);
            }
            _ => edit.word = Some((node, position)),
        }
        edit
    }

    /// Turns the letters of words into their first letter, and the cells of grids into floor.
    fn clear_letters(&mut self) -> ControlFlow<()> {
        let mut node = 0;
        while node < self.tree.len() {
            let unclear = |shrinker: &Self| shrinker.tree.get(node).map_or(Vec::new(), unclear);
            self.sweep(
                |shrinker| (unclear(shrinker).len(), usize::MAX),
                |shrinker, cut| {
                    let letters = unclear(shrinker).into_iter().skip(cut.start).take(cut.length);
                    Edit { cleared: Some((node, letters.collect())), ..Edit::default() }
                },
            )?;
            node += 1;
        }
        Continue(())
    }

    /// Tries to be rid of stretches of a list, halving their length down to one. `measure` gives
    /// the list's length and the longest stretch that may go.
    fn sweep(
        &mut self,
        measure: impl Fn(&Self) -> (usize, usize),
        edit: impl Fn(&Self, Cut) -> Edit,
    ) -> ControlFlow<()> {
        let (items, longest) = measure(self);
        let mut length = items.min(longest);
        while length > 0 {
            let (mut start, mut misses) = (0, 0);
            while misses < MOST_MISSES {
                let (items, longest) = measure(self);
                if start >= items || length > items.min(longest) {
                    break;
                }
                let cut = Cut { start: start.min(items - length), length };
                if self.attempt(edit(self, cut))? && measure(self).0 < items {
                    misses = 0;
                } else {
                    (start, misses) = (start + length, misses + 1);
                }
            }
            let (items, longest) = measure(self);
            length = if length == 1 { 0 } else { length.div_ceil(2).min(items).min(longest) };
        }
        Continue(())
    }

    /// Whether the edit gave a better input, which is then the current one.
    fn attempt(&mut self, edit: Edit) -> ControlFlow<(), bool> {
        self.work += self.best.len() + self.tree.len() + 10_000;
        if self.work > MOST_WORK || self.runs == MOST_RUNS {
            return Break(());
        }
        let Some(candidate) = rewrite::apply(self.model, &self.tree, edit) else {
            return Continue(false);
        };
        let is_new = self.tried.insert(blake3::hash(&candidate));
        let Some(tree) = is_new.then(|| read::tree(self.model, &candidate)).flatten() else {
            return Continue(false);
        };
        self.runs += 1;
        let fails = (self.still_fails)(&candidate)?;
        if fails {
            (self.best, self.tree) = (candidate, tree);
            self.improvements += 1;
        }
        Continue(fails)
    }
}

/// The positions of the letters of a node that could be plainer.
fn unclear(node: &Node) -> Vec<usize> {
    match node {
        Node::Words { words, first_letter, .. } => {
            let letters = words.iter().flatten().zip(0..);
            letters.filter(|(letter, _)| *letter != first_letter).map(|(_, at)| at).collect()
        }
        Node::Grid { board, free, floor } => {
            free.iter().copied().filter(|cell| board.cells[*cell] != *floor).collect()
        }
        _ => Vec::new(),
    }
}
