//! `export`: one problem as another judge's package, or as a kit for students.

use crate::engine::inputs::breaches_of_specs;
use crate::engine::{CommandError, RunPlan, Session, results};
use crate::export::{self, ExportOptions, Format};
use crate::judge::SkipPolicy;
use crate::layout::Loaded;
use crate::program::ProgramSource;
use crate::report::{Code, Command, Finding, Report, gather};
use crate::text::wording::{count, few, reason};
use crate::units::limits::show_duration;

/// Makes the tests that are only recipes, finds a time limit that is not stated, and writes the
/// package. After any error nothing is written.
pub fn export(
    session: &Session<'_>,
    loaded: Loaded,
    options: &ExportOptions,
) -> Result<Report, CommandError> {
    if loaded.problems.len() > 1 {
        let paths =
            few(loaded.problems.iter().map(|problem| problem.address().display().to_string()));
        return Err(CommandError::Usage(format!(
            "a package holds one problem; export each of {paths} by itself"
        )));
    }
    if loaded.problems.iter().flat_map(|problem| &problem.tests).any(|test| !test.is_selected) {
        let message =
            "an export has all of a problem's tests; give its own folder, and leave out --test";
        return Err(CommandError::Usage(message.to_owned()));
    }
    let mut set = session.open(loaded);
    let mut findings = session.clean_line_ends(&mut set);
    let is_inferred = set.problems.iter().any(|problem| problem.inference.is_some());
    session.infer_time_limits(&mut set.problems);
    if session.interrupt.is_raised() {
        return Ok(session.report(Command::Export, &set, Vec::new(), Vec::new()));
    }
    let [problem] = &set.problems[..] else { return Err(set.nothing_to_do(Vec::new())) };
    findings.extend(problem.missing_answers());
    findings.extend(breaches_of_specs(session, problem));
    let mut so_far = set.findings.iter().chain(&problem.findings).chain(&findings);
    if problem.is_unjudgeable || problem.tests.is_empty() || so_far.any(Finding::is_error) {
        return Err(set.nothing_to_do(gather(findings)));
    }
    if is_inferred {
        let time = show_duration(problem.limits.time);
        let message = format!(
            "states no time limit, so the export has {time}, from its solutions' times on this machine"
        );
        let finding = Finding::warning(Code::TightTimeLimit, message).hint("pass -t to choose one");
        findings.push(finding.in_problem(&problem.name));
    }
    let judge = |source: &ProgramSource| {
        let plans =
            [RunPlan { skips: SkipPolicy::Decided, ..RunPlan::new(problem, source.clone()) }];
        let outcomes = session.judge("judging the jury's solutions", &plans);
        results::of_plans(session, &plans, outcomes, true, &[], &mut Vec::new()).pop()
    };
    let (package, of_export) = export::export(problem, &session.builder, &judge, options);
    findings.extend(of_export);
    if findings.iter().any(Finding::is_error) {
        return Err(set.nothing_to_do(gather(findings)));
    }
    let mut report = session.report(Command::Export, &set, Vec::new(), findings);
    if report.interrupted {
        return Ok(report);
    }
    let target = options.target.display();
    package.write(&options.target).map_err(|error| {
        CommandError::Usage(format!("cannot write {target}: {}", reason(&error)))
    })?;
    report.summary = Some(format!("{} written to {target}", count(package.files.len(), "file")));
    if options.format == Format::Student {
        report.contents = package.files.keys().map(|name| name.display().to_string()).collect();
    }
    report.written = Some(vec![target.to_string()]);
    Ok(report)
}
