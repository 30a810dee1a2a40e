//! The digests that saved reports and shards hold. They are a stored format: each is the hash of
//! the very text that version 0.1.0 hashed, and a later setting adds to it only where it is used.
//! `tests/cli/promises.rs` holds them to that.

use std::fmt::Debug;
use std::path::Path;

use super::open_problem::OpenProblem;
use super::session::Session;
use crate::cache::Key;
use crate::config::BuildOptions;
use crate::judge::SkipPolicy;
use crate::problem::{Judging, Problem, Scoring, TestRules, files_below};
use crate::program::{Language, ProgramSource};
use crate::report::{Author, Digests};

pub fn of_problem(session: &Session<'_>, problem: &OpenProblem, skips: SkipPolicy) -> Digests {
    let test = |test: &usize| {
        let digest = of_test(problem, *test).map(|key| key.hex());
        (problem.tests[*test].name.clone(), digest.unwrap_or_default())
    };
    let with_language = |key: Key, language: &Language| {
        let settings = &language.settings;
        with_text(key, &(language.conduct(), settings.time_factor, settings.extra_memory))
    };
    let languages = session.builder.languages.as_first_released().iter();
    Digests {
        limits: with_text(Key::lasting(), &problem.limits).hex(),
        judging: languages.fold(of_judging(problem), with_language).hex(),
        scoring: of_scoring(&problem.scoring, skips).hex(),
        tests: session
            .each("reading the tests", &problem.judged_tests(), test)
            .into_iter()
            .collect(),
    }
}

/// The digest by which shards are known to be of one class. Each submission is its author's and its
/// problem's index, and the digest of each attempt that counts and can be read.
pub fn of_class(authors: &[Author], submissions: &[(usize, usize, Vec<Option<String>>)]) -> String {
    let one = |(author, problem, attempts): &(usize, usize, Vec<Option<String>>)| {
        attempts.iter().fold(with_text(Key::lasting(), &(author, problem)), with_text).hex()
    };
    with_text(Key::lasting(), &(authors, submissions.iter().map(one).collect::<Vec<_>>())).hex()
}

/// The digest of the commands that build and run a language.
#[cfg(feature = "cluster")]
pub fn of_language(language: &Language) -> String {
    with_text(Key::lasting(), &language.conduct()).hex()
}

fn of_scoring(scoring: &Scoring, skips: SkipPolicy) -> Key {
    // The groups' points show the scale.
    let Scoring { groups, is_stated, is_guessed: _, needs_acceptance, requirements_cap, scale: _ } =
        scoring;
    let key = Key::lasting().with(format!(
        "(Scoring {{ groups: {groups:?}, is_stated: {is_stated}, needs_acceptance: {needs_acceptance} }}, {skips:?})"
    ));
    if *requirements_cap { key.with("requirements cap") } else { key }
}

fn of_test(problem: &OpenProblem, index: usize) -> Option<Key> {
    let content = problem.content(index)?;
    let rules = TestRules { files: None, ..(*problem.tests[index].rules).clone() };
    let own = [content.input].into_iter().chain(content.answer);
    let key = own.fold(with_text(Key::lasting(), &rules), |key, file| key.with(file.as_bytes()));
    Some(
        content
            .extras
            .iter()
            .fold(key, |key, (name, file)| with_text(key, name).with(file.as_bytes())),
    )
}

fn of_judging(problem: &Problem) -> Key {
    let Judging {
        check,
        comparison,
        task,
        protocol,
        checker_limits,
        withholds_stdin,
        extract,
        ignores_exit_code,
        counts_stderr,
        bars_writing,
    } = &problem.judging;
    let files = (&problem.input_file, &problem.output_file, withholds_stdin);
    let standard = check.standard_name().unwrap_or_default();
    let is_interactive = task.interactor().is_some();
    let settings =
        (files, comparison, standard, protocol, checker_limits, is_interactive, task.passes());
    let build_env = &problem.build_env;
    let mut key = with_text(Key::lasting(), &(settings, &build_env.constants));
    if extract.is_some() || *ignores_exit_code {
        key = key.with_data(&(extract, ignores_exit_code));
    }
    if *counts_stderr || *bars_writing {
        key = key.with_data(&(counts_stderr, bars_writing));
    }
    if build_env.options != BuildOptions::default() {
        key = key.with_data(&build_env.options);
    }

    let graders = build_env.grader.iter().flat_map(|grader| grader.files.values());
    let added = build_env.overlays.values().chain(graders).map(AsRef::as_ref);
    let paths = problem.judging.tools().filter_map(ProgramSource::path).chain(added);
    paths.fold(key, |key, path| with_files(key.clone(), path).unwrap_or(key))
}

fn with_files(key: Key, top: &Path) -> Option<Key> {
    let files = files_below(top).ok()?;
    files.iter().try_fold(key, |key, (name, path)| with_text(key, name).with_file(path).ok())
}

fn with_text(key: Key, value: &impl Debug) -> Key {
    key.with(format!("{value:?}"))
}
