//! What a group's `where` can say of a whole list: `sorted(a)`, `distinct(x, y)` or `path(u, v)`.

use super::Parser;
use super::names::Meaning;
use crate::spec::SpecError;
use crate::spec::expr::VariableId;
use crate::spec::formula::Position;
use crate::spec::model::{Graph, Item, SortOrder, Statement, VariableKind, each_statement};

const GUARANTEES: [&str; 7] =
    ["sorted", "increasing", "decreasing", "distinct", "equal", "path", "star"];

impl Parser<'_> {
    pub(super) fn is_at_guarantee(&self) -> bool {
        GUARANTEES.contains(&self.tokens.peek().text) && self.tokens.second() == "("
    }

    /// Reads one, and makes the finished model stricter by it.
    pub(super) fn guarantee(&mut self) -> Result<(), SpecError> {
        let first = self.tokens.advance();
        let (word, place) = (first.text, first.place);
        let is_tree = matches!(word, "path" | "star");
        let example = format!("{word}({})", if is_tree { "u, v" } else { "a" });
        self.tokens.expect("(", &example)?;
        self.is_in_total = true;
        let name = self.tokens.peek().clone();
        let Meaning::Variable(id) = self.look_up(&name)? else {
            return Err(self.tokens.unexpected(&format!("a name, as in `{example}`")));
        };
        let is_number = self.model.variables[id].kind == VariableKind::Number;
        if is_number && !is_tree && self.tokens.second() == ")" {
            self.tokens.advance();
            self.tokens.advance();
            return self.add_order(id, word, place);
        }
        let mut ids = vec![self.compared(&example)?];
        while self.tokens.take(",") {
            ids.push(self.compared(&example)?);
        }
        self.tokens.expect(")", &example)?;
        match word {
            _ if is_tree => self.shape_tree(&ids, word == "path", place),
            "distinct" => {
                let order = SortOrder { distinct: true, ..SortOrder::default() };
                self.relate(self.tokens.text_since(&first), place, &ids, order)
            }
            _ => Err(place.error(format!("`{word}` takes one array or repeated number"))),
        }
    }

    fn add_order(&mut self, id: VariableId, word: &str, place: Position) -> Result<(), SpecError> {
        let variable = &mut self.model.variables[id];
        let own = variable.order;
        let order = SortOrder {
            distinct: own.distinct || !matches!(word, "sorted" | "equal"),
            sorted: own.sorted || word != "distinct",
            descending: own.descending || word == "decreasing",
            equal: own.equal || word == "equal",
        };
        let turns = own.sorted && own.descending != (word == "decreasing");
        if (order.equal && order.distinct) || (turns && !matches!(word, "distinct" | "equal")) {
            return Err(place.error(format!("`{}` is {} already", variable.name, own.word())));
        }
        variable.order = order;
        if !variable.is_scalar() {
            return Ok(());
        }
        let text = format!("{} {}", variable.name, order.word());
        self.relate(text, place, &[id], order)
    }

    /// Adds a rule between the repetitions of the block that holds the last of `ids`.
    fn relate(
        &mut self,
        text: String,
        place: Position,
        ids: &[VariableId],
        order: SortOrder,
    ) -> Result<(), SpecError> {
        let variables = &self.model.variables;
        let last = ids.iter().copied().max().unwrap_or_default();
        self.scope = variables[last].scope;
        let is_in_reach =
            ids.iter().all(|id| self.model.encloses(variables[*id].scope, self.scope));
        let (ends, keys) = match variables[ids[0]].is_indexed {
            true => (None, ids),
            false => (Some([ids[0]; 2]), &ids[1..]),
        };
        if self.scope != 0 && is_in_reach {
            let rule = self.add_relation(text, place, ends, keys.to_vec(), order)?;
            if insert(&mut self.model.body, last, &rule) {
                return Ok(());
            }
        }
        Err(place.error("this takes an array, or the values of one `repeat` outside an `either`"))
    }

    fn shape_tree(
        &mut self,
        ids: &[VariableId],
        is_path: bool,
        place: Position,
    ) -> Result<(), SpecError> {
        let mut is_found = false;
        each_statement(&mut self.model.body, &mut |statement| {
            if let Statement::Repeat(repeat) = statement
                && let Some(graph) = &mut repeat.graph
                && (*ids == graph.ends || ids.iter().rev().eq(&graph.ends))
            {
                is_found = true;
                *graph = Graph { connected: true, acyclic: true, directed: false, ..*graph };
                *if is_path { &mut graph.is_path } else { &mut graph.is_star } = true;
            }
        });
        let fault = "this takes the two ends of the edges of a `tree` or `graph`; \
                     for a list of parents, write `p = i` or `p = 1`";
        if is_found { Ok(()) } else { Err(place.error(fault)) }
    }
}

/// Puts `rule` just after the line that declares a variable. Returns false if there is none.
pub fn insert(body: &mut Vec<Statement>, after: VariableId, rule: &Statement) -> bool {
    let is_it = |item: &Item| matches!(item, Item::Variable(id) if *id == after);
    let has_it =
        |line: &Statement| matches!(line, Statement::Line(items) if items.iter().any(is_it));
    if let Some(at) = body.iter().position(has_it) {
        body.insert(at + 1, rule.clone());
        return true;
    }
    body.iter_mut().any(|statement| match statement {
        Statement::Repeat(repeat) => insert(&mut repeat.body, after, rule),
        _ => false,
    })
}
