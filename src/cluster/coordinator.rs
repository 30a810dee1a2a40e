//! Turning plans into tickets and files, and what the workers send back into results.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::nats::{Dispatch, Link, Needs, News, Ticket, hash_of};
use super::wire_problem::WireProblem;
use super::{Delivery, VERSION, WireJob};
use crate::cache::Key;
use crate::config::Cluster;
use crate::engine::{
    CommandError, Event, OpenProblem, Outcomes, ProblemId, RunPlan, SandboxMode, Session,
    language_digest,
};
use crate::exec::Layers;
use crate::program::{BuildError, Origin};
use crate::report::{Code, Finding};
use crate::text::wording::few;

/// What is to be sent.
struct Outbox<'a> {
    session: &'a Session<'a>,
    folder: PathBuf,
    /// With `--no-cache`, it has the workers judge afresh, and replace what they have cached.
    salt: String,
    files: BTreeMap<String, PathBuf>,
    problems: HashMap<ProblemId, Result<Packed, BuildError>>,
}

#[derive(Clone)]
struct Packed {
    hash: String,
    files: Arc<[String]>,
    languages: Vec<String>,
}

/// Calls `record` once for each plan. Returns the layers that every worker confined programs with,
/// and a warning if they were too few.
pub fn judge<'a, L>(
    session: &Session<'_>,
    cluster: &Cluster,
    name: &str,
    batches: impl Iterator<Item = (Vec<RunPlan<'a>>, Vec<L>)>,
    mut record: impl FnMut(L, Outcomes),
) -> Result<(Layers, Option<Finding>), CommandError> {
    let link = Link::connect(&cluster.server)?;
    let mut record = |problem: &OpenProblem, label: L, judged: Outcomes| {
        for test in problem.judged_tests() {
            let has_failed =
                judged.by_test[test].as_ref().is_some_and(|outcome| outcome.verdict().is_failure());
            (session.observer)(Event::Finished { has_failed });
        }
        record(label, judged);
    };
    let mut outbox = Outbox::new(session)?;
    let mut tickets = Vec::new();
    // By ticket: the same program is judged once, whoever sent it.
    let mut waiting: HashMap<String, (&OpenProblem, Vec<L>)> = HashMap::new();
    for (job, label) in batches.flat_map(|(jobs, labels)| jobs.into_iter().zip(labels)) {
        match outbox.ticket(&job) {
            Ok(ticket) => {
                let (_, labels) =
                    waiting.entry(ticket.id.clone()).or_insert((job.problem, Vec::new()));
                if labels.is_empty() {
                    tickets.push(ticket);
                }
                labels.push(label);
            }
            Err(fault) => record(job.problem, label, Outcomes::new(job.problem, Err(fault))),
        }
    }

    let (mut common, mut exposed) = (None, BTreeSet::new());
    let mut tell = |news: News<'_, Delivery>| match news {
        News::Workers(machines) => (session.observer)(Event::Workers(machines)),
        News::Notice(message) => (session.observer)(Event::Notice(message)),
        News::Result(ticket, delivery) => {
            let Some((problem, labels)) = waiting.remove(&tickets[ticket].id) else { return };
            let judged = match delivery {
                Ok(Delivery { outcomes: judged, layers })
                    if judged.by_test.len() == problem.tests.len() =>
                {
                    common = Some(layers.shared_with(common.unwrap_or(layers)));
                    exposed.extend(
                        judged
                            .machine
                            .iter()
                            .filter(|_| !layers.isolate())
                            .map(|on| on.name.clone()),
                    );
                    judged
                }
                Ok(_) => Outcomes::new(
                    problem,
                    Err(BuildError::Failed("a worker sent the result of other tests".to_owned())),
                ),
                Err(message) => Outcomes::new(problem, Err(BuildError::Failed(message))),
            };
            labels.into_iter().for_each(|label| record(problem, label, judged.clone()));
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
    for (problem, labels) in waiting.into_values() {
        labels.into_iter().for_each(|label| {
            record(problem, label, Outcomes::new(problem, Err(BuildError::Interrupted)))
        });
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
        let now = || Key::new().with_data(&std::time::SystemTime::now()).hex();
        let salt = if session.machine.uses_cache { String::new() } else { now() };
        Ok(Self {
            session,
            folder: session.temp.new_folder()?,
            salt,
            files: BTreeMap::new(),
            problems: HashMap::new(),
        })
    }

    fn ticket(&mut self, plan: &RunPlan<'_>) -> Result<Ticket<WireJob>, BuildError> {
        let Origin::Bundle(program) = &plan.source.origin else {
            return Err(BuildError::Failed("only a submission can be sent to a worker".to_owned()));
        };
        if !self.problems.contains_key(&plan.problem.id) {
            let packed = self.pack(plan);
            self.problems.insert(plan.problem.id, packed);
        }
        let packed = self.problems[&plan.problem.id].clone()?;
        let job = WireJob { problem: packed.hash, program: self.add(&**program)? };
        let names = packed.languages.iter().map(String::as_str).chain(program.language());
        let languages = names.filter_map(|name| self.session.builder.languages.named(name).ok());
        let needs = Needs {
            version: VERSION.to_owned(),
            languages: languages
                .map(|language| (language.name.clone(), language_digest(language)))
                .collect(),
            confinement: self.session.machine.sandbox == SandboxMode::Require,
        };
        let files = vec![packed.files, [job.program.clone()].into()];
        Ok(Ticket { id: Key::new().with_data(&(&job, &needs)).hex(), needs, files, job })
    }

    fn pack(&mut self, plan: &RunPlan<'_>) -> Result<Packed, BuildError> {
        let mut files = Vec::new();
        let mut ship = |path: &Path| {
            let hash = hash_of(crate::text::text_file::open_regular(path)?)?;
            self.files.insert(hash.clone(), path.to_owned());
            files.push(hash.clone());
            Ok(hash)
        };
        let packed = WireProblem::pack(self.session, plan, &self.salt, &mut ship)?;
        let hash = self.add(&packed)?;
        files.push(hash.clone());
        Ok(Packed {
            hash,
            files: files.into(),
            languages: packed.languages().map(str::to_owned).collect(),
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
