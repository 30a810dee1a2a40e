//! Which of a problem's files students may have.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::files::paths::{name_of, real};
use crate::problem::{Problem, TestCase};
use crate::program::ProgramSource;

/// How LaTeX, Kattis's class, Markdown and HTML name a picture, outside a LaTeX comment.
static PICTURE: LazyLock<Regex> = LazyLock::new(|| {
    let latex = r"\\(?:includegraphics\*?(?:\[[^\]]*\])?|illustration\{[^}]*\})\s*\{([^}]+)\}";
    let markup = r#"!\[[^\]]*\]\(([^)\s]+)|<img[^>]*\bsrc=["']([^"']+)"#;
    Regex::new(&format!(r"(?m-u)^\s*%.*|{latex}|{markup}")).expect("the pattern is valid")
});

/// A test as students get it.
pub struct PublicTest {
    pub test: TestCase,
    /// The sample dialogue of an interactive problem.
    pub interaction: Option<PathBuf>,
}

/// Whether students may read the test's own input and answer. An interactor's input holds what a
/// program must find out, so it is public only if the problem's `public` names it.
pub fn may_read_files(problem: &Problem, test: &TestCase) -> bool {
    test.is_public || (test.is_sample && problem.judging.task.program_reads_input())
}

/// The tests that students may have. A `.download` file stands in for the one that it is named after.
pub fn tests(problem: &Problem) -> Vec<PublicTest> {
    let public = |test: &TestCase| {
        let beside = |path: &Path, ending: &str| {
            let stored = problem.place.folder.join(problem.relative(path));
            Some(stored.with_extension(ending)).filter(|path| path.is_file())
        };
        let (input, answer) =
            (beside(&test.input, "in.download"), beside(&test.answer, "ans.download"));
        let own = may_read_files(problem, test).then_some(test);
        let answer = answer.or(own.filter(|own| own.has_answer).map(|own| own.answer.clone()));
        Some(PublicTest {
            interaction: beside(&test.input, "interaction"),
            test: TestCase {
                input: input.or(own.map(|own| own.input.clone()))?,
                has_answer: answer.is_some(),
                answer: answer.unwrap_or_default(),
                ..test.clone()
            },
        })
    };
    problem.tests.iter().filter(|test| test.is_shown()).filter_map(public).collect()
}

/// Returns a hidden test or a program of the jury's that is `path`, or lies below it.
pub fn secret_among(problem: &Problem, path: &Path) -> Option<PathBuf> {
    let hidden = problem.tests.iter().filter(|test| !may_read_files(problem, test));
    let programs = problem.judging.tools().chain(problem.authoring.programs());
    let mut secrets = (hidden.flat_map(|test| [test.input.as_path(), &test.answer]))
        .chain(problem.solution_paths())
        .chain(programs.filter_map(ProgramSource::path))
        .map(|secret| problem.place.folder.join(problem.relative(secret)));
    let top = real(path);
    secrets.find(|secret| real(secret).starts_with(&top))
}

/// Returns the language and the extension, if `file` is named as a statement is. A language is two
/// letters, as in `problem.en.tex` or `problem.pt-BR.md`, so `problem_sol.md` is no statement.
pub fn statement_language(file: &str) -> Option<(&str, &str)> {
    let (language, extension) = match file.split(['.', '_']).collect::<Vec<_>>()[..] {
        ["statement" | "problem" | "task", extension] => ("en", extension),
        ["statement" | "problem", language, extension] => (language, extension),
        _ => return None,
    };
    let is_code =
        |part: &str| part.len() == 2 && part.bytes().all(|byte| byte.is_ascii_alphabetic());
    (language.split('-').all(is_code) && ["md", "tex", "pdf"].contains(&extension))
        .then_some((language, extension))
}

/// Those of `files` that the statement's `text` shows as pictures.
pub fn pictures(text: &[u8], files: Vec<PathBuf>) -> Vec<PathBuf> {
    let shown: Vec<&[u8]> = (PICTURE.captures_iter(text))
        .filter_map(|found| found.iter().skip(1).flatten().next())
        .map(|name| name.as_bytes().strip_prefix(b"./").unwrap_or(name.as_bytes()))
        .collect();
    let is_shown = |path: &PathBuf| {
        let is_picture = path.extension().is_some_and(|own| {
            ["png", "jpg", "jpeg", "svg", "pdf"]
                .iter()
                .any(|ending| own.eq_ignore_ascii_case(ending))
        });
        let names = [name_of(path), name_of(&path.with_extension(""))];
        is_picture && names.iter().any(|name| shown.contains(&name.as_bytes()))
    };
    files.into_iter().filter(is_shown).collect()
}
