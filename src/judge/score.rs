//! Adding tests up to scores, exactly. A test with no ruling counts as rejected.

use num_traits::{One, Zero};

use super::CheckResult;
use crate::problem::{Acceptance, Combine, Group, Member, Scoring};
use crate::report::Verdict;
use crate::units::exact::{self, Exact};

/// How every group of a problem came out.
pub struct Tally<'a> {
    scoring: &'a Scoring,
    standings: Vec<Option<Standing>>,
}

#[derive(Clone, Default)]
struct Standing {
    score: Exact,
    is_accepted: bool,
    is_perfect: bool,
    /// The least share of its worth that any of its tests, or of those it requires, earned.
    least_share: Exact,
}

impl<'a> Tally<'a> {
    pub fn new(scoring: &'a Scoring, check_results: &[Option<&CheckResult>]) -> Self {
        let mut tally = Self { scoring, standings: vec![None; scoring.groups.len()] };
        for group in 0..scoring.groups.len() {
            tally.settle(group, check_results);
        }
        tally
    }

    pub fn score_of(&self, group: usize) -> Exact {
        self.standings[group].as_ref().map(|standing| standing.score.clone()).unwrap_or_default()
    }

    pub fn score(&self) -> Exact {
        let counts = self.is_accepted() || !self.scoring.needs_acceptance;
        if counts { self.score_of(self.standings.len() - 1) } else { Exact::zero() }
    }

    /// With unbounded points there is no best score; then it is at least the one reached.
    pub fn max_score(&self) -> Exact {
        self.scoring.max_score(self.standings.len() - 1).max(self.score())
    }

    pub fn is_accepted(&self) -> bool {
        self.standings.last().and_then(Option::as_ref).is_some_and(|standing| standing.is_accepted)
    }

    fn settle(&mut self, index: usize, check_results: &[Option<&CheckResult>]) -> Standing {
        if let Some(standing) = &self.standings[index] {
            return standing.clone();
        }
        let group = &self.scoring.groups[index];
        let required: Vec<Standing> =
            group.requires.iter().map(|required| self.settle(*required, check_results)).collect();
        let cap = required.iter().map(|required| &required.least_share).min().cloned();
        let is_open = required.iter().all(|required| {
            required.is_perfect || (self.scoring.requirements_cap && required.is_accepted)
        });
        let mut members = Vec::new();
        for member in group.members.iter().filter(|_| is_open) {
            let standing = match *member {
                Member::Test(test) => self.of_test(group, check_results[test]),
                Member::Group(inner) => self.settle(inner, check_results),
            };
            let stops = group.stops_at_rejection && !standing.is_accepted;
            members.push(standing);
            if stops {
                break;
            }
        }
        let mut standing = if is_open { self.combine(index, members) } else { Standing::default() };
        if let Some(cap) = cap.filter(|cap| !cap.is_one()) {
            standing.score = standing.score.min(&cap * self.scoring.max_score(index));
            (standing.least_share, standing.is_perfect) = (standing.least_share.min(cap), false);
        }
        self.standings[index].insert(standing).clone()
    }

    fn combine(&self, index: usize, members: Vec<Standing>) -> Standing {
        let group = &self.scoring.groups[index];
        let is_perfect = members.iter().all(|member| member.is_perfect);
        let is_accepted = match group.acceptance {
            Acceptance::AllMembers => members.iter().all(|member| member.is_accepted),
            Acceptance::AnyMember => {
                members.is_empty() || members.iter().any(|member| member.is_accepted)
            }
            Acceptance::Always => true,
        };
        let least_share = members.iter().map(|member| member.least_share.clone()).min();
        let score = match group.combine {
            Combine::AllOrNothing if is_perfect && !members.is_empty() => {
                self.scoring.max_score(index)
            }
            Combine::AllOrNothing => Exact::zero(),
            combine => combine.of(members.into_iter().map(|member| member.score).collect()),
        };
        Standing {
            score,
            is_accepted,
            is_perfect,
            least_share: least_share.unwrap_or_else(One::one),
        }
    }

    fn of_test(&self, group: &Group, check_result: Option<&CheckResult>) -> Standing {
        let Some(check_result) = check_result.filter(|check_result| check_result.is_taken()) else {
            return Standing { score: group.rejected_points.clone(), ..Standing::default() };
        };
        let is_perfect = check_result.verdict == Verdict::Accepted;
        let share = if is_perfect { Exact::one() } else { exact::as_typed(check_result.credit) };
        let score = match check_result.points {
            Some(points) => {
                exact::as_typed(points) * self.scoring.scale.clone().unwrap_or_else(One::one)
            }
            None if is_perfect => group.test_points.clone(),
            None => &group.test_points * &share,
        };
        Standing { score, is_accepted: true, is_perfect, least_share: share }
    }
}
