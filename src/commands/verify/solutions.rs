//! Running the jury's solutions, through the cache of results, and what their verdicts say
//! about the set.

use super::files::Contents;
use super::{blame, not_checked, timing};
use crate::cache::Key;
use crate::commands::RunOptions;
use crate::commands::run::default_solution;
use crate::engine::matrix::{self, Outcomes, RunPlan};
use crate::engine::result_cache::ResultCache;
use crate::engine::{CommandError, Session, results};
use crate::judge::{Judge, JudgeError, Outcome, SkipPolicy, TestFiles};
use crate::problem::{JurySolution, Problem, ScorePromise};
use crate::report::Verdict;
use crate::report::{Code, Finding, ProgramResult};

pub struct Judged {
    pub results: Vec<ProgramResult>,
    /// For each problem, the lines about its time limit.
    pub timings: Vec<Vec<String>>,
}

/// One problem's entries, with the reference first if it has one.
pub struct JurySolutions<'a> {
    pub session: &'a Session<'a>,
    pub problem: &'a Problem,
    pub contents: &'a Contents,
    pub entries: &'a [RunPlan<'a>],
}

pub fn audit(
    session: &Session<'_>,
    problems: &[Problem],
    contents: &[Contents],
    options: &RunOptions,
    findings: &mut Vec<Finding>,
) -> Result<Judged, CommandError> {
    let mut entries = Vec::new();
    let mut contents_of_entry = Vec::new();
    for (problem, contents) in problems.iter().zip(contents) {
        let tests: Vec<usize> =
            problem.judged_tests().into_iter().filter(|test| contents[*test].is_some()).collect();
        for JurySolution { source, expectation } in
            jury_solutions(session, problem, options)?.into_iter().filter(|_| !tests.is_empty())
        {
            // A partial solution is there for its score, and may time out on most tests.
            let is_partial =
                expectation.score == Some(ScorePromise::Partial) && !expectation.needs_every_test();
            let skips = if is_partial && tests.len() == problem.tests.len() {
                SkipPolicy::Decided
            } else {
                SkipPolicy::Never
            };
            entries.push(RunPlan { problem, source, expectation, tests: tests.clone(), skips });
            contents_of_entry.push(contents);
        }
    }
    let mut rows = remembered(session, &entries, &contents_of_entry, "running", "first");

    let (mut timings, mut start) = (Vec::new(), 0);
    for (problem, contents) in problems.iter().zip(contents) {
        let own = start
            ..start
                + entries[start..]
                    .iter()
                    .take_while(|entry| std::ptr::eq(entry.problem, problem))
                    .count();
        start = own.end;
        let (solutions, rows) = (
            JurySolutions { session, problem, contents, entries: &entries[own.clone()] },
            &mut rows[own],
        );
        findings.extend(gaps(&solutions));
        findings.extend(blame::settle(&solutions, rows));
        findings.extend(nondeterminism(&solutions, rows));
        timings.push(timing::audit(&solutions, rows, findings));
    }
    let results = results::of_rows(
        session,
        &entries,
        rows,
        &RunOptions { all: true, ..options.clone() },
        findings,
    );
    findings.extend(
        results
            .iter()
            .filter_map(|result| failed_accepted(result, &entries, findings))
            .collect::<Vec<_>>(),
    );
    Ok(Judged { results, timings })
}

fn jury_solutions(
    session: &Session<'_>,
    problem: &Problem,
    options: &RunOptions,
) -> Result<Vec<JurySolution>, CommandError> {
    if problem.is_unjudgeable {
        return Ok(Vec::new());
    }
    let typed = options
        .reference
        .iter()
        .chain(&options.solutions)
        .map(|text| options.typed_solution(problem, text));
    let mut chosen: Vec<JurySolution> = typed.collect::<Result<_, _>>()?;
    if let Some(source) = &options.command {
        session.admit(source, problem)?;
        chosen.push(JurySolution {
            source: source.clone(),
            expectation: crate::problem::Expectation::accepted(),
        });
    }
    if options.reference.is_none() {
        chosen.splice(..0, default_solution(session, problem).ok());
    }
    let mut distinct: Vec<JurySolution> = Vec::new();
    for solution in chosen.into_iter().chain(problem.solutions.iter().cloned()) {
        if !distinct.iter().any(|known| known.source.origin == solution.source.origin) {
            distinct.push(solution);
        }
    }
    Ok(distinct)
}

/// Judges through the cache. A result stands for as long as the program, the test, the limits
/// and the judging are the same; `round` tells apart runs that must not share one.
pub fn remembered(
    session: &Session<'_>,
    entries: &[RunPlan<'_>],
    contents: &[&Contents],
    doing: &'static str,
    round: &str,
) -> Vec<Outcomes> {
    let memos: Vec<ResultCache<'_, Outcome>> = entries
        .iter()
        .map(|entry| {
            ResultCache::open(
                &session.builder.cache,
                program_key(session, entry).map(|key| key.with(round)),
            )
        })
        .collect();
    let work = |judge: &Judge<'_>,
                entry: usize,
                index: usize,
                wants_detail: bool|
     -> Result<Outcome, JudgeError> {
        let test = &judge.problem.tests[index];
        let key = Key::new().with_debug(&(&contents[entry][index], &test.rules));
        // Extra files are not part of the key.
        if let Some(known) = memos[entry].get(&key).filter(|_| test.rules.files.is_none()) {
            return Ok(Outcome { is_cached: true, ..known });
        }
        let files = TestFiles::open(judge.problem, test)?;
        let solved = judge.solve(&files, &test.rules)?;
        let (digest, check_result) =
            (solved.output.digest()?, judge.rule(&files, &test.rules, &solved)?);
        let outcome = Outcome {
            digest: Some(digest),
            ..judge.outcome(&files, solved, check_result, wants_detail)
        };
        if outcome.check_result.verdict != Verdict::JudgeError && !session.interrupt.is_raised() {
            memos[entry].put(&key, &outcome);
        }
        Ok(outcome)
    };
    matrix::run(session, entries, doing, false, &work)
}

fn program_key(
    session: &Session<'_>,
    RunPlan { problem, source, .. }: &RunPlan<'_>,
) -> Option<Key> {
    let settings = (problem.limits, problem.judging_settings());
    let programs = (
        session.builder.fingerprint(source, &problem.build_env)?,
        crate::judge::JudgeTools::fingerprints(problem, &session.builder)?,
    );
    // What a program may read besides its input can change without our knowing.
    problem
        .build_env
        .readable
        .is_empty()
        .then(|| Key::for_verdict().with_debug(&(settings, programs)))
}

/// What the set lacks the solutions to check.
fn gaps(solutions: &JurySolutions<'_>) -> Vec<Finding> {
    let problem = solutions.problem;
    let accepted = solutions.entries.iter().filter(|entry| entry.expectation.is_accepted()).count();
    let wrong =
        solutions.entries.iter().filter(|entry| !entry.expectation.is_empty()).count() - accepted;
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
    } else if accepted == 1 && problem.judging.task.interactor().is_none() {
        notes.push(not_checked(
            problem,
            "only one solution vouches for the answers; a second accepted one would cross-check it",
        ));
    }
    if wrong == 0 {
        notes.push(not_checked(problem, "the tests' strength was not checked; file wrong solutions under wrong_answer/ and time_limit_exceeded/"));
    }
    notes
}

fn nondeterminism(solutions: &JurySolutions<'_>, rows: &[Outcomes]) -> Option<Finding> {
    let (entry, first) = solutions
        .entries
        .first()
        .zip(rows.first())
        .filter(|(entry, _)| entry.expectation.is_accepted())?;
    let output = |row: &Outcomes, test: usize| {
        let outcome = row.outcomes[test].as_ref()?;
        outcome.digest.clone().filter(|_| {
            outcome.check_result.is_taken()
                || matches!(
                    outcome.check_result.verdict,
                    Verdict::WrongAnswer | Verdict::Presentation
                )
        })
    };
    let tests: Vec<usize> = entry
        .tests
        .iter()
        .copied()
        .filter(|test| {
            output(first, *test).is_some() && solutions.problem.judging.task.interactor().is_none()
        })
        .collect();
    let again = [RunPlan { tests: tests.clone(), ..entry.clone() }];
    let second = remembered(
        solutions.session,
        &again,
        &[solutions.contents],
        "running the reference again",
        "second",
    )
    .pop()?;
    let test = tests.into_iter().find(|test| {
        second.outcomes[*test].is_some()
            && output(&second, *test).is_some_and(|digest| Some(digest) != output(first, *test))
    })?;
    let message = format!(
        "printed something else when run again on test {}; seed its randomness, and look for uninitialised values",
        solutions.problem.tests[test].name
    );
    // Where a checker takes many answers, a randomised reference is common.
    let is_accepted = |row: &Outcomes| {
        row.outcomes
            .iter()
            .flatten()
            .all(|outcome| outcome.check_result.verdict == Verdict::Accepted)
    };
    let is_harmless = !solutions.problem.judging.checkers().is_empty()
        && is_accepted(first)
        && is_accepted(&second);
    let finding = if is_harmless { Finding::note } else { Finding::warning };
    Some(solutions.problem.about(
        entry.source.path().unwrap_or(entry.source.name.as_ref()),
        finding(Code::Nondeterministic, message),
    ))
}

/// A finding for an accepted solution that fails, unless a doubted answer file explains it.
fn failed_accepted(
    result: &ProgramResult,
    entries: &[RunPlan<'_>],
    findings: &[Finding],
) -> Option<Finding> {
    let entry = entries
        .iter()
        .find(|entry| entry.problem.name == result.problem && entry.source.name == result.name())?;
    let problem = entry.problem;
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
        || result.cases.iter().any(|case| case.verdict.is_failure() && !is_doubted(&case.test));
    let is_missed = !result.as_expected
        && entry.expectation.is_accepted()
        && result.verdict.is_failure()
        && result.verdict != Verdict::JudgeError;
    let message = format!(
        "expected AC, got {} ({})",
        result.verdict,
        result.message.lines().next().unwrap_or_default()
    );
    (is_missed && is_unexplained).then(|| {
        problem.about(
            entry.source.path().unwrap_or(entry.source.name.as_ref()),
            Finding::error(Code::UnexpectedVerdict, message),
        )
    })
}
