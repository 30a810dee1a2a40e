//! One new input, and how the reference and the suspects do on it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::input_source::InputSource;
use super::suspects::{Role, Suspects};
use crate::engine::Session;
use crate::judge::{Case, Data, Evaluation, JudgeError};
use crate::problem::TestRules;
use crate::report::{Code, Verdict};

/// A failure is run again this often before it counts.
const REPEATS: usize = 3;
/// Of an output, this much is kept, and compared between programs.
const KEPT_OUTPUT: usize = 4096;

pub struct Trials<'a> {
    pub session: &'a Session<'a>,
    pub source: &'a InputSource<'a>,
    pub suspects: &'a Suspects<'a>,
    rules: Arc<TestRules>,
}

/// A valid input, with the reference's answer. Both are in memory, so it holds no file open.
pub struct Test {
    pub case: Case,
}

/// Why an input proves nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    Invalid,
    ReferenceFails,
    /// A generator, a validator or the checker did.
    ToolFails,
}

#[derive(Clone)]
pub struct SetAside {
    pub obstacle: Obstacle,
    pub why: String,
    pub input: Vec<u8>,
}

#[derive(Clone)]
pub struct Failure {
    pub verdict: Verdict,
    pub message: String,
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

impl<'a> Trials<'a> {
    pub fn new(
        session: &'a Session<'a>,
        source: &'a InputSource<'a>,
        suspects: &'a Suspects<'a>,
    ) -> Self {
        Self { session, source, suspects, rules: source.problem.rules_for_new_test(None) }
    }

    /// Validates an input, and has the reference answer it within the problem's limits.
    pub fn prepare(&self, input: &[u8]) -> Result<Test, SetAside> {
        let aside = |obstacle, why: String| SetAside { obstacle, why, input: input.to_owned() };
        if let Some(fault) = self.source.objection(input) {
            let obstacle = if fault.code == Code::InvalidInput {
                Obstacle::Invalid
            } else {
                Obstacle::ToolFails
            };
            return Err(aside(obstacle, fault.message));
        }
        let case = Case::without_answer(Data::from_bytes(input.to_owned()), &self.rules);
        self.answer(case)
            .map(|case| Test { case })
            .map_err(|error| aside(Obstacle::ReferenceFails, error.to_string()))
    }

    fn answer(&self, case: Case) -> Result<Case, JudgeError> {
        let reference = &self.suspects.reference;
        let (case, objection) = if self.source.problem.judging.is_dialogue() {
            let result = reference.evaluate(&case)?.outcome.check_result;
            (case, Some(result).filter(|result| result.verdict.is_failure()))
        } else {
            let answer = reference.answer(&case)?.answer.to_vec()?;
            let case = case.with_answer(Data::from_bytes(answer));
            let objection = reference.objection_to_answer(&case)?;
            (case, objection)
        };
        objection.map_or(Ok(case), |result| {
            Err(JudgeError::Failed(format!(
                "the reference got {}, as {}",
                result.verdict,
                result.sentence()
            )))
        })
    }

    /// How a suspect fails a test; `None` if it passes. JE is among the failures.
    pub fn run(&self, suspect: usize, test: &Test) -> Option<Failure> {
        let failure = match self.suspects.all[suspect].judge.evaluate(&test.case) {
            Ok(Evaluation { outcome, output, .. }) => Failure {
                verdict: outcome.verdict(),
                message: outcome.check_result.sentence(),
                output: String::from_utf8_lossy(&output.head[..output.head.len().min(KEPT_OUTPUT)])
                    .into_owned(),
            },
            Err(error) => Failure {
                verdict: Verdict::JudgeError,
                message: error.to_string(),
                output: String::new(),
            },
        };
        // Ctrl-C reaches the programs too, and may be what ended this one.
        Some(failure).filter(|own| own.verdict.is_failure() && !self.session.interrupt.is_raised())
    }

    /// Like [`Self::run`], but only a failure that is the suspect's own fault.
    pub fn fails(&self, suspect: usize, test: &Test) -> Option<Failure> {
        self.run(suspect, test).filter(|failure| failure.verdict != Verdict::JudgeError)
    }

    pub fn repeat(&self, suspect: usize, test: &Test, first: &Failure) -> Repeated {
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

    /// Whether the reference's answer holds when it is run again.
    pub fn is_answer_stable(&self, test: &Test) -> bool {
        let again = self.suspects.reference.evaluate(&test.case);
        again.is_ok_and(|again| again.outcome.verdict() == Verdict::Accepted)
    }

    /// Pupils have many faults, so theirs count only when they are alike. The jury's solutions are
    /// trusted: when most fail in any way, the input likely breaks a promise of the statement.
    pub fn dissent(&self, test: &Test) -> Option<Dissent> {
        let all = &self.suspects.all;
        let mut asked: Vec<usize> = (0..all.len()).filter(|at| all[*at].is_independent).collect();
        // The jury votes twice, on one run each.
        let runs = vec![OnceLock::new(); all.len()];
        let failure_of = |at: usize| {
            runs[at].get_or_init(|| self.fails(at, test).filter(|own| !own.hits_a_limit())).clone()
        };
        self.majority(&asked, failure_of, Failure::gist).or_else(|| {
            asked.retain(|at| matches!(all[*at].candidate.role, Role::Jury));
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

impl Test {
    pub fn input(&self) -> &[u8] {
        &self.case.input.head
    }
}

impl Failure {
    /// Such a run is slow, and says nothing of what the answer is.
    pub fn hits_a_limit(&self) -> bool {
        matches!(self.verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit)
    }

    /// The same for two runs that fail alike.
    fn gist(&self) -> String {
        self.output
            .split_whitespace()
            .fold(self.verdict.to_string(), |gist, word| gist + " " + word)
    }
}
