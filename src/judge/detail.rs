//! What helps a person with a failure: the text around it.
//! Nothing here changes a verdict.

use super::{Case, Data, RunResult};
use crate::exec::{Capture, Execution};
use crate::program::Program;
use crate::report::{Detail, Excerpt};
use crate::text::wording::{clipped, clipped_line, visible_lines};

const SHORT_BYTES: u64 = 600;
const SHORT_LINES: usize = 16;
const OPENING_LINES: usize = 5;
const STDERR_LINES: usize = 8;

/// How programs say that a file or a module is not there.
pub(super) const ABSENCES: [&str; 4] =
    ["No such file or directory", "No module named", "Cannot find module", "ENOENT"];

/// Whether a failed run says that it lacks something, which may be installed before the next one.
pub fn may_lack_something(execution: &Execution) -> bool {
    const LOADERS: [&str; 4] = ["ImportError", "NoClassDefFoundError", "LoadError", "Can't locate"];
    ABSENCES.iter().chain(&LOADERS).any(|sign| execution.stderr.contains(sign))
}

pub(super) fn gather(
    program: &Program,
    case: &Case,
    run: &mut RunResult,
    excerpts: Option<(Excerpt, Excerpt)>,
) -> Detail {
    let (input, (expected, actual)) = (&case.input, excerpts.unzip());
    Detail {
        input: whole(input),
        input_start: whole(input).is_none().then(|| opening(&input.head)),
        output: (actual.is_none() && run.output.size > 0).then(|| start(&run.output)),
        expected,
        actual,
        stderr: match program.sanitizer_finding(&run.execution.stderr) {
            Some(finding) => Some(finding.trace),
            None => last_lines(&run.execution.stderr, STDERR_LINES),
        },
        transcript: run.transcript.take(),
        ..Detail::default()
    }
}

fn whole(data: &Data) -> Option<String> {
    let lines = || data.head.split(|byte| *byte == b'\n').count();
    (data.size <= SHORT_BYTES && lines() <= SHORT_LINES + 1).then(|| visible_lines(&data.head))
}

/// Returns all of a short text, and the start of a long one.
pub(super) fn start(data: &Data) -> String {
    whole(data).unwrap_or_else(|| opening(&data.head))
}

pub(super) fn last_lines(stderr: &Capture, most: usize) -> Option<String> {
    let bytes = stderr.bytes();
    let lines = bytes.trim_ascii_end().rsplit(|byte| *byte == b'\n').take(most);
    let mut lines: Vec<String> = lines.map(|line| clipped_line(line, 200)).collect();
    lines.reverse();
    Some(lines.join("\n")).filter(|text| !text.is_empty())
}

/// The first few lines of a long text, each cut short.
fn opening(head: &[u8]) -> String {
    let lines = head.split(|byte| *byte == b'\n').take(OPENING_LINES);
    let lines: Vec<String> = lines.map(|line| clipped(line.trim_ascii_end(), 80)).collect();
    format!("{}\n…", lines.join("\n").trim_end())
}
