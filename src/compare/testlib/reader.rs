//! Reading a file by testlib's rules. What cannot be read is a presentation error in the
//! output, and the jury's fault in the answer.

use std::io;

use crate::compare::window::{Source, Window};
use crate::report::Verdict;
use crate::text::wording::clipped;

/// Why a check ended before it could accept.
pub enum Halt {
    Rejected(Verdict, String),
    Io(io::Error),
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

pub type Checked<T = ()> = Result<T, Halt>;

pub struct Reader<'a> {
    window: Window<'a>,
    is_answer: bool,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a dyn Source, is_answer: bool) -> io::Result<Self> {
        let mut window = Window::new(source)?;
        window.skip_byte_order_mark()?;
        Ok(Self { window, is_answer })
    }

    pub fn malformed<T>(&self, what: String) -> Checked<T> {
        Err(if self.is_answer {
            Halt::Rejected(Verdict::JudgeError, format!("the answer file is malformed: {what}"))
        } else {
            Halt::Rejected(Verdict::Presentation, what)
        })
    }

    pub fn has_bytes(&self) -> bool {
        self.window.peek().is_some()
    }

    pub fn has_token(&mut self) -> Checked<bool> {
        self.window.skip_while(is_separator)?;
        Ok(self.has_bytes())
    }

    pub fn expect_end(&mut self) -> Checked {
        if !self.has_token()? {
            return Ok(());
        }
        let extra = self.word()?;
        self.malformed(format!("expected the end of the output, got {}", quote(&extra)))
    }

    pub fn word(&mut self) -> Checked<Vec<u8>> {
        if !self.has_token()? {
            return self.malformed("the output ended early".to_owned());
        }
        self.take_until(is_separator)
    }

    /// The next line without its LF or CRLF; an empty one past the end.
    pub fn line(&mut self) -> Checked<Vec<u8>> {
        let mut line = self.take_until(|byte| byte == b'\n')?;
        if self.has_bytes() {
            self.window.advance(1)?;
            line.pop_if(|byte| *byte == b'\r');
        }
        Ok(line)
    }

    pub fn integer(&mut self) -> Checked<i64> {
        let word = self.word()?;
        self.to_integer(&word)
    }

    pub fn to_integer(&self, word: &[u8]) -> Checked<i64> {
        let text = str::from_utf8(word).ok().filter(|_| is_canonical_integer(word));
        match text.and_then(|text| text.parse().ok()) {
            Some(number) => Ok(number),
            None => self.malformed(format!("expected an integer, got {}", quote(word))),
        }
    }

    pub fn real(&mut self) -> Checked<f64> {
        let word = self.word()?;
        // scanf, which testlib reads with, takes an exponent mark with no digits after it.
        let mut endings = [&b"e"[..], b"E", b"e+", b"E+", b"e-", b"E-"].into_iter();
        let number = endings.find_map(|ending| word.strip_suffix(ending)).unwrap_or(&word);
        let is_plain = word.iter().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte))
            && word.iter().filter(|byte| byte.eq_ignore_ascii_case(&b'e')).count() <= 1;
        match fast_float2::parse(number) {
            Ok(number) if is_plain => Ok(number),
            _ => self.malformed(format!("expected a number, got {}", quote(&word))),
        }
    }

    pub fn yes_or_no(&mut self) -> Checked<&'static str> {
        let word = self.word()?;
        match ["YES", "NO"].into_iter().find(|known| known.as_bytes().eq_ignore_ascii_case(&word)) {
            Some(known) => Ok(known),
            None => self.malformed(format!("expected YES or NO, got {}", quote(&word))),
        }
    }

    fn take_until(&mut self, is_end: impl Fn(u8) -> bool) -> Checked<Vec<u8>> {
        let mut taken = Vec::new();
        self.window.skip_while(|byte| {
            taken.extend((!is_end(byte)).then_some(byte));
            !is_end(byte)
        })?;
        Ok(taken)
    }
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

/// No plus sign, no leading zero and no `-0`.
pub fn is_canonical_integer(word: &[u8]) -> bool {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    word == b"0" || (matches!(digits, [b'1'..=b'9', ..]) && digits.iter().all(u8::is_ascii_digit))
}

pub fn quote(bytes: &[u8]) -> String {
    format!("`{}`", clipped(bytes, 60))
}
