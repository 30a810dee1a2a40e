//! LemonLime contests: one `.cdf` file holds every task, and `data/` their tests.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::package::{self, existing, inside, unsupported};
use super::subtasks::{self, Subtask, stem_of};
use super::table::Table;
use crate::compare::{Spacing, StandardChecker, Tolerance};
use crate::config::{FileName, Preset, Protocol, SettingsError};
use crate::files::paths::name_of;
use crate::layout::listing::children;
use crate::layout::{Layout, Reading};
use crate::problem::{Check, CheckerScore, Problem, TaskKind, TestRules};
use crate::program::{Grader, Linking};
use crate::text::text_file::{read_start, to_utf8};
use crate::units::exact;
use crate::units::limits::ByteSize;

pub(in crate::layout) const LAYOUT: Layout =
    Layout { parts: task_names, ..Layout::new("LemonLime", marks, read).judged_by(Preset::Lemon) };

/// How the binary file of the original Lemon starts.
const OLD_MAGIC: [u8; 4] = [0x20, 0x11, 0x11, 0x27];
/// What follows a subtask's number where it stands among the inputs as a dependency.
const DEPENDENCY: &str = "_lemon_SUbtaskDEPENDENCE_fLAg";
const USUAL_DIFF: &str = "--ignore-space-change --text --brief";

const USUAL_POINTS: usize = 10;
const USUAL_TIME: Duration = Duration::from_secs(1);
const USUAL_MEMORY: ByteSize = ByteSize::mib(512);

fn marks(folder: &Path) -> bool {
    folder.join("data").is_dir() && !contest_files(folder).is_empty()
}

/// Scientific formats use the extension too. A damaged contest is still a contest.
fn contest_files(folder: &Path) -> Vec<PathBuf> {
    let is_foreign = |start: &[u8]| start.contains(&0) || start.starts_with(b"(*");
    let is_contest = |path: &PathBuf| {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("cdf"))
            && start_of(path)
                .is_some_and(|start| start.starts_with(&OLD_MAGIC) || !is_foreign(&start))
    };
    children(folder).into_iter().filter(is_contest).collect()
}

fn start_of(path: &Path) -> Option<Vec<u8>> {
    read_start(path, 64).ok().map(to_utf8)
}

fn tasks(folder: &Path) -> Result<Vec<Table>, SettingsError> {
    let files = contest_files(folder);
    let [file] = &files[..] else {
        let names = crate::text::wording::few(files.iter().map(|file| name_of(file)));
        return Err(SettingsError::new(
            folder,
            None,
            format!("holds more than one contest ({names}); move all but one away"),
        ));
    };
    if start_of(file).is_some_and(|start| start.starts_with(&OLD_MAGIC)) {
        return Err(SettingsError::new(
            file,
            None,
            "is in Lemon's old binary format; open it in LemonLime and save it",
        ));
    }
    let contest = Table::read_json(file)?;
    Some(contest.tables("tasks")?)
        .filter(|tasks| !tasks.is_empty())
        .ok_or_else(|| contest.error("tasks", "the contest has no tasks"))
}

/// None if the contest cannot be read, which `read` then reports once.
fn task_names(folder: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for (number, task) in (1..).zip(tasks(folder).unwrap_or_default()) {
        let stated =
            ["problemTitle", "sourceFileName"].into_iter().filter_map(|key| task.text(key).ok()?);
        let name = stated.into_iter().find(|name| !name.is_empty() && !names.contains(name));
        names.push(name.unwrap_or_else(|| format!("task {number}")));
    }
    names
}

fn read(problem: &mut Problem, reading: &Reading<'_>) -> Result<(), SettingsError> {
    let index = reading.site.part.as_ref().map_or(0, |(index, _)| *index);
    let task = tasks(&problem.place.folder)?.into_iter().nth(index).unwrap_or_default();
    problem.aliases.extend(task.text("sourceFileName")?.filter(|name| !name.is_empty()));
    problem.source_name = task.text("sourceFileName")?.and_then(|name| name.parse().ok());
    problem.authoring.test_list = Some(task.path.clone());

    read_comparison(problem, &task, reading)?;
    let file = |stream, key| -> Result<Option<FileName>, SettingsError> {
        (!task.flag(stream)?).then(|| task.needed(key, str::parse)).transpose()
    };
    problem.judging.input_file = file("standardInputCheck", "inputFileName")?;
    problem.judging.output_file = file("standardOutputCheck", "outputFileName")?;
    read_type(problem, &task)?;
    read_standards(problem, &task)?;

    package::usual_limits(problem, reading, Some(USUAL_TIME), USUAL_MEMORY);
    let mut all = Vec::new();
    for case in task.tables("testCases")? {
        let subtask = read_subtask(problem, &case, &all)?;
        all.push(subtask);
    }
    if problem.judging.task.is_output_only() {
        let ending = task.text("answerFileExtension")?.unwrap_or_else(|| "out".to_owned());
        for test in 0..problem.tests.len() {
            let file = format!("{}.{ending}", stem_of(&problem.tests[test].input));
            package::name_output(problem, test, &file)
                .map_err(|fault| task.error("answerFileExtension", fault))?;
        }
    }
    subtasks::hoist_limits(problem);
    problem.own_folder = folder_of_tests(problem);
    subtasks::score(problem, all).map_err(|fault| task.error("testCases", fault))
}

fn read_comparison(
    problem: &mut Problem,
    task: &Table,
    reading: &Reading<'_>,
) -> Result<(), SettingsError> {
    package::compare_by(problem, Spacing::PresentedBreaks);
    let data = problem.place.folder.join("data");
    let checker = || {
        task.needed("specialJudge", |name| {
            package::runnable(&inside(&data, name)?, reading.options.languages)
        })
    };
    match task.text("comparisonMode")?.as_deref().unwrap_or("1") {
        "0" => {
            problem.judging.check =
                StandardChecker::named("fcmp").map_or(Check::Compare, Check::Standard)
        }
        "1" => {}
        "2" => {
            problem.judging.comparison.spacing = Spacing::Breaks;
            let is_usual =
                task.text("diffArguments")?.is_none_or(|arguments| arguments == USUAL_DIFF);
            let outcome = if is_usual {
                "tokens were compared line by line, which also allows blanks before a line and empty lines at the end"
            } else {
                "the task was not judged"
            };
            unsupported(
                problem,
                task.error("diffArguments", format!("no outside diff is run, so {outcome}")),
                !is_usual,
            );
        }
        "3" => {
            let digits = task.parsed("realPrecision", |text| {
                text.parse::<u8>().map_err(|_| format!("`{text}` is not a count of digits"))
            })?;
            let error = format!("1e-{}", digits.unwrap_or(3)).parse().unwrap_or_default();
            problem.judging.comparison.spacing = Spacing::Tokens;
            problem.judging.comparison.tolerance = Some(Tolerance::either(error));
        }
        "4" => package::check_with(problem, &checker()?, Protocol::Lemon),
        "5" => package::check_with(problem, &checker()?, Protocol::Testlib),
        other => {
            return Err(task.error(
                "comparisonMode",
                format!("`comparisonMode` is {other}, but must be from 0 to 5"),
            ));
        }
    }
    Ok(())
}

/// A task names one of each compiler's configurations, such as `C++14 O2` or `default`.
fn read_standards(problem: &mut Problem, task: &Table) -> Result<(), SettingsError> {
    let compilers = task.table("compilerConfiguration")?;
    for name in compilers.entries.keys() {
        let words = compilers.words(name)?.unwrap_or_default();
        if let Some(standard) = words.iter().find_map(|word| word.parse().ok()) {
            problem.build_env.options.set_standard(standard);
        }
    }
    Ok(())
}

fn read_type(problem: &mut Problem, task: &Table) -> Result<(), SettingsError> {
    let data = problem.place.folder.join("data");
    match task.text("taskType")?.as_deref().unwrap_or("0") {
        "0" => {}
        // What LemonLime calls interaction is a grader with its header.
        "2" => {
            let path = |key| task.needed(key, |name| existing(&data, name));
            let header: FileName = task.needed("interactorName", str::parse)?;
            let files =
                [(header.0.into(), path("interactor")?), ("__grader.cpp".into(), path("grader")?)];
            problem.build_env.grader = Some(Grader {
                files: files.into(),
                module: "solution".to_owned(),
                linking: Linking::Required,
            });
        }
        "1" => problem.judging.task = TaskKind::OutputOnly,
        "3" => read_parts(problem, task)?,
        "4" => {
            let message = "a grader that starts the programs itself is not supported, so the task was not judged";
            unsupported(problem, task.error("taskType", message), true);
        }
        other => {
            return Err(
                task.error("taskType", format!("`taskType` is {other}, but must be from 0 to 4"))
            );
        }
    }
    Ok(())
}

/// In LemonLime's first kind of communication, several sources and the jury's make one program.
fn read_parts(problem: &mut Problem, task: &Table) -> Result<(), SettingsError> {
    let data = problem.place.folder.join("data");
    let list = |key: &str| task.words(key).map(Option::unwrap_or_default);
    let mut grader = Grader::new([], "solution", Linking::Required);
    for (name, path) in list("graderFilesName")?.iter().zip(list("graderFilesPath")?) {
        let name: FileName = name.parse().map_err(|fault| task.error("graderFilesName", fault))?;
        let path = existing(&data, &path).map_err(|fault| task.error("graderFilesPath", fault))?;
        grader.files.insert(name.0.into(), path);
    }
    problem.build_env.grader = Some(grader);
    let name = |path: &String| path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    problem.parts = list("sourceFilesPath")?.iter().map(name).collect();
    Ok(())
}

/// A subtask earns no greater a share than those it depends on, so their tests count as its own.
fn read_subtask(
    problem: &mut Problem,
    case: &Table,
    earlier: &[Subtask],
) -> Result<Subtask, SettingsError> {
    let points =
        case.parsed("fullScore", subtasks::points)?.unwrap_or_else(|| exact::whole(USUAL_POINTS));
    let full = Some(exact::to_float(&points));
    let rules = TestRules {
        time: case.parsed("timeLimit", package::milliseconds)?,
        memory: case.parsed("memoryLimit", str::parse)?,
        checker_score: match problem.judging.protocol {
            Some(Protocol::Lemon) => {
                CheckerScore::Points { full, is_required: true, is_capped: false }
            }
            _ => CheckerScore::Share,
        },
        ..TestRules::default()
    };
    let listed = case.words("inputFiles")?.unwrap_or_default();
    let (dependencies, inputs): (Vec<_>, Vec<_>) =
        listed.iter().partition(|name| name.ends_with(DEPENDENCY));
    let answers = case.words("outputFiles")?.unwrap_or_default();
    let number = earlier.len() + 1;
    if inputs.len() != answers.len() {
        return Err(case.error(
            "inputFiles",
            format!(
                "subtask {number} has {} inputs but {} answers; pair them in LemonLime",
                inputs.len(),
                answers.len()
            ),
        ));
    }

    let mut tests = BTreeSet::new();
    for other in dependencies.iter().map(|name| name.trim_end_matches(DEPENDENCY)) {
        let required =
            other.parse::<usize>().ok().and_then(|other| earlier.get(other.checked_sub(1)?));
        let required = required.ok_or_else(|| {
            case.error(
                "inputFiles",
                format!("subtask {number} depends on {other}, which is not an earlier subtask"),
            )
        })?;
        tests.extend(required.tests.iter().map(|(test, _)| *test));
    }
    let data = problem.place.folder.join("data");
    for (input, answer) in inputs.into_iter().zip(&answers) {
        let path = |key, name| inside(&data, name).map_err(|fault| case.error(key, fault));
        let files = [path("inputFiles", input)?, path("outputFiles", answer)?];
        tests.extend(subtasks::add_test(problem, &stem_of(&files[0]), files, rules.clone()));
    }
    Ok(Subtask::weakest(format!("subtask {number}"), &points, tests))
}

/// The deepest folder that holds all of the task's inputs.
fn folder_of_tests(problem: &Problem) -> Option<PathBuf> {
    let mut folders = problem.tests.first()?.input.ancestors().skip(1);
    folders
        .find(|folder| problem.tests.iter().all(|test| test.input.starts_with(folder)))
        .map(Path::to_owned)
}
