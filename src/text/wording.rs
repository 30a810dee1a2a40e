//! Turning counts and untrusted bytes into text that is safe to put in a message.

use std::fmt::Write;

/// `1 test`, `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few of `items`, and how many more there are.
pub fn few<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 6;
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    // A name such as `Roe, Sam` must not read as two.
    let list = shown.join(if shown.iter().any(|item| item.contains(", ")) { "; " } else { ", " });
    match items.count() {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

/// One line in which every invisible character and invalid byte is spelled out.
pub fn visible(bytes: &[u8]) -> String {
    escape(bytes, |_| false)
}

/// Like [`visible`], but lines and tabs stay as they are.
pub fn visible_lines(bytes: &[u8]) -> String {
    escape(bytes, |c| matches!(c, '\n' | '\t'))
}

/// [`visible`], cut to about `most` bytes.
pub fn clipped(bytes: &[u8], most: usize) -> String {
    clip(bytes, most, visible)
}

/// Like [`clipped`], but tabs stay: in a stack trace or a compiler's message they only indent.
pub fn clipped_line(bytes: &[u8], most: usize) -> String {
    clip(bytes, most, visible_lines)
}

fn clip(bytes: &[u8], most: usize, show: fn(&[u8]) -> String) -> String {
    if bytes.len() <= most { show(bytes) } else { show(&bytes[..char_start(bytes, most)]) + "…" }
}

/// The start of the UTF-8 character that holds the byte at `index`.
pub fn char_start(bytes: &[u8], index: usize) -> usize {
    let continues = |at: &usize| bytes.get(*at).is_some_and(|byte| byte & 0xC0 == 0x80);
    (index.saturating_sub(3)..=index).rev().find(|at| !continues(at)).unwrap_or(index)
}

fn escape(bytes: &[u8], keep: fn(char) -> bool) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                _ if keep(c) || !is_invisible(c) => text.write_char(c),
                '\n' | '\r' | '\t' => write!(text, "{}", c.escape_default()),
                _ if c.is_ascii() => write!(text, "\\x{:02x}", u32::from(c)),
                _ => write!(text, "{}", c.escape_unicode()),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

fn is_invisible(c: char) -> bool {
    let is_format_mark = matches!(
        c,
        '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}'
    );
    is_format_mark || c.is_control() || (c.is_whitespace() && c != ' ')
}

/// The candidate that `word` is most likely a misspelling of, if any is close: a third of its
/// letters differ at most, or one of the two starts with the other.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let close = candidates.into_iter().filter_map(|candidate| {
        let known = candidate.to_lowercase();
        let distance = strsim::osa_distance(&word, &known);
        let is_start = word.len().min(known.len()) >= 3
            && (known.starts_with(&word) || word.starts_with(&known));
        (is_start || distance <= (word.chars().count() / 3).max(1)).then_some((distance, candidate))
    });
    close.min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}

/// `; did you mean ...?` if a candidate is close to `word`, and else nothing.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default()
}

/// A path as one word of a shell's command.
pub fn quoted(path: &std::path::Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned()
}

/// An I/O error without its `(os error 2)` tail.
pub fn reason(error: &std::io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_suggested_only_when_it_is_close() {
        let keys = ["time_limit", "checker", "python", "Bob"];
        let cases = [
            ("timelimit", Some("time_limit")),
            ("time", Some("time_limit")),
            ("chekcer", Some("checker")),
            ("Python3", Some("python")),
            ("bobb", Some("Bob")),
            ("colour", None),
            ("timeout", None),
            ("x", None),
        ];
        for (word, near) in cases {
            assert_eq!(nearest(word, keys), near, "{word}");
        }
    }

    #[test]
    fn invisible_characters_are_spelled_out_and_letters_are_not() {
        let bytes = ["é\u{a0}\u{feff}\r\x1b[0m".as_bytes(), b"\xff"].concat();
        assert_eq!(visible(&bytes), r"é\u{a0}\u{feff}\r\x1b[0m\xff");
        assert_eq!(clipped("ééé".as_bytes(), 3), "é…");
    }
}
