//! How many tests a CMS task has and what they earn: from `gen/GEN`, or from `task.yaml`.

use std::path::Path;

use num_traits::Zero;
use serde_json::Value;

use crate::config::{SettingsError, read_text};
use crate::layout::formats::package::unsupported;
use crate::layout::formats::subtasks::{self, Subtask};
use crate::layout::formats::table::{Table, scalar};
use crate::problem::{Problem, Scoring};
use crate::units::exact::{self, Exact};

/// Only all three together replace the scoring that `gen/GEN` gives.
const OVERRIDE_KEYS: [&str; 3] = ["score_type", "score_type_parameters", "n_input"];

/// A subtask's points, and the numbers of its tests.
type Part = (Exact, Vec<usize>);

pub struct Outline {
    pub count: usize,
    parts: Vec<Part>,
}

impl Outline {
    pub fn read(folder: &Path, task: &Table) -> Result<Self, SettingsError> {
        let (file, stated) =
            (folder.join("gen/GEN"), task.parsed("n_input", subtasks::test_count)?);
        if !file.exists() || is_overridden(task) {
            let count = stated.ok_or_else(|| {
                task.error(
                    "n_input",
                    "there is no gen/GEN, so `n_input` must give the count of tests",
                )
            })?;
            return Ok(Self { count, parts: Vec::new() });
        }
        let outline = Self::of_gen(&file)?;
        match stated.filter(|stated| *stated != outline.count) {
            Some(stated) => Err(task.error(
                "n_input",
                format!(
                    "`n_input` is {stated}, but gen/GEN has {} tests; make them agree",
                    outline.count
                ),
            )),
            None => Ok(outline),
        }
    }

    fn of_gen(file: &Path) -> Result<Self, SettingsError> {
        let mut outline = Self { count: 0, parts: Vec::new() };
        for (number, line) in (1..).zip(read_text(file)?.lines()) {
            let error = |message: String| SettingsError::new(file, Some(number), message);
            let (call, comment) = line.split_once('#').unwrap_or((line, ""));
            let is_test = !call.trim().is_empty() || comment.trim().starts_with("COPY:");
            if let Some(points) = comment.trim().strip_prefix("ST:") {
                if is_test || (outline.parts.is_empty() && outline.count > 0) {
                    return Err(error(
                        "a test comes before its `# ST:` line; move it below".to_owned(),
                    ));
                }
                outline.parts.push((subtasks::points(points.trim()).map_err(error)?, Vec::new()));
            } else if is_test {
                outline
                    .parts
                    .last_mut()
                    .into_iter()
                    .for_each(|(_, tests)| tests.push(outline.count));
                outline.count += 1;
            }
        }
        if outline.count > subtasks::MOST_TESTS {
            return Err(SettingsError::new(
                file,
                None,
                format!("has more than {} tests", subtasks::MOST_TESTS),
            ));
        }
        match outline.parts.iter().position(|(points, tests)| tests.is_empty() && !points.is_zero())
        {
            Some(empty) => Err(SettingsError::new(file, None, subtasks::without_tests(empty + 1))),
            None => Ok(outline),
        }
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
        let subtask = |(number, (points, own)): (usize, &Part)| {
            Subtask::weakest(
                format!("subtask {number}"),
                points,
                own.iter().filter_map(|number| tests[*number]),
            )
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
            (!tests.is_empty()).then_some((points, tests))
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

fn is_overridden(task: &Table) -> bool {
    OVERRIDE_KEYS.iter().all(|key| task.get(key).is_some())
}
