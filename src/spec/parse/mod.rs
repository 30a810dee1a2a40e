//! From the text of a spec to its model, in one pass. Whatever can be refused without seeing
//! an input is refused here, with its place and the fix. Depth and size are bounded.

mod clauses;
mod domain;
mod expression;
mod grid;
mod guarantee;
mod line;
mod names;
mod relation;
mod repeat;
mod term;
mod tokens;
mod total;

use std::collections::BTreeMap;
use std::ops::Bound;

pub use self::clauses::{clauses, with_condition};
use self::names::Name;
use self::tokens::{Class, Tokens};
use super::SpecError;
use super::alphabet::Alphabet;
use super::expr::{Expr, VariableId};
use super::formula::{Formula, Position};
use super::model::{Alternative, Model, Scope, ScopeId, Statement, Variable, VariableKind};

const MOST_BYTES: usize = 1 << 20;
const MOST_NESTING: usize = 32;
const MOST_SCOPES: usize = 200;

struct Parser<'a> {
    tokens: Tokens<'a>,
    model: Model,
    names: Vec<Name>,
    scope: ScopeId,
    /// Blocks and brackets that are open.
    nesting: usize,
    /// Parts of all formulas so far.
    size: usize,
    /// In the term of a `total`, names in closed blocks can be used too.
    is_in_total: bool,
    /// A `repeat` that is open keeps to one line.
    is_inline: bool,
    /// The first relation `among` each name.
    pools: BTreeMap<&'a str, usize>,
}

pub fn model(text: &str) -> Result<Model, SpecError> {
    let start = Position { line: 1, column: 1 };
    if text.len() > MOST_BYTES {
        return Err(start.error("the spec is larger than 1 MiB; is this the right file?"));
    }
    let scopes = vec![Scope { parent: None, count: None, is_branch: false, place: start }];
    let mut parser = Parser::new(text, Model { scopes, ..Model::default() })?;
    let mut body = Vec::new();
    parser.each_line(|parser| parser.statement(&mut body))?;
    if parser.tokens.peek().class != Class::End {
        return Err(parser.tokens.place().error("this `}` closes nothing; remove it"));
    }
    if body.is_empty() {
        return Err(start.error("the spec is empty; describe the input, as in `n: 1..100`"));
    }
    parser.model.body = body;
    mark_sizes(&mut parser.model);
    Ok(parser.model)
}

/// Splits a text of the language into its tokens, without line ends and comments.
pub fn words(text: &str) -> Result<Vec<&str>, SpecError> {
    let mut tokens = Tokens::new(text)?;
    let all = std::iter::repeat_with(|| tokens.advance()).take_while(|it| it.class != Class::End);
    Ok(all.filter(|token| token.class != Class::LineEnd).map(|token| token.text).collect())
}

/// Parses one end of a narrower range for `id`, in that variable's units.
pub fn range_end(
    model: &Model,
    id: VariableId,
    bound: Bound<&str>,
    is_low: bool,
) -> Result<Formula, SpecError> {
    let variable = &model.variables[id];
    let (Bound::Included(text) | Bound::Excluded(text)) = bound else {
        return Ok(if is_low { &variable.low } else { &variable.high }.clone());
    };
    let mut parser = Parser::new(text, model.clone())?;
    parser.scope = variable.scope;
    parser.know_variables(id);
    let written = parser.number()?;
    if parser.tokens.peek().class != Class::End {
        return Err(parser.tokens.unexpected("a value, a range like 2..8, min or max"));
    }
    if matches!(bound, Bound::Included(_)) {
        return parser.rounded(written, variable.digits, is_low);
    }
    let Formula { expr, text, place } = parser.rounded(written, variable.digits, !is_low)?;
    if variable.digits > 0 {
        return Err(place.error("a real number has no next value"));
    }
    Ok(match is_low {
        true => Formula { expr: expr + Expr::Number(1), text: format!("({text})+1"), place },
        false => Formula { expr: expr - Expr::Number(1), text: format!("({text})-1"), place },
    })
}

/// The alphabet that a plan's `"ab"` names. That of a word `has_ranges`.
pub fn letters(text: &str, has_ranges: bool) -> Result<Alphabet, SpecError> {
    let mut parser = Parser::new(text, Model::default())?;
    let example = r#""ab" length 1..9"#;
    let alphabet = if has_ranges { parser.letters(example) } else { parser.alphabet(example) }?;
    if parser.tokens.peek().class != Class::End {
        return Err(parser.tokens.unexpected("`length` or nothing more"));
    }
    Ok(alphabet)
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, model: Model) -> Result<Self, SpecError> {
        let tokens = Tokens::new(text)?;
        Ok(Self {
            tokens,
            model,
            names: vec![],
            scope: 0,
            nesting: 0,
            size: 0,
            is_in_total: false,
            is_inline: false,
            pools: BTreeMap::new(),
        })
    }

    fn statement(&mut self, body: &mut Vec<Statement>) -> Result<(), SpecError> {
        let place = self.tokens.place();
        if self.tokens.take("repeat") {
            body.push(Statement::Repeat(Box::new(self.repeat(place)?)));
        } else if self.tokens.take("either") {
            body.push(Statement::Either(self.either(place)?));
        } else if self.tokens.take("grid") {
            self.expect_own_lines(place, "a grid")?;
            body.push(Statement::Grid(Box::new(self.grid(place)?)));
        } else if self.tokens.take("require") {
            let is_relation = self.is_at_relation();
            body.push(if is_relation {
                self.relation()?
            } else {
                Statement::Require(self.condition()?)
            });
        } else if self.tokens.opens_block() && self.tokens.take("if") {
            self.branches(place, body)?;
        } else if self.tokens.opens_block() && self.tokens.peek().text == "else" {
            return Err(place.error("`else` goes on the line of the `}` that closes its `if`"));
        } else if self.tokens.take("let") {
            self.definition()?;
        } else if self.tokens.take("total") {
            self.total(place)?;
        } else {
            let items = self.line()?;
            let orders = self.orders(&items)?;
            body.push(Statement::Line(items));
            body.extend(orders);
        }
        Ok(())
    }

    fn either(&mut self, place: Position) -> Result<Vec<Alternative>, SpecError> {
        let mut alternatives = Vec::new();
        self.braced("either { ... }", |parser| {
            let line_place = parser.tokens.place();
            let outer = parser.open_scope(None, line_place)?;
            let items = parser.line()?;
            if parser.is_matrix(&items) {
                return Err(
                    line_place.error("`either` chooses between single lines; move this out")
                );
            }
            if !parser.orders(&items)?.is_empty() {
                return Err(
                    line_place.error("in an `either`, only an array has an order; use `if`")
                );
            }
            alternatives.push(Alternative { scope: parser.scope, items });
            parser.scope = outer;
            Ok(())
        })?;
        if alternatives.is_empty() {
            return Err(place.error("this `either` is empty; list the lines it chooses between"));
        }
        Ok(alternatives)
    }

    fn expect_own_lines(&self, place: Position, what: &str) -> Result<(), SpecError> {
        match self.is_inline {
            true => Err(place.error(format!("{what} cannot stand in a `repeat` on one line"))),
            false => Ok(()),
        }
    }

    /// Returns the scope that was current.
    fn open_scope(&mut self, count: Option<Expr>, place: Position) -> Result<ScopeId, SpecError> {
        if self.model.scopes.len() > MOST_SCOPES {
            return Err(place.error(format!("a spec has at most {MOST_SCOPES} blocks and choices")));
        }
        self.model.scopes.push(Scope { parent: Some(self.scope), count, is_branch: false, place });
        Ok(std::mem::replace(&mut self.scope, self.model.scopes.len() - 1))
    }

    fn braced(
        &mut self,
        example: &str,
        entry: impl FnMut(&mut Self) -> Result<(), SpecError>,
    ) -> Result<(), SpecError> {
        let opening = self.tokens.place();
        self.tokens.expect("{", example)?;
        self.nested(|parser| parser.each_line(entry))?;
        if self.tokens.take("}") {
            return Ok(());
        }
        Err(opening.error("this `{` is never closed; add a `}`"))
    }

    /// Parses one entry a line, up to a `}` or the end.
    fn each_line(
        &mut self,
        mut entry: impl FnMut(&mut Self) -> Result<(), SpecError>,
    ) -> Result<(), SpecError> {
        let is_over = |tokens: &Tokens<'_>| matches!(tokens.peek().text, "}" | "");
        self.tokens.skip_line_ends();
        while !is_over(&self.tokens) {
            entry(self)?;
            if !is_over(&self.tokens) && self.tokens.peek().class != Class::LineEnd {
                let wanted = "the end of the line (values on one line are joined by `,`)";
                return Err(self.tokens.unexpected(wanted));
            }
            self.tokens.skip_line_ends();
        }
        Ok(())
    }

    fn nested<T>(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Result<T, SpecError>,
    ) -> Result<T, SpecError> {
        if self.nesting == MOST_NESTING {
            let message = format!("this is nested more than {MOST_NESTING} deep; flatten it");
            return Err(self.tokens.place().error(message));
        }
        self.nesting += 1;
        let result = inner(self);
        self.nesting -= 1;
        result
    }
}

/// Finds the variables that counts depend on, directly or through the bounds of others.
fn mark_sizes(model: &mut Model) {
    let mut counts: Vec<&Expr> = model.scopes.iter().flat_map(|scope| &scope.count).collect();
    counts.extend(model.variables.iter().flat_map(|v| &v.dimensions).map(|count| &count.expr));
    for (_, statement) in model.statements() {
        if let Statement::Grid(grid) = statement {
            counts.extend([&grid.height.expr, &grid.width.expr]);
        }
    }
    let mut sizes: Vec<VariableId> = counts.into_iter().flat_map(Expr::variables).collect();
    for (id, variable) in model.variables.iter_mut().enumerate().rev() {
        let Variable { kind, low, high, .. } = &*variable;
        let is_size = sizes.contains(&id) || matches!(kind, VariableKind::Word(_));
        if is_size || matches!(kind, VariableKind::Vertex { .. }) {
            sizes.extend(low.expr.variables().into_iter().chain(high.expr.variables()));
        }
        variable.is_size = is_size;
    }
}
