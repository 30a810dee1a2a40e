//! How each kind of task is run, with a file for each.

pub mod batch;
pub mod interactive;
pub mod multi_pass;
