//! Making, in the cache, the tests that a package describes but does not store.
//! Afterwards each selected test is real files; one that could not be made is left out, with an error.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::keys;
use super::open_problem::{OpenProblem, ProblemSet};
use super::session::Session;
use super::solutions::doubt_about_reference;
use crate::cache::{CacheKind, Key};
use crate::files::paths::name_of;
use crate::judge::{Case, Data, Generator, JudgeError, JudgeTools, LimitOverride};
use crate::layout::{Loaded, TestLists};
use crate::problem::{GeneratorCall, Piece, Problem, TestCase};
use crate::program::ProgramSource;
use crate::report::{Code, Finding};
use crate::text::line_ends::{has_cr, without_windows_marks};
use crate::text::text_file::open_regular;
use crate::text::wording::{count, few, reason};
use crate::units::limits::ByteSize;

/// The reference is here to give answers; its time and memory are judged later.
pub const REFERENCE_LIMITS: LimitOverride = LimitOverride {
    time_factor: 1,
    least_time: Duration::from_secs(60),
    least_memory: ByteSize::mib(1024),
};

/// A folder in the cache, and the files of the package that it stands in for.
type Made = (PathBuf, Vec<PathBuf>);
type Step = fn(&Session<'_>, &Problem) -> Result<Vec<Made>, JudgeError>;

impl Session<'_> {
    /// Makes the tests that are not stored, and hands the problems over to the engine.
    pub fn open(&self, mut loaded: Loaded) -> ProblemSet {
        make_tests(self, &mut loaded);
        let problems = loaded.problems.into_iter().map(OpenProblem::new).collect();
        ProblemSet { problems, findings: loaded.findings }
    }

    /// Runs the programs that print lists of tests, for the layouts to read.
    pub fn test_lists(&self, loaded: &Loaded) -> TestLists {
        let list = |problem: &Problem, script: &ProgramSource| -> Result<String, JudgeError> {
            let print = JudgeTools::fingerprint(problem, &self.builder, script);
            let key = print.map(|print| Key::for_verdict().with("test list").with(print));
            let (folder, names) = stored(self, problem, key, vec!["list".into()], || {
                let script = Generator::build(problem, &self.builder, script)?;
                Ok(vec![Data::from_bytes(script.generate(&self.executor, &[])?)])
            })?;
            Ok(fs::read_to_string(folder.join(&names[0]))?)
        };
        let of_problem = |problem: &Problem| {
            let script = problem.generated.list_script.as_ref()?;
            let printed = list(problem, script).map_err(|error| error.to_string());
            Some((problem.shown(script.path()?), printed))
        };
        loaded.problems.iter().filter_map(of_problem).collect()
    }
}

fn make_tests(session: &Session<'_>, loaded: &mut Loaded) {
    for problem in loaded.problems.iter_mut().filter(|problem| !problem.is_unjudgeable) {
        let steps: [Step; 4] = [without_crlf, copies, inputs, answers];
        let mut is_whole = true;
        for step in steps {
            match step(session, problem) {
                _ if session.interrupt.is_raised() => return,
                Ok(made) => adopt(problem, made),
                Err(error) => {
                    is_whole = false;
                    if !keep_stored_tests(problem, &error) {
                        break;
                    }
                }
            }
        }
        if is_whole {
            problem.findings.extend(unexpected_hashes(session, problem));
        }
    }
}

/// Leaves out the tests that could not be made. Returns whether any are left to judge.
fn keep_stored_tests(problem: &mut Problem, error: &JudgeError) -> bool {
    let mut lost = 0;
    for test in &mut problem.tests {
        if !(test.input.is_file() && (test.answer.is_file() || !test.has_answer)) {
            lost += usize::from(test.is_selected);
            (test.is_selected, test.has_answer) = (false, false);
        }
    }
    // If every file is there, what failed was the change of their line ends.
    problem.is_unjudgeable = lost == 0 || !problem.tests.iter().any(|test| test.is_selected);
    let message = if problem.is_unjudgeable {
        problem.tests.iter_mut().for_each(|test| test.is_selected = false);
        format!("the tests could not be made, so the problem was not judged: {error}")
    } else {
        format!(
            "{} could not be made, so only the others were judged: {error}",
            count(lost, "test")
        )
    };
    problem.findings.push(Finding::error(Code::ToolFailed, message).in_problem(&problem.name));
    !problem.is_unjudgeable
}

fn without_crlf(session: &Session<'_>, problem: &Problem) -> Result<Vec<Made>, JudgeError> {
    let files = selected_files(problem).filter(|path| {
        problem.generated.drops_crlf && open_regular(path).and_then(has_cr).unwrap_or(false)
    });
    converted(session, problem, files.collect())
}

/// Makes copies of the files that have LF line ends.
pub(super) fn converted(
    session: &Session<'_>,
    problem: &Problem,
    files: Vec<&Path>,
) -> Result<Vec<Made>, JudgeError> {
    all(session, "converting line ends", files, |path| {
        let key = keys::of_converted(path)?;
        stored(session, problem, Some(key), vec![path.to_path_buf()], || {
            Ok(vec![Data::from_bytes(without_windows_marks(&fs::read(path)?).into_owned())])
        })
    })
}

fn copies(session: &Session<'_>, problem: &Problem) -> Result<Vec<Made>, JudgeError> {
    let wanted: BTreeSet<&Path> = selected_files(problem).collect();
    let copies = problem.generated.copies.iter().filter(|(path, _)| wanted.contains(&**path));
    all(session, "copying the tests", copies.collect(), |(path, pieces)| {
        let mut content = Vec::new();
        for piece in pieces {
            match piece {
                Piece::Text(text) => content.extend(text.as_bytes()),
                Piece::File(file) => _ = open_regular(file)?.read_to_end(&mut content)?,
            }
        }
        let key = Some(Key::new().with(&content));
        stored(session, problem, key, vec![path.clone()], || Ok(vec![Data::from_bytes(content)]))
    })
}

fn inputs(session: &Session<'_>, problem: &Problem) -> Result<Vec<Made>, JudgeError> {
    let is_wanted =
        |call: &&GeneratorCall| call.tests.iter().any(|(test, _)| problem.tests[*test].is_selected);
    let calls: Vec<&GeneratorCall> = problem.generated.inputs.iter().filter(is_wanted).collect();
    // Each generator's fingerprint, and the generator itself if a test is not in the cache.
    let generators: BTreeMap<&str, (OnceLock<_>, OnceLock<_>)> =
        calls.iter().map(|call| (call.generator.name.as_str(), Default::default())).collect();
    all(session, "making the tests", calls, |call| {
        let (builder, source) = (&session.builder, &call.generator);
        let (print, built) = &generators[source.name.as_str()];
        let print =
            print.get_or_init(|| JudgeTools::fingerprint(problem, builder, source)).as_ref();
        let key = print.map(|print| keys::of_generated(print, call)).transpose()?;
        let tests = || call.tests.iter().map(|(test, _)| &problem.tests[*test]);
        let mut paths: Vec<PathBuf> = tests().map(|test| test.input.clone()).collect();
        if call.may_write.is_some() {
            paths.extend(
                tests()
                    .map(|test| test.answer.clone())
                    .filter(|path| !path.exists() && !problem.generated.made(path)),
            );
        }
        stored(session, problem, key, paths, || {
            let generator = built.get_or_init(|| Generator::build(problem, builder, source));
            generator.as_ref().map_err(Clone::clone)?.make(&session.executor, call)
        })
    })
}

fn answers(session: &Session<'_>, problem: &Problem) -> Result<Vec<Made>, JudgeError> {
    let generated = &problem.generated;
    let mut by_solver: BTreeMap<&str, (&ProgramSource, Vec<&TestCase>)> = BTreeMap::new();
    for index in &generated.answers {
        let test = &problem.tests[*index];
        // Its generator may have written the answer.
        if test.is_selected && !generated.made(&test.answer) {
            let solver = generated.solvers.get(index).map_or(problem.reference.as_ref(), Ok);
            let solver = solver
                .map_err(|why| JudgeError::Failed(format!("no answers are stored, and {why}")))?;
            by_solver.entry(&solver.name).or_insert((solver, Vec::new())).1.push(test);
        }
    }
    let each =
        by_solver.into_values().map(|(solver, tests)| answers_by(session, problem, solver, tests));
    Ok(each.collect::<Result<Vec<_>, _>>()?.concat())
}

fn answers_by(
    session: &Session<'_>,
    problem: &Problem,
    reference: &ProgramSource,
    tests: Vec<&TestCase>,
) -> Result<Vec<Made>, JudgeError> {
    if let Some(doubt) = doubt_about_reference(session, problem, reference) {
        return Err(JudgeError::Failed(format!(
            "the reference {} {}",
            reference.name,
            doubt.sentence()
        )));
    }
    let key = keys::of_reference(session, problem, reference);
    let (open, judge) = (OnceLock::new(), OnceLock::new());
    all(session, "making the answers", tests, |test| {
        let key = key.clone().map(|key| keys::of_answer(key, test)).transpose()?;
        stored(session, problem, key, vec![test.answer.clone()], || {
            let open = open.get_or_init(|| OpenProblem::new(problem.clone()));
            open.tools(&session.builder)?;
            let judge =
                judge.get_or_init(|| session.build_judge(open, reference, REFERENCE_LIMITS));
            let judge = judge.as_ref().map_err(|error| {
                let name = &reference.name;
                JudgeError::Failed(format!("the reference {name} could not be built: {error}"))
            })?;
            let input = Case::open(problem, &TestCase { has_answer: false, ..(*test).clone() })?;
            let failed = |error| JudgeError::Failed(format!("on test {}, {error}", test.name));
            Ok(vec![judge.answer(&input).map_err(failed)?.0.answer])
        })
    })
}

fn unexpected_hashes(session: &Session<'_>, problem: &Problem) -> Option<Finding> {
    let expected_hashes = problem.generated.expected_hashes.as_ref()?;
    let files: Vec<&Path> = selected_files(problem).collect();
    let differs = |path: &&Path| {
        let name = name_of(path);
        (expected_hashes.sha256.get(&name) != sha256(path).ok().as_ref()).then_some(name)
    };
    let differing: Vec<String> =
        session.each("checking the tests' hashes", &files, differs).into_iter().flatten().collect();
    let message = format!(
        "does not match {} as made here, so these are not the judge's own tests",
        few(&differing)
    );
    (!differing.is_empty()).then(|| {
        problem.about(
            &expected_hashes.file,
            Finding::warning(Code::StaleGenerated, message)
                .hint("undo the change to the problem, or renew this file"),
        )
    })
}

/// Does `work` on each item in parallel. After a failure, no more are begun.
fn all<T: Sync>(
    session: &Session<'_>,
    doing: &'static str,
    items: Vec<T>,
    work: impl Fn(&T) -> Result<Made, JudgeError> + Sync,
) -> Result<Vec<Made>, JudgeError> {
    if items.is_empty() {
        return Ok(Vec::new());
    }
    let failure = OnceLock::new();
    let made = session.each(doing, &items, |item| {
        failure.get().is_none().then(|| work(item))?.map_err(|error| failure.set(error)).ok()
    });
    failure.into_inner().map_or_else(|| Ok(made.into_iter().flatten().collect()), Err)
}

/// The cache's copies of `paths`, from `make` if it has none. Without a key, `make` will say
/// why the program that it needs cannot be built.
fn stored(
    session: &Session<'_>,
    problem: &Problem,
    key: Option<Key>,
    paths: Vec<PathBuf>,
    make: impl FnOnce() -> Result<Vec<Data>, JudgeError>,
) -> Result<Made, JudgeError> {
    let cache = &session.builder.cache;
    let names: Vec<&Path> = paths.iter().map(|path| problem.relative(path)).collect();
    let key = key.map(|key| names.iter().fold(key, |key, name| key.with_path(name)));
    if let Some(entry) = key.as_ref().and_then(|key| cache.load::<()>(CacheKind::Tests, key)) {
        return Ok((entry.files, paths));
    }
    let contents = make()?;
    let key =
        key.ok_or_else(|| JudgeError::Failed("a program changed while it was in use".to_owned()))?;
    let folder = cache.save(CacheKind::Tests, &key, &(), |folder| {
        names.iter().zip(&contents).try_for_each(|(name, content)| {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            io::copy(&mut content.bytes(), &mut File::create(path)?).map(drop)
        })
    });
    let unsaved =
        |error| JudgeError::Failed(format!("the cache cannot hold them: {}", reason(&error)));
    Ok((folder.map_err(unsaved)?, paths))
}

/// Points the tests at the files that were made.
pub(super) fn adopt(problem: &mut Problem, made: Vec<Made>) {
    let mut moved = BTreeMap::new();
    for (folder, paths) in made {
        let pairs =
            paths.into_iter().map(|path| (path.clone(), folder.join(problem.relative(&path))));
        // A generator need not have written the answer that it may write.
        moved.extend(pairs.filter(|(_, made)| made.exists()));
        problem.generated.folders.insert(folder);
    }
    for path in problem.tests.iter_mut().flat_map(|test| [&mut test.input, &mut test.answer]) {
        if let Some(real) = moved.get(path) {
            path.clone_from(real);
        }
    }
}

fn selected_files(problem: &Problem) -> impl Iterator<Item = &Path> {
    let tests = problem.tests.iter().filter(|test| test.is_selected);
    tests.flat_map(|test| [test.input.as_path(), &test.answer])
}

fn sha256(path: &Path) -> io::Result<String> {
    let (mut file, mut hash, mut block) = (File::open(path)?, Sha256::new(), vec![0; 256 << 10]);
    while let length @ 1.. = file.read(&mut block)? {
        hash.update(&block[..length]);
    }
    Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
