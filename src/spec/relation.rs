//! Rules between the repetitions of a block: an order, values that never recur, intervals that
//! never overlap. Reading and generating keep the same history of what came before.

use std::collections::BTreeMap;

use super::decimal;
use super::expr::Values;
use super::model::{Model, Relation, ScopeId, SortOrder};
use super::span::Span;

#[derive(Clone, Default)]
pub struct History {
    /// The end of each interval, by the hash of its keys and its start.
    taken: BTreeMap<(u128, i128), i128>,
    /// The same in order, each with its offset in the input.
    log: Vec<(usize, (u128, i128))>,
}

impl History {
    /// Adds the latest values, or says what is wrong with them.
    pub fn add(
        &mut self,
        model: &Model,
        relation: &Relation,
        values: &Values,
        at: usize,
    ) -> Result<(), String> {
        let [low, high] = relation.ends.map_or([0; 2], |ends| ends.map(|id| values.scalars[id]));
        let key = key(model, relation, values);
        let digits = relation.ends.map_or(0, |ends| model.variables[ends[0]].digits);
        let show = |value| decimal::show(value, digits);
        let SortOrder { distinct, sorted, descending, equal } = relation.order;
        if let Some((_, (_, before))) = self.log.last().filter(|_| sorted)
            && ((low > *before && (descending || equal)) || (low < *before && !descending))
        {
            return Err(format!("{} comes after {}", show(low), show(*before)));
        }
        if distinct && low <= high {
            let nearest = self.taken.range((key, i128::MIN)..=(key, high)).next_back();
            if let Some(((_, start), end)) = nearest.filter(|(_, end)| **end >= low) {
                let [own, other] = [Span { low, high }, Span { low: *start, high: *end }];
                return Err(match relation.keys.is_empty() {
                    _ if own.size() > 1 || other.size() > 1 => {
                        let [a, b, c, d] = [low, high, *start, *end].map(show);
                        format!("{a}..{b} overlaps the earlier {c}..{d}")
                    }
                    true => format!("{} came before", show(low)),
                    false => "an earlier line has the same".to_owned(),
                });
            }
            self.taken.insert((key, low), high);
        }
        if low <= high {
            self.log.push((at, (key, low)));
        }
        Ok(())
    }

    /// Takes back what was added past this offset.
    pub fn forget_after(&mut self, offset: usize) {
        while let Some((_, key)) = self.log.pop_if(|(at, _)| *at > offset) {
            self.taken.remove(&key);
        }
    }
}

/// Empties the histories that begin with this `repeat`.
pub fn begin(model: &Model, scope: ScopeId, histories: &mut [History]) {
    for (relation, history) in model.relations.iter().zip(histories) {
        if relation.scope == scope {
            *history = History::default();
        }
    }
}

fn key(model: &Model, relation: &Relation, values: &Values) -> u128 {
    if relation.keys.is_empty() {
        return 0;
    }
    let mut hasher = blake3::Hasher::new();
    for id in &relation.keys {
        hasher.update(&values.scalars[*id].to_le_bytes());
        if model.variables[*id].is_indexed {
            values.tables[*id].elements.iter().for_each(|e| _ = hasher.update(&e.to_le_bytes()));
        }
    }
    let mut start = [0; 16];
    hasher.finalize_xof().fill(&mut start);
    u128::from_le_bytes(start)
}
