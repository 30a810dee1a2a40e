//! `verify`: audit a set, report every defect in one pass, and say what could not be checked.
//! It changes nothing unless it is asked to fix.

mod blame;
mod files;
mod fix;
mod form;
mod generated;
mod jury_solutions;
mod probes;
mod solutions;
mod time_advice;
mod timing;

use crate::engine::inputs::Inputs;
use crate::engine::{CommandError, OpenProblem, Session, SolutionChoice};
use crate::judge::InputValidator;
use crate::layout::Loaded;
use crate::problem::Problem;
use crate::report::{Code, Command, Finding, ProgramResult, Report, Severity, Verdict};
use crate::text::wording::count;

pub struct VerifyOptions {
    /// Warnings fail too.
    pub is_strict: bool,
    pub fixes: bool,
}

pub fn verify(
    session: &Session<'_>,
    loaded: Loaded,
    choice: &SolutionChoice,
    options: &VerifyOptions,
) -> Result<Report, CommandError> {
    let mut set = session.open(loaded);
    if set.problems.iter().all(|problem| {
        problem.tests.is_empty()
            && problem.findings.iter().all(|finding| finding.code == Code::NoTests)
    }) {
        return Err(set.nothing_to_do(Vec::new()));
    }
    if choice.reference.is_some() {
        choice.expect_one_problem(&set)?;
    }
    build_tools(session, &set.problems);
    let (mut findings, mut fixed) = (Vec::new(), Vec::new());
    let mut readable = Vec::new();
    for problem in &set.problems {
        if options.fixes {
            fixed.extend(fix::fix(session, problem, choice, &mut findings));
        }
        let inputs = Inputs::new(session, problem, true);
        findings.extend(
            problem
                .missing_answers()
                .chain(inputs.faults.iter().cloned())
                .chain(unchecked_inputs(problem, &inputs)),
        );
        readable.push(files::audit(session, problem, &inputs, &mut findings));
        findings.extend(generated::stale_tests(session, problem, &inputs));
        findings.extend(probes::audit(session, problem, &inputs));
    }
    // The audit has named each of these files already.
    session.clean_line_ends(&mut set);
    session.infer_time_limits(&mut set.problems);
    let judged = solutions::audit(session, &set.problems, &readable, choice, &mut findings)?;

    let mut report = session.report(Command::Verify, &set, judged.results, findings);
    for (summary, timing) in report.problems.iter_mut().zip(judged.timings) {
        summary.timing = timing;
    }
    let is_about_the_set = |finding: &&Finding| {
        !matches!(finding.code, Code::WeakConfinement | Code::CacheUnavailable)
    };
    report.ok &= !(options.is_strict
        && report
            .findings
            .iter()
            .filter(is_about_the_set)
            .any(|finding| finding.severity == Severity::Warning));
    let tests = count(report.problems.iter().map(|problem| problem.tests).sum(), "test");
    let with_fixes = if options.fixes {
        format!(", {} fixed", count(fixed.len(), "file"))
    } else {
        String::new()
    };
    let solutions = count(report.results.len(), "solution");
    let is_done = |result: &&ProgramResult| result.verdict != Verdict::Skipped;
    report.summary = Some(if report.interrupted {
        format!(
            "{} of {solutions} checked{with_fixes}",
            report.results.iter().filter(is_done).count()
        )
    } else {
        format!("{tests} and {solutions} checked{with_fixes}")
    });
    report.written = options.fixes.then_some(fixed);
    Ok(report)
}

/// Builds the checkers and validators side by side. The audits take one problem at a time, and
/// report those that fail.
fn build_tools(session: &Session<'_>, problems: &[OpenProblem]) {
    let mut tools = Vec::new();
    for problem in problems {
        tools.push((problem, None));
        tools.extend(problem.authoring.validators.iter().map(|own| (problem, Some(own))));
    }
    session.each("building the jury's tools", &tools, |(problem, validator)| match validator {
        Some(validator) => InputValidator::build(problem, &session.builder, validator).is_ok(),
        None => problem.tools(&session.builder).is_ok(),
    });
}

fn not_checked(problem: &Problem, what: impl Into<String>) -> Finding {
    Finding::note(Code::NotChecked, what).in_problem(&problem.name)
}

fn unchecked_inputs(problem: &Problem, inputs: &Inputs<'_>) -> Vec<Finding> {
    // In an audit, all that could not be checked is a note.
    let as_shown = |finding: &Finding| match finding.code {
        Code::NotChecked => Finding { severity: Severity::Note, ..finding.clone() },
        _ => finding.clone(),
    };
    let mut notes: Vec<Finding> = inputs.not_run.iter().map(as_shown).collect();
    if !inputs.can_validate() && inputs.faults.is_empty() {
        notes.push(
            not_checked(problem, "inputs were not validated")
                .hint("write an input.spec, or set `validator`"),
        );
    } else if inputs.specs.is_empty() && inputs.faults.is_empty() {
        notes.push(
            not_checked(problem, "whether the tests reach their bounds was not checked")
                .hint("that takes an input.spec"),
        );
    }
    notes
}
