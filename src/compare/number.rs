//! Decimal numbers, and when two of them are close enough.

use std::fmt;

use num_traits::Signed;
use serde::{Deserialize, Serialize};

use crate::units::exact;

/// An error is allowed if it is within either bound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
    /// Whether a case on the very edge is decided exactly. Other judges decide it in doubles.
    pub exact_edge: bool,
}

impl Tolerance {
    pub fn either(error: f64) -> Self {
        Self { absolute: error, relative: error, exact_edge: true }
    }

    /// Whether both tokens are numbers, and close enough. Their first `shared` bytes agree.
    #[inline]
    pub(super) fn accepts(&self, answer: &[u8], output: &[u8], shared: usize) -> bool {
        if self.exact_edge
            && self.agree_far_enough(&answer[..shared], &answer[shared..], &output[shared..])
        {
            return true;
        }
        let (Some(expected), Some(actual)) = (parse(answer), parse(output)) else {
            return false;
        };
        let error = (actual - expected).abs();
        let allowed = self.absolute.max(self.relative * expected.abs());
        let rounding = 4.0 * f64::EPSILON * expected.abs().max(actual.abs()).max(allowed);
        if self.exact_edge
            && (error - allowed).abs() <= rounding
            && let Some(accepted) = self.accepts_exactly(answer, output)
        {
            return accepted;
        }
        error <= allowed
    }

    /// Plain decimals that share `n` digits after the point differ by less than 10^-n,
    /// which mostly settles it with no parsing.
    #[inline]
    fn agree_far_enough(&self, shared: &[u8], answer_rest: &[u8], output_rest: &[u8]) -> bool {
        const STEPS: [f64; 13] =
            [1.0, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-11, 1e-12];
        let are_digits = |bytes: &[u8]| bytes.iter().all(u8::is_ascii_digit);
        let decimals = shared.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let ([b'-', units @ .., b'.'] | [units @ .., b'.']) = &shared[..shared.len() - decimals]
        else {
            return false;
        };
        STEPS[decimals.min(12)] <= self.absolute
            && (1..20).contains(&units.len())
            && are_digits(units)
            && are_digits(answer_rest)
            && are_digits(output_rest)
    }

    #[cold]
    fn accepts_exactly(&self, answer: &[u8], output: &[u8]) -> Option<bool> {
        let read = |token| exact::parse(str::from_utf8(token).ok()?);
        let (expected, actual) = (read(answer)?, read(output)?);
        let relative = exact::as_typed(self.relative) * expected.abs();
        Some((actual - expected).abs() <= relative.max(exact::as_typed(self.absolute)))
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.absolute, self.relative) {
            (absolute, relative) if absolute == relative => write!(f, "{absolute:e}"),
            (absolute, 0.0) => write!(f, "{absolute:e} absolute"),
            (0.0, relative) => write!(f, "{relative:e} relative"),
            (absolute, relative) => write!(f, "{absolute:e} absolute or {relative:e} relative"),
        }
    }
}

/// A finite decimal: `12`, `-1.`, `.5`, `1e-3`. Words such as `nan` and `inf` are not numbers.
#[inline]
pub(super) fn parse(token: &[u8]) -> Option<f64> {
    fast_float2::parse::<f64, _>(token).ok().filter(|number| number.is_finite())
}
