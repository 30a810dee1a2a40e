//! What an author is told of their own results. `public` decides what that may be.

use super::standings::{Mark, ProblemColumn, Row, Standings};
use super::text::evidence;
use super::words::{self, meaning, readable};
use super::{RenderOptions, Style};
use crate::public::{Reveal, Shown};
use crate::report::{CaseResult, Contest, FileUse, ProgramResult, Report, Standing, Verdict};
use crate::text::wording::count;

pub fn chosen_reveal(report: &Report, options: &RenderOptions) -> Reveal {
    options.reveal.unwrap_or_else(|| Reveal::usual(report))
}

/// The whole feedback of one author.
pub fn letter(row: &Row<'_>, standings: &Standings<'_>, options: &RenderOptions) -> String {
    let mut lines = vec![
        standings.title(options),
        words::with_id(&row.author.name, row.author.id.as_deref()),
        total(row, standings),
    ];
    let reveal = chosen_reveal(standings.report, options);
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
    let is_theirs =
        |own: &&Standing| own.author == row.author.name && own.author_id == row.author.id;
    let is_icpc = standings.report.contest().is_some_and(Contest::is_icpc);
    let on_board = is_icpc.then(|| standings.report.standings.iter().find(is_theirs)).flatten();
    let solved =
        on_board.and_then(|own| Some(format!("{} solved, penalty {}", own.solved?, own.penalty?)));
    let points = || {
        let scaled = standings.out_of.map(|out_of| {
            let grade = words::fraction(standings.scaled(row.points, Some(out_of)), out_of);
            format!(", which is {grade} in the gradebook")
        });
        words::fraction(row.points, standings.max_total) + &scaled.unwrap_or_default()
    };
    let total = row.status().or(solved).unwrap_or_else(points);
    let steps = row.total_steps().into_iter().map(|step| format!("\n  {step}"));
    format!("Total: {total}{}", steps.collect::<String>())
}

fn why_not_graded(file: &FileUse) -> String {
    readable(&format!("  {}: {}", file.path, file.reason.as_deref().unwrap_or_default()))
}

pub fn problem_name(column: &ProblemColumn<'_>) -> String {
    let problem = column.problem;
    words::with_id(
        problem.title.as_ref().unwrap_or(&problem.name),
        problem.title.as_ref().map(|_| &*problem.name),
    )
}

pub fn on_problem(
    row: &Row<'_>,
    cell: Option<&ProgramResult>,
    column: &ProblemColumn<'_>,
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
    let shown = Shown::new(result, column.problem, reveal);
    match result.verdict {
        Verdict::JudgeError => {
            let rest = if result.score.is_none() { " There is no score yet." } else { "" };
            lines.push(format!("The grader failed here, through no fault of yours.{rest}"));
            return lines;
        }
        Verdict::CompileError => {
            let output = shown.compiler_output().unwrap_or_default();
            lines.extend(words::readable_lines(&output).lines().map(|line| format!("  {line}")));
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
        let name = match hidden {
            Some(name) if !shown.names_hidden_tests() => name,
            _ => format!("test {}", case.test()),
        };
        lines.push(["  ", &readable(&name), ": ", meaning(case.verdict)].concat());
        lines.extend(explanation(&shown, case).iter().map(|line| format!("    {line}")));
    }
    if result.score.is_some() && result.cases.iter().any(|case| case.verdict == Verdict::Skipped) {
        lines.push("A test is not run once it can no longer change the score.".to_owned());
    }
    lines
}

fn explanation(shown: &Shown<'_>, case: &CaseResult) -> Vec<String> {
    let Some((reason, detail)) = shown.failure(case) else { return Vec::new() };
    let reason = reason.lines().map(|line| format!("  {}", readable(line)));
    reason.chain(evidence(&detail, None, Style::PLAIN)).collect()
}
