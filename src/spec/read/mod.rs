//! Reading an input against a spec, in one pass that stops at the first fault. Only what a later
//! rule needs is kept, unless the shrinker asks for the whole tree.

pub mod cursor;
pub mod graph;
mod grid;
mod totals;
mod values;

use self::cursor::{Cursor, Fault, ReadResult, fault};
use self::graph::Edge;
use self::totals::Tally;
use super::expr::{Values, VariableId};
use super::formula::Formula;
use super::grid::Board;
use super::model::{
    Alternative, Item, MOST_IDLE_REPETITIONS, MOST_TOTALS, Model, Repeat, Statement, Until,
    VariableKind, is_open,
};
use super::relation::{self, History};
use super::span::Span;
use super::{InputError, Reached, decimal};
use crate::text::wording::{count, few};

/// A part of a parsed input. The tree is a list of these in the order of the input.
#[derive(Debug)]
pub enum Node {
    Numbers {
        variable: VariableId,
        values: Vec<i128>,
        columns: usize,
        range: Span,
    },
    Words {
        variable: VariableId,
        words: Vec<Vec<u8>>,
        columns: usize,
        range: Span,
        first_letter: u8,
    },
    /// With the cells that the shrinker may set to `floor`.
    Grid {
        board: Board,
        free: Vec<usize>,
        floor: u8,
    },
    /// The line of an `either` that follows.
    Choice(usize),
    /// Where each repetition starts in the list, and where the last one ends.
    Repeat {
        starts: Vec<usize>,
        end: usize,
    },
}

struct Reader<'a> {
    model: &'a Model,
    cursor: Cursor<'a>,
    values: Values,
    reached: Reached,
    tallies: [Tally; 2 * MOST_TOTALS],
    histories: Vec<History>,
    tree: Option<Vec<Node>>,
    /// A line of an `either` is being tried, and must leave no trace.
    is_trial: bool,
    /// A `repeat` on one line is being read, so no line ends.
    is_inline: bool,
    /// Where the latest value of each variable starts.
    starts: Vec<usize>,
    idle_repetitions: usize,
}

pub fn validate(model: &Model, input: &[u8]) -> Result<Reached, InputError> {
    read(model, input, None).map(|reader| reader.reached)
}

/// Returns what a valid input reaches, and its tree.
pub fn both(model: &Model, input: &[u8]) -> Option<(Reached, Vec<Node>)> {
    let reader = read(model, input, Some(Vec::new())).ok()?;
    Some((reader.reached, reader.tree?))
}

/// `None` if the input is not valid.
pub fn tree(model: &Model, input: &[u8]) -> Option<Vec<Node>> {
    both(model, input).map(|(_, tree)| tree)
}

fn read<'a>(
    model: &'a Model,
    input: &'a [u8],
    tree: Option<Vec<Node>>,
) -> Result<Reader<'a>, InputError> {
    let mut reader = Reader {
        model,
        cursor: Cursor::new(input),
        values: Values::new(model.variables.len()),
        reached: Reached::empty(model),
        tallies: Default::default(),
        histories: vec![History::default(); model.relations.len()],
        tree,
        is_trial: false,
        is_inline: false,
        starts: vec![0; model.variables.len()],
        idle_repetitions: 0,
    };
    reader.reached.scopes[0] = true;
    match reader.block(&model.body).and_then(|()| reader.cursor.end_input()) {
        Ok(()) => Ok(reader),
        Err(fault) => Err(reader.cursor.locate(*fault)),
    }
}

impl Reader<'_> {
    fn block(&mut self, body: &[Statement]) -> ReadResult {
        body.iter().try_for_each(|statement| match statement {
            Statement::Line(items) => self.line(items),
            Statement::Either(alternatives) => self.either(alternatives),
            Statement::Repeat(repeat) => self.repeat(repeat),
            Statement::Grid(grid) => self.grid(grid),
            Statement::Require(condition) => self.require(condition),
            Statement::Relation(index) => self.relate(*index),
        })
    }

    fn line(&mut self, items: &[Item]) -> ReadResult {
        for (position, item) in items.iter().enumerate() {
            match item {
                Item::Glue => self.cursor.is_glued = true,
                Item::Literal(text) => {
                    let at = self.cursor.start_token(|| format!("`{text}`"))?;
                    if !self.cursor.take(text, is_open(items, position)) {
                        let message = match self.cursor.token_at(at).as_str() {
                            "" => format!("the token ends where `{text}` should be"),
                            found => format!("expected `{text}`, but found `{found}`"),
                        };
                        return Err(fault(at, message));
                    }
                }
                Item::Variable(id) => {
                    self.variable(*id, is_open(items, position))?;
                    self.tally(*id)?;
                    if self.model.variables[*id].dimensions.len() == 2 {
                        return Ok(());
                    }
                }
            }
        }
        if self.is_inline { Ok(()) } else { self.cursor.end_line() }
    }

    fn either(&mut self, alternatives: &[Alternative]) -> ReadResult {
        let mut start = self.cursor;
        let _ = start.start_token(String::new);
        let mut candidates = (0..alternatives.len()).filter(|choice| {
            let line = &alternatives[*choice];
            opening(line).is_none_or(|text| start.clone().take(text, is_open(&line.items, 0)))
        });
        let choice = match (candidates.next(), candidates.clone().next()) {
            (Some(only), None) => only,
            (Some(first), _) => {
                self.first_fit(alternatives, [first].into_iter().chain(candidates))?
            }
            (None, _) => {
                let openings = alternatives.iter().filter_map(opening).map(|t| format!("`{t}`"));
                let wanted = format!("one of {}", few(openings));
                let at = self.cursor.start_token(|| wanted.clone())?;
                let found = self.cursor.token_at(at);
                return Err(fault(at, format!("expected {wanted}, but found `{found}`")));
            }
        };
        self.reached.scopes[alternatives[choice].scope] = true;
        self.record(|| Node::Choice(choice));
        self.line(&alternatives[choice].items)
    }

    /// If none fits, the one that got furthest, whose complaint is the likeliest to help.
    fn first_fit(
        &mut self,
        alternatives: &[Alternative],
        candidates: impl Iterator<Item = usize>,
    ) -> ReadResult<usize> {
        let start = self.cursor;
        let mut furthest = None;
        for choice in candidates {
            self.is_trial = true;
            let outcome = self.line(&alternatives[choice].items);
            (self.cursor, self.is_trial) = (start, false);
            match outcome.map_err(|fault| *fault) {
                Ok(()) => return Ok(choice),
                Err(Fault::Spec(error)) => return Err(error.into()),
                Err(Fault::Input { at, .. }) => {
                    furthest = furthest.max(Some((at, std::cmp::Reverse(choice))));
                }
            }
        }
        Ok(furthest.map_or(0, |(_, choice)| choice.0))
    }

    fn repeat(&mut self, repeat: &Repeat) -> ReadResult {
        let start = self.cursor.at;
        let most = match &repeat.until {
            Some(until) => self.model.variables[until.counter].high.count(&self.values)?,
            None => repeat.count.count(&self.values)?,
        };
        self.open_totals(repeat)?;
        relation::begin(self.model, repeat.scope, &mut self.histories);
        // These two hold places in the tree, and are filled in once the count is known.
        let counter_node = repeat.until.as_ref().and_then(|_| self.record(|| Node::Choice(0)));
        let node = self.record(|| Node::Choice(0));
        let (mut done, mut starts, mut edges) = (0, Vec::new(), Vec::new());
        self.is_inline |= repeat.is_inline;
        while self.goes_on(repeat.until.as_ref(), done, most)? {
            done += 1;
            starts.extend(self.tree.as_ref().map(Vec::len));
            self.repetition(repeat, done)?;
            edges.extend(repeat.graph.map(|graph| Edge {
                ends: graph.ends.map(|end| self.values.scalars[end]),
                at: self.starts[graph.ends[0]].min(self.starts[graph.ends[1]]),
            }));
        }
        if repeat.is_inline {
            self.is_inline = false;
            self.cursor.end_line()?;
        }
        let range = Span { low: 0, high: most as i128 };
        if let Some(Until { counter, .. }) = repeat.until {
            self.reached.variables[counter].note(Span::point(done as i128), range);
            if let Some((tree, node)) = self.tree.as_mut().zip(counter_node) {
                let values = vec![done as i128];
                tree[node] = Node::Numbers { variable: counter, values, columns: 1, range };
            }
        }
        if let Some((tree, node)) = self.tree.as_mut().zip(node) {
            tree[node] = Node::Repeat { starts, end: tree.len() };
        }
        if let Some(graph) = repeat.graph.as_ref().filter(|graph| done > 0 || graph.connected) {
            let vertices = self.model.variables[graph.ends[0]].range(&self.values)?;
            graph::check(graph, vertices, &edges, start)?;
        }
        self.close_totals(repeat, start)
    }

    fn goes_on(&mut self, until: Option<&Until>, done: usize, most: usize) -> ReadResult<bool> {
        let Some(until) = until else { return Ok(done < most) };
        let wanted = match &until.closing_line {
            Some(text) if self.cursor.take_line(text) => return Ok(false),
            None if self.cursor.is_at_end() => return Ok(false),
            _ if done < most && !self.cursor.is_at_end() => return Ok(true),
            Some(text) => format!("the closing line `{text}`"),
            None => "the end of the input".to_owned(),
        };
        if self.cursor.is_at_end() {
            return Err(self.cursor.missing(&wanted));
        }
        let most = count(most, "repetition");
        Err(fault(self.cursor.at, format!("expected {wanted} after at most {most}")))
    }

    fn repetition(&mut self, repeat: &Repeat, number: usize) -> ReadResult {
        let start = self.cursor.at;
        self.reached.scopes[repeat.scope] = true;
        if let Some(index) = repeat.index {
            (self.values.scalars[index], self.starts[index]) = (number as i128, start);
            self.tally(index)?;
        }
        self.block(&repeat.body)?;
        let is_branch = self.model.scopes[repeat.scope].is_branch;
        self.idle_repetitions += usize::from(self.cursor.at == start && !is_branch);
        if self.idle_repetitions > MOST_IDLE_REPETITIONS {
            let message = "blocks repeat over 10^7 times without reading input; lower this count";
            return Err(repeat.count.place.error(message).into());
        }
        Ok(())
    }

    fn require(&self, condition: &Formula) -> ReadResult {
        if condition.value(&self.values)? != 0 {
            return Ok(());
        }
        let used = condition.expr.variables();
        let at = used.iter().map(|id| self.starts[*id]).max().unwrap_or(self.cursor.at);
        let shown = few(used.iter().filter_map(|id| {
            let variable = &self.model.variables[*id];
            let value = decimal::show(self.values.scalars[*id], variable.digits);
            let is_number = variable.is_scalar() && !matches!(variable.kind, VariableKind::Word(_));
            is_number.then(|| format!("{} = {value}", variable.name))
        }));
        let details = if shown.is_empty() { shown } else { format!(" for {shown}") };
        Err(fault(at, format!("`{}` does not hold{details}", condition.text)))
    }

    fn relate(&mut self, index: usize) -> ReadResult {
        let relation = &self.model.relations[index];
        let at = relation.variables().map(|id| self.starts[id]).min().unwrap_or(self.cursor.at);
        let added = self.histories[relation.pool].add(self.model, relation, &self.values, at);
        added.map_err(|why| fault(at, format!("`{}` does not hold: {why}", relation.text)))
    }

    /// Adds a node if a tree is being built, and returns its position.
    #[inline]
    fn record(&mut self, node: impl FnOnce() -> Node) -> Option<usize> {
        let tree = self.tree.as_mut().filter(|_| !self.is_trial)?;
        tree.push(node());
        Some(tree.len() - 1)
    }
}

fn opening(alternative: &Alternative) -> Option<&str> {
    if let Some(Item::Literal(text)) = alternative.items.first() { Some(text) } else { None }
}
