//! Why a program could not be run. None of these is the program's fault.

use std::io;

#[derive(Debug, thiserror::Error)]
pub enum ExecError {
    #[error("interrupted")]
    Interrupted,
    /// The kernel refused a step of the confinement.
    #[error("the sandbox could not be set up: {0}")]
    Unconfinable(String),
    /// The machine would not start the program, or would not give it its limits.
    #[error("{0}")]
    Refused(String),
    #[error("{}", crate::text::wording::reason(.0))]
    Io(#[from] io::Error),
}
