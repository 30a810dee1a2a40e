//! Cuts any bytes into tokens, in one pass and without recursion. Nothing is an error: a string
//! or a comment that is never closed ends with its line, or with the text.

use std::ops::Range;

use super::table::{Quote, RawStrings, Syntax};
use crate::text::text_file::without_mark;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Comment,
    /// With its quotes and prefix; also a character or a regular expression. Code inside a
    /// string, as in `f"{x}"`, has tokens of its own between the string's pieces.
    String,
    Number,
    Keyword,
    Name,
    /// Also brackets and other punctuation.
    Operator,
    /// The `#` that starts a preprocessor line.
    Directive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// Whether it is part of a preprocessor line.
    pub in_directive: bool,
    /// True for the first token of a line. A backslash joins two lines.
    pub starts_line: bool,
    /// Where it starts, counted from 1.
    pub line: u32,
    start: u32,
    end: u32,
}

impl Token {
    /// Its bytes in the text.
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub struct Lexer<'a> {
    syntax: &'a Syntax,
    text: &'a [u8],
    at: usize,
    line: u32,
    starts_line: bool,
    in_directive: bool,
    /// Whether the last token ends a value, so that a `/` divides.
    after_value: bool,
    /// The strings whose code is being read, each with the count of brackets open in that code.
    holes: Vec<(Literal<'a>, usize)>,
}

/// A string that has been opened.
#[derive(Clone, Copy)]
struct Literal<'a> {
    quote: &'a Quote,
    hole: Option<&'a str>,
}

const LONGEST_OPERATOR: usize = 4;
const LONGEST_RAW_DELIMITER: usize = 16;

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        self.skip_space();
        let start = self.at;
        let kind = self.token(*self.text.get(start)?);
        self.at = self.at.min(self.text.len());
        let token = Token {
            kind,
            in_directive: self.in_directive,
            starts_line: self.starts_line,
            line: self.line,
            start: start as u32,
            end: self.at as u32,
        };
        let text = &self.text[token.range()];
        if matches!(kind, TokenKind::Comment | TokenKind::String) {
            let is_end = |at: &usize| text[*at] == b'\n' || text.get(at + 1) != Some(&b'\n');
            self.line += memchr::memchr2_iter(b'\n', b'\r', text).filter(is_end).count() as u32;
        }
        if kind != TokenKind::Comment {
            self.starts_line = false;
            self.after_value =
                matches!(kind, TokenKind::Name | TokenKind::Number | TokenKind::String)
                    || matches!(text, b")" | b"]" | b"++" | b"--" | b"this");
        }
        Some(token)
    }
}

impl<'a> Lexer<'a> {
    pub fn new(syntax: &'a Syntax, text: &'a [u8]) -> Self {
        Self {
            syntax,
            text: &text[..text.len().min(u32::MAX as usize)],
            at: text.len() - without_mark(text).len(),
            line: 1,
            starts_line: true,
            in_directive: false,
            after_value: false,
            holes: Vec::new(),
        }
    }

    fn skip_space(&mut self) {
        loop {
            let (length, lines) = match self.rest() {
                [b'\\', b'\r', b'\n', ..] => (3, 1),
                [b'\\', b'\n' | b'\r', ..] => (2, 1),
                [b'\r', b'\n', ..] => (1, 0),
                [b'\n' | b'\r', ..] => {
                    self.holes.pop_if(|(literal, _)| !literal.quote.multiline);
                    (self.starts_line, self.in_directive) = (self.holes.is_empty(), false);
                    (1, 1)
                }
                [byte, ..] if *byte <= b' ' => (1, 0),
                _ => return,
            };
            self.at += length;
            self.line += lines;
        }
    }

    fn token(&mut self, first: u8) -> TokenKind {
        if first.is_ascii_digit() || self.starts_fraction() {
            return self.number();
        }
        if first.is_ascii_alphabetic() || first == b'_' || !first.is_ascii() {
            return self.word();
        }
        if let Some((literal, _)) = self.holes.pop_if(|(literal, open)| {
            let starts_format = first == b':' && literal.hole == Some("{");
            *open == 0 && (matches!(first, b'}' | b')') || starts_format)
        }) {
            self.at += 1;
            return self.string(literal);
        }
        if self.comment() {
            return TokenKind::Comment;
        }
        if first == b'#' && self.syntax.directives && self.starts_line {
            self.at += 1;
            self.in_directive = true;
            return TokenKind::Directive;
        }
        if self.starts_lifetime() {
            self.at += 1;
            self.skip_word();
            return TokenKind::Name;
        }
        if let Some(quote) = self.open_quote() {
            return self.string(Literal { quote, hole: quote.hole.as_deref() });
        }
        if first == b'/' && self.syntax.regex_literals && !self.after_value {
            return self.regex();
        }
        self.operator(first)
    }

    fn number(&mut self) -> TokenKind {
        let is_hex = matches!(self.rest(), [b'0', b'x' | b'X', ..]);
        loop {
            self.at += match self.rest() {
                [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] if !is_hex => 2,
                // Neither the range `1..n` nor the call `1.max(n)`.
                [b'.', b'.', ..] => break,
                [b'.', one, two, ..] if one.is_ascii_alphabetic() && two.is_ascii_alphabetic() => {
                    break;
                }
                [byte, ..] if byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.') => 1,
                [byte, next, ..]
                    if self.syntax.digit_separator == Some(char::from(*byte))
                        && next.is_ascii_hexdigit() =>
                {
                    1
                }
                _ => break,
            };
        }
        TokenKind::Number
    }

    fn word(&mut self) -> TokenKind {
        let (syntax, start) = (self.syntax, self.at);
        self.skip_word();
        let word = &self.text[start..self.at];
        if matches!(self.rest(), [b'"' | b'\'' | b'#', ..]) && syntax.string_prefixes.has(word) {
            if word.to_ascii_lowercase().ends_with(b"r") && self.raw_string() {
                return TokenKind::String;
            }
            if let Some(quote) = self.open_quote() {
                let is_format = syntax.format_prefixes.bytes().any(|letter| word.contains(&letter));
                return self.string(Literal { quote, hole: is_format.then_some("{") });
            }
        }
        if syntax.is_among(word, &syntax.keywords) || syntax.is_among(word, &syntax.primitive_types)
        {
            TokenKind::Keyword
        } else {
            TokenKind::Name
        }
    }

    /// Skips a comment, if one starts here.
    fn comment(&mut self) -> bool {
        let syntax = self.syntax;
        let is_inside_word = syntax.comments_start_words
            && self.text[..self.at].last().is_some_and(|byte| !b" \t\r\n;".contains(byte));
        if !is_inside_word && syntax.line_comments.iter().any(|start| self.sees(start)) {
            let line = self.rest().split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
            self.at += line.trim_ascii_end().len();
            return true;
        }
        let Some((open, close)) = syntax.block_comments.iter().find(|(open, _)| self.sees(open))
        else {
            return false;
        };
        self.at += open.len();
        let mut depth = 1;
        while depth > 0 && self.at < self.text.len() {
            if self.take(close) {
                depth -= 1;
            } else if syntax.nested_comments && self.take(open) {
                depth += 1;
            } else {
                self.at += 1;
            }
        }
        true
    }

    fn open_quote(&mut self) -> Option<&'a Quote> {
        self.syntax.quotes.iter().find(|quote| self.take(&quote.open))
    }

    /// Reads on to the string's end, or to the next code inside it.
    fn string(&mut self, literal: Literal<'a>) -> TokenKind {
        let Literal { quote, hole } = literal;
        while !self.take(quote.close.as_ref().unwrap_or(&quote.open)) {
            self.at += match self.rest() {
                [] => break,
                [b'\n' | b'\r', ..] if !quote.multiline => break,
                [b'\\', b'\r', b'\n', ..] if !quote.raw => 3,
                [b'\\', _, ..] if !quote.raw => 2,
                [b'{', b'{', ..] if hole == Some("{") => 2,
                _ if hole.is_some_and(|start| self.take(start)) => {
                    self.holes.push((literal, 0));
                    break;
                }
                _ => 1,
            };
        }
        TokenKind::String
    }

    /// Skips a string that chooses its own end, if one starts here.
    fn raw_string(&mut self) -> bool {
        let rest = self.rest();
        let head = &rest[..rest.len().min(LONGEST_RAW_DELIMITER + 2)];
        let position = |wanted: u8| head.iter().position(|byte| *byte == wanted);
        let (last, close) = match (self.syntax.raw_strings, position(b'"'), position(b'(')) {
            (Some(RawStrings::Delimited), Some(0), Some(bracket)) => {
                (bracket, [b")", &head[1..bracket], b"\""].concat())
            }
            (Some(RawStrings::Hashed), Some(quote), _)
                if head[..quote].iter().all(|byte| *byte == b'#') =>
            {
                (quote, [b"\"", &head[..quote]].concat())
            }
            _ => return false,
        };
        let found = memchr::memmem::find(&rest[last + 1..], &close);
        self.at += found.map_or(rest.len(), |length| last + 1 + length + close.len());
        true
    }

    fn regex(&mut self) -> TokenKind {
        let mut in_class = false;
        self.at += 1;
        while let [byte, ..] = self.rest()
            && !b"\r\n".contains(byte)
        {
            self.at += 1;
            match byte {
                b'\\' if !self.rest().is_empty() => self.at += 1,
                b'[' | b']' => in_class = *byte == b'[',
                b'/' if !in_class => break,
                _ => {}
            }
        }
        self.skip_word();
        TokenKind::String
    }

    fn operator(&mut self, first: u8) -> TokenKind {
        let rest = self.rest();
        let signs = rest.iter().take(LONGEST_OPERATOR).take_while(|byte| is_sign(**byte)).count();
        let known = (2..=signs).rev().find(|length| self.syntax.operators.has(&rest[..*length]));
        self.at += known.unwrap_or(1);
        match (self.holes.last_mut(), first) {
            (Some((_, open)), b'(' | b'[' | b'{') => *open += 1,
            (Some((_, open)), b')' | b']' | b'}') => *open = open.saturating_sub(1),
            _ => {}
        }
        TokenKind::Operator
    }

    /// `.5`, but not the field in `pair.0`.
    fn starts_fraction(&self) -> bool {
        matches!(self.rest(), [b'.', b'0'..=b'9', ..]) && !self.after_value
    }

    fn starts_lifetime(&self) -> bool {
        self.syntax.lifetimes
            && matches!(self.rest(), [b'\'', b'a'..=b'z' | b'A'..=b'Z' | b'_', next, ..] if *next != b'\'')
    }

    fn skip_word(&mut self) {
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_' || **byte > 127;
        self.at += self.rest().iter().take_while(is_part).count();
    }

    fn take(&mut self, wanted: &str) -> bool {
        let is_there = self.sees(wanted);
        if is_there {
            self.at += wanted.len();
        }
        is_there
    }

    fn sees(&self, wanted: &str) -> bool {
        self.rest().starts_with(wanted.as_bytes())
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }
}

/// Whether `byte` can be part of a longer operator.
fn is_sign(byte: u8) -> bool {
    b"=!<>&|+-*/%^:.?~;".contains(&byte)
}
