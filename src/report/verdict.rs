//! The verdicts, named as the reports name them.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "PE")]
    Presentation,
    #[serde(rename = "PC")]
    Partial,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    #[serde(rename = "SK")]
    Skipped,
    /// Nothing was submitted.
    #[serde(rename = "MISSING")]
    Missing,
    /// A fault of the data, the checker or the machine; never the submission's.
    #[serde(rename = "JE")]
    JudgeError,
}

impl Verdict {
    pub const ALL: [Self; 12] = [
        Self::Accepted,
        Self::WrongAnswer,
        Self::Presentation,
        Self::Partial,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::CompileError,
        Self::Skipped,
        Self::Missing,
        Self::JudgeError,
    ];

    /// Whether the test ran and did not get full marks.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skipped)
    }

    /// A program's verdict from its tests' in test order: JE if any is, else the first failure.
    pub fn overall(cases: impl Iterator<Item = Self> + Clone) -> Self {
        let first = |wanted: fn(&Self) -> bool| cases.clone().find(wanted);
        first(|case| *case == Self::JudgeError)
            .or_else(|| first(|case| case.is_failure()))
            .or_else(|| first(|case| *case == Self::Accepted))
            .unwrap_or(Self::Skipped)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// `WA`, `WA or PE`, `WA, PE or RE`.
pub fn either(verdicts: &[Verdict]) -> String {
    let names: Vec<String> = verdicts.iter().map(Verdict::to_string).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
