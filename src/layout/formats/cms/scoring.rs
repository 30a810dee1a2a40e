//! How many tests a CMS task has and what they earn: from its list of tests, or from `task.yaml`.

use serde_json::Value;

use super::test_list::{Part, TestList};
use crate::config::SettingsError;
use crate::files::paths::name_of;
use crate::layout::formats::package::unsupported;
use crate::layout::formats::subtasks::{self, Subtask};
use crate::layout::formats::table::{Table, scalar};
use crate::problem::{Problem, Scoring};
use crate::units::exact;

/// Only all three together replace the scoring that `gen/GEN` gives.
const OVERRIDE_KEYS: [&str; 3] = ["score_type", "score_type_parameters", "n_input"];

pub struct Outline {
    pub count: usize,
    parts: Vec<Part>,
}

impl Outline {
    pub fn of_count(count: usize) -> Self {
        Self { count, parts: Vec::new() }
    }

    pub fn new(task: &Table, list: Option<&mut TestList>) -> Result<Self, SettingsError> {
        let stated = task.parsed("n_input", subtasks::test_count)?;
        let Some(list) = list else {
            let message = "there is neither input/ nor gen/GEN; restore one of them";
            let count = stated.ok_or_else(|| task.error("n_input", message))?;
            return Ok(Self::of_count(count));
        };
        let (count, name) = (list.tests.len(), name_of(&list.file));
        if let Some(stated) = stated.filter(|stated| *stated != count) {
            let message =
                format!("`n_input` is {stated}, but gen/{name} has {count} tests; make them agree");
            return Err(task.error("n_input", message));
        }
        Ok(Self { count, parts: std::mem::take(&mut list.parts) })
    }

    /// `tests` gives the problem's test for each number.
    pub fn apply(
        mut self,
        problem: &mut Problem,
        task: &Table,
        tests: &[Option<usize>],
    ) -> Result<(), SettingsError> {
        let total = task
            .parsed("total_value", subtasks::points)?
            .unwrap_or_else(|| exact::whole(Scoring::USUAL_TOTAL));
        let mut each = total / exact::whole(self.count.max(1));
        match task.text("score_type")?.filter(|_| is_overridden(task)).as_deref() {
            None => {
                if let Some(key) = OVERRIDE_KEYS[..2].iter().find(|key| task.get(key).is_some()) {
                    let message = format!(
                        "`{key}` has no effect, here or in CMS, unless `score_type`, `score_type_parameters` and `n_input` are all given"
                    );
                    unsupported(problem, task.error(key, message), false);
                }
            }
            Some("Sum") => {
                (each, self.parts) =
                    (task.needed("score_type_parameters", subtasks::points)?, Vec::new())
            }
            Some("GroupMin") => self.parts = self.stated_parts(task)?,
            // With no partial credit, a product is a minimum.
            Some("GroupMul") if problem.judging.checkers().is_empty() => {
                self.parts = self.stated_parts(task)?
            }
            Some(other) => unsupported(
                problem,
                task.error(
                    "score_type",
                    format!("`{other}` scoring is not supported, so the task was not judged"),
                ),
                true,
            ),
        }
        let subtask = |(number, part): (usize, &Part)| {
            let name = part.name.clone().unwrap_or_else(|| format!("subtask {number}"));
            let own = part.tests.iter().filter_map(|number| tests[*number]);
            Subtask { is_named: part.name.is_some(), ..Subtask::weakest(name, &part.points, own) }
        };
        let mut all: Vec<Subtask> = (1..).zip(&self.parts).map(subtask).collect();
        if all.is_empty() {
            all.push(Subtask {
                tests: tests.iter().flatten().map(|test| (*test, each.clone())).collect(),
                ..Subtask::default()
            });
        }
        subtasks::score(problem, all).map_err(|fault| task.error("score_type", fault))
    }

    /// Each subtask's points and tests: a count of the next ones, a pattern, or a list of names.
    fn stated_parts(&self, task: &Table) -> Result<Vec<Part>, SettingsError> {
        let mut next: usize = 0;
        let named = |name: &Value| (0..self.count).find(|number| *name == test_name(*number));
        let mut part = |pair: &Value| {
            let points = subtasks::points(&scalar(pair.get(0).or(pair.get("max_score"))?)?).ok()?;
            let tests: Vec<usize> = match pair.get(1).or(pair.get("testcases"))? {
                Value::String(pattern) => {
                    let pattern = regex::bytes::Regex::new(&format!("(?-u)^(?:{pattern})")).ok()?;
                    (0..self.count)
                        .filter(|number| pattern.is_match(test_name(*number).as_bytes()))
                        .collect()
                }
                Value::Array(names) => names.iter().map(named).collect::<Option<_>>()?,
                count => {
                    let end = next
                        .checked_add(count.as_u64()?.try_into().ok()?)
                        .filter(|end| *end <= self.count)?;
                    (std::mem::replace(&mut next, end)..end).collect()
                }
            };
            (!tests.is_empty()).then_some(Part { points, tests, ..Part::default() })
        };
        let pairs = task.get("score_type_parameters").and_then(Value::as_array);
        pairs.and_then(|pairs| pairs.iter().map(&mut part).collect()).ok_or_else(|| {
            let message = format!("`score_type_parameters` must be pairs such as [30, 5], [30, \"00[0-4]\"] or [30, [\"000\", \"001\"]], each for some of the {} tests", self.count);
            task.error("score_type_parameters", message)
        })
    }
}

/// As CMS names a test.
pub fn test_name(number: usize) -> String {
    format!("{number:03}")
}

pub fn is_overridden(task: &Table) -> bool {
    OVERRIDE_KEYS.iter().all(|key| task.get(key).is_some())
}
