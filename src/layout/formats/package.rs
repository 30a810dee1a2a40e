//! What the readers of other judges' packages share: paths that stay inside the package,
//! limits in each judge's units, and saying what is not supported.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::plain::has_own_marker;
use super::table::Table;
use crate::compare::{Comparison, Spacing};
use crate::config::{ManagerIo, Protocol, SettingsError, read_text};
use crate::layout::Reading;
use crate::layout::listing::children;
use crate::layout::task::output_name;
use crate::problem::{Check, Communication, Problem, TaskKind};
use crate::program::{Languages, ProgramSource};
use crate::report::{Code, Finding};
use crate::text::text_file::read_start;
use crate::units::limits::{ByteSize, LimitSource, parse_duration};

/// The path that a settings file gives from `base`, perhaps as Windows writes it.
pub fn inside(base: &Path, text: &str) -> Result<PathBuf, String> {
    let relative = PathBuf::from(text.replace('\\', "/"));
    let path: PathBuf = base.join(&relative).components().collect();
    let stays = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    let real = path.canonicalize().ok().zip(base.canonicalize().ok());
    if text.is_empty() {
        Err("no file is named".to_owned())
    } else if !relative.components().all(stays)
        || real.is_some_and(|(path, base)| !path.starts_with(base))
    {
        Err(format!("`{text}` leads out of the package; move the file into it"))
    } else {
        Ok(path)
    }
}

pub fn existing(base: &Path, text: &str) -> Result<PathBuf, String> {
    Some(inside(base, text)?)
        .filter(|path| path.is_file())
        .ok_or_else(|| format!("`{text}` does not exist; restore it, or correct the name"))
}

/// The folder that `holds_settings`, for a judge that keeps them among the tests. A file of ours
/// beside that folder makes the one above it the problem's.
pub fn data_folder(folder: &Path, holds_settings: fn(&Path) -> bool) -> Option<PathBuf> {
    if holds_settings(folder) {
        return Some(folder.to_owned());
    }
    let below = ["testdata", "tests", "data"].map(|name| folder.join(name));
    below.into_iter().find(|data| has_own_marker(folder) && holds_settings(data))
}

/// What to build for a tool that the judge runs ready-made. The source beside it is preferred,
/// since the binary may be for another system.
pub fn runnable(executable: &Path, languages: &Languages) -> Result<PathBuf, String> {
    let is_source = |path: &PathBuf| {
        path.file_stem() == executable.file_stem() && languages.by_extension(path).is_some()
    };
    let beside = children(executable.parent().unwrap_or(executable));
    let own = Some(executable.to_owned()).filter(|path| path.is_file());
    if let Some(source) = own.into_iter().chain(beside).find(is_source) {
        return Ok(source);
    }
    let name = crate::files::paths::name_of(executable);
    match read_start(executable, 2) {
        Ok(start) if start == b"MZ" => Err(format!(
            "{name} is a Windows program; put its source beside it, under the same stem"
        )),
        Ok(_) => Ok(executable.to_owned()),
        Err(_) => Err(format!("{name} does not exist; restore it or its source")),
    }
}

/// Whether a file holds any of `words`, by which its kind is known.
pub fn holds_text(file: &Path, words: &[&str]) -> bool {
    crate::text::text_file::read_settings(file)
        .is_ok_and(|text| words.iter().any(|word| text.contains(word)))
}

/// The judge's own comparison, on standard input and output, in place of any defaults.
pub fn compare_by(problem: &mut Problem, spacing: Spacing) {
    let judging = &mut problem.judging;
    judging.comparison = Comparison { spacing, ..Comparison::default() };
    (judging.check, judging.protocol) = (Check::Compare, None);
    judging.task.set_interactor(None);
    judging.withholds_stdin = true;
    (problem.judging.input_file, problem.judging.output_file) = (None, None);
}

pub fn check_with(problem: &mut Problem, checker: &Path, protocol: Protocol) {
    problem.judging.check =
        Check::Programs(vec![ProgramSource::at(checker, &problem.place.folder)]);
    problem.judging.protocol = Some(protocol);
}

pub fn interact_with(problem: &mut Problem, interactor: &Path) {
    problem.judging.task.set_interactor(Some(ProgramSource::at(interactor, &problem.place.folder)));
    problem.judging.protocol = Some(Protocol::Testlib);
}

/// A process is told its index only if it is one of several, unless `always_gets_index`.
pub fn communicate_with(
    problem: &mut Problem,
    manager: &Path,
    (processes, io): (usize, ManagerIo),
    always_gets_index: bool,
) {
    let manager = ProgramSource::at(manager, &problem.place.folder);
    problem.judging.task =
        TaskKind::Communication(Communication { manager, processes, io, always_gets_index });
}

/// CMS's `user_io`.
pub fn manager_io(word: &str) -> Result<ManagerIo, String> {
    match word {
        "fifo_io" => Ok(ManagerIo::Fifo),
        "std_io" => Ok(ManagerIo::Stdio),
        _ => Err(format!("`{word}` is neither `fifo_io` nor `std_io`")),
    }
}

/// Says that the output for `test` is handed in as `file`.
pub fn name_output(problem: &mut Problem, test: usize, file: &str) -> Result<(), String> {
    let name = output_name(file.as_ref()).ok_or_else(|| {
        format!("`{file}` would not be known as an output; end its name in .out, .ans or .txt")
    })?;
    Arc::make_mut(&mut problem.tests[test].rules).output_name = Some(name);
    Ok(())
}

/// A script's text without its comments, which start with `mark`.
pub fn without_comments(file: &Path, mark: &str) -> Result<String, SettingsError> {
    let text = read_text(file)?;
    Ok(text
        .lines()
        .map(|line| line.split(mark).next().unwrap_or_default())
        .collect::<Vec<_>>()
        .join("\n"))
}

/// What the first group of `pattern` captures, at each match in `text`.
pub fn captures<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
    let regex = regex::bytes::RegexBuilder::new(pattern).unicode(false).build();
    let regex = regex.expect("the pattern is valid");
    let found = regex.captures_iter(text.as_bytes());
    found.filter_map(|found| text.get(found.get(1)?.range())).collect()
}

pub fn state_limits(problem: &mut Problem, time: Option<Duration>, memory: Option<ByteSize>) {
    if let Some(time) = time {
        (problem.limits.time, problem.time_from) = (time, LimitSource::Problem);
    }
    problem.limits.memory = memory.unwrap_or(problem.limits.memory);
}

/// What the judge gives where a package is silent. `config.toml` beats it.
pub fn usual_limits(
    problem: &mut Problem,
    reading: &Reading<'_>,
    time: Option<Duration>,
    memory: ByteSize,
) {
    let defaults = reading.options.defaults;
    let time = time.filter(|_| defaults.time_limit.is_none());
    state_limits(problem, time, defaults.memory_limit.is_none().then_some(memory));
}

/// A time whose bare number counts milliseconds.
pub fn milliseconds(text: &str) -> Result<Duration, String> {
    parse_duration(&with_unit(text, "ms")).map_err(|_| {
        format!("`{text}` is not a time from 1 ms to 24 hours; a bare number counts milliseconds")
    })
}

/// A size whose bare number counts `unit`.
pub fn size_in(unit: &str, text: &str) -> Result<ByteSize, String> {
    with_unit(text, unit).parse().map_err(|_| {
        format!("`{text}` is not a size from 1 byte to 128 GB; a bare number counts {unit}")
    })
}

fn with_unit(text: &str, unit: &str) -> String {
    let is_bare = text.trim_end().ends_with(|last: char| last.is_ascii_digit());
    format!("{}{}", text.trim_end(), if is_bare { unit } else { "" })
}

pub fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|own| ["h", "hh", "hpp"].iter().any(|known| own == *known))
}

pub fn report_unknown_keys(problem: &mut Problem, table: &Table, known: &[&str]) {
    for key in table.unknown_keys(known) {
        let advice = crate::text::wording::did_you_mean(key, known.iter().copied());
        let message = format!("`{key}` is not a known key, and was ignored{advice}");
        unsupported(problem, table.error(key, message), false);
    }
}

/// With `bars_judging`, verdicts or scores would be wrong, so none are given.
pub fn unsupported(problem: &mut Problem, what: SettingsError, bars_judging: bool) {
    let finding = if bars_judging { Finding::error } else { Finding::warning };
    note_once(problem, &what, finding(Code::UnsupportedSetting, what.message.clone()));
    problem.is_unjudgeable |= bars_judging;
}

pub fn warn(problem: &mut Problem, code: Code, what: SettingsError) {
    note_once(problem, &what, Finding::warning(code, &what.message));
}

fn note_once(problem: &mut Problem, place: &SettingsError, finding: Finding) {
    let finding = problem.about(&place.path, finding.on_line(place.line));
    if !problem.findings.contains(&finding) {
        problem.findings.push(finding);
    }
}
