//! A file's code as a list of tokens, with its brackets paired.

use super::lexer::{Lexer, Token, TokenKind};
use super::table::Syntax;

pub struct Source<'a> {
    pub syntax: &'a Syntax,
    pub text: &'a [u8],
    /// All but the comments. Methods take and give positions in this list.
    pub tokens: Vec<Token>,
    /// For each bracket, the position of the other one; for any other token, its own.
    partners: Vec<u32>,
}

impl Syntax {
    /// Every token of `text`, comments too.
    pub fn tokens<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Token> {
        Lexer::new(self, text)
    }

    pub fn read<'a>(&'a self, text: &'a [u8]) -> Source<'a> {
        let code = self.tokens(text).filter(|token| token.kind != TokenKind::Comment);
        Source::new(self, text, code.collect())
    }
}

impl<'a> Source<'a> {
    pub(super) fn new(syntax: &'a Syntax, text: &'a [u8], tokens: Vec<Token>) -> Self {
        let mut partners: Vec<u32> = (0..tokens.len() as u32).collect();
        // Each kind of bracket is paired by itself, so a stray `(` leaves the braces right.
        let mut open: [Vec<usize>; 3] = Default::default();
        for (at, token) in tokens.iter().enumerate() {
            if token.kind != TokenKind::Operator || token.in_directive {
                continue;
            }
            let among = |brackets: &[u8]| memchr::memchr(text[token.range().start], brackets);
            if let Some(kind) = among(b"([{") {
                open[kind].push(at);
            } else if let Some(other) = among(b")]}").and_then(|kind| open[kind].pop()) {
                partners.swap(at, other);
            }
        }
        Self { syntax, text, tokens, partners }
    }

    /// The text of the token at `at`; empty past the end.
    pub fn word(&self, at: usize) -> &'a [u8] {
        self.tokens.get(at).map_or(&[], |token| &self.text[token.range()])
    }

    pub fn kind(&self, at: usize) -> Option<TokenKind> {
        self.tokens.get(at).map(|token| token.kind)
    }

    /// Whether the token at `at` is `word`, by the language's rule for letter case.
    pub fn is(&self, at: usize, word: &str) -> bool {
        self.syntax.same(self.word(at), word.as_bytes())
    }

    /// The bracket that closes, or opens, the one at `at`. Those in preprocessor lines have none.
    pub fn partner(&self, at: usize) -> Option<usize> {
        self.partners.get(at).map(|other| *other as usize).filter(|other| *other != at)
    }

    /// The position after `at`, and after all that it encloses if it opens a bracket.
    pub fn after(&self, at: usize) -> usize {
        self.partner(at).map_or(at, |other| other.max(at)) + 1
    }

    /// The position of the first token on a later line than `at`'s, outside brackets opened since.
    pub fn next_line(&self, at: usize) -> usize {
        let mut next = self.after(at);
        while self.tokens.get(next).is_some_and(|token| !token.starts_line) {
            next = self.after(next);
        }
        next
    }

    /// Where the code has the tokens of `phrase`, such as `qsort`, `std::sort` or `main(`,
    /// however they are spaced. Comments and the insides of strings are not code.
    pub fn find(&self, phrase: &str) -> impl Iterator<Item = usize> {
        let tokens = self.syntax.tokens(phrase.as_bytes());
        let words: Vec<&[u8]> = tokens.map(|token| &phrase.as_bytes()[token.range()]).collect();
        (0..self.tokens.len()).filter(move |start| {
            let mut pairs = (*start..).zip(&words);
            !words.is_empty() && pairs.all(|(at, word)| self.syntax.same(self.word(at), word))
        })
    }
}
