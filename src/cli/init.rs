//! `init`: a small working set in an empty folder, the start of a problem in a set, or a commented
//! `problem.toml` beside tests. It overwrites nothing.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::arguments::General;
use super::invocation::load_config;
use super::{Error, output, spec};
use crate::config::{Config, Settings, Trust};
use crate::files::atomic_file;
use crate::files::temp_area::TempArea;
use crate::layout::{self, LoadError, SETTINGS_FILE};
use crate::problem::Problem;
use crate::program::Languages;
use crate::spec::Ranges;
use crate::testset::inferred;
use crate::text::wording::{count, few, reason};

macro_rules! shipped {
    ($($path:literal,)*) => { [$(($path, include_str!(concat!("../../", $path))),)*] };
}

const EXAMPLE: &[(&str, &str)] = &shipped![
    "config.toml",
    "problems/poj3083/input.spec",
    "problems/poj3083/problem.toml",
    "problems/poj3083/solutions/accepted/walls.cpp",
    "problems/poj3083/solutions/accepted/walls.py",
    "problems/poj3083/solutions/run_time_error/height_first.py",
    "problems/poj3083/solutions/wrong_answer/better_hand.cpp",
    "problems/poj3083/solutions/wrong_answer/depth_first.py",
    "problems/poj3083/statement.md",
    "problems/poj3083/tests/generated.toml",
    "problems/poj3083/tests/many/01.in",
    "problems/poj3083/tests/many/01.out",
    "problems/poj3083/tests/maze/01.in",
    "problems/poj3083/tests/maze/01.out",
    "problems/poj3083/tests/sample/1.in",
    "problems/poj3083/tests/sample/1.out",
    "problems/poj3083/tests/secret/3x3.in",
    "problems/poj3083/tests/secret/3x3.out",
    "problems/poj3083/tests/secret/dead-ends.in",
    "problems/poj3083/tests/secret/dead-ends.out",
    "problems/poj3083/tests/secret/islands.in",
    "problems/poj3083/tests/secret/islands.out",
    "problems/poj3083/tests/secret/open-40x40.in",
    "problems/poj3083/tests/secret/open-40x40.out",
    "problems/poj3083/tests/secret/spiral-40x40.in",
    "problems/poj3083/tests/secret/spiral-40x40.out",
    "problems/poj3083/tests/secret/start-bottom.in",
    "problems/poj3083/tests/secret/start-bottom.out",
    "problems/poj3083/tests/secret/start-left.in",
    "problems/poj3083/tests/secret/start-left.out",
    "problems/poj3083/tests/secret/start-right.in",
    "problems/poj3083/tests/secret/start-right.out",
    "problems/poj3083/tests/secret/start-top.in",
    "problems/poj3083/tests/secret/start-top.out",
    "problems/poj3083/tests/secret/thin.in",
    "problems/poj3083/tests/secret/thin.out",
    "problems/poj3083/tests/small/01.in",
    "problems/poj3083/tests/small/01.out",
    "problems/poj3083/tests/small/02.in",
    "problems/poj3083/tests/small/02.out",
];

const NEW_PROBLEM: [(&str, &str); 2] = [
    (
        SETTINGS_FILE,
        "# Every key is optional; remove a `#` to use one.\n# time_limit = \"1s\"\n# memory_limit = \"256MB\"\n# tolerance = 1e-6\n",
    ),
    (
        "input.spec",
        "# One line here for each line of the input, with its bounds.\nn: 1..10^5\na[n]: -10^9..10^9\n",
    ),
];

pub fn init(general: &General, path: &Path) -> Result<ExitCode, Error> {
    if path.exists() && !path.is_dir() {
        return Err(Error::Usage(format!(
            "{} is not a folder; init writes into one",
            path.display()
        )));
    }
    let config = load_config(general, &[path.to_owned()], &[])?;
    let (languages, flags) = (Languages::new(&config)?, Settings::default());
    let options = layout::LoadOptions::new(&config, &flags, &languages);
    let (mut lines, next) = match layout::load(&[path.to_owned()], &options, &TempArea::new()) {
        Err(LoadError::NoTests(..) | LoadError::Open(..)) if is_in_a_set(path) => (
            write_new_problem(path)?,
            "describe the input in input.spec, and put a solution in solutions/accepted/; then `gradebench generate` makes tests",
        ),
        Err(LoadError::NoTests(..)) => (
            write_example(path)?,
            "`gradebench run` solves it, `gradebench verify` audits it, and `gradebench init problems/NAME` starts another",
        ),
        Err(LoadError::Open(_, error)) if error.kind() == io::ErrorKind::NotFound => (
            write_example(path)?,
            "in that folder, `gradebench run` solves it, and `gradebench init problems/NAME` starts another",
        ),
        loaded => {
            let loaded = loaded?;
            let broken = loaded.findings.iter().filter_map(|finding| {
                Some(format!("kept {}: {}", finding.path.as_ref()?, finding.sentence()))
            });
            let lines: Vec<String> = loaded
                .problems
                .iter()
                .map(|problem| describe(problem, &loaded.problems))
                .collect::<Result<_, _>>()?;
            (
                broken.chain(lines).chain(offer_spec(&loaded.problems)).collect(),
                "`gradebench verify` audits the tests",
            )
        }
    };
    lines.push(next.to_owned());
    let style = output::style(general, &io::stdout());
    output::print(&lines.iter().map(|line| style.plain(line)).collect::<Vec<_>>())
        .map(|()| ExitCode::SUCCESS)
}

/// Whether `folder` would stand among the problems of a set.
fn is_in_a_set(folder: &Path) -> bool {
    let folder = crate::files::paths::normalize(folder);
    let Some(above) = folder.parent() else { return false };
    let stated = Config::nearest_file(above)
        .and_then(|file| Config::load(&file, Trust::OnRecord).ok()?.problems_dir);
    stated.map_or(above.ends_with("problems"), |problems| {
        crate::files::paths::normalize(&problems) == above
    })
}

fn write_new_problem(folder: &Path) -> Result<Vec<String>, Error> {
    for (name, text) in NEW_PROBLEM {
        create(&folder.join(name), text)?;
    }
    for verdict in ["accepted", "wrong_answer", "time_limit_exceeded"] {
        std::fs::create_dir_all(folder.join("solutions").join(verdict))?;
    }
    Ok(vec![format!("wrote problem.toml, input.spec and solutions/ in {}", folder.display())])
}

fn write_example(folder: &Path) -> Result<Vec<String>, Error> {
    let shown = |name: &str| {
        crate::files::paths::shorten(&crate::files::paths::normalize(&folder.join(name)))
    };
    let (mut lines, mut written) = (Vec::new(), 0);
    for (name, text) in EXAMPLE {
        if create(&folder.join(name), text)? {
            written += 1;
        } else {
            lines.push(format!("kept {}, which was there already", shown(name).display()));
        }
    }
    lines.push(format!(
        "wrote {}: a config.toml, and the problem {}",
        count(written, "file"),
        shown("problems/poj3083").display()
    ));
    Ok(lines)
}

fn describe(problem: &Problem, all: &[Problem]) -> Result<String, Error> {
    let path = problem.place.folder.join(SETTINGS_FILE);
    let shown = problem.shown(&path);
    Ok(if spec::would_move_tests(problem, all) {
        format!(
            "skipped {}: first move its tests, and no other problem's, into its tests/",
            shown.display()
        )
    } else if !["plain", "gradebench"].contains(&problem.layout) {
        format!("skipped {}: the package has its own settings", shown.display())
    } else if create(&path, &settings_for(problem))? {
        let groups = layout::likely_pattern(problem).map(|(_, groups)| {
            let count = groups.len();
            format!("; their names suggest {count} subtasks, which its `group_pattern` turns on")
        });
        let tests = count(problem.tests.len(), "test");
        format!("wrote {} for {tests}{}", shown.display(), groups.unwrap_or_default())
    } else {
        format!("kept {}, which was there already", shown.display())
    })
}

/// The spec that the tests of a lone problem suggest, or how to get those of several.
fn offer_spec(problems: &[Problem]) -> Vec<String> {
    let lacking: Vec<_> =
        problems.iter().filter(|problem| problem.authoring.spec.is_none()).collect();
    match lacking[..] {
        [] => Vec::new(),
        [problem] => inferred::infer(problem, Ranges::Rounded).map_or(Vec::new(), |found| {
            let head =
                "the inputs fit this spec, which `gradebench infer --write` saves as input.spec:";
            let lines = found.inferred.text.lines().map(|line| format!("  {line}"));
            [head.to_owned()].into_iter().chain(lines).collect()
        }),
        _ => vec!["`gradebench infer` suggests an input.spec for each problem".to_owned()],
    }
}

fn settings_for(problem: &Problem) -> String {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let reference = problem.reference.as_ref().ok().and_then(|source| source.path());
    let reference = reference
        .map_or_else(|| PathBuf::from("solution.cpp"), |path| problem.relative(path).to_owned());
    let mut folders: Vec<&str> = problem
        .tests
        .iter()
        .filter(|test| !test.is_sample)
        .filter_map(|test| Some(test.name.split_once('/')?.0))
        .collect();
    folders.dedup();
    let (pattern, captured) = layout::likely_pattern(problem).unzip();
    folders.extend(captured.iter().flatten().map(String::as_str));
    let pattern = pattern.map(|pattern| format!("\n# group_pattern = '{pattern}'\n"));
    let pattern = pattern.unwrap_or_default();
    let groups: String = folders
        .iter()
        .filter(|_| folders.len() > 1)
        .map(|name| {
            // Group 0 holds the samples, wherever groups are numbered.
            let scored = folders.iter().filter(|name| **name != "0").count();
            let points = if *name == "0" { 0 } else { 100 / scored };
            format!("\n# [[group]]\n# name = {}\n# points = {points}\n", quoted(name))
        })
        .collect();
    format!(
        "# {}: {}.\n# Every key is optional; remove a `#` to use one.\n\nname = {}\n# time_limit = \"{}\"\n# memory_limit = \"{}\"\n\
         # reference = {}\n\n# compare = \"tokens\"      # or \"lines\", or \"exact\"\n# tolerance = 1e-6\n# checker = \"checker.cpp\"\n\
         # input_file = \"in.txt\"\n# output_file = \"out.txt\"\n{pattern}{groups}\n\
         # With an input.spec beside this file, `gradebench generate` makes random tests:\n# [[generate]]\n# name = \"random\"\n# count = 10\n",
        count(problem.tests.len(), "test"),
        few(problem.tests.iter().map(|test| crate::text::wording::visible(test.name.as_bytes()))),
        quoted(&problem.name),
        crate::units::limits::show_duration(problem.limits.time),
        problem.limits.memory,
        quoted(&reference.display().to_string()),
    )
}

/// False if something has that name already.
fn create(path: &Path, text: &str) -> Result<bool, Error> {
    let write = || {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        atomic_file::create(path, |file| file.write_all(text.as_bytes()))
    };
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    write().map(|()| true).map_err(|error| {
        Error::Usage(format!("cannot write {}: {}", path.display(), reason(&error)))
    })
}
