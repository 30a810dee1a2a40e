//! Grading on a cluster: what a job and its result are on the wire, and the two ends.

mod coordinator;
mod nats;
mod wire_problem;
mod worker;

use serde::{Deserialize, Serialize};

pub use self::coordinator::judge;
use self::nats::ClusterError;
pub use self::worker::work;
use crate::engine::{CommandError, Outcomes};
use crate::exec::Layers;

const VERSION: &str = crate::cache::BUILD;

/// The hashes of a [`wire_problem::WireProblem`] and of a [`crate::program::Bundle`].
#[derive(Debug, Serialize, Deserialize)]
struct WireJob {
    problem: String,
    program: String,
}

#[derive(Serialize, Deserialize)]
struct Delivery {
    outcomes: Outcomes,
    layers: Layers,
}

impl From<ClusterError> for CommandError {
    fn from(error: ClusterError) -> Self {
        Self::Usage(error.0)
    }
}
