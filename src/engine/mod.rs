//! The one way to judge programs on tests.

pub mod inputs;
pub mod judging;
pub mod matrix;
pub mod open_problem;
pub mod prepare;
pub mod result_cache;
pub mod results;
mod session;
pub mod time_limit;

pub use self::prepare::prepare;
pub use self::session::{CommandError, Event, Machine, SandboxMode, Session, nothing_to_do};
