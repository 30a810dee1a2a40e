//! `verify`: audit a set, report every defect in one pass, and say what could not be checked.
//! It changes nothing unless it is asked to fix.

mod blame;
mod files;
mod form;
mod probes;
mod solutions;
mod timing;

use crate::commands::RunOptions;
use crate::commands::run::missing_answers;
use crate::engine::inputs::Inputs;
use crate::engine::{CommandError, Session, nothing_to_do, time_limit};
use crate::layout::Loaded;
use crate::problem::Problem;
use crate::report::{Code, Command, Finding, Report, Severity};
use crate::text::wording::count;

pub struct VerifyOptions {
    /// Warnings fail too.
    pub is_strict: bool,
    pub fixes: bool,
}

pub fn verify(
    session: &Session<'_>,
    mut loaded: Loaded,
    solutions: &RunOptions,
    options: &VerifyOptions,
) -> Result<Report, CommandError> {
    if loaded.problems.iter().all(|problem| {
        problem.tests.is_empty()
            && problem.findings.iter().all(|finding| finding.code == Code::NoTests)
    }) {
        return Err(nothing_to_do(&loaded, Vec::new()));
    }
    if loaded.problems.len() > 1 && solutions.reference.is_some() {
        solutions.expect_one_problem(&loaded)?;
    }
    let (mut findings, mut fixed) = (Vec::new(), Vec::new());
    let mut contents = Vec::new();
    for problem in &loaded.problems {
        if options.fixes {
            fixed.extend(form::fix(session, problem, &mut findings));
        }
        let inputs = Inputs::new(session, problem, true);
        findings.extend(
            missing_answers(problem)
                .chain(inputs.faults.iter().cloned())
                .chain(unchecked_inputs(problem, &inputs)),
        );
        contents.push(files::audit(session, problem, &inputs, &mut findings));
        findings.extend(files::stale_tests(session, problem, &inputs));
        findings.extend(probes::audit(session, problem, &inputs));
    }
    time_limit::infer(
        session,
        loaded.problems.iter_mut().filter(|problem| !problem.is_unjudgeable).collect(),
    );
    let judged = solutions::audit(session, &loaded.problems, &contents, solutions, &mut findings)?;

    let mut report = session.report(Command::Verify, &loaded, judged.results, findings)?;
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
    let mended = if options.fixes {
        format!(", {} fixed", count(fixed.len(), "file"))
    } else {
        String::new()
    };
    report.summary =
        Some(format!("{tests} and {} checked{mended}", count(report.results.len(), "solution")));
    report.written = options.fixes.then_some(fixed);
    Ok(report)
}

fn not_checked(problem: &Problem, what: impl Into<String>) -> Finding {
    Finding::note(Code::NotChecked, what).in_problem(&problem.name)
}

fn unchecked_inputs(problem: &Problem, inputs: &Inputs<'_>) -> Vec<Finding> {
    let unrun = problem.authoring.unrun_validators.iter();
    let mut notes: Vec<Finding> =
        unrun.map(|path| problem.about(path, Finding::note(Code::NotChecked, "was not run: gradebench has no interpreter for it; an input.spec can say the same"))).collect();
    if !inputs.can_validate() && inputs.faults.is_empty() {
        notes.push(not_checked(
            problem,
            "inputs were not validated; write an input.spec, or set `validator`",
        ));
    } else if inputs.specs.is_empty() && inputs.faults.is_empty() {
        notes.push(not_checked(
            problem,
            "whether the tests reach their bounds was not checked; that takes an input.spec",
        ));
    }
    notes
}
