//! The forms of `repeat`: by a count or until a closing line, with an index, as a tree or graph.
//! And `if`, whose branches are blocks too.

use super::Parser;
use super::line::literal;
use super::names::Meaning;
use super::tokens::Token;
use crate::spec::SpecError;
use crate::spec::expr::{Expr, VariableId};
use crate::spec::formula::{Formula, Position};
use crate::spec::model::{Graph, Repeat, SortOrder, Statement, Until, VariableKind};

impl<'a> Parser<'a> {
    pub(super) fn repeat(&mut self, place: Position) -> Result<Repeat, SpecError> {
        let until = if self.tokens.take("until") { Some(self.until(place)?) } else { None };
        let count = match &until {
            Some(until) => {
                Formula { expr: Expr::Value(until.counter), text: "repeat".to_owned(), place }
            }
            None => self.count()?,
        };
        let outer = self.open_scope(Some(count.expr.clone()), place)?;
        let (mut index, mut structure) = (None, None);
        while self.tokens.take("as") {
            match self.tokens.peek().text {
                "tree" | "graph" if structure.is_none() => structure = Some(self.structure()?),
                _ if index.is_none() => index = Some(self.index(&count, until.as_ref())?),
                _ => return Err(self.tokens.place().error("this `as` is one too many; remove it")),
            }
        }
        let (was_inline, is_inline) = (self.is_inline, self.tokens.take("on"));
        if is_inline {
            let example = "repeat n on one line { ... }";
            self.tokens.expect("one", example)?;
            self.tokens.expect("line", example)?;
        }
        self.is_inline |= is_inline;
        if until.is_some() {
            self.expect_own_lines(place, "an `until`")?;
        }
        let mut body = Vec::new();
        self.braced("repeat n { ... }", |parser| parser.statement(&mut body))?;
        self.is_inline = was_inline;
        if body.is_empty() {
            return Err(place.error("this `repeat` is empty; put the repeated lines in its braces"));
        }
        let graph = structure.map(|(graph, ends)| self.bind_ends(graph, &ends)).transpose()?;
        let scope = std::mem::replace(&mut self.scope, outer);
        Ok(Repeat { scope, count, until, index, graph, is_inline: is_inline && !was_inline, body })
    }

    /// What follows `if`. Each branch is a block that runs once or not at all.
    pub(super) fn branches(
        &mut self,
        place: Position,
        body: &mut Vec<Statement>,
    ) -> Result<(), SpecError> {
        let condition = self.condition()?;
        let opposite =
            Formula { expr: Expr::Number(1) - condition.expr.clone(), ..condition.clone() };
        body.push(self.branch(condition, place, false)?);
        let place = self.tokens.place();
        if self.tokens.take("else") {
            let is_chained = self.tokens.take("if");
            body.push(self.branch(opposite, place, is_chained)?);
        }
        Ok(())
    }

    fn branch(
        &mut self,
        count: Formula,
        place: Position,
        is_chained: bool,
    ) -> Result<Statement, SpecError> {
        let outer = self.open_scope(Some(count.expr.clone()), place)?;
        self.model.scopes[self.scope].is_branch = true;
        let mut body = Vec::new();
        if is_chained {
            self.nested(|parser| parser.branches(place, &mut body))?;
        } else {
            self.braced("if t = 1 { ... }", |parser| parser.statement(&mut body))?;
        }
        let scope = std::mem::replace(&mut self.scope, outer);
        let (until, index, graph) = (None, None, None);
        let repeat = Repeat { scope, count, until, index, graph, is_inline: false, body };
        Ok(Statement::Repeat(Box::new(repeat)))
    }

    fn until(&mut self, place: Position) -> Result<Until, SpecError> {
        let line_place = self.tokens.place();
        let closing_line = match self.tokens.take_quoted() {
            Some(text) => Some(literal(text, line_place)?),
            None if self.tokens.take("eof") => None,
            None => return Err(self.tokens.unexpected("`eof` or the closing line in quotes")),
        };
        self.tokens.expect("max", r#"repeat until "0" max 100"#)?;
        let bounds = (constant(0, place), self.count()?);
        let counter = self.add_variable("repetitions", place, VariableKind::Counter, bounds);
        Ok(Until { closing_line, counter })
    }

    fn index(&mut self, count: &Formula, until: Option<&Until>) -> Result<VariableId, SpecError> {
        let name = self.new_name("repeat n as i")?;
        let last = until.map_or(count, |until| &self.model.variables[until.counter].high).clone();
        let id = self.add_variable(
            name.text,
            name.place,
            VariableKind::Index,
            (constant(1, name.place), last),
        );
        self.declare(&name, Meaning::Variable(id)).map(|()| id)
    }

    fn structure(&mut self) -> Result<(Graph, [Token<'a>; 2]), SpecError> {
        let is_tree = self.tokens.advance().text == "tree";
        let example = if is_tree { "as tree(u, v)" } else { "as graph(u, v)" };
        self.tokens.expect("(", example)?;
        let first = self.new_name(example)?;
        self.tokens.expect(",", example)?;
        let second = self.new_name(example)?;
        self.tokens.expect(")", example)?;
        let mut graph = Graph { is_tree, connected: is_tree, acyclic: is_tree, ..Graph::default() };
        while !is_tree && !matches!(self.tokens.peek().text, "{" | "as" | "on") {
            *match self.tokens.peek().text {
                "simple" => &mut graph.simple,
                "connected" => &mut graph.connected,
                "directed" => &mut graph.directed,
                "acyclic" => &mut graph.acyclic,
                _ => {
                    let wanted = "`simple`, `connected`, `directed`, `acyclic` or `{`";
                    return Err(self.tokens.unexpected(wanted));
                }
            } = true;
            self.tokens.advance();
        }
        Ok((graph, [first, second]))
    }

    fn bind_ends(&mut self, graph: Graph, names: &[Token<'_>; 2]) -> Result<Graph, SpecError> {
        let ends = [self.end(&names[0])?, self.end(&names[1])?];
        let [first, second] = ends.map(|id| &self.model.variables[id]);
        let is_outside = |id: &VariableId| self.model.variables[*id].scope != self.scope;
        let is_shared = |own: &Formula, other: &Formula| {
            own.expr == other.expr && own.expr.variables().iter().all(is_outside)
        };
        if ends[0] == ends[1]
            || !is_shared(&first.low, &second.low)
            || !is_shared(&first.high, &second.high)
        {
            return Err(second.place.error(
                "an edge needs two names with one range that is the same for every edge, \
                 as in `u v: 1..n`; add `require u < v` to order them",
            ));
        }
        if first.order != SortOrder::default() || second.order != SortOrder::default() {
            return Err(first
                .place
                .error("the ends of edges have no order; remove it, or the `as`"));
        }
        for id in ends {
            self.model.variables[id].kind = VariableKind::Vertex { first: ends[0] };
        }
        Ok(Graph { ends, ..graph })
    }

    fn end(&self, name: &Token<'_>) -> Result<VariableId, SpecError> {
        let found = self.model.variables.iter().position(|variable| {
            (variable.name == name.text && variable.scope == self.scope)
                && (variable.kind == VariableKind::Number
                    && variable.digits == 0
                    && variable.is_scalar())
        });
        found.ok_or_else(|| {
            let remedy = "must be a single integer declared in this block, as in `u v: 1..n`";
            name.place.error(format!("`{}` {remedy}", name.text))
        })
    }
}

fn constant(value: i128, place: Position) -> Formula {
    Formula { expr: Expr::Number(value), text: value.to_string(), place }
}
