//! What a build without the `cluster` feature has in place of a coordinator and a worker.

use super::Cluster;
use super::judging::{Job, Judged};
use crate::batch::{BatchError, Context};
use crate::config::Server;
use crate::exec::Layers;
use crate::report::Finding;

const ABSENT: &str = "this build cannot use a cluster; install gradebench again with `cargo install --locked --features cluster`";

pub fn judge<'a, L>(
    _: &Context<'_>,
    _: &Cluster,
    _: &str,
    _: impl Iterator<Item = (Vec<Job<'a>>, Vec<L>)>,
    _: impl FnMut(L, Judged),
) -> Result<(Layers, Option<Finding>), BatchError> {
    Err(BatchError::Usage(ABSENT.to_owned()))
}

pub fn work(_: &Context<'_>, _: &Server, _: Option<&str>) -> Result<(), BatchError> {
    Err(BatchError::Usage(ABSENT.to_owned()))
}
