//! The digests that saved reports and shards hold. They are hashes of serde data, and can be
//! compared only within one [`Digests::VERSION`]. `tests/cli/promises.rs` fails when they change.

use std::path::Path;

use super::keys;
use super::open_problem::OpenProblem;
use super::session::Session;
use crate::cache::Key;
use crate::judge::SkipPolicy;
use crate::problem::{Problem, files_below};
use crate::program::{Language, ProgramSource};
use crate::report::{Author, Digests};

pub fn of_problem(session: &Session<'_>, problem: &OpenProblem, skips: SkipPolicy) -> Digests {
    let test = |test: &usize| {
        let digest = keys::of_test_content(problem, *test).map(|key| key.hex());
        (problem.tests[*test].name.clone(), digest.unwrap_or_default())
    };
    let tests = session.each("reading the tests", &problem.judged_tests(), test);
    let with_language = |key: Key, language: &Language| {
        let settings = &language.settings;
        key.with_data(&(language.commands(), settings.time_factor, settings.extra_memory))
    };
    // A built-in language changes only with gradebench, and each result names its compiler.
    let languages = session.builder.languages.all().iter().filter(|language| language.is_users);
    Digests {
        version: Digests::VERSION,
        limits: Key::lasting().with_data(&problem.limits).hex(),
        judging: languages.fold(of_judging(problem), with_language).hex(),
        scoring: Key::lasting().with_data(&(&problem.scoring, skips)).hex(),
        tests: tests.into_iter().collect(),
    }
}

/// Returns the digest by which shards are known to be of one class. Each submission is its author's
/// and its problem's index, and the digest of each attempt that counts and can be read.
pub fn of_class(authors: &[Author], submissions: &[(usize, usize, Vec<Option<String>>)]) -> String {
    let authors: Vec<_> = authors.iter().map(|author| (&author.name, &author.id)).collect();
    Key::lasting().with_data(&(authors, submissions)).hex()
}

/// Returns the digest of the commands that build and run a language.
#[cfg(feature = "cluster")]
pub fn of_language(language: &Language) -> String {
    Key::lasting().with_data(&language.commands()).hex()
}

fn of_judging(problem: &Problem) -> Key {
    let build_env = &problem.build_env;
    let judging = problem.judging.map(|tool: &ProgramSource| tool.path().and_then(of_files));
    let graders = build_env.grader.iter().flat_map(|grader| grader.files.values());
    let added: Vec<_> =
        build_env.overlays.values().chain(graders).map(|path| of_files(path)).collect();
    Key::lasting().with_data(&(judging, &build_env.constants, &build_env.options, added))
}

fn of_files(top: &Path) -> Option<String> {
    let files = files_below(top).ok()?.into_iter().collect();
    Some(keys::with_files(Key::lasting(), &files).ok()?.hex())
}
