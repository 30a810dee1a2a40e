//! The input validator that a problem's spec becomes. It calls `gradebench validate`, and its
//! arguments name the files with the bounds of a test's groups.

use std::collections::BTreeSet;
use std::path::Path;

use super::draft::{Draft, numbered, safe_name};
use super::subtasks::Subtask;
use crate::layout::{SPEC_FILE, SPEC_VALIDATOR};
use crate::problem::{Condition, TestCase};
use crate::report::{Code, Finding};

/// Adds the validator. False if the problem has no spec.
pub fn add(draft: &mut Draft<'_>) -> bool {
    let (problem, folder) = (draft.problem, format!("input_validators/{SPEC_VALIDATOR}"));
    let groups = &problem.authoring.groups;
    if problem.authoring.spec.is_none() && groups.iter().all(|group| group.spec.is_none()) {
        return false;
    }
    if let Some(path) = &problem.authoring.spec {
        draft.copy(format!("{folder}/{SPEC_FILE}"), path);
    }
    for path in groups.iter().flat_map(|group| &group.spec) {
        draft.copy(format!("{folder}/{}", spec_name(draft, path)), path);
    }
    for condition in groups.iter().flat_map(|group| &group.condition) {
        draft.add(
            format!("{folder}/{}", condition_name(draft, condition)),
            format!("{}\n", condition.text),
        );
    }
    draft.add(format!("{folder}/run"), include_str!("scripts/spec.sh"));
    // problemtools knows a folder with scripts by this one.
    draft.add(format!("{folder}/build"), "#!/bin/sh\n");
    let message = format!(
        "{folder} calls `gradebench validate`, so checking the inputs needs gradebench; judging does not"
    );
    draft.report(Finding::note(Code::NotChecked, message));
    true
}

/// Its arguments for a test of `subtask`.
pub fn arguments(draft: &Draft<'_>, test: &TestCase, subtask: &Subtask) -> Vec<String> {
    let files_of = |test: &TestCase| -> BTreeSet<String> {
        let specs = test.input_rules.specs.iter().map(|path| spec_name(draft, path));
        specs
            .chain(
                test.input_rules
                    .conditions
                    .iter()
                    .map(|condition| condition_name(draft, condition)),
            )
            .collect()
    };
    let mut files = files_of(test);
    // In a group's folder, the other groups' bounds are left to their own folders.
    if draft.problem.authoring.groups.iter().any(|group| group.name == subtask.name) {
        let members = subtask.tests.difference(&subtask.required);
        let mut kinds: Vec<&TestCase> = members.map(|test| &draft.problem.tests[*test]).collect();
        kinds.dedup_by(|a, b| a.input_rules == b.input_rules);
        kinds.into_iter().for_each(|member| files = &files & &files_of(member));
    }
    files.into_iter().collect()
}

fn spec_name(draft: &Draft<'_>, path: &Path) -> String {
    let name = draft.problem.relative(path).with_extension("");
    format!("group-{}.spec", safe_name(&name.to_string_lossy()))
}

fn condition_name(draft: &Draft<'_>, condition: &Condition) -> String {
    let groups = &draft.problem.authoring.groups;
    let index = groups.iter().position(|group| group.name == condition.group).unwrap_or_default();
    format!("group-{}.where", numbered(index, groups.len(), &condition.group))
}
