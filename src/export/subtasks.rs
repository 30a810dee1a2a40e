//! A problem's tree of groups as what every judge has: a list of subtasks whose points add up.

use std::collections::BTreeSet;

use num_traits::Zero;

use super::draft::Draft;
use super::programs::{Shares, Tools};
use crate::problem::{Acceptance, Combine, Group, Member, Scoring};
use crate::report::{Code, Finding};
use crate::units::exact::{self, Exact};

pub const PASS_FAIL_HINT: &str = "change the [[group]] tables, or drop the points with --pass-fail";

pub struct Subtasks {
    /// The samples, which earn nothing and may be none, and then at least one more.
    pub all: Vec<Subtask>,
    /// False for a problem that is passed or failed as a whole.
    pub is_scored: bool,
}

pub struct Subtask {
    pub name: String,
    pub tests: BTreeSet<usize>,
    pub points: Exact,
    pub rule: Rule,
    /// Other tests that must all pass before it earns anything. They are those of the earlier
    /// subtasks in `requires`, or else have been added to `tests`.
    pub required: BTreeSet<usize>,
    pub requires: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    AllOrNothing,
    /// The least share that the checker gave a test.
    Min,
    /// Each test earns an equal part.
    Sum,
}

impl Subtasks {
    /// `may_be_required` says which subtasks the format lets a later one depend on.
    pub fn of(draft: &mut Draft<'_>, tools: &Tools, may_be_required: fn(&Subtask) -> bool) -> Self {
        let tests = &draft.problem.tests;
        let (samples, hidden): (BTreeSet<usize>, _) =
            (0..tests.len()).partition(|test| tests[*test].is_sample);
        let mut all = if draft.options.is_pass_fail { Vec::new() } else { flatten(draft, tools) };
        let is_scored = match &all[..] {
            [] => false,
            [only] => {
                only.rule != Rule::AllOrNothing
                    || only.tests.len() < tests.len()
                    || only.points != exact::whole(Scoring::USUAL_TOTAL)
            }
            _ => true,
        };
        all.retain(|subtask| {
            is_scored && (!subtask.points.is_zero() || !subtask.tests.is_subset(&samples))
        });
        let is_loose = |test: &usize| !all.iter().any(|subtask| subtask.tests.contains(test));
        let loose: BTreeSet<usize> = hidden.into_iter().filter(is_loose).collect();
        if !loose.is_empty() || all.is_empty() {
            let tests = if loose.is_empty() { samples.clone() } else { loose };
            all.push(Subtask::all_or_nothing("unscored", tests, Exact::zero()));
        }
        all.insert(0, Subtask::all_or_nothing("sample", samples, Exact::zero()));
        for index in 1..all.len() {
            let (earlier, rest) = all.split_at_mut(index);
            rest[0].link(draft, earlier, may_be_required);
        }
        if is_scored && !draft.problem.scoring.is_stated {
            let message = "each hidden test earns an equal part of 100 points, as it does here";
            let hint = "for a contest with no points, as in the ICPC, pass --pass-fail";
            draft.report(Finding::note(Code::UnusedSetting, message).hint(hint));
        }
        Self { all, is_scored }
    }

    pub fn hidden(&self) -> &[Subtask] {
        &self.all[1..]
    }

    pub fn total(&self) -> Exact {
        self.all.iter().map(|subtask| &subtask.points).sum()
    }
}

fn flatten(draft: &mut Draft<'_>, tools: &Tools) -> Vec<Subtask> {
    let scoring = &draft.problem.scoring;
    let Scoring { groups, is_stated: _, is_guessed, needs_acceptance, requirements_cap, scale: _ } =
        scoring;
    let (gives_shares, root) = (tools.shares != Shares::Unexpected, groups.len() - 1);
    let (tree, mut subtasks) = (Tree { scoring, gives_shares }, Vec::new());
    let flattened = if *is_guessed {
        Err("subtasks of which it is not known how they add up")
    } else if *needs_acceptance && !tree.earns_nothing_if_rejected(root) {
        Err("points that count only if the whole is accepted")
    } else if *requirements_cap
        && gives_shares
        && groups.iter().any(|group| !group.requires.is_empty())
    {
        Err("a subtask that earns no greater fraction than another")
    } else {
        tree.flatten(root, &BTreeSet::new(), &mut subtasks)
    };
    subtasks.retain(|subtask| !subtask.tests.is_empty());
    if let Err(what) = flattened {
        draft.refuse(what, PASS_FAIL_HINT);
    } else if tools.shares == Shares::Lost
        && subtasks.iter().any(|subtask| subtask.rule != Rule::AllOrNothing)
    {
        let hint = "export to kattis, make the checker give all or nothing, or pass --pass-fail";
        draft.refuse("a checker that gives part of a test's points", hint);
    }
    subtasks
}

impl Subtask {
    pub fn all_or_nothing(name: &str, tests: BTreeSet<usize>, points: Exact) -> Self {
        let (name, rule) = (name.to_owned(), Rule::AllOrNothing);
        Self { name, tests, points, rule, required: BTreeSet::new(), requires: Vec::new() }
    }

    /// Finds the earlier subtasks that hold its required tests, or else takes those tests in.
    fn link(
        &mut self,
        draft: &mut Draft<'_>,
        earlier: &[Self],
        may_be_required: fn(&Self) -> bool,
    ) {
        let is_needed = |test: &usize| {
            self.required.contains(test)
                || (self.rule == Rule::AllOrNothing && self.tests.contains(test))
        };
        let is_part = |other: &Self| {
            may_be_required(other)
                && !other.tests.is_disjoint(&self.required)
                && other.tests.union(&other.required).all(is_needed)
        };
        let parts: Vec<usize> =
            (0..earlier.len()).filter(|index| is_part(&earlier[*index])).collect();
        if self
            .required
            .iter()
            .all(|test| parts.iter().any(|part| earlier[*part].tests.contains(test)))
        {
            self.requires = parts;
        } else if self.rule == Rule::AllOrNothing {
            self.tests.extend(&self.required);
        } else {
            draft.refuse(
                format_args!(
                    "that `{}`, which has partial points, requires those other groups",
                    self.name
                ),
                PASS_FAIL_HINT,
            );
        }
    }
}

struct Tree<'a> {
    scoring: &'a Scoring,
    /// Whether the checker may give a test part of its points.
    gives_shares: bool,
}

impl Tree<'_> {
    /// Adds the subtasks that a group comes to, or says what about it is not a sum of subtasks.
    fn flatten(
        &self,
        index: usize,
        required: &BTreeSet<usize>,
        subtasks: &mut Vec<Subtask>,
    ) -> Result<(), &'static str> {
        let Group {
            name,
            members,
            combine,
            acceptance: _,
            grader_flags: _,
            test_points,
            rejected_points,
            stated_max: _,
            stops_at_rejection,
            requires,
        } = &self.scoring.groups[index];
        let mut required = required.clone();
        requires.iter().for_each(|other| self.add_needed(*other, &mut required));
        let add = |subtasks: &mut Vec<Subtask>, tests: Vec<usize>, points: Exact, rule: Rule| {
            let name = name.as_deref().unwrap_or("tests").trim_start_matches("secret/");
            let mut subtask = Subtask::all_or_nothing(name, tests.into_iter().collect(), points);
            let is_one_step = rule == Rule::Min || subtask.tests.len() == 1;
            if subtask.points.is_zero() {
                // It has nothing to withhold.
            } else if rule == Rule::AllOrNothing || (is_one_step && !self.gives_shares) {
                subtask.required = &required - &subtask.tests;
            } else {
                (subtask.rule, subtask.required) = (rule, required.clone());
            }
            subtasks.push(subtask);
        };
        let own: Vec<usize> = members.iter().filter_map(|member| member.test()).collect();
        let inner = || members.iter().filter_map(|member| member.group());
        let (all, best) = (self.scoring.tests_of(index), self.scoring.max_score(index));
        match combine {
            _ if !rejected_points.is_zero() => return Err("points for a rejected test"),
            _ if best.is_zero() => add(subtasks, all, best, Rule::AllOrNothing),
            Combine::AllOrNothing => {
                let mut needed = required.clone();
                self.add_needed(index, &mut needed);
                add(subtasks, all, best, Rule::AllOrNothing);
                if let Some(added) = subtasks.last_mut() {
                    added.required = &needed - &added.tests;
                }
            }
            Combine::Min if own.len() == members.len() => add(subtasks, all, best, Rule::Min),
            Combine::Min if !self.gives_shares && inner().all(|inner| self.is_one_step(inner)) => {
                add(subtasks, all, best, Rule::Min);
            }
            Combine::Sum | Combine::Average if *stops_at_rejection && members.len() > 1 => {
                return Err("a sum that ends at the first rejected test");
            }
            Combine::Average if own.len() == members.len() => add(subtasks, all, best, Rule::Sum),
            _ if *combine == Combine::Sum || members.len() == 1 => {
                let points = test_points * exact::whole(own.len());
                add(subtasks, own, points, Rule::Sum);
                inner().try_for_each(|inner| self.flatten(inner, &required, subtasks))?;
            }
            _ => return Err("a score that is the best, the worst or the mean of other scores"),
        }
        Ok(())
    }

    /// Adds the tests that must pass for a group to be perfect.
    fn add_needed(&self, index: usize, tests: &mut BTreeSet<usize>) {
        let group = &self.scoring.groups[index];
        tests.extend(group.members.iter().filter_map(|member| member.test()));
        let inner = group.members.iter().filter_map(|member| member.group());
        inner.chain(group.requires.iter().copied()).for_each(|other| self.add_needed(other, tests));
    }

    /// Whether the group earns nothing once any of its own tests is rejected, and needs no other.
    fn is_one_step(&self, index: usize) -> bool {
        let Group { members, combine, requires, .. } = &self.scoring.groups[index];
        (matches!(combine, Combine::Min | Combine::AllOrNothing) || members.len() == 1)
            && requires.is_empty()
            && members
                .iter()
                .filter_map(|member| member.group())
                .all(|inner| self.is_one_step(inner))
    }

    fn earns_nothing_if_rejected(&self, index: usize) -> bool {
        let Group { members, combine, acceptance, .. } = &self.scoring.groups[index];
        let mut inner = members.iter().filter_map(|member| member.group());
        let falls_with_one =
            matches!(combine, Combine::Min | Combine::AllOrNothing) || members.len() == 1;
        *acceptance == Acceptance::Always
            || self.scoring.max_score(index).is_zero()
            || ((*acceptance == Acceptance::AnyMember || falls_with_one)
                && inner.all(|inner| self.earns_nothing_if_rejected(inner)))
    }
}

impl Member {
    fn test(self) -> Option<usize> {
        if let Self::Test(test) = self { Some(test) } else { None }
    }

    fn group(self) -> Option<usize> {
        if let Self::Group(group) = self { Some(group) } else { None }
    }
}
