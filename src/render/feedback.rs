//! What an author is told of their own results. A program can copy a hidden test into its output,
//! its exit code, its time or its memory, so of such a test only the verdict is shown.

use super::standings::{Column, Mark, Row, Standings};
use super::text::evidence;
use super::words::{self, meaning, readable};
use super::{Options, Style};
use crate::report::Verdict;
use crate::report::{CaseResult, Code, FileUse, Finding, ProgramResult, Report};
use crate::text::wording::count;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Reveal {
    /// Scores and each test's verdict
    Verdicts,
    /// Also the compiler's output, and all about the sample tests
    Samples,
    /// All about every test, hidden or not
    Full,
}

impl Reveal {
    pub fn chosen(report: &Report, options: &Options) -> Self {
        options.reveal.unwrap_or(if hid_the_tests(report) { Self::Samples } else { Self::Verdicts })
    }
}

/// Whether the tests were out of reach. If not, a program could print a hidden test while it
/// ran on a sample, or `#include` one.
fn hid_the_tests(report: &Report) -> bool {
    let exposes =
        |finding: &Finding| finding.code == Code::WeakConfinement && finding.problem.is_some();
    report.sandbox.iter().any(|layer| layer == "namespaces" || layer == "landlock")
        && !report.findings.iter().any(exposes)
}

/// The whole feedback of one author.
pub fn letter(row: &Row<'_>, standings: &Standings<'_>, options: &Options) -> String {
    let mut lines = vec![
        standings.title(options),
        words::with_id(&row.author.name, row.author.id.as_deref()),
        total(row, standings),
    ];
    let reveal = Reveal::chosen(standings.report, options);
    for (cell, column) in row.cells.iter().zip(&standings.columns) {
        let heading =
            format!("{}: {}", problem_name(column), Mark::of(*cell).out_of(column.max_score));
        let rule = "-".repeat(console::measure_text_width(&heading));
        lines.extend([String::new(), heading, rule]);
        lines.extend(on_problem(row, *cell, column, reveal));
    }
    if !row.left_out.is_empty() {
        lines.extend(["", "Files that were not graded"].map(str::to_owned));
        lines.extend(row.left_out.iter().copied().map(why_not_graded));
    }
    lines.join("\n") + "\n"
}

pub fn total(row: &Row<'_>, standings: &Standings<'_>) -> String {
    let total = row.status().unwrap_or_else(|| words::fraction(row.points, standings.max_total));
    let steps = row.total_steps().into_iter().map(|step| format!("\n  {step}"));
    format!("Total: {total}{}", steps.collect::<String>())
}

fn why_not_graded(file: &FileUse) -> String {
    readable(&format!("  {}: {}", file.path, file.reason.as_deref().unwrap_or_default()))
}

pub fn problem_name(column: &Column<'_>) -> String {
    let problem = column.problem;
    words::with_id(
        problem.title.as_ref().unwrap_or(&problem.name),
        problem.title.as_ref().map(|_| &*problem.name),
    )
}

pub fn on_problem(
    row: &Row<'_>,
    cell: Option<&ProgramResult>,
    column: &Column<'_>,
    reveal: Reveal,
) -> Vec<String> {
    let Some(result) = cell else { return vec!["This has not been graded yet.".to_owned()] };
    let mut lines = Vec::new();
    let ungraded = row.ungraded_work(Some(&result.problem));
    if result.verdict != Verdict::Missing {
        lines.push(format!("Graded: {}", words::what_was_graded(result).join(", ")));
    } else if ungraded.is_empty() {
        lines.push("No program was handed in for this problem.".to_owned());
    } else {
        lines.push("What you handed in could not be graded for this problem:".to_owned());
        lines.extend(ungraded.into_iter().map(why_not_graded));
    }
    if !result.adjustments.is_empty() {
        lines.push(format!("Adjusted: {}", words::adjustments(result).join(", ")));
    }
    match result.verdict {
        Verdict::JudgeError => {
            let rest = if result.score.is_none() { " There is no score yet." } else { "" };
            lines.push(format!("The grader failed here, through no fault of yours.{rest}"));
            return lines;
        }
        // With no language there was no compiler, whose output could hold a hidden test.
        Verdict::CompileError if reveal != Reveal::Verdicts || result.language.is_none() => {
            lines.extend(
                words::readable_lines(&result.message).lines().map(|line| format!("  {line}")),
            );
        }
        _ if !result.cases.is_empty() => {
            let tests = count(result.cases.len(), "test");
            lines.push(format!("Passed {} of {tests}.", words::tests_passed(result)));
        }
        _ => {}
    }
    for group in
        result.groups.iter().filter(|group| group.max_score > 0.0 && !result.cases.is_empty())
    {
        let score = group.score.map_or(Mark::Unfinished, Mark::Score).out_of(group.max_score);
        lines.push(readable(&format!("  group {}: {score}", group.name)));
    }
    for (case, hidden) in result.cases.iter().zip(words::names_in_feedback(result, column.problem))
    {
        let is_sample = hidden.is_none();
        let name = match hidden {
            Some(name) if reveal != Reveal::Full => name,
            _ => format!("test {}", case.test),
        };
        lines.push(readable(&format!("  {name}: {}", meaning(case.verdict))));
        if reveal == Reveal::Full || (reveal == Reveal::Samples && is_sample) {
            lines.extend(explanation(case).iter().map(|line| format!("    {line}")));
        }
    }
    if result.score.is_some() && result.cases.iter().any(|case| case.verdict == Verdict::Skipped) {
        lines.push("A test is not run once it can no longer change the score.".to_owned());
    }
    lines
}

fn explanation(case: &CaseResult) -> Vec<String> {
    if !case.verdict.is_failure() {
        return Vec::new();
    }
    let sentence = case.sentence();
    let message = sentence.lines().map(|line| format!("  {}", readable(line)));
    message
        .chain(case.detail.iter().flat_map(|detail| evidence(detail, None, Style::PLAIN)))
        .collect()
}
