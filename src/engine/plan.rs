//! What the engine is asked to do, and what it gives back.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::open_problem::OpenProblem;
use crate::files::paths::normalize;
use crate::judge::{Judge, LimitOverride, Outcome, SkipPolicy};
use crate::problem::Expectation;
use crate::program::{BuildError, ProgramSource, UsedStandard};
use crate::report::{Finding, JudgedOn};
use crate::units::limits::Limits;

const DETAILED_FAILURES: usize = 10;

/// One program to run on some of a problem's tests.
#[derive(Clone)]
pub struct RunPlan<'a> {
    pub problem: &'a OpenProblem,
    pub source: ProgramSource,
    pub expectation: Expectation,
    /// In order.
    pub tests: Vec<usize>,
    /// Those of `tests` that are run before the others.
    pub first: Vec<usize>,
    pub limits: LimitOverride,
    pub skips: SkipPolicy,
    pub cache: CachePolicy,
    pub keeps_transcripts: bool,
    /// How many of its failures keep their details.
    pub detailed_failures: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CachePolicy {
    /// Every test is run, and nothing is stored.
    Off,
    On,
    /// Cached apart from `On`, so that it really is a second run of the same test.
    SecondRun,
    /// Every test is run, and the results replace the cached ones.
    #[cfg(feature = "cluster")]
    Replace,
}

/// What came of a [`RunPlan`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcomes {
    pub built: Result<Built, BuildError>,
    /// By the problem's tests; `None` for one that did not run.
    pub by_test: Vec<Option<Outcome>>,
    pub findings: Vec<Finding>,
    /// Where a submission was judged; `None` if it never came to a compiler.
    pub machine: Option<JudgedOn>,
}

/// What a report needs to know of a built program. It is cached with the program's results.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Built {
    pub language: String,
    pub standard: Option<UsedStandard>,
    /// As they applied to this program.
    pub limits: Limits,
    /// What it could read besides its own files; `None` if it was not confined.
    pub readable: Option<Vec<PathBuf>>,
}

impl<'a> RunPlan<'a> {
    /// Every test that can be judged, under the problem's own limits, with nothing skipped or cached.
    pub fn new(problem: &'a OpenProblem, source: ProgramSource) -> Self {
        Self {
            problem,
            source,
            expectation: Expectation::default(),
            tests: problem.judged_tests(),
            first: Vec::new(),
            limits: LimitOverride::NONE,
            skips: SkipPolicy::Never,
            cache: CachePolicy::Off,
            keeps_transcripts: false,
            detailed_failures: DETAILED_FAILURES,
        }
    }

    /// Places a finding at the program's source, which need not be in the problem's folder.
    pub fn about(&self, finding: Finding) -> Finding {
        let path = self.source.path().map_or_else(|| self.source.name.clone().into(), normalize);
        self.problem.about(&path, finding)
    }
}

impl Outcomes {
    /// No test has run.
    pub fn new(problem: &OpenProblem, built: Result<Built, BuildError>) -> Self {
        Self {
            built,
            by_test: vec![None; problem.tests.len()],
            findings: Vec::new(),
            machine: None,
        }
    }
}

impl Built {
    pub fn of(judge: &Judge<'_>) -> Self {
        let program = &judge.program;
        Self {
            language: program.language.clone(),
            standard: program.standard.clone(),
            limits: judge.allowed(&Default::default()),
            readable: (!program.is_users_command).then(|| program.readable.clone()),
        }
    }
}
