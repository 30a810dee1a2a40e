//! Edges for a tree or graph: a spanning tree of the chosen shape where one is needed, then
//! random edges. Labels, order and direction are shuffled so that none gives the shape away.

use std::collections::HashSet;

use super::{GenResult, Generator, Random, Stop};
use crate::spec::expr::{Expr, Operator, VariableId};
use crate::spec::formula::Formula;
use crate::spec::model::{Graph, Repeat, Statement};
use crate::spec::shapes::TreeShape;
use crate::spec::span::Span;

/// Vertices numbered from 0; in an acyclic graph every edge goes up.
type Pair = [u32; 2];

pub struct Edges<'a> {
    /// The conditions in the block that the two ends alone decide.
    rules: Vec<&'a Formula>,
    graph: Graph,
    pairs: Vec<Pair>,
    labels: Vec<i128>,
}

impl Generator<'_> {
    pub(super) fn edges<'r>(
        &mut self,
        repeat: &'r Repeat,
        graph: &Graph,
        count: usize,
    ) -> GenResult<Edges<'r>> {
        let vertex = &self.model.variables[graph.ends[0]];
        let range = match count {
            0 if !graph.connected => Span::point(0),
            _ => vertex.range(&self.values)?,
        };
        if !is_possible(graph, range.size(), count as i128) {
            let noun = if graph.is_tree { "tree" } else { "graph of this kind" };
            let complaint = format!(
                "is {count}, but no {noun} on {} vertices has that many edges",
                range.size()
            );
            return Err(Stop::Unlucky(repeat.count.error(complaint)));
        }
        // More vertices than this could not all have an edge anyway.
        let vertices = range.size().min(2 * count as i128 + 2) as usize;
        let rules = self.rules_on_ends(repeat, graph);
        if self.improvises && rules.iter().any(|rule| is_equation(&rule.expr)) {
            let labels = (range.low..).take(vertices).collect();
            let edges = Edges { rules: rules.clone(), graph: *graph, pairs: Vec::new(), labels };
            if let Some(edges) = self.edges_in_order(repeat, edges, count) {
                return Ok(edges);
            }
        }
        let shape = match graph {
            Graph { is_path: true, .. } => TreeShape::Path,
            Graph { is_star: true, .. } => TreeShape::Star,
            _ => self.shapes().tree,
        };
        // Earlier failures may come from a `require u != v` or `u < v`, which an acyclic
        // graph with its labels in order meets.
        let tamed = Graph { acyclic: true, directed: true, ..*graph };
        let is_forest = graph.acyclic && !graph.directed;
        let is_tame = (self.setbacks > 0 && self.random.one_in(2))
            && (!is_forest && is_possible(&tamed, range.size(), count as i128));
        let kind = if is_tame { &tamed } else { graph };
        let mut pairs = pairs(kind, shape, vertices as u32, count, &mut self.random);
        self.random.shuffle(&mut pairs);
        let mut labels = self.random.distinct(vertices, range);
        if is_tame {
            labels.sort_unstable();
        }
        self.wasted_bytes += if self.setbacks > 0 { 8 * count } else { 0 };
        Ok(Edges { rules, graph: *graph, pairs, labels })
    }

    /// Finds the usual numbering that meets equations such as `u = i` and `v = i+1`, which chance
    /// never would: a path, a star or a binary tree in order, or a ring.
    fn edges_in_order<'r>(
        &mut self,
        repeat: &Repeat,
        mut edges: Edges<'r>,
        count: usize,
    ) -> Option<Edges<'r>> {
        let (vertices, graph) = (edges.labels.len(), edges.graph);
        let is_ring = count == vertices && count > 2 && !graph.acyclic;
        let shapes = [
            (TreeShape::Path, !graph.is_star || vertices <= 3),
            (TreeShape::Star, !graph.is_path && !is_ring),
            (TreeShape::Binary, !graph.is_path && !graph.is_star && !is_ring),
        ];
        for (shape, _) in shapes.into_iter().filter(|(_, is_allowed)| *is_allowed) {
            edges.pairs = tree(shape, vertices as u32, &mut self.random);
            edges.pairs.extend(is_ring.then(|| [vertices as u32 - 1, 0]));
            // The second turn numbers the vertices from the other end.
            for _ in 0..if edges.pairs.len() == count { 2 } else { 0 } {
                let fits = |position: usize| {
                    if let Some(index) = repeat.index {
                        self.values.scalars[index] = position as i128 + 1;
                    }
                    self.offer_edge(&edges, position).is_ok()
                };
                if (0..count).all(fits) {
                    return Some(edges);
                }
                edges.labels.reverse();
            }
        }
        None
    }

    /// Sets both ends, for the line that declares them to write out. An edge that breaks a rule
    /// whichever way round it is fails at once, since no retry of its block would change it.
    pub(super) fn offer_edge(&mut self, edges: &Edges<'_>, position: usize) -> GenResult {
        let mut pair = edges.pairs[position];
        if !edges.graph.directed && self.random.one_in(2) {
            pair.reverse();
        }
        match self.set_ends(edges, pair) {
            Err(Stop::Unlucky(_)) if !edges.graph.directed => {
                self.set_ends(edges, [pair[1], pair[0]])
            }
            outcome => outcome,
        }
    }

    fn set_ends(&mut self, edges: &Edges<'_>, pair: Pair) -> GenResult {
        for (end, vertex) in edges.graph.ends.into_iter().zip(pair) {
            self.values.scalars[end] = edges.labels[vertex as usize];
        }
        edges.rules.iter().try_for_each(|rule| self.require(rule))
    }

    fn rules_on_ends<'r>(&self, repeat: &'r Repeat, graph: &Graph) -> Vec<&'r Formula> {
        let is_known = |id: &VariableId| {
            graph.ends.contains(id)
                || self.model.variables[*id].scope != repeat.scope
                || (self.improvises && repeat.index == Some(*id))
        };
        let rules = repeat.body.iter().filter_map(|statement| match statement {
            Statement::Require(rule) => Some(rule),
            _ => None,
        });
        // A later rule may rely on an earlier one, to keep a divisor from zero.
        rules.take_while(|rule| rule.expr.variables().iter().all(is_known)).collect()
    }
}

fn is_equation(rule: &Expr) -> bool {
    match rule {
        Expr::Binary(Operator::And | Operator::Or, sides) => sides.iter().any(is_equation),
        rule => matches!(rule, Expr::Binary(Operator::Equal, _)),
    }
}

fn is_possible(graph: &Graph, vertices: i128, edges: i128) -> bool {
    let most = match graph {
        _ if vertices == 0 || (vertices == 1 && graph.acyclic) => 0,
        Graph { acyclic: true, directed: false, .. } => vertices - 1,
        Graph { simple: true, .. } => simple_edges(graph, vertices),
        _ => i128::MAX,
    };
    edges <= most && (!graph.connected || edges >= vertices - 1)
}

fn simple_edges(graph: &Graph, vertices: i128) -> i128 {
    vertices.saturating_mul(vertices - 1) / if is_two_way(graph) { 1 } else { 2 }
}

/// Whether `u v` and `v u` are different edges, and both are allowed.
fn is_two_way(graph: &Graph) -> bool {
    graph.directed && !graph.acyclic
}

fn pairs(
    graph: &Graph,
    shape: TreeShape,
    vertices: u32,
    count: usize,
    random: &mut Random,
) -> Vec<Pair> {
    let is_forest = graph.acyclic && !graph.directed;
    let mut pairs = Vec::new();
    if graph.connected || is_forest || shape != TreeShape::Random {
        pairs = tree(shape, vertices, random);
        if shape == TreeShape::Random {
            random.shuffle(&mut pairs);
        }
        pairs.truncate(count);
        if is_two_way(graph) && shape == TreeShape::Random {
            pairs.iter_mut().filter(|_| random.one_in(2)).for_each(|pair| pair.reverse());
        }
    }
    if pairs.len() < count {
        add_random(graph, vertices, count, &mut pairs, random);
    }
    pairs
}

fn tree(shape: TreeShape, vertices: u32, random: &mut Random) -> Vec<Pair> {
    let spine = vertices.div_ceil(2);
    let mut parent = |child: u32| match shape {
        TreeShape::Random => random.below(child.into()) as u32,
        TreeShape::Star => 0,
        TreeShape::Deep => child - 1 - random.below(child.min(4).into()) as u32,
        TreeShape::Binary => (child - 1) / 2,
        TreeShape::Caterpillar if child >= spine => random.below(spine.into()) as u32,
        TreeShape::Path | TreeShape::Caterpillar => child - 1,
    };
    (1..vertices).map(|child| [parent(child), child]).collect()
}

fn add_random(
    graph: &Graph,
    vertices: u32,
    count: usize,
    pairs: &mut Vec<Pair>,
    random: &mut Random,
) {
    let mut taken: HashSet<Pair> = pairs.iter().copied().filter(|_| graph.simple).collect();
    if graph.simple && simple_edges(graph, vertices.into()) <= 2 * count as i128 {
        // So dense that drawing would mostly hit edges that are taken.
        let all = (0..vertices).flat_map(|u| (0..vertices).map(move |v| [u, v]));
        let is_edge = |[u, v]: &Pair| u < v || (u > v && is_two_way(graph));
        let mut free: Vec<Pair> =
            all.filter(|pair| is_edge(pair) && !taken.contains(pair)).collect();
        random.shuffle(&mut free);
        pairs.extend_from_slice(&free[..count - pairs.len()]);
    }
    while pairs.len() < count {
        let mut pair = [(); 2].map(|()| random.below(vertices.into()) as u32);
        if !is_two_way(graph) {
            pair.sort_unstable();
        }
        let is_bad_loop = pair[0] == pair[1] && (graph.simple || graph.acyclic);
        if !is_bad_loop && (!graph.simple || taken.insert(pair)) {
            pairs.push(pair);
        }
    }
}
