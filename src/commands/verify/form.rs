//! The form of a test file, whatever it says: line ends, encoding and stray whitespace.

use memchr::{memchr, memchr_iter, memmem};

use crate::compare::Spacing;
use crate::problem::{Problem, TestCase};
use crate::report::{Code, Finding};
use crate::text::line_ends::without_windows_marks;
use crate::text::text_file::{BYTE_ORDER_MARK, is_utf16};
use crate::units::limits::ByteSize;

pub const LARGEST_FILE: ByteSize = ByteSize::mib(2048);
const FIX: &str = "`verify --fix` fixes it";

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
