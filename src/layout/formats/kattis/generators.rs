//! BAPCtools' `generators.yaml`: the tests that it lists, named and seeded as `bt generate` does it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;
use sha2::{Digest, Sha512};

use crate::config::SettingsError;
use crate::layout::formats::package::{self, inside};
use crate::layout::formats::recipe::{self, Recipe};
use crate::layout::formats::subtasks::test_count;
use crate::layout::formats::table::{Table, scalar};
use crate::problem::{GeneratorCall, Piece, Problem};
use crate::program::{ProgramSource, fill_in_constants};

pub const FILE: &str = "generators/generators.yaml";

/// A mapping with any of these is a test, and any other is a folder.
const TEST_KEYS: [&str; 9] = [
    "copy",
    "generate",
    "input",
    "count",
    "in",
    "ans",
    "in.statement",
    "in.download",
    "interaction",
];
const JUDGED: [&str; 2] = ["sample", "secret"];
/// What `{name}` stands for.
const STEM: &str = "testcase";
const SEEDS: u32 = 1 << 31;

/// Paths are below `data/`, and a test's has no extension.
#[derive(Default)]
pub struct Plan {
    pub tests: BTreeMap<PathBuf, Planned>,
    /// The settings of folders and tests, which BAPCtools would write beside them.
    pub settings: BTreeMap<PathBuf, Table>,
}

#[derive(Clone)]
pub struct Planned {
    /// Its own path, or that of the test that it includes.
    pub stem: PathBuf,
    /// An error matters only if the test is not stored. `None` for one that is only ever stored.
    pub input: Result<Option<Recipe>, SettingsError>,
    pub answer: Option<Piece>,
    pub solution: Option<ProgramSource>,
}

/// What a test takes from the folders above it, unless it says otherwise.
#[derive(Clone, Default)]
struct Inherited {
    solution: Option<String>,
    salt: String,
    retries: usize,
}

struct Walk<'a> {
    top: &'a Path,
    root: &'a Table,
    plan: Plan,
    /// The tests and folders that each key has stood for.
    by_key: BTreeMap<String, Vec<PathBuf>>,
    /// The tests in lists are numbered through the whole file.
    numbered: usize,
    digits: usize,
}

pub fn read(problem: &Problem) -> Result<Plan, SettingsError> {
    let top = &problem.place.folder;
    // A key of null is a test with no name.
    let prepare =
        |text: &str| fill_in_constants(text, &problem.build_env.constants).replace("- ~:", "- '':");
    let root = &Table::read_with(&top.join(FILE), prepare)?;
    let digits = count_numbered(root)?.to_string().len();
    let mut walk =
        Walk { top, root, plan: Plan::default(), by_key: BTreeMap::new(), numbered: 0, digits };
    walk.folder(root, Path::new(""), &Inherited::default())?;
    Ok(walk.plan)
}

/// Returns the entries of a folder in order, each as its key and a mapping, and whether they are numbered.
fn entries(folder: &Table) -> Result<(Vec<(String, Table)>, bool), SettingsError> {
    let is_numbered = folder.get("data").is_some_and(Value::is_array);
    let holders = if is_numbered { folder.tables("data")? } else { vec![folder.table("data")?] };
    let mut entries = Vec::new();
    for holder in &holders {
        for (key, value) in &holder.entries {
            let short = |name: &str, text: &str| {
                let mut own = holder.clone();
                own.entries = [(name.to_owned(), text.into())].into_iter().collect();
                own
            };
            entries.push((
                key.clone(),
                match value.as_str().map(|text| (text, text.strip_suffix(".in"))) {
                    Some((_, Some(file))) => short("copy", file),
                    Some((command, None)) => short("generate", command),
                    None if value.is_null() => short("generate", ""),
                    None => holder.table(key)?,
                },
            ));
        }
    }
    Ok((entries, is_numbered))
}

fn is_test(entry: &Table) -> bool {
    TEST_KEYS.iter().any(|key| entry.entries.contains_key(*key))
}

fn count_numbered(folder: &Table) -> Result<usize, SettingsError> {
    let (entries, is_numbered) = entries(folder)?;
    let count = |(_, entry): &(String, Table)| match is_test(entry) {
        true => Ok(if is_numbered { counts(entry)?.len() } else { 0 }),
        false => count_numbered(entry),
    };
    entries.iter().map(count).sum()
}

/// The values of `{count}`: a number of them, a list, or a range such as `3..=7`.
fn counts(test: &Table) -> Result<Vec<i64>, SettingsError> {
    let words = test.words("count")?.unwrap_or_else(|| vec!["1".to_owned()]);
    let values = || match (&words[..], test.get("count").is_some_and(Value::is_array)) {
        ([text], false) => {
            let (first, last) = text.split_once("..=").unwrap_or(("1", text));
            let (first, last): (i64, i64) = (first.parse().ok()?, last.parse().ok()?);
            recipe::check_count(last.checked_sub(first)?.try_into().ok()?).ok()?;
            Some((first..=last).collect())
        }
        _ => words.iter().map(|word| word.parse().ok()).collect(),
    };
    values().ok_or_else(|| {
        test.error(
            "count",
            "`count` must be a small number, a list of numbers, or a range such as 3..=7",
        )
    })
}

impl Inherited {
    fn with(&self, own: &Table) -> Result<Self, SettingsError> {
        Ok(Self {
            solution: own.text("solution")?.or_else(|| self.solution.clone()),
            salt: own.text("random_salt")?.unwrap_or_else(|| self.salt.clone()),
            retries: own.parsed("retries", test_count)?.unwrap_or(self.retries),
        })
    }
}

impl Walk<'_> {
    fn folder(
        &mut self,
        folder: &Table,
        path: &Path,
        above: &Inherited,
    ) -> Result<(), SettingsError> {
        let inherited = above.with(folder)?;
        if let Some(key) =
            ["test_group.yaml", "testdata.yaml"].into_iter().find(|key| folder.get(key).is_some())
        {
            self.plan.settings.insert(path.to_owned(), folder.table(key)?);
        }
        let (mut entries, is_numbered) = entries(folder)?;
        entries.retain(|(key, _)| path != Path::new("") || JUDGED.contains(&key.as_str()));
        let digits = entries.iter().filter(|(_, entry)| !is_test(entry)).count().to_string().len();
        let mut folders = 0;
        for (key, entry) in &entries {
            let child = |number: usize, digits: usize, ending: &str| {
                let name = match (is_numbered, key.is_empty()) {
                    (false, _) => format!("{key}{ending}"),
                    (true, true) => format!("{number:0digits$}{ending}"),
                    (true, false) => format!("{number:0digits$}-{key}{ending}"),
                };
                inside(path, &name).map_err(|fault| folder.error(key, fault))
            };
            if !is_test(entry) {
                folders += 1;
                let inner = child(folders, digits, "")?;
                self.folder(entry, &inner, &inherited)?;
                self.by_key.entry(key.clone()).or_default().push(inner);
                continue;
            }
            let counts = counts(entry)?;
            let is_range = counts
                .iter()
                .max()
                .zip(counts.iter().min())
                .is_some_and(|(most, least)| most.abs_diff(*least) + 1 == counts.len() as u64);
            let width = counts
                .iter()
                .map(|count| count.to_string().len())
                .max()
                .filter(|_| is_range)
                .unwrap_or(0);
            for count in counts {
                self.numbered += usize::from(is_numbered);
                let ending = entry.get("count").map(|_| format!("-{count:0width$}"));
                let stem = child(self.numbered, self.digits, &ending.unwrap_or_default())?;
                self.test(entry, &stem, count, &inherited.with(entry)?)?;
                self.by_key.entry(key.clone()).or_default().push(stem);
            }
        }
        self.include(folder, path)
    }

    fn include(&mut self, folder: &Table, path: &Path) -> Result<(), SettingsError> {
        for key in folder.words("include")?.unwrap_or_default() {
            let unknown = || {
                folder.error("include", format!("no earlier test or folder has the key `{key}`"))
            };
            let mut more = Vec::new();
            for meant in self.by_key.get(&key).ok_or_else(unknown)? {
                let below = self.plan.tests.iter().filter(|(stem, _)| stem.starts_with(meant));
                more.extend(below.map(|(stem, test)| {
                    (path.join(stem.file_name().unwrap_or_default()), test.clone())
                }));
            }
            self.plan.tests.extend(more);
            recipe::check_count(self.plan.tests.len())
                .map_err(|fault| folder.error("include", fault))?;
        }
        Ok(())
    }

    fn test(
        &mut self,
        test: &Table,
        stem: &Path,
        count: i64,
        inherited: &Inherited,
    ) -> Result<(), SettingsError> {
        let given = |ending: &str| -> Result<Option<Piece>, SettingsError> {
            let text = test.get(ending).and_then(scalar).map(|text| {
                match text.ends_with('\n') || text.is_empty() {
                    true => Piece::Text(text),
                    false => Piece::Text(text + "\n"),
                }
            });
            let file = test.parsed("copy", |name| self.path(&format!("{name}.{ending}")))?;
            Ok(text.or(file.filter(|file| file.is_file()).map(Piece::File)))
        };
        let key = if test.get("input").is_some() { "input" } else { "generate" };
        let call = |command: &str| {
            (!command.is_empty()).then(|| self.call(command, count, inherited)).transpose()
        };
        let input =
            given("in").and_then(|piece| match (piece, test.parsed(key, call)?.flatten()) {
                (Some(piece), _) => Ok(Some(Recipe::Copy(vec![piece]))),
                (None, None) if test.get("copy").is_some() => {
                    Err(test.error("copy", "the `.in` file that `copy` names does not exist"))
                }
                (None, call) => Ok(call.map(Box::new).map(Recipe::Run)),
            });
        let solution = inherited
            .solution
            .as_ref()
            .map(|name| self.path(name).map_err(|fault| test.error("solution", fault)));
        let solution = solution.transpose()?.map(|path| ProgramSource::at(&path, self.top));
        let planned =
            Planned { stem: stem.to_owned(), input, answer: given("ans").ok().flatten(), solution };
        self.plan.tests.insert(stem.to_owned(), planned);
        if test.get("yaml").is_some_and(Value::is_object) {
            self.plan.settings.insert(stem.to_owned(), test.table("yaml")?);
        }
        recipe::check_count(self.plan.tests.len()).map_err(|fault| test.error("count", fault))
    }

    fn call(
        &self,
        command: &str,
        count: i64,
        inherited: &Inherited,
    ) -> Result<GeneratorCall, String> {
        let command = command.replace("{count}", &count.to_string());
        let of_count = if count == 1 { String::new() } else { format!(":{}", count - 1) };
        let hash = Sha512::digest(format!("{}{of_count}{}", inherited.salt, command.trim()));
        let seed = hash[60..].iter().fold(0, |seed: u32, byte| seed << 8 | u32::from(*byte));
        let marks = package::captures(r"(\{seed(?::[0-9]+)?\})", &command);
        let words = recipe::words(&command)?;
        let (name, arguments) = words.split_first().ok_or("no generator is named")?;
        let on_try = |tries: u32| -> Vec<String> {
            let seed = (seed.wrapping_add(tries) % SEEDS).to_string();
            let fill = |word: &String| {
                marks
                    .iter()
                    .fold(word.replace("{name}", STEM), |word, mark| word.replace(mark, &seed))
            };
            arguments.iter().map(fill).collect()
        };
        // A name may stand for a list of files, of which the first is the main one.
        let files = self.root.table("generators").and_then(|all| all.words(name)).ok().flatten();
        let path = self.path(files.iter().flatten().next().unwrap_or(name))?;
        if !path.exists() {
            return Err(format!("the generator `{name}` does not exist"));
        }
        Ok(GeneratorCall {
            retries: (1..inherited.retries as u32).map(on_try).collect(),
            may_write: Some(STEM),
            ..GeneratorCall::new(ProgramSource::at(&path, self.top), on_try(0), 0)
        })
    }

    /// A path is from `generators/`, or from the problem's folder if it starts with a slash.
    fn path(&self, name: &str) -> Result<PathBuf, String> {
        let from_top =
            name.strip_prefix('/').map_or_else(|| format!("generators/{name}"), str::to_owned);
        inside(self.top, &from_top)
    }
}
