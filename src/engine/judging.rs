//! Judging submissions through the cache of results. A local run and a worker both come here.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::open_problem::Task;
use crate::engine::matrix::{self, Outcomes, RunPlan};
use crate::engine::result_cache::ResultCache;
use crate::engine::{Event, Session};
use crate::judge::{Judge, JudgeError, Outcome, Skips};
use crate::program::{BuildError, Bundle};
use crate::report::JudgedOn;
use crate::report::Verdict;

/// One submission on one problem.
pub struct Job<'a> {
    pub task: &'a Task<'a>,
    pub name: String,
    pub program: Result<Arc<Bundle>, BuildError>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Judged {
    pub row: Outcomes,
    /// `None` if it never came to a compiler.
    pub machine: Option<JudgedOn>,
}

/// A job as far as it is known before anything runs.
struct Opened<'a> {
    entry: RunPlan<'a>,
    key: Option<String>,
    result_cache: ResultCache<'a, Outcome>,
    /// Set if nothing needs to run.
    row: Option<Outcomes>,
}

impl Judged {
    pub fn unjudged(task: &Task<'_>, why: BuildError) -> Self {
        let outcomes = vec![None; task.problem.tests.len()];
        Self { row: Outcomes { built: Err(why), outcomes, findings: Vec::new() }, machine: None }
    }
}

/// `jobs` has each problem's together.
pub fn judge(session: &Session<'_>, jobs: &[Job<'_>]) -> Vec<Judged> {
    let mut opened: Vec<Opened<'_>> =
        session.in_parallel(|| jobs.par_iter().map(|job| Opened::new(session, job)).collect());

    // The same program gets the same verdict, whoever sent it.
    let mut first_with_key = HashMap::new();
    let twins: Vec<usize> = (0..jobs.len())
        .map(|job| {
            opened[job].key.clone().map_or(job, |key| *first_with_key.entry(key).or_insert(job))
        })
        .collect();
    let pending: Vec<usize> =
        (0..jobs.len()).filter(|job| opened[*job].row.is_none() && twins[*job] == *job).collect();
    for job in (0..jobs.len()).filter(|job| pending.binary_search(job).is_err()) {
        opened[job]
            .entry
            .tests
            .iter()
            .for_each(|_| (session.observer)(Event::Finished { has_failed: false }));
    }

    let entries: Vec<RunPlan<'_>> = pending.iter().map(|job| opened[*job].entry.clone()).collect();
    let work = |judge: &Judge<'_>,
                entry: usize,
                test: usize,
                wants_detail: bool|
     -> Result<Outcome, JudgeError> {
        let (result_cache, key) =
            (&opened[pending[entry]].result_cache, jobs[pending[entry]].task.key_of(test));
        if let Some(known) = key.and_then(|key| result_cache.get(key)) {
            return Ok(Outcome { is_cached: true, ..known });
        }
        let outcome = judge.judge(&judge.problem.tests[test], wants_detail)?;
        // Ctrl-C reaches the programs too, and may be what ended this one.
        if let Some(key) = key.filter(|_| {
            outcome.check_result.verdict != Verdict::JudgeError && !session.interrupt.is_raised()
        }) {
            result_cache.put(key, &outcome);
        }
        Ok(outcome)
    };
    for (job, row) in pending.iter().zip(matrix::resume(session, &entries, false, &work)) {
        opened[*job].row = Some(row);
    }

    let mut all: Vec<Judged> = Vec::new();
    for ((job, Opened { row, .. }), twin) in jobs.iter().zip(opened).zip(twins) {
        let machine = job.program.as_ref().ok().map(|program| this_machine(session, program));
        all.push(Judged { row: row.unwrap_or_else(|| all[twin].row.clone()), machine });
    }
    all
}

impl<'a> Opened<'a> {
    fn new(session: &'a Session<'_>, job: &Job<'a>) -> Self {
        let (task, problem) = (job.task, &job.task.problem);
        let entry = task.entry(&job.name, job.program.clone().unwrap_or_default());
        let fingerprint = |_| session.builder.fingerprint(&entry.source, &problem.build_env);
        let fingerprint = job.program.as_ref().ok().and_then(fingerprint);
        let key = fingerprint.and_then(|program| Some(task.key(session)?.with(program)));
        let result_cache = ResultCache::open(&session.builder.cache, key.clone());
        let row = match &job.program {
            Ok(program) => recall(task, program, &entry, &result_cache),
            Err(fault) => Some(Judged::unjudged(task, fault.clone()).row),
        };
        Self { key: key.map(|key| key.with(&problem.name).hex()), entry, result_cache, row }
    }
}

/// The row, if the cache has every test that matters. Then even the build is not needed.
fn recall(
    task: &Task<'_>,
    program: &Bundle,
    entry: &RunPlan<'_>,
    result_cache: &ResultCache<'_, Outcome>,
) -> Option<Outcomes> {
    let problem = entry.problem;
    let mut skips = Skips::new(&problem.scoring, problem.tests.len(), entry.skips);
    let mut outcomes = vec![None; problem.tests.len()];
    for &test in &entry.tests {
        if !skips.excuses(test) {
            let known = result_cache.get(task.key_of(test)?)?;
            skips.note(test, known.check_result.verdict);
            outcomes[test] = Some(Outcome { is_cached: true, ..known });
        }
    }
    let built = Ok((program.language()?.to_owned(), program.allowance.added_to(problem.limits)));
    Some(Outcomes { built, outcomes, findings: Vec::new() })
}

fn this_machine(Session { builder, .. }: &Session<'_>, program: &Bundle) -> JudgedOn {
    let language = program.language().and_then(|name| builder.languages.named(name).ok());
    let toolchain = language.and_then(|language| builder.toolchain(language).ok());
    JudgedOn {
        compiler: toolchain.map(|toolchain| toolchain.version.clone()),
        ..THIS_MACHINE.clone()
    }
}

pub static THIS_MACHINE: LazyLock<JudgedOn> = LazyLock::new(|| {
    let system = rustix::system::uname();
    let cpus = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpus
        .lines()
        .find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim()));
    JudgedOn {
        name: system.nodename().to_string_lossy().into_owned(),
        cpu: model.map_or_else(|| system.machine().to_string_lossy().into_owned(), str::to_owned),
        compiler: None,
    }
});
