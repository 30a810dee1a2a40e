//! What a problem's results say about its tests.

use serde::{Deserialize, Serialize};

use super::verdict::Verdict;

/// Which tests catch which wrong solutions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Catches {
    /// Those that should fail.
    pub solutions: Vec<Caught>,
    /// Those that catch any. The tests that the set could least do without come first.
    pub tests: Vec<Catcher>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Caught {
    pub submission: String,
    /// A number of tests.
    pub caught_by: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Catcher {
    pub test: String,
    /// One for each of the solutions.
    pub verdicts: Vec<Verdict>,
}

/// A test that every program fails, or that most fail in the same way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SuspectTest {
    pub test: String,
    pub judged: usize,
    pub passed: usize,
    /// How many give the commonest wrong answer, and its message.
    pub alike: usize,
    pub how: String,
}
