//! Describing a difference: its line and column, both tokens, and the text around them.

use std::io;

use super::scan::Split;
use super::window::{Source, Window, is_space, read_range};
use crate::report::Excerpt;
use crate::text::text_file::without_mark;
use crate::text::wording::{char_start, clipped, visible};

/// Bytes shown on each side of the difference, and of the token itself.
const CONTEXT: usize = 32;
const LONGEST_TOKEN: usize = 40;

pub struct Difference {
    pub expected: Location,
    pub actual: Location,
    pub in_spacing: bool,
}

pub struct Location {
    column: u64,
    /// The token or the whitespace that starts here; empty at the end of the file.
    pub token: Vec<u8>,
    excerpt: Excerpt,
    file_is_empty: bool,
}

impl Difference {
    pub fn at(split: Split, answer: &dyn Source, output: &dyn Source) -> io::Result<Self> {
        Ok(Self {
            expected: Location::read(answer, split.answer)?,
            actual: Location::read(output, split.output)?,
            in_spacing: split.in_spacing,
        })
    }

    pub fn message(&self) -> String {
        let place = format!("line {}, column {}", self.actual.excerpt.line, self.actual.column);
        let (expected, actual) = (self.expected.quoted(), self.actual.quoted());
        if self.actual.file_is_empty {
            format!("the output ended early: it is empty, expected {expected}")
        } else if self.actual.token.is_empty() {
            format!("{place}: the output ended early, expected {expected}")
        } else {
            format!("{place}: expected {expected}, got {actual}")
        }
    }

    pub fn into_excerpts(self) -> (Excerpt, Excerpt) {
        (self.expected.excerpt, self.actual.excerpt)
    }
}

impl Location {
    fn read(source: &dyn Source, offset: u64) -> io::Result<Self> {
        let (line, line_start) = line_of(source, offset)?;
        let shown_from = line_start.max(offset.saturating_sub(CONTEXT as u64));
        let before = read_range(source, shown_from, (offset - shown_from) as usize)?;
        let before = without_mark(&before);
        let is_cut = shown_from > line_start;

        let rest = read_range(source, offset, 4 * LONGEST_TOKEN)?;
        let token = rest.chunk_by(|a, b| is_space(*a) == is_space(*b)).next().unwrap_or_default();
        let after = if token.contains(&b'\n') { &[] } else { &rest[token.len()..] };
        let after = after.split(|byte| matches!(byte, b'\r' | b'\n')).next().unwrap_or_default();

        let excerpt = Excerpt {
            line,
            before: if is_cut {
                let whole_from = char_start(before, 3.min(before.len()));
                format!("…{}", visible(&before[whole_from..]))
            } else {
                visible(before)
            },
            focus: clipped(token, LONGEST_TOKEN),
            after: clipped(after, CONTEXT),
        };
        let column = if is_cut { offset - line_start } else { count_chars(before) } + 1;
        Ok(Self { column, token: token.to_vec(), excerpt, file_is_empty: source.size()? == 0 })
    }

    fn quoted(&self) -> String {
        match self.token.as_slice() {
            [] => "the end of the output".to_owned(),
            b" " => "a space".to_owned(),
            b"\n" => "a line end".to_owned(),
            _ => format!("`{}`", self.excerpt.focus),
        }
    }
}

fn count_chars(bytes: &[u8]) -> u64 {
    String::from_utf8_lossy(bytes).chars().count() as u64
}

/// The number of the line that holds `offset`, and the offset at which that line starts.
pub fn line_of(source: &dyn Source, offset: u64) -> io::Result<(u64, u64)> {
    let (mut line, mut line_start) = (1, 0);
    let mut window = Window::new(source)?;
    while window.offset() < offset && window.peek().is_some() {
        let length = (offset - window.offset()).min(window.ahead().len() as u64) as usize;
        let block = &window.ahead()[..length];
        line += memchr::memchr_iter(b'\n', block).count() as u64;
        if let Some(last) = memchr::memrchr(b'\n', block) {
            line_start = window.offset() + last as u64 + 1;
        }
        window.advance(length)?;
    }
    Ok((line, line_start))
}
