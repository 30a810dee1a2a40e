//! Repeated lines that are more than a list: the edges of a tree or graph, or the rows of a grid.

use std::f64::consts::LOG2_E;

use super::bounds::Link;
use super::columns::Class;
use super::counts::ColumnId;
use super::evidence::{Claim, Evidence, Ranges};
use super::format::Line;
use crate::spec::alphabet::Alphabet;
use crate::spec::grid::{Board, Route};
use crate::spec::model::Graph;
use crate::spec::read::graph::{self, Edge};
use crate::spec::span::Span;

pub struct Edges {
    /// The last vertex. With an offset of -1 the first is 0, and otherwise 1.
    pub last: Link,
    pub is_tree: bool,
    pub words: Vec<&'static str>,
}

/// One list of edges, with its count of vertices.
struct Sample {
    vertices: Span,
    edges: Vec<Edge>,
}

impl Evidence<'_> {
    /// Finds two neighbours on a repeated line that are the ends of a graph's edges.
    pub fn edges_on(&self, line: Line) -> Option<([ColumnId; 2], Claim<Edges>)> {
        let is_end = |id: &ColumnId| {
            self.columns.0[*id].class == Class::Integer && !self.columns.0[*id].is_size
        };
        let pairs = (line.first + 1..line.first + line.singles).map(|second| [second - 1, second]);
        pairs
            .filter(|ends| ends.iter().all(is_end))
            .find_map(|ends| Some((ends, self.edges(ends)?)))
    }

    /// The graph whose edges two columns of one block are.
    fn edges(&self, ends: [ColumnId; 2]) -> Option<Claim<Edges>> {
        let block = self.columns.0[ends[0]].block;
        let around = self.columns.0[block].block;
        let is_count = |id: &ColumnId| {
            let column = &self.columns.0[*id];
            column.class == Class::Integer && column.block == around && column.length.is_none()
        };
        let links = (1..block)
            .filter(is_count)
            .flat_map(|column| [0, -1].map(|offset| Link { column, offset }));
        let claims = links.filter_map(|last| self.graph(last, &self.samples(ends, last)?));
        claims.reduce(|best, next| if next.bits > best.bits + 1.0 { next } else { best })
    }

    fn samples(&self, ends: [ColumnId; 2], last: Link) -> Option<Vec<Sample>> {
        let sizes = &self.columns.0[last.column];
        let vertices = |size: &i64| Span {
            low: (1 + last.offset).into(),
            high: i128::from(*size) + i128::from(last.offset),
        };
        let mut samples: Vec<Sample> = sizes
            .values
            .iter()
            .map(|size| Sample { vertices: vertices(size), edges: Vec::new() })
            .collect();
        for (owner, range) in self.columns.groups(ends[0], sizes.block) {
            for at in range {
                let ends = ends.map(|end| i128::from(self.columns.0[end].values[at]));
                if !ends.iter().all(|end| samples[owner].vertices.has(*end)) {
                    return None;
                }
                samples[owner].edges.push(Edge { ends, at: 0 });
            }
        }
        let is_full =
            |sample: &&Sample| sample.edges.iter().any(|e| e.ends.contains(&sample.vertices.high));
        // A far larger number would bound the ends too.
        (3 * samples.iter().filter(is_full).count() >= samples.len()).then_some(samples)
    }

    fn graph(&self, last: Link, samples: &[Sample]) -> Option<Claim<Edges>> {
        // `surprises` is how often random edges would break the rule, by the two counts.
        let holds = |graph: Graph, surprises: fn(f64, f64) -> f64| {
            let sizes =
                samples.iter().map(|s| (s.vertices.size().max(1) as f64, s.edges.len() as f64));
            let claim =
                self.claim((), sizes.map(|(n, m)| surprises(n, m)).sum::<f64>() * LOG2_E)?;
            let fits = |s: &Sample| graph::check(&graph, s.vertices, &s.edges, 0).is_ok();
            samples.iter().all(fits).then_some(claim.bits)
        };
        let plain = Graph::default();
        if let Some(bits) = holds(Graph { connected: true, acyclic: true, ..plain }, |_, m| m * 0.6)
        {
            return Some(Claim { what: Edges { last, is_tree: true, words: Vec::new() }, bits });
        }
        let repeats = |n: f64, m: f64| m / n + (m / n).powi(2);
        let mut simple = holds(Graph { simple: true, ..plain }, repeats);
        let connected =
            holds(Graph { connected: true, ..plain }, |n, m| n * (-2.0 * m / n).exp() + 0.3);
        let is_ordered =
            samples.iter().flat_map(|s| &s.edges).all(|edge| edge.ends[0] <= edge.ends[1]);
        let cycles = |n: f64, m: f64| if m > n { m - n } else { 0.0 };
        let acyclic = if is_ordered {
            None
        } else {
            holds(Graph { directed: true, acyclic: true, ..plain }, cycles)
        };
        let mut directed = acyclic;
        if simple.is_none() {
            simple = holds(Graph { simple: true, directed: true, ..plain }, repeats);
            directed = directed.or(simple);
        }
        let found = [
            ("simple", simple),
            ("connected", connected),
            ("directed", directed),
            ("acyclic", acyclic),
        ];
        let bits = found.iter().filter_map(|(_, bits)| *bits).reduce(f64::min)?;
        let words =
            found.iter().filter(|(_, bits)| bits.is_some()).map(|(word, _)| *word).collect();
        Some(Claim { what: Edges { last, is_tree: false, words }, bits })
    }

    /// The characters of some words, in ASCII order.
    pub fn letters(&self, words: &[&[u8]]) -> Vec<u8> {
        let mut counts = [0usize; 256];
        words.iter().flat_map(|word| *word).for_each(|letter| counts[usize::from(*letter)] += 1);
        for class in [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'] {
            let counts = &mut counts[usize::from(*class.start())..=usize::from(*class.end())];
            let (kinds, uses) =
                (counts.iter().filter(|n| **n > 0).count(), counts.iter().sum::<usize>());
            // Letters that came up once suggest others that did not come up.
            let is_open = 2 * kinds > counts.len()
                || (kinds > 4 && (uses < 10 * kinds || counts.contains(&1)));
            if is_open && self.ranges == Ranges::Rounded {
                counts.fill(1);
            }
        }
        (0..=255).filter(|letter| counts[usize::from(*letter)] > 0).collect()
    }

    /// The rules of the grids whose rows, all of one length, are this column.
    pub fn grid_rules(&self, id: ColumnId, letters: &[u8]) -> Vec<Claim<String>> {
        let words = &self.columns.0[id].words;
        let board = |rows: std::ops::Range<usize>| Board {
            height: rows.len(),
            width: words[rows.start].len(),
            cells: words[rows].concat(),
        };
        let boards: Vec<Board> = self.columns.lists(id).into_iter().map(board).collect();
        let has_empty = boards.len()
            < self.columns.0[self.columns.0[self.columns.0[id].block].block].values.len();
        let is_once = |letter: &u8| {
            boards.iter().all(|b| memchr::memchr_iter(*letter, &b.cells).take(2).count() == 1)
        };
        let marks: Vec<u8> =
            letters.iter().copied().filter(|letter| !has_empty && is_once(letter)).collect();
        let size: f64 = boards.iter().map(|board| (board.cells.len() as f64).log2()).sum();
        let mut rules = Vec::new();
        let is_wall = |board: &Board, cell| board.edges_at(cell) == 0 || board.cells[cell] == b'#';
        if !marks.contains(&b'#')
            && boards.iter().all(|b| (0..b.cells.len()).all(|cell| is_wall(b, cell)))
        {
            let edges: usize = boards.iter().map(|board| board.height + board.width).sum();
            rules.extend(self.claim("border \"#\"".to_owned(), edges as f64 / 2.0));
        }
        let placed: Vec<String> = marks.iter().map(|mark| quoted(&[*mark])).collect();
        let is_placed = !marks.is_empty() && marks.len() < letters.len();
        let Some(place) =
            self.claim(format!("place {}", placed.join(" ")), size).filter(|_| is_placed)
        else {
            return rules;
        };
        rules.push(place);
        let open: Vec<u8> =
            letters.iter().copied().filter(|l| *l != b'#' && !marks.contains(l)).collect();
        if let ([from, to], true) = (&marks[..], letters.contains(&b'#') && !open.is_empty()) {
            let route =
                Route { ends: [*from, *to], through: Alphabet::new("", open.iter().copied()) };
            let rule = format!("path {} through {}", placed.join(" "), quoted(&open));
            let walled = boards.iter().filter(|board| board.cells.contains(&b'#')).count();
            let is_open = boards.iter().all(|board| route.is_open(board));
            rules.extend(self.claim(rule, walled as f64 / 2.0).filter(|_| is_open));
        }
        rules
    }
}

/// As the language writes a text.
pub fn quoted(text: &[u8]) -> String {
    format!("\"{}\"", String::from_utf8_lossy(text).replace('\\', "\\\\").replace('"', "\\\""))
}

/// The alphabet of a word, with ranges such as `a-z`.
pub fn alphabet(letters: &[u8]) -> String {
    let mut text = Vec::new();
    let others: Vec<u8> = letters.iter().copied().filter(|letter| *letter != b'-').collect();
    for run in others
        .chunk_by(|a, b| a + 1 == *b && a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric())
    {
        match run {
            [first, _, _, .., last] => text.extend([*first, b'-', *last]),
            _ => text.extend(run),
        }
    }
    text.extend(letters.iter().filter(|letter| **letter == b'-'));
    quoted(&text)
}
