//! Running the suspects on one new test, and asking whether they outvote the reference.

use std::collections::BTreeMap;
use std::time::Instant;

use rayon::prelude::*;

use crate::compare::read_range;
use crate::engine::Session;
use crate::judge::{Evaluation, Judge, Outcome};
use crate::problem::NewTestRules;
use crate::report::Verdict;
use crate::testset::input_source::InputSource;
use crate::testset::maker::{NewTest, TestMaker, Unusable};

/// A failure is run again this often before it counts.
const REPEATS: usize = 3;
/// This much of a failing output is kept, and this much of that is compared between programs.
const KEPT_OUTPUT: usize = 1 << 20;
const COMPARED_OUTPUT: usize = 4096;

/// All that a search works with.
pub struct Trials<'a> {
    pub session: &'a Session<'a>,
    pub source: &'a InputSource<'a>,
    pub maker: TestMaker<'a>,
    pub rules: NewTestRules,
    pub suspects: Vec<Suspect<'a>>,
}

/// A program that may be wrong.
#[derive(Clone, Copy)]
pub struct Suspect<'a> {
    pub judge: &'a Judge<'a>,
    pub vote: Vote,
}

/// How a program's failure counts against the reference.
#[derive(Clone, Copy, PartialEq)]
pub enum Vote {
    /// It does not count: the program is a copy, a mutant, or known to be wrong.
    None,
    /// It counts together with the programs that fail in the same way.
    IfAlike,
    /// One failure is enough, since the jury has accepted the program.
    Jury,
}

#[derive(Clone)]
pub struct Failure {
    pub outcome: Outcome,
    pub output: String,
}

pub enum Repeated {
    Same,
    /// It fails every time, but not in the same way.
    Differs,
    /// It passes now and then.
    Passes,
}

/// The programs that fail an input, and so put it or the reference in doubt.
#[derive(Clone)]
pub struct Dissent {
    pub agreeing: Vec<usize>,
    pub asked: usize,
    /// The first one's.
    pub failure: Failure,
    pub is_alike: bool,
    /// They are accepted solutions of the jury, and need not be a majority.
    pub is_of_jury: bool,
}

impl Trials<'_> {
    pub fn make(&self, input: &[u8]) -> Result<NewTest, Unusable> {
        self.maker.make(input.to_owned(), &self.rules)
    }

    pub fn is_late(&self, deadline: Option<Instant>) -> bool {
        self.session.interrupt.is_raised() || deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// Runs a suspect on a test. JE is among the failures.
    pub fn run(&self, suspect: usize, test: &NewTest) -> Result<Outcome, Failure> {
        match self.suspects[suspect].judge.evaluate(&test.case) {
            // Ctrl-C reaches the programs too, and may be what ended this one.
            _ if self.session.interrupt.is_raised() => {
                Ok(Outcome::without_run(Verdict::Skipped, "interrupted"))
            }
            Ok(evaluation) if evaluation.outcome.verdict().is_failure() => Err(evaluation.into()),
            Ok(evaluation) => Ok(evaluation.outcome),
            Err(error) => Err(Failure {
                outcome: Outcome::without_run(Verdict::JudgeError, error.to_string()),
                output: String::new(),
            }),
        }
    }

    /// Returns how a suspect fails a test, if that is its own fault.
    pub fn fails(&self, suspect: usize, test: &NewTest) -> Option<Failure> {
        self.run(suspect, test).err().filter(|failure| failure.verdict() != Verdict::JudgeError)
    }

    pub fn repeat(&self, suspect: usize, test: &NewTest, first: &Failure) -> Repeated {
        let mut repeated = Repeated::Same;
        for _ in 0..if first.hits_a_limit() { 1 } else { REPEATS } {
            match self.fails(suspect, test) {
                None => return Repeated::Passes,
                Some(again) if !first.hits_a_limit() && again.gist() != first.gist() => {
                    repeated = Repeated::Differs;
                }
                Some(_) => {}
            }
        }
        repeated
    }

    /// True if the reference's answer holds when it is run again.
    pub fn is_answer_stable(&self, test: &NewTest) -> bool {
        self.maker.reference.is_none_or(|reference| {
            let again = reference.evaluate(&test.case);
            again.is_ok_and(|again| again.outcome.verdict() == Verdict::Accepted)
        })
    }

    /// Nobody is blamed on an input on which the jury's accepted solutions differ. Pupils have many
    /// faults, so theirs count only when more than half are alike.
    pub fn dissent(&self, test: &NewTest) -> Option<Dissent> {
        let voting = |votes: &[Vote]| -> Vec<usize> {
            (0..self.suspects.len()).filter(|at| votes.contains(&self.suspects[*at].vote)).collect()
        };
        let failures = |asked: &[usize]| -> Vec<(usize, Failure)> {
            let fails =
                |at: &usize| Some((*at, self.fails(*at, test).filter(|it| !it.hits_a_limit())?));
            self.session.in_parallel(|| asked.par_iter().filter_map(fails).collect())
        };
        let (jury, others) = (voting(&[Vote::Jury]), voting(&[Vote::IfAlike]));
        if let Some(dissent) = Dissent::of(failures(&jury), jury.len()) {
            return Some(Dissent { is_of_jury: true, ..dissent });
        }
        let mut kinds: BTreeMap<String, Vec<(usize, Failure)>> = BTreeMap::new();
        // Once half have passed, the rest cannot outvote them. One program alone is no majority.
        let (asked, mut passed) = (jury.len() + others.len(), jury.len());
        for some in others.chunks(others.len().div_ceil(4).max(1)) {
            if asked < 2 || 2 * passed >= asked {
                return None;
            }
            let failures = failures(some);
            passed += some.len() - failures.len();
            for (suspect, failure) in failures {
                kinds.entry(failure.gist()).or_default().push((suspect, failure));
            }
        }
        Dissent::of(kinds.into_values().find(|own| 2 * own.len() > asked)?, asked)
    }
}

impl Dissent {
    pub fn of(failures: Vec<(usize, Failure)>, asked: usize) -> Option<Self> {
        let (agreeing, failures): (Vec<usize>, Vec<Failure>) = failures.into_iter().unzip();
        let failure = failures.first()?.clone();
        let is_alike = failures.iter().all(|own| own.gist() == failure.gist());
        Some(Self { agreeing, asked, failure, is_alike, is_of_jury: false })
    }
}

impl From<Evaluation> for Failure {
    fn from(Evaluation { outcome, output, .. }: Evaluation) -> Self {
        let output = read_range(&output, 0, KEPT_OUTPUT).unwrap_or_default();
        Self { outcome, output: String::from_utf8_lossy(&output).into_owned() }
    }
}

impl Failure {
    pub fn verdict(&self) -> Verdict {
        self.outcome.verdict()
    }

    pub fn message(&self) -> String {
        self.outcome.check_result.sentence()
    }

    /// Such a run is slow, and says nothing of what the answer is.
    pub fn hits_a_limit(&self) -> bool {
        matches!(self.verdict(), Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit)
    }

    pub fn start_of_output(&self) -> &str {
        let end = (0..=COMPARED_OUTPUT).rfind(|end| self.output.is_char_boundary(*end));
        &self.output[..end.unwrap_or(0)]
    }

    /// Returns a text that is the same for two runs that fail alike.
    fn gist(&self) -> String {
        let words = self.start_of_output().split_whitespace();
        words.fold(self.verdict().to_string(), |gist, word| gist + " " + word)
    }
}
