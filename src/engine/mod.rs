//! The one way to judge programs on tests. A [`Session`] opens the problems, and judges
//! [`RunPlan`]s in one flat parallel pass, through one cache of results. Every command is a client
//! of it, and so is a cluster's worker. Nothing here prints; progress goes out as [`Event`]s.

pub mod common_failures;
mod confinement;
mod digests;
pub mod inputs;
mod judging;
mod keys;
mod line_ends;
mod machine;
mod matrix;
mod open_problem;
mod plan;
mod prepare;
mod reporting;
mod result_cache;
pub mod results;
mod session;
mod solutions;
mod test_content;
mod time_limit;

use std::io;

#[cfg(feature = "cluster")]
pub use self::digests::of_language as language_digest;
pub use self::digests::{of_class as class_digest, of_problem as problem_digests};
pub use self::machine::THIS_MACHINE;
#[cfg(feature = "cluster")]
pub use self::open_problem::ProblemId;
pub use self::open_problem::{OpenProblem, ProblemSet};
pub use self::plan::{Built, CachePolicy, Outcomes, RunPlan};
pub use self::prepare::REFERENCE_LIMITS;
pub use self::session::{Machine, SandboxMode, Session};
pub use self::solutions::{SolutionChoice, doubt_about_reference};
use crate::report::Finding;
use crate::text::wording::reason;

pub enum Event<'a> {
    /// A pass over `total` tests begins; 0 if their count is not known.
    Started {
        doing: &'static str,
        total: usize,
    },
    Building {
        name: &'a str,
    },
    Built {
        name: &'a str,
    },
    /// One test is done, or will not be run.
    Finished {
        has_failed: bool,
    },
    /// The machines of a cluster that are there now.
    #[cfg_attr(not(feature = "cluster"), expect(dead_code))]
    Workers(&'a [String]),
    Notice(&'a str),
}

#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error("{0}")]
    Usage(String),
    /// No problem could be worked on, for these reasons.
    #[error("nothing could be run")]
    NothingToDo(Vec<Finding>),
    #[error(transparent)]
    Roster(#[from] crate::submissions::RosterError),
    #[error(transparent)]
    Table(#[from] crate::text::table::TableError),
    #[error("cannot start: {}", reason(.0))]
    Io(#[from] io::Error),
}
