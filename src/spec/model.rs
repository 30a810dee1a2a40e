//! A parsed spec as plain data. Names are resolved to indices, and variables are numbered in
//! the order of the input, so a formula only ever uses variables with lower numbers.

use super::SpecError;
use super::alphabet::Alphabet;
use super::decimal;
use super::expr::{Expr, Values, VariableId};
use super::formula::{Formula, Position};
use super::grid::Grid;
use super::span::Span;

pub type ScopeId = usize;

pub const MOST_TOTALS: usize = 8;
/// Repetitions that hold no input are limited by nothing else.
pub const MOST_IDLE_REPETITIONS: usize = 10_000_000;

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub body: Vec<Statement>,
    pub variables: Vec<Variable>,
    /// Scope 0 is the whole input.
    pub scopes: Vec<Scope>,
    pub totals: Vec<Total>,
    /// The totals that must reach their limit.
    pub floors: Vec<Total>,
    pub relations: Vec<Relation>,
    /// The lines of an `either` that a plan or a group has taken out.
    pub unused_lines: Vec<ScopeId>,
    /// What every valid input meets. This and the three below are filled in by `analyse`.
    pub conditions: Vec<Condition>,
    /// For each variable, a span that holds every value it has in any valid input.
    pub windows: Vec<Span>,
    /// For each variable, the conditions that a careless choice of it could break.
    pub guards: Vec<Vec<usize>>,
    pub roles: Vec<Role>,
}

/// What a variable seems to stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The count of the cases in a file.
    Cases,
    Size,
    /// A size that an earlier value limits.
    InnerSize,
    /// The bound of the values of a later list, such as the length of a road.
    Limit,
    /// The kind of a query.
    Selector,
    /// A position, or the start of an interval.
    Start,
    End,
    /// One of the vertices before this one.
    Parent,
    Value,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Line(Vec<Item>),
    Either(Vec<Alternative>),
    Repeat(Box<Repeat>),
    Grid(Box<Grid>),
    Require(Formula),
    /// By its position among the model's.
    Relation(usize),
}

#[derive(Clone, Debug)]
pub enum Item {
    Literal(String),
    Variable(VariableId),
    /// A `~`: the items on both sides are pieces of one token.
    Glue,
}

#[derive(Clone, Debug)]
pub struct Alternative {
    pub scope: ScopeId,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Repeat {
    pub scope: ScopeId,
    pub count: Formula,
    pub until: Option<Until>,
    pub index: Option<VariableId>,
    pub graph: Option<Graph>,
    /// All its repetitions share one line.
    pub is_inline: bool,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub struct Until {
    /// `None` for the end of the input.
    pub closing_line: Option<String>,
    /// Stands for the count, which the input does not state.
    pub counter: VariableId,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Graph {
    pub ends: [VariableId; 2],
    pub is_tree: bool,
    pub simple: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    /// Only a group's `where` asks for these two kinds of tree.
    pub is_path: bool,
    pub is_star: bool,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    /// How often it runs; `None` for a line of an `either`, and for the whole input.
    pub count: Option<Expr>,
    /// It is a branch of an `if`: a block whose count is a condition.
    pub is_branch: bool,
    pub place: Position,
}

#[derive(Clone, Debug)]
pub struct Total {
    pub term: Formula,
    pub limit: Formula,
    /// Digits after the point of both.
    pub digits: u32,
    /// The term is added each time this variable has been read.
    pub variable: VariableId,
    /// The scopes from the `repeat` that is summed over, down to that of `variable`.
    pub path: Vec<ScopeId>,
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub expr: Expr,
    /// It holds each time this scope runs.
    pub scope: ScopeId,
    pub variables: Vec<VariableId>,
}

/// A rule between the repetitions of a block.
#[derive(Clone, Debug)]
pub struct Relation {
    pub text: String,
    pub place: Position,
    /// The `repeat` whose repetitions are compared.
    pub scope: ScopeId,
    /// The first relation `among` the same name, or else itself. They share a history.
    pub pool: usize,
    /// The two ends of an interval; one variable twice for a single number.
    pub ends: Option<[VariableId; 2]>,
    /// Only repetitions that agree in all of these are compared.
    pub keys: Vec<VariableId>,
    pub order: SortOrder,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub place: Position,
    pub scope: ScopeId,
    pub kind: VariableKind,
    /// Bounds on the value times `10^digits`, or on a word's length.
    pub low: Formula,
    pub high: Formula,
    pub digits: u32,
    pub form: Form,
    pub dimensions: Vec<Formula>,
    pub order: SortOrder,
    /// Some rule looks at single elements or letters, so they have to be kept.
    pub is_indexed: bool,
    /// It decides how much input there is.
    pub is_size: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum VariableKind {
    Number,
    /// One end of an edge; `first` is the first end of the same graph.
    Vertex {
        first: VariableId,
    },
    Word(Alphabet),
    /// The `i` of `repeat n as i`.
    Index,
    /// The count of a `repeat until`.
    Counter,
}

/// How a value is written.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Form {
    #[default]
    Plain,
    /// An integer, with leading zeros up to this many digits.
    Padded(usize),
    /// A word that may hold spaces, and takes the rest of its line.
    Text,
    /// A word of digits with no leading zero.
    LongNumber,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SortOrder {
    pub distinct: bool,
    pub sorted: bool,
    pub descending: bool,
    /// All the values are the same. It comes with `sorted`.
    pub equal: bool,
}

impl Model {
    /// `scope`, then each scope around it.
    pub fn ancestry(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |inner| self.scopes[*inner].parent)
    }

    pub fn encloses(&self, outer: ScopeId, inner: ScopeId) -> bool {
        self.ancestry(inner).any(|scope| scope == outer)
    }

    /// Whether a variable has the same range in every repetition of its block.
    pub fn has_outer_bounds(&self, id: VariableId) -> bool {
        let Variable { low, high, scope, .. } = &self.variables[id];
        let mut used = low.expr.variables().into_iter().chain(high.expr.variables());
        used.all(|other| self.variables[other].scope != *scope)
    }

    /// The totals with an upper limit, then those with a lower one.
    pub fn all_totals(&self) -> impl Iterator<Item = &Total> {
        self.totals.iter().chain(&self.floors)
    }

    /// Every statement, however deep, with the scope that it stands in.
    pub fn statements(&self) -> Vec<(ScopeId, &Statement)> {
        let mut found: Vec<_> = self.body.iter().map(|statement| (0, statement)).collect();
        let mut next = 0;
        while let Some((_, statement)) = found.get(next) {
            if let Statement::Repeat(repeat) = *statement {
                found.extend(repeat.body.iter().map(|inner| (repeat.scope, inner)));
            }
            next += 1;
        }
        found
    }
}

pub fn each_statement(body: &mut [Statement], visit: &mut impl FnMut(&mut Statement)) {
    for statement in body {
        visit(statement);
        if let Statement::Repeat(repeat) = statement {
            each_statement(&mut repeat.body, visit);
        }
    }
}

/// True if the token of the item at `position` goes on after it.
pub fn is_open(items: &[Item], position: usize) -> bool {
    matches!(items.get(position + 1), Some(Item::Glue))
}

impl Variable {
    /// Appends one of its numbers as the input has it.
    #[inline]
    pub fn write(&self, out: &mut Vec<u8>, value: i128) {
        match self.form {
            Form::Padded(width) => out.extend(format!("{value:0width$}").bytes()),
            _ => decimal::write(out, value, self.digits),
        }
    }

    pub fn is_scalar(&self) -> bool {
        self.dimensions.is_empty()
    }

    #[inline]
    pub fn range(&self, values: &Values) -> Result<Span, SpecError> {
        Ok(Span { low: self.low.bound(values)?, high: self.high.bound(values)? })
    }

    /// Rows and columns; one of each for a single value.
    pub fn extent(&self, values: &Values) -> Result<(usize, usize), SpecError> {
        Ok(match &self.dimensions[..] {
            [] => (1, 1),
            [columns] => (1, columns.count(values)?),
            [rows, columns, ..] => (rows.count(values)?, columns.count(values)?),
        })
    }

    /// How many values it holds.
    pub fn length(&self) -> Expr {
        self.dimensions.iter().fold(Expr::Number(1), |product, next| product * next.expr.clone())
    }
}

impl Form {
    /// True if a word starts and ends as this form demands.
    pub fn allows(self, word: &[u8]) -> bool {
        match self {
            Self::LongNumber => !matches!(word, [b'0', _, ..]),
            Self::Text => word.trim_ascii() == word,
            Self::Plain | Self::Padded(_) => true,
        }
    }
}

impl SortOrder {
    pub fn word(self) -> &'static str {
        match (self.sorted, self.distinct, self.descending) {
            _ if self.equal => "equal",
            (false, ..) => "distinct",
            (true, false, false) => "sorted",
            (true, false, true) => "sorted descending",
            (true, true, false) => "increasing",
            (true, true, true) => "decreasing",
        }
    }

    pub fn arrange(self, elements: &mut [i128]) {
        if self.equal && !elements.is_empty() {
            elements.fill(elements[0]);
        } else if self.sorted {
            elements.sort_unstable();
        }
        if self.descending {
            elements.reverse();
        }
    }
}

impl Relation {
    pub fn variables(&self) -> impl Iterator<Item = VariableId> {
        self.ends.into_iter().flatten().chain(self.keys.iter().copied())
    }
}
