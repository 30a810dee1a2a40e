//! `total TERM <= LIMIT`, `>=` or `=`: finds the `repeat` that it sums over, and the value that completes
//! each term.

use super::Parser;
use crate::spec::SpecError;
use crate::spec::formula::Position;
use crate::spec::model::{MOST_TOTALS, Total};

impl Parser<'_> {
    pub(super) fn total(&mut self, place: Position) -> Result<(), SpecError> {
        if self.model.totals.len().max(self.model.floors.len()) == MOST_TOTALS {
            return Err(place.error(format!("a spec has at most {MOST_TOTALS} totals")));
        }
        self.is_in_total = true;
        let term = self.number()?;
        self.is_in_total = false;
        let sign = self.tokens.peek().text;
        if !matches!(sign, "<=" | ">=" | "=" | "==") {
            return Err(self.tokens.unexpected("`<=`, `>=` or `=`, as in `total n <= 2*10^5`"));
        }
        self.tokens.advance();
        let limit = self.number()?;
        let (digits, term) = (term.digits, term.formula);
        let least = self.rounded(limit.clone(), digits, true)?;
        let limit = self.rounded(limit, digits, false)?;

        let model = &self.model;
        let used = term.expr.variables();
        let variable = used.last().copied();
        let home = variable.map_or(self.scope, |id| model.variables[id].scope);
        let mut path: Vec<_> =
            model.ancestry(home).take_while(|scope| !model.encloses(*scope, self.scope)).collect();
        path.reverse();
        let is_repeated = path.first().is_some_and(|scope| model.scopes[*scope].count.is_some());
        let Some(variable) = variable.filter(|_| is_repeated) else {
            return Err(term.error(
                "is not repeated above this line; put `total` after the `}` of the repeat",
            ));
        };
        if !used.iter().all(|id| model.encloses(model.variables[*id].scope, home)) {
            return Err(term.error("mixes values of different blocks; give each its own total"));
        }
        if limit.expr.variables().last().is_some_and(|id| *id > variable) {
            return Err(limit.error("must be known before the repeat; use earlier names only"));
        }
        let total = Total { term, limit, digits, variable, path };
        if sign != "<=" {
            self.model.floors.push(Total { limit: least, ..total.clone() });
        }
        if sign != ">=" {
            self.model.totals.push(total);
        }
        Ok(())
    }
}
