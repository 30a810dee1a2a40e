//! What the path of a file says: whose it is, and of which upload.

use super::item::Item;
use crate::report::Author;
use crate::units::local_time::LocalTime;

#[derive(Clone, Debug, Default)]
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
