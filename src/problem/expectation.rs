//! What is expected of a solution by its folder, a tag or the settings.

use super::TestGlob;
use crate::report::Verdict;

/// The default expects nothing.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// The program's verdict is one of these...
    pub verdicts: Vec<Verdict>,
    /// ...or would be, if failures of these kinds were passed over.
    pub passed_over: Vec<Verdict>,
    pub rules: Vec<Rule>,
    pub score: Option<ExpectedScore>,
    pub groups: Vec<GroupVerdict>,
}

/// What one group must come to.
#[derive(Clone, Debug)]
pub struct GroupVerdict {
    pub group: String,
    /// The first test with the least credit gets one of these.
    pub verdicts: Vec<Verdict>,
    /// Whether it is enough that any of the group's tests does.
    pub on_any_test: bool,
}

impl GroupVerdict {
    pub fn new(group: &str, verdicts: &[Verdict]) -> Self {
        Self { group: group.to_owned(), verdicts: verdicts.to_vec(), on_any_test: false }
    }
}

/// An expectation about each test, or about those that a glob names.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    pub tests: Option<TestGlob>,
    /// Every test gets one of these, unless the list is empty.
    pub permitted: Vec<Verdict>,
    /// Some test gets one of these, unless the list is empty.
    pub required: Vec<Verdict>,
    /// Some test's message holds this.
    pub message: Option<String>,
    /// The score of the groups that the glob names, or of the whole.
    pub score: Option<ExpectedScore>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExpectedScore {
    Between(f64, f64),
    /// Something, but not everything.
    Partial,
}

impl Expectation {
    pub fn verdict(verdicts: &[Verdict]) -> Self {
        Self { verdicts: verdicts.to_vec(), ..Self::default() }
    }

    pub fn accepted() -> Self {
        Self::verdict(&[Verdict::Accepted])
    }

    /// For a solution that is kept without a word on how it should do.
    pub fn anything() -> Self {
        Self { score: Some(ExpectedScore::Between(0.0, f64::INFINITY)), ..Self::default() }
    }

    /// The verdicts that the program as a whole may get; `None` if no particular ones are expected.
    pub fn overall(&self) -> Option<Vec<Verdict>> {
        let of_all_tests = self.rules.iter().filter(|rule| rule.tests.is_none());
        let required = of_all_tests.clone().map(|rule| &rule.required);
        let permitted = of_all_tests.map(|rule| &rule.permitted);
        let lists = [&self.verdicts].into_iter().chain(required).chain(permitted);
        lists.filter(|list| !list.is_empty()).min_by_key(|list| list.len()).cloned()
    }

    pub fn is_empty(&self) -> bool {
        self.verdicts.is_empty()
            && self.rules.is_empty()
            && self.score.is_none()
            && self.groups.is_empty()
    }

    pub fn is_accepted(&self) -> bool {
        let passes = |verdict: &Verdict| matches!(verdict, Verdict::Accepted | Verdict::Partial);
        self.overall().is_some_and(|verdicts| {
            verdicts.contains(&Verdict::Accepted) && verdicts.iter().all(passes)
        })
    }

    /// Whether a test that no longer matters to the score may still matter here.
    pub fn needs_every_test(&self) -> bool {
        !self.passed_over.is_empty()
            || !self.rules.is_empty()
            || self.groups.iter().any(|group| group.on_any_test)
    }
}
