//! How late each submission is, and what that costs. A file's own time is never looked at: copying
//! or unpacking changes it.

use std::collections::{BTreeMap, HashMap};

use super::rules::Matched;
use crate::report::{
    Adjustment, AdjustmentKind, Arrival, Code, Finding, Guess, ProgramResult, RosterTime, Rules,
    ScoreDoubt,
};
use crate::text::wording::{count, few};
use crate::units::exact;
use crate::units::local_time::{self, LocalTime};

/// The deadlines of a class.
pub struct Deadlines {
    usual: Deadline,
    /// By author, and by problem unless it is for all.
    extensions: HashMap<(usize, Option<usize>), LocalTime>,
}

/// The deadline of one author for one problem.
#[derive(Clone, Copy)]
pub struct Deadline {
    of_the_class: Option<LocalTime>,
    /// From the adjustments.
    extension: Option<LocalTime>,
    is_never_late: bool,
    penalty: f64,
}

/// What had to be assumed for want of a time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    OneDayLate,
    WithinExtension,
    OutdatedRoster,
    FirstTime,
    OnTime,
    NoDeadline,
}

impl Deadlines {
    pub(super) fn new(rules: &Rules, rows: &[Matched<'_>]) -> Self {
        let extension = |one: &Matched<'_>| Some(((one.author, one.problem), one.row.deadline?));
        let extensions = rows.iter().filter_map(extension).collect();
        let usual = Deadline {
            of_the_class: rules.deadline,
            extension: None,
            is_never_late: rules.is_never_late,
            penalty: rules.late_penalty,
        };
        Self { usual, extensions }
    }

    pub fn of(&self, author: usize, problem: usize) -> Deadline {
        let granted = [Some(problem), None].map(|problem| self.extensions.get(&(author, problem)));
        Deadline { extension: granted.into_iter().flatten().max().copied(), ..self.usual }
    }
}

impl Deadline {
    /// The fraction of its score, from 0 to 1, that an attempt keeps.
    pub fn share_kept(self, arrival: Arrival) -> f64 {
        let days = self.days_late(arrival).0.unwrap_or(0);
        (1.0 - f64::from(days) * self.penalty / 100.0).max(0.0)
    }

    pub fn is_missed_by(self, arrival: Arrival) -> bool {
        self.days_late(arrival).0.map_or(arrival.late, |days| days > 0)
    }

    /// Sets the result's days late, and takes the penalty from its score. An assumption that goes
    /// against what is known becomes a doubt; any other is returned.
    pub(super) fn apply(self, result: &mut ProgramResult) -> Option<Assumption> {
        let handed_in = result.handed_in.as_mut()?;
        let (days, assumed) = self.days_late(handed_in.arrival);
        handed_in.days_late = days;
        if let Some(deadline) = self.extended_to(handed_in.arrival) {
            let comment = format!("until {}", local_time::show(deadline));
            let kind = AdjustmentKind::Extension;
            result.adjustments.push(Adjustment { kind, points: 0.0, comment });
        }
        let at_stake = result.score.filter(|score| *score > 0.0 && self.penalty > 0.0);
        if let Some(assumption) = assumed.filter(|assumed| assumed.is_doubt())
            && at_stake.is_some()
        {
            let (message, hint) = assumption.words();
            let (message, hint) = (message.to_owned(), hint.to_owned());
            result.doubts.push(ScoreDoubt { about: Guess::Lateness, message, hint });
        }
        if let (Some(days @ 1..), Some(score)) = (days, at_stake) {
            let kept = exact::tidied(score * self.share_kept(handed_in.arrival));
            let taken = if assumed.is_some_and(Assumption::is_doubt) { "taken as " } else { "" };
            let (days, rate) = (count(days as usize, "day"), exact::show(self.penalty));
            let comment = format!("{taken}{days} late, at {rate}% a day");
            let points = exact::tidied(kept - score);
            result.adjustments.push(Adjustment { kind: AdjustmentKind::Late, points, comment });
            result.score = Some(kept);
        }
        assumed.filter(|assumed| !assumed.is_doubt())
    }

    /// The latest extension, if that gives more time than the class has.
    fn extended_to(self, arrival: Arrival) -> Option<LocalTime> {
        let latest = self.extension.max(arrival.extension);
        latest.filter(|_| latest > self.of_the_class && !self.is_never_late)
    }

    fn days_late(self, arrival: Arrival) -> (Option<u32>, Option<Assumption>) {
        let (costs, extension) = (self.penalty > 0.0, self.extended_to(arrival));
        match (arrival.time, extension.or(self.of_the_class), arrival.late) {
            _ if self.is_never_late => (Some(0), None),
            (Some(time), Some(deadline), _) => {
                let assumed = match arrival.roster_time {
                    Some(RosterTime::Outdated) => Some(Assumption::OutdatedRoster),
                    Some(RosterTime::Kept) => Some(Assumption::FirstTime),
                    _ => None,
                };
                (Some(local_time::days_late(time, deadline)), assumed.filter(|_| costs))
            }
            (_, _, true) if extension.is_some() => (Some(0), Some(Assumption::WithinExtension)),
            (_, _, true) if costs => (Some(1), Some(Assumption::OneDayLate)),
            (None, Some(_), false) => (None, Some(Assumption::OnTime)),
            (Some(_), None, false) if costs => (None, Some(Assumption::NoDeadline)),
            _ => (None, None),
        }
    }
}

impl Assumption {
    fn is_doubt(self) -> bool {
        matches!(self, Self::OneDayLate | Self::WithinExtension | Self::OutdatedRoster)
    }

    /// Returns what was assumed, and how to settle it.
    fn words(self) -> (&'static str, &'static str) {
        const GIVE_TIMES: &str = "a `submitted` column in the roster gives the times";
        match self {
            Self::OneDayLate => (
                "the course site says \"late\" and not how late, so one day was assumed",
                "it takes both --deadline and a `submitted` column in the roster",
            ),
            Self::WithinExtension => (
                "the course site says \"late\" and gives no time, so the extension was assumed to cover it",
                GIVE_TIMES,
            ),
            Self::OutdatedRoster => (
                "the program is new, but the roster still has the time of the author's earlier work",
                "put the new time in the roster, or download it again",
            ),
            Self::FirstTime => (
                "the roster has a later time than before and no work is new, so the first time was kept",
                "add the new work; if the first time was wrong, set a score in the adjustments",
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
