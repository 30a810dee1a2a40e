//! One line of input: literals, and names with their ranges, joined by commas or by `~`.

use super::Parser;
use super::domain::Domain;
use super::names::Meaning;
use super::tokens::{Class, Token};
use crate::spec::SpecError;
use crate::spec::expr::{Expr, Operator, Values};
use crate::spec::formula::{Formula, Position};
use crate::spec::model::{Form, Item, SortOrder, VariableKind, is_open};

impl<'a> Parser<'a> {
    pub(super) fn line(&mut self) -> Result<Vec<Item>, SpecError> {
        let start = self.tokens.place();
        let mut items = Vec::new();
        loop {
            let place = self.tokens.place();
            match self.tokens.take_quoted() {
                Some(text) if text.is_empty() => {
                    return Err(
                        place.error("this token is empty; a blank line is `blank[0]: 0..0`")
                    );
                }
                Some(text) => items.push(Item::Literal(literal(text, place)?)),
                None => self.declaration(&mut items)?,
            }
            if self.tokens.take("~") {
                items.push(Item::Glue);
            } else if !self.tokens.take(",") {
                break;
            }
        }
        if items.len() > 1 && self.is_matrix(&items) {
            return Err(start.error("a table takes several lines; give it a line of its own"));
        }
        if self.is_matrix(&items) {
            self.expect_own_lines(start, "a table")?;
        }
        self.check_places(&items)?;
        self.forbid_unseen_words(&items);
        Ok(items)
    }

    fn check_places(&self, items: &[Item]) -> Result<(), SpecError> {
        for (position, item) in items.iter().enumerate() {
            let Item::Variable(id) = item else { continue };
            let variable = &self.model.variables[*id];
            if variable.form == Form::Text {
                self.expect_own_lines(variable.place, "a text")?;
                if position + 1 < items.len() || !variable.is_scalar() {
                    let fault = "a text takes the rest of its line, so it stands last and once";
                    return Err(variable.place.error(fault));
                }
            }
            if !variable.is_scalar() && token_around(items, position).len() > 1 {
                let fault =
                    "`~` joins single values; for several tokens, use `repeat n on one line`";
                return Err(variable.place.error(fault));
            }
        }
        Ok(())
    }

    pub(super) fn is_matrix(&self, items: &[Item]) -> bool {
        let has_rows = |id: usize| self.model.variables[id].dimensions.len() == 2;
        items.iter().any(|item| matches!(item, Item::Variable(id) if has_rows(*id)))
    }

    fn declaration(&mut self, items: &mut Vec<Item>) -> Result<(), SpecError> {
        let mut names: Vec<(Token<'a>, Vec<Formula>)> = Vec::new();
        while names.is_empty() || self.tokens.peek().class == Class::Name {
            names.push((self.new_name("n: 1..100")?, self.dimensions()?));
        }
        let example = if self.tokens.peek().text == "," { "u v: 1..n" } else { "n: 1..100" };
        self.tokens.expect(":", example)?;
        let Domain { kind, bounds, digits, form } = self.domain()?;
        let order_place = self.tokens.place();
        let order = self.array_order();
        for (name, dimensions) in names {
            if order != SortOrder::default() && kind != VariableKind::Number {
                let fault =
                    "only numbers have an order; for repeated words write `require distinct(s)`";
                return Err(order_place.error(fault));
            }
            self.charge(&bounds.0.expr, name.place)?;
            self.charge(&bounds.1.expr, name.place)?;
            let id = self.add_variable(name.text, name.place, kind.clone(), bounds.clone());
            let variable = &mut self.model.variables[id];
            (variable.digits, variable.dimensions, variable.order) = (digits, dimensions, order);
            variable.form = form;
            self.declare(&name, Meaning::Variable(id))?;
            items.push(Item::Variable(id));
        }
        Ok(())
    }

    pub(super) fn dimensions(&mut self) -> Result<Vec<Formula>, SpecError> {
        let mut dimensions = Vec::new();
        while self.tokens.take("[") {
            if dimensions.len() == 2 {
                let fault = "an array has at most two dimensions; put it in a `repeat`";
                return Err(self.tokens.place().error(fault));
            }
            dimensions.push(self.count()?);
            self.tokens.expect("]", "a[n]: 1..100")?;
        }
        Ok(dimensions)
    }

    pub(super) fn count(&mut self) -> Result<Formula, SpecError> {
        let count = self.whole_number()?;
        if count.expr.constant().is_some() {
            count.count(&Values::default())?;
        }
        Ok(count)
    }

    fn array_order(&mut self) -> SortOrder {
        let mut order = SortOrder::default();
        while matches!(self.tokens.peek().text, "distinct" | "sorted" | "increasing" | "decreasing")
        {
            let word = self.tokens.advance().text;
            order.distinct |= word != "sorted";
            order.sorted |= word != "distinct";
            order.descending |=
                word == "decreasing" || (word == "sorted" && self.tokens.take("descending"));
        }
        order
    }

    /// An empty word can be told from a missing one only at the end of its line, or in a token
    /// that has more to it.
    fn forbid_unseen_words(&mut self, items: &[Item]) {
        for (position, item) in items.iter().enumerate() {
            let Item::Variable(id) = item else { continue };
            let is_seen = |piece: &Item| match piece {
                Item::Variable(other) => {
                    let other = &self.model.variables[*other];
                    !matches!(other.kind, VariableKind::Word(_))
                        || other.low.expr.constant() > Some(0)
                }
                Item::Literal(_) => true,
                Item::Glue => false,
            };
            let token = token_around(items, position);
            let ends_the_line = position + 1 == items.len() && token.len() == 1 && !self.is_inline;
            let may_be_empty = ends_the_line || (token.len() > 1 && token.iter().any(is_seen));
            let variable = &mut self.model.variables[*id];
            if matches!(variable.kind, VariableKind::Word(_)) {
                let is_number = variable.form == Form::LongNumber;
                let least = i128::from(!may_be_empty || !variable.is_scalar() || is_number);
                let low = &mut variable.low;
                if low.expr.constant().is_some_and(|written| written < least) {
                    low.text = least.to_string();
                }
                low.expr = low.expr.clone().with(Operator::Max, Expr::Number(least));
            }
        }
    }
}

pub(super) fn literal(text: String, place: Position) -> Result<String, SpecError> {
    if text.trim() != text || text.contains("  ") || text.contains(char::is_control) {
        return Err(place.error("quoted text may hold only single spaces, and none at its ends"));
    }
    Ok(text)
}

/// Returns the pieces of the token that the item at `position` is in.
fn token_around(items: &[Item], position: usize) -> &[Item] {
    let (mut first, mut last) = (position, position);
    while first >= 2 && is_open(items, first - 2) {
        first -= 2;
    }
    while is_open(items, last) {
        last += 2;
    }
    &items[first..=last]
}
