//! The form of a test file, whatever it says: line ends, encoding and stray whitespace;
//! and mending those that can be mended without changing a token.

use std::path::Path;

use memchr::{memchr, memchr_iter, memmem};

use crate::compare::Spacing;
use crate::engine::Session;
use crate::problem::{Problem, TestCase};
use crate::report::{Code, Finding};
use crate::testset::writing;
use crate::text::line_ends::without_windows_marks;
use crate::text::text_file::{BYTE_ORDER_MARK, is_utf16, read_bounded, to_utf8};
use crate::text::wording::reason;
use crate::units::limits::ByteSize;

pub const LARGEST_FILE: ByteSize = ByteSize::mib(2048);
const FIX: &str = "`verify --fix` mends it";

/// With `blanks_matter` false, stray whitespace is only a note. With `has_spec`, that says where
/// empty lines belong.
pub fn faults(bytes: &[u8], blanks_matter: bool, has_spec: bool) -> Vec<Finding> {
    let at =
        |text: &[u8], offset: usize| Some(memchr_iter(b'\n', &text[..offset]).count() as u64 + 1);
    if is_utf16(bytes) {
        return vec![
            Finding::error(
                Code::Encoding,
                "is saved as UTF-16, which programs neither read nor write",
            )
            .hint(FIX)
            .on_line(Some(1)),
        ];
    }
    let mut faults = Vec::new();
    if bytes.starts_with(BYTE_ORDER_MARK) {
        faults.push(
            Finding::warning(Code::Encoding, "starts with a byte-order mark")
                .hint(FIX)
                .on_line(Some(1)),
        );
    }
    if let Some(offset) =
        memchr(0, bytes).or_else(|| str::from_utf8(bytes).err().map(|error| error.valid_up_to()))
    {
        faults.push(
            Finding::warning(Code::Encoding, "holds bytes that are not UTF-8 text")
                .hint("save it as UTF-8")
                .on_line(at(bytes, offset)),
        );
    }
    if let Some(offset) = memchr(b'\r', bytes) {
        let kind = if bytes.get(offset + 1) == Some(&b'\n') {
            "Windows line ends (CRLF)"
        } else {
            "CR line ends"
        };
        faults.push(
            Finding::warning(Code::LineEndings, format!("has {kind}"))
                .hint(FIX)
                .on_line(at(bytes, offset)),
        );
    }

    let text = without_windows_marks(bytes);
    if text.trim_ascii().is_empty() {
        return faults;
    }
    let stray = if blanks_matter { Finding::warning } else { Finding::note };
    let last = text.len() - 1;
    let trailing =
        [&b" \n"[..], b"\t\n"].into_iter().filter_map(|blank| memmem::find(&text, blank)).min();
    let checks = [
        (
            trailing.or(matches!(text[last], b' ' | b'\t').then_some(last)),
            "has a line that ends in a blank; remove the blank".to_owned(),
        ),
        ((text[last] != b'\n').then_some(last), format!("does not end in a newline; {FIX}")),
        (
            (!has_spec && text.starts_with(b"\n")).then_some(0),
            "starts with an empty line; remove it if the format has none".to_owned(),
        ),
        (
            (!has_spec && text.ends_with(b"\n\n")).then_some(last),
            "ends in an empty line; remove it if the format has none".to_owned(),
        ),
    ];
    faults.extend(checks.into_iter().filter_map(|(offset, message)| {
        Some(stray(Code::Whitespace, message).on_line(at(&text, offset?)))
    }));
    faults
}

/// Whether the whitespace of the test's answer can decide a verdict.
pub fn is_exact(problem: &Problem, test: &TestCase) -> bool {
    matches!(
        test.rules.comparison.unwrap_or(problem.judging.comparison).spacing,
        Spacing::WholeLines | Spacing::Exact | Spacing::Strict
    )
}

/// Returns the files that were changed.
pub fn fix(session: &Session<'_>, problem: &Problem, findings: &mut Vec<Finding>) -> Vec<String> {
    let tests = problem.tests.iter().filter(|test| test.is_selected);
    let files = tests.flat_map(|test| {
        [
            Some((&test.input, true)),
            test.has_answer.then_some((&test.answer, !is_exact(problem, test))),
        ]
    });
    // A link's own file is fixed under its real name, if that is in the problem.
    let files: Vec<_> = files
        .flatten()
        .filter(|(path, _)| !path.is_symlink() && !problem.generated.made(path))
        .collect();
    let mut fixed = Vec::new();
    for (path, result) in session.each("fixing", &files, |(path, adds_newline)| {
        (*path, fix_file(problem, path, *adds_newline))
    }) {
        match result {
            Ok(changed) => fixed.extend(changed.then(|| problem.shown(path).display().to_string())),
            Err(error) => findings.push(problem.about(
                path,
                Finding::error(Code::NotWritten, format!("was not fixed: {}", reason(&error))),
            )),
        }
    }
    fixed
}

fn fix_file(problem: &Problem, path: &Path, adds_newline: bool) -> std::io::Result<bool> {
    let bytes = read_bounded(path, LARGEST_FILE)?;
    let text = to_utf8(bytes.clone());
    // In a file that is not text, a CR is data.
    if memchr(0, &text).is_some() || (is_utf16(&bytes) && !is_whole_utf16(&bytes, &text)) {
        return Ok(false);
    }
    let mut mended = without_windows_marks(&text).into_owned();
    if adds_newline && mended.last().is_some_and(|last| *last != b'\n') {
        mended.push(b'\n');
    }
    if mended == bytes {
        return Ok(false);
    }
    writing::write(problem, path, mended.as_slice(), true).map(|()| true)
}

/// Whether nothing was lost when `bytes` became `text`.
fn is_whole_utf16(bytes: &[u8], text: &[u8]) -> bool {
    bytes.len().is_multiple_of(2) && memmem::find(text, "\u{fffd}".as_bytes()).is_none()
}
