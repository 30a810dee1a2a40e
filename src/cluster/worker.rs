//! `worker`: the jobs of a cluster, judged as a local run would judge them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde::de::DeserializeOwned;

use super::nats::{self, Files, JobError, JobHandler, Link, Needs};
use super::wire_problem::WireProblem;
use super::{Delivery, VERSION, WireJob, commands_digest, confines};
use crate::config::Server;
use crate::engine::judging::{self, Job, THIS_MACHINE};
use crate::engine::open_problem::Task;
use crate::engine::{CommandError, Event, Session};
use crate::program::{BuildError, Bundle};
use crate::report::Verdict;
use crate::text::wording::count;

const TASKS_KEPT: usize = 64;

struct Worker<'a> {
    session: &'a Session<'a>,
    name: &'a str,
    /// By the hash of the parcel.
    tasks: Mutex<HashMap<String, Arc<Task<'static>>>>,
}

/// Returns on Ctrl-C.
pub fn work(
    session: &Session<'_>,
    server: &Server,
    name: Option<&str>,
) -> Result<(), CommandError> {
    if session.executor.refuses() {
        let message = "this machine cannot confine what the queue tells it to run; `gradebench doctor` says why, and --sandbox auto works without";
        return Err(CommandError::Usage(message.to_owned()));
    }
    let link = Link::connect(server)?;
    let slots: Vec<_> = (0..session.machine.jobs)
        .map(|_| {
            rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(std::io::Error::other)
        })
        .collect::<Result<_, _>>()?;
    let worker =
        Worker { session, name: name.unwrap_or(&THIS_MACHINE.name), tasks: Mutex::default() };
    session.findings.iter().for_each(|finding| worker.notice(&finding.message));
    worker.notice(&format!(
        "{} works for {}, {} at a time; Ctrl-C ends it",
        worker.name,
        link.shown,
        count(slots.len(), "job")
    ));
    nats::serve(&link, &worker, worker.name, &slots, session.interrupt);
    Ok(())
}

impl JobHandler for Worker<'_> {
    type Job = WireJob;
    type Result = Delivery;

    fn lacks(&self, needs: &Needs) -> Option<String> {
        let Session { builder, executor, .. } = self.session;
        if needs.version != VERSION {
            return Some(format!(
                "it is gradebench {VERSION}, and the coordinator {}",
                needs.version
            ));
        } else if needs.confinement && !confines(executor.tier().layers) {
            return Some("it does not confine programs".to_owned());
        }
        needs.languages.iter().find_map(|(name, digest)| match builder.languages.named(name) {
            Ok(own) if commands_digest(own) == *digest => builder
                .toolchain(own)
                .and_then(|_| builder.check_health(name))
                .err()
                .map(|error| error.to_string()),
            _ => Some(format!(
                "its [languages.{name}] is not the coordinator's; give it the same config.toml"
            )),
        })
    }

    fn work(&self, job_hashes: WireJob, files: &Files<'_>) -> Result<(Delivery, bool), JobError> {
        let (session, task) = (self.session, self.task(&job_hashes.problem, files)?);
        let program: Bundle = fetch(&job_hashes.program, files)?;
        let name = job_hashes.program.chars().take(8).collect();
        self.notice(&format!("judging {}: {name}", task.problem.name));
        session.builder.expect_more_like(&program);
        let job = Job { task: &task, name, program: Ok(Arc::new(program)) };
        let mut judged = judging::judge(session, &[job]).remove(0);
        judged.machine.iter_mut().for_each(|machine| self.name.clone_into(&mut machine.name));
        let is_lasting = matches!(judged.row.built, Ok(_) | Err(BuildError::Rejected(_)))
            && judged
                .row
                .outcomes
                .iter()
                .flatten()
                .all(|outcome| outcome.check_result.verdict != Verdict::JudgeError);
        Ok((Delivery { judged, layers: session.executor.tier().layers }, is_lasting))
    }

    fn notice(&self, message: &str) {
        (self.session.observer)(Event::Notice(message));
    }
}

impl Worker<'_> {
    /// The lock is held while its files come, so that they come once.
    fn task(&self, hash: &str, files: &Files<'_>) -> Result<Arc<Task<'static>>, JobError> {
        let mut tasks = self.tasks.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(task) = tasks.get(hash) {
            return Ok(Arc::clone(task));
        } else if tasks.len() == TASKS_KEPT {
            tasks.clear();
        }
        let task = Arc::new(fetch::<WireProblem>(hash, files)?.unpack(self.session, files)?);
        tasks.insert(hash.to_owned(), Arc::clone(&task));
        Ok(task)
    }
}

fn fetch<T: DeserializeOwned>(hash: &str, files: &Files<'_>) -> Result<T, JobError> {
    let mut bytes = Vec::new();
    files.fetch(hash, &mut bytes)?;
    postcard::from_bytes(&bytes)
        .map_err(|error| JobError::Lasting(format!("the job cannot be read: {error}")))
}
