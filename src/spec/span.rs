//! Interval arithmetic: what an expression can be when its variables are known only roughly.
//! A result may be too wide, never too narrow, and is exact when every variable is.

use super::expr::{Expr, Operator, VariableId, primality};

/// The whole numbers from `low` to `high`; empty when `low` is the greater.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub low: i128,
    pub high: i128,
}

/// Which values of a variable are asked about. The two differ only for an array.
#[derive(Clone, Copy, PartialEq)]
pub enum Which {
    /// The one value that is being reasoned about.
    One,
    Any,
}

pub type Knowledge<'a> = &'a dyn Fn(VariableId, Which) -> Span;

impl Span {
    pub const ALL: Self = Self { low: i128::MIN, high: i128::MAX };

    pub fn point(value: i128) -> Self {
        Self { low: value, high: value }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn has(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    /// How many numbers it holds.
    pub fn size(self) -> i128 {
        self.high.saturating_sub(self.low).saturating_add(1).max(0)
    }

    pub fn within(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// The least span that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    /// Cuts from each end the longest part that is not `possible`; `None` if no part is.
    pub fn trimmed(self, possible: impl Fn(Self) -> bool) -> Option<Self> {
        if self.is_empty() || !possible(self) {
            return None;
        }
        let high = self.last_where(|low| possible(Self { low, ..self }));
        let mirrored = Self { low: -high, high: -self.low };
        let low = -mirrored.last_where(|end| possible(Self { high: -end, ..self }));
        Some(Self { low, high })
    }

    /// The last value that `holds`, where none after a failure does; `low` if there is none.
    pub fn last_where(mut self, holds: impl Fn(i128) -> bool) -> i128 {
        if holds(self.high) {
            return self.high;
        }
        while self.high - self.low > 1 {
            let middle = self.low + (self.high - self.low) / 2;
            *(if holds(middle) { &mut self.low } else { &mut self.high }) = middle;
        }
        self.low
    }

    pub fn with(self, operator: Operator, other: Self) -> Self {
        let (a, b) = (self, other);
        if a.low == a.high && b.low == b.high {
            return operator.apply(a.low, b.low).map_or(Self::ALL, Self::point);
        }
        let truth = |surely: bool, maybe: bool| Self { low: surely.into(), high: maybe.into() };
        let positive = Self { low: b.low.max(1), high: b.high.max(1) };
        match operator {
            Operator::Add => a.corners(b, i128::saturating_add),
            Operator::Subtract => a.corners(b, i128::saturating_sub),
            Operator::Multiply => a.corners(b, i128::saturating_mul),
            Operator::Divide if b.low >= 0 => a.corners(positive, i128::div_euclid),
            Operator::Remainder if b.low >= 0 => Self { low: 0, high: positive.high - 1 },
            Operator::Power if b.low >= 0 && a.low >= 0 => a.corners(b, saturating_power),
            Operator::Power if b.low >= 0 && b.low == b.high && b.low % 2 == 0 => {
                a.abs().corners(b, saturating_power)
            }
            Operator::Divide | Operator::Remainder | Operator::Power => Self::ALL,
            Operator::Min | Operator::And => a.corners(b, i128::min),
            Operator::Max | Operator::Or => a.corners(b, i128::max),
            Operator::Less => truth(a.high < b.low, a.low < b.high),
            Operator::AtMost => truth(a.high <= b.low, a.low <= b.high),
            Operator::Equal => truth(false, !a.within(b).is_empty()),
        }
    }

    fn corners(self, other: Self, combine: fn(i128, i128) -> i128) -> Self {
        let [a, b] = [self.low, self.high].map(|end| combine(end, other.low));
        let [c, d] = [self.low, self.high].map(|end| combine(end, other.high));
        Self { low: a.min(b).min(c).min(d), high: a.max(b).max(c).max(d) }
    }

    fn abs(self) -> Self {
        let high = self.low.saturating_abs().max(self.high.saturating_abs());
        Self { low: self.nearest(0).saturating_abs(), high }
    }
}

fn saturating_power(base: i128, exponent: i128) -> i128 {
    Operator::Power.apply(base, exponent).unwrap_or(i128::MAX)
}

impl Expr {
    pub fn span(&self, known: Knowledge<'_>) -> Span {
        match self {
            Self::Number(number) => Span::point(*number),
            Self::Value(variable) => known(*variable, Which::One),
            Self::Element(variable, _) => known(*variable, Which::Any),
            Self::Sum(variable, count) => {
                let count = count.span(known);
                let others = Span { low: count.low.max(1) - 1, high: count.high.max(1) - 1 };
                let sum = others
                    .with(Operator::Multiply, known(*variable, Which::Any))
                    .with(Operator::Add, known(*variable, Which::One));
                if count.low > 0 {
                    sum
                } else {
                    Span { low: sum.low.min(0), high: sum.high.max(0) }
                }
            }
            Self::Letter(..) => Span { low: 0, high: 127 },
            Self::Count(variable, _) => Span { low: 0, high: known(*variable, Which::One).high },
            Self::Abs(inner) => inner.span(known).abs(),
            Self::IsPrime(inner) => match inner.span(known) {
                Span { low, high } if low == high => {
                    primality(low).map_or(Span { low: 0, high: 1 }, Span::point)
                }
                Span { high, .. } => Span { low: 0, high: (high >= 2).into() },
            },
            Self::Binary(operator, sides) => {
                sides[0].span(known).with(*operator, sides[1].span(known))
            }
        }
    }
}
