//! What helps a person with a failure: the text around it.
//! Nothing here changes a verdict.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{Case, RunResult};
use crate::exec::Execution;
use crate::report::{Detail, Excerpt};
use crate::text::wording::{clipped, visible_lines};

const SHORT_INPUT_BYTES: u64 = 600;
const SHORT_INPUT_LINES: usize = 16;
const STDERR_LINES: usize = 8;

/// How programs say that a file or a module is not there.
pub(super) const ABSENCES: [&str; 4] =
    ["No such file or directory", "No module named", "Cannot find module", "ENOENT"];

/// Comments, which are skipped; a guard for Windows; a format that only Windows has.
static WINDOWS_FORMAT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)//.*|/\*(?s:.*?)\*/|(#\s*if.*WIN)|(%\d*I64[dux])"#)
        .expect("the pattern is valid")
});

/// On Linux, `%I64d` moves 32 bits and gives no error.
pub fn windows_format(source: &[u8]) -> Option<&'static str> {
    memchr::memmem::find(source, b"I64")?;
    let has = |group| WINDOWS_FORMAT.captures_iter(source).any(|found| found.get(group).is_some());
    (has(2) && !has(1))
        .then_some("its source has %I64d, which only Windows knows; change that to %lld")
}

/// Whether a failed run says that it lacks something, which may be installed before the next one.
pub fn may_lack_something(execution: &Execution) -> bool {
    const LOADERS: [&str; 4] = ["ImportError", "NoClassDefFoundError", "LoadError", "Can't locate"];
    ABSENCES.iter().chain(&LOADERS).any(|sign| execution.stderr.mentions(sign))
}

pub(super) fn gather(
    case: &Case,
    run: &mut RunResult,
    excerpts: Option<(Excerpt, Excerpt)>,
) -> Detail {
    let input = &case.input;
    let is_short = input.size <= SHORT_INPUT_BYTES
        && input.head.split(|byte| *byte == b'\n').count() <= SHORT_INPUT_LINES + 1;
    let stderr = run.execution.stderr.bytes();
    let mut last_lines: Vec<String> = stderr
        .trim_ascii_end()
        .rsplit(|byte| *byte == b'\n')
        .take(STDERR_LINES)
        .map(|line| clipped(line, 200))
        .collect();
    last_lines.reverse();
    let (expected, actual) = excerpts.unzip();
    Detail {
        input: is_short.then(|| visible_lines(&input.head)),
        expected,
        actual,
        stderr: Some(last_lines.join("\n")).filter(|text| !text.is_empty()),
        transcript: run.transcript.take(),
        command: None,
    }
}
