//! New tests. One maker validates and answers each input, one search looks for inputs that programs
//! fail, and the plans and the manifest say which generated tests are on disk.

pub mod choice;
mod constants;
pub mod drawing;
pub mod extras;
pub mod inferred;
pub mod input_source;
pub mod journal;
pub mod maker;
pub mod manifest;
pub mod plans;
pub mod saving;
pub mod search;
pub mod survey;
pub mod targets;
pub mod writing;
