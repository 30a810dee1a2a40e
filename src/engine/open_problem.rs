//! A problem made ready for a class: all that a verdict on it depends on is hashed once.

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use walkdir::WalkDir;

use crate::cache::Key;
use crate::engine::Session;
use crate::engine::matrix::RunPlan;
use crate::judge::{JudgeTools, SkipPolicy};
use crate::problem::{Expectation, Problem, TestCase, TestRules};
use crate::program::{Bundle, Language, Origin, ProgramSource};
use crate::report::Digests;

pub struct Task<'a> {
    pub problem: Cow<'a, Problem>,
    /// Sets its results apart from those that the cache has.
    pub salt: String,
    pub skips: SkipPolicy,
    /// Why nothing can be judged on it.
    pub fault: Option<String>,
    pub digests: Digests,
    /// By test; `None` for one that cannot be read.
    tests: Vec<Option<Key>>,
    key: OnceLock<Option<Key>>,
    has_legacy_text: OnceLock<bool>,
}

impl<'a> Task<'a> {
    pub fn new(session: &Session<'_>, problem: Cow<'a, Problem>, skips: SkipPolicy) -> Self {
        let judged = problem.judged_tests();
        let mut tests = vec![None; problem.tests.len()];
        for (test, key) in session
            .each("reading the tests", &judged, |test| (*test, test_key(&problem.tests[*test])))
        {
            tests[test] = key;
        }
        let digest = |test: &usize| {
            (
                problem.tests[*test].name.clone(),
                tests[*test].as_ref().map(Key::hex).unwrap_or_default(),
            )
        };
        let digests = Digests {
            limits: Key::lasting().with_debug(&problem.limits).hex(),
            judging: session
                .builder
                .languages
                .all()
                .iter()
                .fold(judging_key(&problem), with_language)
                .hex(),
            scoring: Key::lasting().with_debug(&(&problem.scoring, skips)).hex(),
            tests: judged.iter().map(digest).collect(),
        };
        let fault = (problem.is_unjudgeable || judged.is_empty()).then(|| {
            format!("the problem {} cannot be judged until its errors are mended", problem.name)
        });
        Self {
            problem,
            salt: String::new(),
            skips,
            fault,
            digests,
            tests,
            key: OnceLock::new(),
            has_legacy_text: OnceLock::new(),
        }
    }

    /// Covers all but the program and the test. `None` if results cannot be kept.
    pub fn key(&self, session: &Session<'_>) -> Option<Key> {
        let find = || {
            let key = Key::for_verdict()
                .with(&self.salt)
                .with_debug(&(self.problem.limits, self.problem.judging_settings()))
                .with_debug(&JudgeTools::fingerprints(&self.problem, &session.builder)?);
            self.problem.build_env.readable.iter().try_fold(key, |key, path| key.with_listing(path))
        };
        self.key.get_or_init(find).clone()
    }

    pub fn entry(&self, name: &str, program: Arc<Bundle>) -> RunPlan<'_> {
        RunPlan {
            problem: &self.problem,
            source: ProgramSource::new(Origin::Bundle(program), name),
            expectation: Expectation::default(),
            tests: self.problem.judged_tests(),
            skips: self.skips,
        }
    }

    pub fn key_of(&self, test: usize) -> Option<&Key> {
        self.tests[test].as_ref()
    }

    /// Whether the tests are neither ASCII nor UTF-8.
    pub fn has_legacy_text(&self) -> bool {
        let is_legacy = |path: &Path| {
            crate::text::text_file::read_start(path, 64 << 10).is_ok_and(|start| {
                str::from_utf8(&start).is_err_and(|error| error.error_len().is_some())
            })
        };
        *self.has_legacy_text.get_or_init(|| {
            self.problem.tests.iter().any(|test| is_legacy(&test.answer) || is_legacy(&test.input))
        })
    }
}

fn test_key(test: &TestCase) -> Option<Key> {
    let rules = TestRules { files: None, ..(*test.rules).clone() };
    let mut key = Key::lasting().with_debug(&rules).with_file(&test.input).ok()?;
    if test.has_answer {
        key = key.with_file(&test.answer).ok()?;
    }
    test.rules.files.iter().try_fold(key, |key, folder| with_content(key, folder))
}

/// The same on every machine that has the same files.
fn judging_key(problem: &Problem) -> Key {
    let build_env = &problem.build_env;
    let added = build_env
        .overlays
        .values()
        .chain(build_env.grader.iter().flat_map(|grader| grader.files.values()));
    let files =
        problem.judging.tools().filter_map(ProgramSource::path).chain(added.map(AsRef::as_ref));
    let key = Key::lasting().with_debug(&(problem.judging_settings(), &build_env.constants));
    files.fold(key, |key, path| with_content(key.clone(), path).unwrap_or(key))
}

fn with_language(key: Key, language: &Language) -> Key {
    let settings = &language.settings;
    key.with_debug(&(language.conduct(), settings.time_factor, settings.extra_memory))
}

fn with_content(key: Key, top: &Path) -> Option<Key> {
    WalkDir::new(top).follow_links(true).sort_by_file_name().into_iter().try_fold(
        key,
        |key, entry| {
            let entry = entry.ok()?;
            if entry.file_type().is_file() {
                key.with_debug(&entry.relative_path()).with_file(entry.path()).ok()
            } else {
                Some(key)
            }
        },
    )
}
