//! `infer` and `validate`: a spec from the tests, and an input against a spec. Only the spec goes
//! to stdout, so that it can be redirected.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use super::arguments::{CommonArguments, General, InferArguments};
use super::invocation::Invocation;
use super::output::{self, Destination, unless_closed};
use super::{Error, FAILED};
use crate::engine::CommandError;
use crate::engine::inputs::read_spec;
use crate::files::temp_area::TempArea;
use crate::layout::SPEC_FILE;
use crate::problem::Problem;
use crate::report::{Code, Finding, Severity};
use crate::spec::{Culprit, Ranges};
use crate::testset::{inferred, writing};
use crate::text::wording::{count, reason};

/// The exit codes of a Kattis input validator.
const VALID: u8 = 42;
const INVALID: u8 = 43;

pub fn infer(general: &General, arguments: &InferArguments) -> Result<ExitCode, Error> {
    let InferArguments { paths, write, exact, tests, patterns } = arguments;
    let mut common = CommonArguments { tests: tests.clone(), ..CommonArguments::default() };
    common.settings.patterns = patterns.clone();
    let invocation =
        Invocation { gives_verdicts: false, ..Invocation::new(general, &common, paths) };
    let ranges = if *exact { Ranges::Observed } else { Ranges::Rounded };
    let (problems, specs, mut findings) = invocation.perform(
        &Destination::new(&common.report)?,
        &Arc::new(TempArea::new()),
        |session, loaded| {
            let set = session.open(loaded);
            let specs =
                set.problems.iter().map(|problem| inferred::tried(session, problem, ranges));
            let specs: Vec<_> = specs.collect();
            let problems: Vec<_> = set.problems.iter().map(|own| Problem::clone(own)).collect();
            Ok((problems, specs, set.findings))
        },
    )?;
    let mut done = 0;
    for (problem, found) in problems.iter().zip(specs) {
        let Ok(found) = found.map_err(|fault| findings.push(fault)) else { continue };
        findings.extend(found.findings);
        let whose = if problems.len() > 1 {
            format!(" of {}", output::style(general, &io::stdout()).plain(&problem.name))
        } else {
            String::new()
        };
        let head = format!(
            "# Inferred from {}{whose}; check it against the statement.",
            count(found.tests, "test")
        );
        let passed = found.passed.map(|(valid, drawn)| {
            format!("# The validators accept {valid} of {} made from it.\n", count(drawn, "input"))
        });
        let mut text = format!("{head}\n{}{}", passed.unwrap_or_default(), found.inferred.text);
        if *write {
            match save(problem, &problems, &text) {
                Ok(path) => text += &format!("# wrote {}\n", problem.shown(&path).display()),
                Err(fault) => findings.push(fault),
            }
        }
        let gap = if done > 0 { "\n" } else { "" };
        unless_closed(write!(io::stdout(), "{gap}{text}"))?;
        done += 1;
    }
    if done == 0 {
        return Err(CommandError::NothingToDo(findings).into());
    }
    output::show_findings(&findings, general);
    let has_failed = findings.iter().any(|finding| finding.severity == Severity::Error);
    Ok(ExitCode::from(if has_failed { FAILED } else { 0 }))
}

fn save(problem: &Problem, all: &[Problem], text: &str) -> Result<PathBuf, Finding> {
    let path = problem.place.folder.join(SPEC_FILE);
    let refuse = |why: String| problem.about(&path, Finding::error(Code::NotWritten, why));
    if problem.authoring.spec.is_some() {
        return Err(
            refuse("is there already, and was kept".to_owned()).hint("remove it to have this one")
        );
    } else if would_move_tests(problem, all) {
        let hint = "first move its tests, and no other problem's, into its tests/";
        return Err(
            refuse("would change which tests are found, and was not written".to_owned()).hint(hint)
        );
    }
    let written = writing::write(problem, &path, text.as_bytes(), false);
    written.map_err(|error| refuse(format!("was not written: {}", reason(&error))))?;
    Ok(path)
}

/// Whether an `input.spec` or a `problem.toml` in its folder would change which tests are found.
pub fn would_move_tests(problem: &Problem, all: &[Problem]) -> bool {
    let (folder, tests) = (&problem.place.folder, problem.place.folder.join("tests"));
    let is_inside =
        |other: &Problem| other.place.folder != *folder && other.place.folder.starts_with(folder);
    let is_unmarked = problem.layout == "plain";
    let would_hide_tests =
        tests.is_dir() && problem.tests.iter().any(|test| !test.input.starts_with(&tests));
    all.iter().any(is_inside) || (is_unmarked && would_hide_tests)
}

pub fn validate(path: &Path, conditions: &[String]) -> Result<ExitCode, Error> {
    let unusable = |fault: Finding| CommandError::NothingToDo(vec![fault.at(path)]);
    let mut spec = read_spec(path).map_err(unusable)?;
    for condition in conditions {
        let refused = |error| Error::Usage(format!("--where `{condition}`: {error}"));
        spec = spec.restricted(condition).map_err(refused)?;
    }
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    match spec.validate(&input) {
        Ok(_) => Ok(ExitCode::from(VALID)),
        Err(error) if error.culprit == Culprit::Input => {
            let _ = writeln!(io::stderr(), "{error}");
            Ok(ExitCode::from(INVALID))
        }
        Err(error) => {
            let fault = Finding::error(
                Code::InvalidSpec,
                format!("column {}: {}", error.column, error.message),
            );
            Err(unusable(fault.on_line(Some(error.line as u64))).into())
        }
    }
}
