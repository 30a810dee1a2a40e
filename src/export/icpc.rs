//! What the Kattis and the DOMjudge package share: the folders of `data/`, with the validators'
//! arguments for each test, and the limits.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::draft::{Draft, numbered};
use super::programs::Tools;
use super::subtasks::{Subtask, Subtasks};
use super::validators::{InputValidators, OutputValidator};
use crate::problem::TestCase;

/// The folders of solutions that are named for one way to fail.
pub const FAILING: [&str; 3] = ["wrong_answer", "time_limit_exceeded", "run_time_error"];

pub struct Data<'a> {
    pub output_validator: OutputValidator,
    /// `sample` if there are samples, then `secret` or a folder in it for each subtask.
    pub folders: Vec<Folder<'a>>,
    input_validators: InputValidators,
}

pub struct Folder<'a> {
    /// Below `data/`.
    pub name: String,
    pub subtask: &'a Subtask,
    pub tests: Vec<Test<'a>>,
}

pub struct Test<'a> {
    pub stem: String,
    pub case: &'a TestCase,
    pub output_arguments: Vec<String>,
    pub input_arguments: BTreeMap<String, Vec<String>>,
}

impl<'a> Data<'a> {
    /// Adds the validators, and lays out the tests, which it leaves to the caller to add.
    pub fn new<'p: 'a>(
        draft: &mut Draft<'p>,
        validator_folder: &str,
        tools: &Tools,
        subtasks: &'a Subtasks,
    ) -> Self {
        let all = &draft.problem.tests;
        let output_validator = OutputValidator::add(draft, validator_folder, tools);
        let input_validators = InputValidators::add(draft);
        let mut folders = Vec::new();
        for (index, subtask) in
            subtasks.all.iter().enumerate().filter(|(_, subtask)| !subtask.tests.is_empty())
        {
            let cases = subtask.tests.iter().map(|test| &all[*test]).enumerate();
            let tests = cases.map(|(position, case)| Test {
                stem: numbered(position, subtask.tests.len(), &case.name),
                case,
                output_arguments: output_validator.arguments(draft, tools, case, subtask),
                input_arguments: input_validators.arguments(draft, case, subtask),
            });
            folders.push(Folder {
                name: folder_name(subtasks, index),
                subtask,
                tests: tests.collect(),
            });
        }
        Self { output_validator, folders, input_validators }
    }

    /// The validators' arguments as the legacy format has them: one line for all of a kind.
    pub fn legacy_flags(&self, draft: &mut Draft<'_>, folder: &Folder<'_>) -> Value {
        let line = |words: &Vec<String>| {
            let is_plain =
                words.iter().all(|word| !word.is_empty() && !word.contains(char::is_whitespace));
            is_plain.then(|| words.join(" "))
        };
        let output = folder.shared(|test| &test.output_arguments).and_then(line);
        if output.is_none() {
            draft.refuse(
                "a validator's arguments that differ within a group, or hold a space",
                "export to kattis",
            );
        }
        let input = folder.shared(|test| &test.input_arguments).and_then(|by_name| {
            match by_name.values().next() {
                None => Some(String::new()),
                Some(words) if self.input_validators.count == 1 => line(words),
                Some(_) => None,
            }
        });
        if input.is_none() {
            draft.leave_out(
                "some arguments of the input validators",
                "they differ between validators, or within a group",
            );
        }
        json!({"output_validator_flags": output, "input_validator_flags": input})
    }
}

impl Folder<'_> {
    /// Adds the tests, with `settings` as their legacy `testdata.yaml`.
    pub fn add_legacy(&self, draft: &mut Draft<'_>, settings: &Value) {
        for test in &self.tests {
            draft.add_test(&format!("data/{}/{}", self.name, test.stem), test.case, "ans");
        }
        draft.add_yaml(format!("data/{}/testdata.yaml", self.name), settings);
    }

    /// What all of its tests have, if they have the same.
    pub fn shared<T: PartialEq>(&self, of: impl for<'t> Fn(&'t Test<'_>) -> &'t T) -> Option<&T> {
        let first = of(self.tests.first()?);
        self.tests.iter().all(|test| of(test) == first).then_some(first)
    }
}

pub fn folder_name(subtasks: &Subtasks, index: usize) -> String {
    match (index, subtasks.hidden().len()) {
        (0, _) => "sample".to_owned(),
        (_, 1) => "secret".to_owned(),
        (_, count) => format!("secret/{}", numbered(index - 1, count, &subtasks.all[index].name)),
    }
}

/// The `limits` that both versions of `problem.yaml` have.
pub fn limits(draft: &mut Draft<'_>) -> Value {
    let (limits, passes) = (draft.problem.limits, draft.problem.judging.task.passes());
    let [memory, output] = [limits.memory, limits.output].map(|size| draft.megabytes(size));
    json!({"memory": memory, "output": output, "validation_passes": (passes > 1).then_some(passes)})
}

/// The words of `type`.
pub fn kinds(draft: &Draft<'_>, is_scored: bool) -> Vec<&'static str> {
    let task = &draft.problem.judging.task;
    let mut kinds = vec![if is_scored { "scoring" } else { "pass-fail" }];
    if task.interactor().is_some() {
        kinds.push("interactive");
    }
    if task.passes() > 1 {
        kinds.push("multi-pass");
    }
    kinds
}
