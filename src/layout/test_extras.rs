//! `NAME.args` and `NAME.files/` beside a plain test's input: the program's arguments, and the
//! files of its working folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::listing::{Listed, is_test_files};
use crate::config::CommandLine;
use crate::problem::{Problem, TestCase};
use crate::report::{Code, Finding};
use crate::text::text_file::read_settings;
use crate::text::wording::reason;

pub fn is_extra(path: &Path) -> bool {
    is_test_files(path) || path.extension().is_some_and(|ending| ending == "args")
}

/// Gives each test its extras among `files`. A test whose arguments cannot be read is left out.
pub fn attach(problem: &mut Problem, files: &[Listed]) {
    let extras: BTreeSet<&Path> =
        files.iter().map(|file| file.path.as_path()).filter(|path| is_extra(path)).collect();
    if extras.is_empty() {
        return;
    }
    let mut unused = extras.clone();
    for mut test in std::mem::take(&mut problem.tests) {
        let mut find = |ending: &str| {
            let path = places(&test, ending).into_iter().find(|path| extras.contains(&**path))?;
            unused.remove(path.as_path());
            Some(path)
        };
        let (arguments, folder) = (find("args"), find("files"));
        if let Some(path) = arguments {
            match read_arguments(&path) {
                Ok(words) => Arc::make_mut(&mut test.rules).program_arguments = words,
                Err(fault) => {
                    problem.note(&path, Finding::error(Code::UnreadableFile, fault));
                    continue;
                }
            }
        }
        if let Some(folder) = folder {
            if !folder.is_dir() {
                let finding = Finding::error(Code::UnreadableFile, "is not a folder");
                problem
                    .note(&folder, finding.hint("put the test's files in a folder of this name"));
                continue;
            }
            Arc::make_mut(&mut test.input_rules).files = Some(folder.clone());
            Arc::make_mut(&mut test.rules).files = Some(folder);
        }
        problem.tests.push(test);
    }
    for path in unused {
        let finding = Finding::warning(Code::UnusedSetting, "belongs to no test");
        let hint = "name it like the test's input, which may be an empty file";
        problem.note(path, finding.hint(hint));
    }
}

/// For `input1.txt`, that is `1.args` or `input1.args`.
fn places(test: &TestCase, ending: &str) -> [PathBuf; 2] {
    let name = test.name.rsplit('/').next().unwrap_or_default();
    [test.input.with_file_name(format!("{name}.{ending}")), test.input.with_extension(ending)]
}

fn read_arguments(path: &Path) -> Result<Vec<String>, String> {
    let text =
        read_settings(path).map_err(|error| format!("cannot be read: {}", reason(&error)))?;
    let line: CommandLine = text.replace('\r', "\n").trim().parse()?;
    if line.0.iter().any(|word| word.contains('\0')) {
        return Err("holds a zero byte, which an argument cannot".to_owned());
    }
    Ok(line.0)
}
