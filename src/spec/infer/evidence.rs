//! How sure a claim is, and the round numbers that setters choose as bounds.

use super::columns::Columns;
use crate::spec::decimal;

/// How far the ranges of an inferred spec reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranges {
    /// To the bound that the setter likely chose.
    Rounded,
    /// No further than the tests go. It also takes less evidence to rule an input out.
    Observed,
}

/// The values, and how to judge them.
pub struct Evidence<'a> {
    pub columns: Columns<'a>,
    pub ranges: Ranges,
}

/// Something that every input meets. Chance would make it so once in `2^bits` times.
#[derive(Clone)]
pub struct Claim<T> {
    pub what: T,
    pub bits: f64,
}

impl<T> Claim<T> {
    pub fn is_weak(&self) -> bool {
        self.bits < 14.0
    }
}

impl Evidence<'_> {
    /// `None` if chance could well explain it.
    pub fn claim<T>(&self, what: T, bits: f64) -> Option<Claim<T>> {
        let least = if self.ranges == Ranges::Observed { 4.0 } else { 6.0 };
        (bits >= least).then_some(Claim { what, bits })
    }

    /// The likely bound of values that go up to `most`.
    pub fn rounded_up(&self, most: i128) -> i128 {
        if self.ranges == Ranges::Observed || most <= 3 || is_round(most) {
            return most;
        }
        let unit = 10i128.pow(most.ilog10());
        let is_close = |bound: &i128| (bound - most) * 20 <= *bound;
        let close =
            (1..=10).map(|digit| digit * unit).filter(|bound| *bound >= most).find(is_close);
        close
            .or([2, 3, 5].map(|digit| digit * unit).into_iter().find(|b| *b >= most))
            .unwrap_or(10 * unit)
    }
}

/// Whether a setter may have chosen it: 2*10^5, 250000, 2^20 or 2^31-1.
pub fn is_round(value: i128) -> bool {
    if value < 10 {
        return value <= 5;
    }
    let unit = 10i128.pow(value.ilog10());
    let is_binary = |value: i128| value >= 128 && value.count_ones() == 1;
    value % unit == 0
        || (value < 3 * unit && value % (unit / 2) == 0)
        || is_binary(value)
        || is_binary(value + 1)
}

/// A number as a statement has it.
fn spell_whole(value: i128) -> String {
    if value < 10_000 {
        return value.to_string();
    }
    let (zeros, unit) = (value.ilog10(), 10i128.pow(value.ilog10()));
    match value {
        _ if value == unit => format!("10^{zeros}"),
        _ if value % unit == 0 && zeros > 4 => format!("{}*10^{zeros}", value / unit),
        _ if value + 1 == 10 * unit && zeros > 4 => format!("10^{}-1", zeros + 1),
        _ if value.count_ones() == 1 => format!("2^{}", value.ilog2()),
        _ if (value + 1).count_ones() == 1 => format!("2^{}-1", value.ilog2() + 1),
        _ => value.to_string(),
    }
}

/// `value` is the number times `10^digits`.
pub fn spell(value: i128, digits: u32) -> String {
    let unit = 10i128.pow(digits);
    let whole = spell_whole(value.abs() / unit);
    match value {
        _ if value % unit != 0 || (value < 0 && whole.contains('-')) => {
            decimal::show(value, digits)
        }
        ..0 => format!("-{whole}"),
        _ => whole,
    }
}
