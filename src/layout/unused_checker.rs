//! A checker or an interactor that lies in a problem's folder, and that no setting names.
//! Without it, a right output may be called wrong.

use std::path::Path;

use super::Reading;
use super::listing::children;
use super::solutions::{CHECKER_WORDS, has_word};
use crate::problem::Problem;
use crate::report::{Code, Finding};

const USUAL_NAMES: [&str; 5] = ["checker", "check", "chk", "spj", "interactor"];

/// Refuses the problem if the name leaves no doubt, and warns if it only holds such a word.
pub fn report(problem: &mut Problem, reading: &Reading<'_>) {
    let is_compared = problem.judging.uses_comparison();
    // Another judge's package says itself whether it has a checker.
    let is_plain = [super::plain::BARE.name, super::plain::OWN.name].contains(&problem.layout);
    if !is_compared || reading.states(|own| own.compare.is_some()) {
        return;
    }
    let is_source = |path: &Path| reading.options.languages.by_extension(path).is_some();
    let folder = problem.own_folder.as_ref().unwrap_or(&problem.place.folder).clone();
    for path in children(&folder).into_iter().filter(|path| has_word(path, &CHECKER_WORDS)) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let has_usual_name = is_plain && USUAL_NAMES.contains(&stem.as_str());
        let is_program = if path.is_dir() {
            has_usual_name && children(&path).iter().any(|file| is_source(file))
        } else {
            is_source(&path)
        };
        if !is_program || problem.files.contains(&path) || is_driver(problem, &path) {
            continue;
        }
        // A `check.sh` is most often a script that runs the tests.
        let bars_judging = has_usual_name
            && path.extension().is_none_or(|extension| extension != "sh")
            && reading.options.gives_verdicts
            && !reading.states_judging();
        let finding = if bars_judging { Finding::error } else { Finding::warning };
        let message = "looks like a checker or an interactor, but no setting names it";
        let hint = "pass it as --checker or --interactor; if it is neither, pass --compare tokens. problem.toml has the same keys";
        problem.note(&path, finding(Code::UnusedSetting, message).hint(hint));
        problem.is_unjudgeable |= bars_judging;
    }
}

fn is_driver(problem: &Problem, path: &Path) -> bool {
    problem.build_env.grader.iter().any(|grader| grader.files.values().any(|file| file == path))
}
