//! A position in an input, and the rules of spacing. Lines may end in LF, CRLF or CR after any
//! blanks, and the last needs no end; everything else is exact.

use crate::spec::{Culprit, InputError, SpecError, decimal};
use crate::text::text_file::without_mark;
use crate::text::wording::clipped;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    bytes: &'a [u8],
    pub at: usize,
    /// Nothing has been read on this line, so no space comes before the next token.
    is_fresh: bool,
    /// The next piece goes on with the token that was begun.
    pub is_glued: bool,
}

/// An error whose line and column are not counted until it is shown.
pub enum Fault {
    Input { at: usize, message: String },
    Spec(SpecError),
}

pub type ReadResult<T = ()> = Result<T, Box<Fault>>;

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes: without_mark(bytes), at: 0, is_fresh: true, is_glued: false }
    }

    pub fn is_at_end(&self) -> bool {
        self.at == self.bytes.len()
    }

    pub fn is_at_line_end(&self) -> bool {
        matches!(self.bytes.get(self.after_blanks()), None | Some(b'\n' | b'\r'))
    }

    /// Steps over the space before a token, and returns where the token starts.
    #[inline]
    pub fn start_token(&mut self, wanted: impl FnOnce() -> String) -> ReadResult<usize> {
        if std::mem::take(&mut self.is_glued) {
            return Ok(self.at);
        }
        let start = self.at + usize::from(!self.is_fresh);
        let is_spaced = self.is_fresh || self.bytes.get(self.at) == Some(&b' ');
        if !is_spaced || self.ends_token(start) {
            return Err(self.missing(&wanted()));
        }
        (self.at, self.is_fresh) = (start, false);
        Ok(start)
    }

    pub fn token(&mut self) -> &'a [u8] {
        let start = self.at;
        while !self.ends_token(self.at) {
            self.at += 1;
        }
        &self.bytes[start..self.at]
    }

    /// Takes up to `most` bytes that are `wanted`, as one piece of a token.
    pub fn piece(&mut self, most: usize, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.bytes[self.at..];
        let length = rest.iter().take(most).take_while(|byte| wanted(**byte)).count();
        self.at += length;
        &rest[..length]
    }

    /// Takes a sign, up to `most_digits` digits and perhaps a fraction, as one piece of a token.
    pub fn numeral(&mut self, most_digits: usize, may_have_fraction: bool) -> &'a [u8] {
        let start = self.at;
        self.piece(1, |byte| byte == b'-');
        self.piece(most_digits, |byte| byte.is_ascii_digit());
        if may_have_fraction && matches!(self.bytes[self.at..], [b'.', b'0'..=b'9', ..]) {
            self.at += 1;
            self.piece(usize::MAX, |byte| byte.is_ascii_digit());
        }
        &self.bytes[start..self.at]
    }

    /// Takes the rest of the line, but for the blanks at its end.
    pub fn text(&mut self) -> &'a [u8] {
        let text = self.clone().piece(usize::MAX, |byte| !matches!(byte, b'\n' | b'\r'));
        let blanks = text.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        self.piece(text.len() - blanks, |_| true)
    }

    pub fn token_at(&self, at: usize) -> String {
        clipped(Self { at, ..*self }.token(), 40)
    }

    /// Where the token after `skipped` others starts, on whichever line.
    pub fn start_of_token(mut self, skipped: usize) -> usize {
        for _ in 0..skipped {
            self.skip_to_token();
            self.token();
        }
        self.skip_to_token();
        self.at
    }

    fn skip_to_token(&mut self) {
        while !self.is_at_end() && self.ends_token(self.at) {
            self.at += 1;
        }
    }

    #[inline]
    pub fn number(&mut self, digits: u32) -> Result<i128, String> {
        match if digits == 0 { self.plain_integer() } else { None } {
            Some(value) => Ok(value.into()),
            None => decimal::read(self.token(), digits),
        }
    }

    /// The common case alone; it moves only if it succeeds.
    #[inline]
    fn plain_integer(&mut self) -> Option<i64> {
        let is_negative = self.bytes.get(self.at) == Some(&b'-');
        let start = self.at + usize::from(is_negative);
        let (mut end, mut value) = (start, 0i64);
        while let Some(digit @ b'0'..=b'9') = self.bytes.get(end) {
            value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
            end += 1;
        }
        let is_plain = (1..=18).contains(&(end - start))
            && self.ends_token(end)
            && (self.bytes[start] != b'0' || end == self.at + 1);
        is_plain.then(|| {
            self.at = end;
            if is_negative { -value } else { value }
        })
    }

    /// Steps over `text` if it stands here, and ends a token unless that `is_open`.
    pub fn take(&mut self, text: &str, is_open: bool) -> bool {
        let end = self.at + text.len();
        let found =
            self.bytes[self.at..].starts_with(text.as_bytes()) && (is_open || self.ends_token(end));
        self.at = if found { end } else { self.at };
        found
    }

    /// Steps over this line if it is `text`.
    pub fn take_line(&mut self, text: &str) -> bool {
        let mut ahead = *self;
        let found = !self.is_at_end() && ahead.take(text, false) && ahead.is_at_line_end();
        if found {
            ahead.next_line();
            *self = ahead;
        }
        found
    }

    #[inline]
    pub fn end_line(&mut self) -> ReadResult {
        if self.is_fresh && self.is_at_end() {
            return Err(self.missing("an empty line"));
        }
        if !self.is_at_line_end() {
            let at = self.after_blanks();
            return Err(fault(at, format!("the line should end before `{}`", self.token_at(at))));
        }
        self.next_line();
        Ok(())
    }

    pub fn end_input(&self) -> ReadResult {
        let extra = match (self.is_at_end(), self.is_at_line_end()) {
            (true, _) => return Ok(()),
            (_, true) => "this empty line".to_owned(),
            (_, false) => format!("`{}`", self.token_at(self.after_blanks())),
        };
        Err(fault(self.at, format!("the input should end before {extra}")))
    }

    #[cold]
    pub fn missing(&self, wanted: &str) -> Box<Fault> {
        let message = match (self.is_fresh, self.is_at_line_end()) {
            (true, _) if self.is_at_end() => format!("the input ends where {wanted} should be"),
            (true, true) => format!("the line is empty where {wanted} should be"),
            (false, true) => format!("the line ends where {wanted} should be"),
            (true, false) => format!("the line starts with a blank before {wanted}; remove it"),
            (false, false) => format!("there must be exactly one space before {wanted}"),
        };
        fault(self.at, message)
    }

    pub fn locate(&self, fault: Fault) -> InputError {
        match fault {
            Fault::Spec(SpecError { line, column, message }) => {
                InputError { culprit: Culprit::Spec, line, column, message }
            }
            Fault::Input { at, message } => {
                let ends = memchr::memchr2_iter(b'\n', b'\r', &self.bytes[..at]);
                let (line, start) = ends
                    .filter(|end| !self.bytes[*end..].starts_with(b"\r\n"))
                    .fold((1, 0), |(line, _), end| (line + 1, end + 1));
                InputError { culprit: Culprit::Input, line, column: at - start + 1, message }
            }
        }
    }

    #[inline]
    fn next_line(&mut self) {
        let end = self.after_blanks();
        let length = if self.bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
        self.at = (end + length).min(self.bytes.len());
        (self.is_fresh, self.is_glued) = (true, false);
    }

    #[inline]
    fn after_blanks(&self) -> usize {
        self.at + self.bytes[self.at..].iter().take_while(|c| matches!(c, b' ' | b'\t')).count()
    }

    #[inline]
    fn ends_token(&self, at: usize) -> bool {
        matches!(self.bytes.get(at), None | Some(b' ' | b'\n' | b'\r' | b'\t'))
    }
}

#[cold]
pub fn fault(at: usize, message: String) -> Box<Fault> {
    Box::new(Fault::Input { at, message })
}

impl From<SpecError> for Box<Fault> {
    fn from(error: SpecError) -> Self {
        Self::new(Fault::Spec(error))
    }
}
