//! Testing the testers: the checker must reject nonsense, and the cases that a package keeps
//! for its validators must come out as they are filed.

use std::fs::File;

use super::form::LARGEST_FILE;
use super::not_checked;
use crate::engine::inputs::Inputs;
use crate::engine::{OpenProblem, Session};
use crate::judge::{Case, Data};
use crate::problem::{Check, Probe, ProbeKind, Problem, TaskKind, TestCase};
use crate::program::BuildError;
use crate::report::Verdict;
use crate::report::{Code, Finding};
use crate::text::text_file::read_bounded;

const TESTS_PROBED: usize = 3;
const NONSENSE: [(&str, &[u8]); 3] = [
    ("an empty output", b""),
    ("an output of random letters", b"qzx jvk wpf\n"),
    ("an output of binary junk", b"\x01\xfe\x7f~\x02\xfd\n"),
];
const LARGEST_ANSWER_PROBED: u64 = 1 << 20;
/// What takes the place of each token on an answer's last line; `None` is its first token.
const FILLINGS: [(&str, Option<&str>); 4] = [
    ("its first token", None),
    ("0", Some("0")),
    ("-1", Some("-1")),
    ("a huge number", Some("999999999999999999")),
];

pub fn audit(session: &Session<'_>, problem: &OpenProblem, inputs: &Inputs<'_>) -> Vec<Finding> {
    let can_check = match problem.tools(&session.builder) {
        Ok(_) => problem.judging.task.has_one_output() && !problem.is_unjudgeable,
        Err(BuildError::Interrupted) => false,
        Err(error) => {
            return vec![
                Finding::error(Code::ToolFailed, error.to_string()).in_problem(&problem.name),
            ];
        }
    };
    let probe = |probe: &Probe| match probe.kind {
        ProbeKind::InvalidInput => invalid_input(problem, inputs, probe),
        _ if can_check => filed_output(session, problem, probe),
        _ => None,
    };
    let mut findings: Vec<Finding> = session
        .each("testing the validators", &problem.authoring.probes, probe)
        .into_iter()
        .flatten()
        .collect();
    if let (true, Check::Programs(checkers)) = (can_check, &problem.judging.check) {
        let place = checkers[0].path().unwrap_or(&problem.place.folder);
        let mut faults = nonsense(session, problem);
        if !faults.iter().any(Finding::is_error) {
            faults.extend(look_alikes(session, problem));
        }
        findings.extend(faults.into_iter().map(|finding| problem.about(place, finding)));
    }
    let untried = match &problem.judging.task {
        TaskKind::Batch | TaskKind::OutputOnly | TaskKind::TwoSteps => return findings,
        TaskKind::Communication(_) => "the manager was not tried on nonsense",
        TaskKind::Interactive { .. } | TaskKind::MultiPass { interactor: Some(_), .. } => {
            "the interactor was not tried on nonsense"
        }
        TaskKind::MultiPass { interactor: None, .. } => {
            "a multi-pass checker is not tried on nonsense"
        }
    };
    let note = not_checked(problem, untried);
    findings.push(note.hint("file a solution that prints some under wrong_answer"));
    findings
}

fn invalid_input(problem: &Problem, inputs: &Inputs<'_>, probe: &Probe) -> Option<Finding> {
    let input = read_bounded(&probe.input, LARGEST_FILE).ok()?;
    // Validators are shown every input with LF line ends, so a case about those proves nothing.
    let is_about_form = crate::text::line_ends::without_windows_marks(&input) != input.as_slice();
    if !inputs.can_validate()
        || is_about_form
        || !inputs.validate(&input, &probe.input_rules).findings.is_empty()
    {
        return None;
    }
    let finding = if inputs.not_run.is_empty() {
        Finding::error(
            Code::LenientValidator,
            "is filed as invalid, but every validator accepts it",
        )
        .hint("tighten one, or remove the case")
    } else {
        Finding::note(
            Code::NotChecked,
            "is filed as invalid, and only a validator that was not run could reject it",
        )
    };
    Some(problem.about(&probe.input, finding))
}

fn filed_output(session: &Session<'_>, problem: &OpenProblem, probe: &Probe) -> Option<Finding> {
    let [answer, output] = ["ans", "out"].map(|extension| probe.input.with_extension(extension));
    let rules = problem.rules_for_new_test().run;
    let test = TestCase::new(String::new(), probe.input.clone(), answer, true, rules);
    let check = || {
        session.check(
            problem,
            &Case::open(problem, &test)?,
            &File::open(&output).and_then(Data::new)?,
        )
    };
    let finding = match (check(), probe.kind) {
        (Err(error), _) => Finding::error(Code::ToolFailed, error.to_string()),
        (Ok(check_result), _) if check_result.verdict == Verdict::JudgeError => {
            Finding::error(Code::ToolFailed, check_result.message)
        }
        (Ok(check_result), ProbeKind::InvalidOutput) if check_result.is_taken() => {
            Finding::error(Code::LenientChecker, "is filed as invalid, but is accepted")
                .hint("tighten the checker, or remove the case")
        }
        (Ok(check_result), ProbeKind::ValidOutput) if !check_result.is_taken() => Finding::error(
            Code::StrictChecker,
            format!("is filed as valid, but is rejected: {}", check_result.message),
        ),
        _ => return None,
    };
    Some(problem.about(&output, finding))
}

/// One finding for each kind of nonsense that the checker accepts, or cannot cope with.
fn nonsense(session: &Session<'_>, problem: &OpenProblem) -> Vec<Finding> {
    let tests = problem.tests.iter().filter(|test| test.is_selected && test.has_answer);
    let opened = tests.filter_map(|test| Some((test, Case::open(problem, test).ok()?)));
    let tried: Vec<(&TestCase, Case)> = opened
        .filter(|(_, case)| !case.answer.head.trim_ascii().is_empty())
        .take(TESTS_PROBED)
        .collect();
    let feed = |(what, bytes): &(&str, &[u8])| {
        let output = Data::from_bytes(bytes.to_vec());
        let check = |(test, case): &(&TestCase, Case)| {
            Some((test.name.clone(), session.check(problem, case, &output).ok()?))
        };
        let check_results: Vec<_> = tried.iter().filter_map(check).collect();
        if let Some((test, _)) = check_results
            .iter()
            .find(|(_, check_result)| check_result.is_taken() && check_result.credit > 0.0)
        {
            return Some(
                Finding::error(Code::LenientChecker, format!("accepts {what} on test {test}"))
                    .hint("make it check what it reads"),
            );
        }
        let (test, check_result) = check_results
            .iter()
            .find(|(_, check_result)| check_result.verdict == Verdict::JudgeError)?;
        Some(Finding::warning(
            Code::ToolFailed,
            format!("gives JE rather than WA for {what} on test {test}: {}", check_result.message),
        ))
    };
    session.each("testing the checker", &NONSENSE, feed).into_iter().flatten().collect()
}

/// A warning if outputs with the answer's shape and other values pass on every test tried. It is
/// no error, since they may be right.
fn look_alikes(session: &Session<'_>, problem: &OpenProblem) -> Option<Finding> {
    let size = |test: &TestCase| test.answer.metadata().map_or(0, |about| about.len());
    let mut tests: Vec<_> =
        problem.tests.iter().filter(|test| test.is_selected && test.has_answer).collect();
    tests.retain(|test| size(test) <= LARGEST_ANSWER_PROBED);
    // A long answer is the least likely to be right by chance.
    tests.sort_by_cached_key(|test| std::cmp::Reverse(size(test)));
    let first_to_pass = |(what, filling): &(&'static str, Option<&str>)| {
        let probe = |test: &&TestCase| {
            let case = Case::open(problem, test).ok()?;
            let output = refilled(&String::from_utf8(case.answer.to_vec().ok()?).ok()?, *filling)?;
            let result = session.check(problem, &case, &Data::from_bytes(output.into())).ok()?;
            Some((test.name.clone(), result.verdict == Verdict::Accepted && result.credit >= 1.0))
        };
        let tried: Vec<_> = tests.iter().filter_map(probe).take(TESTS_PROBED).collect();
        let (first, _) = tried.first()?;
        tried.iter().all(|(_, passes)| *passes).then(|| (*what, first.clone()))
    };
    let passed = session.each("testing the checker", &FILLINGS, first_to_pass);
    let (fillings, tests): (Vec<_>, Vec<_>) = passed.into_iter().flatten().unzip();
    let message = format!(
        "accepts the answer of test {} with every token of its last line changed to {}",
        tests.first()?,
        fillings.join(", or to ")
    );
    let hint = "make it check the values; if such an output is right, `allow` this finding";
    Some(Finding::warning(Code::LenientChecker, message).hint(hint))
}

/// `None` if that changes nothing.
fn refilled(answer: &str, filling: Option<&str>) -> Option<String> {
    let answer = answer.trim_end();
    let (head, last) = answer.split_at(answer.rfind('\n').map_or(0, |end| end + 1));
    let tokens: Vec<&str> = last.split_whitespace().collect();
    let filled = vec![filling.or(tokens.first().copied())?; tokens.len()];
    (filled != tokens).then(|| format!("{head}{}\n", filled.join(" ")))
}
