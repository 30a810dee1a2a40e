//! What `strengthen` found out about one problem's tests.

use serde::{Deserialize, Serialize};

use super::verdict::Verdict;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Strength {
    pub problem: String,
    pub inputs_from: InputsFrom,
    /// How many distinct, valid inputs were tried.
    pub inputs: u64,
    pub largest_input_bytes: u64,
    pub seed: u64,
    pub exposed: Vec<Exposed>,
    /// The failures on inputs that are not known to be valid.
    #[serde(default)]
    pub disagreements: Vec<Disagreement>,
    pub tests: Vec<TestText>,
    pub mutants: MutantCounts,
    /// The programs, but for mutants, that pass the tests and against which nothing was proven.
    pub unexposed: Vec<Suspected>,
    /// Those that fail an input on some runs, and pass it on others.
    pub varying: Vec<Suspected>,
    pub doubts: Vec<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum InputsFrom {
    Spec,
    Inferred,
    Generator,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suspected {
    pub submission: String,
    pub author: Option<String>,
}

/// A program that passes the problem's tests, and fails a new one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exposed {
    #[serde(flatten)]
    pub program: Suspected,
    pub mutation: Option<Mutation>,
    /// A position in `tests`.
    pub test: usize,
    pub verdict: Verdict,
    pub message: String,
    /// Whether it fails every time, but not with the same output.
    pub varies: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Disagreement {
    /// Its `test` only tells the inputs apart.
    #[serde(flatten)]
    pub failure: Exposed,
    pub input: String,
    /// What the reference prints, and the start of what the program does.
    #[serde(default)]
    pub answer: String,
    #[serde(default)]
    pub output: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mutation {
    pub kind: String,
    pub file: String,
    pub line: u32,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestText {
    pub input: String,
    /// Empty for an interactive problem.
    pub answer: String,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct MutantCounts {
    pub built: usize,
    pub caught_by_tests: usize,
    pub caught_by_new_tests: usize,
    pub unproven: usize,
}

/// An input on which accepted solutions, or most of the other programs, go against the reference.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Doubt {
    pub input: String,
    pub answer: String,
    /// What the first of them prints, and the verdict that it gets.
    pub output: String,
    pub verdict: Verdict,
    pub agreeing: Vec<String>,
    /// How many programs were asked.
    pub asked: usize,
    /// Whether they all fail as the first does.
    pub alike: bool,
    /// Whether they are accepted solutions of the jury. Then one is enough.
    #[serde(default)]
    pub jury: bool,
}
