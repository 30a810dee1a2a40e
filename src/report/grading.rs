//! What `grade` adds to a report: who was graded, what became of each file, and what has moved.

use serde::{Deserialize, Serialize};

use super::adjustment::{Rules, TotalAdjustment};
use super::similarity::ReferencePaths;
use super::standing::Contest;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Grading {
    /// The first folder or zip, as the user would type it.
    pub submissions: String,
    /// Those that were added to it, such as late work.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub added: Vec<String>,
    /// How authors and problems were told from the names, in words.
    pub layout: String,
    /// Nothing was run, so there are no results.
    pub dry_run: bool,
    /// Set while this is only one shard of the work.
    pub shard: Option<Shard>,
    /// In the order of the results. No two have the same `name` and `id`.
    pub authors: Vec<Author>,
    pub files: Vec<FileUse>,
    /// Against the result that the report folder held.
    pub changes: Vec<Change>,
    /// What the class was compared with.
    #[serde(default, skip_serializing_if = "ReferencePaths::is_empty")]
    pub references: ReferencePaths,
    #[serde(default, skip_serializing_if = "Rules::is_empty")]
    pub rules: Rules,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contest: Option<Contest>,
    /// What is added to the sum of an author's scores.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub total_adjustments: Vec<TotalAdjustment>,
    /// For each program that the roster has dated. The next run takes them from here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub first_times: Vec<super::handed_in::FirstTime>,
    /// The `Maximum Grade` of the roster, if that is Moodle's grading worksheet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moodle_maximum: Option<f64>,
    /// Whether `--author` chose the authors.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub selected: bool,
    /// The rest of the class, if it did.
    #[serde(skip)]
    pub others: Vec<Author>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Author {
    pub name: String,
    /// The roster's id, else the export's. Results have it as `author_id`.
    pub id: Option<String>,
    /// Canvas's user id.
    pub canvas_id: Option<String>,
    /// Moodle's participant id, which holds for one assignment only.
    pub moodle_id: Option<String>,
    pub login: Option<String>,
    pub email: Option<String>,
    pub section: Option<String>,
}

impl Author {
    /// The roster's id, as opposed to one that a course site's export made up.
    pub fn school_id(&self) -> Option<&String> {
        let is_the_sites = self.id == self.canvas_id || self.id == self.moodle_id;
        if is_the_sites { None } else { self.id.as_ref() }
    }

    /// `name (id)`, or the name alone.
    pub fn label(&self) -> String {
        self.id.as_ref().map_or_else(|| self.name.clone(), |id| format!("{} ({id})", self.name))
    }
}

/// Which of an author's attempts at a problem counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Counted {
    /// The last, unless it is late and earns less than the last that was on time
    #[default]
    Last,
    /// The one that earns the most
    Best,
    /// The best score of each group over all attempts, added up
    Subtasks,
    /// As ICPC ranking has it.
    #[value(skip)]
    #[serde(rename = "first-accepted")]
    FirstAccepted,
}

/// What became of one file, or of one folder of ignored files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileUse {
    /// Below the submissions.
    pub path: String,
    pub author: Option<String>,
    pub author_id: Option<String>,
    pub problem: Option<String>,
    pub graded: bool,
    /// Why it is not graded.
    pub reason: Option<String>,
    /// What the teacher can do about that. Feedback leaves it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Whether it is not graded, and yet may be somebody's work.
    #[serde(default)]
    pub may_be_work: bool,
    /// Whether it is a program that could not be placed or opened, which fails the run.
    #[serde(skip)]
    pub is_unplaced: bool,
}

impl FileUse {
    /// The reason and the hint, as the teacher is told them.
    pub fn explanation(&self) -> String {
        self.reason.iter().chain(&self.hint).cloned().collect::<Vec<_>>().join("; ")
    }
}

/// A score that is not what it was.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub author: String,
    pub author_id: Option<String>,
    pub problem: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
    /// Under ICPC ranking: the cell of the board in words, before and after.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cells: Option<[String; 2]>,
    pub why: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub number: u32,
    pub count: u32,
    /// A hash of all the submissions, this shard's and the others'.
    pub submissions: String,
}

/// A guess that a score rests on. The score is not final until the guess is settled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScoreDoubt {
    pub about: Guess,
    pub message: String,
    /// How to settle it. Feedback leaves this out.
    pub hint: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Guess {
    Attempt,
    Author,
    Problem,
    Scoring,
    Lateness,
    /// In a report that a later release saved.
    #[serde(other)]
    Other,
}

impl Guess {
    /// Says in a few words what is not known.
    pub fn question(self) -> &'static str {
        match self {
            Self::Attempt => "it is not known which attempt counts",
            Self::Author => "it is not known whose work this is",
            Self::Problem => "a file that was not graded may be for it",
            Self::Scoring => "it is not known how the tests add up",
            Self::Lateness => "it is not known how late it was",
            Self::Other => "the score is in doubt",
        }
    }
}
