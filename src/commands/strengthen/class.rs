//! A class's submissions as programs to suspect: each author's last attempt at each problem.

use std::path::PathBuf;
use std::sync::Arc;

use super::suspects::{Candidate, Role};
use crate::engine::{CommandError, OpenProblem, Session};
use crate::problem::Problem;
use crate::program::{BuildError, Origin, ProgramSource};
use crate::report::{Code, Finding};
use crate::submissions::{self, Exclusion, Pattern, Submission, SubmissionFiles};
use crate::text::encoding::Encoding;

pub struct ClassOptions {
    pub path: PathBuf,
    pub pattern: Option<Pattern>,
    pub encoding: Option<Encoding>,
    pub exclusions: Vec<Exclusion>,
}

/// By problem.
pub fn candidates(
    session: &Session<'_>,
    open: &[OpenProblem],
    options: &ClassOptions,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Vec<Candidate>>, CommandError> {
    let problems: Vec<Problem> = open.iter().map(|problem| Problem::clone(problem)).collect();
    let folders = problems.iter().filter_map(|problem| problem.place.folder.canonicalize().ok());
    let languages = &session.builder.languages;
    let reading = submissions::ReadOptions {
        expected_files: crate::submissions::ExpectedFiles::NONE,
        languages,
        pattern: options.pattern.as_ref(),
        log: None,
        class_list: None,
        encoding: options.encoding,
        takes_every_attempt: false,
        set_aside: &folders.collect::<Vec<_>>(),
        exclusions: &options.exclusions,
        only_authors: &[],
        needs_times: false,
    };
    let (store, staging) = (session.temp.new_folder()?, session.temp.new_folder()?);
    let class = submissions::read(&options.path, &problems, &reading, &store)?;
    let hand_in = class.hand_in(problems.iter());
    let stage = |submission: &Submission| {
        let (attempt, problem) = (submission.attempts.last()?, &problems[submission.problem]);
        let staged =
            SubmissionFiles::read(attempt, languages, &problem.build_env).and_then(|files| {
                files.bundle(&session.builder, &problem.build_env, &hand_in, &staging)
            });
        let candidate = match staged {
            Ok(bundle) => Ok(Candidate {
                source: ProgramSource::new(Origin::Bundle(Arc::new(bundle)), &attempt.name),
                role: Role::Submission(class.authors[submission.author].name.clone()),
            }),
            Err(BuildError::Rejected(_) | BuildError::Interrupted) => return None,
            Err(error) => {
                Err(Finding::warning(Code::NotChecked, format!("was not tried: {error}"))
                    .at(options.path.join(&attempt.name)))
            }
        };
        Some((submission.problem, candidate))
    };
    let mut by_problem: Vec<Vec<Candidate>> = problems.iter().map(|_| Vec::new()).collect();
    let staged = session.each("reading the submissions", &class.submissions, stage);
    for (problem, candidate) in staged.into_iter().flatten() {
        match candidate {
            Ok(candidate) => by_problem[problem].push(candidate),
            Err(finding) => findings.push(finding),
        }
    }
    // A file that could not be placed costs nobody a grade here.
    findings.extend(class.findings.into_iter().map(|finding| Finding {
        severity: finding.severity.max(crate::report::Severity::Warning),
        ..finding
    }));
    Ok(by_problem)
}
