//! Reading the numbers or words of one variable, and holding each to its range and order.

use std::collections::HashMap;

use super::cursor::{ReadResult, fault};
use super::{Node, Reader};
use crate::spec::alphabet::Alphabet;
use crate::spec::decimal;
use crate::spec::expr::{Table, VariableId};
use crate::spec::formula::Formula;
use crate::spec::model::{Variable, VariableKind};
use crate::spec::span::Span;
use crate::text::wording::visible;

/// One value of a variable, for naming it in a message.
#[derive(Clone, Copy)]
struct Slot<'a> {
    variable: &'a Variable,
    position: usize,
    columns: usize,
}

impl Reader<'_> {
    pub(super) fn variable(&mut self, id: VariableId) -> ReadResult {
        let variable = &self.model.variables[id];
        let (rows, columns) = variable.extent(&self.values)?;
        // The bounds of an empty array need not make sense.
        let is_empty = rows == 0 || columns == 0;
        let range = if is_empty { Span::point(0) } else { variable.range(&self.values)? };
        let is_kept = self.tree.is_some() || variable.is_indexed || variable.order.distinct;
        let (mut kept, mut words, start) = (Vec::new(), Vec::new(), self.cursor);
        let (mut seen, mut sum) = (Span { low: i128::MAX, high: i128::MIN }, 0);
        let mut slot = Slot { variable, position: 0, columns };
        self.starts[id] = self.cursor.at;
        for _ in 0..rows {
            for _ in 0..columns {
                let (at, value) = match &variable.kind {
                    VariableKind::Word(alphabet) => self.word(slot, alphabet, range, &mut words)?,
                    _ => self.number(slot, range)?,
                };
                if variable.order.sorted {
                    slot.check_order(at, value, seen)?;
                }
                if slot.position == 0 {
                    self.starts[id] = at;
                }
                if is_kept {
                    kept.push(value);
                }
                seen = seen.hull(Span::point(value));
                sum += value;
                slot.position += 1;
            }
            if variable.dimensions.len() == 2 {
                self.cursor.end_line()?;
            }
        }
        if let Some((earlier, position)) = first_repeat(&kept, variable) {
            let (at, value) = (start.start_of_token(position), kept[position]);
            let (slot, earlier) = (Slot { position, ..slot }, Slot { position: earlier, ..slot });
            return Err(slot.compared(at, value, "repeats", earlier, value));
        }
        self.values.scalars[id] = sum;
        if !self.is_trial && !is_empty {
            let owner = if let VariableKind::Vertex { first } = variable.kind { first } else { id };
            self.reached.variables[owner].note(seen, range);
        }
        let letters =
            words.first().filter(|_| variable.is_indexed).map(|word| Table::of_letters(word));
        self.record(|| match &variable.kind {
            VariableKind::Word(alphabet) => {
                Node::Words { words, columns, range, first_letter: alphabet.letters[0] }
            }
            _ => Node::Numbers { variable: id, values: kept.clone(), columns, range },
        });
        if variable.is_indexed {
            self.values.tables[id] = letters.unwrap_or(Table { elements: kept, columns });
        }
        Ok(())
    }

    /// Where the number starts, and its value.
    #[inline]
    fn number(&mut self, slot: Slot<'_>, range: Span) -> ReadResult<(usize, i128)> {
        let at = self.cursor.start_token(|| slot.to_string())?;
        let complaint = match self.cursor.number(slot.variable.digits) {
            Ok(value) if range.has(value) => return Ok((at, value)),
            Ok(value) => outside(slot.variable, value, range),
            Err(complaint) => complaint,
        };
        Err(fault(at, format!("{slot} = {} {complaint}", self.cursor.token_at(at))))
    }

    /// Where the word starts, and its length.
    fn word(
        &mut self,
        slot: Slot<'_>,
        alphabet: &Alphabet,
        range: Span,
        words: &mut Vec<Vec<u8>>,
    ) -> ReadResult<(usize, i128)> {
        let (at, word) = if range.has(0) && self.cursor.is_at_line_end() {
            (self.cursor.at, &[][..])
        } else {
            (self.cursor.start_token(|| slot.to_string())?, self.cursor.token())
        };
        if let Some(offset) = word.iter().position(|letter| !alphabet.has(*letter)) {
            let (letter, allowed) = (first_character(&word[offset..]), &alphabet.text);
            let message = format!("{slot} has `{letter}`, which is not in \"{allowed}\"");
            return Err(fault(at + offset, message));
        }
        let length = word.len() as i128;
        if !range.has(length) {
            let complaint = outside(slot.variable, length, range);
            return Err(fault(at, format!("len({slot}) = {length} {complaint}")));
        }
        if self.tree.is_some() || slot.variable.is_indexed {
            words.push(word.to_vec());
        }
        Ok((at, length))
    }
}

/// The positions of the first value that a `distinct` array has had before, and of that one.
fn first_repeat(values: &[i128], variable: &Variable) -> Option<(usize, usize)> {
    if !variable.order.distinct {
        return None;
    }
    // Sorting is much quicker than hashing, which only a faulty input then pays for.
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    sorted.windows(2).find(|pair| pair[0] == pair[1])?;
    let mut seen = HashMap::new();
    (0..values.len())
        .find_map(|position| Some((seen.insert(values[position], position)?, position)))
}

#[cold]
fn outside(variable: &Variable, value: i128, range: Span) -> String {
    if value < range.low {
        format!("is below {}", quote_bound(&variable.low, range.low, variable.digits))
    } else {
        format!("is above {}", quote_bound(&variable.high, range.high, variable.digits))
    }
}

/// `10^9`, or `n-1 = 4`.
pub fn quote_bound(bound: &Formula, value: i128, digits: u32) -> String {
    match bound.expr.constant() {
        Some(_) => bound.text.clone(),
        None => format!("{} = {}", bound.text, decimal::show(value, digits)),
    }
}

pub fn first_character(bytes: &[u8]) -> String {
    let first = bytes.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    visible(&bytes[..first.map_or(1, char::len_utf8)])
}

impl Slot<'_> {
    /// The values before this one spread over `seen`.
    fn check_order(self, at: usize, value: i128, seen: Span) -> ReadResult {
        let (relation, last) = match self.variable.order.descending {
            false if value < seen.high => ("is below", seen.high),
            true if value > seen.low => ("is above", seen.low),
            _ => return Ok(()),
        };
        Err(self.compared(at, value, relation, Self { position: self.position - 1, ..self }, last))
    }

    #[cold]
    fn compared(
        self,
        at: usize,
        value: i128,
        relation: &str,
        other: Self,
        other_value: i128,
    ) -> Box<super::Fault> {
        let [value, other_value] =
            [value, other_value].map(|value| decimal::show(value, self.variable.digits));
        fault(at, format!("{self} = {value} {relation} {other} = {other_value}"))
    }
}

impl std::fmt::Display for Slot<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (row, column) = (self.position / self.columns + 1, self.position % self.columns + 1);
        match (&self.variable.name, self.variable.dimensions.len()) {
            (name, 0) => f.write_str(name),
            (name, 1) => write!(f, "{name}[{column}]"),
            (name, _) => write!(f, "{name}[{row}][{column}]"),
        }
    }
}
