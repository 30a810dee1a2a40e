//! `answers`: write the expected outputs that are missing, and check those that are there.
//! A failed run writes nothing, and an answer that differs is replaced only when forced.

use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::grid::{self, Entry};
use super::run::default_solution;
use super::{BatchError, Context, RunOptions, nothing_to_do, results, time_limit};
use crate::atomic_file;
use crate::judge::{Data, Judge, JudgeError, Outcome, Ruling, SkipPolicy, TestFiles};
use crate::layout::Loaded;
use crate::problem::{Expectation, Problem, TestCase};
use crate::program::Recipe;
use crate::report::{Code, Command, Finding, Report};
use crate::verdict::Verdict;
use crate::wording::{count, few, reason};

/// What became of the files, gathered from all threads.
#[derive(Default)]
struct Ledger {
    written: Vec<String>,
    findings: Vec<Finding>,
}

pub fn answers(
    context: &Context<'_>,
    mut loaded: Loaded,
    options: &RunOptions,
    force: bool,
) -> Result<Report, BatchError> {
    let is_typed = options.names_a_solution() || options.reference.is_some();
    if is_typed && loaded.problems.len() > 1 {
        let names = few(loaded.problems.iter().map(|problem| problem.place.shown.display()));
        return Err(BatchError::Usage(format!(
            "one solution is for one problem, but there are several here ({names}); give one's folder"
        )));
    }
    let mut findings = Vec::new();
    let mut references = Vec::new();
    for problem in &loaded.problems {
        references.push(reference(context, problem, options, &mut findings)?);
    }
    if references.iter().all(Option::is_none) {
        return Err(nothing_to_do(&loaded, findings));
    }
    time_limit::relax(&mut loaded.problems);

    let entry = |(problem, recipe): (_, Option<Recipe>)| {
        let problem: &Problem = problem;
        let tests =
            (0..problem.tests.len()).filter(|test| problem.tests[*test].is_selected).collect();
        Some(Entry {
            problem,
            recipe: recipe?,
            expectation: Expectation::accepted(),
            tests,
            skips: SkipPolicy::Never,
        })
    };
    let entries: Vec<Entry<'_>> =
        loaded.problems.iter().zip(references).filter_map(entry).collect();
    let ledger = Mutex::default();
    let rows = grid::run(context, &entries, "answering", false, &|judge, test, wants_detail| {
        answer(judge, test, wants_detail, force, &ledger)
    });

    let Ledger { mut written, findings: mut more } =
        ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
    written.sort_by_cached_key(|path| crate::natural_order::key(path));
    more.sort_by_cached_key(|finding| {
        (finding.problem.clone(), finding.path.as_deref().map(crate::natural_order::key))
    });
    findings.extend(gather_warnings(more));
    let results = entries
        .iter()
        .zip(rows)
        .map(|(entry, row)| results::assemble(context, entry, row, &[], &mut findings));
    let mut results: Vec<_> = results.collect();
    for result in &mut results {
        // A score would be of the answers that were there before; `run` needs them all to be.
        result.score = None;
        result.groups.clear();
        result
            .cases
            .iter_mut()
            .filter_map(|case| case.detail.as_mut())
            .for_each(|detail| detail.command = None);
    }
    Ok(Report {
        written: Some(written),
        ..context.report(Command::Answers, &loaded, results, findings)?
    })
}

fn reference(
    context: &Context<'_>,
    problem: &Problem,
    options: &RunOptions,
    findings: &mut Vec<Finding>,
) -> Result<Option<Recipe>, BatchError> {
    let refuse = |why: &str| Finding::error(Code::NotWritten, why).in_problem(&problem.name);
    let chosen = if problem.is_unjudgeable || !problem.tests.iter().any(|test| test.is_selected) {
        return Ok(None);
    } else if problem.place.in_zip {
        Err(refuse("nothing is written into a zip; unpack it first"))
    } else if problem.judging.interactor.is_some() {
        findings.push(
            Finding::note(Code::NotWritten, "an interactive problem needs no answer files")
                .in_problem(&problem.name),
        );
        return Ok(None);
    } else if let Some(recipe) = &options.command {
        context.admit(recipe, problem)?;
        Ok(recipe.clone())
    } else if let Some(text) = options.solutions.first().or(options.reference.as_ref()) {
        Ok(options.typed_solution(problem, text)?.recipe)
    } else {
        default_solution(context, problem).map(|solution| solution.recipe)
    };
    Ok(chosen.map_err(|finding| findings.push(finding)).ok())
}

fn answer(
    judge: &Judge<'_>,
    test: &TestCase,
    wants_detail: bool,
    force: bool,
    ledger: &Mutex<Ledger>,
) -> Result<Outcome, JudgeError> {
    let problem = judge.problem;
    let note = |path: &Path, finding| {
        ledger
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .findings
            .push(problem.about(path, finding))
    };
    // An answer that cannot even be read is one that `--force` may replace.
    let (files, is_readable) = match TestFiles::open(problem, test) {
        Err(_) if force => {
            (TestFiles::open(problem, &TestCase { has_answer: false, ..test.clone() })?, false)
        }
        files => (files?, test.has_answer),
    };
    let mut solved = judge.solve(&files, &test.rules)?;
    if solved.ruling.is_none() && solved.misplaced_io.is_some() {
        solved.ruling = Some(Ruling::new(
            Verdict::RuntimeError,
            "the program did not use the given input and output",
        ));
    }
    if let Some(failure) = solved.ruling.clone() {
        return Ok(judge.outcome(&files, solved, failure, wants_detail));
    }
    if is_readable {
        let ruling = judge.rule(&files, &test.rules, &solved)?;
        let differs =
            ruling.verdict != Verdict::Accepted && (force || ruling.verdict != Verdict::JudgeError);
        if differs && !force {
            let message = format!(
                "differs from the reference's output ({}), and was kept; --force replaces it",
                ruling.message
            );
            note(&test.answer, Finding::error(Code::WrongAnswerFile, message));
        }
        if !(differs && force) {
            return Ok(judge.outcome(&files, solved, ruling, wants_detail));
        }
    }

    match write(problem, test, &solved.output) {
        Ok(()) => {
            let path = problem.shown(&test.answer).display().to_string();
            ledger.lock().unwrap_or_else(PoisonError::into_inner).written.push(path);
            if solved.output.size == 0 {
                note(
                    &test.answer,
                    Finding::warning(
                        Code::EmptyFile,
                        "the reference printed nothing, so the answer is empty",
                    ),
                );
            }
            if files.input.has_crlf() {
                note(
                    &test.input,
                    Finding::warning(
                        Code::LineEndings,
                        "has Windows line ends, which a program that reads whole lines sees as part of them",
                    ),
                );
            }
        }
        Err(error) => note(
            &test.answer,
            Finding::error(Code::NotWritten, format!("was not written: {}", reason(&error))),
        ),
    }
    Ok(judge.outcome(&files, solved, Ruling::new(Verdict::Accepted, ""), false))
}

fn write(problem: &Problem, test: &TestCase, output: &Data) -> io::Result<()> {
    let mut inside = test.answer.ancestors().take_while(|part| *part != problem.place.folder);
    if let Some(link) = inside.find(|part| part.is_symlink()) {
        let link = problem.shown(link);
        return Err(io::Error::other(format!(
            "{} is a link, and nothing is written through one; give the real folder",
            link.display()
        )));
    }
    std::fs::create_dir_all(test.answer.parent().unwrap_or(&test.answer))?;
    let fill = |file: &mut std::fs::File| io::copy(&mut output.bytes(), file).map(drop);
    if test.has_answer {
        atomic_file::replace(&test.answer, fill)
    } else {
        atomic_file::create(&test.answer, fill)
    }
}

/// The same warning about many files of a problem becomes one, with a count.
fn gather_warnings(findings: Vec<Finding>) -> Vec<Finding> {
    let mut gathered: Vec<(Finding, usize)> = Vec::new();
    let (errors, warnings): (Vec<_>, Vec<_>) = findings.into_iter().partition(Finding::is_error);
    for warning in warnings {
        match gathered
            .iter_mut()
            .find(|(first, _)| first.code == warning.code && first.problem == warning.problem)
        {
            Some((_, more)) => *more += 1,
            None => gathered.push((warning, 0)),
        }
    }
    let counted = gathered.into_iter().map(|(first, more)| match more {
        0 => first,
        _ => Finding {
            message: format!("{} (and {} likewise)", first.message, count(more, "more file")),
            ..first
        },
    });
    errors.into_iter().chain(counted).collect()
}
