//! Findings as lines, with many of one kind cut short.

use std::collections::HashMap;

use super::Style;
use crate::render::concerns::Concern;
use crate::report::{Code, Command, Finding, ProblemSummary, Report, Severity};

/// How many findings of one kind are shown without `-v`.
const SAME_FINDINGS: usize = 3;

pub fn of_report(report: &Report, style: Style) -> Vec<String> {
    let shown = (report.findings.iter())
        .filter(|finding| !style.is_quiet || finding.severity != Severity::Note);
    // The other commands have made one finding of each problem's widespread fault already.
    lines(shown, &report.problems, style, report.command == Command::Run)
}

pub fn finding_lines<'a>(
    findings: impl Iterator<Item = &'a Finding> + Clone,
    problems: &[ProblemSummary],
    style: Style,
) -> Vec<String> {
    lines(findings, problems, style, true)
}

fn lines<'a>(
    findings: impl Iterator<Item = &'a Finding> + Clone,
    problems: &[ProblemSummary],
    style: Style,
    cuts_each_problem: bool,
) -> Vec<String> {
    let kind = |finding: &'a Finding| match finding.code {
        // These are the same words for every problem of a contest.
        Code::NotChecked | Code::UnknownLanguage => {
            Some((finding.code, Some(finding.message.as_str())))
        }
        code => cuts_each_problem.then_some((code, finding.problem.as_deref())),
    };
    let mut totals: HashMap<_, (usize, usize)> = HashMap::new();
    findings.clone().for_each(|finding| totals.entry(kind(finding)).or_default().0 += 1);
    let mut lines = Vec::new();
    for finding in findings {
        let (total, seen) = totals.entry(kind(finding)).or_default();
        *seen += 1;
        if style.is_verbose
            || kind(finding).is_none()
            || *seen <= SAME_FINDINGS
            || *total == SAME_FINDINGS + 1
        {
            lines.extend(concern_lines(&Concern::of(finding, problems), style));
        } else if *seen == SAME_FINDINGS + 1 {
            lines.push(style.dim(&format!(
                "  and {} more like it ({}); -v lists them",
                *total - SAME_FINDINGS,
                finding.code
            )));
        }
    }
    lines
}

pub fn concern_lines(concern: &Concern, style: Style) -> Vec<String> {
    let paint = match concern.severity {
        Severity::Error => Style::bad,
        Severity::Warning => Style::warn,
        Severity::Note => Style::dim,
    };
    let label = paint(style, &format!("{}:", concern.gravity()));
    let others = (concern.also.iter().filter(|_| style.is_verbose))
        .map(|path| format!("  {}", style.dim(&format!("also {path}"))));
    [format!("{label} {}", style.lines(&concern.sentence()))].into_iter().chain(others).collect()
}
