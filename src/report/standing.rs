//! Where each author stands, and the rules of a contest that decide it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::verdict::Verdict;
use crate::units::local_time::LocalTime;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Standing {
    pub author: String,
    pub author_id: Option<String>,
    /// Equals share one. A total that is not final has none.
    pub rank: Option<usize>,
    /// The sum of the scores that are known, and of the total's adjustments.
    pub total: f64,
    #[serde(rename = "final")]
    pub is_final: bool,
    /// Why it is not final.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// Whether there is anything to give a grade for: a program, or points from the teacher.
    #[serde(skip)]
    pub has_program: bool,
    /// Under ICPC ranking: the count of problems, and the minutes that they cost.
    #[serde(default)]
    pub solved: Option<usize>,
    #[serde(default)]
    pub penalty: Option<i64>,
    /// Under ICPC ranking, for each problem.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Tries>,
}

/// One cell of an ICPC board.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tries {
    pub problem: String,
    /// The judged attempts up to the accepted one, less compile errors that cost nothing.
    pub tries: usize,
    /// The attempts that the freeze hides, or that have no verdict.
    pub pending: usize,
    /// The minute of the accepted attempt.
    pub solved_at: Option<i64>,
    pub first_to_solve: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Ranking {
    /// By the total of the scores
    #[default]
    Points,
    /// By problems solved, then by penalty time
    Icpc,
}

/// What a contest's package or the flags say. Times are in milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contest {
    pub ranking: Option<Ranking>,
    pub start: Option<LocalTime>,
    pub length_ms: Option<i64>,
    /// How long before the end the public board stops.
    pub freeze_ms: Option<i64>,
    /// For each rejected attempt at a problem that is solved later.
    pub penalty_ms: Option<i64>,
    /// Whether a compile error counts as a rejected attempt.
    pub compile_penalty: bool,
    /// The package's id of each problem, by its name here.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub problem_ids: BTreeMap<String, String>,
}

impl Contest {
    pub fn is_icpc(&self) -> bool {
        self.ranking == Some(Ranking::Icpc)
    }

    pub fn frozen_from(&self) -> Option<i64> {
        Some(self.length_ms? - self.freeze_ms.filter(|freeze| *freeze > 0)?)
    }

    /// Takes from `package` what this does not say.
    pub fn or(self, package: Self) -> Self {
        Self {
            ranking: self.ranking.or(package.ranking),
            start: self.start.or(package.start),
            length_ms: self.length_ms.or(package.length_ms),
            freeze_ms: self.freeze_ms.or(package.freeze_ms),
            penalty_ms: self.penalty_ms.or(package.penalty_ms),
            ..package
        }
    }
}

/// What a cell of the grades says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Score(f64),
    Missing,
    NotCompiled,
    JudgeError,
    Unfinished,
}

impl Mark {
    /// `is_given` says that the teacher has given the score, or added to it.
    pub(super) fn new(verdict: Verdict, score: Option<f64>, is_given: bool) -> Self {
        match (verdict, score) {
            (_, Some(score)) if is_given => Self::Score(score),
            (Verdict::Missing, _) => Self::Missing,
            (Verdict::CompileError, _) => Self::NotCompiled,
            (Verdict::JudgeError, _) => Self::JudgeError,
            (_, Some(score)) => Self::Score(score),
            (_, None) => Self::Unfinished,
        }
    }

    /// What it adds to a total, if that is known.
    pub fn points(self) -> Option<f64> {
        match self {
            Self::Score(score) => Some(score),
            Self::Missing | Self::NotCompiled => Some(0.0),
            Self::JudgeError | Self::Unfinished => None,
        }
    }
}
