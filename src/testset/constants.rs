//! Reading the numbers and texts that programs name, to plant them in inputs.

use crate::program::Program;
use crate::spec::Constants;
use crate::syntax::{Syntax, TokenKind};

/// Those of the first programs come first, and the rest are left out.
const MOST_CONSTANTS: usize = 64;
const LONGEST_TEXT: usize = 40;

pub fn of<'a>(programs: impl IntoIterator<Item = &'a Program>) -> Constants {
    let mut constants = Constants::default();
    for program in programs {
        let Some(syntax) = Syntax::named(&program.language) else { continue };
        let source = syntax.read(&program.source_text);
        // A word is often compared letter by letter, so the letters of one line are joined.
        let mut letters: Vec<(u32, u8)> = Vec::new();
        for (at, token) in source.tokens.iter().enumerate() {
            let word = String::from_utf8_lossy(source.word(at));
            match token.kind {
                TokenKind::Number => {
                    number(&word).into_iter().for_each(|it| add(&mut constants.numbers, it))
                }
                TokenKind::String => {
                    for text in texts(&word) {
                        letters.extend((text.len() == 1).then(|| (token.line, text[0])));
                        add(&mut constants.texts, text);
                    }
                }
                _ => {}
            }
        }
        for line in letters.chunk_by(|one, next| one.0 == next.0).filter(|line| line.len() <= 8) {
            add(&mut constants.texts, line.iter().map(|(_, letter)| *letter).collect());
        }
    }
    constants
}

fn add<T: PartialEq>(all: &mut Vec<T>, new: T) {
    if all.len() < MOST_CONSTANTS && !all.contains(&new) {
        all.push(new);
    }
}

/// Reads a whole number such as `1000LL`, `1_000` or `1e9`.
fn number(token: &str) -> Option<i128> {
    let digits = token.trim_end_matches(['l', 'L', 'u', 'U']).replace(['_', '\''], "");
    let whole = |real: f64| (real.fract() == 0.0 && real < 1e19).then_some(real as i128);
    digits.parse::<i64>().map(i128::from).ok().or_else(|| whole(digits.parse().ok()?))
}

/// Returns the words of a string, without its quotes, escapes and `%d`.
fn texts(token: &str) -> Vec<Vec<u8>> {
    let quote = token.chars().find(|letter| matches!(letter, '"' | '\'')).unwrap_or('"');
    let inside = token.split_once(quote).map_or("", |(_, rest)| rest).trim_matches(quote);
    let mut plain = String::new();
    let mut letters = inside.chars();
    while let Some(letter) = letters.next() {
        plain.push(match letter {
            '\\' => {
                letters.next().filter(|escaped| !escaped.is_ascii_alphanumeric()).unwrap_or(' ')
            }
            '%' if inside.len() > 1 => {
                letters.find(|letter| letter.is_ascii_alphabetic() && !"lhI".contains(*letter));
                ' '
            }
            letter => letter,
        });
    }
    let is_usable = |word: &&str| word.is_ascii() && word.len() <= LONGEST_TEXT;
    plain.split_whitespace().filter(is_usable).map(Into::into).collect()
}
