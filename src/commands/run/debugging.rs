//! What `run` adds for someone who is looking for a bug: diffs, stderr, the compiler's warnings,
//! the outputs of inputs that have no answer, and the last failures first.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::keep::Keeper;
use crate::engine::{CommandError, Event, Outcomes, RunPlan, Session, results};
use crate::judge::{Case, Inspection, Judge, SkipPolicy};
use crate::report::{CaseResult, Code, Finding, Report, Verdict};

#[derive(Clone, Default)]
pub struct Debugging {
    pub diff: bool,
    pub is_verbose: bool,
    pub keep: Option<PathBuf>,
    /// The problems and tests that failed the last time.
    pub failed_before: BTreeSet<(String, String)>,
}

impl Debugging {
    /// Notes which tests have failed. A build that fails leaves them as they were.
    pub fn remember(&mut self, report: &Report) {
        if report.results.iter().any(|result| !result.cases.is_empty()) {
            self.failed_before.clear();
        }
        for result in report.results.iter().filter(|result| !result.as_expected) {
            let failed = result.cases.iter().filter(|case| case.verdict.is_failure());
            self.failed_before
                .extend(failed.map(|case| (result.problem.clone(), case.test().clone())));
        }
    }

    pub fn prepare<'a>(&self, plan: RunPlan<'a>) -> RunPlan<'a> {
        let problem = plan.problem;
        let has_failed = |test: &usize| {
            !self.failed_before.is_empty()
                && self
                    .failed_before
                    .contains(&(problem.name.clone(), problem.tests[*test].name.clone()))
        };
        let first = plan.tests.iter().copied().filter(has_failed).collect();
        RunPlan { first, keeps_transcripts: self.is_verbose, ..plan }
    }

    /// Judges the plans. With `runs_unanswered`, it also returns each one's cases that have no answer.
    pub fn judge(
        &self,
        session: &Session<'_>,
        plans: &[RunPlan<'_>],
        runs_unanswered: bool,
        findings: &mut Vec<Finding>,
    ) -> Result<(Vec<Outcomes>, Vec<Vec<CaseResult>>), CommandError> {
        let wanted = Inspection { diff: self.diff, stderr: self.is_verbose };
        let keeper = self.keep.as_deref().map(|folder| Keeper::open(folder, plans)).transpose()?;
        let inspect = |judge: &Judge<'_>, plan: usize, test: usize| {
            let own = &judge.problem.tests[test];
            let evaluation = judge.inspect(&Case::open(judge.problem, own)?, wanted)?;
            keeper.iter().for_each(|keeper| keeper.save(plan, own, &evaluation));
            let verdict = evaluation.outcome.verdict();
            if plans[plan].first.first() == Some(&test) && verdict.is_failure() {
                (session.observer)(Event::Notice(&format!("still {verdict} on test {}", own.name)));
            }
            Ok(evaluation.outcome)
        };
        let is_plain =
            wanted == Inspection::default() && keeper.is_none() && self.failed_before.is_empty();
        let outcomes = match is_plain {
            true => session.judge("running", plans),
            false => session.judge_with("running", plans, inspect),
        };
        let open: Vec<RunPlan<'_>> = plans.iter().map(without_answers).collect();
        let mut unanswered = Vec::new();
        if runs_unanswered && open.iter().any(|plan| !plan.tests.is_empty()) {
            let judged = open.iter().zip(session.judge_with("running", &open, inspect));
            unanswered.extend(judged.map(|(plan, judged)| results::unanswered(plan, judged)));
        }
        for (at, (plan, judged)) in plans.iter().zip(&outcomes).enumerate() {
            // A jury has many solutions, and their warnings are not what it is looking for.
            let shows_warnings = self.is_verbose && runs_unanswered;
            if (shows_warnings || keeper.is_some())
                && judged.built.is_ok()
                && let Ok(program) =
                    session.builder.build_to_debug(&plan.source, &plan.problem.build_env)
            {
                if shows_warnings && !program.warnings.is_empty() {
                    let message = format!("the compiler warns:\n{}", program.warnings);
                    findings.push(plan.about(Finding::note(Code::CompilerWarning, message)));
                }
                let verdict =
                    |test: &usize| judged.by_test[*test].as_ref().map(|own| own.verdict());
                let failed =
                    plan.tests.iter().find(|test| verdict(test).is_some_and(Verdict::is_failure));
                let test = failed.or(plan.tests.first()).or(open[at].tests.first());
                findings.extend(
                    keeper
                        .as_ref()
                        .zip(test)
                        .map(|(keeper, test)| keeper.finish(at, plan, &program, *test)),
                );
            }
        }
        findings.extend(keeper.and_then(Keeper::fault));
        Ok((outcomes, unanswered))
    }
}

fn without_answers<'a>(plan: &RunPlan<'a>) -> RunPlan<'a> {
    let problem = plan.problem;
    let is_open = |test: &usize| {
        problem.tests[*test].is_selected && !problem.can_judge(&problem.tests[*test])
    };
    let tests = (0..problem.tests.len()).filter(is_open).collect();
    RunPlan { tests, first: Vec::new(), skips: SkipPolicy::Never, ..plan.clone() }
}
