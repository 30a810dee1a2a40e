//! From a program's outcomes to its result: in test order, scored, and compared with what is expected.

use std::sync::Arc;

use super::plan::{Built, Outcomes, RunPlan};
use super::session::Session;
use crate::judge::{CheckResult, Outcome, SkipPolicy, Skips, Tally, unmet_expectation};
use crate::problem::{Expectation, Problem};
use crate::program::{BuildError, Origin, UsedStandard};
use crate::report::{
    AppliedLimits, CaseResult, Code, Finding, GroupResult, ProgramResult, Remarks, Severity,
    TestName, Usage, Verdict, millis,
};
use crate::text::encoding::ENCODING_HINT;
use crate::units::exact;

/// What a result calls an input that a search has made.
const NEW_INPUT: &str = "stress";

/// Assembles each plan's result. With `skips_unknown`, a solution of the jury's in an unknown
/// language is a warning instead.
pub fn of_plans(
    session: &Session<'_>,
    plans: &[RunPlan<'_>],
    all_judged: Vec<Outcomes>,
    skips_unknown: bool,
    flags: &[String],
    findings: &mut Vec<Finding>,
) -> Vec<ProgramResult> {
    let mut results = Vec::new();
    for (plan, judged) in plans.iter().zip(all_judged) {
        match (&judged.built, plan.source.path()) {
            (Err(BuildError::UnknownLanguage(_)), Some(path))
                if skips_unknown && plan.source.is_jurys =>
            {
                let finding = Finding::warning(
                    Code::UnknownLanguage,
                    "is in no known language, and was not run",
                );
                findings.push(
                    plan.problem.about(path, finding.hint("add the language in config.toml")),
                );
            }
            _ => results.push(assemble(session, plan, judged, flags, findings)),
        }
    }
    results
}

/// Assembles one result. `flags` are those that a test needs in order to run the same way again.
pub fn assemble(
    session: &Session<'_>,
    plan: &RunPlan<'_>,
    mut judged: Outcomes,
    flags: &[String],
    findings: &mut Vec<Finding>,
) -> ProgramResult {
    let problem = plan.problem;
    if let Some(why) = unfair_failure(session, plan, &judged) {
        judged = Outcomes {
            machine: judged.machine,
            ..Outcomes::new(problem, Err(BuildError::Failed(why)))
        };
    }
    for finding in judged.findings {
        if !findings.contains(&finding) {
            findings.push(finding);
        }
    }
    let mut outcomes = judged.by_test;
    let ran_enough = mark_skipped(plan, &mut outcomes);
    let is_complete = (ran_enough && has_every_test(plan))
        || matches!(judged.built, Err(BuildError::Rejected(_)));
    let check_results: Vec<Option<&CheckResult>> = outcomes
        .iter()
        .map(|outcome| outcome.as_ref().map(|outcome| &outcome.check_result))
        .collect();
    let has_fault = check_results.iter().flatten().any(|own| own.verdict == Verdict::JudgeError);
    let is_graded =
        problem.judging.grader.is_some() && is_complete && judged.built.is_ok() && !has_fault;
    let grader = |flags: &[String], members: &[_]| {
        problem.tools(&session.builder)?.grade_group(&session.executor, flags, members)
    };
    let tally = Tally::graded(&problem.scoring, &check_results, is_graded.then_some(&grader));

    let verdicts = plan.tests.iter().map(|test| {
        check_results[*test].map_or(Verdict::Skipped, |check_result| check_result.verdict)
    });
    let was_cut_short = plan.tests.iter().any(|test| check_results[*test].is_none());
    let of_grader = tally.graders_verdict().filter(|_| is_graded).filter(|verdict| {
        let has_passed_all = !verdicts.clone().any(Verdict::is_failure);
        if verdict.is_failure() { has_passed_all } else { tally.score() == tally.max_score() }
    });
    let verdict = match &judged.built {
        Ok(_) if tally.fault.is_some() => Verdict::JudgeError,
        Ok(_) => Some(of_grader.unwrap_or_else(|| Verdict::overall(verdicts)))
            .filter(|verdict| verdict.is_failure() || !was_cut_short)
            .unwrap_or(Verdict::Skipped),
        Err(BuildError::Rejected(_)) => Verdict::CompileError,
        Err(BuildError::Interrupted) => Verdict::Skipped,
        Err(_) => Verdict::JudgeError,
    };
    let has_score = is_complete && verdict != Verdict::JudgeError;
    let score = has_score.then(|| exact::to_float(&tally.score()));
    let groups = group_results(problem, &check_results, &tally, has_score);
    let (language, limits) = match &judged.built {
        Ok(built) => (built.language.clone(), built.limits),
        Err(_) => (session.builder.language_name(&plan.source, &problem.build_env), problem.limits),
    };
    let standard = judged.built.as_ref().ok().and_then(|built| built.standard.clone());
    if plan.source.path().is_some() {
        findings.extend(other_standard(&judged.built).map(|note| plan.about(note)));
    }
    let cases = if judged.built.is_ok() { case_results(plan, outcomes, flags) } else { Vec::new() };

    let deciding = cases.iter().find(|case| case.verdict == verdict && verdict.is_failure());
    let mut result = ProgramResult {
        doubts: Vec::new(),
        history: Vec::new(),
        problem: problem.name.clone(),
        submission: Some(plan.source.name.clone()),
        language: Some(language),
        standard: standard.map(|standard| standard.name),
        author: None,
        author_id: None,
        expected: plan.expectation.overall(),
        as_expected: false,
        verdict,
        score,
        raw_score: score,
        adjustments: Vec::new(),
        max_score: exact::to_float(&tally.max_score()),
        message: match &judged.built {
            Ok(_) => (tally.fault.as_ref().map(ToString::to_string))
                .or_else(|| {
                    deciding.map(|case| format!("test {}: {}", case.test(), case.sentence()))
                })
                .unwrap_or_default(),
            Err(error) => error.to_string(),
        },
        cause: match &judged.built {
            Err(BuildError::Rejected(rejection)) => rejection.cause(),
            _ => None,
        },
        limits: AppliedLimits {
            time_ms: limits.time.as_millis() as u64,
            memory_kib: limits.memory.as_kib(),
            time_from: problem.time_from,
        },
        groups,
        cases,
        handed_in: None,
        machine: judged.machine.map(Box::new),
    };
    let is_taken = is_graded && tally.graders_verdict() == Some(Verdict::Accepted);
    if is_taken
        && verdict.is_failure()
        && verdict != Verdict::JudgeError
        && plan.expectation.is_accepted()
    {
        // The package's own grader has the last word, though it may accept a part of the score.
        result.as_expected = true;
        let message = format!("is accepted by the grader, but gets {verdict} on some tests");
        let finding = Finding::warning(Code::UnexpectedVerdict, message);
        findings.push(plan.about(finding.hint("if it is meant so, move it to partially_accepted")));
    } else if verdict != Verdict::JudgeError {
        // A test that cannot be run catches nobody, so it is no excuse. One that was left out is.
        let had_its_chance = ran_enough && problem.tests.iter().all(|test| test.is_selected);
        let miss =
            unmet_expectation(&plan.expectation, &result, &tally, is_complete || had_its_chance);
        result.as_expected = miss.is_none() && verdict != Verdict::Skipped;
        // A plain failure of a solution that should pass speaks for itself, and a run that was cut
        // short has missed no expectation yet.
        let is_told =
            verdict == Verdict::Skipped || (plan.expectation.is_accepted() && verdict.is_failure());
        if let (Some(miss), false) = (miss, is_told) {
            findings.push(plan.about(Finding::error(Code::UnexpectedVerdict, miss)));
        }
    }
    result
}

/// Assembles the result of a program on one input that is not among the problem's tests. `command`
/// finds that input again.
pub fn on_new_input(
    session: &Session<'_>,
    plan: &RunPlan<'_>,
    built: Result<Built, BuildError>,
    outcome: Option<Outcome>,
    command: &str,
    findings: &mut Vec<Finding>,
) -> ProgramResult {
    let plan = RunPlan { tests: Vec::new(), expectation: Expectation::default(), ..plan.clone() };
    let is_built = built.is_ok();
    let mut result = assemble(session, &plan, Outcomes::new(plan.problem, built), &[], findings);
    if is_built {
        result.verdict = outcome.as_ref().map_or(Verdict::Skipped, Outcome::verdict);
    }
    if let Some(mut outcome) = outcome {
        if result.verdict.is_failure() {
            outcome.detail.get_or_insert_default().command = Some(command.to_owned());
            result.message = format!("test {NEW_INPUT}: {}", outcome.check_result.sentence());
        }
        result.score = Some(result.max_score * outcome.check_result.credit);
        result.raw_score = result.score;
        let name = Arc::new(TestName { test: NEW_INPUT.to_owned(), group: None });
        result.cases = vec![case_result(plan.problem, name, outcome)];
    }
    result.groups.clear();
    result.expected = Expectation::accepted().overall();
    result.as_expected = result.verdict == Verdict::Accepted;
    result
}

/// Says why a program's failure may not be its own fault, so that it must get no verdict yet.
fn unfair_failure(session: &Session<'_>, plan: &RunPlan<'_>, judged: &Outcomes) -> Option<String> {
    let verdicts = || judged.by_test.iter().flatten().map(Outcome::verdict);
    let is_rejected = matches!(judged.built, Err(BuildError::Rejected(_)));
    if (is_rejected || verdicts().any(Verdict::is_failure))
        && let Some(file) = session.builder.undecoded_source(&plan.source, &plan.problem.build_env)
    {
        let file = file.display();
        return Some(format!("{file} is not UTF-8, which may be why it fails; {ENCODING_HINT}"));
    }
    let is_student =
        matches!(plan.source.origin, Origin::Bundle(_)) || plan.source.hand_in.is_some();
    let is_cpython = judged.built.as_ref().is_ok_and(|built| built.language == "python");
    let is_too_slow = is_student && is_cpython && verdicts().any(|own| own == Verdict::TimeLimit);
    (is_too_slow && plan.problem.was_timed_under("pypy")).then(|| {
        "it ran out of time under CPython, and the limit was inferred under PyPy; state a limit with -t".to_owned()
    })
}

/// The note for a program that was built under another standard than the first.
pub fn other_standard(built: &Result<Built, BuildError>) -> Option<Finding> {
    let UsedStandard { name, is_fallback } = built.as_ref().ok()?.standard.as_ref()?;
    let message = format!("does not build under the usual standard, and was built as {name}");
    let hint = "to allow only one standard, pass --std";
    is_fallback.then(|| Finding::note(Code::OtherStandard, message).hint(hint))
}

/// Replays the outcomes in test order, so that what counts as skipped does not depend on timing.
/// Returns whether each of the plan's tests that could change the score has been run.
fn mark_skipped(plan: &RunPlan<'_>, outcomes: &mut [Option<Outcome>]) -> bool {
    let mut skips = Skips::new(&plan.problem.scoring, plan.problem.tests.len(), plan.skips);
    let mut is_complete = true;
    for &test in &plan.tests {
        if skips.excuses(test) {
            let is_decided = plan.skips == SkipPolicy::Decided;
            let why = if is_decided {
                "it could no longer change the score"
            } else {
                "an earlier test failed"
            };
            outcomes[test] = Some(Outcome::without_run(Verdict::Skipped, why));
            is_complete &= is_decided;
        } else if let Some(outcome) = &outcomes[test] {
            skips.note(test, &outcome.check_result);
        } else {
            is_complete = false;
        }
    }
    is_complete
}

fn has_every_test(RunPlan { problem, tests, .. }: &RunPlan<'_>) -> bool {
    let lost_a_test =
        |finding: &Finding| finding.severity != Severity::Warning && finding.code.loses_a_test();
    tests.len() == problem.tests.len() && !problem.findings.iter().any(lost_a_test)
}

fn group_results(
    problem: &Problem,
    check_results: &[Option<&CheckResult>],
    tally: &Tally<'_>,
    has_score: bool,
) -> Vec<GroupResult> {
    let scoring = &problem.scoring;
    let named = scoring
        .groups
        .iter()
        .enumerate()
        .filter_map(|(index, group)| Some((index, group.name.clone()?)));
    let result = |(index, name)| {
        let tests = scoring.tests_of(index);
        GroupResult {
            name,
            verdict: Verdict::overall(tests.iter().map(|test| {
                check_results[*test].map_or(Verdict::Skipped, |check_result| check_result.verdict)
            })),
            score: has_score.then(|| exact::to_float(&tally.score_of(index))),
            max_score: exact::to_float(&scoring.max_score(index).max(tally.score_of(index))),
        }
    };
    named.map(result).collect()
}

fn case_results(
    plan: &RunPlan<'_>,
    mut outcomes: Vec<Option<Outcome>>,
    flags: &[String],
) -> Vec<CaseResult> {
    let problem = plan.problem;
    let mut failures = 0;
    let result = |&index: &usize| {
        let test = &problem.tests[index];
        let interrupted = || Outcome::without_run(Verdict::Skipped, "interrupted");
        let mut outcome = outcomes[index].take().unwrap_or_else(interrupted);
        if outcome.verdict().is_failure() {
            failures += 1;
            if failures <= plan.detailed_failures || test.is_shown() {
                let command = command_for("run", plan, &[&only(&test.name)[..], flags].concat());
                let detail = outcome.detail.get_or_insert_default();
                detail.command = Some(command);
                detail.input_path = input_path(plan, index);
            } else {
                outcome.detail = None;
            }
        }
        case_result(problem, problem.name_of_test(index), outcome)
    };
    plan.tests.iter().map(result).collect()
}

/// A submission's result has no path, since it must read the same on every machine.
fn input_path(RunPlan { problem, source, .. }: &RunPlan<'_>, test: usize) -> Option<String> {
    let is_own = !matches!(source.origin, Origin::Bundle(_));
    is_own.then(|| problem.shown(&problem.tests[test].input).display().to_string())
}

/// Returns the cases of a plan whose tests have no answers, and so are no part of any score.
pub fn unanswered(plan: &RunPlan<'_>, mut judged: Outcomes) -> Vec<CaseResult> {
    let case = |test: &usize| {
        let mut outcome = judged.by_test[*test].take()?;
        outcome.detail.get_or_insert_default().input_path = input_path(plan, *test);
        Some(case_result(plan.problem, plan.problem.name_of_test(*test), outcome))
    };
    plan.tests.iter().filter_map(case).collect()
}

fn case_result(problem: &Problem, name: Arc<TestName>, outcome: Outcome) -> CaseResult {
    let Outcome { check_result, usage, was_rerun, is_cached, detail, digest, .. } = outcome;
    let is_wrong_output =
        check_result.verdict == Verdict::WrongAnswer && problem.judging.task.has_one_output();
    let remarks = Remarks {
        message: check_result.message,
        hint: check_result.hint,
        output_digest: if is_wrong_output { digest } else { None },
        cause: check_result.cause.map(Box::new),
        detail,
    };
    CaseResult {
        name,
        verdict: check_result.verdict,
        usage: usage.map(|usage| Usage {
            cpu_ms: millis(usage.cpu),
            wall_ms: millis(usage.wall),
            memory_kib: usage.memory.as_kib(),
        }),
        credit: check_result.credit,
        cached: is_cached,
        rerun: was_rerun,
        remarks: remarks.if_any(),
    }
}

fn only(test: &str) -> Vec<String> {
    if test.starts_with('-') {
        vec![format!("--test={test}")]
    } else {
        vec!["--test".to_owned(), test.to_owned()]
    }
}

/// The command line that does `command` to this plan alone.
pub fn command_for(command: &str, plan: &RunPlan<'_>, flags: &[String]) -> String {
    let problem = plan.problem;
    let mut words =
        vec!["gradebench".to_owned(), command.to_owned(), problem.address().display().to_string()];
    words.extend(flags.iter().cloned());
    match &plan.source.origin {
        Origin::Command(command) => words.extend(
            ["--".to_owned()]
                .into_iter()
                .chain(command.iter().map(|word| word.display().to_string())),
        ),
        Origin::Builtin(_) | Origin::Bundle(_) => {
            words.extend(["-s".to_owned(), plan.source.name.clone()])
        }
        // A solution inside a zip has no path, but its name among the problem's solutions will do.
        Origin::Path(path) if problem.place.in_zip && path.starts_with(&problem.place.folder) => {
            words.extend(["-s".to_owned(), plan.source.name.clone()]);
        }
        Origin::Path(path) => words
            .extend(["-s".to_owned(), crate::files::paths::shorten(path).display().to_string()]),
    }
    let quoted = words.iter().map(|word| shlex::try_quote(word).unwrap_or_default());
    quoted.collect::<Vec<_>>().join(" ")
}
