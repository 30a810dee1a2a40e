//! The characters that a word or a grid may hold.

/// A set of ASCII characters, which remembers the order they were written in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Alphabet {
    pub letters: Vec<u8>,
    pub text: String,
    pub members: u128,
}

impl Alphabet {
    /// `letters` must be ASCII.
    pub fn new(text: &str, letters: impl IntoIterator<Item = u8>) -> Self {
        let mut alphabet = Self { text: text.to_owned(), ..Self::default() };
        for letter in letters {
            if !alphabet.has(letter) {
                alphabet.members |= 1 << letter;
                alphabet.letters.push(letter);
            }
        }
        alphabet
    }

    #[inline]
    pub fn has(&self, byte: u8) -> bool {
        byte < 128 && self.members >> byte & 1 == 1
    }
}
