//! The spec that a problem's inputs suggest.

use super::manifest::DEFAULT_SEED;
use crate::engine::Session;
use crate::engine::inputs::Inputs;
use crate::problem::Problem;
use crate::report::{Code, Finding, Severity};
use crate::spec::{self, Inferred, Ranges, Spec};
use crate::text::text_file::{read_bounded, to_utf8};
use crate::text::wording::reason;
use crate::units::limits::ByteSize;

/// All the inputs are held in memory, with a number for each of their tokens.
const MOST_BYTES: ByteSize = ByteSize::mib(512);
/// So many inputs are shown to the validators.
const TRIALS: u64 = 60;

pub struct InferredSpec {
    pub inferred: Inferred,
    /// How many inputs it came from.
    pub tests: usize,
    /// About the inputs that were left out, or that it refuses for their spacing.
    pub findings: Vec<Finding>,
    /// How many of the inputs that were made from it the validators accept, and of how many.
    pub passed: Option<(usize, usize)>,
}

/// Infers a spec, and tries it against the problem's validators. Rounded ranges give way to those of
/// the tests, if the validators accept more of what those make.
pub fn tried(
    session: &Session<'_>,
    problem: &Problem,
    ranges: Ranges,
) -> Result<InferredSpec, Finding> {
    let mut found = infer(problem, ranges)?;
    let mut without_spec = problem.clone();
    (without_spec.authoring.spec, without_spec.authoring.groups) = (None, Vec::new());
    let inputs = Inputs::new(session, &without_spec, false);
    found.findings.extend(inputs.not_run.iter().cloned());
    let unbuilt = |fault: &Finding| Finding { severity: Severity::Warning, ..fault.clone() };
    found.findings.extend(inputs.faults.iter().map(unbuilt));
    if !inputs.has_validators() {
        return Ok(found);
    }
    let rules = without_spec.rules_for_new_test().input;
    let try_out = |spec: &Spec| {
        let plans = spec.default_plans().len() as u64;
        let objection = |number: &u64| {
            let input = match number.checked_sub(plans) {
                None => spec.draw_default(DEFAULT_SEED, &[*number]).ok()?.input,
                Some(later) => spec.corner(DEFAULT_SEED, 4 * later + 1).ok()?,
            };
            Some(inputs.validate(&input, &rules).findings.into_iter().next())
        };
        let numbers: Vec<u64> = (0..TRIALS).collect();
        let outcomes: Vec<_> =
            session.each("trying the spec", &numbers, objection).into_iter().flatten().collect();
        let valid = outcomes.iter().filter(|objection| objection.is_none()).count();
        ((valid, outcomes.len()), outcomes.into_iter().flatten().next())
    };
    let (mut passed, mut objection) = try_out(&found.inferred.spec);
    if objection.is_some()
        && ranges == Ranges::Rounded
        && let Ok(exact) = infer(problem, Ranges::Observed)
        && let (more, other) = try_out(&exact.inferred.spec)
        && more.0 > passed.0
    {
        (found.inferred, passed, objection) = (exact.inferred, more, other);
    }
    found.findings.extend(objection.map(|objection| {
        let message =
            format!("the spec allows inputs that a validator rejects: {}", objection.message);
        let finding = Finding::warning(Code::InvalidInput, message).in_problem(&problem.name);
        finding.hint("say that rule in the spec, if it can be said; such inputs never become tests")
    }));
    Ok(InferredSpec { passed: Some(passed), ..found })
}

pub fn infer(problem: &Problem, ranges: Ranges) -> Result<InferredSpec, Finding> {
    let failed =
        |message: String| Finding::error(Code::NotChecked, message).in_problem(&problem.name);
    let chosen = || problem.tests.iter().filter(|test| test.is_selected && test.same_as.is_none());
    let bytes: u64 = chosen().filter_map(|test| Some(test.input.metadata().ok()?.len())).sum();
    if bytes > MOST_BYTES.0 {
        let message = format!("no spec was inferred, as the inputs come to more than {MOST_BYTES}");
        return Err(failed(message).hint("choose some with `gradebench infer --test GLOB`"));
    }
    let (mut read, mut findings) = (Vec::new(), Vec::new());
    for test in chosen() {
        match read_bounded(&test.input, MOST_BYTES) {
            Ok(bytes) => read.push((test, to_utf8(bytes))),
            Err(error) => {
                let message = format!("was left out, as it cannot be read: {}", reason(&error));
                findings.push(
                    problem.about(&test.input, Finding::warning(Code::UnreadableFile, message)),
                );
            }
        }
    }
    if read.is_empty() {
        let hint = "for inputs with other names, pass --input-pattern and --answer-pattern";
        return Err(failed("there are no inputs to infer a spec from".to_owned()).hint(hint));
    }
    let inputs: Vec<&[u8]> = read.iter().map(|(_, bytes)| bytes.as_slice()).collect();
    let at = |input: usize, line: usize, finding: Finding| {
        problem.about(&read[input].0.input, finding.on_line(Some(line as u64)))
    };
    let inferred = spec::infer(&inputs, ranges).map_err(|misfit| {
        let finding = Finding::error(Code::InvalidInput, format!("no spec fits: {misfit}"));
        at(
            misfit.input,
            misfit.line,
            finding.hint("fix the test if it is broken, or write input.spec by hand"),
        )
    })?;
    findings.extend(inferred.untidy.iter().map(|(input, fault)| {
        let message = format!("fits the spec but for its spacing: {}", fault.message);
        at(*input, fault.line, Finding::warning(Code::Whitespace, message))
    }));
    Ok(InferredSpec { inferred, tests: read.len(), findings, passed: None })
}
