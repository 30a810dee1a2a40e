//! `similar`: ranks pairs of submissions, with no tests and no compiler.

mod problem_names;

use std::path::{Path, PathBuf};

use crate::engine::CommandError;
use crate::files::paths::{name_of, normalize};
use crate::files::temp_area::TempArea;
use crate::layout::Loaded;
use crate::problem::{Place, Problem};
use crate::report::{Command, Finding, ProblemSummary, ReferencePaths, Report, Severity};
use crate::similarity::{self, References, Work};
use crate::submissions::{self, Class};
use crate::text::wording::count;

pub struct SimilarOptions<'a> {
    pub submissions: &'a Path,
    pub reading: submissions::ReadOptions<'a>,
    pub references: &'a ReferencePaths,
    pub top: Option<usize>,
}

/// If no problems were loaded, they are told from the names of the files.
pub fn similar(
    loaded: Loaded,
    options: &SimilarOptions<'_>,
    temp: &TempArea,
) -> Result<Report, CommandError> {
    let SimilarOptions { submissions: top, reading, .. } = options;
    let references = References::read(options.references, &[top.to_path_buf()], reading, temp)?;
    let read = |problems: &[Problem]| -> Result<Class, CommandError> {
        Ok(submissions::read(top, problems, reading, &temp.new_folder()?)?)
    };
    let (problems, class) = if loaded.problems.is_empty() {
        read_without_problems(top, reading.pattern.is_some(), read)?
    } else {
        read(&loaded.problems).map(|class| (loaded.problems, class))?
    };

    let (mut comparisons, mut pairs) = (Vec::new(), Vec::new());
    let mut findings: Vec<Finding> =
        loaded.findings.iter().chain(&class.findings).map(as_warning).collect();
    for (index, problem) in problems.iter().enumerate() {
        let works = Work::all_of(&class, index);
        let (comparison, own) = similarity::compare(problem, &works, &references, options.top);
        let groups = comparison.groups.iter();
        findings.extend(groups.map(|group| similarity::finding(&problem.name, group, &own)));
        comparisons.push(comparison);
        pairs.extend(own);
    }
    findings.sort_by_key(|finding| finding.severity);
    let summary = format!(
        "{} of {} compared ({})",
        count(class.submissions.len(), "submission"),
        count(class.authors.len(), "author"),
        class.layout
    );
    Ok(Report {
        problems: problems.iter().map(problem_summary).collect(),
        findings,
        summary: Some(summary),
        similarity: Some(pairs),
        comparisons,
        ..Report::new(Command::Similar)
    })
}

/// Reads all as one problem, and again if the names show that there are several.
fn read_without_problems(
    top: &Path,
    has_pattern: bool,
    read: impl Fn(&[Problem]) -> Result<Class, CommandError>,
) -> Result<(Vec<Problem>, Class), CommandError> {
    // No file mentions a problem that has no name, so none is preferred for its name.
    let class = read(&[stand_in(String::new())])?;
    let mut names: Vec<String> = class.stated_problems.iter().cloned().collect();
    if !has_pattern || names.is_empty() {
        names = problem_names::guess(&class);
    }
    if names.is_empty() && !has_pattern && problem_names::may_be_several(&class) {
        return Err(CommandError::Usage(format!(
            "many authors in {} have several programs, and their names do not tell the problems; pass --problems, or a --pattern such as '{{author}}/{{problem}}.*'. If there is one problem, pass --pattern '{{author}}'",
            top.display()
        )));
    }
    let problems: Vec<Problem> = names.into_iter().map(stand_in).collect();
    if problems.is_empty() {
        return Ok((vec![stand_in(name_of(&normalize(top).with_extension("")))], class));
    }
    read(&problems).map(|class| (problems, class))
}

fn stand_in(name: String) -> Problem {
    Problem::new(name, "no", Place { folder: PathBuf::new(), shown: ".".into(), in_zip: false })
}

/// A file that could not be placed fails a grading, but here a person decides.
fn as_warning(finding: &Finding) -> Finding {
    Finding { severity: finding.severity.max(Severity::Warning), ..finding.clone() }
}

fn problem_summary(problem: &Problem) -> ProblemSummary {
    ProblemSummary { name: problem.name.clone(), path: ".".to_owned(), ..ProblemSummary::default() }
}
