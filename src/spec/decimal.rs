//! Numbers as text. A value with `digits` after the point is held as that value times
//! `10^digits`, so no bound is ever blurred by rounding.

use super::formula::LARGEST_VALUE;

/// Appends `value`, with exactly `digits` after the point.
#[inline]
pub fn write(out: &mut Vec<u8>, value: i128, digits: u32) {
    if value < 0 {
        out.push(b'-');
    }
    match (u64::try_from(value.unsigned_abs()), digits as usize) {
        (Ok(small), 0) => write_whole(out, small),
        (_, digits) => {
            let text = format!("{:01$}", value.unsigned_abs(), digits + 1);
            let (units, fraction) = text.as_bytes().split_at(text.len() - digits);
            out.extend_from_slice(units);
            if digits > 0 {
                out.push(b'.');
                out.extend_from_slice(fraction);
            }
        }
    }
}

#[inline]
fn write_whole(out: &mut Vec<u8>, mut value: u64) {
    let mut text = [0; 20];
    let mut start = text.len();
    while value >= 10 {
        let pair = (value % 100) as u8;
        value /= 100;
        start -= 2;
        text[start..start + 2].copy_from_slice(&[b'0' + pair / 10, b'0' + pair % 10]);
    }
    if value > 0 || start == text.len() {
        start -= 1;
        text[start] = b'0' + value as u8;
    }
    out.extend_from_slice(&text[start..]);
}

/// For a message: without zeros at the end of the fraction.
pub fn show(value: i128, digits: u32) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes, value, digits);
    let text = String::from_utf8_lossy(&bytes);
    if digits == 0 { &text } else { text.trim_end_matches('0').trim_end_matches('.') }.to_owned()
}

/// The value of a token, or what is wrong with it. A value too large for any range comes back
/// as one just outside every range.
pub fn read(token: &[u8], digits: u32) -> Result<i128, String> {
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let is_negative = unsigned.len() < token.len();
    let mut parts = unsigned.splitn(2, |byte| *byte == b'.');
    let (units, fraction) = (parts.next().unwrap_or_default(), parts.next());
    let is_numeral = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    if !is_numeral(units) || fraction.is_some_and(|part| digits == 0 || !is_numeral(part)) {
        return Err(if digits == 0 { "is not an integer" } else { "is not a plain decimal" }.into());
    }
    let fraction = fraction.unwrap_or_default();
    let Some(padding) = (digits as usize).checked_sub(fraction.len()) else {
        return Err(format!("has {} digits after the point; the most is {digits}", fraction.len()));
    };
    if units.len() > 1 && units[0] == b'0' {
        return Err("has a leading zero".into());
    }
    let all_digits = units.iter().chain(fraction).chain(std::iter::repeat_n(&b'0', padding));
    let append = |value: i128, digit: &u8| value * 10 + i128::from(digit - b'0');
    match all_digits.fold(0, |value, digit| append(value, digit).min(LARGEST_VALUE + 1)) {
        // Real test data has `-0.000`, which is how `printf` rounds a tiny negative number.
        0 if is_negative && fraction.is_empty() => Err("is zero with a minus sign".into()),
        value => Ok(if is_negative { -value } else { value }),
    }
}
