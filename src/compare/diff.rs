//! All the lines in which an output differs from its answer, by the problem's own comparison.
//! It only explains a verdict, and its work is bounded however large the files are.

use std::io;
use std::ops::Range;

use similar::DiffOp;
use similar::algorithms::{Capture, Replace, myers};

use super::window::{Source, is_space, read_range};
use super::{Comparison, Spacing, scan};
use crate::report::{Diff, DiffLine, Excerpt, Side};
use crate::text::text_file::without_mark;
use crate::text::wording::{char_start, clipped, visible};

/// So much of each file is compared, from a little before the first difference.
const MOST_BYTES: usize = 4 << 20;
const BYTES_BEFORE: u64 = 4096;
/// Files with different counts of lines are aligned over so many lines.
const MOST_ALIGNED: usize = 1000;
const MOST_SHOWN: usize = 200;
const CONTEXT_LINES: usize = 2;
/// In bytes: of the part of a line that differs, and of each side of it.
const LONGEST_FOCUS: usize = 120;
const CONTEXT: usize = 30;

/// A line, which equals another if the comparison says so.
struct Line<'a> {
    number: u64,
    text: &'a [u8],
    comparison: Comparison,
}

impl PartialEq for Line<'_> {
    fn eq(&self, output: &Self) -> bool {
        self.comparison.accepts(self.text, output.text)
    }
}

impl Comparison {
    /// Returns `None` if the two agree.
    pub fn diff(&self, answer: &dyn Source, output: &dyn Source) -> io::Result<Option<Diff>> {
        let Some(split) = self.first_split(answer, output)? else { return Ok(None) };
        let (expected, got) =
            (Part::read(answer, split.answer)?, Part::read(output, split.output)?);
        let (mut old, mut new) = (expected.lines(*self), got.lines(*self));
        if expected.start > 0 || got.start > 0 {
            // Both are to start equally many lines before the difference.
            let [own, other] = [expected.lines_before(&old), got.lines_before(&new)];
            old.drain(..own - own.min(other));
            new.drain(..other - own.min(other));
        }
        let rewrapped = self.rewrapped(&old, &new);
        if let Some(texts) = &rewrapped {
            new = old.iter().zip(texts).map(|(line, text)| Line { text, ..*line }).collect();
        }
        let mut diff = Diff { cut: expected.is_cut || got.is_cut, ..Diff::default() };
        let is_paired = old.len() == new.len() || (expected.is_cut && got.is_cut);
        let most = if is_paired { old.len().min(new.len()) } else { MOST_ALIGNED };
        let same = old.iter().zip(&new).take_while(|(own, other)| own == other).count();
        let (start, end) = (same.saturating_sub(CONTEXT_LINES), same + most);
        diff.cut |= old.len().max(new.len()) > end;
        let (old, new) = (&old[start..old.len().min(end)], &new[start..new.len().min(end)]);
        let changes = if is_paired {
            paired(&old[..old.len().min(new.len())], new)
        } else {
            aligned(old, new)
        };
        fill(&mut diff, &changes, old, new);
        Ok(Some(diff))
    }

    fn accepts(&self, expected: &[u8], got: &[u8]) -> bool {
        expected == got || scan::first_split(self, &expected, &got).is_ok_and(|it| it.is_none())
    }

    fn ignores_lines(&self) -> bool {
        matches!(self.spacing, Spacing::Tokens | Spacing::Ending)
    }

    /// Where line breaks do not count, breaks an output of the right length as the answer is broken.
    fn rewrapped(&self, old: &[Line<'_>], new: &[Line<'_>]) -> Option<Vec<Vec<u8>>> {
        let count = |lines: &[Line<'_>]| lines.iter().flat_map(|line| tokens(line.text)).count();
        if !self.ignores_lines() || old.len() == new.len() || count(old) != count(new) {
            return None;
        }
        let mut printed = new.iter().flat_map(|line| tokens(line.text));
        let line = |line: &Line<'_>| {
            printed.by_ref().take(tokens(line.text).count()).collect::<Vec<_>>().join(&b' ')
        };
        Some(old.iter().map(line).collect())
    }
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| is_space(*byte)).filter(|token| !token.is_empty())
}

/// The stretch of a file around its first difference.
struct Part {
    bytes: Vec<u8>,
    start: u64,
    first_line: u64,
    line_of_difference: u64,
    is_cut: bool,
}

impl Part {
    fn read(source: &dyn Source, difference: u64) -> io::Result<Self> {
        let start = match source.size()? as usize <= MOST_BYTES {
            true => 0,
            false => difference.saturating_sub(BYTES_BEFORE),
        };
        let bytes = read_range(source, start, MOST_BYTES)?;
        let is_cut = start + (bytes.len() as u64) < source.size()?;
        let line_of = |offset| super::difference::line_of(source, offset).map(|(line, _)| line);
        let (first_line, line_of_difference) = (line_of(start)?, line_of(difference)?);
        Ok(Self { bytes, start, first_line, line_of_difference, is_cut })
    }

    fn lines(&self, comparison: Comparison) -> Vec<Line<'_>> {
        let texts = without_mark(&self.bytes).split_inclusive(|byte| *byte == b'\n');
        let line = |(text, number)| Line { number, text, comparison };
        let mut lines: Vec<Line<'_>> = texts.zip(self.first_line..).map(line).collect();
        lines.retain(|line| !comparison.ignores_lines() || !line.text.trim_ascii().is_empty());
        // The ends of a stretch may hold only a part of a line.
        if self.is_cut && lines.len() > 1 {
            lines.pop();
        }
        if self.start > 0 && self.first_line < self.line_of_difference && !lines.is_empty() {
            lines.remove(0);
        }
        let counts_empty_lines =
            matches!(comparison.spacing, Spacing::WholeLines) || comparison.spacing.is_exact();
        while lines
            .pop_if(|line| !counts_empty_lines && comparison.accepts(b"", line.text))
            .is_some()
        {}
        lines
    }

    fn lines_before(&self, lines: &[Line<'_>]) -> usize {
        lines.partition_point(|line| line.number < self.line_of_difference)
    }
}

/// Lines of the answer, and the lines of the output that stand in their place.
type Change = (Range<usize>, Range<usize>);

/// Compares line with line. A list of answers would be misread by looking for lines that moved.
fn paired(old: &[Line<'_>], new: &[Line<'_>]) -> Vec<Change> {
    (0..old.len()).filter(|at| old[*at] != new[*at]).map(|at| (at..at + 1, at..at + 1)).collect()
}

fn aligned(old: &[Line<'_>], new: &[Line<'_>]) -> Vec<Change> {
    // The crate puts the output's line on the left of `==`, and a tolerance is relative to the answer's.
    let mut steps = Replace::new(Capture::new());
    let Ok(()) = myers::diff(&mut steps, new, 0..new.len(), old, 0..old.len());
    let steps = steps.into_inner().into_ops().into_iter();
    let changes = steps.filter(|step| !matches!(step, DiffOp::Equal { .. }));
    changes.map(|step| (step.new_range(), step.old_range())).collect()
}

fn fill(diff: &mut Diff, changes: &[Change], old: &[Line<'_>], new: &[Line<'_>]) {
    let context = |line: &Line<'_>| {
        let before = clipped(line.text.trim_ascii_end(), LONGEST_FOCUS);
        DiffLine {
            side: Side::Both,
            text: Excerpt { line: line.number, before, ..Excerpt::default() },
        }
    };
    let mut shown_to = 0;
    for (at, (removed, added)) in changes.iter().enumerate() {
        if diff.lines.len() >= MOST_SHOWN {
            diff.more += removed.len().max(added.len());
            continue;
        }
        let from = removed.start.saturating_sub(CONTEXT_LINES).max(shown_to);
        if from > shown_to && at > 0 {
            diff.lines.push(DiffLine { side: Side::Gap, text: Excerpt::default() });
        }
        diff.lines.extend(old[from..removed.start].iter().map(context));
        let (expected, got) = (&old[removed.clone()], &new[added.clone()]);
        let longest = expected.len().max(got.len());
        diff.more += longest.saturating_sub(MOST_SHOWN / 2);
        for at in 0..longest.min(MOST_SHOWN / 2) {
            let (own, other) = (expected.get(at), got.get(at));
            let same = own.zip(other).map_or([0; 2], |(own, other)| common_ends(own, other));
            diff.lines.extend(own.map(|line| marked(Side::Expected, line, same)));
            diff.lines.extend(other.map(|line| marked(Side::Got, line, same)));
        }
        let next = changes.get(at + 1).map_or(old.len(), |(next, _)| next.start);
        shown_to = next.min(removed.end + CONTEXT_LINES);
        diff.lines.extend(old[removed.end..shown_to].iter().map(context));
    }
}

/// Splits a line into its tokens, and the blanks between them where those count.
fn pieces(line: &Line<'_>) -> Vec<Range<usize>> {
    let counts_blanks = !line.comparison.ignores_lines()
        && !matches!(line.comparison.spacing, Spacing::Breaks | Spacing::PresentedBreaks);
    let mut start = 0;
    let ranges =
        line.shown().chunk_by(|one, next| is_space(*one) == is_space(*next)).map(|piece| {
            start += piece.len();
            start - piece.len()..start
        });
    ranges.filter(|range| counts_blanks || !is_space(line.text[range.start])).collect()
}

impl Line<'_> {
    /// Returns the line without the blanks at its end that do not count.
    fn shown(&self) -> &[u8] {
        match self.comparison.spacing {
            Spacing::Exact | Spacing::Strict => self.text,
            Spacing::WholeLines => {
                self.text.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default()
            }
            _ => self.text.trim_ascii_end(),
        }
    }
}

/// Counts the pieces that two lines share at their start, and then at their end.
fn common_ends(expected: &Line<'_>, got: &Line<'_>) -> [usize; 2] {
    let by_token = Comparison { spacing: Spacing::Strict, ..expected.comparison };
    let agree = |(own, other): &(&Range<usize>, &Range<usize>)| {
        by_token.accepts(&expected.text[(*own).clone()], &got.text[(*other).clone()])
    };
    let (own, other) = (pieces(expected), pieces(got));
    let start = own.iter().zip(&other).take_while(agree).count();
    [start, own[start..].iter().rev().zip(other[start..].iter().rev()).take_while(agree).count()]
}

fn marked(side: Side, line: &Line<'_>, [same_start, same_end]: [usize; 2]) -> DiffLine {
    let (text, pieces) = (line.shown(), pieces(line));
    let differing = &pieces[same_start..pieces.len() - same_end];
    let start = pieces.get(same_start).map_or(text.len(), |piece| piece.start);
    let end = differing.last().map_or(start, |piece| piece.end);
    let from = char_start(text, start.saturating_sub(CONTEXT));
    let shows_blanks = differing.iter().any(|piece| is_space(text[piece.start]));
    let focus = clipped(&text[start..end], LONGEST_FOCUS);
    let text = Excerpt {
        line: line.number,
        before: format!("{}{}", if from > 0 { "…" } else { "" }, visible(&text[from..start])),
        focus: if shows_blanks { focus.replace(' ', "␣") } else { focus },
        after: clipped(text[end..].trim_ascii_end(), CONTEXT),
    };
    DiffLine { side, text }
}
