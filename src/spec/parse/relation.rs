//! `require distinct(x, y)`, `require disjoint(l..r, y)`, and an order on a repeated value.

use super::Parser;
use super::names::Meaning;
use crate::spec::SpecError;
use crate::spec::expr::VariableId;
use crate::spec::formula::Position;
use crate::spec::model::{Item, Relation, SortOrder, Statement, VariableKind};

const MOST_RELATIONS: usize = 32;

impl Parser<'_> {
    pub(super) fn is_at_relation(&self) -> bool {
        matches!(self.tokens.peek().text, "distinct" | "disjoint") && self.tokens.second() == "("
    }

    pub(super) fn relation(&mut self) -> Result<Statement, SpecError> {
        let first = self.tokens.advance();
        let has_interval = first.text == "disjoint";
        let example = if has_interval { "disjoint(l..r)" } else { "distinct(x, y)" };
        self.tokens.expect("(", example)?;
        let (mut ends, mut keys) = (None, Vec::new());
        let start = self.compared(example)?;
        if has_interval {
            self.tokens.expect("..", example)?;
            let end = self.compared(example)?;
            let [low, high] = [start, end].map(|id| &self.model.variables[id]);
            if low.is_indexed || high.is_indexed || low.digits != high.digits {
                return Err(first
                    .place
                    .error("an interval's ends are two single numbers of one kind"));
            }
            ends = Some([start, end]);
        } else if self.model.variables[start].is_indexed {
            keys.push(start);
        } else {
            ends = Some([start; 2]);
        }
        while self.tokens.take(",") {
            keys.push(self.compared(example)?);
        }
        self.tokens.expect(")", example)?;
        let order = SortOrder { distinct: true, ..SortOrder::default() };
        let statement =
            self.add_relation(self.tokens.text_since(&first), first.place, ends, keys, order)?;
        if self.tokens.take("among") {
            self.share_history()?;
        }
        Ok(statement)
    }

    /// The relations that the orders of a line's single values stand for.
    pub(super) fn orders(&mut self, items: &[Item]) -> Result<Vec<Statement>, SpecError> {
        let mut statements = Vec::new();
        for item in items {
            let Item::Variable(id) = *item else { continue };
            let variable = &self.model.variables[id];
            let (order, place) = (variable.order, variable.place);
            if variable.is_scalar() && order != SortOrder::default() {
                let text = format!("{} {}", variable.name, order.word());
                statements.push(self.add_relation(
                    text,
                    place,
                    Some([id; 2]),
                    Vec::new(),
                    order,
                )?);
            }
        }
        Ok(statements)
    }

    /// A variable, whose letters or elements are kept if it has any.
    pub(super) fn compared(&mut self, example: &str) -> Result<VariableId, SpecError> {
        let name = self.new_name(example)?;
        let Meaning::Variable(id) = self.look_up(&name)? else {
            return Err(name.place.error("only a value that the input holds can be compared"));
        };
        let variable = &mut self.model.variables[id];
        let is_word = matches!(variable.kind, VariableKind::Word(_));
        if is_word && !variable.is_scalar() {
            return Err(name
                .place
                .error("an array of words cannot be compared; repeat a line instead"));
        }
        variable.is_indexed |= is_word || !variable.is_scalar();
        Ok(id)
    }

    pub(super) fn add_relation(
        &mut self,
        text: String,
        place: Position,
        ends: Option<[VariableId; 2]>,
        keys: Vec<VariableId>,
        order: SortOrder,
    ) -> Result<Statement, SpecError> {
        let model = &self.model;
        let is_repeat =
            |id: &usize| model.scopes[*id].count.is_some() && !model.scopes[*id].is_branch;
        let Some(scope) = model.ancestry(self.scope).find(is_repeat) else {
            return Err(
                place.error("this compares the repetitions of a block; put it inside a `repeat`")
            );
        };
        let pool = model.relations.len();
        if pool == MOST_RELATIONS {
            return Err(
                place.error(format!("a spec has at most {MOST_RELATIONS} rules between lines"))
            );
        }
        self.model.relations.push(Relation { text, place, scope, pool, ends, keys, order });
        Ok(Statement::Relation(pool))
    }

    /// What follows `among`: the latest relation joins the earlier ones of that name.
    fn share_history(&mut self) -> Result<(), SpecError> {
        let name = self.new_name("among seats")?;
        let own = self.model.relations.len() - 1;
        let pool = *self.pools.entry(name.text).or_insert(own);
        let model = &self.model;
        let form = |relation: &Relation| {
            let digits = |id: VariableId| model.variables[id].digits;
            let keys: Vec<_> = relation.keys.iter().copied().map(digits).collect();
            (model.scopes[relation.scope].parent, relation.ends.map(|ends| digits(ends[0])), keys)
        };
        if form(&model.relations[pool]) != form(&model.relations[own]) {
            let fault = "rules among one name need the same kinds of value, in blocks that stand side by side";
            return Err(name.place.error(fault));
        }
        self.model.relations[own].pool = pool;
        Ok(())
    }
}
