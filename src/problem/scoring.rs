//! How tests add up to a score: a tree of groups, which is wide enough for every layout.
//! A test may be in several groups, or in none.

use num_traits::Zero;
use serde::{Deserialize, Serialize};

use crate::units::exact::{self, Exact};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scoring {
    /// A group comes after those that are its members; the last is the whole problem.
    pub groups: Vec<Group>,
    /// Whether the problem states its own points.
    pub is_stated: bool,
    /// Whether the package leaves open how the tests of a subtask add up.
    pub is_guessed: bool,
    /// Whether the score is 0 unless the last group counts as accepted.
    pub needs_acceptance: bool,
    /// Whether partial credit in a required group caps the share of those that require it,
    /// where it would otherwise close them.
    pub requirements_cap: bool,
    /// What the points that a checker gives outright are multiplied by.
    pub scale: Option<Exact>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Group {
    /// A group with no name is left out of reports.
    pub name: Option<String>,
    pub members: Vec<Member>,
    pub combine: Combine,
    pub acceptance: Acceptance,
    /// What each member that is a test earns: in full, and when rejected.
    pub test_points: Exact,
    pub rejected_points: Exact,
    /// The best score, where it is stated rather than added up from the members.
    pub stated_max: Option<Exact>,
    /// Whether members after the first rejected one do not count.
    pub stops_at_rejection: bool,
    /// Groups that must be passed in full for this one to earn anything.
    pub requires: Vec<usize>,
    /// The arguments for the problem's grader, if that takes the place of `combine` and `acceptance`.
    pub grader_flags: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Member {
    Test(usize),
    Group(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Combine {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// The group's best score if every member is perfect, and otherwise 0.
    AllOrNothing,
}

/// When a group counts as accepted by the group above it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Acceptance {
    #[default]
    AllMembers,
    AnyMember,
    Always,
}

impl Scoring {
    /// The smallest groups whose scores add up to the problem's.
    pub fn subtasks(&self) -> Vec<usize> {
        let (mut open, mut subtasks) =
            (Vec::from_iter(self.groups.len().checked_sub(1)), Vec::new());
        while let Some(index) = open.pop() {
            let Group { members, combine, .. } = &self.groups[index];
            let group = |member: &Member| match member {
                Member::Group(index) => Some(*index),
                Member::Test(_) => None,
            };
            match members.iter().rev().map(group).collect::<Option<Vec<_>>>() {
                Some(groups) if *combine == Combine::Sum => open.extend(groups),
                _ => subtasks.push(index),
            }
        }
        subtasks
    }

    /// Adds the subtasks, and then the whole problem as their sum. Each `requires` gives positions
    /// among `subtasks`. The error is the position of a subtask that requires itself.
    pub fn add_subtasks(&mut self, subtasks: Vec<Group>) -> Result<(), usize> {
        let (first, count) = (self.groups.len(), subtasks.len());
        for subtask in subtasks {
            let requires = subtask.requires.iter().map(|required| first + required).collect();
            self.add(Group { requires, ..subtask });
        }
        if let Some(circular) = (0..count).find(|index| self.requires_itself(first + index)) {
            return Err(circular);
        }
        let members = (first..first + count).map(Member::Group).collect();
        self.add(Group { members, ..Group::default() });
        self.is_stated = true;
        Ok(())
    }

    fn requires_itself(&self, group: usize) -> bool {
        let mut reached = vec![false; self.groups.len()];
        let mut pending = self.groups[group].requires.clone();
        while let Some(next) = pending.pop() {
            if !std::mem::replace(&mut reached[next], true) {
                pending.extend(&self.groups[next].requires);
            }
        }
        reached[group]
    }

    pub const USUAL_TOTAL: usize = 100;

    /// The usual total, from these tests together.
    pub fn flat(tests: impl Iterator<Item = usize>, combine: Combine) -> Self {
        let total = exact::whole(Self::USUAL_TOTAL);
        let members = tests.map(Member::Test).collect();
        let root = Group {
            members,
            combine,
            test_points: total.clone(),
            stated_max: Some(total),
            ..Group::default()
        };
        Self { groups: vec![root], ..Self::default() }
    }

    /// Whether every index leads somewhere, and no group is its own member.
    #[cfg(feature = "cluster")]
    pub fn is_sound(&self, tests: usize) -> bool {
        let is_sound = |(index, group): (usize, &Group)| {
            let exists = |member: &Member| match *member {
                Member::Test(test) => test < tests,
                Member::Group(inner) => inner < index,
            };
            group.members.iter().all(exists)
                && group.requires.iter().all(|other| *other < self.groups.len())
        };
        !self.groups.is_empty() && self.groups.iter().enumerate().all(is_sound)
    }

    pub fn add(&mut self, group: Group) -> usize {
        self.groups.push(group);
        self.groups.len() - 1
    }

    /// Multiplies all points by `factor`, so that every test and group keeps its share.
    pub fn scale_by(&mut self, factor: &Exact) {
        for group in &mut self.groups {
            let points = [&mut group.test_points, &mut group.rejected_points];
            points.into_iter().chain(&mut group.stated_max).for_each(|points| *points *= factor);
        }
        (self.scale, self.is_stated) = (Some(factor.clone()), true);
    }

    pub fn max_score(&self, group: usize) -> Exact {
        let group = &self.groups[group];
        group.stated_max.clone().unwrap_or_else(|| {
            let best = |member: &Member| match *member {
                Member::Test(_) => group.test_points.clone(),
                Member::Group(inner) => self.max_score(inner),
            };
            group.combine.of(group.members.iter().map(best).collect())
        })
    }

    pub fn tests_of(&self, group: usize) -> Vec<usize> {
        let tests = |member: &Member| match *member {
            Member::Test(test) => vec![test],
            Member::Group(inner) => self.tests_of(inner),
        };
        self.groups[group].members.iter().flat_map(tests).collect()
    }
}

impl Combine {
    pub fn of(self, scores: Vec<Exact>) -> Exact {
        let count = scores.len().max(1);
        let scores = scores.into_iter();
        match self {
            Self::Sum => Some(scores.sum()),
            Self::Average => Some(scores.sum::<Exact>() / exact::whole(count)),
            Self::Min | Self::AllOrNothing => scores.min(),
            Self::Max => scores.max(),
        }
        .unwrap_or_else(Exact::zero)
    }
}
