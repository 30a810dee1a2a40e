//! Finds submissions that share rare code. Nothing is built or run, and what is found is evidence
//! for a person: it changes no score and no exit code.

mod evidence;
mod index;
mod outline;
mod passages;
mod ranking;
mod references;
mod used_code;
mod work;

use std::collections::BTreeSet;

use rayon::prelude::*;

pub use self::evidence::{add_wrong_outputs, finding};
use self::index::Index;
use self::outline::{Fingerprint, Outline};
use self::ranking::{Entry, LEAST_EVIDENCE, Pair, Ranking};
pub use self::references::References;
pub use self::work::Work;
use crate::problem::Problem;
use crate::report::{ComparedProgram, Comparison, Party, SimilarPair, SourceText};
use crate::text::wording::char_start;

/// Besides the flagged pairs, this many of the next best are listed.
const RUNNERS_UP: usize = 10;
/// A ring of hundreds has too many pairs to list; each member has at least this many.
const PAIRS_EACH: usize = 5;
const HISTOGRAM_STEPS: usize = 20;
/// How much of a listed program's text a report holds, in bytes.
const MOST_SHOWN: usize = 1 << 20;

/// Compares one problem's `works`, in which an author's attempts stand together and in order.
/// `top` is how many pairs to list; by default the flagged ones and the next best.
pub fn compare(
    problem: &Problem,
    works: &[Work],
    references: &References,
    top: Option<usize>,
) -> (Comparison, Vec<SimilarPair>) {
    let (fingerprints, called) = references.fingerprints(problem, works);
    let works: Vec<&Work> = works.iter().chain(&references.archive).collect();
    let (entries, parties) = entries(&works, &fingerprints);
    let held: Vec<(Option<usize>, &[Fingerprint])> = (entries.iter().zip(&fingerprints))
        .map(|(entry, own)| ((!entry.is_archived).then_some(entry.party), &own[..]))
        .collect();
    let index = Index::new(&held);
    let ranking = Ranking::of(&entries, &index, top.unwrap_or(RUNNERS_UP));

    let listed = listed(&ranking, parties.len(), top);
    let mut shown: Vec<usize> = listed.iter().flat_map(|pair| pair.programs).collect();
    shown.sort_unstable();
    shown.dedup();
    let texts: Vec<Vec<SourceText>> = shown.par_iter().map(|at| works[*at].files.read()).collect();
    let outlines: Vec<Outline> = texts.par_iter().map(|own| Outline::of(own, &called)).collect();
    let describe = |pair: &Pair| {
        let programs = pair.programs.map(|program| shown.partition_point(|at| *at < program));
        let [a, b] = pair.parties.map(|party| parties[party].clone());
        let (outlines, texts) =
            (programs.map(|at| &outlines[at]), programs.map(|at| &texts[at][..]));
        SimilarPair {
            problem: problem.name.clone(),
            a: a.name,
            b: b.name,
            a_id: a.id,
            b_id: b.id,
            score: rounded(pair.overlap.score),
            flagged: ranking.flags(pair),
            rare_tokens: pair.overlap.rare_tokens as u32,
            too_little: !pair.has_evidence(),
            programs,
            matches: passages::matches(outlines, texts, &index),
            wrong_outputs: Vec::new(),
        }
    };
    let pairs = listed.par_iter().map(describe).collect();

    let class = &entries[..entries.len() - references.archive.len()];
    let by_author = || class.chunk_by(|one, other| one.party == other.party);
    // With less rare code than this, not even an exact copy would be flagged.
    let telling = (0..class.len()).filter(|at| index.rare_tokens(*at) >= LEAST_EVIDENCE as f32);
    let telling: BTreeSet<usize> = telling.map(|program| class[program].party).collect();
    let too_short = class.iter().zip(&works).filter(|(entry, _)| entry.is_too_short);
    let named = |group: Vec<usize>| group.into_iter().map(|at| parties[at].clone()).collect();
    let comparison = Comparison {
        problem: problem.name.clone(),
        authors: by_author().count(),
        authors_too_short: by_author().count() - telling.len(),
        too_short: too_short.map(|(_, work)| work.name.clone()).collect(),
        archived: references.archive.len(),
        threshold: rounded(ranking.threshold),
        histogram: histogram(&ranking.background),
        sampled: ranking.is_sampled,
        groups: ranking.groups(parties.len()).into_iter().map(named).collect(),
        programs: shown.iter().zip(texts).map(|(at, own)| program(works[*at], own)).collect(),
    };
    (comparison, pairs)
}

/// An entry for each work, and the parties that their numbers stand for.
fn entries<'a>(
    works: &[&'a Work],
    fingerprints: &[Vec<Fingerprint>],
) -> (Vec<Entry>, Vec<&'a Party>) {
    let mut parties: Vec<&Party> = Vec::new();
    let entry = |(work, own): (&&'a Work, &Vec<Fingerprint>)| {
        if parties.last() != Some(&&work.party) {
            parties.push(&work.party);
        }
        let is_too_short = own.len() < LEAST_EVIDENCE;
        Entry { party: parties.len() - 1, is_archived: work.party.archived, is_too_short }
    };
    (works.iter().zip(fingerprints).map(entry).collect(), parties)
}

/// The pairs to report, the highest score first.
fn listed(ranking: &Ranking, parties: usize, top: Option<usize>) -> Vec<Pair> {
    let mut listed: Vec<Pair> = if let Some(top) = top {
        ranking.pairs.iter().take(top).copied().collect()
    } else {
        let mut counts = vec![0; parties];
        let is_needed = |pair: &&Pair| {
            let is_needed = pair.parties.iter().any(|party| counts[*party] < PAIRS_EACH);
            pair.parties.iter().for_each(|party| counts[*party] += usize::from(is_needed));
            is_needed
        };
        let (flagged, rest) =
            ranking.pairs.split_at(ranking.pairs.partition_point(|pair| ranking.flags(pair)));
        let runners_up = rest.iter().take(RUNNERS_UP).filter(|pair| pair.has_evidence());
        flagged.iter().filter(is_needed).chain(runners_up).copied().collect()
    };
    listed.sort_by(|a, b| b.overlap.score.total_cmp(&a.overlap.score));
    listed
}

fn histogram(scores: &[f32]) -> Vec<usize> {
    let mut counts = vec![0; HISTOGRAM_STEPS];
    for score in scores {
        let step = (rounded(*score) * HISTOGRAM_STEPS as f64) as usize;
        counts[step.min(HISTOGRAM_STEPS - 1)] += 1;
    }
    counts
}

fn program(work: &Work, mut sources: Vec<SourceText>) -> ComparedProgram {
    let mut room = MOST_SHOWN;
    for source in &mut sources {
        if source.text.len() > room {
            source.text.truncate(char_start(source.text.as_bytes(), room));
            source.cut = true;
        }
        room -= source.text.len();
    }
    ComparedProgram {
        submission: work.name.clone(),
        party: work.party.clone(),
        attempt: work.attempt,
        attempts: work.attempts,
        sources,
    }
}

fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1e4).round() / 1e4
}
