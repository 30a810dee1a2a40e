//! How late each submission is, and what that costs. A file's own time is never looked at: copying
//! or unpacking changes it.

use std::collections::{BTreeMap, HashMap};

use super::rules::Matched;
use crate::report::{
    Adjustment, AdjustmentKind, Code, Finding, Guess, HandedIn, ProgramResult, Rules, ScoreDoubt,
};
use crate::text::wording::{count, few};
use crate::units::exact;
use crate::units::local_time::{self, LocalTime};

#[derive(Default)]
pub struct Deadlines {
    usual: Option<LocalTime>,
    penalty: f64,
    /// By author, and by problem unless it is for all.
    extensions: HashMap<(usize, Option<usize>), LocalTime>,
}

/// What had to be assumed for want of a time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    OneDayLate,
    WithinExtension,
    OnTime,
    NoDeadline,
}

impl Deadlines {
    pub(super) fn new(rules: &Rules, rows: &[Matched<'_>]) -> Self {
        let extension = |one: &Matched<'_>| Some(((one.author, one.problem), one.row.deadline?));
        let extensions = rows.iter().filter_map(extension).collect();
        Self { usual: rules.deadline, penalty: rules.late_penalty, extensions }
    }

    /// The share of its score, from 0 to 1, that a submission keeps.
    pub fn share_kept(&self, author: usize, problem: usize, handed_in: &HandedIn) -> f64 {
        let days = self.days_late(self.extension(author, problem), handed_in).0.unwrap_or(0);
        (1.0 - f64::from(days) * self.penalty / 100.0).max(0.0)
    }

    /// Sets the result's days late, and takes the penalty from its score. An assumption against
    /// the course site's own word becomes a doubt; any other is returned.
    pub(super) fn apply(
        &self,
        author: usize,
        problem: usize,
        result: &mut ProgramResult,
    ) -> Option<Assumption> {
        result.doubts.retain(|doubt| doubt.about != Guess::Lateness);
        let handed_in = result.handed_in.as_mut()?;
        let extension = self.extension(author, problem);
        let (days, assumed) = self.days_late(extension, handed_in);
        handed_in.days_late = days;
        if let Some(deadline) = extension {
            let comment = format!("until {}", local_time::show(deadline));
            let kind = AdjustmentKind::Extension;
            result.adjustments.push(Adjustment { kind, points: 0.0, comment });
        }
        if let Some(assumption @ (Assumption::OneDayLate | Assumption::WithinExtension)) = assumed
            && self.penalty > 0.0
            && result.score.is_some_and(|score| score > 0.0)
        {
            let (message, hint) = assumption.words();
            let (message, hint) = (message.to_owned(), hint.to_owned());
            result.doubts.push(ScoreDoubt { about: Guess::Lateness, message, hint });
        }
        if let (Some(days @ 1..), Some(score), true) = (days, result.score, self.penalty > 0.0) {
            let kept = exact::tidied(score * self.share_kept(author, problem, handed_in));
            let taken = if assumed.is_some() { "taken as " } else { "" };
            let (days, rate) = (count(days as usize, "day"), exact::show(self.penalty));
            let comment = format!("{taken}{days} late, at {rate}% a day");
            let points = exact::tidied(kept - score);
            result.adjustments.push(Adjustment { kind: AdjustmentKind::Late, points, comment });
            result.score = Some(kept);
        }
        assumed.filter(|assumed| matches!(assumed, Assumption::OnTime | Assumption::NoDeadline))
    }

    fn extension(&self, author: usize, problem: usize) -> Option<LocalTime> {
        let own = self.extensions.get(&(author, Some(problem)));
        own.or(self.extensions.get(&(author, None))).copied()
    }

    fn days_late(
        &self,
        extension: Option<LocalTime>,
        handed_in: &HandedIn,
    ) -> (Option<u32>, Option<Assumption>) {
        let costs = self.penalty > 0.0;
        match (handed_in.time, extension.or(self.usual), handed_in.late) {
            (Some(time), Some(deadline), _) => (Some(local_time::days_late(time, deadline)), None),
            (_, _, true) if extension.is_some() => (Some(0), Some(Assumption::WithinExtension)),
            (_, _, true) if costs => (Some(1), Some(Assumption::OneDayLate)),
            (None, Some(_), false) => (None, Some(Assumption::OnTime)),
            (Some(_), None, false) if costs => (None, Some(Assumption::NoDeadline)),
            _ => (None, None),
        }
    }
}

impl Assumption {
    /// Returns what was assumed, and how to settle it.
    fn words(self) -> (&'static str, &'static str) {
        const GIVE_TIMES: &str = "a `submitted` column in the roster gives the times";
        match self {
            Self::OneDayLate => (
                "the course site says \"late\" and not how late, so one day was assumed",
                "give --deadline, and the times in a `submitted` column of the roster",
            ),
            Self::WithinExtension => (
                "the course site says \"late\" and gives no time, so the extension was assumed to cover it",
                GIVE_TIMES,
            ),
            Self::OnTime => (
                "there is no hand-in time to compare with the deadline, so the work was taken as on time",
                GIVE_TIMES,
            ),
            Self::NoDeadline => ("there is no deadline, so nothing is late", "pass --deadline"),
        }
    }
}

/// A warning for each assumption, with the authors whom it concerns.
pub fn findings(assumed: BTreeMap<Assumption, Vec<String>>) -> impl Iterator<Item = Finding> {
    assumed.into_iter().map(|(assumption, mut authors)| {
        authors.dedup();
        let (what, hint) = assumption.words();
        Finding::warning(Code::Lateness, format!("{what}, for {}", few(authors))).hint(hint)
    })
}
