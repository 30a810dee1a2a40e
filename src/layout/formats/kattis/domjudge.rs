//! DOMjudge's additions: a stated time limit, and expectations written in the sources.

use std::path::Path;
use std::time::Duration;

use crate::config::SettingsError;
use crate::layout::formats::package::{unsupported, warn};
use crate::problem::{Expectation, ExpectedScore, JurySolution, Problem};
use crate::report::{Code, Verdict};
use crate::text::text_file::read_settings;
use crate::units::limits::{parse_duration, show_duration};

/// The limit from `problem.yaml`, `domjudge-problem.ini` or `.timelimit`, which must agree.
pub fn time_limit(
    problem: &mut Problem,
    mut limit: Option<Duration>,
) -> Result<Option<Duration>, SettingsError> {
    let mut take = |path: &Path, line: u64, text: &str| {
        let error = |message: String| SettingsError::new(path, Some(line), message);
        let time = parse_duration(text).map_err(error)?;
        match limit.replace(time).filter(|other| *other != time) {
            Some(other) => Err(error(format!(
                "the time limit is {} here but {} elsewhere; keep one",
                show_duration(time),
                show_duration(other)
            ))),
            None => Ok(()),
        }
    };
    let ini = problem.place.folder.join("domjudge-problem.ini");
    for (line, text) in (1..).zip(read_settings(&ini).unwrap_or_default().lines()) {
        let (key, value) = text.split_once('=').unwrap_or_default();
        match (key.trim(), value.trim().trim_matches(['"', '\''])) {
            ("timelimit", value) => take(&ini, line, value)?,
            ("name", value) => {
                problem.title = problem.title.take().or_else(|| Some(value.to_owned()))
            }
            (key @ ("special_run" | "special_compare"), value)
                if !value.is_empty() && problem.judging.protocol.is_none() =>
            {
                let message = format!(
                    "`{key}` names a program on a DOMjudge server, so the problem was not judged"
                );
                unsupported(problem, SettingsError::new(&ini, Some(line), message), true);
            }
            _ => {}
        }
    }
    let file = problem.place.folder.join(".timelimit");
    if let Ok(text) = read_settings(&file) {
        take(&file, 1, text.trim())?;
    }
    Ok(limit)
}

/// `@EXPECTED_RESULTS@` and `@EXPECTED_SCORE@`. Either may list results, which DOMjudge ignores
/// in the four standard folders. A tag that cannot be read is a warning, and nothing is expected.
pub fn read_tags(problem: &mut Problem, solution: &mut JurySolution) {
    const STANDARD: [&str; 4] =
        ["accepted/", "wrong_answer/", "time_limit_exceeded/", "run_time_error/"];
    let Some(path) = solution.source.path().map(Path::to_owned) else { return };
    let files = if path.is_dir() { crate::layout::listing::children(&path) } else { vec![path] };
    let is_standard = STANDARD.iter().any(|folder| solution.source.name.starts_with(folder));
    for file in files {
        let source = read_settings(&file).unwrap_or_default().to_uppercase();
        for (line, text) in (1..).zip(source.lines()) {
            let expected = &mut solution.expectation;
            let after = |tag| text.split_once(tag).map(|(_, rest)| rest);
            let (results, score) = (after("@EXPECTED_RESULTS@:"), after("@EXPECTED_SCORE@:"));
            if let Some(score) = score.and_then(leading_number) {
                expected.score = Some(ExpectedScore::Between(score, score));
            } else if let Some(list) = results.or(score)
                && !is_standard
            {
                match listed_verdicts(list) {
                    Ok(verdicts) => {
                        *expected =
                            Expectation { score: expected.score, ..Expectation::verdict(&verdicts) }
                    }
                    Err(word) => {
                        let message = format!(
                            "`{word}` is not one of DOMjudge's results, so the tag was ignored"
                        );
                        let error = SettingsError::new(&file, Some(line), message);
                        warn(problem, Code::InvalidSetting, error);
                    }
                }
            }
        }
    }
}

fn leading_number(text: &str) -> Option<f64> {
    let word = text.split_whitespace().next()?.trim_end_matches("*/");
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The error is the first word that is not a result.
fn listed_verdicts(list: &str) -> Result<Vec<Verdict>, &str> {
    let mut verdicts = Vec::new();
    for word in list.split(',').filter_map(|item| item.split_whitespace().next()) {
        verdicts.extend(verdicts_of(word).ok_or(word)?);
    }
    if verdicts.is_empty() { Err(list.trim()) } else { Ok(verdicts) }
}

fn verdicts_of(result: &str) -> Option<&'static [Verdict]> {
    Some(match result.trim_end_matches("*/").replace('_', "-").as_str() {
        "CORRECT" | "ACCEPTED" => &[Verdict::Accepted],
        "WRONG-ANSWER" | "NO-OUTPUT" => &[Verdict::WrongAnswer],
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[Verdict::TimeLimit],
        "RUN-ERROR" | "RUN-TIME-ERROR" => &[Verdict::RuntimeError, Verdict::MemoryLimit],
        "COMPILER-ERROR" => &[Verdict::CompileError],
        "OUTPUT-LIMIT" => &[Verdict::OutputLimit],
        _ => return None,
    })
}
