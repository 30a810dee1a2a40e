//! The keys under which the engine caches. Each covers all that could change what it stands for.
//! A key is `None` where some of that cannot be read, and then nothing is cached.

use std::io;
use std::path::Path;

use super::open_problem::OpenProblem;
use super::plan::{CachePolicy, RunPlan};
use super::session::Session;
use crate::cache::Key;
use crate::judge::JudgeTools;
use crate::problem::{
    GeneratorCall, InputRules, Problem, TestCase, TestRules, Validator, WorkingFiles, working_files,
};
use crate::program::ProgramSource;

/// One program's results on one problem, whichever the tests.
pub fn of_results(session: &Session<'_>, plan: &RunPlan<'_>) -> Option<Key> {
    if plan.cache == CachePolicy::Off {
        return None;
    }
    let (builder, problem) = (&session.builder, plan.problem);
    let program = builder.fingerprint(&plan.source, &problem.build_env)?;
    let judging = JudgeTools::fingerprints(problem, builder)?;
    let sandbox = problem.sandbox_key.get_or_init(|| of_sandbox(session, problem)).clone()?;
    let is_second_run = plan.cache == CachePolicy::SecondRun;
    Some(sandbox.with_data(&(program, judging, problem.limits, plan.limits, is_second_run)))
}

/// How programs are confined, and what they may read.
fn of_sandbox(session: &Session<'_>, problem: &Problem) -> Option<Key> {
    let key = Key::for_verdict().with_data(&session.executor.tier().layers);
    problem.build_env.readable.iter().try_fold(key, |key, path| key.with_listing(path))
}

/// One test among a program's results. The name counts, because a set may repeat a test on purpose
/// to catch a program that is right only by luck.
pub fn of_test(problem: &OpenProblem, index: usize) -> Option<&Key> {
    let make = || Some(of_test_content(problem, index)?.with(&problem.tests[index].name));
    problem.test_keys[index].get_or_init(make).as_ref()
}

/// A test's files and rules, whatever its name.
pub fn of_test_content(problem: &OpenProblem, index: usize) -> Option<Key> {
    let (test, content) = (&problem.tests[index], problem.content(index)?);
    let key = with_rules(Key::lasting(), &test.rules)
        .with_data(&(content.input.as_bytes(), content.answer.map(|answer| *answer.as_bytes())));
    Some(
        content
            .extras
            .iter()
            .fold(key, |key, (name, file)| key.with_path(name).with(file.as_bytes())),
    )
}

/// The record of the build among a program's results.
pub fn of_build() -> Key {
    Key::lasting().with("build")
}

/// One validator's findings, whichever the inputs.
pub fn of_validator(
    session: &Session<'_>,
    problem: &Problem,
    validator: &Validator,
) -> Option<Key> {
    let program = JudgeTools::fingerprint(problem, &session.builder, &validator.source)?;
    let key = Key::for_verdict().with_data(&(program, &validator.source.name, validator.protocol));
    let folder = validator.source.path().filter(|path| path.is_dir());
    with_files(key, &working_files(&[], folder).ok()?).ok()
}

/// One input among a validator's findings.
pub fn of_input(input: &[u8], rules: &InputRules) -> io::Result<Key> {
    let key =
        Key::lasting().with(input).with_data(&(&rules.arguments, &rules.groups, &rules.calls));
    with_files(key, &working_files(&[], rules.files.as_deref())?)
}

/// A test file with its line ends changed to LF.
pub fn of_converted(path: &Path) -> io::Result<Key> {
    Key::for_verdict().with("line ends").with_file(path)
}

/// The inputs that one call of a generator makes, given the generator's fingerprint.
pub fn of_generated(generator: &str, call: &GeneratorCall) -> io::Result<Key> {
    let written: Vec<_> = call.tests.iter().map(|(_, file)| file).collect();
    let key = Key::for_verdict().with_data(&(generator, &call.arguments, written, &call.retries));
    call.frame.iter().try_fold(key, |key, file| match file {
        Some(file) => key.with_file(file),
        None => Ok(key.with("")),
    })
}

/// The answers that a reference makes, whichever the tests.
pub fn of_reference(
    session: &Session<'_>,
    problem: &Problem,
    source: &ProgramSource,
) -> Option<Key> {
    let program = session.builder.fingerprint(source, &problem.build_env)?;
    let judging = JudgeTools::fingerprints(problem, &session.builder)?;
    let key = Key::for_verdict().with_data(&(program, judging));
    with_files(key, &working_files(&problem.files, None).ok()?).ok()
}

/// The answer to one test, given the key of the reference.
pub fn of_answer(reference: Key, test: &TestCase) -> io::Result<Key> {
    let files = working_files(&[], test.rules.files.as_deref())?;
    with_files(with_rules(reference, &test.rules), &files)?.with_file(&test.input)
}

/// The extra files count by their content, and not by where they lie.
fn with_rules(key: Key, rules: &TestRules) -> Key {
    key.with_data(&TestRules { files: None, ..rules.clone() })
}

pub fn with_files(key: Key, files: &WorkingFiles) -> io::Result<Key> {
    files.iter().try_fold(key, |key, (name, path)| key.with_path(name).with_file(path))
}
