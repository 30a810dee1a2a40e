//! Declaring names and looking them up. A name is known from where it is declared to the end
//! of its block, and never hides another.

use super::Parser;
use super::term::Term;
use super::tokens::{Class, Token};
use crate::spec::SpecError;
use crate::spec::expr::VariableId;
use crate::spec::formula::{Formula, Position};
use crate::spec::model::{Form, ScopeId, SortOrder, Variable, VariableKind};
use crate::text::wording::{clipped, nearest};

const MOST_NAMES: usize = 200;
const KEYWORDS: [&str; 19] = [
    "repeat", "either", "grid", "let", "require", "total", "until", "eof", "as", "real", "word",
    "and", "or", "not", "min", "max", "abs", "sum", "len",
];

pub struct Name {
    text: String,
    place: Position,
    scope: ScopeId,
    meaning: Meaning,
}

#[derive(Clone)]
pub enum Meaning {
    Variable(VariableId),
    /// A `let`, which stands for its expression wherever it is used.
    Definition(Term),
    Grid,
}

impl<'a> Parser<'a> {
    pub(super) fn new_name(&mut self, example: &str) -> Result<Token<'a>, SpecError> {
        let Token { class, text, place, .. } = self.tokens.peek();
        if *class != Class::Name {
            return Err(self.tokens.unexpected(&format!("a name, as in `{example}`")));
        }
        if KEYWORDS.contains(text) {
            let fault = "is a word of the language and cannot stand here; if it is meant as a name";
            return Err(place.error(format!("`{text}` {fault}, choose another")));
        }
        Ok(self.tokens.advance())
    }

    pub(super) fn declare(&mut self, name: &Token<'_>, meaning: Meaning) -> Result<(), SpecError> {
        let (text, place) = (name.text.to_owned(), name.place);
        if let Some(earlier) = self.visible().find(|earlier| earlier.text == text) {
            let line = earlier.place.line;
            return Err(place.error(format!("`{text}` is already used on line {line}; rename one")));
        }
        if self.names.len() == MOST_NAMES {
            return Err(place.error(format!("a spec has at most {MOST_NAMES} names; use arrays")));
        }
        self.names.push(Name { text, place, scope: self.scope, meaning });
        Ok(())
    }

    /// Adds a single whole value to the model, without making its name known.
    pub(super) fn add_variable(
        &mut self,
        name: &str,
        place: Position,
        kind: VariableKind,
        (low, high): (Formula, Formula),
    ) -> VariableId {
        self.model.variables.push(Variable {
            name: name.to_owned(),
            place,
            scope: self.scope,
            kind,
            low,
            high,
            digits: 0,
            form: Form::Plain,
            dimensions: Vec::new(),
            order: SortOrder::default(),
            is_indexed: false,
            is_size: false,
        });
        self.model.variables.len() - 1
    }

    /// What follows `let`.
    pub(super) fn definition(&mut self) -> Result<(), SpecError> {
        let example = "let cells = h * w";
        let name = self.new_name(example)?;
        self.tokens.expect("=", example)?;
        let term = self.expression()?;
        self.declare(&name, Meaning::Definition(term))
    }

    pub(super) fn look_up(&self, token: &Token<'_>) -> Result<Meaning, SpecError> {
        let shown = clipped(token.text.as_bytes(), 40);
        let named = || self.names.iter().filter(|name| name.text == token.text);
        if let Some(name) = self.visible().find(|name| name.text == token.text) {
            return Ok(name.meaning.clone());
        }
        let mut inner = named().filter(|name| self.model.encloses(self.scope, name.scope));
        let complaint = match (inner.next().filter(|_| self.is_in_total), inner.next()) {
            (Some(name), None) if self.is_summed_with_its_variables(name) => {
                return Ok(name.meaning.clone());
            }
            (Some(_), None) => "uses no value of its own block; sum a value that is read".into(),
            (Some(_), Some(_)) => "is declared in two blocks; rename one".to_owned(),
            (None, _) if named().next().is_some() => {
                "is known only inside its own block; move this there, or use `total`".to_owned()
            }
            (None, _) if matches!(token.text, "text" | "string") => {
                r#"is not declared; for letters, write `word "a-z" length 1..9`, or `text` likewise"#.into()
            }
            (None, _) if matches!(token.text, "path" | "star" | "sorted" | "equal") => {
                "is not declared; in a `where`, write it as `path(u, v)` or `sorted(a)`".into()
            }
            (None, _) => match nearest(token.text, self.visible().map(|name| name.text.as_str())) {
                Some(near) => format!("is not declared before here; did you mean `{near}`?"),
                None => "is not declared before here; declare it on an earlier line".to_owned(),
            },
        };
        Err(token.place.error(format!("`{shown}` {complaint}")))
    }

    /// Makes known the variables before `id`, each in its own block.
    pub(super) fn know_variables(&mut self, id: VariableId) {
        let name = |(id, variable): (VariableId, &Variable)| Name {
            text: variable.name.clone(),
            place: variable.place,
            scope: variable.scope,
            meaning: Meaning::Variable(id),
        };
        self.names = self.model.variables[..id].iter().enumerate().map(name).collect();
    }

    fn visible(&self) -> impl Iterator<Item = &Name> {
        self.names.iter().filter(|name| self.model.encloses(name.scope, self.scope))
    }

    /// A total adds its term when a variable is read, which a `let` has to keep in step with.
    fn is_summed_with_its_variables(&self, name: &Name) -> bool {
        let Meaning::Definition(term) = &name.meaning else { return true };
        term.expr.variables().iter().any(|id| self.model.variables[*id].scope == name.scope)
    }
}
