//! Adding up each `total` while its `repeat` is read, and blaming the value that took it too far.

use super::Reader;
use super::cursor::{ReadResult, fault};
use super::values::quote_bound;
use crate::spec::decimal;
use crate::spec::expr::{Undefined, VariableId};
use crate::spec::model::Repeat;
use crate::spec::span::Span;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    sum: i128,
    limit: i128,
    passed_at: Option<usize>,
}

impl Reader<'_> {
    pub(super) fn open_totals(&mut self, repeat: &Repeat) -> ReadResult {
        for (total, tally) in self.model.all_totals().zip(&mut self.tallies) {
            if total.path[0] == repeat.scope {
                *tally = Tally { limit: total.limit.value(&self.values)?, ..Tally::default() };
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn tally(&mut self, id: VariableId) -> ReadResult {
        for (total, tally) in self.model.all_totals().zip(&mut self.tallies) {
            if total.variable == id && !self.is_trial {
                let sum = tally.sum.checked_add(total.term.value(&self.values)?);
                tally.sum = sum.ok_or_else(|| total.term.error(Undefined::Overflow))?;
                // Negative terms may yet bring the sum back, so the verdict waits for the end.
                let is_over = tally.sum > tally.limit;
                tally.passed_at = tally.passed_at.or(Some(self.starts[id])).filter(|_| is_over);
            }
        }
        Ok(())
    }

    pub(super) fn close_totals(&mut self, repeat: &Repeat, start: usize) -> ReadResult {
        for (floor, tally) in self.model.floors.iter().zip(&self.tallies[self.model.totals.len()..])
        {
            if floor.path[0] == repeat.scope && tally.sum < tally.limit {
                let (term, sum) = (&floor.term.text, decimal::show(tally.sum, floor.digits));
                let limit = quote_bound(&floor.limit, tally.limit, floor.digits);
                return Err(fault(start, format!("total {term} = {sum} is below {limit}")));
            }
        }
        for (index, total) in self.model.totals.iter().enumerate() {
            let Tally { sum, limit, passed_at } = self.tallies[index];
            if total.path[0] != repeat.scope {
                continue;
            }
            if sum > limit {
                let (term, sum) = (&total.term.text, decimal::show(sum, total.digits));
                let limit = quote_bound(&total.limit, limit, total.digits);
                let message = format!("total {term} = {sum} is above {limit}");
                return Err(fault(passed_at.unwrap_or(start), message));
            }
            self.reached.totals[index].note(Span::point(sum), Span { high: limit, ..Span::ALL });
        }
        Ok(())
    }
}
