//! What can be told from the files without solving anything: their form, their validity,
//! duplicates, bounds that no test reaches, and generated tests that are stale.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::form::{self, LARGEST_FILE};
use crate::cache::Key;
use crate::engine::Session;
use crate::engine::inputs::Inputs;
use crate::judge::{Case, Data};
use crate::problem::{Check, Problem, TestCase};
use crate::report::{Code, Finding, Severity};
use crate::spec::Reached;
use crate::testset::manifest::{Manifest, digest_of, files_of};
use crate::testset::plans;
use crate::text::line_ends::without_windows_marks;
use crate::text::text_file::{is_utf16, read_bounded};
use crate::text::wording::reason;

#[derive(Default)]
struct Examined {
    is_readable: bool,
    /// A hash of the input, whatever its line ends.
    sameness: Option<String>,
    reached: Vec<(PathBuf, Reached)>,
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
    let mut reached: BTreeMap<PathBuf, Reached> = BTreeMap::new();
    let mut with_input: HashMap<String, Vec<usize>> = HashMap::new();
    for (test, examined) in session.each("reading the tests", &selected, |test| {
        (*test, examine(problem, &problem.tests[*test], inputs))
    }) {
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
        for (path, reached) in &reached {
            let gaps = inputs.specs[path].unreached(reached).into_iter();
            findings.extend(gaps.map(|gap| {
                problem.about(
                    path,
                    Finding::warning(Code::BoundNotReached, gap.message)
                        .on_line(Some(gap.line as u64)),
                )
            }));
        }
    }
    readable
}

fn examine(problem: &Problem, test: &TestCase, inputs: &Inputs<'_>) -> Examined {
    let mut examined = Examined::default();
    // A link shares its file's form, but its group may have other bounds.
    let mut read = |path: &Path, blanks_matter: bool, may_be_empty: bool| match read_bounded(
        path,
        LARGEST_FILE,
    ) {
        Ok(bytes) => {
            let mut faults = form::faults(&bytes, blanks_matter);
            faults.extend((bytes.trim_ascii().is_empty() && !may_be_empty).then(|| {
                Finding::warning(Code::EmptyFile, "is empty; fill it in, unless it is meant to be")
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
                Finding::error(Code::UnreadableFile, format!("cannot be read: {}", reason(&error))),
            ));
            None
        }
    };
    let is_compared = !matches!(problem.judging.check, Check::Programs(_))
        && problem.judging.task.interactor().is_none();
    let input = read(&test.input, true, false);
    let answer = if test.has_answer {
        read(&test.answer, form::is_exact(problem, test), !is_compared)
    } else {
        Some(Vec::new())
    };
    let Some(input) = input else { return examined };

    examined.is_readable = answer.is_some();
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
        let message = format!(
            "differs from {answer}, though its input is the same as {input}; one of the two answers is wrong"
        );
        return Some(
            problem.about(&test.answer, Finding::error(Code::ConflictingAnswers, message)),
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
        Finding::warning(Code::DuplicateInput, format!("{same}; remove one, or make them differ"))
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
        _ if problem.judging.task.interactor().is_some() => return None,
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

/// Generated tests that `generate` would change, and plans that it has not carried out.
pub fn stale_tests(session: &Session<'_>, problem: &Problem, inputs: &Inputs<'_>) -> Vec<Finding> {
    let is_generated = !problem.authoring.plans.is_empty() || Manifest::path(problem).exists();
    if !is_generated
        || !inputs.faults.is_empty()
        || problem.tests.iter().any(|test| !test.is_selected)
    {
        return Vec::new();
    }
    let (manifest, makers) = match Manifest::read(problem)
        .and_then(|manifest| Ok((manifest, plans::makers(session, problem, inputs)?)))
    {
        Ok(both) => both,
        Err(fault) => return vec![fault],
    };
    let stale = |name: &str, how: &str| {
        problem.about(&files_of(problem, name)[0], Finding::warning(Code::StaleGenerated, how))
    };
    let orphans = manifest.tests.keys().filter(|name| plans::is_stale(name, &makers, &manifest));
    let mut findings: Vec<Finding> = orphans
        .map(|name| stale(name, "no longer belongs to a plan; run `gradebench generate`"))
        .collect();

    let mut targets = plans::targets(problem, &makers, &manifest, None, None);
    // The default plans promise nothing; only what was made from them can be stale.
    targets.retain(|target| {
        !problem.authoring.plans.is_empty() || manifest.tests.contains_key(&target.name)
    });
    let check = |target: &plans::Target<'_>| {
        let on_disk = digest_of(&files_of(problem, &target.name)[0]);
        let planned = match target.input(session, problem) {
            Ok(input) => Data::from_bytes(input).digest().ok(),
            Err(fault) => return Some(fault.in_problem(&problem.name)),
        };
        let how = match manifest.tests.get(&target.name) {
            _ if on_disk == planned => return None,
            _ if on_disk.is_none() => "is planned but missing; run `gradebench generate`",
            Some(record) if Some(&record.input) == on_disk.as_ref() => {
                "is not what its plan now gives; run `gradebench generate`"
            }
            _ => {
                "has a generated test's name, but was written or edited by hand; move it out of the plan's folder"
            }
        };
        Some(stale(&target.name, how))
    };
    findings
        .extend(session.each("checking generated tests", &targets, check).into_iter().flatten());
    findings.dedup();
    findings
}
