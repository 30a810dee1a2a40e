//! Expressions and their exact values. Everything is a whole number: a decimal is scaled by a
//! power of ten when it is parsed, and a condition is 0 or 1. Nothing wraps around.

use super::primes::is_prime;

pub type VariableId = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(i128),
    /// A single value, or a word's length.
    Value(VariableId),
    /// The sum of an array, with the count of its elements.
    Sum(VariableId, Box<Expr>),
    /// An array's element by row and column, from 1.
    Element(VariableId, Box<[Expr; 2]>),
    /// The code of a word's letter, by its position from 1.
    Letter(VariableId, Box<Expr>),
    /// How many letters of a word are in a set, which has a bit for each ASCII code.
    Count(VariableId, u128),
    Abs(Box<Expr>),
    IsPrime(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    And,
    Or,
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Undefined {
    #[error("overflows; keep every step below 10^38")]
    Overflow,
    #[error("divides by zero; keep the divisor away from 0")]
    DivisionByZero,
    #[error("has a negative exponent; write a small number like 1e-9")]
    NegativeExponent,
    #[error("uses an index outside the array or word; indices run from 1 to its length")]
    OutsideArray,
    #[error("asks whether a number of 2^64 or more is prime; use an outside validator")]
    HugePrime,
}

/// The latest value of each variable.
#[derive(Debug, Default)]
pub struct Values {
    /// For an array, its sum.
    pub scalars: Vec<i128>,
    /// Filled only for arrays and words that are indexed.
    pub tables: Vec<Table>,
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub elements: Vec<i128>,
    columns: usize,
    /// For a word, how often each ASCII letter occurs.
    counts: Vec<u32>,
}

impl Expr {
    pub fn value(&self, values: &Values) -> Result<i128, Undefined> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Value(variable) | Self::Sum(variable, _) => Ok(values.scalars[*variable]),
            Self::Element(variable, at) => values.tables[*variable]
                .element(at[0].value(values)?, at[1].value(values)?)
                .ok_or(Undefined::OutsideArray),
            Self::Letter(variable, at) => values.tables[*variable]
                .element(1, at.value(values)?)
                .ok_or(Undefined::OutsideArray),
            Self::Count(variable, set) => {
                let counts = values.tables[*variable].counts.iter().zip(0..);
                let counted = counts.filter(|(_, letter)| set >> letter & 1 == 1);
                Ok(counted.map(|(count, _): (_, u32)| i128::from(*count)).sum())
            }
            Self::Abs(inner) => inner.value(values)?.checked_abs().ok_or(Undefined::Overflow),
            Self::IsPrime(inner) => primality(inner.value(values)?),
            Self::Binary(operator, sides) => match (operator, sides[0].value(values)?) {
                (Operator::And, 0) => Ok(0),
                (Operator::Or, 1) => Ok(1),
                (_, left) => operator.apply(left, sides[1].value(values)?),
            },
        }
    }

    /// `self operator right`, worked out now if both are numbers and it has a value.
    pub fn with(self, operator: Operator, right: Self) -> Self {
        match (&self, operator, &right) {
            (Self::Number(a), _, Self::Number(b)) => match operator.apply(*a, *b) {
                Ok(number) => Self::Number(number),
                Err(_) => Self::Binary(operator, Box::new([self, right])),
            },
            (Self::Number(1), Operator::Multiply, _) => right,
            (_, Operator::Multiply | Operator::Divide, Self::Number(1)) => self,
            _ => Self::Binary(operator, Box::new([self, right])),
        }
    }

    pub fn at_most(self, right: Self) -> Self {
        self.with(Operator::AtMost, right)
    }

    pub fn or(self, right: Self) -> Self {
        self.with(Operator::Or, right)
    }

    pub fn constant(&self) -> Option<i128> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// Calls `visit` on this expression and on every part of it.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match self {
            Self::Number(_) | Self::Value(_) | Self::Count(..) => {}
            Self::Sum(_, inner) | Self::Letter(_, inner) => inner.walk(visit),
            Self::Abs(inner) | Self::IsPrime(inner) => inner.walk(visit),
            Self::Element(_, parts) | Self::Binary(_, parts) => {
                parts.iter().for_each(|part| part.walk(visit));
            }
        }
    }

    pub fn size(&self) -> usize {
        let mut size = 0;
        self.walk(&mut |_| size += 1);
        size
    }

    /// The variables that it uses, in ascending order.
    pub fn variables(&self) -> Vec<VariableId> {
        let mut found = Vec::new();
        self.walk(&mut |part| found.extend(part.variable()));
        found.sort_unstable();
        found.dedup();
        found
    }

    pub fn uses(&self, variable: VariableId) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= part.variable() == Some(variable));
        found
    }

    fn variable(&self) -> Option<VariableId> {
        match self {
            Self::Value(id) | Self::Sum(id, _) | Self::Element(id, _) => Some(*id),
            Self::Letter(id, _) | Self::Count(id, _) => Some(*id),
            Self::Number(_) | Self::Abs(_) | Self::IsPrime(_) | Self::Binary(..) => None,
        }
    }

    /// The first part that is `wanted`.
    pub fn find(&self, wanted: impl Fn(&Self) -> bool) -> Option<Self> {
        let mut found = None;
        self.walk(&mut |part| {
            if found.is_none() && wanted(part) {
                found = Some(part.clone());
            }
        });
        found
    }

    /// This expression with `number` in the place of `part`, outside indices.
    pub fn replaced(&self, part: &Self, number: i128) -> Self {
        match self {
            _ if self == part => Self::Number(number),
            Self::Abs(inner) => Self::Abs(Box::new(inner.replaced(part, number))),
            Self::Binary(operator, sides) => Self::Binary(
                *operator,
                Box::new(sides.each_ref().map(|side| side.replaced(part, number))),
            ),
            _ => self.clone(),
        }
    }
}

pub fn primality(number: i128) -> Result<i128, Undefined> {
    let number = u64::try_from(number.max(0)).map_err(|_| Undefined::HugePrime)?;
    Ok(is_prime(number).into())
}

impl Operator {
    pub fn apply(self, a: i128, b: i128) -> Result<i128, Undefined> {
        let rounds_up = |remainder: i128| remainder != 0 && (remainder < 0) != (b < 0);
        match self {
            Self::Divide | Self::Remainder if b == 0 => return Err(Undefined::DivisionByZero),
            Self::Power if b < 0 => return Err(Undefined::NegativeExponent),
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div(b).map(|whole| whole - i128::from(rounds_up(a % b))),
            Self::Remainder => a.checked_rem(b).map(|r| if rounds_up(r) { r + b } else { r }),
            // Past 128 only the parity matters: every base but -1, 0 and 1 overflows.
            Self::Power => a.checked_pow(b.min(128 + b % 2) as u32),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Less => Some((a < b).into()),
            Self::AtMost => Some((a <= b).into()),
            Self::Equal => Some((a == b).into()),
            Self::And => Some(a & b),
            Self::Or => Some(a | b),
        }
        .ok_or(Undefined::Overflow)
    }
}

impl Values {
    pub fn new(variables: usize) -> Self {
        Self { scalars: vec![0; variables], tables: vec![Table::default(); variables] }
    }
}

impl Table {
    pub fn of_numbers(elements: Vec<i128>, columns: usize) -> Self {
        Self { elements, columns, counts: Vec::new() }
    }

    pub fn of_letters(word: &[u8]) -> Self {
        let mut counts = vec![0; 128];
        word.iter().for_each(|letter| counts[usize::from(*letter)] += 1);
        let elements = word.iter().map(|letter| i128::from(*letter)).collect();
        Self { elements, columns: word.len(), counts }
    }

    pub fn set_letter(&mut self, at: usize, letter: i128) {
        self.counts[std::mem::replace(&mut self.elements[at], letter) as usize] -= 1;
        self.counts[letter as usize] += 1;
    }

    fn element(&self, row: i128, column: i128) -> Option<i128> {
        let from_zero = |index: i128| usize::try_from(index).ok()?.checked_sub(1);
        let column = from_zero(column).filter(|column| *column < self.columns)?;
        self.elements.get(from_zero(row)?.checked_mul(self.columns)?.checked_add(column)?).copied()
    }
}

impl std::ops::Add for Expr {
    type Output = Self;
    fn add(self, right: Self) -> Self {
        self.with(Operator::Add, right)
    }
}

impl std::ops::Sub for Expr {
    type Output = Self;
    fn sub(self, right: Self) -> Self {
        self.with(Operator::Subtract, right)
    }
}

impl std::ops::Mul for Expr {
    type Output = Self;
    fn mul(self, right: Self) -> Self {
        self.with(Operator::Multiply, right)
    }
}
