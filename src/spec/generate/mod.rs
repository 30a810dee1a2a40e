//! Making a valid input from a recipe, by construction. What construction cannot guarantee is
//! tried again a bounded number of times. The same arguments always give the same bytes.

mod attempts;
mod choice;
mod graph;
mod grid;
mod letters;
mod notable;
mod picking;
mod random;
mod relations;
mod reuse;
mod steering;
mod totals;
mod values;
mod words;

pub use self::attempts::{Generated, test};
pub use self::random::Random;
use self::reuse::Earlier;
use self::totals::Budget;
use super::SpecError;
use super::expr::{Values, VariableId};
use super::formula::{Formula, Position};
use super::model::{
    Alternative, Item, MOST_IDLE_REPETITIONS, MOST_TOTALS, Model, Repeat, Statement, is_open,
};
use super::params::{GenParams, Split};
use super::relation::History;
use super::shapes::Shapes;
use super::span::Span;

/// Goes up whenever the same arguments would give other bytes.
pub const GENERATOR_VERSION: u32 = 3;
/// After this many failures in a row, a lenient recipe gives up its values and shapes.
const RETRIES: usize = 3;

struct Generator<'a> {
    model: &'a Model,
    /// The spec before the recipe narrowed it.
    written: &'a Model,
    params: &'a GenParams,
    random: Random,
    split: Split,
    out: Vec<u8>,
    /// No space comes before the next token or piece.
    is_fresh: bool,
    /// A `repeat` on one line is being made, so no line ends.
    is_inline: bool,
    /// It may meet hard rules in ways of their own. A stated plan first tries without these, since
    /// its bytes must never change.
    improvises: bool,
    earlier: Earlier,
    values: Values,
    budgets: [Budget; 2 * MOST_TOTALS],
    histories: Vec<History>,
    /// What the rules between lines leave to each variable in this repetition.
    offers: Vec<Span>,
    /// How often the blocks now being made have failed.
    setbacks: usize,
    failures: usize,
    wasted_bytes: usize,
    idle_repetitions: usize,
    has_edges: bool,
    /// How many repetitions of the innermost `repeat` are done, and how many it has.
    progress: (usize, usize),
    /// The pattern of the latest periodic word, and its variable.
    period: (VariableId, Vec<u8>),
    first_failure: Option<SpecError>,
    has_given_up_sizes: bool,
}

enum Stop {
    /// Other random choices may do better.
    Unlucky(SpecError),
    /// Too many choices have failed in all.
    Exhausted(SpecError),
    Hopeless(SpecError),
}

type GenResult<T = ()> = Result<T, Stop>;

/// The `{seed}` of an outside generator; it fits a 32-bit `int`.
pub fn derive_seed(seed: u64, plan_name: &str, index: u64) -> u64 {
    Random::for_test(seed, plan_name, index).below(1 << 31)
}

impl Generator<'_> {
    fn block(&mut self, body: &[Statement]) -> GenResult {
        body.iter().try_for_each(|statement| match statement {
            Statement::Line(items) => self.line(items),
            Statement::Either(alternatives) => self.either(alternatives),
            Statement::Repeat(repeat) => self.repeat(repeat),
            Statement::Grid(grid) => self.grid(grid),
            Statement::Require(condition) => self.require(condition),
            Statement::Relation(index) => self.relate(*index),
        })
    }

    fn require(&self, condition: &Formula) -> GenResult {
        match condition.value(&self.values)? {
            0 => Err(Stop::Unlucky(condition.error("does not hold"))),
            _ => Ok(()),
        }
    }

    fn line(&mut self, items: &[Item]) -> GenResult {
        for (position, item) in items.iter().enumerate() {
            // A piece may be empty, and its token must begin all the same.
            if is_open(items, position) {
                self.start_token();
                self.is_fresh = true;
            }
            match item {
                Item::Glue => self.is_fresh = true,
                Item::Literal(text) => {
                    self.start_token();
                    self.out.extend_from_slice(text.as_bytes());
                }
                Item::Variable(id) => {
                    self.variable(*id)?;
                    self.tally(*id)?;
                    if self.model.variables[*id].dimensions.len() == 2 {
                        return Ok(());
                    }
                }
            }
            self.is_fresh &= !matches!(items[..position], [.., Item::Glue]);
        }
        if !self.is_inline {
            self.end_line();
        }
        Ok(())
    }

    fn either(&mut self, alternatives: &[Alternative]) -> GenResult {
        let first = self.kind_of_query(alternatives.len());
        let mut outcome = Ok(());
        for alternative in alternatives.iter().cycle().skip(first).take(alternatives.len()) {
            let (start, budgets, is_fresh) = (self.out.len(), self.budgets, self.is_fresh);
            outcome = self.line(&alternative.items).and_then(|()| self.afford(alternative.scope));
            if !matches!(outcome, Err(Stop::Unlucky(_))) {
                break;
            }
            self.wasted_bytes += self.out.len() - start;
            self.out.truncate(start);
            (self.budgets, self.is_fresh) = (budgets, is_fresh);
        }
        outcome
    }

    fn repeat(&mut self, repeat: &Repeat) -> GenResult {
        if let Some(until) = &repeat.until {
            self.values.scalars[until.counter] = self.single(until.counter)?;
        }
        let count = repeat.count.count(&self.values).map_err(Stop::Unlucky)?;
        self.make_room(count, 1, repeat.count.place)?;
        let edges = repeat.graph.map(|graph| self.edges(repeat, &graph, count)).transpose()?;
        let ceilings = self.open_totals(repeat)?;
        let mut columns = self.columns(repeat, count)?;
        let is_branch = self.model.scopes[repeat.scope].is_branch;
        let closing_line = repeat.until.as_ref().and_then(|until| until.closing_line.as_ref());
        let outer_progress = self.progress;
        let outer_setbacks = self.setbacks;
        self.is_inline |= repeat.is_inline;
        for done in 0..count {
            let start = self.out.len();
            self.share_totals(repeat, &ceilings, count - done);
            self.persist(|generator| {
                generator.progress = if is_branch { outer_progress } else { (done, count) };
                if generator.improvises && generator.setbacks > outer_setbacks {
                    generator.swap_columns(&mut columns, done);
                }
                generator.offer_columns(&columns, done);
                if let Some(index) = repeat.index {
                    generator.values.scalars[index] = done as i128 + 1;
                    generator.tally(index)?;
                }
                if let Some(edges) = &edges {
                    generator.offer_edge(edges, done)?;
                }
                generator.block(&repeat.body)?;
                generator.avoid_closing(repeat, closing_line, start)
            })?;
            self.idle_repetitions += usize::from(self.out.len() == start && !is_branch);
            self.make_room(0, 0, repeat.count.place)?;
        }
        self.progress = outer_progress;
        if repeat.is_inline {
            self.is_inline = false;
            self.end_line();
        }
        if let Some(text) = closing_line {
            self.out.extend_from_slice(text.as_bytes());
            self.end_line();
        }
        self.close_totals(repeat, &ceilings)
    }

    /// A repetition of an `until` must hold something, and not start with the closing line.
    fn avoid_closing(&self, repeat: &Repeat, closing: Option<&String>, start: usize) -> GenResult {
        let first_line = || self.out[start..].split(|byte| *byte == b'\n').next();
        let is_closing = |text: &String| first_line() == Some(text.as_bytes());
        if repeat.until.is_some() && (self.out.len() == start || closing.is_some_and(is_closing)) {
            return Err(unlucky(repeat.count.place, "the block reads as the end of this repeat"));
        }
        Ok(())
    }

    /// Refuses `items` more values of at least `bytes_each`, before any memory is taken for them.
    fn make_room(&self, items: usize, bytes_each: usize, place: Position) -> GenResult {
        let (most_bytes, most_items) = (self.params.most_bytes, self.params.most_bytes / 10);
        let excess = if items > most_items {
            format!("this would make {items} items, and the most is {most_items}")
        } else if self.out.len().saturating_add(items.saturating_mul(bytes_each)) > most_bytes {
            format!("the test would be larger than {} MiB", most_bytes >> 20)
        } else if self.idle_repetitions > MOST_IDLE_REPETITIONS.min(most_items) {
            "blocks repeat too often without making any input".to_owned()
        } else {
            return Ok(());
        };
        let remedy = "add a `total` to the spec, or narrow the sizes with a plan's `set`";
        Err(Stop::Hopeless(place.error(format!("{excess}; {remedy}"))))
    }

    fn shapes(&self) -> Shapes {
        if self.gives_way(RETRIES) { Shapes::default() } else { self.params.shapes }
    }

    fn gives_way(&self, patience: usize) -> bool {
        self.params.is_lenient && self.setbacks >= patience
    }

    #[inline]
    fn start_token(&mut self) {
        if !std::mem::take(&mut self.is_fresh) {
            self.out.push(b' ');
        }
    }

    fn end_line(&mut self) {
        self.out.push(b'\n');
        self.is_fresh = true;
    }
}

fn unlucky(place: Position, message: impl Into<String>) -> Stop {
    Stop::Unlucky(place.error(message))
}

impl From<SpecError> for Stop {
    fn from(error: SpecError) -> Self {
        Self::Hopeless(error)
    }
}
