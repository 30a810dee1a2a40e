//! Library Checker problems: `info.toml` lists generators, and no test is stored but the examples.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::package::{self, existing, inside};
use super::recipe::TOOL_TIME;
use super::subtasks::{self, stem_of};
use super::table::{Table, scalar};
use crate::compare::Spacing;
use crate::config::{Protocol, SettingsError};
use crate::layout::{Layout, Reading};
use crate::problem::{
    Expectation, ExpectedHashes, GeneratorCall, GeneratorPlan, JurySolution, Problem, Rule,
    TestCase, Validator,
};
use crate::program::{Grader, Linking, ProgramSource};
use crate::report::Verdict;
use crate::units::limits::{ByteSize, parse_duration};

pub(in crate::layout) const LAYOUT: Layout = Layout::new("Library Checker", marks, read);

const FILE: &str = "info.toml";
const KNOWN_KEYS: &[&str] =
    &["title", "timelimit", "forum", "tests", "solutions", "params", "checker", "verifier"];

/// The format states none; this is what the site gives.
const USUAL_MEMORY: ByteSize = ByteSize::mib(1024);

/// The original's word for each kind of failure, the key that allows it, and our verdicts.
const FAILURES: [(&str, &str, &[Verdict]); 3] = [
    ("WA", "allow_wa", &[Verdict::WrongAnswer, Verdict::Presentation]),
    ("RE", "allow_re", &[Verdict::RuntimeError, Verdict::MemoryLimit]),
    ("TLE", "allow_tle", &[Verdict::TimeLimit]),
];

fn marks(folder: &Path) -> bool {
    let file = folder.join(FILE);
    file.is_file()
        && (package::holds_text(&file, &["[[tests]]"])
            && package::holds_text(&file, &["timelimit"])
            || folder.join("sol/correct.cpp").is_file())
}

fn read(problem: &mut Problem, reading: &Reading<'_>) -> Result<(), SettingsError> {
    let info = Table::read_toml(&problem.place.folder.join(FILE))?;
    problem.title = info.text("title")?;
    package::usual_limits(problem, reading, None, USUAL_MEMORY);
    package::state_limits(problem, info.parsed("timelimit", parse_duration)?, None);
    package::report_unknown_keys(problem, &info, KNOWN_KEYS);

    read_surroundings(problem, &info)?;
    read_tools(problem, &info)?;
    read_solutions(problem, &info)?;
    info.tables("tests")?.iter().try_for_each(|family| read_tests(problem, family))?;
    subtasks::pass_or_fail(problem);
    problem.generated.expected_hashes = expected_hashes(&problem.place.folder.join("hash.json"))?;
    problem.generated.drops_crlf = true;
    problem.authoring.test_list = Some(info.path);

    let generators = problem.generated.inputs.iter().map(|call| &call.generator);
    let for_stress = generators.min_by_key(|source| {
        (!source.name.contains("small"), !source.name.contains("random"), source.name.len())
    });
    problem.authoring.seeded = for_stress.cloned().map(GeneratorPlan::seeded);
    Ok(())
}

fn read_surroundings(problem: &mut Problem, info: &Table) -> Result<(), SettingsError> {
    let (folder, around) = (&problem.place.folder, &mut problem.build_env);
    let mut in_repository = folder.ancestors().take(3).map(|above| above.join("common"));
    around.include_dirs.extend(in_repository.find(|common| common.is_dir()));

    let params = info.table("params")?;
    let define = |(name, value): (&String, &Value)| match value {
        Value::Number(number) if number.is_f64() => Ok(format!("#define {name} {number}\n")),
        Value::Number(number) => Ok(format!("#define {name} (long long){number}\n")),
        Value::String(text) => Ok(format!("#define {name} \"{text}\"\n")),
        _ => Err(params.error(name, format!("`{name}` must be a number or a string"))),
    };
    let header = params.entries.iter().map(define).collect::<Result<_, _>>()?;
    around.unwritten.insert(folder.join("params.h"), header);

    let files = crate::layout::listing::children(&folder.join("grader"));
    around.grader = (!files.is_empty()).then(|| Grader::new(files, "solution", Linking::Offered));
    Ok(())
}

fn read_tools(problem: &mut Problem, info: &Table) -> Result<(), SettingsError> {
    let folder = problem.place.folder.clone();
    let tool = |key: &str, find: fn(&Path, &str) -> Result<PathBuf, String>| {
        let name = info.text(key)?.unwrap_or_else(|| format!("{key}.cpp"));
        find(&folder, &name).map_err(|fault| info.error(key, format!("the {key} {fault}")))
    };
    package::compare_by(problem, Spacing::Tokens);
    package::check_with(problem, &tool("checker", existing)?, Protocol::Testlib);
    problem.judging.checker_limits.time = TOOL_TIME;
    let source = ProgramSource::at(&tool("verifier", inside)?, &folder);
    problem.authoring.validators.push(Validator { source, protocol: Some(Protocol::Testlib) });
    Ok(())
}

fn read_solutions(problem: &mut Problem, info: &Table) -> Result<(), SettingsError> {
    let folder = problem.place.folder.join("sol");
    let correct = existing(&folder, "correct.cpp")
        .map_err(|fault| SettingsError::new(&folder, None, fault))?;
    let correct = ProgramSource::at(&correct, &folder);
    problem.reference = Ok(correct.clone());
    problem
        .solutions
        .push(JurySolution { source: correct.clone(), expectation: Expectation::accepted() });
    for listed in info.tables("solutions")? {
        let source =
            ProgramSource::at(&listed.needed("name", |name| inside(&folder, name))?, &folder);
        if source != correct {
            problem.solutions.push(JurySolution { source, expectation: expected(&listed)? });
        }
    }
    Ok(())
}

fn expected(solution: &Table) -> Result<Expectation, SettingsError> {
    let required = solution
        .parsed("expect", |word| match FAILURES.iter().find(|(known, ..)| *known == word) {
            Some((.., verdicts)) => Ok(verdicts.to_vec()),
            None if word == "AC" => Ok(Vec::new()),
            None => Err(format!("`{word}` is not WA, RE or TLE")),
        })?
        .unwrap_or_default();
    let mut permitted = [&[Verdict::Accepted], &required[..]].concat();
    for (_, key, verdicts) in FAILURES {
        if solution.flag(key)? && required != verdicts {
            permitted.extend(verdicts);
        }
    }
    if permitted.len() == 1 {
        return Ok(Expectation::accepted());
    }
    Ok(Expectation {
        rules: vec![Rule { permitted, required, ..Rule::default() }],
        ..Expectation::default()
    })
}

/// One `[[tests]]` table: stored inputs, or a generator whose one argument is the seed.
fn read_tests(problem: &mut Problem, family: &Table) -> Result<(), SettingsError> {
    let folder = problem.place.folder.clone();
    let source = family.needed("name", |name| {
        if name.ends_with(".in") {
            package::inside(&folder.join("gen"), name)
        } else {
            existing(&folder.join("gen"), name)
        }
    })?;
    let is_stored = source.extension().is_some_and(|ending| ending == "in");
    for seed in 0..family.needed("number", subtasks::test_count)? {
        let (name, index) = (format!("{}_{seed:02}", stem_of(&source)), problem.tests.len());
        let input = if is_stored {
            source.with_file_name(format!("{name}.in"))
        } else {
            folder.join(format!("in/{name}.in"))
        };
        if is_stored && !input.is_file() {
            subtasks::note_lost_input(problem, &input);
            continue;
        } else if seed == 0 && problem.tests.iter().any(|test| test.name == name) {
            return Err(family.error(
                "name",
                format!("two tests would be named {name}; rename one of their sources"),
            ));
        } else if !is_stored {
            let (generator, arguments) =
                (ProgramSource::at(&source, &folder), vec![seed.to_string()]);
            problem.generated.inputs.push(GeneratorCall::new(generator, arguments, index));
        }
        problem.generated.answers.push(index);
        let answer = folder.join(format!("out/{name}.out"));
        let test = TestCase::new(name, input, answer, true, Default::default());
        problem.tests.push(TestCase { is_sample: test.name.starts_with("example_"), ..test });
    }
    Ok(())
}

fn expected_hashes(file: &Path) -> Result<Option<ExpectedHashes>, SettingsError> {
    if !file.exists() {
        return Ok(None);
    }
    let hashes = Table::read_json(file)?.entries.into_iter();
    let sha256 = hashes.filter_map(|(name, hash)| Some((name, scalar(&hash)?))).collect();
    Ok(Some(ExpectedHashes { file: file.to_owned(), sha256 }))
}
