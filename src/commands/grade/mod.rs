//! `grade`: every author on every problem. Any verdict of a student's is as expected; what
//! fails the run is a judge error, or a source that could not be placed.

mod changes;
mod class_run;
pub(super) mod likeness;
mod shard;
mod submission_files;

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::Duration;

pub use self::changes::note_changes;
use self::class_run::{ClassRun, Graded};
pub use self::shard::ShardChoice;
use crate::commands::run::missing_answers;
use crate::config::Server;
use crate::engine::open_problem::Task;
use crate::engine::{CommandError, Session, nothing_to_do, time_limit};
use crate::judge::SkipPolicy;
use crate::layout::Loaded;
use crate::problem::{Combine, Place, Problem, Scoring};
use crate::report::Verdict;
use crate::report::{Command, Grading, ProgramResult, Report, Shard};
use crate::submissions::{self, Class, Pattern};
use crate::text::legacy_text::Encoding;

pub struct GradeOptions {
    pub submissions: PathBuf,
    pub pattern: Option<Pattern>,
    pub class_list: Option<PathBuf>,
    pub encoding: Option<Encoding>,
    pub counted: Counted,
    pub skips: SkipPolicy,
    pub shard: Option<ShardChoice>,
    pub cluster: Option<Cluster>,
    pub is_dry_run: bool,
    /// Paths that may lie among the submissions, and hold none.
    pub set_aside: Vec<PathBuf>,
}

#[cfg_attr(not(feature = "cluster"), expect(dead_code))]
pub struct Cluster {
    pub server: Server,
    /// How long a job may have no worker or server before it fails.
    pub patience: Duration,
}

/// Which of an author's attempts at a problem counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Counted {
    Last,
    Best,
}

pub fn grade(
    session: &Session<'_>,
    mut loaded: Loaded,
    options: &GradeOptions,
) -> Result<Report, CommandError> {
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
    if options.cluster.is_some() {
        shard::expect_stated_limits(&loaded.problems, "--cluster")?;
        if let Some(Problem { name, .. }) =
            loaded.problems.iter().find(|problem| !problem.build_env.readable.is_empty())
        {
            return Err(CommandError::Usage(format!(
                "{name} lets programs read other files, and a worker takes no path from a job; set `readable` under [languages.NAME] on every machine, or use --shard"
            )));
        }
    }
    stand_in_for_broken_problems(&mut loaded);
    let mut class = read_class(session, &loaded, options)?;
    let mut findings = std::mem::take(&mut class.findings);
    findings.extend(loaded.problems.iter().flat_map(missing_answers));
    if options.is_dry_run {
        let report = session.report(Command::Grade, &loaded, Vec::new(), findings)?;
        return Ok(Report { grading: Some(grading(class, options, None)), ..report });
    }

    time_limit::infer(
        session,
        loaded.problems.iter_mut().filter(|problem| !problem.is_unjudgeable).collect(),
    );
    let skips = |problem: &Problem| match options.skips {
        SkipPolicy::Decided if !problem.tests.iter().all(|test| test.is_selected) => {
            SkipPolicy::Never
        }
        skips => skips,
    };
    let tasks: Vec<Task<'_>> = loaded
        .problems
        .iter()
        .map(|problem| Task::new(session, Cow::Borrowed(problem), skips(problem)))
        .collect();
    let class_run = ClassRun { session, tasks: &tasks, class: &class, options };
    let Graded { results, findings: more, layers } = class_run.grade()?;
    findings.extend(more);
    let shard = options.shard.map(|ShardChoice { number, count }| Shard {
        number,
        count,
        submissions: class_run.digest(),
    });
    findings.extend(shard.is_none().then(|| likeness::findings(&results)).into_iter().flatten());

    let mut report = match layers {
        Some(layers) => session.report_with(layers, Command::Grade, &loaded, results, findings),
        None => session.report(Command::Grade, &loaded, results, findings)?,
    };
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
    session: &Session<'_>,
    loaded: &Loaded,
    options: &GradeOptions,
) -> Result<Class, CommandError> {
    let problems = loaded.problems.iter().map(|problem| &problem.place.folder);
    let set_aside: Vec<PathBuf> =
        problems.chain(&options.set_aside).filter_map(|path| path.canonicalize().ok()).collect();
    let reading = submissions::Options {
        languages: &session.builder.languages,
        pattern: options.pattern.as_ref(),
        class_list: options.class_list.as_deref(),
        encoding: options.encoding,
        takes_every_attempt: options.counted == Counted::Best,
        set_aside: &set_aside,
    };
    Ok(submissions::read(
        &options.submissions,
        &loaded.problems,
        &reading,
        &session.temp.new_folder()?,
    )?)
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
        crate::text::wording::count(handed_in, "submission"),
        crate::text::wording::count(runs().count(), "run")
    )
}
