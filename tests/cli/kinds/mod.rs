//! Output-only, communication and two-steps tasks in a plain folder.

pub mod communication;
pub mod output_only;
mod two_steps;
