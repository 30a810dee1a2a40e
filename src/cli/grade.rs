//! `grade`: a class against the problems, and against its own earlier result.

use std::process::ExitCode;

use super::Error;
use super::arguments::{General, GradeArguments};
use super::invocation::Invocation;
use crate::commands;
use crate::commands::GradeOptions;
use crate::config::Cluster;
use crate::files::paths::normalize;
use crate::layout::LoadError;
use crate::submissions;

pub fn grade(general: &General, arguments: &GradeArguments) -> Result<ExitCode, Error> {
    let GradeArguments { submissions, problems, common, .. } = arguments;
    submissions.metadata().map_err(|error| LoadError::Open(submissions.clone(), error))?;
    let report_dir = &common.report.report_dir;
    let options = GradeOptions {
        submissions: submissions.clone(),
        pattern: arguments.pattern.clone(),
        class_list: arguments.roster.clone(),
        encoding: arguments.encoding,
        counted: arguments.attempt,
        skips: arguments.skipping.policy(),
        shard: arguments.shard,
        cluster: arguments.cluster.as_ref().map(|url| Cluster {
            server: arguments.access.to_server(url),
            patience: arguments.wait.0,
        }),
        is_dry_run: arguments.dry_run,
        set_aside: problems.iter().chain(report_dir).cloned().collect(),
    };
    let is_contest = problems.is_empty() && submissions::is_contest(submissions);
    let paths = if is_contest { std::slice::from_ref(submissions) } else { problems };
    let also_reads = arguments.roster.iter().chain([submissions]).cloned().collect();
    let invocation = Invocation { general, common, paths, also_reads, allows_empty: false };
    let done = invocation.run(|session, mut loaded| {
        // Tests that students keep beside their work are no problems of ours.
        let among_submissions = normalize(submissions);
        if paths.is_empty() && among_submissions != normalize(".".as_ref()) {
            loaded.leave_out(&among_submissions);
        }
        let mut report = commands::grade(session, loaded, &options)?;
        let earlier = report_dir
            .as_ref()
            .and_then(|folder| super::report::read(&folder.join("results.json")).ok());
        earlier.inspect(|earlier| commands::note_changes(&mut report, earlier));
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

impl crate::layout::Loaded {
    fn leave_out(&mut self, folder: &std::path::Path) {
        self.problems.retain(|problem| !problem.place.folder.starts_with(folder));
        self.findings.retain(|finding| {
            !finding.path.as_ref().is_some_and(|path| normalize(path.as_ref()).starts_with(folder))
        });
    }
}
