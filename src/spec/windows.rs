//! What each variable can be in a valid input, worked out from the spec alone. A window may
//! hold values that no input has, but never lacks one. Validation does not rely on any of this.

use std::cell::Cell;

use super::expr::VariableId;
use super::formula::LARGEST_VALUE;
use super::model::{Model, ScopeId, VariableKind};
use super::span::{Span, Which};

const ANY_VALUE: Span = Span { low: -LARGEST_VALUE, high: LARGEST_VALUE };
/// How many variables and conditions one search for an example may look at.
const SEARCH_WORK: usize = 100_000;

/// A question about the inputs in which one value of `variable` lies in `span`.
#[derive(Clone, Copy)]
struct Focus {
    variable: VariableId,
    span: Span,
}

/// The value that a variable is asked to have.
#[derive(Clone, Copy)]
pub enum Goal {
    Value(i128),
    LowBound,
    HighBound,
}

impl Model {
    /// Fills in the conditions, windows, guards and roles.
    pub fn analyse(&mut self) {
        self.conditions.clear();
        self.windows = vec![ANY_VALUE; self.variables.len()];
        self.windows = self.propagate(&self.windows, None, None).unwrap_or_default();
        // The second round sees how the first one changed the least size of a case.
        for _ in 0..2 {
            self.conditions = self.list_conditions();
            for variable in 0..self.variables.len() {
                if let Some(window) = self.trim(&self.windows, variable) {
                    self.windows[variable] = window;
                }
            }
        }
        self.guards = vec![Vec::new(); self.variables.len()];
        for (index, condition) in self.conditions.iter().enumerate() {
            if condition.expr.span(&|variable, _| self.windows[variable]).low < 1 {
                condition.variables.iter().for_each(|id| self.guards[*id].push(index));
            }
        }
        self.roles = self.find_roles();
    }

    /// False only if no valid input runs `scope`.
    pub fn can_run(&self, scope: ScopeId) -> bool {
        self.propagate(&self.windows, Some(scope), None).is_some()
    }

    /// Whether `variable` can meet `goal`, judged by trying the ends of the ranges it is tied to.
    pub fn can_reach(&self, variable: VariableId, goal: Goal) -> bool {
        let steps = Cell::new(SEARCH_WORK / (self.variables.len() + self.conditions.len()));
        let span = if let Goal::Value(value) = goal { Span::point(value) } else { ANY_VALUE };
        let focus = Focus { variable, span };
        self.search(&self.windows, &self.tied_to(variable), focus, goal, &steps)
    }

    fn search(
        &self,
        windows: &[Span],
        open: &[VariableId],
        focus: Focus,
        goal: Goal,
        steps: &Cell<usize>,
    ) -> bool {
        let scope = self.variables[focus.variable].scope;
        let Some(mut windows) = self.propagate(windows, Some(scope), Some(focus)) else {
            return false;
        };
        let Some((&next, open)) = open.split_first().filter(|_| steps.get() > 0) else {
            return true;
        };
        let variable = &self.variables[next];
        if next == focus.variable {
            let span = match goal {
                Goal::Value(_) => focus.span,
                Goal::LowBound => variable.low.expr.span(&|id, _| windows[id]),
                Goal::HighBound => variable.high.expr.span(&|id, _| windows[id]),
            };
            return self.search(&windows, open, Focus { span, ..focus }, goal, steps);
        }
        let possible = |span| {
            steps.set(steps.get().saturating_sub(1));
            let mut narrowed = windows.clone();
            narrowed[next] = span;
            self.propagate(&narrowed, Some(scope), Some(focus)).is_some()
        };
        let Some(span @ Span { low, high }) = windows[next].trimmed(possible) else {
            return false;
        };
        let mut samples = [low, low + 1, low.midpoint(high), high - 1, high].to_vec();
        samples.retain(|sample| span.has(*sample));
        samples.sort_unstable();
        samples.dedup();
        samples.into_iter().any(|sample| {
            windows[next] = Span::point(sample);
            self.search(&windows, open, focus, goal, steps)
        })
    }

    /// `variable`, and the single values that a chain of conditions links it to, in order.
    fn tied_to(&self, variable: VariableId) -> Vec<VariableId> {
        let mut tied = vec![variable];
        let mut next = 0;
        while let Some(&id) = tied.get(next) {
            let bounds = [&self.variables[id].low, &self.variables[id].high];
            let guards = self.guards[id].iter().map(|guard| &self.conditions[*guard].expr);
            for expr in bounds.into_iter().map(|bound| &bound.expr).chain(guards) {
                let mut new = expr.variables();
                new.retain(|id| !tied.contains(id));
                tied.append(&mut new);
            }
            next += 1;
        }
        tied.retain(|id| *id == variable || self.variables[*id].is_scalar());
        tied.sort_unstable();
        tied
    }

    fn trim(&self, windows: &[Span], variable: VariableId) -> Option<Span> {
        let scope = Some(self.variables[variable].scope);
        let possible = |span| self.propagate(windows, scope, Some(Focus { variable, span }));
        windows[variable].trimmed(|span| possible(span).is_some())
    }

    /// Narrows each window to its variable's bounds; `None` if no input that runs `given` fits.
    fn propagate(
        &self,
        windows: &[Span],
        given: Option<ScopeId>,
        focus: Option<Focus>,
    ) -> Option<Vec<Span>> {
        let mut windows = windows.to_vec();
        let mut focused = ANY_VALUE;
        for (id, variable) in self.variables.iter().enumerate() {
            let known = &|id: VariableId, _| windows[id];
            let (low, high) = (variable.low.expr.span(known), variable.high.expr.span(known));
            let mut window = windows[id].within(Span { low: low.low, high: high.high });
            if let Some(focus) = focus.filter(|focus| focus.variable == id) {
                focused = Some(window.within(focus.span)).filter(|span| !span.is_empty())?;
                window = if variable.is_scalar() { focused } else { window };
            }
            let is_read = |given| {
                variable.kind != VariableKind::Index
                    && variable.length().span(known).low > 0
                    && self.must_run(variable.scope, given, known)
            };
            if !window.is_empty() {
                windows[id] = window;
            } else if given.is_some_and(is_read) {
                return None;
            }
        }
        let Some(given) = given else { return Some(windows) };
        let known = &|id: VariableId, which| match focus {
            Some(focus) if focus.variable == id && which == Which::One => focused,
            _ => windows[id],
        };
        let is_entered = |scope| self.runs(scope, known).high > 0;
        let has_room = |id: VariableId| self.variables[id].length().span(known).high > 0;
        let holds = self.conditions.iter().all(|condition| {
            condition.expr.span(known).high > 0 || !self.must_run(condition.scope, given, known)
        });
        let is_possible = holds
            && self.ancestry(given).all(is_entered)
            && focus.is_none_or(|focus| has_room(focus.variable));
        is_possible.then_some(windows)
    }
}
