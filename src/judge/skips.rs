//! Which tests need not run, given the failures so far.
//!
//! Only a failure earlier in test order ever excuses a test. So replaying the results in that
//! order marks the same tests as skipped, however the runs happened to overlap.

use serde::{Deserialize, Serialize};

use super::CheckResult;
use crate::problem::{Acceptance, Expectation, Member, Problem, Scoring};
use crate::report::{Cause, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SkipPolicy {
    Never,
    /// Tests that can no longer change the score.
    Decided,
    AfterFailure,
    AfterTimeLimit,
}

impl SkipPolicy {
    /// This policy, unless the tests that it would skip are needed after all: by an expectation about
    /// every test, or because a part of the tests has no score to decide.
    pub fn allowed_by(self, problem: &Problem, expectation: &Expectation) -> Self {
        let is_whole = problem.tests.iter().all(|test| test.is_selected);
        let needs_all = !is_whole || expectation.needs_every_test();
        if self == Self::Decided && needs_all { Self::Never } else { self }
    }
}

pub struct Skips<'a> {
    scoring: &'a Scoring,
    policy: SkipPolicy,
    groups_of_test: Vec<Vec<usize>>,
    parents: Vec<Option<usize>>,
    /// By group, the first test after which its other tests do not matter.
    closed_after: Vec<usize>,
    stopped_after: usize,
}

impl<'a> Skips<'a> {
    pub fn new(scoring: &'a Scoring, test_count: usize, policy: SkipPolicy) -> Self {
        let can_close = scoring
            .groups
            .iter()
            .any(|group| group.stops_at_rejection || !group.requires.is_empty());
        let policy =
            if policy == SkipPolicy::Decided && !can_close { SkipPolicy::Never } else { policy };
        let mut groups_of_test =
            vec![Vec::new(); if policy == SkipPolicy::Decided { test_count } else { 0 }];
        let mut parents = vec![None; scoring.groups.len()];
        for (index, group) in
            scoring.groups.iter().enumerate().filter(|_| policy == SkipPolicy::Decided)
        {
            for member in &group.members {
                match *member {
                    Member::Test(test) => groups_of_test[test].push(index),
                    Member::Group(inner) => parents[inner] = Some(index),
                }
            }
        }
        let closed_after = vec![usize::MAX; scoring.groups.len()];
        Self { scoring, policy, groups_of_test, parents, closed_after, stopped_after: usize::MAX }
    }

    pub fn excuses(&self, test: usize) -> bool {
        let is_closed = |group: &usize| {
            std::iter::successors(Some(*group), |group| self.parents[*group])
                .any(|group| self.closed_after[group] < test)
        };
        let groups = self.groups_of_test.get(test).map_or(&[][..], Vec::as_slice);
        self.stopped_after < test || (!groups.is_empty() && groups.iter().all(is_closed))
    }

    /// Records a test's result. After a failure that a setting would fix, the other tests still
    /// run, since only they can show that the setting would help.
    pub fn note(&mut self, test: usize, result: &CheckResult) {
        let verdict = result.verdict;
        match self.policy {
            SkipPolicy::AfterFailure if verdict.is_failure() => {
                self.stopped_after = self.stopped_after.min(test)
            }
            SkipPolicy::AfterTimeLimit if verdict == Verdict::TimeLimit => {
                self.stopped_after = self.stopped_after.min(test)
            }
            SkipPolicy::Decided
                if verdict.is_failure()
                    && !result.cause.as_ref().is_some_and(Cause::is_about_one_output)
                    && !matches!(verdict, Verdict::Partial | Verdict::JudgeError) =>
            {
                for group in self.groups_of_test[test].clone() {
                    self.reject_member_of(group, test);
                }
            }
            _ => {}
        }
    }

    fn reject_member_of(&mut self, index: usize, test: usize) {
        let group = &self.scoring.groups[index];
        if group.stops_at_rejection {
            self.closed_after[index] = self.closed_after[index].min(test);
        }
        self.close_dependents(index, test);
        if let Some(parent) =
            self.parents[index].filter(|_| group.acceptance == Acceptance::AllMembers)
        {
            // The parent stops after this member as a whole, and the member may run on.
            let is_over = group.stops_at_rejection;
            let last = if is_over {
                test
            } else {
                self.scoring.tests_of(index).into_iter().max().unwrap_or(test)
            };
            self.reject_member_of(parent, last);
        }
    }

    fn close_dependents(&mut self, failed: usize, test: usize) {
        for (index, group) in self.scoring.groups.iter().enumerate() {
            if group.requires.contains(&failed) && self.closed_after[index] > test {
                self.closed_after[index] = test;
                self.close_dependents(index, test);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::{CheckResult, Tally};
    use crate::problem::{Combine, Group};
    use crate::units::exact;

    fn random_group(rng: &mut fastrand::Rng, members: Vec<Member>) -> Group {
        Group {
            members,
            combine: [
                Combine::Sum,
                Combine::Average,
                Combine::Min,
                Combine::Max,
                Combine::AllOrNothing,
            ][rng.usize(..5)],
            acceptance: [
                Acceptance::AllMembers,
                Acceptance::AllMembers,
                Acceptance::AnyMember,
                Acceptance::Always,
            ][rng.usize(..4)],
            test_points: exact::whole(rng.usize(1..30)),
            stops_at_rejection: rng.bool(),
            ..Group::default()
        }
    }

    /// Nested folders, as Kattis has them; or flat groups that overlap and require each other.
    fn random_scoring(rng: &mut fastrand::Rng) -> Scoring {
        let (mut scoring, is_nested) =
            (Scoring { requirements_cap: rng.bool(), ..Scoring::default() }, rng.bool());
        for index in 0..4 {
            let tests =
                (0..12).filter(|test| if is_nested { test / 3 == index } else { rng.u8(..3) == 0 });
            let members = tests.map(Member::Test).collect();
            let requires = (0..index).filter(|_| !is_nested && rng.u8(..3) == 0).collect();
            scoring.add(Group { requires, ..random_group(rng, members) });
        }
        if is_nested {
            let inner = scoring.add(random_group(rng, (1..4).map(Member::Group).collect()));
            scoring.add(random_group(rng, vec![Member::Group(0), Member::Group(inner)]));
        } else {
            scoring.add(Group { members: (0..4).map(Member::Group).collect(), ..Group::default() });
        }
        scoring
    }

    #[test]
    fn skipping_never_changes_a_score_whatever_order_runs_finish_in() {
        let mut rng = fastrand::Rng::with_seed(4);
        let mut skipped = 0;
        for _ in 0..3000 {
            let scoring = random_scoring(&mut rng);
            let verdict = |roll| {
                [Verdict::WrongAnswer, Verdict::Partial]
                    .get(roll)
                    .copied()
                    .unwrap_or(Verdict::Accepted)
            };
            let check_results: Vec<CheckResult> = (0..12)
                .map(|_| CheckResult {
                    credit: 0.5,
                    ..CheckResult::new(verdict(rng.usize(..6)), "")
                })
                .collect();
            let ran_in = |order: &[usize]| {
                let (mut skips, mut ran) =
                    (Skips::new(&scoring, 12, SkipPolicy::Decided), vec![None; 12]);
                for &test in order {
                    if !skips.excuses(test) {
                        skips.note(test, &check_results[test]);
                        ran[test] = Some(&check_results[test]);
                    }
                }
                ran
            };
            let mut order: Vec<usize> = (0..12).collect();
            let in_order = ran_in(&order);
            rng.shuffle(&mut order);
            let shuffled = ran_in(&order);

            assert!(
                in_order
                    .iter()
                    .zip(&shuffled)
                    .all(|(needed, ran)| needed.is_none() || ran.is_some()),
                "{scoring:?}"
            );
            let all: Vec<_> = check_results.iter().map(Some).collect();
            assert_eq!(
                Tally::new(&scoring, &in_order).score(),
                Tally::new(&scoring, &all).score(),
                "{scoring:?} {check_results:?}"
            );
            skipped += in_order.iter().filter(|ran| ran.is_none()).count();
        }
        assert!(skipped > 3000, "{skipped}");
    }
}
