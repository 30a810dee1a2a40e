//! Which bounds a set of inputs has touched, and the report of those it has not. A bound is left
//! out of the report when the spec shows that no valid input can reach it.

use super::decimal;
use super::expr::VariableId;
use super::model::{Model, Total, Variable, VariableKind};
use super::span::Span;
use super::windows::Goal;

/// Start from the default value, and merge each valid input's into it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reached {
    pub(super) variables: Vec<Extremes>,
    pub(super) totals: Vec<Extremes>,
    /// Whether each block, and each line of an `either`, has been read.
    pub(super) scopes: Vec<bool>,
}

/// A bound that no input reached, with its line in the spec.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreached {
    pub line: usize,
    pub message: String,
    /// A test comes within a hundredth of it.
    pub is_near: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Extremes {
    pub seen: Option<Span>,
    /// A value was equal to its bound as written.
    pub met_low: bool,
    pub met_high: bool,
}

impl Reached {
    pub fn merge(&mut self, other: &Self) {
        merge_each(&mut self.variables, &other.variables, Extremes::merge);
        merge_each(&mut self.totals, &other.totals, Extremes::merge);
        merge_each(&mut self.scopes, &other.scopes, |own, other| *own |= other);
    }

    pub(super) fn empty(model: &Model) -> Self {
        Self {
            variables: vec![Extremes::default(); model.variables.len()],
            totals: vec![Extremes::default(); model.totals.len()],
            scopes: vec![false; model.scopes.len()],
        }
    }

    /// The greatest value that each size had, such as `n = 200`.
    pub(super) fn largest_sizes(&self, model: &Model) -> Vec<String> {
        let sizes = model
            .variables
            .iter()
            .zip(&self.variables)
            .filter(|(v, _)| v.is_size && v.low.text != v.high.text);
        let largest = |(variable, extremes): (&Variable, &Extremes)| {
            let (name, most) = (&variable.name, extremes.seen?.high);
            Some(if matches!(variable.kind, VariableKind::Word(_)) {
                format!("len({name}) = {most}")
            } else {
                format!("{name} = {most}")
            })
        };
        sizes.filter_map(largest).collect()
    }

    pub(super) fn gaps(&self, model: &Model) -> Vec<Unreached> {
        let mut all = Self::empty(model);
        all.merge(self);
        let mut gaps = Vec::new();
        let mut report = |line, (what, is_near): (String, bool)| {
            gaps.push(Unreached { line, message: format!("no test has {what}"), is_near });
        };
        for (id, scope) in model.scopes.iter().enumerate() {
            let is_parent_read = scope.parent.is_some_and(|parent| all.scopes[parent]);
            if is_parent_read && !all.scopes[id] && model.can_run(id) {
                let what = if scope.count.is_some() { "this block" } else { "this kind of line" };
                report(scope.place.line, (what.to_owned(), false));
            }
        }
        for (id, variable) in model.variables.iter().enumerate() {
            for what in all.variables[id].missed_values(model, id) {
                report(variable.place.line, what);
            }
        }
        for (total, extremes) in model.totals.iter().zip(&all.totals) {
            if let Some(what) = extremes.missed_limit(model, total) {
                report(total.term.place.line, what);
            }
        }
        gaps.sort_by_key(|gap| gap.line);
        gaps
    }
}

fn merge_each<T: Copy + Default>(own: &mut Vec<T>, others: &[T], merge: fn(&mut T, T)) {
    own.resize(own.len().max(others.len()), T::default());
    own.iter_mut().zip(others).for_each(|(own, other)| merge(own, *other));
}

impl Extremes {
    /// Takes in values that spread over `seen`, and were allowed `range`.
    #[inline]
    pub fn note(&mut self, seen: Span, range: Span) {
        let (met_low, met_high) = (seen.low == range.low, seen.high == range.high);
        self.merge(Self { seen: Some(seen), met_low, met_high });
    }

    #[inline]
    fn merge(&mut self, other: Self) {
        self.seen = match (self.seen, other.seen) {
            (Some(a), Some(b)) => Some(a.hull(b)),
            (a, b) => a.or(b),
        };
        self.met_low |= other.met_low;
        self.met_high |= other.met_high;
    }

    fn missed_values(&self, model: &Model, id: VariableId) -> Vec<(String, bool)> {
        let variable = &model.variables[id];
        // With `length n`, whatever is missed is already reported for n.
        let Some(seen) = self.seen.filter(|_| variable.low.text != variable.high.text) else {
            return Vec::new();
        };
        let is_vertex = matches!(variable.kind, VariableKind::Vertex { .. });
        let is_pooled = |other: &VariableId| {
            *other == id || (is_vertex && model.variables[*other].kind == variable.kind)
        };
        let pool: Vec<VariableId> = (0..model.variables.len()).filter(is_pooled).collect();
        let window = pool.iter().map(|id| model.windows[*id]).fold(seen, Span::hull);
        let can_reach = |goal| pool.iter().any(|id| model.can_reach(*id, goal));
        let names: Vec<&str> = pool.iter().map(|id| model.variables[*id].name.as_str()).collect();
        let name = match variable.kind {
            VariableKind::Word(_) => format!("len({})", variable.name),
            _ => names.join(" or "),
        };
        let show = |value| decimal::show(value, variable.digits);
        let mut missed = Vec::new();
        for (bound, goal, is_met, utmost, closest, word) in [
            (&variable.low, Goal::LowBound, self.met_low, window.low, seen.low, "lowest"),
            (&variable.high, Goal::HighBound, self.met_high, window.high, seen.high, "highest"),
        ] {
            let constant = bound.expr.constant();
            if constant.is_none() && !is_met && can_reach(goal) {
                missed.push((format!("{name} = {}", bound.text), false));
            }
            if closest != utmost && can_reach(Goal::Value(utmost)) {
                let value =
                    if constant == Some(utmost) { bound.text.clone() } else { show(utmost) };
                let what = format!("{name} = {value} (the {word} is {})", show(closest));
                missed.push((what, is_near(closest, utmost)));
            }
        }
        missed
    }

    fn missed_limit(&self, model: &Model, total: &Total) -> Option<(String, bool)> {
        let known = &|id: VariableId, _| model.windows[id];
        let is_in_reach = model.cost(total, 0, known).high >= total.limit.expr.span(known).low;
        let seen = self.seen.filter(|_| !self.met_high && is_in_reach)?;
        let highest = decimal::show(seen.high, total.digits);
        let what =
            format!("total {} = {} (the highest is {highest})", total.term.text, total.limit.text);
        Some((what, is_near(seen.high, total.limit.expr.span(known).high)))
    }
}

fn is_near(closest: i128, bound: i128) -> bool {
    closest.abs_diff(bound) <= bound.unsigned_abs() / 100
}
