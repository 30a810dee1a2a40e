//! Single values that depend on more than their range: a kind of query follows the mix, a parent
//! follows the shape of the tree, and a size leaves room for the sizes that it limits.

use super::Generator;
use crate::spec::expr::VariableId;
use crate::spec::model::Role;
use crate::spec::params::Pick;
use crate::spec::shapes::{ArrayShape, Mix, TreeShape};
use crate::spec::span::{Span, Which};

impl Generator<'_> {
    /// Draws a single value from `range`, which is not empty.
    pub(super) fn steered(&mut self, id: VariableId, range: Span, pick: Pick) -> i128 {
        let shapes = self.shapes();
        let is_styled = self.params.is_lenient && self.setbacks == 0;
        let is_column = is_styled && self.model.variables[id].scope != 0;
        match (self.model.roles[id], pick) {
            (_, Pick::Mixed) => range.low + self.kind_of_query(range.size() as usize) as i128,
            (_, Pick::Balanced) => self.balanced(id, range),
            // In a stated plan, the shape of a spec that has edges is for those alone.
            (Role::Parent, _) if is_styled || (!self.params.is_lenient && !self.has_edges) => {
                self.parent(shapes.tree, range, pick)
            }
            (Role::Value, _) if is_column => self.in_column(shapes.array, range, pick),
            _ => self.random.pick(pick, range),
        }
    }

    /// Which of so many `kinds` the next query is.
    pub(super) fn kind_of_query(&mut self, kinds: usize) -> usize {
        let (done, count) = self.progress;
        match self.shapes().mix {
            Mix::Only(kind) => kind % kinds,
            // The last query is of the next kind, since a list of updates alone prints nothing.
            Mix::Mostly(kind) if done + 1 == count => (kind + 1) % kinds,
            Mix::Mostly(kind) if !self.random.one_in(count.isqrt() as u64 + 2) => kind % kinds,
            Mix::InTurn(kind) => (kind + done * kinds / count) % kinds,
            Mix::Even | Mix::Mostly(_) => self.random.index(kinds),
        }
    }

    /// `range` holds the vertices so far.
    pub(super) fn parent(&mut self, shape: TreeShape, range: Span, pick: Pick) -> i128 {
        match shape {
            TreeShape::Random => self.random.pick(pick, range),
            TreeShape::Path => range.high,
            TreeShape::Star => range.low,
            TreeShape::Binary => self.random.pick(Pick::Middle, range),
            TreeShape::Caterpillar => range.high - (range.high - range.low) % 2,
            TreeShape::Deep => self.random.pick(Pick::High(3), range),
        }
    }

    /// A value on a repeated line takes the shape that an array would.
    fn in_column(&mut self, shape: ArrayShape, range: Span, pick: Pick) -> i128 {
        let (done, count) = (self.progress.0 as i128, self.progress.1 as i128);
        let part = pick.part(range, 0);
        let step = match shape {
            ArrayShape::Sorted => done,
            ArrayShape::Reversed => count - 1 - done,
            ArrayShape::Mountain => 2 * done.min(count - 1 - done),
            ArrayShape::Equal => return self.random.pick(Pick::Middle, part),
            ArrayShape::Extremes => return self.random.pick(Pick::Extremes, range),
            ArrayShape::Random | ArrayShape::FewValues => return self.random.pick(pick, range),
        };
        let edge = |step: i128| part.low + (part.high - part.low) * step / count;
        self.random.within(Span { low: edge(step), high: edge(step + 1) })
    }

    /// The greatest value that leaves each later size at least as large, if that size ever is.
    fn balanced(&self, id: VariableId, range: Span) -> i128 {
        let model = self.model;
        let is_rival = |other: &VariableId| {
            let shares_a_guard = model.guards[*other].iter().any(|g| model.guards[id].contains(g));
            model.variables[*other].is_size
                && (model.variables[*other].high.expr.uses(id) || shares_a_guard)
        };
        let rivals = (id + 1..model.variables.len()).filter(is_rival);
        let leaves_room = |rival| {
            let most = self.room_for(rival, id, range.low);
            range.last_where(|value| self.room_for(rival, id, value) >= value.min(most))
        };
        rivals.map(leaves_room).min().unwrap_or(range.high)
    }

    /// The most that `later` can be when `id` has this value.
    fn room_for(&self, later: VariableId, id: VariableId, value: i128) -> i128 {
        let (model, window) = (self.model, self.model.windows[later]);
        self.suppose(id, Span::point(value), |known| {
            let high = model.variables[later].high.expr.span(known).high;
            Span { high: window.nearest(high), ..window }.last_where(|low| {
                let known = |other: VariableId, which: Which| {
                    if other == later { Span { low, ..window } } else { known(other, which) }
                };
                model.guards[later].iter().all(|g| model.conditions[*g].expr.span(&known).high > 0)
            })
        })
    }
}
