//! Jobs over NATS JetStream, which does the queueing, the redelivery and the storing. Nothing here
//! knows what a job is: a coordinator hands out JSON and files, and workers send JSON back.
//!
//! Each grading has a work queue, a stream of results and an object store, named after it.
//! Each set of [`Needs`] has a consumer on the queue, which all the workers that meet it share.

mod coordinator;
mod files;
mod link;
mod worker;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::coordinator::{Dispatch, News, Ticket};
pub use self::files::{Files, JobError, hash_of};
pub use self::link::{ClusterError, Link};
pub use self::worker::{JobHandler, serve};

/// A job goes to another worker when its own has been silent for this long.
const CLAIM: Duration = Duration::from_secs(8);
/// How often a worker renews its claims, and says that it is there.
const HEARTBEAT: Duration = Duration::from_secs(1);
const PRESENCE_SUBJECT: &str = "gradebench.workers";
const QUEUE_PREFIX: &str = "gradebench-jobs-";

/// What a worker must have in order to take a job.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Needs {
    pub version: String,
    /// By name, a hash of the commands that build and run it.
    pub languages: BTreeMap<String, String>,
    pub confinement: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Presence {
    id: String,
    machine: String,
    /// By consumer: why this worker takes nothing from it.
    refusals: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
enum Reply<R> {
    /// A result that is not lasting is not taken up by a coordinator that starts later.
    Done {
        result: R,
        is_lasting: bool,
    },
    Failed(String),
    /// The hash of a reply that is too large for one message.
    Stored(String),
}

/// The names of one grading's things on the server.
#[derive(Clone)]
struct Run(String);

impl Run {
    fn queue(&self) -> String {
        format!("{QUEUE_PREFIX}{}", self.0)
    }

    fn results(&self) -> String {
        format!("gradebench-results-{}", self.0)
    }

    fn bucket(&self) -> String {
        format!("gradebench-files-{}", self.0)
    }

    fn job_subject(&self, consumer: &str, job: &str) -> String {
        format!("gradebench.{}.jobs.{consumer}.{job}", self.0)
    }

    fn result_subject(&self, job: &str) -> String {
        format!("gradebench.{}.results.{job}", self.0)
    }
}

/// The last part of a job's or a result's subject.
fn job_of(subject: &str) -> &str {
    subject.rsplit('.').next().unwrap_or_default()
}
