//! Moving values toward zero, or toward the bound that is nearest to it: many at once while
//! that works, equal values together, and only then one by one.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Continue};

use super::Shrinker;
use super::edit::Edit;
use crate::spec::expr::VariableId;
use crate::spec::model::VariableKind;
use crate::spec::read::Node;

/// A value that is not yet as simple as its range allows.
#[derive(Clone, Copy)]
struct Spot {
    /// Its node, and its position there.
    address: (usize, usize),
    variable: VariableId,
    value: i128,
    simplest: i128,
}

impl Shrinker<'_> {
    pub(super) fn simplify_together(&mut self) -> ControlFlow<()> {
        for (id, variable) in self.model.variables.iter().enumerate() {
            if variable.kind != VariableKind::Number || variable.is_size {
                continue;
            }
            let spots = |shrinker: &Self| shrinker.spots(|spot| spot.variable == id);
            self.attempt(ranked(&spots(self)))?;
            self.sweep(
                |shrinker| (spots(shrinker).len(), usize::MAX),
                |shrinker, cut| {
                    setting(&spots(shrinker)[cut.start..][..cut.length], |s| s.simplest)
                },
            )?;
        }
        Continue(())
    }

    pub(super) fn simplify_each(&mut self) -> ControlFlow<()> {
        let mut groups: BTreeMap<i128, Vec<Spot>> = BTreeMap::new();
        for spot in self.spots(|_| true) {
            groups.entry(spot.value).or_default().push(spot);
        }
        for group in groups.values().filter(|group| group.len() > 1) {
            self.approach(group)?;
        }
        for spot in self.spots(|_| true) {
            self.approach(&[spot])?;
        }
        Continue(())
    }

    /// Moves spots that share one value as far toward the simplest as still fails.
    fn approach(&mut self, spots: &[Spot]) -> ControlFlow<()> {
        let Spot { value, simplest, .. } = spots[0];
        if !spots.iter().all(|spot| self.still_has(spot)) {
            return Continue(());
        }
        let mut moved = |distance: i128| {
            let target = simplest + distance * (value - simplest).signum();
            self.attempt(setting(spots, |_| target))
        };
        let mut distance = (value - simplest).abs();
        for near in (0..3).filter(|near| *near < distance) {
            if moved(near)? {
                return Continue(());
            }
        }
        // If none of these helps, a search is unlikely to be worth its runs.
        let mut probes = [distance / 2, distance - 1, distance - 2].into_iter().filter(|p| *p > 2);
        distance = loop {
            match probes.next() {
                Some(probe) if moved(probe)? => break probe,
                Some(_) => {}
                None => return Continue(()),
            }
        };
        let mut passes = 2;
        while distance - passes > 1 {
            let middle = between(passes, distance);
            *(if moved(middle)? { &mut distance } else { &mut passes }) = middle;
        }
        Continue(())
    }

    fn spots(&self, keep: impl Fn(&Spot) -> bool) -> Vec<Spot> {
        let mut spots = Vec::new();
        for (node, content) in self.tree.iter().enumerate() {
            if let Node::Numbers { variable, values, range, .. } = content
                && !self.model.variables[*variable].is_size
            {
                let (variable, simplest) = (*variable, range.nearest(0));
                let spot = |(&value, at)| Spot { address: (node, at), variable, value, simplest };
                let all = values.iter().zip(0..).map(spot);
                spots.extend(all.filter(|spot| spot.value != simplest && keep(spot)));
            }
        }
        spots
    }

    /// An earlier change can move other values, through their bounds.
    fn still_has(&self, spot: &Spot) -> bool {
        let (node, position) = spot.address;
        matches!(self.tree.get(node), Some(Node::Numbers { values, .. })
            if values.get(position) == Some(&spot.value))
    }
}

fn setting(spots: &[Spot], value: impl Fn(&Spot) -> i128) -> Edit {
    Edit { values: spots.iter().map(|s| (s.address, value(s))).collect(), ..Edit::default() }
}

/// Closes the gaps between values, keeping their order, their signs and their ties.
fn ranked(spots: &[Spot]) -> Edit {
    let mut offsets: Vec<i128> = spots.iter().map(|s| s.value - s.simplest).chain([0]).collect();
    offsets.sort_unstable();
    offsets.dedup();
    let rank = |offset: i128| offsets.partition_point(|other| *other < offset) as i128;
    setting(spots, |spot| spot.simplest + rank(spot.value - spot.simplest) - rank(0))
}

/// Halves the count of digits first, since small answers are the common ones.
fn between(low: i128, high: i128) -> i128 {
    if high / 4 > low { 1 << ((low.ilog2() + high.ilog2()) / 2) } else { low.midpoint(high) }
}
