//! The spec that a problem's inputs suggest.

use crate::problem::Problem;
use crate::report::{Code, Finding};
use crate::spec::{self, Inferred, Ranges};
use crate::text::text_file::{read_bounded, to_utf8};
use crate::text::wording::reason;
use crate::units::limits::ByteSize;

/// All the inputs are held in memory, with a number for each of their tokens.
const MOST_BYTES: ByteSize = ByteSize::mib(512);

pub struct InferredSpec {
    pub inferred: Inferred,
    /// How many inputs it came from.
    pub tests: usize,
    /// About the inputs that were left out, or that it refuses for their spacing.
    pub findings: Vec<Finding>,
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
        return Err(failed("there are no inputs to infer a spec from".to_owned()));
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
    Ok(InferredSpec { inferred, tests: read.len(), findings })
}
