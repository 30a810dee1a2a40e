//! The script through which a judge calls a checker or an interactor that speaks another protocol.

use clap::ValueEnum;

use super::draft::{Draft, Format};
use super::programs::{ExportedProgram, Shares, Tools};
use super::subtasks::{PASS_FAIL_HINT, Rule, Subtask};
use crate::config::Protocol;
use crate::problem::{CheckerScore, TestCase};
use crate::units::exact;

/// One of the programs that decide a test, in their order.
pub struct Step<'a> {
    pub is_interactor: bool,
    pub protocol: Protocol,
    pub program: &'a ExportedProgram,
}

/// The script. `functions` must define `program_1` and so on, which start the steps' programs.
pub fn script(draft: &mut Draft<'_>, tools: &Tools, steps: &[Step<'_>], functions: &str) -> String {
    let is_hydro = draft.options.format == Format::Hydro;
    let settings = format!(
        "judge={} full={} partial={}",
        if is_hydro { "hydro" } else { "icpc" },
        usual_full_score(draft, tools),
        if tools.shares == Shares::Unexpected { "fail" } else { "reject" },
    );
    let mut script =
        include_str!("scripts/adapter.sh").replace("judge=icpc full=1 partial=fail", &settings);
    script += &format!("\n{functions}");
    if !is_hydro && tools.interactor.is_none() {
        script += "cat >\"$output\"\n";
    }
    for (number, Step { is_interactor, protocol, program }) in (1..).zip(steps) {
        // The script holds the solution's input open until it knows the verdict.
        if *is_interactor && program.code().may_close_its_output() {
            draft.refuse("an interactor that closes its output", "make it send a word for the end");
        }
        let step = if *is_interactor { "interact" } else { "check" };
        script += &format!("{step} {} program_{number} \"$@\"\n", protocol_name(*protocol));
    }
    script + "accept\n"
}

/// What the script must be told about a test of `subtask`, besides what it assumes of all.
pub fn arguments(
    draft: &mut Draft<'_>,
    tools: &Tools,
    test: &TestCase,
    subtask: &Subtask,
) -> Vec<String> {
    let mut arguments = Vec::new();
    if tools.shares == Shares::Unexpected {
        return arguments;
    }
    let is_unbounded = matches!(
        test.rules.checker_score,
        CheckerScore::Points { full: None, is_required: true, .. }
    );
    if is_unbounded && !draft.options.is_pass_fail {
        draft.refuse("a checker's points where no full score is known", PASS_FAIL_HINT);
    }
    let full = full_score(tools, test);
    if full != usual_full_score(draft, tools) {
        arguments.push(format!("full={full}"));
    }
    if subtask.rule != Rule::AllOrNothing && tools.shares == Shares::Kept {
        arguments.push("partial=keep".to_owned());
        if draft.options.format == Format::Problemtools {
            arguments.push(format!("worth={}", exact::to_float(&subtask.points)));
        }
    }
    arguments
}

pub fn protocol_name(protocol: Protocol) -> String {
    protocol.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn usual_full_score(draft: &Draft<'_>, tools: &Tools) -> String {
    draft.problem.tests.last().map(|test| full_score(tools, test)).unwrap_or_default()
}

/// The number that the checker gives a perfect output. `any` is 1 or 100.
fn full_score(tools: &Tools, test: &TestCase) -> String {
    match (test.rules.checker_score, tools.protocol) {
        (CheckerScore::Points { full: Some(full), .. }, _) if full > 0.0 => full.to_string(),
        (_, Protocol::Lemon) | (CheckerScore::Percent, _) => "100".to_owned(),
        (CheckerScore::Points { .. } | CheckerScore::ShareOrPercent, _) => "any".to_owned(),
        (CheckerScore::Share | CheckerScore::Forbidden, _) => "1".to_owned(),
    }
}
