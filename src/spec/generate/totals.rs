//! Sharing each `total` between repetitions, so that the last one still has room for its
//! smallest case and the limit is used up where the ranges allow it.

use super::{GenResult, Generator, Stop};
use crate::spec::expr::{Undefined, VariableId};
use crate::spec::model::{MOST_TOTALS, Repeat, ScopeId, Total};
use crate::spec::params::{Pick, Split};
use crate::spec::span::Span;

/// A total so far, and how high it may go.
#[derive(Clone, Copy, Default)]
pub struct Budget {
    sum: i128,
    /// By the end of the current repetition.
    ceiling: i128,
    limit: i128,
}

/// How high each total may be at the end of a `repeat`.
type Ceilings = [i128; 2 * MOST_TOTALS];

impl Generator<'_> {
    pub(super) fn open_totals(&mut self, repeat: &Repeat) -> GenResult<Ceilings> {
        for (total, budget) in self.model.all_totals().zip(&mut self.budgets) {
            if total.path[0] == repeat.scope {
                let limit = total.limit.value(&self.values)?;
                *budget = Budget { sum: 0, ceiling: limit, limit };
            }
        }
        Ok(self.budgets.map(|budget| budget.ceiling))
    }

    /// Sets the ceilings for the next of the `left` repetitions.
    pub(super) fn share_totals(&mut self, repeat: &Repeat, ceilings: &Ceilings, left: usize) {
        for (index, total) in self.model.totals.iter().enumerate() {
            let Some(depth) = total.path.iter().position(|scope| *scope == repeat.scope) else {
                continue;
            };
            let (sum, left) = (self.budgets[index].sum, left as i128);
            let least =
                self.model.cost(total, depth + 1, &|id, _| self.model.windows[id]).low.max(0);
            let spare =
                ceilings[index].saturating_sub(sum).saturating_sub(least.saturating_mul(left));
            let extra = match self.split {
                Split::Random if left > 1 && spare > 0 => {
                    self.random.within(Span { low: 0, high: spare / left * 2 })
                }
                _ => spare / left,
            };
            self.budgets[index].ceiling = sum.saturating_add(least).saturating_add(extra);
        }
    }

    /// Cuts `range` down to what the totals have room for, and says how to pick from it.
    pub(super) fn ration(&self, id: VariableId, mut range: Span, mut pick: Pick) -> (Span, Pick) {
        let home = self.model.variables[id].scope;
        let is_free = pick == Pick::Uniform;
        for (total, budget) in self.model.totals.iter().zip(&self.budgets) {
            let depth = total.path.iter().take_while(|s| self.model.encloses(**s, home)).count();
            let mut counts = total.path[depth..].iter().flat_map(|s| &self.model.scopes[*s].count);
            let is_count = counts.any(|count| count.uses(id));
            if !is_count && !total.term.expr.uses(id) {
                continue;
            }
            let room = match depth {
                0 => self.suppose(id, range, |known| total.limit.expr.span(known)).high,
                _ => budget.ceiling.saturating_sub(budget.sum),
            };
            let cost = |value| {
                self.suppose(id, Span::point(value), |known| self.model.cost(total, depth, known))
            };
            let is_inner = id == total.variable || depth > 0 && depth < total.path.len();
            let counts_cases = self.split == Split::OneHuge && is_count && depth == 0;
            let few_cases = || range.last_where(|value| cost(value).high <= room);
            let high = match self.params.is_lenient {
                false if counts_cases && is_free => few_cases(),
                // Fewer repetitions are larger ones only if it is a size that is summed.
                true if counts_cases && self.sums_sizes(total) => range.nearest(few_cases().max(1)),
                _ if cost(range.low).low > cost(range.high).low => range.high,
                _ => range.last_where(|value| cost(value).low <= room),
            };
            let fills_up = match self.split {
                Split::OneHuge => true,
                Split::ManyTiny if depth == 0 => is_count,
                _ => is_inner && high < range.high,
            };
            range.high = high;
            if is_free && fills_up && self.setbacks == 0 {
                pick = Pick::Max;
            }
        }
        (range, pick)
    }

    /// Cuts from `rationed` the values that would put a lower limit out of reach, even if all the
    /// later repetitions added their most. `whole` is the range before it was rationed.
    pub(super) fn keep_up(&self, id: VariableId, whole: Span, mut rationed: Span) -> Span {
        for (floor, budget) in self.floors().filter(|(f, _)| f.variable == id && f.path.len() == 1)
        {
            let windows = |other: VariableId, _| match &self.model.variables[other] {
                variable if variable.scope != floor.path[0] && variable.is_scalar() => {
                    Span::point(self.values.scalars[other])
                }
                _ if other == id && self.model.has_outer_bounds(id) => whole,
                _ => self.model.windows[other],
            };
            let later = (self.progress.1 - self.progress.0 - 1) as i128;
            let to_come = floor.term.expr.span(&windows).high.saturating_mul(later);
            let needed = budget.limit.saturating_sub(budget.sum).saturating_sub(to_come);
            let is_enough =
                |part| self.suppose(id, part, |known| floor.term.expr.span(known).high >= needed);
            if let Some(enough) = whole.trimmed(is_enough) {
                rationed =
                    Span { low: enough.nearest(rationed.low), high: enough.nearest(rationed.high) };
            }
        }
        rationed
    }

    fn floors(&self) -> impl Iterator<Item = (&Total, &Budget)> {
        self.model.floors.iter().zip(&self.budgets[self.model.totals.len()..])
    }

    fn sums_sizes(&self, total: &Total) -> bool {
        let is_inner_size = |id: VariableId| {
            let variable = &self.model.variables[id];
            variable.is_size && self.model.encloses(total.path[0], variable.scope)
        };
        total.term.expr.variables().into_iter().any(is_inner_size)
    }

    pub(super) fn tally(&mut self, id: VariableId) -> GenResult {
        for (total, budget) in self.model.all_totals().zip(&mut self.budgets) {
            if total.variable == id {
                let sum = budget.sum.checked_add(total.term.value(&self.values)?);
                budget.sum = sum.ok_or_else(|| total.term.error(Undefined::Overflow))?;
            }
        }
        Ok(())
    }

    /// Fails if the line of an `either` that was just made took a total past its limit.
    pub(super) fn afford(&self, scope: ScopeId) -> GenResult {
        self.check_limits(|total| total.path.last() == Some(&scope))
    }

    pub(super) fn close_totals(&mut self, repeat: &Repeat, ceilings: &Ceilings) -> GenResult {
        self.budgets.iter_mut().zip(ceilings).for_each(|(budget, outer)| budget.ceiling = *outer);
        let is_short = |(floor, budget): &(&Total, &Budget)| {
            floor.path[0] == repeat.scope && budget.sum < budget.limit
        };
        if let Some((Total { term, limit, .. }, _)) = self.floors().find(is_short) {
            return Err(Stop::Unlucky(term.error(format!("adds up to less than {}", limit.text))));
        }
        self.check_limits(|total| total.path[0] == repeat.scope)
    }

    fn check_limits(&self, is_due: impl Fn(&Total) -> bool) -> GenResult {
        let mut totals = self.model.totals.iter().zip(&self.budgets);
        match totals.find(|(total, budget)| is_due(total) && budget.sum > budget.limit) {
            Some((Total { term, limit, .. }, _)) => {
                Err(Stop::Unlucky(term.error(format!("adds up to more than {}", limit.text))))
            }
            None => Ok(()),
        }
    }
}
