//! Finding a checker's protocol where nothing states it. The protocols order their arguments
//! differently, so a wrong guess gives wrong verdicts: only an unmistakable source counts.

use std::path::{Path, PathBuf};

use super::listing;
use crate::config::{Protocol, Settings, SettingsError};
use crate::problem::Problem;
use crate::text::text_file::read_settings;

pub fn settle(problem: &mut Problem, own: &Settings) -> Result<(), SettingsError> {
    let judging = &mut problem.judging;
    if judging.task.passes() > 1 && judging.tools().next().is_none() {
        return Err(own.error(
            "compare",
            "a multi-pass problem needs its own checker, and cannot be compared",
        ));
    }
    let key = if judging.task.interactor().is_some() { "interactor" } else { "checker" };
    let Some(program) = judging.task.interactor().or(judging.checkers().first()) else {
        return Ok(());
    };
    let (name, path) = (program.name.clone(), program.path().map(Path::to_owned));
    judging.protocol = judging.protocol.or_else(|| detect(&path?));
    match judging.protocol {
        None => {
            let message = format!(
                "cannot tell how to call the {key} {name}; pass --protocol testlib, kattis or cms, or set `protocol` in problem.toml"
            );
            Err(own.error(key, message))
        }
        Some(protocol)
            if judging.task.interactor().is_some()
                && !matches!(protocol, Protocol::Testlib | Protocol::Kattis) =>
        {
            Err(own.error("protocol", "an interactor speaks the testlib or the kattis protocol"))
        }
        Some(Protocol::Kattis)
            if judging.task.interactor().is_some() && !judging.checkers().is_empty() =>
        {
            Err(own.error(
                "checker",
                "a kattis interactor gives the verdict itself; remove the checker",
            ))
        }
        Some(_) => Ok(()),
    }
}

/// For an input validator, which says valid with 0 in one protocol and with 42 in the other.
pub fn of_validator(program: &Path) -> Option<Protocol> {
    let code = code_of(&files_of(program));
    match (code.contains("registerValidation("), exits_with(&code, "42")) {
        (true, false) => Some(Protocol::Testlib),
        (false, true) => Some(Protocol::Kattis),
        _ => None,
    }
}

fn files_of(program: &Path) -> Vec<PathBuf> {
    if program.is_dir() { listing::children(program) } else { vec![program.to_owned()] }
}

/// The sources, without spaces and without lines that are comments.
fn code_of(files: &[PathBuf]) -> String {
    let sources = files.iter().filter(|file| !file.ends_with("testlib.h"));
    let text: String = sources.filter_map(|file| read_settings(file).ok()).collect();
    let is_code =
        |line: &&str| !line.trim_start().starts_with("//") && !line.trim_start().starts_with("# ");
    text.lines().filter(is_code).map(|line| line.replace(' ', "") + "\n").collect()
}

fn exits_with(code: &str, number: &str) -> bool {
    [format!("exit({number})"), format!("return{number};"), format!("exit{number}\n")]
        .iter()
        .any(|exit| code.contains(exit))
}

fn detect(program: &Path) -> Option<Protocol> {
    let files = files_of(program);
    let code = code_of(&files);
    let uses_testlib =
        code.contains("registerTestlibCmd(") || code.contains("registerInteraction(");
    // Some converters ship a testlib.h that is patched to another judge's protocol.
    let header = files
        .first()
        .and_then(|file| read_settings(&file.with_file_name("testlib.h")).ok())
        .unwrap_or_default();
    let is_patched = uses_testlib
        && ["EXIT_CODE 42", "judgemessage.txt", "translate:success"]
            .iter()
            .any(|sign| header.contains(sign));
    let signs = [
        (uses_testlib, Protocol::Testlib),
        (
            code.contains("judgemessage.txt")
                || (exits_with(&code, "42") && exits_with(&code, "43")),
            Protocol::Kattis,
        ),
        (code.contains("translate:success") || code.contains("translate:wrong"), Protocol::Cms),
    ];
    let mut found =
        signs.into_iter().filter_map(|(is_there, protocol)| is_there.then_some(protocol));
    found.next().filter(|_| found.next().is_none() && !is_patched)
}
