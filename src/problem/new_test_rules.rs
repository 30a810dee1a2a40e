//! The rules for a test that does not exist yet. It takes after the problem's other tests.

use std::path::Path;
use std::sync::Arc;

use super::{InputRules, NewTestRules, Problem, TestCase, TestRules};
use crate::files::paths::normalize;

impl Problem {
    /// Returns the rules for a new test whose folder is not yet known.
    pub fn rules_for_new_test(&self) -> NewTestRules {
        let Some(model) = self.commonest(|test| !test.is_sample) else {
            return self.rules_of_folder(&self.authoring.home).cloned().unwrap_or_default();
        };
        // The last test's group is the one least likely to narrow what the validators accept.
        let runs_alike = |test: &&TestCase| !test.is_sample && runs_alike(test, model);
        NewTestRules::of(self.tests.iter().rfind(runs_alike).unwrap_or(model))
    }

    /// Returns the rules for a new test of a plan, with those of the groups that will hold it.
    pub fn rules_for_plan(&self, plan: &str) -> NewTestRules {
        let folder = self.authoring.home.join(plan);
        let mut rules = match self.commonest(|test| test.input.parent() == Some(&folder)) {
            Some(neighbour) => NewTestRules::of(neighbour),
            None => self.rules_for_new_test().in_folder(self, &folder),
        };
        let name = format!("{plan}/01");
        for group in self.authoring.groups.iter().filter(|group| group.holds(&name)) {
            group.join(&mut rules.input);
        }
        rules
    }

    /// Returns what a test gets by lying in `folder`, in a layout that has settings for folders.
    pub fn rules_of_folder(&self, folder: &Path) -> Option<&NewTestRules> {
        normalize(folder).ancestors().find_map(|above| self.authoring.folder_rules.get(above))
    }

    /// Finds the first test of the longest run of chosen tests that are run in the same way.
    fn commonest(&self, is_chosen: impl Fn(&TestCase) -> bool) -> Option<&TestCase> {
        let chosen: Vec<&TestCase> = self.tests.iter().filter(|test| is_chosen(test)).collect();
        let runs = chosen.chunk_by(|one, next| runs_alike(one, next));
        runs.max_by_key(|run| run.len()).map(|run| run[0])
    }
}

impl NewTestRules {
    /// Takes a stored test's rules, without those of its groups.
    pub fn of(test: &TestCase) -> Self {
        let InputRules { arguments, files, calls, .. } = InputRules::clone(&test.input_rules);
        let input = InputRules { arguments, files, calls, ..InputRules::default() };
        Self { run: Arc::clone(&test.rules), input }
    }

    /// Returns the rules that the test will have once it is saved in `folder`.
    pub fn in_folder(mut self, problem: &Problem, folder: &Path) -> Self {
        // A test with arguments of its own keeps the validators' arguments that go with them.
        if let Some(of_folder) = problem.rules_of_folder(folder)
            && of_folder.run.program_arguments == self.run.program_arguments
        {
            self.input.arguments.clone_from(&of_folder.input.arguments);
        }
        self
    }
}

/// True if two tests differ at most in what their extra files hold.
fn runs_alike(one: &TestCase, other: &TestCase) -> bool {
    let without_files =
        |test: &TestCase| TestRules { files: None, ..TestRules::clone(&test.rules) };
    one.rules == other.rules
        || (one.rules.files.is_some() == other.rules.files.is_some()
            && without_files(one) == without_files(other))
}
