//! One line of input: literals, and names with their ranges, joined by commas.

use super::Parser;
use super::names::Meaning;
use super::tokens::{Class, MOST_DIGITS, Token};
use crate::spec::SpecError;
use crate::spec::alphabet::Alphabet;
use crate::spec::expr::{Expr, Operator, Values};
use crate::spec::formula::{Formula, Position};
use crate::spec::model::{Item, SortOrder, VariableKind};

/// What follows the colon.
struct Domain {
    kind: VariableKind,
    bounds: (Formula, Formula),
    digits: u32,
}

impl<'a> Parser<'a> {
    pub(super) fn line(&mut self) -> Result<Vec<Item>, SpecError> {
        let start = self.tokens.place();
        let mut items = Vec::new();
        loop {
            let place = self.tokens.place();
            match self.tokens.take_quoted() {
                Some(text) if text.is_empty() => {
                    return Err(
                        place.error("this token is empty; a blank line is `blank[0]: 0..0`")
                    );
                }
                Some(text) => items.push(Item::Literal(literal(text, place)?)),
                None => self.declaration(&mut items)?,
            }
            if !self.tokens.take(",") {
                break;
            }
        }
        if items.len() > 1 && self.is_matrix(&items) {
            return Err(start.error("a table takes several lines; give it a line of its own"));
        }
        self.forbid_unseen_words(&items);
        Ok(items)
    }

    pub(super) fn is_matrix(&self, items: &[Item]) -> bool {
        let has_rows = |id: usize| self.model.variables[id].dimensions.len() == 2;
        items.iter().any(|item| matches!(item, Item::Variable(id) if has_rows(*id)))
    }

    fn declaration(&mut self, items: &mut Vec<Item>) -> Result<(), SpecError> {
        let mut names: Vec<(Token<'a>, Vec<Formula>)> = Vec::new();
        while names.is_empty() || self.tokens.peek().class == Class::Name {
            names.push((self.new_name("n: 1..100")?, self.dimensions()?));
        }
        let example = if self.tokens.peek().text == "," { "u v: 1..n" } else { "n: 1..100" };
        self.tokens.expect(":", example)?;
        let Domain { kind, bounds, digits } = self.domain()?;
        let order_place = self.tokens.place();
        let order = self.array_order();
        for (name, dimensions) in names {
            if order != SortOrder::default() && kind != VariableKind::Number {
                let fault =
                    "only numbers have an order; for repeated words write `require distinct(s)`";
                return Err(order_place.error(fault));
            }
            self.charge(&bounds.0.expr, name.place)?;
            self.charge(&bounds.1.expr, name.place)?;
            let id = self.add_variable(name.text, name.place, kind.clone(), bounds.clone());
            let variable = &mut self.model.variables[id];
            (variable.digits, variable.dimensions, variable.order) = (digits, dimensions, order);
            self.declare(&name, Meaning::Variable(id))?;
            items.push(Item::Variable(id));
        }
        Ok(())
    }

    pub(super) fn dimensions(&mut self) -> Result<Vec<Formula>, SpecError> {
        let mut dimensions = Vec::new();
        while self.tokens.take("[") {
            if dimensions.len() == 2 {
                let fault = "an array has at most two dimensions; put it in a `repeat`";
                return Err(self.tokens.place().error(fault));
            }
            dimensions.push(self.count()?);
            self.tokens.expect("]", "a[n]: 1..100")?;
        }
        Ok(dimensions)
    }

    pub(super) fn count(&mut self) -> Result<Formula, SpecError> {
        let count = self.whole_number()?;
        if count.expr.constant().is_some() {
            count.count(&Values::default())?;
        }
        Ok(count)
    }

    fn domain(&mut self) -> Result<Domain, SpecError> {
        let domain = if self.tokens.take("real") {
            self.real()?
        } else if self.tokens.take("word") {
            self.word()?
        } else {
            let low = self.whole_number()?;
            self.tokens.expect("..", "n: 1..100")?;
            Domain { kind: VariableKind::Number, bounds: (low, self.whole_number()?), digits: 0 }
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
        Ok(Domain { kind: VariableKind::Number, bounds, digits })
    }

    fn word(&mut self) -> Result<Domain, SpecError> {
        let example = r#"s: word "a-z" length 1..100"#;
        let alphabet = self.letters(example)?;
        self.tokens.expect("length", example)?;
        let low = self.count()?;
        let high = if self.tokens.take("..") { self.count()? } else { low.clone() };
        Ok(Domain { kind: VariableKind::Word(alphabet), bounds: (low, high), digits: 0 })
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
                Err(place.error("list one or more visible ASCII characters, with no spaces"))
            }
            None => Err(self.tokens.unexpected(&format!("quoted characters, as in `{example}`"))),
        }
    }

    fn array_order(&mut self) -> SortOrder {
        let mut order = SortOrder::default();
        while matches!(self.tokens.peek().text, "distinct" | "sorted" | "increasing" | "decreasing")
        {
            let word = self.tokens.advance().text;
            order.distinct |= word != "sorted";
            order.sorted |= word != "distinct";
            order.descending |=
                word == "decreasing" || (word == "sorted" && self.tokens.take("descending"));
        }
        order
    }

    /// An empty word can be told from a missing one only at the end of its line.
    fn forbid_unseen_words(&mut self, items: &[Item]) {
        for (position, item) in items.iter().enumerate() {
            let Item::Variable(id) = item else { continue };
            let variable = &mut self.model.variables[*id];
            if matches!(variable.kind, VariableKind::Word(_)) {
                let least = i128::from(position + 1 < items.len() || !variable.is_scalar());
                let low = &mut variable.low;
                if low.expr.constant().is_some_and(|written| written < least) {
                    low.text = least.to_string();
                }
                low.expr = low.expr.clone().with(Operator::Max, Expr::Number(least));
            }
        }
    }
}

pub(super) fn literal(text: String, place: Position) -> Result<String, SpecError> {
    if text.trim() != text || text.contains("  ") || text.contains(char::is_control) {
        return Err(place.error("quoted text may hold only single spaces, and none at its ends"));
    }
    Ok(text)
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
