//! Adding tests up to scores, exactly. A test with no ruling counts as rejected.

use num_traits::Zero;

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
        let is_open =
            group.requires.iter().all(|required| self.settle(*required, check_results).is_perfect);
        let mut members = Vec::new();
        for member in group.members.iter().filter(|_| is_open) {
            let standing = match *member {
                Member::Test(test) => of_test(group, check_results[test]),
                Member::Group(inner) => self.settle(inner, check_results),
            };
            let stops = group.stops_at_rejection && !standing.is_accepted;
            members.push(standing);
            if stops {
                break;
            }
        }
        let standing = if is_open { self.combine(index, members) } else { Standing::default() };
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
        let score = match group.combine {
            Combine::AllOrNothing if is_perfect && !members.is_empty() => {
                self.scoring.max_score(index)
            }
            Combine::AllOrNothing => Exact::zero(),
            combine => combine.of(members.into_iter().map(|member| member.score).collect()),
        };
        Standing { score, is_accepted, is_perfect }
    }
}

fn of_test(group: &Group, check_result: Option<&CheckResult>) -> Standing {
    let Some(check_result) = check_result.filter(|check_result| check_result.is_taken()) else {
        return Standing { score: group.rejected_points.clone(), ..Standing::default() };
    };
    let is_perfect = check_result.verdict == Verdict::Accepted;
    let score = match check_result.points {
        Some(points) => exact::as_typed(points),
        None if is_perfect => group.test_points.clone(),
        None => &group.test_points * exact::as_typed(check_result.credit),
    };
    Standing { score, is_accepted: true, is_perfect }
}
