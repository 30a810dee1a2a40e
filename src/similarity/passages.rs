//! Lines up two programs: the passages that they share, the longest first and each token once.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::index::Index;
use super::outline::{Fingerprint, Outline, RUN, Run};
use crate::report::{Match, Passage, SourceText};

/// A run that one program repeats is tried in no more places than these.
const MOST_PLACES: usize = 16;
const MOST_PASSAGES: usize = 200;
/// A passage that weighs less is one that anybody writes, such as the head of a loop.
const LEAST_WEIGHT: f32 = 2.0;

/// Places in the two outlines' runs, from which `length` runs are the same.
#[derive(Clone, Copy)]
struct Stretch {
    starts: [usize; 2],
    length: usize,
}

/// In the order of the first program.
pub fn matches(outlines: [&Outline; 2], files: [&[SourceText]; 2], index: &Index) -> Vec<Match> {
    let runs = outlines.map(|outline| &outline.runs[..]);
    let mut stretches = stretches(runs, index);
    stretches.sort_by_key(|own| (Reverse(own.length), own.starts[0].abs_diff(own.starts[1])));

    let mut is_taken = runs.map(|runs| vec![false; runs.last().map_or(0, |run| run.start + RUN)]);
    let mut chosen: Vec<Stretch> = Vec::new();
    for Stretch { starts, length } in stretches {
        let is_free = |step: &usize| {
            let start = |side: usize| runs[side][starts[side] + step].start;
            [0, 1].iter().all(|side| !is_taken[*side][start(*side)..][..RUN].contains(&true))
        };
        let Some(skipped) = (0..length).find(is_free) else { continue };
        let length = (skipped..length).take_while(is_free).count();
        let starts = starts.map(|start| start + skipped);
        let weights =
            runs[0][starts[0]..][..length].iter().map(|run| index.weight(run.fingerprint));
        if weights.sum::<f32>() < LEAST_WEIGHT {
            continue;
        }
        for side in [0, 1] {
            is_taken[side][runs[side][starts[side]].start..][..length + RUN - 1].fill(true);
        }
        chosen.push(Stretch { starts, length });
        if chosen.len() == MOST_PASSAGES {
            break;
        }
    }
    chosen.sort_by_key(|stretch| stretch.starts);
    let found = |Stretch { starts, length }| {
        let [a, b] = [0, 1].map(|side| passage(&runs[side][starts[side]..][..length], files[side]));
        Match { a, b, tokens: length + RUN - 1 }
    };
    chosen.into_iter().map(found).collect()
}

/// Every stretch that cannot be made longer. The starter's runs weigh nothing, and so end one.
fn stretches([a, b]: [&[Run]; 2], index: &Index) -> Vec<Stretch> {
    let mut places: HashMap<Fingerprint, Vec<usize>> = HashMap::new();
    for (place, run) in b.iter().enumerate() {
        let known = places.entry(run.fingerprint).or_default();
        if known.len() < MOST_PLACES {
            known.push(place);
        }
    }
    let counts: Vec<bool> = a.iter().map(|run| index.weight(run.fingerprint) > 0.0).collect();
    let follows = |runs: &[Run], place: usize| {
        runs.get(place + 1).is_some_and(|next| next.start == runs[place].start + 1)
    };
    // By the distance between the places, where the last stretch ended. So nothing is read twice.
    let mut ends: HashMap<usize, usize> = HashMap::new();
    let mut found = Vec::new();
    for (i, run) in a.iter().enumerate().filter(|(i, _)| counts[*i]) {
        for &j in places.get(&run.fingerprint).into_iter().flatten() {
            let end = ends.entry(i.wrapping_sub(j)).or_default();
            if i < *end || found.len() >= MOST_PLACES * MOST_PASSAGES {
                continue;
            }
            let goes_on = |step: &usize| {
                let (i, j) = (i + step, j + step);
                follows(a, i)
                    && follows(b, j)
                    && counts[i + 1]
                    && a[i + 1].fingerprint == b[j + 1].fingerprint
            };
            let length = 1 + (0..).take_while(goes_on).count();
            *end = i + length;
            found.push(Stretch { starts: [i, j], length });
        }
    }
    found
}

fn passage(runs: &[Run], files: &[SourceText]) -> Passage {
    let (first, last) = (runs[0], runs[runs.len() - 1]);
    let file = files[first.file].name.clone();
    Passage { file, first_line: first.first_line, last_line: last.last_line }
}
