//! Choosing a value with an eye on what follows it, so that later ranges are not empty and
//! conditions can still hold.

use super::{GenResult, Generator, RETRIES, unlucky};
use crate::spec::expr::VariableId;
use crate::spec::model::{Condition, Role, VariableKind};
use crate::spec::params::Pick;
use crate::spec::span::{Knowledge, Span, Which};

/// Values tried for one variable before the failure is left to the block around it.
const MOST_DRAWS: i128 = 64;

impl Generator<'_> {
    /// A single value, or the length of a single word.
    pub(super) fn single(&mut self, id: VariableId) -> GenResult<i128> {
        let (range, pick) = self.opening(id)?;
        let offer = self.offers[id];
        if offer.size() == 1 {
            return Ok(offer.low);
        }
        let range = Span { high: range.nearest(offer.high), ..range };
        let mut value = self.steered(id, range, pick);
        if self.model.variables[id].kind == VariableKind::Number {
            value = self.reused_number(id, range, value);
        }
        if self.allows(id, Span::point(value)) {
            return Ok(value);
        }
        // A total's share is only a wish, so the whole range is the last resort.
        let whole = self.model.variables[id].range(&self.values)?.within(self.model.windows[id]);
        let trimmed = |range: Span| range.trimmed(|part| self.allows(id, part));
        let Some((range, pick)) = (trimmed(range).map(|part| (part, pick)))
            .or_else(|| Some((trimmed(whole)?, Pick::Min)))
        else {
            return Ok(value);
        };
        for draw in 0..MOST_DRAWS {
            let value = match pick {
                Pick::Min => range.nearest(range.low + draw),
                Pick::Max => range.nearest(range.high - draw),
                Pick::Balanced => range.nearest(self.steered(id, range, pick) - draw),
                _ if pick.has_reach() => self.random.within(pick.part(range, draw / 4)),
                _ => self.random.pick(if draw < 4 { pick } else { Pick::Uniform }, range),
            };
            if self.allows(id, Span::point(value)) {
                return Ok(value);
            }
        }
        Ok(value)
    }

    /// The range that is open to a variable now, which is not empty, and how to pick from it.
    pub(super) fn opening(&mut self, id: VariableId) -> GenResult<(Span, Pick)> {
        let variable = &self.model.variables[id];
        if !std::ptr::eq(self.model, self.written) {
            // Narrowing can hide a bound that is too large, which the validator would then meet.
            self.written.variables.get(id).map(|own| own.range(&self.values)).transpose()?;
        }
        let written = variable.range(&self.values)?;
        if written.is_empty() {
            let (name, low, high) = (&variable.name, &variable.low.text, &variable.high.text);
            return Err(unlucky(variable.place, format!("`{name}` has no value in {low}..{high}")));
        }
        let window = written.within(self.model.windows[id]);
        let range = if window.is_empty() { written } else { window };
        let pick = self.pick(id);
        let (rationed, pick) = self.ration(id, range, pick);
        Ok((self.keep_up(id, range, rationed), pick))
    }

    /// After a failure, an array keeps to values that meet the conditions on its sum even when
    /// every element has the largest of them.
    pub(super) fn limited_by_sum(&self, id: VariableId, range: Span) -> Span {
        let fits = |value| self.allows(id, Span::point(value));
        if self.setbacks % 2 == 1 && fits(range.low) {
            return Span { high: range.last_where(fits), ..range };
        }
        range
    }

    /// Asks `question` as if `id` lay in `span`, with the values before it as they now are.
    pub(super) fn suppose<T>(
        &self,
        id: VariableId,
        span: Span,
        question: impl FnOnce(Knowledge<'_>) -> T,
    ) -> T {
        question(&|other: VariableId, _: Which| match other {
            _ if other == id => span,
            _ if other < id && self.model.variables[other].is_scalar() => {
                Span::point(self.values.scalars[other])
            }
            _ => self.model.windows[other],
        })
    }

    fn pick(&mut self, id: VariableId) -> Pick {
        let (pick, is_size) = (self.params.picks[id], self.model.variables[id].is_size);
        let is_repeated = self.model.variables[id].scope != 0;
        if pick == Pick::Mixed {
            return pick;
        }
        if is_size && is_repeated && self.out.len() > self.params.enough_bytes && self.setbacks == 0
        {
            return Pick::Min;
        }
        if !self.gives_way(if is_size { 4 * RETRIES } else { RETRIES }) {
            return pick;
        }
        self.has_given_up_sizes |= matches!(pick, Pick::Max | Pick::Balanced) && is_size;
        let growth = self.setbacks as i128 / 8;
        match pick {
            Pick::Min if is_size => Pick::Near(growth),
            Pick::Near(reach) if is_size => Pick::Near(reach + growth),
            Pick::Low(reach) if is_size => Pick::Low(reach + growth),
            Pick::Around(size, _) if is_size => Pick::Near((size >> growth.min(64)) + growth),
            _ if is_size => Pick::Spread,
            // Short intervals leave the most room for others.
            _ if self.model.roles[id] == Role::End && self.random.one_in(2) => Pick::Min,
            _ => self.random.choose(&[pick, Pick::Uniform, Pick::Uniform, Pick::Spread]),
        }
    }

    /// False only if no value of `id` in `span` can lead to a valid input.
    fn allows(&self, id: VariableId, span: Span) -> bool {
        let scope = self.model.variables[id].scope;
        let mut guards = self.model.guards[id].iter().map(|guard| &self.model.conditions[*guard]);
        self.suppose(id, span, |known| {
            let breaks = |condition: &Condition| {
                condition.expr.span(known).high < 1
                    && self.model.must_run(condition.scope, scope, known)
            };
            !guards.any(breaks)
        })
    }
}
