//! `run`: solve every case, and judge it.

mod debugging;
mod keep;

use std::path::Path;

pub use self::debugging::Debugging;
use crate::engine::{
    CommandError, Outcomes, RunPlan, Session, SolutionChoice, common_failures, results,
};
use crate::judge::SkipPolicy;
use crate::layout::Loaded;
use crate::problem::{Expectation, JurySolution, Problem};
use crate::program::BuildError;
use crate::report::{Code, Command, Finding, ProgramResult, Report};

pub struct RunOptions {
    /// Whether every one of the jury's solutions is run.
    pub all: bool,
    pub skips: SkipPolicy,
    pub debugging: Debugging,
}

pub fn run(
    session: &Session<'_>,
    loaded: Loaded,
    choice: &SolutionChoice,
    options: &RunOptions,
) -> Result<Report, CommandError> {
    let mut set = session.open(loaded);
    let (mut findings, mut chosen) = (session.clean_line_ends(&mut set), Vec::new());
    for problem in &set.problems {
        findings.extend(problem.missing_answers());
        chosen.push(choose(session, problem, choice, options.all, &mut findings)?);
    }
    if chosen.iter().all(Vec::is_empty) {
        return Err(set.nothing_to_do(findings));
    }
    let is_run = set.problems.iter_mut().zip(&chosen).filter(|(_, chosen)| !chosen.is_empty());
    session.infer_time_limits(is_run.map(|(problem, _)| problem));

    let mut plans = Vec::new();
    for (problem, solutions) in set.problems.iter().zip(chosen) {
        for JurySolution { source, expectation } in solutions {
            let skips = options.skips.allowed_by(problem, &expectation);
            let plan = RunPlan { skips, expectation, ..RunPlan::new(problem, source) };
            plans.push(options.debugging.prepare(plan));
        }
    }
    plans.retain(|plan| !plan.tests.is_empty() || !options.all);
    let (mut outcomes, unanswered) =
        options.debugging.judge(session, &plans, !options.all, &mut findings)?;
    // A student who handed in no program gets a zero with the reason, and not a failed grader.
    let mut without_program = Vec::new();
    for (plan, Outcomes { built, .. }) in plans.iter().zip(&mut outcomes) {
        if let (Some(_), Err(BuildError::UnknownLanguage(why))) = (&plan.source.hand_in, &built) {
            *built = Err(BuildError::rejected(why));
            without_program.push(&plan.source.name);
        }
    }
    if let [Outcomes { built: Err(BuildError::UnknownLanguage(message)), .. }] = &outcomes[..]
        && !options.all
    {
        return Err(CommandError::Usage(message.clone()));
    }
    let mut results =
        results::of_plans(session, &plans, outcomes, options.all, &choice.flags, &mut findings);
    // Without `all`, each plan has its result.
    results.iter_mut().zip(unanswered).for_each(|(result, cases)| result.cases.extend(cases));
    for result in &mut results {
        if result.submission.as_ref().is_some_and(|name| without_program.contains(&name)) {
            result.language = None;
        }
    }
    for problem in &set.problems {
        let own = results.iter().filter(|result| result.problem == problem.name);
        findings.extend(own.filter_map(|result| tests_of_another_source(problem, result)));
    }
    if results.is_empty() && !findings.iter().any(Finding::is_error) {
        findings.push(Finding::error(Code::NoSolution, "no solution could be run"));
    }
    let mut report = session.report(Command::Run, &set, results, findings);
    let unexpected: Vec<_> = report.results.iter().filter(|result| !result.as_expected).collect();
    report.findings.extend(common_failures::findings(&report.problems, &unexpected));
    report.findings.sort_by_key(|finding| finding.severity);
    Ok(report)
}

/// The solutions to run on a problem. With `all`, those that the user named come last.
fn choose(
    session: &Session<'_>,
    problem: &Problem,
    choice: &SolutionChoice,
    all: bool,
    findings: &mut Vec<Finding>,
) -> Result<Vec<JurySolution>, CommandError> {
    if problem.is_unjudgeable || !problem.tests.iter().any(|test| test.is_selected) {
        return Ok(Vec::new());
    }
    let mut chosen = if all { filed(problem, findings) } else { Vec::new() };
    let mut named = choice.named(session, problem)?;
    if (all && choice.reference.is_some()) || (chosen.is_empty() && named.is_empty()) {
        match choice.reference(session, problem)? {
            Ok(reference) => named.push(reference),
            Err(finding) => findings.push(finding),
        }
    }
    for solution in named {
        chosen.retain(|known| known.source.origin != solution.source.origin);
        chosen.push(solution);
    }
    Ok(chosen)
}

/// The problem's own solutions. One that lies in no folder should pass.
fn filed(problem: &Problem, findings: &mut Vec<Finding>) -> Vec<JurySolution> {
    let mut solutions = problem.solutions.clone();
    for solution in solutions.iter_mut().filter(|solution| solution.expectation.is_empty()) {
        if let Some(path) = solution.source.path().filter(|_| solution.source.name.contains('/')) {
            let message = "is in a folder that names no verdict, so any is taken";
            let finding = Finding::warning(Code::NotChecked, message)
                .hint("file it under accepted/, wrong_answer/ or the like");
            findings.push(problem.about(path, finding));
        } else {
            solution.expectation = Expectation::accepted();
        }
    }
    solutions
}

/// Warns where a program fails only tests that are named after another source in its folder, as
/// when the folder holds several problems.
fn tests_of_another_source(problem: &Problem, result: &ProgramResult) -> Option<Finding> {
    let stem = |name: &str| Some(Path::new(name).file_stem()?.to_str()?.to_owned());
    let sources: Vec<String> =
        problem.solutions.iter().filter_map(|solution| stem(&solution.source.name)).collect();
    let source_of = |test: &str| {
        let is_named_after = |source: &&String| {
            test.strip_prefix(*source).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
        };
        sources.iter().filter(is_named_after).max_by_key(|source| source.len())
    };
    let own = stem(result.name())?;
    let failed = || result.cases.iter().filter(|case| case.verdict.is_failure());
    let other = source_of(failed().next()?.test())?;
    let fails_only_others =
        failed().all(|case| source_of(case.test()).is_some_and(|it| *it != own));
    let has_own_tests = result.cases.iter().any(|case| source_of(case.test()) == Some(&own));
    let message =
        format!("{} fails only tests that are named after another source, {other}", result.name());
    let hint = format!("if the folder holds several problems, pass --test '{own}*'");
    (fails_only_others && has_own_tests && !result.as_expected).then(|| {
        Finding::warning(Code::AmbiguousPairing, message).hint(hint).in_problem(&problem.name)
    })
}
