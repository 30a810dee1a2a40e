//! Taking jobs from every grading on the server, for as long as the process lives.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use async_nats::jetstream::consumer::{self, PullConsumer};
use async_nats::jetstream::{AckKind, Message};
use futures_util::TryStreamExt;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::task::AbortHandle;

use super::link::{ClusterError, Link, failed, promptly};
use super::{
    Files, HEARTBEAT, JobError, Needs, PRESENCE_SUBJECT, Presence, QUEUE_PREFIX, Reply, Run,
    hash_of, job_of,
};
use crate::exec::Interrupt;

/// A job that so many workers took and never finished is not run again.
const MOST_DELIVERIES: i64 = 3;
const IDLE: Duration = Duration::from_millis(100);
/// How long a result is held for a server that is away.
const HELD: Duration = Duration::from_secs(3600);

/// The part of a worker that knows what a job is.
pub trait JobHandler: Sync {
    type Job: DeserializeOwned;
    type Result: Serialize;

    /// Why jobs with these needs cannot be taken here, if so.
    fn lacks(&self, needs: &Needs) -> Option<String>;
    /// The result, and whether it is lasting.
    fn work(&self, job: Self::Job, files: &Files<'_>) -> Result<(Self::Result, bool), JobError>;
    fn notice(&self, message: &str);
}

struct Worker<'a, H> {
    link: &'a Link,
    handler: &'a H,
    interrupt: &'a Interrupt,
    presence: Arc<Mutex<Presence>>,
    /// Held by the one slot that is looking for a job.
    queues: Mutex<Queues<'a>>,
    /// Held for writing by a job that must run alone.
    running: RwLock<()>,
}

struct Queues<'a> {
    /// The next to be asked is first.
    list: VecDeque<Queue<'a>>,
    listed: Option<Instant>,
    is_connected: bool,
}

#[derive(Clone)]
struct Queue<'a> {
    run: Run,
    consumer: PullConsumer,
    files: Files<'a>,
}

/// A job, and the task that keeps it from going to another worker.
struct Claim<'a> {
    queue: Queue<'a>,
    message: Message,
    deliveries: i64,
    renewal: AbortHandle,
}

/// Runs jobs, one at a time in each slot, until Ctrl-C. Unfinished jobs are then given back.
pub fn serve(
    link: &Link,
    handler: &impl JobHandler,
    machine: &str,
    slots: &[rayon::ThreadPool],
    interrupt: &Interrupt,
) {
    let presence = Presence {
        id: link.client.new_inbox(),
        machine: machine.to_owned(),
        ..Presence::default()
    };
    let presence = Arc::new(Mutex::new(presence));
    let (client, shared) = (link.client.clone(), Arc::clone(&presence));
    link.runtime.spawn(async move {
        loop {
            let payload =
                serde_json::to_vec(&*shared.lock().unwrap_or_else(PoisonError::into_inner));
            let _ = promptly(client.publish(PRESENCE_SUBJECT, payload.unwrap_or_default().into()))
                .await;
            tokio::time::sleep(HEARTBEAT / 2).await;
        }
    });
    let queues = Mutex::new(Queues { list: VecDeque::new(), listed: None, is_connected: true });
    let worker = Worker { link, handler, interrupt, presence, queues, running: RwLock::new(()) };
    std::thread::scope(|scope| {
        for slot in slots {
            scope.spawn(|| slot.install(|| worker.fill_slot()));
        }
    });
    let _ = link.wait(link.client.flush());
}

impl<'a, H: JobHandler> Worker<'a, H> {
    fn fill_slot(&self) {
        let _runtime = self.link.runtime.enter();
        while !self.interrupt.is_raised() {
            let mut queues = self.queues.lock().unwrap_or_else(PoisonError::into_inner);
            let claim = self.claim(&mut queues);
            if claim.is_ok() != queues.is_connected {
                queues.is_connected = claim.is_ok();
                self.handler.notice(&claim.as_ref().map_or_else(
                    |error| format!("trouble with the server ({error}); trying again"),
                    |_| "the server is back".to_owned(),
                ));
            }
            match claim {
                // If it is what ended another worker, no other job shall be blamed with it again.
                Ok(Some(claim)) if claim.deliveries > 1 => {
                    let _alone = self.running.write();
                    self.settle(&claim);
                }
                Ok(Some(claim)) => {
                    let _together = self.running.read();
                    drop(queues);
                    self.settle(&claim);
                }
                _ => {
                    queues.listed = None;
                    std::thread::sleep(IDLE);
                }
            }
        }
    }

    /// Queues are asked in turn, so that gradings share the workers.
    fn claim(&self, queues: &mut Queues<'a>) -> Result<Option<Claim<'a>>, ClusterError> {
        if self.interrupt.is_raised() {
            return Ok(None);
        }
        if queues.listed.is_none_or(|listed| listed.elapsed() > HEARTBEAT) {
            self.list_queues(&mut queues.list)?;
            queues.listed = Some(Instant::now());
        }
        while let Some(queue) = queues.list.pop_front() {
            let next =
                async { queue.consumer.fetch().max_messages(1).messages().await?.try_next().await };
            // An empty queue, or one that is gone, waits for the next listing.
            let Ok(Some(message)) = self.link.wait(next) else { continue };
            queues.list.push_back(queue.clone());
            let held = message.clone();
            let renew = async move {
                loop {
                    tokio::time::sleep(HEARTBEAT).await;
                    let _ = promptly(held.ack_with(AckKind::Progress)).await;
                }
            };
            let deliveries = message.info().map_or(1, |about| about.delivered);
            return Ok(Some(Claim {
                queue,
                message,
                deliveries,
                renewal: self.link.runtime.spawn(renew).abort_handle(),
            }));
        }
        Ok(None)
    }

    /// Adds the queues that may have a job for us, ahead of those that we have been taking from.
    fn list_queues(&self, list: &mut VecDeque<Queue<'a>>) -> Result<(), ClusterError> {
        let (link, mut refusals) = (self.link, std::collections::BTreeMap::new());
        let names: Vec<String> = link.wait(link.jetstream.stream_names().try_collect())?;
        for run in
            names.iter().filter_map(|name| Some(Run(name.strip_prefix(QUEUE_PREFIX)?.to_owned())))
        {
            let stream = link.wait(link.jetstream.get_stream_no_info(run.queue()))?;
            let consumers: Vec<consumer::Info> =
                link.wait(stream.consumers().try_collect()).unwrap_or_default();
            for about in consumers
                .into_iter()
                .filter(|about| about.num_pending > 0 || about.num_ack_pending > 0)
            {
                let needs =
                    serde_json::from_str(about.config.description.as_deref().unwrap_or_default());
                if let Some(refusal) = needs.map_or_else(
                    |_| Some("it is another version of gradebench".to_owned()),
                    |needs| self.handler.lacks(&needs),
                ) {
                    refusals.insert(about.name, refusal);
                } else if list.iter().all(|known| {
                    known.run.0 != run.0 || known.consumer.cached_info().name != about.name
                }) && let Ok(consumer) = link.wait(stream.get_consumer(&about.name))
                    && let Ok(store) = link.wait(link.jetstream.get_object_store(run.bucket()))
                {
                    list.push_front(Queue {
                        run: run.clone(),
                        consumer,
                        files: Files { link, store },
                    });
                }
            }
        }
        let mut presence = self.presence.lock().unwrap_or_else(PoisonError::into_inner);
        for (_, refusal) in
            refusals.iter().filter(|(name, _)| !presence.refusals.contains_key(*name))
        {
            self.handler.notice(&format!("leaving some jobs to other workers: {refusal}"));
        }
        presence.refusals = refusals;
        Ok(())
    }

    fn settle(&self, claim: &Claim<'_>) {
        let (link, Claim { message, queue, deliveries, .. }) = (self.link, claim);
        let done = match serde_json::from_slice(&message.payload) {
            _ if *deliveries > MOST_DELIVERIES => Err(JobError::Lasting(format!(
                "{MOST_DELIVERIES} workers took this job and none finished it; it may be what ends them"
            ))),
            Err(error) => Err(JobError::Lasting(format!("the job cannot be read: {error}"))),
            Ok(job) => self.handler.work(job, &queue.files),
        };
        let settled = match done {
            // A copy, since to leave is no fault of the job's and must not count as a delivery.
            _ if self.interrupt.is_raised() => {
                self.publish(message.subject.to_string(), message.payload.to_vec())
            }
            Ok((result, is_lasting)) => self.reply(claim, &Reply::Done { result, is_lasting }),
            Err(JobError::Passing(error)) if *deliveries < MOST_DELIVERIES => Err(error),
            Err(setback) => self.reply(claim, &Reply::Failed(setback.to_string())),
        };
        match settled {
            Ok(()) => drop(link.wait(message.ack())),
            // Unless it is renewed, the claim runs out.
            Err(error) => self.handler.notice(&format!("a job was given back: {error}")),
        }
    }

    fn reply(
        &self,
        Claim { queue, message, .. }: &Claim<'_>,
        reply: &Reply<H::Result>,
    ) -> Result<(), ClusterError> {
        let (link, payload) = (self.link, serde_json::to_vec(reply).map_err(failed)?);
        let send = || {
            let subject = queue.run.result_subject(job_of(&message.subject));
            if payload.len() <= queue.files.largest_message() {
                return self.publish(subject, payload.clone());
            }
            let hash = hash_of(&payload[..]).map_err(failed)?;
            link.runtime.block_on(queue.files.put(&hash, &payload[..]))?;
            self.publish(subject, serde_json::to_vec(&Reply::<()>::Stored(hash)).map_err(failed)?)
        };
        let start = Instant::now();
        loop {
            let Err(error) = send() else { return Ok(()) };
            let streams = link.wait(link.jetstream.stream_names().try_collect::<Vec<_>>());
            if streams.is_ok_and(|names| !names.contains(&queue.run.results())) {
                // The grading has ended without this result.
                return Ok(());
            } else if self.interrupt.is_raised() || start.elapsed() > HELD {
                return Err(error);
            }
            std::thread::sleep(HEARTBEAT / 2);
        }
    }

    fn publish(&self, subject: String, payload: Vec<u8>) -> Result<(), ClusterError> {
        let link = self.link;
        link.wait(link.wait(link.jetstream.publish(subject, payload.into()))?).map(drop)
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.renewal.abort();
    }
}
