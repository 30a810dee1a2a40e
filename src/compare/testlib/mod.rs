//! testlib's standard checkers, built in. Each gives the verdict that the original gives,
//! down to which fault it notices first.

mod reader;

use std::fmt::Display;
use std::io;

use self::reader::{Checked, Halt, Reader, is_canonical_integer, quote};
use super::Mismatch;
use super::window::{Source, is_space};
use crate::report::Verdict;

type Check = fn(&mut Reader<'_>, &mut Reader<'_>) -> Checked;

const CHECKERS: &[(&str, Check)] = &[
    ("wcmp", |ans, out| sequence(ans, out, |r| r.word().map(Word), |r| r.word().map(drop))),
    ("ncmp", |ans, out| sequence(ans, out, |r| r.integer(), |r| r.integer().map(drop))),
    ("nyesno", |ans, out| sequence(ans, out, |r| r.yes_or_no(), |r| r.word().map(drop))),
    ("uncmp", unordered_integers),
    ("icmp", |ans, out| same("the number", small_integer(ans)?, small_integer(out)?)),
    ("hcmp", huge_integer),
    ("yesno", yes_or_no),
    ("lcmp", |ans, out| lines(ans, out, |a, b| words(a).eq(words(b)))),
    ("fcmp", |ans, out| lines(ans, out, |a, b| a == b)),
    ("rcmp4", |ans, out| reals(ans, out, |a, b| is_close(a, b, 1e-4))),
    ("rcmp6", |ans, out| reals(ans, out, |a, b| is_close(a, b, 1e-6))),
    ("rcmp9", |ans, out| reals(ans, out, |a, b| is_close(a, b, 1e-9))),
    ("rncmp", |ans, out| reals(ans, out, |a, b| is_near(a, b, 1.5e-5))),
    ("dcmp", |ans, out| real(ans, out, 1, |a, b| is_close(a, b, 1e-6))),
    ("rcmp", |ans, out| real(ans, out, 1, |a, b| is_near(a, b, 1.5e-6))),
    ("acmp", |ans, out| real(ans, out, 1, |a, b| is_near(a, b, 1.5e-6))),
    ("caseicmp", cases_of_one_integer),
    ("casencmp", |ans, out| cases(ans, out, |reader, word| reader.to_integer(word).map(drop))),
    ("casewcmp", |ans, out| cases(ans, out, |_, _| Ok(()))),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(into = "&'static str", try_from = "String")]
pub struct StandardChecker(usize);

impl From<StandardChecker> for &'static str {
    fn from(checker: StandardChecker) -> Self {
        checker.name()
    }
}

impl TryFrom<String> for StandardChecker {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Self::named(&name).ok_or("there is no such standard checker")
    }
}

impl StandardChecker {
    /// Takes `wcmp`, and Polygon's `std::wcmp.cpp`.
    pub fn named(name: &str) -> Option<Self> {
        let polygon = name.strip_prefix("std::").map(|name| name.trim_end_matches(".cpp"));
        Self::names().position(|known| known == polygon.unwrap_or(name)).map(Self)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        CHECKERS.iter().map(|(name, _)| *name)
    }

    pub fn name(self) -> &'static str {
        CHECKERS[self.0].0
    }

    /// `None` when the checker accepts.
    pub fn compare(self, answer: &dyn Source, output: &dyn Source) -> io::Result<Option<Mismatch>> {
        let (mut answer, mut output) = (Reader::new(answer, true)?, Reader::new(output, false)?);
        match CHECKERS[self.0].1(&mut answer, &mut output).and_then(|()| output.expect_end()) {
            Ok(()) => Ok(None),
            Err(Halt::Io(error)) => Err(error),
            Err(Halt::Rejected(verdict, message)) => {
                Ok(Some(Mismatch { verdict, message, hint: None, cause: None, excerpts: None }))
            }
        }
    }
}

#[derive(PartialEq)]
struct Word(Vec<u8>);

impl Display for Word {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(quote(&self.0).trim_matches('`'))
    }
}

fn wrong(message: String) -> Checked {
    Err(Halt::Rejected(Verdict::WrongAnswer, message))
}

fn same<T: PartialEq + Display>(place: impl Display, expected: T, actual: T) -> Checked {
    if expected == actual {
        return Ok(());
    }
    wrong(format!("{place}: expected `{expected}`, got `{actual}`"))
}

fn same_length(expected: usize, actual: usize) -> Checked {
    match actual.cmp(&expected) {
        std::cmp::Ordering::Equal => Ok(()),
        std::cmp::Ordering::Less => {
            wrong(format!("the output ended early, after {actual} of {expected} tokens"))
        }
        std::cmp::Ordering::Greater => wrong(format!("expected {expected} tokens, got {actual}")),
    }
}

/// Items in order. What is left over in the longer file is read with `skip`.
fn sequence<T: PartialEq + Display>(
    answer: &mut Reader<'_>,
    output: &mut Reader<'_>,
    read: fn(&mut Reader<'_>) -> Checked<T>,
    skip: fn(&mut Reader<'_>) -> Checked,
) -> Checked {
    let mut agreed = 0;
    while answer.has_token()? && output.has_token()? {
        agreed += 1;
        same(format_args!("token {agreed}"), read(answer)?, read(output)?)?;
    }
    same_length(agreed + rest(answer, skip)?.len(), agreed + rest(output, skip)?.len())
}

fn rest<T>(reader: &mut Reader<'_>, read: fn(&mut Reader<'_>) -> Checked<T>) -> Checked<Vec<T>> {
    let mut items = Vec::new();
    while reader.has_token()? {
        items.push(read(reader)?);
    }
    Ok(items)
}

fn unordered_integers(answer: &mut Reader<'_>, output: &mut Reader<'_>) -> Checked {
    let mut expected = rest(answer, |reader| reader.integer())?;
    let mut actual = rest(output, |reader| reader.integer())?;
    same_length(expected.len(), actual.len())?;
    expected.sort_unstable();
    actual.sort_unstable();
    expected.into_iter().zip(actual).try_for_each(|(a, b)| same("in sorted order", a, b))
}

fn small_integer(reader: &mut Reader<'_>) -> Checked<i32> {
    let number = reader.integer()?;
    number.try_into().or_else(|_| reader.malformed(format!("`{number}` does not fit in 32 bits")))
}

fn huge_integer(answer: &mut Reader<'_>, output: &mut Reader<'_>) -> Checked {
    let (expected, actual) = (answer.word()?, output.word()?);
    answer.expect_end()?;
    for (reader, word) in [(&*answer, &expected), (&*output, &actual)] {
        if !is_canonical_integer(word) {
            return reader.malformed(format!("expected an integer, got {}", quote(word)));
        }
    }
    same("the number", Word(expected), Word(actual))
}

fn yes_or_no(answer: &mut Reader<'_>, output: &mut Reader<'_>) -> Checked {
    // An empty output is noticed before a malformed answer.
    if answer.has_token()? && !output.has_token()? {
        output.word()?;
    }
    same("the word", answer.yes_or_no()?, output.yes_or_no()?)
}

fn lines(
    answer: &mut Reader<'_>,
    output: &mut Reader<'_>,
    agree: fn(&[u8], &[u8]) -> bool,
) -> Checked {
    for number in 1.. {
        let expected = answer.line()?;
        if expected.is_empty() && !answer.has_bytes() {
            break;
        }
        let actual = output.line()?;
        if !agree(&expected, &actual) {
            let (expected, actual) = (quote(&expected), quote(&actual));
            return wrong(format!("line {number}: expected {expected}, got {actual}"));
        }
    }
    Ok(())
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|byte| is_space(*byte)).filter(|word| !word.is_empty())
}

fn reals(answer: &mut Reader<'_>, output: &mut Reader<'_>, agree: fn(f64, f64) -> bool) -> Checked {
    let mut number = 0;
    while answer.has_token()? {
        number += 1;
        real(answer, output, number, agree)?;
    }
    Ok(())
}

fn real(
    answer: &mut Reader<'_>,
    output: &mut Reader<'_>,
    number: u64,
    agree: fn(f64, f64) -> bool,
) -> Checked {
    let (expected, actual) = (answer.real()?, output.real()?);
    if agree(expected, actual) {
        return Ok(());
    }
    wrong(format!("number {number}: expected `{expected:?}`, got `{actual:?}`"))
}

/// testlib widens every tolerance by this much.
const SLACK: f64 = 1e-15;

fn is_near(expected: f64, actual: f64, error: f64) -> bool {
    expected == actual || (expected - actual).abs() <= error + SLACK
}

fn is_close(expected: f64, actual: f64, error: f64) -> bool {
    let is_infinite = |number: f64| number.abs() > 1e300;
    if is_infinite(expected) || is_infinite(actual) {
        return is_infinite(expected) && is_infinite(actual) && (expected > 0.0) == (actual > 0.0);
    }
    let ends = [1.0 - (error + SLACK), 1.0 + (error + SLACK)].map(|factor| expected * factor);
    is_near(expected, actual, error)
        || (ends[0].min(ends[1])..=ends[0].max(ends[1])).contains(&actual)
}

fn expect_word(reader: &mut Reader<'_>, wanted: &str) -> Checked {
    let word = reader.word()?;
    if word == wanted.as_bytes() {
        return Ok(());
    }
    reader.malformed(format!("expected `{wanted}`, got {}", quote(&word)))
}

fn cases_of_one_integer(answer: &mut Reader<'_>, output: &mut Reader<'_>) -> Checked {
    let read_all = |reader: &mut Reader<'_>| -> Checked<Vec<i64>> {
        let mut values = Vec::new();
        while reader.has_token()? {
            expect_word(reader, "Case")?;
            expect_word(reader, &format!("{}:", values.len() + 1))?;
            values.push(reader.integer()?);
        }
        Ok(values)
    };
    let (expected, actual) = (read_all(answer)?, read_all(output)?);
    for (index, (a, b)) in expected.iter().zip(&actual).enumerate() {
        same(format_args!("case {}", index + 1), a, b)?;
    }
    if expected.len() == actual.len() {
        return Ok(());
    }
    output.malformed(format!("expected {} cases, got {}", expected.len(), actual.len()))
}

/// `Case 1:` and so on, each followed by any number of words that `admit` lets through.
fn cases(
    answer: &mut Reader<'_>,
    output: &mut Reader<'_>,
    admit: fn(&Reader<'_>, &[u8]) -> Checked,
) -> Checked {
    // A case ends at the next one's `Case`, which is then read already.
    let read_case = |reader: &mut Reader<'_>, number: u64, has_read_case: &mut bool| {
        if !*has_read_case {
            expect_word(reader, "Case")?;
        }
        expect_word(reader, &format!("{number}:"))?;
        let mut words = Vec::new();
        while reader.has_token()? {
            let word = reader.word()?;
            if word == b"Case" {
                *has_read_case = true;
                break;
            }
            admit(reader, &word)?;
            words.push(word);
        }
        Checked::Ok(Word(words.join(&b' ')))
    };
    let (mut number, mut in_answer, mut in_output) = (0, false, false);
    while answer.has_token()? {
        number += 1;
        let expected = read_case(answer, number, &mut in_answer)?;
        same(format_args!("case {number}"), expected, read_case(output, number, &mut in_output)?)?;
    }
    Ok(())
}
