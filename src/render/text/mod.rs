//! The report for a terminal: a row for each program, the first failures, the findings, and a
//! last line that says how it went.

mod appeal;
mod audit;
mod failure;
mod findings;
mod grades;
mod mapping;
mod pairs;
mod ranking;
mod strength;
mod strip;
mod style;
mod subtasks;

use std::collections::BTreeSet;
use std::io::{self, Write};

pub use self::failure::evidence;
pub use self::findings::finding_lines;
pub use self::style::Style;
use self::style::{padded, width_of};
use super::standings::{ProblemColumn, Standings};
use super::words;
use crate::report::Verdict;
use crate::report::{CaseResult, Code, Command, ProblemSummary, ProgramResult, Report, Severity};
use crate::text::wording::{count, few};

const NARROWEST_STRIP: usize = 12;
const WIDEST_NAME: usize = 56;

pub fn write(standings: &Standings<'_>, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let lines = match &standings.report.grading {
        Some(grading) => grades::lines(standings, grading, style),
        None => lines(standings, style),
    };
    lines.iter().try_for_each(|line| writeln!(out, "{line}"))
}

fn lines(standings: &Standings<'_>, style: Style) -> Vec<String> {
    let report = standings.report;
    let mut lines = Vec::new();
    let has_tables =
        !matches!(report.command, Command::Generate | Command::Stress | Command::Export);
    if !style.is_quiet && report.command == Command::Similar {
        lines.extend(pairs::tables(report, style));
    } else if matches!(report.command, Command::Strengthen | Command::Stress) {
        let shown = report.strength.iter().filter(|own| !style.is_quiet || !own.tests.is_empty());
        lines.extend(shown.flat_map(|own| strength::lines(own, style)));
    } else if !style.is_quiet && audit::is_long(standings, style) {
        lines.extend([what_was_found(&report.problems), String::new()]);
        lines.extend(audit::overview(standings, style));
    } else if !style.is_quiet && has_tables {
        lines.push(what_was_found(&report.problems));
        for column @ ProblemColumn { problem, .. } in &standings.columns {
            lines.extend(table(column, style));
            lines.extend(subtasks::table(&column.results, style));
            if report.command == Command::Verify {
                lines.extend(
                    problem.catches.iter().flat_map(|catches| audit::catches(catches, style)),
                );
                lines.extend(problem.timing.first().map(|_| String::new()));
                lines.extend(problem.timing.iter().map(|line| format!("  {}", style.dim(line))));
            }
        }
    }
    lines.extend(failure::blocks(report, style));
    lines.extend(changed_files(report, style));
    let findings = findings::of_report(report, style);
    lines.extend((!findings.is_empty()).then(String::new).into_iter().chain(findings));
    lines.extend([String::new(), last_line(standings, vec![outcome(report)], style)]);
    lines.into_iter().skip_while(String::is_empty).collect()
}

/// `3 problems, 58 tests (Kattis layout)`
pub fn what_was_found(problems: &[ProblemSummary]) -> String {
    let layouts: BTreeSet<&str> = problems.iter().map(|problem| problem.layout.as_str()).collect();
    let tests = count(problems.iter().map(|problem| problem.tests).sum(), "test");
    let plural = if layouts.len() == 1 { "" } else { "s" };
    let layouts = words::readable(&few(layouts));
    format!("{}, {tests} ({layouts} layout{plural})", count(problems.len(), "problem"))
}

fn table(column: &ProblemColumn<'_>, style: Style) -> Vec<String> {
    let ProblemColumn { problem, results, .. } = column;
    if results.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![
        String::new(),
        format!("{}  {}", style.bold(&problem.name), style.dim(&column.facts())),
    ];
    lines.extend(problem.time_note.iter().map(|note| format!("  {}", style.dim(note))));

    let shows_score =
        problem.scored || results.iter().any(|result| result.verdict == Verdict::Partial);
    let figures: Vec<String> = results.iter().map(|result| figures(result, shows_score)).collect();
    let name_width =
        results.iter().map(|result| width_of(result.name())).max().unwrap_or(0).min(WIDEST_NAME);
    let taken = name_width + figures.iter().map(|text| width_of(text)).max().unwrap_or(0) + 12;
    let room = style.width.saturating_sub(taken).max(NARROWEST_STRIP);
    let strips: Vec<String> =
        results.iter().map(|result| strip::strip(&result.cases, room, style)).collect();
    let strip_width = strips.iter().map(|strip| width_of(strip)).max().unwrap_or(0);

    for ((result, strip), figures) in results.iter().zip(strips).zip(figures) {
        let mark = match (result.verdict, result.as_expected) {
            (Verdict::Skipped, _) => " ".to_owned(),
            (verdict, true)
                if verdict.is_failure() && result.expected.is_none() && !shows_score =>
            {
                " ".to_owned()
            }
            (_, true) => style.good("✓"),
            (_, false) => style.bad("✗"),
        };
        let verdict = padded(&style.by_verdict(&result.verdict.to_string(), result.verdict), 3);
        let name = padded(&style.plain(result.name()), name_width);
        lines.push(
            format!("  {mark} {verdict} {name}  {}  {figures}", padded(&strip, strip_width))
                .trim_end()
                .to_owned(),
        );
        if style.is_verbose {
            lines.extend(case_lines(&result.cases, style));
        }
    }
    lines
}

/// The slowest time, the peak memory and perhaps the score.
fn figures(result: &ProgramResult, shows_score: bool) -> String {
    let usage = usage(words::slowest_ms(result), words::peak_kib(result));
    match result.score.filter(|_| shows_score) {
        Some(score) => format!("{usage} {:>8}", words::fraction(score, result.max_score)),
        None => usage,
    }
}

fn usage(cpu_ms: Option<f64>, memory_kib: Option<u64>) -> String {
    let time = cpu_ms.map(words::time).unwrap_or_default();
    format!("{time:>7} {:>7}", memory_kib.map(words::memory).unwrap_or_default())
}

fn case_lines(cases: &[CaseResult], style: Style) -> Vec<String> {
    let name_width =
        cases.iter().map(|case| width_of(case.test())).max().unwrap_or(0).min(WIDEST_NAME);
    let mut lines = Vec::new();
    for case in cases {
        let verdict = padded(&style.by_verdict(&case.verdict.to_string(), case.verdict), 3);
        let note = format!(
            "{}{}",
            if case.rerun { "(run again) " } else { "" },
            case.sentence().lines().next().unwrap_or_default()
        );
        let line = format!(
            "      {verdict} {} {}  {}",
            padded(&style.plain(case.test()), name_width),
            usage(case.cpu_ms(), case.memory_kib()),
            style.dim(&note)
        );
        lines.push(line.trim_end().to_owned());
        // A failure's transcript and stderr come with its block.
        let detail = case.detail().filter(|_| case.verdict == Verdict::Accepted);
        let texts = detail.into_iter().flat_map(|own| own.transcript.iter().chain(&own.stderr));
        let texts = texts.flat_map(|text| text.lines());
        lines.extend(texts.map(|line| format!("          {}", style.plain(line))));
    }
    lines
}

/// `answers` and `generate` may write thousands, and list them only with `-v`.
fn changed_files(report: &Report, style: Style) -> Vec<String> {
    let lists_written = style.is_verbose
        || matches!(report.command, Command::Verify | Command::Stress | Command::Strengthen);
    let verb = if report.command == Command::Verify { "fixed" } else { "wrote" };
    let written =
        report.written.iter().flatten().filter(|_| lists_written).map(|path| (verb, path));
    let written = written.chain(report.contents.iter().map(|path| ("included", path)));
    let changes = written.chain(report.removed.iter().flatten().map(|path| ("removed", path)));
    let lines: Vec<String> =
        changes.map(|(verb, path)| format!("{} {}", style.dim(verb), style.plain(path))).collect();
    lines.first().map(|_| String::new()).into_iter().chain(lines).collect()
}

pub fn outcome(report: &Report) -> String {
    let cases = || {
        report
            .results
            .iter()
            .flat_map(|result| &result.cases)
            .filter(|case| case.verdict != Verdict::Skipped)
    };
    let (passed, ran) =
        (cases().filter(|case| case.verdict == Verdict::Accepted).count(), cases().count());
    let (programs, surprises) =
        (report.results.len(), report.results.iter().filter(|result| !result.as_expected).count());
    match (&report.written, surprises) {
        _ if report.command == Command::Similar => pairs::outcome(report),
        _ if report.summary.is_some() => report.summary.clone().unwrap_or_default(),
        _ if ran == 0 => "no test was run".to_owned(),
        (Some(written), _) => {
            let already = passed.saturating_sub(
                written.len()
                    + report
                        .findings
                        .iter()
                        .filter(|finding| {
                            finding.code == Code::NotWritten && finding.path.is_some()
                        })
                        .map(|finding| 1 + finding.also.len())
                        .sum::<usize>(),
            );
            let failed = Some(ran - passed)
                .filter(|failed| *failed > 0)
                .map(|failed| format!(", {failed} failed"));
            format!(
                "{} written, {already} already right{}",
                count(written.len(), "answer"),
                failed.unwrap_or_default()
            )
        }
        (None, 0) if passed == ran => format!("{} passed", count(ran, "test")),
        (None, 0) => {
            format!("{} as expected, in {}", count(programs, "program"), count(ran, "run"))
        }
        _ if programs > 1 && report.interrupted => {
            let done = count(programs - surprises, "program");
            format!("{done} as expected so far, of {programs}")
        }
        _ if programs == 1 => format!("{passed} of {} passed", count(ran, "test")),
        _ => format!("{surprises} of {} not as expected", count(programs, "program")),
    }
}

fn last_line(standings: &Standings<'_>, mut parts: Vec<String>, style: Style) -> String {
    let (report, concerns) = (standings.report, super::concerns::all(standings));
    for (severity, noun) in [(Severity::Error, "error"), (Severity::Warning, "warning")] {
        let found = concerns.iter().filter(|concern| concern.severity == severity).count();
        parts.extend((found > 0).then(|| count(found, noun)));
    }
    let word = match (report.interrupted, report.ok) {
        (true, _) => style.warn("interrupted:"),
        (_, true) => style.good("ok:"),
        (_, false) => style.bad("failed:"),
    };
    format!("{word} {}", style.plain(&parts.join("; ")))
}
