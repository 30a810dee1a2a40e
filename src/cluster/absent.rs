//! What a build without the `cluster` feature has in place of a coordinator and a worker.

use crate::config::{Cluster, Server};
use crate::engine::{CommandError, Outcomes, RunPlan, Session};
use crate::exec::Layers;
use crate::report::Finding;

const ABSENT: &str = "this build cannot use a cluster; install gradebench again with `cargo install --locked --features cluster`";

pub fn judge<'a, L>(
    _: &Session<'_>,
    _: &Cluster,
    _: &str,
    _: impl Iterator<Item = (Vec<RunPlan<'a>>, Vec<L>)>,
    _: impl FnMut(L, Outcomes),
) -> Result<(Layers, Option<Finding>), CommandError> {
    Err(CommandError::Usage(ABSENT.to_owned()))
}

pub fn work(_: &Session<'_>, _: &Server, _: Option<&str>) -> Result<(), CommandError> {
    Err(CommandError::Usage(ABSENT.to_owned()))
}
