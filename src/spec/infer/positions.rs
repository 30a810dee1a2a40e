//! How each element of an array goes with its position, or with the same element of an earlier
//! array: `p[i] <= i`, `a[i] != i`, `l[i] <= r[i]`.

use std::f64::consts::LOG2_E;

use super::columns::Class;
use super::counts::ColumnId;
use super::evidence::{Claim, Evidence};

/// What an element is held to.
#[derive(Clone, Copy, PartialEq)]
pub enum Partner {
    /// Its position, counted from 1.
    Index,
    Array(ColumnId),
}

/// The element is at most, at least or never its partner plus the offset.
#[derive(Clone, Copy, PartialEq)]
pub enum Tie {
    AtMost(Partner, i64),
    AtLeast(Partner, i64),
    Never(Partner, i64),
}

impl Evidence<'_> {
    /// Finds the likeliest tie of an array of integers.
    pub fn tie(&self, id: ColumnId) -> Option<Claim<Tie>> {
        let columns = &self.columns;
        let (column, lists) = (&columns.0[id], columns.lists(id));
        let is_alike = |other: &ColumnId| {
            columns.is_array(*other)
                && (columns.0[*other].class, columns.0[*other].block)
                    == (Class::Integer, column.block)
                && columns.lists(*other) == lists
        };
        let places = lists.iter().flat_map(|list| 1..=list.len() as i64).collect();
        let arrays =
            (1..id).filter(is_alike).map(|other| (Partner::Array(other), &columns.0[other].values));
        let partners = [(Partner::Index, &places)].into_iter().chain(arrays);
        let claims = partners.flat_map(|(partner, values)| self.ties_to(id, partner, values));
        claims.reduce(|best, next| if next.bits > best.bits { next } else { best })
    }

    fn ties_to(&self, id: ColumnId, partner: Partner, partners: &[i64]) -> Vec<Claim<Tie>> {
        let (values, lists) = (&self.columns.0[id].values, self.columns.lists(id));
        let gaps = || values.iter().zip(partners).map(|(own, other)| own.saturating_sub(*other));
        let (Some(least), Some(most)) = (gaps().min(), gaps().max()) else { return Vec::new() };
        // A tie is a surprise as far as the elements of each list, shuffled, would break it.
        let surprise = |share: &dyn Fn(&[i64], i64) -> usize| -> f64 {
            let of_list = |list: &std::ops::Range<usize>| {
                let mut sorted = values[list.clone()].to_vec();
                sorted.sort_unstable();
                let fitting = partners[list.clone()].iter().map(|other| share(&sorted, *other));
                fitting
                    .map(|fitting| (sorted.len() as f64 / fitting.max(1) as f64).ln())
                    .sum::<f64>()
            };
            lists.iter().map(of_list).sum::<f64>() * LOG2_E
        };
        let up_to = |sorted: &[i64], most: i64| sorted.partition_point(|own| *own <= most);
        let below = |sorted: &[i64], least: i64| sorted.partition_point(|own| *own < least);
        let mut claims = Vec::new();
        if most <= i64::from(partner == Partner::Index) && least < most {
            let offset = most.max(-1);
            let bits = surprise(&|sorted, other| up_to(sorted, other.saturating_add(offset)));
            claims.extend(self.claim(Tie::AtMost(partner, offset), bits));
        }
        if least >= 0 && least < most {
            let offset = least.min(1);
            let bits = surprise(&|sorted, other| {
                sorted.len() - below(sorted, other.saturating_add(offset))
            });
            claims.extend(self.claim(Tie::AtLeast(partner, offset), bits));
        }
        let counts_from_zero = partner == Partner::Index && values.contains(&0);
        let offset = -i64::from(counts_from_zero);
        if claims.is_empty() && gaps().all(|gap| gap != offset) {
            let others = |sorted: &[i64], other: i64| {
                sorted.len() - up_to(sorted, other + offset) + below(sorted, other + offset)
            };
            claims.extend(self.claim(Tie::Never(partner, offset), surprise(&others)));
        }
        claims
    }

    /// Whether a value on a repeated line never equals the number of its repetition.
    pub fn avoids_index(&self, id: ColumnId) -> Option<Claim<i64>> {
        let places = &self.columns.0[self.columns.0[id].block].values;
        self.ties_to(id, Partner::Index, places).into_iter().find_map(|claim| match claim.what {
            Tie::Never(_, offset) => Some(Claim { what: offset, bits: claim.bits }),
            _ => None,
        })
    }
}
