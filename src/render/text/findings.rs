//! Findings as lines, with many of one kind cut short.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::Style;
use crate::render::concerns::Concern;
use crate::report::{Code, Command, Finding, ProblemSummary, Report, Severity};
use crate::text::wording::{count, few};

/// How many findings of one kind are shown without `-v`.
const SAME_FINDINGS: usize = 3;

/// The gravest last, where the eye ends. What several problems share is said once.
pub fn of_report(report: &Report, style: Style) -> Vec<String> {
    let shown = (report.findings.iter())
        .filter(|finding| !style.is_quiet || finding.severity != Severity::Note);
    let mut shown: Vec<Finding> =
        if style.is_verbose { shown.cloned().collect() } else { said_once(shown) };
    shown.sort_by_key(|finding| Reverse(finding.severity));
    // The other commands have made one finding of each problem's widespread fault already.
    lines(shown.iter(), &report.problems, style, report.command == Command::Run)
}

/// Makes one finding of a note that is word for word the same in several problems.
fn said_once<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Finding> {
    let mut alike: Vec<Vec<&Finding>> = Vec::new();
    for finding in findings {
        let is_alike = |others: &&mut Vec<&Finding>| {
            let first = others[0];
            finding.severity == Severity::Note
                && (first.severity, &first.message, &first.hint)
                    == (finding.severity, &finding.message, &finding.hint)
                && first.problem.is_some()
                && first.path.is_some() == finding.path.is_some()
        };
        match alike.iter_mut().find(is_alike) {
            Some(others) => others.push(finding),
            None => alike.push(vec![finding]),
        }
    }
    let one = |all: Vec<&Finding>| match (all[0].clone(), all.len() - 1) {
        (only, 0) => only,
        (first, more) if first.path.is_some() => Finding {
            message: format!("{} (and {})", first.message, count(more, "more file")),
            ..first
        },
        (first, _) => {
            Finding { problem: Some(few(all.iter().flat_map(|own| &own.problem))), ..first }
        }
    };
    alike.into_iter().map(one).collect()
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
