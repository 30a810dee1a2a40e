//! `answers`: write the expected outputs that are missing, and check those that are there.
//! A failed run writes nothing, and an answer that differs is replaced only when forced.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::commands::RunOptions;
use crate::engine::matrix::{self, RunPlan};
use crate::engine::{CommandError, Session, nothing_to_do, results, time_limit};
use crate::judge::{CheckResult, Judge, JudgeError, Outcome, RunResult, SkipPolicy, TestFiles};
use crate::layout::Loaded;
use crate::problem::{Expectation, Problem, TestCase};
use crate::program::ProgramSource;
use crate::report::Verdict;
use crate::report::{Code, Command, Finding, Report};
use crate::testset::writing;
use crate::text::wording::reason;

const MINDS_LINE_ENDS: &str =
    "has Windows line ends, and they change the reference's output; run `gradebench verify --fix`";

/// What became of the files, gathered from all threads.
#[derive(Default)]
struct Ledger {
    written: Vec<String>,
    findings: Vec<Finding>,
}

pub fn answers(
    session: &Session<'_>,
    mut loaded: Loaded,
    options: &RunOptions,
    force: bool,
) -> Result<Report, CommandError> {
    options.expect_one_problem(&loaded)?;
    let mut findings = Vec::new();
    let mut references = Vec::new();
    for problem in &loaded.problems {
        references.push(reference(session, problem, options, &mut findings)?);
    }
    if references.iter().all(Option::is_none) {
        return Err(nothing_to_do(&loaded, findings));
    }
    time_limit::relax(&mut loaded.problems);
    loaded.problems.iter_mut().for_each(answer_each_file_once);

    let entry = |(problem, source): (_, Option<ProgramSource>)| {
        let problem: &Problem = problem;
        let tests =
            (0..problem.tests.len()).filter(|test| problem.tests[*test].is_selected).collect();
        Some(RunPlan {
            problem,
            source: source?,
            expectation: Expectation::accepted(),
            tests,
            skips: SkipPolicy::Never,
        })
    };
    let entries: Vec<RunPlan<'_>> =
        loaded.problems.iter().zip(references).filter_map(entry).collect();
    let ledger = Mutex::default();
    let work = |judge: &Judge<'_>, _, test: usize, wants_detail| {
        answer(judge, &judge.problem.tests[test], wants_detail, force, &ledger)
    };
    let rows = matrix::run(session, &entries, "answering", false, &work);

    let Ledger { mut written, findings: mut more } =
        ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
    written.sort_by_cached_key(|path| crate::text::natural_order::key(path));
    more.sort_by_cached_key(|finding| {
        (finding.problem.clone(), finding.path.as_deref().map(crate::text::natural_order::key))
    });
    findings.extend(more);
    let results = entries
        .iter()
        .zip(rows)
        .map(|(entry, row)| results::assemble(session, entry, row, &[], &mut findings));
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
        ..session.report(Command::Answers, &loaded, results, findings)?
    })
}

/// Every test gets its own answer, but for one whose answer is a link to another test's.
fn answer_each_file_once(problem: &mut Problem) {
    let real = problem.tests.iter().filter(|test| test.is_selected && !test.answer.is_symlink());
    let real: HashSet<PathBuf> = real.filter_map(|test| test.answer.canonicalize().ok()).collect();
    for test in &mut problem.tests {
        test.same_as = None;
        test.is_selected &= !(test.answer.is_symlink()
            && test.answer.canonicalize().is_ok_and(|target| real.contains(&target)));
    }
}

fn reference(
    session: &Session<'_>,
    problem: &Problem,
    options: &RunOptions,
    findings: &mut Vec<Finding>,
) -> Result<Option<ProgramSource>, CommandError> {
    let refuse = |why: &str| Finding::error(Code::NotWritten, why).in_problem(&problem.name);
    let chosen = if problem.is_unjudgeable || !problem.tests.iter().any(|test| test.is_selected) {
        return Ok(None);
    } else if problem.place.in_zip {
        Err(refuse("nothing is written into a zip; unpack it first"))
    } else if let Some(why) = needs_none(problem) {
        findings.push(Finding::note(Code::NotWritten, why).in_problem(&problem.name));
        return Ok(None);
    } else {
        options.trusted_solution(session, problem)?
    };
    Ok(chosen.map_err(|finding| findings.push(finding)).ok())
}

fn needs_none(problem: &Problem) -> Option<&'static str> {
    if problem.judging.task.interactor().is_some() {
        Some("an interactive problem needs no answer files")
    } else if problem.judging.task.passes() > 1 {
        Some("a multi-pass problem needs no answer files")
    } else {
        let is_made = |test: &TestCase| problem.generated.made(&test.answer);
        let why = "this package's answers are made in the cache whenever they are needed, and nothing is written into it";
        problem.tests.iter().any(is_made).then_some(why)
    }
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
    let solved = judge.solve_for_answer(&files, &test.rules)?;
    if let Some(failure) = solved.check_result.clone() {
        return Ok(judge.outcome(&files, solved, failure, wants_detail));
    }
    if is_readable {
        let check_result = judge.rule(&files, &test.rules, &solved)?;
        let differs = check_result.verdict != Verdict::Accepted;
        if differs && !force && check_result.verdict != Verdict::JudgeError {
            let message = format!(
                "differs from the reference's output ({}), and was kept; --force replaces it",
                check_result.message
            );
            note(&test.answer, Finding::error(Code::WrongAnswerFile, message));
        }
        if !(differs && force) {
            return Ok(judge.outcome(&files, solved, check_result, wants_detail));
        }
    }

    if let Some(objection) = judge.objection_to_answer(&files, &test.rules, &solved.output)? {
        return Ok(judge.outcome(&files, solved, objection, wants_detail));
    }
    let minds_line_ends = files.input.has_crlf() && minds_line_ends(judge, test, &files, &solved)?;
    if minds_line_ends && !force {
        let message = format!("was not answered: it {MINDS_LINE_ENDS}, then `answers`");
        note(&test.input, Finding::error(Code::LineEndings, message));
        return Ok(judge.outcome(&files, solved, CheckResult::new(Verdict::Skipped, ""), false));
    }
    match writing::write(problem, &test.answer, solved.output.bytes(), test.has_answer) {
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
                let finding = if minds_line_ends {
                    Finding::warning(
                        Code::LineEndings,
                        format!("{MINDS_LINE_ENDS}, then `answers --force`"),
                    )
                } else {
                    Finding::note(
                        Code::LineEndings,
                        "has Windows line ends, which make no difference to the reference, but may to another program; `gradebench verify --fix` mends them",
                    )
                };
                note(&test.input, finding);
            }
        }
        Err(error) => note(
            &test.answer,
            Finding::error(Code::NotWritten, format!("was not written: {}", reason(&error))),
        ),
    }
    Ok(judge.outcome(&files, solved, CheckResult::new(Verdict::Accepted, ""), false))
}

/// Windows hides each CR from a program, so an old solution may count it as part of a line here.
fn minds_line_ends(
    judge: &Judge<'_>,
    test: &TestCase,
    files: &TestFiles,
    solved: &RunResult,
) -> Result<bool, JudgeError> {
    let mut input = files.input.to_vec()?;
    input.retain(|byte| *byte != b'\r');
    let plain = TestFiles { answer: solved.output.share()?, ..TestFiles::without_answer(input) };
    let again = judge.solve(&plain, &test.rules)?;
    Ok(again.check_result.is_none() && !judge.rule(&plain, &test.rules, &again)?.is_taken())
}
