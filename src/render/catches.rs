//! Which tests catch which wrong solutions.

use crate::report::ProgramResult;
use crate::report::Verdict;

pub struct Catches<'a> {
    /// Each solution that should fail, and how many tests catch it.
    pub solutions: Vec<(&'a ProgramResult, usize)>,
    /// Each test that catches any, with its verdict on every one of them.
    /// The tests that the set could least do without come first.
    pub tests: Vec<(&'a str, Vec<Verdict>)>,
}

impl<'a> Catches<'a> {
    pub fn among(results: &[&'a ProgramResult]) -> Option<Self> {
        let solutions: Vec<(&ProgramResult, usize)> = results
            .iter()
            .filter(|result| should_fail(result) && !result.cases.is_empty())
            .map(|result| {
                (*result, result.cases.iter().filter(|case| catches(case.verdict)).count())
            })
            .collect();
        let verdicts = |test: usize| -> Vec<Verdict> {
            let cases = solutions.iter().map(|(result, _)| result.cases.get(test));
            cases.map(|case| case.map_or(Verdict::Skipped, |case| case.verdict)).collect()
        };
        let worth = |verdicts: &[Verdict]| -> f64 {
            let caught = verdicts.iter().zip(&solutions).filter(|(verdict, _)| catches(**verdict));
            caught.map(|(_, (_, catchers))| 1.0 / *catchers as f64).sum()
        };
        let mut tests: Vec<(&str, Vec<Verdict>)> = (solutions.first()?.0.cases.iter().enumerate())
            .map(|(index, case)| (case.test.as_str(), verdicts(index)))
            .filter(|(_, verdicts)| worth(verdicts) > 0.0)
            .collect();
        tests.sort_by(|a, b| worth(&b.1).total_cmp(&worth(&a.1)));
        Some(Self { solutions, tests })
    }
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
