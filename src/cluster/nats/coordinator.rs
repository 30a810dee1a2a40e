//! Handing out jobs and gathering their results. All that matters is on the server, and every
//! step can be repeated, so after any failure the coordinator simply begins again.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use async_nats::Subscriber;
use async_nats::jetstream::consumer::pull;
use async_nats::jetstream::object_store;
use async_nats::jetstream::stream::{self, RetentionPolicy, Stream};
use futures_util::future::try_join_all;
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::link::{ClusterError, Link, failed, promptly};
use super::{
    CLAIM, Files, HEARTBEAT, Needs, PRESENCE_SUBJECT, Presence, QUEUE_PREFIX, Reply, Run, hash_of,
    job_of,
};
use crate::exec::Interrupt;
use crate::text::wording::{count, few};

/// How many jobs are sent, or results read, at once.
const AT_ONCE: usize = 64;
const IDLE: Duration = Duration::from_millis(20);
/// A worker that is silent for this long has left.
const SILENCE: Duration = Duration::from_secs(3);
/// A grading that nobody came back to is removed by one that starts this much later.
const ABANDONED: Duration = Duration::from_secs(7 * 24 * 3600);

pub struct Ticket<J> {
    /// The same for the same work, and different from every other ticket's.
    pub id: String,
    pub needs: Needs,
    /// The hashes of its files.
    pub files: Vec<std::sync::Arc<[String]>>,
    pub job: J,
}

pub enum News<'a, R> {
    /// For the ticket with this index, once.
    Result(usize, Result<R, String>),
    Workers(&'a [String]),
    Notice(&'a str),
}

pub struct Dispatch<'a, J> {
    pub link: &'a Link,
    /// The same when a grading is started again.
    pub name: String,
    pub tickets: &'a [Ticket<J>],
    /// By hash.
    pub files: &'a BTreeMap<String, PathBuf>,
    /// How long a job may have no worker or server before it fails.
    pub patience: Duration,
    pub interrupt: &'a Interrupt,
}

struct Coordinator<'a, J, R> {
    dispatch: &'a Dispatch<'a, J>,
    run: Run,
    tell: &'a mut dyn FnMut(News<'_, R>),
    /// By id, the tickets that have no result yet.
    open: HashMap<&'a str, usize>,
    consumers: BTreeMap<&'a Needs, String>,
    unsent: Vec<usize>,
    /// Results from here on were made since we started.
    first_fresh: u64,
    workers: BTreeMap<String, (Presence, Instant)>,
    /// By consumer, when it last had a worker.
    last_served: BTreeMap<String, Instant>,
    notices: BTreeSet<String>,
}

/// What holds for as long as nothing fails.
struct Session<'a> {
    queue: Stream,
    results: Stream,
    files: Files<'a>,
    presence: Subscriber,
    next_result: u64,
    uploaded: BTreeSet<&'a str>,
}

impl<'a, J: Serialize> Dispatch<'a, J> {
    /// Returns when every ticket has its result, or on Ctrl-C.
    pub fn run<R: DeserializeOwned>(
        &'a self,
        tell: &'a mut dyn FnMut(News<'_, R>),
    ) -> Result<(), ClusterError> {
        let _runtime = self.link.runtime.enter();
        let needs: BTreeSet<&Needs> = self.tickets.iter().map(|ticket| &ticket.needs).collect();
        let name = |needs: &Needs| {
            hash_of(format!("{needs:?}").as_bytes()).unwrap_or_default()[..16].to_owned()
        };
        let mut coordinator = Coordinator {
            dispatch: self,
            run: Run(self.name.clone()),
            tell,
            open: self.tickets.iter().map(|ticket| ticket.id.as_str()).zip(0..).collect(),
            consumers: needs.into_iter().map(|needs| (needs, name(needs))).collect(),
            unsent: (0..self.tickets.len()).rev().collect(),
            first_fresh: u64::MAX,
            workers: BTreeMap::new(),
            last_served: BTreeMap::new(),
            notices: BTreeSet::new(),
        };
        coordinator.see_through().map_err(|error| {
            ClusterError(format!("cannot grade through {}: {error}", self.link.shown))
        })
    }
}

impl<'a, J: Serialize, R: DeserializeOwned> Coordinator<'a, J, R> {
    fn see_through(&mut self) -> Result<(), ClusterError> {
        let Dispatch { link, patience, interrupt, .. } = *self.dispatch;
        remove_abandoned(link)?;
        // What an earlier coordinator queued may be out of date.
        let first = self.establish()?;
        link.wait(first.queue.purge())?;
        let (mut session, mut last_success) = (Some(first), Instant::now());
        while !self.open.is_empty() && !interrupt.is_raised() {
            let done = session
                .take()
                .map_or_else(|| self.establish(), Ok)
                .and_then(|mut own| self.advance(&mut own).map(|()| own));
            match done {
                Ok(own) => (session, last_success) = (Some(own), Instant::now()),
                Err(error) if last_success.elapsed() > patience => {
                    return Err(ClusterError(format!(
                        "{error}; finished work is kept there, and the same command goes on with it"
                    )));
                }
                Err(error) => {
                    self.notice(format!("trouble with the server ({error}); trying again"));
                    std::thread::sleep(HEARTBEAT / 2);
                    self.last_served.clear();
                }
            }
        }
        if self.open.is_empty() {
            remove(link, &self.run);
        } else if let Some(session) = session {
            let _ = link.wait(session.queue.purge());
        }
        Ok(())
    }

    fn establish(&mut self) -> Result<Session<'a>, ClusterError> {
        let (link, run) = (self.dispatch.link, &self.run);
        let stream = |name: String, subject: String, retention| {
            link.wait(link.jetstream.get_or_create_stream(stream::Config {
                name,
                subjects: vec![subject],
                retention,
                ..stream::Config::default()
            }))
        };
        // Workers look for the queue, so it comes last.
        let store = link.wait(link.jetstream.create_object_store(object_store::Config {
            bucket: run.bucket(),
            ..object_store::Config::default()
        }));
        let store = store.or_else(|error| {
            link.wait(link.jetstream.get_object_store(run.bucket())).map_err(|_| error)
        })?;
        let results = stream(run.results(), run.result_subject("*"), RetentionPolicy::Limits)?;
        let queue = stream(run.queue(), run.job_subject("*", "*"), RetentionPolicy::WorkQueue)?;
        for (needs, name) in &self.consumers {
            let config = pull::Config {
                durable_name: Some(name.clone()),
                description: Some(serde_json::to_string(needs).map_err(failed)?),
                filter_subject: run.job_subject(name, "*"),
                ack_wait: CLAIM,
                // Workers count deliveries themselves, so that a job always ends with a result.
                max_deliver: -1,
                // The default of 1,000 would be the most cores that can work at once.
                max_ack_pending: -1,
                ..pull::Config::default()
            };
            link.wait(queue.get_or_create_consumer(name, config))?;
        }
        self.first_fresh = self.first_fresh.min(results.cached_info().state.last_sequence + 1);
        let presence = link.wait(link.client.subscribe(PRESENCE_SUBJECT))?;
        Ok(Session {
            queue,
            results,
            files: Files { link, store },
            presence,
            next_result: 1,
            uploaded: BTreeSet::new(),
        })
    }

    /// About one heartbeat's work.
    fn advance(&mut self, session: &mut Session<'a>) -> Result<(), ClusterError> {
        let start = Instant::now();
        // A worker stores its result before it acknowledges the job. So if the queue is empty
        // before the results are read, a job that is still open after that has been lost.
        let is_drained = self.dispatch.link.wait(session.queue.get_info())?.state.messages == 0;
        self.read_results(session)?;
        if is_drained && self.unsent.is_empty() {
            session.uploaded.clear();
            self.unsent = self.open.values().copied().collect();
            self.unsent.sort_by(|a, b| b.cmp(a));
        }
        while start.elapsed() < HEARTBEAT
            && !self.open.is_empty()
            && !self.dispatch.interrupt.is_raised()
        {
            if self.unsent.is_empty() {
                std::thread::sleep(IDLE);
            }
            self.send_some(session)?;
            self.read_results(session)?;
        }
        self.look_at_workers(session);
        Ok(())
    }

    fn send_some(&mut self, session: &mut Session<'a>) -> Result<(), ClusterError> {
        let Dispatch { link, tickets, files, .. } = *self.dispatch;
        let rest = self.unsent.len().saturating_sub(AT_ONCE);
        let batch: Vec<&Ticket<J>> = self.unsent[rest..]
            .iter()
            .rev()
            .map(|ticket| &tickets[*ticket])
            .filter(|ticket| self.open.contains_key(&*ticket.id))
            .collect();
        let hashes = batch
            .iter()
            .flat_map(|ticket| &ticket.files)
            .flat_map(|list| list.iter())
            .map(String::as_str);
        let new: BTreeSet<&str> = hashes.filter(|hash| !session.uploaded.contains(hash)).collect();

        let upload = async |hash: &&str| {
            let path = &files[*hash];
            let file = tokio::fs::File::open(path).await.map_err(|error| {
                ClusterError(format!("cannot read {}: {error}", path.display()))
            })?;
            session.files.put(hash, file).await
        };
        link.runtime.block_on(
            futures_util::stream::iter(&new).map(Ok).try_for_each_concurrent(AT_ONCE / 4, upload),
        )?;
        session.uploaded.extend(new);
        let send = async |ticket: &&Ticket<J>| {
            let subject = self.run.job_subject(&self.consumers[&ticket.needs], &ticket.id);
            promptly(
                promptly(
                    link.jetstream
                        .publish(subject, serde_json::to_vec(&ticket.job).map_err(failed)?.into()),
                )
                .await?,
            )
            .await
        };
        link.runtime.block_on(try_join_all(batch.iter().map(send)))?;
        self.unsent.truncate(rest);
        Ok(())
    }

    fn read_results(&mut self, session: &mut Session<'a>) -> Result<(), ClusterError> {
        let link = self.dispatch.link;
        let end = link.wait(session.results.get_info())?.state.last_sequence + 1;
        if end < session.next_result {
            return Err(ClusterError("it has lost results".to_owned()));
        }
        while session.next_result < end {
            let some = session.next_result..end.min(session.next_result + AT_ONCE as u64);
            session.next_result = some.end;
            for message in link.wait(try_join_all(
                some.map(|sequence| session.results.get_raw_message(sequence)),
            ))? {
                let id = job_of(&message.subject);
                // A result that arrives twice counts once.
                let Some(&ticket) = self.open.get(id) else { continue };
                let (result, is_lasting) = open_reply(&message.payload, &session.files)?;
                if is_lasting || message.sequence >= self.first_fresh {
                    self.open.remove(id);
                    (self.tell)(News::Result(ticket, result));
                }
            }
        }
        Ok(())
    }

    fn look_at_workers(&mut self, session: &mut Session<'_>) {
        while let Some(Some(message)) = session.presence.next().now_or_never() {
            if let Ok(presence) = serde_json::from_slice::<Presence>(&message.payload) {
                self.workers.insert(presence.id.clone(), (presence, Instant::now()));
            }
        }
        self.workers.retain(|_, (_, seen)| seen.elapsed() < SILENCE);
        let machines: Vec<String> =
            self.workers.values().map(|(worker, _)| worker.machine.clone()).collect();
        (self.tell)(News::Workers(&machines));

        let Dispatch { tickets, patience, link, .. } = *self.dispatch;
        for (needs, consumer) in self.consumers.clone() {
            let refusals: Vec<String> = self
                .workers
                .values()
                .filter_map(|(worker, _)| {
                    Some(format!("{}: {}", worker.machine, worker.refusals.get(&consumer)?))
                })
                .collect();
            let served = self.last_served.entry(consumer).or_insert_with(Instant::now);
            if refusals.len() < self.workers.len() {
                *served = Instant::now();
            }
            let waited = served.elapsed();
            let stranded: Vec<usize> = self
                .open
                .values()
                .copied()
                .filter(|ticket| waited > HEARTBEAT && tickets[*ticket].needs == *needs)
                .collect();
            if stranded.is_empty() {
                continue;
            }
            let why = if refusals.is_empty() {
                format!("none is connected; start `gradebench worker nats://{}`", link.shown)
            } else {
                few(refusals)
            };
            let message =
                format!("no worker can take jobs in {} ({why})", few(needs.languages.keys()));
            if waited < patience {
                self.notice(format!("{message}; {} waiting", count(stranded.len(), "job")));
                continue;
            }
            for ticket in stranded {
                self.open.remove(&*tickets[ticket].id);
                (self.tell)(News::Result(ticket, Err(message.clone())));
            }
        }
    }

    fn notice(&mut self, message: String) {
        if !self.notices.contains(&message) {
            (self.tell)(News::Notice(&message));
            self.notices.insert(message);
        }
    }
}

/// The result or the failure, and whether it is lasting.
fn open_reply<R: DeserializeOwned>(
    payload: &[u8],
    files: &Files<'_>,
) -> Result<(Result<R, String>, bool), ClusterError> {
    let mut reply = serde_json::from_slice(payload);
    if let Ok(Reply::Stored(hash)) = &reply {
        let mut stored = Vec::new();
        files.fetch(hash, &mut stored).map_err(failed)?;
        reply = serde_json::from_slice(&stored);
    }
    Ok(match reply {
        Ok(Reply::Done { result, is_lasting }) => (Ok(result), is_lasting),
        Ok(Reply::Failed(message)) => (Err(message), false),
        _ => (Err("a worker sent a result that cannot be read".to_owned()), false),
    })
}

fn remove_abandoned(link: &Link) -> Result<(), ClusterError> {
    let streams: Vec<stream::Info> = link.wait(link.jetstream.streams().try_collect())?;
    let is_old = |stream: &&stream::Info| {
        SystemTime::from(stream.created.max(stream.state.last_timestamp))
            .elapsed()
            .is_ok_and(|age| age > ABANDONED)
    };
    for name in streams
        .iter()
        .filter(is_old)
        .filter_map(|stream| stream.config.name.strip_prefix(QUEUE_PREFIX))
    {
        remove(link, &Run(name.to_owned()));
    }
    Ok(())
}

/// The queue goes last, since it is how what is left of a grading is found.
fn remove(link: &Link, run: &Run) {
    let _ = link.wait(link.jetstream.delete_object_store(run.bucket()));
    let _ = link.wait(link.jetstream.delete_stream(run.results()));
    let _ = link.wait(link.jetstream.delete_stream(run.queue()));
}
