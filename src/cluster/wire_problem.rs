//! A problem as a worker gets it: settings and hashes, with no path and no command.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::nats::{Files, JobError};
use crate::cache::{CacheKind, Key};
use crate::engine::{CachePolicy, OpenProblem, RunPlan, Session};
use crate::files::paths::stays_inside;
use crate::judge::{JudgeTools, SkipPolicy};
use crate::problem::{Communication, Judging, Place, Problem, Scoring, TestCase, TestRules};
use crate::program::{BuildError, Bundle, Origin, ProgramSource};
use crate::units::limits::{ByteSize, Limits};

/// Past any limit that settings can give.
const LONGEST: Duration = Duration::from_secs(1000 * 24 * 3600);
const LARGEST: ByteSize = ByteSize::mib(1 << 30);

#[derive(Serialize, Deserialize)]
pub struct WireProblem {
    name: String,
    salt: String,
    limits: Limits,
    judging: Judging<Tool>,
    scoring: Scoring,
    skips: SkipPolicy,
    detailed_failures: usize,
    /// `None` for one that is not judged.
    tests: Vec<Option<WireTest>>,
}

pub struct ReceivedProblem {
    pub problem: OpenProblem,
    pub skips: SkipPolicy,
    pub detailed_failures: usize,
    pub cache: CachePolicy,
}

#[derive(Serialize, Deserialize)]
struct Tool {
    name: String,
    program: Bundle,
}

#[derive(Serialize, Deserialize)]
struct WireTest {
    name: String,
    input: String,
    answer: Option<String>,
    same_as: Option<usize>,
    is_shown: bool,
    /// Without its `files`, which are in `extra_files` with the problem's.
    rules: TestRules,
    extra_files: BTreeMap<PathBuf, String>,
}

impl WireProblem {
    /// Packs the problem of a plan. `ship` takes note of a file, and gives its hash.
    pub fn pack(
        session: &Session<'_>,
        plan: &RunPlan<'_>,
        salt: &str,
        ship: &mut dyn FnMut(&Path) -> io::Result<String>,
    ) -> Result<Self, BuildError> {
        let problem = plan.problem;
        let tool = |_: &str, source: &ProgramSource| {
            let unfit = |error| {
                BuildError::Failed(format!("{} cannot be sent to workers: {error}", source.name))
            };
            JudgeTools::bundle(problem, &session.builder, source)
                .map(|program| Tool { name: source.name.clone(), program })
                .map_err(unfit)
        };
        let mut tests: Vec<Option<WireTest>> = problem.tests.iter().map(|_| None).collect();
        for index in problem.judged_tests() {
            let test = &problem.tests[index];
            let unreadable = |error| {
                BuildError::Failed(format!(
                    "the test {} cannot be read: {}",
                    test.name,
                    crate::text::wording::reason(&error)
                ))
            };
            let same_as = test.same_as.filter(|first| tests[*first].is_some());
            tests[index] = Some(WireTest {
                same_as,
                ..WireTest::pack(problem, test, ship).map_err(unreadable)?
            });
        }
        Ok(Self {
            name: problem.name.clone(),
            salt: salt.to_owned(),
            limits: problem.limits,
            judging: problem.judging.try_map(tool)?,
            scoring: problem.scoring.clone(),
            skips: plan.skips,
            detailed_failures: plan.detailed_failures,
            tests,
        })
    }

    /// The languages of its checkers and its interactor.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        self.judging.tools().filter_map(|tool| tool.program.language())
    }

    /// Makes a problem of it again, fetching the files that the cache does not have.
    pub fn unpack(
        self,
        session: &Session<'_>,
        files: &Files<'_>,
    ) -> Result<ReceivedProblem, JobError> {
        if !self.is_sound() {
            return Err(JobError::Lasting(
                "the job has settings that no problem can have".to_owned(),
            ));
        }
        let source = |Tool { name, program }: &Tool| ProgramSource {
            is_jurys: true,
            ..ProgramSource::new(Origin::Bundle(Arc::new(program.clone())), name)
        };
        let left_out = TestCase {
            is_selected: false,
            ..TestCase::new(String::new(), PathBuf::new(), PathBuf::new(), false, Arc::default())
        };
        let tests = self.tests.into_iter().map(|test| {
            test.map_or_else(|| Ok(left_out.clone()), |test| test.unpack(session, files))
        });
        let place = Place { folder: PathBuf::new(), shown: PathBuf::new(), in_zip: false };
        let problem = Problem {
            tests: tests.collect::<Result<_, _>>()?,
            limits: self.limits,
            judging: self.judging.map(source),
            scoring: self.scoring,
            ..Problem::new(self.name, "cluster", place)
        };
        let cache = if self.salt.is_empty() { CachePolicy::On } else { CachePolicy::Replace };
        Ok(ReceivedProblem {
            problem: OpenProblem::new(problem),
            skips: self.skips,
            detailed_failures: self.detailed_failures,
            cache,
        })
    }

    fn is_sound(&self) -> bool {
        let fits = |Limits { time, memory, output }| time < LONGEST && memory.max(output) < LARGEST;
        let is_sound = |(index, test): (usize, &Option<WireTest>)| {
            test.as_ref().is_none_or(|WireTest { same_as, rules, extra_files, .. }| {
                same_as.is_none_or(|first| first < index)
                    && rules.files.is_none()
                    && rules.time < Some(LONGEST)
                    && rules.memory < Some(LARGEST)
                    && extra_files.keys().all(|name| stays_inside(name))
            })
        };
        fits(self.limits)
            && (1..=Communication::MOST_PROCESSES).contains(&self.judging.task.processes())
            && fits(self.judging.checker_limits)
            && self.scoring.is_sound(self.tests.len())
            && self.tests.iter().enumerate().all(is_sound)
    }
}

impl WireTest {
    fn pack(
        problem: &Problem,
        test: &TestCase,
        ship: &mut dyn FnMut(&Path) -> io::Result<String>,
    ) -> io::Result<Self> {
        let mut extra_files = BTreeMap::new();
        for (name, path) in problem.working_files(&test.rules)? {
            extra_files.insert(name, ship(&path)?);
        }
        Ok(Self {
            name: test.name.clone(),
            input: ship(&test.input)?,
            answer: test.has_answer.then(|| ship(&test.answer)).transpose()?,
            same_as: None,
            is_shown: test.is_shown(),
            rules: TestRules { files: None, ..(*test.rules).clone() },
            extra_files,
        })
    }

    fn unpack(self, session: &Session<'_>, files: &Files<'_>) -> Result<TestCase, JobError> {
        let one = |hash: &String| {
            fetched(session, files, &BTreeMap::from([("test".into(), hash.clone())]))
                .map(|folder| folder.join("test"))
        };
        let extra =
            (!self.extra_files.is_empty()).then(|| fetched(session, files, &self.extra_files));
        let rules = Arc::new(TestRules { files: extra.transpose()?, ..self.rules });
        let answer = self.answer.as_ref().map(one).transpose()?.unwrap_or_default();
        let test =
            TestCase::new(self.name, one(&self.input)?, answer, self.answer.is_some(), rules);
        Ok(TestCase { same_as: self.same_as, is_public: self.is_shown, ..test })
    }
}

/// A folder in the cache that holds, under each name, the file with that hash.
fn fetched(
    session: &Session<'_>,
    files: &Files<'_>,
    wanted: &BTreeMap<PathBuf, String>,
) -> Result<PathBuf, JobError> {
    let (cache, key) = (&session.builder.cache, Key::new().with_data(wanted));
    if let Some(entry) = cache.load::<()>(CacheKind::Tests, &key) {
        return Ok(entry.files);
    }
    let fill = |folder: &Path| {
        wanted.iter().try_for_each(|(name, hash)| {
            let path = folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
            files.fetch(hash, std::fs::File::create(path)?).map_err(io::Error::other)
        })
    };
    cache
        .save(CacheKind::Tests, &key, &(), fill)
        .map_err(|error| error.downcast().unwrap_or_else(JobError::from))
}
