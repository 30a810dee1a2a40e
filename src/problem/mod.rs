//! A problem, as every layout gives it: tests, limits, a way to judge, scoring, and the
//! jury's solutions. Nothing here knows where it came from.

mod authoring;
mod expectation;
mod generated_tests;
mod judging;
mod new_test_rules;
mod scoring;
mod task_kind;
mod test_glob;
mod working_files;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::authoring::{
    Authoring, Condition, GeneratorPlan, GroupRules, InputRules, NewTestRules, Plan, PlanSource,
    Probe, ProbeKind, Validator,
};
pub use self::expectation::{Expectation, ExpectedScore, GroupVerdict, Rule};
pub use self::generated_tests::{ExpectedHashes, GeneratedTests, GeneratorCall, Piece};
pub use self::judging::{Check, Judging};
pub use self::scoring::{Acceptance, Combine, Group, Member, Scoring};
pub use self::task_kind::{Communication, TaskKind};
pub use self::test_glob::TestGlob;
pub use self::working_files::{WorkingFiles, files_below, working_files};
use crate::compare::Comparison;
use crate::config::FileName;
use crate::program::{BuildEnv, ProgramSource};
use crate::report::{Code, Counted, Finding};
use crate::units::limits::{ByteSize, LimitSource, Limits};

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    pub title: Option<String>,
    /// Other names that submissions may call it by.
    pub aliases: Vec<String>,
    pub layout: &'static str,
    pub place: Place,
    /// Where several problems share that place, the folder of this one's tests.
    pub own_folder: Option<PathBuf>,
    /// In judging order.
    pub tests: Vec<TestCase>,
    pub generated: GeneratedTests,
    pub limits: Limits,
    pub time_from: LimitSource,
    /// Whether a flag or a settings file gives the memory limit.
    pub is_memory_stated: bool,
    /// Set while the time limit is still to be found by running solutions.
    pub inference: Option<Inference>,
    pub time_note: Option<String>,
    /// What the judge wants a source to be called, without its extension.
    pub source_name: Option<FileName>,
    /// The names of the sources that together are one submission, if there are several.
    pub parts: Vec<String>,
    /// Files and folders for every run's working folder.
    pub files: Vec<PathBuf>,
    pub judging: Judging,
    pub scoring: Scoring,
    /// Which attempt counts, by the package's own rule.
    pub counted: Counted,
    pub solutions: Vec<JurySolution>,
    /// The reference solution, or why there is none.
    pub reference: Result<ProgramSource, String>,
    /// False when it is only the first accepted solution.
    pub reference_is_stated: bool,
    pub build_env: BuildEnv,
    /// The languages that a submission may be in; any, if there are none.
    pub languages: Vec<String>,
    /// Code that a submission may not have.
    pub forbid: Vec<String>,
    pub authoring: Authoring,
    pub findings: Vec<Finding>,
    /// A setting that is not supported would make verdicts wrong. A finding says which.
    pub is_unjudgeable: bool,
}

/// Where a problem's files are.
#[derive(Clone, Debug)]
pub struct Place {
    pub folder: PathBuf,
    /// The folder as the user would type it; for a zip, a path into the zip.
    pub shown: PathBuf,
    pub in_zip: bool,
}

#[derive(Clone, Debug)]
pub struct TestCase {
    pub name: String,
    pub input: PathBuf,
    /// Where the answer is, or would be written.
    pub answer: PathBuf,
    pub has_answer: bool,
    pub is_sample: bool,
    /// Whether students may see it although it earns points.
    pub is_public: bool,
    /// False when `--test` or the `PATH` leaves the test out.
    pub is_selected: bool,
    /// An earlier test that is the same files under another name.
    pub same_as: Option<usize>,
    pub rules: Arc<TestRules>,
    pub input_rules: Arc<InputRules>,
}

/// What may differ between one problem's tests.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestRules {
    pub time: Option<Duration>,
    pub memory: Option<ByteSize>,
    pub comparison: Option<Comparison>,
    pub checker_arguments: Vec<String>,
    pub program_arguments: Vec<String>,
    /// A folder to copy into the program's working folder.
    pub files: Option<PathBuf>,
    pub checker_score: CheckerScore,
    /// In an output-only problem, what the name of its output must come to. An empty one takes any file.
    pub output_name: Option<String>,
}

/// What the number means that a checker may give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum CheckerScore {
    Forbidden,
    /// `full` is what a perfect output gets, if that is known.
    Points {
        full: Option<f64>,
        is_required: bool,
        is_capped: bool,
    },
    /// Only a share, from 0 to 1, of whatever the test is worth.
    #[default]
    Share,
    Percent,
    /// A share, or a percentage if it is above 1.
    ShareOrPercent,
}

/// The limit is the slowest time of `solutions`, times `multiplier`, rounded up to `resolution`.
#[derive(Clone, Debug)]
pub struct Inference {
    pub multiplier: f64,
    pub resolution: Duration,
    /// Each with the tests that count, if not all do.
    pub solutions: Vec<(ProgramSource, Option<TestGlob>)>,
}

#[derive(Clone, Debug)]
pub struct JurySolution {
    pub source: ProgramSource,
    pub expectation: Expectation,
}

impl Problem {
    /// True if the jury has filed this program as an accepted solution.
    pub fn has_accepted(&self, program: &ProgramSource) -> bool {
        let mut accepted = self.solutions.iter().filter(|own| own.expectation.is_accepted());
        accepted.any(|own| own.source.origin == program.origin)
    }

    pub fn new(name: String, layout: &'static str, place: Place) -> Self {
        Self {
            name,
            title: None,
            aliases: Vec::new(),
            counted: Counted::Last,
            layout,
            place,
            own_folder: None,
            tests: Vec::new(),
            generated: GeneratedTests::default(),
            limits: Limits::DEFAULT,
            time_from: LimitSource::Default,
            is_memory_stated: false,
            inference: None,
            time_note: None,
            source_name: None,
            parts: Vec::new(),
            files: Vec::new(),
            judging: Judging::default(),
            scoring: Scoring::default(),
            solutions: Vec::new(),
            reference: Err(String::new()),
            reference_is_stated: false,
            build_env: BuildEnv::default(),
            languages: Vec::new(),
            forbid: Vec::new(),
            authoring: Authoring::default(),
            findings: Vec::new(),
            is_unjudgeable: false,
        }
    }

    /// The name without the folders that only tell it from another problem's.
    pub fn short_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// The indices of the tests that are selected and can be judged.
    pub fn judged_tests(&self) -> Vec<usize> {
        (0..self.tests.len())
            .filter(|test| self.tests[*test].is_selected && self.can_judge(&self.tests[*test]))
            .collect()
    }

    /// Where the jury's solutions lie.
    pub fn solution_paths(&self) -> impl Iterator<Item = &Path> {
        self.solutions.iter().filter_map(|solution| solution.source.path())
    }

    pub fn can_judge(&self, test: &TestCase) -> bool {
        test.has_answer || !self.judging.needs_answer()
    }

    /// The refusal of a search for inputs, if its submissions cannot be tried on any.
    pub fn takes_no_new_input(&self) -> Option<Finding> {
        let message = "an output-only problem has no programs to try on new inputs";
        let finding = Finding::error(Code::UnsupportedSetting, message).in_problem(&self.name);
        self.judging.task.is_output_only().then_some(finding)
    }

    /// What the working folder holds on a test with these rules, besides a named input.
    pub fn working_files(&self, rules: &TestRules) -> std::io::Result<WorkingFiles> {
        working_files(&self.files, rules.files.as_deref())
    }

    /// `path` below the problem's folder.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        let made = self.generated.name_in_package(path);
        made.or_else(|| path.strip_prefix(&self.place.folder).ok()).unwrap_or(path)
    }

    /// The `PATH` that gives this problem and no other.
    pub fn address(&self) -> PathBuf {
        self.own_folder.as_ref().map_or_else(|| self.place.shown.clone(), |own| self.shown(own))
    }

    /// `path` as the user would type it.
    pub fn shown(&self, path: &Path) -> PathBuf {
        let shown = self.place.shown.join(self.relative(path));
        shown.strip_prefix(".").map_or_else(|_| shown.clone(), Path::to_owned)
    }

    /// Notes a finding about one of the problem's files.
    pub fn note(&mut self, path: &Path, finding: Finding) {
        self.findings.push(self.about(path, finding));
    }

    pub fn about(&self, path: &Path, finding: Finding) -> Finding {
        finding.in_problem(&self.name).at(self.relative(path))
    }
}

static NO_INPUT_RULES: LazyLock<Arc<InputRules>> = LazyLock::new(Arc::default);

impl TestCase {
    /// Whether feedback shows it in full.
    pub fn is_shown(&self) -> bool {
        self.is_sample || self.is_public
    }

    pub fn new(
        name: String,
        input: PathBuf,
        answer: PathBuf,
        has_answer: bool,
        rules: Arc<TestRules>,
    ) -> Self {
        Self {
            name,
            input,
            answer,
            has_answer,
            is_sample: false,
            is_public: false,
            is_selected: true,
            same_as: None,
            rules,
            input_rules: NO_INPUT_RULES.clone(),
        }
    }
}
