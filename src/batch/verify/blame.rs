//! Deciding whether an answer file or a solution is wrong, when the two disagree.
//!
//! Every solution is judged again, with an accepted solution's output in the file's place.
//! If independent accepted solutions then agree, the file is blamed and those verdicts count.
//! Either way, a test whose answer is in doubt catches no wrong solution by that answer alone.

use std::collections::{BTreeMap, BTreeSet};

use super::solutions::Panel;
use crate::batch::grid::{self, Entry, Row};
use crate::judge::{Data, Judge, JudgeError, Jury, Outcome, SkipPolicy, TestFiles};
use crate::report::Verdict;
use crate::report::{Code, Finding};
use crate::text::wording::few;

pub fn settle(panel: &Panel<'_>, rows: &mut [Row]) -> Vec<Finding> {
    let stand_ins = stand_ins(panel, rows);
    if stand_ins.is_empty() {
        return Vec::new();
    }
    let again = |entry: &Entry<'_>| {
        entry.tests.iter().copied().filter(|test| stand_ins.contains_key(test)).collect()
    };
    let entries: Vec<Entry<'_>> = panel
        .entries
        .iter()
        .map(|entry| Entry { tests: again(entry), skips: SkipPolicy::Never, ..entry.clone() })
        .collect();
    let work = |judge: &Judge<'_>, _, index: usize, wants_detail| -> Result<Outcome, JudgeError> {
        let test = &judge.problem.tests[index];
        let files = TestFiles {
            answer: Data::from_bytes(stand_ins[&index].clone()),
            ..TestFiles::open(judge.problem, test)?
        };
        let solved = judge.solve(&files, &test.rules)?;
        let ruling = judge.rule(&files, &test.rules, &solved)?;
        Ok(judge.outcome(&files, solved, ruling, wants_detail))
    };
    let second = grid::run(panel.context, &entries, "weighing doubted answers", false, &work);
    stand_ins.keys().filter_map(|test| decide(panel, *test, rows, &second)).collect()
}

fn rejects(row: &Row, test: usize) -> bool {
    row.outcomes[test].as_ref().is_some_and(|outcome| {
        matches!(outcome.ruling.verdict, Verdict::WrongAnswer | Verdict::Presentation)
    })
}

fn passes(row: &Row, test: usize) -> bool {
    row.outcomes[test].as_ref().is_some_and(|outcome| outcome.ruling.verdict == Verdict::Accepted)
}

/// The accepted solutions for which `holds`. Copies of one program count once.
fn witnesses(panel: &Panel<'_>, holds: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut seen = BTreeSet::new();
    let mut is_new = |entry: &Entry<'_>| {
        let source = entry.recipe.path().and_then(|path| std::fs::read(path).ok());
        seen.insert(source.unwrap_or_else(|| entry.recipe.name.clone().into_bytes()))
    };
    let accepted = (0..panel.entries.len())
        .filter(|index| panel.entries[*index].expectation.is_accepted() && holds(*index));
    accepted.filter(|index| is_new(&panel.entries[*index])).collect()
}

/// For each test on which more accepted solutions fail than pass, the first one's output.
fn stand_ins(panel: &Panel<'_>, rows: &[Row]) -> BTreeMap<usize, Vec<u8>> {
    let Panel { context, problem, .. } = *panel;
    let doubted = |test: usize| {
        let against = witnesses(panel, |entry| rejects(&rows[entry], test));
        (!against.is_empty()
            && against.len() > witnesses(panel, |entry| passes(&rows[entry], test)).len())
        .then(|| (test, against[0]))
    };
    let doubted: Vec<(usize, usize)> = (0..problem.tests.len())
        .filter(|_| !problem.judging.is_dialogue())
        .filter_map(doubted)
        .collect();
    let Some(jury) = doubted.first().and_then(|_| Jury::build(problem, &context.builder).ok())
    else {
        return BTreeMap::new();
    };
    let solve = |&(index, entry): &(usize, usize)| {
        let (test, judge) = (
            &problem.tests[index],
            context.judge(problem, &panel.entries[entry].recipe, &jury).ok()?,
        );
        Some((
            index,
            judge.answer(&TestFiles::open(problem, test).ok()?, &test.rules).ok()?.to_vec().ok()?,
        ))
    };
    context.each("solving doubted tests", &doubted, solve).into_iter().flatten().collect()
}

fn decide(panel: &Panel<'_>, test: usize, rows: &mut [Row], second: &[Row]) -> Option<Finding> {
    let against =
        witnesses(panel, |entry| rejects(&rows[entry], test) && passes(&second[entry], test));
    let backing = witnesses(panel, |entry| passes(&rows[entry], test)).len();
    let difference = rows[*against.first()?].outcomes[test].as_ref()?.ruling.message.clone();
    let names = few(against.iter().map(|entry| &panel.entries[*entry].recipe.name));
    let is_blamed = against.len() >= 2 && against.len() > backing;
    if !is_blamed && backing > 0 {
        return None;
    }
    for ((entry, row), again) in panel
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
    Some(panel.problem.about(
        &panel.problem.tests[test].answer,
        Finding::error(Code::WrongAnswerFile, message).on_line(line),
    ))
}
