//! Where a submission breaks a problem's `languages` or `forbid`. A person decides what that costs.

use std::path::{Path, PathBuf};

use crate::problem::Problem;
use crate::program::Languages;
use crate::report::Breach;
use crate::submissions::SubmissionFiles;
use crate::syntax::Syntax;
use crate::text::wording::{count, few};

/// `main` is the path of the main file, as the user would type it.
pub fn breaches(
    problem: &Problem,
    handed: &SubmissionFiles,
    main: &Path,
    languages: &Languages,
) -> Vec<Breach> {
    let Some((main_name, _)) = handed.files.first() else { return Vec::new() };
    let mut breaches = Vec::new();
    let allows = |name: &String| {
        *name == handed.language || languages.named(name).is_ok_and(|own| own.owns(main_name))
    };
    if !problem.languages.is_empty() && !problem.languages.iter().any(allows) {
        let (used, allowed) = (&handed.language, few(&problem.languages));
        let message = format!("uses {used}, and {} allows only {allowed}", problem.name);
        breaches.push(Breach { path: main.display().to_string(), line: None, message });
    }
    if problem.forbid.is_empty() {
        return breaches;
    }
    for (name, text) in &handed.files {
        let source = Syntax::of(Some(&handed.language), name).read(text);
        for phrase in &problem.forbid {
            let mut places = source.find(phrase);
            let Some(first) = places.next() else { continue };
            let mut message = format!("uses `{phrase}`, which {} forbids", problem.name);
            if let others @ 1.. = places.count() {
                message += &format!(", here and in {}", count(others, "other place"));
            }
            breaches.push(Breach {
                path: path_of(name, main_name, main).display().to_string(),
                line: Some(source.tokens[first].line.into()),
                message,
            });
        }
    }
    breaches
}

/// Where a program's file `name` is, if its file `main_name` is at `main`.
fn path_of(name: &Path, main_name: &Path, main: &Path) -> PathBuf {
    match main.ancestors().nth(main_name.iter().count()) {
        Some(base) if name != main_name => base.join(name),
        _ => main.to_owned(),
    }
}
