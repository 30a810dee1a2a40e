//! The letters of a word. Shaped words share their letters, and a later one is often part of an
//! earlier one, since unrelated words never match.

use super::Generator;
use crate::spec::alphabet::Alphabet;
use crate::spec::expr::VariableId;
use crate::spec::params::Pick;
use crate::spec::shapes::WordShape;
use crate::spec::span::Span;

const LONGEST_PERIOD: usize = 7;

impl Generator<'_> {
    /// `length` is not 0.
    pub(super) fn letters(
        &mut self,
        id: VariableId,
        alphabet: &Alphabet,
        length: usize,
    ) -> Vec<u8> {
        let all = &alphabet.letters[..];
        let two = &all[..all.len().min(2)];
        let shape = self.shapes().word;
        let random = &mut self.random;
        match shape {
            WordShape::LikeArrays => {
                let range = Span { low: 0, high: all.len() as i128 - 1 };
                self.shaped(length, range, Pick::Uniform, |index| all[index as usize])
            }
            WordShape::OneLetter => vec![all[0]; length],
            WordShape::TwoLetters => (0..length).map(|_| random.choose(two)).collect(),
            WordShape::RareLetters => {
                let (usual, odds) = (random.choose(two), length.isqrt() as u64 + 2);
                let letter = |_| if random.one_in(odds) { random.choose(all) } else { usual };
                (0..length).map(letter).collect()
            }
            WordShape::Palindrome => {
                let few = &all[..all.len().min(3)];
                let half: Vec<u8> = (0..length.div_ceil(2)).map(|_| random.choose(few)).collect();
                half.iter().chain(half[..length / 2].iter().rev()).copied().collect()
            }
            WordShape::Periodic => self.periodic(id, alphabet, two, length),
        }
    }

    fn periodic(
        &mut self,
        id: VariableId,
        alphabet: &Alphabet,
        two: &[u8],
        length: usize,
    ) -> Vec<u8> {
        let random = &mut self.random;
        let (owner, period) = &mut self.period;
        if *owner >= id || period.is_empty() || !period.iter().all(|letter| alphabet.has(*letter)) {
            *period = (0..=random.index(LONGEST_PERIOD)).map(|_| random.choose(two)).collect();
        }
        *owner = id;
        let start = if random.one_in(2) { 0 } else { random.index(period.len()) };
        let mut word: Vec<u8> = period.iter().copied().cycle().skip(start).take(length).collect();
        if random.one_in(3) {
            let at = if random.one_in(2) { length - 1 } else { random.index(length) };
            word[at] = if word[at] == two[0] { two[two.len() - 1] } else { two[0] };
        }
        word
    }
}
