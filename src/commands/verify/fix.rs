//! `verify --fix`: line ends, encoding and the last newline. No token changes, and no test that the
//! reference passes is changed into one that it fails.

use std::io;
use std::path::Path;
use std::sync::OnceLock;

use super::form::{LARGEST_FILE, is_exact};
use crate::engine::{OpenProblem, REFERENCE_LIMITS, Session, SolutionChoice};
use crate::files::paths::real;
use crate::judge::{Case, Data, Judge, JudgeError};
use crate::problem::{Problem, TestCase};
use crate::report::{Code, Finding, Verdict};
use crate::testset::writing;
use crate::text::encoding::decode;
use crate::text::line_ends::{is_text, without_windows_marks};
use crate::text::text_file::{is_utf16, read_bounded, to_utf8};
use crate::text::wording::reason;

/// Returns the files that were changed.
pub fn fix(
    session: &Session<'_>,
    problem: &OpenProblem,
    choice: &SolutionChoice,
    findings: &mut Vec<Finding>,
) -> Vec<String> {
    let built = OnceLock::new();
    let build_reference = || {
        let reference = choice.reference(session, problem).ok()?.ok()?;
        session.build_judge(problem, &reference.source, REFERENCE_LIMITS).ok()
    };
    let tests: Vec<&TestCase> = problem.tests.iter().filter(|test| test.is_selected).collect();
    // Tests may share a file, so all are tried before any file is written.
    let plan = |test: &&TestCase| {
        let [input, answer] = fixed_files(problem, test)?;
        if input.is_none() && answer.is_none() {
            return Ok(false);
        }
        match built.get_or_init(build_reference).as_ref().filter(|_| problem.can_judge(test)) {
            Some(reference) if breaks(reference, test, input, answer) => {
                let message =
                    "was not fixed, since the reference needs this test's bytes as they are";
                Err(problem.about(&test.input, Finding::note(Code::NotWritten, message)))
            }
            _ => Ok(true),
        }
    };
    let plans = session.each("trying the fixes", &tests, plan);
    if session.interrupt.is_raised() {
        return Vec::new();
    }
    let planned = || tests.iter().zip(&plans);
    let kept: Vec<_> = (planned().filter(|(_, plan)| plan.is_err()))
        .flat_map(|(test, _)| [&test.input, &test.answer].map(|path| real(path)))
        .collect();
    findings.extend(plans.iter().filter_map(|plan| plan.clone().err()));
    let mut fixed = Vec::new();
    for (test, _) in planned().filter(|(_, plan)| **plan == Ok(true)) {
        let contents = fixed_files(problem, test).unwrap_or_default();
        for (path, content) in [&test.input, &test.answer].into_iter().zip(contents) {
            let Some(content) = content.filter(|_| !kept.contains(&real(path))) else { continue };
            match writing::write(problem, path, content.as_slice(), true) {
                Ok(()) => fixed.push(problem.shown(path).display().to_string()),
                Err(error) => findings.push(not_fixed(problem, path, &error)),
            }
        }
    }
    fixed
}

fn not_fixed(problem: &Problem, path: &Path, error: &io::Error) -> Finding {
    problem
        .about(path, Finding::error(Code::NotWritten, format!("was not fixed: {}", reason(error))))
}

/// Returns the new content of the input and of the answer, where that differs from the old.
fn fixed_files(problem: &Problem, test: &TestCase) -> Result<[Option<Vec<u8>>; 2], Finding> {
    let fixed_file = |path: &Path, adds_newline: bool| {
        // A link's own file is fixed under its real name, if that is in the problem.
        if !path.exists() || path.is_symlink() || problem.generated.made(path) {
            return Ok(None);
        }
        let bytes =
            read_bounded(path, LARGEST_FILE).map_err(|error| not_fixed(problem, path, &error));
        bytes.map(|bytes| fixed_text(&bytes, adds_newline).filter(|fixed| *fixed != bytes))
    };
    Ok([fixed_file(&test.input, true)?, fixed_file(&test.answer, !is_exact(problem, test))?])
}

/// Returns `None` for a file that is not text.
fn fixed_text(bytes: &[u8], adds_newline: bool) -> Option<Vec<u8>> {
    let text = to_utf8(bytes.to_vec());
    if !is_text(&text) || (is_utf16(bytes) && decode(bytes, None).1) {
        return None;
    }
    let mut fixed = without_windows_marks(&text).into_owned();
    if adds_newline && fixed.last().is_some_and(|last| *last != b'\n') {
        fixed.push(b'\n');
    }
    Some(fixed)
}

/// Whether the reference passes the test as it is, and not with these contents.
fn breaks(
    reference: &Judge<'_>,
    test: &TestCase,
    input: Option<Vec<u8>>,
    answer: Option<Vec<u8>>,
) -> bool {
    let passes = |input: Option<Vec<u8>>, answer: Option<Vec<u8>>| -> Result<bool, JudgeError> {
        let mut case = Case::open(reference.problem, test)?;
        case.input = input.map_or(case.input, Data::from_bytes);
        case.answer = answer.map_or(case.answer, Data::from_bytes);
        Ok(reference.evaluate(&case)?.outcome.verdict() == Verdict::Accepted)
    };
    !passes(input, answer).unwrap_or(false) && passes(None, None).unwrap_or(true)
}
