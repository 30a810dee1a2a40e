//! Splitting a spec into tokens, and stepping through them. Every token knows its place, and a
//! character that has no meaning gets an error that says what to type in its stead.

use crate::spec::SpecError;
use crate::spec::formula::Position;
use crate::text::wording::{clipped, visible};

const SYMBOLS: [&str; 23] = [
    "..", "<=", ">=", "==", "!=", "<", ">", "=", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]",
    "{", "}", ",", ":", "~",
];
pub const MOST_DIGITS: u32 = 18;

#[derive(Clone, Debug, PartialEq)]
pub enum Class {
    Name,
    /// A value times `10^digits`, and those digits.
    Number(i128, u32),
    Quoted(String),
    Symbol,
    LineEnd,
    End,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub place: Position,
    offset: usize,
}

pub struct Tokens<'a> {
    source: &'a str,
    list: Vec<Token<'a>>,
    next: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Result<Self, SpecError> {
        let source = source.strip_prefix('\u{feff}').unwrap_or(source);
        let mut list = Vec::new();
        let (mut offset, mut place) = (0, Position { line: 1, column: 1 });
        while offset < source.len() {
            let (class, length) = scan(&source[offset..]).map_err(|fault| place.error(fault))?;
            let text = &source[offset..offset + length];
            let after = match class {
                Some(Class::LineEnd) => Position { line: place.line + 1, column: 1 },
                _ => Position { column: place.column + text.chars().count(), ..place },
            };
            list.extend(class.map(|class| Token { class, text, place, offset }));
            (offset, place) = (offset + length, after);
        }
        list.push(Token { class: Class::End, text: "", place, offset });
        Ok(Self { source, list, next: 0 })
    }

    pub fn peek(&self) -> &Token<'a> {
        &self.list[self.next]
    }

    /// The text of the token after the next.
    pub fn second(&self) -> &'a str {
        self.list.get(self.next + 1).map_or("", |token| token.text)
    }

    /// Whether a `{` comes on this line before any `:`, which a declaration would have.
    pub fn opens_block(&self) -> bool {
        let mut line =
            self.list[self.next..].iter().take_while(|token| token.class != Class::LineEnd);
        line.find(|token| matches!(token.text, "{" | ":")).is_some_and(|token| token.text == "{")
    }

    pub fn text_between(&self, first: &Token<'_>, last: &Token<'_>) -> &'a str {
        self.source.get(first.offset..last.offset + last.text.len()).unwrap_or_default()
    }

    pub fn place(&self) -> Position {
        self.peek().place
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek().clone();
        self.next += usize::from(token.class != Class::End);
        token
    }

    /// Steps over the next token if it is this word or symbol.
    pub fn take(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.next += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str, example: &str) -> Result<(), SpecError> {
        if self.take(text) {
            return Ok(());
        }
        Err(self.unexpected(&format!("`{text}`, as in `{example}`")))
    }

    pub fn take_quoted(&mut self) -> Option<String> {
        let Class::Quoted(text) = self.peek().class.clone() else { return None };
        self.advance();
        Some(text)
    }

    pub fn skip_line_ends(&mut self) {
        while self.peek().class == Class::LineEnd {
            self.advance();
        }
    }

    pub fn unexpected(&self, wanted: &str) -> SpecError {
        let found = match self.peek().class {
            Class::LineEnd => "the end of the line".to_owned(),
            Class::End => "the end of the text".to_owned(),
            _ => format!("`{}`", clipped(self.peek().text.as_bytes(), 40)),
        };
        self.place().error(format!("expected {wanted}, but found {found}"))
    }

    /// The source from the start of `first` to the end of the last token taken.
    pub fn text_since(&self, first: &Token<'_>) -> String {
        let last = &self.list[self.next.saturating_sub(1)];
        clipped(self.text_between(first, last).as_bytes(), 120)
    }
}

/// The class and length of the token that `rest` starts with; no class for blanks and comments.
fn scan(rest: &str) -> Result<(Option<Class>, usize), String> {
    let length_while = |keep: fn(char) -> bool| rest.find(|c| !keep(c)).unwrap_or(rest.len());
    let (class, length) = match rest.chars().next().unwrap_or(' ') {
        ' ' | '\t' => return Ok((None, 1)),
        '#' => return Ok((None, length_while(|c| c != '\n' && c != '\r'))),
        '\n' | '\r' => (Class::LineEnd, if rest.starts_with("\r\n") { 2 } else { 1 }),
        '"' => quoted(rest)?,
        '0'..='9' => number(rest)?,
        'a'..='z' | 'A'..='Z' | '_' => {
            (Class::Name, length_while(|c| c.is_ascii_alphanumeric() || c == '_'))
        }
        other => match SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            Some(symbol) => (Class::Symbol, symbol.len()),
            None => return Err(stray(other)),
        },
    };
    Ok((Some(class), length))
}

fn quoted(rest: &str) -> Result<(Class, usize), String> {
    let mut text = String::new();
    let mut chars = rest.char_indices().skip(1).peekable();
    while let Some((at, c)) = chars.next().filter(|(_, c)| !matches!(c, '\n' | '\r')) {
        match c {
            '"' => return Ok((Class::Quoted(text), at + 1)),
            '\\' => text.push(chars.next_if(|(_, c)| matches!(c, '"' | '\\')).map_or(c, |e| e.1)),
            _ => text.push(c),
        }
    }
    Err(match text.chars().find(|c| matches!(c, '“' | '”')) {
        Some(curly) => stray(curly),
        None => r#"this quote is never closed; end it with " (a backslash is \\)"#.to_owned(),
    })
}

fn number(rest: &str) -> Result<(Class, usize), String> {
    let bytes = rest.as_bytes();
    let continues = |at: &usize| match bytes[*at] {
        b'.' => bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
        b'-' | b'+' => matches!(bytes[at - 1], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    let length = 1 + (1..bytes.len()).take_while(continues).count();
    let (value, digits) = scaled(&rest[..length].replace('_', "")).ok_or_else(|| {
        format!(
            "`{}` is not a usable number; write one like 200000, 2*10^5, 2e5 or 0.5, \
             below 10^38 and with at most {MOST_DIGITS} digits after the point",
            clipped(&bytes[..length], 40)
        )
    })?;
    Ok((Class::Number(value, digits), length))
}

fn scaled(text: &str) -> Option<(i128, u32)> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (units, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let value: i128 = format!("{units}{fraction}").parse().ok()?;
    let shift = exponent.parse::<i32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
    match shift.unsigned_abs() {
        zeros if shift >= 0 => Some((value.checked_mul(10i128.checked_pow(zeros)?)?, 0)),
        digits => (digits <= MOST_DIGITS).then_some((value, digits)),
    }
}

fn stray(c: char) -> String {
    let remedy = match c {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' | '\'' => {
            "use the straight double quote \""
        }
        '−' | '–' | '—' => "use the plain minus sign -",
        '×' | '·' | '⋅' => "use *",
        '：' => "use the plain colon :",
        '，' => "use the plain comma ,",
        '≤' => "use <=",
        '≥' => "use >=",
        '≠' => "use !=",
        '…' | '.' => "write a range as 1..9 and a decimal as 0.5",
        '&' | '|' | '!' => "use `and`, `or` and `not`",
        ';' => "start a new line",
        _ if c.is_whitespace() => "use a plain space",
        _ => "remove it, or put it in quotes if the input holds it",
    };
    format!("`{}` has no meaning here; {remedy}", visible(c.to_string().as_bytes()))
}
