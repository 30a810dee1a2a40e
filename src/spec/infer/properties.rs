//! What a list or a line always meets: an order, distinct values, a parity, a total.

use std::collections::BTreeSet;
use std::f64::consts::LOG2_E;

use super::columns::Class;
use super::counts::ColumnId;
use super::evidence::{Claim, Evidence};

impl Evidence<'_> {
    /// The word of the language for the order of each list of this column.
    pub fn order(&self, id: ColumnId) -> Option<Claim<&'static str>> {
        let values = &self.columns.0[id].values;
        let ranges = self.columns.lists(id);
        let lists = || ranges.iter().map(|range| &values[range.clone()]);
        let steps = || lists().flat_map(|list| list.windows(2)).map(|two| two[1].cmp(&two[0]));
        let is_rising = steps().all(|step| step.is_ge());
        let is_falling = !is_rising && steps().all(|step| step.is_le());
        let least = values.iter().copied().min()? as f64;
        // By the birthday rule.
        let ties = |list: &[i64]| {
            let (length, most) =
                (list.len() as f64, list.iter().copied().max().unwrap_or(0) as f64);
            length * (length - 1.0) / 2.0 / (most - least + 1.0) * LOG2_E
        };
        if is_rising || is_falling {
            let is_strict = steps().all(|step| step.is_ne());
            let word = match (is_rising, is_strict) {
                (true, true) => "increasing",
                (true, false) => "sorted",
                (false, true) => "decreasing",
                (false, false) => "sorted descending",
            };
            return self.claim(word, steps().filter(|step| step.is_ne()).count() as f64);
        }
        let is_distinct = |list: &[i64]| {
            let mut sorted = list.to_vec();
            sorted.sort_unstable();
            sorted.windows(2).all(|two| two[0] != two[1])
        };
        self.claim("distinct", lists().map(ties).sum()).filter(|_| lists().all(is_distinct))
    }

    /// Whether no two repetitions have the same values in both columns.
    pub fn distinct_pairs(&self, ids: [ColumnId; 2]) -> Option<Claim<()>> {
        let mut bits = 0.0;
        for range in self.columns.lists(ids[0]) {
            let [first, second] = ids.map(|id| &self.columns.0[id].values[range.clone()]);
            let mut pairs: Vec<_> = first.iter().zip(second).collect();
            pairs.sort_unstable();
            if pairs.windows(2).any(|two| two[0] == two[1]) {
                return None;
            }
            let choices = breadth(first) * breadth(second);
            bits += (range.len() * (range.len() - 1)) as f64 / 2.0 / choices * LOG2_E;
        }
        self.claim((), bits)
    }

    /// Whether two values of one line, from the same range, always differ.
    pub fn differ(&self, ids: [ColumnId; 2]) -> Option<Claim<()>> {
        let [first, second] = ids.map(|id| &self.columns.0[id].values);
        if first.iter().zip(second).any(|(a, b)| a == b) {
            return None;
        }
        let chance = |range: std::ops::Range<usize>| {
            let both = [&first[range.clone()], &second[range.clone()]].concat();
            if range.len() == 1 { 0.0 } else { range.len() as f64 / breadth(&both) * LOG2_E }
        };
        self.claim((), self.columns.lists(ids[0]).into_iter().map(chance).sum())
    }

    /// Whether the intervals from one column to the next never overlap, in one list.
    pub fn disjoint(&self, ids: [ColumnId; 2]) -> Option<Claim<()>> {
        let mut bits = 0.0;
        for range in self.columns.lists(ids[0]) {
            let [starts, ends] = ids.map(|id| &self.columns.0[id].values[range.clone()]);
            let mut intervals: Vec<_> = starts.iter().zip(ends).collect();
            intervals.sort_unstable();
            if intervals.windows(2).any(|two| two[0].1 >= two[1].0) {
                return None;
            }
            // Two random intervals overlap two times in three.
            bits += (range.len() - 1) as f64;
        }
        self.claim((), bits)
    }

    /// The remainder by 2 that a value always has. Round numbers are even for another reason.
    pub fn parity(&self, id: ColumnId) -> Option<Claim<i64>> {
        let values = &self.columns.0[id].values;
        let remainder = values.first()?.rem_euclid(2);
        if values.iter().any(|value| value.rem_euclid(2) != remainder) {
            return None;
        }
        let telling: BTreeSet<_> =
            values.iter().filter(|value| *value % 10 != 0).take(999).collect();
        self.claim(remainder, telling.len() as f64 - 3.0)
    }

    /// The limit on the sum of a repeated size, if it is far below what the ranges allow.
    pub fn total(&self, id: ColumnId) -> Option<i128> {
        let column = &self.columns.0[id];
        if !(column.is_size || column.class == Class::Word) || self.columns.is_array(id) {
            return None;
        }
        let lists = self.columns.lists(id);
        let sum = |range: &std::ops::Range<usize>| column.values[range.clone()].iter().sum::<i64>();
        let allowed = lists.iter().map(ExactSizeIterator::len).max()? as i128 * self.most(id);
        self.limit_below(lists.iter().map(sum).max()?.into(), allowed)
    }

    /// The limit on the product of two values, likewise.
    pub fn product(&self, ids: [ColumnId; 2]) -> Option<i128> {
        let [first, second] = ids.map(|id| &self.columns.0[id].values);
        let product = |(a, b): (&i64, &i64)| i128::from(*a) * i128::from(*b);
        let most = first.iter().zip(second).map(product).max()?;
        let limit = self.limit_below(most, self.most(ids[0]) * self.most(ids[1]))?;
        (first.len() >= 5 && limit < 1 << 62).then_some(limit)
    }

    fn limit_below(&self, most: i128, allowed: i128) -> Option<i128> {
        (most >= 100 && allowed / 8 >= most).then(|| self.rounded_up(most))
    }

    pub fn most(&self, id: ColumnId) -> i128 {
        self.columns.0[id].values.iter().copied().max().unwrap_or(0).into()
    }
}

/// How many numbers lie between the least and the greatest.
fn breadth(values: &[i64]) -> f64 {
    let ends = values.iter().min().zip(values.iter().max());
    ends.map_or(1.0, |(least, most)| *most as f64 - *least as f64 + 1.0)
}
