//! One warning for a cause that several programs fail by, with their count and the remedy.
//! It is made from finished results alone, so that merged shards get the same as a whole run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::report::{Cause, Code, Finding, ProblemSummary, ProgramResult, Verdict};
use crate::text::wording::few;

const FEWEST: usize = 2;
const ANY_PROBLEM: &str = "{problem}";

/// `results` are those that nobody expected to fail.
pub fn findings(problems: &[ProblemSummary], results: &[&ProgramResult]) -> Vec<Finding> {
    let mut by_cause: BTreeMap<Cause, Vec<&ProgramResult>> = BTreeMap::new();
    for result in results {
        let own = result.causes().filter(|cause| would_help(cause, result));
        let own = own.map(|cause| for_any_problem(cause, &result.problem));
        for cause in own.collect::<BTreeSet<Cause>>() {
            by_cause.entry(cause).or_default().push(result);
        }
    }
    // Where a problem names its files, a few who use others have made a mistake of their own.
    let is_most_of = |failed: &[&ProgramResult], problem: &str| {
        let is_for_it = |result: &&&ProgramResult| {
            result.problem == problem && result.verdict != Verdict::Missing
        };
        2 * failed.iter().filter(is_for_it).count() > results.iter().filter(is_for_it).count()
    };
    let mut findings = Vec::new();
    for (cause, mut failed) in by_cause {
        if matches!(cause, Cause::MisnamedFiles { .. } | Cause::StandardStreams) {
            let all = failed.clone();
            failed.retain(|result| is_most_of(&all, &result.problem));
        }
        if failed.len() >= FEWEST {
            findings.extend(warning(&cause, &failed, problems));
        }
    }
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.also.len()));
    findings
}

/// Whether the remedy for `cause` would fix `result`. One output may agree by chance, so it must
/// explain every test that was not passed.
fn would_help(cause: &Cause, result: &ProgramResult) -> bool {
    let explains = |other: &Cause| match (cause, other) {
        (Cause::Rounding { digits }, Cause::Rounding { digits: more }) => more >= digits,
        _ => other == cause,
    };
    let mut unpassed = result.cases.iter().filter(|case| case.verdict != Verdict::Accepted);
    !cause.is_about_one_output()
        || unpassed.all(|case| case.remarks().cause.as_deref().is_some_and(explains))
}

/// So that `sum.in` for `sum` and `max.in` for `max` are one cause.
fn for_any_problem(cause: &Cause, problem: &str) -> Cause {
    let stem = format!("{}.", problem.rsplit('/').next().unwrap_or_default());
    let mut cause = cause.clone();
    if let Cause::NamedFiles { input, output } | Cause::MisnamedFiles { input, output } = &mut cause
    {
        for name in input.iter_mut().chain(output) {
            if let Some(ending) = name.strip_prefix(&stem) {
                *name = format!("{ANY_PROBLEM}.{ending}");
            }
        }
    }
    cause
}

fn warning(
    cause: &Cause,
    failed: &[&ProgramResult],
    problems: &[ProblemSummary],
) -> Option<Finding> {
    let is_hit = |problem: &&ProblemSummary| failed.iter().any(|own| own.problem == problem.name);
    let hit: Vec<&ProblemSummary> = problems.iter().filter(is_hit).collect();
    let remedy = match cause {
        Cause::MissingModule { name } => {
            format!(
                "if it is allowed, install {name} where the programs are judged, and run this again"
            )
        }
        Cause::StandardStreams => {
            "if they may, take `input_file` and `output_file`, or the preset, out of the settings"
                .to_owned()
        }
        // The flag takes a path from the current folder.
        Cause::DataFile { name } if problems.len() == 1 => {
            let name = Path::new(&problems[0].path).join(name).display().to_string();
            format!("if that is allowed, pass {}", Cause::DataFile { name }.flags()?)
        }
        // A flag would change the other problems too.
        _ if hit.len() < problems.len() || matches!(cause, Cause::DataFile { .. }) => format!(
            "if that is allowed, put {} in the problem.toml of {}",
            cause.keys()?,
            few(hit.iter().map(|problem| &problem.name))
        ),
        _ => format!("if that is allowed, pass {}", cause.flags()?),
    };
    let as_seen = match hit[..] {
        [only] => failed[0].causes().find(|own| for_any_problem(own, &only.name) == *cause)?,
        _ => cause,
    };
    let message = format!("{} submissions {}", failed.len(), what_they_do(as_seen)?);
    let mut also: Vec<String> = failed.iter().map(|result| result.name().to_owned()).collect();
    also.sort();
    Some(Finding {
        problem: if let [only] = hit[..] { Some(only.name.clone()) } else { None },
        also,
        ..Finding::warning(Code::CommonFailure, message).hint(remedy)
    })
}

fn what_they_do(cause: &Cause) -> Option<String> {
    Some(match cause {
        Cause::NamedFiles { input, output } | Cause::MisnamedFiles { input, output } => {
            let reads = input.iter().map(|name| format!("read {name}"));
            let writes = output.iter().map(|name| format!("write {name}"));
            format!("fail because they {}", reads.chain(writes).collect::<Vec<_>>().join(" and "))
        }
        Cause::StandardStreams => "fail because they use stdin and stdout, not files".to_owned(),
        Cause::DataFile { name } => format!("fail because they open {name}, and are not given it"),
        Cause::Macro { name, .. } => {
            format!("fail because they choose their files by the macro {name}")
        }
        Cause::MissingModule { name } => format!("fail because {name} is not installed"),
        Cause::Standard { name } => {
            format!("do not compile under the stated standard, but do under {name}")
        }
        Cause::ExitCode => "print the right output, but fail by their exit code".to_owned(),
        Cause::Prompts => "print the right output, but fail by the prompts before it".to_owned(),
        Cause::Labels => "print the right numbers, but fail by the text around them".to_owned(),
        Cause::LetterCase => "fail only by letter case".to_owned(),
        Cause::Whitespace => "fail only by whitespace".to_owned(),
        Cause::Rounding { digits } => format!("fail by numbers that agree to {digits} digits"),
        Cause::Other => return None,
    })
}
