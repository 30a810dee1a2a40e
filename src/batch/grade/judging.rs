//! Judging submissions through the cache of results. A local run and a worker both come here.

use std::collections::HashMap;
use std::sync::LazyLock;

use rayon::prelude::*;

use super::handed::Handed;
use super::task::Task;
use crate::batch::grid::{self, Entry, Row};
use crate::batch::memo::Memo;
use crate::batch::{Context, Event, results};
use crate::cache::Key;
use crate::judge::{Judge, JudgeError, Outcome, Skips};
use crate::problem::Expectation;
use crate::program::{BuildError, Origin, Recipe};
use crate::report::{Finding, JudgedOn, ProgramResult};
use crate::verdict::Verdict;

/// A class has too many failures to keep the details of all.
const DETAILED_FAILURES: usize = 3;

pub struct Job<'a> {
    pub task: &'a Task<'a>,
    pub handed: Result<Handed, BuildError>,
}

/// A job as far as it is known before anything runs.
struct Opened<'a> {
    entry: Entry<'a>,
    key: Option<String>,
    memo: Memo<'a, Outcome>,
    /// Set if nothing needs to run.
    row: Option<Row>,
}

/// `jobs` has each problem's together.
pub fn judge(
    context: &Context<'_>,
    jobs: &[Job<'_>],
    findings: &mut Vec<Finding>,
) -> Vec<ProgramResult> {
    let staging = context.temp.new_folder();
    let open = |(index, job): (usize, &Job<'_>)| {
        let staging = staging.as_ref().map_err(|error| BuildError::Failed(error.to_string()))?;
        let handed = job.handed.as_ref().map_err(Clone::clone)?;
        Ok(handed.stage(&staging.join(index.to_string()))?)
    };
    let mut opened: Vec<Opened<'_>> = context.pool.install(|| {
        jobs.par_iter()
            .enumerate()
            .map(|(index, job)| Opened::new(context, job, open((index, job))))
            .collect()
    });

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
            .for_each(|_| (context.observer)(Event::Finished { has_failed: false }));
    }

    let entries: Vec<Entry<'_>> = pending.iter().map(|job| opened[*job].entry.clone()).collect();
    let work = |judge: &Judge<'_>,
                entry: usize,
                test: usize,
                wants_detail: bool|
     -> Result<Outcome, JudgeError> {
        let (memo, key) = (&opened[pending[entry]].memo, jobs[pending[entry]].task.key_of(test));
        if let Some(known) = key.and_then(|key| memo.get(key)) {
            return Ok(Outcome { is_cached: true, ..known });
        }
        let outcome = judge.judge(&judge.problem.tests[test], wants_detail)?;
        // Ctrl-C reaches the programs too, and may be what ended this one.
        if let Some(key) = key.filter(|_| {
            outcome.ruling.verdict != Verdict::JudgeError && !context.interrupt.is_raised()
        }) {
            memo.put(key, &outcome);
        }
        Ok(outcome)
    };
    for (job, row) in pending.iter().zip(grid::resume(context, &entries, false, &work)) {
        opened[*job].row = Some(row);
    }
    context.builder.cache.drop_overflow();

    let mut results: Vec<ProgramResult> = Vec::new();
    for ((job, Opened { entry, row, .. }), twin) in jobs.iter().zip(opened).zip(twins) {
        let result = row.map_or_else(
            || results[twin].clone(),
            |row| result(context, job, &entry, row, findings),
        );
        results.push(result);
    }
    if let Ok(staging) = staging {
        let _ = std::fs::remove_dir_all(staging);
    }
    results
}

impl<'a> Opened<'a> {
    fn new(context: &'a Context<'_>, job: &Job<'a>, recipe: Result<Recipe, BuildError>) -> Self {
        let (task, problem) = (job.task, job.task.problem);
        let fault =
            task.fault.clone().map(BuildError::Failed).or_else(|| recipe.as_ref().err().cloned());
        let recipe = recipe.unwrap_or_else(|_| Recipe::new(Origin::Command(Vec::new()), ""));
        let fingerprint = fault
            .is_none()
            .then(|| context.builder.fingerprint(&recipe, &problem.surroundings))
            .flatten();
        let key = task.key(context).zip(fingerprint).map(|(key, program)| key.with(program));
        let entry = Entry {
            problem,
            recipe,
            expectation: Expectation::default(),
            tests: problem.judged_tests(),
            skips: task.skips,
        };
        let memo = Memo::open(&context.builder.cache, key.clone());
        let row = match fault {
            Some(fault) => Some(Row {
                built: Err(fault),
                outcomes: vec![None; problem.tests.len()],
                findings: Vec::new(),
            }),
            None => recall(context, job, &entry, &memo),
        };
        Self { key: key.map(|key: Key| key.with(&problem.name).hex()), entry, memo, row }
    }
}

/// The row, if the cache has every test that matters. Then even the build is not needed.
fn recall(
    context: &Context<'_>,
    job: &Job<'_>,
    entry: &Entry<'_>,
    memo: &Memo<'_, Outcome>,
) -> Option<Row> {
    let problem = entry.problem;
    let mut skips = Skips::new(&problem.scoring, problem.tests.len(), entry.skips);
    let mut outcomes = vec![None; problem.tests.len()];
    for &test in &entry.tests {
        if !skips.excuses(test) {
            let known = memo.get(job.task.key_of(test)?)?;
            skips.note(test, known.ruling.verdict);
            outcomes[test] = Some(Outcome { is_cached: true, ..known });
        }
    }
    let language = context.builder.languages.named(entry.recipe.language.as_deref()?).ok()?;
    let mut limits = problem.limits;
    limits.time = limits.time.mul_f64(language.settings.time_factor.unwrap_or(1.0));
    limits.memory = limits.memory
        + language.settings.extra_memory.map_or(crate::limits::ByteSize(0), |size| size.0);
    Some(Row { built: Ok((language.name.clone(), limits)), outcomes, findings: Vec::new() })
}

fn result(
    context: &Context<'_>,
    job: &Job<'_>,
    entry: &Entry<'_>,
    row: Row,
    findings: &mut Vec<Finding>,
) -> ProgramResult {
    let mut result = results::assemble(context, entry, row, &[], findings);
    let failures = result.cases.iter_mut().filter(|case| case.verdict.is_failure());
    for (rank, case) in failures.enumerate() {
        case.detail = case.detail.take().filter(|_| rank < DETAILED_FAILURES);
        // It would name the staged copy.
        case.detail.iter_mut().for_each(|detail| detail.command = None);
    }
    let language = job
        .handed
        .as_ref()
        .ok()
        .and_then(|handed| context.builder.languages.named(&handed.language).ok());
    let toolchain = language.and_then(|language| context.builder.toolchain(language).ok());
    result.machine = Some(Box::new(JudgedOn {
        compiler: toolchain.map(|toolchain| toolchain.version.clone()),
        ..THIS_MACHINE.clone()
    }));
    result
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
