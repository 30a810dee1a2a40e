//! What is worked out from finished results, with no program run: the teacher's adjustments,
//! lateness, and what the results show when seen together. `report` does it again on saved results.

mod adjust;
mod lateness;
mod rules;
mod sheet;

pub use self::adjust::adjust;
pub use self::lateness::Deadlines;
pub use self::rules::{OWN_FILE, RuleChanges, RuleSource};
