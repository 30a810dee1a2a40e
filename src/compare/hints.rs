//! Naming the cause of a wrong answer, where it is plain. A hint never changes a verdict.

use std::io;

use super::difference::Difference;
use super::window::{Source, is_space, read_range};
use super::{Comparison, Spacing, Tolerance, look_alike, number};
use crate::text::text_file::BYTE_ORDER_MARK;

/// Outputs larger than this are not searched for the right lines among wrong ones.
const LARGEST_SEARCHED: usize = 1 << 20;

pub fn explain(
    rule: &Comparison,
    difference: &Difference,
    answer: &dyn Source,
    output: &dyn Source,
) -> io::Result<Option<String>> {
    let passes = |looser: Comparison| looser.first_split(answer, output).map(|s| s.is_none());
    let (expected, actual) = (&difference.expected.token, &difference.actual.token);

    if difference.in_spacing && passes(Comparison { spacing: Spacing::Tokens, ..*rule })? {
        return Ok(Some("only whitespace differs".to_owned()));
    }
    if expected.eq_ignore_ascii_case(actual) && passes(Comparison { ignore_case: true, ..*rule })? {
        return Ok(Some("only letter case differs (try --ignore-case)".to_owned()));
    }
    if let Some(hint) = look_alike::explain(expected, actual) {
        return Ok(Some(hint));
    }
    if let Some(bits) = wrapped_width(expected, actual) {
        return Ok(Some(format!("that is the answer wrapped to {bits} bits: an integer overflow")));
    }
    if rule.tolerance.is_none() && (is_fraction(expected) || is_fraction(actual)) {
        for (digits, error) in [(6, 1e-6), (4, 1e-4)] {
            if passes(Comparison { tolerance: Some(Tolerance::either(error)), ..*rule })? {
                let advice = format!("try --tolerance {error:e}");
                return Ok(Some(format!("the numbers agree to {digits} digits ({advice})")));
            }
        }
    }
    if answer.size()?.max(output.size()?) <= LARGEST_SEARCHED as u64 {
        let answer = read_range(answer, 0, LARGEST_SEARCHED)?;
        let answer = answer.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&answer);
        return Ok(extra_text(answer, &read_range(output, 0, LARGEST_SEARCHED)?).map(str::to_owned));
    }
    Ok(None)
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

fn extra_text(answer: &[u8], output: &[u8]) -> Option<&'static str> {
    let is_line_end: fn(&u8) -> bool = |byte| *byte == b'\n';
    if extras(&pieces(answer, is_line_end), &pieces(output, is_line_end)).is_some() {
        return Some("extra lines surround the right ones (debug output belongs on stderr)");
    }
    let ends_token: fn(&u8) -> bool = |byte| is_space(*byte);
    let extra = extras(&pieces(answer, ends_token), &pieces(output, ends_token))?;
    let is_prompt = extra.iter().any(|token| token.ends_with(b":") || token.ends_with(b"="));
    is_prompt.then_some("the right values are there, among prompts or labels")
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
