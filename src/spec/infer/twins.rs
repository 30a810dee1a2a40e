//! Two lists of lines of one width that follow each other, such as edges and then queries. Their
//! counts fit either way round, so the values have to say which list is which.

use super::columns::{Class, Columns};
use super::counts::Count;
use super::evidence::{Evidence, Ranges};
use super::format::{Block, Part, Times};
use super::lines::Lines;
use super::writing::single_lines;

/// One claim weighs no more than this, so that a long list does not outweigh all else.
const MOST_BITS: f64 = 200.0;

type Change = fn(Count, Count) -> Option<(Count, Count)>;

pub fn in_likelier_order(mut usual: Vec<Part>, inputs: &[Lines<'_>], ranges: Ranges) -> Vec<Part> {
    exchange(&mut usual, |one, two| (one.variables() > two.variables()).then_some((two, one)));
    let changes: [Change; 3] = [
        Count::with_offsets_exchanged,
        |one, two| (one.variables() != two.variables()).then_some((two, one)),
        |one, two| two.with_offsets_exchanged(one),
    ];
    let changed = |change: Change| {
        let mut format = usual.clone();
        exchange(&mut format, change).then_some(format)
    };
    let others: Vec<Vec<Part>> = changes.into_iter().filter_map(changed).collect();
    if others.is_empty() {
        return usual;
    }
    let weight = |format: &[Part]| {
        let evidence = Evidence { columns: Columns::gather(format, inputs), ranges };
        let is_value =
            |id: &usize| !matches!(evidence.columns.0[*id].class, Class::Unused | Class::Block);
        let bounds = (0..evidence.columns.0.len()).filter(is_value).map(|id| evidence.bounds(id));
        let links =
            bounds.flat_map(|own| own.low.into_iter().chain(own.high)).map(|link| link.bits);
        let graphs =
            single_lines(format).into_iter().filter_map(|(_, line)| evidence.edges_on(line));
        // With one more edge a tree is still connected, and that edge can lend its ends two more
        // bounds. The tree has to outweigh all three.
        let graphs = graphs.map(|(_, claim)| {
            claim.bits.min(MOST_BITS) * if claim.what.is_tree { 4.0 } else { 1.0 }
        });
        links.map(|bits| bits.min(MOST_BITS)).chain(graphs).sum::<f64>()
    };
    // Counts are mostly given in the order of their lists.
    let mut best = (weight(&usual) + 8.0, usual);
    for format in others {
        let own = weight(&format);
        if own > best.0 {
            best = (own, format);
        }
    }
    best.1
}

/// Changes the counts of each two such lists. Returns whether any were changed.
fn exchange(parts: &mut [Part], change: Change) -> bool {
    let width = |block: &Block| match block.body[..] {
        [Part::Line(line)] if line.array.is_none() => Some(line.singles),
        _ => None,
    };
    let mut is_any = false;
    for at in 0..parts.len() {
        match &mut parts[at..] {
            [Part::Repeat(first), Part::Repeat(second), ..]
                if width(first).is_some() && width(first) == width(second) =>
            {
                if let (Times::Count(one), Times::Count(other)) =
                    (&mut first.times, &mut second.times)
                    && let Some(changed) = change(*one, *other)
                {
                    (*one, *other) = changed;
                    is_any = true;
                }
            }
            [Part::Repeat(block), ..] => is_any |= exchange(&mut block.body, change),
            _ => {}
        }
    }
    is_any
}
