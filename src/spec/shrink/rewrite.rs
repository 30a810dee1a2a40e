//! Writing a parsed input out again with one edit made and all its consequences drawn: lists
//! follow their counts, and values follow their ranges. The result may still be invalid.

use super::contract::contract;
use super::crop::crop;
use super::edit::Edit;
use crate::spec::expr::{Table, Values, VariableId};
use crate::spec::formula::Formula;
use crate::spec::grid::Grid;
use crate::spec::model::{Graph, Item, Model, Repeat, Statement, VariableKind, is_open};
use crate::spec::read::Node;
use crate::spec::span::Span;

/// How many counts of edges may be corrected, each at the cost of writing everything again.
const MOST_CORRECTIONS: usize = 4;

struct Writer<'a> {
    model: &'a Model,
    tree: &'a [Node],
    edit: &'a Edit,
    next: usize,
    values: Values,
    /// The node that gave each variable its latest value.
    sources: Vec<usize>,
    out: Vec<u8>,
    /// No space comes before the next token or piece.
    is_fresh: bool,
    is_inline: bool,
    /// A count that was already written has to have another value.
    correction: Option<(usize, i128)>,
}

pub fn apply(model: &Model, tree: &[Node], mut edit: Edit) -> Option<Vec<u8>> {
    for _ in 0..=MOST_CORRECTIONS {
        let mut writer = Writer {
            model,
            tree,
            edit: &edit,
            next: 0,
            values: Values::new(model.variables.len()),
            sources: vec![0; model.variables.len()],
            out: Vec::new(),
            is_fresh: true,
            is_inline: false,
            correction: None,
        };
        if writer.block(&model.body).is_some() {
            return Some(writer.out);
        }
        let (node, value) = writer.correction?;
        edit.values.insert((node, 0), value);
    }
    None
}

impl<'a> Writer<'a> {
    fn block(&mut self, body: &[Statement]) -> Option<()> {
        body.iter().try_for_each(|statement| match statement {
            Statement::Line(items) => self.line(items),
            Statement::Either(alternatives) => match self.take()? {
                (_, Node::Choice(choice)) => self.line(&alternatives[*choice].items),
                _ => None,
            },
            Statement::Repeat(repeat) => self.repeat(repeat),
            Statement::Grid(grid) => self.grid(grid),
            Statement::Require(condition) => (condition.value(&self.values) == Ok(1)).then_some(()),
            Statement::Relation(_) => Some(()),
        })
    }

    fn line(&mut self, items: &[Item]) -> Option<()> {
        for (position, item) in items.iter().enumerate() {
            // A piece may be empty, and its token must begin all the same.
            if is_open(items, position) && !std::mem::replace(&mut self.is_fresh, true) {
                self.out.push(b' ');
            }
            match item {
                Item::Glue => self.is_fresh = true,
                Item::Literal(text) => self.token(text.as_bytes()),
                Item::Variable(id) => {
                    self.variable(*id)?;
                    if self.model.variables[*id].dimensions.len() == 2 {
                        return Some(());
                    }
                }
            }
            self.is_fresh &= !matches!(items[..position], [.., Item::Glue]);
        }
        if !self.is_inline {
            self.end_line();
        }
        Some(())
    }

    fn variable(&mut self, id: VariableId) -> Option<()> {
        let variable = &self.model.variables[id];
        let (rows, columns) = variable.extent(&self.values).ok()?;
        let tokens = if matches!(variable.kind, VariableKind::Word(_)) {
            self.words(id, rows, columns)?
        } else {
            self.numbers(id, rows, columns)?
        };
        let mut tokens = tokens.split(|byte| *byte == b'\n');
        // A table with no columns could claim any number of rows.
        for _ in 0..Some(rows).filter(|rows| columns > 0 || *rows <= 1 << 20)? {
            tokens.by_ref().take(columns).for_each(|token| self.token(token));
            if variable.dimensions.len() == 2 {
                self.end_line();
            }
        }
        Some(())
    }

    /// The tokens, each followed by a newline.
    fn numbers(&mut self, id: VariableId, rows: usize, columns: usize) -> Option<Vec<u8>> {
        let variable = &self.model.variables[id];
        let (node, Node::Numbers { values, columns: had, range: old, .. }) = self.take()? else {
            return None;
        };
        let edited = |at: usize| self.edit.values.get(&(node, at)).copied();
        let kept = self.edit.cut.table(values.len(), *had, rows, columns)?;
        let mut elements: Vec<i128> =
            kept.iter().map(|at| edited(*at).unwrap_or(values[*at])).collect();
        if matches!(variable.kind, VariableKind::Vertex { .. }) {
            elements = vec![self.values.scalars[id]];
        } else if !elements.is_empty() {
            let range = variable.range(&self.values).ok()?;
            let is_renumbered = !variable.is_size && !self.edit.is_variant;
            match variable.order.distinct && !variable.is_scalar() {
                true => squeeze(&mut elements, range),
                false if is_renumbered => {
                    elements.iter_mut().for_each(|v| *v = self.edit.cut.renumber(*v, *old, range));
                }
                false => elements.iter_mut().for_each(|value| *value = range.nearest(*value)),
            }
        }
        variable.order.arrange(&mut elements);
        let mut tokens = Vec::new();
        for element in &elements {
            variable.write(&mut tokens, *element);
            tokens.push(b'\n');
        }
        (self.values.scalars[id], self.sources[id]) = (elements.iter().sum(), node);
        self.values.tables[id] = Table::of_numbers(elements, columns);
        Some(tokens)
    }

    fn words(&mut self, id: VariableId, rows: usize, columns: usize) -> Option<Vec<u8>> {
        let (node, Node::Words { words, columns: had, first_letter, .. }) = self.take()? else {
            return None;
        };
        let mut words = words.clone();
        self.clear(node, words.iter_mut().flatten(), *first_letter);
        let (mut tokens, mut letters) = (Vec::new(), 0);
        for at in self.edit.cut.table(words.len(), *had, rows, columns)? {
            let (word, range) = (&words[at], self.model.variables[id].range(&self.values).ok()?);
            let lost = if self.edit.word == Some((node, at)) { self.edit.cut.length } else { 0 };
            let length = range.nearest(word.len() as i128 - lost as i128);
            let kept = self.edit.cut.list(word.len(), length.try_into().ok()?)?;
            let word: Vec<u8> = kept.into_iter().map(|letter| word[letter]).collect();
            if self.model.variables[id].is_indexed {
                self.values.tables[id] = Table::of_letters(&word);
            }
            tokens.extend(word.trim_ascii().iter().chain(b"\n"));
            letters += length;
        }
        self.values.scalars[id] = letters;
        Some(tokens)
    }

    fn repeat(&mut self, repeat: &Repeat) -> Option<()> {
        if let Some(until) = &repeat.until {
            self.numbers(until.counter, 1, 1)?;
        }
        let (_, Node::Repeat { starts, end }) = self.take()? else { return None };
        let mut repetitions: Vec<_> = starts.iter().map(|start| (*start, [0; 2])).collect();
        let count = repeat.count.count(&self.values).ok()?;
        if let Some(graph) = &repeat.graph {
            let before = repetitions.len();
            repetitions = self.edges(graph, starts)?;
            if repetitions.len() < count && repetitions.len() < before {
                self.correction = self.solve(&repeat.count, repetitions.len());
            }
        }
        self.is_inline |= repeat.is_inline;
        for (number, kept) in (1..).zip(self.edit.cut.list(repetitions.len(), count)?) {
            let (start, ends) = repetitions[kept];
            let graph_ends = repeat.graph.iter().flat_map(|graph| graph.ends.into_iter().zip(ends));
            for (id, value) in graph_ends.chain(repeat.index.map(|index| (index, number))) {
                self.values.scalars[id] = value;
            }
            self.next = start;
            self.block(&repeat.body)?;
        }
        self.next = *end;
        if repeat.is_inline {
            self.is_inline = false;
            self.end_line();
        }
        if let Some(text) = repeat.until.as_ref().and_then(|until| until.closing_line.as_ref()) {
            self.token(text.as_bytes());
            self.end_line();
        }
        Some(())
    }

    /// The repetitions whose edges outlast a loss of vertices, each with its new ends.
    fn edges(&self, graph: &Graph, starts: &[usize]) -> Option<Vec<(usize, [i128; 2])>> {
        let mut old = None;
        let mut end = |start: usize, id: VariableId| {
            self.tree.iter().enumerate().skip(start).find_map(|(node, content)| match content {
                Node::Numbers { variable, values, range, .. } if *variable == id => {
                    old = Some(*range);
                    Some(*self.edit.values.get(&(node, 0)).unwrap_or(&values[0]))
                }
                _ => None,
            })
        };
        let edge = |&start: &usize| {
            Some((start, [end(start, graph.ends[0])?, end(start, graph.ends[1])?]))
        };
        let edges: Vec<_> = starts.iter().map(edge).collect::<Option<_>>()?;
        let Some(old) = old else { return Some(edges) };
        let new = self.model.variables[graph.ends[0]].range(&self.values).ok()?;
        Some(contract(graph, edges, old, new, self.edit))
    }

    /// The node and value that would make `count` come to `wanted`, if it is a variable plus or
    /// minus something.
    fn solve(&self, count: &Formula, wanted: usize) -> Option<(usize, i128)> {
        let id = *count.expr.variables().last()?;
        let surplus = count.value(&self.values).ok()? - wanted as i128;
        Some((self.sources[id], self.values.scalars[id].checked_sub(surplus)?))
    }

    fn grid(&mut self, grid: &Grid) -> Option<()> {
        let (node, Node::Grid { board, floor, .. }) = self.take()? else { return None };
        let mut board = board.clone();
        self.clear(node, board.cells.iter_mut(), *floor);
        let rows = self.edit.cut.list(board.height, grid.height.count(&self.values).ok()?)?;
        let width = grid.width.count(&self.values).ok()?;
        if !rows.is_empty() {
            crop(grid, &board, &rows, &self.edit.cut.list(board.width, width)?)
                .write(&mut self.out);
        }
        Some(())
    }

    fn clear<'b>(&self, node: usize, letters: impl Iterator<Item = &'b mut u8>, plainest: u8) {
        if let Some((_, cleared)) = self.edit.cleared.as_ref().filter(|edit| edit.0 == node) {
            letters.zip(0..).filter(|(_, at)| cleared.contains(at)).for_each(|l| *l.0 = plainest);
        }
    }

    fn take(&mut self) -> Option<(usize, &'a Node)> {
        self.next += 1;
        Some((self.next - 1, self.tree.get(self.next - 1)?))
    }

    fn token(&mut self, token: &[u8]) {
        if !token.is_empty() && !std::mem::take(&mut self.is_fresh) {
            self.out.push(b' ');
        }
        self.out.extend_from_slice(token);
    }

    fn end_line(&mut self) {
        self.out.push(b'\n');
        self.is_fresh = true;
    }
}

/// Brings distinct values into `range`, keeping their order: a permutation stays one.
fn squeeze(elements: &mut [i128], range: Span) {
    let mut order: Vec<usize> = (0..elements.len()).collect();
    order.sort_by_key(|at| elements[*at]);
    for (above, at) in (0..).zip(order.into_iter().rev()) {
        elements[at] = elements[at].min(range.high - above);
    }
}
