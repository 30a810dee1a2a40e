//! `grade` and `regrade`: a class against the problems, as its report folder is set up.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ArgMatches;

use super::arguments::General;
use super::assignment::{self, Assignment, Flags, Value};
use super::command_line::{Arguments, Command};
use super::grade_flags::{GradeArguments, GradeFlags, RegradeArguments};
use super::invocation::Invocation;
use super::output::{self, Scores, results_in};
use super::{Error, saved_report};
use crate::commands::{self, GradeOptions, Source};
use crate::config::Cluster;
use crate::files::paths::{normalize, shorten};
use crate::layout::LoadError;
use crate::public::Reveal;
use crate::report::Report;
use crate::review::{self, RuleSource};
use crate::submissions;

pub fn grade(
    general: &General,
    given: &GradeArguments,
    matches: &ArgMatches,
) -> Result<ExitCode, Error> {
    let GradeArguments { submissions, flags } = given;
    expect_present(submissions)?;
    let Some(folder) = &flags.common.report.report_dir else {
        let (path, pattern) = (Some(submissions.clone()), flags.pattern.clone());
        let sources = vec![Source { path, pattern, ..Source::default() }];
        return judge(general, flags, Assignment { sources, ..Assignment::new() }, None, false);
    };
    let named = std::slice::from_ref(submissions);
    in_folder(general, flags, Flags::of(matches), folder, named, false)
}

pub fn regrade(
    general: &General,
    given: &RegradeArguments,
    matches: &ArgMatches,
) -> Result<ExitCode, Error> {
    let RegradeArguments { folder, submissions, flags } = given;
    submissions.iter().chain([folder]).try_for_each(|path| expect_present(path))?;
    if flags.common.report.report_dir.is_some() {
        let message = "`regrade` writes to the folder that it is given; leave out --report-dir";
        return Err(Error::Usage(message.to_owned()));
    }
    in_folder(general, flags, Flags::of(matches), folder, submissions, true)
}

fn expect_present(path: &Path) -> Result<(), LoadError> {
    path.metadata().map(drop).map_err(|error| LoadError::Open(path.to_owned(), error))
}

/// Grades the `named` submissions, with all that `folder` remembers.
fn in_folder(
    general: &General,
    flags: &GradeFlags,
    mut told: Flags,
    folder: &Path,
    named: &[PathBuf],
    is_regrade: bool,
) -> Result<ExitCode, Error> {
    let _turn = output::wait_for_turn(folder);
    let is_adding = is_regrade || flags.update;
    let (stored, earlier) = if flags.fresh { (None, None) } else { open(general, folder, named)? };
    if is_adding && stored.is_none() {
        let cure = if is_regrade {
            "run `gradebench grade` first, with it as --report-dir"
        } else {
            "leave out --update"
        };
        return Err(Error::Usage(format!(
            "{} holds no results of `grade`; {cure}",
            folder.display()
        )));
    }
    let is_new = stored.is_none();
    let mut assignment =
        stored.unwrap_or_else(|| Assignment { is_fresh: flags.fresh, ..Assignment::new() });
    let (known, now) = (assignment.flags.paths("problems"), told.paths("problems"));
    let is_within = now.iter().all(|path| known.iter().any(|top| path.starts_with(top)));
    // Late work for one problem must not take the others out of the assignment.
    if flags.update && is_within {
        told.0.remove("problems");
    }

    let mut changes = assignment.take(&told);
    for path in named {
        changes.extend(assignment.add_source(path, flags.pattern.as_ref(), is_adding)?);
    }
    let first = assignment.sources.iter_mut().find(|source| source.path.is_some());
    if let (Some(first), Some(pattern), []) = (first, &flags.pattern, named) {
        first.pattern = Some(pattern.clone());
    }
    if assignment.sources.is_empty() {
        let file = folder.join(assignment::FILE);
        let message =
            format!("{} names no submissions; give them after the folder", file.display());
        return Err(Error::Usage(message));
    }
    if !is_new {
        assignment::say(&changes, general);
    }
    if !is_regrade {
        let title = format!("as in {}", folder.join(assignment::FILE).display());
        assignment::say_list(&title, &assignment.inherited(&told), general);
    }

    let mut folder = Value::Path(normalize(folder));
    if assignment.run_in != normalize(Path::new("."))
        && std::env::set_current_dir(&assignment.run_in).is_ok()
        && let Value::Path(path) = folder
    {
        // The user is elsewhere, so the last line must give the whole path.
        folder = Value::Word(path.into());
    }
    told.set("report-dir", [folder]);
    if flags.update {
        told.0.remove("author");
    }
    for path in assignment.sources.iter_mut().flat_map(|source| &mut source.path) {
        *path = shorten(path);
    }
    let Arguments { command: Command::Grade(all), general } =
        assignment.command_line("grade", &told, &[".".into()])?
    else {
        unreachable!("the words start with `grade`");
    };
    judge(&general, &all.flags, assignment, earlier, !is_within)
}

/// The assignment and the results that `folder` holds.
fn open(
    general: &General,
    folder: &Path,
    named: &[PathBuf],
) -> Result<(Option<Assignment>, Option<Report>), Error> {
    let stored = Assignment::open(folder, named)?;
    let file = results_in(folder);
    let has_copies = stored.as_ref().is_some_and(|stored| !Source::lack_copies(&stored.sources));
    // With no copies of the sources, the results must supply the work.
    let earlier = if has_copies {
        Scores::read(folder, &file).map(|scores| scores.outline)
    } else {
        saved_report::read(&file).ok()
    };
    let earlier = earlier.filter(|report| report.grading.is_some());
    let Some(report) = earlier.as_ref().filter(|_| stored.is_none()) else {
        return Ok((stored, earlier));
    };
    let mut told = Assignment::of_results(folder, report);
    if assignment::lies_in(folder, named) {
        // These results could be a student's, and must not say where the problems are.
        told.flags.0.remove("problems");
        told.run_in = normalize(Path::new("."));
    }
    let (shown, name) = (folder.display(), assignment::FILE);
    let message = format!(
        "{shown} has no {name} yet, so its settings are taken from its reports; these do not show --roster, --pattern, --exclude or the flags for judging, so give any of those once more"
    );
    output::warn(&message, general);
    Ok((Some(told), earlier))
}

fn judge(
    general: &General,
    flags: &GradeFlags,
    assignment: Assignment,
    mut earlier: Option<Report>,
    has_moved_problems: bool,
) -> Result<ExitCode, Error> {
    let GradeFlags { problems, common, .. } = flags;
    let report_dir = &common.report.report_dir;
    let options = GradeOptions {
        log: flags.contest.log.clone(),
        contest: flags.contest.to_contest(),
        references: flags.references.to_paths(),
        class_list: flags.roster.clone(),
        encoding: common.encoding,
        counted: flags.attempt,
        skips: flags.skipping.policy(),
        shard: flags.shard,
        cluster: (flags.cluster.as_ref())
            .map(|url| Cluster { server: flags.access.to_server(url), patience: flags.wait.0 }),
        is_dry_run: flags.dry_run,
        set_aside: problems.iter().chain(report_dir).cloned().collect(),
        exclusions: flags.exclude.clone(),
        only_authors: flags.author.clone(),
        details_everything: !flags.author.is_empty()
            || common.report.feedback == Some(Reveal::Full),
        makes_copies: report_dir.is_some() && !flags.dry_run,
        has_moved_problems,
    };
    let changes = flags.rules.changes(common.encoding, true);
    let tops = assignment.paths();
    let of_package = tops.iter().find_map(|top| submissions::problems_of_package(top));
    let of_package = Vec::from_iter(of_package.filter(|_| problems.is_empty()));
    let problems = if of_package.is_empty() { problems } else { &of_package };
    let (mut paths, mut sources) = (&problems[..], options.references.archive.clone());
    for top in &tops {
        let (own, work) = submissions::problems_and_sources(paths, top);
        paths = own;
        sources.push(work);
    }
    // The copies are other people's work too, even if all the submissions are gone.
    sources.extend(assignment.sources.iter().filter_map(|source| source.copy.clone()));
    sources.extend(report_dir.iter().filter(|_| tops.is_empty()).cloned());
    let also_reads =
        flags.roster.iter().chain(&changes.adjust).chain(&options.log).chain(&tops).cloned();
    let also_reads =
        also_reads.chain(report_dir.iter().flat_map(|folder| review::own_files(folder)));
    let assignment = RefCell::new(assignment);
    let invocation = Invocation {
        also_reads: also_reads.collect(),
        submissions: sources,
        runs_here: !flags.dry_run && flags.cluster.is_none(),
        assignment: Some(&assignment),
        ..Invocation::new(general, common, paths)
    };
    let done = invocation.run(|session, loaded| {
        let folders = Vec::from_iter(report_dir.as_deref().filter(|_| !flags.fresh));
        let rules = RuleSource::read(&changes, &folders, earlier.as_ref())?;
        let sources = &mut assignment.borrow_mut().sources;
        let mut report =
            commands::grade(session, loaded, &options, sources, &rules, earlier.as_ref())?;
        let with_results = |(outline, folder): (Report, &PathBuf)| {
            let file = results_in(folder);
            // Only the earlier cases can say what a changed test did to a score.
            let whole = if has_other_tests(&report, &outline) {
                saved_report::read(&file).ok()
            } else {
                Scores::read(folder, &file).map(Scores::into_report)
            };
            whole.unwrap_or(outline)
        };
        // On a thread of the pool, they reuse the memory that judging has freed there.
        let earlier = earlier.take().zip(report_dir.as_ref());
        let earlier = session.in_parallel(|| earlier.map(with_results));
        review::adjust(&mut report, &rules, earlier.as_ref())?;
        if let Some(earlier) = &earlier {
            commands::note_changes(&mut report, earlier);
        }
        Ok(report)
    });
    done.map_err(|error| match error {
        Error::Load(LoadError::NoTests(path, _)) if paths.is_empty() => Error::Usage(format!(
            "no tests found in {}; say where the problems are with --problems",
            path.display()
        )),
        error => error,
    })
}

fn has_other_tests(report: &Report, earlier: &Report) -> bool {
    let [now, before] = [report, earlier].map(|own| {
        own.problems.iter().map(|problem| problem.digests.as_ref().map(|digests| &digests.tests))
    });
    !now.eq(before)
}
