//! Trying again what has failed: a repetition, the whole test, and then the test in another way.

use super::{GenResult, Generator, RETRIES, Random, Stop, unlucky};
use crate::spec::expr::Values;
use crate::spec::formula::Position;
use crate::spec::model::{Item, Model, Statement};
use crate::spec::params::{GenParams, Split};
use crate::spec::relation::History;
use crate::spec::span::Span;
use crate::spec::{SpecError, read};

/// For the whole test, and for each repetition in it.
const MOST_TRIES: usize = 1000;

#[derive(Debug)]
pub struct Generated {
    pub input: Vec<u8>,
    /// The rule that kept the sizes from being as large as was asked.
    pub obstacle: Option<SpecError>,
    /// Bytes made, failed attempts included.
    pub work: usize,
}

pub fn test(
    written: &Model,
    params: &GenParams,
    random: Random,
    index: u64,
) -> Result<Generated, SpecError> {
    let doubt = doubtful_place(written);
    let whole = |generator: &mut Generator<'_>| {
        generator.block(&params.model.body)?;
        match doubt.and_then(|place| Some((place, read::validate(written, &generator.out).err()?)))
        {
            Some((place, error)) => {
                Err(unlucky(place, format!("the test is misread: {}", error.message)))
            }
            None => Ok(()),
        }
    };
    let mut generator = Generator::new(written, params, random, index);
    let error = match generator.persist(whole) {
        Ok(()) => return Ok(generator.finish()),
        Err(Stop::Hopeless(error)) => return Err(error),
        Err(Stop::Unlucky(error) | Stop::Exhausted(error)) => gave_up(error, generator.failures),
    };
    // A lenient recipe starts again with smaller sizes, and a stated one improvises.
    let Generator { random, first_failure, .. } = generator;
    let setbacks = if params.is_lenient { 4 * RETRIES } else { 0 };
    let fresh = Generator::new(written, params, random, index);
    let mut generator = Generator { improvises: true, setbacks, first_failure, ..fresh };
    generator.persist(whole).map_err(|_| error)?;
    Ok(generator.finish())
}

/// Finds a part of the spec that may be read otherwise than it was made, so that the test has to
/// be checked: a line of an `either` in a total or beside others, `until eof`, or a `~`.
fn doubtful_place(model: &Model) -> Option<Position> {
    let is_choice = |scope: &usize| model.scopes[*scope].count.is_none();
    let sums_a_choice = model.all_totals().find(|total| total.path.iter().any(is_choice));
    let glued = |items: &[Item]| {
        items.windows(2).find_map(|two| match two {
            [Item::Variable(id), Item::Glue] => Some(model.variables[*id].place),
            _ => None,
        })
    };
    let has_choice =
        |body: &[Statement]| body.iter().any(|own| matches!(own, Statement::Either(_)));
    let doubtful = |(_, statement): (usize, &Statement)| match statement {
        Statement::Repeat(repeat) => {
            let is_open_ended = repeat.until.as_ref().is_some_and(|it| it.closing_line.is_none());
            (is_open_ended || (repeat.is_inline && has_choice(&repeat.body)))
                .then_some(repeat.count.place)
        }
        Statement::Line(items) => glued(items),
        Statement::Either(lines) => lines.iter().find_map(|line| glued(&line.items)),
        _ => None,
    };
    let total = sums_a_choice.map(|total| total.term.place);
    total.or_else(|| model.statements().into_iter().find_map(doubtful))
}

impl<'a> Generator<'a> {
    fn new(written: &'a Model, params: &'a GenParams, random: Random, index: u64) -> Self {
        let in_turn = [Split::Random, Split::OneHuge, Split::ManyTiny][(index % 3) as usize];
        Self {
            model: &params.model,
            written,
            params,
            random,
            split: params.split.unwrap_or(in_turn),
            out: Vec::new(),
            is_fresh: true,
            is_inline: false,
            improvises: params.is_lenient,
            earlier: Default::default(),
            values: Values::new(params.model.variables.len()),
            budgets: Default::default(),
            histories: vec![History::default(); params.model.relations.len()],
            offers: vec![Span::ALL; params.model.variables.len()],
            setbacks: 0,
            failures: 0,
            wasted_bytes: 0,
            idle_repetitions: 0,
            has_edges: written.has_edges(),
            progress: (0, 1),
            period: Default::default(),
            first_failure: None,
            has_given_up_sizes: false,
        }
    }

    fn finish(self) -> Generated {
        Generated {
            obstacle: self.first_failure.filter(|_| self.has_given_up_sizes),
            work: self.out.len() + self.wasted_bytes,
            input: self.out,
        }
    }

    /// Runs `attempt` until it succeeds, undoing each failure.
    pub(super) fn persist(&mut self, mut attempt: impl FnMut(&mut Self) -> GenResult) -> GenResult {
        let (start, budgets, setbacks) = (self.out.len(), self.budgets, self.setbacks);
        let spacing = (self.is_fresh, self.is_inline);
        let outcome = loop {
            let error = match attempt(self) {
                Err(Stop::Unlucky(error)) => error,
                settled => break settled,
            };
            self.first_failure.get_or_insert_with(|| error.clone());
            let written = self.out.len() - start;
            self.out.truncate(start);
            self.histories.iter_mut().for_each(|history| history.forget_after(start));
            (self.budgets, (self.is_fresh, self.is_inline)) = (budgets, spacing);
            self.setbacks += 1;
            self.failures += 1;
            self.wasted_bytes += written + 16;
            // A lenient recipe has smaller sizes to fall back on.
            let patience = if self.params.is_lenient { 2 } else { 64 };
            if self.failures > start.saturating_mul(patience).saturating_add(20 * MOST_TRIES)
                || self.wasted_bytes > start.saturating_mul(64) + self.params.most_bytes / 2
            {
                break Err(Stop::Exhausted(error));
            }
            // Failing before anything is written points to an earlier value, if there is one.
            if (written == 0 && start > 0) || self.setbacks - setbacks == MOST_TRIES {
                break Err(Stop::Unlucky(error));
            }
        };
        self.setbacks = setbacks;
        outcome
    }
}

fn gave_up(error: SpecError, failures: usize) -> SpecError {
    let tries = if failures > 1 { format!(" after {failures} tries") } else { String::new() };
    let remedy = "change the ranges or the plan to make it likelier, or use an outside generator";
    SpecError { message: format!("{}{tries}; {remedy}", error.message), ..error }
}
