//! Deciding whether an answer file or a solution is wrong, when the two disagree.
//!
//! Every solution is judged again, with an accepted solution's output in the file's place.
//! If independent accepted solutions then agree, the file is blamed and those verdicts count.
//! Either way, a test whose answer is in doubt catches no wrong solution by that answer alone.

use std::collections::{BTreeMap, BTreeSet};

use super::solutions::JurySolutions;
use crate::engine::matrix::{self, Outcomes, RunPlan};
use crate::judge::{Data, Judge, JudgeError, JudgeTools, Outcome, SkipPolicy, TestFiles};
use crate::report::Verdict;
use crate::report::{Code, Finding};
use crate::text::wording::few;

pub fn settle(solutions: &JurySolutions<'_>, rows: &mut [Outcomes]) -> Vec<Finding> {
    let stand_ins = stand_ins(solutions, rows);
    if stand_ins.is_empty() {
        return Vec::new();
    }
    let again = |entry: &RunPlan<'_>| {
        entry.tests.iter().copied().filter(|test| stand_ins.contains_key(test)).collect()
    };
    let entries: Vec<RunPlan<'_>> = solutions
        .entries
        .iter()
        .map(|entry| RunPlan { tests: again(entry), skips: SkipPolicy::Never, ..entry.clone() })
        .collect();
    let work = |judge: &Judge<'_>, _, index: usize, wants_detail| -> Result<Outcome, JudgeError> {
        let test = &judge.problem.tests[index];
        let files = TestFiles {
            answer: Data::from_bytes(stand_ins[&index].clone()),
            ..TestFiles::open(judge.problem, test)?
        };
        let solved = judge.solve(&files, &test.rules)?;
        let check_result = judge.rule(&files, &test.rules, &solved)?;
        Ok(judge.outcome(&files, solved, check_result, wants_detail))
    };
    let second = matrix::run(solutions.session, &entries, "weighing doubted answers", false, &work);
    stand_ins.keys().filter_map(|test| decide(solutions, *test, rows, &second)).collect()
}

fn rejects(row: &Outcomes, test: usize) -> bool {
    row.outcomes[test].as_ref().is_some_and(|outcome| {
        matches!(outcome.check_result.verdict, Verdict::WrongAnswer | Verdict::Presentation)
    })
}

fn passes(row: &Outcomes, test: usize) -> bool {
    row.outcomes[test]
        .as_ref()
        .is_some_and(|outcome| outcome.check_result.verdict == Verdict::Accepted)
}

/// The accepted solutions for which `holds`. Copies of one program count once.
fn agreeing(solutions: &JurySolutions<'_>, holds: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut seen = BTreeSet::new();
    let mut is_new = |entry: &RunPlan<'_>| {
        let source = entry.source.path().and_then(|path| std::fs::read(path).ok());
        seen.insert(source.unwrap_or_else(|| entry.source.name.clone().into_bytes()))
    };
    let accepted = (0..solutions.entries.len())
        .filter(|index| solutions.entries[*index].expectation.is_accepted() && holds(*index));
    accepted.filter(|index| is_new(&solutions.entries[*index])).collect()
}

/// For each test on which more accepted solutions fail than pass, the first one's output.
fn stand_ins(solutions: &JurySolutions<'_>, rows: &[Outcomes]) -> BTreeMap<usize, Vec<u8>> {
    let JurySolutions { session, problem, .. } = *solutions;
    let doubted = |test: usize| {
        let against = agreeing(solutions, |entry| rejects(&rows[entry], test));
        (!against.is_empty()
            && against.len() > agreeing(solutions, |entry| passes(&rows[entry], test)).len())
        .then(|| (test, against[0]))
    };
    let doubted: Vec<(usize, usize)> = (0..problem.tests.len())
        .filter(|_| !problem.judging.is_dialogue())
        .filter_map(doubted)
        .collect();
    let Some(jury) =
        doubted.first().and_then(|_| JudgeTools::build(problem, &session.builder).ok())
    else {
        return BTreeMap::new();
    };
    let solve = |&(index, entry): &(usize, usize)| {
        let (test, judge) = (
            &problem.tests[index],
            session.judge(problem, &solutions.entries[entry].source, &jury).ok()?,
        );
        Some((
            index,
            judge.answer(&TestFiles::open(problem, test).ok()?, &test.rules).ok()?.to_vec().ok()?,
        ))
    };
    session.each("solving doubted tests", &doubted, solve).into_iter().flatten().collect()
}

fn decide(
    solutions: &JurySolutions<'_>,
    test: usize,
    rows: &mut [Outcomes],
    second: &[Outcomes],
) -> Option<Finding> {
    let against =
        agreeing(solutions, |entry| rejects(&rows[entry], test) && passes(&second[entry], test));
    let backing = agreeing(solutions, |entry| passes(&rows[entry], test)).len();
    let difference = rows[*against.first()?].outcomes[test].as_ref()?.check_result.message.clone();
    let names = few(against.iter().map(|entry| &solutions.entries[*entry].source.name));
    let is_blamed = against.len() >= 2 && against.len() > backing;
    if !is_blamed && backing > 0 {
        return None;
    }
    for ((entry, row), again) in solutions
        .entries
        .iter()
        .zip(rows)
        .zip(second)
        .filter(|(_, again)| again.outcomes[test].is_some())
    {
        if is_blamed || (!entry.expectation.is_accepted() && passes(again, test)) {
            row.outcomes[test].clone_from(&again.outcomes[test]);
        }
    }
    let message = if is_blamed {
        format!(
            "is wrong: {names} agree against it ({difference}); `gradebench answers --force` rewrites it"
        )
    } else {
        format!(
            "is not what {names} prints ({difference}); one of the two is wrong, and another accepted solution would tell which"
        )
    };
    let line = difference
        .strip_prefix("line ")
        .and_then(|rest| rest.split([',', ':']).next()?.parse().ok());
    Some(solutions.problem.about(
        &solutions.problem.tests[test].answer,
        Finding::error(Code::WrongAnswerFile, message).on_line(line),
    ))
}
