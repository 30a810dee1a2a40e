//! The Kattis format as problemtools takes it: the draft that became version 2025-09, under the
//! draft's name, and still with the legacy `testdata.yaml`.

use serde_json::json;

use super::draft::Draft;
use super::icpc::{self, Data};
use super::kattis;
use super::programs::{GraderFiles, Tools};
use super::solutions::{self, ExpectedVerdicts};
use super::subtasks::{Rule, Subtasks};
use crate::problem::{Expectation, ExpectedScore, JurySolution};
use crate::report::Verdict;
use crate::units::exact;
use crate::units::limits::ByteSize;

pub fn write(draft: &mut Draft<'_>) {
    let (tools, grader) = (Tools::of(draft), GraderFiles::of(draft));
    let subtasks = Subtasks::of(draft, &tools, |_| false);
    let data = Data::new(draft, "output_validator/validator", &tools, &subtasks);
    for folder in &data.folders {
        let mut settings = data.legacy_flags(draft, folder);
        if subtasks.is_scored {
            let points = exact::to_float(&folder.subtask.points);
            let (flags, on_reject) = match folder.subtask.rule {
                Rule::Sum => ("first_error avg accept_if_any_accepted", "continue"),
                _ => ("first_error min", "break"),
            };
            (settings["accept_score"], settings["range"]) =
                (points.into(), format!("0 {points}").into());
            (settings["grader_flags"], settings["on_reject"]) = (flags.into(), on_reject.into());
        }
        folder.add_legacy(draft, &settings);
    }
    if subtasks.is_scored {
        let range = format!("0 {}", exact::to_float(&subtasks.total()));
        let sum = |flag| json!({"on_reject": "continue", "grader_flags": format!("first_error sum {flag}"), "range": range});
        draft.add_yaml("data/testdata.yaml", &sum("ignore_sample"));
        if subtasks.hidden().len() > 1 {
            draft.add_yaml("data/secret/testdata.yaml", &sum("accept_if_any_accepted"));
        }
    }
    let with_expectations = solutions::with_expectations(draft.problem).into_iter();
    let filed: Vec<_> = with_expectations
        .filter_map(|solution| refiled(draft, solution, subtasks.is_scored))
        .collect();
    let solutions = solutions::of_these(draft, &grader, &filed);
    if draft.problem.limits.memory < ByteSize::mib(128)
        && solutions.iter().any(|solution| solution.program.language().starts_with("py"))
    {
        draft.warn("problemtools runs Python under PyPy, which takes about 80 MB to start, so those solutions may fail there; pass -m 256MB");
    }
    kattis::add_all_but_tests(draft, "2023-07-draft", subtasks.is_scored, &solutions, &grader);
}

/// problemtools has a folder for each verdict and no other, and calls AC whatever earns points.
/// Where a solution's expected verdict does not tell its folder, a run does.
fn refiled(
    draft: &mut Draft<'_>,
    mut solution: JurySolution,
    is_scored: bool,
) -> Option<JurySolution> {
    let folder = ExpectedVerdicts::new(&solution.expectation, draft.options.is_pass_fail).folder;
    if folder.ends_with("accepted") || (!is_scored && icpc::FAILING.contains(&folder)) {
        return Some(solution);
    }
    let result = (draft.judge)(&solution.source);
    solution.expectation = match result.and_then(|result| Some((result.verdict, result.score?))) {
        Some((Verdict::Accepted | Verdict::CompileError | Verdict::JudgeError, _)) | None => {
            draft.leave_out(format_args!("the solution {}", solution.source.name), "problemtools has no folder for its expected verdict, and a run shows no failure to file it by");
            return None;
        }
        Some((_, score)) if is_scored && score > 0.0 => Expectation {
            score: Some(ExpectedScore::Between(score, score)),
            ..Expectation::default()
        },
        Some((verdict, _)) => Expectation::verdict(&[verdict]),
    };
    Some(solution)
}
