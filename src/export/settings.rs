//! Holds each setting of a problem to what a format can express. The structs are taken apart in
//! full, so a new setting does not compile until it has a place here. A `_` is one that the
//! formats write themselves, or that does not bear on judging.

use std::time::Duration;

use super::draft::Format::{Domjudge, Hydro, Kattis, Problemtools, Student};
use super::draft::{Draft, Format};
use crate::config::{BuildMethod, BuildOptions, Protocol};
use crate::problem::{Authoring, Judging, Problem, TaskKind, TestCase, TestRules};
use crate::program::BuildEnv;
use crate::units::limits::Limits;

/// Whether the problem uses a setting, what it is, and the formats that have it.
type Use = (bool, &'static str, &'static [Format]);

pub fn check(draft: &mut Draft<'_>) {
    let format = draft.options.format;
    let lacking = |uses: Vec<Use>| {
        let uses = uses.into_iter();
        uses.filter(|(is_used, _, formats)| *is_used && !formats.contains(&format))
            .map(|used| used.1)
    };
    let (needed, optional) = uses(draft.problem);
    for what in lacking(needed) {
        draft.refuse(what, "verdicts would change, so take it out of the problem first");
    }
    // A kit is meant to lack most of a problem.
    let mut left_out: Vec<&str> = lacking(optional).collect();
    left_out.dedup();
    if format != Student && !left_out.is_empty() {
        draft.warn(format!(
            "left out, since the format has no place for it: {}",
            left_out.join("; ")
        ));
    }
}

fn formats_for(task: &TaskKind) -> &'static [Format] {
    match task {
        TaskKind::Batch | TaskKind::Interactive { .. } => {
            &[Kattis, Problemtools, Domjudge, Hydro, Student]
        }
        TaskKind::MultiPass { .. } => &[Kattis, Problemtools, Domjudge],
        TaskKind::OutputOnly | TaskKind::Communication(_) | TaskKind::TwoSteps => &[],
    }
}

/// The settings that decide verdicts, and those that do not.
#[rustfmt::skip]
fn uses(problem: &Problem) -> (Vec<Use>, Vec<Use>) {
    let Problem {
        // The contest that takes the problem decides which attempt counts.
        counted: _,
        name: _, title: _, aliases: _, layout, place: _, own_folder: _, tests, generated: _, limits,
        time_from: _, is_memory_stated: _, inference: _, time_note: _, source_name, files, parts,
        judging, scoring: _, solutions: _, reference: _, reference_is_stated: _, build_env,
        languages, forbid, authoring, findings: _, is_unjudgeable: _,
    } = problem;
    let Judging {
        check: _, comparison: _, task, grader: group_grader, protocol, checker_limits, withholds_stdin: _, extract,
        input_file, output_file, ignores_exit_code, counts_stderr: _, bars_writing,
    } = judging;
    let BuildEnv {
        include_dirs, readable, overlays, constants: _, unwritten: _, grader, decoding: _, options, takes_outputs: _,
    } = build_env;
    let BuildOptions { standards, preferred: _, defines, flags, method, sanitize } = options;
    let Authoring {
        spec, validators: _, validator_scripts, plans, probes, seeded, test_list: _, home: _,
        answer_extension: _, name_patterns: _, folder_rules: _, groups: _, has_default_tests: _, allowed: _,
    } = authoring;

    let mut needed: Vec<Use> = vec![
        (input_file.is_some() || output_file.is_some(), "named input and output files", &[Hydro, Student]),
        (!files.is_empty(), "`files` in the working folder", &[Kattis, Student]),
        (true, task.described(), formats_for(task)),
        (!parts.is_empty(), "submissions in several `parts`", &[]),
        (group_grader.is_some(), "a custom grader", &[]),
        (matches!(protocol, Some(Protocol::Tcframe | Protocol::Sinol)), "a tcframe or Sinol checker", &[Student]),
        (extract.is_some(), "`extract`", &[Student]),
        (*ignores_exit_code, "`exit_code = \"ignore\"`", &[Student]),
        (!overlays.is_empty(), "the files of include/", &[Kattis, Problemtools]),
        (grader.as_ref().is_some_and(|grader| grader.is_required()), "a grader or a driver", &[Kattis, Problemtools, Hydro, Student]),
        (flags.values().any(|words| !words.is_empty()), "compiler `flags`", &[Student]),
        (*method == BuildMethod::Make, "`build = \"make\"`", &[Student]),
        (*sanitize, "`sanitize`", &[Student]),
    ];
    let mut optional: Vec<Use> = vec![
        (!standards.is_empty(), "the languages' `standard`", &[]),
        (defines.as_ref().is_some_and(|macros| !macros.is_empty()), "the macros for contestants' programs", &[]),
        (!include_dirs.is_empty(), "`include_dirs` for contestants' programs", &[]),
        (!languages.is_empty() || !forbid.is_empty(), "`languages` and `forbid`", &[]),
        (*bars_writing, "that programs may not write files", &[Kattis, Problemtools]),
        (!readable.is_empty(), "`readable`", &[]),
        (source_name.is_some(), "the name that a source must have", &[]),
        (limits.output != Limits::DEFAULT.output, "the output limit", &[Kattis, Problemtools, Domjudge]),
        (checker_limits.time > Duration::from_secs(60), "the checker's time limit", &[Kattis, Problemtools]),
        (spec.is_some(), "input.spec", &[Kattis, Problemtools, Domjudge]),
        (!validator_scripts.is_empty(), "the validator scripts", &[Kattis, Problemtools, Domjudge]),
        (!probes.is_empty(), "the cases that test the validators", &[]),
        (!plans.is_empty() || seeded.is_some(), "the generators, whose tests are there", &[]),
        (["Kattis", "Polygon"].contains(layout), "the package's credits, licence, tags and editorial", &[]),
    ];
    for test in tests {
        let TestCase {
            name: _, input: _, answer: _, has_answer: _, is_sample, is_public, is_selected: _,
            same_as: _, rules, input_rules: _,
        } = test;
        let TestRules {
            time, memory, comparison: _, checker_arguments, program_arguments, files, checker_score: _,
            output_name: _,
        } = &**rules;
        let has_own_limits = time.is_some_and(|own| own != limits.time) || memory.is_some_and(|own| own != limits.memory);
        let of_test: [Use; 4] = [
            (has_own_limits, "limits that differ between tests", &[Hydro, Student]),
            (!checker_arguments.is_empty(), "arguments for the checker", &[Kattis, Problemtools, Domjudge, Student]),
            (!program_arguments.is_empty(), "arguments for the program", &[Kattis, Student]),
            (files.is_some(), "a test's own files", &[Kattis, Student]),
        ];
        needed.extend(of_test.into_iter().filter(|used| used.0));
        optional.push((*is_public && !is_sample, "which tests are `public`", &[Kattis, Hydro]));
    }
    (needed, optional)
}
