//! An exact test of whether a 64-bit number is prime.

/// With these bases, the Miller-Rabin test makes no mistake below 2^64.
const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

pub fn is_prime(n: u64) -> bool {
    if n < 2 || BASES.iter().any(|base| n.is_multiple_of(*base)) {
        return BASES.contains(&n);
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(n)) as u64;
    let twos = (n - 1).trailing_zeros();
    let odd = (n - 1) >> twos;
    BASES.into_iter().all(|base| {
        let step =
            |power, bit| times(times(power, power), if odd >> bit & 1 == 1 { base } else { 1 });
        let power = (0..=odd.ilog2()).rev().fold(1, step);
        let squares = std::iter::successors(Some(power), |last| Some(times(*last, *last)));
        power == 1 || squares.take(twos as usize).any(|square| square == n - 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_trial_division_and_is_not_fooled() {
        for n in 0..20_000u64 {
            assert_eq!(is_prime(n), n > 1 && (2..=n.isqrt()).all(|factor| n % factor != 0), "{n}");
        }
        assert!(is_prime((1 << 61) - 1) && is_prime(u64::MAX - 58));
        assert!(!is_prime(151 * 751 * 28_351) && !is_prime(149_491 * 747_451 * 34_233_211));
    }
}
