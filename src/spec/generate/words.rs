//! The letters of a word. Shaped words share their letters, and a later one is often part of an
//! earlier one, since unrelated words never match.

use super::Generator;
use crate::spec::alphabet::Alphabet;
use crate::spec::expr::VariableId;
use crate::spec::model::Form;
use crate::spec::params::Pick;
use crate::spec::shapes::{Shapes, WordShape};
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
        let Shapes { word: shape, palette, .. } = self.shapes();
        let few = few_letters(all, palette);
        let (two, few) = (&few[..all.len().min(2)], &few[..all.len().min(3)]);
        let random = &mut self.random;
        match shape {
            WordShape::LikeArrays => {
                let range = Span { low: 0, high: all.len() as i128 - 1 };
                self.shaped(length, range, Pick::Uniform, |index| all[index as usize])
            }
            WordShape::OneLetter => vec![few[0]; length],
            WordShape::TwoLetters => (0..length).map(|_| random.choose(two)).collect(),
            WordShape::RareLetters => {
                let (usual, odds) = (random.choose(two), length.isqrt() as u64 + 2);
                let letter = |_| if random.one_in(odds) { random.choose(all) } else { usual };
                (0..length).map(letter).collect()
            }
            WordShape::Palindrome => {
                let half: Vec<u8> = (0..length.div_ceil(2)).map(|_| random.choose(few)).collect();
                half.iter().chain(half[..length / 2].iter().rev()).copied().collect()
            }
            WordShape::Periodic => self.periodic(id, alphabet, two, length),
            WordShape::Runs => {
                let longest = Span { low: 1, high: length.div_ceil(2) as i128 };
                let runs = std::iter::repeat_with(|| {
                    let letter = if random.one_in(4) { all } else { few };
                    let letter = random.choose(letter);
                    std::iter::repeat_n(letter, random.pick(Pick::Spread, longest) as usize)
                });
                runs.flatten().take(length).collect()
            }
        }
    }

    /// Makes the letters fit their form: a text gets its spaces, and a number its first digit.
    pub(super) fn put_in_form(&mut self, form: Form, alphabet: &Alphabet, word: &mut [u8]) {
        match (form, word) {
            (Form::LongNumber, [first @ b'0', _, ..]) => {
                *first = alphabet.letters.iter().copied().find(|it| *it != b'0').unwrap_or(b'0');
            }
            (Form::Text, word @ [_, ..]) => {
                let (last, odds) = (word.len() - 1, self.random.choose(&[2, 5, 5, 5, 12, 1000]));
                for at in 0..=last {
                    if word[at] == b' ' && (at == 0 || at == last) {
                        word[at] = alphabet.letters[0];
                    }
                    let has_room = at > 0 && at < last && word[at - 1] != b' ';
                    if has_room && self.random.one_in(odds) {
                        word[at] = b' ';
                    }
                }
            }
            _ => {}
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

/// Chooses three letters, of which the first two differ if they can. The alphabet's ends are likely.
fn few_letters(all: &[u8], palette: Option<[u8; 3]>) -> [u8; 3] {
    let places = match palette.map(|palette| palette.map(usize::from)) {
        Some([first, step, third]) if all.len() > 1 => {
            let first = [0, all.len() - 1, first / 4, first][first % 4];
            [first, first + 1 + step % (all.len() - 1), third]
        }
        _ => [0, 1, 2],
    };
    places.map(|place| all[place % all.len()])
}
