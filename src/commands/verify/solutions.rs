//! Running the jury's solutions, through the cache of results, and what their verdicts say
//! about the set.

use super::jury_solutions::JurySolutions;
use super::{blame, not_checked, timing};
use crate::engine::{
    CachePolicy, CommandError, OpenProblem, Outcomes, RunPlan, Session, SolutionChoice, results,
};
use crate::judge::SkipPolicy;
use crate::problem::{ExpectedScore, JurySolution};
use crate::report::{Code, Finding, ProgramResult, Verdict};

pub struct Judged {
    pub results: Vec<ProgramResult>,
    /// For each problem, the lines about its time limit.
    pub timings: Vec<Vec<String>>,
}

/// `readable` says, by problem and test, whether a program can be run on it.
pub fn audit(
    session: &Session<'_>,
    problems: &[OpenProblem],
    readable: &[Vec<bool>],
    choice: &SolutionChoice,
    findings: &mut Vec<Finding>,
) -> Result<Judged, CommandError> {
    let (mut plans, mut ranges) = (Vec::new(), Vec::new());
    for (problem, readable) in problems.iter().zip(readable) {
        let start = plans.len();
        let mut tests = problem.judged_tests();
        tests.retain(|test| readable[*test]);
        if !problem.is_unjudgeable && !tests.is_empty() {
            let solutions = choice.all(session, problem)?.into_iter();
            plans.extend(solutions.map(|solution| plan(problem, solution, &tests)));
        }
        ranges.push(start..plans.len());
    }
    let mut outcomes = session.judge("running", &plans);

    let mut timings = Vec::new();
    for (problem, own) in problems.iter().zip(ranges) {
        let solutions = JurySolutions { session, problem, plans: &plans[own.clone()] };
        // What is concluded from a part of the runs may not be so.
        if !session.interrupt.is_raised() {
            findings.extend(gaps(&solutions));
            findings.extend(blame::settle(&solutions, &mut outcomes[own.clone()]));
            findings.extend(nondeterminism(&solutions, &outcomes[own.clone()]));
            timings.push(timing::audit(&solutions, &outcomes[own], findings));
        }
    }
    let results = results::of_plans(session, &plans, outcomes, true, &choice.flags, findings);
    let failed = results.iter().filter_map(|result| failed_accepted(result, &plans, findings));
    findings.extend(failed.collect::<Vec<_>>());
    Ok(Judged { results, timings })
}

fn plan<'a>(problem: &'a OpenProblem, solution: JurySolution, tests: &[usize]) -> RunPlan<'a> {
    let JurySolution { source, expectation } = solution;
    // A partial solution is there for its score, and may time out on most tests.
    let may_skip = expectation.score == Some(ExpectedScore::Partial)
        && !expectation.needs_every_test()
        && tests.len() == problem.tests.len();
    RunPlan {
        expectation,
        tests: tests.to_vec(),
        skips: if may_skip { SkipPolicy::Decided } else { SkipPolicy::Never },
        cache: CachePolicy::On,
        ..RunPlan::new(problem, source)
    }
}

/// What the set lacks the solutions to check.
fn gaps(solutions: &JurySolutions<'_>) -> Vec<Finding> {
    let problem = solutions.problem;
    let accepted = solutions.plans.iter().filter(|plan| plan.expectation.is_accepted()).count();
    let wrong =
        solutions.plans.iter().filter(|plan| !plan.expectation.is_empty()).count() - accepted;
    let mut notes = Vec::new();
    if problem.is_unjudgeable || problem.judged_tests().is_empty() {
        return notes;
    } else if accepted == 0 {
        let why = problem
            .reference
            .as_ref()
            .err()
            .map_or("no solution is filed as accepted", String::as_str);
        notes.push(not_checked(problem, format!("answers and times were not checked: {why}")));
    } else if accepted == 1 && problem.judging.task.checks_output() {
        notes.push(
            not_checked(problem, "only one solution vouches for the answers")
                .hint("a second accepted one would cross-check it"),
        );
    }
    if wrong == 0 {
        notes.push(
            not_checked(
                problem,
                "the tests' strength was not checked, as no wrong solution is filed",
            )
            .hint("`gradebench strengthen` makes wrong ones and tries them"),
        );
    }
    notes
}

fn nondeterminism(solutions: &JurySolutions<'_>, all_judged: &[Outcomes]) -> Option<Finding> {
    let (plan, first) = solutions
        .plans
        .first()
        .zip(all_judged.first())
        .filter(|(plan, _)| plan.expectation.is_accepted())?;
    let output = |judged: &Outcomes, test: usize| {
        let outcome = judged.by_test[test].as_ref()?;
        outcome.digest.clone().filter(|_| {
            outcome.check_result.is_taken()
                || matches!(outcome.verdict(), Verdict::WrongAnswer | Verdict::Presentation)
        })
    };
    let tests: Vec<usize> = plan
        .tests
        .iter()
        .copied()
        .filter(|test| {
            output(first, *test).is_some() && solutions.problem.judging.task.checks_output()
        })
        .collect();
    let again = RunPlan { tests: tests.clone(), cache: CachePolicy::SecondRun, ..plan.clone() };
    let second = solutions.session.judge("running the reference again", &[again]).pop()?;
    let test = tests.into_iter().find(|test| {
        second.by_test[*test].is_some()
            && output(&second, *test).is_some_and(|digest| Some(digest) != output(first, *test))
    })?;
    let message = format!(
        "printed something else when run again on test {}; seed its randomness, and look for uninitialised values",
        solutions.problem.tests[test].name
    );
    // Where a checker takes many answers, a randomised reference is common.
    let is_accepted = |judged: &Outcomes| {
        judged.by_test.iter().flatten().all(|outcome| outcome.verdict() == Verdict::Accepted)
    };
    let is_harmless = !solutions.problem.judging.checkers().is_empty()
        && is_accepted(first)
        && is_accepted(&second);
    let finding = if is_harmless { Finding::note } else { Finding::warning };
    Some(plan.about(finding(Code::Nondeterministic, message)))
}

/// A finding for an accepted solution that fails, unless a doubted answer file explains it.
fn failed_accepted(
    result: &ProgramResult,
    plans: &[RunPlan<'_>],
    findings: &[Finding],
) -> Option<Finding> {
    let plan = plans
        .iter()
        .find(|plan| plan.problem.name == result.problem && plan.source.name == result.name())?;
    let problem = plan.problem;
    let is_doubted = |name: &str| {
        let answer = problem
            .tests
            .iter()
            .find(|test| test.name == name)
            .map(|test| problem.relative(&test.answer).display().to_string());
        findings.iter().any(|finding| {
            finding.code == Code::WrongAnswerFile
                && finding.problem.as_ref() == Some(&problem.name)
                && finding.path == answer
        })
    };
    let is_unexplained = result.cases.is_empty()
        || result.cases.iter().any(|case| case.verdict.is_failure() && !is_doubted(case.test()));
    let is_missed = !result.as_expected
        && plan.expectation.is_accepted()
        && result.verdict.is_failure()
        && result.verdict != Verdict::JudgeError;
    let message = format!(
        "expected AC, got {} ({})",
        result.verdict,
        result.message.lines().next().unwrap_or_default()
    );
    (is_missed && is_unexplained)
        .then(|| plan.about(Finding::error(Code::UnexpectedVerdict, message)))
}
