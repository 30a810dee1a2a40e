//! `grade`: every author on every problem. Any verdict of a student's is as expected; what
//! fails the run is a judge error, or a source that could not be placed.

mod changes;
mod handed;
mod judging;
pub(super) mod likeness;
mod shard;
mod task;

use std::path::PathBuf;

use rayon::prelude::*;

pub use self::changes::note_changes;
use self::handed::Handed;
use self::judging::Job;
pub use self::shard::ShardChoice;
use self::task::Task;
use super::run::missing_answers;
use super::{BatchError, Context, Event, nothing_to_do, time_limit};
use crate::cache::Key;
use crate::exact;
use crate::judge::{SkipPolicy, Tally};
use crate::layout::Loaded;
use crate::legacy_text::Encoding;
use crate::problem::{Combine, Place, Problem, Scoring};
use crate::report::{
    AppliedLimits, Command, Finding, Grading, HandedIn, ProgramResult, Report, Shard,
};
use crate::roster::{self, Class, Pattern, Submission};
use crate::verdict::Verdict;

/// Submissions are judged this many at a time, which bounds the memory and disk that they take.
const BATCH: usize = 256;

pub struct GradeOptions {
    pub submissions: PathBuf,
    pub pattern: Option<Pattern>,
    pub class_list: Option<PathBuf>,
    pub encoding: Option<Encoding>,
    pub counted: Counted,
    pub skips: SkipPolicy,
    pub shard: Option<ShardChoice>,
    pub is_dry_run: bool,
    /// Paths that may lie among the submissions, and hold none.
    pub set_aside: Vec<PathBuf>,
}

/// Which of an author's attempts at a problem counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Counted {
    Last,
    Best,
}

pub fn grade(
    context: &Context<'_>,
    mut loaded: Loaded,
    options: &GradeOptions,
) -> Result<Report, BatchError> {
    if loaded
        .problems
        .iter()
        .all(|problem| problem.is_unjudgeable || problem.judged_tests().is_empty())
    {
        return Err(nothing_to_do(
            &loaded,
            loaded.problems.iter().flat_map(missing_answers).collect(),
        ));
    }
    if options.shard.is_some() {
        shard::expect_stated_limits(&loaded.problems, "--shard")?;
    }
    stand_in_for_broken_problems(&mut loaded);
    let mut class = read_class(context, &loaded, options)?;
    let mut findings = std::mem::take(&mut class.findings);
    findings.extend(loaded.problems.iter().flat_map(missing_answers));
    if options.is_dry_run {
        let report = context.report(Command::Grade, &loaded, Vec::new(), findings)?;
        return Ok(Report { grading: Some(grading(class, options, None)), ..report });
    }

    time_limit::infer(
        context,
        loaded.problems.iter_mut().filter(|problem| !problem.is_unjudgeable).collect(),
    );
    let skips = |problem: &Problem| match options.skips {
        SkipPolicy::Decided if !problem.tests.iter().all(|test| test.is_selected) => {
            SkipPolicy::Never
        }
        skips => skips,
    };
    let tasks: Vec<Task<'_>> =
        loaded.problems.iter().map(|problem| Task::new(context, problem, skips(problem))).collect();
    let grader = Grader { context, tasks: &tasks, class: &class, options };
    let results = grader.results(&mut findings)?;
    let shard = options.shard.map(|ShardChoice { number, count }| Shard {
        number,
        count,
        submissions: grader.digest(),
    });
    findings.extend(shard.is_none().then(|| likeness::findings(&results)).into_iter().flatten());

    let mut report = context.report(Command::Grade, &loaded, results, findings)?;
    for (summary, task) in report.problems.iter_mut().zip(tasks) {
        summary.digests = Some(task.digests);
    }
    report.summary = Some(summary(&report.results));
    Ok(Report { grading: Some(grading(class, options, shard)), ..report })
}

/// Otherwise work for a broken problem would be taken for another's, and totals would look final.
fn stand_in_for_broken_problems(loaded: &mut Loaded) {
    for name in loaded
        .findings
        .iter()
        .filter(|finding| finding.is_error())
        .filter_map(|finding| finding.problem.as_ref())
    {
        if loaded.problems.iter().all(|problem| problem.name != *name) {
            let place = Place { folder: PathBuf::new(), shown: ".".into(), in_zip: false };
            let scoring = Scoring::flat(std::iter::empty(), Combine::Sum);
            loaded.problems.push(Problem {
                is_unjudgeable: true,
                scoring,
                ..Problem::new(name.clone(), loaded.problems[0].layout, place)
            });
        }
    }
}

fn read_class(
    context: &Context<'_>,
    loaded: &Loaded,
    options: &GradeOptions,
) -> Result<Class, BatchError> {
    let problems = loaded.problems.iter().map(|problem| &problem.place.folder);
    let set_aside: Vec<PathBuf> =
        problems.chain(&options.set_aside).filter_map(|path| path.canonicalize().ok()).collect();
    let reading = roster::Options {
        languages: &context.builder.languages,
        pattern: options.pattern.as_ref(),
        class_list: options.class_list.as_deref(),
        encoding: options.encoding,
        takes_every_attempt: options.counted == Counted::Best,
        set_aside: &set_aside,
    };
    Ok(roster::read(&options.submissions, &loaded.problems, &reading, &context.temp.new_folder()?)?)
}

fn grading(class: Class, options: &GradeOptions, shard: Option<Shard>) -> Grading {
    Grading {
        submissions: options.submissions.display().to_string(),
        layout: class.layout,
        dry_run: options.is_dry_run,
        shard,
        authors: class.authors,
        files: class.files,
        changes: Vec::new(),
    }
}

pub(super) fn summary(results: &[ProgramResult]) -> String {
    let handed_in = results.iter().filter(|result| result.verdict != Verdict::Missing).count();
    let runs =
        || results.iter().flat_map(|result| &result.cases).filter(|case| case.cpu_ms.is_some());
    let cached = Some(runs().filter(|case| case.cached).count()).filter(|cached| *cached > 0);
    let cached =
        cached.map(|cached| format!(", {cached} of them from the cache")).unwrap_or_default();
    format!(
        "{} graded in {}{cached}",
        crate::wording::count(handed_in, "submission"),
        crate::wording::count(runs().count(), "run")
    )
}

struct Grader<'a> {
    context: &'a Context<'a>,
    tasks: &'a [Task<'a>],
    class: &'a Class,
    options: &'a GradeOptions,
}

impl<'a> Grader<'a> {
    /// By author, then by problem.
    fn results(&self, findings: &mut Vec<Finding>) -> Result<Vec<ProgramResult>, BatchError> {
        let Self { context, tasks, class, options } = *self;
        let is_ours = |turn: usize| options.shard.is_none_or(|shard| shard.takes(turn));
        let ours = class.submissions.iter().enumerate().filter(|(turn, _)| is_ours(*turn));
        let attempts: Vec<(&Submission, usize)> = ours
            .flat_map(|(_, submission)| {
                self.counted(submission).map(move |attempt| (submission, attempt))
            })
            .collect();
        let tests: Vec<usize> =
            tasks.iter().map(|task| task.problem.judged_tests().len()).collect();
        (context.observer)(Event::Started {
            doing: "grading",
            total: attempts.iter().map(|(submission, _)| tests[submission.problem]).sum(),
        });

        let mut table: Vec<Option<ProgramResult>> = vec![None; class.authors.len() * tasks.len()];
        let cell = |submission: &Submission| submission.author * tasks.len() + submission.problem;
        for batch in attempts.chunks(BATCH) {
            let jobs: Vec<Job<'_>> = context.pool.install(|| {
                batch
                    .par_iter()
                    .map(|(submission, attempt)| self.job(submission, *attempt))
                    .collect()
            });
            for ((&(submission, attempt), job), result) in
                batch.iter().zip(&jobs).zip(judging::judge(context, &jobs, findings))
            {
                let result = self.signed(result, submission, attempt, job);
                let kept = &mut table[cell(submission)];
                if kept.as_ref().is_none_or(|earlier| worth(earlier) <= worth(&result)) {
                    *kept = Some(result);
                }
            }
        }
        let mut is_missing = vec![true; table.len()];
        class.submissions.iter().for_each(|submission| is_missing[cell(submission)] = false);
        for index in (0..table.len()).filter(|index| is_missing[*index] && is_ours(*index)) {
            table[index] =
                Some(self.missing(index / tasks.len(), tasks[index % tasks.len()].problem));
        }
        Ok(table.into_iter().flatten().collect())
    }

    fn counted(&self, submission: &Submission) -> std::ops::Range<usize> {
        let all = submission.attempts.len();
        if self.options.counted == Counted::Best { 0..all } else { all - 1..all }
    }

    fn job(&self, submission: &Submission, attempt: usize) -> Job<'a> {
        let task = &self.tasks[submission.problem];
        let languages = &self.context.builder.languages;
        Job {
            task,
            handed: Handed::read(
                &submission.attempts[attempt],
                languages,
                self.options.encoding,
                || task.has_legacy_text(),
            ),
        }
    }

    fn signed(
        &self,
        result: ProgramResult,
        submission: &Submission,
        attempt: usize,
        job: &Job<'_>,
    ) -> ProgramResult {
        let (author, sent, handed) = (
            &self.class.authors[submission.author],
            &submission.attempts[attempt],
            job.handed.as_ref().ok(),
        );
        let by_extension = || {
            Some(self.context.builder.languages.by_extension(&sent.files.first()?.0)?.name.clone())
        };
        ProgramResult {
            submission: Some(sent.name.clone()),
            language: handed.map(|handed| handed.language.clone()).or_else(by_extension),
            author: Some(author.name.clone()),
            author_id: author.id.clone(),
            handed_in: Some(Box::new(HandedIn {
                digest: handed.map(Handed::digest).unwrap_or_default(),
                attempt: attempt + 1,
                attempts: submission.attempts.len(),
                late: sent.is_late,
                sources: handed.map(Handed::texts).unwrap_or_default(),
            })),
            ..result
        }
    }

    fn missing(&self, author: usize, problem: &Problem) -> ProgramResult {
        let author = &self.class.authors[author];
        ProgramResult {
            problem: problem.name.clone(),
            submission: None,
            language: None,
            author: Some(author.name.clone()),
            author_id: author.id.clone(),
            expected: None,
            as_expected: true,
            verdict: Verdict::Missing,
            score: None,
            max_score: exact::to_float(
                &Tally::new(&problem.scoring, &vec![None; problem.tests.len()]).max_score(),
            ),
            message: "nothing was handed in".to_owned(),
            limits: AppliedLimits {
                time_ms: problem.limits.time.as_millis() as u64,
                memory_kib: problem.limits.memory.as_kib(),
                time_from: problem.time_from,
            },
            groups: Vec::new(),
            cases: Vec::new(),
            handed_in: None,
            machine: None,
        }
    }

    /// A hash of the whole class, by which shares are known to fit.
    fn digest(&self) -> String {
        let one = |submission: &Submission| {
            let add = |key: Key, attempt: usize| {
                key.with_debug(
                    &self.job(submission, attempt).handed.ok().map(|handed| handed.digest()),
                )
            };
            self.counted(submission)
                .fold(Key::lasting().with_debug(&(submission.author, submission.problem)), add)
                .hex()
        };
        let all: Vec<String> =
            self.context.pool.install(|| self.class.submissions.par_iter().map(one).collect());
        Key::lasting().with_debug(&(&self.class.authors, all)).hex()
    }
}

/// An attempt with no score may be the best one, so it must not be hidden by another.
fn worth(result: &ProgramResult) -> (bool, bool, Option<f64>, bool) {
    (
        result.verdict == Verdict::JudgeError,
        result.verdict == Verdict::Skipped,
        result.score,
        result.verdict == Verdict::Accepted,
    )
}
