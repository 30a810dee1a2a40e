//! Tests whose answer may be wrong: everybody fails them, or most fail them in the same way. A wrong
//! answer file is passed by those who share its mistake, and failed alike by the rest.

use std::collections::HashMap;

use crate::report::{CaseResult, ProgramResult, SuspectTest, Verdict};

const FEWEST_ALIKE: usize = 4;

/// `results` are those of one problem. The tests come in their own order.
pub fn among(results: &[&ProgramResult]) -> Vec<SuspectTest> {
    let (mut tests, mut places) = (Vec::<Vec<&CaseResult>>::new(), HashMap::new());
    for case in results.iter().flat_map(|result| &result.cases) {
        let place = *places.entry(case.test()).or_insert(tests.len());
        tests.resize_with(tests.len().max(place + 1), Vec::new);
        if !matches!(case.verdict, Verdict::Skipped | Verdict::JudgeError) {
            tests[place].push(case);
        }
    }
    // An attempt that does not count may still show that the test can be passed.
    let others = results.iter().flat_map(|result| &result.history);
    let others = others.filter_map(|attempt| attempt.result.as_deref()).flat_map(|it| &it.cases);
    for case in others.filter(|case| case.verdict == Verdict::Accepted) {
        places.get(case.test()).into_iter().for_each(|place| tests[*place].push(case));
    }
    tests.iter().filter_map(|cases| suspect(cases)).collect()
}

fn suspect(cases: &[&CaseResult]) -> Option<SuspectTest> {
    let mut ways: HashMap<&str, (usize, &str)> = HashMap::new();
    for (case, output) in
        cases.iter().filter_map(|case| Some((case, case.remarks().output_digest.as_ref()?)))
    {
        ways.entry(output).or_insert((0, &case.remarks().message)).0 += 1;
    }
    let (alike, how) = ways.into_values().max().unwrap_or_default();
    let judged = cases.len();
    let passed = cases.iter().filter(|case| case.verdict == Verdict::Accepted).count();
    // One program that fails is no evidence against the test.
    let is_suspect =
        (passed == 0 && judged > 1) || (alike >= FEWEST_ALIKE && 4 * alike >= 3 * judged);
    is_suspect.then(|| SuspectTest {
        test: cases[0].test().clone(),
        judged,
        passed,
        alike,
        how: how.to_owned(),
    })
}
