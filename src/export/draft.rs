//! An export while it is being made: the files so far, and what could not be expressed.

use std::collections::btree_map::Entry;
use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::package::{Content, Package};
use crate::problem::{Problem, TestCase, files_below};
use crate::program::{Builder, ProgramSource};
use crate::report::{Code, Finding, ProgramResult};
use crate::text::wording::reason;
use crate::units::limits::ByteSize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The problem package format, version 2025-09
    Kattis,
    /// Its draft, 2023-07, which is the newest that problemtools' verifyproblem takes
    Problemtools,
    /// What DOMjudge's importer takes
    Domjudge,
    /// What Hydro's importer takes
    Hydro,
    /// A kit for practising at home, with no hidden test and no solution
    Student,
}

pub struct ExportOptions {
    pub format: Format,
    /// A new folder, or a zip.
    pub target: PathBuf,
    /// Whether the problem's points give way to "all tests pass, or nothing".
    pub is_pass_fail: bool,
    /// Whether a students' kit gets the checker, the interactor and the driver.
    pub with_checker: bool,
}

/// Runs a solution on the problem's tests. `None` if its language is missing.
pub type Judge<'a> = &'a dyn Fn(&ProgramSource) -> Option<ProgramResult>;

pub struct Draft<'a> {
    pub problem: &'a Problem,
    pub builder: &'a Builder,
    pub judge: Judge<'a>,
    pub options: &'a ExportOptions,
    pub package: Package,
    pub findings: Vec<Finding>,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Kattis => "the Kattis format",
            Self::Problemtools => "problemtools",
            Self::Domjudge => "DOMjudge",
            Self::Hydro => "Hydro",
            Self::Student => "a students' kit",
        }
    }
}

impl<'a> Draft<'a> {
    pub fn new(
        problem: &'a Problem,
        builder: &'a Builder,
        judge: Judge<'a>,
        options: &'a ExportOptions,
    ) -> Self {
        Self { problem, builder, judge, options, package: Package::default(), findings: Vec::new() }
    }

    pub fn title(&self) -> &'a str {
        self.problem.title.as_deref().unwrap_or(self.problem.short_name())
    }

    pub fn report(&mut self, finding: Finding) {
        let finding = finding.in_problem(&self.problem.name);
        if !self.findings.contains(&finding) {
            self.findings.push(finding);
        }
    }

    /// Stops the export, because without `what` a verdict or a score would change.
    pub fn refuse(&mut self, what: impl Display, hint: &str) {
        let message = format!("{} cannot express {what}", self.options.format.name());
        self.report(Finding::error(Code::UnsupportedSetting, message).hint(hint));
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        self.report(Finding::warning(Code::UnsupportedSetting, message));
    }

    pub fn leave_out(&mut self, what: impl Display, why: impl Display) {
        self.warn(format!("left out {what}: {why}"));
    }

    pub fn add(&mut self, name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.insert(name.into(), Content::Bytes(bytes.into()));
    }

    pub fn add_yaml(&mut self, name: impl Into<PathBuf>, settings: &Value) {
        let Some(settings) = without_empty(settings) else { return };
        // Judges read YAML 1.1, in which many a bare word is a number, a date or a truth value.
        let options = serde_saphyr::ser_options! { quote_all: true };
        match serde_saphyr::to_string_with_options(&settings, options) {
            Ok(text) => self.add(name, text),
            Err(error) => self.report(Finding::error(Code::NotWritten, error.to_string())),
        }
    }

    /// Copies a file, or all that is in a folder.
    pub fn copy(&mut self, name: impl AsRef<Path>, from: &Path) {
        match files_below(from) {
            Ok(files) => files.into_iter().for_each(|(inner, path)| {
                self.insert(name.as_ref().iter().chain(&inner).collect(), Content::Copy(path));
            }),
            Err(error) => self.unreadable(from, &error),
        }
    }

    /// Adds a test's input as `STEM.in`, and its answer, which is empty if it needs none.
    pub fn add_test(&mut self, stem: &str, test: &TestCase, answer_extension: &str) {
        let answer = format!("{stem}.{answer_extension}");
        self.insert(format!("{stem}.in").into(), Content::Copy(test.input.clone()));
        if !test.has_answer {
            return self.add(answer, "");
        }
        self.insert(answer.into(), Content::Copy(test.answer.clone()));
        let mut start = Vec::new();
        if let Err(error) =
            std::fs::File::open(&test.answer).and_then(|file| file.take(3).read_to_end(&mut start))
        {
            self.unreadable(&test.answer, &error);
        }
        // gradebench skips the mark, and other judges would want it in the output.
        if start == "\u{feff}".as_bytes() && self.options.format != Format::Student {
            let finding = Finding::error(
                Code::Encoding,
                "starts with a byte-order mark, so a judge would reject right outputs",
            );
            self.report(
                self.problem
                    .about(&test.answer, finding.hint("`gradebench verify --fix` removes it")),
            );
        }
    }

    /// Whether a file that is found by its name is the problem's own. A link may lead anywhere.
    pub fn owns(&mut self, path: &Path) -> bool {
        let real = |path: &Path| path.canonicalize().ok();
        let is_inside = real(path)
            .zip(real(&self.problem.place.folder))
            .is_some_and(|(path, top)| path.starts_with(top));
        if !is_inside {
            self.leave_out(
                self.problem.relative(path).display(),
                "it is a link that leads out of the problem",
            );
        }
        is_inside
    }

    /// A size in the unit that every judge has.
    pub fn megabytes(&mut self, size: ByteSize) -> u64 {
        if size != ByteSize::mib(size.as_mib()) {
            self.refuse(
                format_args!("a limit of {} KB", size.as_kib()),
                "make it a whole number of megabytes",
            );
        }
        size.as_mib()
    }

    pub fn read(&mut self, path: &Path) -> Vec<u8> {
        std::fs::read(path).inspect_err(|error| self.unreadable(path, error)).unwrap_or_default()
    }

    pub fn unreadable(&mut self, path: &Path, error: &std::io::Error) {
        let message = format!("cannot be read: {}", reason(error));
        self.report(self.problem.about(path, Finding::error(Code::UnreadableFile, message)));
    }

    fn insert(&mut self, name: PathBuf, content: Content) {
        match self.package.files.entry(name) {
            Entry::Vacant(place) => _ = place.insert(content),
            Entry::Occupied(place) if *place.get() == content => {}
            Entry::Occupied(place) => {
                let what = format!("two different files named {}", place.key().display());
                self.refuse(what, "rename one of them");
            }
        }
    }
}

/// `name` in the letters that every judge allows in a file's name.
pub fn safe_name(name: &str) -> String {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let words: Vec<&str> = name.split(|c| !is_safe(c)).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "unnamed".to_owned() } else { words.join("-") }
}

/// A safe name that starts with its position among `count`, so that judges keep the order.
pub fn numbered(index: usize, count: usize, name: &str) -> String {
    let mut name = safe_name(name.trim_start_matches("secret/").trim_start_matches("sample/"));
    name.truncate(100);
    format!("{:0width$}-{name}", index + 1, width = count.to_string().len())
}

/// Drops the keys whose value is null or empty. Returns `None` if nothing is left.
fn without_empty(value: &Value) -> Option<Value> {
    match value {
        Value::Null => None,
        Value::String(text) if text.is_empty() => None,
        Value::Object(table) => {
            let kept = |(key, value): (&String, &Value)| Some((key.clone(), without_empty(value)?));
            let table: serde_json::Map<_, _> = table.iter().filter_map(kept).collect();
            (!table.is_empty()).then_some(Value::Object(table))
        }
        Value::Array(items) if items.iter().all(Value::is_object) => {
            let items: Vec<Value> = items.iter().filter_map(without_empty).collect();
            (!items.is_empty()).then_some(Value::Array(items))
        }
        _ => Some(value.clone()),
    }
}
