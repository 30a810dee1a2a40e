//! The likely cause of a failure: a hint for a person, and a [`Cause`] where a setting or an install
//! would fix it. It is a guess, and never changes a verdict.

use std::path::Path;

use super::{Case, CheckResult, Judge, RunResult, detail, fault, named_files};
use crate::config::FileName;
use crate::problem::Problem;
use crate::report::{Cause, Verdict};

const REFUSALS: [&str; 5] = [
    "Operation not permitted",
    "Permission denied",
    "Read-only file system",
    "Network is unreachable",
    "EPERM",
];

/// Adds to a failed check what the run and the source say about it.
pub(super) fn explain(
    judge: &Judge<'_>,
    case: &Case,
    run: &mut RunResult,
    mut result: CheckResult,
) -> CheckResult {
    let (problem, program) = (judge.problem, &judge.program);
    let exit_code = fault::exit_code(&run.execution);
    if let (Some(code), true) = (exit_code, result.verdict != Verdict::RuntimeError)
        && problem.judging.ignores_exit_code
    {
        result = result.with_hint(format!("the program exited with code {code}"));
    }
    let is_otherwise_right = || {
        exit_code.is_some()
            && result.verdict == Verdict::RuntimeError
            && !problem.judging.ignores_exit_code
            && problem.judging.task.has_one_output()
            && case.answer.size > 0
            && judge.check(case, &run.output).is_ok_and(|own| own.verdict == Verdict::Accepted)
    };
    let cause = if is_otherwise_right() {
        Some(Cause::ExitCode)
    } else {
        (program.missing_module(&run.execution.stderr).map(|name| Cause::MissingModule { name }))
            .or_else(|| named_files::deciding_macro(problem, program))
            .or_else(|| named_files::data_file(problem, program, case))
            .or_else(|| run.misplaced_io.take())
            .or_else(|| never_opens_the_input(judge))
    };
    let hint = match &cause {
        Some(cause) => hint_for(cause, problem),
        None => other_hint(judge, case, run, result.verdict),
    };
    result.cause = cause.or(result.cause);
    hint.into_iter().fold(result, CheckResult::with_hint)
}

/// A name may be put together, so only its ending is looked for.
fn never_opens_the_input(judge: &Judge<'_>) -> Option<Cause> {
    let (name, program) = (&judge.problem.judging.input_file.as_ref()?.0, &judge.program);
    let ending = &name.as_bytes()[name.rfind('.').unwrap_or(0)..];
    let source = named_files::code(program, &named_files::macros(program));
    let names_it = |at: usize| memchr::memmem::find(source.word(at), ending).is_some();
    // In a shell script a name needs no quotes, so it may be several tokens.
    let is_named = if program.allows_children {
        memchr::memmem::find(&program.source_text, ending).is_some()
    } else {
        (0..source.tokens.len()).any(names_it)
    };
    let has_no_input = judge.problem.judging.withholds_stdin && !source.tokens.is_empty();
    (has_no_input && !is_named).then_some(Cause::StandardStreams)
}

fn hint_for(cause: &Cause, problem: &Problem) -> Option<String> {
    Some(match cause {
        Cause::NamedFiles { input, output } | Cause::MisnamedFiles { input, output } => {
            let used = [("reads", input), ("writes", output)];
            let used = used.into_iter().filter_map(|(verb, name)| Some((verb, name.as_ref()?)));
            let doings: Vec<String> =
                used.clone().map(|(verb, name)| format!("{verb} the file {name}")).collect();
            let doings = doings.join(" and ");
            let own = [&problem.judging.input_file, &problem.judging.output_file];
            let own: Vec<&str> = own.into_iter().flatten().map(|name| &*name.0).collect();
            if used.clone().any(|(_, name)| name.parse::<FileName>().is_err()) {
                format!(
                    "it {doings}, in a folder that a program does not have; take the folder out of the name"
                )
            } else if matches!(cause, Cause::NamedFiles { .. }) {
                format!("it {doings}: pass {}", cause.flags()?)
            } else {
                format!("it {doings}, but the problem has {}", own.join(" and "))
            }
        }
        Cause::StandardStreams => {
            let name =
                problem.judging.input_file.as_ref().filter(|_| problem.judging.withholds_stdin)?;
            format!("it does not seem to read {}, which is where the input is", name.0)
        }
        Cause::Macro { name, defines } => {
            let state = if defines.contains(name) { "is not" } else { "is" };
            format!(
                "it chooses its files by {name}, which {state} defined here (try {})",
                cause.flags()?
            )
        }
        Cause::DataFile { name } => format!("it opens {name}, which is not in its working folder"),
        Cause::MissingModule { name } => {
            format!("the module {name} is not installed, and is not among the program's own files")
        }
        Cause::ExitCode => "its output is right (try --exit-code ignore)".to_owned(),
        _ => return None,
    })
}

fn other_hint(judge: &Judge<'_>, case: &Case, run: &RunResult, verdict: Verdict) -> Option<String> {
    let (program, stderr) = (&judge.program, &run.execution.stderr);
    let layers = judge.executor.wanted;
    let is_confined = !program.is_users_command && layers != layers.unconfined();
    let forks = || {
        let source = named_files::code(program, &named_files::macros(program));
        !program.allows_children && source.find("fork(").next().is_some()
    };
    let hint = if program.has_windows_format {
        "its source has %I64d, which only Windows knows; change that to %lld"
    } else if is_confined && (REFUSALS.iter().any(|sign| stderr.contains(sign)) || forks()) {
        "the sandbox may be the cause: a program gets no network, no child processes and no files but its own (docs/sandbox.md)"
    } else if is_confined && misses_a_hidden_file(&String::from_utf8_lossy(&stderr.bytes())) {
        "the sandbox may be the cause: it hides other files, and `readable` in the settings shows them (docs/sandbox.md)"
    } else if matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError) && case.input.has_cr()
    {
        "note that the input has Windows line ends"
    } else {
        return None;
    };
    Some(hint.to_owned())
}

/// Whether a file that the program says is not there does exist on this machine.
fn misses_a_hidden_file(stderr: &str) -> bool {
    let is_absence = |line: &&str| detail::ABSENCES.iter().any(|sign| line.contains(sign));
    // A line may start with the name of the program that complains.
    let words = |line| str::split(line, [' ', '\'', '"', ':', ',']).skip(1);
    let mut named = stderr.lines().filter(is_absence).flat_map(words);
    named.any(|word| word.len() > 1 && word.starts_with('/') && Path::new(word).exists())
}
