//! An input as lines of tokens, whatever its line ends and its spacing.

use crate::text::text_file::without_mark;
pub struct Lines<'a> {
    lines: Vec<&'a [u8]>,
    /// For each line, its count of tokens, and how many lines in a row from there have that many.
    widths: Vec<(u32, u32)>,
    /// The lines from here on are empty.
    pub end: usize,
    pub bytes: usize,
}

impl<'a> Lines<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        let mut rest = without_mark(input);
        let mut lines = Vec::new();
        while !rest.is_empty() {
            let end = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            lines.push(&rest[..end]);
            let ending = if rest[end..].starts_with(b"\r\n") { 2 } else { 1 };
            rest = &rest[rest.len().min(end + ending)..];
        }
        // An empty last line is often left out.
        lines.push(&[]);
        let mut widths: Vec<_> = lines.iter().map(|line| (split(line).count() as u32, 1)).collect();
        for at in (1..widths.len()).rev() {
            if widths[at - 1].0 == widths[at].0 {
                widths[at - 1].1 += widths[at].1;
            }
        }
        let end = widths.iter().rposition(|(width, _)| *width > 0).map_or(0, |last| last + 1);
        Self { lines, widths, end, bytes: input.len() }
    }

    pub fn width(&self, line: usize) -> Option<usize> {
        self.widths.get(line).map(|(width, _)| *width as usize)
    }

    /// How many lines in a row, from this one, have its count of tokens.
    pub fn run(&self, line: usize) -> usize {
        self.widths.get(line).map_or(0, |(_, run)| *run as usize)
    }

    pub fn left(&self, line: usize) -> usize {
        self.lines.len().saturating_sub(line)
    }

    pub fn tokens(&self, line: usize) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        split(self.lines.get(line).copied().unwrap_or_default())
    }

    /// Returns the line without the blanks at its ends.
    pub fn text(&self, line: usize) -> Option<&'a [u8]> {
        self.lines.get(line).map(|text| text.trim_ascii())
    }

    /// True if some token of the line is no number.
    pub fn has_word(&self, line: usize) -> bool {
        let is_numeral = |byte: &u8| byte.is_ascii_digit() || matches!(byte, b'-' | b'.');
        self.tokens(line).any(|token| !token.iter().all(is_numeral))
    }

    /// The line with single spaces.
    pub fn tidy(&self, line: usize) -> Vec<u8> {
        self.tokens(line).collect::<Vec<_>>().join(&b' ')
    }
}

fn split(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|byte| matches!(byte, b' ' | b'\t')).filter(|token| !token.is_empty())
}

/// The value of a token that a spec would take for an integer, if it fits 64 bits.
#[inline]
pub fn integer(token: &[u8]) -> Option<i64> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    if digits.is_empty() || (digits[0] == b'0' && token.len() > 1) {
        return None;
    }
    let append = |value: i64, digit: &u8| {
        value.checked_mul(10)?.checked_add(char::from(*digit).to_digit(10)?.into())
    };
    let value = digits.iter().try_fold(0, append)?;
    Some(if digits.len() < token.len() { -value } else { value })
}
