//! `grade`: a class against the problems, and against its own earlier result.

use std::path::Path;
use std::process::ExitCode;

use super::Error;
use super::arguments::{General, GradeArguments};
use super::invocation::Invocation;
use super::output::results_in;
use crate::commands;
use crate::commands::GradeOptions;
use crate::config::Cluster;
use crate::layout::LoadError;
use crate::public::Reveal;
use crate::report::Report;
use crate::review::{self, RuleSource};
use crate::submissions;

pub fn grade(general: &General, arguments: &GradeArguments) -> Result<ExitCode, Error> {
    let GradeArguments { submissions, problems, common, .. } = arguments;
    submissions.metadata().map_err(|error| LoadError::Open(submissions.clone(), error))?;
    let report_dir = &common.report.report_dir;
    let mut options = GradeOptions {
        references: arguments.references.to_paths(),
        submissions: submissions.clone(),
        pattern: arguments.pattern.clone(),
        class_list: arguments.roster.clone(),
        encoding: common.encoding,
        counted: arguments.attempt,
        skips: arguments.skipping.policy(),
        shard: arguments.shard,
        cluster: arguments.cluster.as_ref().map(|url| Cluster {
            server: arguments.access.to_server(url),
            patience: arguments.wait.0,
        }),
        is_dry_run: arguments.dry_run,
        set_aside: problems.iter().chain(report_dir).cloned().collect(),
        exclusions: arguments.exclude.clone(),
        only_authors: arguments.author.clone(),
        details_everything: !arguments.author.is_empty()
            || common.report.feedback == Some(Reveal::Full),
    };
    let mut earlier = match report_dir {
        Some(folder) if arguments.update => Some(results_to_update(folder)?),
        Some(folder) => super::report::read_scores(&results_in(folder)).ok(),
        None => None,
    };
    if arguments.update
        && let Some(before) = earlier.as_ref().and_then(|earlier| earlier.grading.as_ref())
    {
        options.references.keep(&before.references);
    }
    let changes = arguments.rules.changes(common.encoding);
    let (paths, sources) = submissions::problems_and_sources(problems, submissions);
    let also_reads = arguments.roster.iter().chain(&changes.adjust).chain([submissions]);
    let also_reads = also_reads
        .cloned()
        .chain(report_dir.iter().map(|folder| folder.join(review::OWN_FILE)))
        .collect();
    let invocation = Invocation {
        also_reads,
        submissions: [&[sources][..], &options.references.archive].concat(),
        runs_here: !arguments.dry_run && arguments.cluster.is_none(),
        ..Invocation::new(general, common, paths)
    };
    let done = invocation.run(|session, loaded| {
        // Another assignment's deadline does not hold for this one.
        let is_graded = |name: &String| loaded.problems.iter().any(|problem| problem.name == *name);
        if !arguments.update {
            earlier.take_if(|earlier| {
                !earlier.problems.iter().any(|problem| is_graded(&problem.name))
            });
        }
        let folders: Vec<&Path> = report_dir.as_deref().into_iter().collect();
        let rules = RuleSource::read(&changes, &folders, earlier.as_ref())?;
        let to_update = if arguments.update { earlier.as_ref() } else { None };
        let mut report = commands::grade(session, loaded, &options, &rules, to_update)?;
        review::adjust(&mut report, &rules, earlier.as_ref())?;
        if let (Some(mut earlier), Some(folder)) = (earlier.take(), report_dir) {
            // Only the earlier cases can say what a changed test did to a score.
            if !arguments.update && has_other_tests(&report, &earlier) {
                earlier = super::report::read(&results_in(folder)).unwrap_or(earlier);
            }
            commands::note_changes(&mut report, &earlier);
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

fn results_to_update(folder: &Path) -> Result<Report, Error> {
    let file = results_in(folder);
    if !file.exists() {
        let folder = folder.display();
        return Err(Error::Usage(format!(
            "{folder} holds no results to update; leave out --update"
        )));
    }
    super::report::read(&file)
}
