//! Spreadsheets. A table is rows of typed values, so no format can take text for a formula.

pub mod canvas;
pub mod csv;
pub mod moodle;
mod pairs;
mod tables;
pub mod xlsx;

use std::fmt;

use super::standings::Mark;
use crate::report::Verdict;

#[derive(Clone)]
enum Value {
    Blank,
    Text(String),
    Number(f64),
    /// Shown as scores are everywhere.
    Score(f64),
    /// Why there is no score.
    NoScore(Mark),
    Verdict(Verdict),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank => Ok(()),
            Self::Text(text) => f.write_str(text),
            Self::Number(number) => number.fmt(f),
            Self::Score(score) => f.write_str(&crate::units::exact::show(*score)),
            Self::NoScore(mark) => f.write_str(&mark.words()),
            Self::Verdict(verdict) => verdict.fmt(f),
        }
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Blank, Into::into)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        if text.is_empty() { Self::Blank } else { Self::Text(super::words::readable(text)) }
    }
}

impl From<&String> for Value {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        Self::Number(number as f64)
    }
}

impl From<Mark> for Value {
    fn from(mark: Mark) -> Self {
        match mark {
            Mark::Score(score) => Self::Score(score),
            _ => Self::NoScore(mark),
        }
    }
}

fn headings<const N: usize>(names: [&str; N]) -> Vec<Value> {
    names.map(Value::from).into()
}
