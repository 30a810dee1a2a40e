//! A problem's own solutions, what is expected of each, and which is the reference.

use std::path::{Path, PathBuf};

use super::listing::children;
use crate::compare::Spacing;
use crate::config::{Settings, SettingsError};
use crate::files::paths::name_of;
use crate::problem::{Expectation, ExpectedScore, GroupVerdict, JurySolution, Problem, TestGlob};
use crate::program::{Languages, ProgramSource};
use crate::report::Verdict;
use crate::text::wording::few;

const SOLUTION_FOLDERS: [&str; 3] = ["solutions", "submissions", "sol"];

/// How a word in the name of a program starts that is not a solution.
pub const CHECKER_WORDS: [&str; 4] = ["check", "chk", "spj", "interactor"];
#[rustfmt::skip]
const TOOL_WORDS: [&str; 14] = [
    "gen", "valid", "verif", "grader", "stress", "tester", "testlib", "interact", "manager", "scorer", "server",
    "analyze", "eval", "template",
];

/// Adds the solutions that the layout has not, and settles the reference.
pub fn gather(
    problem: &mut Problem,
    own: &Settings,
    languages: &Languages,
) -> Result<(), SettingsError> {
    let folder = problem.own_folder.as_ref().unwrap_or(&problem.place.folder).clone();
    if problem.solutions.is_empty() {
        for top in SOLUTION_FOLDERS.map(|name| folder.join(name)) {
            problem.solutions.extend(filed(&top, languages, |verdict_folder| {
                expectation_of(problem, verdict_folder)
            }));
        }
        add_loose(problem, &folder, languages);
        // A script beside a real source is there to run or test it, unless it is filed.
        let is_script = |own: &JurySolution| own.source.name.ends_with(".sh");
        let is_named = |solution: &JurySolution| {
            let mut globs = own.solutions.keys().map(|key| TestGlob::new(key.get_ref()));
            globs.any(|glob| glob.matches(&solution.source.name))
        };
        if !problem.solutions.iter().all(is_script) {
            problem
                .solutions
                .retain(|it| !is_script(it) || it.source.name.contains('/') || is_named(it));
        }
    }
    apply_expectations(problem, own)?;
    problem.reference_is_stated = own.reference.is_some() || problem.reference.is_ok();
    problem.reference =
        match &own.reference {
            Some(text) => Ok(stated_reference(problem, text)
                .map_err(|message| own.error("reference", message))?),
            None => std::mem::replace(&mut problem.reference, Err(String::new()))
                .or_else(|_| implied_reference(problem)),
        };
    if let Ok(reference) = &problem.reference {
        let known = problem
            .solutions
            .iter()
            .position(|solution| solution.source.origin == reference.origin);
        let index = known.unwrap_or_else(|| {
            problem.solutions.insert(
                0,
                JurySolution { source: reference.clone(), expectation: Expectation::default() },
            );
            0
        });
        let must_pass = problem.reference_is_stated || problem.solutions.len() == 1;
        let expectation = &mut problem.solutions[index].expectation;
        if must_pass && expectation.is_empty() {
            *expectation = Expectation::accepted();
        }
    }
    Ok(())
}

/// The programs in `top` and in the folders right below it, accepted ones first.
pub fn filed(
    top: &Path,
    languages: &Languages,
    expected: impl Fn(&str) -> Expectation,
) -> Vec<JurySolution> {
    let solution = |path: &PathBuf, expectation| JurySolution {
        source: ProgramSource::at(path, top),
        expectation,
    };
    let mut found = Vec::new();
    for entry in children(top) {
        if entry.is_dir() {
            let programs = children(&entry).into_iter().filter(|path| may_be_program(path));
            found.extend(programs.map(|path| solution(&path, expected(&name_of(&entry)))));
        } else if languages.by_extension(&entry).is_some() && !has_word(&entry, &TOOL_WORDS) {
            found.push(solution(&entry, Expectation::default()));
        }
    }
    found.sort_by_key(|solution| !solution.expectation.is_accepted());
    found
}

/// Anything but notes, headers and what a compiler left. An unknown language is reported later.
pub fn may_be_program(path: &Path) -> bool {
    const OTHER: [&str; 19] = [
        "md", "txt", "pdf", "yaml", "json", "h", "hpp", "o", "class", "pyc", "exe", "bin", "out",
        "in", "ans", "desc", "disabled", "bak", "orig",
    ];
    path.is_dir()
        || path
            .extension()
            .is_some_and(|own| !OTHER.iter().any(|other| own.eq_ignore_ascii_case(other)))
}

pub fn expectation_of(problem: &Problem, verdict_folder: &str) -> Expectation {
    use Verdict::{
        MemoryLimit, OutputLimit, Partial, Presentation, RuntimeError, TimeLimit, WrongAnswer,
    };
    let judging = &problem.judging;
    let says_only_wrong = judging.uses_comparison()
        && !matches!(judging.comparison.spacing, Spacing::Exact | Spacing::PresentedBreaks);
    Expectation::verdict(match verdict_folder.to_lowercase().replace('-', "_").as_str() {
        "accepted" | "ac" | "correct" => &[Verdict::Accepted],
        "wrong_answer" | "wa" if says_only_wrong => &[WrongAnswer],
        "wrong_answer" | "wa" => &[WrongAnswer, Presentation, Partial],
        "presentation_error" => &[Presentation],
        "time_limit_exceeded" | "tle" => &[TimeLimit],
        "memory_limit_exceeded" | "mle" => &[MemoryLimit],
        "output_limit_exceeded" => &[OutputLimit],
        "run_time_error" | "runtime_error" | "re" => &[RuntimeError],
        "compile_error" => &[Verdict::CompileError],
        "rejected" => {
            &[WrongAnswer, Presentation, Partial, TimeLimit, MemoryLimit, OutputLimit, RuntimeError]
        }
        "partially_accepted" => {
            return Expectation { score: Some(ExpectedScore::Partial), ..Expectation::default() };
        }
        _ => &[],
    })
}

/// For a jury that filed its Python solutions by their times under PyPy.
pub fn prefer_pypy(source: &mut ProgramSource, languages: &Languages) {
    let is_plain_python = source
        .path()
        .filter(|path| path.extension().is_some_and(|ending| ending == "py"))
        .is_some_and(|path| {
            let source = crate::text::text_file::read_settings(path).unwrap_or_default();
            languages
                .of_file(path, source.as_bytes())
                .is_some_and(|language| language.name == "python")
                && !source.contains("numpy")
        });
    if is_plain_python
        && languages.named("pypy").is_ok_and(|pypy| which::which(&pypy.run()[0]).is_ok())
    {
        source.language = Some("pypy".to_owned());
    }
}

/// The programs that lie in the problem's own folder.
fn add_loose(problem: &mut Problem, folder: &Path, languages: &Languages) {
    let is_program = |path: &PathBuf| languages.by_extension(path).is_some() && path.is_file();
    let tools: Vec<PathBuf> = problem
        .judging
        .tools()
        .chain(problem.authoring.programs())
        .filter_map(ProgramSource::path)
        .chain(
            problem
                .build_env
                .grader
                .iter()
                .flat_map(|grader| grader.files.values().map(PathBuf::as_path)),
        )
        .map(crate::files::paths::normalize)
        .collect();
    for path in children(folder).into_iter().filter(is_program) {
        if !has_word(&path, &CHECKER_WORDS)
            && !has_word(&path, &TOOL_WORDS)
            && !tools.contains(&path)
            && !problem.files.contains(&path)
        {
            problem.solutions.push(JurySolution {
                source: ProgramSource::at(&path, folder),
                expectation: Expectation::default(),
            });
        }
    }
}

pub fn has_word(path: &Path, starts: &[&str]) -> bool {
    const ENDINGS: [&str; 9] = ["", "er", "or", "erator", "erate", "ate", "ator", "ier", "y"];
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_known = |word: &str| {
        starts
            .iter()
            .any(|start| word.strip_prefix(start).is_some_and(|rest| ENDINGS.contains(&rest)))
    };
    stem.split(|c: char| !c.is_ascii_alphabetic()).any(is_known)
}

fn apply_expectations(problem: &mut Problem, own: &Settings) -> Result<(), SettingsError> {
    for (key, expected) in &own.solutions {
        let glob = TestGlob::new(key.get_ref().trim_start_matches("solutions/"));
        if !problem.solutions.iter().any(|solution| glob.matches(&solution.source.name)) {
            let names = few(problem.solutions.iter().map(|solution| &solution.source.name));
            return Err(own.error_in(
                key,
                format!("`{}` matches no solution; the solutions are [{names}]", glob.text),
            ));
        }
        let known: Vec<&str> =
            problem.scoring.groups.iter().flat_map(|it| it.name.as_deref()).collect();
        let by_group = expected.groups.iter().map(|(name, verdict)| {
            let is_it = |own: &&&str| **own == name || own.strip_prefix("subtask ") == Some(name);
            let group = known.iter().find(is_it).ok_or_else(|| {
                own.error_in(
                    key,
                    format!("there is no group `{name}`; the groups are [{}]", few(&known)),
                )
            })?;
            Ok(GroupVerdict::new(group, &[*verdict]))
        });
        let by_group: Vec<GroupVerdict> = by_group.collect::<Result<_, SettingsError>>()?;
        for solution in
            problem.solutions.iter_mut().filter(|solution| glob.matches(&solution.source.name))
        {
            if let Some(verdict) = expected.verdict {
                solution.expectation = Expectation {
                    score: solution.expectation.score,
                    ..Expectation::verdict(&[verdict])
                };
            }
            if !by_group.is_empty() {
                solution.expectation.groups.clone_from(&by_group);
            }
            solution.expectation.score = expected
                .score
                .map(|score| ExpectedScore::Between(score, score))
                .or(solution.expectation.score);
        }
    }
    Ok(())
}

fn stated_reference(problem: &Problem, text: &str) -> Result<ProgramSource, String> {
    let path = crate::files::paths::normalize(&problem.place.folder.join(text));
    let filed = problem
        .solutions
        .iter()
        .find(|solution| solution.source.path() == Some(&path) || solution.source.name == text);
    filed.map_or_else(
        || ProgramSource::parse(Path::new(text), &problem.place.folder),
        |solution| Ok(solution.source.clone()),
    )
}

fn implied_reference(problem: &Problem) -> Result<ProgramSource, String> {
    if let Some(accepted) =
        problem.solutions.iter().find(|solution| solution.expectation.is_accepted())
    {
        return Ok(accepted.source.clone());
    }
    let unfiled = |solution: &&JurySolution| solution.expectation.is_empty();
    let candidates: Vec<&ProgramSource> =
        problem.solutions.iter().filter(unfiled).map(|solution| &solution.source).collect();
    match candidates[..] {
        [only] => Ok(only.clone()),
        [] => {
            Err("there is no solution; pass one with -s, or set `reference` in problem.toml"
                .to_owned())
        }
        _ => {
            let names = few(candidates.iter().map(|source| &source.name));
            Err(format!(
                "any of {names} may be the solution; choose with -s, or set `reference` in problem.toml"
            ))
        }
    }
}
