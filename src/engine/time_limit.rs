//! Finding the time limit of a problem that states none, from the times of its solutions.
//! What was measured is cached, so the limit stays put until a solution or an input changes.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Session;
use super::matrix::{self, Outcomes, RunPlan};
use crate::cache::{Key, Kind};
use crate::judge::SkipPolicy;
use crate::problem::{Expectation, Inference, Problem};
use crate::report::Verdict;
use crate::units::limits::{LimitSource, show_duration};

/// The limit under which solutions are timed. One that passes it does not count.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Serialize, Deserialize)]
struct Slowest {
    time: Duration,
    solution: String,
    test: String,
}

pub fn infer(session: &Session<'_>, problems: Vec<&mut Problem>) {
    let cache = &session.builder.cache;
    let mut pending = Vec::new();
    for problem in problems {
        let Some(mut inference) = problem.inference.take() else { continue };
        let key = key(session, problem, &mut inference);
        match cache.load::<Slowest>(Kind::TimeLimit, &key) {
            Some(entry) => apply(problem, &inference, Some(entry.record)),
            None if inference.solutions.is_empty() => apply(problem, &inference, None),
            None => pending.push((problem, inference, key)),
        }
    }
    if pending.is_empty() {
        return;
    }

    let patient = |problem: &Problem| {
        let mut copy = problem.clone();
        copy.limits.time = PATIENCE;
        copy
    };
    let copies: Vec<Problem> = pending.iter().map(|(problem, ..)| patient(problem)).collect();
    let entries: Vec<RunPlan<'_>> = copies
        .iter()
        .zip(&pending)
        .flat_map(|(copy, (_, inference, _))| entries(copy, inference))
        .collect();
    let rows = matrix::run(
        session,
        &entries,
        "timing the jury's solutions",
        false,
        &|judge, _, test, _| judge.judge(&judge.problem.tests[test], false),
    );

    for (copy, (problem, inference, key)) in copies.iter().zip(pending) {
        let own = entries.iter().zip(&rows).filter(|(entry, _)| std::ptr::eq(entry.problem, copy));
        let slowest = own
            .filter_map(|(entry, row)| slowest_of(entry, row))
            .max_by_key(|slowest| slowest.time);
        if let Some(slowest) = slowest.as_ref().filter(|_| !session.interrupt.is_raised()) {
            let _ = cache.save(Kind::TimeLimit, &key, slowest, |_| Ok(()));
        }
        apply(problem, &inference, slowest);
    }
}

/// For a command that only needs the reference to finish, a limit yet to be inferred is no limit.
pub fn relax(problems: &mut [Problem]) {
    for problem in problems.iter_mut().filter(|problem| problem.inference.is_some()) {
        (problem.limits.time, problem.inference) = (PATIENCE.max(problem.limits.time), None);
    }
}

/// Also drops the solutions that cannot be built on this machine.
fn key(session: &Session<'_>, problem: &Problem, inference: &mut Inference) -> Key {
    let mut key = Key::new().with_debug(&problem.limits.memory);
    inference.solutions.retain(|(source, tests)| {
        let fingerprint = session.builder.fingerprint(source, &problem.build_env);
        key = key.clone().with_debug(&(&fingerprint, tests.as_ref().map(|glob| &glob.text)));
        fingerprint.is_some()
    });
    let inputs = problem.tests.iter().filter(|test| {
        test.same_as.is_none() && problem.can_judge(test) && !inference.solutions.is_empty()
    });
    inputs.fold(key, |key, test| key.clone().with(&test.name).with_file(&test.input).unwrap_or(key))
}

fn entries<'a>(problem: &'a Problem, inference: &Inference) -> Vec<RunPlan<'a>> {
    let entry = |(source, glob): &(_, Option<crate::problem::TestGlob>)| {
        let counts = |test: &crate::problem::TestCase| {
            problem.can_judge(test) && glob.as_ref().is_none_or(|glob| glob.matches(&test.name))
        };
        let tests = (0..problem.tests.len()).filter(|test| counts(&problem.tests[*test])).collect();
        RunPlan {
            problem,
            source: Clone::clone(source),
            expectation: Expectation::default(),
            tests,
            skips: SkipPolicy::AfterTimeLimit,
        }
    };
    inference.solutions.iter().map(entry).collect()
}

/// A solution that times out, or fails on every test, says nothing about the time that is needed.
fn slowest_of(entry: &RunPlan<'_>, row: &Outcomes) -> Option<Slowest> {
    let (_, allowed) = row.built.as_ref().ok()?;
    let outcomes =
        || entry.tests.iter().filter_map(|test| Some((*test, row.outcomes[*test].as_ref()?)));
    if outcomes().any(|(_, outcome)| outcome.check_result.verdict == Verdict::TimeLimit)
        || !outcomes().any(|(_, outcome)| outcome.check_result.is_taken())
    {
        return None;
    }
    let (test, time) = outcomes()
        .filter_map(|(test, outcome)| Some((test, outcome.usage?.cpu)))
        .max_by_key(|(_, time)| *time)?;
    let time = time.div_f64(allowed.time.div_duration_f64(PATIENCE));
    Some(Slowest {
        time,
        solution: entry.source.name.clone(),
        test: entry.problem.tests[test].name.clone(),
    })
}

fn apply(problem: &mut Problem, inference: &Inference, slowest: Option<Slowest>) {
    let Some(Slowest { time, solution, test }) = slowest else {
        let limit = show_duration(problem.limits.time);
        problem.time_note = Some(format!(
            "the time limit is the default, {limit}: none is stated, and there is no accepted solution to time"
        ));
        return;
    };
    let steps =
        time.mul_f64(inference.multiplier).div_duration_f64(inference.resolution).ceil().max(1.0);
    (problem.limits.time, problem.time_from) =
        (inference.resolution * steps as u32, LimitSource::Inferred);
    problem.time_note = Some(format!(
        "the time limit is inferred: {} × {} ({solution} on {test}), rounded up to {}",
        inference.multiplier,
        show_duration(time),
        show_duration(problem.limits.time),
    ));
}
