//! Pairing inputs with answers. Whatever is left over or unclear is reported, never guessed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::listing::Listed;
use super::naming::{self, Naming, Parsed, Role};
use super::test_extras;
use crate::files::paths::name_of;
use crate::problem::{Problem, TestCase};
use crate::report::{Code, Finding};
use crate::text::natural_order;
use crate::text::wording::few;

type Member<'a> = (&'a Listed, Parsed);

/// Gives the problem its tests: samples first, then in natural order.
pub fn pair(problem: &mut Problem, files: &[Listed], naming: &Naming<'_>) {
    let mut by_name: BTreeMap<Vec<u8>, Vec<Member<'_>>> = BTreeMap::new();
    for file in files {
        if let Some(parsed) = naming.parse(problem.relative(&file.path)) {
            by_name.entry(parsed.name.to_ascii_lowercase()).or_default().push((file, parsed));
        }
    }
    let mut pairing = Pairing { problem, rules: Arc::default(), unmarked: Vec::new() };
    for mut members in by_name.into_values() {
        members.sort_by(|a, b| (&a.1.name, &a.0.path).cmp(&(&b.1.name, &b.0.path)));
        // Letter case tells tests apart only where it has to.
        if members.iter().filter(|(_, parsed)| parsed.role == Role::Input).count() > 1 {
            members.chunk_by(|a, b| a.1.name == b.1.name).for_each(|same| pairing.settle(same));
        } else {
            pairing.settle(&members);
        }
    }
    pairing.adopt_numbered_files();
    keep_others_hidden(problem);
    test_extras::attach(problem, files);
    name_missing_answers(problem, naming);
    problem.tests.sort_by_cached_key(|test| (!test.is_sample, natural_order::key(&test.name)));
    problem.findings.sort_by_cached_key(|finding| finding.path.as_deref().map(natural_order::key));
}

/// Where the samples have a folder, no other test is one, whatever its name.
fn keep_others_hidden(problem: &mut Problem) {
    let is_in_sample_folder = |test: &TestCase| {
        test.name
            .rsplit_once('/')
            .is_some_and(|(folder, _)| naming::is_sample(folder, &problem.name))
    };
    if problem.tests.iter().any(is_in_sample_folder) {
        problem.tests.iter_mut().for_each(|test| test.is_sample &= is_in_sample_folder(test));
    }
}

struct Pairing<'a> {
    problem: &'a mut Problem,
    rules: Arc<crate::problem::TestRules>,
    /// Files that no word marks, and that have no answer.
    unmarked: Vec<(PathBuf, String)>,
}

impl Pairing<'_> {
    /// `members` are all the files that give one name.
    fn settle(&mut self, members: &[Member<'_>]) {
        let with = |role: Role| -> Vec<&Member<'_>> {
            members.iter().filter(|(_, parsed)| parsed.role == role).collect()
        };
        let or_else = |first: Role, second: Role| {
            Some(with(first)).filter(|found| !found.is_empty()).unwrap_or_else(|| with(second))
        };
        let mut answers = or_else(Role::Answer, Role::Output);
        let inputs = or_else(Role::Input, Role::Unmarked);
        let is_unmarked = inputs.iter().all(|(_, parsed)| parsed.role == Role::Unmarked);
        // `a.in` and `a.cpp` may well have a compiler's `a.out` beside them.
        answers.retain(|(file, parsed)| {
            !((is_unmarked || parsed.name.ends_with(b"a")) && naming::is_lookalike(&file.path))
        });

        let broken: Vec<&Listed> = inputs
            .iter()
            .chain(&answers)
            .map(|(file, _)| *file)
            .filter(|file| file.fault.is_some())
            .collect();
        for file in &broken {
            if let Some(fault) = &file.fault {
                self.problem.note(&file.path, (**fault).clone());
            }
        }
        match (inputs.as_slice(), answers.as_slice()) {
            _ if !broken.is_empty() => {}
            ([], []) => {}
            ([], answers) => answers.iter().for_each(|(answer, _)| self.note_lone(&answer.path)),
            ([(input, parsed)], []) if is_unmarked => {
                self.unmarked.push((input.path.clone(), text(parsed)));
            }
            (_, []) if is_unmarked => {}
            ([(input, _)], []) if naming::is_lookalike(&input.path) => {}
            // A program `sum` beside its output `sum.out` is no test.
            ([(input, _)], [(answer, _)]) if is_unmarked && is_program(&input.path) => {
                self.note_lone(&answer.path);
            }
            ([(input, parsed)], [] | [_]) => {
                self.add(text(parsed), &input.path, answers.first().map(|(file, _)| &file.path))
            }
            ([(input, parsed), ..], _) => {
                let (what, rivals) =
                    if inputs.len() > 1 { ("input", &inputs) } else { ("answer", &answers) };
                let rivals =
                    few(rivals.iter().map(|(file, _)| self.problem.relative(&file.path).display()));
                let message =
                    format!("test `{}` has more than one {what} ({rivals})", text(parsed));
                self.problem.note(
                    &input.path,
                    Finding::error(Code::AmbiguousPairing, message)
                        .hint("rename or remove all but one"),
                );
            }
        }
    }

    fn note_lone(&mut self, answer: &Path) {
        let text = answer.with_extension("txt");
        let hint = match answer.extension().filter(|_| text != answer && text.is_file()) {
            Some(ending) => format!(
                "if the .txt files are the inputs, pass --input-pattern '*.txt' --answer-pattern '*.{}'",
                ending.display()
            ),
            None => "add the input, or remove this file".to_owned(),
        };
        let finding = Finding::error(Code::MissingInput, "is an answer with no input");
        self.problem.note(answer, finding.hint(hint));
    }

    fn add(&mut self, name: String, input: &Path, answer: Option<&PathBuf>) {
        let rules = Arc::clone(&self.rules);
        let test = TestCase::new(
            name,
            input.to_owned(),
            answer.cloned().unwrap_or_default(),
            answer.is_some(),
            rules,
        );
        let is_sample = naming::is_sample(&test.name, &self.problem.name);
        self.problem.tests.push(TestCase { is_sample, ..test });
    }

    /// Beside `01` and `01.a`, a lone `02` is an input whose answer is missing.
    fn adopt_numbered_files(&mut self) {
        let without_digits = |path: &Path| name_of(path).replace(|c: char| c.is_ascii_digit(), "");
        let paired =
            self.problem.tests.iter().filter(|test| test.answer.with_extension("") == test.input);
        let shapes: BTreeSet<String> = paired.map(|test| without_digits(&test.input)).collect();
        for (input, name) in std::mem::take(&mut self.unmarked) {
            if shapes.contains(&without_digits(&input)) {
                self.add(name, &input, None);
            }
        }
    }
}

fn text(parsed: &Parsed) -> String {
    // Escaped rather than replaced, so that two names that are not UTF-8 stay two.
    String::from_utf8(parsed.name.clone())
        .unwrap_or_else(|_| crate::text::wording::visible(&parsed.name))
}

fn is_program(path: &Path) -> bool {
    crate::text::text_file::read_start(path, 4).is_ok_and(|start| start == b"\x7FELF")
}

/// Decides where each missing answer would go, by a pair in its folder or else in the problem.
fn name_missing_answers(problem: &mut Problem, naming: &Naming<'_>) {
    if problem.tests.iter().all(|test| test.has_answer) {
        return;
    }
    let mut models: BTreeMap<PathBuf, (PathBuf, PathBuf)> = BTreeMap::new();
    let folder = problem.place.folder.clone();
    let relative = |path: &Path| path.strip_prefix(&folder).unwrap_or(path).to_owned();
    let parent = |path: &Path| path.parent().unwrap_or(path).to_owned();
    for test in problem.tests.iter().filter(|test| test.has_answer) {
        models
            .entry(parent(&test.input))
            .or_insert_with(|| (relative(&test.input), relative(&test.answer)));
    }
    for test in problem.tests.iter_mut().filter(|test| !test.has_answer) {
        let model = models.get(&parent(&test.input)).or_else(|| models.values().next());
        let model = model.map(|(input, answer)| (input.as_path(), answer.as_path()));
        test.answer = folder.join(naming.answer_path(&relative(&test.input), model));
    }
}
