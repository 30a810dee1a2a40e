//! From a class to its results: the attempts that count become plans, and what is judged is
//! signed with its author's name.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::{GradeOptions, can_be_judged};
use super::{doubts, history, missing, restrictions};
use crate::cache::Key;
use crate::engine::{
    CachePolicy, CommandError, Event, OpenProblem, Outcomes, RunPlan, Session, THIS_MACHINE,
    class_digest, results,
};
use crate::exec::Layers;
use crate::judge::{SkipPolicy, Tally};
use crate::problem::{Combine, Expectation, Group, Problem};
use crate::program::{BuildError, Bundle, HandIn, Origin, ProgramSource};
use crate::report::{Counted, FileUse, Finding, HandedIn, ProgramResult};
use crate::review::{Deadline, Deadlines};
use crate::submissions::{AttemptOrder, Class, Submission, SubmissionFiles};
use crate::units::exact;

/// Submissions are read this many at a time, which bounds the memory and disk that they take.
const BATCH: usize = 256;
const BATCH_OF_OUTPUTS: usize = 8;
/// How many failures keep their details, besides those on samples. A class has too many to keep all.
const DETAILED_FAILURES: usize = 3;

pub struct ClassRun<'a> {
    session: &'a Session<'a>,
    problems: &'a [OpenProblem],
    class: &'a Class,
    options: &'a GradeOptions,
    deadlines: &'a Deadlines,
    hand_in: Arc<HandIn>,
}

pub struct Graded {
    /// By author, then by problem.
    pub results: Vec<ProgramResult>,
    pub findings: Vec<Finding>,
    /// What every worker confined programs with, if the work was theirs.
    pub layers: Option<Layers>,
}

/// Whose work a plan judges.
struct Label<'a> {
    submission: &'a Submission,
    language: Option<String>,
    handed_in: HandedIn,
    /// The program, kept only if a source of it is not UTF-8, since its result may have to say so.
    undecoded: Option<Bundle>,
}

impl<'a> ClassRun<'a> {
    pub fn new(
        session: &'a Session<'a>,
        problems: &'a [OpenProblem],
        class: &'a Class,
        options: &'a GradeOptions,
        deadlines: &'a Deadlines,
    ) -> Self {
        let hand_in = class.hand_in(problems.iter().map(|open| &**open));
        Self { session, problems, class, options, deadlines, hand_in }
    }

    pub fn grade(&self) -> Result<Graded, CommandError> {
        let Self { session, problems, class, options, .. } = *self;
        let is_ours = |turn: usize| options.shard.is_none_or(|shard| shard.takes(turn));
        let ours = class.submissions.iter().enumerate().filter(|(turn, _)| is_ours(*turn));
        let attempts: Vec<(&Submission, usize)> = ours
            .flat_map(|(_, submission)| {
                self.counted(submission).map(move |attempt| (submission, attempt))
            })
            .collect();
        let tests: Vec<usize> =
            problems.iter().map(|problem| problem.judged_tests().len()).collect();
        let total = attempts.iter().map(|(submission, _)| tests[submission.problem]).sum();
        (session.observer)(Event::Started { doing: "grading", total });

        let staging = session.temp.new_folder()?;
        let mut unjudged = Vec::new();
        let has_outputs = problems.iter().any(|problem| problem.build_env.takes_outputs);
        let batches =
            attempts.chunks(if has_outputs { BATCH_OF_OUTPUTS } else { BATCH }).map(|batch| {
                let stage = |(submission, attempt): &(&'a Submission, usize)| {
                    self.stage(submission, *attempt, &staging)
                };
                let mut ready = (Vec::new(), Vec::new());
                for (program, label) in
                    session.in_parallel(|| batch.par_iter().map(stage).collect::<Vec<_>>())
                {
                    match program {
                        Ok(program) => ready.extend([(self.plan(&label, program), label)]),
                        Err(fault) => unjudged.push((label, fault)),
                    }
                }
                ready
            });
        let mut table: Vec<Option<ProgramResult>> =
            vec![None; class.authors.len() * problems.len()];
        let cell =
            |submission: &Submission| submission.author * problems.len() + submission.problem;
        let mut findings = Vec::new();
        let mut judged: Vec<Vec<ProgramResult>> = vec![Vec::new(); table.len()];
        let mut record = |(index, result, more): (usize, ProgramResult, Vec<Finding>)| {
            // Most have one attempt, and a large class has no room for spare places.
            judged[index].reserve_exact(1);
            judged[index].push(result);
            findings.extend(more);
        };
        let assemble = |label: Label<'_>, outcomes: Outcomes| {
            let (index, mut more) = (cell(label.submission), Vec::new());
            (index, self.result(label, outcomes, &mut more), more)
        };
        let (mut layers, mut warning) = (None, None);
        if let Some(cluster) = &options.cluster {
            let mut take = |label, outcomes| record(assemble(label, outcomes));
            let done =
                crate::cluster::judge(session, cluster, &self.run_name(), batches, &mut take)?;
            (layers, warning) = (Some(done.0), done.1);
        } else {
            for (plans, labels) in batches {
                let each = labels.into_par_iter().zip(session.judge_more(&plans));
                let each = each.map(|(label, outcomes)| assemble(label, outcomes));
                session.in_parallel(|| each.collect::<Vec<_>>()).into_iter().for_each(&mut record);
            }
        }
        for (label, fault) in unjudged {
            let problem = label.submission.problem;
            session.pass_over(tests[problem]);
            record(assemble(label, Outcomes::new(&problems[problem], Err(fault))));
        }
        findings.extend(warning);
        let mut seen = HashSet::new();
        findings.retain(|finding| seen.insert(finding.clone()));
        for submission in &class.submissions {
            let index = cell(submission);
            let judged = std::mem::take(&mut judged[index]);
            table[index] = history::counting(submission, judged, self.rule_for(submission));
        }

        let ungraded: Vec<&FileUse> = class.files.iter().filter(|file| file.may_be_work).collect();
        let mut is_missing = vec![true; table.len()];
        class.submissions.iter().for_each(|submission| is_missing[cell(submission)] = false);
        for index in (0..table.len()).filter(|index| is_missing[*index] && is_ours(*index)) {
            let (author, problem) = (index / problems.len(), index % problems.len());
            // An author with no program at all gets no grade, so there is nothing to doubt.
            let has_grade = is_missing[index - problem..][..problems.len()].contains(&false);
            table[index] = Some(missing::result(
                &class.authors[author],
                &problems[problem],
                &ungraded,
                has_grade,
            ));
        }
        Ok(Graded { results: table.into_iter().flatten().collect(), findings, layers })
    }

    fn rule_for(&self, submission: &Submission) -> (Counted, Deadline) {
        let Submission { author, problem, .. } = *submission;
        (self.options.counted_for(&self.problems[problem]), self.deadlines.of(author, problem))
    }

    /// A hash of the whole class, by which shards are known to fit.
    pub fn digest(&self) -> String {
        let one = |submission: &Submission| {
            let digest = |attempt| self.read(submission, attempt).ok().map(|files| files.digest());
            (submission.author, submission.problem, self.counted(submission).map(digest).collect())
        };
        let Class { authors, submissions, .. } = self.class;
        let all: Vec<_> = self.session.in_parallel(|| submissions.par_iter().map(one).collect());
        class_digest(authors, &all)
    }

    pub fn skips(&self, problem: &Problem) -> SkipPolicy {
        self.options.skips.allowed_by(problem, &Expectation::default())
    }

    /// The grading's name on a cluster: the same when it is started again, even on changed files.
    fn run_name(&self) -> String {
        let problems = self.problems.iter().map(|problem| &problem.place.shown);
        let paths = problems.chain(self.class.tops.first());
        let shard = self.options.shard.map(|shard| (shard.number, shard.count));
        let key = Key::new().with_data(&(&THIS_MACHINE.name, shard));
        paths.fold(key, |key, path| key.with_path(&crate::files::paths::normalize(path))).hex()
    }

    /// The attempts to judge. Where the last is late or not known, an earlier one may count.
    fn counted(&self, submission: &Submission) -> std::ops::Range<usize> {
        let (all, (counted, deadline)) = (submission.attempts.len(), self.rule_for(submission));
        let takes_last = counted == Counted::Last
            && submission.order == AttemptOrder::Known
            && !deadline.is_missed_by(submission.attempts[all - 1].arrival);
        if takes_last { all - 1..all } else { 0..all }
    }

    fn read(&self, submission: &Submission, attempt: usize) -> Result<SubmissionFiles, BuildError> {
        SubmissionFiles::read(
            &submission.attempts[attempt],
            &self.session.builder.languages,
            &self.problems[submission.problem].build_env,
        )
    }

    /// Reads an attempt, and gathers it into a program.
    fn stage(
        &self,
        submission: &'a Submission,
        attempt: usize,
        staging: &Path,
    ) -> (Result<Bundle, BuildError>, Label<'a>) {
        let (problem, builder) = (&self.problems[submission.problem], &self.session.builder);
        let (sent, handed) = (&submission.attempts[attempt], self.read(submission, attempt));
        let program = match &handed {
            _ if !can_be_judged(problem) => Err(BuildError::Failed(format!(
                "the problem {} cannot be judged until its errors are fixed",
                problem.name
            ))),
            Err(fault) => Err(fault.clone()),
            Ok(handed) => handed.bundle(builder, &problem.build_env, &self.hand_in, staging),
        };
        let handed = handed.as_ref().ok();
        let by_extension =
            || Some(builder.languages.by_extension(&sent.files.first()?.0)?.name.clone());
        let is_undecoded =
            |bundle: &&Bundle| bundle.files.values().any(|text| str::from_utf8(text).is_err());
        let label = Label {
            submission,
            undecoded: program.as_ref().ok().filter(is_undecoded).cloned(),
            language: handed.map(|handed| handed.language.clone()).or_else(by_extension),
            handed_in: HandedIn {
                digest: handed.map(SubmissionFiles::digest).unwrap_or_default(),
                attempt: attempt + 1,
                attempts: submission.attempts.len(),
                arrival: sent.arrival,
                days_late: None,
                outdated: false,
                subtasks: Vec::new(),
                breaches: handed.map_or_else(Vec::new, |handed| {
                    restrictions::breaches(problem, handed, &sent.path, &builder.languages)
                }),
                sources: handed.map(SubmissionFiles::texts).unwrap_or_default(),
            },
        };
        (program, label)
    }

    fn plan(&self, label: &Label<'_>, program: Bundle) -> RunPlan<'a> {
        let problem = &self.problems[label.submission.problem];
        let name = &label.submission.attempts[label.handed_in.attempt - 1].name;
        let source = ProgramSource::new(Origin::Bundle(Arc::new(program)), name);
        let detailed_failures =
            if self.options.details_everything { problem.tests.len() } else { DETAILED_FAILURES };
        RunPlan {
            skips: self.skips(problem),
            cache: CachePolicy::On,
            detailed_failures,
            ..RunPlan::new(problem, source)
        }
    }

    fn result(
        &self,
        mut label: Label<'_>,
        outcomes: Outcomes,
        findings: &mut Vec<Finding>,
    ) -> ProgramResult {
        let program = label.undecoded.take().unwrap_or_default();
        let plan = self.plan(&label, program);
        let Label { submission, language, mut handed_in, .. } = label;
        if self.options.counted_for(plan.problem) == Counted::Subtasks {
            handed_in.subtasks = subtask_scores(plan.problem, &outcomes);
        }
        let path = &submission.attempts[handed_in.attempt - 1].path;
        findings.extend(results::other_standard(&outcomes.built).map(|note| note.at(path)));
        // A build may have found the language to be another than the file's name says.
        let language =
            outcomes.built.as_ref().map_or(language, |built| Some(built.language.clone()));
        let mut result = results::assemble(self.session, &plan, outcomes, &[], findings);
        // The source may lie in a zip, where no command can name it.
        for detail in result.cases.iter_mut().filter_map(|case| case.detail_mut()) {
            detail.command = None;
        }
        let author = &self.class.authors[submission.author];
        ProgramResult {
            doubts: doubts::about_scoring(plan.problem, &result).into_iter().collect(),
            language,
            author: Some(author.name.clone()),
            author_id: author.id.clone(),
            handed_in: Some(Box::new(handed_in)),
            ..result
        }
    }
}

fn subtask_scores(problem: &Problem, outcomes: &Outcomes) -> Vec<f64> {
    let checked = outcomes.by_test.iter().map(|own| own.as_ref().map(|own| &own.check_result));
    let checked: Vec<_> = checked.collect();
    // With no groups, each output of an output-only task is a subtask, as at the IOI.
    if let [Group { combine: Combine::Sum | Combine::Average, stops_at_rejection: false, .. }] =
        problem.scoring.groups[..]
        && problem.judging.task.is_output_only()
    {
        let score = |test: usize| {
            let mut alone = vec![None; checked.len()];
            alone[test] = checked[test];
            exact::to_float(&Tally::new(&problem.scoring, &alone).score_of(0))
        };
        return (0..checked.len()).map(score).collect();
    }
    let tally = Tally::new(&problem.scoring, &checked);
    let score = |group: usize| exact::to_float(&tally.score_of(group));
    problem.scoring.subtasks().into_iter().map(score).collect()
}
