//! Adding tests up to scores, exactly. A test with no ruling counts as rejected.

use num_traits::{One, Zero};

use super::{CheckResult, JudgeError};
use crate::problem::{Acceptance, Combine, Group, Member, Scoring};
use crate::report::Verdict;
use crate::units::exact::{self, Exact};

/// How every group of a problem came out.
pub struct Tally<'a> {
    scoring: &'a Scoring,
    standings: Vec<Option<Standing>>,
    /// By test; SK for one that was not run.
    verdicts: Vec<Verdict>,
    /// Why the problem's grader gave no grade, if it failed.
    pub fault: Option<JudgeError>,
}

pub type Grade = (Verdict, Exact);

/// Gives a group its grade, from its flags and its members' grades.
pub type GradeGroup<'a> = dyn Fn(&[String], &[Grade]) -> Result<Grade, JudgeError> + 'a;

#[derive(Clone, Default)]
struct Standing {
    score: Exact,
    is_accepted: bool,
    is_perfect: bool,
    /// The least share of its worth that any of its tests, or of those it requires, earned.
    least_share: Exact,
    /// That of its first test with the least share, or the grader's. `None` if that was not run.
    verdict: Option<Verdict>,
}

impl<'a> Tally<'a> {
    /// Adds up by the groups' own rules, with no grader.
    pub fn new(scoring: &'a Scoring, check_results: &[Option<&CheckResult>]) -> Self {
        Self::graded(scoring, check_results, None)
    }

    pub fn graded(
        scoring: &'a Scoring,
        check_results: &[Option<&CheckResult>],
        grader: Option<&GradeGroup<'_>>,
    ) -> Self {
        let verdicts =
            check_results.iter().map(|own| own.map_or(Verdict::Skipped, |it| it.verdict));
        let standings = vec![None; scoring.groups.len()];
        let mut tally = Self { scoring, standings, verdicts: verdicts.collect(), fault: None };
        for group in 0..scoring.groups.len() {
            tally.settle(group, check_results, grader);
        }
        tally
    }

    /// The verdict of the named group, and those of its tests.
    pub fn verdicts_in(&self, name: &str) -> Option<(Option<Verdict>, Vec<Verdict>)> {
        let index = self.scoring.groups.iter().position(|own| own.name.as_deref() == Some(name))?;
        let tests = self.scoring.tests_of(index).into_iter().map(|test| self.verdicts[test]);
        Some((self.standings[index].as_ref()?.verdict, tests.collect()))
    }

    /// What the problem's grader has said of the whole, if it was asked.
    pub fn graders_verdict(&self) -> Option<Verdict> {
        self.scoring.groups.last()?.grader_flags.as_ref()?;
        self.standings.last()?.as_ref()?.verdict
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

    fn settle(
        &mut self,
        index: usize,
        check_results: &[Option<&CheckResult>],
        grader: Option<&GradeGroup<'_>>,
    ) -> Standing {
        if let Some(standing) = &self.standings[index] {
            return standing.clone();
        }
        let group = &self.scoring.groups[index];
        let required: Vec<Standing> = group
            .requires
            .iter()
            .map(|required| self.settle(*required, check_results, grader))
            .collect();
        let cap = required.iter().map(|required| &required.least_share).min().cloned();
        let is_open = required.iter().all(|required| {
            required.is_perfect || (self.scoring.requirements_cap && required.is_accepted)
        });
        let mut members = Vec::new();
        for member in group.members.iter().filter(|_| is_open) {
            let standing = match *member {
                Member::Test(test) => self.of_test(group, check_results[test]),
                Member::Group(inner) => self.settle(inner, check_results, grader),
            };
            let stops = group.stops_at_rejection && !standing.is_accepted;
            members.push(standing);
            if stops {
                break;
            }
        }
        // A grader works in the package's own points.
        let scale = self.scoring.scale.clone().unwrap_or_else(One::one);
        let graded = group.grader_flags.as_ref().zip(grader).map(|(flags, grader)| {
            let grade = |own: &Standing| {
                let failure =
                    own.verdict.filter(|it| it.is_failure()).unwrap_or(Verdict::WrongAnswer);
                (
                    if own.is_accepted { Verdict::Accepted } else { failure },
                    own.score.clone() / &scale,
                )
            };
            grader(flags, &members.iter().map(grade).collect::<Vec<_>>())
        });
        let mut standing = if is_open { self.combine(index, members) } else { Standing::default() };
        match graded {
            Some(Ok((verdict, score))) => {
                (standing.verdict, standing.score) = (Some(verdict), score * &scale);
                standing.is_accepted = verdict == Verdict::Accepted;
            }
            Some(Err(fault)) => self.fault = Some(fault),
            None => {}
        }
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
        let weakest = members.iter().min_by_key(|member| &member.least_share);
        let least_share = weakest.map(|member| member.least_share.clone());
        let verdict = weakest.map_or(Some(Verdict::Accepted), |member| member.verdict);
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
            verdict,
            least_share: least_share.unwrap_or_else(One::one),
        }
    }

    fn of_test(&self, group: &Group, check_result: Option<&CheckResult>) -> Standing {
        let verdict = check_result.map(|own| own.verdict).filter(|own| *own != Verdict::Skipped);
        let Some(check_result) = check_result.filter(|check_result| check_result.is_taken()) else {
            return Standing {
                score: group.rejected_points.clone(),
                verdict,
                ..Standing::default()
            };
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
        Standing { score, is_accepted: true, is_perfect, least_share: share, verdict }
    }
}
