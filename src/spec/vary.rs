//! Changing a small input by one number, letter, token or line, or by planting a constant. A count
//! that the change upsets is corrected, and only a valid input comes back.

use super::constants::Constants;
use super::generate::Random;
use super::model::{Model, VariableKind};
use super::read;

const MOST_TRIES: usize = 12;
/// So many numbers before a change are tried as the count of what was added or removed.
const MOST_COUNTS: usize = 4;
/// A list or a word is brought to the length of a constant up to this one.
const LONGEST: i128 = 300;

type Token = Vec<u8>;

struct Change<'a> {
    lines: Vec<Vec<Token>>,
    constants: &'a Constants,
    /// The letters of all the spec's words, and the constants that are made of them.
    letters: &'a [u8],
    texts: &'a [&'a Token],
    random: &'a mut Random,
}

pub fn vary(
    model: &Model,
    input: &[u8],
    constants: &Constants,
    mut random: Random,
) -> Option<Vec<u8>> {
    let tokens = |line: &str| line.split_whitespace().map(Into::into).collect();
    let lines: Vec<Vec<Token>> = str::from_utf8(input).ok()?.lines().map(tokens).collect();
    let mut letters: Vec<u8> = lines.iter().flatten().flatten().copied().collect();
    letters.retain(|letter| model.has_grids() && !letter.is_ascii_digit());
    for variable in &model.variables {
        if let VariableKind::Word(alphabet) = &variable.kind {
            letters.extend(&alphabet.letters);
        }
    }
    let fits = |text: &&Token| text.iter().all(|letter| letters.contains(letter));
    let texts: Vec<&Token> = constants.texts.iter().filter(fits).collect();
    let is_good = |varied: &Vec<u8>| varied != input && read::validate(model, varied).is_ok();
    (0..MOST_TRIES).find_map(|_| {
        let (lines, random) = (lines.clone(), &mut random);
        let mut change = Change { lines, constants, letters: &letters, texts: &texts, random };
        let (place, growth) = change.make()?;
        let counts = change.numbers_before(place).into_iter().filter(|_| growth != 0);
        let corrected = counts.map(|count| change.with_added(count, growth));
        [joined(&change.lines)].into_iter().chain(corrected).find(is_good)
    })
}

fn number(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.parse::<i64>().ok().map(i128::from)
}

fn joined(lines: &[Vec<Token>]) -> Vec<u8> {
    lines.iter().flat_map(|line| [line.join(&b' '), vec![b'\n']]).flatten().collect()
}

/// A line, and a token on it.
type Place = (usize, usize);

impl Change<'_> {
    /// Makes one change. Returns its place, and by how many items it has made something longer.
    fn make(&mut self) -> Option<(Place, i128)> {
        // Lines take turns, so that a lone count is changed as often as a long list.
        let (place, other) = (self.place()?, self.place()?);
        let (own, others) =
            (self.lines[place.0][place.1].clone(), self.lines[other.0][other.1].clone());
        let is_word = !self.letters.is_empty() && (number(&own).is_none() || self.random.one_in(2));
        let growth = match self.random.below(10) {
            0 => self.resize(place),
            1 if self.random.one_in(2) => self.resize(place),
            1 => self.rearrange(place, other),
            _ if is_word => {
                self.lines[place.0][place.1] = self.changed_word(own.clone(), others);
                self.lines[place.0][place.1].len() as i128 - own.len() as i128
            }
            _ => {
                let value = self.changed_number(number(&own)?, number(&others).unwrap_or(1))?;
                self.lines[place.0][place.1] = value.to_string().into();
                0
            }
        };
        Some((place, growth))
    }

    fn place(&mut self) -> Option<Place> {
        let line =
            Some(self.lines.len()).filter(|count| *count > 0).map(|n| self.random.index(n))?;
        let tokens = Some(self.lines[line].len()).filter(|count| *count > 0)?;
        Some((line, self.random.index(tokens)))
    }

    /// Returns a constant of the sources, or its neighbour.
    fn constant(&mut self) -> Option<i128> {
        let numbers = Some(&self.constants.numbers).filter(|all| !all.is_empty())?;
        Some(self.random.choose(numbers) + self.random.choose(&[0, 0, 1, -1]))
    }

    fn changed_number(&mut self, own: i128, other: i128) -> Option<i128> {
        let step = self.random.choose(&[1, -1]);
        Some(match self.random.below(14) {
            0..=3 => own + step,
            4 => other,
            5 => other + step,
            6 => own + step * other,
            7 => own - own.checked_rem(other)?,
            8 => self.random.choose(&[-own, own / 2, own * 2, own / 10, own * 10, 0]),
            9 | 10 => self.constant()?,
            11 => own - own.checked_rem(self.constant()?)?,
            12 => own + step * self.constant()?,
            _ => other + step * self.constant()?,
        })
    }

    fn changed_word(&mut self, mut word: Token, other: Token) -> Token {
        let anywhere = self.random.index(word.len() + 1);
        let at = self.random.choose(&[0, word.len(), anywhere, anywhere]);
        let rest = word.len() - at;
        let (removed, added) = match self.random.below(if self.texts.is_empty() { 7 } else { 14 }) {
            0 | 1 => (1, vec![self.random.choose(self.letters)]),
            2 => (0, vec![self.random.choose(self.letters)]),
            3 => (self.random.choose(&[1, 1, rest]), Vec::new()),
            4 => (0, word[at.saturating_sub(1 + self.random.index(3))..at].to_owned()),
            5 => return other,
            6 => {
                let length = self.constant().filter(|length| (1..=LONGEST).contains(length));
                return word.iter().copied().cycle().take(length.unwrap_or(1) as usize).collect();
            }
            7 => return self.planted(),
            _ => {
                let planted = self.planted();
                (self.random.choose(&[0, planted.len()]), planted)
            }
        };
        let removed = removed.min(word.len());
        let start = at.min(word.len() - removed);
        word.splice(start..start + removed, added);
        word
    }

    /// Returns a text of the sources: as it is, several times, with another, or with one edit.
    fn planted(&mut self) -> Token {
        let mut text = self.random.choose(self.texts).clone();
        let at = self.random.index(text.len());
        match self.random.below(10) {
            0 | 6 => text = text.repeat(self.random.choose(&[2, 2, 3, 4, 6])),
            1 => text.extend(self.random.choose(self.texts)),
            2 => text[at] = self.random.choose(self.letters),
            3 if text.len() > 1 => _ = text.remove(at),
            4 => text.insert(at, text[at]),
            5 if text[at].is_ascii_alphabetic() => text[at] ^= b'a' ^ b'A',
            _ => {}
        }
        text
    }

    /// Removes or repeats a token or a line, and returns how many more there are.
    fn resize(&mut self, (line, token): Place) -> i128 {
        let is_by_line = self.random.one_in(2);
        let length = if is_by_line { self.lines.len() - 1 } else { self.lines[line].len() };
        let to_constant = self.constant().filter(|constant| (1..=LONGEST).contains(constant));
        let growth =
            self.random.choose(&[-1, -1, 1, to_constant.map_or(1, |it| it - length as i128)]);
        if is_by_line {
            resize(&mut self.lines, line, growth)
        } else {
            resize(&mut self.lines[line], token, growth)
        }
    }

    fn rearrange(&mut self, place: Place, other: Place) -> i128 {
        let (own, line) = (self.lines[place.0][place.1].clone(), place.0);
        match self.random.below(5) {
            0 => self.lines.swap(line, other.0),
            1 => self.lines[line].reverse(),
            2 => self.lines[line].sort_by_key(|token| number(token)),
            3 => self.lines[line].fill(own),
            _ => {
                self.lines[line][place.1] =
                    std::mem::replace(&mut self.lines[other.0][other.1], own)
            }
        }
        0
    }

    /// Finds the numbers that may count what stands at `place`: the nearest that open a line, and
    /// those of the line before and of the first line.
    fn numbers_before(&self, (line, _): Place) -> Vec<Place> {
        let width = |line: usize| self.lines.get(line).map_or(0, Vec::len);
        let head = (0..line).rfind(|earlier| width(*earlier) != width(line));
        let lines = [head, line.checked_sub(1), Some(0)].into_iter().flatten();
        let places =
            lines.flat_map(|at| (0..width(at).min(MOST_COUNTS)).map(move |token| (at, token)));
        let places = places.chain((width(line) > 0).then_some((line, 0)));
        places.filter(|(line, token)| number(&self.lines[*line][*token]).is_some()).collect()
    }

    fn with_added(&self, (line, token): Place, growth: i128) -> Vec<u8> {
        let mut lines = self.lines.clone();
        lines[line][token] = (number(&lines[line][token]).unwrap_or(0) + growth).to_string().into();
        joined(&lines)
    }
}

/// Repeats the item at `at`, or removes items from there. Returns how many more there are.
fn resize<T: Clone>(items: &mut Vec<T>, at: usize, growth: i128) -> i128 {
    let before = items.len();
    let removed = (-growth).clamp(0, (before - at) as i128) as usize;
    let added = vec![items[at].clone(); growth.max(0) as usize];
    items.splice(at..at + removed, added);
    items.len() as i128 - before as i128
}
