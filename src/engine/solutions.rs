//! The one choice of solutions: from what the user typed and what a problem files, to the programs
//! that a command runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::CommandError;
use super::open_problem::ProblemSet;
use super::session::{SandboxMode, Session};
use crate::files::paths::normalize;
use crate::problem::{Expectation, JurySolution, Problem};
use crate::program::{HandIn, Origin, ProgramSource};
use crate::report::{Code, Finding};
use crate::text::wording::few;

/// What the command line says about the programs to run.
#[derive(Clone, Default)]
pub struct SolutionChoice {
    /// As the user typed them.
    pub solutions: Vec<PathBuf>,
    pub command: Option<ProgramSource>,
    pub reference: Option<PathBuf>,
    pub language: Option<String>,
    /// Whether `solutions` are a student's work, and not the user's own.
    pub are_handed_in: bool,
    /// The flags that a test needs in order to run the same way again.
    pub flags: Vec<String>,
}

impl SolutionChoice {
    /// The solutions given with `-s`, and then the command after `--`.
    pub fn named(
        &self,
        session: &Session<'_>,
        problem: &Problem,
    ) -> Result<Vec<JurySolution>, CommandError> {
        let typed = self.solutions.iter().map(|text| {
            let mut solution = self.typed(problem, text)?;
            if self.are_handed_in && !solution.source.is_jurys {
                solution.source.hand_in = Some(Arc::new(HandIn::new(problem.solution_paths())));
            }
            Ok::<_, CommandError>(solution)
        });
        let command = self.command.iter().map(|source| {
            admit_command(session, problem)?;
            Ok(JurySolution { source: source.clone(), expectation: Expectation::accepted() })
        });
        Ok(distinct(typed.chain(command).collect::<Result<Vec<_>, _>>()?))
    }

    /// The reference that was given, or else the problem's. The finding says why there is none.
    pub fn reference(
        &self,
        session: &Session<'_>,
        problem: &Problem,
    ) -> Result<Result<JurySolution, Finding>, CommandError> {
        match &self.reference {
            Some(text) => self.typed(problem, text).map(Ok),
            None => Ok(own_reference(session, problem)),
        }
    }

    /// The reference, then the named solutions, then the rest of the problem's own.
    pub fn all(
        &self,
        session: &Session<'_>,
        problem: &Problem,
    ) -> Result<Vec<JurySolution>, CommandError> {
        let first =
            self.reference(session, problem)?.into_iter().chain(self.named(session, problem)?);
        Ok(distinct(first.chain(problem.solutions.iter().cloned())))
    }

    /// The solution whose output is the answer: the one that was named, or else the reference.
    pub fn trusted(
        &self,
        session: &Session<'_>,
        problem: &Problem,
    ) -> Result<Result<ProgramSource, Finding>, CommandError> {
        let solution = match self.named(session, problem)?.pop() {
            Some(named) => Ok(named),
            None => self.reference(session, problem)?,
        };
        Ok(solution.map(|solution| solution.source))
    }

    /// What to compare `tried` with: the reference, or another solution if `tried` is that itself.
    pub fn reference_for(
        &self,
        session: &Session<'_>,
        problem: &Problem,
        tried: &ProgramSource,
    ) -> Result<ProgramSource, CommandError> {
        let is_other = |solution: &&JurySolution| solution.source.origin != tried.origin;
        let others = || problem.solutions.iter().filter(is_other);
        let unfiled: Vec<_> = others().filter(|other| other.expectation.is_empty()).collect();
        let usual = self.reference(session, problem)?.ok();
        let chosen = (usual.as_ref().filter(|usual| self.reference.is_some() || is_other(usual)))
            .or_else(|| others().find(|other| other.expectation.is_accepted()))
            .or(if let [only] = unfiled[..] { Some(only) } else { None });
        chosen.map(|chosen| chosen.source.clone()).ok_or_else(|| {
            let names = few(unfiled.iter().map(|solution| &solution.source.name));
            let candidates = if names.is_empty() { names } else { format!(" (one of {names}?)") };
            CommandError::Usage(format!(
                "there is no reference to compare {} with; pass one with --reference{candidates}",
                tried.name
            ))
        })
    }

    /// Refuses to use one solution's output for several problems.
    pub fn expect_one_problem(&self, set: &ProblemSet) -> Result<(), CommandError> {
        let names_one =
            !self.solutions.is_empty() || self.command.is_some() || self.reference.is_some();
        if set.problems.len() > 1 && names_one {
            let names = few(set.problems.iter().map(|problem| problem.place.shown.display()));
            return Err(CommandError::Usage(format!(
                "one solution is for one problem, but there are several here ({names}); give one's folder"
            )));
        }
        Ok(())
    }

    /// A path, `builtin:NAME`, or the name of one of the problem's own solutions.
    /// One that the problem files keeps its expected verdict; any other should pass.
    fn typed(&self, problem: &Problem, text: &Path) -> Result<JurySolution, CommandError> {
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

/// An error if the source of a program whose output will be trusted gives reason to doubt it.
pub fn doubt_about_reference(
    session: &Session<'_>,
    problem: &Problem,
    source: &ProgramSource,
) -> Option<Finding> {
    let message = "has %I64d, which only Windows knows, so no answer is taken from it";
    let error = Finding::error(Code::DoubtfulReference, message).hint("change that to %lld");
    let path = source.path()?;
    session
        .builder
        .has_windows_format(source, &problem.build_env)
        .then(|| problem.about(path, error))
}

/// The problem's reference. If that is only the first accepted solution, the first that can be
/// built here takes its place.
fn own_reference(session: &Session<'_>, problem: &Problem) -> Result<JurySolution, Finding> {
    let reference = problem
        .reference
        .as_ref()
        .map_err(|why| Finding::error(Code::NoSolution, why).in_problem(&problem.name))?;
    let may_stand_in = |solution: &&JurySolution| {
        !problem.reference_is_stated
            && solution.expectation.is_accepted()
            && session.builder.fingerprint(&solution.source, &problem.build_env).is_some()
    };
    let is_reference = |solution: &&JurySolution| {
        solution.source.origin == reference.origin && !solution.expectation.is_empty()
    };
    let solutions = || problem.solutions.iter();
    let filed = solutions().find(may_stand_in).or_else(|| solutions().find(is_reference));
    let unfiled =
        || JurySolution { source: reference.clone(), expectation: Expectation::accepted() };
    Ok(filed.cloned().unwrap_or_else(unfiled))
}

/// Refuses what cannot be done with the user's own command.
fn admit_command(session: &Session<'_>, problem: &Problem) -> Result<(), CommandError> {
    let refusal = if session.machine.sandbox == SandboxMode::Require {
        "a command after `--` is never confined; with --sandbox require, pass the program with -s"
    } else if problem.judging.input_file.is_some() || problem.judging.output_file.is_some() {
        "a command after `--` runs in the current folder, where named input and output files would overwrite yours; pass the program with -s"
    } else {
        return Ok(());
    };
    Err(CommandError::Usage(refusal.to_owned()))
}

/// The first of each program.
fn distinct(solutions: impl IntoIterator<Item = JurySolution>) -> Vec<JurySolution> {
    let mut distinct: Vec<JurySolution> = Vec::new();
    for solution in solutions {
        if distinct.iter().all(|known| known.source.origin != solution.source.origin) {
            distinct.push(solution);
        }
    }
    distinct
}
