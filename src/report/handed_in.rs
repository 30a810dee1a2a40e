//! What an author handed in, and when.

use serde::{Deserialize, Serialize};

use super::similarity::SourceText;
use crate::units::local_time::LocalTime;

/// What is known of when an attempt came.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Arrival {
    /// Whether the course site calls it late.
    pub late: bool,
    /// When it came, by the course site or the roster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<LocalTime>,
    /// Set if the time is from the roster, which has only one for all of an author's work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roster_time: Option<RosterTime>,
    /// When it came by a contest's clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contest_ms: Option<i64>,
    /// The deadline that the course site gave this author.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extension: Option<LocalTime>,
}

/// How an attempt's time relates to the one that the roster has now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RosterTime {
    /// It is that time, or an earlier one from before the author handed in more.
    Known,
    /// It is an earlier one, and no newer work explains why the roster's has moved.
    Kept,
    /// The roster had that time already for earlier work, so this attempt came later.
    Outdated,
}

/// The roster's time when a program was first graded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FirstTime {
    pub author: String,
    pub submission: String,
    pub digest: String,
    pub time: LocalTime,
    pub outdated: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HandedIn {
    /// A hash of the sources' content.
    pub digest: String,
    /// Which of the author's attempts this is, from 1, and how many there were.
    pub attempt: usize,
    pub attempts: usize,
    #[serde(flatten)]
    pub arrival: Arrival,
    /// The days begun since the author's deadline, if that is known or assumed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub days_late: Option<u32>,
    /// Whether the problem has changed since this was judged, which only 0.2.0 could leave so.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outdated: bool,
    /// The score of each subtask, where the best of each are added up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subtasks: Vec<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub breaches: Vec<Breach>,
    pub sources: Vec<SourceText>,
}

/// A place where a submission breaks the problem's `languages` or `forbid`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Breach {
    pub path: String,
    pub line: Option<u64>,
    pub message: String,
}
