//! `strengthen`: find the wrong programs that pass a problem's tests, and the tests that catch them.

mod class;
mod findings;
mod mutants;
mod proof;
mod suspects;

use std::path::PathBuf;
use std::time::Duration;

pub use self::class::ClassOptions;
use self::findings::Conclusion;
use self::suspects::{Candidate, Suspects};
use crate::engine::inputs::Inputs;
use crate::engine::{CommandError, OpenProblem, ProblemSet, Session, SolutionChoice};
use crate::layout::Loaded;
use crate::report::{Command, Finding, Report, Severity, Strength};
use crate::testset::input_source::{InputSource, small_inputs};
use crate::testset::maker::TestMaker;
use crate::testset::manifest::DEFAULT_SEED;
use crate::testset::saving;
use crate::testset::search::{self, Budget, Order, SearchOptions, Trials};
use crate::text::wording::few;

const USUAL_DURATION: Duration = Duration::from_secs(60);

pub struct StrengthenOptions {
    pub class: Option<ClassOptions>,
    pub spec: Option<PathBuf>,
    pub most_mutants: usize,
    pub seed: Option<u64>,
    pub iterations: Option<u64>,
    pub duration: Option<Duration>,
    pub save: Option<PathBuf>,
}

/// What the work on all the problems adds up to.
#[derive(Default)]
struct Tally {
    strengths: Vec<Strength>,
    findings: Vec<Finding>,
    written: Vec<String>,
}

pub fn strengthen(
    session: &Session<'_>,
    loaded: Loaded,
    choice: &SolutionChoice,
    options: &StrengthenOptions,
) -> Result<Report, CommandError> {
    let mut set = open(session, loaded, choice, options)?;
    let mut tally = Tally::default();
    let submissions = match &options.class {
        Some(class) => class::candidates(session, &set.problems, class, &mut tally.findings)?,
        None => set.problems.iter().map(|_| Vec::new()).collect(),
    };
    session.infer_time_limits(&mut set.problems);
    for (problem, submissions) in set.problems.iter().zip(submissions) {
        tally.findings.extend(problem.missing_answers());
        if let Some(finding) = problem.takes_no_new_input() {
            tally.findings.push(Finding { severity: Severity::Warning, ..finding });
        } else if !problem.is_unjudgeable && !session.interrupt.is_raised() {
            strengthen_one(session, problem, submissions, choice, options, &mut tally)?;
        }
    }
    if tally.strengths.is_empty() && !session.interrupt.is_raised() {
        return Err(set.nothing_to_do(tally.findings));
    }
    Ok(Report {
        summary: Some(findings::summary(&tally.strengths)),
        strength: tally.strengths,
        written: options.save.is_some().then_some(tally.written),
        ..session.report(Command::Strengthen, &set, Vec::new(), tally.findings)
    })
}

fn open(
    session: &Session<'_>,
    mut loaded: Loaded,
    choice: &SolutionChoice,
    options: &StrengthenOptions,
) -> Result<ProblemSet, CommandError> {
    if loaded.problems.len() > 1 && (options.save.is_some() || options.spec.is_some()) {
        let names = few(loaded.problems.iter().map(|own| own.address().display().to_string()));
        return Err(CommandError::Usage(format!(
            "--save and --spec are for one problem, but there are several here ({names}); give one's folder"
        )));
    }
    for problem in &mut loaded.problems {
        problem.authoring.spec = options.spec.clone().or(problem.authoring.spec.take());
    }
    let mut set = session.open(loaded);
    let notes = session.clean_line_ends(&mut set);
    set.findings.extend(notes);
    choice.expect_one_problem(&set)?;
    Ok(set)
}

/// Adds the problem's strength to `tally`, or else the findings that stand in the way.
fn strengthen_one(
    session: &Session<'_>,
    problem: &OpenProblem,
    submissions: Vec<Candidate>,
    choice: &SolutionChoice,
    options: &StrengthenOptions,
    tally: &mut Tally,
) -> Result<(), CommandError> {
    let Tally { strengths, findings, written } = tally;
    let seed = options.seed.unwrap_or(DEFAULT_SEED);
    let inputs = Inputs::new(session, problem, false);
    let jury = suspects::jury(session, problem, choice)?;
    let prepared = jury.map_err(|finding| vec![finding]).and_then(|(reference, others)| {
        if !inputs.faults.is_empty() {
            return Err(inputs.faults.clone());
        }
        findings.extend(inputs.not_run.iter().cloned());
        let source = InputSource::of_problem(session, problem, &inputs, seed, findings)
            .map_err(|fault| vec![fault])?;
        let candidates = others.into_iter().chain(submissions).collect();
        let mut suspects = Suspects::screen(session, problem, reference, candidates, findings)?;
        let judges =
            [&suspects.reference].into_iter().chain(suspects.all.iter().map(|it| &it.judge));
        let source = source.with_constants_of(judges.map(|judge| &judge.program));
        suspects.add_mutants(session, problem, options.most_mutants, seed, findings);
        Ok((source, suspects))
    });
    let (source, suspects) = match prepared {
        Ok(both) => both,
        Err(faults) => {
            findings.extend(faults);
            return Ok(());
        }
    };
    let budget = Budget::new(options.iterations, options.duration, USUAL_DURATION);
    let trials = Trials {
        session,
        source: &source,
        maker: TestMaker { inputs: &inputs, reference: Some(&suspects.reference) },
        rules: problem.rules_for_new_test(),
        suspects: suspects.all.iter().map(|suspect| suspect.for_search()).collect(),
    };
    let order = Order::Exploring(small_inputs(&problem.tests));
    let how = SearchOptions { budget, order, stops_at_fault: false, reference_for_large: None };
    let found = search::search(&trials, how);
    let proof = proof::prove(&trials, &found, budget);
    let conclusion = Conclusion { problem, trials: &trials, suspects: &suspects, found: &found };
    let strength = conclusion.strength(&proof);
    findings.extend(conclusion.findings(&strength, options.save.is_some()));
    if let Some(folder) = &options.save
        && !strength.exposed.is_empty()
        && !session.interrupt.is_raised()
    {
        for test in &proof.tests {
            let saved = saving::save(problem, &trials.maker, folder, "strengthen", test);
            written.extend(saved.written);
            findings.extend(saved.findings);
        }
    }
    strengths.push(strength);
    Ok(())
}
