//! Everything that a spec asks of its values, stated or implied, as plain conditions: a simple
//! graph has room for its edges, a total has room for its cases. Every valid input meets them.

use super::expr::Expr::{self, Number};
use super::expr::{Operator, VariableId};
use super::grid::Grid;
use super::model::{Condition, Graph, Model, Relation, ScopeId, Statement, Total, Variable};
use super::span::{Knowledge, Span};

impl Model {
    /// Uses the current windows for the least that a case adds to a total.
    pub fn list_conditions(&self) -> Vec<Condition> {
        let mut found = Vec::new();
        let mut add = |scope, exprs: Vec<Expr>| {
            let new = |expr: Expr| Condition { variables: expr.variables(), expr, scope };
            found.extend(exprs.into_iter().map(new));
        };
        for variable in &self.variables {
            add(variable.scope, of_variable(variable));
        }
        for (scope, statement) in self.statements() {
            match statement {
                Statement::Require(condition) => add(scope, vec![condition.expr.clone()]),
                Statement::Grid(grid) => add(scope, of_grid(grid)),
                Statement::Repeat(repeat) => {
                    let count = &repeat.count.expr;
                    add(scope, vec![Number(0).at_most(count.clone())]);
                    if let Some(graph) = &repeat.graph {
                        add(scope, of_graph(graph, &self.variables[graph.ends[0]], count));
                    }
                }
                Statement::Relation(index) => {
                    let relation = &self.relations[*index];
                    let outer = self.scopes[scope].parent.unwrap_or(0);
                    add(outer, self.of_relation(relation, scope).into_iter().collect());
                }
                Statement::Line(_) | Statement::Either(_) => {}
            }
        }
        let known: Knowledge<'_> = &|variable, _| self.windows[variable];
        for total in self.totals.iter().filter(|total| total.term.expr.span(known).low >= 0) {
            let least = Number(self.cost(total, 1, known).low);
            let count = self.scopes[total.path[0]].count.clone().unwrap_or(Number(1));
            let fits = |sum: Expr| vec![sum.at_most(total.limit.expr.clone())];
            let others = (count.clone() - Number(1)) * least.clone();
            add(self.scopes[total.path[0]].parent.unwrap_or(0), fits(count * least));
            add(self.variables[total.variable].scope, fits(others + total.term.expr.clone()));
        }
        for floor in self.floors.iter().filter(|floor| floor.term.expr.span(known).high >= 0) {
            let count = self.scopes[floor.path[0]].count.clone().unwrap_or(Number(1));
            let most = count * Number(self.cost(floor, 1, known).high);
            add(
                self.scopes[floor.path[0]].parent.unwrap_or(0),
                vec![floor.limit.expr.clone().at_most(most)],
            );
        }
        found
    }

    /// There are enough different values for all the repetitions of `scope`.
    fn of_relation(&self, relation: &Relation, scope: ScopeId) -> Option<Expr> {
        if !relation.order.distinct || relation.scope != scope {
            return None;
        }
        let choices = |id: VariableId| match &self.variables[id] {
            variable if variable.is_indexed => None,
            variable if self.has_outer_bounds(id) && variable.scope == scope => {
                Some(size_of_range(variable))
            }
            _ => Some(Number(self.windows[id].size())),
        };
        // An interval that ends before it starts overlaps nothing.
        let is_never_empty = |[start, end]: &[VariableId; 2]| {
            start == end || self.variables[*end].low.expr == Expr::Value(*start)
        };
        let start = relation.ends.filter(is_never_empty)?[0];
        let product =
            relation.keys.iter().try_fold(choices(start)?, |all, id| Some(all * choices(*id)?))?;
        let count = self.scopes[scope].count.clone()?;
        Some(count.at_most(product.with(Operator::Max, Number(0))))
    }

    /// What the scopes of `total.path` from `depth` on add to the total in one run.
    pub fn cost(&self, total: &Total, depth: usize, known: Knowledge<'_>) -> Span {
        total.path[depth..].iter().fold(total.term.expr.span(known), |cost, scope| {
            cost.with(Operator::Multiply, self.runs(*scope, known))
        })
    }

    /// Whether `scope` must run in an input where `given` does.
    pub fn must_run(&self, scope: ScopeId, given: ScopeId, known: Knowledge<'_>) -> bool {
        self.ancestry(scope)
            .take_while(|outer| !self.encloses(*outer, given))
            .all(|outer| self.runs(outer, known).low > 0)
    }

    pub fn runs(&self, scope: ScopeId, known: Knowledge<'_>) -> Span {
        if self.unused_lines.contains(&scope) {
            return Span::point(0);
        }
        let count = self.scopes[scope].count.as_ref().map(|count| count.span(known));
        count.map_or(Span { low: 0, high: 1 }, |n| Span { low: n.low.max(0), high: n.high.max(0) })
    }
}

fn of_variable(variable: &Variable) -> Vec<Expr> {
    let room = if variable.order.distinct {
        variable.length().at_most(size_of_range(variable))
    } else {
        variable.low.expr.clone().at_most(variable.high.expr.clone())
    };
    let counts = variable.dimensions.iter().map(|count| Number(0).at_most(count.expr.clone()));
    counts.chain([variable.length().at_most(Number(0)).or(room)]).collect()
}

fn of_graph(graph: &Graph, vertex: &Variable, edges: &Expr) -> Vec<Expr> {
    let vertices = || size_of_range(vertex);
    let in_tree = || vertices() - Number(1);
    let at_most = |most: Expr| edges.clone().at_most(most.with(Operator::Max, Number(0)));
    let is_one_way = !graph.directed || graph.acyclic;
    let pairs = (vertices() * in_tree()).with(Operator::Divide, Number(1 + i128::from(is_one_way)));
    let has_two_vertices = Number(2).at_most(vertices());
    [
        (graph.connected, in_tree().at_most(edges.clone())),
        (graph.simple, at_most(pairs)),
        (graph.acyclic && !graph.directed, at_most(in_tree())),
        (graph.acyclic, at_most(Number(0)).or(has_two_vertices)),
    ]
    .into_iter()
    .filter_map(|(applies, condition)| applies.then_some(condition))
    .collect()
}

fn of_grid(grid: &Grid) -> Vec<Expr> {
    let sides = || [grid.height.expr.clone(), grid.width.expr.clone()];
    let on_border = grid.marks.iter().filter(|mark| mark.on_border).count() as i128;
    let elsewhere = grid.marks.len() as i128 - on_border;
    let [height, width] = sides();
    let [inner_height, inner_width] =
        sides().map(|side| (side - Number(2)).with(Operator::Max, Number(0)));
    let least_side = Number((!grid.marks.is_empty()).into());
    let mut conditions = sides().map(|side| least_side.clone().at_most(side)).to_vec();
    conditions.push(Number(on_border + elsewhere).at_most(height * width));
    conditions
        .push(Number(on_border).at_most((inner_height.clone() + inner_width.clone()) * Number(2)));
    if grid.border.is_some() {
        conditions.push(Number(elsewhere).at_most(inner_height * inner_width));
    }
    conditions
}

fn size_of_range(variable: &Variable) -> Expr {
    variable.high.expr.clone() - variable.low.expr.clone() + Number(1)
}
