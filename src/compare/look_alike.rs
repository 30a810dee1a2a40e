//! Naming a character that makes two tokens differ although they look the same.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Characters that word processors and other keyboards put in place of plain ones.
const ODD: [(&str, &str); 10] = [
    ("‘’‚‛′´ʼ", "a curly or slanted apostrophe"),
    ("“”„‟″«»", "a curly quotation mark"),
    ("‐‑‒–—―−", "a dash that is not the keyboard's hyphen"),
    ("\u{a0}\u{2007}\u{202f}", "a no-break space"),
    ("\u{ad}\u{200b}\u{200c}\u{200d}\u{200e}\u{200f}\u{2060}\u{feff}", "an invisible character"),
    ("…", "three dots in one character"),
    ("×∗", "a multiplication sign"),
    ("。、", "an East Asian punctuation mark"),
    ("АВЕКМНОРСТХУІЈЅаеорсухіјѕ", "a Cyrillic letter"),
    ("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧον", "a Greek letter"),
];

pub fn explain(expected: &[u8], actual: &[u8]) -> Option<String> {
    let [expected, actual] = [expected, actual].map(String::from_utf8_lossy);
    if expected != actual && expected.nfc().eq(actual.nfc()) {
        let side = if actual.chars().any(is_combining_mark) { "output" } else { "answer" };
        return Some(format!("the {side} writes an accent as a character of its own"));
    }
    let same = expected.chars().zip(actual.chars()).take_while(|(a, b)| a == b).count();
    let (expected, actual) = (expected.chars().nth(same), actual.chars().nth(same));
    let (side, odd, other) = match (expected, actual) {
        (other, Some(odd)) if other.is_none_or(|c| c.is_ascii()) && !odd.is_ascii() => {
            ("output", odd, other)
        }
        (Some(odd), other) if other.is_none_or(|c| c.is_ascii()) => ("answer", odd, other),
        _ => return None,
    };
    // A letter passes only for a letter, and a sign only for a sign.
    if odd.is_alphabetic() && odd != 'ʼ' && !other.is_some_and(char::is_alphabetic) {
        return None;
    }
    Some(format!("the {side} has U+{:04X}, {}", u32::from(odd), name(odd)?))
}

fn name(odd: char) -> Option<&'static str> {
    match ODD.iter().find(|(characters, _)| characters.contains(odd)) {
        Some((_, name)) => Some(name),
        None if odd.is_ascii() => None,
        None if odd.is_whitespace() => Some("an unusual space"),
        None if ('！'..='～').contains(&odd) => Some("a full-width character"),
        None => None,
    }
}
