//! JUnit XML: a suite for each program on each problem, and one for the findings.
//! A wrong solution that fails as expected is no failure.

use std::io::{self, Write};

use super::Style;
use super::concerns::Concern;
use super::standings::Standings;
use super::text::evidence;
use super::words::{as_markup, meaning, owner, readable};
use crate::report::{CaseResult, ProgramResult, Severity};
use crate::report::{Verdict, either};

struct Case {
    name: String,
    seconds: f64,
    ending: Ending,
    kind: String,
    message: String,
    body: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Passed,
    Failure,
    Error,
    Skipped,
}

pub fn write(standings: &Standings<'_>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<testsuites name="gradebench">"#)?;
    for result in &standings.report.results {
        let name = format!("{}: {}", readable(&result.problem), owner(result));
        write_suite(&name, &of_result(result), out)?;
    }
    let findings = of_findings(standings);
    if !findings.is_empty() {
        write_suite("findings", &findings, out)?;
    }
    writeln!(out, "</testsuites>")
}

fn of_result(result: &ProgramResult) -> Vec<Case> {
    let is_excused = result.as_expected && result.author.is_none();
    let ending = |verdict| match verdict {
        Verdict::Skipped => Ending::Skipped,
        Verdict::JudgeError => Ending::Error,
        _ if verdict == Verdict::Accepted || is_excused => Ending::Passed,
        _ => Ending::Failure,
    };
    let of_test = |case: &CaseResult| {
        let details =
            case.detail().into_iter().flat_map(|detail| evidence(detail, None, Style::PLAIN));
        Case {
            name: case.test().clone(),
            seconds: case.cpu_ms().unwrap_or_default() / 1e3,
            ending: ending(case.verdict),
            kind: case.verdict.to_string(),
            message: case.sentence(),
            body: details.collect::<Vec<_>>().join("\n"),
        }
    };
    let of_program = |ending, message| Case {
        name: "program".to_owned(),
        seconds: 0.0,
        ending,
        kind: result.verdict.to_string(),
        message,
        body: result.message.clone(),
    };
    let mut cases: Vec<Case> = result.cases.iter().map(of_test).collect();
    let has_failed =
        cases.iter().any(|case| matches!(case.ending, Ending::Failure | Ending::Error));
    if cases.is_empty() && (result.as_expected || result.verdict.is_failure()) {
        cases.push(of_program(ending(result.verdict), meaning(result.verdict).to_owned()));
    } else if !result.as_expected && !has_failed {
        let expected =
            result.expected.as_deref().map_or_else(|| "another result".to_owned(), either);
        cases.push(of_program(
            Ending::Failure,
            format!("expected {expected}, got {}", result.verdict),
        ));
    }
    cases
}

fn of_findings(standings: &Standings<'_>) -> Vec<Case> {
    let report = standings.report;
    let concerns = report
        .findings
        .iter()
        .map(|finding| (finding.code, Concern::of(finding, &report.problems)));
    let findings = concerns.map(|(code, concern)| Case {
        name: concern
            .place
            .as_ref()
            .map_or_else(|| code.to_string(), |place| format!("{code}: {place}")),
        seconds: 0.0,
        ending: if concern.severity == Severity::Error { Ending::Failure } else { Ending::Passed },
        kind: concern.gravity().to_owned(),
        body: concern.also.join("\n"),
        message: concern.message,
    });
    let unfinished = standings.caveat.iter().map(|caveat| Case {
        name: "finished".to_owned(),
        seconds: 0.0,
        ending: if report.interrupted { Ending::Error } else { Ending::Skipped },
        kind: "unfinished".to_owned(),
        message: caveat.clone(),
        body: String::new(),
    });
    findings.chain(unfinished).collect()
}

fn write_suite(name: &str, cases: &[Case], out: &mut dyn Write) -> io::Result<()> {
    let suite = as_markup(name);
    let [failures, errors, skipped] = [Ending::Failure, Ending::Error, Ending::Skipped]
        .map(|ending| cases.iter().filter(|case| case.ending == ending).count());
    let (tests, time) = (cases.len(), cases.iter().map(|case| case.seconds).sum::<f64>());
    writeln!(
        out,
        r#"  <testsuite name="{suite}" tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{time:.3}">"#
    )?;
    for case in cases {
        let (name, millis) = (as_markup(&case.name), (case.seconds * 1e3).round() as u64);
        let (whole, part) = (millis / 1000, millis % 1000);
        write!(
            out,
            r#"    <testcase classname="{suite}" name="{name}" time="{whole}.{part:03}">"#
        )?;
        let (kind, message) = (&case.kind, as_markup(&case.message));
        let mut fault = |tag: &str| {
            let body = as_markup(&case.body);
            write!(out, r#"<{tag} type="{kind}" message="{message}">{body}</{tag}>"#)
        };
        match case.ending {
            Ending::Failure => fault("failure")?,
            Ending::Error => fault("error")?,
            Ending::Passed if message.is_empty() => {}
            Ending::Passed => write!(out, "<system-out>{kind}: {message}</system-out>")?,
            Ending::Skipped => write!(out, r#"<skipped message="{message}"/>"#)?,
        }
        out.write_all(b"</testcase>\n")?;
    }
    writeln!(out, "  </testsuite>")
}
