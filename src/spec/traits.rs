//! What a program might treat differently in an input: a value at its bound, a tie, a multiple, a
//! letter at the end. A set of tests is varied if its inputs have many such traits between them.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::constants::Constants;
use super::expr::VariableId;
use super::model::{Model, VariableKind};
use super::read::{self, Node};
use super::span::Span;

/// A hash that stands for one trait. Only whether two are equal matters.
pub type Trait = u64;

/// Of a larger input, only the bounds that it reaches are looked at.
const MOST_BYTES: usize = 8 << 10;
/// A range with no more values than this has a trait for each.
const FEW_VALUES: i128 = 12;
const MOST_COMPARED: usize = 6;

pub fn trait_of(what: impl Hash) -> Trait {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    hasher.finish()
}

struct Traits<'a> {
    model: &'a Model,
    constants: &'a Constants,
    found: Vec<Trait>,
}

pub fn of_input(model: &Model, input: &[u8], constants: &Constants) -> Vec<Trait> {
    let read = match input.len() <= MOST_BYTES {
        true => read::both(model, input),
        false => read::validate(model, input).ok().map(|reached| (reached, Vec::new())),
    };
    let Some((reached, tree)) = read else { return Vec::new() };
    let mut traits = Traits { model, constants, found: Vec::new() };
    for (id, extremes) in reached.variables.iter().chain(&reached.totals).enumerate() {
        let Some(seen) = extremes.seen else { continue };
        let window = model.windows.get(id).copied().unwrap_or(Span::ALL);
        traits.add(("low", id, extremes.met_low, seen.low == window.low));
        traits.add(("high", id, extremes.met_high, seen.high == window.high));
        traits.add(("greatest", id, magnitude(seen.high)));
        traits.add(("least", id, magnitude(seen.low)));
    }
    reached.scopes.iter().enumerate().for_each(|scope| traits.add(("scope", scope)));
    traits.of_tree(&tree);
    traits.found.sort_unstable();
    traits.found.dedup();
    traits.found
}

/// Returns the sign of a number, and roughly its count of digits.
fn magnitude(value: i128) -> (i128, u32) {
    (value.signum(), value.unsigned_abs().checked_ilog10().unwrap_or(0))
}

/// Returns the rank of each value among the others, which tells every pattern of ties apart.
fn ranks(values: &[i128]) -> Vec<usize> {
    values.iter().map(|own| values.iter().filter(|other| *other < own).count()).collect()
}

impl Traits<'_> {
    fn add(&mut self, what: impl Hash) {
        self.found.push(trait_of(what));
    }

    fn of_tree(&mut self, tree: &[Node]) {
        let mut lists: Vec<Vec<i128>> = vec![Vec::new(); self.model.variables.len()];
        for node in tree {
            match node {
                Node::Numbers { variable, values, range, .. } => {
                    values.iter().for_each(|value| self.of_value(*variable, *value, *range));
                    lists[*variable].extend(values);
                }
                Node::Words { variable, words, range, .. } => {
                    for word in words {
                        self.of_value(*variable, word.len() as i128, *range);
                        self.of_word(*variable, word);
                    }
                }
                Node::Grid { board, .. } => {
                    for letter in &board.cells {
                        self.add(("cell", letter));
                    }
                }
                Node::Choice(_) | Node::Repeat { .. } => {}
            }
        }
        let is_single = |id: &VariableId| {
            let variable = &self.model.variables[*id];
            variable.is_scalar() && variable.scope == 0 && lists[*id].len() == 1
        };
        let ids = (0..lists.len()).filter(|id| !lists[*id].is_empty());
        let (singles, others): (Vec<VariableId>, Vec<VariableId>) = ids.partition(is_single);
        let singles: Vec<i128> =
            singles.iter().take(MOST_COMPARED).map(|id| lists[*id][0]).collect();
        self.of_singles(&singles);
        others.into_iter().for_each(|id| self.of_list(id, &lists[id], &singles));
    }

    fn of_value(&mut self, id: VariableId, value: i128, range: Span) {
        let variable = &self.model.variables[id];
        if value - range.low <= 2 {
            self.add(("above", id, value - range.low));
        }
        if range.high - value <= 1 {
            self.add(("below", id, range.high - value));
        }
        if value.abs() <= 1 || self.model.windows[id].size() <= FEW_VALUES {
            self.add(("is", id, value));
        }
        let is_single = variable.is_scalar() && variable.scope == 0;
        if is_single {
            self.add(("odd", id, value % 2));
        }
        for constant in self.constants.numbers.iter().filter(|constant| **constant > 2) {
            if (value - constant).abs() <= 1 {
                self.add(("beside", id, constant, value - constant));
            }
            let is_number = is_single && variable.kind == VariableKind::Number;
            if is_number && value > *constant && (value % constant == 0 || *constant <= FEW_VALUES)
            {
                self.add(("remainder", id, constant, value % constant));
            }
        }
    }

    fn of_singles(&mut self, values: &[i128]) {
        if (3..=4).contains(&values.len()) {
            self.add(("order", ranks(values)));
        }
        for (second, b) in values.iter().enumerate() {
            for (first, a) in values[..second].iter().enumerate() {
                self.add(("gap", first, second, (a - b).clamp(-2, 2)));
                let divides = |a: i128, b: i128| a.abs() > 1 && b.abs() > a.abs() && b % a == 0;
                self.add(("divides", first, second, divides(*a, *b), divides(*b, *a)));
            }
        }
    }

    fn of_list(&mut self, id: VariableId, list: &[i128], singles: &[i128]) {
        if list.len() <= 3 {
            self.add(("short", id, ranks(list)));
        }
        let (rises, falls) = (list.is_sorted(), list.iter().rev().is_sorted());
        self.add(("sorted", id, rises, falls, list.len() > 1));
        for (is_top, end) in [(false, list.iter().min()), (true, list.iter().max())] {
            let is_tied = list.iter().filter(|value| Some(*value) == end).count() > 1;
            self.add(("end", id, is_top, is_tied, list.first() == end, list.last() == end));
        }
        let sum: i128 = list.iter().sum();
        self.add(("sum", id, sum.signum(), sum % 2));
        for (at, single) in singles.iter().enumerate() {
            self.add(("holds", id, at, list.contains(single)));
            self.add(("sum beside", id, at, sum.cmp(single), sum.checked_rem(*single) == Some(0)));
        }
    }

    fn of_word(&mut self, id: VariableId, word: &[u8]) {
        let class = |letter: &u8| (letter.is_ascii_uppercase(), letter.is_ascii_alphabetic());
        word.iter().for_each(|letter| self.add(("letter", id, letter)));
        self.add(("starts", id, word.first().map(class), word.first() == Some(&b'0')));
        self.add(("ends", id, word.last().map(class)));
        self.add(("alike", id, word.len() > 1 && word.iter().all(|letter| *letter == word[0])));
        self.add(("palindrome", id, word.len() > 1 && word.iter().eq(word.iter().rev())));
        for text in &self.constants.texts {
            let places: Vec<usize> = memchr::memmem::find_iter(word, text).take(3).collect();
            if !places.is_empty() {
                let is_doubled = places.windows(2).any(|two| two[1] - two[0] == text.len());
                self.add(("holds", id, text, word.starts_with(text), word.ends_with(text)));
                self.add(("often", id, text, places.len(), is_doubled));
            }
        }
    }
}
