//! Making a failing input small: by the spec if there is one, or else by drawing more inputs.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use rayon::prelude::*;

use super::found::Find;
use super::trials::{Failure, Trials};
use crate::report::Verdict;
use crate::testset::maker::Unusable;

/// With no spec, this many more inputs are drawn. Fewer are if each failure takes long.
const MORE_DRAWS: u64 = 200;
const MORE_DRAWS_FOR_TLE: u64 = 10;
/// Starting the programs costs about as much as this many bytes of input.
const BYTES_A_RUN: usize = 64 << 10;

#[derive(Clone, Copy)]
pub struct ShrinkBudget {
    pub deadline: Option<Instant>,
    /// The most bytes to try, over all inputs.
    pub bytes: usize,
    /// The most runs that may end at a limit.
    pub slow_failures: usize,
}

/// The smallest input that was found to fail in the same way.
pub struct Shrunk<T> {
    pub number: u64,
    pub input: Vec<u8>,
    pub failure: Failure,
    test: T,
}

impl Trials<'_> {
    /// Finds a smaller valid test on which `suspect` gets the same verdict.
    pub fn shrink(&self, suspect: usize, find: &Find, budget: ShrinkBudget) -> Option<Find> {
        let fails = |input: &[u8]| {
            let test = self.make(input).ok()?;
            Some((self.fails(suspect, &test)?, test))
        };
        let Shrunk { number, failure, test, .. } =
            self.smallest(find.number, find.test.input(), find.failure.verdict(), budget, fails)?;
        Some(Find { number, test: Arc::new(test), failure })
    }

    /// Finds a smaller valid input on which the reference gets the same verdict.
    pub fn shrink_for_reference(
        &self,
        number: u64,
        input: &[u8],
        verdict: Verdict,
        budget: ShrinkBudget,
    ) -> Option<Shrunk<()>> {
        self.smallest(number, input, verdict, budget, |input| match self.make(input) {
            Err(Unusable::ReferenceFailed(run)) => Some((Failure::from(*run), ())),
            _ => None,
        })
    }

    fn smallest<T: Send>(
        &self,
        number: u64,
        input: &[u8],
        verdict: Verdict,
        budget: ShrinkBudget,
        fails: impl Fn(&[u8]) -> Option<(Failure, T)> + Sync,
    ) -> Option<Shrunk<T>> {
        let slow_failures = AtomicUsize::new(0);
        let fails_alike = |number: u64, input: &[u8]| {
            self.session.pass_over(1);
            let (failure, test) = fails(input)?;
            slow_failures.fetch_add(usize::from(failure.hits_a_limit()), Ordering::Relaxed);
            let is_alike = failure.verdict() == verdict;
            is_alike.then(|| Shrunk { number, input: input.to_owned(), failure, test })
        };
        let Some(spec) = &self.source.spec else {
            let draws = if verdict == Verdict::TimeLimit { MORE_DRAWS_FOR_TLE } else { MORE_DRAWS };
            let smaller = |number: u64| {
                if self.is_late(budget.deadline) {
                    return None;
                }
                let other = self.source.make(number).ok().filter(|new| new.len() < input.len())?;
                fails_alike(number, &other)
            };
            let others = (number + 1..=number + draws).into_par_iter().filter_map(smaller);
            return (self.session)
                .in_parallel(|| others.min_by_key(|shrunk| (shrunk.input.len(), shrunk.number)));
        };
        let (mut best, mut bytes) = (None, 0);
        spec.shrink(input, &mut |input| {
            bytes += input.len() + BYTES_A_RUN;
            if self.is_late(budget.deadline)
                || bytes > budget.bytes
                || slow_failures.load(Ordering::Relaxed) >= budget.slow_failures
            {
                return ControlFlow::Break(());
            }
            let shrunk = fails_alike(number, input);
            let still_fails = shrunk.is_some();
            best = shrunk.or(best.take());
            ControlFlow::Continue(still_fails)
        });
        best
    }
}
