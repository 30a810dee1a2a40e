//! Naming the cause of a wrong answer, where it is plain. A hint never changes a verdict.

use std::io;
use std::sync::LazyLock;

use super::difference::Difference;
use super::window::{Source, is_space, read_range};
use super::{Comparison, Extract, Spacing, Tolerance, look_alike, number};
use crate::report::Cause;
use crate::text::text_file::without_mark;

/// Outputs larger than this are not searched for the right lines among wrong ones.
const LARGEST_SEARCHED: usize = 1 << 20;

/// What to tell a person, and the cause if a setting would make the output pass.
pub type Explanation = (String, Option<Cause>);

pub fn explain(
    rule: &Comparison,
    difference: &Difference,
    answer: &dyn Source,
    output: &dyn Source,
) -> io::Result<Option<Explanation>> {
    let passes = |looser: Comparison| looser.first_split(answer, output).map(|s| s.is_none());
    let (expected, actual) = (&difference.expected.token, &difference.actual.token);
    let found = |hint: &str, cause| Ok(Some((hint.to_owned(), cause)));

    if difference.in_spacing && passes(Comparison { spacing: Spacing::Tokens, ..*rule })? {
        return found("only whitespace differs", Some(Cause::Whitespace));
    }
    if expected.eq_ignore_ascii_case(actual) && passes(Comparison { ignore_case: true, ..*rule })? {
        return found("only letter case differs (try --ignore-case)", Some(Cause::LetterCase));
    }
    if let Some(hint) = look_alike::explain(expected, actual) {
        return found(&hint, None);
    }
    if let Some(bits) = wrapped_width(expected, actual) {
        return found(
            &format!("that is the answer wrapped to {bits} bits: an integer overflow"),
            None,
        );
    }
    if rule.tolerance.is_none() && (is_fraction(expected) || is_fraction(actual)) {
        for (digits, error) in [(6, 1e-6), (4, 1e-4)] {
            if passes(Comparison { tolerance: Some(Tolerance::either(error)), ..*rule })? {
                let hint =
                    format!("the numbers agree to {digits} digits (try --tolerance {error:e})");
                return found(&hint, Some(Cause::Rounding { digits }));
            }
        }
    }
    if answer.size()?.max(output.size()?) > LARGEST_SEARCHED as u64 {
        return Ok(None);
    }
    let ends_well = passes(Comparison { spacing: Spacing::Ending, ..*rule })?;
    let answer = read_range(answer, 0, LARGEST_SEARCHED)?;
    let answer = without_mark(&answer);
    let output = read_range(output, 0, LARGEST_SEARCHED)?;
    Ok(extra_text(answer, &output, ends_well).map(|(hint, cause)| (hint.to_owned(), cause)))
}

fn wrapped_width(expected: &[u8], actual: &[u8]) -> Option<u32> {
    let read = |token| str::from_utf8(token).ok()?.parse::<i128>().ok();
    let (expected, actual) = (read(expected)?, read(actual)?);
    let wraps_to =
        |signed: i128, unsigned: i128| expected != actual && [signed, unsigned].contains(&actual);
    if wraps_to((expected as i32).into(), (expected as u32).into()) {
        Some(32)
    } else {
        wraps_to((expected as i64).into(), (expected as u64).into()).then_some(64)
    }
}

fn is_fraction(token: &[u8]) -> bool {
    number::parse(token).is_some() && token.iter().any(|byte| b".eE".contains(byte))
}

/// `ends_well` is whether the output ends with the answer.
fn extra_text(
    answer: &[u8],
    output: &[u8],
    ends_well: bool,
) -> Option<(&'static str, Option<Cause>)> {
    const AMONG_PROMPTS: &str = "the right values are there, among prompts or labels";
    let ends_token: fn(&u8) -> bool = |byte| is_space(*byte);
    let (wanted, printed) = (pieces(answer, ends_token), pieces(output, ends_token));
    let is_prompt = |token: &&[u8]| token.iter().any(|byte| b":=?".contains(byte));
    // Words alone may be a wrong answer, such as `not prime`.
    let before = &printed[..(printed.len() + 1).saturating_sub(wanted.len()).min(printed.len())];
    let asks = before.iter().any(|token| {
        is_prompt(token)
            || ["enter", "input"].iter().any(|word| token.eq_ignore_ascii_case(word.as_bytes()))
    });
    if ends_well && asks && !wanted.is_empty() {
        return Some((AMONG_PROMPTS, Some(Cause::Prompts)));
    }
    let labels = extras(&wanted, &printed).filter(|extra| extra.iter().any(is_prompt));
    let numbers_tell = labels.as_ref().is_some_and(|labels| {
        wanted.iter().all(|token| number::parse(token).is_some())
            && !labels.iter().any(|token| token.iter().any(u8::is_ascii_digit))
    });
    if numbers_tell {
        return Some((AMONG_PROMPTS, Some(Cause::Labels)));
    }
    let is_line_end: fn(&u8) -> bool = |byte| *byte == b'\n';
    if extras(&pieces(answer, is_line_end), &pieces(output, is_line_end)).is_some() {
        return Some((
            "extra lines surround the right ones (debug output belongs on stderr)",
            None,
        ));
    }
    // Where the answer has the prompt too, one misspelt word of it fails every test.
    let has_prompt = wanted.iter().any(|token| is_prompt(token) || token.ends_with(b">"));
    if has_prompt && has_same_numbers(answer, output) {
        return Some((
            "the numbers are right, and the text around them differs",
            Some(Cause::Labels),
        ));
    }
    labels.map(|_| (AMONG_PROMPTS, None))
}

fn has_same_numbers(answer: &[u8], output: &[u8]) -> bool {
    static NUMBERS: LazyLock<Extract> =
        LazyLock::new(|| Cause::NUMBERS.parse().expect("the pattern is valid"));
    let wanted = NUMBERS.apply(answer, false);
    !wanted.is_empty() && wanted == NUMBERS.apply(output, false)
}

fn pieces(bytes: &[u8], is_separator: fn(&u8) -> bool) -> Vec<&[u8]> {
    bytes.split(is_separator).map(<[u8]>::trim_ascii).filter(|piece| !piece.is_empty()).collect()
}

/// What `output` holds besides all of `answer` in order, if it holds that and more.
fn extras<'a>(answer: &[&[u8]], output: &[&'a [u8]]) -> Option<Vec<&'a [u8]>> {
    let mut wanted = answer.iter().peekable();
    let extra: Vec<&[u8]> = output
        .iter()
        .copied()
        .filter(|piece| wanted.next_if(|next| *next == piece).is_none())
        .collect();
    (!answer.is_empty() && wanted.peek().is_none() && !extra.is_empty()).then_some(extra)
}
