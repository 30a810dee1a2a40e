//! Turning jobs into tickets and files, and what the workers send back into results.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::nats::{Dispatch, Link, Needs, News, Ticket, hash_of};
use super::wire_problem::WireProblem;
use super::{Delivery, VERSION, WireJob, commands_digest, confines};
use crate::cache::Key;
use crate::commands::grade::Cluster;
use crate::engine::judging::{Job, Judged};
use crate::engine::open_problem::Task;
use crate::engine::{CommandError, Event, SandboxMode, Session};
use crate::exec::Layers;
use crate::program::BuildError;
use crate::report::{Code, Finding};
use crate::text::wording::few;

/// What is to be sent.
struct Outbox<'a> {
    session: &'a Session<'a>,
    folder: PathBuf,
    /// With `--no-cache`, it keeps the workers from using theirs.
    salt: String,
    files: BTreeMap<String, PathBuf>,
    /// By the problem's name.
    parcels: HashMap<String, Result<Packed, BuildError>>,
}

#[derive(Clone)]
struct Packed {
    hash: String,
    files: Arc<[String]>,
    languages: Vec<String>,
}

/// Calls `record` once for each job. Returns the layers that every worker confined programs with,
/// and a warning if they were too few.
pub fn judge<'a, L>(
    session: &Session<'_>,
    cluster: &Cluster,
    name: &str,
    batches: impl Iterator<Item = (Vec<Job<'a>>, Vec<L>)>,
    mut record: impl FnMut(L, Judged),
) -> Result<(Layers, Option<Finding>), CommandError> {
    let link = Link::connect(&cluster.server)?;
    let mut record = |task: &Task<'_>, label: L, judged: Judged| {
        for test in task.problem.judged_tests() {
            let has_failed = judged.row.outcomes[test]
                .as_ref()
                .is_some_and(|outcome| outcome.check_result.verdict.is_failure());
            (session.observer)(Event::Finished { has_failed });
        }
        record(label, judged);
    };
    let mut outbox = Outbox::new(session)?;
    let mut tickets = Vec::new();
    // By ticket: the same program is judged once, whoever sent it.
    let mut waiting: HashMap<String, (&Task<'_>, Vec<L>)> = HashMap::new();
    for (job, label) in batches.flat_map(|(jobs, labels)| jobs.into_iter().zip(labels)) {
        match outbox.ticket(&job) {
            Ok(ticket) => {
                let (_, labels) =
                    waiting.entry(ticket.id.clone()).or_insert((job.task, Vec::new()));
                tickets.extend(labels.is_empty().then_some(ticket));
                labels.push(label);
            }
            Err(fault) => record(job.task, label, Judged::unjudged(job.task, fault)),
        }
    }

    let (mut common, mut exposed) = (None, BTreeSet::new());
    let mut tell = |news: News<'_, Delivery>| match news {
        News::Workers(machines) => (session.observer)(Event::Workers(machines)),
        News::Notice(message) => (session.observer)(Event::Notice(message)),
        News::Result(ticket, delivery) => {
            let Some((task, labels)) = waiting.remove(&tickets[ticket].id) else { return };
            let judged = match delivery {
                Ok(Delivery { judged, layers })
                    if judged.row.outcomes.len() == task.problem.tests.len() =>
                {
                    common = Some(layers.shared_with(common.unwrap_or(layers)));
                    exposed.extend(
                        judged
                            .machine
                            .iter()
                            .filter(|_| !confines(layers))
                            .map(|on| on.name.clone()),
                    );
                    judged
                }
                Ok(_) => Judged::unjudged(
                    task,
                    BuildError::Failed("a worker sent the result of other tests".to_owned()),
                ),
                Err(message) => Judged::unjudged(task, BuildError::Failed(message)),
            };
            labels.into_iter().for_each(|label| record(task, label, judged.clone()));
        }
    };
    let (patience, interrupt) = (cluster.patience, session.interrupt);
    Dispatch {
        link: &link,
        name: name.to_owned(),
        tickets: &tickets,
        files: &outbox.files,
        patience,
        interrupt,
    }
    .run(&mut tell)?;
    for (task, labels) in waiting.into_values() {
        labels
            .into_iter()
            .for_each(|label| record(task, label, Judged::unjudged(task, BuildError::Interrupted)));
    }
    let warning = (!exposed.is_empty()).then(|| {
        Finding::warning(
            Code::WeakConfinement,
            format!("programs could read the answers or use the network on {}", few(exposed)),
        )
    });
    Ok((common.unwrap_or_default(), warning))
}

impl<'a> Outbox<'a> {
    fn new(session: &'a Session<'a>) -> io::Result<Self> {
        let now = || Key::new().with_debug(&std::time::SystemTime::now()).hex();
        let salt = if session.machine.uses_cache { String::new() } else { now() };
        Ok(Self {
            session,
            folder: session.temp.new_folder()?,
            salt,
            files: BTreeMap::new(),
            parcels: HashMap::new(),
        })
    }

    fn ticket(
        &mut self,
        Job { task, program, .. }: &Job<'_>,
    ) -> Result<Ticket<WireJob>, BuildError> {
        let program = program.clone()?;
        if !self.parcels.contains_key(&task.problem.name) {
            let packed = self.pack(task);
            self.parcels.insert(task.problem.name.clone(), packed);
        }
        let parcel = self.parcels[&task.problem.name].clone()?;
        let job = WireJob { problem: parcel.hash, program: self.add(&*program)? };
        let names = parcel.languages.iter().map(String::as_str).chain(program.language());
        let languages = names.filter_map(|name| self.session.builder.languages.named(name).ok());
        let needs = Needs {
            version: VERSION.to_owned(),
            languages: languages
                .map(|language| (language.name.clone(), commands_digest(language)))
                .collect(),
            confinement: self.session.machine.sandbox == SandboxMode::Require,
        };
        let files = vec![parcel.files, [job.program.clone()].into()];
        Ok(Ticket { id: Key::new().with_debug(&(&job, &needs)).hex(), needs, files, job })
    }

    fn pack(&mut self, task: &Task<'_>) -> Result<Packed, BuildError> {
        let mut files = Vec::new();
        let mut ship = |path: &Path| {
            let hash = hash_of(crate::text::text_file::open_regular(path)?)?;
            self.files.insert(hash.clone(), path.to_owned());
            files.push(hash.clone());
            Ok(hash)
        };
        let parcel = WireProblem::pack(self.session, task, &self.salt, &mut ship)?;
        let hash = self.add(&parcel)?;
        files.push(hash.clone());
        Ok(Packed {
            hash,
            files: files.into(),
            languages: parcel.languages().map(str::to_owned).collect(),
        })
    }

    /// Gives the hash of the file that `value` becomes.
    fn add(&mut self, value: &impl Serialize) -> io::Result<String> {
        let bytes = postcard::to_stdvec(value).map_err(io::Error::other)?;
        let hash = hash_of(&bytes[..])?;
        std::fs::write(self.folder.join(&hash), bytes)?;
        self.files.insert(hash.clone(), self.folder.join(&hash));
        Ok(hash)
    }
}
