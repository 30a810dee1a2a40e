//! Weighs each run by how few authors have it, and measures how much weight two programs share.

use rayon::prelude::*;

use super::outline::Fingerprint;

/// Authors that a class is imagined to have besides, so that in a class of two or three, what
/// they all share still has some weight.
const UNSEEN_AUTHORS: f64 = 2.0;
/// How many holders of its rarest runs are looked at to find a program's likely partners.
const HOLDERS_VISITED: usize = 20_000;

pub struct Index {
    /// The runs that several programs have, in the order of their fingerprints.
    shared: Vec<SharedRun>,
    /// The programs that have each of them, one run after another.
    holders: Vec<u32>,
    programs: Vec<IndexedProgram>,
    /// The square root of each program's weight.
    roots: Vec<f32>,
}

struct SharedRun {
    fingerprint: Fingerprint,
    /// 1 for a run that only two authors have, and close to 0 for one that a large class all have.
    weight: f32,
    holders: std::ops::Range<u32>,
}

#[derive(Clone, Default)]
struct IndexedProgram {
    /// Places in `Index::shared`.
    runs: Vec<u32>,
    weight: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Overlap {
    /// The shared weight over the geometric mean of the two programs' weights: from 0 to 1.
    pub score: f32,
    /// The shared weight: about as much as so many tokens that nobody else has.
    pub rare_tokens: f32,
}

/// Measures one program after another against the rest. It holds the memory that this takes.
pub struct Probe<'a> {
    index: &'a Index,
    /// By shared run: its weight if the program has it, else 0.
    weights: Vec<f32>,
    program: usize,
}

impl Index {
    /// Each program comes with its author's number, and an author's programs stand together. One
    /// from an archive has no author, and makes no run common.
    pub fn new(programs: &[(Option<usize>, &[Fingerprint])]) -> Self {
        let mut held: Vec<(Fingerprint, u32)> = Vec::new();
        held.reserve_exact(programs.iter().map(|(_, fingerprints)| fingerprints.len()).sum());
        for (number, (_, fingerprints)) in (0..).zip(programs) {
            held.extend(fingerprints.iter().map(|fingerprint| (*fingerprint, number)));
        }
        held.par_sort_unstable();

        let class = count_authors(programs.iter().map(|(author, _)| *author)).max(2);
        let rarity = |authors: usize| ((class as f64 + UNSEEN_AUTHORS) / authors as f64).ln();
        let mut index = Self {
            shared: Vec::new(),
            holders: Vec::new(),
            programs: vec![IndexedProgram::default(); programs.len()],
            roots: Vec::new(),
        };
        for same in held.chunk_by(|one, other| one.0 == other.0) {
            let holders = || same.iter().map(|(_, number)| *number);
            let authors = count_authors(holders().map(|number| programs[number as usize].0));
            let weight = if authors > 2 { (rarity(authors) / rarity(2)) as f32 } else { 1.0 };
            for number in holders() {
                index.programs[number as usize].weight += weight;
            }
            if same.len() > 1 {
                for number in holders() {
                    index.programs[number as usize].runs.push(index.shared.len() as u32);
                }
                let start = index.holders.len() as u32;
                index.holders.extend(holders());
                let holders = start..index.holders.len() as u32;
                index.shared.push(SharedRun { fingerprint: same[0].0, weight, holders });
            }
        }
        index.roots = index.programs.iter().map(|program| program.weight.sqrt()).collect();
        index
    }

    /// The weight of a run that several programs have; 0 for any other.
    pub fn weight(&self, fingerprint: Fingerprint) -> f32 {
        let found = self.shared.binary_search_by_key(&fingerprint, |run| run.fingerprint);
        found.map_or(0.0, |place| self.shared[place].weight)
    }

    /// The weight of all of a program's runs, which is the most that it can share.
    pub fn rare_tokens(&self, program: usize) -> f32 {
        self.programs[program].weight
    }

    /// Of the programs that `is_wanted`, the `most` that share the most of this one's rarest runs.
    pub fn likely_partners(
        &self,
        program: usize,
        most: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let mut runs: Vec<&SharedRun> =
            self.programs[program].runs.iter().map(|run| &self.shared[*run as usize]).collect();
        runs.sort_by_key(|run| run.holders.len());
        let mut sums = vec![0.0_f32; self.programs.len()];
        let mut visited = 0;
        for SharedRun { weight, holders, .. } in runs {
            for other in &self.holders[holders.start as usize..holders.end as usize] {
                sums[*other as usize] += weight;
            }
            visited += holders.len();
            if visited > HOLDERS_VISITED {
                break;
            }
        }
        sums.iter_mut().zip(&self.roots).for_each(|(sum, root)| *sum /= root);
        // The best so far, in order. Nearly all of a large class fail the first test, which is
        // made on a block at a time so that it is vectorized.
        const BLOCK: usize = 64;
        let (mut best, mut least) = (Vec::<usize>::new(), 0.0);
        for (start, block) in (0..).step_by(BLOCK).zip(sums.chunks(BLOCK)) {
            if !block.iter().fold(false, |any, sum| any | (*sum > least)) {
                continue;
            }
            for (other, sum) in (start..).zip(block) {
                if *sum > least && is_wanted(other) {
                    best.insert(best.partition_point(|better| sums[*better] >= *sum), other);
                    best.truncate(most);
                    least = best.get(most - 1).map_or(0.0, |last| sums[*last]);
                }
            }
        }
        best
    }

    pub fn probe(&self) -> Probe<'_> {
        Probe { index: self, weights: vec![0.0; self.shared.len()], program: 0 }
    }
}

impl Probe<'_> {
    pub fn aim_from(&mut self, program: usize) {
        let Index { shared, programs, .. } = self.index;
        for run in &programs[self.program].runs {
            self.weights[*run as usize] = 0.0;
        }
        for run in &programs[program].runs {
            self.weights[*run as usize] = shared[*run as usize].weight;
        }
        self.program = program;
    }

    pub fn overlap(&self, other: usize) -> Overlap {
        let [own, other] = [self.program, other].map(|number| &self.index.programs[number]);
        let shared: f32 = other.runs.iter().map(|run| self.weights[*run as usize]).sum();
        let score = if shared > 0.0 { shared / (own.weight * other.weight).sqrt() } else { 0.0 };
        Overlap { score: score.min(1.0), rare_tokens: shared }
    }
}

/// The count of different authors, where equal ones stand together.
fn count_authors(authors: impl Iterator<Item = Option<usize>>) -> usize {
    let mut last = None;
    authors.flatten().filter(|author| last.replace(*author) != Some(*author)).count()
}
