//! The programs that pass every test of a problem, and so may be wrong without anybody knowing.

use std::collections::HashSet;

use super::mutants;
use crate::engine::{
    CachePolicy, CommandError, OpenProblem, Outcomes, RunPlan, Session, SolutionChoice,
    doubt_about_reference,
};
use crate::judge::{Judge, LimitOverride, SkipPolicy};
use crate::program::{BuildError, ProgramSource};
use crate::report::{Code, Finding, Mutation, Suspected, Verdict};
use crate::testset::search::{self, SUSPECT_LIMITS, Vote};
use crate::text::wording::{count, few};

pub struct Candidate {
    pub source: ProgramSource,
    pub role: Role,
}

pub enum Role {
    /// Given on the command line.
    Named,
    /// One of the jury's, filed as accepted.
    Accepted,
    /// One of the jury's, of which nothing is said.
    Unfiled,
    /// One of the jury's, which the jury says is not right.
    FiledWrong,
    /// With its author.
    Submission(String),
    Mutant(Mutation),
}

pub struct Suspect<'a> {
    pub candidate: Candidate,
    pub judge: Judge<'a>,
    /// Whether it is a witness for or against the reference: somebody's own attempt at being right.
    pub is_independent: bool,
}

pub struct Suspects<'a> {
    pub reference: Judge<'a>,
    pub reference_source: ProgramSource,
    pub all: Vec<Suspect<'a>>,
    pub mutants_built: usize,
    pub mutants_caught_by_tests: usize,
    /// Of the builds so far.
    digests: HashSet<String>,
}

/// How a program did on the problem's tests.
enum Screening {
    Passes,
    Fails(String),
    DoesNotCompile,
    /// For a fault that is not its own.
    NotJudged(String),
}

/// The reference, and the other solutions that the user names or the problem files.
pub fn jury(
    session: &Session<'_>,
    problem: &OpenProblem,
    choice: &SolutionChoice,
) -> Result<Result<(ProgramSource, Vec<Candidate>), Finding>, CommandError> {
    let reference = match choice.reference(session, problem)? {
        Ok(reference) => reference.source,
        Err(none) => {
            let message = "there is no reference solution to say what the answers are";
            let none = Finding { message: message.to_owned(), ..none };
            return Ok(Err(none.hint("name a trusted one with --reference")));
        }
    };
    let named = choice.named(session, problem)?;
    let mut others = choice.all(session, problem)?;
    others.retain(|solution| solution.source.origin != reference.origin);
    let candidates = others.into_iter().map(|solution| {
        let role = if problem.has_accepted(&solution.source) {
            Role::Accepted
        } else if !solution.expectation.is_accepted() && !solution.expectation.is_empty() {
            Role::FiledWrong
        } else if named.iter().any(|own| own.source.origin == solution.source.origin) {
            Role::Named
        } else {
            Role::Unfiled
        };
        Candidate { source: solution.source, role }
    });
    Ok(Ok((reference.clone(), candidates.collect())))
}

impl<'a> Suspects<'a> {
    /// Keeps the candidates that pass the tests. It is an error if the reference does not.
    pub fn screen(
        session: &'a Session<'_>,
        problem: &'a OpenProblem,
        source: ProgramSource,
        candidates: Vec<Candidate>,
        findings: &mut Vec<Finding>,
    ) -> Result<Self, Vec<Finding>> {
        let tests = problem.judged_tests();
        let unusable = |why: &dyn std::fmt::Display| {
            let message = format!("the reference, {}, {why}", source.name);
            let finding =
                Finding::error(Code::DoubtfulReference, message).in_problem(&problem.name);
            vec![finding.hint("`gradebench verify` says more")]
        };
        match screen(session, problem, "running the reference", &[&source], &tests).pop() {
            _ if session.interrupt.is_raised() => return Err(Vec::new()),
            Some(Screening::Fails(how)) => return Err(unusable(&how)),
            Some(Screening::NotJudged(why)) => {
                return Err(unusable(&format!("cannot be judged: {why}")));
            }
            _ => {}
        }
        let reference = session.build_judge(problem, &source, LimitOverride::NONE);
        let reference =
            reference.map_err(|error| unusable(&format!("cannot be built: {error}")))?;
        if let Some(doubt) = doubt_about_reference(session, problem, &source) {
            return Err(vec![doubt]);
        }

        let sources: Vec<_> = candidates.iter().map(|candidate| &candidate.source).collect();
        let screenings = screen(session, problem, "running the suspects", &sources, &tests);
        let (mut passing, mut unjudged) = (Vec::new(), Vec::new());
        for (candidate, screening) in candidates.into_iter().zip(screenings) {
            let name = &candidate.source.name;
            let fault = match screening {
                Screening::Passes => {
                    passing.push(candidate);
                    continue;
                }
                Screening::NotJudged(why) => {
                    unjudged.push((name.clone(), why));
                    continue;
                }
                Screening::Fails(how) => format!("{name} {how} already"),
                Screening::DoesNotCompile => format!("{name} does not compile"),
            };
            if matches!(candidate.role, Role::Named | Role::Accepted) {
                let finding =
                    Finding::warning(Code::UnexpectedVerdict, fault).in_problem(&problem.name);
                findings.push(finding.hint("`gradebench run -s` shows why"));
            }
        }
        if let Some((_, why)) = unjudged.first().filter(|_| !session.interrupt.is_raised()) {
            let (programs, names) =
                (count(unjudged.len(), "program"), few(unjudged.iter().map(|own| &own.0)));
            let message = format!("{programs} could not be tried ({names}): {why}");
            findings.push(Finding::warning(Code::NotChecked, message).in_problem(&problem.name));
        }
        let mut suspects = Self {
            digests: reference.program.digest().into_iter().collect(),
            reference,
            reference_source: source,
            all: Vec::new(),
            mutants_built: 0,
            mutants_caught_by_tests: 0,
        };
        suspects.add(session, problem, passing);
        Ok(suspects)
    }

    pub fn add_mutants(
        &mut self,
        session: &'a Session<'_>,
        problem: &'a OpenProblem,
        most: usize,
        seed: u64,
        findings: &mut Vec<Finding>,
    ) {
        let Some(mut left) =
            mutants::of(&session.builder, problem, &self.reference_source, most, seed)
        else {
            let message =
                "no mutants were made: that takes a reference in C, C++, Python, Java or Rust";
            let note = Finding::note(Code::NotChecked, message).in_problem(&problem.name);
            findings.extend((most > 0).then_some(note));
            return;
        };
        // Many a mutant never ends. On one test, each such holds up only one core.
        let tests = problem.judged_tests();
        let size =
            |test: &usize| problem.tests[*test].input.metadata().map_or(0, |about| about.len());
        let smallest: Vec<usize> = tests.iter().copied().min_by_key(size).into_iter().collect();
        for (doing, tests) in [("building mutants", smallest), ("running mutants", tests)] {
            let sources: Vec<_> = left.iter().map(|(source, _)| source).collect();
            let screenings = screen(session, problem, doing, &sources, &tests);
            let caught = screenings.iter().filter(|own| matches!(own, Screening::Fails(_)));
            self.mutants_caught_by_tests += caught.count();
            let mut screenings = screenings.into_iter();
            left.retain(|_| matches!(screenings.next(), Some(Screening::Passes)));
        }
        self.mutants_built = self.mutants_caught_by_tests + left.len();
        let candidate = |(source, mutation)| Candidate { source, role: Role::Mutant(mutation) };
        self.add(session, problem, left.into_iter().map(candidate).collect());
    }

    /// A mutant that builds to the same bytes as another program needs no runs.
    fn add(&mut self, session: &'a Session<'_>, problem: &'a OpenProblem, passing: Vec<Candidate>) {
        let build =
            |own: &Candidate| session.build_judge(problem, &own.source, SUSPECT_LIMITS).ok();
        let judges = session.each("building the suspects", &passing, build);
        for (candidate, judge) in passing.into_iter().zip(judges) {
            let Some(judge) = judge.filter(|_| !session.interrupt.is_raised()) else { continue };
            let is_new = judge.program.digest().is_none_or(|digest| self.digests.insert(digest));
            let is_independent = match candidate.role {
                Role::Mutant(_) if !is_new => continue,
                Role::Mutant(_) | Role::FiledWrong => false,
                _ => is_new,
            };
            self.all.push(Suspect { candidate, judge, is_independent });
        }
    }
}

impl Suspect<'_> {
    pub fn for_search(&self) -> search::Suspect<'_> {
        let vote = match self.candidate.role {
            _ if !self.is_independent => Vote::None,
            Role::Accepted => Vote::Jury,
            _ => Vote::IfAlike,
        };
        search::Suspect { judge: &self.judge, vote }
    }

    pub fn mutation(&self) -> Option<&Mutation> {
        if let Role::Mutant(mutation) = &self.candidate.role { Some(mutation) } else { None }
    }

    pub fn named(&self) -> Suspected {
        let Candidate { source, role } = &self.candidate;
        let author = if let Role::Submission(author) = role { Some(author.clone()) } else { None };
        Suspected { submission: source.name.clone(), author }
    }
}

fn screen(
    session: &Session<'_>,
    problem: &OpenProblem,
    doing: &'static str,
    sources: &[&ProgramSource],
    tests: &[usize],
) -> Vec<Screening> {
    let plan = |source: &&ProgramSource| RunPlan {
        tests: tests.to_vec(),
        skips: SkipPolicy::AfterFailure,
        cache: CachePolicy::On,
        detailed_failures: 0,
        ..RunPlan::new(problem, (*source).clone())
    };
    let screening = |outcomes: Outcomes| {
        let failure = outcomes.by_test.iter().enumerate().find_map(|(test, outcome)| {
            Some((test, outcome.as_ref().filter(|own| own.verdict().is_failure())?))
        });
        match (&outcomes.built, failure) {
            (Err(BuildError::Rejected(_)), _) => Screening::DoesNotCompile,
            (Err(error), _) => Screening::NotJudged(error.to_string()),
            (_, Some((_, outcome))) if outcome.verdict() == Verdict::JudgeError => {
                Screening::NotJudged(outcome.check_result.sentence())
            }
            (_, Some((test, outcome))) => Screening::Fails(format!(
                "gets {} on test {}",
                outcome.verdict(),
                problem.tests[test].name
            )),
            (_, None) => Screening::Passes,
        }
    };
    let plans: Vec<RunPlan<'_>> = sources.iter().map(plan).collect();
    session.judge(doing, &plans).into_iter().map(screening).collect()
}
