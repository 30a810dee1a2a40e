//! Trying inputs until one fails, and making that one small.
//!
//! Inputs are numbered, and the lowest number that fails wins, so the result does not depend on
//! how many run at once.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::coverage::Coverage;
use crate::engine::inputs::{Inputs, spec_fault};
use crate::engine::{Event, Session};
use crate::judge::{Case, Data, Evaluation, Generator, Judge, JudgeError, Outcome};
use crate::problem::{InputRules, TestRules};
use crate::report::{Code, Finding, Verdict};
use crate::spec::{self, Spec};

/// With nothing to shrink by, so many more inputs are tried for a smaller failure.
const TRIES_FOR_SMALLER: u64 = 200;
const TRIES_FOR_SMALLER_TLE: u64 = 10;
const LONGEST_SHRINK: Duration = Duration::from_secs(60);

pub struct Search<'a> {
    pub session: &'a Session<'a>,
    pub inputs: &'a Inputs<'a>,
    /// The problem's, as `--set` narrows it.
    pub spec: Option<Spec>,
    /// With its arguments. Without one, inputs come from the spec.
    pub generator: Option<(Generator, Vec<String>)>,
    /// An interactive problem has none.
    pub reference: Option<Reference<'a>>,
    pub solution: Judge<'a>,
    pub rules: Arc<TestRules>,
    pub seed: u64,
    pub coverage: Mutex<Coverage>,
    /// The size of the smallest of the spec's large inputs that was too much for the reference.
    pub too_large: AtomicUsize,
}

/// It is often a brute force, so it gets more time, and is excused from the spec's large inputs.
pub struct Reference<'a> {
    pub patient: Judge<'a>,
    pub within_limits: Judge<'a>,
}

/// One input, with the run that decided it.
pub struct Trial {
    pub number: u64,
    pub case: Case,
    pub output: Data,
    pub outcome: Outcome,
    /// The reference failed, and the run is its own.
    pub is_of_reference: bool,
}

/// Neither the solution nor the reference, but something else failed, on this input if there was one.
pub struct Breakdown {
    pub number: u64,
    pub finding: Finding,
    pub input: Option<Vec<u8>>,
}

type Find = Result<Trial, Box<Breakdown>>;

impl Search<'_> {
    /// The count of inputs tried, and the first failure; or the last pass, if none failed.
    pub fn first_failure(&self, most: u64, deadline: Option<Instant>) -> (u64, Option<Find>) {
        let (next, end) = (AtomicU64::new(0), AtomicU64::new(most));
        let (first, last_pass) = (Mutex::new(None::<Find>), Mutex::new(None));
        let tried = AtomicU64::new(0);
        let is_over = || {
            self.session.interrupt.is_raised()
                || deadline.is_some_and(|deadline| Instant::now() >= deadline)
        };
        (self.session.observer)(Event::Started {
            doing: "stressing",
            total: if most == u64::MAX { 0 } else { most as usize },
        });
        self.session.pool.broadcast(|_| {
            while !is_over() {
                let number = next.fetch_add(1, Ordering::Relaxed);
                if number >= end.load(Ordering::Relaxed) {
                    break;
                }
                let Some(find) = self.attempt(number) else { continue };
                tried.fetch_add(1, Ordering::Relaxed);
                (self.session.observer)(Event::Finished { has_failed: false });
                if find.as_ref().is_ok_and(Trial::passed) {
                    *last_pass.lock().unwrap_or_else(PoisonError::into_inner) = Some(find);
                    continue;
                }
                let mut first = first.lock().unwrap_or_else(PoisonError::into_inner);
                if number < end.fetch_min(number, Ordering::Relaxed) {
                    *first = Some(find);
                }
            }
        });
        match first.into_inner().unwrap_or_else(PoisonError::into_inner) {
            Some(find) => (end.into_inner() + 1, Some(find)),
            None => {
                (tried.into_inner(), last_pass.into_inner().unwrap_or_else(PoisonError::into_inner))
            }
        }
    }

    /// A smaller input that is valid and fails the same way, or else `found` itself.
    pub fn smallest(&self, found: Trial) -> Trial {
        let verdict = found.outcome.verdict();
        let is_of_reference = found.is_of_reference;
        let is_alike = |trial: &Trial| {
            trial.outcome.verdict() == verdict && trial.is_of_reference == is_of_reference
        };
        let Some(spec) = &self.spec else {
            let tries = if verdict == Verdict::TimeLimit {
                TRIES_FOR_SMALLER_TLE
            } else {
                TRIES_FOR_SMALLER
            };
            let numbers: Vec<u64> = (1..=tries).map(|step| found.number + step).collect();
            let smaller = |number: &u64| {
                let input = self
                    .input(*number)
                    .ok()
                    .filter(|input| (input.len() as u64) < found.case.input.size)?;
                self.try_input(*number, input, false)?.ok().filter(is_alike)
            };
            let others = self
                .session
                .each("looking for a smaller input", &numbers, smaller)
                .into_iter()
                .flatten();
            return others.min_by_key(|trial| trial.case.input.size).unwrap_or(found);
        };

        (self.session.observer)(Event::Started { doing: "shrinking", total: 0 });
        let (started, mut failures) = (Instant::now(), Vec::new());
        let smallest = spec.shrink(&found.case.input.head, &mut |candidate| {
            if self.session.interrupt.is_raised() || started.elapsed() > LONGEST_SHRINK {
                return ControlFlow::Break(());
            }
            (self.session.observer)(Event::Finished { has_failed: false });
            let trial =
                self.try_input(found.number, candidate.to_vec(), false).and_then(Result::ok);
            let trial = trial.filter(is_alike);
            ControlFlow::Continue(trial.map(|trial| failures = vec![trial]).is_some())
        });
        failures.into_iter().find(|trial| trial.case.input.head == smallest).unwrap_or(found)
    }

    /// The seed from which the input of this number is found again.
    pub fn seed_of(&self, number: u64) -> u64 {
        if self.generator.is_some() { self.seed + number } else { self.seed }
    }

    fn is_large(&self, number: u64) -> bool {
        self.generator.is_none() && spec::is_large(number)
    }

    /// `None` when interrupted, or when the input is too large for the reference.
    fn attempt(&self, number: u64) -> Option<Find> {
        // Each further time-out would cost as much as a thousand small inputs.
        let most_bytes = self.too_large.load(Ordering::Relaxed) / 2;
        match self.input(number) {
            _ if self.session.interrupt.is_raised() => None,
            Ok(input) if self.is_large(number) && input.len() > most_bytes => None,
            Ok(input) => self.try_input(number, input, true),
            Err(finding) => Some(Err(Box::new(Breakdown { number, finding, input: None }))),
        }
    }

    fn input(&self, number: u64) -> Result<Vec<u8>, Finding> {
        let problem = self.solution.problem;
        match (&self.generator, self.spec.as_ref().zip(problem.authoring.spec.as_ref())) {
            (Some((generator, arguments)), _) => {
                let seed = self.seed_of(number).to_string();
                let arguments: Vec<String> = arguments
                    .iter()
                    .map(|word| word.replace("{seed}", &seed).replace("{index}", &seed))
                    .collect();
                generator
                    .generate(&self.session.executor, &arguments)
                    .map_err(|error| Finding::error(Code::ToolFailed, error.to_string()))
            }
            (None, Some((spec, path))) => spec
                .corner(self.seed, number)
                .map_err(|error| problem.about(path, spec_fault(error))),
            (None, None) => {
                Err(Finding::error(Code::ToolFailed, "there is neither a spec nor a generator"))
            }
        }
    }

    fn try_input(&self, number: u64, input: Vec<u8>, is_counted: bool) -> Option<Find> {
        let validation = self.inputs.validate(&input, &InputRules::default());
        let invalid = validation.findings.into_iter().next();
        let case = Case::without_answer(Data::from_bytes(input), &self.rules);
        let finding = match invalid {
            Some(fault) => {
                let line = fault.line.map(|line| format!(" on line {line}")).unwrap_or_default();
                Finding::error(
                    fault.code,
                    format!("a generated input is not valid{line}, {}", fault.message),
                )
            }
            None => match self.judge(number, &case) {
                Ok(trial) => {
                    if is_counted && trial.is_some() {
                        let reached = validation.reached.first().map(|(_, reached)| reached);
                        let mut all = self.coverage.lock().unwrap_or_else(PoisonError::into_inner);
                        all.add(number, &case.input.head, reached);
                    }
                    return trial.map(Ok);
                }
                Err(JudgeError::Interrupted) => return None,
                Err(JudgeError::Failed(message)) => Finding::error(Code::ToolFailed, message),
            },
        };
        (!self.session.interrupt.is_raised())
            .then(|| Err(Box::new(Breakdown { number, finding, input: Some(case.input.head) })))
    }

    fn judge(&self, number: u64, input: &Case) -> Result<Option<Trial>, JudgeError> {
        let mut case = input.share()?;
        if let Some(reference) = &self.reference {
            let is_large = self.is_large(number);
            let judge = if is_large { &reference.within_limits } else { &reference.patient };
            let Evaluation { outcome, output, has_run_well } = judge.evaluate_reference(&case)?;
            if is_large && matches!(outcome.verdict(), Verdict::TimeLimit | Verdict::MemoryLimit) {
                self.too_large.fetch_min(case.input.size as usize, Ordering::Relaxed);
                return Ok(None);
            } else if !has_run_well {
                return Ok(Some(Trial { number, case, output, outcome, is_of_reference: true }));
            }
            case = case.with_answer(output);
        }
        let Evaluation { outcome, output, .. } = self.solution.evaluate(&case)?;
        Ok(Some(Trial { number, case, output, outcome, is_of_reference: false }))
    }
}

impl Trial {
    pub fn passed(&self) -> bool {
        self.outcome.verdict() == Verdict::Accepted
    }
}
