//! Checking that edges form the tree or graph that the spec names. Time and memory follow the
//! count of edges, however many vertices the input claims.

use super::cursor::{ReadResult, fault};
use crate::spec::model::Graph;
use crate::spec::partition::Partition;
use crate::spec::span::Span;
use crate::text::wording::count;

pub struct Edge {
    pub ends: [i128; 2],
    pub at: usize,
}

/// `start` is where the list of edges starts in the input.
pub fn check(graph: &Graph, vertices: Span, edges: &[Edge], start: usize) -> ReadResult {
    let blame = |position: usize, complaint: &str| {
        let Edge { ends: [u, v], at } = edges[position];
        Err(fault(at, format!("the edge {u} {v} {complaint}")))
    };
    let (size, pairs) = numbered(vertices, edges);
    if graph.simple {
        if let Some(position) = pairs.iter().position(|[u, v]| u == v) {
            return blame(position, "is a loop, but the graph must be simple");
        }
        if let Some(position) = first_repeat(&pairs, graph.directed) {
            return blame(position, "repeats an earlier one, but the graph must be simple");
        }
    }
    if graph.acyclic
        && graph.directed
        && let Some(position) = on_directed_cycle(size, &pairs)
    {
        return blame(position, "is on a cycle");
    }
    if graph.is_path || graph.is_star {
        let (mut degrees, mut hubs) = (vec![0; size], 0);
        for (position, vertex) in pairs.iter().flatten().enumerate() {
            degrees[*vertex] += 1;
            hubs += usize::from(degrees[*vertex] == 2);
            if graph.is_path && degrees[*vertex] > 2 {
                return blame(position / 2, "is the third at one vertex, but this must be a path");
            } else if graph.is_star && hubs > 1 {
                return blame(position / 2, "makes a second centre, but this must be a star");
            }
        }
    }
    let is_forest = graph.acyclic && !graph.directed;
    if !is_forest && !graph.connected {
        return Ok(());
    }
    let mut components = Partition::new(size);
    for (position, [u, v]) in pairs.iter().enumerate() {
        if !components.join(*u, *v) && is_forest {
            return blame(position, "closes a cycle");
        }
    }
    let noun = if graph.is_tree { "tree" } else { "graph" };
    let reason = if !graph.connected {
        None
    } else if vertices.size() > edges.len() as i128 + 1 {
        Some(format!("it has {} vertices and {}", vertices.size(), count(edges.len(), "edge")))
    } else {
        let stray = (1..size).find(|vertex| components.leader(*vertex) != components.leader(0));
        stray.map(|v| format!("no path joins {} and {}", vertices.low, vertices.low + v as i128))
    };
    reason.map_or(Ok(()), |why| Err(fault(start, format!("the {noun} is not connected: {why}"))))
}

/// The edges over vertices numbered from 0, and how many of those there are. When there are far
/// more vertices than edges, only those with an edge get a number.
fn numbered(vertices: Span, edges: &[Edge]) -> (usize, Vec<[usize; 2]>) {
    if vertices.size() <= 2 * edges.len() as i128 + 1 {
        let offsets = |edge: &Edge| edge.ends.map(|end| (end - vertices.low) as usize);
        return (vertices.size() as usize, edges.iter().map(offsets).collect());
    }
    let mut used: Vec<i128> = edges.iter().flat_map(|edge| edge.ends).collect();
    used.sort_unstable();
    used.dedup();
    let ranks = |edge: &Edge| edge.ends.map(|end| used.partition_point(|other| *other < end));
    (used.len(), edges.iter().map(ranks).collect())
}

fn first_repeat(pairs: &[[usize; 2]], is_directed: bool) -> Option<usize> {
    let key = |&[u, v]: &[usize; 2]| if is_directed || u < v { (u, v) } else { (v, u) };
    let mut sorted: Vec<_> = pairs.iter().map(key).zip(0..).collect();
    sorted.sort_unstable();
    sorted.windows(2).filter(|two| two[0].0 == two[1].0).map(|two| two[1].1).min()
}

fn on_directed_cycle(size: usize, pairs: &[[usize; 2]]) -> Option<usize> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        NotYet,
        Open,
        Done,
    }
    let (mut unused, mut next_of_vertex) = (vec![None; size], vec![None; pairs.len()]);
    for (position, [from, _]) in pairs.iter().enumerate().rev() {
        next_of_vertex[position] = unused[*from].replace(position);
    }
    let mut visits = vec![Visit::NotYet; size];
    let mut trail = Vec::new();
    for root in 0..size {
        trail.push(root);
        while let Some(&vertex) = trail.last() {
            let Some(position) = unused[vertex] else {
                visits[vertex] = Visit::Done;
                trail.pop();
                continue;
            };
            (visits[vertex], unused[vertex]) = (Visit::Open, next_of_vertex[position]);
            match visits[pairs[position][1]] {
                Visit::Open => return Some(position),
                Visit::NotYet => trail.push(pairs[position][1]),
                Visit::Done => {}
            }
        }
    }
    None
}
