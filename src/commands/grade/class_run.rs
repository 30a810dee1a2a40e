//! From a class to its results: the attempts that count become jobs, and what is judged is
//! signed with its author's name.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::submission_files::SubmissionFiles;
use super::{Counted, GradeOptions};
use crate::cache::Key;
use crate::engine::judging::{self, Job, Judged};
use crate::engine::open_problem::Task;
use crate::engine::{CommandError, Event, Session, results};
use crate::exec::Layers;
use crate::judge::Tally;
use crate::problem::Problem;
use crate::program::BuildError;
use crate::report::Verdict;
use crate::report::{AppliedLimits, Finding, HandedIn, ProgramResult};
use crate::submissions::{Class, Submission};
use crate::units::exact;

/// Submissions are read this many at a time, which bounds the memory and disk that they take.
const BATCH: usize = 256;
/// A class has too many failures to keep the details of all.
const DETAILED_FAILURES: usize = 3;

pub struct ClassRun<'a> {
    pub session: &'a Session<'a>,
    pub tasks: &'a [Task<'a>],
    pub class: &'a Class,
    pub options: &'a GradeOptions,
}

#[derive(Default)]
pub struct Graded {
    /// By author, then by problem.
    pub results: Vec<ProgramResult>,
    pub findings: Vec<Finding>,
    /// What every worker confined programs with, if the work was theirs.
    pub layers: Option<Layers>,
}

/// Whose a job is.
struct Label<'a> {
    submission: &'a Submission,
    language: Option<String>,
    handed_in: HandedIn,
}

impl<'a> ClassRun<'a> {
    pub fn grade(&self) -> Result<Graded, CommandError> {
        let Self { session, tasks, class, options } = *self;
        let is_ours = |turn: usize| options.shard.is_none_or(|shard| shard.takes(turn));
        let ours = class.submissions.iter().enumerate().filter(|(turn, _)| is_ours(*turn));
        let attempts: Vec<(&Submission, usize)> = ours
            .flat_map(|(_, submission)| {
                self.counted(submission).map(move |attempt| (submission, attempt))
            })
            .collect();
        let tests: Vec<usize> =
            tasks.iter().map(|task| task.problem.judged_tests().len()).collect();
        let total = attempts.iter().map(|(submission, _)| tests[submission.problem]).sum();
        (session.observer)(Event::Started { doing: "grading", total });

        let staging = session.temp.new_folder()?;
        let batches = attempts.chunks(BATCH).map(|batch| {
            let job = |(submission, attempt): &(&'a Submission, usize)| {
                self.job(submission, *attempt, &staging)
            };
            session.in_parallel(|| batch.par_iter().map(job).unzip::<_, _, Vec<_>, Vec<_>>())
        });
        let mut table: Vec<Option<ProgramResult>> = vec![None; class.authors.len() * tasks.len()];
        let cell = |submission: &Submission| submission.author * tasks.len() + submission.problem;
        let mut findings = Vec::new();
        let mut record = |label: Label<'_>, judged: Judged| {
            let kept = &mut table[cell(label.submission)];
            let result = self.result(label, judged, &mut findings);
            if kept.as_ref().is_none_or(|other| worth(other) < worth(&result)) {
                *kept = Some(result);
            }
        };
        let mut graded = Graded::default();
        if let Some(cluster) = &options.cluster {
            let (layers, warning) =
                crate::cluster::judge(session, cluster, &self.run_name(), batches, record)?;
            graded.layers = Some(layers);
            findings.extend(warning);
        } else {
            for (jobs, labels) in batches {
                labels
                    .into_iter()
                    .zip(judging::judge(session, &jobs))
                    .for_each(|(label, judged)| record(label, judged));
            }
        }

        let mut is_missing = vec![true; table.len()];
        class.submissions.iter().for_each(|submission| is_missing[cell(submission)] = false);
        for index in (0..table.len()).filter(|index| is_missing[*index] && is_ours(*index)) {
            table[index] =
                Some(self.missing(index / tasks.len(), &tasks[index % tasks.len()].problem));
        }
        Ok(Graded { results: table.into_iter().flatten().collect(), findings, ..graded })
    }

    /// A hash of the whole class, by which shares are known to fit.
    pub fn digest(&self) -> String {
        let one = |submission: &Submission| {
            let add = |key: Key, attempt: usize| {
                key.with_debug(&self.read(submission, attempt).ok().map(|handed| handed.digest()))
            };
            self.counted(submission)
                .fold(Key::lasting().with_debug(&(submission.author, submission.problem)), add)
                .hex()
        };
        let all: Vec<String> =
            self.session.in_parallel(|| self.class.submissions.par_iter().map(one).collect());
        Key::lasting().with_debug(&(&self.class.authors, all)).hex()
    }

    /// The same when this grading is started again, even if its files have changed.
    fn run_name(&self) -> String {
        let problems = self.tasks.iter().map(|task| &task.problem.place.shown);
        let paths: Vec<_> = problems
            .chain([&self.options.submissions])
            .map(|path| crate::files::paths::normalize(path))
            .collect();
        Key::new().with(&judging::THIS_MACHINE.name).with_debug(&(paths, self.options.shard)).hex()
    }

    fn counted(&self, submission: &Submission) -> std::ops::Range<usize> {
        let all = submission.attempts.len();
        if self.options.counted == Counted::Best { 0..all } else { all - 1..all }
    }

    fn read(&self, submission: &Submission, attempt: usize) -> Result<SubmissionFiles, BuildError> {
        let keeps_bytes = || self.tasks[submission.problem].has_legacy_text();
        SubmissionFiles::read(
            &submission.attempts[attempt],
            &self.session.builder.languages,
            self.options.encoding,
            keeps_bytes,
        )
    }

    fn job(
        &self,
        submission: &'a Submission,
        attempt: usize,
        staging: &Path,
    ) -> (Job<'a>, Label<'a>) {
        let (task, builder) = (&self.tasks[submission.problem], &self.session.builder);
        let (sent, handed) = (&submission.attempts[attempt], self.read(submission, attempt));
        let program = match (&task.fault, &handed) {
            (Some(fault), _) => Err(BuildError::Failed(fault.clone())),
            (_, Err(fault)) => Err(fault.clone()),
            (_, Ok(handed)) => {
                handed.bundle(builder, &task.problem.build_env, staging).map(Arc::new)
            }
        };
        let handed = handed.as_ref().ok();
        let by_extension =
            || Some(builder.languages.by_extension(&sent.files.first()?.0)?.name.clone());
        let label = Label {
            submission,
            language: handed.map(|handed| handed.language.clone()).or_else(by_extension),
            handed_in: HandedIn {
                digest: handed.map(SubmissionFiles::digest).unwrap_or_default(),
                attempt: attempt + 1,
                attempts: submission.attempts.len(),
                late: sent.is_late,
                sources: handed.map(SubmissionFiles::texts).unwrap_or_default(),
            },
        };
        (Job { task, name: sent.name.clone(), program }, label)
    }

    fn result(
        &self,
        label: Label<'_>,
        judged: Judged,
        findings: &mut Vec<Finding>,
    ) -> ProgramResult {
        let Label { submission, language, handed_in } = label;
        let name = &submission.attempts[handed_in.attempt - 1].name;
        let entry = self.tasks[submission.problem].entry(name, Arc::default());
        let mut result = results::assemble(self.session, &entry, judged.row, &[], findings);
        let failures = result.cases.iter_mut().filter(|case| case.verdict.is_failure());
        for (rank, case) in failures.enumerate() {
            case.detail = case.detail.take().filter(|_| rank < DETAILED_FAILURES);
            // The source may lie in a zip, where no command can name it.
            case.detail.iter_mut().for_each(|detail| detail.command = None);
        }
        let author = &self.class.authors[submission.author];
        ProgramResult {
            language,
            author: Some(author.name.clone()),
            author_id: author.id.clone(),
            handed_in: Some(Box::new(handed_in)),
            machine: judged.machine.map(Box::new),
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
}

/// An attempt with no score may be the best one, so it must not be hidden by another.
fn worth(result: &ProgramResult) -> (bool, bool, Option<f64>, bool, Option<usize>) {
    (
        result.verdict == Verdict::JudgeError,
        result.verdict == Verdict::Skipped,
        result.score,
        result.verdict == Verdict::Accepted,
        result.handed_in.as_ref().map(|handed| handed.attempt),
    )
}
