//! The main testset: limits, tests that are stored or still to be generated, and groups.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use num_traits::Zero;

use super::program;
use super::xml::Element;
use crate::config::{Protocol, SettingsError};
use crate::files::paths::name_of;
use crate::layout::formats::package::{self, inside, unsupported};
use crate::layout::formats::subtasks::{self, Subtask, stem_of};
use crate::problem::{
    CheckerScore, Combine, GeneratorCall, GeneratorPlan, InputRules, Problem, TestCase, TestRules,
};
use crate::program::ToolCode;
use crate::units::exact::{self, Exact};

struct Testset<'a> {
    root: Element<'a>,
    element: Element<'a>,
    name: &'a str,
    /// Its `<test>` elements, of which old packages have none.
    listed: Vec<Element<'a>>,
    gives_percent: bool,
    /// Whether the checker or the interactor may give a test less than all, but more than nothing.
    gives_credit: bool,
    checker_asks_for_group: bool,
}

/// A test's index, its group, and its points if the package has any.
type Scored<'a> = (usize, &'a str, Option<Exact>);

pub fn read(problem: &mut Problem, root: Element<'_>) -> Result<(), SettingsError> {
    let testset = Testset::find(problem, root)?;
    let element = testset.element;
    let memory = element.value("memory-limit", |text| package::size_in("B", text))?;
    package::state_limits(problem, element.value("time-limit", package::milliseconds)?, memory);

    let listed = testset.listed.len();
    let count = element.value("test-count", subtasks::test_count)?.unwrap_or(listed);
    if listed > 0 && listed != count {
        return Err(element.needed("test-count")?.error(format!(
            "<test-count> is {count}, but {listed} tests are listed; build the package again"
        )));
    }
    let mut scored = Vec::new();
    for number in 1..=count {
        scored.extend(testset.add_test(problem, number)?);
    }
    let call = problem
        .generated
        .inputs
        .iter()
        .find(|call| call.tests.iter().all(|(_, file)| file.is_none()));
    // testlib seeds itself from all of its arguments, so one more gives another test.
    problem.authoring.seeded = call.map(|call| {
        let mut plan = GeneratorPlan::seeded(call.generator.clone());
        plan.arguments.splice(..0, call.arguments.clone());
        plan
    });
    testset.score(problem, &scored)
}

impl<'a> Testset<'a> {
    fn find(problem: &mut Problem, root: Element<'a>) -> Result<Self, SettingsError> {
        let judging = root.needed("judging")?;
        let all = judging.all("testset");
        let main =
            all.iter().position(|testset| testset.attribute("name") == Some("tests")).unwrap_or(0);
        let element = all.get(main).copied().map_or_else(|| judging.needed("testset"), Ok)?;
        let name = element.attribute("name").unwrap_or("tests");
        for (_, other) in all
            .iter()
            .enumerate()
            .filter(|(index, other)| *index != main && other.first("tests/test").is_some())
        {
            unsupported(
                problem,
                other.error(format!("this testset was not run; only `{name}` is")),
                false,
            );
        }
        let asks = |checker: &Path| {
            ToolCode::read(checker).uses(&["checker.group()", "checker.testset()"])
        };
        let gives_credit =
            |tool: &Path| ToolCode::read(tool).may_give_partial_credit(Protocol::Testlib);
        Ok(Self {
            gives_credit: problem.judging.tools().filter_map(|tool| tool.path()).any(gives_credit),
            root,
            element,
            name,
            listed: element.all("tests/test"),
            gives_percent: judging.attribute("treat-points-from-checker-as-percent")
                == Some("true"),
            checker_asks_for_group: problem.judging.task.checks_output()
                && problem.judging.checkers().iter().filter_map(|checker| checker.path()).any(asks),
        })
    }

    fn add_test(
        &self,
        problem: &mut Problem,
        number: usize,
    ) -> Result<Option<Scored<'a>>, SettingsError> {
        let path = |key: &str, usual: &str| {
            let path = |pattern: &str| numbered(&problem.place.folder, pattern, number);
            let stated = self.element.value(key, path)?;
            stated.map_or_else(|| path(usual).map_err(|fault| self.element.error(fault)), Ok)
        };
        let (input, answer) = (
            path("input-path-pattern", "tests/%02d")?,
            path("answer-path-pattern", "tests/%02d.a")?,
        );
        let test = self.listed.get(number - 1).copied();
        let attribute = |name| test.and_then(|test| test.attribute(name));
        if !input.is_file() {
            let Some(test) = test.filter(|_| attribute("cmd").is_some()) else {
                subtasks::note_lost_input(problem, &input);
                return Ok(None);
            };
            self.generate(problem, test, number)?;
        }
        let index = problem.tests.len();
        let is_made =
            !answer.is_file() && problem.judging.needs_answer() && problem.reference.is_ok();
        problem.generated.answers.extend(is_made.then_some(index));

        let points =
            test.map(|test| test.parsed("points", subtasks::points)).transpose()?.flatten();
        let group = attribute("group");
        let mut arguments = vec!["--testset".to_owned(), self.name.to_owned()];
        arguments.extend(group.into_iter().flat_map(|group| ["--group", group]).map(str::to_owned));
        let rules = TestRules {
            checker_arguments: if self.checker_asks_for_group {
                arguments.clone()
            } else {
                Vec::new()
            },
            checker_score: match points.as_ref().map(exact::to_float) {
                _ if self.gives_percent => CheckerScore::Percent,
                full => CheckerScore::Points { full, is_required: false, is_capped: true },
            },
            ..TestRules::default()
        };
        let has_answer = is_made || answer.is_file();
        problem.tests.push(TestCase {
            is_sample: attribute("sample") == Some("true"),
            input_rules: Arc::new(InputRules {
                arguments: [(String::new(), arguments)].into(),
                ..InputRules::default()
            }),
            ..TestCase::new(name_of(&input), input, answer, has_answer, Arc::new(rules))
        });
        Ok(Some((index, group.unwrap_or_default(), points)))
    }

    /// Notes the call that makes the test which is added next.
    fn generate(
        &self,
        problem: &mut Problem,
        test: Element<'_>,
        number: usize,
    ) -> Result<(), SettingsError> {
        let command = test.attribute("cmd").unwrap_or_default();
        let mut words = if command.contains('"') { shlex::split(command) } else { None }
            .unwrap_or_else(|| command.split_whitespace().map(str::to_owned).collect())
            .into_iter();
        let (name, arguments): (_, Vec<String>) =
            (words.next().unwrap_or_default(), words.collect());
        let is_named = |executable: &Element<'_>| {
            let path = executable.first("source").and_then(|source| source.attribute("path"));
            path.is_some_and(|path| stem_of(Path::new(path)) == name)
        };
        let executable = self.root.all("files/executables/executable").into_iter().find(is_named);
        let executable = executable.ok_or_else(|| {
            test.error(format!(
                "the generator `{name}` is not among the <executables>; download the full package"
            ))
        })?;
        let generator = program(&problem.place.folder, executable)?;

        // One command for several tests writes each to a file.
        let is_shared =
            self.listed.iter().filter(|other| other.attribute("cmd") == Some(command)).count() > 1;
        let file =
            test.parsed("from-file", str::parse::<crate::config::FileName>)?.map(|name| name.0);
        let made = (problem.tests.len(), file.or_else(|| is_shared.then(|| number.to_string())));
        let calls = &mut problem.generated.inputs;
        match calls
            .iter_mut()
            .find(|call| call.arguments == arguments && call.generator == generator)
        {
            Some(call) => call.tests.push(made),
            None => calls.push(GeneratorCall {
                tests: vec![made],
                ..GeneratorCall::new(generator, arguments, 0)
            }),
        }
        Ok(())
    }

    fn score(&self, problem: &mut Problem, scored: &[Scored<'a>]) -> Result<(), SettingsError> {
        let groups = self.element.all("groups/group");
        let mut names: Vec<&str> =
            groups.iter().map(|group| group.attribute("name").unwrap_or_default()).collect();
        for (_, name, _) in scored {
            names.extend((!names.contains(name)).then_some(name));
        }
        let mut all = Vec::new();
        for (index, name) in names.iter().enumerate() {
            let own = scored.iter().filter(|(_, group, _)| group == name);
            let tests =
                own.map(|(test, _, points)| (*test, points.clone().unwrap_or_default())).collect();
            let mut subtask = Subtask { name: (*name).to_owned(), tests, ..Subtask::default() };
            if let Some(group) = groups.get(index) {
                apply_policy(&mut subtask, *group, &names)?;
            }
            if self.gives_credit && subtask.combine == Combine::AllOrNothing {
                subtask.combine = Combine::Min;
            }
            all.push(subtask);
        }
        let has_worth =
            all.iter().flat_map(|subtask| &subtask.tests).any(|(_, points)| !points.is_zero());
        let has_points = scored.iter().any(|(_, _, points)| points.is_some());
        let gives_points = self.gives_credit && !self.gives_percent && has_points;
        if gives_points {
            explain_points(problem, &all, has_worth);
        } else if !has_worth {
            subtasks::pass_or_fail(problem);
            return Ok(());
        }
        subtasks::score(problem, all).map_err(|fault| {
            self.element.first("groups").unwrap_or(self.element).error(format!("the group {fault}"))
        })?;
        problem.scoring.requirements_cap = self.gives_credit;
        Ok(())
    }
}

/// Says what a checker's points are out of on a test that is worth none itself: its complete
/// group's worth. If no test is worth anything, the checker's points are the score.
fn explain_points(problem: &mut Problem, all: &[Subtask], has_worth: bool) {
    for (test, worth) in all.iter().flat_map(|subtask| &subtask.tests) {
        if let CheckerScore::Points { full: full @ (None | Some(0.0)), is_required, .. } =
            &mut Arc::make_mut(&mut problem.tests[*test].rules).checker_score
        {
            *full = has_worth.then(|| exact::to_float(worth));
            *is_required = !has_worth;
        }
    }
}

fn apply_policy(
    subtask: &mut Subtask,
    group: Element<'_>,
    names: &[&str],
) -> Result<(), SettingsError> {
    match group.attribute("points-policy").unwrap_or("each-test") {
        "each-test" => {}
        "complete-group" => {
            let of_tests: Exact = subtask.tests.iter().map(|(_, points)| points).sum();
            let stated =
                group.parsed("points", subtasks::points)?.filter(|points| !points.is_zero());
            let points = stated.unwrap_or(of_tests);
            subtask.tests.iter_mut().for_each(|(_, own)| own.clone_from(&points));
            subtask.combine = Combine::AllOrNothing;
        }
        other => {
            return Err(group.error(format!(
                "`points-policy` is `{other}`, but must be complete-group or each-test"
            )));
        }
    }
    for dependency in group.all("dependencies/dependency") {
        let name = dependency.attribute("group").unwrap_or_default();
        let index = names.iter().position(|known| *known == name);
        subtask.requires.push(
            index.ok_or_else(|| {
                dependency.error(format!("there is no group `{name}` to depend on"))
            })?,
        );
    }
    Ok(())
}

/// Fills in a pattern such as `tests/%02d`.
fn numbered(folder: &Path, pattern: &str, number: usize) -> Result<PathBuf, String> {
    let parts = pattern.split_once('%').and_then(|(before, rest)| {
        let (width, after) = rest.split_once('d')?;
        Some((before, if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() }, after))
    });
    let (before, width, after) =
        parts.ok_or_else(|| format!("`{pattern}` has no %d for the test's number"))?;
    inside(folder, &format!("{before}{number:0width$}{after}"))
}
