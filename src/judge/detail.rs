//! What helps a person with a failure: the text around it.
//! Nothing here changes a verdict.

use super::{Case, RunResult};
use crate::exec::Execution;
use crate::program::Program;
use crate::report::{Detail, Excerpt};
use crate::text::wording::{clipped, clipped_line, visible_lines};

const SHORT_INPUT_BYTES: u64 = 600;
const SHORT_INPUT_LINES: usize = 16;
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
    let input = &case.input;
    let is_short = input.size <= SHORT_INPUT_BYTES
        && input.head.split(|byte| *byte == b'\n').count() <= SHORT_INPUT_LINES + 1;
    let stderr = run.execution.stderr.bytes();
    let mut last_lines: Vec<String> = stderr
        .trim_ascii_end()
        .rsplit(|byte| *byte == b'\n')
        .take(STDERR_LINES)
        .map(|line| clipped_line(line, 200))
        .collect();
    last_lines.reverse();
    let (expected, actual) = excerpts.unzip();
    Detail {
        input: is_short.then(|| visible_lines(&input.head)),
        input_start: (!is_short).then(|| opening(&input.head)),
        expected,
        actual,
        stderr: match program.sanitizer_finding(&run.execution.stderr) {
            Some(finding) => Some(finding.trace),
            None => Some(last_lines.join("\n")).filter(|text| !text.is_empty()),
        },
        transcript: run.transcript.take(),
        command: None,
    }
}

/// The first few lines of a long input, each cut short.
fn opening(head: &[u8]) -> String {
    let lines = head.split(|byte| *byte == b'\n').take(OPENING_LINES);
    let lines: Vec<String> = lines.map(|line| clipped(line.trim_ascii_end(), 80)).collect();
    format!("{}\n…", lines.join("\n").trim_end())
}
