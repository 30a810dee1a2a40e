//! `stress`: find an input on which a solution and the reference differ, shrink it, and show it.

mod coverage;
mod search;

use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use self::search::{Breakdown, Reference, Search, Trial};
use crate::engine::inputs::Inputs;
use crate::engine::{
    Built, CommandError, OpenProblem, Outcomes, ProblemSet, RunPlan, Session, SolutionChoice,
    doubt_about_reference, results,
};
use crate::judge::{Data, Generator, LimitOverride};
use crate::layout::Loaded;
use crate::problem::{Combine, Expectation, Problem, Scoring, TestCase};
use crate::program::{BuildError, ProgramSource};
use crate::report::{Code, Command, Finding, ProgramResult, Report, Stress, Verdict};
use crate::spec::Spec;
use crate::testset::manifest::DEFAULT_SEED;
use crate::testset::saving;
use crate::text::wording::{count, few};

const USUAL_DURATION: Duration = Duration::from_secs(10);
/// The reference is often a brute force.
const REFERENCE_LIMITS: LimitOverride = LimitOverride { time_factor: 10, ..LimitOverride::NONE };

pub struct StressOptions {
    pub generator: Option<PathBuf>,
    pub spec: Option<PathBuf>,
    pub set: Vec<(String, String)>,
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
    let trusted = needs_reference.then(|| choice.reference_for(session, problem, &source));
    let trusted = trusted.transpose()?;
    if let Some(doubt) =
        trusted.as_ref().and_then(|own| doubt_about_reference(session, problem, own))
    {
        return Err(set.nothing_to_do(vec![doubt]));
    }
    let inputs = Inputs::new(session, problem, false);
    if !inputs.faults.is_empty() {
        return Err(set.nothing_to_do(inputs.faults.clone()));
    }
    let spec = narrowed_spec(&inputs, options)?;
    let unbuilt = |what: &str, error: BuildError| CommandError::Usage(format!("{what}{error}"));
    problem.tools(&session.builder).map_err(|error| unbuilt("", error))?;
    let build_reference = |source| {
        let patient = session.build_judge(problem, source, REFERENCE_LIMITS)?;
        let within_limits = session.build_judge(problem, source, LimitOverride::NONE)?;
        Ok(Reference { patient, within_limits })
    };
    let (solution, (reference, generator)) = session.pool.join(
        || session.build_judge(problem, &source, LimitOverride::NONE),
        || {
            (
                trusted.as_ref().map(build_reference).transpose(),
                generator(session, problem, options),
            )
        },
    );
    let reference =
        reference.map_err(|error| unbuilt("the reference could not be built: ", error))?;
    let generator = generator?;

    let seed = options.seed.unwrap_or(DEFAULT_SEED);
    let mut stress = Stress { seed, ..Stress::default() };
    let (mut findings, mut written, mut largest) = (Vec::new(), Vec::new(), String::new());
    let outcomes =
        |built, outcome| Outcomes { by_test: vec![outcome], ..Outcomes::new(problem, built) };
    let built = solution.as_ref().map(Built::of).map_err(Clone::clone);
    findings.extend(built.iter().filter_map(|built| session.exposure(problem, built)));
    let mut runs = vec![(source.clone(), outcomes(built, None))];
    if let Ok(solution) = solution {
        let search = Search {
            session,
            inputs: &inputs,
            spec,
            generator,
            reference,
            solution,
            rules: problem.rules_for_new_test(None),
            seed,
            coverage: Default::default(),
            too_large: usize::MAX.into(),
        };
        let found = hunt(&search, options, &mut stress, &mut findings);
        largest = describe_coverage(&search, &mut stress, &mut findings);
        if let Some(trial) = found {
            let doubt = doubt(&trial).map(|doubt| doubt.in_problem(&problem.name));
            if let Some(folder) = &options.save
                && doubt.is_none()
                && !trial.passed()
            {
                let saved = saving::save(problem, &inputs, folder, "stress", &trial.case);
                written = saved.written;
                findings.extend(saved.findings);
            }
            findings.extend(doubt);
            match trusted.zip(search.reference.as_ref()).filter(|_| trial.is_of_reference) {
                Some((source, reference)) => {
                    runs.push((
                        source,
                        outcomes(Ok(Built::of(&reference.patient)), Some(trial.outcome)),
                    ));
                }
                None => runs[0].1.by_test[0] = Some(trial.outcome),
            }
        }
    }

    let flags = [&choice.flags[..], &["--seed".to_owned(), stress.seed.to_string()]].concat();
    let again = results::command_for("stress", &RunPlan::new(problem, source), &flags);
    let result =
        |(source, outcomes)| result(session, problem, source, outcomes, &again, &mut findings);
    let results = runs.into_iter().map(result).collect();
    let mut report = session.report(Command::Stress, &set, results, findings);
    let inputs = count(stress.iterations as usize, "input");
    let tried = format!("{inputs} ({} distinct) in {:.1} s", stress.distinct, stress.seconds);
    report.summary = Some(match (stress.input.is_some(), report.ok || report.interrupted) {
        (true, _) => format!("a failure after {tried}"),
        (false, true) => format!("no failure on {tried}, up to {largest}"),
        (false, false) => "the search could not be made".to_owned(),
    });
    (report.stress, report.written) = (Some(stress), options.save.is_some().then_some(written));
    Ok(report)
}

fn narrowed_spec(
    inputs: &Inputs<'_>,
    options: &StressOptions,
) -> Result<Option<Spec>, CommandError> {
    if !options.set.is_empty() && (options.generator.is_some() || inputs.spec().is_none()) {
        let message =
            "--set narrows the inputs that an input.spec makes, and cannot steer a generator";
        return Err(CommandError::Usage(message.to_owned()));
    }
    let narrow = |spec: Spec, (name, values): &(String, String)| spec.narrowed(name, values);
    let narrowed = inputs.spec().map(|spec| options.set.iter().try_fold(spec.clone(), narrow));
    narrowed.transpose().map_err(|error| CommandError::Usage(error.to_string()))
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
    let planned = problem.authoring.seeded_generators().into_iter().next();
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
            (stress.input, stress.actual) = (text(&trial.case.input), text(&trial.output));
            stress.expected = if trial.is_of_reference { None } else { text(&trial.case.answer) };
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

/// Counts the distinct inputs, warns of what the search has left out, and says how large it went.
fn describe_coverage(
    search: &Search<'_>,
    stress: &mut Stress,
    findings: &mut Vec<Finding>,
) -> String {
    let mut coverage = search.coverage.lock().unwrap_or_else(PoisonError::into_inner);
    let has_failure = stress.input.is_some();
    if has_failure {
        coverage.end_at(stress.iterations - 1);
    }
    (stress.distinct, stress.most_bytes) = (coverage.distinct(), coverage.most_bytes());
    let Stress { distinct, iterations, .. } = *stress;
    let mut add =
        |finding: Finding| findings.push(finding.in_problem(&search.solution.problem.name));
    let repeats =
        (distinct == 1 && iterations > 1) || (distinct > 0 && 10 * distinct <= iterations);
    if search.generator.is_some() && repeats && !has_failure {
        let distinct = count(distinct as usize, "distinct input");
        let message = format!("the generator made only {distinct} in {iterations} runs");
        add(Finding::warning(Code::RepeatedInput, message)
            .hint("seed it from its first argument, not from the time"));
    }
    let too_large = search.too_large.load(Ordering::Relaxed);
    if too_large < usize::MAX && !has_failure {
        let message = format!(
            "the largest inputs were left out, as the reference passed its limits on {}",
            count(too_large, "byte")
        );
        add(Finding::note(Code::NotChecked, message).hint("a faster --reference would allow them"));
    }
    coverage.largest(search.inputs.spec())
}

/// An error if the failure says nothing about the solution.
fn doubt(trial: &Trial) -> Option<Finding> {
    let verdict = trial.outcome.verdict();
    let (message, hint) = if trial.is_of_reference {
        (format!("the reference got {verdict}"), "mend it, or keep to what it can do with --set")
    } else if verdict == Verdict::JudgeError {
        (trial.outcome.check_result.sentence(), "the reference or the checker may be wrong")
    } else {
        return None;
    };
    Some(Finding::error(Code::ToolFailed, message).hint(hint))
}

/// A program's result on a problem whose one test is the input that was found.
fn result(
    session: &Session<'_>,
    problem: &Problem,
    source: ProgramSource,
    outcomes: Outcomes,
    command: &str,
    findings: &mut Vec<Finding>,
) -> ProgramResult {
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
    for detail in result.cases.iter_mut().filter_map(|case| case.detail.as_mut()) {
        detail.command = Some(command.to_owned());
    }
    result
}
