//! Finding the first place where two files differ in a way that matters.
//!
//! Equal bytes are skipped a word at a time. Only where bytes differ is the token or the
//! whitespace around them looked at, and then the fast path resumes.

use std::io;

use super::window::{MARGIN, Source, Window, is_space};
use super::{Comparison, Spacing};

/// The offsets at which the files part: the start of a token, or a byte of whitespace.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub answer: u64,
    pub output: u64,
    pub in_spacing: bool,
}

pub fn first_split(
    rule: &Comparison,
    answer: &dyn Source,
    output: &dyn Source,
) -> io::Result<Option<Split>> {
    let (mut answer, mut output) = (Window::new(answer)?, Window::new(output)?);
    if answer.skip_byte_order_mark()? {
        output.skip_byte_order_mark()?;
    }
    let mut pair = Pair { answer, output, agreed: 0 };
    loop {
        pair.skip_equal_bytes()?;
        let split = match (pair.answer.peek(), pair.output.peek()) {
            (None, None) => return Ok(None),
            (Some(a), Some(b)) if rule.ignore_case && a.eq_ignore_ascii_case(&b) => {
                pair.advance_both(1)?;
                continue;
            }
            (a, b) if pair.differs_in_spacing(a, b) => pair.cross_spacing(rule.spacing)?,
            _ => pair.cross_tokens(rule)?,
        };
        if split.is_some() {
            return Ok(split);
        }
        pair.agreed = 0;
    }
}

struct Pair<'a> {
    answer: Window<'a>,
    output: Window<'a>,
    /// How many bytes just behind both positions agree. They start between two tokens.
    agreed: usize,
}

impl Pair<'_> {
    #[inline]
    fn skip_equal_bytes(&mut self) -> io::Result<()> {
        loop {
            let available = self.answer.ahead().len().min(self.output.ahead().len());
            let equal = common_prefix(self.answer.ahead(), self.output.ahead());
            self.advance_both(equal)?;
            if equal < available || available == 0 {
                return Ok(());
            }
        }
    }

    #[inline]
    fn advance_both(&mut self, count: usize) -> io::Result<()> {
        self.agreed = self.agreed.saturating_add(count);
        self.answer.advance(count)?;
        self.output.advance(count)
    }

    /// The agreed bytes, latest first, as far back as the margin reaches.
    #[inline]
    fn agreed_bytes(&self) -> impl Iterator<Item = u8> {
        self.answer.behind().iter().rev().take(self.agreed.min(MARGIN)).copied()
    }

    #[inline]
    fn differs_in_spacing(&self, a: Option<u8>, b: Option<u8>) -> bool {
        let both_tokens_end = a.is_none_or(is_space) && b.is_none_or(is_space);
        let one_is_space = a.is_some_and(is_space) || b.is_some_and(is_space);
        both_tokens_end || (one_is_space && self.agreed_bytes().next().is_none_or(is_space))
    }

    #[inline]
    fn cross_spacing(&mut self, spacing: Spacing) -> io::Result<Option<Split>> {
        let split = self.split(0, true);
        let agrees = match spacing {
            Spacing::Tokens | Spacing::Ending => {
                self.answer.skip_while(is_space)?;
                self.output.skip_while(is_space)?;
                true
            }
            Spacing::Lines | Spacing::HydroLines | Spacing::Breaks | Spacing::PresentedBreaks => {
                let after_cr = self.agreed_bytes().next() == Some(b'\r');
                let indent = self.agreed_bytes().take_while(|&byte| is_blank(byte)).count();
                self.answer.retreat(indent);
                self.output.retreat(indent);
                let is_new_line = self.answer.behind().last().is_none_or(|byte| is_space(*byte));
                let answer = Gap::read(&mut self.answer, after_cr)?;
                let output = Gap::read(&mut self.output, after_cr)?;
                let keeps_blanks = matches!(spacing, Spacing::Lines | Spacing::HydroLines);
                let blank_line = |gap: &Gap| gap.last_blank.filter(|line| is_new_line || *line > 0);
                match (self.answer.peek(), self.output.peek()) {
                    (None, None) if spacing == Spacing::HydroLines => {
                        blank_line(&answer) == blank_line(&output)
                    }
                    // At the end of either file only a missing or extra token can matter.
                    (None, _) | (_, None) => true,
                    _ => {
                        answer.line_ends == output.line_ends
                            && (!keeps_blanks || answer.blanks == output.blanks)
                    }
                }
            }
            Spacing::WholeLines => whole_gap(&mut self.answer)? == whole_gap(&mut self.output)?,
            Spacing::Exact | Spacing::Strict => false,
        };
        Ok((!agrees).then_some(split))
    }

    fn cross_tokens(&mut self, rule: &Comparison) -> io::Result<Option<Split>> {
        let shared = self.agreed_bytes().take_while(|&byte| !is_space(byte)).count();
        if let Some(tolerance) = rule.tolerance
            && let Some(answer) = whole_token(&self.answer, shared)
            && let Some(output) = whole_token(&self.output, shared)
            && tolerance.accepts(answer, output, shared)
        {
            let (answer_rest, output_rest) = (answer.len() - shared, output.len() - shared);
            self.answer.advance(answer_rest)?;
            self.output.advance(output_rest)?;
            return Ok(None);
        }
        // The start of a long token tells nothing; point at the byte that differs.
        Ok(Some(self.split(if shared > 32 { 0 } else { shared }, false)))
    }

    fn split(&self, back: usize, in_spacing: bool) -> Split {
        let back = back as u64;
        Split {
            answer: self.answer.offset() - back,
            output: self.output.offset() - back,
            in_spacing,
        }
    }
}

/// The token that began `back` bytes ago, unless it is longer than the margin.
#[inline]
fn whole_token<'a>(window: &'a Window<'_>, back: usize) -> Option<&'a [u8]> {
    let bytes = window.since(back);
    let rest = bytes[back..].iter().take(MARGIN).take_while(|&&byte| !is_space(byte)).count();
    (back + rest < MARGIN).then(|| &bytes[..back + rest])
}

fn is_blank(byte: u8) -> bool {
    is_space(byte) && !matches!(byte, b'\r' | b'\n')
}

/// A run of whitespace, less what `lines` ignores.
#[derive(Default)]
struct Gap {
    line_ends: u64,
    /// The length and a hash of the blanks after the last line end.
    blanks: (u64, u64),
    /// How many line ends come before the last blank.
    last_blank: Option<u64>,
}

impl Gap {
    fn read(window: &mut Window<'_>, mut after_cr: bool) -> io::Result<Self> {
        let mut gap = Self::default();
        window.skip_while(|byte| {
            if is_blank(byte) {
                gap.blanks = hashed(gap.blanks, byte);
                gap.last_blank = Some(gap.line_ends);
            } else if is_space(byte) {
                gap.line_ends += u64::from(byte == b'\r' || !after_cr);
                gap.blanks = (0, 0);
            }
            after_cr = byte == b'\r';
            is_space(byte)
        })?;
        Ok(gap)
    }
}

/// The length and a hash of a run of whitespace, less its CRs. A last line gets its newline.
fn whole_gap(window: &mut Window<'_>) -> io::Result<(u64, u64)> {
    let mut gap = (0, 0);
    let mut last = window.behind().iter().rfind(|byte| **byte != b'\r').copied();
    window.skip_while(|byte| {
        if is_space(byte) && byte != b'\r' {
            (gap, last) = (hashed(gap, byte), Some(byte));
        }
        is_space(byte)
    })?;
    let is_unended = window.peek().is_none() && last.is_some_and(|last| last != b'\n');
    Ok(if is_unended { hashed(gap, b'\n') } else { gap })
}

fn hashed((length, hash): (u64, u64), byte: u8) -> (u64, u64) {
    (length + 1, (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[inline]
fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0);
    let mut equal = 0;
    for (a, b) in words {
        let differing = u128::from_le_bytes(*a) ^ u128::from_le_bytes(*b);
        if differing != 0 {
            return equal + differing.trailing_zeros() as usize / 8;
        }
        equal += 16;
    }
    equal + a[equal..].iter().zip(&b[equal..]).take_while(|(a, b)| a == b).count()
}
