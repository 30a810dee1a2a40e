//! What a build without the `cluster` feature has in place of a coordinator and a worker.

use crate::commands::Cluster;
use crate::config::Server;
use crate::engine::judging::{Job, Judged};
use crate::engine::{CommandError, Session};
use crate::exec::Layers;
use crate::report::Finding;

const ABSENT: &str = "this build cannot use a cluster; install gradebench again with `cargo install --locked --features cluster`";

pub fn judge<'a, L>(
    _: &Session<'_>,
    _: &Cluster,
    _: &str,
    _: impl Iterator<Item = (Vec<Job<'a>>, Vec<L>)>,
    _: impl FnMut(L, Judged),
) -> Result<(Layers, Option<Finding>), CommandError> {
    Err(CommandError::Usage(ABSENT.to_owned()))
}

pub fn work(_: &Session<'_>, _: &Server, _: Option<&str>) -> Result<(), CommandError> {
    Err(CommandError::Usage(ABSENT.to_owned()))
}
