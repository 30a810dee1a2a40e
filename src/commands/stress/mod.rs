//! `stress`: find an input on which a solution and the reference differ, shrink it, and show it.

mod search;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use self::search::{Breakdown, Search, Trial};
use crate::engine::inputs::Inputs;
use crate::engine::{
    Built, CommandError, OpenProblem, Outcomes, ProblemSet, RunPlan, Session, SolutionChoice,
    results,
};
use crate::judge::{Data, Generator, LimitOverride};
use crate::layout::Loaded;
use crate::problem::{Combine, Expectation, PlanSource, Problem, Scoring, TestCase};
use crate::program::{BuildError, ProgramSource};
use crate::report::{Code, Command, Finding, Report, Stress};
use crate::testset::manifest::DEFAULT_SEED;
use crate::testset::writing;
use crate::text::wording::{count, few, reason};

const USUAL_DURATION: Duration = Duration::from_secs(10);
/// The reference is often a brute force.
const REFERENCE_LIMITS: LimitOverride = LimitOverride { time_factor: 10, ..LimitOverride::NONE };

pub struct StressOptions {
    pub generator: Option<PathBuf>,
    pub spec: Option<PathBuf>,
    pub seed: Option<u64>,
    pub iterations: Option<u64>,
    pub duration: Option<Duration>,
    pub save: Option<PathBuf>,
}

pub fn stress(
    session: &Session<'_>,
    loaded: Loaded,
    choice: &SolutionChoice,
    options: &StressOptions,
) -> Result<Report, CommandError> {
    let set = open_one(session, loaded, options)?;
    let problem = &set.problems[0];
    let source = choice.trusted(session, problem)?;
    let source = source.map_err(|finding| CommandError::Usage(finding.sentence()))?;
    let needs_reference = !problem.judging.is_dialogue();
    let reference = needs_reference.then(|| choice.reference_for(session, problem, &source));
    let reference = reference.transpose()?;
    let inputs = Inputs::new(session, problem, false);
    if !inputs.faults.is_empty() {
        return Err(set.nothing_to_do(inputs.faults.clone()));
    }
    let unbuilt = |what: &str, error: BuildError| CommandError::Usage(format!("{what}{error}"));
    problem.tools(&session.builder).map_err(|error| unbuilt("", error))?;
    let build_reference = |source| session.build_judge(problem, &source, REFERENCE_LIMITS);
    let (solution, (reference, generator)) = session.pool.join(
        || session.build_judge(problem, &source, LimitOverride::NONE),
        || (reference.map(build_reference).transpose(), generator(session, problem, options)),
    );
    let (reference, generator) = (
        reference.map_err(|error| unbuilt("the reference could not be built: ", error))?,
        generator?,
    );

    let seed = options.seed.unwrap_or(DEFAULT_SEED);
    let mut stress = Stress {
        iterations: 0,
        seconds: 0.0,
        input: None,
        expected: None,
        actual: None,
        seed,
        shrunk_from: None,
    };
    let (mut findings, mut written) = (Vec::new(), Vec::new());
    let built = solution.as_ref().map(Built::of).map_err(Clone::clone);
    let mut outcomes = Outcomes { by_test: vec![None], ..Outcomes::new(problem, built) };
    findings.extend(outcomes.built.iter().filter_map(|built| session.exposure(problem, built)));
    if let Ok(solution) = solution {
        let rules = problem.rules_for_new_test(None);
        let search =
            Search { session, inputs: &inputs, generator, reference, solution, rules, seed };
        if let Some(trial) = hunt(&search, options, &mut stress, &mut findings) {
            if let Some(folder) = options.save.as_ref().filter(|_| !trial.passed()) {
                let saved = save(problem, folder, &trial, &mut written);
                findings.extend(saved.err().map(|error| {
                    Finding::error(
                        Code::NotWritten,
                        format!("the input was not saved: {}", reason(&error)),
                    )
                    .at(folder)
                }));
            }
            outcomes.by_test[0] = Some(trial.outcome);
        }
    }

    let result = result(session, problem, source, outcomes, stress.seed, choice, &mut findings);
    let mut report = session.report(Command::Stress, &set, vec![result], findings)?;
    let tried =
        format!("{} in {:.1} s", count(stress.iterations as usize, "input"), stress.seconds);
    report.summary = Some(match (stress.input.is_some(), report.ok || report.interrupted) {
        (true, _) => format!("a failure after {tried}"),
        (false, true) => format!("no failure on {tried}"),
        (false, false) => "the search could not be made".to_owned(),
    });
    (report.stress, report.written) = (Some(stress), options.save.is_some().then_some(written));
    Ok(report)
}

/// Opens the one problem, whose own tests and their faults play no part.
fn open_one(
    session: &Session<'_>,
    mut loaded: Loaded,
    options: &StressOptions,
) -> Result<ProblemSet, CommandError> {
    if loaded.problems.len() > 1 {
        let names =
            few(loaded.problems.iter().map(|problem| problem.address().display().to_string()));
        return Err(CommandError::Usage(format!(
            "stress takes one problem, but there are several here ({names}); give one's folder"
        )));
    }
    for problem in loaded.problems.iter_mut().filter(|problem| !problem.is_unjudgeable) {
        problem.findings.retain(|finding| !finding.is_error());
        problem.authoring.spec = options.spec.clone().or(problem.authoring.spec.take());
    }
    let mut set = session.open(loaded);
    if set.problems.first().is_none_or(|problem| problem.is_unjudgeable) {
        return Err(set.nothing_to_do(Vec::new()));
    }
    session.infer_time_limits(&mut set.problems);
    Ok(set)
}

/// The generator that was given; or, with no spec, that of the first plan that takes a seed.
fn generator(
    session: &Session<'_>,
    problem: &Problem,
    options: &StressOptions,
) -> Result<Option<(Generator, Vec<String>)>, CommandError> {
    let planned = problem.authoring.plans.iter().find_map(|plan| match &plan.source {
        PlanSource::Program { source, arguments }
            if arguments.iter().any(|word| word.contains("{seed}")) =>
        {
            Some((source.clone(), arguments.clone()))
        }
        _ => None,
    });
    let planned = planned.or_else(|| problem.authoring.seeded.clone());
    let (source, arguments) = match (&options.generator, &problem.authoring.spec, planned) {
        (Some(path), ..) => (
            ProgramSource::parse(path, Path::new("")).map_err(CommandError::Usage)?,
            vec!["{seed}".to_owned()],
        ),
        (None, Some(_), _) => return Ok(None),
        (None, None, Some(planned)) => planned,
        (None, None, None) => {
            return Err(CommandError::Usage("there is nothing to make inputs from; write an input.spec (`gradebench infer --write` makes one from the tests), or pass --generator PROGRAM".to_owned()));
        }
    };
    let generator = Generator::build(problem, &session.builder, &source)
        .map_err(|error| CommandError::Usage(error.to_string()))?;
    Ok(Some((generator, arguments)))
}

/// The failure at its smallest, or a pass if there is none.
fn hunt(
    search: &Search<'_>,
    options: &StressOptions,
    stress: &mut Stress,
    findings: &mut Vec<Finding>,
) -> Option<Trial> {
    let text = |data: &Data| {
        Some(String::from_utf8_lossy(&data.to_vec().unwrap_or_default()).into_owned())
    };
    let started = Instant::now();
    let duration = options.duration.or(options.iterations.is_none().then_some(USUAL_DURATION));
    let (iterations, find) = search.first_failure(
        options.iterations.unwrap_or(u64::MAX),
        duration.map(|duration| started + duration),
    );
    (stress.iterations, stress.seconds) = (iterations, started.elapsed().as_secs_f64());
    match find? {
        Ok(trial) if trial.passed() => Some(trial),
        Ok(found) => {
            let size = found.case.input.size;
            let trial = search.smallest(found);
            stress.shrunk_from = (trial.case.input.size < size).then_some(size as usize);
            stress.seed = search.seed_of(trial.number);
            (stress.input, stress.expected, stress.actual) =
                (text(&trial.case.input), text(&trial.case.answer), text(&trial.output));
            Some(trial)
        }
        Err(breakdown) => {
            let Breakdown { number, finding, input } = *breakdown;
            stress.seed = search.seed_of(number);
            let input = input
                .map(|input| {
                    format!("; the input was `{}`", crate::text::wording::clipped(&input, 200))
                })
                .unwrap_or_default();
            let message = format!("{}{input} (--seed {} replays it)", finding.message, stress.seed);
            findings.push(Finding { message, ..finding }.in_problem(&search.solution.problem.name));
            None
        }
    }
}

fn save(
    problem: &Problem,
    folder: &Path,
    trial: &Trial,
    written: &mut Vec<String>,
) -> std::io::Result<()> {
    let pair = |number: u32| {
        ["in", problem.authoring.answer_extension]
            .map(|extension| folder.join(format!("stress-{number}.{extension}")))
    };
    let is_free = |paths: &[PathBuf; 2]| paths.iter().all(|path| path.symlink_metadata().is_err());
    let paths = (1..).map(pair).find(is_free).unwrap_or_else(|| pair(0));
    let files = if problem.judging.is_dialogue() { 1 } else { 2 };
    for (path, data) in paths.iter().zip([&trial.case.input, &trial.case.answer]).take(files) {
        writing::write(problem, &crate::files::paths::normalize(path), data.bytes(), false)?;
        written.push(path.display().to_string());
    }
    Ok(())
}

/// The solution's result on a problem whose one test is the input that was found.
fn result(
    session: &Session<'_>,
    problem: &Problem,
    source: ProgramSource,
    outcomes: Outcomes,
    seed: u64,
    choice: &SolutionChoice,
    findings: &mut Vec<Finding>,
) -> crate::report::ProgramResult {
    let test = TestCase::new(
        "stress".to_owned(),
        PathBuf::new(),
        PathBuf::new(),
        true,
        Default::default(),
    );
    let problem = OpenProblem::new(Problem {
        tests: vec![test],
        scoring: Scoring::flat(0..1, Combine::Average),
        ..problem.clone()
    });
    let plan = RunPlan { expectation: Expectation::accepted(), ..RunPlan::new(&problem, source) };
    let mut result = results::assemble(session, &plan, outcomes, &[], findings);
    result.cases.retain(|case| case.cpu_ms.is_some());
    let flags = [&choice.flags[..], &["--seed".to_owned(), seed.to_string()]].concat();
    for detail in result.cases.iter_mut().filter_map(|case| case.detail.as_mut()) {
        detail.command = Some(results::command_for("stress", &plan, &flags));
    }
    result
}
