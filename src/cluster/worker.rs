//! `worker`: the jobs of a cluster, judged as a local run would judge them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde::de::DeserializeOwned;

use super::nats::{self, Files, JobError, JobHandler, Link, Needs};
use super::wire_problem::{ReceivedProblem, WireProblem};
use super::{Delivery, VERSION, WireJob};
use crate::config::Server;
use crate::engine::{CommandError, Event, RunPlan, Session, THIS_MACHINE, language_digest};
use crate::program::{BuildError, Bundle, Origin, ProgramSource};
use crate::text::wording::count;

const PROBLEMS_KEPT: usize = 64;

struct Worker<'a> {
    session: &'a Session<'a>,
    name: &'a str,
    /// By the hash of what was sent.
    problems: Mutex<HashMap<String, Arc<ReceivedProblem>>>,
}

/// Judges the jobs of the server's gradings, until Ctrl-C.
pub fn work(
    session: &Session<'_>,
    server: &Server,
    name: Option<&str>,
) -> Result<(), CommandError> {
    session.expect_confinement(&[], &[])?;
    let link = Link::connect(server)?;
    let slots: Vec<_> = (0..session.machine.jobs)
        .map(|_| {
            rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(std::io::Error::other)
        })
        .collect::<Result<_, _>>()?;
    let worker =
        Worker { session, name: name.unwrap_or(&THIS_MACHINE.name), problems: Mutex::default() };
    session.findings.iter().for_each(|finding| worker.notice(&finding.sentence()));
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
        } else if needs.confinement && !executor.tier().layers.isolate() {
            return Some("it does not confine programs".to_owned());
        }
        needs.languages.iter().find_map(|(name, digest)| match builder.languages.named(name) {
            Ok(own) if language_digest(own) == *digest => builder
                .toolchain(own)
                .and_then(|_| builder.check_health(name))
                .err()
                .map(|error| error.to_string()),
            _ => Some(format!(
                "its [languages.{name}] is not the coordinator's; give it the same config.toml"
            )),
        })
    }

    fn work(&self, job: WireJob, files: &Files<'_>) -> Result<(Delivery, bool), JobError> {
        let session = self.session;
        let received = self.problem(&job.problem, files)?;
        let ReceivedProblem { ref problem, skips, detailed_failures, cache } = *received;
        let program: Bundle = fetch(&job.program, files)?;
        let name: String = job.program.chars().take(8).collect();
        self.notice(&format!("judging {}: {name}", problem.name));
        let source = ProgramSource::new(Origin::Bundle(Arc::new(program)), name);
        let plan = RunPlan { skips, cache, detailed_failures, ..RunPlan::new(problem, source) };
        let mut outcomes = session.judge_more(&[plan]).remove(0);
        outcomes.machine.iter_mut().for_each(|machine| self.name.clone_into(&mut machine.name));
        let is_lasting = matches!(outcomes.built, Ok(_) | Err(BuildError::Rejected(_)))
            && outcomes.by_test.iter().flatten().all(|outcome| outcome.is_lasting);
        if matches!(outcomes.built, Err(BuildError::Failed(_))) {
            // Its checker may be what failed to build, and the next job should try again.
            self.problems.lock().unwrap_or_else(PoisonError::into_inner).remove(&job.problem);
        }
        Ok((Delivery { outcomes, layers: session.executor.tier().layers }, is_lasting))
    }

    fn notice(&self, message: &str) {
        (self.session.observer)(Event::Notice(message));
    }
}

impl Worker<'_> {
    /// Gives the problem with this hash. The lock is held while its files come, so they come once.
    fn problem(&self, hash: &str, files: &Files<'_>) -> Result<Arc<ReceivedProblem>, JobError> {
        let mut problems = self.problems.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(problem) = problems.get(hash) {
            return Ok(Arc::clone(problem));
        } else if problems.len() == PROBLEMS_KEPT {
            problems.clear();
        }
        let problem = Arc::new(fetch::<WireProblem>(hash, files)?.unpack(self.session, files)?);
        problems.insert(hash.to_owned(), Arc::clone(&problem));
        Ok(problem)
    }
}

fn fetch<T: DeserializeOwned>(hash: &str, files: &Files<'_>) -> Result<T, JobError> {
    let mut bytes = Vec::new();
    files.fetch(hash, &mut bytes)?;
    postcard::from_bytes(&bytes)
        .map_err(|error| JobError::Lasting(format!("the job cannot be read: {error}")))
}
