//! The report for a terminal: a row for each program, the first failures, the findings, and a
//! last line that says how it went.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::time::Duration;

use super::style::{padded, width_of};
use super::{Style, audit, failure, strip};
use crate::exact;
use crate::limits::{ByteSize, show_duration};
use crate::report::{
    CaseResult, Code, Command, Finding, ProblemSummary, ProgramResult, Report, Severity,
};
use crate::verdict::Verdict;
use crate::wording::{count, few};

const NARROWEST_STRIP: usize = 12;
const WIDEST_NAME: usize = 56;
/// How many findings of one kind in one problem are shown without `-v`.
const SAME_FINDINGS: usize = 3;

pub fn lines(report: &Report, style: Style) -> Vec<String> {
    let mut lines = Vec::new();
    let has_tables = !matches!(report.command, Command::Generate | Command::Stress);
    if !style.is_quiet && has_tables {
        lines.push(what_was_found(&report.problems));
        for problem in &report.problems {
            let results: Vec<&ProgramResult> =
                report.results.iter().filter(|result| result.problem == problem.name).collect();
            lines.extend(table(problem, &results, style));
            if report.command == Command::Verify {
                lines.extend(audit::catches(&results, style));
                lines.extend(problem.timing.first().map(|_| String::new()));
                lines.extend(problem.timing.iter().map(|line| format!("  {}", style.dim(line))));
            }
        }
    }
    lines.extend(failure::blocks(report, style));
    lines.extend(changed_files(report, style));
    let shown = report
        .findings
        .iter()
        .filter(|finding| !style.is_quiet || finding.severity != Severity::Note);
    let findings = if report.command == Command::Run {
        finding_lines(shown, &report.problems, style)
    } else {
        // The other commands have made one finding of each widespread fault already.
        shown.flat_map(|finding| gathered_finding(finding, &report.problems, style)).collect()
    };
    lines.extend((!findings.is_empty()).then(String::new).into_iter().chain(findings));
    lines.extend([String::new(), closing(report, style)]);
    lines.into_iter().skip_while(String::is_empty).collect()
}

/// `3 problems, 58 tests (Kattis layout)`
pub fn what_was_found(problems: &[ProblemSummary]) -> String {
    let layouts: BTreeSet<&str> = problems.iter().map(|problem| problem.layout.as_str()).collect();
    let tests = count(problems.iter().map(|problem| problem.tests).sum(), "test");
    let plural = if layouts.len() == 1 { "" } else { "s" };
    format!("{}, {tests} ({} layout{plural})", count(problems.len(), "problem"), few(layouts))
}

fn table(problem: &ProblemSummary, results: &[&ProgramResult], style: Style) -> Vec<String> {
    // Languages may be allowed more, so the least is the problem's own.
    let time = results.iter().map(|result| result.limits.time_ms).min();
    let memory = results.iter().map(|result| result.limits.memory_kib).min();
    let (Some(time), Some(memory)) = (time, memory) else { return Vec::new() };
    let facts = [
        count(problem.tests, "test"),
        show_duration(Duration::from_millis(time)),
        ByteSize(memory << 10).to_string(),
        problem.judging.clone(),
    ];
    let mut lines = vec![
        String::new(),
        format!("{}  {}", style.bold(&problem.name), style.dim(&facts.join(", "))),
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
    let time = result.cases.iter().filter_map(|case| case.cpu_ms).reduce(f64::max);
    let usage = usage(time, result.cases.iter().filter_map(|case| case.memory_kib).max());
    match result.score.filter(|_| shows_score) {
        Some(score) => format!(
            "{usage} {:>8}",
            format!("{}/{}", exact::show(score), exact::show(result.max_score))
        ),
        None => usage,
    }
}

fn usage(cpu_ms: Option<f64>, memory_kib: Option<u64>) -> String {
    let time =
        cpu_ms.map(|ms| show_duration(Duration::from_secs_f64(ms / 1e3))).unwrap_or_default();
    format!(
        "{time:>7} {:>7}",
        memory_kib.map(|kib| ByteSize(kib << 10).to_string()).unwrap_or_default()
    )
}

fn case_lines(cases: &[CaseResult], style: Style) -> Vec<String> {
    let name_width =
        cases.iter().map(|case| width_of(&case.test)).max().unwrap_or(0).min(WIDEST_NAME);
    let mut lines = Vec::new();
    for case in cases {
        let verdict = padded(&style.by_verdict(&case.verdict.to_string(), case.verdict), 3);
        let note = format!(
            "{}{}",
            if case.rerun { "(run again) " } else { "" },
            case.message.lines().next().unwrap_or_default()
        );
        let line = format!(
            "      {verdict} {} {}  {}",
            padded(&style.plain(&case.test), name_width),
            usage(case.cpu_ms, case.memory_kib),
            style.dim(&note)
        );
        lines.push(line.trim_end().to_owned());
        // A failure's transcript comes with its block.
        let transcript = case
            .detail
            .as_ref()
            .and_then(|detail| detail.transcript.as_ref())
            .filter(|_| !case.verdict.is_failure());
        lines.extend(
            transcript
                .iter()
                .flat_map(|text| text.lines())
                .map(|line| format!("          {}", style.plain(line))),
        );
    }
    lines
}

/// `answers` and `generate` may write thousands, and list them only with `-v`.
fn changed_files(report: &Report, style: Style) -> Vec<String> {
    let lists_written =
        style.is_verbose || matches!(report.command, Command::Verify | Command::Stress);
    let verb = if report.command == Command::Verify { "fixed" } else { "wrote" };
    let written =
        report.written.iter().flatten().filter(|_| lists_written).map(|path| (verb, path));
    let changes = written.chain(report.removed.iter().flatten().map(|path| ("removed", path)));
    let lines: Vec<String> =
        changes.map(|(verb, path)| format!("{} {}", style.dim(verb), style.plain(path))).collect();
    lines.first().map(|_| String::new()).into_iter().chain(lines).collect()
}

fn gathered_finding(finding: &Finding, problems: &[ProblemSummary], style: Style) -> Vec<String> {
    let others = finding
        .also
        .iter()
        .filter(|_| style.is_verbose)
        .map(|path| format!("  {}", style.dim(&format!("also {path}"))));
    [finding_line(finding, problems, style)].into_iter().chain(others).collect()
}

pub fn finding_lines<'a>(
    findings: impl Iterator<Item = &'a Finding> + Clone,
    problems: &[ProblemSummary],
    style: Style,
) -> Vec<String> {
    let kind = |finding: &'a Finding| (finding.code, finding.problem.as_deref());
    let mut totals: HashMap<(Code, Option<&str>), (usize, usize)> = HashMap::new();
    findings.clone().for_each(|finding| totals.entry(kind(finding)).or_default().0 += 1);
    let mut lines = Vec::new();
    for finding in findings {
        let (total, seen) = totals.entry(kind(finding)).or_default();
        *seen += 1;
        if style.is_verbose || *seen <= SAME_FINDINGS || *total == SAME_FINDINGS + 1 {
            lines.push(finding_line(finding, problems, style));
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

fn finding_line(finding: &Finding, problems: &[ProblemSummary], style: Style) -> String {
    let folder = problems
        .iter()
        .find(|problem| Some(&problem.name) == finding.problem.as_ref())
        .map(|problem| problem.path.as_str());
    let place = match &finding.path {
        Some(path) => Some(
            Path::new(folder.filter(|folder| *folder != ".").unwrap_or_default())
                .join(path)
                .display()
                .to_string(),
        ),
        None => finding.problem.clone(),
    };
    let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
    let place = place.map(|place| format!("{place}{line}: ")).unwrap_or_default();
    let label = match finding.severity {
        Severity::Error => style.bad("error:"),
        Severity::Warning => style.warn("warning:"),
        Severity::Note => style.dim("note:"),
    };
    format!("{label} {}", style.lines(&format!("{place}{}", finding.message)))
}

fn closing(report: &Report, style: Style) -> String {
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
    let mut parts = vec![match (&report.written, surprises) {
        _ if report.summary.is_some() => report.summary.clone().unwrap_or_default(),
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
        _ if ran == 0 => "no test was run".to_owned(),
        (None, 0) if passed == ran => format!("{} passed", count(ran, "test")),
        (None, 0) => {
            format!("{} as expected, in {}", count(programs, "program"), count(ran, "run"))
        }
        _ if programs == 1 => format!("{passed} of {} passed", count(ran, "test")),
        _ => format!("{surprises} of {} not as expected", count(programs, "program")),
    }];
    for (severity, noun) in [(Severity::Error, "error"), (Severity::Warning, "warning")] {
        let found = report.findings.iter().filter(|finding| finding.severity == severity).count();
        parts.extend((found > 0).then(|| count(found, noun)));
    }
    let word = match (report.interrupted, report.ok) {
        (true, _) => style.warn("interrupted:"),
        (_, true) => style.good("ok:"),
        (_, false) => style.bad("failed:"),
    };
    format!("{word} {}", parts.join("; "))
}
