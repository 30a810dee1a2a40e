//! Generated tests on disk: the plans that make them, the manifest that lists them, and writing
//! a problem's files safely.

pub mod inferred;
pub mod journal;
pub mod manifest;
pub mod plans;
pub mod saving;
pub mod targets;
pub mod writing;
