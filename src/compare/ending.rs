//! Finding where in an output its last tokens start, so that prompts before them are left out.

use std::io;

use super::Comparison;
use super::scan::{Split, first_split};
use super::window::{Source, Window, is_space, read_range};

/// A prompt that ends in one of these needs no space before the value.
const PROMPT_ENDS: &[u8] = b":=>?";
const WIDE_PROMPT_ENDS: [&str; 2] = ["：", "？"];
/// How far into a token the end of a prompt is looked for.
const LONGEST_PROMPT: usize = 256;

/// Compares the answer with as many of the output's last tokens as it has itself.
pub fn first_split_at_end(
    rule: &Comparison,
    answer: &dyn Source,
    output: &dyn Source,
) -> io::Result<Option<Split>> {
    let (wanted, _) = skip_tokens(answer, u64::MAX)?;
    let (printed, _) = skip_tokens(output, u64::MAX)?;
    let (_, start) = skip_tokens(output, printed.saturating_sub(wanted))?;
    let first = read_range(output, start, LONGEST_PROMPT)?;
    let first = first.split(|byte| is_space(*byte)).next().unwrap_or_default();
    let is_cut = |at: &usize| {
        *at == 0
            || PROMPT_ENDS.contains(&first[at - 1])
            || WIDE_PROMPT_ENDS.iter().any(|end| first[..*at].ends_with(end.as_bytes()))
    };
    let mut furthest: Option<Split> = None;
    for cut in (0..first.len().max(1)).filter(is_cut) {
        let from = start + cut as u64;
        let Some(split) = first_split(rule, answer, &Tail { whole: output, from })? else {
            return Ok(None);
        };
        if furthest.is_none_or(|known| known.answer <= split.answer) {
            furthest = Some(Split { output: from + split.output, ..split });
        }
    }
    Ok(furthest)
}

/// Steps over up to `most` tokens. Returns how many there were, and where the next one starts.
fn skip_tokens(source: &dyn Source, most: u64) -> io::Result<(u64, u64)> {
    let (mut window, mut count) = (Window::new(source)?, 0);
    window.skip_byte_order_mark()?;
    window.skip_while(is_space)?;
    while count < most && window.peek().is_some() {
        window.skip_while(|byte| !is_space(byte))?;
        window.skip_while(is_space)?;
        count += 1;
    }
    Ok((count, window.offset()))
}

struct Tail<'a> {
    whole: &'a dyn Source,
    from: u64,
}

impl Source for Tail<'_> {
    fn size(&self) -> io::Result<u64> {
        Ok(self.whole.size()? - self.from)
    }

    fn fill(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        self.whole.fill(buffer, self.from + offset)
    }
}
