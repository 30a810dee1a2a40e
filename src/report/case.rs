//! The result of one program on one test. A large class has a million of these, so a test's name is
//! shared, and what only a failure has is kept apart.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};

use super::cause::Cause;
use super::verdict::Verdict;

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Saved")]
pub struct CaseResult {
    pub name: Arc<TestName>,
    pub verdict: Verdict,
    /// `None` for a test that was not run.
    pub usage: Option<Usage>,
    pub credit: f64,
    pub cached: bool,
    /// Whether the test was run again, alone, because load may have decided its first result.
    pub rerun: bool,
    pub remarks: Option<Box<Remarks>>,
}

#[derive(Debug)]
pub struct TestName {
    pub test: String,
    /// The first group that holds the test.
    pub group: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Remarks {
    pub message: String,
    /// The likely cause of a failure, or what to do about it. It is a guess, and decides nothing.
    pub hint: Option<String>,
    /// A hash of a wrong answer's output, which is the same for equal outputs.
    pub output_digest: Option<String>,
    pub cause: Option<Box<Cause>>,
    pub detail: Option<Box<Detail>>,
}

impl CaseResult {
    pub fn test(&self) -> &String {
        &self.name.test
    }

    pub fn cpu_ms(&self) -> Option<f64> {
        self.usage.map(|usage| usage.cpu_ms)
    }

    pub fn memory_kib(&self) -> Option<u64> {
        self.usage.map(|usage| usage.memory_kib)
    }

    pub fn remarks(&self) -> &Remarks {
        static NONE: Remarks = Remarks {
            message: String::new(),
            hint: None,
            output_digest: None,
            cause: None,
            detail: None,
        };
        self.remarks.as_deref().unwrap_or(&NONE)
    }

    pub fn detail(&self) -> Option<&Detail> {
        self.remarks().detail.as_deref()
    }

    pub fn detail_mut(&mut self) -> Option<&mut Detail> {
        self.remarks.as_mut()?.detail.as_deref_mut()
    }

    /// The message and the hint, as people read them.
    pub fn sentence(&self) -> String {
        super::sentence(&self.remarks().message, self.remarks().hint.as_deref())
    }
}

impl Remarks {
    pub fn if_any(self) -> Option<Box<Self>> {
        let Self { message, hint, output_digest, cause, detail } = &self;
        let has_text = !message.is_empty() || hint.is_some() || output_digest.is_some();
        (has_text || cause.is_some() || detail.is_some()).then(|| Box::new(self))
    }
}

/// A case as the JSON has it.
#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    test: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    group: Option<Cow<'a, str>>,
    verdict: Verdict,
    cpu_ms: Option<f64>,
    wall_ms: Option<f64>,
    memory_kib: Option<u64>,
    credit: f64,
    cached: bool,
    rerun: bool,
    message: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hint: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    output_digest: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cause: Option<Cow<'a, Cause>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    detail: Option<Cow<'a, Detail>>,
}

impl Serialize for CaseResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Remarks { message, hint, output_digest, cause, detail } = self.remarks();
        let saved = Saved {
            test: self.test().into(),
            group: self.name.group.as_ref().map(Cow::from),
            verdict: self.verdict,
            cpu_ms: self.cpu_ms(),
            wall_ms: self.usage.map(|usage| usage.wall_ms),
            memory_kib: self.memory_kib(),
            credit: self.credit,
            cached: self.cached,
            rerun: self.rerun,
            message: message.into(),
            hint: hint.as_ref().map(Cow::from),
            output_digest: output_digest.as_ref().map(Cow::from),
            cause: cause.as_deref().map(Cow::Borrowed),
            detail: detail.as_deref().map(Cow::Borrowed),
        };
        saved.serialize(serializer)
    }
}

impl From<Saved<'_>> for CaseResult {
    fn from(saved: Saved<'_>) -> Self {
        let Saved { verdict, credit, cached, rerun, .. } = saved;
        let name = TestName { test: saved.test.into(), group: saved.group.map(String::from) };
        let usage = saved.cpu_ms.map(|cpu_ms| Usage {
            cpu_ms,
            wall_ms: saved.wall_ms.unwrap_or(cpu_ms),
            memory_kib: saved.memory_kib.unwrap_or_default(),
        });
        let remarks = Remarks {
            message: saved.message.into(),
            hint: saved.hint.map(String::from),
            output_digest: saved.output_digest.map(String::from),
            cause: saved.cause.map(|cause| Box::new(cause.into_owned())),
            detail: saved.detail.map(|detail| Box::new(detail.into_owned())),
        };
        let remarks = remarks.if_any();
        Self { name: Arc::new(name), verdict, usage, credit, cached, rerun, remarks }
    }
}

/// What helps to debug a case. Every text here has been through [`crate::text::wording`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Detail {
    /// The whole input, if it is short.
    pub input: Option<String>,
    /// Otherwise its start.
    #[serde(default)]
    pub input_start: Option<String>,
    /// Where the input is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_path: Option<String>,
    pub expected: Option<Excerpt>,
    pub actual: Option<Excerpt>,
    /// The start of the output, where no comparison has pointed at a place in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
    /// The end of the program's stderr.
    pub stderr: Option<String>,
    pub transcript: Option<String>,
    /// A command that runs this one test again.
    pub command: Option<String>,
}

/// The lines in which an output differs from the answer, with those around them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Diff {
    pub lines: Vec<DiffLine>,
    /// How many more lines differ.
    pub more: usize,
    /// Whether the files go on beyond what was compared.
    pub cut: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DiffLine {
    pub side: Side,
    #[serde(flatten)]
    pub text: Excerpt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Both,
    Expected,
    Got,
    /// It stands for lines that agree, and are left out.
    Gap,
}

/// A line of a file, cut around the place where it differs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    pub line: u64,
    pub before: String,
    pub focus: String,
    pub after: String,
}

/// Milliseconds, to the microsecond.
pub fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}
