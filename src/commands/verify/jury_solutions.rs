//! The jury's solutions to one problem, as the checks on their verdicts see them.

use std::collections::BTreeSet;

use crate::engine::{OpenProblem, RunPlan, Session};

pub struct JurySolutions<'a> {
    pub session: &'a Session<'a>,
    pub problem: &'a OpenProblem,
    /// The reference is first, if there is one.
    pub plans: &'a [RunPlan<'a>],
}

impl JurySolutions<'_> {
    /// The accepted solutions for which `holds`. Copies of one program count once.
    pub fn agreeing(&self, holds: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut seen = BTreeSet::new();
        let mut is_new = |plan: &RunPlan<'_>| {
            let source = plan.source.path().and_then(|path| std::fs::read(path).ok());
            seen.insert(source.unwrap_or_else(|| plan.source.name.clone().into_bytes()))
        };
        let accepted = (0..self.plans.len())
            .filter(|index| self.plans[*index].expectation.is_accepted() && holds(*index));
        accepted.filter(|index| is_new(&self.plans[*index])).collect()
    }
}
