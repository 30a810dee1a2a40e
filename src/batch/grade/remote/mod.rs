//! Grading on a cluster: what a job and its result are on the wire, and the two ends.

mod coordinator;
mod parcel;
mod worker;

use serde::{Deserialize, Serialize};

pub use self::coordinator::judge;
pub use self::worker::work;
use super::judging::Judged;
use crate::batch::BatchError;
use crate::cache::Key;
use crate::cluster::ClusterError;
use crate::exec::Layers;
use crate::program::Language;

const VERSION: &str = crate::cache::BUILD;

/// The hashes of a [`parcel::WireProblem`] and of a [`crate::program::Bundle`].
#[derive(Debug, Serialize, Deserialize)]
struct WireJob {
    problem: String,
    program: String,
}

#[derive(Serialize, Deserialize)]
struct Delivery {
    judged: Judged,
    layers: Layers,
}

/// A worker runs only its own commands, so they must be the coordinator's.
fn commands_digest(language: &Language) -> String {
    Key::lasting().with_debug(&language.conduct()).hex()
}

fn confines(layers: Layers) -> bool {
    layers.hide_answers() && layers.shut_network()
}

impl From<ClusterError> for BatchError {
    fn from(error: ClusterError) -> Self {
        Self::Usage(error.0)
    }
}
