//! What DOMjudge's importer takes: the legacy package format, with the time limit in
//! `domjudge-problem.ini` and expected verdicts written into the sources.

use std::path::Path;

use serde_json::{Value, json};

use super::draft::Draft;
use super::icpc::{self, Data, Folder};
use super::programs::{GraderFiles, Tools};
use super::solutions::{self, Solution};
use super::statement;
use super::subtasks::{Rule, Subtasks};
use super::validators::OutputValidator;
use crate::units::exact;

const VALIDATOR: &str = "output_validators/validator";
const FLAGS: &str = "output_validator_flags";

pub fn write(draft: &mut Draft<'_>) {
    let (tools, grader) = (Tools::of(draft), GraderFiles::of(draft));
    let subtasks = Subtasks::of(draft, &tools, |_| false);
    let is_scored = subtasks.is_scored;
    if !grader.headers.is_empty() {
        draft.refuse("headers that are compiled with a submission", "export to kattis or hydro");
    }
    let data = Data::new(draft, VALIDATOR, &tools, &subtasks);
    let is_nested =
        |name: &Path| name.strip_prefix(VALIDATOR).is_ok_and(|inner| inner.iter().count() > 1);
    if draft.package.files.keys().any(|name| is_nested(name)) {
        draft.refuse("a checker with files in several folders", "move them into one");
    }

    let mut flags: Vec<Value> =
        data.folders.iter().map(|folder| data.legacy_flags(draft, folder)).collect();
    if tools.interactor.is_some() && flags.iter().any(|own| own[FLAGS] != "") {
        draft.refuse("arguments for an interactor", "export to kattis");
    }
    // A version without scoring problems reads only the flags in problem.yaml.
    let mut shared_flags = Value::Null;
    if flags.iter().all(|own| own[FLAGS] == flags[0][FLAGS]) {
        flags.iter_mut().for_each(|own| shared_flags = own[FLAGS].take());
    } else if !is_scored {
        let hint = "give all tests the same, as with --tolerance, or export to kattis";
        draft.refuse("a comparison or a checker's arguments that differ between tests", hint);
    }
    data.folders
        .iter()
        .zip(flags)
        .for_each(|(folder, flags)| add_folder(draft, folder, flags, is_scored));
    if is_scored {
        // DOMjudge warns of `always_accept`, but does just what it asks for.
        let sum = json!({"on_reject": "continue", "grader_flags": "sum always_accept"});
        draft.add_yaml("data/testdata.yaml", &sum);
        if subtasks.hidden().len() > 1 {
            draft.add_yaml("data/secret/testdata.yaml", &sum);
        }
        draft.warn("points need a version of DOMjudge that has scoring problems, and a contest that is scored");
    }
    let kinds = icpc::kinds(draft, is_scored);
    let validation = match kinds.get(1) {
        Some(kind) => format!("custom {kind}"),
        None => String::from(if data.output_validator == OutputValidator::Default {
            "default"
        } else {
            "custom"
        }),
    };
    let settings = json!({
        "name": draft.title(),
        "type": if kinds.len() > 2 { kinds.join(" ") } else { kinds[0].to_owned() },
        "validation": validation,
        "validator_flags": shared_flags,
        "limits": icpc::limits(draft),
    });
    draft.add_yaml("problem.yaml", &settings);
    draft.add(
        "domjudge-problem.ini",
        format!("timelimit = {}\n", draft.problem.limits.time.as_secs_f64()),
    );
    solutions::of(draft, &grader)
        .into_iter()
        .for_each(|solution| add_solution(draft, solution, is_scored));
    add_statement(draft);
}

/// DOMjudge gives a folder of tests all of its points or none, so in a sum each test gets a folder.
fn add_folder(draft: &mut Draft<'_>, folder: &Folder<'_>, mut settings: Value, is_scored: bool) {
    let path = format!("data/{}", folder.name);
    if is_scored {
        settings["accept_score"] = exact::to_float(&folder.subtask.points).into();
        (settings["grader_flags"], settings["on_reject"]) = ("min".into(), "break".into());
    }
    if folder.subtask.rule != Rule::Sum {
        return folder.add_legacy(draft, &settings);
    }
    for test in &folder.tests {
        draft.add_test(&format!("{path}/{0}/{0}", test.stem), test.case, "ans");
        draft.add_yaml(format!("{path}/{}/testdata.yaml", test.stem), &settings);
    }
    let average = json!({"on_reject": "continue", "grader_flags": "avg always_accept"});
    draft.add_yaml(format!("{path}/testdata.yaml"), &average);
}

fn add_solution(draft: &mut Draft<'_>, mut solution: Solution, is_scored: bool) {
    const RESULTS: [(&str, &str); 4] =
        [("AC", "CORRECT"), ("WA", "WRONG-ANSWER"), ("TLE", "TIMELIMIT"), ("RTE", "RUN-ERROR")];
    let score = if is_scored { solution.exact_score(draft) } else { None };
    let is_possible = |word: &str| {
        solution.expected.verdicts.is_empty() || solution.expected.verdicts.contains(&word)
    };
    let results: Vec<&str> =
        RESULTS.iter().filter(|(word, _)| is_possible(word)).map(|(_, result)| *result).collect();
    let tag = match score {
        Some(score) => Some(format!("@EXPECTED_SCORE@: {score}")),
        None => (results.len() > 1).then(|| format!("@EXPECTED_RESULTS@: {}", results.join(", "))),
    };
    let comment = if ["python", "pypy", "python2", "shell"].contains(&solution.program.language()) {
        "#"
    } else {
        "//"
    };
    let program = &mut solution.program;
    // The importer takes a source with two tags for one with none.
    if program.files.values().all(|text| memchr::memmem::find(text, b"@EXPECTED_").is_none())
        && let (Some(tag), Some(text)) = (tag, program.files.get_mut(&program.entry))
    {
        text.extend(format!("\n{comment} {tag}\n").bytes());
    }
    solution.add_to(draft, "submissions");
}

fn add_statement(draft: &mut Draft<'_>) {
    statement::add_attachments(draft, "attachments");
    let Some(statement) = statement::find_one(draft) else { return };
    statement.add_pictures(draft, "problem_statement");
    let name = match statement.extension.as_str() {
        "pdf" => "problem.pdf",
        "md" => "problem.txt",
        _ => {
            draft.warn("DOMjudge does not show a statement in LaTeX; upload a PDF of problem_statement/problem.tex");
            "problem_statement/problem.tex"
        }
    };
    draft.add(name, statement.text);
}
