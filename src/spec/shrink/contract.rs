//! Removing vertices from a graph by merging each into a neighbour and renumbering the rest.
//! A tree stays a tree, and a connected graph stays connected.

use std::collections::HashSet;

use super::edit::Edit;
use crate::spec::model::Graph;
use crate::spec::partition::Partition;
use crate::spec::span::Span;

/// The node where an edge's repetition starts, and its ends.
type Edge = (usize, [i128; 2]);

pub fn contract(
    graph: &Graph,
    mut edges: Vec<Edge>,
    old: Span,
    new: Span,
    edit: &Edit,
) -> Vec<Edge> {
    let lost = old.size() - new.size();
    if lost <= 0 {
        return edges;
    }
    let first = old.low + (edit.cut.start as i128).min(new.size());
    let doomed = Span { low: first, high: first + lost - 1 };
    let mut labels: Vec<i128> = edges.iter().flat_map(|(_, ends)| *ends).collect();
    labels.sort_unstable();
    labels.dedup();
    let vertex = |label: i128| labels.partition_point(|other| *other < label);

    // A set with a surviving vertex is always led by it.
    let mut sets = Partition::new(labels.len());
    if edit.is_variant {
        edges.reverse();
    }
    edges.retain(|(_, ends)| {
        let [u, v] = ends.map(|end| sets.leader(vertex(end)));
        match [u, v].map(|leader| doomed.has(labels[leader])) {
            [false, false] => true,
            [false, true] => !sets.join(u, v),
            [true, _] => !sets.join(v, u),
        }
    });
    edges.sort_unstable();

    let mut seen = HashSet::new();
    edges.retain_mut(|(_, ends)| {
        let was_loop = ends[0] == ends[1];
        let leaders = ends.map(|end| labels[sets.leader(vertex(end))]);
        *ends = leaders.map(|end| end - old.low + new.low - if end > first { lost } else { 0 });
        let [u, v] = *ends;
        let is_first = seen.insert(if graph.directed || u < v { (u, v) } else { (v, u) });
        !leaders.iter().any(|end| doomed.has(*end))
            && (u != v || was_loop)
            && (is_first || !graph.simple)
    });
    edges
}
