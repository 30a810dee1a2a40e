//! Repeating earlier numbers and words. Chance never does so in a wide range, and a name or a key
//! that never recurs settles most answers on the first line.

use super::Generator;
use crate::spec::alphabet::Alphabet;
use crate::spec::expr::VariableId;
use crate::spec::model::Role;
use crate::spec::shapes::Reuse;
use crate::spec::span::Span;

/// So many earlier tokens are looked at for one that fits.
const MOST_LOOKS: usize = 4;

#[derive(Default)]
pub struct Earlier {
    numbers: Vec<i128>,
    words: Vec<Vec<u8>>,
}

impl Generator<'_> {
    /// Returns an earlier number of `range` in the place of `drawn`, as often as the shapes ask.
    #[inline]
    pub(super) fn reused_number(&mut self, id: VariableId, range: Span, drawn: i128) -> i128 {
        let is_free = || matches!(self.model.roles[id], Role::Value | Role::Start);
        if self.params.shapes.reuse == Reuse::Never || !is_free() {
            return drawn;
        }
        if self.wants_reuse(id) && !self.earlier.numbers.is_empty() {
            let looks = (0..MOST_LOOKS).map(|_| self.random.choose(&self.earlier.numbers));
            if let Some(number) = looks.into_iter().find(|number| range.has(*number)) {
                return number;
            }
        }
        self.earlier.numbers.push(drawn);
        drawn
    }

    /// Returns an earlier word that has one of these lengths, as often as the shapes ask.
    pub(super) fn reused_word(
        &mut self,
        id: VariableId,
        alphabet: &Alphabet,
        lengths: Span,
    ) -> Option<Vec<u8>> {
        if self.earlier.words.is_empty() || !self.wants_reuse(id) {
            return None;
        }
        let words = &self.earlier.words;
        let fits = |word: &&Vec<u8>| {
            lengths.has(word.len() as i128) && word.iter().all(|letter| alphabet.has(*letter))
        };
        (0..MOST_LOOKS).map(|_| &words[self.random.index(words.len())]).find(fits).cloned()
    }

    pub(super) fn remember_word(&mut self, word: &[u8]) {
        if self.params.shapes.reuse != Reuse::Never {
            self.earlier.words.push(word.to_owned());
        }
    }

    fn wants_reuse(&mut self, id: VariableId) -> bool {
        let (done, count) = self.progress;
        // The bits of a mask are for the variables from the last one back.
        let bit = (self.model.variables.len() - 1 - id) % 8;
        match self.shapes().reuse {
            Reuse::Never => false,
            Reuse::UntilLate(mask) if mask >> bit & 1 == 0 => false,
            Reuse::UntilLate(_) if 8 * (done + 1) <= 7 * count => true,
            Reuse::UntilLate(_) | Reuse::Often => self.random.one_in(2),
        }
    }
}
