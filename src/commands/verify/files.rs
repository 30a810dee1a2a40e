//! What can be told from the files without solving anything: their form, their validity,
//! duplicates, bounds that no test reaches, and tests that no group holds.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::form::{self, LARGEST_FILE};
use crate::cache::Key;
use crate::engine::Session;
use crate::engine::inputs::{Inputs, SpecName};
use crate::judge::{Case, Data};
use crate::problem::{Check, Problem, TestCase};
use crate::report::{Code, Finding, Severity};
use crate::spec::Reached;
use crate::testset::manifest::{Manifest, files_of};
use crate::testset::saving::ungrouped;
use crate::text::line_ends::without_windows_marks;
use crate::text::text_file::{is_utf16, read_bounded};
use crate::text::wording::{clipped, reason};

/// With fewer tests, answers that are nearly all the same say little.
const FEWEST_FOR_A_REMARK: usize = 10;
const LONGEST_COMMON_ANSWER: usize = 200;

#[derive(Default)]
struct Examined {
    is_readable: bool,
    /// A hash of the input, whatever its line ends.
    sameness: Option<String>,
    /// The answer, if it is short.
    answer: Option<Vec<u8>>,
    reached: Vec<(SpecName, Reached)>,
    findings: Vec<Finding>,
}

/// Returns, by test, whether a program can be run on it.
pub fn audit(
    session: &Session<'_>,
    problem: &Problem,
    inputs: &Inputs<'_>,
    findings: &mut Vec<Finding>,
) -> Vec<bool> {
    let selected: Vec<usize> =
        (0..problem.tests.len()).filter(|test| problem.tests[*test].is_selected).collect();
    let mut readable = vec![false; problem.tests.len()];
    let mut reached: BTreeMap<SpecName, Reached> = BTreeMap::new();
    let mut with_input: HashMap<String, Vec<usize>> = HashMap::new();
    let mut with_answer: BTreeMap<Vec<u8>, usize> = BTreeMap::new();
    let generated = Manifest::read(problem).map(|manifest| manifest.tests).unwrap_or_default();
    let generated: HashSet<_> = generated.keys().flat_map(|name| files_of(problem, name)).collect();
    for (test, examined) in session.each("reading the tests", &selected, |index| {
        let test = &problem.tests[*index];
        (*index, examine(problem, test, inputs, generated.contains(&test.input)))
    }) {
        if let Some(answer) = examined.answer {
            *with_answer.entry(answer).or_default() += 1;
        }
        readable[test] = examined.is_readable;
        findings.extend(examined.findings);
        examined
            .reached
            .into_iter()
            .for_each(|(spec, own)| reached.entry(spec).or_default().merge(&own));
        if let Some(earlier) =
            examined.sameness.map(|sameness| with_input.entry(sameness).or_default())
        {
            findings.extend(repetition(problem, test, earlier));
            earlier.push(test);
        }
    }
    if selected.len() == problem.tests.len() && !session.interrupt.is_raised() {
        findings.extend(reached.iter().flat_map(|(spec, reached)| inputs.unreached(spec, reached)));
        findings.extend(common_answer(problem, with_answer));
    }
    let is_ungrouped = |test: &&TestCase| {
        test.is_selected && !test.is_sample && test.input_rules.groups.is_empty()
    };
    if !problem.authoring.groups.is_empty() {
        let loose = problem.tests.iter().filter(is_ungrouped);
        findings.extend(loose.map(|test| problem.about(&test.input, ungrouped())));
    }
    readable
}

/// A remark if a program that always prints the same would pass nine tests in ten.
fn common_answer(problem: &Problem, counts: BTreeMap<Vec<u8>, usize>) -> Option<Finding> {
    let (answer, same) = counts.into_iter().max_by_key(|(_, same)| *same)?;
    let (tests, answer) = (problem.tests.len(), clipped(&answer, 40));
    let message = format!("{same} of the {tests} tests have the answer `{answer}`");
    let finding = Finding::note(Code::RepeatedAnswer, message).hint("add tests with other answers");
    (tests >= FEWEST_FOR_A_REMARK && 10 * same >= 9 * tests)
        .then(|| finding.in_problem(&problem.name))
}

fn examine(
    problem: &Problem,
    test: &TestCase,
    inputs: &Inputs<'_>,
    is_generated: bool,
) -> Examined {
    let mut examined = Examined::default();
    // A link shares its file's form, but its group may have other bounds.
    let mut read =
        |path: &Path, blanks_matter: bool, has_spec: bool, may_be_empty: bool| match read_bounded(
            path,
            LARGEST_FILE,
        ) {
            Ok(bytes) => {
                let mut faults = form::faults(&bytes, blanks_matter, has_spec);
                faults.extend((bytes.trim_ascii().is_empty() && !may_be_empty).then(|| {
                    Finding::warning(Code::EmptyFile, "is empty")
                        .hint("fill it in, unless it is meant to be")
                }));
                examined.findings.extend(
                    faults
                        .into_iter()
                        .filter(|_| test.same_as.is_none() && !problem.generated.made(path))
                        .map(|fault| problem.about(path, fault)),
                );
                Some(bytes).filter(|bytes| !is_utf16(bytes))
            }
            Err(error) => {
                examined.findings.push(problem.about(
                    path,
                    Finding::error(
                        Code::UnreadableFile,
                        format!("cannot be read: {}", reason(&error)),
                    ),
                ));
                None
            }
        };
    let is_compared = !matches!(problem.judging.check, Check::Programs(_))
        && problem.judging.task.checks_output();
    let input = read(&test.input, true, inputs.spec().is_some(), inputs.spec().is_some());
    let answer = if test.has_answer {
        read(&test.answer, form::is_exact(problem, test), false, !is_compared || is_generated)
    } else {
        Some(Vec::new())
    };
    let Some(input) = input else { return examined };

    examined.is_readable = answer.is_some();
    if let Some(answer) = answer.filter(|_| test.has_answer && is_compared) {
        let is_short = answer.len() <= LONGEST_COMMON_ANSWER;
        examined.answer = is_short.then(|| without_windows_marks(&answer).trim_ascii().to_vec());
    }
    examined.sameness = Some(
        Key::new()
            .with(without_windows_marks(&input).trim_ascii_end())
            .with_data(&(&test.rules.program_arguments, &test.rules.files))
            .hex(),
    );
    let validation = inputs.validate(&input, &test.input_rules);
    // The jury's own validator says what its format allows.
    if inputs.has_validators() && validation.findings.is_empty() {
        let stray = examined.findings.iter_mut().filter(|finding| finding.code == Code::Whitespace);
        let input_path = problem.relative(&test.input).display().to_string();
        stray
            .filter(|finding| finding.path.as_ref() == Some(&input_path))
            .for_each(|finding| finding.severity = Severity::Note);
    }
    examined.findings.extend(
        validation.findings.into_iter().map(|fault| {
            if fault.path.is_some() { fault } else { problem.about(&test.input, fault) }
        }),
    );
    examined.reached = validation.reached;
    examined
}

/// What is wrong with `test` having the same input as the `earlier` ones.
fn repetition(problem: &Problem, index: usize, earlier: &[usize]) -> Option<Finding> {
    let (test, first) = (&problem.tests[index], &problem.tests[*earlier.first()?]);
    if answers_conflict(problem, first, test) == Some(true) {
        let (input, answer) =
            (problem.relative(&first.input).display(), problem.relative(&first.answer).display());
        let message = format!("differs from {answer}, though its input is the same as {input}");
        return Some(
            problem.about(
                &test.answer,
                Finding::error(Code::ConflictingAnswers, message)
                    .hint("one of the two answers is wrong"),
            ),
        );
    }
    let scoring = &problem.scoring;
    let groups_of = |test: usize| {
        (0..scoring.groups.len()).filter(move |group| {
            scoring.groups[*group].members.contains(&crate::problem::Member::Test(test))
        })
    };
    let is_on_purpose = |other: usize| {
        let in_other_groups = scoring.is_stated && !groups_of(index).eq(groups_of(other));
        in_other_groups
            || (test.same_as.is_some()
                && test.input.parent() != problem.tests[other].input.parent())
    };
    let twin = &problem.tests[earlier.iter().copied().find(|other| !is_on_purpose(*other))?];
    let same = format!("is the same as {}", problem.relative(&twin.input).display());
    let finding = if twin.is_sample == test.is_sample {
        Finding::warning(Code::DuplicateInput, same).hint("remove one, or make them differ")
    } else {
        // Many contests repeat their samples among the secret tests.
        Finding::note(Code::DuplicateInput, format!("{same}, which everybody has seen"))
    };
    Some(problem.about(&test.input, finding))
}

/// With a checker there may be many right answers, so only built-in comparison can tell.
fn answers_conflict(problem: &Problem, first: &TestCase, second: &TestCase) -> Option<bool> {
    let answer = |test: &TestCase| {
        Case::open(problem, test).ok().filter(|_| test.has_answer).map(|files| files.answer)
    };
    let (one, other): (Data, Data) = (answer(first)?, answer(second)?);
    let other = Data::from_bytes(without_windows_marks(&other.to_vec().ok()?).into_owned());
    let mismatch = match problem.judging.check {
        _ if !problem.judging.task.checks_output() => return None,
        Check::Compare => {
            second.rules.comparison.unwrap_or(problem.judging.comparison).compare(&one, &other)
        }
        Check::Standard(checker) => checker.compare(&one, &other),
        Check::Programs(_) => return None,
    };
    Some(
        mismatch
            .ok()?
            .is_some_and(|mismatch| mismatch.verdict == crate::report::Verdict::WrongAnswer),
    )
}
