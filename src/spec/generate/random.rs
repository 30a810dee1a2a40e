//! Random numbers that are the same on every platform and in every release: the SplitMix64
//! sequence, mapped to ranges with integers alone.

use std::collections::HashSet;

use crate::spec::span::Span;

pub struct Random {
    state: u64,
    /// While `combinations` is above 1, choices are the digits of `code` and not random.
    code: u64,
    combinations: u64,
}

impl Random {
    pub fn for_test(seed: u64, plan_name: &str, index: u64) -> Self {
        let mut random = Self { state: 1, code: 0, combinations: 0 };
        let name = plan_name.bytes().map(u64::from);
        for part in [seed, index, plan_name.len() as u64].into_iter().chain(name) {
            random.state = random.word() ^ part;
        }
        random.state = random.word();
        random
    }

    /// As `code` counts up to `combinations`, every series of choices with no more combinations
    /// than that comes up.
    pub fn counting(code: u64, combinations: u64) -> Self {
        Self { code, combinations, ..Self::for_test(0, "counting", code) }
    }

    #[inline]
    fn word(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let word = (self.state ^ (self.state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let word = (word ^ (word >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        word ^ (word >> 31)
    }

    /// Uniform in `0..bound`, which must not be empty.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        if self.combinations > 1 {
            let digit = self.code % bound;
            (self.code, self.combinations) = (self.code / bound, self.combinations / bound);
            return digit;
        }
        loop {
            let product = u128::from(self.word()) * u128::from(bound);
            // The few words that would make some results likelier are drawn again.
            if product as u64 >= bound || product as u64 >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    pub fn index(&mut self, length: usize) -> usize {
        self.below(length as u64) as usize
    }

    pub fn one_in(&mut self, chances: u64) -> bool {
        self.below(chances) == 0
    }

    pub fn choose<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.index(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }

    /// `range` must not be empty, here and below.
    #[inline]
    pub fn within(&mut self, range: Span) -> i128 {
        let width = range.high.abs_diff(range.low);
        if width < u64::MAX.into() {
            return range.low + i128::from(self.below(width as u64 + 1));
        }
        loop {
            let bits = u128::from(self.word()) << 64 | u128::from(self.word());
            let offset = bits >> width.leading_zeros();
            if offset <= width {
                return range.low.wrapping_add_unsigned(offset);
            }
        }
    }

    /// `count` different values in random order; `range` must have that many.
    pub fn distinct(&mut self, count: usize, range: Span) -> Vec<i128> {
        if range.size() <= 2 * count as i128 {
            let mut all: Vec<i128> = (range.low..=range.high).collect();
            self.shuffle(&mut all);
            all.truncate(count);
            return all;
        }
        let mut seen = HashSet::with_capacity(count);
        std::iter::repeat_with(|| self.within(range))
            .filter(|v| seen.insert(*v))
            .take(count)
            .collect()
    }
}
