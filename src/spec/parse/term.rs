//! A parsed number or condition, and how two of them combine.

use crate::spec::SpecError;
use crate::spec::expr::{Expr, Operator, Undefined};
use crate::spec::formula::Position;

const MOST_PARTS: usize = 300;
const MOST_SCALE: u32 = 36;

#[derive(Clone)]
pub struct Term {
    pub expr: Expr,
    /// The value is `expr / 10^digits`; `None` for a condition.
    pub digits: Option<u32>,
}

pub type Parsed = Result<Term, SpecError>;

impl Term {
    pub fn with(self, operator: Operator, right: Self, place: Position) -> Parsed {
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

    pub fn not(self, place: Position) -> Parsed {
        Ok(Self { expr: checked(Expr::Number(1) - self.truth(place)?, place)?, digits: None })
    }

    pub fn truth(self, place: Position) -> Result<Expr, SpecError> {
        match self.digits {
            None => Ok(self.expr),
            Some(_) => Err(place.error("a condition is needed here, such as `a != 0`")),
        }
    }

    pub fn number(self, place: Position) -> Result<(Expr, u32), SpecError> {
        let fault = || place.error("a number is needed here, not a condition");
        Ok((self.expr, self.digits.ok_or_else(fault)?))
    }
}

pub fn checked(expr: Expr, place: Position) -> Result<Expr, SpecError> {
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
