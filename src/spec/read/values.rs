//! Reading the numbers or words of one variable, and holding each to its range and order.

use std::collections::HashMap;

use super::cursor::{ReadResult, fault};
use super::{Node, Reader};
use crate::spec::alphabet::Alphabet;
use crate::spec::decimal;
use crate::spec::expr::{Table, VariableId};
use crate::spec::formula::Formula;
use crate::spec::model::{Form, Variable, VariableKind};
use crate::spec::span::Span;
use crate::text::wording::visible;

/// One value of a variable, for naming it in a message.
#[derive(Clone, Copy)]
struct Slot<'a> {
    variable: &'a Variable,
    position: usize,
    columns: usize,
    /// Its token goes on after it.
    is_open: bool,
}

impl Reader<'_> {
    pub(super) fn variable(&mut self, id: VariableId, is_open: bool) -> ReadResult {
        let variable = &self.model.variables[id];
        let (rows, columns) = variable.extent(&self.values)?;
        // The bounds of an empty array need not make sense.
        let is_empty = rows == 0 || columns == 0;
        let range = if is_empty { Span::point(0) } else { variable.range(&self.values)? };
        let is_kept = self.tree.is_some() || variable.is_indexed || variable.order.distinct;
        let (mut kept, mut words, start) = (Vec::new(), Vec::new(), self.cursor);
        let (mut seen, mut sum) = (Span { low: i128::MAX, high: i128::MIN }, 0);
        let mut slot = Slot { variable, position: 0, columns, is_open };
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
                let first_letter = alphabet.letters[0];
                Node::Words { variable: id, words, columns, range, first_letter }
            }
            _ => Node::Numbers { variable: id, values: kept.clone(), columns, range },
        });
        if variable.is_indexed {
            self.values.tables[id] = letters.unwrap_or_else(|| Table::of_numbers(kept, columns));
        }
        Ok(())
    }

    /// Where the number starts, and its value.
    #[inline]
    fn number(&mut self, slot: Slot<'_>, range: Span) -> ReadResult<(usize, i128)> {
        let at = self.cursor.start_token(|| slot.to_string())?;
        let value = match (slot.variable.form, slot.is_open) {
            (Form::Plain, false) => self.cursor.number(slot.variable.digits),
            _ => self.number_in_form(slot, range),
        };
        let complaint = match value {
            Ok(value) if range.has(value) => return Ok((at, value)),
            Ok(value) => outside(slot.variable, value, range),
            Err(complaint) => complaint,
        };
        // The value may be only the start of its token, such as the `09` of `09:05`.
        let is = if slot.is_open { "in" } else { "=" };
        Err(fault(at, format!("{slot} {is} {} {complaint}", self.cursor.token_at(at))))
    }

    /// Reads a number that is padded, or that its token goes on after.
    fn number_in_form(&mut self, slot: Slot<'_>, range: Span) -> Result<i128, String> {
        let Variable { form, digits, .. } = *slot.variable;
        let most_digits = match form {
            Form::Padded(width) => width.max(range.high.to_string().len()),
            _ => usize::MAX,
        };
        let token = match slot.is_open {
            true => self.cursor.numeral(most_digits, digits > 0),
            false => self.cursor.token(),
        };
        let Form::Padded(width) = form else { return decimal::read(token, digits) };
        let value = String::from_utf8_lossy(token).parse::<i128>().ok();
        let is_as_written = |value: &i128| format!("{value:0width$}").as_bytes() == token;
        value.filter(is_as_written).ok_or_else(|| format!("is not an integer of width {width}"))
    }

    /// Where the word starts, and its length.
    fn word(
        &mut self,
        slot: Slot<'_>,
        alphabet: &Alphabet,
        range: Span,
        words: &mut Vec<Vec<u8>>,
    ) -> ReadResult<(usize, i128)> {
        let (form, mut at, mut word) = (slot.variable.form, self.cursor.at, &[][..]);
        if slot.is_open || !(range.has(0) && self.cursor.is_at_line_end()) {
            at = self.cursor.start_token(|| slot.to_string())?;
            let most = usize::try_from(range.high).unwrap_or_default();
            word = match form {
                Form::Text => self.cursor.text(),
                _ if slot.is_open => self.cursor.piece(most, |letter| alphabet.has(letter)),
                _ => self.cursor.token(),
            };
        }
        if form == Form::LongNumber && !form.allows(word) {
            return Err(fault(at, format!("{slot} has a leading zero")));
        }
        if form == Form::Text
            && !alphabet.has(b' ')
            && let Some(offset) = memchr::memmem::find(word, b"  ")
        {
            return Err(fault(at + offset, format!("{slot} has two spaces in a row")));
        }
        let is_foreign = |letter: &u8| !alphabet.has(*letter) && *letter != b' ';
        if let Some(offset) = word.iter().position(is_foreign) {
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
            _ if self.variable.order.equal && self.position > 0 && value != seen.low => {
                ("differs from", seen.low)
            }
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
