//! Each command's work, from problems to a [`crate::report::Report`]. A command is a client of
//! the engine, and never of another command. Nothing here prints.

mod answers;
mod export;
mod generate;
mod grade;
mod run;
mod similar;
mod strengthen;
mod stress;
mod verify;

pub use self::answers::answers;
pub use self::export::export;
pub use self::generate::{GenerateOptions, generate};
pub use self::grade::{GradeOptions, ShardChoice, Source, grade, merge, note_changes};
pub use self::run::{Debugging, RunOptions, run};
pub use self::similar::{SimilarOptions, similar};
pub use self::strengthen::{ClassOptions, StrengthenOptions, strengthen};
pub use self::stress::{StressOptions, stress};
pub use self::verify::{VerifyOptions, verify};
