//! The `data/` folder: its tests in lexicographic order, the tree of folders that holds them,
//! and the arguments that each test's validator gets.

use std::collections::{BTreeMap, HashMap};
use std::ffi::{OsStr, OsString};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::generators::{self, Plan, Planned};
use super::{Package, report_unknown_keys, unsupported};
use crate::compare::{Comparison, Spacing, Tolerance};
use crate::config::SettingsError;
use crate::files::paths::{name_of, normalize};
use crate::layout::formats::package::warn;
use crate::layout::formats::table::Table;
use crate::layout::listing::{self, Listed};
use crate::problem::{CheckerScore, InputRules, NewTestRules, Problem, TestCase, TestRules};
use crate::program::fill_in_constants;
use crate::report::{Code, Finding};

/// These test the validators, and are never judged.
#[rustfmt::skip]
const NOT_JUDGED: [&str; 9] = [
    "invalid_input", "invalid_inputs", "invalid_output", "invalid_outputs", "invalid_answer", "invalid_answers",
    "valid_output", "bad", "testing_tool_test",
];
#[rustfmt::skip]
const KNOWN_KEYS: &[&str] = &[
    "on_reject", "grading", "grader_flags", "input_validator_flags", "output_validator_flags", "accept_score",
    "reject_score", "range", "scoring", "max_score", "score_aggregation", "require_pass", "args",
    "output_validator_args", "input_validator_args", "answer_validator_args", "input_visualizer_args",
    "output_visualizer_args", "test_case_visualizer_args", "full_feedback", "hint", "description",
];
const DEEPEST: usize = 32;

/// A folder below `data/`, or `data/` itself.
pub struct Folder {
    /// Its path below `data/`.
    pub name: String,
    pub settings: Table,
    pub items: Vec<Item>,
}

pub enum Item {
    Test(usize),
    Folder(Folder),
}

/// The `.in` and the `.ans` file of each stem, by the stem's path below `data/`.
type Pairs = BTreeMap<PathBuf, [Option<Listed>; 2]>;

pub fn read(problem: &mut Problem, package: &Package) -> Result<Folder, SettingsError> {
    let root = problem.place.folder.join("data");
    let mut pairs = Pairs::new();
    if root.exists() {
        let listing =
            listing::list(&root, |folder| NOT_JUDGED.iter().any(|name| folder == root.join(name)));
        listing.faults.into_iter().for_each(|(path, finding)| problem.note(&path, finding));
        for file in listing.files {
            let stem = file.path.strip_prefix(&root).unwrap_or(&file.path).with_extension("");
            let extension =
                file.path.extension().map(|ending| ending.to_string_lossy().to_lowercase());
            match (extension.as_deref(), &file.fault) {
                (Some("in" | "ans"), _) if package.is_final_version && !is_allowed_name(&stem) => {
                    let message = "is no test, since the format does not allow its name";
                    let hint = "use only letters, digits, `_`, `.` and `-`, and start with a letter or a digit";
                    problem.note(
                        &file.path,
                        Finding::warning(Code::UnusedSetting, message).hint(hint),
                    );
                }
                (Some("in"), _) => pairs.entry(stem).or_default()[0] = Some(file),
                (Some("ans"), _) => pairs.entry(stem).or_default()[1] = Some(file),
                (ending, Some(fault))
                    if ending.is_none() || listing::is_compressed_test(&file.path) =>
                {
                    problem.note(&file.path, (**fault).clone())
                }
                _ => {}
            }
        }
    }
    let plan = match generators::read(problem) {
        Err(error) if pairs.keys().any(|stem| stem.starts_with("secret")) => {
            let message = format!("{}, so only the stored tests are known", error.message);
            warn(problem, Code::UnusedSetting, SettingsError { message, ..error });
            Plan::default()
        }
        plan => plan?,
    };
    let to_make = add_planned(&mut pairs, &plan, &root, problem.judging.needs_answer())?;
    let pairs: Vec<_> = pairs.into_iter().collect();
    let tree =
        Walk { problem, package, root: &root, inherited: Vec::new(), unwritten: &plan.settings }
            .folder(Path::new(""), &pairs)?;
    give_recipes(problem, &to_make);
    if let Some(comparison) = problem.tests.last().and_then(|test| test.rules.comparison) {
        problem.judging.comparison = comparison;
    }
    Ok(tree)
}

/// Adds the planned tests that are not stored, with the paths that their files would have. Returns
/// those that must be made.
fn add_planned<'a>(
    pairs: &mut Pairs,
    plan: &'a Plan,
    root: &Path,
    needs_answers: bool,
) -> Result<BTreeMap<&'a Path, &'a Planned>, SettingsError> {
    let stored = pairs.clone();
    let stored = |stem: &Path| stored.get(stem).filter(|files| files[0].is_some());
    let mut to_make = BTreeMap::new();
    for (stem, test) in plan.tests.iter().filter(|(stem, _)| stored(stem).is_none()) {
        if let Some(included) = stored(&test.stem) {
            pairs.insert(stem.clone(), included.clone());
        } else if test.input.as_ref().map_err(Clone::clone)?.is_some() {
            let file = |ending: &str| Listed {
                path: with_ending(&root.join(&test.stem), ending),
                fault: None,
            };
            let files = pairs.entry(stem.clone()).or_default();
            files[0] = Some(file(".in"));
            files[1] =
                files[1].take().or((needs_answers || test.answer.is_some()).then(|| file(".ans")));
            to_make.insert(stem.as_path(), test);
        }
    }
    Ok(to_make)
}

fn give_recipes(problem: &mut Problem, to_make: &BTreeMap<&Path, &Planned>) {
    for index in 0..problem.tests.len() {
        let test = &problem.tests[index];
        let Some(planned) = to_make.get(Path::new(&test.name)) else { continue };
        let generated = &mut problem.generated;
        match &planned.answer {
            _ if !test.has_answer || test.answer.exists() => {}
            Some(answer) => generated.copies.push((test.answer.clone(), vec![answer.clone()])),
            None => generated.answers.push(index),
        }
        generated.solvers.extend(planned.solution.clone().map(|solution| (index, solution)));
        if let Ok(Some(recipe)) = &planned.input {
            recipe.clone().give_to(problem, index);
        }
    }
}

/// Version 2025-09 treats a file with any other name as absent.
fn is_allowed_name(path: &Path) -> bool {
    path.iter().map(OsStr::as_encoded_bytes).all(|name| {
        !matches!(name.first(), Some(b'-' | b'.'))
            && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(byte))
    })
}

struct Walk<'a> {
    problem: &'a mut Problem,
    package: &'a Package,
    root: &'a Path,
    /// The settings of the folders above, outermost first.
    inherited: Vec<Table>,
    /// BAPCtools keeps settings in `generators.yaml`, and leaves their own files out of git.
    unwritten: &'a BTreeMap<PathBuf, Table>,
}

impl Walk<'_> {
    fn folder(
        &mut self,
        name: &Path,
        pairs: &[(PathBuf, [Option<Listed>; 2])],
    ) -> Result<Folder, SettingsError> {
        let (path, depth) = (self.root.join(name), name.iter().count());
        if depth > DEEPEST {
            return Err(SettingsError::new(
                &path,
                None,
                format!("is more than {DEEPEST} folders deep"),
            ));
        }
        let file = Some(path.join("test_group.yaml"))
            .filter(|file| file.exists())
            .unwrap_or_else(|| path.join("testdata.yaml"));
        let settings = match self.unwritten.get(name).filter(|_| !file.exists()) {
            Some(settings) => settings.clone(),
            None => self.settings(&file)?,
        };
        self.inherited.push(settings.clone());
        let rules = (Arc::new(self.rules()?), Arc::new(self.input_rules()?));
        let for_new_tests =
            NewTestRules { run: Arc::clone(&rules.0), input: InputRules::clone(&rules.1) };
        self.problem.authoring.folder_rules.insert(normalize(&path), for_new_tests);

        let inner = |stem: &Path| {
            (stem.iter().count() > depth + 1)
                .then(|| stem.iter().take(depth + 1).collect::<PathBuf>())
        };
        let mut items = Vec::new();
        for run in pairs.chunk_by(|a, b| inner(&a.0).is_some() && inner(&a.0) == inner(&b.0)) {
            match inner(&run[0].0) {
                Some(inner) => items.push(Item::Folder(self.folder(&inner, run)?)),
                None => items.extend(self.test(&run[0].0, &run[0].1, &rules)?.map(Item::Test)),
            }
        }
        self.inherited.pop();
        Ok(Folder { name: name.to_string_lossy().into_owned(), settings, items })
    }

    fn test(
        &mut self,
        stem: &Path,
        files: &[Option<Listed>; 2],
        shared: &(Arc<TestRules>, Arc<InputRules>),
    ) -> Result<Option<usize>, SettingsError> {
        let [input, answer, own_settings, extra_files] =
            [".in", ".ans", ".yaml", ".files"].map(|it| with_ending(&self.root.join(stem), it));
        if let Some((path, fault)) =
            files.iter().flatten().find_map(|file| Some((&file.path, file.fault.as_deref()?)))
        {
            self.problem.note(path, fault.clone());
            return Ok(None);
        }
        if files[0].is_none() {
            let finding = Finding::error(Code::MissingInput, "is an answer with no input");
            self.problem.note(
                &answer,
                finding.hint(format!("add {}, or remove this file", name_of(&input))),
            );
            return Ok(None);
        }
        let [input, answer] = [(&files[0], input), (&files[1], answer)]
            .map(|(file, usual)| file.as_ref().map_or(usual, |file| file.path.clone()));
        let (mut rules, mut input_rules) = shared.clone();
        let unwritten = self.unwritten.get(stem).filter(|_| !own_settings.exists());
        if !self.package.is_legacy
            && (own_settings.exists() || unwritten.is_some() || extra_files.is_dir())
        {
            let settings = unwritten.cloned().map_or_else(|| self.settings(&own_settings), Ok)?;
            self.inherited.push(settings);
            rules = Arc::new(TestRules {
                files: Some(extra_files).filter(|folder| folder.is_dir()),
                ..self.rules()?
            });
            input_rules =
                Arc::new(InputRules { files: rules.files.clone(), ..self.input_rules()? });
            self.inherited.pop();
        }
        let test = TestCase::new(
            stem.to_string_lossy().into_owned(),
            input,
            answer,
            files[1].is_some(),
            rules,
        );
        let is_judged = self.problem.can_judge(&test);
        self.problem.tests.push(TestCase {
            is_sample: stem.starts_with("sample"),
            input_rules,
            ..test
        });
        Ok(is_judged.then(|| self.problem.tests.len() - 1))
    }

    fn settings(&mut self, file: &Path) -> Result<Table, SettingsError> {
        let settings = Table::read_with(file, |text| {
            fill_in_constants(text, &self.problem.build_env.constants)
        })?;
        report_unknown_keys(self.problem, &settings, KNOWN_KEYS);
        Ok(settings)
    }

    fn input_rules(&self) -> Result<InputRules, SettingsError> {
        super::validators::arguments(&self.inherited)
    }

    /// Each key comes from the nearest file that sets it.
    fn rules(&mut self) -> Result<TestRules, SettingsError> {
        let nearest = |keys: &[&'static str]| {
            self.inherited
                .iter()
                .rev()
                .find_map(|table| Some((table, *keys.iter().find(|key| table.get(key).is_some())?)))
        };
        let words = |place: Option<(&Table, &str)>| {
            place.map_or(Ok(None), |(table, key)| table.words(key)).map(Option::unwrap_or_default)
        };
        let general = (&self.package.settings, "validator_flags");
        let own = nearest(&["output_validator_args", "output_validator_flags"]);
        let mut rules = TestRules {
            checker_arguments: [words(Some(general))?, words(own)?].concat(),
            program_arguments: words(nearest(&["args"]))?,
            checker_score: CheckerScore::Forbidden,
            ..TestRules::default()
        };
        if self.problem.judging.uses_comparison() {
            match default_comparison(&std::mem::take(&mut rules.checker_arguments)) {
                Ok(comparison) => rules.comparison = Some(comparison),
                Err(fault) => {
                    let (table, key) = own
                        .filter(|_| {
                            default_comparison(&words(Some(general)).unwrap_or_default()).is_ok()
                        })
                        .unwrap_or(general);
                    let error = table.error(key, format!("{fault}, so the problem was not judged"));
                    unsupported(self.problem, error, true);
                }
            }
        }
        Ok(rules)
    }
}

/// The default output validator with these flags. As in the original, the last flag wins.
fn default_comparison(flags: &[String]) -> Result<Comparison, String> {
    let mut comparison = Comparison { ignore_case: true, ..Comparison::default() };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.spacing = Spacing::Strict,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let error = flags
                    .next()
                    .and_then(|error| error.parse::<f64>().ok())
                    .filter(|error| *error >= 0.0);
                let error = error.ok_or_else(|| format!("`{flag}` is not followed by a number"))?;
                let tolerance = comparison.tolerance.get_or_insert(Tolerance {
                    absolute: 0.0,
                    relative: 0.0,
                    exact_edge: false,
                });
                if flag != "float_relative_tolerance" {
                    tolerance.absolute = error;
                }
                if flag != "float_absolute_tolerance" {
                    tolerance.relative = error;
                }
            }
            _ => return Err(format!("the default output validator has no flag `{flag}`")),
        }
    }
    Ok(comparison)
}

/// Olympiad packages link one test into several groups. It is run once, for one verdict.
pub fn mark_shared_tests(problem: &mut Problem) {
    // A file that is still to be made is known by its path.
    let identity = |path: &Path| {
        path.metadata().map(|about| (about.dev(), about.ino())).map_err(|_| path.to_owned())
    };
    let mut first_with = HashMap::new();
    for index in 0..problem.tests.len() {
        let test = &problem.tests[index];
        let answer = test.has_answer.then(|| identity(&test.answer));
        let first = *first_with.entry((identity(&test.input), answer)).or_insert(index);
        problem.tests[index].same_as = Some(first).filter(|first| *first != index);
    }
}

/// A stem may have dots of its own, so `with_extension` would cut it.
fn with_ending(stem: &Path, ending: &str) -> PathBuf {
    let mut path = OsString::from(stem);
    path.push(ending);
    PathBuf::from(path)
}
