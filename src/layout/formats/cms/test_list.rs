//! A task's list of tests: `gen/GEN`, or task-maker's `gen/cases.gen`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use num_traits::Zero;

use crate::config::{SettingsError, read_text};
use crate::layout::formats::recipe::{self, words};
use crate::layout::formats::subtasks;
use crate::problem::InputRules;
use crate::units::exact::Exact;

const TEST_FIRST: &str = "a test comes before its `# ST:` line; move it below";

#[derive(Default)]
pub struct TestList {
    pub file: PathBuf,
    pub tests: Vec<ListedTest>,
    pub parts: Vec<Part>,
}

pub struct ListedTest {
    pub line: u64,
    pub making: Making,
    /// The validator's path, which is empty for the usual one, and its arguments.
    pub validation: Option<(String, Vec<String>)>,
}

/// Paths are from the task's folder.
pub enum Making {
    Copy(String),
    /// The generator, unless it is the usual one, and its arguments.
    Run(Option<String>, Vec<String>),
}

/// A subtask.
#[derive(Default)]
pub struct Part {
    pub points: Exact,
    pub name: Option<String>,
    pub tests: Vec<usize>,
    /// The subtasks whose tests it has too, by name. `*` stands for all earlier ones.
    pub includes: Vec<String>,
}

/// A generator with the names of its arguments, or a validator with its arguments.
type Tool = (String, Vec<String>);

/// What `cases.gen` has defined so far. Generators and validators are kept apart by their command.
#[derive(Default)]
struct Tools {
    defined: BTreeMap<(String, String), Tool>,
    /// The names that the open subtask has chosen.
    chosen: BTreeMap<String, String>,
}

impl TestList {
    pub fn read(folder: &Path) -> Result<Option<Self>, SettingsError> {
        let [newer, older] = ["gen/cases.gen", "gen/GEN"].map(|name| folder.join(name));
        let Some(file) = [&newer, &older].into_iter().find(|file| file.exists()) else {
            return Ok(None);
        };
        let (mut list, mut tools) =
            (Self { file: file.clone(), ..Self::default() }, Tools::default());
        for (number, line) in (1..).zip(read_text(file)?.lines()) {
            let read = if *file == newer {
                list.take_case(number, line, &mut tools)
            } else {
                list.take_gen(number, line)
            };
            let read = read.and_then(|()| recipe::check_count(list.tests.len()));
            read.map_err(|message| SettingsError::new(file, Some(number), message))?;
        }
        list.include().map_err(|message| SettingsError::new(file, None, message))?;
        Ok(Some(list))
    }

    /// Takes a line of `gen/GEN`.
    fn take_gen(&mut self, line: u64, text: &str) -> Result<(), String> {
        let (call, comment) = text.split_once('#').unwrap_or((text, ""));
        let (word, rest) = comment.trim().split_once(':').unwrap_or_default();
        let rest = rest.split('#').next().unwrap_or_default().trim();
        let making = match (word, call.trim()) {
            ("ST", "") => return self.open(rest, None),
            ("ST", _) => return Err(TEST_FIRST.to_owned()),
            ("STNAME", "") => return self.part().map(|part| part.name = Some(rest.to_owned())),
            ("STDEP", "") => {
                return self
                    .part()
                    .map(|part| part.includes.extend(rest.split_whitespace().map(str::to_owned)));
            }
            ("COPY", "") => Making::Copy(rest.to_owned()),
            (_, "") => return Ok(()),
            (_, call) => Making::Run(None, call.split_whitespace().map(str::to_owned).collect()),
        };
        let arguments =
            vec![InputRules::INPUT_FILE.to_owned(), self.parts.len().max(1).to_string()];
        self.add(ListedTest { line, making, validation: Some((String::new(), arguments)) });
        Ok(())
    }

    /// Takes a line of `gen/cases.gen`. A `CONSTRAINT` only checks that file itself.
    fn take_case(&mut self, line: u64, text: &str, tools: &mut Tools) -> Result<(), String> {
        let text = text.split('#').next().unwrap_or_default().trim();
        let all = words(text.strip_prefix(':').unwrap_or(text))?;
        let (generator, arguments) = match (text.starts_with(':'), &all[..]) {
            (_, []) => return Ok(()),
            (false, arguments) => (tools.current("GEN")?, arguments),
            (true, [command, rest @ ..]) => match (command.as_str(), rest) {
                ("GEN" | "VAL", [name]) => return tools.choose(command, name),
                ("GEN" | "VAL", [name, path, arguments @ ..]) => {
                    tools.defined.insert(
                        (command.clone(), name.clone()),
                        (path.clone(), arguments.to_vec()),
                    );
                    return Ok(());
                }
                ("SUBTASK", [points, name @ ..]) => {
                    tools.chosen.clear();
                    return self.open(points, Some(name.join(" ")).filter(|name| !name.is_empty()));
                }
                ("STDEP", names) => {
                    return self.part().map(|part| part.includes.extend_from_slice(names));
                }
                ("CONSTRAINT", _) => return Ok(()),
                ("RUN", [name, arguments @ ..]) => (tools.named("GEN", name)?, arguments),
                ("COPY", [path]) => {
                    let validation = self.validation(tools, &[], &[])?;
                    self.add(ListedTest { line, making: Making::Copy(path.clone()), validation });
                    return Ok(());
                }
                _ => {
                    return Err(format!(
                        "`{command}` is no command, or has the wrong count of arguments"
                    ));
                }
            },
        };
        let validation = self.validation(tools, &generator.1, arguments)?;
        let making = Making::Run(Some(generator.0.clone()), arguments.to_vec());
        self.add(ListedTest { line, making, validation });
        Ok(())
    }

    /// The call of the current validator, for a test whose generator has these `names` and `values`.
    fn validation(
        &self,
        tools: &Tools,
        names: &[String],
        values: &[String],
    ) -> Result<Option<Tool>, String> {
        let Ok((path, arguments)) = tools.current("VAL") else { return Ok(None) };
        let usual = ["$INPUT".to_owned(), "$ST_NUM".to_owned()];
        let value = |word: &String| match word.strip_prefix('$') {
            None => Ok(word.clone()),
            Some("INPUT") => Ok(InputRules::INPUT_FILE.to_owned()),
            Some("ST_NUM") => Ok(self.parts.len().saturating_sub(1).to_string()),
            Some("ST_NAME") => {
                Ok(self.parts.last().and_then(|part| part.name.clone()).unwrap_or_default())
            }
            Some(name) => (names.iter().position(|own| own == name))
                .and_then(|place| values.get(place).cloned())
                .ok_or_else(|| {
                    format!("the validator needs `{word}`, which this test does not have")
                }),
        };
        let arguments = if arguments.is_empty() { &usual[..] } else { arguments };
        Ok(Some((path.clone(), arguments.iter().map(value).collect::<Result<_, _>>()?)))
    }

    fn open(&mut self, points: &str, name: Option<String>) -> Result<(), String> {
        if self.parts.is_empty() && !self.tests.is_empty() {
            return Err(TEST_FIRST.to_owned());
        }
        self.parts.push(Part { points: subtasks::points(points)?, name, ..Part::default() });
        Ok(())
    }

    fn part(&mut self) -> Result<&mut Part, String> {
        self.parts
            .last_mut()
            .ok_or_else(|| "no subtask has begun; move this line below one".to_owned())
    }

    fn add(&mut self, test: ListedTest) {
        if let Some(part) = self.parts.last_mut() {
            part.tests.push(self.tests.len());
        }
        self.tests.push(test);
    }

    /// Gives each subtask the tests of those that it depends on, directly or not.
    fn include(&mut self) -> Result<(), String> {
        let mut all = Vec::new();
        for start in 0..self.parts.len() {
            let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
            while let Some(next) = pending.pop() {
                for name in self.parts[next].includes.iter().filter(|_| !reached.contains(&next)) {
                    match self.parts.iter().position(|part| part.name.as_ref() == Some(name)) {
                        _ if name == "*" => pending.extend(0..next),
                        Some(other) => pending.push(other),
                        None => {
                            return Err(format!(
                                "STDEP names `{name}`, and no subtask has that name"
                            ));
                        }
                    }
                }
                reached.insert(next);
            }
            all.push(
                reached.iter().flat_map(|at| self.parts[*at].tests.clone()).collect::<Vec<_>>(),
            );
        }
        for (number, (part, tests)) in (1..).zip(self.parts.iter_mut().zip(all)) {
            if tests.is_empty() && !part.points.is_zero() {
                return Err(subtasks::without_tests(number));
            }
            part.tests = tests;
        }
        Ok(())
    }
}

impl Tools {
    fn named(&self, command: &str, name: &str) -> Result<&Tool, String> {
        let tool = self.defined.get(&(command.to_owned(), name.to_owned()));
        tool.ok_or_else(|| format!("no earlier `:{command}` line defines `{name}`"))
    }

    fn current(&self, command: &str) -> Result<&Tool, String> {
        self.named(command, self.chosen.get(command).map_or("default", String::as_str))
    }

    fn choose(&mut self, command: &str, name: &str) -> Result<(), String> {
        self.named(command, name)?;
        self.chosen.insert(command.to_owned(), name.to_owned());
        Ok(())
    }
}
