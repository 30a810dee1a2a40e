//! Writing the numbers or words of one variable, in the order that the spec demands and, where
//! that leaves room, in the shape that the plan asks for.

use super::{GenResult, Generator, Stop, unlucky};
use crate::spec::alphabet::Alphabet;
use crate::spec::expr::{Table, VariableId};
use crate::spec::model::{SortOrder, VariableKind};
use crate::spec::params::Pick;
use crate::spec::shapes::{ArrayShape, Reuse};
use crate::spec::span::Span;

impl Generator<'_> {
    pub(super) fn variable(&mut self, id: VariableId) -> GenResult {
        let variable = &self.model.variables[id];
        if variable.is_scalar() {
            if !matches!(variable.kind, VariableKind::Vertex { .. }) {
                self.values.scalars[id] = self.single(id)?;
            }
            self.values.scalars[id] = self.write(id, self.values.scalars[id])?;
            return Ok(());
        }
        let (rows, columns) = variable.extent(&self.values).map_err(Stop::Unlucky)?;
        self.make_room(rows.saturating_mul(columns.max(1)), 1, variable.place)?;
        let mut elements = if rows * columns == 0 {
            Vec::new()
        } else {
            self.array(id, rows * columns, variable.order, 0)?
        };
        for row in 0..rows {
            for element in &mut elements[row * columns..][..columns] {
                *element = self.write(id, *element)?;
            }
            if variable.dimensions.len() == 2 {
                self.end_line();
            }
        }
        self.values.scalars[id] = elements.iter().sum();
        if variable.is_indexed {
            self.values.tables[id] = Table::of_numbers(elements, columns);
        }
        Ok(())
    }

    /// Writes a number, or a word of about that length. Returns the number, or the word's length.
    #[inline]
    fn write(&mut self, id: VariableId, value: i128) -> GenResult<i128> {
        let variable = &self.model.variables[id];
        if let VariableKind::Word(alphabet) = &variable.kind {
            return self.write_word(id, alphabet, value);
        }
        self.start_token();
        variable.write(&mut self.out, value);
        if self.out.len() > self.params.most_bytes {
            self.make_room(0, 0, variable.place)?;
        }
        Ok(value)
    }

    fn write_word(&mut self, id: VariableId, alphabet: &Alphabet, length: i128) -> GenResult<i128> {
        let variable = &self.model.variables[id];
        let mut word = None;
        if self.params.shapes.reuse != Reuse::Never {
            // A total or a later rule may count on the length that was drawn.
            let is_free = self.model.guards[id].is_empty() && self.model.totals.is_empty();
            let lengths = if is_free { variable.range(&self.values)? } else { Span::point(length) };
            word = self.reused_word(id, alphabet, lengths);
        }
        let is_new = word.is_none();
        let length = word.as_ref().map_or(usize::try_from(length).unwrap_or(usize::MAX), Vec::len);
        self.make_room(length, 1, variable.place)?;
        let mut word = match word {
            None if length > 0 => self.letters(id, alphabet, length),
            word => word.unwrap_or_default(),
        };
        self.put_in_form(variable.form, alphabet, &mut word);
        if variable.is_indexed {
            self.fix(id, alphabet, &mut word);
            if !variable.form.allows(&word) {
                return Err(unlucky(variable.place, "the rules on its letters do not hold"));
            }
        }
        if length > 0 {
            if is_new {
                self.remember_word(&word);
            }
            self.start_token();
            self.out.append(&mut word);
        }
        Ok(length as i128)
    }

    /// Distinct values leave the top `reserved` values of the range unused.
    pub(super) fn array(
        &mut self,
        id: VariableId,
        length: usize,
        order: SortOrder,
        reserved: i128,
    ) -> GenResult<Vec<i128>> {
        let variable = &self.model.variables[id];
        let (range, pick) = self.opening(id)?;
        let range = self.limited_by_sum(id, range);
        let mut elements = if order.distinct {
            let [written, range] = [variable.range(&self.values)?, range]
                .map(|span| Span { high: span.high - reserved, ..span });
            if written.size() < length as i128 {
                let complaint = format!("`{}` has too few values to be distinct", variable.name);
                return Err(unlucky(variable.place, complaint));
            }
            let least = Span { high: written.low + length as i128 - 1, ..written };
            self.distinct(length, if range.size() < least.size() { least } else { range }, pick)
        } else {
            let mut elements = self.shaped(length, range, pick, |value| value);
            if variable.kind == VariableKind::Number && self.params.shapes.reuse != Reuse::Never {
                let outer = self.progress;
                for (done, element) in elements.iter_mut().enumerate() {
                    self.progress = (done, length);
                    *element = self.reused_number(id, range, *element);
                }
                self.progress = outer;
            }
            elements
        };
        order.arrange(&mut elements);
        Ok(elements)
    }

    pub(super) fn shaped<T: Copy + Ord>(
        &mut self,
        length: usize,
        range: Span,
        pick: Pick,
        convert: impl Fn(i128) -> T,
    ) -> Vec<T> {
        let shape = self.shapes().array;
        let pool: Vec<i128> = match shape {
            ArrayShape::Equal => vec![self.random.pick(pick, range)],
            ArrayShape::FewValues => (0..3).map(|_| self.random.pick(pick, range)).collect(),
            ArrayShape::Extremes if matches!(pick, Pick::Min | Pick::Max) => Vec::new(),
            ArrayShape::Extremes => vec![range.low, range.high],
            _ => Vec::new(),
        };
        let random = &mut self.random;
        let mut draw =
            || if pool.is_empty() { random.pick(pick, range) } else { random.choose(&pool) };
        let mut elements: Vec<T> = (0..length).map(|_| convert(draw())).collect();
        arrange(&mut elements, shape);
        elements
    }

    fn distinct(&mut self, length: usize, range: Span, pick: Pick) -> Vec<i128> {
        let count = length as i128;
        let lowest = match pick {
            Pick::Min => Some(count),
            Pick::Max => Some(0),
            Pick::Extremes => Some(count / 2),
            _ => None,
        };
        let mut elements = match (lowest, pick) {
            (Some(lowest), _) => {
                let highest = range.high - (count - lowest) + 1..=range.high;
                let mut ends: Vec<_> = (range.low..range.low + lowest).chain(highest).collect();
                self.random.shuffle(&mut ends);
                ends
            }
            _ => self.random.distinct(length, pick.part(range, count)),
        };
        arrange(&mut elements, self.shapes().array);
        elements
    }
}

fn arrange<T: Ord>(elements: &mut [T], shape: ArrayShape) {
    match shape {
        ArrayShape::Sorted => elements.sort_unstable(),
        ArrayShape::Reversed => elements.sort_unstable_by(|a, b| b.cmp(a)),
        ArrayShape::Mountain => {
            let (rising, falling) = elements.split_at_mut(elements.len() / 2);
            arrange(rising, ArrayShape::Sorted);
            arrange(falling, ArrayShape::Reversed);
        }
        _ => {}
    }
}
