//! What follows the colon of a declaration: a range of numbers, or letters and a length.

use super::Parser;
use super::tokens::{Class, MOST_DIGITS};
use crate::spec::SpecError;
use crate::spec::alphabet::Alphabet;
use crate::spec::expr::Values;
use crate::spec::formula::{Formula, Position};
use crate::spec::model::{Form, VariableKind};

const MOST_WIDTH: i128 = 28;

pub struct Domain {
    pub kind: VariableKind,
    pub bounds: (Formula, Formula),
    pub digits: u32,
    pub form: Form,
}

impl Parser<'_> {
    pub(super) fn domain(&mut self) -> Result<Domain, SpecError> {
        let domain = if self.tokens.take("real") {
            self.real()?
        } else if self.tokens.take("word") {
            let example = r#"s: word "a-z" length 1..100"#;
            let alphabet = self.letters(example)?;
            self.word(alphabet, Form::Plain, example)?
        } else if self.tokens.second().starts_with('"') && self.tokens.take("text") {
            let example = r#"s: text "a-z,." length 1..100"#;
            let alphabet = self.letters_or_spaces(example)?;
            self.word(alphabet, Form::Text, example)?
        } else if self.tokens.second() == "length" && self.tokens.take("number") {
            let digits = Alphabet::new("0-9", b'0'..=b'9');
            self.word(digits, Form::LongNumber, "n: number length 1..100")?
        } else {
            self.integer()?
        };
        let (low, high) = &domain.bounds;
        let constant = |end: &Formula| end.expr.constant().map(|_| end.bound(&Values::default()));
        match (constant(low).transpose()?, constant(high).transpose()?) {
            (Some(least), Some(most)) if least > most => {
                let range = format!("{}..{}", low.text, high.text);
                Err(low.place.error(format!("`{range}` holds no value; the low bound comes first")))
            }
            _ => Ok(domain),
        }
    }

    fn real(&mut self) -> Result<Domain, SpecError> {
        let example = "x: real 0..1 digits 6";
        let low = self.number()?;
        self.tokens.expect("..", example)?;
        let high = self.number()?;
        self.tokens.expect("digits", example)?;
        let written = self.whole_number()?;
        let digits = (written.expr.constant().and_then(|digits| u32::try_from(digits).ok()))
            .filter(|digits| *digits <= MOST_DIGITS)
            .ok_or_else(|| written.error(format!("must be a number from 0 to {MOST_DIGITS}")))?;
        let bounds = (self.rounded(low, digits, true)?, self.rounded(high, digits, false)?);
        Ok(Domain { kind: VariableKind::Number, bounds, digits, form: Form::Plain })
    }

    fn integer(&mut self) -> Result<Domain, SpecError> {
        let low = self.whole_number()?;
        self.tokens.expect("..", "n: 1..100")?;
        let (bounds, mut form) = ((low, self.whole_number()?), Form::Plain);
        if self.tokens.take("width") {
            let written = self.whole_number()?;
            let width = written.expr.constant().filter(|width| (1..=MOST_WIDTH).contains(width));
            let fault = || written.error(format!("must be a number from 1 to {MOST_WIDTH}"));
            form = Form::Padded(width.ok_or_else(fault)? as usize);
        }
        Ok(Domain { kind: VariableKind::Number, bounds, digits: 0, form })
    }

    fn word(&mut self, letters: Alphabet, form: Form, example: &str) -> Result<Domain, SpecError> {
        let place = self.tokens.place();
        if letters.letters == b" " {
            return Err(place.error("a text needs characters other than the space"));
        }
        self.tokens.expect("length", example)?;
        let low = self.count()?;
        let high = if self.tokens.take("..") { self.count()? } else { low.clone() };
        Ok(Domain { kind: VariableKind::Word(letters), bounds: (low, high), digits: 0, form })
    }

    /// Reads letters among which there may be a space. It comes last, as the least plain of them.
    pub(super) fn letters_or_spaces(&mut self, example: &str) -> Result<Alphabet, SpecError> {
        let place = self.tokens.place();
        let is_allowed = |byte: u8| byte.is_ascii_graphic() || byte == b' ';
        match self.tokens.peek().class.clone() {
            Class::Quoted(text) if text.contains(' ') && text.bytes().all(is_allowed) => {
                self.tokens.advance();
                let mut letters = expand_ranges(text.as_bytes(), place)?;
                letters.sort_by_key(|letter| *letter == b' ');
                Ok(Alphabet::new(&text, letters))
            }
            _ => self.letters(example),
        }
    }

    /// Quoted characters, among which `a-z` is a range.
    pub(super) fn letters(&mut self, example: &str) -> Result<Alphabet, SpecError> {
        let place = self.tokens.place();
        let text = self.characters(example)?;
        Ok(Alphabet::new(&text, expand_ranges(text.as_bytes(), place)?))
    }

    pub(super) fn characters(&mut self, example: &str) -> Result<String, SpecError> {
        let place = self.tokens.place();
        match self.tokens.take_quoted() {
            Some(text) if !text.is_empty() && text.bytes().all(|c| c.is_ascii_graphic()) => {
                Ok(text)
            }
            Some(_) => {
                Err(place
                    .error("list one or more visible ASCII characters; only a `text` has spaces"))
            }
            None => Err(self.tokens.unexpected(&format!("quoted characters, as in `{example}`"))),
        }
    }
}

fn expand_ranges(mut written: &[u8], place: Position) -> Result<Vec<u8>, SpecError> {
    let mut letters = Vec::new();
    loop {
        written = match *written {
            [first, b'-', last, ..] if first > last => {
                let range = format!("{}-{}", char::from(first), char::from(last));
                let remedy = "turn it round, or move the `-` to an end if it is a character";
                return Err(place.error(format!("`{range}` runs backwards; {remedy}")));
            }
            [first, b'-', last, ..] => {
                letters.extend(first..=last);
                &written[3..]
            }
            [single, ..] => {
                letters.push(single);
                &written[1..]
            }
            [] => return Ok(letters),
        };
    }
}
