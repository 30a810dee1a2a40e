//! What Hydro's importer takes: `problem.yaml`, the statement, and `testdata/` with its `config.yaml`.

use std::time::Duration;

use num_traits::Zero;
use serde_json::{Value, json};

use super::adapter::{self, Step, protocol_name};
use super::draft::{Draft, numbered, safe_name};
use super::programs::{ExportedProgram, GraderFiles, Shares, Tools};
use super::subtasks::{Rule, Subtask, Subtasks};
use super::{comparison, solutions, statement};
use crate::compare::{Comparison, Spacing};
use crate::config::Protocol;
use crate::files::paths::name_of;
use crate::problem::{Check, Scoring};
use crate::public;
use crate::units::exact::{self, Exact};
use crate::units::limits::ByteSize;

const COMPILE: &str = "compile.sh";
const EXECUTE: &str = "execute.sh";
/// Hydro puts its own testlib.h over a package's, and `compile.sh` puts this one back.
const OWN_TESTLIB: &str = "own_testlib.h";

pub fn write(draft: &mut Draft<'_>) {
    let (problem, tools, grader) = (draft.problem, Tools::of(draft), GraderFiles::of(draft));
    let mut config = json!({
        "type": if tools.interactor.is_some() { "interactive" } else { "default" },
        "time": milliseconds(problem.limits.time),
        "memory": megabytes(draft, problem.limits.memory),
        "filename": file_stem(draft),
        "subtasks": add_tests(draft, &tools),
        "user_extra_files": add_grader(draft, &grader),
        "judge_extra_files": [],
    });
    let own_settings = add_judging(draft, &tools, &mut config);
    add_validator(draft, &mut config);
    if !grader.sources.is_empty() || config["judge_extra_files"][0] == COMPILE {
        let names: Vec<&str> = grader.sources.iter().map(|(_, name, _)| name.as_str()).collect();
        if names.iter().any(|name| safe_name(name) != name.replace('.', "-")) {
            draft.refuse("a grader with that name", "use only letters and digits in it");
        }
        let graders = format!("graders='{}'", names.join(" "));
        draft.add(
            format!("testdata/{COMPILE}"),
            include_str!("scripts/hydro_compile.sh").replace("graders=''", &graders),
        );
    }
    draft.add_yaml("testdata/config.yaml", &config);
    draft.add_yaml("problem.yaml", &json!({"title": draft.title()}));
    add_solutions(draft, &grader, own_settings);
    add_statement(draft);
}

fn milliseconds(time: Duration) -> String {
    format!("{}ms", time.as_millis())
}

fn megabytes(draft: &mut Draft<'_>, size: ByteSize) -> String {
    format!("{}m", draft.megabytes(size))
}

fn file_stem(draft: &mut Draft<'_>) -> Option<String> {
    let problem = draft.problem;
    let [input, output] = [&problem.judging.input_file, &problem.judging.output_file]
        .map(|file| file.as_ref().map(|name| &name.0));
    input.or(output)?;
    let stem = input.and_then(|name| name.strip_suffix(".in"));
    if stem.is_none() || stem != output.and_then(|name| name.strip_suffix(".out")) {
        draft
            .refuse("these named files", "call them NAME.in and NAME.out, or use stdin and stdout");
    } else if !problem.judging.withholds_stdin {
        draft
            .refuse("an input that is both in a file and on stdin", "set `input_on_stdin = false`");
    }
    stem.map(str::to_owned)
}

/// Adds the tests, and returns the subtasks that list them.
fn add_tests(draft: &mut Draft<'_>, tools: &Tools) -> Vec<Value> {
    let (all, usual) = (&draft.problem.tests, exact::whole(Scoring::USUAL_TOTAL));
    let stem = |test: usize| numbered(test, all.len(), &all[test].name);
    for (index, test) in all.iter().enumerate() {
        draft.add_test(&format!("testdata/{}", stem(index)), test, "out");
        if public::may_read_files(draft.problem, test) {
            draft.add_test(&format!("additional_file/{}", stem(index)), test, "out");
        }
    }
    let Subtasks { all: mut subtasks, is_scored } = Subtasks::of(draft, tools, |_| true);
    if !is_scored {
        subtasks = vec![Subtask::all_or_nothing("all", (0..all.len()).collect(), usual.clone())];
    }
    let filled = || (1..).zip(&subtasks).filter(|(_, subtask)| !subtask.tests.is_empty());
    // Hydro shares what is left of 100 among the subtasks that have no points.
    if filled().map(|(_, subtask)| &subtask.points).sum::<Exact>() < usual
        && filled().any(|(_, subtask)| subtask.points.is_zero())
    {
        draft.refuse("tests that earn nothing while the total is under 100", "pass --points 100");
    }
    let listed = || subtasks.iter().flat_map(|subtask| &subtask.tests);
    let time: Duration =
        listed().map(|test| all[*test].rules.time.unwrap_or(draft.problem.limits.time)).sum();
    let is_large = |test: &usize| {
        all[*test].rules.memory.unwrap_or(draft.problem.limits.memory) > ByteSize::mib(512)
    };
    if listed().count() > 100 || time > Duration::from_secs(60) || listed().any(is_large) {
        draft.warn("by default Hydro judges at most 100 tests, whose time limits add up to 60 s, with 512 MB; raise `testcases_max`, `total_time_limit` and `memoryMax`");
    }
    let describe = |(id, subtask): (usize, &Subtask)| {
        let case = |(position, test): (usize, &usize)| {
            json!({
                "input": format!("{}.in", stem(*test)),
                "output": format!("{}.out", stem(*test)),
                "score": (subtask.rule == Rule::Sum).then(|| part(&subtask.points, position, subtask.tests.len())),
                "time": all[*test].rules.time.map(milliseconds),
                "memory": all[*test].rules.memory.map(|size| megabytes(draft, size)),
            })
        };
        // Hydro does not run a `min` subtask that is worth nothing.
        let is_sum = subtask.rule == Rule::Sum || subtask.points.is_zero();
        json!({
            "id": id,
            "type": if is_sum { "sum" } else { "min" },
            "score": exact::to_float(&subtask.points),
            "if": subtask.requires.iter().map(|other| other + 1).collect::<Vec<_>>(),
            "cases": subtask.tests.iter().enumerate().map(case).collect::<Vec<_>>(),
        })
    };
    filled().map(describe).collect()
}

/// One of `count` nearly equal parts of `points`. Each is a binary fraction, so that Hydro's
/// doubles add them up to exactly `points`.
fn part(points: &Exact, position: usize, count: usize) -> f64 {
    const STEPS: f64 = (1_u64 << 32) as f64;
    let up_to = |parts: usize| {
        (exact::to_float(points) * parts as f64 / count as f64 * STEPS).round() / STEPS
    };
    up_to(position + 1) - up_to(position)
}

/// Returns what `problem.toml` must say for gradebench to judge the export as Hydro does.
fn add_judging(draft: &mut Draft<'_>, tools: &Tools, config: &mut Value) -> String {
    let comparer;
    let (protocol, program) =
        match (&draft.problem.judging.check, &tools.interactor, &tools.checkers[..]) {
            (Check::Compare, Some(program), _) | (Check::Programs(_), None, [program]) => {
                (tools.protocol, program)
            }
            (Check::Programs(_), ..) | (_, Some(_), _) => {
                draft.refuse(
                    "several checkers, or a checker that follows an interactor",
                    "export to kattis or domjudge",
                );
                return String::new();
            }
            (Check::Standard(checker), ..) => {
                (config["checker_type"], config["checker"]) =
                    ("testlib".into(), checker.name().into());
                return String::new();
            }
            (Check::Compare, ..) => {
                let comparison =
                    comparison::of_all(draft, &draft.problem.tests.iter().collect::<Vec<_>>());
                if comparison
                    == (Comparison { spacing: Spacing::HydroLines, ..Comparison::default() })
                {
                    config["checker_type"] = "default".into();
                    return String::new();
                }
                comparer = comparison::checker(comparison);
                (Protocol::Kattis, &comparer)
            }
        };
    let is_interactor = tools.interactor.is_some();
    // Hydro accepts only if stderr starts with "ok ", whatever the exit code, and it starts Python
    // by a path that it does not install.
    let is_python = program.language().starts_with("py");
    let needs_no_adapter = tools.shares == Shares::Unexpected
        && protocol == Protocol::Kattis
        && !is_interactor
        && !is_python;
    config[if is_interactor { "interactor" } else { "checker" }] = add_tool(draft, program, config);
    if is_interactor {
        draft.warn("Hydro shows RE in place of WA for a solution that crashes once the interactor has rejected it; the score is the same");
    } else {
        config["checker_type"] =
            protocol_name(if needs_no_adapter { protocol } else { Protocol::Testlib }).into();
    }
    if needs_no_adapter {
        return String::new();
    }
    let start = if is_python { "python3 " } else { "" };
    let function = format!("program_1() {{ {start}\"$here\"/foo \"$@\"; }}\n");
    let script =
        adapter::script(draft, tools, &[Step { is_interactor, protocol, program }], &function);
    draft.add(format!("testdata/{EXECUTE}"), script);
    add_extra_file(config, EXECUTE);
    format!("protocol = \"{}\"\n", protocol_name(protocol))
}

/// Adds a program's files, and returns the name of its source.
fn add_tool(draft: &mut Draft<'_>, program: &ExportedProgram, config: &mut Value) -> Value {
    let extension = program.entry.extension().unwrap_or_default();
    if program.units.len() > 1
        || !program.is_flat()
        || !["c", "cc", "cpp", "rs", "py"].iter().any(|known| extension == *known)
    {
        let hint = "give it as one source, whose name ends in .c, .cc, .cpp, .rs or .py";
        draft.refuse(format_args!("how to build {}", program.entry.display()), hint);
    }
    program.add_to(draft, "testdata");
    // Hydro's own commands are for old versions of the languages.
    add_extra_file(config, COMPILE);
    for (name, text) in program.files.iter().filter(|(name, _)| **name != program.entry) {
        if name.as_os_str() == "testlib.h" {
            draft.add(format!("testdata/{OWN_TESTLIB}"), &text[..]);
            add_extra_file(config, OWN_TESTLIB);
        } else {
            add_extra_file(config, &name_of(name));
        }
    }
    let needed = match program.language() {
        "rust" => Some("rustc"),
        "python" | "pypy" => Some("python3"),
        _ => None,
    };
    if let Some(needed) = needed {
        let tool = program.entry.display();
        draft.warn(format!("{tool} needs {needed}; install that on Hydro's judging machines"));
    }
    name_of(&program.entry).into()
}

fn add_extra_file(config: &mut Value, name: &str) {
    if let Some(names) = config["judge_extra_files"].as_array_mut()
        && !names.contains(&name.into())
    {
        names.push(name.into());
    }
}

/// Hydro has one validator, in testlib's protocol, and runs it on hacks.
fn add_validator(draft: &mut Draft<'_>, config: &mut Value) {
    for validator in &draft.problem.authoring.validators {
        let fits = validator.protocol == Some(Protocol::Testlib)
            && validator.source.path().is_some_and(|path| path.exists());
        let program = if fits && config["validator"].is_null() {
            ExportedProgram::of_tool(draft, &validator.source)
        } else {
            None
        };
        match program.filter(|program| program.language() == "cpp") {
            Some(program) => config["validator"] = add_tool(draft, &program, config),
            None => draft.leave_out(
                format_args!("the validator {}", validator.source.name),
                "Hydro takes one, in C++ and in testlib's protocol",
            ),
        }
    }
}

/// Adds the files that a submission is compiled with, and returns their names.
fn add_grader(draft: &mut Draft<'_>, grader: &GraderFiles) -> Vec<String> {
    let sources = grader.sources.iter().map(|(_, name, text)| (name, text));
    let mut names = Vec::new();
    for (name, text) in grader.headers.iter().map(|(name, text)| (name, text)).chain(sources) {
        draft.add(format!("testdata/{name}"), &text[..]);
        names.push(name.clone());
    }
    if !grader.sources.is_empty() {
        names.push(COMPILE.to_owned());
    }
    names
}

/// Hydro has no expected verdicts, and its importer spoils a Python source in `submissions/`. So the
/// solutions are filed as gradebench reads them.
fn add_solutions(draft: &mut Draft<'_>, grader: &GraderFiles, mut settings: String) {
    let (solutions, mut scores) = (solutions::of(draft, grader), String::new());
    for solution in &solutions {
        solution.add_to(draft, "solutions");
        if let Some(score) = solution.exact_score(draft) {
            scores += &format!("\"{}\" = {{ score = {score} }}\n", solution.name);
        }
    }
    if !scores.is_empty() {
        settings += &format!("[solutions]\n{scores}");
    }
    if !settings.is_empty() {
        draft.add(
            "problem.toml",
            format!("# For gradebench; Hydro does not read this.\n{settings}"),
        );
    }
    if !solutions.is_empty() {
        draft.warn(
            "Hydro does not import the jury's solutions; submit those in solutions/ yourself",
        );
    }
}

fn add_statement(draft: &mut Draft<'_>) {
    statement::add_attachments(draft, "additional_file");
    let Some(statement) = statement::find_one(draft) else { return };
    statement.add_pictures(draft, "additional_file");
    let mut text = statement.body().to_vec();
    match statement.extension.as_str() {
        "tex" => draft
            .warn("Hydro does not show a statement in LaTeX; rewrite problem.tex as problem.md"),
        "pdf" => draft.add("additional_file/problem.pdf", &text[..]),
        _ => {
            for name in statement.pictures.iter().map(|path| name_of(path)) {
                text = String::from_utf8_lossy(&text)
                    .replace(&format!("]({name}"), &format!("](file://{name}"))
                    .into();
            }
        }
    }
    draft.add(format!("problem.{}", statement.extension), text);
}
