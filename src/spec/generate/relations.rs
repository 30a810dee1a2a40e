//! Meeting the rules between lines. Values that are ordered or distinct are drawn together, as an
//! array would be, and each interval ends before the next begins. Tuples are drawn until new,
//! unless they take up much of their room.

use super::{GenResult, Generator, unlucky};
use crate::spec::expr::VariableId;
use crate::spec::model::{Relation, Repeat, SortOrder, Statement, VariableKind};
use crate::spec::relation;
use crate::spec::span::Span;

/// The values of one variable in all the repetitions.
pub struct PickedValues {
    id: VariableId,
    values: Vec<i128>,
    /// For the starts of intervals: the variable of their ends, and the starts in order.
    ends: Option<(VariableId, Vec<i128>)>,
}

impl Generator<'_> {
    pub(super) fn columns(
        &mut self,
        repeat: &Repeat,
        count: usize,
    ) -> GenResult<Vec<PickedValues>> {
        let model = self.model;
        relation::begin(model, repeat.scope, &mut self.histories);
        let mut columns: Vec<PickedValues> = Vec::new();
        for statement in
            repeat.body.iter().filter(|_| count > 0 && !model.scopes[repeat.scope].is_branch)
        {
            let Statement::Relation(index) = statement else { continue };
            let relation = &model.relations[*index];
            if self.improvises && !relation.keys.is_empty() && columns.is_empty() {
                columns.extend(self.dense_tuples(relation, count)?);
            }
            let Some([id, end]) = relation.ends.filter(|_| relation.keys.is_empty()) else {
                continue;
            };
            let variable = &model.variables[id];
            if variable.kind != VariableKind::Number
                || variable.scope != repeat.scope
                || !model.has_outer_bounds(id)
            {
                continue;
            }
            let distinct = variable.order.distinct || relation.order.distinct;
            let order = SortOrder { distinct, ..variable.order };
            columns.retain(|column| column.id != id);
            columns.push(if id == end {
                PickedValues { id, values: self.array(id, count, order, 0)?, ends: None }
            } else {
                self.intervals([id, end], count, order)?
            });
        }
        Ok(columns)
    }

    /// Draws distinct tuples all at once, if so many that drawing each would mostly repeat one.
    fn dense_tuples(&mut self, relation: &Relation, count: usize) -> GenResult<Vec<PickedValues>> {
        let model = self.model;
        let is_free = |id: &VariableId| {
            let variable = &model.variables[*id];
            (variable.kind == VariableKind::Number && variable.is_scalar())
                && (variable.scope == relation.scope && model.has_outer_bounds(*id))
        };
        let mut ids: Vec<VariableId> = relation.variables().collect();
        ids.dedup();
        if ids.len() != relation.keys.len() + 1 || !ids.iter().all(is_free) {
            return Ok(Vec::new());
        }
        let ranges = ids.iter().map(|id| model.variables[*id].range(&self.values));
        let ranges: Vec<Span> = ranges.collect::<Result<_, _>>()?;
        let room = ranges.iter().fold(1, |room: i128, range| room.saturating_mul(range.size()));
        if !(count as i128..=4 * count as i128).contains(&room) {
            return Ok(Vec::new());
        }
        let mut codes = self.random.distinct(count, Span { low: 0, high: room - 1 });
        let column = |(id, range): (VariableId, Span)| {
            let values = codes.iter().map(|code| range.low + code % range.size()).collect();
            codes.iter_mut().for_each(|code| *code /= range.size());
            PickedValues { id, values, ends: None }
        };
        Ok(ids.into_iter().zip(ranges).map(column).collect())
    }

    /// Gives a repetition that has failed the values of a later one, where their order is free.
    pub(super) fn swap_columns(&mut self, columns: &mut [PickedValues], position: usize) {
        let is_free = |column: &PickedValues| !self.model.variables[column.id].order.sorted;
        if let Some(first) = columns.first().filter(|_| columns.iter().all(is_free)) {
            let later = position + self.random.index(first.values.len() - position);
            columns.iter_mut().for_each(|column| column.values.swap(position, later));
        }
    }

    /// Starts that are far enough apart for the shortest intervals.
    fn intervals(
        &mut self,
        [id, end]: [VariableId; 2],
        count: usize,
        order: SortOrder,
    ) -> GenResult<PickedValues> {
        let first = self.model.variables[id].range(&self.values)?.low;
        let least_end = self.suppose(id, Span::point(first), |known| {
            self.model.variables[end].low.expr.span(known).low
        });
        let gap = least_end.saturating_sub(first).clamp(0, 1 << 64);
        let drawn = self.array(id, count, order, gap * (count as i128 - 1))?;
        let mut starts = drawn.clone();
        starts.sort_unstable();
        let spread =
            |value: &i128| value + gap * starts.partition_point(|other| other < value) as i128;
        let (values, starts) =
            (drawn.iter().map(spread).collect(), starts.iter().map(spread).collect());
        Ok(PickedValues { id, values, ends: Some((end, starts)) })
    }

    /// Narrows the variables of the columns to their part in this repetition.
    pub(super) fn offer_columns(&mut self, columns: &[PickedValues], position: usize) {
        for PickedValues { id, values, ends } in columns {
            let value = values[position];
            self.offers[*id] = Span::point(value);
            if let Some((end, starts)) = ends {
                let next = starts.get(starts.partition_point(|start| *start <= value));
                self.offers[*end] =
                    Span { high: next.map_or(i128::MAX, |next| next - 1), ..Span::ALL };
            }
        }
    }

    pub(super) fn relate(&mut self, index: usize) -> GenResult {
        let relation = &self.model.relations[index];
        let added =
            self.histories[relation.pool].add(self.model, relation, &self.values, self.out.len());
        added.map_err(|_| unlucky(relation.place, format!("`{}` does not hold", relation.text)))
    }
}
