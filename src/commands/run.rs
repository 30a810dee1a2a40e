//! `run`: solve every case, and judge it.

use std::path::{Path, PathBuf};

use crate::engine::matrix::{self, Outcomes, RunPlan};
use crate::engine::{CommandError, Session, nothing_to_do, results, time_limit};
use crate::files::paths::{name_of, normalize};
use crate::judge::{Judge, SkipPolicy};
use crate::layout::Loaded;
use crate::problem::{Expectation, JurySolution, Problem};
use crate::program::{BuildError, Origin, ProgramSource};
use crate::report::{Code, Command, Finding, Report};

#[derive(Clone, Default)]
pub struct RunOptions {
    /// As the user typed them.
    pub solutions: Vec<PathBuf>,
    pub command: Option<ProgramSource>,
    pub reference: Option<PathBuf>,
    pub language: Option<String>,
    pub all: bool,
    pub fail_fast: bool,
    pub no_skip: bool,
    pub keeps_transcripts: bool,
    /// The flags that a test needs in order to run the same way again.
    pub flags: Vec<String>,
}

pub fn run(
    session: &Session<'_>,
    mut loaded: Loaded,
    options: &RunOptions,
) -> Result<Report, CommandError> {
    let mut findings = Vec::new();
    let mut chosen = Vec::new();
    for problem in &loaded.problems {
        findings.extend(missing_answers(problem));
        chosen.push(choose(session, problem, options, &mut findings)?);
    }
    if chosen.iter().all(Vec::is_empty) {
        return Err(nothing_to_do(&loaded, findings));
    }
    let is_run = loaded.problems.iter_mut().zip(&chosen).filter(|(_, chosen)| !chosen.is_empty());
    time_limit::infer(session, is_run.map(|(problem, _)| problem).collect());

    let mut entries = Vec::new();
    for (problem, solutions) in loaded.problems.iter().zip(chosen) {
        let tests = problem.judged_tests();
        let is_whole = problem.tests.iter().all(|test| test.is_selected);
        for JurySolution { source, expectation } in
            solutions.into_iter().filter(|_| !tests.is_empty())
        {
            let skips = match (
                options.fail_fast,
                options.no_skip || !is_whole || expectation.needs_every_test(),
            ) {
                (true, _) => SkipPolicy::AfterFailure,
                (_, true) => SkipPolicy::Never,
                _ => SkipPolicy::Decided,
            };
            entries.push(RunPlan { problem, source, expectation, tests: tests.clone(), skips });
        }
    }
    let work = |judge: &Judge<'_>, _, test: usize, wants_detail| {
        judge.judge(&judge.problem.tests[test], wants_detail)
    };
    let rows = matrix::run(session, &entries, "running", options.keeps_transcripts, &work);
    if let [Outcomes { built: Err(BuildError::UnknownLanguage(message)), .. }] = &rows[..]
        && !options.all
    {
        return Err(CommandError::Usage(message.clone()));
    }
    let results = results::of_rows(session, &entries, rows, options, &mut findings);
    if results.is_empty() && !findings.iter().any(Finding::is_error) {
        findings.push(Finding::error(Code::NoSolution, "no solution could be run"));
    }
    session.report(Command::Run, &loaded, results, findings)
}

pub(super) fn missing_answers(problem: &Problem) -> impl Iterator<Item = Finding> {
    problem.tests.iter().filter(|test| test.is_selected && !problem.can_judge(test)).map(|test| {
        let message = format!(
            "{} has no answer ({}); `gradebench answers` writes it",
            name_of(&test.input),
            name_of(&test.answer)
        );
        problem.about(&test.input, Finding::error(Code::MissingAnswer, message))
    })
}

/// The solutions to run on a problem.
fn choose(
    session: &Session<'_>,
    problem: &Problem,
    options: &RunOptions,
    findings: &mut Vec<Finding>,
) -> Result<Vec<JurySolution>, CommandError> {
    if problem.is_unjudgeable || !problem.tests.iter().any(|test| test.is_selected) {
        return Ok(Vec::new());
    }
    let mut chosen = if options.all { problem.solutions.clone() } else { Vec::new() };
    for solution in chosen.iter_mut().filter(|solution| solution.expectation.is_empty()) {
        if let Some(path) = solution.source.path().filter(|_| solution.source.name.contains('/')) {
            let message = "is in a folder that promises no verdict, so any is taken; file it under accepted/, wrong_answer/ or the like";
            findings.push(problem.about(path, Finding::warning(Code::NotChecked, message)));
        } else {
            solution.expectation = Expectation::accepted();
        }
    }
    let typed = options
        .solutions
        .iter()
        .chain(options.reference.iter().filter(|_| options.all || !options.names_a_solution()));
    for text in typed {
        let solution = options.typed_solution(problem, text)?;
        chosen.retain(|known| known.source.origin != solution.source.origin);
        chosen.push(solution);
    }
    if let Some(source) = &options.command {
        session.admit(source, problem)?;
        chosen.push(JurySolution { source: source.clone(), expectation: Expectation::accepted() });
    }
    if chosen.is_empty() {
        match default_solution(session, problem) {
            Ok(solution) => chosen.push(solution),
            Err(finding) => findings.push(finding),
        }
    }
    Ok(chosen)
}

/// The reference. If that is only the first accepted solution, the first that can be built here.
pub(super) fn default_solution(
    session: &Session<'_>,
    problem: &Problem,
) -> Result<JurySolution, Finding> {
    let reference = problem
        .reference
        .as_ref()
        .map_err(|why| Finding::error(Code::NoSolution, why).in_problem(&problem.name))?;
    let is_reference = |solution: &&JurySolution| {
        solution.source.origin == reference.origin && !solution.expectation.is_empty()
    };
    let accepted = problem.solutions.iter().filter(|solution| solution.expectation.is_accepted());
    let can_build = |solution: &&JurySolution| {
        session.builder.fingerprint(&solution.source, &problem.build_env).is_some()
    };
    let stand_in = accepted.filter(|_| !problem.reference_is_stated).find(can_build);
    let unfiled =
        || JurySolution { source: reference.clone(), expectation: Expectation::accepted() };
    Ok(stand_in
        .or_else(|| problem.solutions.iter().find(is_reference))
        .cloned()
        .unwrap_or_else(unfiled))
}

impl RunOptions {
    pub(super) fn names_a_solution(&self) -> bool {
        !self.solutions.is_empty() || self.command.is_some()
    }

    /// For commands that write a solution's output into a problem.
    pub(super) fn expect_one_problem(&self, loaded: &Loaded) -> Result<(), CommandError> {
        if loaded.problems.len() > 1 && (self.names_a_solution() || self.reference.is_some()) {
            let names = crate::text::wording::few(
                loaded.problems.iter().map(|problem| problem.place.shown.display()),
            );
            return Err(CommandError::Usage(format!(
                "one solution is for one problem, but there are several here ({names}); give one's folder"
            )));
        }
        Ok(())
    }

    /// The solution whose output is the answer: the one given, or else the problem's reference.
    pub(super) fn trusted_solution(
        &self,
        session: &Session<'_>,
        problem: &Problem,
    ) -> Result<Result<ProgramSource, Finding>, CommandError> {
        if let Some(source) = &self.command {
            session.admit(source, problem)?;
            return Ok(Ok(source.clone()));
        }
        Ok(match self.solutions.first().or(self.reference.as_ref()) {
            Some(text) => Ok(self.typed_solution(problem, text)?.source),
            None => default_solution(session, problem).map(|solution| solution.source),
        })
    }

    /// A path, `builtin:NAME`, or the name of one of the problem's own solutions.
    /// One that the problem files keeps what is promised of it; any other should pass.
    pub(super) fn typed_solution(
        &self,
        problem: &Problem,
        text: &Path,
    ) -> Result<JurySolution, CommandError> {
        let parsed = ProgramSource::parse(text, Path::new(""));
        let origin = Origin::Path(normalize(text));
        let is_it = |known: &&JurySolution| {
            known.source.origin == origin
                || (parsed.is_err() && Path::new(&known.source.name) == text)
        };
        let mut solution = match problem.solutions.iter().find(is_it) {
            Some(known) => known.clone(),
            None => JurySolution {
                source: parsed.map_err(CommandError::Usage)?,
                expectation: Expectation::default(),
            },
        };
        if solution.expectation.is_empty() {
            solution.expectation = Expectation::accepted();
        }
        solution.source.name = text.display().to_string();
        solution.source.language = self.language.clone().or(solution.source.language);
        Ok(solution)
    }
}
