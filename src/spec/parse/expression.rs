//! Expressions, by precedence. Numbers and conditions cannot be mixed up, decimals are brought
//! to a common scale, and a constant that has no value is an error at once.

use super::Parser;
use super::names::Meaning;
use super::term::{Parsed, Term, checked};
use super::tokens::{Class, Token};
use crate::spec::SpecError;
use crate::spec::expr::{Expr, Operator, VariableId};
use crate::spec::formula::{Formula, Position};
use crate::spec::model::VariableKind;

const MOST_PARTS_IN_ALL: usize = 5000;

/// A numeric formula whose value is `formula / 10^digits`.
#[derive(Clone)]
pub struct Scaled {
    pub formula: Formula,
    pub digits: u32,
}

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
        if let Class::Quoted(text) = &token.class
            && let [letter] = text.as_bytes()
        {
            self.tokens.advance();
            return Ok(Term { expr: Expr::Number((*letter).into()), digits: Some(0) });
        }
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
            (_, "count") if self.tokens.take("(") => self.nested(Self::counted),
            (_, "prime") if self.tokens.take("(") => {
                let number = Box::new(self.nested(Self::whole_number)?.expr);
                self.tokens.expect(")", "prime(p)")?;
                Ok(Term { expr: checked(Expr::IsPrime(number), token.place)?, digits: None })
            }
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

    /// What follows `count(`: a word and some letters, or a condition, which counts as 1 or 0.
    fn counted(&mut self) -> Parsed {
        let (example, place) = (r#"count(s, "ab")"#, self.tokens.place());
        let expr = if self.tokens.second() == "," {
            let Expr::Value(id) = self.aggregate(true)?.expr else {
                return Err(place.error("letters are counted in a single word"));
            };
            self.model.variables[id].is_indexed = true;
            self.tokens.advance();
            Expr::Count(id, self.letters_or_spaces(example)?.members)
        } else {
            self.expression()?.truth(place)?
        };
        self.tokens.expect(")", example).map(|()| Term { expr, digits: Some(0) })
    }

    fn aggregate(&mut self, of_words: bool) -> Parsed {
        let wanted =
            if of_words { "the name of a word" } else { "the name of an array of numbers" };
        let token = self.tokens.peek().clone();
        if token.class == Class::Name
            && let Meaning::Variable(id) = self.look_up(&token)?
            && let variable = &self.model.variables[id]
            && matches!(variable.kind, VariableKind::Word(_)) == of_words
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
        if matches!(variable.kind, VariableKind::Word(_)) {
            if rank == 0 && self.tokens.take("[") {
                let at = self.nested(Self::whole_number)?.expr;
                self.tokens.expect("]", "s[1]")?;
                self.model.variables[id].is_indexed = true;
                return Ok(Term { expr: checked(Expr::Letter(id, Box::new(at)), place)?, digits });
            }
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
