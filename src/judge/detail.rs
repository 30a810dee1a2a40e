//! What helps a person with a failure: its likely cause, and the text around it.
//! Nothing here changes a verdict.

use std::fs::File;
use std::io::Seek;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{Case, Data, Judge, RunResult};
use crate::config::FileName;
use crate::exec::{Execution, Scratch};
use crate::report::Verdict;
use crate::report::{Detail, Excerpt};
use crate::text::wording::{clipped, visible, visible_lines};

const SHORT_INPUT_BYTES: u64 = 600;
const SHORT_INPUT_LINES: usize = 16;
const STDERR_LINES: usize = 8;

/// How programs say that a file or a module is not there.
const ABSENCES: [&str; 4] =
    ["No such file or directory", "No module named", "Cannot find module", "ENOENT"];

/// A file opened by a literal name, in C, C++, Pascal, Python, Java, Rust or JavaScript,
/// and the mode if one follows.
static OPENED_FILE: LazyLock<Regex> = LazyLock::new(|| {
    let opener = r"open|ifstream\s+\w+|File|FileReader|FileInputStream|read_to_string|readFileSync|(?i:assign)\w*";
    let only_at_home = r"#\s*(?:ifndef\s+ONLINE_JUDGE|ifdef\s+[^O])(?s:.*?)#\s*(?:endif|else)";
    let pattern = format!(
        r#"(?-u)(?m)//.*|{only_at_home}|^\s*#\s.*|(?:{opener})\s*\(\s*(?:\w+\s*,\s*)?["']([^"'\n]+)["'](\s*,\s*["'][wa])?"#
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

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

/// Old solutions often keep a `freopen`. The evidence is an untouched stdin with a file named
/// in the source, or an empty output with a file left behind.
pub fn misplaced_io(
    judge: &Judge<'_>,
    scratch: &Scratch,
    mut stdin: &File,
    case: &Case,
    output: &Data,
) -> Option<String> {
    let own_input = judge.problem.input_file.as_ref().map(|name| name.0.as_str());
    let own_output = judge.problem.output_file.as_ref().map(|name| name.0.as_str());
    let left = if output.size == 0 { scratch.files() } else { Vec::new() };
    let written = left.iter().filter_map(|name| name.to_str()).find(|name| {
        let is_named = memchr::memmem::find(&judge.program.source_text, name.as_bytes()).is_some();
        ![own_input, own_output].contains(&Some(*name))
            && (is_named
                || scratch
                    .open(name)
                    .is_some_and(|file| file.metadata().is_ok_and(|about| about.len() > 0)))
    });

    let stdin_is_untouched =
        case.input.size > 0 && stdin.stream_position().is_ok_and(|position| position == 0);
    let opened: Vec<String> = if stdin_is_untouched {
        opened_for_reading(&judge.program.source_text)
    } else {
        Vec::new()
    };
    let reads_what_it_should = opened
        .iter()
        .any(|name| name.starts_with("/dev/") || Some(name.trim_start_matches("./")) == own_input);
    let read = opened.iter().find(|name| {
        !reads_what_it_should
            && ![written, own_output].contains(&Some(name.as_str()))
            && scratch.open(name).is_none()
    });

    let clauses = [
        read.map(|name| ("reads", name.as_str(), "--input-file")),
        written.map(|name| ("writes", name, "--output-file")),
    ];
    let (mut doings, mut flags) = (Vec::new(), Vec::new());
    for (verb, name, flag) in clauses.into_iter().flatten() {
        if name.parse::<FileName>().is_err() {
            let name = visible(name.as_bytes());
            return Some(format!(
                "it {verb} the file {name}, in a folder that a program does not have; take the folder out of the name, and pass that with {flag}"
            ));
        }
        let name = visible(name.as_bytes());
        doings.push(format!("{verb} the file {name}"));
        flags.push(format!("{flag} {}", shlex::try_quote(&name).unwrap_or_default()));
    }
    (!doings.is_empty()).then(|| format!("it {}: pass {}", doings.join(" and "), flags.join(" ")))
}

fn opened_for_reading(source: &[u8]) -> Vec<String> {
    let reads = OPENED_FILE.captures_iter(source).filter(|captures| captures.get(2).is_none());
    reads
        .filter_map(|captures| {
            Some(String::from_utf8_lossy(captures.get(1)?.as_bytes()).replace(r"\\", r"\"))
        })
        .collect()
}

/// Whether a failed run says that it lacks something, which may be installed before the next one.
pub fn may_lack_something(execution: &Execution) -> bool {
    const LOADERS: [&str; 4] = ["ImportError", "NoClassDefFoundError", "LoadError", "Can't locate"];
    ABSENCES.iter().chain(&LOADERS).any(|sign| execution.stderr.mentions(sign))
}

pub(super) fn likely_cause(
    judge: &Judge<'_>,
    case: &Case,
    run: &RunResult,
    verdict: Verdict,
) -> Option<String> {
    const REFUSALS: [&str; 5] = [
        "Operation not permitted",
        "Permission denied",
        "Read-only file system",
        "Network is unreachable",
        "EPERM",
    ];
    let says = |signs: &[&str]| signs.iter().any(|sign| run.execution.stderr.mentions(sign));
    let layers = judge.executor.wanted;
    let is_confined = !judge.program.is_users_command && layers != layers.unconfined();
    let forks = || {
        memchr::memmem::find(&judge.program.source_text, b"fork(").is_some()
            && !judge.program.allows_children
    };

    // A name may be put together, so only its ending is looked for.
    let is_unnamed = |name: &&FileName| {
        let ending = &name.0[name.0.rfind('.').unwrap_or(0)..];
        memchr::memmem::find(&judge.program.source_text, ending.as_bytes()).is_none()
    };
    let only_input =
        judge.problem.input_file.as_ref().filter(|_| {
            judge.problem.judging.withholds_stdin && !judge.program.source_text.is_empty()
        });

    let cause = if let Some(name) = only_input.filter(is_unnamed) {
        return Some(format!("its source never names {}, which is where the input is", name.0));
    } else if let Some(cause) = windows_format(&judge.program.source_text) {
        cause
    } else if is_confined && (says(&REFUSALS) || forks()) {
        "the sandbox may be the cause: a program gets no network, no child processes and no files but its own (docs/sandbox.md)"
    } else if is_confined && says(&ABSENCES) {
        "the sandbox may be the cause: it hides other files, and `readable` in the settings shows them (docs/sandbox.md)"
    } else if matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError) && case.input.has_cr()
    {
        "note that the input has Windows line ends"
    } else {
        return None;
    };
    Some(cause.to_owned())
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
