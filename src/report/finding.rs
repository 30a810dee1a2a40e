//! A finding: something about the data, the settings or the machine that a person should know.

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    pub problem: Option<String>,
    pub path: Option<String>,
    pub line: Option<u64>,
    pub message: String,
    /// What to do about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Further files with the same fault.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    OtherStandard,
    CompilerWarning,
    Kept,
    IgnoredMakefile,
    DoubtfulReference,
    WeakTests,
    UnexpectedVerdict,
    WrongAnswerFile,
    NotWritten,
    EmptyFile,
    LineEndings,
    Encoding,
    Whitespace,
    DuplicateInput,
    ConflictingAnswers,
    InvalidInput,
    InvalidSpec,
    BoundNotReached,
    UngroupedTest,
    RepeatedInput,
    RepeatedAnswer,
    LenientValidator,
    LenientChecker,
    StrictChecker,
    Nondeterministic,
    TightTimeLimit,
    StaleGenerated,
    /// A generator, a validator or the reference did not do its job.
    ToolFailed,
    NotChecked,
    WeakConfinement,
    CacheUnavailable,
    UnmatchedSubmission,
    IdenticalSubmissions,
    SimilarSubmissions,
    ForbiddenConstruct,
    NotInRoster,
    Adjustment,
    Lateness,
    OutdatedResult,
    NotFinal,
    ChangedVerdict,
    MixedMachines,
    CommonFailure,
    MisnamedSubmission,
    NoSubmissions,
    /// In a report that a later release saved.
    #[serde(other)]
    Other,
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
        Self {
            code,
            severity,
            problem: None,
            path: None,
            line: None,
            message,
            hint: None,
            also: Vec::new(),
        }
    }

    pub fn hint(self, advice: impl Into<String>) -> Self {
        Self { hint: Some(advice.into()), ..self }
    }

    /// The message and the hint, as people read them.
    pub fn sentence(&self) -> String {
        super::sentence(&self.message, self.hint.as_deref())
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

    /// What findings of one fault have in common; `None` for those that each stand alone.
    fn fault(&self) -> Option<String> {
        match self.code {
            Code::UnexpectedVerdict
            | Code::BoundNotReached
            | Code::UnsupportedSetting
            | Code::NotChecked => None,
            Code::MissingAnswer
            | Code::MissingInput
            | Code::DanglingLink
            | Code::DuplicateInput
            | Code::ConflictingAnswers
            | Code::WrongAnswerFile => Some(String::new()),
            _ => self.path.is_some().then(|| self.message.clone()),
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Puts findings with the same key together, at the place of the first. One with no key stays alone.
pub fn grouped<K: Eq + Hash>(
    findings: impl IntoIterator<Item = Finding>,
    key: impl Fn(&Finding) -> Option<K>,
) -> Vec<Vec<Finding>> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for finding in findings {
        let next = groups.len();
        let place = key(&finding).map_or(next, |key| *places.entry(key).or_insert(next));
        groups.resize_with(next.max(place + 1), Vec::new);
        groups[place].push(finding);
    }
    groups
}

/// Makes one finding, with a count, of a fault that more than a few of a problem's files share.
pub fn gather(findings: Vec<Finding>) -> Vec<Finding> {
    const MOST_APART: usize = 3;
    let mut faults = grouped(findings, |finding| {
        Some((finding.problem.clone(), finding.code, finding.severity, finding.fault()?))
    });
    for same in faults.iter_mut().filter(|same| same.len() > MOST_APART) {
        let total = same.len();
        same[0].also = same.split_off(1).into_iter().filter_map(|finding| finding.path).collect();
        same[0].message += &format!(" ({total} files are like this)");
    }
    faults.concat()
}

impl Code {
    /// Whether an error of this kind means that a test's files could not be used.
    pub fn loses_a_test(self) -> bool {
        use Code::{AmbiguousPairing, DanglingLink, MissingInput, UnreadableFile};
        matches!(self, MissingInput | DanglingLink | AmbiguousPairing | UnreadableFile)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
