//! Scores pairs of authors, and tells which of them stand out from their class.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::index::{Index, Overlap, Probe};

/// Less rare code than this, in tokens, is shared by chance, however alike the programs are.
pub const LEAST_EVIDENCE: usize = 50;
/// Up to this many pairs of programs, every one is measured.
const MOST_PAIRS: usize = 400_000;
/// Past that, each program is measured against this many likely partners.
const PARTNERS: usize = 10;
/// In a smaller class, one ring could be most authors' closest match.
const SMALL_CLASS: usize = 12;

/// What ranking needs to know of a program. Those of the class come first, by author and attempt.
pub struct Entry {
    /// Its author's number, or a number of its own if it is from the archive.
    pub party: usize,
    pub is_archived: bool,
    pub is_too_short: bool,
}

/// Two parties, by those of their programs that are most alike.
#[derive(Clone, Copy)]
pub struct Pair {
    pub programs: [usize; 2],
    pub parties: [usize; 2],
    pub overlap: Overlap,
}

pub struct Ranking {
    /// Those with enough evidence first, and then the highest score first.
    pub pairs: Vec<Pair>,
    pub threshold: f32,
    /// The scores of pairs of authors' last attempts, but for those that are too short.
    pub background: Vec<f32>,
    pub is_sampled: bool,
}

impl Ranking {
    /// `wanted` is how many pairs will be listed.
    pub fn of(entries: &[Entry], index: &Index, wanted: usize) -> Self {
        let class = &entries[..entries.partition_point(|entry| !entry.is_archived)];
        let last_attempts: Vec<usize> = (0..class.len())
            .filter(|own| class.get(own + 1).is_none_or(|next| next.party != class[*own].party))
            .filter(|own| !class[*own].is_too_short)
            .collect();
        let is_sampled = last_attempts.len().pow(2) / 2 > MOST_PAIRS;
        let pairs = closest_pairs(entries, class.len(), index, wanted);
        let background = scores_among(&last_attempts, index, is_sampled);
        let authors: Vec<usize> = last_attempts.iter().map(|own| class[*own].party).collect();
        let typical = typical_score(&authors, &pairs, &background);
        Self { pairs, threshold: (typical + 1.0) / 2.0, background, is_sampled }
    }

    pub fn flags(&self, pair: &Pair) -> bool {
        // Sums of weights are rounded, so the same code may score a little under 1.
        pair.has_evidence() && pair.overlap.score + 1e-4 >= self.threshold
    }

    /// The parties that flagged pairs connect, the group of the closest pair first.
    pub fn groups(&self, parties: usize) -> Vec<Vec<usize>> {
        let mut partners = vec![Vec::new(); parties];
        let flagged = || self.pairs.iter().filter(|pair| self.flags(pair)).map(|pair| pair.parties);
        for [a, b] in flagged() {
            partners[a].push(b);
            partners[b].push(a);
        }
        let mut groups = Vec::new();
        for [first, _] in flagged() {
            let (mut group, mut pending) = (Vec::new(), vec![first]);
            while let Some(party) = pending.pop() {
                if !partners[party].is_empty() {
                    group.push(party);
                    pending.append(&mut partners[party]);
                }
            }
            if !group.is_empty() {
                group.sort_unstable();
                groups.push(group);
            }
        }
        groups
    }
}

impl Pair {
    pub fn has_evidence(&self) -> bool {
        self.overlap.rare_tokens >= LEAST_EVIDENCE as f32
    }

    /// The better pair comes first, and of two equal ones that of the later attempts.
    fn rank(&self, other: &Self) -> std::cmp::Ordering {
        (other.has_evidence().cmp(&self.has_evidence()))
            .then(other.overlap.score.total_cmp(&self.overlap.score))
            .then(self.parties.cmp(&other.parties))
            .then(other.programs.cmp(&self.programs))
    }
}

/// `class` is how many of the entries are not from the archive.
fn closest_pairs(entries: &[Entry], class: usize, index: &Index, wanted: usize) -> Vec<Pair> {
    let measures_all = class * (entries.len() - class / 2) <= MOST_PAIRS;
    let partners = PARTNERS + 2 * wanted.min(MOST_PAIRS) / class.max(1);
    let of_program = |probe: &mut Probe<'_>, own: usize| -> Vec<Pair> {
        let is_anothers = |other: usize| entries[other].party != entries[own].party;
        let others = if measures_all {
            (own + 1..entries.len()).filter(|other| is_anothers(*other)).collect()
        } else {
            index.likely_partners(own, partners, is_anothers)
        };
        probe.aim_from(own);
        let pair = |other: usize| {
            let programs = [own.min(other), own.max(other)];
            let parties = programs.map(|program| entries[program].party);
            Pair { programs, parties, overlap: probe.overlap(other) }
        };
        others.into_iter().map(pair).filter(|pair| pair.overlap.score > 0.0).collect()
    };
    let mut pairs: Vec<Pair> =
        (0..class).into_par_iter().map_init(|| index.probe(), of_program).flatten_iter().collect();
    pairs.sort_unstable_by(|a, b| a.parties.cmp(&b.parties).then(a.rank(b)));
    pairs.dedup_by_key(|pair| pair.parties);
    pairs.sort_unstable_by(Pair::rank);
    pairs
}

/// How alike two authors of this class get without copying: the lower quartile of each author's
/// closest match, which holds even if half of them have copied.
fn typical_score(authors: &[usize], pairs: &[Pair], background: &[f32]) -> f32 {
    let mut scores = match authors.len() {
        // There is no class to judge by.
        0..=2 => return 0.5,
        3..SMALL_CLASS => background.to_vec(),
        _ => {
            let mut closest: BTreeMap<usize, f32> =
                authors.iter().map(|party| (*party, 0.0)).collect();
            for pair in pairs {
                for party in pair.parties {
                    closest.entry(party).and_modify(|best| *best = best.max(pair.overlap.score));
                }
            }
            closest.into_values().collect()
        }
    };
    scores.sort_unstable_by(f32::total_cmp);
    scores[scores.len() / 4]
}

/// Of every pair of these programs, or of each with a few that are spread evenly over the rest.
fn scores_among(programs: &[usize], index: &Index, is_sampled: bool) -> Vec<f32> {
    let step = if is_sampled { programs.len() / PARTNERS + 1 } else { 1 };
    let of_program = |probe: &mut Probe<'_>, (place, own): (usize, &usize)| {
        probe.aim_from(*own);
        let others = programs[place..].iter().step_by(step).skip(1);
        others.map(|other| probe.overlap(*other).score).collect::<Vec<f32>>()
    };
    programs.par_iter().enumerate().map_init(|| index.probe(), of_program).flatten_iter().collect()
}
