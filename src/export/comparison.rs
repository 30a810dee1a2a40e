//! A built-in comparison as flags of the package format's default validator, or as a small checker
//! where those cannot say it.

use std::path::PathBuf;

use super::draft::Draft;
use super::programs::ExportedProgram;
use crate::compare::{Comparison, Spacing, Tolerance};
use crate::problem::{Check, TestCase};
use crate::report::{Code, Finding};

/// The test's own comparison, or the one that takes the place of its standard checker.
pub fn of(draft: &mut Draft<'_>, test: &TestCase) -> Comparison {
    let judging = &draft.problem.judging;
    let Check::Standard(checker) = &judging.check else {
        return test.rules.comparison.unwrap_or(judging.comparison);
    };
    let tokens = Comparison::default();
    let within = |absolute, relative| Comparison {
        tolerance: Some(Tolerance { absolute, relative, exact_edge: false }),
        ..tokens
    };
    let name = checker.name();
    let message = format!(
        "the standard checker {name} becomes a plain comparison, which does not check how numbers are spelled or how the answer is formed"
    );
    draft.report(Finding::note(Code::UnsupportedSetting, message));
    match name {
        "wcmp" | "ncmp" | "icmp" | "hcmp" | "caseicmp" | "casencmp" | "casewcmp" => tokens,
        "yesno" | "nyesno" => Comparison { ignore_case: true, ..tokens },
        "lcmp" => Comparison { spacing: Spacing::Breaks, ..tokens },
        "fcmp" => Comparison { spacing: Spacing::WholeLines, ..tokens },
        "rcmp4" => within(1e-4, 1e-4),
        "rcmp6" | "dcmp" => within(1e-6, 1e-6),
        "rcmp9" => within(1e-9, 1e-9),
        "rcmp" | "acmp" => within(1.5e-6, 0.0),
        "rncmp" => within(1.5e-5, 0.0),
        other => {
            draft.refuse(
                format_args!("the standard checker {other}"),
                "set `checker` to its source",
            );
            tokens
        }
    }
}

/// The comparison of all tests, which must be the same.
pub fn of_all(draft: &mut Draft<'_>, tests: &[&TestCase]) -> Comparison {
    let all: Vec<Comparison> = tests.iter().map(|test| of(draft, test)).collect();
    if all.iter().any(|other| *other != all[0]) {
        draft.refuse("a comparison that differs between tests", "choose one with --compare");
    }
    all.first().copied().unwrap_or_default()
}

/// The default validator's flags for a comparison, if it can make it.
pub fn flags(comparison: Comparison) -> Option<Vec<String>> {
    let Comparison { spacing, tolerance, ignore_case } = comparison;
    let mut flags = String::from(if ignore_case { "" } else { "case_sensitive" });
    match spacing {
        Spacing::Tokens => {}
        Spacing::Exact | Spacing::Strict => flags += " space_change_sensitive",
        _ => return None,
    }
    flags += &match tolerance {
        None => String::new(),
        Some(Tolerance { absolute, relative, .. }) if absolute == relative => {
            format!(" float_tolerance {absolute:e}")
        }
        Some(Tolerance { absolute, relative, .. }) => {
            format!(" float_absolute_tolerance {absolute:e} float_relative_tolerance {relative:e}")
        }
    };
    Some(flags.split_whitespace().map(str::to_owned).collect())
}

/// A checker in the Kattis protocol that makes the comparison.
pub fn checker(comparison: Comparison) -> ExportedProgram {
    let Comparison { spacing, tolerance, ignore_case } = comparison;
    let spacing = match spacing {
        Spacing::Tokens => "Tokens",
        Spacing::Breaks | Spacing::PresentedBreaks => "Breaks",
        Spacing::Lines => "Lines",
        Spacing::HydroLines => "HydroLines",
        Spacing::WholeLines => "WholeLines",
        Spacing::Exact | Spacing::Strict => "Exact",
        Spacing::Ending => "Ending",
    };
    let (absolute, relative) = tolerance.map_or((-1.0, -1.0), |own| (own.absolute, own.relative));
    let settings = format!("{{{spacing}, {ignore_case}, {absolute:e}, {relative:e}}}");
    let text = include_str!("scripts/compare.cc").replace("{/* settings */}", &settings);
    let entry = PathBuf::from("compare.cc");
    ExportedProgram {
        stem: "compare".to_owned(),
        language: Some("cpp".to_owned()),
        files: [(entry.clone(), text.into())].into(),
        units: vec![entry.clone()],
        entry,
    }
}
