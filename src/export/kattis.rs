//! The Kattis problem package format, version 2025-09.

use num_traits::ToPrimitive;
use serde_json::{Value, json};

use super::draft::Draft;
use super::icpc::{self, Data, Folder};
use super::programs::{GraderFiles, Tools};
use super::solutions::{self, ExpectedVerdicts, Solution};
use super::statement;
use super::subtasks::{Rule, Subtasks};
use crate::problem::files_below;
use crate::program::fill_in_constants;
use crate::report::{Code, Finding};
use crate::units::exact::{self, Exact};

pub fn write(draft: &mut Draft<'_>) {
    let (tools, grader) = (Tools::of(draft), GraderFiles::of(draft));
    let subtasks = Subtasks::of(draft, &tools, |required| required.rule == Rule::AllOrNothing);
    let data = Data::new(draft, "output_validator", &tools, &subtasks);
    data.folders.iter().for_each(|folder| add_folder(draft, folder, &subtasks));
    if subtasks.hidden().len() > 1 {
        let settings =
            json!({"max_score": whole(draft, &subtasks.total()), "score_aggregation": "sum"});
        draft.add_yaml("data/secret/test_group.yaml", &settings);
    }
    let solutions = solutions::of(draft, &grader);
    add_all_but_tests(draft, "2025-09", subtasks.is_scored, &solutions, &grader);
    let finding = Finding::note(Code::NotChecked, "problemtools does not take version 2025-09 yet");
    draft.report(finding.hint("for `verifyproblem`, pass --to problemtools"));
}

/// What the format's versions have in common.
pub fn add_all_but_tests(
    draft: &mut Draft<'_>,
    version: &str,
    is_scored: bool,
    solutions: &[Solution],
    grader: &GraderFiles,
) {
    add_solutions(draft, solutions, is_scored);
    add_included(draft, grader);
    add_metadata(draft, version, is_scored, grader);
    statement::add_attachments(draft, "attachments");
    draft.package.has_top_folder = true;
    let name = draft.options.target.file_stem().unwrap_or_default().as_encoded_bytes();
    if !name.iter().all(|letter| letter.is_ascii_lowercase() || letter.is_ascii_digit()) {
        draft
            .warn("the format allows only a-z and 0-9 in a package's name; choose another for OUT");
    }
}

fn add_metadata(draft: &mut Draft<'_>, version: &str, is_scored: bool, grader: &GraderFiles) {
    let (problem, mut names) = (draft.problem, json!({}));
    let statements = statement::find(draft);
    for statement in &statements {
        let (language, extension) = (&statement.language, &statement.extension);
        draft.add(format!("statement/problem.{language}.{extension}"), statement.body());
        statement.add_pictures(draft, "statement");
        names[language] = draft.title().into();
    }
    let (mut limits, time) = (icpc::limits(draft), problem.limits.time);
    limits["time_limit"] = time.as_secs_f64().into();
    if time.subsec_nanos() != 0 {
        limits["time_resolution"] = time.as_secs_f64().into();
    }
    if problem.judging.tools().next().is_some() {
        limits["validation_time"] =
            problem.judging.checker_limits.time.as_secs_f64().ceil().to_u64().into();
    }
    let id =
        blake3::hash(format!("{}\n{}", problem.short_name(), draft.title()).as_bytes()).to_hex();
    let languages: Vec<&str> =
        ["c", "cpp"].into_iter().filter(|language| grader.has(language)).collect();
    let settings = json!({
        "problem_format_version": version,
        "type": icpc::kinds(draft, is_scored),
        "name": if statements.is_empty() { draft.title().into() } else { names },
        "uuid": format!("{}-{}-8{}-8{}-{}", &id[..8], &id[8..12], &id[12..15], &id[15..18], &id[18..30]),
        "limits": limits,
        "languages": languages,
        "allow_file_writing": !problem.judging.bars_writing,
    });
    draft.add_yaml("problem.yaml", &settings);
}

fn add_folder(draft: &mut Draft<'_>, folder: &Folder<'_>, subtasks: &Subtasks) {
    let output = folder.shared(|test| &test.output_arguments);
    let input = folder.shared(|test| &test.input_arguments);
    for test in &folder.tests {
        let stem = format!("data/{}/{}", folder.name, test.stem);
        draft.add_test(&stem, test.case, "ans");
        let own = json!({
            "args": test.case.rules.program_arguments,
            "output_validator_args": output.is_none().then_some(&test.output_arguments),
            "input_validator_args": input.is_none().then_some(&test.input_arguments),
            "full_feedback": (test.case.is_public && folder.name != "sample").then_some(true),
        });
        draft.add_yaml(format!("{stem}.yaml"), &own);
        match draft.problem.working_files(&test.case.rules) {
            Ok(files) => files.iter().for_each(|(name, path)| {
                draft.copy(format!("{stem}.files/{}", name.display()), path)
            }),
            Err(error) => draft.unreadable(&test.case.input, &error),
        }
    }
    let mut settings = json!({"output_validator_args": output, "input_validator_args": input});
    if subtasks.is_scored && folder.name != "sample" {
        let subtask = folder.subtask;
        settings["max_score"] = whole(draft, &subtask.points).into();
        settings["score_aggregation"] = match subtask.rule {
            Rule::AllOrNothing => "pass-fail",
            Rule::Min => "min",
            Rule::Sum => "sum",
        }
        .into();
        settings["require_pass"] =
            subtask.requires.iter().map(|other| icpc::folder_name(subtasks, *other)).collect();
    }
    draft.add_yaml(format!("data/{}/test_group.yaml", folder.name), &settings);
}

fn whole(draft: &mut Draft<'_>, points: &Exact) -> Option<u64> {
    if !points.is_integer() {
        let what = format!("a group that is worth {} points", exact::show(exact::to_float(points)));
        draft.refuse(what, "give each group a whole number of `points`");
    }
    points.to_u64()
}

fn add_solutions(draft: &mut Draft<'_>, solutions: &[Solution], is_scored: bool) {
    let mut rules = json!({});
    for solution in solutions {
        solution.add_to(draft, "submissions");
        let Solution {
            program,
            name,
            expected: ExpectedVerdicts { folder, verdicts, permitted, score },
        } = solution;
        let mut expected = json!({
            "score": score.filter(|_| is_scored).map(|(low, high)| if low == high { json!(low) } else { json!([low, high]) }),
            "entrypoint": (program.files.len() > 1 && ["python", "pypy"].contains(&program.language())).then(|| program.entry.to_string_lossy()),
        });
        if *folder != "accepted" {
            expected["permitted"] = json!(permitted);
            expected["required"] = json!(verdicts);
        }
        // Here the folder names a solution's first failure, and the format's default bars all others.
        if icpc::FAILING.contains(folder) {
            expected["required"] = Value::Null;
        }
        if icpc::FAILING.contains(folder) || *folder == "mixed" {
            rules[folder] = json!({"permitted": ["AC", "WA", "TLE", "RTE"]});
        }
        rules[name] = expected;
    }
    draft.add_yaml("submissions/submissions.yaml", &rules);
    if !solutions.iter().any(|solution| solution.expected.folder == "accepted") {
        draft.warn("the format asks for an accepted solution, but the export has none");
    }
}

fn add_included(draft: &mut Draft<'_>, grader: &GraderFiles) {
    for (language, name, text) in &grader.sources {
        draft.add(format!("include/{language}/{name}"), &text[..]);
    }
    for language in ["c", "cpp"]
        .into_iter()
        .filter(|language| grader.sources.is_empty() || grader.has(language))
    {
        grader
            .headers
            .iter()
            .for_each(|(name, text)| draft.add(format!("include/{language}/{name}"), &text[..]));
    }
    let build_env = &draft.problem.build_env;
    for folder in build_env.overlays.values() {
        let files = files_below(folder).inspect_err(|error| draft.unreadable(folder, error));
        for (_, path) in files.unwrap_or_default() {
            if !draft.owns(&path) {
                continue;
            }
            let text = String::from_utf8(draft.read(&path));
            let bytes = text.map_or_else(
                |error| error.into_bytes(),
                |text| fill_in_constants(&text, &build_env.constants).into(),
            );
            draft.add(draft.problem.relative(&path), bytes);
        }
    }
}
