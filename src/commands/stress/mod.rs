//! `stress`: find an input on which a solution and the reference differ, shrink it, and show it.

mod conclusion;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use self::conclusion::{Conclusion, Culprit, Names};
use crate::engine::inputs::Inputs;
use crate::engine::{
    Built, CommandError, OpenProblem, ProblemSet, RunPlan, Session, SolutionChoice,
    doubt_about_reference, results,
};
use crate::judge::{Judge, LimitOverride};
use crate::layout::Loaded;
use crate::problem::GeneratorPlan;
use crate::program::{BuildError, ProgramSource};
use crate::report::{Command, Finding, Report};
use crate::spec::Spec;
use crate::testset::input_source::InputSource;
use crate::testset::maker::TestMaker;
use crate::testset::manifest::DEFAULT_SEED;
use crate::testset::saving;
use crate::testset::search::{self, Budget, Order, SearchOptions, Suspect, Trials, Vote};
use crate::text::wording::few;

const USUAL_DURATION: Duration = Duration::from_secs(10);
/// The reference is often a brute force.
const BRUTE_FORCE_LIMITS: LimitOverride = LimitOverride { time_factor: 10, ..LimitOverride::NONE };

pub struct StressOptions {
    pub generator: Option<PathBuf>,
    pub spec: Option<PathBuf>,
    pub set: Vec<(String, String)>,
    pub seed: Option<u64>,
    pub iterations: Option<u64>,
    pub duration: Option<Duration>,
    pub save: Option<PathBuf>,
}

/// The reference, built once with more time for small inputs, and once with the problem's limits.
struct Reference<'a> {
    source: ProgramSource,
    for_small: Judge<'a>,
    for_large: Judge<'a>,
}

pub fn stress(
    session: &Session<'_>,
    loaded: Loaded,
    choice: &SolutionChoice,
    options: &StressOptions,
) -> Result<Report, CommandError> {
    let set = open_one(session, loaded, options)?;
    let problem = &set.problems[0];
    if let Some(finding) = problem.takes_no_new_input() {
        return Err(set.nothing_to_do(vec![finding]));
    }
    let source = choice.trusted(session, problem)?;
    let source = source.map_err(|finding| CommandError::Usage(finding.sentence()))?;
    let trusted = match choice.reference_for(session, problem, &source) {
        Err(_) if !problem.judging.needs_answer() && choice.reference.is_none() => None,
        trusted => Some(trusted?),
    };
    if let Some(doubt) = trusted.iter().find_map(|it| doubt_about_reference(session, problem, it)) {
        return Err(set.nothing_to_do(vec![doubt]));
    }
    let inputs = Inputs::new(session, problem, false);
    if !inputs.faults.is_empty() {
        return Err(set.nothing_to_do(inputs.faults.clone()));
    }
    problem.tools(&session.builder).map_err(|error| CommandError::Usage(error.to_string()))?;
    let (solution, (reference, input_source)) = session.pool.join(
        || session.build_judge(problem, &source, LimitOverride::NONE),
        || {
            let reference = trusted.map(|trusted| Reference::build(session, problem, trusted));
            (reference.transpose(), input_source(session, problem, &inputs, options))
        },
    );
    let (reference, (input_source, mut findings)) = (reference?, input_source?);

    findings.extend(inputs.not_run.iter().cloned());
    let built = solution.as_ref().map(Built::of).map_err(Clone::clone);
    findings.extend(built.iter().filter_map(|built| session.exposure(problem, built)));
    let trials = Trials {
        session,
        source: &input_source,
        maker: TestMaker { inputs: &inputs, reference: reference.as_ref().map(|it| &it.for_small) },
        rules: problem.rules_for_new_test(),
        suspects: solution.iter().map(|judge| Suspect { judge, vote: Vote::None }).collect(),
    };
    let how = SearchOptions {
        budget: Budget::new(options.iterations, options.duration, USUAL_DURATION),
        order: Order::AsDrawn,
        stops_at_fault: trials.is_vouched_for(),
        reference_for_large: reference.as_ref().map(|reference| &reference.for_large),
    };
    let started = Instant::now();
    let found = search::search(&trials, how);
    let is_accepted = |source: &ProgramSource| problem.has_accepted(source);
    let equal = reference
        .as_ref()
        .map(|it| &it.source)
        .filter(|it| is_accepted(it) && is_accepted(&source));
    let with_more_time = session.build_judge(problem, &source, search::SUSPECT_LIMITS).ok();
    let names =
        Names { problem: &problem.name, solution: &source.name, equal: equal.map(|it| &*it.name) };
    let conclusion =
        Conclusion::new(&trials, found, started.elapsed(), &names, with_more_time.as_ref());
    findings.extend(conclusion.findings.iter().map(|it| it.clone().in_problem(&problem.name)));
    let mut written = Vec::new();
    if let (Some(folder), Some(Culprit::Solution(find))) = (&options.save, &conclusion.culprit) {
        let saved = saving::save(problem, &trials.maker, folder, "stress", &find.test);
        written = saved.written;
        findings.extend(saved.findings);
    }

    let plan = |source| RunPlan::new(problem, source);
    let seed = ["--seed".to_owned(), conclusion.stress.seed.to_string()];
    let plan_of_solution = plan(source);
    let again =
        results::command_for("stress", &plan_of_solution, &[&choice.flags, &seed[..]].concat());
    let mut result = |plan: &RunPlan<'_>, built, outcome| {
        results::on_new_input(session, plan, built, outcome, &again, &mut findings)
    };
    let is_in_doubt = conclusion.unproven.is_some();
    let mut results = Vec::from_iter(
        (!is_in_doubt).then(|| result(&plan_of_solution, built, conclusion.outcome_of_solution())),
    );
    if let (Some(reference), Some(Culprit::Reference(failure))) = (&reference, &conclusion.culprit)
    {
        let built = Ok(Built::of(&reference.for_small));
        results.push(result(&plan(reference.source.clone()), built, Some(failure.outcome.clone())));
    }
    let mut report = session.report(Command::Stress, &set, results, findings);
    report.summary = Some(conclusion.summary(report.ok || report.interrupted));
    report.stress = Some(conclusion.stress);
    report.strength.extend(conclusion.unproven);
    report.written = options.save.is_some().then_some(written);
    Ok(report)
}

impl<'a> Reference<'a> {
    fn build(
        session: &'a Session<'a>,
        problem: &'a OpenProblem,
        source: ProgramSource,
    ) -> Result<Self, CommandError> {
        let build = |limits| {
            session.build_judge(problem, &source, limits).map_err(|error: BuildError| {
                CommandError::Usage(format!("the reference could not be built: {error}"))
            })
        };
        let (for_small, for_large) = (build(BRUTE_FORCE_LIMITS)?, build(LimitOverride::NONE)?);
        Ok(Self { source, for_small, for_large })
    }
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

/// Takes the generator that was given, else the spec, else the problem's generators, else a spec
/// that is inferred from its tests.
fn input_source<'a>(
    session: &'a Session<'a>,
    problem: &'a OpenProblem,
    inputs: &Inputs<'_>,
    options: &StressOptions,
) -> Result<(InputSource<'a>, Vec<Finding>), CommandError> {
    let (spec, seed) = (narrowed_spec(inputs, options)?, options.seed.unwrap_or(DEFAULT_SEED));
    let mut findings = Vec::new();
    let source = match (&options.generator, spec) {
        (Some(path), spec) => {
            let source = ProgramSource::parse(path, Path::new("")).map_err(CommandError::Usage)?;
            InputSource::new(session, problem, spec, vec![GeneratorPlan::seeded(source)], seed)
        }
        (None, Some(spec)) => Ok(InputSource::of_spec(session, problem, spec, seed)),
        (None, None)
            if problem.tests.is_empty() && problem.authoring.seeded_generators().is_empty() =>
        {
            let message = "there is nothing to make inputs from; write an input.spec, add some tests, or pass --generator PROGRAM";
            return Err(CommandError::Usage(message.to_owned()));
        }
        (None, None) => InputSource::of_problem(session, problem, inputs, seed, &mut findings),
    };
    Ok((source.map_err(|fault| CommandError::Usage(fault.sentence()))?, findings))
}
