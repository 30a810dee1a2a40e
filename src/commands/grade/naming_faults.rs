//! Who misnamed a file, and which problems nobody handed in. Both are for a person to look at;
//! no score changes.

use std::path::Path;

use crate::engine::common_failures;
use crate::report::{Cause, Code, Finding, ProblemSummary, ProgramResult, Report, Verdict};
use crate::text::wording::{count, few};

/// Gives the report of a whole class these findings and its common failures, in place of any it had.
pub fn add_to(report: &mut Report) {
    const CODES: [Code; 3] = [Code::CommonFailure, Code::MisnamedSubmission, Code::NoSubmissions];
    let is_contest = report.contest().is_some();
    let Report { problems, results, findings: all, .. } = report;
    all.retain(|finding| !CODES.contains(&finding.code));
    all.extend(common_failures::findings(problems, &results.iter().collect::<Vec<_>>()));
    all.extend(findings(problems, results));
    // A contest may well have a problem that nobody tries.
    all.retain(|finding| !(is_contest && finding.code == Code::NoSubmissions));
    all.sort_by_key(|finding| finding.severity);
}

fn findings(problems: &[ProblemSummary], results: &[ProgramResult]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for problem in problems {
        let is_handed_in = |result: &&ProgramResult| {
            result.problem == problem.name && result.verdict != Verdict::Missing
        };
        let handed_in: Vec<&ProgramResult> = results.iter().filter(is_handed_in).collect();
        findings.extend(misnamed(problem, &handed_in));
        if handed_in.is_empty() && results.iter().any(|result| result.verdict != Verdict::Missing) {
            let message = "nobody handed in this problem, yet it counts in every total";
            let hint = "if it is a part of another problem, put both below that one's tests/; if its files have another name, add that to `aliases`";
            findings.push(
                Finding::warning(Code::NoSubmissions, message).hint(hint).in_problem(&problem.name),
            );
        }
    }
    findings
}

fn misnamed(problem: &ProblemSummary, results: &[&ProgramResult]) -> Option<Finding> {
    let (mut authors, mut also) = (Vec::new(), Vec::new());
    for result in results {
        let mistakes: Vec<String> =
            [source_slip(problem, result), file_slip(result)].into_iter().flatten().collect();
        if !mistakes.is_empty() {
            let (author, mistakes) =
                (result.author.as_deref().unwrap_or_default(), mistakes.join(", "));
            authors.push(format!("{author} ({mistakes})"));
            also.push(format!("{}: {mistakes}", result.name()));
        }
    }
    if authors.is_empty() {
        return None;
    }
    let message = format!("{} misnamed a file: {}", count(authors.len(), "author"), few(authors));
    let finding =
        Finding::warning(Code::MisnamedSubmission, message).hint("each was graded as it is");
    Some(Finding { also, ..finding.in_problem(&problem.name) })
}

fn source_slip(problem: &ProblemSummary, result: &ProgramResult) -> Option<String> {
    let name = Path::new(result.name()).file_name()?.to_str()?;
    let extension =
        name.strip_prefix(problem.source_name.as_ref()?).and_then(|rest| rest.strip_prefix('.'));
    let is_right =
        extension.is_some_and(|own| !own.contains(|c: char| c == '.' || c.is_uppercase()));
    (!is_right).then(|| format!("source {name}"))
}

fn file_slip(result: &ProgramResult) -> Option<String> {
    result.causes().find_map(|cause| match cause {
        Cause::MisnamedFiles { input, output } => {
            let reads = input.iter().map(|name| format!("reads {name}"));
            let writes = output.iter().map(|name| format!("writes {name}"));
            Some(reads.chain(writes).collect::<Vec<_>>().join(", "))
        }
        Cause::StandardStreams => Some("uses stdin or stdout".to_owned()),
        _ => None,
    })
}
