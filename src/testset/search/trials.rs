//! Running the suspects on one new test, and asking whether they outvote the reference.

use std::collections::BTreeMap;
use std::sync::OnceLock;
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
    /// It counts however the program fails, since that is one of the jury's accepted solutions.
    Always,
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

/// The majority that fails an input, and so puts it or the reference in doubt.
#[derive(Clone)]
pub struct Dissent {
    pub agreeing: Vec<usize>,
    pub asked: usize,
    /// The first one's.
    pub failure: Failure,
    pub is_alike: bool,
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

    /// Pupils have many faults, so theirs count only when they are alike. The jury's solutions are
    /// trusted: when most fail in any way, the input likely breaks a guarantee of the statement.
    pub fn dissent(&self, test: &NewTest) -> Option<Dissent> {
        let all = &self.suspects;
        let mut asked: Vec<usize> =
            (0..all.len()).filter(|at| all[*at].vote != Vote::None).collect();
        // The jury votes twice, on one run each.
        let runs = vec![OnceLock::new(); all.len()];
        let failure_of = |at: usize| {
            runs[at].get_or_init(|| self.fails(at, test).filter(|own| !own.hits_a_limit())).clone()
        };
        self.majority(&asked, failure_of, Failure::gist).or_else(|| {
            asked.retain(|at| all[*at].vote == Vote::Always);
            self.majority(&asked, failure_of, |_| String::new())
        })
    }

    /// More than half of `asked`, if so many fail with one `kind`. One program alone is no majority.
    fn majority(
        &self,
        asked: &[usize],
        failure_of: impl Fn(usize) -> Option<Failure> + Sync,
        kind: fn(&Failure) -> String,
    ) -> Option<Dissent> {
        let mut kinds: BTreeMap<String, Vec<(usize, Failure)>> = BTreeMap::new();
        // Once half have passed, the rest cannot outvote them.
        let mut passed = 0;
        for some in asked.chunks(asked.len().div_ceil(4).max(1)) {
            if asked.len() < 2 || 2 * passed >= asked.len() {
                return None;
            }
            let fails = |at: &usize| Some((*at, failure_of(*at)?));
            let failures: Vec<_> =
                self.session.in_parallel(|| some.par_iter().filter_map(fails).collect());
            passed += some.len() - failures.len();
            for (suspect, failure) in failures {
                kinds.entry(kind(&failure)).or_default().push((suspect, failure));
            }
        }
        let most = kinds.into_values().find(|own| 2 * own.len() > asked.len())?;
        let (agreeing, failures): (Vec<usize>, Vec<Failure>) = most.into_iter().unzip();
        let failure = failures.first()?.clone();
        let is_alike = failures.iter().all(|own| own.gist() == failure.gist());
        Some(Dissent { agreeing, asked: asked.len(), failure, is_alike })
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
