//! Which tests catch which wrong solutions.

use crate::report::{Catcher, Catches, Caught, ProgramResult, Verdict};

/// `results` are those of one problem. `None` if no solution should fail.
pub fn among(results: &[&ProgramResult]) -> Option<Catches> {
    let wrong: Vec<&ProgramResult> = results
        .iter()
        .copied()
        .filter(|result| should_fail(result) && !result.cases.is_empty())
        .collect();
    let caught = |result: &&ProgramResult| Caught {
        submission: result.name().to_owned(),
        caught_by: result.cases.iter().filter(|case| catches(case.verdict)).count(),
    };
    let solutions: Vec<Caught> = wrong.iter().map(caught).collect();
    let verdicts = |test: usize| -> Vec<Verdict> {
        let cases = wrong.iter().map(|result| result.cases.get(test));
        cases.map(|case| case.map_or(Verdict::Skipped, |case| case.verdict)).collect()
    };
    let worth = |test: &Catcher| -> f64 {
        let caught = test.verdicts.iter().zip(&solutions).filter(|(verdict, _)| catches(**verdict));
        caught.map(|(_, solution)| 1.0 / solution.caught_by as f64).sum()
    };
    let mut tests: Vec<Catcher> = (wrong.first()?.cases.iter().enumerate())
        .map(|(index, case)| Catcher { test: case.test().clone(), verdicts: verdicts(index) })
        .filter(|test| worth(test) > 0.0)
        .collect();
    tests.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    Some(Catches { solutions, tests })
}

fn should_fail(result: &ProgramResult) -> bool {
    match &result.expected {
        Some(verdicts) => !verdicts.contains(&Verdict::Accepted),
        None => result.verdict.is_failure(),
    }
}

fn catches(verdict: Verdict) -> bool {
    verdict.is_failure() && verdict != Verdict::JudgeError
}
