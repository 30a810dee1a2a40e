//! Exact rational numbers, for scores that add up and tolerances that hold at their very edge.

use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

pub type Exact = BigRational;

/// Far past what a double can hold, and still cheap to expand.
const LARGEST_EXPONENT: i32 = 20_000;

pub fn whole(number: usize) -> Exact {
    Exact::from_integer(number.into())
}

/// The value of a decimal such as `-1.5e3`.
pub fn parse(text: &str) -> Option<Exact> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (units, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
    if !(-LARGEST_EXPONENT..=LARGEST_EXPONENT).contains(&exponent) {
        return None;
    }
    let digits = Exact::from_integer(format!("{units}{fraction}").parse().ok()?);
    Some(digits * whole(10).pow(exponent))
}

/// The shortest decimal that reads as `number`: what was typed, so `0.1` is one tenth.
pub fn as_typed(number: f64) -> Exact {
    parse(&format!("{number:e}")).unwrap_or_else(Exact::zero)
}

pub fn to_float(number: &Exact) -> f64 {
    number.to_f64().unwrap_or(f64::NAN)
}

/// The score rounded far below what is shown, so that thirds add up to a whole and equal totals tie.
pub fn tidied(score: f64) -> f64 {
    (score * 1e9).round() / 1e9 + 0.0
}

/// Adds up scores, and tidies the total. No scores give 0, and not -0.
pub fn sum(scores: impl Iterator<Item = f64>) -> f64 {
    tidied(scores.fold(0.0, |sum, score| sum + score))
}

/// A score for people: at most two decimals, and never rounded up to a whole it did not reach.
pub fn show(score: f64) -> String {
    let hundredths = (score * 100.0).round();
    let overstates = hundredths % 100.0 == 0.0 && hundredths / 100.0 > score;
    ((hundredths - f64::from(overstates)) / 100.0).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_decimals_add_up_exactly() {
        assert_eq!(as_typed(0.1) + as_typed(0.2), as_typed(0.3));
        assert_eq!(parse("-.5e1"), Some(-whole(5)));
        assert_eq!(parse("1e-999999999"), None);
    }

    #[test]
    fn a_score_just_short_of_full_does_not_look_full() {
        assert_eq!([99.999, 100.0, 200.0 / 3.0].map(show), ["99.99", "100", "66.67"]);
    }
}
