//! `stress`: find an input on which a solution and the reference part, shrink it, and show it.

mod search;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use self::search::{Breakdown, Search, Trial};
use crate::commands::RunOptions;
use crate::commands::run::default_solution;
use crate::engine::inputs::Inputs;
use crate::engine::matrix::{Outcomes, RunPlan};
use crate::engine::{CommandError, Session, nothing_to_do, results, time_limit};
use crate::judge::{Data, Generator, JudgeTools, SkipPolicy};
use crate::layout::Loaded;
use crate::problem::{Combine, Expectation, PlanSource, Problem, Scoring, TestCase};
use crate::program::{BuildError, ProgramSource};
use crate::report::{Code, Command, Finding, Report, Stress};
use crate::testset::manifest::DEFAULT_SEED;
use crate::testset::writing;
use crate::text::wording::{count, few, reason};

const USUAL_DURATION: Duration = Duration::from_secs(10);
/// The reference is often a brute force.
const REFERENCE_PATIENCE: u32 = 10;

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
    mut loaded: Loaded,
    solutions: &RunOptions,
    options: &StressOptions,
) -> Result<Report, CommandError> {
    prepare(session, &mut loaded, options)?;
    let problem = &loaded.problems[0];
    let (source, reference) = programs(session, problem, solutions)?;
    let inputs = Inputs::new(session, problem, false);
    if !inputs.faults.is_empty() {
        return Err(nothing_to_do(&loaded, inputs.faults.clone()));
    }
    let unbuilt = |what: &str, error: BuildError| CommandError::Usage(format!("{what}{error}"));
    let mut patient = problem.clone();
    patient.limits.time *= REFERENCE_PATIENCE;
    let jury = JudgeTools::build(problem, &session.builder).map_err(|error| unbuilt("", error))?;
    let (solution, (reference, generator)) = session.pool.join(
        || session.judge(problem, &source, &jury),
        || {
            (
                reference.map(|reference| session.judge(&patient, &reference, &jury)).transpose(),
                generator(session, problem, options),
            )
        },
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
    let mut row = Outcomes {
        built: Err(BuildError::Interrupted),
        outcomes: vec![None],
        findings: Vec::new(),
    };
    match solution {
        Err(error) => row.built = Err(error),
        Ok(solution) => {
            row.built =
                Ok((solution.program.language.clone(), solution.program.allowed(problem.limits)));
            let search = Search { session, inputs: &inputs, generator, reference, solution, seed };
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
                row.outcomes[0] = Some(trial.outcome);
            }
        }
    }

    let result = result(session, problem, source, row, stress.seed, solutions, &mut findings);
    let mut report = session.report(Command::Stress, &loaded, vec![result], findings)?;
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

/// Leaves one problem, whose own tests and their faults play no part.
fn prepare(
    session: &Session<'_>,
    loaded: &mut Loaded,
    options: &StressOptions,
) -> Result<(), CommandError> {
    if loaded.problems.len() > 1 {
        let names =
            few(loaded.problems.iter().map(|problem| problem.address().display().to_string()));
        return Err(CommandError::Usage(format!(
            "stress takes one problem, but there are several here ({names}); give one's folder"
        )));
    }
    if loaded.problems.first().is_none_or(|problem| problem.is_unjudgeable) {
        return Err(nothing_to_do(loaded, Vec::new()));
    }
    time_limit::infer(session, loaded.problems.iter_mut().collect());
    let problem = &mut loaded.problems[0];
    problem.findings.retain(|finding| !finding.is_error());
    problem.authoring.spec = options.spec.clone().or(problem.authoring.spec.take());
    Ok(())
}

/// The solution to try, and the reference unless the problem is interactive.
fn programs(
    session: &Session<'_>,
    problem: &Problem,
    options: &RunOptions,
) -> Result<(ProgramSource, Option<ProgramSource>), CommandError> {
    let solution = options
        .trusted_solution(session, problem)?
        .map_err(|finding| CommandError::Usage(finding.message))?;
    if problem.judging.is_dialogue() {
        return Ok((solution, None));
    } else if let Some(text) = &options.reference {
        return Ok((solution, Some(options.typed_solution(problem, text)?.source)));
    }
    let others = || problem.solutions.iter().filter(|other| other.source.origin != solution.origin);
    let unfiled: Vec<&ProgramSource> =
        others().filter(|other| other.expectation.is_empty()).map(|other| &other.source).collect();
    let reference = default_solution(session, problem)
        .ok()
        .map(|usual| usual.source)
        .filter(|usual| usual.origin != solution.origin);
    let accepted =
        || others().find(|other| other.expectation.is_accepted()).map(|other| other.source.clone());
    let reference = reference
        .or_else(accepted)
        .or_else(|| (unfiled.len() == 1).then(|| unfiled[0].clone()))
        .ok_or_else(|| {
            let candidates = Some(few(unfiled.iter().map(|source| &source.name)))
                .filter(|names| !names.is_empty());
            let candidates =
                candidates.map(|names| format!(" (one of {names}?)")).unwrap_or_default();
            CommandError::Usage(format!(
                "there is no reference to compare {} with; pass one with --reference{candidates}",
                solution.name
            ))
        })?;
    Ok((solution, Some(reference)))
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
            return Err(CommandError::Usage("there is nothing to make inputs from; write an input.spec, or pass --generator PROGRAM".to_owned()));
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
            let size = found.files.input.size;
            let trial = search.smallest(found);
            stress.shrunk_from = (trial.files.input.size < size).then_some(size as usize);
            stress.seed = search.seed_of(trial.number);
            (stress.input, stress.expected, stress.actual) =
                (text(&trial.files.input), text(&trial.files.answer), text(&trial.output));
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
    for (path, data) in paths.iter().zip([&trial.files.input, &trial.files.answer]).take(files) {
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
    row: Outcomes,
    seed: u64,
    options: &RunOptions,
    findings: &mut Vec<Finding>,
) -> crate::report::ProgramResult {
    let test = TestCase::new(
        "stress".to_owned(),
        PathBuf::new(),
        PathBuf::new(),
        true,
        Default::default(),
    );
    let problem = Problem {
        tests: vec![test],
        scoring: Scoring::flat(0..1, Combine::Average),
        ..problem.clone()
    };
    let entry = RunPlan {
        problem: &problem,
        source,
        expectation: Expectation::accepted(),
        tests: vec![0],
        skips: SkipPolicy::Never,
    };
    let mut result = results::assemble(session, &entry, row, &[], findings);
    result.cases.retain(|case| case.cpu_ms.is_some());
    let flags = [&options.flags[..], &["--seed".to_owned(), seed.to_string()]].concat();
    for detail in result.cases.iter_mut().filter_map(|case| case.detail.as_mut()) {
        detail.command = Some(results::command_for("stress", &entry, &flags));
    }
    result
}
