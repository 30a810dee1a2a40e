//! Numbers that carry their meaning: sizes, times, limits and exact scores.

pub mod contest_time;
pub mod exact;
pub mod limits;
pub mod local_time;
