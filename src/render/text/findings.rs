//! Findings as lines, with many of one kind cut short.

use std::cmp::Reverse;

use super::Style;
use crate::render::concerns::Concern;
use crate::report::{Code, Command, Finding, ProblemSummary, Report, Severity, grouped};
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
    lines(shown, &report.problems, style, report.command == Command::Run)
}

/// Makes one finding of a note that is word for word the same in several problems.
fn said_once<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Finding> {
    let alike = grouped(findings.cloned(), |own| {
        let is_shared = own.severity == Severity::Note && own.problem.is_some();
        is_shared.then(|| (own.message.clone(), own.hint.clone(), own.path.is_some()))
    });
    let one = |all: Vec<Finding>| match (all[0].clone(), all.len() - 1) {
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
    findings: impl Iterator<Item = &'a Finding>,
    problems: &[ProblemSummary],
    style: Style,
) -> Vec<String> {
    lines(findings.cloned().collect(), problems, style, true)
}

fn lines(
    findings: Vec<Finding>,
    problems: &[ProblemSummary],
    style: Style,
    cuts_each_problem: bool,
) -> Vec<String> {
    let kind = |own: &Finding| match own.code {
        _ if style.is_verbose => None,
        // These are the same words for every problem of a contest.
        Code::NotChecked | Code::UnknownLanguage => {
            Some((own.code, own.severity, Some(own.message.clone())))
        }
        code => cuts_each_problem.then(|| (code, own.severity, own.problem.clone())),
    };
    let mut lines = Vec::new();
    for all in grouped(findings, kind) {
        let shown = if all.len() > SAME_FINDINGS + 1 { SAME_FINDINGS } else { all.len() };
        for finding in &all[..shown] {
            lines.extend(concern_lines(&Concern::of(finding, problems), style));
        }
        if shown < all.len() {
            let (more, code) = (all.len() - shown, all[0].code);
            lines.push(style.dim(&format!("  and {more} more like it ({code}); -v lists them")));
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
