//! The guesses that a score may rest on. A guess that cannot change the score is no doubt.

use crate::problem::Problem;
use crate::report::{CaseResult, FileUse, Guess, ProgramResult, ScoreDoubt};
use crate::submissions::AttemptOrder;
use crate::text::wording::few;
use crate::units::exact;

/// One of several attempts, any of which may be the last.
pub struct Rival {
    attempt: usize,
    name: String,
    digest: String,
    score: Option<f64>,
}

impl Rival {
    /// `score` is what the attempt earns after its late penalty.
    pub fn of(result: &ProgramResult, score: Option<f64>) -> Option<Self> {
        let handed_in = result.handed_in.as_ref()?;
        let (name, digest) = (result.name().to_owned(), handed_in.digest.clone());
        Some(Self { attempt: handed_in.attempt, name, digest, score })
    }
}

pub fn about_attempts(order: AttemptOrder, mut rivals: Vec<Rival>) -> Option<ScoreDoubt> {
    rivals.sort_by_key(|rival| rival.attempt);
    let first = rivals.first()?;
    let files = few(rivals.iter().map(|rival| {
        format!("{} ({})", rival.name, rival.score.map_or("no score".to_owned(), exact::show))
    }));
    if order == AttemptOrder::MaybeSeveralAuthors
        && rivals.iter().any(|rival| rival.digest != first.digest)
    {
        return Some(ScoreDoubt {
            about: Guess::Author,
            message: format!("{files} may be the work of different people"),
            hint: "move each person's folder to the top, or pass --pattern; if they are one person's attempts, pass --attempt best".to_owned(),
        });
    }
    rivals.iter().any(|rival| rival.score != first.score).then(|| ScoreDoubt {
        about: Guess::Attempt,
        message: format!("no name says which is the last of {files}"),
        hint: "pass --attempt best, or leave out the others with --exclude".to_owned(),
    })
}

/// `files` could not be placed, and their author has no program for the problem.
pub fn about_unplaced<'a>(files: impl Iterator<Item = &'a FileUse>) -> Option<ScoreDoubt> {
    let names = few(files.map(|file| &file.path));
    (!names.is_empty()).then(|| ScoreDoubt {
        about: Guess::Problem,
        message: format!("there is no program, and {names} could not be graded"),
        hint: "rename or unpack that file, or leave it out with --exclude".to_owned(),
    })
}

/// A subtask's sum and its weakest test differ only if its tests earn different credit.
pub fn about_scoring(problem: &Problem, result: &ProgramResult) -> Option<ScoreDoubt> {
    let is_uneven = |group: &str| {
        let cases = result.cases.iter().filter(|case| case.name.group.as_deref() == Some(group));
        let credits: Vec<Option<f64>> = cases.map(credit).collect();
        credits.iter().any(|own| own.is_none() || *own != credits[0])
    };
    let mut groups = result.groups.iter().filter(|group| group.max_score > 0.0);
    (problem.scoring.is_guessed && groups.any(|group| is_uneven(&group.name))).then(|| ScoreDoubt {
        about: Guess::Scoring,
        message: "the package does not say whether a subtask is its tests' sum or its weakest test"
            .to_owned(),
        hint: "write [[group]] tables in a problem.toml".to_owned(),
    })
}

/// Returns `None` for a test that was not run.
fn credit(case: &CaseResult) -> Option<f64> {
    case.cpu_ms().map(|_| case.credit)
}
