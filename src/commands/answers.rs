//! `answers`: write the expected outputs that are missing, and check those that are there.
//! A failed run writes nothing, and an answer that differs is replaced only when forced.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::engine::inputs::breaches_of_specs;
use crate::engine::{
    CommandError, RunPlan, Session, SolutionChoice, doubt_about_reference, results,
};
use crate::judge::{Case, CheckResult, Data, Judge, JudgeError, NoAnswer, Outcome};
use crate::layout::Loaded;
use crate::problem::{Expectation, Problem, TestCase};
use crate::program::ProgramSource;
use crate::report::{Code, Command, Finding, Report, Severity, Verdict};
use crate::testset::writing;
use crate::text::line_ends::without_windows_marks;
use crate::text::wording::reason;

const MINDS_LINE_ENDS: &str = "has Windows line ends, and they change the reference's output";
const FIX: &str = "`gradebench verify --fix`";

/// What became of the files, gathered from all threads.
#[derive(Default)]
struct Ledger {
    written: Vec<String>,
    findings: Vec<Finding>,
}

pub fn answers(
    session: &Session<'_>,
    mut loaded: Loaded,
    choice: &SolutionChoice,
    force: bool,
) -> Result<Report, CommandError> {
    loaded.problems.iter_mut().for_each(answer_each_file_once);
    let set = session.open(loaded);
    choice.expect_one_problem(&set)?;
    let (mut findings, mut plans) = (Vec::new(), Vec::new());
    for problem in &set.problems {
        let breaches = breaches_of_specs(session, problem).into_iter();
        findings.extend(breaches.map(|own| Finding { severity: Severity::Warning, ..own }));
        plans.extend(reference(session, problem, choice, &mut findings)?.map(|source| RunPlan {
            expectation: Expectation::accepted(),
            tests:
                (0..problem.tests.len()).filter(|test| problem.tests[*test].is_selected).collect(),
            limits: problem.limits_for_answers(),
            ..RunPlan::new(problem, source)
        }));
    }
    if plans.is_empty() {
        return Err(set.nothing_to_do(findings));
    }
    let ledger = Mutex::default();
    let outcomes = session.judge_with("answering", &plans, |judge, _, test| {
        answer(judge, &judge.problem.tests[test], force, &ledger)
    });

    let Ledger { mut written, findings: mut more } =
        ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
    written.sort_by_cached_key(|path| crate::text::natural_order::key(path));
    more.sort_by_cached_key(|finding| {
        (finding.problem.clone(), finding.path.as_deref().map(crate::text::natural_order::key))
    });
    findings.extend(more);
    let mut results = results::of_plans(session, &plans, outcomes, false, &[], &mut findings);
    for result in &mut results {
        // A score would be of the answers that were there before; `run` needs them all to be.
        result.score = None;
        result.groups.clear();
        result
            .cases
            .iter_mut()
            .filter_map(|case| case.detail_mut())
            .for_each(|detail| detail.command = None);
    }
    Ok(Report {
        written: Some(written),
        ..session.report(Command::Answers, &set, results, findings)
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
    choice: &SolutionChoice,
    findings: &mut Vec<Finding>,
) -> Result<Option<ProgramSource>, CommandError> {
    let refuse = |why: &str| Finding::error(Code::NotWritten, why).in_problem(&problem.name);
    let chosen = if problem.is_unjudgeable || !problem.tests.iter().any(|test| test.is_selected) {
        return Ok(None);
    } else if problem.place.in_zip {
        Err(refuse("nothing is written into a zip").hint("unpack it first"))
    } else if let Some(why) = needs_none(problem) {
        findings.push(Finding::note(Code::NotWritten, why).in_problem(&problem.name));
        return Ok(None);
    } else {
        choice.trusted(session, problem)?
    };
    let chosen = chosen.and_then(|source| {
        doubt_about_reference(session, problem, &source).map_or(Ok(source), Err)
    });
    Ok(chosen.map_err(|finding| findings.push(finding)).ok())
}

/// Says why the problem needs no answers written, if it needs none.
fn needs_none(problem: &Problem) -> Option<String> {
    if !problem.judging.needs_answer() {
        return Some(format!("{} needs no answer files", problem.judging.task.described()));
    }
    let is_made = |test: &TestCase| problem.generated.made(&test.answer);
    let why = "this package's answers are made in the cache whenever they are needed, and nothing is written into it";
    problem.tests.iter().any(is_made).then(|| why.to_owned())
}

fn answer(
    judge: &Judge<'_>,
    test: &TestCase,
    force: bool,
    ledger: &Mutex<Ledger>,
) -> Result<Outcome, JudgeError> {
    let problem = judge.problem;
    let ledger = || ledger.lock().unwrap_or_else(PoisonError::into_inner);
    let note = |path: &Path, finding| ledger().findings.push(problem.about(path, finding));
    // An answer that cannot even be read is one that `--force` may replace.
    let case = match Case::open(problem, test) {
        Err(_) if force => Case::open(problem, &TestCase { has_answer: false, ..test.clone() })?,
        case => case?,
    };
    let evaluation = judge.evaluate_reference(&case)?;
    let (outcome, has_run_well) = (evaluation.outcome.clone(), evaluation.has_run_well);
    let differs = outcome.verdict() != Verdict::Accepted;
    if !has_run_well || (case.has_answer && !(differs && force)) {
        if has_run_well && differs && outcome.verdict() != Verdict::JudgeError {
            let how = outcome.check_result.sentence();
            let message = format!("differs from the reference's output ({how}), and was kept");
            let finding = Finding::error(Code::WrongAnswerFile, message);
            note(&test.answer, finding.hint("--force replaces it"));
        }
        return Ok(outcome);
    }

    let case = match judge.take_answer(case, evaluation) {
        Ok(case) => case,
        Err(NoAnswer::ReferenceFailed(rejected)) => return Ok(rejected.outcome),
        Err(NoAnswer::Tool(error)) => return Err(error),
    };
    let ends_as = |check_result| Ok(Outcome { check_result, detail: None, ..outcome.clone() });
    let has_cr = case.input.has_cr();
    let minds_line_ends = has_cr && minds_line_ends(judge, &case)?;
    if minds_line_ends && !force {
        let message = format!("was not answered: it {MINDS_LINE_ENDS}");
        let finding = Finding::error(Code::LineEndings, message);
        note(&test.input, finding.hint(format!("run {FIX}, then `answers`")));
        return ends_as(CheckResult::new(Verdict::Skipped, ""));
    }
    if let Err(error) = writing::write(problem, &test.answer, case.answer.bytes(), test.has_answer)
    {
        let message = format!("was not written: {}", reason(&error));
        note(&test.answer, Finding::error(Code::NotWritten, message));
        return ends_as(CheckResult::new(Verdict::Accepted, ""));
    }
    ledger().written.push(problem.shown(&test.answer).display().to_string());
    if case.answer.size == 0 {
        let message = "the reference printed nothing, so the answer is empty";
        note(&test.answer, Finding::warning(Code::EmptyFile, message));
    }
    if minds_line_ends {
        let finding = Finding::warning(Code::LineEndings, MINDS_LINE_ENDS);
        note(&test.input, finding.hint(format!("run {FIX}, then `answers --force`")));
    } else if has_cr {
        let message = "has Windows line ends, which make no difference to the reference, but may to another program";
        note(
            &test.input,
            Finding::note(Code::LineEndings, message).hint(format!("{FIX} fixes them")),
        );
    }
    ends_as(CheckResult::new(Verdict::Accepted, ""))
}

/// Whether the reference answers otherwise when the input has LF line ends. Windows hides each CR
/// from a program, so an old solution may count it as part of a line here.
fn minds_line_ends(judge: &Judge<'_>, case: &Case) -> Result<bool, JudgeError> {
    let input = Data::from_bytes(without_windows_marks(&case.input.to_vec()?).into_owned());
    let again = judge.evaluate(&Case { input, ..case.share()? })?;
    Ok(again.has_run_well && !again.outcome.check_result.is_taken())
}
