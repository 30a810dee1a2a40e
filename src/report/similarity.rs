//! Which submissions are alike. This is evidence for a person, and decides nothing.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Two authors' programs for one problem, or an author's and one from the archive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SimilarPair {
    pub problem: String,
    pub a: String,
    /// An author, or the path of a program in the archive.
    pub b: String,
    pub a_id: Option<String>,
    pub b_id: Option<String>,
    /// The share of their code that both have, with rare code counting most: from 0 to 1.
    pub score: f64,
    /// Whether it stands out from the class.
    pub flagged: bool,
    /// What they share is worth as much as this many tokens that nobody else has.
    pub rare_tokens: u32,
    /// Whether that is so little that chance may explain any score.
    pub too_little: bool,
    /// The places of the two in the `programs` of the problem's comparison.
    pub programs: [usize; 2],
    pub matches: Vec<Match>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wrong_outputs: Vec<SharedWrongOutput>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Match {
    pub a: Passage,
    pub b: Passage,
    pub tokens: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    pub file: String,
    pub first_line: u32,
    pub last_line: u32,
}

/// A test on which two graded programs first go wrong in the same way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedWrongOutput {
    pub test: String,
    pub message: String,
    /// How many other authors fail it in this way too.
    pub others: usize,
}

/// How one problem's class looks as a whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub problem: String,
    pub authors: usize,
    /// The count of authors with no program that is long enough to tell.
    pub authors_too_short: usize,
    /// The submissions that have too little code of their own, by name.
    pub too_short: Vec<String>,
    pub archived: usize,
    /// The score from which a pair is flagged.
    pub threshold: f64,
    /// The counts of pairs of authors by score, in equal steps from 0 to 1. Programs that are too
    /// short are left out.
    pub histogram: Vec<usize>,
    /// Whether the class is so large that `histogram` counts a sample of its pairs.
    pub sampled: bool,
    /// Those whom flagged pairs connect.
    pub groups: Vec<Vec<Party>>,
    /// The programs of the pairs that are listed.
    pub programs: Vec<ComparedProgram>,
}

/// An author, or a program in the archive.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Party {
    pub archived: bool,
    pub name: String,
    pub id: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ComparedProgram {
    #[serde(flatten)]
    pub party: Party,
    pub submission: String,
    /// Which of the author's attempts this is, from 1, and how many there were.
    pub attempt: usize,
    pub attempts: usize,
    pub sources: Vec<SourceText>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceText {
    pub name: String,
    pub text: String,
    /// Whether `text` is only the start of the file.
    pub cut: bool,
}

/// The files, folders and zips of `--starter` and `--archive`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ReferencePaths {
    pub starter: Vec<PathBuf>,
    pub archive: Vec<PathBuf>,
}

impl ReferencePaths {
    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.starter.iter().chain(&self.archive)
    }

    pub fn is_empty(&self) -> bool {
        self.all().next().is_none()
    }
}

impl Comparison {
    /// Whether most of the class has programs that are too short to tell.
    pub fn is_mostly_too_short(&self) -> bool {
        self.authors > 1 && 2 * self.authors_too_short >= self.authors
    }
}

/// A score as people read it. It is rounded down, so that 100% means all.
pub fn percent(score: f64) -> String {
    format!("{}%", (score * 100.0 + 1e-6).floor())
}
