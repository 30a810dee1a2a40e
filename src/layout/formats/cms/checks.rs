//! task-maker's comments such as `@check-wrong-answer: large`, which give a solution's expected
//! verdicts by subtask.

use crate::config::SettingsError;
use crate::layout::formats::package::captures;
use crate::problem::{Expectation, GroupVerdict, Problem, TestGlob};
use crate::report::Verdict;
use crate::text::text_file::read_settings;

pub fn read(problem: &mut Problem) -> Result<(), SettingsError> {
    let names: Vec<&str> =
        problem.scoring.groups.iter().flat_map(|it| it.name.as_deref()).collect();
    for solution in &mut problem.solutions {
        let Some(path) = solution.source.path() else { continue };
        let mut groups = Vec::new();
        for (number, line) in (1..).zip(read_settings(path).unwrap_or_default().lines()) {
            let check = line.contains("@check-").then(|| captures(r"@check-([a-z-]+\s*:.*)", line));
            let Some((word, globs)) = check.and_then(|found| found.first()?.split_once(':')) else {
                continue;
            };
            let error = || {
                SettingsError::new(path, Some(number), format!("task-maker has no `@check-{word}`"))
            };
            let verdicts = verdicts(word.trim()).ok_or_else(error)?;
            let on_any_test = !matches!(verdicts, [Verdict::Accepted | Verdict::Partial]);
            let globs: Vec<TestGlob> = globs.split_whitespace().map(TestGlob::new).collect();
            let meant = names.iter().filter(|name| globs.iter().any(|glob| glob.matches(name)));
            groups.extend(
                meant.map(|name| GroupVerdict { on_any_test, ..GroupVerdict::new(name, verdicts) }),
            );
        }
        if !groups.is_empty() && !solution.expectation.is_accepted() {
            solution.expectation = Expectation { groups, ..Expectation::default() };
        }
    }
    Ok(())
}

fn verdicts(word: &str) -> Option<&'static [Verdict]> {
    use Verdict::{
        Accepted, MemoryLimit, OutputLimit, Partial, RuntimeError, TimeLimit, WrongAnswer,
    };
    Some(match word {
        "accepted" => &[Accepted],
        "partial-score" => &[Partial],
        "wrong-answer" => &[WrongAnswer],
        "time-limit-exceeded" | "wall-time-limit-exceeded" => &[TimeLimit],
        "memory-limit-exceeded" => &[MemoryLimit],
        "runtime-error" => &[RuntimeError],
        "zero" => &[WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError],
        _ => return None,
    })
}
