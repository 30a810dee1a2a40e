//! Polygon packages, full and standard: `problem.xml` names every file.

mod testset;
mod xml;

use std::path::{Path, PathBuf};

use self::xml::Element;
use super::package::{self, existing, inside, unsupported};
use crate::compare::{Spacing, StandardChecker};
use crate::config::{Preset, Protocol, SettingsError, Standard, read_text};
use crate::layout::{Layout, Reading, solutions};
use crate::problem::{Check, Expectation, JurySolution, Problem, Validator};
use crate::program::{Grader, Languages, Linking, ProgramSource};
use crate::report::Verdict;

pub(in crate::layout) const LAYOUT: Layout =
    Layout::new("Polygon", marks, read).judged_by(Preset::Codeforces);

const FILE: &str = "problem.xml";

fn marks(folder: &Path) -> bool {
    let file = folder.join(FILE);
    // One that is emptied or unreadable must be reported, not passed over.
    file.is_file()
        && (package::holds_text(&file, &["<judging", "short-name="])
            || !package::holds_text(&file, &["<"]))
}

fn read(problem: &mut Problem, reading: &Reading<'_>) -> Result<(), SettingsError> {
    let path = problem.place.folder.join(FILE);
    let text = read_text(&path)?;
    let document = xml::parse(&path, &text)?;
    let root = Element::root(&document, &path);

    let names = root.all("names/name");
    let english = names.iter().find(|name| name.attribute("language") == Some("english"));
    problem.title =
        english.or(names.first()).and_then(|name| name.attribute("value")).map(str::to_owned);
    problem.aliases.extend(root.attribute("short-name").map(str::to_owned));
    problem.authoring.test_list = Some(path.clone());
    problem.generated.drops_crlf = true;

    read_judging(problem, root)?;
    read_resources(problem, root)?;
    read_solutions(problem, root, reading.options.languages)?;
    testset::read(problem, root)
}

fn read_judging(problem: &mut Problem, root: Element<'_>) -> Result<(), SettingsError> {
    let (folder, judging) = (problem.place.folder.clone(), root.needed("judging")?);
    package::compare_by(problem, Spacing::Tokens);
    let file = |attribute, stream| {
        let name = judging.parsed(attribute, str::parse::<crate::config::FileName>);
        name.map(|name| name.filter(|name| name.0 != stream))
    };
    (problem.judging.input_file, problem.judging.output_file) =
        (file("input-file", "stdin")?, file("output-file", "stdout")?);
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        let message = "a `run-count` above 1 is not supported, so the problem was not judged";
        unsupported(problem, judging.error(message), true);
    }

    if let Some(checker) = root.first("assets/checker") {
        let name = checker.attribute("name").filter(|name| name.starts_with("std::"));
        problem.judging.protocol = Some(Protocol::Testlib);
        problem.judging.check = match name.and_then(StandardChecker::named) {
            Some(standard) => Check::Standard(standard),
            None => Check::Programs(vec![needed_program(&folder, checker)?]),
        };
        if checker.attribute("type").is_some_and(|kind| kind != "testlib") {
            let message =
                "only a checker of type `testlib` is supported, so the problem was not judged";
            unsupported(problem, checker.error(message), true);
        }
    }
    if let Some(interactor) = root.first("assets/interactor") {
        problem.judging.task.set_interactor(Some(needed_program(&folder, interactor)?));
        problem.judging.protocol = Some(Protocol::Testlib);
    }
    for validator in
        [root.all("assets/validators/validator"), root.all("assets/validator")].concat()
    {
        let source = program(&folder, validator)?;
        problem.authoring.validators.push(Validator { source, protocol: Some(Protocol::Testlib) });
    }
    Ok(())
}

/// Those that are marked for solutions are a grader and its headers.
fn read_resources(problem: &mut Problem, root: Element<'_>) -> Result<(), SettingsError> {
    let names = |file: Element<'_>, path, name| {
        file.all(path).iter().any(|item| item.attribute("name") == Some(name))
    };
    let (mut files, mut others) = (Vec::new(), Vec::new());
    for file in root.all("files/resources/file") {
        if !names(file, "assets/asset", "solution") {
            continue;
        }
        let path = path_of(&problem.place.folder, file)?;
        let is_supported = path
            .extension()
            .is_some_and(|own| ["c", "cpp", "h", "hpp", "java"].iter().any(|known| own == *known));
        if names(file, "stages/stage", "run") {
            let message = "a resource that solutions read as they run is not supported, so the problem was not judged";
            unsupported(problem, file.error(message), true);
        } else if is_supported {
            files.push(path);
        } else {
            others.push(file);
        }
    }
    // With no grader at all, a solution that needs one would be run bare.
    let has_none = files.iter().all(|file| package::is_header(file));
    for file in others {
        let outcome = if has_none { "the problem was not judged" } else { "this one is not" };
        let message =
            format!("only C, C++ and Java resources are compiled with solutions, so {outcome}");
        unsupported(problem, file.error(message), has_none);
    }
    let linking = if has_none { Linking::Headers } else { Linking::Required };
    problem.build_env.grader = (!files.is_empty()).then(|| Grader::new(files, "solution", linking));
    Ok(())
}

fn read_solutions(
    problem: &mut Problem,
    root: Element<'_>,
    languages: &Languages,
) -> Result<(), SettingsError> {
    let folder = problem.place.folder.clone();
    for solution in root.all("assets/solutions/solution") {
        let tag = solution.attribute("tag").unwrap_or_default();
        // `failed` is meant to break the checker, which is no verdict.
        if ["do-not-run", "failed"].contains(&tag) {
            continue;
        }
        let mut source = program(&folder, solution)?;
        source.name = source.name.trim_start_matches("solutions/").to_owned();
        source.stands_alone = true;
        if type_of(solution).contains("pypy") && source.language.is_none() {
            solutions::prefer_pypy(&mut source, languages);
        }
        let expectation = expectation_of(problem, tag).unwrap_or_else(|| {
            unsupported(
                problem,
                solution.error(format!("the tag `{tag}` is not known, so any verdict is taken")),
                false,
            );
            Expectation::anything()
        });
        if tag == "main" {
            problem.reference = Ok(source.clone());
        }
        let place = if tag == "main" { 0 } else { problem.solutions.len() };
        problem.solutions.insert(place, JurySolution { source, expectation });
    }
    Ok(())
}

fn expectation_of(problem: &Problem, tag: &str) -> Option<Expectation> {
    let verdicts = |word: &str| solutions::expectation_of(problem, word).verdicts;
    let verdicts: Vec<Verdict> =
        tag.replace("main", "accepted").split("-or-").flat_map(verdicts).collect();
    (!verdicts.is_empty()).then(|| Expectation::verdict(&verdicts))
}

/// A program without which nothing can be judged.
fn needed_program(folder: &Path, holder: Element<'_>) -> Result<ProgramSource, SettingsError> {
    path_of(folder, holder.needed("source")?)?;
    program(folder, holder)
}

/// The program whose `<source>` is in `holder`. If its file is missing, only what runs it fails.
fn program(folder: &Path, holder: Element<'_>) -> Result<ProgramSource, SettingsError> {
    let source = holder.needed("source")?;
    let path = inside(folder, source.attribute("path").unwrap_or_default())
        .map_err(|fault| source.error(fault))?;
    let is_python2 = ["python.2", "python.pypy2"].contains(&type_of(holder));
    Ok(ProgramSource {
        standard: standard_of(type_of(holder)),
        language: is_python2.then(|| "python2".to_owned()),
        ..ProgramSource::at(&path, folder)
    })
}

/// The standard in a type such as `cpp.g++17` or `cpp.gcc14-64-msys2-g++23`.
fn standard_of(kind: &str) -> Option<Standard> {
    match kind.rsplit_once("g++") {
        Some((_, year)) => format!("c++{year}").parse().ok(),
        None if kind == "pas.dpr" => "delphi".parse().ok(),
        None => None,
    }
}

fn type_of(holder: Element<'_>) -> &str {
    holder.first("source").and_then(|source| source.attribute("type")).unwrap_or_default()
}

fn path_of(folder: &Path, file: Element<'_>) -> Result<PathBuf, SettingsError> {
    existing(folder, file.attribute("path").unwrap_or_default()).map_err(|fault| file.error(fault))
}
