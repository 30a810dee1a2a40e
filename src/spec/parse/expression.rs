//! Expressions, by precedence. Numbers and conditions cannot be mixed up, decimals are brought
//! to a common scale, and a constant that has no value is an error at once.

use super::Parser;
use super::names::Meaning;
use super::tokens::{Class, Token};
use crate::spec::SpecError;
use crate::spec::expr::{Expr, Operator, Undefined};
use crate::spec::model::{Formula, Kind, Position, VariableId};

const MOST_PARTS: usize = 300;
const MOST_PARTS_IN_ALL: usize = 5000;
const MOST_SCALE: u32 = 36;

#[derive(Clone)]
pub struct Term {
    pub expr: Expr,
    /// The value is `expr / 10^digits`; `None` for a condition.
    digits: Option<u32>,
}

/// A numeric formula whose value is `formula / 10^digits`.
#[derive(Clone)]
pub struct Scaled {
    pub formula: Formula,
    pub digits: u32,
}

type Parsed = Result<Term, SpecError>;

impl Parser<'_> {
    pub(super) fn condition(&mut self) -> Result<Formula, SpecError> {
        let first = self.tokens.peek().clone();
        let expr = self.expression()?.truth(first.place)?;
        self.formula(expr, &first)
    }

    pub(super) fn number(&mut self) -> Result<Scaled, SpecError> {
        let first = self.tokens.peek().clone();
        let (expr, digits) = self.addition()?.number(first.place)?;
        Ok(Scaled { formula: self.formula(expr, &first)?, digits })
    }

    pub(super) fn whole_number(&mut self) -> Result<Formula, SpecError> {
        match self.number()? {
            Scaled { formula, digits: 0 } => Ok(formula),
            Scaled { formula, .. } => {
                Err(formula
                    .error("must be a whole number; for decimals write `real 0..1 digits 3`"))
            }
        }
    }

    /// `number` in units of `10^-digits`.
    pub(super) fn rounded(
        &mut self,
        number: Scaled,
        digits: u32,
        round_up: bool,
    ) -> Result<Formula, SpecError> {
        let Scaled { formula, digits: own } = number;
        let unit = 10i128.pow(own.abs_diff(digits));
        let (expr, place) = (formula.expr, formula.place);
        let expr = match (own <= digits, round_up) {
            (true, _) => checked(expr * Expr::Number(unit), place)?,
            (false, true) => {
                (expr + Expr::Number(unit - 1)).with(Operator::Divide, Expr::Number(unit))
            }
            (false, false) => expr.with(Operator::Divide, Expr::Number(unit)),
        };
        Ok(Formula { expr, ..formula })
    }

    /// Counts `expr` toward the size of the spec, which the time to analyse it grows with.
    pub(super) fn charge(&mut self, expr: &Expr, place: Position) -> Result<(), SpecError> {
        self.size += expr.size();
        if self.size > MOST_PARTS_IN_ALL {
            return Err(place.error("the spec's formulas are too long; use an outside validator"));
        }
        Ok(())
    }

    fn formula(&mut self, expr: Expr, first: &Token<'_>) -> Result<Formula, SpecError> {
        self.charge(&expr, first.place)?;
        Ok(Formula { expr, text: self.tokens.text_since(first), place: first.place })
    }

    pub(super) fn expression(&mut self) -> Parsed {
        self.chain(&[("or", Operator::Or)], |parser| {
            parser.chain(&[("and", Operator::And)], Self::negation)
        })
    }

    fn negation(&mut self) -> Parsed {
        let place = self.tokens.place();
        if self.tokens.take("not") { self.nested(Self::negation)?.not(place) } else { self.order() }
    }

    /// `a < b <= c` means `a < b and b <= c`.
    fn order(&mut self) -> Parsed {
        let mut left = self.addition()?;
        let mut all: Option<Term> = None;
        while matches!(self.tokens.peek().text, "<" | "<=" | ">" | ">=" | "=" | "==" | "!=") {
            let Token { text, place, .. } = self.tokens.advance();
            let right = self.addition()?;
            let next = match text {
                "<" => left.with(Operator::Less, right.clone(), place),
                "<=" => left.with(Operator::AtMost, right.clone(), place),
                ">" => right.clone().with(Operator::Less, left, place),
                ">=" => right.clone().with(Operator::AtMost, left, place),
                "!=" => left.with(Operator::Equal, right.clone(), place)?.not(place),
                _ => left.with(Operator::Equal, right.clone(), place),
            }?;
            all = Some(match all {
                Some(earlier) => earlier.with(Operator::And, next, place)?,
                None => next,
            });
            left = right;
        }
        Ok(all.unwrap_or(left))
    }

    fn addition(&mut self) -> Parsed {
        use Operator::{Add, Divide, Multiply, Remainder, Subtract};
        self.chain(&[("+", Add), ("-", Subtract)], |parser| {
            parser.chain(&[("*", Multiply), ("/", Divide), ("%", Remainder)], Self::signed)
        })
    }

    fn chain(&mut self, operators: &[(&str, Operator)], part: fn(&mut Self) -> Parsed) -> Parsed {
        let mut left = part(self)?;
        while let Some(found) = operators.iter().find(|(text, _)| *text == self.tokens.peek().text)
        {
            let place = self.tokens.advance().place;
            left = left.with(found.1, part(self)?, place)?;
        }
        Ok(left)
    }

    fn signed(&mut self) -> Parsed {
        let place = self.tokens.place();
        if self.tokens.take("-") {
            let zero = Term { expr: Expr::Number(0), digits: Some(0) };
            return zero.with(Operator::Subtract, self.nested(Self::signed)?, place);
        }
        let base = self.atom()?;
        let place = self.tokens.place();
        if self.tokens.take("^") {
            return base.with(Operator::Power, self.nested(Self::signed)?, place);
        }
        Ok(base)
    }

    fn atom(&mut self) -> Parsed {
        let token = self.tokens.peek().clone();
        if !matches!(token.class, Class::Number(..) | Class::Name) && token.text != "(" {
            return Err(self.tokens.unexpected("a number or a name"));
        }
        self.tokens.advance();
        match (&token.class, token.text) {
            (Class::Number(value, digits), _) => {
                Ok(Term { expr: Expr::Number(*value), digits: Some(*digits) })
            }
            (_, "(") => {
                let inner = self.nested(Self::expression)?;
                self.tokens.expect(")", "(n + 1) / 2").map(|()| inner)
            }
            (_, "min" | "max" | "abs" | "sum" | "len") => self.nested(|p| p.call(&token)),
            _ => match self.look_up(&token)? {
                Meaning::Definition(term) => Ok(term),
                Meaning::Variable(id) => self.variable(id, token.place),
                Meaning::Grid => Err(token.place.error("a grid is no number; use its sides")),
            },
        }
    }

    fn call(&mut self, function: &Token<'_>) -> Parsed {
        let Token { text, place, .. } = *function;
        let example = format!("{text}({})", if text.starts_with('m') { "a, b" } else { "a" });
        self.tokens.expect("(", &example)?;
        let term = match text {
            "sum" | "len" => self.aggregate(text == "len")?,
            "abs" => {
                let (expr, digits) = self.addition()?.number(place)?;
                let folded = expr.constant().and_then(i128::checked_abs).map(Expr::Number);
                let expr = checked(folded.unwrap_or_else(|| Expr::Abs(Box::new(expr))), place)?;
                Term { expr, digits: Some(digits) }
            }
            _ => {
                let operator = if text == "min" { Operator::Min } else { Operator::Max };
                self.chain(&[(",", operator)], Self::addition)?
            }
        };
        self.tokens.expect(")", &example).map(|()| term)
    }

    fn aggregate(&mut self, of_words: bool) -> Parsed {
        let wanted =
            if of_words { "the name of a word" } else { "the name of an array of numbers" };
        let token = self.tokens.peek().clone();
        if token.class == Class::Name
            && let Meaning::Variable(id) = self.look_up(&token)?
            && let variable = &self.model.variables[id]
            && matches!(variable.kind, Kind::Word(_)) == of_words
            && (of_words || !variable.is_scalar())
        {
            self.tokens.advance();
            let sum = || Expr::Sum(id, Box::new(variable.length()));
            let expr = if variable.is_scalar() { Expr::Value(id) } else { sum() };
            return Ok(Term { expr: checked(expr, token.place)?, digits: Some(variable.digits) });
        }
        Err(self.tokens.unexpected(wanted))
    }

    fn variable(&mut self, id: VariableId, place: Position) -> Parsed {
        let variable = &self.model.variables[id];
        let (name, rank) = (variable.name.clone(), variable.dimensions.len());
        let digits = Some(variable.digits);
        if matches!(variable.kind, Kind::Word(_)) {
            return Err(place.error(format!("`{name}` is a word; its length is `len({name})`")));
        }
        if rank == 0 {
            return Ok(Term { expr: Expr::Value(id), digits });
        }
        let example = format!("{name}{}` or `sum({name})", "[1]".repeat(rank));
        let mut at = [Expr::Number(1), Expr::Number(1)];
        for index in &mut at[2 - rank..] {
            self.tokens.expect("[", &example)?;
            *index = self.nested(Self::whole_number)?.expr;
            self.tokens.expect("]", &example)?;
        }
        self.model.variables[id].is_indexed = true;
        Ok(Term { expr: checked(Expr::Element(id, Box::new(at)), place)?, digits })
    }
}

impl Term {
    fn with(self, operator: Operator, right: Self, place: Position) -> Parsed {
        if matches!(operator, Operator::And | Operator::Or) {
            let expr = self.truth(place)?.with(operator, right.truth(place)?);
            return Ok(Self { expr: checked(expr, place)?, digits: None });
        }
        let ((mut a, a_digits), (mut b, b_digits)) = (self.number(place)?, right.number(place)?);
        let common = a_digits.max(b_digits);
        let digits = match (operator, b.constant().map(u32::try_from)) {
            (Operator::Multiply, _) => a_digits + b_digits,
            (Operator::Power, Some(Ok(times))) if b_digits == 0 => a_digits.saturating_mul(times),
            (Operator::Power | Operator::Divide | Operator::Remainder, _) if common > 0 => {
                return Err(
                    place.error("this needs whole numbers; multiply the other side instead")
                );
            }
            _ => {
                a = checked(a * Expr::Number(10i128.pow(common - a_digits)), place)?;
                b = checked(b * Expr::Number(10i128.pow(common - b_digits)), place)?;
                common
            }
        };
        if digits > MOST_SCALE {
            return Err(place.error(format!("this has over {MOST_SCALE} digits after the point")));
        }
        let is_number = !matches!(operator, Operator::Less | Operator::AtMost | Operator::Equal);
        Ok(Self { expr: checked(a.with(operator, b), place)?, digits: is_number.then_some(digits) })
    }

    fn not(self, place: Position) -> Parsed {
        Ok(Self { expr: checked(Expr::Number(1) - self.truth(place)?, place)?, digits: None })
    }

    fn truth(self, place: Position) -> Result<Expr, SpecError> {
        match self.digits {
            None => Ok(self.expr),
            Some(_) => Err(place.error("a condition is needed here, such as `a != 0`")),
        }
    }

    fn number(self, place: Position) -> Result<(Expr, u32), SpecError> {
        let fault = || place.error("a number is needed here, not a condition");
        Ok((self.expr, self.digits.ok_or_else(fault)?))
    }
}

fn checked(expr: Expr, place: Position) -> Result<Expr, SpecError> {
    if let Some(fault) = constant_fault(&expr) {
        return Err(place.error(format!("this {fault}")));
    }
    if expr.size() > MOST_PARTS {
        return Err(place.error(format!("this formula has over {MOST_PARTS} parts; shorten it")));
    }
    Ok(expr)
}

fn constant_fault(expr: &Expr) -> Option<Undefined> {
    let Expr::Binary(operator, sides) = expr else { return None };
    operator.apply(sides[0].constant()?, sides[1].constant()?).err()
}
