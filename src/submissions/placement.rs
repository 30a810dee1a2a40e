//! What the path of a file says: whose it is, and of which upload.

use serde::{Deserialize, Serialize};

use super::item::Item;
use crate::report::Author;
use crate::units::contest_time::Moment;
use crate::units::local_time::LocalTime;

/// A report folder's copies store this, so its fields may be added to, but not renamed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Placement {
    pub author: Author,
    /// The path as the author had it.
    pub inner: Vec<String>,
    /// The problem, where the layout says it, and whether the name says nothing else.
    pub stated_problem: Option<String>,
    pub is_loosely_named: bool,
    /// Names around the author's that may tell the problem, the nearest first.
    pub context: Vec<String>,
    /// Files of different uploads are never one program. Later ones sort later.
    pub upload: String,
    /// Canvas numbers files as they arrive.
    pub file_id: u64,
    /// Whether the course site calls it late, and when the site says that it came.
    pub is_late: bool,
    pub time: Option<LocalTime>,
    /// When it came by a contest's clock, and the verdict that it got there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contest_ms: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<String>,
    /// Whether it is for a task that is not graded now.
    pub is_for_another_task: bool,
    /// A course site's own note about an upload.
    pub is_receipt: bool,
}

/// A source or a header of one author's.
pub struct Piece<'a> {
    pub index: usize,
    pub item: &'a Item,
    pub place: &'a Placement,
}

impl Placement {
    /// Dates the file. `number` orders the uploads of one moment.
    pub fn at(self, moment: Moment, number: usize) -> Self {
        match moment {
            Moment::SinceStart(ms) => {
                Self { contest_ms: Some(ms), upload: format!("{ms} {number}"), ..self }
            }
            Moment::At(time) => {
                Self { time: Some(time), upload: format!("{time} {number}"), ..self }
            }
        }
    }
}
