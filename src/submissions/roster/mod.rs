//! The class list: reading it, and matching the authors to its students.

pub mod enrol;
pub mod sheet;
