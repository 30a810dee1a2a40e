//! Reading what the address and undefined-behaviour sanitizers found.

use std::path::{Path, PathBuf};

use crate::text::wording::{clipped, visible_lines};

/// A leak harms no output, and finding one needs tracing, which the sandbox refuses. An abort is a
/// signal, which stays a runtime error even where exit codes are ignored.
pub const ENVIRONMENT: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:abort_on_error=1:handle_abort=1:handle_sigill=1:print_legend=0:allocator_may_return_null=1:quarantine_size_mb=32",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1:abort_on_error=1"),
];

const MOST_FRAMES: usize = 6;

pub struct SanitizerFinding {
    /// The error and where it is, as "heap-buffer-overflow at sum.c:3".
    pub summary: String,
    /// The error's own lines and the calls that led to it, without addresses.
    pub trace: String,
}

/// The first error in `stderr`, placed at the innermost call that is in one of `own_files`.
pub fn finding(stderr: &[u8], own_files: &[PathBuf]) -> Option<SanitizerFinding> {
    let text = visible_lines(stderr);
    let lines: Vec<&str> = text.lines().collect();
    let (start, error) = lines
        .iter()
        .enumerate()
        .find_map(|(at, line)| Some((at, error_in(line, &lines[..at])?)))?;

    let is_frame = |line: &&&str| line.trim_start().starts_with('#');
    let frames = lines[start..].iter().skip_while(|line| !is_frame(line)).take_while(is_frame);
    let own_frame = |frame: &&str| {
        let (function, place) = frame.split_once(" in ")?.1.rsplit_once(' ')?;
        Some((function.to_owned(), own_place(place, own_files)?))
    };
    let frames: Vec<(String, String)> = frames.filter_map(own_frame).take(MOST_FRAMES).collect();
    let stated = || own_place(lines[start].split(": runtime error").next()?, own_files);
    let place = stated().or_else(|| Some(frames.first()?.1.clone()));

    let summary = place.map_or_else(|| error.clone(), |place| format!("{error} at {place}"));
    let calls = frames.iter().map(|(function, place)| format!("  in {function} at {place}"));
    let trace: Vec<String> =
        [error].into_iter().chain(calls).map(|line| clipped(line.as_bytes(), 200)).collect();
    Some(SanitizerFinding { summary, trace: trace.join("\n") })
}

/// The error that `line` announces, if it does. `before` are the lines above it.
fn error_in(line: &str, before: &[&str]) -> Option<String> {
    if let Some((_, error)) = line.split_once(": runtime error: ") {
        let words =
            error.split(' ').map(|word| if word.starts_with("0x") { "0x..." } else { word });
        return Some(clipped(words.collect::<Vec<_>>().join(" ").as_bytes(), 160));
    }
    let error = line.split_once("ERROR: AddressSanitizer: ")?.1;
    let error = [" on ", " (", ":"]
        .iter()
        .fold(error, |error, end| error.split(end).next().unwrap_or(error));
    let assertion =
        before.iter().rev().find_map(|line| line.find("Assertion").map(|at| &line[at..]));
    Some(match (error, assertion) {
        ("ABRT", Some(assertion)) => clipped(assertion.trim_end_matches('.').as_bytes(), 160),
        ("ABRT", None) => "an abort or an uncaught exception".to_owned(),
        ("SEGV", _) => "a bad pointer".to_owned(),
        _ => error.to_owned(),
    })
}

/// `sum.c:3` from `/scratch/sum.c:3:14`, if that is one of `own_files`.
fn own_place(place: &str, own_files: &[PathBuf]) -> Option<String> {
    let mut parts = place.split(':');
    let (path, line) = (Path::new(parts.next()?), parts.next()?.parse::<u32>().ok()?);
    let is_it = |name: &&PathBuf| path.ends_with(name) || name.ends_with(path);
    Some(format!("{}:{line}", own_files.iter().find(is_it)?.display()))
}
