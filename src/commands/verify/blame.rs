//! Deciding whether an answer file or a solution is wrong, when the two disagree.
//!
//! Every solution is judged again, with an accepted solution's output in the file's place.
//! If independent accepted solutions then agree, the file is blamed and those verdicts count.
//! Either way, a test whose answer is in doubt catches no wrong solution by that answer alone.

use std::collections::BTreeMap;

use super::jury_solutions::JurySolutions;
use crate::engine::{Outcomes, RunPlan};
use crate::judge::{Case, Data, LimitOverride, SkipPolicy};
use crate::report::{Code, Finding, Verdict};
use crate::text::wording::few;

pub fn settle(solutions: &JurySolutions<'_>, all_judged: &mut [Outcomes]) -> Vec<Finding> {
    let stand_ins = stand_ins(solutions, all_judged);
    if stand_ins.is_empty() {
        return Vec::new();
    }
    let again = |plan: &RunPlan<'_>| {
        plan.tests.iter().copied().filter(|test| stand_ins.contains_key(test)).collect()
    };
    let plans: Vec<RunPlan<'_>> = solutions
        .plans
        .iter()
        .map(|plan| RunPlan { tests: again(plan), skips: SkipPolicy::Never, ..plan.clone() })
        .collect();
    let second =
        solutions.session.judge_with("weighing doubted answers", &plans, |judge, _, test| {
            let case = Case::open(judge.problem, &judge.problem.tests[test])?;
            Ok(judge
                .evaluate(&case.with_answer(Data::from_bytes(stand_ins[&test].clone())))?
                .outcome)
        });
    stand_ins.keys().filter_map(|test| decide(solutions, *test, all_judged, &second)).collect()
}

fn rejects(judged: &Outcomes, test: usize) -> bool {
    judged.by_test[test].as_ref().is_some_and(|outcome| {
        matches!(outcome.verdict(), Verdict::WrongAnswer | Verdict::Presentation)
    })
}

fn passes(judged: &Outcomes, test: usize) -> bool {
    judged.by_test[test].as_ref().is_some_and(|outcome| outcome.verdict() == Verdict::Accepted)
}

/// For each test on which more accepted solutions fail than pass, the first one's output.
fn stand_ins(solutions: &JurySolutions<'_>, all_judged: &[Outcomes]) -> BTreeMap<usize, Vec<u8>> {
    let JurySolutions { session, problem, .. } = *solutions;
    let doubted = |test: usize| {
        let against = solutions.agreeing(|plan| rejects(&all_judged[plan], test));
        (!against.is_empty()
            && against.len() > solutions.agreeing(|plan| passes(&all_judged[plan], test)).len())
        .then(|| (test, against[0]))
    };
    let doubted: Vec<(usize, usize)> = (0..problem.tests.len())
        .filter(|_| problem.judging.task.has_one_output())
        .filter_map(doubted)
        .collect();
    if doubted.is_empty() {
        return BTreeMap::new();
    }
    let solve = |&(test, plan): &(usize, usize)| {
        let judge =
            session.build_judge(problem, &solutions.plans[plan].source, LimitOverride::NONE);
        let (case, _) =
            judge.ok()?.answer(&Case::open(problem, &problem.tests[test]).ok()?).ok()?;
        Some((test, case.answer.to_vec().ok()?))
    };
    session.each("solving doubted tests", &doubted, solve).into_iter().flatten().collect()
}

fn decide(
    solutions: &JurySolutions<'_>,
    test: usize,
    all_judged: &mut [Outcomes],
    second: &[Outcomes],
) -> Option<Finding> {
    let against =
        solutions.agreeing(|plan| rejects(&all_judged[plan], test) && passes(&second[plan], test));
    let backing = solutions.agreeing(|plan| passes(&all_judged[plan], test)).len();
    let rejection = &all_judged[*against.first()?].by_test[test].as_ref()?.check_result;
    let (difference, line) = (rejection.sentence(), rejection.answer_line);
    let names = few(against.iter().map(|plan| &solutions.plans[*plan].source.name));
    let is_blamed = against.len() >= 2 && against.len() > backing;
    if !is_blamed && backing > 0 {
        return None;
    }
    for ((plan, judged), again) in solutions
        .plans
        .iter()
        .zip(all_judged)
        .zip(second)
        .filter(|(_, again)| again.by_test[test].is_some())
    {
        if is_blamed || (!plan.expectation.is_accepted() && passes(again, test)) {
            judged.by_test[test].clone_from(&again.by_test[test]);
        }
    }
    let (message, hint) = if is_blamed {
        let message = format!("is wrong: {names} agree against it (in their output, {difference})");
        (message, "`gradebench answers --force` rewrites it")
    } else {
        let message = format!("is not what {names} prints (in its output, {difference})");
        (message, "one of the two is wrong, and another accepted solution would tell which")
    };
    let finding = Finding::error(Code::WrongAnswerFile, message).hint(hint).on_line(line);
    Some(solutions.problem.about(&solutions.problem.tests[test].answer, finding))
}
