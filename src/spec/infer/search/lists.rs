//! What the lines of a list have in common: a first token that tells their kind, or their width.

use std::collections::BTreeMap;

use super::{BLOCK, MOST_SINGLES, SINGLE, State};
use crate::spec::infer::counts::Count;
use crate::spec::infer::format::{Block, Line, MOST_COLUMNS, Part, Times, Variant, Walk};
use crate::spec::infer::lines::integer;

const MOST_KINDS: usize = 9;

impl<'a> State<'_, 'a> {
    /// Lists of lines of several kinds, where the first token of each says which.
    pub(super) fn queries(&self, work: &mut usize) -> Vec<(u32, Part)> {
        let mut found = Vec::new();
        // Lines of one width are kinds of query only if words open them.
        let first_width = self.walks[0].lines.width(self.walks[0].at);
        let is_plain = |Walk { lines, at, .. }: &Walk<'_, '_>| {
            *at >= lines.end
                || (at + lines.run(*at) >= lines.end
                    && lines.width(*at) == first_width
                    && !lines.has_word(*at))
        };
        if self.walks.iter().all(is_plain) {
            return found;
        }
        for (cost, times) in self.ways_to_repeat() {
            let Some((kinds, lines)) = self.kinds_of_line(&times, work) else { continue };
            let widest = kinds.values().copied().max().unwrap_or(0);
            let are_commands = kinds.keys().all(|key| key.iter().all(u8::is_ascii_alphabetic));
            let is_alike = kinds.values().all(|width| *width == widest);
            let columns: usize = kinds.values().sum();
            if kinds.len() < 2
                || (!are_commands && 2 * lines < 3 * kinds.len())
                || matches!(times, Times::Count(Count::Constant(1)))
                || (is_alike && !(are_commands && widest > 1 && lines >= 10 * kinds.len()))
                || self.next + 1 + columns > MOST_COLUMNS
            {
                continue;
            }
            // Keys that hardly repeat would explain any lines at all.
            let keys = if is_alike { 0 } else { 12 + 40 * kinds.len().pow(2) / lines };
            let cost = cost + BLOCK + SINGLE * widest as u32 + keys as u32 - 1;
            let mut id = self.next + 1;
            let variants = kinds.into_iter().map(|(key, width)| {
                let rest = Line { first: id + 1, singles: width - 1, array: None };
                Variant { id: std::mem::replace(&mut id, rest.end()), key: key.to_vec(), rest }
            });
            let body = vec![Part::Either(variants.collect())];
            found.push((cost, Part::Repeat(Block { id: self.next, times, body })));
        }
        found
    }

    /// The width that goes with each first token, and the count of lines.
    pub(super) fn kinds_of_line(
        &self,
        times: &Times,
        work: &mut usize,
    ) -> Option<(BTreeMap<&'a [u8], usize>, usize)> {
        let (mut kinds, mut lines) = (BTreeMap::new(), 0);
        for walk in &self.walks {
            let end = match times {
                Times::Count(count) => walk.at + count.value(&walk.values)?,
                Times::UntilLine(_) => walk.lines.end.checked_sub(1)?,
                Times::UntilEnd => walk.lines.end,
            };
            for line in walk.at..end {
                (*work, lines) = (*work + 1, lines + 1);
                let (key, width) = (walk.lines.tokens(line).next()?, walk.lines.width(line)?);
                let is_consistent = *kinds.entry(key).or_insert(width) == width;
                if !is_consistent || kinds.len() > MOST_KINDS || width > MOST_SINGLES {
                    return None;
                }
            }
        }
        Some((kinds, lines))
    }

    /// Whether all the lines between here and `later`, in all the inputs, are equally long.
    pub(super) fn is_one_width(&self, later: &Self) -> bool {
        let lists = self.walks.iter().zip(&later.walks).filter(|(from, to)| to.at > from.at);
        let width = |(from, to): (&Walk<'_, '_>, &Walk<'_, '_>)| {
            from.lines.width(from.at).filter(|_| from.lines.run(from.at) >= to.at - from.at)
        };
        let widths: Vec<Option<usize>> = lists.map(width).collect();
        self.depth == 0 && widths.iter().all(|width| width.is_some() && *width == widths[0])
    }

    /// Whether, of the lines between here and `later`, the first and last start unlike each other.
    pub(super) fn is_mixture(&self, later: &Self) -> bool {
        let mut lists = self.walks.iter().zip(&later.walks).filter(|(from, to)| to.at > from.at);
        lists.all(|(from, to)| {
            let is_number = |line| from.lines.tokens(line).next().and_then(integer).is_some();
            is_number(from.at) != is_number(to.at - 1)
        })
    }
}
