//! One reader for each way to lay out a problem, and what the readers share.

pub(super) mod cms;
pub(super) mod hydro;
pub(super) mod kattis;
pub(super) mod lemon;
pub(super) mod library_checker;
pub(super) mod luogu;
mod package;
pub(super) mod plain;
pub(super) mod polygon;
mod recipe;
pub(super) mod rime;
pub(super) mod sinol;
mod subtasks;
mod table;
pub(super) mod tcframe;
pub(super) mod tps;
