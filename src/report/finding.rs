//! A finding: something about the data, the settings or the machine that a person should know.

use std::fmt;
use std::path::Path;

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    pub problem: Option<String>,
    pub path: Option<String>,
    pub line: Option<u64>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    MissingAnswer,
    MissingInput,
    DanglingLink,
    AmbiguousPairing,
    UnreadableFile,
    NoTests,
    InvalidSetting,
    UnsupportedSetting,
    UnusedSetting,
    NoSolution,
    UnknownLanguage,
    UnexpectedVerdict,
    WrongAnswerFile,
    NotWritten,
    EmptyFile,
    LineEndings,
    WeakConfinement,
    CacheUnavailable,
}

impl Finding {
    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(code, Severity::Error, message.into())
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(code, Severity::Warning, message.into())
    }

    pub fn note(code: Code, message: impl Into<String>) -> Self {
        Self::new(code, Severity::Note, message.into())
    }

    fn new(code: Code, severity: Severity, message: String) -> Self {
        Self { code, severity, problem: None, path: None, line: None, message }
    }

    pub fn in_problem(self, problem: &str) -> Self {
        Self { problem: Some(problem.to_owned()), ..self }
    }

    pub fn at(self, path: impl AsRef<Path>) -> Self {
        Self { path: Some(path.as_ref().display().to_string()), ..self }
    }

    pub fn on_line(self, line: Option<u64>) -> Self {
        Self { line, ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
