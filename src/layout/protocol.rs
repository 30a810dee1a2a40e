//! Finding a checker's protocol where nothing states it. The protocols order their arguments
//! differently, so a wrong guess gives wrong verdicts: only an unmistakable source counts.

use std::path::Path;

use crate::config::{Protocol, Settings, SettingsError};
use crate::problem::Problem;
use crate::program::ToolCode;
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
                && !matches!(
                    protocol,
                    Protocol::Testlib | Protocol::Kattis | Protocol::Tcframe
                ) =>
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
    let code = ToolCode::read(program);
    match (code.uses(&["registerValidation("]), exits_with(&code, 42)) {
        (true, false) => Some(Protocol::Testlib),
        (false, true) => Some(Protocol::Kattis),
        _ => None,
    }
}

fn exits_with(code: &ToolCode, number: u8) -> bool {
    let exits = ["exit(N)", "_exit(N)", "return N;", "exit N"];
    exits.iter().any(|exit| code.uses(&[&exit.replace('N', &number.to_string())]))
}

fn detect(program: &Path) -> Option<Protocol> {
    let code = ToolCode::read(program);
    let uses_testlib = code.uses(&["registerTestlibCmd(", "registerInteraction("]);
    // Some converters ship a testlib.h that is patched to another judge's protocol.
    let folder = if program.is_dir() { program } else { program.parent()? };
    let header = read_settings(&folder.join("testlib.h")).unwrap_or_default();
    let is_patched = uses_testlib
        && ["EXIT_CODE 42", "judgemessage.txt", "translate:success"]
            .iter()
            .any(|sign| header.contains(sign));
    let signs = [
        (uses_testlib, Protocol::Testlib),
        (
            code.says(&["judgemessage.txt"]) || (exits_with(&code, 42) && exits_with(&code, 43)),
            Protocol::Kattis,
        ),
        (code.says(&["translate:success", "translate:wrong"]), Protocol::Cms),
    ];
    let mut found =
        signs.into_iter().filter_map(|(is_there, protocol)| is_there.then_some(protocol));
    found.next().filter(|_| found.next().is_none() && !is_patched)
}
