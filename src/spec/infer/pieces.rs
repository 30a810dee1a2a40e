//! Words that are more than letters: long numbers, and tokens such as `12:30` or `C#4`.

use std::collections::BTreeSet;

use super::evidence::{Evidence, spell};
use super::lines::integer;
use super::structures::{alphabet, quoted};

const MOST_PIECES: usize = 9;
/// So many different digits show that a word of them is a number, and not a list of flags.
const DIGITS_OF_A_NUMBER: usize = 7;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Digits,
    Letters,
    Signs,
}

fn kind(byte: &u8) -> Kind {
    match byte {
        b'0'..=b'9' => Kind::Digits,
        b'a'..=b'z' | b'A'..=b'Z' => Kind::Letters,
        _ => Kind::Signs,
    }
}

fn pieces(word: &[u8]) -> impl Iterator<Item = &[u8]> {
    word.chunk_by(|one, next| kind(one) == kind(next))
}

/// True if the words are whole numbers too long for a range.
pub fn are_long_numbers(words: &[&[u8]]) -> bool {
    let is_number =
        |word: &&[u8]| word.iter().all(u8::is_ascii_digit) && !matches!(word, [] | [b'0', _, ..]);
    let digits = || words.iter().flat_map(|word| *word).take(1 << 16).collect::<BTreeSet<_>>();
    words.iter().all(is_number) && digits().len() >= DIGITS_OF_A_NUMBER
}

impl Evidence<'_> {
    /// Writes the pieces that all the words have in one order, named after `name`. A piece of
    /// letters or signs may be absent, if there is a number beside it.
    pub fn glued(&self, name: &str, words: &[&[u8]]) -> Option<String> {
        let richest = words.iter().max_by_key(|word| pieces(word).take(MOST_PIECES + 1).count())?;
        let kinds: Vec<Kind> =
            pieces(richest).take(MOST_PIECES + 1).map(|it| kind(&it[0])).collect();
        if !(2..=MOST_PIECES).contains(&kinds.len()) {
            return None;
        }
        let mut columns: Vec<Vec<&[u8]>> = vec![Vec::new(); kinds.len()];
        for word in words {
            let mut own = pieces(word).peekable();
            for (wanted, column) in kinds.iter().zip(&mut columns) {
                let piece = own.next_if(|piece| kind(&piece[0]) == *wanted);
                let may_lack = *wanted != Kind::Digits && kinds.contains(&Kind::Digits);
                column.push(piece.or(may_lack.then_some(&[]))?);
            }
            own.next().is_none().then_some(())?;
        }
        let distinct: BTreeSet<_> = words.iter().take(100).collect();
        self.claim((), (distinct.len() * kinds.len()) as f64)?;
        let piece = |(column, number): (&Vec<&[u8]>, usize)| {
            self.piece(&format!("{name}_{number}"), column)
        };
        Some(columns.iter().zip(1..).map(piece).collect::<Vec<_>>().join(" ~ "))
    }

    fn piece(&self, name: &str, all: &[&[u8]]) -> String {
        let lengths = || all.iter().map(|piece| piece.len());
        let (shortest, longest) = (lengths().min().unwrap_or(0), lengths().max().unwrap_or(0));
        let is_padded =
            shortest == longest && all.iter().any(|piece| matches!(piece, [b'0', _, ..]));
        let value = |piece: &&[u8]| match is_padded {
            true => str::from_utf8(piece).ok()?.parse::<i64>().ok(),
            false => integer(piece),
        };
        if let Some(values) = all.iter().map(value).collect::<Option<BTreeSet<i64>>>() {
            let [least, most] = [values.first(), values.last()]
                .map(|end| spell(end.map_or(0, |it| (*it).into()), 0));
            let width = if is_padded { format!(" width {longest}") } else { String::new() };
            return format!("{name}: {least}..{most}{width}");
        }
        if shortest > 0 && all.iter().all(|piece| *piece == all[0]) {
            return quoted(all[0]);
        }
        let length = if shortest == longest {
            longest.to_string()
        } else {
            format!("{shortest}..{longest}")
        };
        match are_long_numbers(all) {
            true => format!("{name}: number length {length}"),
            false => format!("{name}: word {} length {length}", alphabet(&self.letters(all))),
        }
    }
}
