//! The result of an author who has no program for a problem.

use super::doubts;
use crate::judge::Tally;
use crate::problem::Problem;
use crate::report::{AppliedLimits, Author, FileUse, ProgramResult, Verdict};
use crate::units::exact;

/// `ungraded` are the files that may be work.
pub fn result(
    author: &Author,
    problem: &Problem,
    ungraded: &[&FileUse],
    has_grade: bool,
) -> ProgramResult {
    let is_for_it = |file: &&FileUse| {
        (file.author.as_ref(), &file.author_id) == (Some(&author.name), &author.id)
            && file.problem.as_ref().is_none_or(|name| *name == problem.name)
    };
    let message = if ungraded.iter().any(is_for_it) {
        "what was handed in could not be graded"
    } else {
        "nothing was handed in"
    };
    let unplaced = ungraded.iter().copied().filter(|file| file.is_unplaced && is_for_it(file));
    ProgramResult {
        doubts: doubts::about_unplaced(unplaced).filter(|_| has_grade).into_iter().collect(),
        problem: problem.name.clone(),
        submission: None,
        language: None,
        standard: None,
        author: Some(author.name.clone()),
        author_id: author.id.clone(),
        expected: None,
        as_expected: true,
        verdict: Verdict::Missing,
        score: None,
        raw_score: None,
        adjustments: Vec::new(),
        max_score: exact::to_float(
            &Tally::new(&problem.scoring, &vec![None; problem.tests.len()]).max_score(),
        ),
        message: message.to_owned(),
        cause: None,
        limits: AppliedLimits {
            time_ms: problem.limits.time.as_millis() as u64,
            memory_kib: problem.limits.memory.as_kib(),
            time_from: problem.time_from,
        },
        groups: Vec::new(),
        cases: Vec::new(),
        handed_in: None,
        history: Vec::new(),
        machine: None,
    }
}
