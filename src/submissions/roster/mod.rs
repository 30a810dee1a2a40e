//! The class list: reading it, and matching the authors to its students.

pub mod directory;
pub mod enrol;
pub mod sheet;
