//! An expression as the spec has it, with its text and its place for messages.

use super::SpecError;
use super::expr::{Expr, Values};

/// Past `u64`, and small enough that no sum over an input overflows.
pub const LARGEST_VALUE: i128 = 10i128.pow(28);

/// An expression with the words that messages quote.
#[derive(Clone, Debug)]
pub struct Formula {
    pub expr: Expr,
    pub text: String,
    pub place: Position,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Formula {
    #[inline]
    pub fn value(&self, values: &Values) -> Result<i128, SpecError> {
        match self.expr {
            Expr::Number(number) => Ok(number),
            Expr::Value(variable) => Ok(values.scalars[variable]),
            _ => self.expr.value(values).map_err(|fault| self.error(fault)),
        }
    }

    #[inline]
    pub fn bound(&self, values: &Values) -> Result<i128, SpecError> {
        match self.value(values)? {
            bound if (-LARGEST_VALUE..=LARGEST_VALUE).contains(&bound) => Ok(bound),
            _ => Err(self.error("has more than 28 digits; read such a number as a word")),
        }
    }

    pub fn count(&self, values: &Values) -> Result<usize, SpecError> {
        match self.value(values)? {
            count @ ..0 => Err(self.error(format!("is {count}, but a count cannot be negative"))),
            count => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
        }
    }

    #[cold]
    pub fn error(&self, complaint: impl std::fmt::Display) -> SpecError {
        self.place.error(format!("`{}` {complaint}", self.text))
    }
}

impl Position {
    pub fn error(self, message: impl Into<String>) -> SpecError {
        SpecError { line: self.line, column: self.column, message: message.into() }
    }
}
