//! The blocks that explain failures: what differed, the input, stderr, and how to see it again.

use super::Style;
use super::style::padded;
use crate::render::words::owner;
use crate::report::Verdict;
use crate::report::{
    CaseResult, Detail, Diff, DiffLine, Excerpt, ProgramResult, Report, Side, Stress,
};
use crate::text::wording::count;

const MOST_BLOCKS: usize = 3;
const MOST_LINES: usize = 45;
const LABEL_WIDTH: usize = 10;

/// The first few failures that nobody expected; with `-v`, every one that has its details.
pub fn blocks(report: &Report, style: Style) -> Vec<String> {
    let mut failed: Vec<&ProgramResult> = report
        .results
        .iter()
        .filter(|result| result.verdict != Verdict::Missing)
        .filter(|result| result.verdict.is_failure() && (!result.as_expected || style.is_verbose))
        .collect();
    // One missing compiler fails many programs, with one message.
    let mut seen = std::collections::BTreeSet::new();
    failed.retain(|result| {
        !result.cases.is_empty()
            || result.verdict != Verdict::JudgeError
            || seen.insert(&result.message)
    });

    let (most, each) = if style.is_verbose {
        (usize::MAX, usize::MAX)
    } else {
        (MOST_BLOCKS, (MOST_BLOCKS / failed.len().max(1)).max(1))
    };
    let mut lines = Vec::new();
    for result in failed.iter().take(most) {
        let mut cases: Vec<&CaseResult> =
            result.cases.iter().filter(|case| case.verdict.is_failure()).collect();
        cases.sort_by_key(|case| case.verdict != Verdict::JudgeError);
        if cases.is_empty() {
            lines.extend([String::new(), heading(result, result.verdict, None, style)]);
            lines.extend(result.message.lines().map(|line| format!("  {}", style.plain(line))));
        }
        // The same message again, or one more time-out, tells nothing new.
        let hits_limit =
            |case: &CaseResult| matches!(case.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
        cases.dedup_by(|next, first| {
            !style.is_verbose
                && next.verdict == first.verdict
                && (next.remarks().message == first.remarks().message || hits_limit(next))
        });
        for case in
            cases.iter().take(each).filter(|case| case.detail().is_some() || !style.is_verbose)
        {
            lines.extend([
                String::new(),
                heading(result, case.verdict, Some(case), style),
                format!("  {}", style.plain(&case.sentence())),
            ]);
            if let Some(detail) = case.detail() {
                lines.extend(evidence(detail, report.stress.as_ref(), style));
                lines.extend(labelled("again", plain_lines(&detail.command, style), style));
            }
        }
    }
    lines.extend(unanswered(report, most, style));
    if failed.len() > most {
        lines.extend([
            String::new(),
            style.dim(&format!(
                "{} failed; -v shows every failure",
                count(failed.len() - most, "more program")
            )),
        ]);
    }
    lines
}

/// Shows what was printed for the first few inputs that have no answer.
fn unanswered(report: &Report, most: usize, style: Style) -> Vec<String> {
    let cases = report
        .results
        .iter()
        .flat_map(|result| result.cases.iter().map(move |case| (result, case)));
    let cases = cases.filter(|(_, case)| case.verdict == Verdict::Skipped);
    let block = |(result, case): (&ProgramResult, &CaseResult)| {
        let head = [String::new(), heading(result, case.verdict, Some(case), style)];
        let reason = format!("  {}", style.plain(&case.sentence()));
        Some(head.into_iter().chain([reason]).chain(evidence(case.detail()?, None, style)))
    };
    cases.filter_map(block).take(most).flatten().collect()
}

fn diff_lines(Diff { lines, more, cut }: &Diff, style: Style) -> Vec<String> {
    let width = lines.iter().map(|line| line.text.line.to_string().len()).max().unwrap_or(0);
    let line = |DiffLine { side, text: Excerpt { line, before, focus, after } }: &DiffLine| {
        let (sign, paint): (_, fn(Style, &str) -> String) = match side {
            Side::Gap => return style.dim(&format!("{:>width$}", "⋮")),
            Side::Both => return style.dim(&format!("{line:>width$}   {before}")),
            Side::Expected => ("-", Style::good),
            Side::Got => ("+", Style::bad),
        };
        let (number, sign) = (style.dim(&format!("{line:>width$}")), paint(style, sign));
        format!(
            "{number} {sign} {}{}{}",
            style.plain(before),
            paint(style, focus),
            style.plain(after)
        )
    };
    let legend = format!("{} {}", style.good("- expected"), style.bad("+ got"));
    let more = (*more > 0).then(|| format!("and {} that differ", count(*more, "more line")));
    let cut = cut.then(|| "the rest was not compared".to_owned());
    let notes = more.into_iter().chain(cut).map(|note| style.dim(&note));
    [legend].into_iter().chain(lines.iter().map(line)).chain(notes).collect()
}

fn heading(
    result: &ProgramResult,
    verdict: Verdict,
    case: Option<&CaseResult>,
    style: Style,
) -> String {
    let test = case
        .filter(|case| case.test() != "stress")
        .map(|case| format!(", test {}", case.test()))
        .unwrap_or_default();
    let title = style.bold(&format!("{} on {}{test}", owner(result), result.problem));
    format!("{} {title}", style.by_verdict(&verdict.to_string(), verdict))
}

/// What was expected, what came, the input and stderr.
pub fn evidence(detail: &Detail, stress: Option<&Stress>, style: Style) -> Vec<String> {
    let text = |text| plain_lines(text, style);
    let excerpt = |excerpt: &Option<Excerpt>, paint: fn(Style, &str) -> String| {
        let line = |Excerpt { before, focus, after, .. }: &Excerpt| {
            let focus = if focus.is_empty() {
                style.dim("(end)")
            } else if focus.trim().is_empty() {
                paint(style, &focus.replace(' ', "␣"))
            } else {
                paint(style, focus)
            };
            format!("{}{focus}{}", style.plain(before), style.plain(after))
        };
        excerpt.iter().map(line).collect::<Vec<_>>()
    };
    let start = |text: &Option<String>| {
        opening_lines(text.as_deref().unwrap_or_default(), MOST_LINES, style)
    };
    let mut parts = match stress {
        Some(stress) => {
            let shrunk = stress
                .shrunk_from
                .map(|size| style.dim(&format!("(the first to fail had {size} bytes)")));
            let input = start(&stress.input).into_iter().chain(shrunk).collect();
            vec![
                ("input", input),
                ("expected", start(&stress.expected)),
                ("got", start(&stress.actual)),
            ]
        }
        None => match &detail.diff {
            Some(diff) => vec![("diff", diff_lines(diff, style))],
            None => vec![
                ("expected", excerpt(&detail.expected, Style::good)),
                ("got", excerpt(&detail.actual, Style::bad)),
                ("printed", text(&detail.output)),
            ],
        },
    };
    if stress.is_none() {
        parts.extend([("input", text(&detail.input)), ("file", text(&detail.input_path))]);
    }
    parts.extend([("talk", text(&detail.transcript)), ("stderr", text(&detail.stderr))]);
    parts.into_iter().flat_map(|(label, lines)| labelled(label, lines, style)).collect()
}

fn plain_lines(text: &Option<String>, style: Style) -> Vec<String> {
    text.iter().flat_map(|text| text.lines()).map(|line| style.plain(line)).collect()
}

pub fn opening_lines(text: &str, most: usize, style: Style) -> Vec<String> {
    let more = text.lines().count().checked_sub(most).filter(|more| *more > 0);
    let more = more.map(|more| {
        style.dim(&format!(
            "and {}; --save keeps the input and its answer",
            count(more, "more line")
        ))
    });
    let lines = text.lines().take(most);
    lines.map(|line| crate::text::wording::clipped(line.as_bytes(), 200)).chain(more).collect()
}

pub fn labelled(label: &str, lines: Vec<String>, style: Style) -> impl Iterator<Item = String> {
    let labels = [style.dim(label)].into_iter().chain(std::iter::repeat(String::new()));
    labels.zip(lines).map(|(label, line)| format!("  {}{line}", padded(&label, LABEL_WIDTH)))
}
