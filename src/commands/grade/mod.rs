//! `grade`: every author on every problem. Any verdict of a student's is as expected; what
//! fails the run is a judge error, a source that could not be placed, or a score that rests on a guess.

mod changes;
mod class_run;
mod doubts;
mod likeness;
mod merge;
mod naming_faults;
mod pairs;
mod restrictions;
mod shard;
mod update;

use std::path::PathBuf;

pub use self::changes::note_changes;
use self::class_run::{ClassRun, Graded};
pub use self::merge::merge;
pub use self::shard::ShardChoice;
use crate::config::Cluster;
use crate::engine::{CommandError, OpenProblem, ProblemSet, Session, problem_digests};
use crate::judge::SkipPolicy;
use crate::layout::Loaded;
use crate::problem::{Combine, Place, Problem, Scoring};
use crate::report::{Command, Grading, ProgramResult, ReferencePaths, Report, Shard, Verdict};
use crate::review::RuleSource;
use crate::similarity::References;
use crate::submissions::{self, Class, Exclusion, Pattern};
use crate::text::encoding::Encoding;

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
    pub exclusions: Vec<Exclusion>,
    /// If there are any, only these authors are graded.
    pub only_authors: Vec<String>,
    /// Whether every failure keeps its details, and not only a program's first few.
    pub details_everything: bool,
    pub references: ReferencePaths,
}

/// Which of an author's attempts at a problem counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Counted {
    Last,
    Best,
}

/// Judges the class. The `rules` only choose among attempts here; [`crate::review::adjust`] applies them.
/// The results are laid over `to_update`, if there is such a report.
pub fn grade(
    session: &Session<'_>,
    loaded: Loaded,
    options: &GradeOptions,
    rules: &RuleSource,
    to_update: Option<&Report>,
) -> Result<Report, CommandError> {
    let mut set = session.open(loaded);
    let missing = set.problems.iter().flat_map(OpenProblem::missing_answers).collect();
    if !set.problems.iter().any(|problem| can_be_judged(problem)) {
        return Err(set.nothing_to_do(missing));
    }
    if options.shard.is_some() {
        shard::expect_stated_limits(&set.problems, "--shard")?;
    }
    if options.cluster.is_some() {
        shard::expect_stated_limits(&set.problems, "--cluster")?;
        if let Some(name) = set
            .problems
            .iter()
            .find(|problem| !problem.build_env.readable.is_empty())
            .map(|problem| &problem.name)
        {
            return Err(CommandError::Usage(format!(
                "{name} lets programs read other files, and a worker takes no path from a job; set `readable` under [languages.NAME] on every machine, or use --shard"
            )));
        }
    }
    stand_in_for_broken_problems(&mut set);
    let problems: Vec<Problem> =
        set.problems.iter().map(|problem| Problem::clone(problem)).collect();
    let (mut class, references) = read_class(session, &problems, options, rules.needs_times())?;
    let mut findings = std::mem::take(&mut class.findings);
    findings.extend(missing);
    if options.is_dry_run {
        let report = session.report(Command::Grade, &set, Vec::new(), findings);
        return Ok(Report { grading: Some(grading(&class, options, None)), ..report });
    }

    findings.extend(session.clean_line_ends(&mut set));
    session.infer_time_limits(&mut set.problems);
    let class_run = ClassRun::new(session, &set.problems, &class, options);
    let digests = |problem| problem_digests(session, problem, class_run.skips(problem));
    let digests: Vec<_> = set.problems.iter().map(digests).collect();
    let names: Vec<&str> = set.problems.iter().map(|problem| &*problem.name).collect();
    let Graded { results, findings: more, layers } =
        class_run.grade(&rules.deadlines(&class.authors, &names))?;
    findings.extend(more);
    let shard = options.shard.map(|ShardChoice { number, count }| Shard {
        number,
        count,
        submissions: class_run.digest(),
    });

    let mut report = match layers {
        Some(layers) => session.report_with(layers, Command::Grade, &set, results, findings),
        None => session.report(Command::Grade, &set, results, findings),
    };
    for (summary, digests) in report.problems.iter_mut().zip(digests) {
        summary.digests = Some(digests);
    }
    report.summary = Some(summary(&report.results));
    if shard.is_none() && options.only_authors.is_empty() {
        naming_faults::add_to(&mut report);
    }
    report.grading = Some(grading(&class, options, shard));
    if let Some(earlier) = to_update {
        report = update::update(earlier.clone(), report).map_err(CommandError::Usage)?;
    }
    // Every shard has all the sources, so the first compares them for all.
    if !report.interrupted && options.shard.is_none_or(|shard| shard.number == 1) {
        let is_update = to_update.is_some();
        session.in_parallel(|| pairs::add(&mut report, &problems, &class, &references, is_update));
    }
    if options.shard.is_none() {
        likeness::review(&mut report);
    }
    Ok(report)
}

fn can_be_judged(problem: &Problem) -> bool {
    !problem.is_unjudgeable && !problem.judged_tests().is_empty()
}

/// Adds an empty problem for each that could not be loaded. Otherwise the work for it would be
/// taken for another's, and totals would look final.
fn stand_in_for_broken_problems(set: &mut ProblemSet) {
    for name in set
        .findings
        .iter()
        .filter(|finding| finding.is_error())
        .filter_map(|finding| finding.problem.as_ref())
    {
        if set.problems.iter().all(|problem| problem.name != *name) {
            let place = Place { folder: PathBuf::new(), shown: ".".into(), in_zip: false };
            let scoring = Scoring::flat(std::iter::empty(), Combine::Sum);
            set.problems.push(OpenProblem::new(Problem {
                is_unjudgeable: true,
                scoring,
                ..Problem::new(name.clone(), set.problems[0].layout, place)
            }));
        }
    }
}

/// Reads the submissions, and what they are to be compared with.
fn read_class(
    session: &Session<'_>,
    problems: &[Problem],
    options: &GradeOptions,
    needs_times: bool,
) -> Result<(Class, References), CommandError> {
    let folders = problems.iter().map(|problem| &problem.place.folder);
    let others = options.set_aside.iter().chain(options.references.all());
    let set_aside: Vec<PathBuf> =
        folders.chain(others).filter_map(|path| path.canonicalize().ok()).collect();
    let reading = submissions::ReadOptions {
        languages: &session.builder.languages,
        pattern: options.pattern.as_ref(),
        class_list: options.class_list.as_deref(),
        encoding: options.encoding,
        takes_every_attempt: options.counted == Counted::Best,
        set_aside: &set_aside,
        exclusions: &options.exclusions,
        only_authors: &options.only_authors,
        needs_times,
    };
    let top = &options.submissions;
    let class = submissions::read(top, problems, &reading, &session.temp.new_folder()?)?;
    Ok((class, References::read(&options.references, top, &reading, &session.temp)?))
}

fn grading(class: &Class, options: &GradeOptions, shard: Option<Shard>) -> Grading {
    Grading {
        submissions: options.submissions.display().to_string(),
        layout: class.layout.clone(),
        dry_run: options.is_dry_run,
        shard,
        authors: class.authors.clone(),
        files: class.files.clone(),
        moodle_maximum: class.moodle_maximum,
        selected: !options.only_authors.is_empty(),
        others: class.others.clone(),
        references: options.references.clone(),
        ..Grading::default()
    }
}

fn summary(results: &[ProgramResult]) -> String {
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
