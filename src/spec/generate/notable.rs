//! Numbers on which arithmetic goes wrong, and which chance never gives: powers and their
//! neighbours, squares, primes, and numbers with very few or very many divisors.

use super::random::Random;
use crate::spec::primes::is_prime;
use crate::spec::span::Span;

/// A value of `range`, which must not be empty.
pub fn draw(random: &mut Random, range: Span) -> i128 {
    let is_negative = range.low < 0 && (range.high <= 0 || random.one_in(3));
    let utmost = if is_negative { -range.low } else { range.high };
    let utmost = u64::try_from(utmost).unwrap_or(u64::MAX).max(4);
    let limit =
        if random.one_in(2) { utmost } else { utmost >> random.below(utmost.ilog2().into()) };
    let limit = limit.max(4);
    let beside = i128::from(random.below(3)) - 1;
    let root = limit.isqrt();
    let value = match random.below(8) {
        0 => (1 << limit.ilog2()) + beside,
        1 => 10i128.pow(limit.ilog10()) + beside,
        2 => i128::from(root).pow(2) + beside,
        3 => prime_up_to(limit).into(),
        4 => i128::from(prime_up_to(root)).pow(2),
        5 => i128::from(prime_up_to(root)) * i128::from(prime_up_to(root - root / 8)),
        6 => smooth_up_to(limit, random).into(),
        _ => (1 << limit.ilog2()) - 1,
    };
    let value = if is_negative { -value } else { value };
    if range.has(value) { value } else { random.within(range) }
}

fn prime_up_to(limit: u64) -> u64 {
    (2..=limit).rev().find(|number| is_prime(*number)).unwrap_or(2)
}

fn smooth_up_to(limit: u64, random: &mut Random) -> u64 {
    let mut product = 1u64;
    for factor in [2, 3, 2, 5, 7, 3, 2, 11, 13, 2, 5, 17, 3, 19, 23, 2, 7, 29, 31, 2, 37, 3, 41] {
        if product <= limit / factor && !random.one_in(8) {
            product *= factor;
        }
    }
    product
}
