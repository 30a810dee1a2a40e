//! `grade`: every author on every problem. Any verdict of a student's is as expected; what
//! fails the run is a judge error, a source that could not be placed, or a score that rests on a guess.

mod changes;
mod class_run;
mod contest;
mod doubts;
mod first_times;
mod history;
mod likeness;
mod merge;
mod missing;
mod naming_faults;
mod restrictions;
mod same_assignment;
mod shard;
mod sources;

use std::path::PathBuf;

use rayon::prelude::*;

pub use self::changes::note_changes;
use self::class_run::{ClassRun, Graded};
pub use self::merge::merge;
pub use self::shard::ShardChoice;
use self::sources::Reader;
pub use self::sources::Source;
use crate::config::Cluster;
use crate::engine::{CommandError, OpenProblem, ProblemSet, Session, problem_digests};
use crate::judge::SkipPolicy;
use crate::layout::Loaded;
use crate::problem::{Combine, Place, Problem, Scoring};
use crate::report::{
    Command, Contest, Counted, Grading, ProgramResult, ReferencePaths, Report, Shard, Verdict,
};
use crate::review::RuleSource;
use crate::similarity::{self, References, Work};
use crate::submissions::{self, Class, Exclusion};
use crate::text::encoding::Encoding;

#[derive(Clone)]
pub struct GradeOptions {
    pub log: Option<PathBuf>,
    /// What the flags say of a contest.
    pub contest: Contest,
    pub class_list: Option<PathBuf>,
    pub encoding: Option<Encoding>,
    /// `None` leaves it to each problem.
    pub counted: Option<Counted>,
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
    /// Whether a report folder is to get a copy of each source.
    pub makes_copies: bool,
    /// Whether the problems were given at another place than the report folder had.
    pub has_moved_problems: bool,
}

impl GradeOptions {
    /// Where a package adds up the best subtasks, that is what "best" means.
    fn counted_for(&self, problem: &Problem) -> Counted {
        match (self.counted, problem.counted) {
            _ if self.contest.is_icpc() => Counted::FirstAccepted,
            (Some(Counted::Best), Counted::Subtasks) => Counted::Subtasks,
            (given, own) => given.unwrap_or(own),
        }
    }
}

/// Judges the class. The `rules` only choose among attempts here; [`crate::review::adjust`] applies them.
/// `earlier` is what the report folder holds.
pub fn grade(
    session: &Session<'_>,
    loaded: Loaded,
    options: &GradeOptions,
    sources: &mut Vec<Source>,
    rules: &RuleSource,
    earlier: Option<&Report>,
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
    let (mut class, references) = read_class(session, &problems, options, sources, rules, earlier)?;
    let first_times = first_times::apply(&mut class, earlier.and_then(|it| it.grading.as_ref()));
    class.contest = contest::set_up(&mut class, &options.contest)?;
    let options =
        &GradeOptions { contest: class.contest.clone().unwrap_or_default(), ..options.clone() };
    if options.contest.is_icpc() && options.counted.is_some() {
        let message = "under ICPC ranking the first accepted attempt counts; leave out --attempt";
        return Err(CommandError::Usage(message.to_owned()));
    }
    let mut findings = std::mem::take(&mut class.findings);
    findings.extend(missing);
    if options.is_dry_run {
        let report = session.report(Command::Grade, &set, Vec::new(), findings);
        return Ok(Report { grading: Some(grading(&class, options, None)), ..report });
    }

    findings.extend(session.clean_line_ends(&mut set));
    session.infer_time_limits(&mut set.problems);
    let names: Vec<_> =
        problems.iter().map(|problem| (&*problem.name, &*problem.aliases)).collect();
    let deadlines = rules.deadlines(&class.authors, &names);
    let class_run = ClassRun::new(session, &set.problems, &class, options, &deadlines);
    let digests = |problem| problem_digests(session, problem, class_run.skips(problem));
    let digests: Vec<_> = set.problems.iter().map(digests).collect();
    if let Some(earlier) = earlier {
        same_assignment::expect(earlier, &problems, &digests, options.has_moved_problems)?;
    }
    let Graded { results, findings: more, layers } = class_run.grade()?;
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
    for ((summary, digests), problem) in report.problems.iter_mut().zip(digests).zip(&problems) {
        (summary.digests, summary.attempt) = (Some(digests), Some(options.counted_for(problem)));
    }
    report.summary = Some(summary(&report.results));
    report.grading = Some(Grading { first_times, ..grading(&class, options, shard) });
    if options.shard.is_none() && options.only_authors.is_empty() {
        naming_faults::add_to(&mut report);
    }
    // Every shard has all the sources, so the first compares them for all.
    if !report.interrupted && options.shard.is_none_or(|shard| shard.number == 1) {
        let compare = |(index, problem): (usize, &Problem)| {
            similarity::compare(problem, &Work::all_of(&class, index), &references, None)
        };
        let has_programs =
            |(_, problem): &(usize, &Problem)| !problem.judging.task.is_output_only();
        let (comparisons, pairs): (Vec<_>, Vec<_>) = session.in_parallel(|| {
            problems.par_iter().enumerate().filter(has_programs).map(compare).unzip()
        });
        report.comparisons = comparisons;
        report.similarity = Some(pairs.into_iter().flatten().collect());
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
    sources: &mut Vec<Source>,
    rules: &RuleSource,
    earlier: Option<&Report>,
) -> Result<(Class, References), CommandError> {
    let folders = problems.iter().map(|problem| &problem.place.folder);
    let others = options.set_aside.iter().chain(options.references.all());
    // Late work may lie inside the class's folder, and is then read only as a source of its own.
    let tops = sources.iter().flat_map(|source| &source.path);
    let set_aside: Vec<PathBuf> =
        folders.chain(others).chain(tops).filter_map(|path| path.canonicalize().ok()).collect();
    let reading = submissions::ReadOptions {
        expected_files: &submissions::ExpectedFiles::of(problems),
        languages: &session.builder.languages,
        pattern: None,
        log: options.log.as_deref(),
        class_list: options.class_list.as_deref(),
        encoding: options.encoding,
        takes_every_attempt: problems.iter().any(|it| options.counted_for(it) != Counted::Last),
        set_aside: &set_aside,
        exclusions: &options.exclusions,
        only_authors: &options.only_authors,
        needs_times: rules.needs_times(),
    };
    let (temp, makes_copies) = (&*session.temp, options.makes_copies);
    let mut findings = Vec::new();
    let reader = Reader { problems, options: reading, temp, earlier, makes_copies };
    let listings = reader.read_all(sources, &mut findings)?;
    let save = || sources.iter().zip(&listings).try_for_each(|(source, it)| source.save_draft(it));
    let read = || submissions::class_of(&listings, problems, &reading);
    let (class, saved) = session.in_parallel(|| rayon::join(read, save));
    let mut class = saved.map(|()| class)??;
    class.findings.extend(findings);
    let references = References::read(&options.references, &class.tops, &reading, temp)?;
    Ok((class, references))
}

fn grading(class: &Class, options: &GradeOptions, shard: Option<Shard>) -> Grading {
    let mut tops = class.tops.iter().map(|top| top.display().to_string());
    Grading {
        submissions: tops.next().unwrap_or_else(|| "the report folder".to_owned()),
        added: tops.collect(),
        layout: class.layout.clone(),
        dry_run: options.is_dry_run,
        shard,
        authors: class.authors.clone(),
        files: class.files.clone(),
        contest: class.contest.clone(),
        moodle_maximum: class.moodle_maximum,
        selected: !options.only_authors.is_empty(),
        others: class.others.clone(),
        references: options.references.clone(),
        ..Grading::default()
    }
}

fn summary(results: &[ProgramResult]) -> String {
    let judged = || results.iter().flat_map(ProgramResult::judged_attempts);
    let handed_in = judged().filter(|result| result.verdict != Verdict::Missing).count();
    let runs = || judged().flat_map(|result| &result.cases).filter(|case| case.cpu_ms().is_some());
    let cached = Some(runs().filter(|case| case.cached).count()).filter(|cached| *cached > 0);
    let cached =
        cached.map(|cached| format!(", {cached} of them from the cache")).unwrap_or_default();
    format!(
        "{} graded in {}{cached}",
        crate::text::wording::count(handed_in, "submission"),
        crate::text::wording::count(runs().count(), "run")
    )
}
