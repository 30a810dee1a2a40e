//! The teacher's rules for a class, and what they did to its scores.

use serde::{Deserialize, Serialize};

use crate::units::local_time::LocalTime;

/// One step from what the tests gave to what counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adjustment {
    pub kind: AdjustmentKind,
    /// The change that it made.
    pub points: f64,
    pub comment: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AdjustmentKind {
    Extension,
    Late,
    /// The teacher set the score.
    Score,
    Bonus,
    #[serde(other)]
    Comment,
}

/// An adjustment of an author's total, where there are several problems.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TotalAdjustment {
    pub author: String,
    pub author_id: Option<String>,
    #[serde(flatten)]
    pub adjustment: Adjustment,
}

/// The rules by which the scores were adjusted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rules {
    pub deadline: Option<LocalTime>,
    /// Whether the deadline was taken away, so that not even the course site can call work late.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_never_late: bool,
    /// The percentage of a score that each day begun costs.
    pub late_penalty: f64,
    /// The file of `--adjust`; `None` for the report folder's own.
    pub file: Option<String>,
    pub rows: Vec<AdjustmentRow>,
}

/// A row of the adjustments file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AdjustmentRow {
    pub line: u64,
    pub author: String,
    pub problem: Option<String>,
    pub score: Option<f64>,
    /// What the tests gave when the `score` was first applied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaced: Option<f64>,
    pub bonus: Option<f64>,
    pub deadline: Option<LocalTime>,
    pub comment: String,
}

impl AdjustmentKind {
    /// Whether it gives a score even to somebody who handed in nothing.
    pub fn gives_points(self) -> bool {
        matches!(self, Self::Score | Self::Bonus)
    }
}

impl Rules {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
