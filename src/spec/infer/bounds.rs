//! The range of each variable: constants rounded to the likely bound, or an earlier value where
//! the two go together more closely than chance would have them.

use std::collections::BTreeSet;

use super::columns::Class;
use super::counts::ColumnId;
use super::evidence::{Claim, Evidence, Ranges, is_round};
use crate::spec::span::Span;

/// Evidence is weighed on no more groups than this; a claim is checked on all.
const MOST_WEIGHED: usize = 2000;

#[derive(Clone)]
pub struct Bounds {
    pub seen: Span,
    pub constant: Span,
    /// So few values were seen that the constants are a guess.
    pub is_weak: bool,
    pub low: Option<Claim<Link>>,
    pub high: Option<Claim<Link>>,
    /// The lower bound is the upper one with a minus sign.
    pub is_mirrored: bool,
}

/// An earlier value, plus a little.
#[derive(Clone, Copy, PartialEq)]
pub struct Link {
    pub column: ColumnId,
    pub offset: i64,
}

impl Evidence<'_> {
    pub fn bounds(&self, id: ColumnId) -> Bounds {
        let column = &self.columns.0[id];
        let by_input: Vec<Span> = self.spans(id, 0).into_iter().map(|(_, span)| span).collect();
        let seen = by_input.iter().copied().reduce(Span::hull).unwrap_or(Span::point(0));
        let constant = self.constants(id, &by_input, seen);
        let is_near = |seen: i128, bound: i128| (bound - seen).abs() * 20 <= constant.size();
        let is_weak =
            by_input.len() < 5 && column.values.len() < 100 || !is_near(seen.high, constant.high);
        let mut bounds =
            Bounds { seen, constant, is_weak, low: None, high: None, is_mirrored: false };
        for block in self.columns.blocks_around(id) {
            let earlier: Vec<ColumnId> =
                (1..id).filter(|other| self.can_bound(*other, id, block)).collect();
            let spans = if earlier.is_empty() { Vec::new() } else { self.spans(id, block) };
            for other in earlier {
                self.link(&mut bounds, id, other, &spans);
            }
        }
        // What rises at each step stays above its index for that reason alone.
        let is_index = |link: &Claim<Link>| self.columns.0[link.what.column].class == Class::Block;
        if bounds.low.as_ref().is_some_and(is_index)
            && !bounds.is_fixed()
            && self.order(id).is_some_and(|order| order.what == "increasing")
        {
            bounds.low = None;
        }
        if let Some(Claim { what: Link { column, offset }, .. }) = bounds.high
            && seen.low < -1
        {
            let limits = &self.columns.0[column].values;
            let spans = self.spans(id, self.columns.home(column));
            bounds.is_mirrored = spans
                .iter()
                .all(|(owner, span)| -span.low <= i128::from(limits[*owner]) + i128::from(offset));
        }
        bounds
    }

    fn can_bound(&self, other: ColumnId, id: ColumnId, block: ColumnId) -> bool {
        let (column, own) = (&self.columns.0[other], &self.columns.0[id]);
        let is_alike = match column.class {
            Class::Block => column.length.is_some() && own.class == Class::Integer,
            Class::Word => own.class == Class::Word,
            Class::Integer => own.class != Class::Real,
            class => class == own.class && column.digits == own.digits,
        };
        is_alike && self.columns.home(other) == block && !self.columns.is_array(other)
    }

    /// The least and greatest value in each repetition of `block`.
    fn spans(&self, id: ColumnId, block: ColumnId) -> Vec<(usize, Span)> {
        let values = &self.columns.0[id].values;
        let span = |values: &[i64]| {
            let ends = (i64::MAX, i64::MIN);
            let (low, high) =
                values.iter().fold(ends, |(low, high), v| (low.min(*v), high.max(*v)));
            Span { low: low.into(), high: high.into() }
        };
        let groups = self.columns.groups(id, block);
        groups.into_iter().map(|(owner, range)| (owner, span(&values[range]))).collect()
    }

    fn constants(&self, id: ColumnId, by_input: &[Span], seen: Span) -> Span {
        if self.ranges == Ranges::Observed {
            return seen;
        }
        let column = &self.columns.0[id];
        // An end that several tests reach, or a long list of few values, is the bound itself.
        let is_settled = |end: i128| {
            let reaching =
                by_input.iter().filter(|span| span.low == end || span.high == end).count();
            reaching >= 3
                || (reaching == 2 && end.abs() > 20)
                || column.values.len() as i128 > 20 * seen.size()
        };
        let outward = |end: i128| {
            if is_settled(end) { end } else { self.rounded_up(end.abs()) * end.signum() }
        };
        let high = if seen.high < 0 && !is_settled(seen.high) { -1 } else { outward(seen.high) };
        let unit = if column.class == Class::Real { 10i128.pow(column.digits) } else { 1 };
        let low = match seen.low {
            low if low < 0 && (low == -1 || is_settled(low)) => low,
            low if low < 0 && !is_round(-low) && -low <= high => -high,
            low if low <= 1 => outward(low),
            low if is_settled(low) || (low <= 4 && by_input.len() >= 10) => low,
            _ => i128::from(unit == 1),
        };
        Span { low, high }
    }

    /// Takes `other` as a bound if it always is one, and a likelier one than those so far.
    fn link(&self, bounds: &mut Bounds, id: ColumnId, other: ColumnId, spans: &[(usize, Span)]) {
        let limits = &self.columns.0[other].values;
        let limit = |owner: &usize| i128::from(limits[*owner]);
        let is_word = self.columns.0[id].class == Class::Word;
        let below = spans.iter().map(|(owner, span)| (span.high, limit(owner)));
        let above = spans.iter().map(|(owner, span)| (-span.low, -limit(owner)));
        let is_equal = spans.iter().all(|(owner, span)| *span == Span::point(limit(owner)));
        if is_word && is_equal && bounds.seen.high > 1 {
            let lengths: BTreeSet<_> = spans.iter().map(|(owner, _)| limit(owner)).collect();
            let bits = 4.0 * lengths.len() as f64 + (bounds.seen.high as f64).log2();
            let claim = self.claim(Link { column: other, offset: 0 }, bits);
            // Of two sizes that are always equal, the later one is the width.
            if claim.is_some() && self.columns.0[other].class != Class::Word || bounds.low.is_none()
            {
                (bounds.low, bounds.high) = (claim.clone(), claim);
            }
            return;
        }
        if bounds.is_fixed() {
            return;
        }
        let is_neighbour = self.columns.home(other) == self.columns.0[id].block;
        // Counted from 0, the items before number `i` end at `i-2`.
        let deepest = if self.columns.0[other].class == Class::Block { -2 } else { -1 };
        let high =
            weigh(below, deepest).map(|(offset, bits)| (Link { column: other, offset }, bits));
        let low =
            weigh(above, -1).map(|(offset, bits)| (Link { column: other, offset: -offset }, bits));
        let low = if is_neighbour && !is_word { low } else { None };
        for (best, found) in [(&mut bounds.high, high), (&mut bounds.low, low)] {
            if let Some(claim) = found.and_then(|(link, bits)| self.claim(link, bits))
                && best.as_ref().is_none_or(|best| claim.bits > best.bits)
            {
                *best = Some(claim);
            }
        }
    }
}

impl Bounds {
    /// For a column that holds no variable.
    pub fn none() -> Self {
        Self {
            seen: Span::point(0),
            constant: Span::point(0),
            is_weak: false,
            low: None,
            high: None,
            is_mirrored: false,
        }
    }

    /// Whether it always equals an earlier value.
    pub fn is_fixed(&self) -> bool {
        matches!((&self.low, &self.high), (Some(low), Some(high)) if low.what == high.what)
    }
}

/// If no value is above its limit: the offset, from 0 to `deepest`, that they keep to, and how
/// unlikely that would be if values and limits were paired at random.
fn weigh(
    pairs: impl ExactSizeIterator<Item = (i128, i128)> + Clone,
    deepest: i128,
) -> Option<(i64, f64)> {
    let closest = pairs.clone().try_fold(i128::MIN, |closest, (value, limit)| {
        (value <= limit).then_some(closest.max(value - limit))
    })?;
    let step = pairs.len().div_ceil(MOST_WEIGHED).max(1);
    let sample: Vec<_> = pairs.clone().step_by(step).collect();
    let offset = if closest >= deepest { closest } else { 0 };
    let mut values: Vec<i128> = sample.iter().map(|(value, _)| *value).collect();
    values.sort_unstable();
    let surprise = |(_, limit): &(i128, i128)| {
        let fitting = values.partition_point(|value| *value <= limit + offset);
        (values.len() as f64 / fitting as f64).log2()
    };
    let bits: f64 = sample.iter().map(surprise).sum();
    let touching = pairs.filter(|(value, limit)| *value == limit + offset && value.abs() > 2);
    let touched: BTreeSet<i128> = touching.take(MOST_WEIGHED).map(|(value, _)| value).collect();
    // Small tests have small values, so two that never meet may only be growing together.
    let bits = if closest < deepest {
        bits / 4.0
    } else {
        bits + 2.0 * touched.len().saturating_sub(1) as f64
    };
    Some((offset as i64, bits))
}
