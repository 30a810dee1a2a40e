//! What to tell the author of a program that did not compile: the compiler's words, made short,
//! and a hint where the cause is a known one.

use std::ffi::OsString;
use std::path::Path;

use super::compiler::{MEMORY, TIME, Workspace};
use super::error::Rejection;
use super::language::{Language, missing_name, pattern};
use crate::text::wording::{clipped_line, visible_lines};
use crate::units::limits::show_duration;

const MOST_LINES: usize = 40;
const LONGEST_LINE: usize = 300;

/// How linkers say that the program's global variables do not fit.
const TOO_MUCH_DATA: &str =
    r"relocation (?:truncated to fit|overflow|\w+ (?:against \S+ )?out of range)";

/// The name of GCC's object file, which differs on every run and tells the author nothing.
const TEMPORARY_OBJECT: &str = r"\S*/cc\w{6}\.o: ?";

/// A regular expression for the compiler's output, and the hint for it, in which `$1` is its group.
const HINTS: [(&str, &str); 7] = [
    (
        r"(?i)error: '?((?:windows|conio|dos|direct|io|process|tchar|intrin|graphics|stdafx|pch)\.h)'?(?:: No such| file not found)",
        "`$1` is from Windows, and is not on Linux; remove the line that includes it, and the calls that need it",
    ),
    (
        r"error: '?([^\s:']*\\[^\s:']*)'?(?:: No such| file not found)",
        "`$1` is written as on Windows; on Linux a path has `/`",
    ),
    (
        r"(?:undefined (?:reference to|symbol:) [`']?|error: ')(_?(?:strrev|strupr|strlwr|strset|itoa|ltoa|i64toa|stricmp|strcmpi|strnicmp|getche?|kbhit|clrscr|Sleep|[a-z]+_s))(?:' was not declared|'?$)",
        "`$1` is from Windows, and is not on Linux; use a standard function, or write it yourself",
    ),
    ("'gets' was not declared", "`gets` is gone from C++; use `fgets` or `getline`"),
    ("'__int64'", "`__int64` is from Windows; write `long long`"),
    (
        r"error: '[^'\n]*?(\w+)(?: \[[^'\n]*)?' redeclared as different kind[^\n]*\n(?:[^\n]*\n){0,16}?/[^\n]*include/[^\n]*note: previous declaration",
        "`$1` is the name of a POSIX or C library function here, though it may be free on Windows; rename it",
    ),
    (
        r"error CS0(?:103: The name|246: The type or namespace name) `(Console|Math|List|Dictionary)'",
        "Mono has no implicit `using`; add the one for `$1`, such as `using System;`",
    ),
];

/// `command` is the one that failed in `workspace`.
pub fn rejection(
    workspace: &Workspace<'_>,
    language: Option<&Language>,
    command: &[OsString],
) -> Rejection {
    let execution = &workspace.execution;
    let stderr = execution.stderr.bytes();
    let steady = pattern(TEMPORARY_OBJECT).map(|name| name.replace_all(&stderr, b""));
    let said = visible_lines(steady.as_deref().unwrap_or(&stderr));
    let plain = said.replace(['‘', '’'], "'");
    if pattern(TOO_MUCH_DATA).is_ok_and(|sign| sign.is_match(plain.as_bytes())) {
        return Rejection {
            output: "the program cannot be linked: its global arrays take more than 2 GB"
                .to_owned(),
            hint: Some("make them small enough for the memory limit".to_owned()),
            ..Rejection::default()
        };
    }

    let short = |line: &str| clipped_line(line.as_bytes(), LONGEST_LINE);
    let mut lines: Vec<String> = said.trim().lines().take(MOST_LINES + 1).map(short).collect();
    if let Some(last) = lines.get_mut(MOST_LINES) {
        "[...]".clone_into(last);
    }
    let ending = format!("the compiler {}", execution.ending());
    if execution.stop.is_some() {
        lines.insert(0, format!("{ending} (it may use {} and {MEMORY})", show_duration(TIME)));
    } else if lines.is_empty() {
        lines.push(ending);
    }
    let signs = language.and_then(|language| language.settings.missing.as_deref());
    let missing = missing_name(signs.unwrap_or_default(), &stderr);
    let hint = known_cause(&plain).or_else(|| {
        let name = missing.as_deref()?;
        Some(if workspace.hides_files() && is_on_this_machine(name, command) {
            format!("{name} is on this machine, but the sandbox hides it; `readable` in the settings shows it")
        } else {
            format!("{name} is not installed, and is not among the program's own sources or in `include_dirs`")
        })
    });
    Rejection { output: lines.join("\n"), hint, missing, builds_as: None }
}

fn known_cause(output: &str) -> Option<String> {
    HINTS.iter().find_map(|(sign, hint)| {
        let found = pattern(sign).ok()?.captures(output.as_bytes())?;
        let name = found.get(1).map_or(&[][..], |name| name.as_bytes());
        Some(hint.replace("$1", &String::from_utf8_lossy(name)))
    })
}

/// Whether the header exists outside the sandbox, by its own path or in a `-I` folder of `command`.
fn is_on_this_machine(header: &str, command: &[OsString]) -> bool {
    let words = command.iter().filter_map(|word| word.to_str());
    let folders = words.map(|word| Path::new(word.strip_prefix("-I").unwrap_or(word)));
    let mut places = folders.map(|folder| folder.join(header));
    places.any(|place| place.is_absolute() && place.is_file())
}
